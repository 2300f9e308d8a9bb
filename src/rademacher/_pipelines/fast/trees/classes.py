"""The best cut of a node by Gini impurity or entropy. Weights are whole numbers, so no sum rounds."""

import math

import numpy as np

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import LANES, Classes, Nodes, Room, Table
from rademacher._pipelines.fast.trees.sorting import first_key
from rademacher.classes._kernels.vectors import (
    add,
    both,
    converted,
    differ,
    divide,
    load,
    maximum,
    multiply,
    splat,
    store,
    subtract,
    where_less,
)

_ROUNDING = 5e-7  # a few times float32's


@routine
def summary(room: Room, classes: Classes, nodes: Nodes, node: int, start: int, stop: int) -> int:
    """Fills `totals` and the node's values, and gives its weight."""
    for code in range(classes.n_classes):
        classes.totals[code] = 0
    weight, weight_mask = 0, (1 << classes.weight_bits) - 1
    for place in range(start, stop):
        tag = room.tags[room.rows[place]]
        classes.totals[tag >> classes.weight_bits] += tag & weight_mask
        weight += tag & weight_mask
    for code in range(classes.n_classes):
        nodes.values[node * classes.n_classes + code] = classes.totals[code] / weight
    return weight


@routine
def impurities(classes: Classes, on_left: int, on_right: int) -> tuple[float, float]:
    """To the left of a cut and to the right, rounded as in scikit-learn."""
    left = right = 0.0
    for code in range(classes.n_classes):
        one, other = float(classes.left[code]), float(classes.totals[code] - classes.left[code])
        if classes.by_entropy:
            left -= one / on_left * (math.log(one / on_left) / math.log(2)) if one else 0.0
            right -= other / on_right * (math.log(other / on_right) / math.log(2)) if other else 0.0
        else:
            left, right = left + one * one, right + other * other
    if classes.by_entropy:
        return left, right
    return 1 - left / (on_left * on_left), 1 - right / (on_right * on_right)


@routine
def screen_by_gini(table: Table, room: Room, classes: Classes, size: int, weight: int, first: int) -> None:
    """A cut's gain is Σ excess² / (left weight · right weight), of each class's excess on the left."""
    base, n_present = first_key(first, size), 0
    for code in range(classes.n_classes):
        n_present += classes.totals[code] > 0
    weight_mask, above = (
        splat(np.int32((1 << classes.weight_bits) - 1), LANES),
        splat(np.int32(1 << classes.weight_bits), LANES),
    )
    zero, whole = splat(np.int32(0), LANES), splat(np.float32(weight), LANES)
    for code in range(classes.n_classes):
        if not classes.totals[code]:
            continue
        share = splat(np.float32(classes.totals[code] / weight), LANES)
        mark = splat(np.int32(code << classes.weight_bits), LANES)
        of_all, of_class, top = zero, zero, splat(np.float32(-np.inf), LANES)
        for at in range(base, base + (size - 1) * LANES, LANES):
            tags = converted(both(load(room.keys, at, LANES), splat(table.tag_mask, LANES)), np.int32)
            unmarked = differ(tags, mark)
            of_all, of_class = (
                add(of_all, both(tags, weight_mask)),
                add(of_class, where_less(unmarked, above, unmarked, zero)),
            )
            left = converted(of_all, np.float32)
            excess = subtract(converted(of_class, np.float32), multiply(left, share))
            gains = divide(multiply(excess, excess), multiply(left, subtract(whole, left)))
            gains = add(gains, load(room.gains, at, LANES))
            store(room.gains, at, gains)
            top = maximum(top, gains)
        store(room.tops, first, top)
        if n_present == 2:  # the other's excess is the same
            break


@routine
def screen_by_entropy(table: Table, room: Room, classes: Classes, size: int, weight: int, tried: int) -> None:
    """A cut's gain is the fall in entropy, kept up to date as each row crosses to the left."""
    for code in range(classes.n_classes):
        classes.left[code] = 0
    x_log_x, base = classes.x_log_x, first_key(tried, size)
    on_left, within, top = 0, 0.0, np.float32(-np.inf)
    for at in range(base, base + (size - 1) * LANES, LANES):
        tag = room.keys[at] & table.tag_mask
        code, own = tag >> classes.weight_bits, tag & (1 << classes.weight_bits) - 1
        left, right = classes.left[code], classes.totals[code] - classes.left[code]
        within += x_log_x[left + own] - x_log_x[left] + (x_log_x[right - own] - x_log_x[right])
        classes.left[code], on_left = left + own, on_left + own
        fall = x_log_x[weight] - x_log_x[on_left] - x_log_x[weight - on_left] + within
        room.gains[at] += np.float32(max(fall, 0.0) / weight)
        top = max(top, room.gains[at])
    room.tops[tried] = top


@routine
def best_cut(
    table: Table, room: Room, classes: Classes, size: int, weight: int, n_tried: int, top: float
) -> tuple[int, int, int, float, float]:
    """Which feature tried, the place of the last key on the left, the weight there, and both impurities."""
    bar = np.float32(max(math.sqrt(top) - _ROUNDING * (math.sqrt(weight) + classes.n_classes), 0.0) ** 2)
    best, found = -np.inf, (0, 0, 0, 0.0, 0.0)
    for tried in range(n_tried):
        if room.tops[tried] < bar:
            continue
        for code in range(classes.n_classes):
            classes.left[code] = 0
        base, on_left = first_key(tried, size), 0
        for at in range(base, base + (size - 1) * LANES, LANES):
            tag = room.keys[at] & table.tag_mask
            own = tag & (1 << classes.weight_bits) - 1
            classes.left[tag >> classes.weight_bits] += own
            on_left += own
            if room.gains[at] >= bar:
                left, right = impurities(classes, on_left, weight - on_left)
                merit = -(weight - on_left) * right - on_left * left
                if merit > best:
                    best, found = merit, (tried, at, on_left, left, right)
                    if merit == 0:  # both sides are pure
                        return found
    return found


@routine
def divide_rows(table: Table, room: Room, start: int, stop: int, feature: int, threshold: float) -> int:
    """Where the right child's rows start."""
    middle = start
    for place in range(start, stop):
        row = room.rows[place]
        room.rows[place] = room.rows[middle]
        room.rows[middle] = row
        middle += table.features[row * table.n_columns + feature] <= threshold
    return middle
