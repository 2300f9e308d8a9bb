"""Taking rows down grown trees."""

from typing import Any

from rademacher._core.compiling import kernel
from rademacher._pipelines.fast.trees.layout import LEAF, Nodes


@kernel
def add_leaves(nodes: Nodes, features: Any, walks: Any, totals: Any) -> None:
    """Adds each tree's values to `totals`, in turn. The rows step together, so none waits on a branch."""
    n_rows, width = totals.shape
    rows, places, leaves = walks[0], walks[1], walks[2]
    for tree in range(len(nodes.roots) - 1):
        root = nodes.roots[tree]
        for row in range(n_rows):
            rows[row], places[row], leaves[row] = row, root, root
        n_walking = n_rows if nodes.features[root] != LEAF else 0
        while n_walking:
            n_left = 0
            for at in range(n_walking):
                row, node = rows[at], places[at]
                goes_right = features[row, nodes.features[node]] > nodes.thresholds[node]
                node = node + 1 + goes_right * (nodes.rights[node] - node - 1)
                rows[n_left], places[n_left], leaves[row] = row, node, node
                n_left += nodes.features[node] != LEAF
            n_walking = n_left
        for row in range(n_rows):
            for code in range(width):
                totals[row, code] += nodes.values[leaves[row] * width + code]
