"""What the strategies traded, and what that cost them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, calendar, fault, option, options
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._questions.audit import equity_curves
from rademacher._questions.audit.companions import Placer
from rademacher._questions.audit.own_returns import OwnReturns


@dataclass(frozen=True, eq=False)
class Trading:
    """Each array has one row a strategy and one column a row of the table. One of either may stand for all."""

    own: OwnReturns
    turnover: FloatArray
    costs: FloatArray | None  # of one unit of turnover

    @classmethod
    def of(cls, own: OwnReturns, placer: Placer, turnover: Any, costs: Any) -> "Trading":
        traded = _placed(turnover, "turnover", own, placer)
        return cls(own, traded, None if costs is None else _placed(costs, "costs", own, placer))

    def traded(self, at: slice, is_missing: NDArray[np.bool_]) -> FloatArray:
        return self._by_return(_spread(self.turnover, self.own, at), at, is_missing)

    def charged(self, at: slice, is_missing: NDArray[np.bool_]) -> FloatArray:
        assert self.costs is not None
        amounts = _spread(self.turnover, self.own, at) * _spread(self.costs, self.own, at)
        return self._by_return(amounts, at, is_missing)

    def _by_return(self, amounts: FloatArray, at: slice, is_missing: NDArray[np.bool_]) -> FloatArray:
        """A trade within a gap goes with the return that follows it.

        Between returns a gap is a pause, in which only a strategy's own record can show a trade.
        """
        own, on_periods = self.own, self.own.in_window(amounts, at)
        trades_in_gaps = own.form.is_differenced or self.turnover.shape == (len(own.names), len(own.used))
        if not trades_in_gaps or (own.used.all() and not is_missing.any()):
            return on_periods
        totals = own.in_window(np.nancumsum(amounts, axis=1), at)
        since_last = equity_curves.changes(np.where(is_missing, np.nan, totals))
        return np.where(np.isnan(since_last), on_periods, since_last)


def as_table_or_number(given: Any) -> Any:
    """A mapping with one number a strategy is a series, labelled by their names."""
    if isinstance(given, Mapping) and all(isinstance(one, Real) for one in given.values()):
        import pandas as pd

        return pd.Series(given, dtype=np.float64)
    return given


def _spread(values: FloatArray, own: OwnReturns, at: slice) -> FloatArray:
    return np.broadcast_to(values, (len(own.names), len(own.used)))[at, own.rows(at)]


def _placed(given: Any, what: str, own: OwnReturns, placer: Placer) -> FloatArray:
    if isinstance(given, Real):
        return np.full((1, 1), options.number(what, given, 0))
    table = placer.table(what)
    if _has_a_row_a_strategy(table, own):
        values = table.frame.to_numpy(np.float64)[_places(given, list(map(str, table.frame.index)), own, what)]
    else:
        values, columns = placer.on_rows(table, what), table.frame.columns.tolist()
        if len(columns) > 1 or (columns != ["0"] and columns[0] in own.names):
            values = values[_places(given, columns, own, what)]
    for at in own.spans():
        amounts = own.in_window(_spread(values, own, at), at)
        if (amounts < 0).any():
            where = _first(amounts < 0, own, at)
            raise fault(option(what), f"is negative for {where}. Give sizes, as sales cost too", "bad_value")
        if (is_lacking := np.isnan(amounts) & ~np.isnan(own.series(at))).any():
            problem = f"has no value for {_first(is_lacking, own, at)}, which has a return. "
            raise fault(option(what), problem + "Write 0 where there was no trade", "mismatch")
    return values


def _has_a_row_a_strategy(table: Table, own: OwnReturns) -> bool:
    n_rows, n_columns = table.frame.shape
    if n_columns > 1 or table.frame.index.equals(own.table.frame.index):
        return False
    if table.labels is None:
        return n_rows == len(own.names) != len(own.used)
    return table.labels.dtype.kind != "M" and not set(own.names).isdisjoint(map(str, table.labels))


def _places(given: Any, labels: list[str], own: OwnReturns, what: str) -> list[int]:
    """Of the strategies among these labels. An array's have no names, and go in order."""
    place_of = {label: at for at, label in enumerate(labels)}
    absent = [name for name in own.names if name not in place_of]
    if labels == list(map(str, range(len(own.names)))) and (absent or isinstance(given, np.ndarray | list)):
        return list(range(len(labels)))
    if absent:
        raise fault(option(what), f"has nothing for {listed(absent)}. Give it for every strategy", "mismatch")
    return [place_of[name] for name in own.names]


def _first(cells: NDArray[np.bool_], own: OwnReturns, at: slice) -> str:
    row, period = np.argwhere(cells)[0]
    return f"{quoted(own.names[at][row])} at {calendar.spelt(own.dates[own.window(at)][period])}"
