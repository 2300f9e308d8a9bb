"""From 64 rows to a word, to 64 draws to a word."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core.bits import Words
from rademacher.classes._kernels.vectors import kernel

_TILE = 32


def draws_across_bits(words: Words) -> Words:
    """Bit d of the result's [w, i] is the sign of draw 64w + d on row i."""
    turned = np.empty((-(-len(words) // 64), 64 * words.shape[1]), np.int64)
    _transpose(turned.view(np.uint64), words.view(np.uint64))
    return turned


@kernel
def _transpose(turned: NDArray[np.uint64], words: NDArray[np.uint64]) -> None:
    """Each square of 64 × 64 bits swaps its corners, then its quarters' corners, and so on."""
    n_draws, n_words = words.shape
    squares = np.zeros((64, _TILE), np.uint64)
    for group in range(len(turned)):
        for first in range(0, n_words, _TILE):
            width = min(_TILE, n_words - first)
            for draw in range(min(64, n_draws - 64 * group)):
                for at in range(width):
                    squares[draw, at] = words[64 * group + draw, first + at]
            half, mask = 32, np.uint64(0xFFFFFFFF)
            while half:
                for upper in range(64):
                    if not upper & half:
                        _swap(squares[upper], squares[upper + half], np.uint64(half), mask)
                half >>= 1
                mask ^= mask << np.uint64(half)
            for at in range(width):
                for row in range(64):
                    turned[group, 64 * (first + at) + row] = squares[row, at]


@kernel
def _swap(upper: NDArray[np.uint64], lower: NDArray[np.uint64], shift: np.uint64, mask: np.uint64) -> None:
    for at in range(_TILE):
        differing = ((upper[at] >> shift) ^ lower[at]) & mask
        upper[at] ^= differing << shift
        lower[at] ^= differing
