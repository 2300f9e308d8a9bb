"""Sampled sup of thresholds, stumps and intervals: running sums along a feature, 64 draws across the lanes."""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import add, kernel, maximum, minimum, signs_of, splat, store

_GATHER = 1024


@kernel
def find_extremes(
    extremes: NDArray[np.int32],
    order: NDArray[np.int32],
    is_cut: NDArray[np.bool_],
    packed_signs: NDArray[np.int64],
) -> None:
    """Fill two rows with each draw's lowest and highest sum of the signs below a cut.

    Bit d of `packed_signs[w, i]` is the sign of draw 64w + d on row i.
    """
    lowest, highest = extremes[0], extremes[1]
    in_order = np.empty(_GATHER, np.int64)
    for word in range(len(packed_signs)):
        signs = packed_signs[word]
        low = high = zeros = splat(np.int32(0), 64)
        for feature in range(len(order)):
            below = zeros
            for first in range(0, order.shape[1], _GATHER):
                rows, cuts = order[feature, first : first + _GATHER], is_cut[feature, first : first + _GATHER]
                # A loop of loads alone lets many cache misses overlap.
                for rank in range(len(rows)):
                    in_order[rank] = signs[np.uint32(rows[rank])]
                for rank in range(len(rows)):
                    below = add(below, signs_of(in_order[rank]))
                    if cuts[rank]:
                        low, high = minimum(low, below), maximum(high, below)
        store(lowest, 64 * word, low)
        store(highest, 64 * word, high)


@kernel
def find_highest_rise(
    rises: NDArray[np.int32],
    order: NDArray[np.intp],
    is_cut: NDArray[np.bool_],
    packed_signs: NDArray[np.int64],
) -> None:
    """Fill in each draw's highest sum of the signs between two cuts. They are packed as above."""
    in_order = np.empty(_GATHER, np.int64)
    for word in range(len(packed_signs)):
        signs = packed_signs[word]
        ending_here = highest = zeros = splat(np.int32(0), 64)
        for first in range(0, len(order), _GATHER):
            rows, cuts = order[first : first + _GATHER], is_cut[first : first + _GATHER]
            for rank in range(len(rows)):
                in_order[rank] = signs[np.uint32(rows[rank])]
            for rank in range(len(rows)):
                ending_here = add(ending_here, signs_of(in_order[rank]))
                if cuts[rank]:
                    ending_here = maximum(ending_here, zeros)
                    highest = maximum(highest, ending_here)
        store(rises, 64 * word, highest)
