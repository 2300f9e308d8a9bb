"""The one test of a pair: the limits of the gap between two candidates, and the evidence that it is above zero.

It is a paired t-test with guards for small samples. A skewed variance grows in the direction of the skew, as in
Wilson's interval. A score that moves in steps gets a continuity correction. And where it is known how far one
failure moves a score, those that the rows can miss are allowed for: the rule of three.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._inference.differences import differences, fits_in_memory, tiles
from rademacher._inference.statistics.estimates import Estimates

_ROUNDING = 1e-13
_SMALLEST_P = 1e-300
_UNSEEN_SKEW = 1.5  # the true skew over the rivals' average. Set by simulation, on rivals with lognormal losses


@dataclass(frozen=True, eq=False)
class Gaps:
    """Every array has one entry a pair, in the units of `Estimates.values`."""

    gap: FloatArray
    error: FloatArray  # its standard error
    dof: FloatArray
    skew_below: FloatArray  # the variance grows by skew × error for each unit that the true gap lies below,
    skew_above: FloatArray  # or above
    step: FloatArray
    failure_size: FloatArray

    def reversed(self) -> "Gaps":
        return replace(self, gap=-self.gap, skew_below=self.skew_above, skew_above=self.skew_below)

    def limits(self, level: float) -> tuple[FloatArray, FloatArray]:
        """Each is wrong with the chance `level`."""
        from scipy.special import stdtrit

        t, widths = -stdtrit(self.dof, level), []
        for skew in (self.skew_below, self.skew_above):
            shift = t * t * skew * self.error / 2  # width² = t²·(error² + skew·error·width)
            width = shift + np.hypot(shift, t * self.error) + self.step / 2
            widths.append(np.maximum(width, -np.log(level) * self.failure_size))
        return self.gap - widths[0], self.gap + widths[1]

    def p_values(self) -> FloatArray:
        """The level at which the lower limit reaches zero. A gap that is not above zero gets 1."""
        from scipy.special import stdtr

        is_ahead = self.gap > self.step / 2
        figures = self.gap, self.error, self.skew_below, self.dof, self.step, self.failure_size
        gap, error, skew, dof, step, failure_size = (each[is_ahead] for each in figures)
        lead, found = gap - step / 2, np.ones(is_ahead.shape)
        with np.errstate(divide="ignore", over="ignore"):
            t = lead / np.hypot(error, np.sqrt(skew * error) * np.sqrt(lead))
            found[is_ahead] = np.maximum(np.maximum(stdtr(dof, -t), np.exp(-gap / failure_size)), _SMALLEST_P)
        return found


class Pairs:
    """Every pair's p-value for "the column is no better than the row", a few rows at a time."""

    def __init__(self, estimates: Estimates) -> None:
        self.estimates, self._kept = estimates, list[tuple[slice, FloatArray]]()
        # For each candidate: its strongest rival, and that one's p-value and skew.
        self.strongest_rivals = np.zeros(len(estimates.values), np.intp)
        self.least_p_values, self.strongest_skews = np.zeros((2, len(estimates.values)))
        for rows in tiles(*estimates.sums.shape):
            p_values = (gaps := gaps_from(estimates, rows)).p_values()
            self._kept += [(rows, p_values)] * fits_in_memory(estimates.sums)
            self.strongest_rivals[rows] = p_values.argmin(axis=1)
            strongest = np.arange(len(p_values)), self.strongest_rivals[rows]
            self.least_p_values[rows], self.strongest_skews[rows] = (
                p_values[strongest],
                gaps.skew_below[strongest],
            )

    def __iter__(self) -> Iterator[tuple[slice, FloatArray]]:
        again = (
            (rows, gaps_from(self.estimates, rows).p_values()) for rows in tiles(*self.estimates.sums.shape)
        )
        return iter(self._kept or again)


def gaps_from(estimates: Estimates, rows: slice) -> Gaps:
    """Every candidate less each of these, with one row for each."""
    values, sums = estimates.values, estimates.sums
    norms, skews = differences(sums, rows, with_skews=estimates.shows_skew)
    gap = values - values[rows, None]
    gap[np.abs(gap) <= _ROUNDING * np.minimum(np.abs(values), np.abs(values[rows, None]))] = 0
    step, failure_size = (
        np.maximum(each, each[rows, None])
        for each in np.broadcast_arrays(estimates.steps, estimates.failure_sizes, values)[:2]
    )
    if estimates.row_ranks is not None:
        # A missed row parts two rankings by about as much as the rows at hand do.
        failure_size *= differences(estimates.row_ranks, rows).norms / estimates.row_ranks.shape[1] ** 0.5
    error, dof = _errors(estimates, norms), np.full(gap.shape, max(estimates.dof, 1.0))
    if estimates.replicates is not None:
        error, dof = _with_replicates(estimates.replicates, rows, error, dof)
    below = np.maximum(-skews, -_rivals_skew(skews, norms, estimates.dof))
    return Gaps(gap, error, dof, below.clip(0, 1), skews.clip(0, 1), step, failure_size)


def gaps_to(estimates: Estimates, candidate: int) -> Gaps:
    """One row of gaps, for two-sided limits. Those rest on the variance's size, and allow for its tails."""
    gaps = gaps_from(estimates, slice(candidate, candidate + 1))
    dof = [_satterthwaite(estimates, sums - estimates.sums[candidate]) for sums in estimates.sums]
    return replace(gaps, dof=np.minimum(gaps.dof, dof))


def against_leader(estimates: Estimates, leader: int) -> FloatArray:
    """Each candidate's p-value against the leader. They are two-sided, as the data chose it."""
    return np.asarray(2 * gaps_to(estimates, leader).reversed().p_values()[0])


def gap_errors(estimates: Estimates, among: Codes) -> FloatArray:
    """The standard error of each gap among these candidates."""
    return _errors(estimates, differences(estimates.sums[among]).norms)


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
    return Gaps(
        values, _errors(estimates, norms), dof, (-skews).clip(0, 1), skews.clip(0, 1), step, failure_size
    )


def _errors(estimates: Estimates, norms: FloatArray) -> FloatArray:
    size = estimates.effective_size
    return np.asarray(norms / estimates.n * (size / max(size - 1, 1)) ** 0.5)


def _satterthwaite(estimates: Estimates, sums: FloatArray) -> float:
    """The degrees of freedom of their variance, which are few if a few large sums make most of it."""
    most, largest = max(estimates.dof, 1), np.abs(sums).max()
    if not (estimates.shows_skew and largest > _ROUNDING * estimates.norms.min()):
        return most
    squares = (sums / largest) ** 2
    return 2 / float(np.clip(squares @ squares / squares.sum() ** 2 - 1 / len(sums), 2 / most, 2))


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
