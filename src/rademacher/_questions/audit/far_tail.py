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


def skews(strategies: Strategies) -> tuple[FloatArray, float]:
    """Each one's a, and one for any strategy like them, both with the margin. Positive skew earns no credit.

    The second is a root mean square, since a few that have crashed speak for those that have yet to. Losses
    that raise the volatility skew only sums of periods, so the blocks' mean skew counts if it is larger.
    """
    tested, sums = strategies.tested, strategies.sums
    of_periods, of_blocks = np.zeros((2, len(tested)))
    for tile in strategies.returns.tiles(tested):
        of_periods[tile.at] = _of_mean(tile.influence())
    for index, cohort in enumerate(sums.cohorts):
        for members in sums.members(index, tested, _TILE_CELLS // cohort.n_blocks):
            of_blocks[members] = _of_mean(cohort.sums_at_zero[sums.row[members]])
    # An erratic strategy's z has been scaled down already.
    own, of_blocks = (_MARGIN * each / strategies.own_scale for each in (of_periods.clip(0), of_blocks))
    return own, float(max(np.sqrt(np.mean(own[tested] ** 2)), of_blocks[tested].mean()))


def _of_mean(terms: FloatArray) -> FloatArray:
    squares = terms * terms
    return np.asarray(-np.vecdot(squares, terms) / np.maximum(squares.sum(axis=1), 1e-100) ** 1.5)


def skewed(normal: ArrayLike, skew: ArrayLike) -> FloatArray:
    with np.errstate(invalid="ignore"):
        shift = np.multiply(skew, 2 * np.maximum(normal, 0) ** 2 + 1) / 6
    return np.asarray(normal + np.nan_to_num(shift, posinf=np.inf))


def unskewed(z: ArrayLike, skew: ArrayLike) -> FloatArray:
    """The inverse of `skewed`."""
    shifted = np.subtract(z, np.divide(skew, 6))
    return np.asarray(2 * shifted / (1 + np.sqrt(1 + 4 / 3 * np.multiply(skew, np.maximum(shifted, 0)))))
