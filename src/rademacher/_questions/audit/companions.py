"""What goes beside the strategies, put on their periods: a benchmark, a risk-free rate or factors.

The factors may be a table from Kenneth French's data library, with its names and units.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, calendar, doubt, fault, info, option, options
from rademacher._core.labels import plain_name
from rademacher._core.messages import words_of
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.table import Table
from rademacher._options import yearly_rate
from rademacher._questions.audit import alignment, equity_curves
from rademacher._questions.audit.own_returns import Cover, OwnReturns, look_like_percent, moments

MOST_FACTORS = 50
_UNSURE = 3  # returns within this factor of looking like percent could be either
_MARKET, CASH = "mktrf", "rf"  # the French library's Mkt-RF and RF


@dataclass(frozen=True, eq=False)
class Companion:
    values: FloatArray  # one entry a period
    compounds: bool = False
    rate: float | None = None  # in a usual period, if it was given as one number
    is_yearly: bool = False
    own_rates: FloatArray | None = None  # that rate in each strategy's own period, if they have no levels

    def over(self, cover: Cover) -> FloatArray:
        """Its return while each strategy earned each of its own. One row stands for all, if it can."""
        values, first_periods = self.values[cover.window], cover.first_periods
        if self.own_rates is not None:
            rates = self.own_rates[cover.at, None]
            return np.broadcast_to(rates, (len(rates), len(values)))
        if first_periods is None:
            return values[None]
        if self.compounds:
            level = np.cumprod(np.r_[1, 1 + values])
            return np.asarray(level[1:] / level[first_periods] - 1)
        total = np.cumsum(np.r_[0, values])
        return np.asarray(total[1:] - total[first_periods])


class Placer:
    """Gathers the notes on how each companion was read and lined up."""

    def __init__(self, own: OwnReturns, tables: dict[str, Table]) -> None:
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

    def table(self, what: str) -> Table:
        self.notes += self.tables[what].notes
        return self.tables[what]

    def on_rows(self, other: Table, what: str, *, is_level: bool = False) -> FloatArray:
        """One row a column of `other`, with NaN for the table's rows that it lacks."""
        table, values = self._own.table, other.frame.to_numpy(np.float64).T
        if other.frame.index is table.frame.index:
            places = np.arange(len(table.frame))
        elif table.labels is not None and other.labels is not None:
            values, places = alignment.by_label(table, other, what, is_level=is_level)
        else:
            places, notes = alignment.by_position(table, other, what)
            values, places, self.notes = values[:, places], np.arange(len(places)), self.notes + notes
        if not (is_level or self._own.is_family):  # whose tables were each checked, and may be years apart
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
            problem = "needs to know how long a period is. Give the returns dates, or give "
            raise fault("A yearly rate", problem + option("periods_per_year"), "ambiguous")
        own, growth = self._own, np.log1p(rate)
        of_table, of_each = (np.expm1(growth / each) for each in rates)
        if not own.form.levels:
            return Companion(np.full(own.n, of_table), rate=float(of_table), is_yearly=True, own_rates=of_each)
        # Levels say when each return began, so the rate is charged for just that time.
        dates = own.table.frame.index
        years = calendar.years(dates) if calendar.is_dated(dates) else np.arange(len(dates)) / rates[0]
        return Companion(np.expm1(growth * own.elapsed(years)), True, float(of_table), is_yearly=True)


@dataclass(frozen=True, eq=False)
class Factors:
    series: dict[str, Companion]
    cash: Companion | None  # a column RF is no factor
    unit: float = 1.0  # that they were multiplied by


def placed_factors(own: OwnReturns, placer: Placer, per_year: float | None) -> Factors:
    """It cuts `own` to the span that the factors cover, as published ones lag behind the present."""
    table = placer.table("factors")
    names = table.frame.columns.tolist()
    folded = list(map(plain_name, names))
    if not 0 < len(names) - (CASH in folded) <= MOST_FACTORS:
        options.refuse("factors", f"from 1 to {MOST_FACTORS} columns of returns, beside any RF.")
    if (is_empty := table.frame.isna().all()).any():
        options.refuse("factors", f"columns of returns, and {quoted(is_empty.idxmax())} is empty.")
    values = placer.on_rows(table, "factors")
    if (curves := equity_curves.look_like_levels(values) & (np.array(folded) != CASH)).any():
        options.refuse("factors", f"returns, and {quoted(names[curves.argmax()])} looks like a price.")
    _keep_covered(own, np.asarray(np.isfinite(values).all(axis=0)), placer)
    values = np.array([placer.on_periods(row, "factors") for row in values])
    unit = 1.0
    if _MARKET in folded and not own.form.profits:
        unit = _unit_of_french_table(values[folded.index(_MARKET)], own, placer, per_year)
    series = dict(zip(names, map(Companion, unit * values), strict=True))
    cash = series.pop(names[folded.index(CASH)]) if CASH in folded else None
    return Factors(series, cash, unit)


def _keep_covered(own: OwnReturns, is_covered: NDArray[np.bool_], placer: Placer) -> None:
    within = own.used & (is_covered.cumsum() > 0) & (is_covered[::-1].cumsum()[::-1] > 0)
    if not within.any():
        raise fault(option("factors"), "has none of the returns' periods. Check the dates", "mismatch")
    if n_lost := own.n - int(within.sum()):
        lost = f"the factors leave out {n_lost:,} of the {counted(own.n, 'period')}"
        message = f"Only the span that the factors cover is tested: {lost}."
        placer.notes.append(doubt("factors_span", message, lost))
        own.keep(within)


def _unit_of_french_table(market: FloatArray, own: OwnReturns, placer: Placer, per_year: float | None) -> float:
    """The market's volatility is known well enough to tell percent from decimals."""
    mean, deviation, _ = moments(own)
    typical = np.median(np.array([abs(mean), deviation]), axis=1)
    are_percent = not own.form.levels and bool(look_like_percent(typical[0], typical[1], per_year))
    sizes = typical[:, None] * [1 / _UNSURE, _UNSURE]
    if not own.form.levels and np.ptp(1 * look_like_percent(sizes[0], sizes[1], per_year)):
        brief = f"the returns were taken to be in {'percent' if are_percent else 'decimals'}"
        advice = "If they are not, put the factors in their units and rename Mkt-RF, so that none is rescaled."
        placer.notes.append(doubt("returns_units", f"Their size leaves it open, and {brief}. {advice}", brief))
    if are_percent == look_like_percent(abs(market.mean()), market.std(), per_year):
        return 1.0
    theirs, ours, change = (
        ("decimals", "percent", "multiplied") if are_percent else ("percent", "decimals", "divided")
    )
    message = (
        f"The factors are in {theirs} and the returns look like {ours}, so the factors were {change} by 100."
    )
    placer.notes.append(info("factors_rescaled", message))
    return 100 if are_percent else 0.01
