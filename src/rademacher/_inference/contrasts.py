"""What is compared: each candidate with zero, with a baseline, or with all its rivals. Higher is better."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._engine import p_values
from rademacher._inference.differences import differences, fits_in_memory, tiles
from rademacher._inference.max_t import Tally
from rademacher._inference.pair_test import Pairs
from rademacher._inference.resamples import Batch
from rademacher._inference.statistics.estimates import Estimates
from rademacher._inference.studentised import resampled_t

_ROUNDING = 1e-12
_TIE = 1e-5
_TILE_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class AgainstZero:
    """The figures are the largest standardised error of any value: upwards, and then downwards."""

    estimates: Estimates

    def tally(self, batch: Batch) -> Tally:
        own = self.estimates
        if own.can_resample and not own.is_binary:
            errors = resampled_t(own.sums, own.sizes[None], batch.counts(len(own.sizes))).T
            errors[:, own.is_nearly_constant] = 0  # their endless draws would leave all without limits
        else:
            noise = batch.flipped(own.sums) if own.can_resample else batch.weighted(own.factor)
            norms = np.hypot(own.norms, np.linalg.norm(own.loadings, axis=1))
            errors = noise / np.where(norms > _ROUNDING * own.is_binary, norms, np.inf)
        return Tally(np.stack([errors.max(axis=1), -errors.min(axis=1)]))


class AgainstBaseline:
    """The figure is the largest standardised error of any gap to it, either way, as in Dunnett's test."""

    def __init__(self, estimates: Estimates, baseline: int) -> None:
        self._factor, self._baseline = estimates.factor, baseline
        self._inverse_norms = _inverse_norms(self._factor, slice(baseline, baseline + 1))[0]

    def tally(self, batch: Batch) -> Tally:
        leads = _leads(batch.weighted(self._factor).T, self._baseline, slice(None), self._inverse_norms)
        return Tally(np.abs(leads).max(axis=0)[None])


class AgainstRivals:
    """Each candidate against its strongest rival, and so every pair.

    The counts are of the draws that give a candidate a rival as strong as its real one. The figure is the
    largest normal score of any pair. Many units get normal weights: signs would give a rival with few successes
    too light a tail. With few, all have a light one, and the gaps' signs are flipped and studentised.
    """

    def __init__(self, pairs: Pairs, among: NDArray[np.bool_] | None = None) -> None:
        """Only the candidates `among` these are drawn for."""
        from scipy.special import ndtri, stdtrit

        self._estimates = found = pairs.estimates
        self._among = np.ones(len(found.values), np.bool_) if among is None else among
        self._flips_signs, self._dof = found.flips_signs, max(found.dof, 1)
        self._totals = found.totals if self._flips_signs else found.factor
        least = np.minimum(pairs.least_p_values, 0.5)
        # SciPy's inverse overflows long before a p-value underflows.
        real = -stdtrit(self._dof, np.maximum(least, 1e-100)) if self._flips_signs else -ndtri(least)
        self._real = np.where(least < 0.5, real * (1 - _TIE), -np.inf)
        self._shares = found.sizes / found.sizes.sum()
        self._by_share = (
            self._totals * self._shares if self._flips_signs and np.ptp(found.sizes) > _TIE else None
        )
        self._kept = list(self._rivals()) if fits_in_memory(found.sums) else None

    @property
    def work(self) -> float:
        """Of one draw: noise for each unit, a sum for each candidate, and a lead for each pair."""
        n_candidates, n_units = self._estimates.sums.shape
        return float((n_units + n_candidates) * (n_candidates + 100))

    def tally(self, batch: Batch) -> Tally:
        from scipy.special import ndtri, stdtr

        strongest = self._strongest_leads(batch)
        largest, n_reached = (
            strongest.max(axis=0),
            (strongest[:, batch.wanted] >= self._real[:, None]).sum(axis=1),
        )
        scores = -ndtri(stdtr(self._dof, -largest)) if self._flips_signs else largest
        return Tally(np.array([scores], np.float64), n_reached)

    def _strongest_leads(self, batch: Batch) -> FloatArray:
        """Over each candidate, with one column a draw so that a maximum runs across the vector lanes."""
        draw = batch.flipped if self._flips_signs else batch.weighted
        noise = draw(self._totals).T.copy()
        by_share = None if self._by_share is None else draw(self._by_share).T.copy()
        (highest, lowest), step = np.zeros((2, *noise.shape)), _TILE_CELLS // noise.shape[1]
        is_whole = bool(self._among.all())  # then each pair is done once, for both of its orders
        for at, inverse_norms in self._kept or self._rivals():
            for rivals in (slice(top, top + step) for top in range((at + 1) * is_whole, len(noise), step)):
                leads = _leads(noise, at, rivals, inverse_norms)
                if by_share is not None:
                    leads = self._studentised(leads, _leads(by_share, at, rivals, inverse_norms))
                np.maximum(highest[at], leads.max(axis=0), out=highest[at])
                if is_whole:
                    np.minimum(lowest[rivals], leads, out=lowest[rivals])
        strongest: FloatArray = np.maximum(highest, -lowest)
        if self._flips_signs and by_share is None:  # for equal units it keeps the order
            return self._studentised(strongest, strongest / len(self._shares))
        return strongest

    def _rivals(self) -> Iterator[tuple[int, FloatArray]]:
        for rows in tiles(*self._totals.shape):
            if len(wanted := np.flatnonzero(self._among[rows])):
                yield from zip(rows.start + wanted, _inverse_norms(self._totals, rows)[wanted], strict=True)

    def _studentised(self, leads: FloatArray, by_share: FloatArray) -> FloatArray:
        """From Σd/√Σd² to Student's t, whose residuals are d less each unit's share of Σd."""
        size = self._estimates.effective_size
        residual = 1 - leads * (2 * by_share - leads * (self._shares @ self._shares))
        with np.errstate(divide="ignore"):
            return np.asarray(
                leads / np.sqrt(residual * (residual > _ROUNDING) * size / max(size - 1, 1) + 0.0)
            )


