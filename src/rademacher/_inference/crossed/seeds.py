"""Training seeds, crossed with the items. Each candidate has its own, and any number of them.

The candidates' seeds are taken as independent, which is cautious if equal seeds share a split or an order of
the data.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import Design
from rademacher._inference.sources import Component
from rademacher._inference.statistics.estimates import Estimates

_ROUNDING = 1e-12


class Runs(NamedTuple):
    """One candidate's scores, with the table's row and the seed of each. They may share a row."""

    rows: Codes
    seeds: Codes
    scores: FloatArray
    most_dof: float = np.inf  # of their variance, if some were trimmed


@dataclass(frozen=True, eq=False)
class Seeds:
    """Every array has one entry a candidate."""

    counts: Codes
    own: Component  # from the seeds' mean scores, and from the residuals of units by seeds
    residual_dof: FloatArray

    def of_values(self) -> list[Component]:
        return [self.own]

    def of_gaps(self, rows: slice) -> list[Component]:
        return [self.own, Component(*(np.asarray(part)[rows, None] for part in self.own))]

    @property
    def loadings(self) -> FloatArray:
        return np.diag(self.own.added)

    def p_value(self) -> float:
        """For "no candidate's seeds differ by more than its residuals explain": F-tests, after Bonferroni."""
        from scipy.special import fdtrc

        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = np.nan_to_num((self.own.error / self.own.shared) ** 2)
        return float(fdtrc(self.own.dof, np.maximum(self.residual_dof, 1), ratios).min() * len(ratios))


def with_seeds(estimates: Estimates, design: Design, runs: Sequence[Runs]) -> Estimates:
    """Its sources end with the seeds, and so do those of its strata."""

    def seeded(found: Estimates, weights: FloatArray) -> Estimates:
        seeds = seeds_of(runs, design.units, weights, found.scale)
        if len(design.units) == design.n_strata:  # with one row each, the units have counted no residuals
            seeds = replace(seeds, own=seeds.own._replace(shared=0 * seeds.own.shared))
        return replace(found, sources=(*found.sources, seeds))

    strata = [seeded(each, design.weights * (design.strata == at)) for at, each in enumerate(estimates.strata)]
    weights = design.weights / np.bincount(design.strata)[design.strata]
    return replace(seeded(estimates, weights), strata=tuple(strata))


def seeds_of(runs: Sequence[Runs], units: Codes, weights: FloatArray, scale: float = 1) -> Seeds:
    """A candidate with one seed shows nothing of how they vary, and is taken to vary as the others do."""
    counts, *errors, residual_dof = np.array([_of_one(each, units, weights, scale) for each in runs]).T
    is_known, dof = counts > 1, np.minimum(counts - 1, [each.most_dof for each in runs]).clip(1)
    if is_known.any():
        for error in errors:
            error[~is_known] = np.hypot.reduce((error * (counts / is_known.sum()) ** 0.5)[is_known])
        dof[~is_known] = max(dof[is_known].sum() / 2, 1)  # it serves both sides of a gap
    return Seeds(counts.astype(np.intp), Component(errors[0], errors[1], dof), residual_dof)


def _of_one(runs: Runs, units: Codes, weights: FloatArray, scale: float) -> tuple[int, float, float, float]:
    """Its seeds, the standard error from them, the part due to residuals, and that one's degrees of freedom.

    In a full table of n items by S seeds, their squares are the two mean squares of its analysis of variance,
    over nS. Scores are set against their own unit's mean, so a seed is not blamed for the items that it lacks.
    """
    is_counted = weights[runs.rows] > 0
    rows, seeds, scores = runs.rows[is_counted], runs.seeds[is_counted], runs.scores[is_counted]
    shares = weights[rows] / np.bincount(rows)[rows]
    shares /= shares.sum()
    unit, seed = (np.unique(codes, return_inverse=True)[1] for codes in (units[rows], seeds))
    n_seeds, of_units, of_seeds = int(seed.max()) + 1, np.bincount(unit, shares), np.bincount(seed, shares)
    cells, cell = np.unique(unit * n_seeds + seed, return_inverse=True)
    unit_of, seed_of = np.divmod(cells, n_seeds)
    # The share of the seeds' differences that survives that centring: 1 − 1/S in a full table.
    seen = 1 - float((np.bincount(cell, shares) ** 2 / of_units[unit_of]).sum())
    if seen < _ROUNDING:
        return 1, 0.0, 0.0, 0.0
    size = float(np.abs(scores).max()) or 1.0
    centred = scores / size - (np.bincount(unit, shares * (scores / size)) / of_units)[unit]
    by_cell = np.bincount(cell, shares * centred * (np.abs(centred) > _ROUNDING))
    by_seed = np.bincount(seed_of, by_cell)
    between, n_units = float(by_seed @ by_seed), 1 / float(of_units @ of_units)
    residual = float(by_cell @ (by_cell - 2 * of_units[unit_of] * by_seed[seed_of])) + between / n_units
    factor = (n_seeds - 1) * (of_seeds @ of_seeds) / seen**2
    residual = max(residual, 0) * n_units / (n_units - 1) if n_units > 1 + _ROUNDING else 0.0
    error, shared = (size / scale * float(factor * squares) ** 0.5 for squares in (between, residual))
    return n_seeds, error, shared, (n_units - 1) * (n_seeds - 1)
