"""Trees that are cut by Gini impurity or entropy. Weights are whole numbers, so no sum rounds."""

import math
from typing import Any

import numpy as np

from rademacher._core.compiling import kernel, routine
from rademacher._pipelines.fast.trees import growing
from rademacher._pipelines.fast.trees.drawing import draw_features
from rademacher._pipelines.fast.trees.layout import LANES, Classes, Nodes, Room, Rules, Table
from rademacher._pipelines.fast.trees.sorting import first_key, sort_lanes
from rademacher.classes._kernels.vectors import (
    add,
    both,
    converted,
    divide,
    load,
    maximum,
    multiply,
    splat,
    store,
    subtract,
    where_equal,
    with_pointers,
)

_ROUNDING = 1e-6  # several times float32's


@kernel
def grow(
    table: Table, rules: Rules, room: Room, classes: Classes, nodes: Nodes, weights: Any, states: Any
) -> int:
    """A tree for each row of `weights` and state of the generator. It counts the rows of `values` used."""
    table, room = with_pointers(table), with_pointers(room)
    classes, nodes = with_pointers(classes), with_pointers(nodes)
    node, n_values = -1, classes.n_classes
    for tree in range(len(states)):
        for code in range(classes.n_classes):
            classes.totals[code] = 0
        for row in range(table.n_rows):
            room.tags[row] = table.labels[row] << classes.weight_bits | weights[tree, row]
            classes.totals[table.labels[row]] += weights[tree, row]
        nodes.roots[tree], state = node + 1, states[tree]
        whole, height = growing.plant(table, room, weights, tree), 1
        while height:
            node, height = node + 1, height - 1
            start, stop, depth, n_constant, impurity = growing.take(room, nodes, height, node)
            if depth and impurity <= growing.EPSILON:
                nodes.links[node] = room.tags[room.rows[start]] >> classes.weight_bits
                continue
            size, totals = stop - start, height * classes.n_classes
            n_present, weight = _roll_call(classes, totals)
            if not depth:
                impurity = _impurities(classes, totals, n_present, weight, weight)[1]
            if growing.may_split(rules, size, depth, impurity):
                n_tried, n_constant, state = draw_features(table, rules, room, start, stop, n_constant, state)
                for first in range(0, n_tried, LANES):
                    sort_lanes(table, rules, room, start, size, first, n_tried)
                    if classes.by_entropy:
                        for tried in range(first, min(first + LANES, n_tried)):
                            _screen_by_entropy(table, room, classes, totals, n_present, size, weight, tried)
                    else:
                        _screen_by_gini(table, room, classes, n_present, size, weight, first)
                top = growing.top_gain(room, n_tried)
                if top >= 0:
                    tried, at, on_left, left, right = _best_cut(
                        table, room, classes, totals, n_present, size, weight, n_tried, top
                    )
                    if growing.gains_enough(rules, whole, weight, on_left, impurity, left, right):
                        growing.cut(table, room, nodes, node, room.tried[tried], at)
                        middle = _divide(table, room, classes, totals, start, stop, room.tried[tried], at)
                        height = growing.branch(room, height, node, middle, n_constant, left, right)
                        continue
            for code in range(classes.n_classes):
                nodes.values[n_values * classes.n_classes + code] = classes.totals[totals + code] / weight
            nodes.links[node] = n_values
            n_values += 1
    nodes.roots[len(states)] = node + 1
    return int(n_values)


@routine
def _roll_call(classes: Classes, totals: int) -> tuple[int, int]:
    """How many classes the node has, and its weight. `totals` says where its own start."""
    n_present = weight = 0
    for code in range(classes.n_classes):
        classes.present[n_present], classes.left[code], classes.best[code] = code, 0, 0
        n_present = n_present + (classes.totals[totals + code] > 0)
        weight = weight + classes.totals[totals + code]
    for each in range(n_present):
        classes.marks[each] = classes.present[each] << classes.weight_bits
        classes.shares[each] = classes.totals[totals + classes.present[each]] / weight
    return n_present, weight


@routine
def _impurities(
    classes: Classes, totals: int, n_present: int, on_left: int, on_right: int
) -> tuple[float, float]:
    """To the left of a cut and to the right, rounded as in scikit-learn."""
    left = right = 0.0
    for each in range(n_present):
        code = classes.present[each]
        one, other = classes.left[code], classes.totals[totals + code] - classes.left[code]
        if classes.by_entropy:
            left -= one / on_left * (math.log(one / on_left) / math.log(2)) if one else 0.0
            right -= other / on_right * (math.log(other / on_right) / math.log(2)) if other else 0.0
        else:
            left, right = left + one * one, right + other * other
    if classes.by_entropy:
        return left, right
    return 1 - left / (on_left * on_left), 1 - right / (on_right * on_right)


