"""The features that a node tries, drawn as scikit-learn draws them."""

import numpy as np

from rademacher._core.compiling import routine
from rademacher._pipelines.fast.trees.layout import Room, Rules, Table
from rademacher._pipelines.fast.trees.ranking import are_close


@routine
def draw_features(
    table: Table, rules: Rules, room: Room, start: int, stop: int, n_inherited: int, state: int
) -> tuple[int, int, int]:
    """Fills `tried`. Gives their number, the number of features now known to be constant, and the new state.

    The pool holds the inherited constants, the new ones, those yet to be drawn, and from `end` those drawn.
    A constant counts as a draw, but the draws go on until one is not.
    """
    pool, end = room.pool, table.n_columns
    n_redrawn = n_new = n_tried = 0
    while end > n_inherited + n_new and (
        end == table.n_columns or table.n_columns - end + n_redrawn + n_new < rules.max_features
    ):
        state ^= state << 13 & 0xFFFFFFFF
        state ^= state >> 17
        state ^= state << 5 & 0xFFFFFFFF
        at = n_redrawn + int(np.int64(np.uint32(state & 0x7FFFFFFF) % np.uint32(end - n_new - n_redrawn)))
        if at < n_inherited:
            to = n_redrawn
            n_redrawn += 1
        else:
            at += n_new
            room.tried[n_tried] = feature = pool[at]
            low = high = table.ranks[room.rows[start] * table.n_columns + feature]
            for place in range(start + 1, stop):
                rank = table.ranks[room.rows[place] * table.n_columns + feature]
                low, high = min(low, rank), max(high, rank)
                if high > low and not (
                    table.has_close_levels[feature] and are_close(table, feature, low, high)
                ):
                    to = end = end - 1
                    break
            else:
                to = n_inherited + n_new
                room.constants[to] = feature
                n_new += 1
            n_tried += high > low  # one that is nearly constant has no cut, but its sort moves the rows
        pool[at], pool[to] = pool[to], pool[at]
    for at in range(n_inherited):
        pool[at] = room.constants[at]
    return n_tried, n_inherited + n_new, state
