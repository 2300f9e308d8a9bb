"""Benjamini and Hochberg's step-up, with the chance of each z from all the strategies' resamples together.

Only the expected number of false discoveries enters the method, so pooling loses nothing. It also resolves
chances far below one in the number of draws, which a search among thousands needs.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_LARGEST_Z, _BINS_A_UNIT = 8, 256
N_BINS = 2 * _LARGEST_Z * _BINS_A_UNIT + 1


def bins(z: FloatArray) -> NDArray[np.intp]:
    return np.asarray((z.clip(-_LARGEST_Z, _LARGEST_Z) + _LARGEST_Z) * _BINS_A_UNIT, np.intp)


def step_up(z: FloatArray, counts: NDArray[np.int64], delta: float) -> tuple[FloatArray, float]:
    """The adjusted p-values of `z`, which is falling, and the least z that survives or would."""
    from scipy.special import ndtr

    edges = np.arange(N_BINS) / _BINS_A_UNIT - _LARGEST_Z
    # Skew can make a z more likely than the normal law says. It is never taken to be less so.
    expected = len(z) * np.maximum(counts[::-1].cumsum()[::-1] / counts.sum(), ndtr(-edges))
    rates = expected[bins(z)] / np.arange(1, len(z) + 1)
    adjusted = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    enough = edges[expected / max(1, np.count_nonzero(adjusted <= delta)) <= delta]
    return adjusted, float(enough[0]) if len(enough) else np.inf
