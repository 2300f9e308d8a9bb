"""Each strategy summed over blocks of periods, and the variance of its score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference.block_length import block_starts
from rademacher._questions.audit.newey_west import overlapping_squares
from rademacher._questions.audit.returns import Returns, Tile
from rademacher._questions.audit.summary import Summary

_SLOW_BLOCKS = (8, 16)
_SLOW_MARGIN = 4  # so few blocks understate a skewed spread just when it matters. Set by simulation


class Rung:
    """The strategies that are resampled in blocks of one length: one row each, and one column a block.

    The sums are in units of the strategy's standard deviation. A Sharpe ratio θ is estimated with the error of
    the mean of z − θ(z² − 1)/2, and `influence` holds the sums of that at the observed θ.
    """

    def __init__(self, n: int, block: int, lengths: NDArray[np.intp], *, is_ratio: bool) -> None:
        self.starts = block_starts(n, block)
        self.n_blocks = len(self.starts)
        self.whole = np.diff(self.starts, append=n).astype(np.min_scalar_type(2 * block))
        self.sums = np.empty((len(lengths), self.n_blocks))
        # None if the score is a plain mean. It only widens limits, for which single precision is plenty.
        self.influence = np.empty_like(self.sums, np.float32) if is_ratio else None
        self.sizes = np.tile(self.whole, (len(lengths) if (lengths < n).any() else 1, 1))


@dataclass(frozen=True, eq=False)
class BlockSums:
    """The arrays have one entry a strategy."""

    rungs: list[Rung]
    rung: NDArray[np.intp]  # which of them it is on
    row: NDArray[np.intp]  # and where
    n_held: NDArray[np.intp]  # the blocks that hold any of its periods
    n_active: NDArray[np.intp]  # and those that hold a return other than zero
    spread: FloatArray  # of the sum of z − θ(z² − 1)/2, as a polynomial in θ, lowest power first
    overlapping: FloatArray  # the same at θ = 0, from all the overlapping blocks of its own length

    def add(self, tile: Tile, sharpe: FloatArray, own_blocks: NDArray[np.intp]) -> None:
        terms = tile.influence()
        self.overlapping[tile.at] = overlapping_squares(terms, own_blocks)
        for index in np.unique(self.rung[tile.at]):
            found = np.flatnonzero(self.rung[tile.at] == index)
            chosen = slice(None) if len(found) == len(terms) else found
            rung, at = self.rungs[index], tile.at.start + found
            rows, starts, sizes = self.row[at], rung.starts, rung.whole[None]
            if tile.present is not None and not tile.present[chosen].all():
                sizes = rung.sizes[rows] = np.add.reduceat(tile.present[chosen], starts, 1, rung.sizes.dtype)
            first = rung.sums[rows] = np.add.reduceat(terms[chosen], starts, axis=1)
            self.spread[at, 0], self.n_held[at] = np.vecdot(first, first), np.count_nonzero(sizes, axis=1)
            active = tile.active[chosen]
            self.n_active[at] = (
                rung.n_blocks if active.all() else np.logical_or.reduceat(active, starts, 1).sum(1)
            )
            if rung.influence is not None:
                second = np.add.reduceat(tile.z[chosen] ** 2, starts, axis=1)
                second -= (second.sum(axis=1) / np.maximum(tile.n[chosen], 1))[:, None] * sizes
                self.spread[at, 1], self.spread[at, 2] = -np.vecdot(first, second), _slow_spread(second) / 4
                rung.influence[rows] = first - np.nan_to_num(sharpe[chosen, None]) / 2 * second


def summed(
    returns: Returns,
    summary: Summary,
    own_blocks: NDArray[np.intp],
    resampled: NDArray[np.intp],
    *,
    is_ratio: bool,
) -> BlockSums:
    """`resampled` is the length of each strategy's rung."""
    lengths, rung = np.unique(resampled, return_inverse=True)
    rungs, (row, n_held, n_active) = [], np.empty((3, len(rung)), np.intp)
    for index, length in enumerate(lengths.tolist()):
        members = np.flatnonzero(rung == index)
        row[members] = np.arange(len(members))
        rungs.append(Rung(returns.n, length, summary.n[members], is_ratio=is_ratio))
    sums = BlockSums(rungs, rung, row, n_held, n_active, np.zeros((len(rung), 3)), np.empty(len(rung)))
    for tile in returns.tiles():
        sums.add(tile, summary.sharpe[tile.at], own_blocks[tile.at])
    return sums


def _slow_spread(squares: FloatArray) -> FloatArray:
    """Volatility clusters for far longer than returns do, so take the largest spread over longer blocks too.

    It widens the limits of high Sharpe ratios, and leaves the test of zero as it is.
    """
    spread = slow = np.vecdot(squares, squares)
    for count in _SLOW_BLOCKS:
        if count < squares.shape[1]:
            longer = np.add.reduceat(squares, np.arange(count) * squares.shape[1] // count, axis=1)
            slow = np.maximum(slow, np.vecdot(longer, longer) * count / (count - 1))
    return np.asarray(spread + _SLOW_MARGIN * (slow - spread))
