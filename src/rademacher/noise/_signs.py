"""Fair coin flips."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, Noise
from rademacher._core.bits import Words, unpack_signs
from rademacher._core.draws import PackedSigns


@dataclass(frozen=True)
class Signs(Noise):
    """An independent fair −1 or +1 on every row: the noise that defines Rademacher complexity."""

    name = "signs"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.int8]:
        return unpack_signs(_words(seed, start, stop, n), n)

    def _batch(self, seed: int, start: int, stop: int, n: int, seeds: NDArray[np.uint32]) -> Draws:
        if type(self) is not Signs:  # a subclass may draw in its own way
            return super()._batch(seed, start, stop, n, seeds)
        return PackedSigns(_words(seed, start, stop, n), n, seeds)


def _words(seed: int, start: int, stop: int, n: int) -> Words:
    # NumPy keeps the raw stream the same across versions, and promises that of no Generator method.
    words_per_draw = -(-n // 64)
    stream = np.random.PCG64(seed).advance(start * words_per_draw)
    words = stream.random_raw((stop - start, words_per_draw)).astype("<u8", copy=False)
    words[:, -1] &= np.uint64(2**64 - 1 >> -n % 64)
    return words.view(np.int64)