@routine
def _screen_by_gini(
    table: Table, room: Room, classes: Classes, n_present: int, size: int, weight: int, first: int
) -> None:
    """A cut's gain is Σ excess² / (left weight · right weight), of each class's excess on the left.

    The first class is counted in a register, and the last one's excess is minus all the others'.
    """
    base, zero, whole = first_key(first, size), splat(np.int32(0), LANES), splat(np.float32(weight), LANES)
    weight_mask = splat(np.int32((1 << classes.weight_bits) - 1), LANES)
    first_mark, first_share = splat(classes.marks[0], LANES), splat(classes.shares[0], LANES)
    of_all, of_first, top = zero, zero, splat(np.float32(-np.inf), LANES)
    for each in range(1, n_present - 1):
        store(classes.running, each * LANES, zero)
    for at in range(base, base + (size - 1) * LANES, LANES):
        tags = converted(both(load(room.keys, at, LANES), splat(table.tag_mask, LANES)), np.int32(0))
        own = both(tags, weight_mask)
        marks, of_all = subtract(tags, own), add(of_all, own)
        of_first = add(of_first, where_equal(marks, first_mark, own, zero))
        left = converted(of_all, np.float32(0))
        excesses = subtract(converted(of_first, np.float32(0)), multiply(left, first_share))
        squares = multiply(excesses, excesses)
        for each in range(1, n_present - 1):
            of_class = where_equal(marks, splat(classes.marks[each], LANES), own, zero)
            of_class = add(of_class, load(classes.running, each * LANES, LANES))
            store(classes.running, each * LANES, of_class)
            excess = subtract(
                converted(of_class, np.float32(0)), multiply(left, splat(classes.shares[each], LANES))
            )
            excesses, squares = add(excesses, excess), add(squares, multiply(excess, excess))
        gains = divide(add(squares, multiply(excesses, excesses)), multiply(left, subtract(whole, left)))
        gains = add(gains, load(room.gains, at, LANES))
        store(room.gains, at, gains)
        top = maximum(top, gains)
    store(room.tops, first, top)


@routine
def _screen_by_entropy(
    table: Table, room: Room, classes: Classes, totals: int, n_present: int, size: int, weight: int, tried: int
) -> None:
    """A cut's gain is the fall in entropy, kept up to date as each row crosses to the left."""
    for each in range(n_present):
        classes.left[classes.present[each]] = 0
    x_log_x, base = classes.x_log_x, first_key(tried, size)
    on_left, within, top = 0, 0.0, np.float32(-np.inf)
    for at in range(base, base + (size - 1) * LANES, LANES):
        tag = room.keys[at] & table.tag_mask
        code, own = tag >> classes.weight_bits, tag & (1 << classes.weight_bits) - 1
        left, right = classes.left[code], classes.totals[totals + code] - classes.left[code]
        within += x_log_x[left + own] - x_log_x[left] + (x_log_x[right - own] - x_log_x[right])
        classes.left[code], on_left = left + own, on_left + own
        fall = x_log_x[weight] - x_log_x[on_left] - x_log_x[weight - on_left] + within
        room.gains[at] += np.float32(max(fall, 0.0) * (1 / weight))
        top = max(top, room.gains[at])
    room.tops[tried] = top


@routine
def _best_cut(
    table: Table,
    room: Room,
    classes: Classes,
    totals: int,
    n_present: int,
    size: int,
    weight: int,
    n_tried: int,
    top: float,
) -> tuple[int, int, int, float, float]:
    """Which feature tried, the place of the last key on the left, the weight there, and both impurities."""
    bar = np.float32(max(math.sqrt(top) - _ROUNDING * (math.sqrt(weight) + n_present), 0.0) ** 2)
    best, found = -np.inf, (0, 0, 0, 0.0, 0.0)
    for tried in range(n_tried):
        if room.tops[tried] < bar:
            continue
        base = first_key(tried, size)
        counted, end, on_left = base, base + size * LANES, 0
        for each in range(n_present):
            classes.left[classes.present[each]] = 0
        at = _next_candidate(room, base, end - LANES, bar)
        while at < end - LANES:
            start, stop, sign = counted, at + LANES, 1
            counted = stop
            if end - stop < stop - start:  # on noise, the best cut is often near the far end
                start, stop, sign, on_left = stop, end, -1, weight
                for each in range(n_present):
                    classes.left[classes.present[each]] = classes.totals[totals + classes.present[each]]
            for place in range(start, stop, LANES):
                tag = room.keys[place] & table.tag_mask
                own = sign * (tag & (1 << classes.weight_bits) - 1)
                classes.left[tag >> classes.weight_bits] += own
                on_left += own
            left, right = _impurities(classes, totals, n_present, on_left, weight - on_left)
            merit = -(weight - on_left) * right - on_left * left
            if merit > best:
                best, found = merit, (tried, at, on_left, left, right)
                for each in range(n_present):
                    classes.best[classes.present[each]] = classes.left[classes.present[each]]
                if merit == 0:  # both sides are pure
                    return found
            at = _next_candidate(room, counted, end - LANES, bar)
    return found


@routine
def _next_candidate(room: Room, at: int, last: int, bar: Any) -> int:
    while at < last and room.gains[at] < bar:
        at += LANES
    return at


@routine
def _divide(
    table: Table, room: Room, classes: Classes, totals: int, start: int, stop: int, feature: int, at: int
) -> int:
    """The node's rows and totals, between its children. It gives where the right one's rows start."""
    for code in range(classes.n_classes):
        classes.totals[totals + code] -= classes.best[code]
        classes.totals[totals + classes.n_classes + code] = classes.best[code]
    middle, rank = start, room.keys[at] >> table.tag_bits
    for place in range(start, stop):
        row = room.rows[place]
        room.rows[place] = room.rows[middle]
        room.rows[middle] = row
        middle += table.ranks[row * table.n_columns + feature] <= rank
    return middle
