"""Telling equity curves from returns, and turning one into the other."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, option

if TYPE_CHECKING:
    import pandas as pd

ARE_LEVELS, ARE_RETURNS = option("levels", True), option("levels", False)
_LEAST_LEVEL = 0.5  # an interest rate is positive and smooth too, but smaller
_FEWEST_ROWS = 5


def look_like_levels(series: FloatArray) -> NDArray[np.bool_]:
    """Rows of `series` that are always positive and move little from one period to the next."""
    found = np.zeros(len(series), np.bool_)
    for at in np.flatnonzero(np.fmin.reduce(series, axis=1) > 0):
        values = series[at][~np.isnan(series[at])]
        if len(values) >= _FEWEST_ROWS and np.ptp(values) > 0 and values.max() >= _LEAST_LEVEL:
            values = values / values.max()
            step = np.mean(np.diff(values) ** 2)
            found[at] = step < max(0.5 * values.var(), (0.2 * values.mean()) ** 2)
    return found


def refusal(subject: str) -> InputError:
    return InputError(
        f"{subject} looks like an equity curve or a price: it is always positive and moves little. Give "
        + ARE_LEVELS
        + " to turn levels into returns. If it is 1 + return, subtract 1. If it is a rate, name it as "
        + option("risk_free")
        + ". If it does hold returns, give "
        + ARE_RETURNS
        + ".",
        code="ambiguous",
    )


def benchmark_refusal() -> InputError:
    return InputError(
        "The benchmark looks like a price, and the strategies do not. Pass its returns, or give levels for "
        "both with " + ARE_LEVELS + ". If it does hold returns, give " + ARE_RETURNS + ".",
        code="ambiguous",
    )


def require_oldest_first(labels: "pd.Index[Any]") -> None:
    """Read backwards, a curve that falls is one that rises."""
    if labels.dtype.kind in "iuf" and labels.is_monotonic_decreasing and labels.is_unique:
        raise InputError(
            f"The rows' labels fall from {labels[0]} to {labels[-1]}, so the levels may be newest first. Give "
            "dates, or put the rows oldest first and number them upwards.",
            code="ambiguous",
        )


def as_returns(series: FloatArray, names: list[str]) -> FloatArray:
    """The change over each single period. There is none on the first row, or on either side of a gap."""
    earlier = series[:, :-1]
    # A curve may end at zero, as a total loss, and stay there.
    wrong = (series < 0).any(axis=1) | ((earlier == 0) & (series[:, 1:] > 0)).any(axis=1)
    if wrong.any():
        raise InputError(
            f"{names[wrong.argmax()]!r} is not always positive, so it cannot be a level. If it holds returns, "
            "leave out " + ARE_LEVELS + ". If it is a running total of profit, pass its differences.",
            code="bad_value",
        )
    returns = np.full_like(series, np.nan)
    np.divide(np.diff(series, axis=1), earlier, out=returns[:, 1:], where=earlier > 0)
    return returns
