"""The blocks' standings among their shuffles, as one exact p-value."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

N_SHUFFLES = 999  # of one block's labels, which need no fit
WEIGHTS = (2, 3, 3, 4, 4)  # about the root of each block's training rows, since later fits know more
_POINTS = 100  # to a standard deviation


@cache
def _points(n_shuffles: int) -> NDArray[np.intp]:
    """For beating 0, 1, 2, … shuffles: the normal score, as a whole number from 0 up."""
    from scipy.special import ndtri

    scores = np.rint(_POINTS * ndtri((np.arange(n_shuffles + 1) + 0.5) / (n_shuffles + 1))).astype(np.intp)
    return np.asarray(scores - scores[0])


def p_value(n_beaten: Sequence[int], weights: Sequence[int], n_shuffles: int = N_SHUFFLES) -> float:
    """The chance of so high a weighted total of points, if each count is uniform and they are independent."""
    points, law = _points(n_shuffles), np.ones(1)
    for weight in weights:
        law = np.convolve(law, np.bincount(weight * points) / len(points))
    return min(1.0, float(law[np.dot(weights, points[list(n_beaten)]) :].sum()))
