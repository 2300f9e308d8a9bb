"""A second reading of each record, with its best spells cut down, so that they cannot count against it.

A mean that falls from excellent to good looks like slow dependence, which widens the standard error by more
than the excellent years add. The capped record is nowhere better, so its evidence holds for the real one.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._questions.audit.returns import Tile

_CAP = 6  # no block counts for more than the mean that gives a whole history this t
PRICE = 1.75  # in variance, of a second reading. Set by simulation: at 1, strong drift passed twice as often


def capped_moments(tile: Tile, sharpe: FloatArray, blocks: NDArray[np.intp]) -> FloatArray:
    """The total and its `overlapping_squares`, in two rows. Both are 0 for a strategy that lost."""
    moments, influence = np.zeros((2, len(blocks))), tile.influence()
    for block in np.unique(blocks[sharpe > 0]).tolist():
        rows = (blocks == block) & (sharpe > 0)
        n, mean = tile.n[rows, None], sharpe[rows, None]
        present = np.ones((1, influence.shape[1])) if tile.present is None else tile.present[rows]
        sums, periods = _overlapping_sums(influence[rows], block), _overlapping_sums(present, block)
        np.minimum(sums, (_CAP / np.sqrt(n) - mean) * periods, out=sums)
        change = sums.sum(axis=1, keepdims=True) / (block * n)
        sums -= change * periods
        moments[:, rows] = (n * (mean + change))[:, 0], np.vecdot(sums, sums) / block
    return moments


def capped_t(moments: FloatArray, inflation: FloatArray, n: NDArray[np.intp]) -> FloatArray:
    """Capping can leave no spread at all, so the variance is at least that of independent periods."""
    total, squares = moments
    return np.asarray(total / np.sqrt(np.maximum(PRICE * inflation * squares, np.maximum(n, 1))))


def _overlapping_sums(terms: FloatArray | NDArray[np.bool_], block: int) -> FloatArray:
    """With those that run over either end, so that every period is in the same number."""
    n = terms.shape[1]
    sums = np.empty((len(terms), n + block - 1))
    sums[:, :n] = totals = terms.cumsum(axis=1)
    sums[:, n:] = totals[:, -1:]
    sums[:, block:] -= totals[:, :-1]
    return sums
