"""A strategy's Sharpe ratio less the benchmark's over the same periods, after Ledoit and Wolf (2008).

A ratio s is estimated with the error of the mean of z − s(z² − 1)/2, where z is the standardised return. So the
difference is tested as the mean of one such series less the other.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._questions.audit import regression


@dataclass(frozen=True, eq=False)
class Standardised:
    """One row a series, which holds 0 in a period that it lacks."""

    z: FloatArray
    mean: FloatArray
    deviation: FloatArray  # 0 for a constant

    @classmethod
    def of(cls, series: FloatArray, present: NDArray[np.bool_]) -> "Standardised":
        series, n = np.where(present, series, 0), present.sum(axis=1)
        size = np.maximum(abs(series).max(axis=1), np.finfo(np.float64).tiny)
        series /= size[:, None]
        mean = regression.centre(series, present, n)
        deviation = regression.standardise(series, n)
        return cls(series, mean * size, deviation * size)

    @property
    def sharpe(self) -> FloatArray:
        return self.mean / np.where(self.deviation > 0, self.deviation, np.nan)


def pseudo_returns(
    own: Standardised, benchmark: Standardised, present: NDArray[np.bool_]
) -> tuple[FloatArray, FloatArray]:
    """Their mean is the difference, and has its error. Also gives the part that the volatilities add.

    Both are all 0 if either series is constant.
    """
    of_volatility = (benchmark.sharpe[:, None] * benchmark.z**2 - own.sharpe[:, None] * own.z**2) / 2
    regression.centre(of_volatility, present, present.sum(axis=1))
    terms = (own.sharpe - benchmark.sharpe)[:, None] * present + own.z - benchmark.z + of_volatility
    return np.nan_to_num(terms), np.nan_to_num(of_volatility)
