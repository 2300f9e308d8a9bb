"""The mean of people's scores, from their labels on a random part of the rows and a judge's scores on all.

It is PPI++ (Angelopoulos, Duchi and Zrnic, 2023): the labels' mean, less a weight times how far the judge's
mean on the labelled rows lies from its mean on all. Any weight leaves it unbiased. Three things are added.

- A candidate has two weights: on the judge's score of it, and on the judge's mean score of all candidates. One
  weight cannot suit both a score and a gap, since a gap loses the difficulty that the candidates share.
- Each unit's residual comes from weights fitted without it, and the correction is scaled back to the share
  that then helps. So a few labels do not flatter the judge, and a useless one leaves the labels as they were.
- The variance allows for a few errors of the judge that the labels missed.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, averaged, of_rows
from rademacher._inference.statistics.mean import Mean

_MISSED_ERRORS = 3  # as in the rule of three: n labels can miss an error that has a chance of 3/n
_RIDGE = 1e-9  # so that two controls which are one, as for a lone candidate, share their weight
_ROUNDING = 1e-20


class _Fit(NamedTuple):
    """One stratum's. The arrays have one row a candidate, and any columns are the stratum's rows."""

    shift: FloatArray  # from the labels' mean to the estimate
    residuals: FloatArray  # an error is their total over the number of labelled rows
    missed: FloatArray  # likewise, and independent of them
    moves_gaps: bool


class PredictionPowered:
    """Only the labelled units have a size. The others add the noise of the judge's mean."""

    def __init__(self, judge: FloatArray, human: FloatArray, design: Design) -> None:
        """`human` is NaN on the rows with no labels. The weights are tuned once, for this `design`."""
        self._is_labelled = ~np.isnan(human[0])
        self._judge, self._alone = judge, Mean(human[:, self._is_labelled])
        self._size = float(np.abs(self._alone.influence).max()) or 1.0
        self._fits, self.influence = [], np.empty(judge.shape)
        for at in range(design.n_strata):
            rows, _, own = design.stratum(at)
            self._fits.append(fit := _fitted(judge[:, rows], human[:, rows] / self._size, own))
            self.influence[:, rows] = (
                fit.residuals / own.weights * (self._size / self._is_labelled[rows].mean())
            )

    def of_labels_alone(self, design: Design) -> Estimates:
        return self._alone.estimate(design.of_rows(self._is_labelled))

    def estimate(self, design: Design) -> Estimates:
        alone = self.of_labels_alone(design)
        if not any(fit.missed.any() for fit in self._fits):
            return alone
        return _with_efficiency(self._by_stratum(design, self._corrected), alone)

    def bias(self, design: Design) -> Estimates:
        """The judge's mean over all the rows, less the estimate."""

        def of_stratum(alone: Estimates, fit: _Fit, rows: Codes, own: Design) -> Estimates:
            found = self._corrected(alone, fit, rows, own)
            judge = of_rows((self._judge[:, rows] - found.origin) / found.scale, own)
            sums = np.hstack([judge.sums, 0 * judge.sums]) * (found.n / judge.n) - found.sums
            return replace(found, values=judge.values - found.values, sums=sums, origin=0.0)

        return self._by_stratum(design, of_stratum)

    def _by_stratum(
        self, design: Design, estimate: Callable[[Estimates, _Fit, Codes, Design], Estimates]
    ) -> Estimates:
        """Each unit is there twice: for its residual, and for the errors that it may have missed."""
        alone, strata, places = self.of_labels_alone(design), [], []
        for at, (fit, plain) in enumerate(zip(self._fits, alone.strata or [alone], strict=True)):
            rows, units, own = design.stratum(at)
            strata.append(estimate(plain, fit, rows, own))
            places.append(np.r_[units, len(design.sizes) + units])
        return averaged(strata, places, design.of_rows(self._is_labelled))

    def _corrected(self, alone: Estimates, fit: _Fit, rows: Codes, design: Design) -> Estimates:
        """It keeps the labels' own guards for small samples."""
        factor = self._size / alone.scale
        values = alone.values + fit.shift * factor
        sums = np.hstack([design.sums(fit.residuals), design.sums(fit.missed)])
        sizes = np.zeros(sums.shape[1])
        sizes[np.unique(design.units[self._is_labelled[rows]])] = alone.sizes
        found = replace(
            alone,
            values=values.clip(0, 1) if alone.is_binary else values,
            sums=sums * factor * design.inflation**0.5,
            sizes=sizes,
            has_unit_gaps=alone.has_unit_gaps and not any(each.moves_gaps for each in self._fits),
        )
        return _with_efficiency(found, alone)


