"""Sums of fair coins."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from rademacher._core import FloatArray


def heads_counts(coins: int) -> list[int]:
    """The number of outcomes with 0, 1, … heads."""
    counts = [1]
    for heads in range(coins):
        counts.append(counts[-1] * (coins - heads) // (heads + 1))
    return counts


def heads_law(coins: int) -> FloatArray:
    """The chance of 0, 1, … heads. Correctly rounded up to 1,000 coins, and so exact up to 53."""
    if coins <= 1000:
        return np.array([count / 2**coins for count in heads_counts(coins)])
    return heads_chance(np.arange(coins + 1), coins)


def heads_chance(heads: ArrayLike, coins: int) -> FloatArray:
    from scipy.stats import binom

    return np.asarray(binom.pmf(np.asarray(heads, dtype=np.float64), coins, 0.5))


def mean_absolute_sum(coins: int) -> Fraction:
    """E|σ₁ + … + σₙ|."""
    return Fraction(coins * math.comb(coins - 1, (coins - 1) // 2), 2 ** (coins - 1))


def mean_absolute_sums(most: int) -> FloatArray:
    """E|σ₁ + … + σₙ| for n from 0 to `most`. It grows by n/(n − 1) at each odd n, and not at an even one."""
    growth, odd = np.ones(most + 1), np.arange(3, most + 1, 2)
    growth[odd] = odd / (odd - 1)
    return np.append(0.0, np.cumprod(growth[1:]))
