"""Random splits of the rows into two halves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError, Noise


@dataclass(frozen=True)
class Halves(Noise):
    """+1 on a random half of the rows and −1 on the rest: the noise that defines maximum discrepancy."""

    name = "halves"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.int8]:
        if n % 2:
            raise InputError(
                f"Two equal halves need an even number of rows, not {n:,}. Leave one row out.", code="bad_shape"
            )
        keys = np.random.PCG64(seed).advance(start * n).random_raw((stop - start, n))
        signs = np.ones(keys.shape, np.int8)
        np.put_along_axis(signs, keys.argpartition(n // 2, axis=1)[:, : n // 2], -1, axis=1)
        return signs
