"""Telling equity curves from returns, and turning one into the other, less any money paid in or taken out."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, doubt, fault, option, options
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._questions.audit import alignment

if TYPE_CHECKING:
    import pandas as pd
ARE_LEVELS, ARE_PROFITS = option("levels", True), option("cumulative", True)
_IF_RETURNS = ". If it does hold returns, give " + option("levels", False)
_LEAST_LEVEL = 0.5  # an interest rate is positive and smooth too, but smaller
_FEWEST_ROWS = 5
_FEWEST_BEFORE_RUIN = 10  # levels. Returns, taken for levels, change sign sooner
_NO_FLOWS = -1  # the last series
_FAR_BETTER = 2  # times less variance of profits
_BEYOND_CHANCE = 3  # standard errors
_WRONG_SIGN = doubt(
    "cash_flows_sign",
    "The levels rise where the cash flows are negative, or the reverse. Money paid in must be positive. If "
    "it is, and the flows follow the gains and losses, give each period's return in place of the levels.",
    "the cash flows may have the wrong sign",
)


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
    problem = "looks like an equity curve or a price: it is always positive and moves little. "
    advice = "Give " + ARE_LEVELS + " to turn levels into returns, or " + ARE_PROFITS
    advice += " for running totals of profit. If it is 1 + return, subtract 1. If it is a rate, name it as "
    return fault(subject, problem + advice + option("risk_free") + _IF_RETURNS, "ambiguous")


def benchmark_refusal() -> InputError:
    problem = "looks like a price, and the strategies do not. Pass its returns, or give levels for both with "
    return fault("The benchmark", problem + ARE_LEVELS + _IF_RETURNS, "ambiguous")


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
    problem = "is not always positive, so it cannot be a level. If it holds returns, leave out " + ARE_LEVELS
    advice = ". If it is a running total of profit, give " + ARE_PROFITS + " instead"
    advice += ". If it is no strategy, choose the curves with " + option("columns")
    return fault(repr(name), problem + advice, "bad_value")


@dataclass(frozen=True, eq=False)
class CashFlows:
    totals: FloatArray  # paid in so far: one row a series, and one column a row of the levels
    places: NDArray[np.intp]  # each strategy's series
    names: list[str]  # of the strategies
    were_totals: bool

    @classmethod
    def of(cls, flows: Table, levels: Table, names: list[str], *, are_totals: bool) -> "CashFlows":
        """A ledger need list only the days with a flow. One between two rows belongs to the later."""
        own_names = flows.frame.columns
        if len(own_names) > 1 or own_names[0] in names:
            if unknown := own_names.difference(names).tolist():
                options.refuse("cash_flows", f"one column, or a column a strategy. It has {listed(unknown)}.")
            places = np.array([own_names.get_loc(name) if name in own_names else _NO_FLOWS for name in names])
        else:
            places = np.zeros(len(names), np.intp)
        # Beside the levels, a blank means no flow. A ledger has no reason to list such a day.
        is_blank = flows.frame.isna().all(axis=1)
        if is_blank.all() or (is_blank.any() and len(is_blank) != len(levels.frame)):
            where = calendar.spelt(is_blank.idxmax())
            options.refuse("cash_flows", f"amounts, and it has none at {where}. Write 0 if there was no flow.")
        so_far = flows.frame.ffill() if are_totals else flows.frame.fillna(0).cumsum()
        totals = np.pad(so_far.fillna(0).to_numpy(np.float64).T, ((0, 1), (1, 0)))
        on_rows = totals[:, _n_rows_so_far(flows, levels)]
        if flows.labels is not None and not np.diff(on_rows).any() and np.diff(totals[:, 1:]).any():
            options.refuse(
                "cash_flows", "on the levels' dates, and none falls after the first and by the last."
            )
        return cls(on_rows, places, names, are_totals)

    @classmethod
    def of_every_period(cls, amount: object, n_rows: int, names: list[str]) -> "CashFlows":
        totals = options.number("cash_flows", amount) * np.arange(n_rows, dtype=np.float64)[None]
        return cls(totals, np.zeros(len(names), np.intp), names, were_totals=False)

    def paid_in(self, at: slice, rows: slice) -> FloatArray:
        return self.totals[self.places[at], rows]

    def check(self, levels: FloatArray, at: slice, rows: slice) -> list[Note]:
        """The levels show whether the flows were misread: the true ones leave the steadiest profits."""
        totals = self.paid_in(at, rows)
        other = totals.cumsum(axis=1) if self.were_totals else np.diff(totals, axis=1, prepend=0)
        as_given, otherwise, negated = (
            np.nansum(changes(levels - paid_in) ** 2, axis=1) for paid_in in (totals, other, -totals)
        )
        if (is_misread := as_given > _FAR_BETTER * otherwise).any():
            what = "each period's flow. Leave out " if self.were_totals else "a running total. Give "
            problem = "moves as if " + option("cash_flows") + f" were {what}" + ARE_PROFITS
            raise fault(f"The level of {quoted(self.names[at][is_misread.argmax()])}", problem, "ambiguous")
        n = np.maximum((~np.isnan(levels)).sum(axis=1), 1)
        return [_WRONG_SIGN] * bool((as_given > negated * (1 + _BEYOND_CHANCE**2 / n)).any())


def one_row_a_date(ledger: Any) -> Any:
    """A ledger may have several flows on one day."""
    frame = getattr(ledger, "frame", ledger)
    if not (hasattr(frame, "iloc") and calendar.is_dated(frame.index) and frame.index.notna().all()):
        return ledger
    if frame.index.is_unique and frame is ledger:
        return ledger
    summed = frame.groupby(level=0).sum(min_count=1)
    return summed if frame is ledger else replace(ledger, frame=summed, rows=np.arange(len(summed)))


def _n_rows_so_far(flows: Table, levels: Table) -> NDArray[np.intp]:
    """How many rows of the flows have passed by each row of the levels."""
    own, other = levels.frame.index, flows.frame.index
    if own.equals(other):
        return np.arange(len(own)) + 1
    if calendar.is_dated(own) and calendar.is_dated(other):
        days, flow_days = calendar.day_numbers(own), calendar.day_numbers(other)
        if np.diff(days).all():
            return np.searchsorted(flow_days, days, side="right")
    if levels.labels is not None and flows.labels is not None:
        places = calendar.places(other, own, "cash_flows")
        if (places < 0).any() or (np.diff(places) < 0).any():
            options.refuse("cash_flows", "labelled as the rows of the levels are, and in their order.")
        return np.searchsorted(places, np.arange(len(own)), side="right")
    places, _ = alignment.by_position(levels, flows, "cash_flows")
    if (np.diff(places) < 0).any():
        options.refuse("cash_flows", "given with dates, as the levels were not oldest first.")
    return places + 1
