"""Telling equity curves from returns, and turning one into the other."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, option

if TYPE_CHECKING:
    import pandas as pd

ARE_LEVELS, ARE_RETURNS = option("levels", True), option("levels", False)
ARE_PROFITS = option("cumulative", True)
_LEAST_LEVEL = 0.5  # an interest rate is positive and smooth too, but smaller
_FEWEST_ROWS = 5
_FEWEST_BEFORE_RUIN = 10  # levels. Returns, taken for levels, change sign sooner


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
        + " to turn levels into returns, or "
        + ARE_PROFITS
        + " for running totals of profit. If it is 1 + return, subtract 1. If it is a rate, name it as "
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


def previous_rows(series: FloatArray) -> NDArray[np.intp]:
    """For each cell, the last filled one before it in its row, or else the row's first."""
    rows = np.zeros(series.shape, np.intp)
    rows[:, 1:] = np.where(np.isnan(series[:, :-1]), 0, np.arange(series.shape[1] - 1))
    return np.maximum.accumulate(rows, axis=1)


def _earlier(series: FloatArray) -> FloatArray:
    earlier = np.roll(series, 1, axis=1)
    if np.isnan(series).any():
        earlier = np.take_along_axis(series, previous_rows(series), axis=1)
    earlier[:, 0] = np.nan
    return earlier


def changes(totals: FloatArray) -> FloatArray:
    """Since the last value in the row, however long ago."""
    return totals - _earlier(totals)


def as_returns(
    levels: FloatArray, names: list[str], paid_in: FloatArray | None
) -> tuple[FloatArray, NDArray[np.bool_]]:
    """Time-weighted, with a flow at its period's end. Also gives which curves were ruined.

    Ruin is a loss of everything, and ends a history. An account that was emptied has no return until it is
    filled again.
    """
    earlier = _earlier(levels)
    gains = levels - earlier if paid_in is None else changes(levels - paid_in)
    returns = np.divide(gains, earlier, out=np.full_like(levels, np.nan), where=earlier > 0)
    is_lost = (returns <= -1) | (levels < 0)
    is_ruined = np.asarray(is_lost.any(axis=1))
    for row in np.flatnonzero(is_ruined):
        end = int(is_lost[row].argmax())
        # A zero that the curve comes back from is more likely a blank than a loss.
        comes_back = levels[row, end] == 0 and paid_in is None and (levels[row, end:] > 0).any()
        if comes_back or (levels[row, end] < 0 and (levels[row, :end] > 0).sum() < _FEWEST_BEFORE_RUIN):
            raise _not_a_level(names[row])
        if levels[row, end] > 0 and paid_in is not None:
            raise InputError(
                f"In one period {names[row]!r} loses more than it began with, beside a large deposit. A flow "
                "counts at its period's end. If it came at the start, date it a period sooner and add it to "
                "that level.",
                code="bad_value",
            )
        returns[row, end], returns[row, end + 1 :] = -1, np.nan
    if paid_in is None and (from_nothing := ((earlier == 0) & (levels > 0)).any(axis=1) & ~is_ruined).any():
        raise _not_a_level(names[from_nothing.argmax()])
    return returns, is_ruined


def row_by_row(benchmark: FloatArray, *, are_profits: bool) -> FloatArray:
    """A benchmark must have every row, so no change reaches across a gap."""
    if not are_profits and (benchmark < 0).any():
        raise _not_a_level("benchmark")
    series = changes(benchmark[None]) if are_profits else as_returns(benchmark[None], ["benchmark"], None)[0]
    return np.where(np.isnan(np.roll(benchmark, 1)), np.nan, series[0])


def _not_a_level(name: str) -> InputError:
    return InputError(
        f"{name!r} is not always positive, so it cannot be a level. If it holds returns, leave out "
        + ARE_LEVELS
        + ". If it is a running total of profit, give "
        + ARE_PROFITS
        + " instead.",
        code="bad_value",
    )
