"""The order in which scikit-learn's sorts leave rows that share a value. It decides how their sums round."""

import math
from typing import Any

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import FEW, LANES, Numbers, Room, Table
from rademacher._pipelines.fast.trees.sorting import first_key
from rademacher.classes._kernels.vectors import add, both, converted, load, splat, store, subtract, where_less


@routine
def advance(table: Table, room: Room, numbers: Numbers, size: int, done: int, wanted: int) -> None:
    """Takes `order` from its state after one feature tried to that after a later one.

    A feature with no ties has one order, whatever came before. Only the sorts since then are played through.
    """
    order, last_untied = numbers.order, wanted
    while last_untied > done and room.ties[last_untied] < 0 and not numbers.sums_are_exact:
        last_untied -= 1
    if last_untied > done:
        base = first_key(last_untied, size)
        for place in range(size):
            order[place] = room.keys[base + place * LANES]
    for tried in range(last_untied + 1, wanted + 1):
        for place in range(size):
            row = order[place] & table.tag_mask
            order[place] = table.ranks[row * table.n_columns + room.tried[tried]] << table.tag_bits | row
        _introsort(table, numbers, size)


@routine
def _introsort(table: Table, numbers: Numbers, size: int) -> None:
    """Musser's, with a median of three and a three-way partition. It compares ranks, and never tags."""
    keys, spans, height, tag_mask = numbers.order, numbers.spans, 3, table.tag_mask
    spans[0], spans[1], spans[2] = 0, size, 2 * int(math.log2(size) * numbers.depth_per_log)
    while height:
        height -= 3
        start, stop, depth = spans[height], spans[height + 1], spans[height + 2]
        while stop - start >= numbers.shortest_quicksort and depth:
            one, two, three = keys[start], keys[(start + stop) >> 1], keys[stop - 1]
            highest = max(min(one, two), min(max(one, two), three)) | tag_mask
            lowest, below, at, above = highest - tag_mask, start, start, stop
            key = keys[start]
            while at < above:  # in arithmetic, as a branch here would be mispredicted half the time
                is_high, is_low = int(key > highest), int(key < lowest)
                to = at + (above - 1 - at & -is_high) + (below - at & -is_low)
                following = keys[at + 1] ^ (keys[at + 1] ^ keys[above - 1]) & -is_high
                keys[at] = keys[to]
                keys[to] = key
                key, below, at, above = following, below + is_low, at + 1 - is_high, above - is_high
            depth -= 1
            spans[height], spans[height + 1], spans[height + 2] = above, stop, depth
            height, stop = height + 3, below
        if stop - start >= numbers.shortest_quicksort:
            _heapsort(keys, start, stop - start, tag_mask)
        elif stop - start > 1:
            _stable_sort(table, numbers, start, stop - start)


@routine
def _stable_sort(table: Table, numbers: Numbers, start: int, size: int) -> None:
    """What an insertion sort does to a few keys. Each one's place is the number that come before it."""
    keys, few = numbers.order, numbers.few
    own, one = load(keys, start, FEW), converted(splat(1, FEW), table.tag_mask)
    ranks = add(subtract(own, both(own, splat(table.tag_mask, FEW))), load(few, 0, FEW))
    places = zero = subtract(one, one)
    for at in range(size):
        other = converted(splat(keys[start + at] & ~table.tag_mask | at, FEW), table.tag_mask)
        places = add(places, where_less(other, ranks, one, zero))
    store(few, FEW, own)
    store(few, 2 * FEW, places)
    for at in range(size):
        keys[start + few[2 * FEW + at]] = few[FEW + at]


@routine
def _heapsort(keys: Any, start: int, size: int, tag_mask: int) -> None:
    unheaped = size // 2
    while size > 1:
        if unheaped:
            unheaped -= 1
        else:
            size -= 1
            keys[start], keys[start + size] = keys[start + size], keys[start]
        parent = unheaped
        while True:
            largest = parent
            for child in range(2 * parent + 1, min(2 * parent + 3, size)):
                if keys[start + child] > keys[start + largest] | tag_mask:
                    largest = child
            if largest == parent:
                break
            keys[start + parent], keys[start + largest] = keys[start + largest], keys[start + parent]
            parent = largest
