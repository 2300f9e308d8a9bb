"""Fair coin flips."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Noise


@dataclass(frozen=True)
class Signs(Noise):
    """An independent fair −1 or +1 on every row: the noise that defines Rademacher complexity."""

    name = "signs"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.int8]:
        # NumPy keeps the raw stream the same across versions, and promises that of no Generator method.
        words_per_draw = -(-n // 64)
        stream = np.random.PCG64(seed).advance(start * words_per_draw)
        words = stream.random_raw((stop - start, words_per_draw)).astype("<u8", copy=False)
        signs = np.unpackbits(words.view(np.uint8), axis=1, count=n, bitorder="little").view(np.int8)
        signs += signs
        signs -= 1
        return signs
