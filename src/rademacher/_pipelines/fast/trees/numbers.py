"""Trees that are cut by squared error, with every sum that decides it added in scikit-learn's order."""

import math
from typing import Any

import numpy as np

from rademacher._core.compiling import kernel, routine
from rademacher._pipelines.fast.trees import growing
from rademacher._pipelines.fast.trees.drawing import draw_features
from rademacher._pipelines.fast.trees.layout import LANES, Nodes, Numbers, Room, Rules, Table
from rademacher._pipelines.fast.trees.sorting import first_key, sort_lanes
from rademacher._pipelines.fast.trees.tied_rows import advance
from rademacher.classes._kernels.vectors import (
    add,
    both,
    converted,
    divide,
    gathered,
    load,
    maximum,
    multiply,
    splat,
    store,
    subtract,
    with_pointers,
)

_UNITS = 2.0**30  # in the sum of the excesses' sizes, so that no running total overflows
_SINGLE_ROUNDING, _ROUNDING = 1e-6, 4e-15  # several times float32's and float64's


@kernel
def grow(
    table: Table, rules: Rules, room: Room, numbers: Numbers, nodes: Nodes, weights: Any, states: Any
) -> int:
    """A tree for each row of `weights` and state of the generator. It counts the rows of `values` used."""
    table, room = with_pointers(table), with_pointers(room)
    numbers, nodes = with_pointers(numbers), with_pointers(nodes)
    node = -1
    for tree in range(len(states)):
        for row in range(table.n_rows):
            numbers.weights[row] = weights[tree, row]
        nodes.roots[tree], state = node + 1, states[tree]
        whole, height = growing.plant(table, room, weights, tree), 1
        while height:
            node, height = node + 1, height - 1
            start, stop, depth, n_constant, impurity = growing.take(room, nodes, height, node)
            size = stop - start
            weight, total, squares = _sums(table, room, numbers, start, stop)
            nodes.links[node], nodes.values[node] = node, total / weight
            impurity = impurity if depth else _variance(weight, total, squares)
            if growing.may_split(rules, size, depth, impurity):
                n_tried, n_constant, state = draw_features(table, rules, room, start, stop, n_constant, state)
                rounding = _measure(table, room, numbers, start, stop, total / weight)
                for first in range(0, n_tried, LANES):
                    sort_lanes(table, rules, room, start, size, first, n_tried)
                    _screen(table, room, numbers, size, weight, first)
                top = growing.top_gain(room, n_tried)
                if top >= 0:
                    tried, at = _best_cut(table, room, numbers, size, weight, total, n_tried, top, rounding)
                    feature, rank = room.tried[tried], room.keys[at] >> table.tag_bits
                    middle, on_left, left, right = _divide_rows(
                        table, room, numbers, start, size, feature, rank, weight, total, squares
                    )
                    if growing.gains_enough(rules, whole, weight, on_left, impurity, left, right):
                        growing.cut(table, room, nodes, node, feature, at)
                        height = growing.branch(room, height, node, middle, n_constant, left, right)
    nodes.roots[len(states)] = node + 1
    return node + 1


@routine
def _sums(table: Table, room: Room, numbers: Numbers, start: int, stop: int) -> tuple[int, float, float]:
    """Of the weights, the labels and their squares."""
    weight, total, squares = 0, 0.0, 0.0
    for place in range(start, stop):
        row = room.rows[place]
        term = numbers.weights[row] * table.labels[row]
        weight, total, squares = weight + numbers.weights[row], total + term, squares + term * table.labels[row]
    return weight, total, squares


@routine
def _measure(table: Table, room: Room, numbers: Numbers, start: int, stop: int, mean: float) -> float:
    """Fills `excesses` and starts `order`. Gives how far scikit-learn's own rounding could move a gain."""
    spread = largest = 0.0
    for place in range(start, stop):
        numbers.order[place - start] = row = room.rows[place]
        spread += numbers.weights[row] * abs(table.labels[row] - mean)
        largest = max(largest, abs(table.labels[row]))
    scale = _UNITS / max(spread, 1e-100)
    # It is the running total that is rounded, so that the errors cancel over the node.
    running, rounded = 0.0, 0
    for place in range(start, stop):
        row = room.rows[place]
        running += numbers.weights[row] * (table.labels[row] - mean) * scale
        numbers.excesses[row] = int(running) - rounded
        rounded = int(running)
    return _ROUNDING * (stop - start + 8) * (largest * scale) ** 2


