"""How large returns are, and whether that is the size of percentages."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher._core import FloatArray
from rademacher._questions.audit import regression
from rademacher._questions.audit.own_returns import OwnReturns

# Returns above the first look like percent, and a rate below the second looks like decimals.
_A_YEAR = 1.5, 0.25
_A_PERIOD = 0.15, 0.008  # without dates


def moments(own: OwnReturns) -> tuple[FloatArray, FloatArray, FloatArray]:
    """With nothing subtracted: each strategy's mean and deviation, and their standardised sum by period."""
    means, deviations, total = [], [], np.zeros(own.n)
    for series in map(own.series, own.spans()):
        present = ~np.isnan(series)
        series[~present], n = 0, present.sum(axis=1)
        size = np.maximum(abs(series).max(axis=1), np.finfo(np.float64).tiny)
        series /= size[:, None]
        means.append(regression.centre(series, present, n) * size)
        spread = np.sqrt(np.vecdot(series, series) / np.maximum(n, 1))
        spread[spread <= regression.ROUNDING] = 0
        deviations.append(spread * size)
        total += 1 / np.where(spread > 0, spread, np.inf) @ series
    return np.concatenate(means), np.concatenate(deviations), total


def look_like_percent(mean: ArrayLike, deviation: ArrayLike, per_year: float | None) -> NDArray[np.bool_]:
    (percent, _), periods = (_A_YEAR, per_year) if per_year else (_A_PERIOD, 1.0)
    return np.asarray(np.maximum(np.multiply(mean, periods), np.multiply(deviation, periods**0.5)) > percent)


def rate_looks_decimal(rate: float, per_year: float | None) -> bool:
    return bool(rate * per_year < _A_YEAR[1] if per_year else rate < _A_PERIOD[1])
