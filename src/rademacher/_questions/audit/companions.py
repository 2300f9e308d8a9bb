"""What goes beside the strategies, put on their periods: a benchmark, a risk-free rate or factors."""

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, option, options
from rademacher._core.messages import words_of
from rademacher._core.phrases import listed
from rademacher._options import yearly_rate
from rademacher._questions.audit import alignment, equity_curves
from rademacher._questions.audit.own_returns import OwnReturns

if TYPE_CHECKING:
    from rademacher._core.table import Table


@dataclass(frozen=True, eq=False)
class Companion:
    values: FloatArray  # one entry a period
    compounds: bool = False
    rate: float | None = None  # in a usual period, if it was given as one number
    is_yearly: bool = False
    own_rates: FloatArray | None = None  # that rate in each strategy's own period, if they have no levels

    def over(self, at: slice, first_periods: NDArray[np.intp] | None) -> FloatArray:
        """Its return while each strategy earned each of its own. One row stands for all, if it can."""
        if self.own_rates is not None:
            return np.broadcast_to(self.own_rates[at, None], (len(self.own_rates[at]), len(self.values)))
        if first_periods is None:
            return self.values[None]
        if self.compounds:
            level = np.cumprod(np.r_[1, 1 + self.values])
            return np.asarray(level[1:] / level[first_periods] - 1)
        total = np.cumsum(np.r_[0, self.values])
        return np.asarray(total[1:] - total[first_periods])


class Placer:
    """Gathers the notes on how each companion was read and lined up."""

    def __init__(self, own: OwnReturns, tables: "dict[str, Table]") -> None:
        self._own, self.tables = own, tables
        self.notes: list[Note] = []

    def series(self, given: Any, what: str, rates: tuple[float, FloatArray] | None) -> Companion | None:
        """A benchmark is in the strategies' own form. A risk-free rate is never a level."""
        own = self._own
        if given is None:
            return None
        if isinstance(given, Real):
            amount = options.number(what, given)
            return Companion(amount * own.elapsed(np.arange(len(own.used), dtype=np.float64)), rate=amount)
        if (rate := yearly_rate(given)) is not None and what not in self.tables:
            return self._yearly(rate, what, rates)
        is_level = what == "benchmark" and own.form.is_differenced
        other = self.table(what)
        if other.frame.shape[1] != 1:
            options.refuse(what, f"one column, and it has {listed(other.frame.columns, 8)}.")
        (series,) = self.on_rows(other, what, is_level=is_level)
        if is_level:  # it takes in whatever rows were skipped, and a return does not
            series[own.filled] = equity_curves.row_by_row(series[own.filled], are_profits=own.form.profits)
        elif (
            what == "benchmark" and own.form.levels is None and equity_curves.look_like_levels(series[None])[0]
        ):
            raise equity_curves.benchmark_refusal()
        return Companion(self.on_periods(series, what), compounds=is_level and not own.form.profits)

    def table(self, what: str) -> "Table":
        self.notes += self.tables[what].notes
        return self.tables[what]

    def on_rows(self, other: "Table", what: str, *, is_level: bool = False) -> FloatArray:
        """One row a column of `other`, with NaN for the table's rows that it lacks."""
        table, values = self._own.table, other.frame.to_numpy(np.float64).T
        if other.frame.index is table.frame.index:
            places = np.arange(len(table.frame))
        elif table.labels is not None and other.labels is not None:
            values, places = alignment.by_label(table, other, what, is_level=is_level)
        else:
            places, notes = alignment.by_position(table, other, what)
            values, places, self.notes = values[:, places], np.arange(len(places)), self.notes + notes
        if not is_level:
            matched, used = places[places >= 0], places[self._own.used & (places >= 0)]
            self.notes += alignment.check_skipped(np.fmax.reduce(abs(values)), matched, used, what)
        return np.where(places >= 0, values[:, places], np.nan)

    def on_periods(self, series: FloatArray, what: str) -> FloatArray:
        own = self._own
        if (lacking := own.used & ~np.isfinite(series)).any():
            first, labels = int(lacking.argmax()), own.table.labels
            where = f"row {first} (counting from 0)" if labels is None else calendar.spelt(labels[first])
            notes = (*own.table.notes, *self.notes)
            coded = next((" " + words_of(note) for note in notes if note.code == "missing_code"), "")
            raise InputError(
                option(what)
                + f" has no value for {lacking.sum():,} of the {own.n:,} periods, first at {where}. "
                "Extend it, or cut the returns to the periods that it covers." + coded,
                code="mismatch",
            )
        return np.asarray(series[own.periods])

    def _yearly(self, rate: float, what: str, rates: tuple[float, FloatArray] | None) -> Companion:
        if rate <= -1:
            options.refuse(what, "above -100% a year.")
        if self._own.form.profits:
            options.refuse(what, "an amount a period, since profits do not say what capital earned them.")
        if rates is None:
            raise InputError(
                "A yearly rate needs to know how long a period is. Give the returns dates, or give "
                + option("periods_per_year")
                + ".",
                code="ambiguous",
            )
        own, growth = self._own, np.log1p(rate)
        of_table, of_each = (np.expm1(growth / each) for each in rates)
        if not own.form.levels:
            return Companion(np.full(own.n, of_table), rate=float(of_table), is_yearly=True, own_rates=of_each)
        # Levels say when each return began, so the rate is charged for just that time.
        dates = own.table.frame.index
        years = calendar.years(dates) if calendar.is_dated(dates) else np.arange(len(dates)) / rates[0]
        return Companion(np.expm1(growth * own.elapsed(years)), True, float(of_table), is_yearly=True)
