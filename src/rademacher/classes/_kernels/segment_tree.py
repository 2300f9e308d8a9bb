"""Sampled sup of depth-2 trees: the best stump on a growing set of rows, draws across the lanes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import add, aligned, kernel, load, maximum, minimum, store, subtract
from rademacher.classes._lanes import LANES

# A node holds the sum of its leaves, and their highest and lowest prefix sums.
_HIGH, _LOW, NODE = LANES, 2 * LANES, 3 * LANES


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

    `best` and `weights` are flat. `leaves[f, i]` is row i's node in the tree for feature f, whose root is
    node 1 and `heights[f]` levels up. `spare` has room for the largest tree and 64 items over.
    """
    best[:] = 0
    zeros = load(best, 0, LANES)
    for feature in range(len(leaves)):
        tree = aligned(spare, NODE * (2 << heights[feature]))
        tree[:] = 0
        for rank in range(len(order)):
            row = order[rank]
            node = np.int64(leaves[feature, row])
            total = add(load(tree, node * NODE, LANES), load(weights, row * LANES, LANES))
            high, low = maximum(total, zeros), minimum(total, zeros)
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
