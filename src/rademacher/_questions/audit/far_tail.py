"""How much heavier negative skew makes the far tail of a z, where the resamples are too few to show it.

A z as rare as the normal u is u + a(2u² + 1)/6, where a is minus the skewness of the mean. That is the first
term of Cornish and Fisher's expansion for a t statistic.
"""

import numpy as np
from numpy.typing import ArrayLike

from rademacher._core import FloatArray
from rademacher._questions.audit.strategies import Strategies

_MARGIN = 2  # a lucky history lacks its worst losses, and so shows about half of its skew. Set by simulation
_TILE_CELLS = 1 << 17


def of_periods(strategies: Strategies) -> FloatArray:
    """Each one's a, with the margin. Positive skew earns no credit."""
    skews = np.zeros(len(strategies.tested))
    for tile in strategies.returns.tiles(strategies.tested):
        skews[tile.at] = _of_mean(tile.influence())
    return np.asarray(skews.clip(0) / strategies.own_scale)  # an erratic one's z has been scaled down already


def typical(skews: FloatArray, strategies: Strategies) -> float:
    """A root mean square, so that a few that have crashed speak for those that have yet to."""
    return float(np.sqrt(np.mean(skews[strategies.tested] ** 2)))


def of_blocks(strategies: Strategies) -> float:
    """The mean a of the blocks' sums. Losses that raise the volatility skew those, and not single periods."""
    sums, skews = strategies.sums, np.zeros(len(strategies.tested))
    for index, cohort in enumerate(sums.cohorts):
        for members in sums.members(index, strategies.tested, _TILE_CELLS // cohort.n_blocks):
            skews[members] = _of_mean(cohort.sums_at_zero[sums.row[members]])
    return float((skews / strategies.own_scale)[strategies.tested].mean())


def _of_mean(terms: FloatArray) -> FloatArray:
    squares = terms * terms
    return np.asarray(-_MARGIN * np.vecdot(squares, terms) / np.maximum(squares.sum(axis=1), 1e-100) ** 1.5)


def skewed(normal: ArrayLike, skew: ArrayLike) -> FloatArray:
    with np.errstate(invalid="ignore"):
        shift = np.multiply(skew, 2 * np.maximum(normal, 0) ** 2 + 1) / 6
    return np.asarray(normal + np.nan_to_num(shift, posinf=np.inf))


def unskewed(z: ArrayLike, skew: ArrayLike) -> FloatArray:
    """The inverse of `skewed`."""
    shifted = np.subtract(z, np.divide(skew, 6))
    return np.asarray(2 * shifted / (1 + np.sqrt(1 + 4 / 3 * np.multiply(skew, np.maximum(shifted, 0)))))
