"""The strategies' own returns, with nothing subtracted: each on its own calendar, and how large they are."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, info
from rademacher._core.phrases import counted
from rademacher._core.table import Table
from rademacher._questions.audit import equity_curves, regression
from rademacher._questions.audit.equity_curves import CashFlows
from rademacher._questions.audit.storage import OneTable, Staggered

if TYPE_CHECKING:
    import pandas as pd

FEWEST_PERIODS = 10
_MOST_WEEKLY_ROWS = 60  # in a year. A table with more has days of the week that a strategy may skip
# Returns above the first look like percent, and a rate below the second looks like decimals.
_A_YEAR = 1.5, 0.25
_A_PERIOD = 0.15, 0.008  # without dates


@dataclass(frozen=True, kw_only=True)
class Form:
    """What the strategies' columns hold."""

    levels: bool | None = None  # None if they should be returns, and nobody has said so
    profits: bool = False  # running totals of profit

    @property
    def is_differenced(self) -> bool:
        return bool(self.levels) or self.profits


class Cover(NamedTuple):
    """The periods over which some strategies earned their returns."""

    at: slice
    window: slice
    # The first period that each return covers, within the window. None if none reaches back across a gap.
    first_periods: NDArray[np.intp] | None


class OwnReturns:
    """The cells are converted afresh on each pass.

    A strategy's series has the `width` periods of its `window`. For one table, those are all `n` periods.
    """

    def __init__(
        self, table: Table, storage: OneTable | Staggered, form: Form, flows: CashFlows | None
    ) -> None:
        self.table, self.form, self._flows, self._storage = table, form, flows, storage
        self.names, self.is_family = storage.names, isinstance(storage, Staggered)
        self.is_ruined, self.never_loses = np.zeros((2, len(self.names)), np.bool_)
        if isinstance(storage, Staggered):
            self.is_ruined[:] = [one.is_ruined for one in storage.records]
        self.notes: list[Note] = []
        self.hash, self.filled, used = self._checked()
        self.keep(used)

    def keep(self, used: NDArray[np.bool_]) -> None:
        """Makes these rows of the table the periods."""
        self.used, self.n = used, int(used.sum())
        self._period_rows, self.width = np.flatnonzero(used), min(self.n, self._storage.width)
        self.periods = slice(None) if used.all() else self._period_rows
        if self.n < FEWEST_PERIODS:
            raise InputError(
                f"Only {self.n} rows of returns hold a return. It needs {FEWEST_PERIODS} periods.",
                code="too_little_data",
            )

    def spans(self) -> Iterator[slice]:
        return self._storage.spans()

    def rows(self, at: slice) -> slice:
        """Of the table, which hold these strategies' cells."""
        return self._storage.rows(at)

    def window(self, at: slice) -> slice:
        start = min(int(np.searchsorted(self._period_rows, self.rows(at).start)), self.n - self.width)
        return slice(start, start + self.width)

    def in_window(self, by_row: NDArray[Any], at: slice, blank: float = np.nan) -> NDArray[Any]:
        """From a column for each of these strategies' `rows`, to one for each period of their window."""
        if self._storage.width == len(self.used):
            return by_row[:, self.periods]
        places = self._period_rows[self.window(at)] - self.rows(at).start
        within = places.clip(0, by_row.shape[1] - 1)
        return np.where(places == within, by_row[:, within], blank)

    def series(self, at: slice) -> FloatArray:
        """One row a strategy and one column a period, in a copy."""
        cells = self._storage.cells(at)
        series = self._converted(cells, at)[0]
        if self._n_gaps:  # a return may not reach back to before the first period
            start = np.flatnonzero(self.filled[: self._period_rows[0]])[-1]
            series[equity_curves.previous_rows(cells) < start - self.rows(at).start] = np.nan
        return self.in_window(series, at)

    def elapsed(self, times: FloatArray) -> FloatArray:
        """How long each period is, from the `times` of the table's rows. Levels take in any blank rows."""
        if not self.form.is_differenced:
            return np.ones(self.n)
        return np.asarray(equity_curves.changes(np.where(self.filled, times, np.nan)[None])[0, self.periods])

    def cover(self, at: slice) -> Cover:
        window = self.window(at)
        if not self._n_gaps:
            return Cover(at, window, None)
        earlier = self.in_window(equity_curves.previous_rows(self._storage.cells(at)), at, 0)
        return Cover(
            at, window, np.searchsorted(self._period_rows[window], earlier + self.rows(at).start, "right")
        )

    @property
    def dates(self) -> "pd.Index[Any]":
        """The periods' labels, which may be no dates."""
        return self.table.frame.index[self.periods]

    def periods_per_year(self) -> tuple[float, FloatArray] | None:
        """The table's rate, and each strategy's."""
        if isinstance(self._storage, Staggered):
            return self._storage.periods_per_year()
        if not calendar.is_dated(dates := self.dates):
            return None
        if (rate := calendar.periods_per_year(dates)) is None:
            return None
        rates = np.full(len(self.names), rate)
        days, first_rows = np.unique(calendar.day_numbers(dates), return_index=True)
        for at in self.spans() if self._is_ragged else ():
            present = ~np.isnan(self.series(at))
            for row in np.flatnonzero(~present.all(axis=1)):
                own = None
                if is_spaced(present[row]):
                    own = calendar.periods_per_year(dates[present[row]])
                elif rate > _MOST_WEEKLY_ROWS:
                    own = calendar.own_periods_per_year(days, np.add.reduceat(1 * present[row], first_rows))
                rates[at.start + row] = own or rate
        return rate, rates

    def _converted(self, cells: FloatArray, at: slice) -> tuple[FloatArray, NDArray[np.bool_] | bool]:
        """The returns on all of their rows, and which strategies were ruined."""
        if not self.form.is_differenced:
            return cells, False
        if self.form.profits:
            return equity_curves.changes(cells), False
        paid_in = self._flows.paid_in(at, self.rows(at)) if self._flows else None
        return equity_curves.as_returns(cells, self.names[at], paid_in)

    def _checked(self) -> tuple[str, NDArray[np.bool_], NDArray[np.bool_]]:
        """Refuses what is not returns. Gives their hash, the rows with a level, and the periods."""
        filled, used = np.zeros((2, len(self.table.frame)), np.bool_)
        hashed, n_gaps, n_returns = hashlib.sha256(), 0, 0
        for at in self.spans():
            cells, rows = self._storage.cells(at), self.rows(at)
            if self.form.is_differenced:
                is_filled = ~np.isnan(cells)
                starts = np.diff(is_filled * 1, axis=1, prepend=0) == 1
                n_gaps += int(starts.sum() - starts.any(axis=1).sum())
                filled[rows] |= is_filled.any(axis=0)
            elif self.form.levels is None and (curves := equity_curves.look_like_levels(cells)).any():
                raise equity_curves.refusal(f"Column {self.names[at][curves.argmax()]!r}")
            if self._flows:
                self.notes += self._flows.check(cells, at, rows)
            series, is_ruined = self._converted(cells, at)
            self.is_ruined[at] |= is_ruined
            if (gaps := np.isnan(series)).any():
                series[gaps] = np.nan  # it has many bit patterns
            hashed.update(series.data)
            self.never_loses[at] = np.fmin.reduce(series, axis=1) >= 0
            used[rows] |= ~gaps.all(axis=0)
            n_returns += gaps.size - int(np.count_nonzero(gaps))
        if n_gaps:
            message = f"The columns have {counted(n_gaps, 'gap')}. The change across a gap is one return."
            self.notes.append(info("gaps_in_levels", message))
            # A row on which one strategy starts may lie within another's gap.
            used = filled & (filled.cumsum() > 1) & (used[::-1].cumsum()[::-1] > 0)
        self._n_gaps, self._is_ragged = n_gaps, n_returns < used.sum() * len(self.names)
        return hashed.hexdigest(), filled, used


