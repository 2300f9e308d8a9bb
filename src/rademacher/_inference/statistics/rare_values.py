"""Real scores that are nearly the same on all but a few items, where a resample knows too little.

A rule that looked at each model alone would give intervals to just those that met unusually many outliers.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference.differences import neighbours_gaps

_FEWEST_UNUSUAL = 10  # units away from the median, for a resample to know their spread
_PLAINLY_MORE = 4  # times as many as a model with too few, plus one, to be unlike it
_MOST_UNUSUAL = 0.5  # the share of rows off the median, from which gaps count as continuous
_SAME_SIZE = 1e-6  # as a share of it
_ENOUGH_ONE_IN, _PLENTY_ONE_IN = 3, 2  # in a short table, one in this many will do for those two
_BULK, _FAR = 0.9, 6  # an outlier lies this many times as far out as this share of the scores


def nearly_constant(values: FloatArray, codes: NDArray[np.intp]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The models with too few unusual units to resample, and those together with all that may be like them."""
    n_unusual = np.array([np.count_nonzero(np.bincount(codes[row != np.median(row)])) for row in values])
    n_units = codes.max() + 1
    is_nearly_constant = n_unusual < min(_FEWEST_UNUSUAL, n_units / _ENOUGH_ONE_IN)
    plainly_more = _PLAINLY_MORE * (n_unusual[is_nearly_constant].max(initial=-1) + 1)
    return is_nearly_constant, n_unusual < min(plainly_more, n_units / _PLENTY_ONE_IN)


def failure_sizes(scores: FloatArray) -> FloatArray:
    """For each candidate, how far off its next score may be, if its gaps move in steps. Otherwise 0.

    They do if they are mostly one value, or all are 0 or one size. A candidate takes the smaller step to its
    neighbours, so that one which blew up sets no other's. If it moves in steps, it gets at least the usual one.
    """
    sizes, is_smooth = np.full(len(scores), np.inf), np.full(len(scores), len(scores) == 1)
    for below, above, usual, halves in neighbours_gaps(scores):
        moves, largest = np.abs(halves - usual), np.abs(halves).max()
        is_one_size = (np.minimum(np.abs(halves), largest - np.abs(halves)) <= _SAME_SIZE * largest).all()
        pair = [below, above]
        sizes[pair] = np.minimum(sizes[pair], 2 * (largest if is_one_size else moves.max()))
        is_smooth[pair] |= not is_one_size and np.mean(moves > 0) >= _MOST_UNUSUAL
    steps = sizes[~is_smooth & (sizes > 0)]
    return np.where(
        is_smooth, 0, np.maximum(sizes, np.quantile(steps, 0.5, method="lower") if len(steps) else 0)
    )


def unseen_shifts(sums: FloatArray, sizes: FloatArray, level: float) -> tuple[FloatArray, FloatArray]:
    """How far down and up each mean would move if the model has outliers like the others', and met none.

    An event of chance ln(1/level)/n is missed by all of n units with chance under `level`.
    """
    chance = -math.expm1(math.log(level) * float(sizes @ sizes) / float(sizes.sum()) ** 2)
    has_rows = sizes > 0
    spreads, drops, rises = np.array([_extent(row[has_rows] / sizes[has_rows]) for row in sums]).T
    return chance * _outlier_size(drops, spreads), chance * _outlier_size(rises, spreads)


def _extent(scores: FloatArray) -> tuple[float, float, float]:
    ordered = np.sort(scores)
    ordered -= ordered[len(ordered) // 2]
    return np.sort(np.abs(ordered))[int(_BULK * (len(ordered) - 1))], -ordered[0], ordered[-1]


def _outlier_size(furthest: FloatArray, spreads: FloatArray) -> FloatArray:
    """It takes two models to show a kind of outlier, so that one that blew up does not widen the rest."""
    shows = (spreads > 0) & (furthest > _FAR * spreads)
    if shows.sum() < 2:
        return np.zeros(len(spreads))
    size, ratio = (
        np.quantile(each, 0.5, method="lower") for each in (furthest[shows], furthest[shows] / spreads[shows])
    )
    return np.asarray(np.minimum(size, ratio * spreads))
