"""A node's rows in the order of each feature that it tries, and the places where a cut may fall."""

import numpy as np

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import CHUNK, LANES, Room, Rules, Table
from rademacher.classes._kernels.vectors import (
    add,
    both,
    comparators,
    gathered,
    load,
    minimum,
    splat,
    store,
    subtract,
    where_less,
)


def _pairs(digits: str) -> list[tuple[int, int]]:
    return [(int(pair[0]), int(pair[1])) for pair in digits.split()]


# Batcher's networks. They have no branch to mispredict, and so sort every lane at once.
_sort_eight = comparators(_pairs("01 23 45 67 02 13 46 57 12 56 04 15 26 37 24 35 12 34 56"), LANES)
_merge_eight = comparators(_pairs("04 15 26 37 02 13 46 57 01 23 45 67"), LANES)
_against_mirror = comparators([(at, 15 - at) for at in range(8)], LANES)
_against_twin = comparators([(at, 8 + at) for at in range(8)], LANES)


@routine
def first_key(tried: int, size: int) -> int:
    """Where the keys of a feature that was tried start, in a node of this many rows. They are `LANES` apart."""
    return (tried & -LANES) * ((size + 7) & -8) + (tried & LANES - 1)


@routine
def sort_lanes(table: Table, rules: Rules, room: Room, start: int, size: int, first: int, n_tried: int) -> None:
    """For the features from `first`: fills `keys` and `ties`, and starts `gains` at 0 or −∞."""
    keys, base, cells = room.keys, first_key(first, size), ((size + 7) & -8) * LANES
    for at in range(base + cells - CHUNK, base + cells, LANES):
        store(keys, at, splat(table.last_key, LANES))
    columns = load(room.tried, first, LANES)
    for place in range(size):
        row = room.rows[start + place]
        ranks = gathered(table.ranks, row * table.n_columns, columns)
        store(keys, base + place * LANES, add(ranks, splat(room.tags[row], LANES)))

    for at in range(base, base + cells, CHUNK):
        _sort_eight(keys, at, at)
    run = CHUNK
    while run < cells:
        at, stride = run, run >> 1
        while at < cells:
            _against_mirror(keys, base + (at ^ 2 * run - CHUNK), base + at)
            at = at + CHUNK | run
        while stride >= CHUNK:
            at = stride
            while at < cells:
                _against_twin(keys, base + at - stride, base + at)
                at = at + CHUNK | stride
            stride >>= 1
        for at in range(base, base + cells, CHUNK):
            _merge_eight(keys, at, at)
        run *= 2
    _open_cuts(table, rules, room, size, first, n_tried)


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
                below = level(table, feature, keys[at])
                if level(table, feature, keys[at + LANES]) <= below + table.resolution:
                    room.gains[at] = -np.inf


@routine
def level(table: Table, feature: int, key: int) -> float:
    return table.levels[feature * table.n_rows + (key >> table.tag_bits)]  # type: ignore[no-any-return]