def is_spaced(present: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether most of a series' returns are more than a period apart."""
    n, n_adjacent = present.sum(axis=-1), (present[..., 1:] & present[..., :-1]).sum(axis=-1)
    return np.asarray((2 * n_adjacent < n - 1) & (n >= FEWEST_PERIODS))


def moments(own: OwnReturns) -> tuple[FloatArray, FloatArray, FloatArray]:
    """With nothing subtracted: each strategy's mean and deviation, and their standardised sum by period."""
    means, deviations, total = [], [], np.zeros(own.n)
    for at in own.spans():
        series = own.series(at)
        present = ~np.isnan(series)
        series[~present], n = 0, present.sum(axis=1)
        size = np.maximum(abs(series).max(axis=1), np.finfo(np.float64).tiny)
        series /= size[:, None]
        means.append(regression.centre(series, present, n) * size)
        spread = np.sqrt(np.vecdot(series, series) / np.maximum(n, 1))
        spread[spread <= regression.ROUNDING] = 0
        deviations.append(spread * size)
        total[own.window(at)] += 1 / np.where(spread > 0, spread, np.inf) @ series
    return np.concatenate(means), np.concatenate(deviations), total


def look_like_percent(mean: ArrayLike, deviation: ArrayLike, per_year: float | None) -> NDArray[np.bool_]:
    (percent, _), periods = (_A_YEAR, per_year) if per_year else (_A_PERIOD, 1.0)
    return np.asarray(np.maximum(np.multiply(mean, periods), np.multiply(deviation, periods**0.5)) > percent)


def rate_looks_decimal(rate: float, per_year: float | None) -> bool:
    return bool(rate * per_year < _A_YEAR[1] if per_year else rate < _A_PERIOD[1])
