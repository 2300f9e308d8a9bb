"""Exact mean of a real class: the max-plus product of two halves' signed sums."""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import add, aligned, kernel, load, maximum, splat, store

TILE = 32


@kernel
def raise_to_best(best: NDArray[np.float64], left: NDArray[np.float64], right: NDArray[np.float64]) -> None:
    """best[p, q] = max(best[p, q], max_j left[p, j] + right[j, q]). The number of q is a multiple of TILE."""
    n_left, n_right = best.shape
    n_columns = len(right)
    flat_best, flat_right = best.reshape(-1), right.reshape(-1)
    tile = aligned(np.empty(n_columns * TILE + 8), n_columns * TILE)
    for q in range(0, n_right, TILE):
        for column in range(n_columns):
            store(tile, column * TILE, load(flat_right, column * n_right + q, TILE))
        # Four rows share each load. Past the end, the last row stands in.
        for a in range(0, n_left, 4):
            b, c, d = min(a + 1, n_left - 1), min(a + 2, n_left - 1), min(a + 3, n_left - 1)
            top_a, top_b = load(flat_best, a * n_right + q, TILE), load(flat_best, b * n_right + q, TILE)
            top_c, top_d = load(flat_best, c * n_right + q, TILE), load(flat_best, d * n_right + q, TILE)
            for column in range(n_columns):
                sums = load(tile, column * TILE, TILE)
                top_a = maximum(top_a, add(sums, splat(left[a, column], TILE)))
                top_b = maximum(top_b, add(sums, splat(left[b, column], TILE)))
                top_c = maximum(top_c, add(sums, splat(left[c, column], TILE)))
                top_d = maximum(top_d, add(sums, splat(left[d, column], TILE)))
            store(flat_best, a * n_right + q, top_a)
            store(flat_best, b * n_right + q, top_b)
            store(flat_best, c * n_right + q, top_c)
            store(flat_best, d * n_right + q, top_d)
