"""The best cut of a node by squared error, with every sum that decides it added in scikit-learn's order."""

import math

import numpy as np

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import LANES, Numbers, Room, Table
from rademacher._pipelines.fast.trees.sorting import first_key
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
)

_UNITS = 2.0**30  # in the sum of the excesses' sizes, so that no running total overflows
_SINGLE_ROUNDING, _ROUNDING = 1e-6, 4e-15  # several times float32's and float64's


@routine
def sums(table: Table, room: Room, start: int, stop: int) -> tuple[int, float, float]:
    """Of the weights, the labels and their squares."""
    weight, total, squares = 0, 0.0, 0.0
    for place in range(start, stop):
        row = room.rows[place]
        term = room.weights[row] * table.labels[row]
        weight, total, squares = weight + room.weights[row], total + term, squares + term * table.labels[row]
    return weight, total, squares


@routine
def measure(table: Table, room: Room, numbers: Numbers, start: int, stop: int, mean: float) -> float:
    """Fills `excesses` and starts `order`. Gives how far scikit-learn's own rounding could move a gain."""
    spread = largest = 0.0
    for place in range(start, stop):
        numbers.order[place - start] = row = room.rows[place]
        spread += room.weights[row] * abs(table.labels[row] - mean)
        largest = max(largest, abs(table.labels[row]))
    scale = _UNITS / max(spread, 1e-100)
    # It is the running total that is rounded, so that the errors cancel over the node.
    running, rounded = 0.0, 0
    for place in range(start, stop):
        row = room.rows[place]
        running += room.weights[row] * (table.labels[row] - mean) * scale
        numbers.excesses[row] = int(running) - rounded
        rounded = int(running)
    return _ROUNDING * (stop - start + 8) * (largest * scale) ** 2


@routine
def screen(table: Table, room: Room, numbers: Numbers, size: int, weight: int, first: int) -> None:
    """A cut's gain is excess² / (left weight · right weight), of the excess on its left."""
    base, whole = first_key(first, size), splat(np.float32(weight), LANES)
    weights = excesses = splat(np.int32(0), LANES)
    top = splat(np.float32(-np.inf), LANES)
    for at in range(base, base + (size - 1) * LANES, LANES):
        rows = both(load(room.keys, at, LANES), splat(table.tag_mask, LANES))
        weights = add(weights, gathered(room.weights, 0, rows))
        excesses = add(excesses, gathered(numbers.excesses, 0, rows))
        left, excess = converted(weights, np.float32), converted(excesses, np.float32)
        gains = divide(multiply(excess, excess), multiply(left, subtract(whole, left)))
        gains = add(gains, load(room.gains, at, LANES))
        store(room.gains, at, gains)
        top = maximum(top, gains)
    store(room.tops, first, top)


@routine
def best_cut(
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
            on_left, left = _moved(table, room, numbers, n_left, cut, size, on_left, left, weight, total)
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
    room: Room,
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
            on_left, left = on_left + room.weights[row], left + room.weights[row] * table.labels[row]
        return on_left, left
    for place in range(size - 1, new - 1, -1):
        row = numbers.order[place] & table.tag_mask
        weight, total = weight - room.weights[row], total - room.weights[row] * table.labels[row]
    return weight, total


@routine
def divide_rows(
    table: Table,
    room: Room,
    numbers: Numbers,
    start: int,
    size: int,
    feature: int,
    threshold: float,
    weight: int,
    total: float,
    squares: float,
) -> tuple[int, int, float, float]:
    """Where the right child's rows start, the weight on the left, and both impurities."""
    order, n_left, end = numbers.order, 0, size
    while n_left < end:
        row = order[n_left] & table.tag_mask
        if table.features[row * table.n_columns + feature] <= threshold:
            room.rows[start + n_left] = row
            n_left += 1
        else:
            end -= 1
            order[n_left] = order[end]
            order[end] = room.rows[start + end] = row
    on_left, left = _moved(table, room, numbers, 0, n_left, size, 0, 0.0, weight, total)
    left_squares = sums(table, room, start, start + n_left)[2]
    return (
        start + n_left,
        on_left,
        variance(on_left, left, left_squares),
        variance(weight - on_left, total - left, squares - left_squares),
    )


@routine
def variance(weight: int, total: float, squares: float) -> float:
    return squares / weight - (total / weight) * (total / weight)
