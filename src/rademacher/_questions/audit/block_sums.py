"""Each strategy summed over blocks of periods, at one of a few lengths, and the variance of its score."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference.designs.blocks import blocks_of
from rademacher._inference.designs.clusters import independent
from rademacher._inference.newey_west import overlapping_squares
from rademacher._inference.statistics.sharpe_ratio import SharpeRatio, largest_spread
from rademacher._inference.studentised import normal_scores
from rademacher._questions.audit.capped import capped_moments
from rademacher._questions.audit.returns import Returns, Tile
from rademacher._questions.audit.summary import Summary

_FEWEST_RESAMPLED = 40  # with fewer, a resampled t has heavier tails than the real one
_LENGTH_RATIO = 4  # of each to the one below. With few lengths, most strategies keep their correlations
_MOST_OVER_OWN = 2  # a resampled length over a strategy's own block
_LARGEST_T = 1e6  # stands for that of a resample with no spread, so that it can be scaled down


class Cohort:
    """The strategies that are resampled in blocks of one length: one row each, and one column a block."""

    def __init__(self, n: int, length: int, histories: NDArray[np.intp], *, is_ratio: bool) -> None:
        self.design = blocks_of(independent(n), length)
        self.n_blocks = len(self.design.sizes)
        self.sums_at_zero = np.empty((len(histories), self.n_blocks))
        # At the observed ratio. They only widen limits, for which single precision is plenty.
        self.sums = np.empty_like(self.sums_at_zero, np.float32) if is_ratio else None
        whole = self.design.sizes.astype(np.min_scalar_type(2 * length))
        self.periods = np.tile(whole, (len(histories) if (histories < n).any() else 1, 1))

    def of(self, rows: NDArray[np.intp]) -> tuple[FloatArray, NDArray[Any]]:
        """Their sums at zero, and the periods in each, which are one row if all have the same."""
        return self.sums_at_zero[rows], self.periods[rows if len(self.periods) > 1 else [0]]


def as_z(t: FloatArray, n_blocks: NDArray[np.intp]) -> FloatArray:
    """A resampled t, on the scale of a normal z."""
    return normal_scores(np.minimum(t, _LARGEST_T) * np.sqrt(1 - 1 / n_blocks), n_blocks - 1.0)


@dataclass(frozen=True, eq=False)
class BlockSums:
    """The arrays have one entry a strategy."""

    cohorts: list[Cohort]
    cohort: NDArray[np.intp]  # which of them it is in
    row: NDArray[np.intp]  # and where
    n_held: NDArray[np.intp]  # the blocks that hold any of its periods
    n_active: NDArray[np.intp]  # and those that hold a return other than zero
    spread: FloatArray  # as in `RatioEstimates`
    overlapping: FloatArray  # the same at θ = 0, from all the overlapping blocks of its own length
    of_volatility: FloatArray  # the `largest_spread` of that part of a difference of Sharpe ratios, or else 0
    capped: FloatArray | None  # its `capped_moments`, if they are wanted

    def members(self, cohort: int, chosen: NDArray[np.bool_], most: int) -> Iterator[NDArray[np.intp]]:
        """Those of one cohort that are chosen, a few at a time."""
        found, step = np.flatnonzero(chosen & (self.cohort == cohort)), max(most, 1)
        return (found[left : left + step] for left in range(0, len(found), step))

    def add(self, tile: Tile, sharpe: FloatArray, own_blocks: NDArray[np.intp]) -> None:
        influence = tile.influence()
        self.overlapping[tile.at] = overlapping_squares(influence, own_blocks)
        if self.capped is not None:
            self.capped[:, tile.at] = capped_moments(tile, sharpe, own_blocks)
        for index in np.unique(self.cohort[tile.at]):
            members = np.flatnonzero(self.cohort[tile.at] == index)
            chosen = slice(None) if len(members) == len(influence) else members
            cohort, at, active = self.cohorts[index], tile.at.start + members, tile.active[chosen]
            present = None if tile.present is None or tile.present[chosen].all() else tile.present[chosen]
            found = SharpeRatio(
                sharpe[chosen], tile.z[chosen], influence[chosen], present, is_ratio=cohort.sums is not None
            ).estimate(cohort.design)
            rows = self.row[at]
            cohort.sums_at_zero[rows], self.spread[at] = found.sums_at_zero, found.spread
            if cohort.sums is not None:
                cohort.sums[rows] = found.sums
            if tile.of_volatility is not None:
                self.of_volatility[at] = largest_spread(cohort.design.sums(tile.of_volatility[chosen]))
            if present is not None:
                cohort.periods[rows] = found.periods
            self.n_held[at] = np.count_nonzero(found.periods, axis=1)
            self.n_active[at] = (
                cohort.n_blocks if active.all() else np.count_nonzero(cohort.design.sums(active), axis=1)
            )


def resampled_lengths(blocks: NDArray[np.intp], n: NDArray[np.intp], n_periods: int) -> NDArray[np.intp]:
    """They step from the block of a whole, independent history, so no strategy can move them."""
    usual = max(1, min(round(np.cbrt(n_periods)), n_periods // _FEWEST_RESAMPLED))
    wanted = np.minimum(blocks, np.maximum(n // _FEWEST_RESAMPLED, 1))
    steps = np.floor(np.log(_MOST_OVER_OWN * wanted / usual) / np.log(_LENGTH_RATIO))
    return np.asarray(np.maximum(usual * float(_LENGTH_RATIO) ** steps, 1), np.intp)


def summed(
    returns: Returns,
    summary: Summary,
    own_blocks: NDArray[np.intp],
    resampled: NDArray[np.intp],
    *,
    is_ratio: bool,
    with_capped: bool,
) -> BlockSums:
    """`resampled` is the length at which each strategy is resampled."""
    lengths, cohort = np.unique(resampled, return_inverse=True)
    cohorts, (row, n_held, n_active) = [], np.empty((3, len(cohort)), np.intp)
    for index, length in enumerate(lengths.tolist()):
        members = np.flatnonzero(cohort == index)
        row[members] = np.arange(len(members))
        cohorts.append(Cohort(returns.width, length, summary.n[members], is_ratio=is_ratio))
    spread, (overlapping, of_volatility) = np.zeros((len(cohort), 3)), np.zeros((2, len(cohort)))
    capped = np.empty((2, len(cohort))) if with_capped else None
    sums = BlockSums(cohorts, cohort, row, n_held, n_active, spread, overlapping, of_volatility, capped)
    for tile in returns.tiles():
        sums.add(tile, summary.sharpe[tile.at], own_blocks[tile.at])
    return sums
