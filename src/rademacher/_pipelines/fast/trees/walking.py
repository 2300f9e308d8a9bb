"""Taking rows down grown trees."""

from typing import Any, NamedTuple

from rademacher._core.compiling import kernel
from rademacher._pipelines.fast.trees.layout import LEAF, Nodes
from rademacher.classes._kernels.vectors import with_pointers


class Walk(NamedTuple):
    features: Any  # float32, by row and column
    totals: Any  # by row and class
    places: Any  # each row's node
    walking: Any  # the rows that have not reached a leaf


@kernel
def add_leaves(grove: Nodes, arrays: Walk) -> None:
    """Adds each tree's values to `totals`, in turn. The rows step together, so none waits on a branch."""
    nodes, walk = with_pointers(grove), with_pointers(arrays)
    (n_rows, n_columns), width = arrays.features.shape, arrays.totals.shape[1]
    for tree in range(len(grove.roots) - 1):
        for row in range(n_rows):
            walk.walking[row], walk.places[row] = row, nodes.roots[tree]
        n_walking = n_rows if nodes.features[nodes.roots[tree]] != LEAF else 0
        while n_walking:
            for at in range(n_walking):
                row = walk.walking[at]
                node = walk.places[row]
                goes_right = walk.features[row * n_columns + nodes.features[node]] > nodes.thresholds[node]
                walk.places[row] = max(node + 1, nodes.links[node] * goes_right)
            n_left = 0
            for at in range(n_walking):
                row = walk.walking[at]
                walk.walking[n_left] = row
                n_left += nodes.features[walk.places[row]] != LEAF
            n_walking = n_left
        for row in range(n_rows):
            leaf = nodes.links[walk.places[row]] * width
            for code in range(width):
                walk.totals[row * width + code] += nodes.values[leaf + code]
