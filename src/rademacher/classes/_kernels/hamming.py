"""Sampled sup of a ±1 class: each draw's Hamming distance to its nearest hypothesis."""

import numpy as np
from numpy.typing import NDArray

from rademacher.classes._kernels.vectors import (
    add,
    aligned,
    differing_bits,
    kernel,
    load,
    minimum,
    splat,
    store,
)

TILE = 32


@kernel
def lower_to_nearest(least: NDArray[np.int64], columns: NDArray[np.int64], draws: NDArray[np.int64]) -> None:
    """`least` is (draw, TILE), `columns` is (hypothesis, word) and `draws` is (draw, word)."""
    n_draws, n_words = draws.shape
    tile = aligned(np.empty(n_words * TILE + 8, np.int64), n_words * TILE)
    nearest = least.reshape(-1)
    for first in range(0, len(columns), TILE):
        for lane in range(TILE):
            column = columns[min(first + lane, len(columns) - 1)]
            for word in range(n_words):
                tile[word * TILE + lane] = column[word]
        # Four draws share each load. Past the end, the last draw stands in.
        for a in range(0, n_draws, 4):
            b, c, d = min(a + 1, n_draws - 1), min(a + 2, n_draws - 1), min(a + 3, n_draws - 1)
            to_a = to_b = to_c = to_d = splat(np.int64(0), TILE)
            for word in range(n_words):
                hypotheses = load(tile, word * TILE, TILE)
                to_a = add(to_a, differing_bits(hypotheses, splat(draws[a, word], TILE)))
                to_b = add(to_b, differing_bits(hypotheses, splat(draws[b, word], TILE)))
                to_c = add(to_c, differing_bits(hypotheses, splat(draws[c, word], TILE)))
                to_d = add(to_d, differing_bits(hypotheses, splat(draws[d, word], TILE)))
            store(nearest, a * TILE, minimum(to_a, load(nearest, a * TILE, TILE)))
            store(nearest, b * TILE, minimum(to_b, load(nearest, b * TILE, TILE)))
            store(nearest, c * TILE, minimum(to_c, load(nearest, c * TILE, TILE)))
            store(nearest, d * TILE, minimum(to_d, load(nearest, d * TILE, TILE)))
