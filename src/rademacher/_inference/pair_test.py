"""The one test of a pair: from the candidates' estimates to the gaps between them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.absolute_gaps import between_absolute_values
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._inference.differences import differences, fits_in_memory, tiles
from rademacher._inference.gaps import Gaps
from rademacher._inference.head_to_head import head_to_head
from rademacher._inference.sign_flips import FlippedGaps, subset_means
from rademacher._inference.sources import combined
from rademacher._inference.statistics.estimates import Estimates

_ROUNDING = 1e-13
_UNSEEN_SKEW = 1.5  # the true skew over the rivals' average. Set by simulation, on rivals with lognormal losses


class Pairs:
    """Every pair's p-value for "the column is no better than the row", a few rows at a time."""

    def __init__(self, estimates: Estimates) -> None:
        self.estimates, self._kept = estimates, list[tuple[slice, NDArray[np.bool_], FloatArray]]()
        # For each candidate: its strongest rival, and that one's p-value and skew.
        self.strongest_rivals = np.zeros(len(estimates.values), np.intp)
        self.least_p_values, self.strongest_skews = np.zeros((2, len(estimates.values)))
        for rows in tiles(*estimates.sums.shape):
            p_values = (gaps := gaps_from(estimates, rows)).p_values()
            if fits_in_memory(len(estimates.values), estimates.n):
                is_ahead = p_values < 1  # in at most one of a pair's two orders
                self._kept.append((rows, is_ahead, p_values[is_ahead]))
            self.strongest_rivals[rows] = p_values.argmin(axis=1)
            strongest = np.arange(len(p_values)), self.strongest_rivals[rows]
            self.least_p_values[rows], self.strongest_skews[rows] = (
                p_values[strongest],
                gaps.skew_below[strongest],
            )

    def __iter__(self) -> Iterator[tuple[slice, FloatArray]]:
        if not self._kept:
            for rows in tiles(*self.estimates.sums.shape):
                yield rows, gaps_from(self.estimates, rows).p_values()
        for rows, is_ahead, of_those_ahead in self._kept:
            p_values = np.ones(is_ahead.shape)
            p_values[is_ahead] = of_those_ahead
            yield rows, p_values


def gaps_from(estimates: Estimates, rows: slice) -> Gaps:
    """Every candidate less each of these, with one row for each."""
    return _with_all_noise(_among_units(estimates, rows), estimates, rows)


def _with_all_noise(gaps: Gaps, estimates: Estimates, rows: slice) -> Gaps:
    gaps = _with_sources(gaps, estimates, rows)
    return between_absolute_values(gaps, gaps_from_zero(estimates), rows) if estimates.is_absolute else gaps


def _among_units(estimates: Estimates, rows: slice) -> Gaps:
    values, sums = estimates.values, estimates.sums
    norms, skews = differences(sums, rows, with_skews=estimates.shows_skew and not estimates.has_symmetric_gaps)
    gap = values - values[rows, None]
    gap[np.abs(gap) <= _ROUNDING * np.minimum(np.abs(values), np.abs(values[rows, None]))] = 0
    step, failure_size = (
        np.maximum(each, each[rows, None])
        for each in np.broadcast_arrays(estimates.steps, estimates.failure_sizes, values)[:2]
    )
    if estimates.row_ranks is not None:
        # A missed row parts two rankings by about as much as the rows at hand do.
        failure_size *= differences(estimates.row_ranks, rows).norms / estimates.row_ranks.shape[1] ** 0.5
    if np.any(bias := np.asarray(estimates.threshold_bias)):
        step += 2 * np.abs(bias - bias[rows, None])  # a lead must clear half a step
    error, dof = estimates.errors(norms), np.full(gap.shape, max(estimates.dof, 1.0))
    if estimates.replicates is not None:
        error, dof = _with_replicates(estimates.replicates, rows, error, dof)
    below = np.maximum(-skews, -_rivals_skew(skews, norms, estimates.dof))
    largest = 1.0 if estimates.is_binary else np.inf
    gaps = Gaps(gap, error, dof, below.clip(0, 1), skews.clip(0, 1), step, failure_size, largest)
    return gaps if estimates.by_data_set is None else head_to_head(gaps, estimates.by_data_set, rows)