def _with_efficiency(found: Estimates, alone: Estimates) -> Estimates:
    varies = (alone.norms > 0) & (found.norms > 0)
    ratios = np.divide(alone.norms, found.norms, out=np.ones(len(varies)), where=varies)
    return replace(found, efficiency=ratios**2)


def _fitted(judge: FloatArray, human: FloatArray, design: Design) -> _Fit:
    is_labelled = ~np.isnan(human[0])
    labelled = design.of_rows(is_labelled)
    n, of_labels = len(labelled.units), np.zeros(len(is_labelled))
    of_labels[is_labelled], of_all = labelled.weights, design.weights * (n / len(is_labelled))

    def centred(scores: FloatArray, weights: FloatArray) -> FloatArray:
        return np.asarray(weights * (scores - np.vecdot(scores, weights)[..., None] / n))

    judge = judge / (np.abs(judge).max() or 1.0)
    judge -= judge[:, :1]  # so that a constant leaves no rounding errors to fit
    judged = np.stack(np.broadcast_arrays(judge, judge.mean(axis=0)), axis=1)
    controls = centred(judged, of_labels) - centred(judged, of_all)
    labels = centred(np.where(is_labelled, human, 0), of_labels)

    weights, held_out = _least_squares(design.sums(labels), controls, design)
    predicted = (held_out[..., design.units] * controls).sum(axis=1)
    predicted -= predicted.sum(axis=1, keepdims=True) * of_labels / n
    shares = _helpful_shares(design.sums(labels), design.sums(predicted))

    def scaled_back(correction: FloatArray) -> FloatArray:
        return np.asarray(sum(share * part for share, part in zip(shares, _parts(correction), strict=True)))

    return _Fit(
        shift=scaled_back(np.vecdot(weights, judged @ (of_all - of_labels) / n)),
        residuals=labels - scaled_back(predicted),
        moves_gaps=shares[1] > 0,
        missed=scaled_back(predicted) * (_MISSED_ERRORS / labelled.n_items) ** 0.5,
    )


def _least_squares(targets: FloatArray, controls: FloatArray, design: Design) -> tuple[FloatArray, FloatArray]:
    """Each candidate's weights on its controls, and those that each unit's absence would give."""
    sums = np.array([design.sums(each) for each in controls])
    products = sums @ sums.mT
    ridge = _RIDGE * np.trace(products, axis1=1, axis2=2) + _ROUNDING
    pulls = np.linalg.solve(products + ridge[:, None, None] * np.eye(sums.shape[1]), sums)
    weights = np.vecdot(pulls, targets[:, None])
    residuals = targets - (weights[..., None] * sums).sum(axis=1)
    leverages = (pulls * sums).sum(axis=1)
    return weights, weights[..., None] - pulls * (residuals / np.maximum(1 - leverages, _RIDGE))[:, None]


def _parts(scores: FloatArray) -> tuple[FloatArray, FloatArray]:
    """What the candidates share, and what makes their gaps."""
    shared = scores.mean(axis=0)
    return shared, scores - shared


def _helpful_shares(targets: FloatArray, predicted: FloatArray) -> list[float]:
    """For each of the `_parts`: how much of its prediction to use, from 0 to 1, for the least variance."""
    pairs = zip(_parts(targets), _parts(predicted), strict=True)
    return [float(np.clip(np.vdot(y, fit) / (np.vdot(fit, fit) + _ROUNDING), 0, 1)) for y, fit in pairs]
