"""A node's rows in the order of each feature that it tries, and the places where a cut may fall."""

from typing import Any

import numpy as np

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import CHUNK, LANES, Room, Rules, Table
from rademacher._pipelines.fast.trees.ranking import are_close
from rademacher.classes._kernels.vectors import (
    add,
    both,
    comparators,
    converted,
    gathered,
    load,
    minimum,
    shifted_left,
    splat,
    store,
    subtract,
    where_less,
)


def _pairs(digits: str) -> list[tuple[int, int]]:
    return [(int(pair[0]), int(pair[1])) for pair in digits.split()]


# Batcher's networks. They have no branch to mispredict, and so sort every lane at once.
_sort_eight = comparators([_pairs("01 23 45 67 02 13 46 57 12 56 04 15 26 37 24 35 12 34 56")], LANES)
_merge_eight = comparators([_pairs("04 15 26 37 02 13 46 57 01 23 45 67")], LANES)
# Between chunks of eight. Storing is what costs, so four chunks take two rounds of a merge at once.
_fold_two = comparators([[(at, 15 - at)] for at in range(8)], LANES)
_fold_four = comparators(
    [[(at, 31 - at), (8 + at, 23 - at), (at, 8 + at), (23 - at, 31 - at)] for at in range(8)], LANES
)
_halve_four = comparators(
    [[(at, 16 + at), (8 + at, 24 + at), (at, 8 + at), (16 + at, 24 + at)] for at in range(8)], LANES
)


@routine
def first_key(tried: int, size: int) -> int:
    """Where the keys of a feature that was tried start, in a node of this many rows. They are `LANES` apart."""
    return (tried & -LANES) * ((size + 7) & -8) + (tried & LANES - 1)


@routine
def sort_lanes(table: Table, rules: Rules, room: Room, start: int, size: int, first: int, n_tried: int) -> None:
    """For the features from `first`: fills `keys` and `ties`, and starts `gains` at 0 or −∞."""
    keys, base, cells = room.keys, first_key(first, size), ((size + 7) & -8) * LANES
    for at in range(base + cells - CHUNK, base + cells + CHUNK, LANES):
        store(keys, at, splat(table.last_key, LANES))
    columns, tag_bits = load(room.tried, first, LANES), converted(splat(table.tag_bits, LANES), table.last_key)
    for place in range(size):
        row = room.rows[start + place]
        ranks = converted(gathered(table.ranks, row * table.n_columns, columns), table.last_key)
        store(keys, base + place * LANES, add(shifted_left(ranks, tag_bits), splat(room.tags[row], LANES)))
    _sort(keys, base, cells)
    _open_cuts(table, rules, room, size, first, n_tried)


@routine
def _sort(keys: Any, base: int, cells: int) -> None:
    """A bitonic merge sort. One chunk of last keys follows the others, and stands for all that are missing."""
    for at in range(base, base + cells, CHUNK):
        _sort_eight(keys, (at,))
    run, has_odd_rounds = CHUNK, True
    while run < cells:
        if has_odd_rounds:
            at, stride = run, run >> 2
            while at < cells:
                _fold_two(keys, (base + (at ^ 2 * run - CHUNK), base + at))
                at = at + CHUNK | run
        else:
            at, half, stride = 0, run >> 1, run >> 3
            while at & -run | run < cells:
                mirror = at ^ 2 * run - CHUNK
                _fold_four(
                    keys,
                    (base + at, base + at + half, base + min(mirror - half, cells), base + min(mirror, cells)),
                )
                at = (at | 3 * half) + CHUNK & ~(3 * half)
        while stride >= CHUNK:
            at = 0
            while at + stride < cells:
                third, fourth = min(at + 2 * stride, cells), min(at + 3 * stride, cells)
                _halve_four(keys, (base + at, base + at + stride, base + third, base + fourth))
                at = (at | 3 * stride) + CHUNK & ~(3 * stride)
            stride >>= 2
        for at in range(base, base + cells, CHUNK):
            _merge_eight(keys, (at,))
        run, has_odd_rounds = 2 * run, not has_odd_rounds


@routine
def _open_cuts(table: Table, rules: Rules, room: Room, size: int, first: int, n_tried: int) -> None:
    base, keys = first_key(first, size), room.keys
    last, tag_mask = base + (size - 1) * LANES, splat(table.tag_mask, LANES)
    ties = allowed = splat(np.float32(0), LANES)
    barred = splat(np.float32(-np.inf), LANES)
    for at in range(base, last, LANES):
        after = load(keys, at + LANES, LANES)
        cuts = where_less(load(keys, at, LANES), subtract(after, both(after, tag_mask)), allowed, barred)
        store(room.gains, at, cuts)
        ties = minimum(ties, cuts)
    store(room.ties, first, ties)
    for place in range(rules.min_samples_leaf - 1):
        store(room.gains, base + place * LANES, barred)
        store(room.gains, last - (place + 1) * LANES, barred)
    for tried in range(first, min(first + LANES, n_tried)):
        feature = room.tried[tried]
        if table.has_close_levels[feature]:
            for at in range(base + tried - first, last, LANES):
                if are_close(table, feature, keys[at] >> table.tag_bits, keys[at + LANES] >> table.tag_bits):
                    room.gains[at] = -np.inf
