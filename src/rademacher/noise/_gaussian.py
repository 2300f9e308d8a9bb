"""Standard normal noise."""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray, Noise


@dataclass(frozen=True)
class Gaussian(Noise):
    """An independent standard normal on every row: the noise that defines Gaussian complexity."""

    name = "gaussian"

    def draw(self, seed: int, start: int, stop: int, n: int) -> FloatArray:
        from scipy.special import ndtri

        # One raw word a value, so that draw i can be found without making those before it.
        words = np.random.PCG64(seed).advance(start * n).random_raw((stop - start, n))
        words >>= np.uint64(12)
        uniform = words + 0.5  # symmetric about the middle, and never at an end
        uniform *= 2.0**-52
        return np.asarray(ndtri(uniform, out=uniform))
