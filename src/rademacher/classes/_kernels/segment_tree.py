"""Sampled sup of depth-2 trees: the best stump on a growing set of rows, draws across the lanes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.layout import LANES, RUN_BITS
from rademacher.classes._kernels.vectors import add, aligned, kernel, load, maximum, minimum, store, subtract

# A node holds the sum of its leaves, and their highest and lowest prefix sums.
_HIGH, _LOW, NODE = LANES, 2 * LANES, 3 * LANES
_RUN = 1 << RUN_BITS


def room(height: int) -> int:
    return ((2 * NODE + _RUN * LANES) << height) + 64


@kernel
def find_best_stumps(
    best: NDArray[Any],
    spare: NDArray[Any],
    weights: NDArray[Any],
    order: NDArray[np.int32],
    leaves: NDArray[np.int32],
    heights: NDArray[np.int32],
) -> None:
    """Fill row k of `best` with the best stump's sum over the first k rows of `order`.

    `best` and `weights` are flat. `leaves[f, i]` is row i's place among the values of feature f, whose tree has
    its root at node 1, `heights[f]` levels above the runs. `spare` has `room` for the tallest.
    """
    best[:] = 0
    zeros = load(best, 0, LANES)
    for feature in range(len(leaves)):
        n_runs = 1 << heights[feature]
        cells = aligned(spare, n_runs * (2 * NODE + _RUN * LANES))
        cells[:] = 0
        tree, sums = cells[: 2 * n_runs * NODE], cells[2 * n_runs * NODE :]
        for rank in range(len(order)):
            row = order[rank]
            leaf = np.int64(leaves[feature, row])
            store(sums, leaf * LANES, add(load(sums, leaf * LANES, LANES), load(weights, row * LANES, LANES)))
            total = high = low = zeros
            for step in range(_RUN):
                total = add(total, load(sums, ((leaf & -_RUN) + step) * LANES, LANES))
                high, low = maximum(high, total), minimum(low, total)
            node = n_runs + (leaf >> RUN_BITS)
            for _ in range(heights[feature]):
                store(tree, node * NODE, total)
                store(tree, node * NODE + _HIGH, high)
                store(tree, node * NODE + _LOW, low)
                # Reading both children back costs less than a branch that cannot be predicted.
                node >>= 1
                left, right = 2 * node * NODE, (2 * node + 1) * NODE
                on_left = load(tree, left, LANES)
                total = add(on_left, load(tree, right, LANES))
                high = maximum(load(tree, left + _HIGH, LANES), add(on_left, load(tree, right + _HIGH, LANES)))
                low = minimum(load(tree, left + _LOW, LANES), add(on_left, load(tree, right + _LOW, LANES)))
            either = maximum(add(high, subtract(high, total)), subtract(subtract(total, low), low))
            store(best, (rank + 1) * LANES, maximum(load(best, (rank + 1) * LANES, LANES), either))