@routine
def _screen(table: Table, room: Room, numbers: Numbers, size: int, weight: int, first: int) -> None:
    """A cut's gain is excess² / (left weight · right weight), of the excess on its left."""
    base, whole = first_key(first, size), splat(np.float32(weight), LANES)
    weights = excesses = splat(np.int32(0), LANES)
    top = splat(np.float32(-np.inf), LANES)
    for at in range(base, base + (size - 1) * LANES, LANES):
        rows = both(load(room.keys, at, LANES), splat(table.tag_mask, LANES))
        weights = add(weights, gathered(numbers.weights, 0, rows))
        excesses = add(excesses, gathered(numbers.excesses, 0, rows))
        left, excess = converted(weights, np.float32(0)), converted(excesses, np.float32(0))
        gains = divide(multiply(excess, excess), multiply(left, subtract(whole, left)))
        gains = add(gains, load(room.gains, at, LANES))
        store(room.gains, at, gains)
        top = maximum(top, gains)
    store(room.tops, first, top)


@routine
def _best_cut(
    table: Table,
    room: Room,
    numbers: Numbers,
    size: int,
    weight: int,
    total: float,
    n_tried: int,
    top: float,
    rounding: float,
) -> tuple[int, int]:
    """Which feature tried, and the place of the last key on the left. `order` ends as the last sort's."""
    root = max(math.sqrt(top) * (1 - _SINGLE_ROUNDING) - 4, 0.0)  # each excess is within two units
    bar, best, found, done = max(root * root - rounding, 0.0), -np.inf, (0, 0), -1
    for tried in range(n_tried):
        if room.tops[tried] < bar:
            continue
        advance(table, room, numbers, size, done, tried)
        base, done = first_key(tried, size), tried
        n_left, on_left, left = 0, 0, 0.0
        for cut in range(1, size):
            gain = room.gains[base + (cut - 1) * LANES]
            if gain < 0:
                continue
            on_left, left = _moved(table, numbers, n_left, cut, size, on_left, left, weight, total)
            n_left, right = cut, total - left
            if gain >= bar:
                merit = left * left / on_left + right * right / (weight - on_left)
                if merit > best:
                    best, found = merit, (tried, base + (cut - 1) * LANES)
    advance(table, room, numbers, size, done, n_tried - 1)
    return found


@routine
def _moved(
    table: Table,
    numbers: Numbers,
    old: int,
    new: int,
    size: int,
    on_left: int,
    left: float,
    weight: int,
    total: float,
) -> tuple[int, float]:
    """The weight and the sum to the left of a new cut: from the old one, or from the far end if nearer."""
    if new - old <= size - new:
        for place in range(old, new):
            row = numbers.order[place] & table.tag_mask
            on_left, left = on_left + numbers.weights[row], left + numbers.weights[row] * table.labels[row]
        return on_left, left
    for place in range(size - 1, new - 1, -1):
        row = numbers.order[place] & table.tag_mask
        weight, total = weight - numbers.weights[row], total - numbers.weights[row] * table.labels[row]
    return weight, total


@routine
def _divide_rows(
    table: Table,
    room: Room,
    numbers: Numbers,
    start: int,
    size: int,
    feature: int,
    rank: int,
    weight: int,
    total: float,
    squares: float,
) -> tuple[int, int, float, float]:
    """Where the right child's rows start, the weight on the left, and both impurities."""
    order, n_left, end = numbers.order, 0, size
    while n_left < end:
        row = order[n_left] & table.tag_mask
        if table.ranks[row * table.n_columns + feature] <= rank:
            room.rows[start + n_left] = row
            n_left += 1
        else:
            end -= 1
            order[n_left] = order[end]
            order[end] = room.rows[start + end] = row
    on_left, left = _moved(table, numbers, 0, n_left, size, 0, 0.0, weight, total)
    left_squares = _sums(table, room, numbers, start, start + n_left)[2]
    return (
        start + n_left,
        on_left,
        _variance(on_left, left, left_squares),
        _variance(weight - on_left, total - left, squares - left_squares),
    )


@routine
def _variance(weight: int, total: float, squares: float) -> float:
    return squares / weight - (total / weight) * (total / weight)
