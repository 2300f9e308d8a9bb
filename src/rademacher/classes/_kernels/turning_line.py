"""Sampled sup of half-planes: a running sum as a line turns about each point, draws across the lanes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.layout import CLEAR, LANES
from rademacher.classes._kernels.vectors import add, aligned, kernel, load, maximum, minimum, store, subtract


@kernel
def find_best_side(best: NDArray[Any], moves: NDArray[Any], steps: NDArray[np.uint16]) -> None:
    """`moves` is flat: the lanes of each point's weight, and then of each negated. `Sweep` made `steps`."""
    table = aligned(np.empty(len(moves) + 64, moves.dtype), len(moves))
    table[:] = moves
    total = low = high = subtract(load(table, 0, LANES), load(table, 0, LANES))
    for pivot in range(len(steps)):
        inside = total = add(total, load(table, pivot * LANES, LANES))
        low, high = minimum(low, inside), maximum(high, inside)
        for step in steps[pivot]:
            inside = add(inside, load(table, (step & (CLEAR - 1)) * LANES, LANES))
            if step & CLEAR:
                low, high = minimum(low, inside), maximum(high, inside)
    store(best, 0, maximum(add(high, subtract(high, total)), subtract(subtract(total, low), low)))