def _inverse_norms(totals: FloatArray, rows: slice) -> FloatArray:
    norms = differences(totals, rows).norms
    return 1 / np.where(norms > 0, norms, np.inf)


def _leads(noise: FloatArray, over: int, rivals: slice, inverse_norms: FloatArray) -> FloatArray:
    """`noise` has one row a candidate."""
    leads: FloatArray = noise[rivals] - noise[over]
    leads *= inverse_norms[rivals, None]
    return leads


def joint_level(largest: FloatArray, n_limits: int, delta: float, of_draws: float | None = None) -> float:
    """What each of so many one-sided limits may spend of `delta`, from draws of the largest normal score.

    It lies between Bonferroni's level and that of one interval. `of_draws` stands in for `delta` among the
    draws, to show what another seed might give.
    """
    level = NormalDist().cdf(-p_values.hurdle(largest, of_draws or delta))
    return min(max(level, delta / max(n_limits, 2)), delta / 2)


def joint_p_values(alone: FloatArray, largest: FloatArray, n_limits: int, leniency: float = 1) -> FloatArray:
    """The least delta at which these one-sided p-values pass their `joint_level`."""
    from scipy.special import ndtri

    n_reached = len(largest) - np.searchsorted(np.sort(largest), -ndtri(alone))
    drawn = (n_reached + 1) / (len(largest) + 1) / leniency
    return np.minimum(np.clip(drawn, 2 * alone, max(n_limits, 2) * alone), 1)


def with_runner_up(p_best: FloatArray, leader: int, against_leader: FloatArray) -> FloatArray:
    """The p-values for being the best, raised so that only a clear winner is ever left alone.

    `against_leader` are two-sided, as the data chose the leader. For any number of rivals, that choice costs no
    more (Sood, 2025). If the leader is not clear of them all, its closest rival stays.
    """
    others = np.flatnonzero(np.arange(len(p_best)) != leader)
    if len(others) and against_leader[others].max() > p_best[others].max():
        closest = others[against_leader[others] == against_leader[others].max()]
        p_best = p_best.copy()
        p_best[closest] = np.minimum(against_leader[closest], 1)
    return p_best
