"""Growing trees depth first, for classes or for numbers. Each kind is compiled without the other's code."""

import sys
from typing import Any

import numpy as np

from rademacher._core.compiling import kernel, routine
from rademacher._pipelines.fast.trees import classes as by_class
from rademacher._pipelines.fast.trees import numbers as by_number
from rademacher._pipelines.fast.trees.drawing import draw_features
from rademacher._pipelines.fast.trees.layout import LANES, LEAF, Nodes, Room, Rules, Table
from rademacher._pipelines.fast.trees.sorting import level, sort_lanes
from rademacher.classes._kernels.vectors import with_pointers

_EPSILON = sys.float_info.epsilon
_NO_PARENT = -1  # of a root, or of a left child, which needs no link


@kernel
def grow(
    table: Table, rules: Rules, room: Room, classes: Any, numbers: Any, nodes: Nodes, weights: Any, states: Any
) -> None:
    """One tree for each row of `weights`, and each state of the generator that draws features."""
    table_, room_, nodes_ = with_pointers(table), with_pointers(room), with_pointers(nodes)
    if classes is not None:
        classes_ = with_pointers(classes)
    if numbers is not None:
        numbers_ = with_pointers(numbers)
    table, room, nodes = table_, room_, nodes_
    zero, no_parent = int(np.int64(0)), int(np.int64(_NO_PARENT))  # a literal would have `_push` compiled again
    node = 0
    for tree in range(len(states)):
        nodes.roots[tree], state, n_rows, whole = node, states[tree], 0, 0
        for row in range(table.n_rows):
            room.weights[row] = own = weights[tree, row]
            if classes is not None:
                room.tags[row] = table.labels[row] << classes.weight_bits | own
            room.rows[n_rows] = row
            n_rows, whole = n_rows + (own > 0), whole + own
        for feature in range(table.n_columns):
            room.pool[feature] = feature
        height = _push(room, zero, zero, n_rows, zero, no_parent, zero, 0.0)
        while height:
            height -= 1
            pending, at = room.pending, 5 * height
            start, stop, depth, parent = pending[at], pending[at + 1], pending[at + 2], pending[at + 3]
            size, impurity = stop - start, room.impurities[height]
            if parent != _NO_PARENT:
                nodes.rights[parent] = node
            nodes.features[node] = LEAF
            if classes is not None:
                weight = by_class.summary(room, classes_, nodes, node, start, stop)
                if not depth:
                    for code in range(classes.n_classes):
                        classes_.left[code] = 0
                    impurity = by_class.impurities(classes_, weight, weight)[1]
            if numbers is not None:
                weight, total, squares = by_number.sums(table, room, start, stop)
                nodes.values[node] = total / weight
                if not depth:
                    impurity = by_number.variance(weight, total, squares)
            node += 1
            if depth >= rules.max_depth or size < rules.min_samples_split or impurity <= _EPSILON:
                continue

            n_tried, n_constant, state = draw_features(table, rules, room, start, stop, pending[at + 4], state)
            if numbers is not None:
                rounding = by_number.measure(table, room, numbers_, start, stop, total / weight)
            for first in range(0, n_tried, LANES):
                sort_lanes(table, rules, room, start, size, first, n_tried)
                if classes is not None:
                    if classes.by_entropy:
                        for tried in range(first, min(first + LANES, n_tried)):
                            by_class.screen_by_entropy(table, room, classes_, size, weight, tried)
                    else:
                        by_class.screen_by_gini(table, room, classes_, size, weight, first)
                if numbers is not None:
                    by_number.screen(table, room, numbers_, size, weight, first)
            top = -np.inf
            for tried in range(n_tried):
                top = max(top, room.tops[tried])
            if top < 0:
                continue

            if classes is not None:
                tried, at, on_left, left, right = by_class.best_cut(
                    table, room, classes_, size, weight, n_tried, top
                )
            if numbers is not None:
                tried, at = by_number.best_cut(
                    table, room, numbers_, size, weight, total, n_tried, top, rounding
                )
            feature = room.tried[tried]
            threshold = (
                level(table, feature, room.keys[at]) / 2.0 + level(table, feature, room.keys[at + LANES]) / 2.0
            )
            if classes is not None:
                middle = by_class.divide_rows(table, room, start, stop, feature, threshold)
            if numbers is not None:
                middle, on_left, left, right = by_number.divide_rows(
                    table, room, numbers_, start, size, feature, threshold, weight, total, squares
                )
            fall = weight / whole * (impurity - (weight - on_left) / weight * right - on_left / weight * left)
            if fall + _EPSILON < rules.min_impurity_decrease:
                continue
            nodes.features[node - 1], nodes.thresholds[node - 1] = feature, threshold
            height = _push(room, height, middle, stop, depth + 1, node - 1, n_constant, right)
            height = _push(room, height, start, middle, depth + 1, no_parent, n_constant, left)
    nodes.roots[len(states)] = node


@routine
def _push(
    room: Room, height: int, start: int, stop: int, depth: int, parent: int, n_constant: int, impurity: float
) -> int:
    pending, at = room.pending, 5 * height
    pending[at], pending[at + 1], pending[at + 2], pending[at + 3], pending[at + 4] = (
        start,
        stop,
        depth,
        parent,
        n_constant,
    )
    room.impurities[height] = impurity
    return height + 1
