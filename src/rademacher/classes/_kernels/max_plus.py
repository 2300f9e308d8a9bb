"""Exact mean of a real class: the max-plus product of two halves' signed sums."""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import (
    add,
    aligned,
    at_least,
    kernel,
    largest,
    load,
    lowest_bit,
    maximum,
    splat,
    store,
    subtract,
)

TILE = 32  # so that a bit for each lane fills half a word


@kernel
def raise_to_best(best: NDArray[np.float64], left: NDArray[np.float64], right: NDArray[np.float64]) -> None:
    """best[p, q] = max(best[p, q], max_j left[p, j] + right[j, q]). The number of q is a multiple of TILE.

    The q of one tile differ in few coins, so most columns at their highest there stay below another at its
    lowest, and are skipped. Rounding keeps the order of sums, so that changes no bit.
    """
    n_left, n_right = best.shape
    n_columns = len(right)
    width = -(-n_columns // TILE) * TILE
    flat_best, flat_right = best.reshape(-1), right.reshape(-1)
    tile = aligned(np.empty(n_columns * TILE + 8), n_columns * TILE)
    rows = aligned(np.zeros(n_left * width + 8), n_left * width)
    # A column past the last sets no floor, and reaches none.
    lows, highs = aligned(np.full(width + 8, -np.inf), width), aligned(np.full(width + 8, np.nan), width)
    n_words = -(-width // 64)
    may_win = np.zeros(n_left * n_words, np.int64)  # a bit for each row and column
    half_words = may_win.view(np.int32)
    for p in range(n_left):
        for column in range(n_columns):
            rows[np.uintp(p * width + column)] = left[p, column]
    for q in range(0, n_right, TILE):
        for column in range(n_columns):
            sums = load(flat_right, column * n_right + q, TILE)
            store(tile, column * TILE, sums)
            lows[column], highs[column] = -largest(subtract(splat(0.0, TILE), sums)), largest(sums)
        for p in range(n_left):
            floors = splat(-np.inf, TILE)
            for first in range(0, width, TILE):
                floors = maximum(floors, add(load(rows, p * width + first, TILE), load(lows, first, TILE)))
            floor = splat(largest(floors), TILE)
            for first in range(0, width, TILE):
                ceilings = add(load(rows, p * width + first, TILE), load(highs, first, TILE))
                half_words[np.uintp(2 * p * n_words + first // TILE)] = at_least(ceilings, floor)
        for p in range(n_left):
            top = load(flat_best, p * n_right + q, TILE)
            for word in range(n_words):
                bits = may_win[np.uintp(p * n_words + word)]
                while bits:
                    column = 64 * word + lowest_bit(bits)
                    bits &= bits - 1
                    own = splat(rows[np.uintp(p * width + column)], TILE)
                    top = maximum(top, add(load(tile, column * TILE, TILE), own))
            store(flat_best, p * n_right + q, top)
