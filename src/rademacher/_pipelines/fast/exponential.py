"""exp of a whole array. Without AVX-512, NumPy takes float64 values one at a time."""

import math
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.compiling import fused_kernel

_TILE = 1024
_LOWEST = -700.0  # whose exponential is as good as 0
# The first has few bits, so its multiples are exact.
_LOG_2, _LOG_2_REST = 0.6931471803691238, 1.9082149292705877e-10
_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


def exponentiate(values: FloatArray) -> None:
    """In place, for a contiguous array with nothing far above 0. Each is right to about its last bit."""
    scales = np.empty(_TILE)
    _exponentiate(values.reshape(-1), scales, scales.view(np.int64))


@fused_kernel
def _exponentiate(values: Any, scales: Any, scale_bits: Any) -> None:
    for start in range(0, len(values), _TILE):
        tile = values[start : start + _TILE]
        for at in range(len(tile)):
            value = max(tile[at], _LOWEST)
            doublings = np.rint(value * (1 / math.log(2)))
            rest, odd, even = value - doublings * _LOG_2 - doublings * _LOG_2_REST, 0.0, 0.0
            for term in range(0, len(_TAYLOR), 2):  # two short chains wait less than one long one
                odd, even = odd * (rest * rest) + _TAYLOR[term], even * (rest * rest) + _TAYLOR[term + 1]
            tile[at], scale_bits[at] = odd * rest + even, np.int32(doublings) + 1023 << 52
        for at in range(len(tile)):
            tile[at] *= scales[at]
