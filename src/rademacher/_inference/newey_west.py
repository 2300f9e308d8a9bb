"""A mean's variance from all overlapping blocks, which is Newey and West's estimate with Bartlett's weights."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray


def overlapping_squares(terms: FloatArray, blocks: NDArray[np.intp]) -> FloatArray:
    """Σ (1 − |s − t|/block)·xₛxₜ over pairs less than a block apart, for each row x, which must add up to 0."""
    totals, squares = terms.cumsum(axis=1), np.empty(len(terms))
    for block in np.unique(blocks).tolist():
        own = totals if (chosen := blocks == block).all() else totals[chosen]
        # A block's sum is the difference of two running totals, and those beyond either end are 0.
        squares[chosen] = 2 * (np.vecdot(own, own) - np.vecdot(own[:, block:], own[:, :-block])) / block
    return np.maximum(squares, 0)


def share_left(n: NDArray[np.intp], blocks: NDArray[np.intp], n_factors: int) -> FloatArray:
    """What fitting the mean and the betas leaves of that sum, on average, for independent returns."""
    n = np.maximum(n, 2 * blocks + n_factors)
    return np.asarray((1 - (blocks - (blocks**2 - 1) / (3 * n)) / n) * (1 - n_factors / (n - 1)))


def degrees_of_freedom(n: NDArray[np.intp], blocks: NDArray[np.intp], n_factors: int) -> FloatArray:
    """The periods over the sum of the squared weights. With blocks of one, these are least squares' own."""
    return np.asarray(np.maximum((n - n_factors) * 3 * blocks / (2 * blocks**2 + 1) - 1, 1))
