"""Circular shifts."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes


@dataclass(frozen=True)
class Shift(Reordering):
    """The real labels rolled round by a random number of rows, which keeps a time series' own dependence.

    Every shift is as likely, zero included: leaving out the small ones would make p-values too small.
    """

    name = "circular shifts"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        shifts = np.random.PCG64(seed).advance(start).random_raw(stop - start) % np.uint64(n)
        return (np.arange(n) + shifts.astype(np.intp)[:, None]) % n

    def log_arrangements(self, codes: Codes) -> float:
        n = len(codes)
        divisors = np.flatnonzero(n % np.arange(1, n + 1) == 0) + 1
        return math.log(next(step for step in divisors if np.array_equal(codes[step:], codes[:-step])))
