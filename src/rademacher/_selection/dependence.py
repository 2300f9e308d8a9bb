"""How long a block must be.

Blocks of length b miss the covariance across their edges, and so understate a mean's variance by a share of
about memory/b. If sums of s periods have lag-1 correlation r and little beyond, memory = 2rs/(1 + 2r). It is
measured at s = 1, 2, 4, … so that dependence which is weak but slow is seen as well.
"""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

FEWEST_BLOCKS = 10  # in a strategy's own history, or it is not tested
USUAL_BLOCKS = 14  # a chosen block leaves at least this many
_TOLERATED_SHARE = 0.04
_FALSE_ALARMS = 0.05
_FEWEST_SUMS = 24


def correlations(z: FloatArray) -> FloatArray:
    """For each row and scale, the lag-1 correlation and its score against chance, whatever the volatility."""
    found: list[FloatArray] = []
    while not found or z.shape[1] >= _FEWEST_SUMS:
        products = z[:, 1:] * z[:, :-1]
        scales = np.stack([np.vecdot(z, z), np.sqrt(np.vecdot(products, products))], axis=1)
        found.append(products.sum(axis=1)[:, None] / np.where(scales > 0, scales, np.inf))
        z = z[:, :-1:2] + z[:, 1::2]
    return np.stack(found, axis=1)


def memories(found: FloatArray) -> FloatArray:
    """Each strategy's memory in periods. It is 0 unless chance, among this many strategies, is ruled out."""
    correlation, score = found[..., 0], found[..., 1]
    n_distinct = len(np.unique(correlation[:, 0].round(10)))  # copies give chance no further tries
    scales = 2 ** np.arange(found.shape[1])
    limits = [-NormalDist().inv_cdf(_FALSE_ALARMS / (2 * scale * n_distinct)) for scale in scales]
    real = np.where(score > limits, correlation, 0)
    return np.asarray((2 * real * scales / (1 + 2 * real)).max(axis=1))


def independent_periods(found: FloatArray, n: NDArray[np.intp]) -> FloatArray:
    """What each history is worth if it is a first-order autoregression."""
    measured = found[:, 0, 0]
    correlation = np.clip(measured + (1 + 3 * measured) / np.maximum(n, 1), 0, 1)  # Kendall's bias
    return np.asarray(n * (1 - correlation) / (1 + correlation))


def block_length(memory: FloatArray, n: NDArray[np.intp]) -> int:
    """Enough for the most dependent strategy, as far as its history allows."""
    # Even with none to be seen, short blocks cost little and absorb what is too weak to detect.
    least = int(np.cbrt(np.median(n)) / 2 + 1e-9)
    return max(1, least, int(np.minimum(np.ceil(memory / _TOLERATED_SHARE), n // USUAL_BLOCKS).max()))
