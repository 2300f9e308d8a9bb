"""The steps of growing a tree depth first that are the same for classes and for numbers."""

import sys
from typing import Any

import numpy as np

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import LANES, LEAF, PENDING, Nodes, Room, Rules, Table

EPSILON = sys.float_info.epsilon  # an impurity of no more is none
_START, _STOP, _DEPTH, _N_CONSTANT, _PARENT = range(PENDING)
_NO_PARENT = -1  # of a root, or of a left child, which needs no link


@routine
def plant(table: Table, room: Room, weights: Any, tree: int) -> int:
    """Leaves a root pending, with the rows that have any weight. It gives the sum of their weights."""
    n_rows = whole = 0
    for row in range(table.n_rows):
        room.rows[n_rows] = row
        n_rows, whole = n_rows + (weights[tree, row] > 0), whole + weights[tree, row]
    for feature in range(table.n_columns):
        room.pool[feature] = feature
    room.pending[_START] = room.pending[_DEPTH] = room.pending[_N_CONSTANT] = 0
    room.pending[_STOP], room.pending[_PARENT] = n_rows, _NO_PARENT
    return whole


@routine
def take(room: Room, nodes: Nodes, height: int, node: int) -> tuple[int, int, int, int, float]:
    """A pending node becomes a leaf. It gives its rows' span, depth, inherited constants and impurity."""
    pending, at = room.pending, PENDING * height
    if pending[at + _PARENT] != _NO_PARENT:
        nodes.links[pending[at + _PARENT]] = node
    nodes.features[node] = LEAF
    return (
        pending[at + _START],
        pending[at + _STOP],
        pending[at + _DEPTH],
        pending[at + _N_CONSTANT],
        room.impurities[height],
    )


@routine
def may_split(rules: Rules, size: int, depth: int, impurity: float) -> bool:
    return depth < rules.max_depth and size >= rules.min_samples_split and impurity > EPSILON


@routine
def top_gain(room: Room, n_tried: int) -> float:
    top = -np.inf
    for tried in range(n_tried):
        top = max(top, room.tops[tried])
    return top


@routine
def gains_enough(
    rules: Rules, whole: int, weight: int, on_left: int, impurity: float, left: float, right: float
) -> bool:
    """Rounding can make a cut that gains nothing seem to lose, and scikit-learn then stops."""
    fall = weight / whole * (impurity - (weight - on_left) / weight * right - on_left / weight * left)
    return fall + EPSILON >= rules.min_impurity_decrease


@routine
def cut(table: Table, room: Room, nodes: Nodes, node: int, feature: int, at: int) -> None:
    """Halfway between this key's value and the next."""
    low = table.levels[feature * table.n_rows + (room.keys[at] >> table.tag_bits)]
    high = table.levels[feature * table.n_rows + (room.keys[at + LANES] >> table.tag_bits)]
    nodes.features[node], nodes.thresholds[node] = feature, low / 2.0 + high / 2.0


@routine
def branch(room: Room, height: int, node: int, middle: int, n_constant: int, left: float, right: float) -> int:
    """The right child takes the node's place among those pending, and the left goes on top."""
    pending, at, above = room.pending, PENDING * height, PENDING * (height + 1)
    pending[above + _START], pending[above + _STOP] = pending[at + _START], middle
    pending[above + _PARENT] = _NO_PARENT
    pending[at + _START], pending[at + _PARENT] = middle, node
    pending[at + _DEPTH] = pending[above + _DEPTH] = pending[at + _DEPTH] + 1
    pending[at + _N_CONSTANT] = pending[above + _N_CONSTANT] = n_constant
    room.impurities[height], room.impurities[height + 1] = right, left
    return height + 2