def gaps_to(estimates: Estimates, candidate: int) -> Gaps | FlippedGaps:
    """One row of gaps, for two-sided limits. Those rest on the variance's size, and allow for its tails."""
    gaps = _among_units(estimates, row := slice(candidate, candidate + 1))
    dof = [_satterthwaite(estimates, sums - estimates.sums[candidate]) for sums in estimates.sums]
    gaps = _with_all_noise(replace(gaps, dof=np.minimum(gaps.dof, dof)), estimates, row)
    if estimates.has_symmetric_gaps:
        totals, has_rows = estimates.totals - estimates.totals[candidate], estimates.sizes > 0
        return FlippedGaps(gaps, subset_means(totals[:, has_rows], estimates.sizes[has_rows]))
    return gaps


def against_leader(estimates: Estimates, leader: int) -> FloatArray:
    """Each candidate's p-value against the leader. They are two-sided, as the data chose it."""
    return np.asarray(2 * gaps_to(estimates, leader).reversed().p_values()[0])


def gap_errors(estimates: Estimates, among: Codes) -> FloatArray:
    """The standard error of each gap among these candidates."""
    errors = estimates.errors(differences(estimates.sums[among]).norms)
    for source in estimates.sources:
        for row, candidate in zip(errors, among, strict=True):
            for each in source.of_gaps(slice(candidate, candidate + 1)):
                row[:] = np.hypot(row, np.broadcast_to(each.added, (1, len(estimates.values)))[0, among])
    return errors


def gaps_from_zero(estimates: Estimates) -> Gaps:
    """The values themselves."""
    values, norms = estimates.values, estimates.norms
    shares = estimates.sums / np.where(norms > 0, norms, 1)[:, None] * estimates.shows_skew
    skews, dof = (
        np.vecdot(shares * shares, shares),
        np.array([_satterthwaite(estimates, row) for row in estimates.sums]),
    )
    failure_sizes = estimates.failure_sizes * (estimates.row_ranks is None)
    step, failure_size, _ = np.broadcast_arrays(estimates.steps, failure_sizes, values)
    skews_by_side = (-skews).clip(0, 1), skews.clip(0, 1)
    return _with_sources(
        Gaps(values, estimates.errors(norms), dof, *skews_by_side, step, failure_size), estimates
    )


def _with_sources(gaps: Gaps, estimates: Estimates, rows: slice | None = None) -> Gaps:
    """With no `rows`, the gaps are from zero. The skew is that of the units, and counts by their share."""
    if not estimates.sources:
        return gaps
    by_source = (each.of_values() if rows is None else each.of_gaps(rows) for each in estimates.sources)
    error, dof = combined(gaps.error, gaps.dof, chain.from_iterable(by_source))
    share = gaps.error / np.where(error > 0, error, np.inf)
    below, above = share * gaps.skew_below, share * gaps.skew_above
    return replace(gaps, error=error, dof=dof, skew_below=below, skew_above=above)


def _satterthwaite(estimates: Estimates, sums: FloatArray) -> float:
    """The degrees of freedom of their variance, which are few if a few large sums make most of it."""
    most, largest = max(estimates.dof, 1), np.abs(sums).max()
    if not (estimates.shows_skew and largest > _ROUNDING * estimates.norms.min()):
        return most
    squares = (sums / largest) ** 2
    unevenness = squares @ squares / squares.sum() ** 2 - 1 / np.count_nonzero(estimates.sizes)
    return 2 / float(np.clip(unevenness, 2 / most, 2))


def _rivals_skew(skews: FloatArray, norms: FloatArray, dof: float) -> FloatArray:
    """The strongest of many rivals has missed its rare losses, so its own skew understates the true one.

    Their average stands in for it. That counts for less if there are few rivals, or hardly any units.
    """
    average = skews.sum(axis=1, keepdims=True) / (np.count_nonzero(norms, axis=1, keepdims=True) + 1)
    return np.asarray(_UNSEEN_SKEW * average * dof**2 / (dof**2 + FEWEST_UNITS**2))


def _with_replicates(
    replicates: FloatArray, rows: slice, error: FloatArray, dof: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Adds what the replicates' gaps vary beyond the units' noise.

    Each part widens the t by its share of the variance, as for Cochran and Cox. A few replicates often
    understate theirs, which Satterthwaite's rule would reward.
    """
    if (count := replicates.shape[1]) == 1:
        return error, dof
    between = np.array([(replicates - own).std(axis=1, ddof=1) for own in replicates[rows]]) / count**0.5
    total = np.maximum(error, between)
    from_units = np.divide(error, total, out=np.ones(error.shape), where=total > 0) ** 2
    return total, 1 / (from_units / dof + (1 - from_units) / (count - 1))
