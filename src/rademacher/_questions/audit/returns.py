"""The table that `audit` is given, as checked excess returns, a few strategies at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, fault, option
from rademacher._core.digests import digest
from rademacher._core.messages import Words
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.table import Table
from rademacher._core.types import Cells
from rademacher._options import yearly_rate
from rademacher._questions.audit import regression, sharpe_difference
from rademacher._questions.audit.companions import CASH, Companion, Factors, Placer, placed_factors
from rademacher._questions.audit.equity_curves import (
    ARE_LEVELS,
    ARE_PROFITS,
    CashFlows,
    one_row_a_date,
    require_oldest_first,
)
from rademacher._questions.audit.own_returns import FEWEST_PERIODS, Cover, Form, OwnReturns
from rademacher._questions.audit.sharpe_difference import Standardised
from rademacher._questions.audit.storage import OneTable, Staggered
from rademacher._questions.audit.trading import Trading, as_table_or_number

BENCHMARK = "benchmark"  # its name among the factors


@dataclass(frozen=True, eq=False, kw_only=True)
class Given:
    """The options of `audit` that say what the returns are, and what they are measured against."""

    benchmark: Any = None
    risk_free: Any = None
    factors: Any = None
    cash_flows: Any = None
    turnover: Any = None
    costs: Any = None
    hedge: bool = False
    compares_ratios: bool = False  # each strategy's Sharpe ratio with the benchmark's
    levels: bool | None = None
    cumulative: bool = False
    periods_per_year: float | None = None
    not_na: Cells = ()

    @property
    def form(self) -> Form:
        return Form(levels=self.levels, profits=self.cumulative and not self.levels)

    @property
    def depends_on_units(self) -> bool:
        """Whether anything is taken off the returns. Factors may bring a risk-free rate."""
        amounts = (
            self.benchmark,
            self.risk_free,
            self.turnover,
            self.factors if self.risk_free is None else None,
        )
        return not all(map(is_nothing, amounts))


def is_nothing(amount: Any) -> bool:
    return amount is None or (isinstance(amount, Real) and amount == 0)


@dataclass(frozen=True, eq=False)
class Tile:
    """One row a strategy. A period it lacks holds 0 in `z`, and so adds nothing to any sum."""

    at: slice
    window: slice  # the periods of its columns
    z: FloatArray  # less the mean, over the standard deviation; all 0 for a constant
    present: NDArray[np.bool_] | None  # None if nothing is missing
    active: NDArray[np.bool_]  # the excess return is present and not zero
    n: NDArray[np.intp]
    mean: FloatArray
    deviation: FloatArray  # 0 for a constant
    betas: FloatArray  # one column a factor
    leverage: FloatArray | None  # each period's weight in the mean, once the factors are allowed for
    of_volatility: FloatArray | None  # for a difference of Sharpe ratios, the part of `z` that those add

    def influence(self) -> FloatArray:
        """The terms whose mean is the error of the strategy's."""
        return self.z if self.leverage is None else self.z * self.leverage


class Returns:
    def __init__(self, data: Any, given: Given, storage: Staggered | None = None) -> None:
        """With `storage`, that has the cells of several tables, and `data` only their dates."""
        self.given, (table, beside) = given, _checked_tables(data, given)
        self.notes = list(table.notes)
        self.own = own = _own_returns(
            table, storage or OneTable(table.frame), beside.get("cash_flows"), given, self.notes
        )
        self.names, placer = own.names, Placer(own, beside)
        factors, rates = Factors({}, None), self._rates()
        if given.factors is not None:
            n_before = own.n
            factors = placed_factors(own, placer, rates[0] if rates else None)
            rates = rates if own.n == n_before else self._rates()
        self.n, self.width = own.n, own.width
        self.periods_per_year: float | None = rates[0] if rates else None
        self.own_periods_per_year: FloatArray = rates[1] if rates else np.ones(len(own.names))

        # A yearly rate goes by the dates, whatever the scores are annualised by.
        if given.periods_per_year and any(
            yearly_rate(one) is not None for one in (given.benchmark, given.risk_free)
        ):
            rates = own.periods_per_year() or rates
        self.benchmark = placer.series(given.benchmark, "benchmark", rates)
        self.risk_free = _risk_free(given.risk_free, factors, placer, rates)
        # Cash cancels between a strategy and a benchmark that is subtracted whole.
        is_subtracted = self.benchmark is not None and not (given.hedge or given.compares_ratios)
        self.base = self.benchmark if is_subtracted else self.risk_free
        self.factors = factors.series
        self.factor_names = [BENCHMARK] * given.hedge + list(self.factors)
        self._require_distinct_factors()
        if given.compares_ratios and not self.has_risky_benchmark():
            problem = "is constant, so it has no Sharpe ratio. Give it as " + option("risk_free")
            raise fault("The benchmark", problem + ", or leave out " + option("metric"), "unsupported")
        self.trading = None if given.turnover is None else Trading.of(own, placer, given.turnover, given.costs)
        self.notes += dict.fromkeys(own.notes + placer.notes)

        series = [each and each.values for each in (self.benchmark, self.risk_free)]
        series += [one.values for one in self.factors.values()]
        if self.trading and self.trading.costs is not None:
            series += [np.nan_to_num(each) for each in (self.trading.turnover, self.trading.costs)]
        self.input_hash = digest(own.hash, self.names, *series)

    def named(self, chosen: NDArray[np.bool_]) -> str:
        return listed(self.names[at] for at in np.flatnonzero(chosen))

    def market(self) -> FloatArray:
        """The benchmark over the risk-free rate."""
        assert self.benchmark is not None
        return self.benchmark.values - (self.risk_free.values if self.risk_free else 0)

    def standardised_market(self) -> Standardised:
        return Standardised.of(self.market()[None], np.ones((1, self.n), np.bool_))

    def has_risky_benchmark(self) -> bool:
        if self.benchmark is None or self.benchmark.rate is not None:
            return False
        return bool(self.standardised_market().deviation[0])

    def net(self, at: slice) -> FloatArray:
        """The strategies' own returns less their costs, in a copy."""
        series = self.own.series(at)
        if self.trading and self.trading.costs is not None:
            series -= self.trading.charged(at, np.isnan(series))
        return series

    def with_benchmark(self, at: slice, series: FloatArray) -> tuple[Standardised, Standardised]:
        """These returns, and the benchmark's in the periods of each, both over the risk-free rate."""
        assert self.benchmark is not None
        cover, present = self.own.cover(at), ~np.isnan(series)
        cash = self.risk_free.over(cover) if self.risk_free else 0
        market = self.benchmark.over(cover)
        return Standardised.of(series - cash, present), Standardised.of(market - cash, present)

    def tiles(self, among: NDArray[np.bool_] | None = None) -> Iterator[Tile]:
        return (self.tile(at) for at in self.own.spans() if among is None or among[at].any())

    def tile(self, at: slice) -> Tile:
        return self.tile_of(at, self.net(at))

    def tile_of(self, at: slice, excess: FloatArray) -> Tile:
        """`excess` comes as those strategies' returns, and is changed in place."""
        gaps = np.isnan(excess)
        present = ~gaps if gaps.any() else None
        n = np.full(len(excess), self.width) if present is None else present.sum(axis=1)
        size = np.nan_to_num(np.fmax(np.fmax.reduce(excess, axis=1), -np.fmin.reduce(excess, axis=1)))
        cover = self.own.cover(at) if self.base or self.factor_names else Cover(at, self.own.window(at), None)
        pair = self.with_benchmark(at, excess) if self.given.compares_ratios else None
        if self.base:
            excess -= self.base.over(cover)
            size = np.maximum(size, abs(self.base.values[cover.window]).max())
        if present is not None:
            excess[gaps] = 0
        active = excess != 0
        of_volatility = None
        if pair:
            (excess, of_volatility), size = sharpe_difference.pseudo_returns(*pair, ~gaps), np.ones(len(n))
        size[size == 0] = 1
        excess /= size[:, None]  # so that no square overflows
        mean = regression.centre(excess, present, n)
        betas, leverage = np.empty((len(n), 0)), None
        if self.factor_names:
            betas, leverage = regression.take_out(self._factors_over(cover), excess, mean, present)
        deviation = regression.standardise(excess, n)
        if of_volatility is not None:
            of_volatility /= np.where(deviation > 0, deviation, np.inf)[:, None]
        moments = mean * size, deviation * size, betas * size[:, None]
        return Tile(at, cover.window, excess, present, active, n, *moments, leverage, of_volatility)

    def _factors_over(self, cover: Cover) -> FloatArray:
        series = [factor.over(cover) for factor in self.factors.values()]
        if self.given.hedge and self.benchmark:
            series.insert(0, self.benchmark.over(cover) - (self.risk_free.over(cover) if self.risk_free else 0))
        return np.stack(np.broadcast_arrays(*series), axis=1)

    def _rates(self) -> tuple[float, FloatArray] | None:
        rate = self.given.periods_per_year
        return (rate, np.full(len(self.names), rate)) if rate else self.own.periods_per_year()

    def _require_distinct_factors(self) -> None:
        if not self.factor_names:
            return
        if self.n < FEWEST_PERIODS + len(self.factors):
            raise InputError(
                f"{self.n:,} periods are too few for {counted(len(self.factors), 'factor')}. Give fewer.",
                code="too_little_data",
            )
        if self.factor_names.count(BENCHMARK) > 1:
            raise InputError(f"A factor is named {BENCHMARK!r}, as the hedge is. Rename it.", code="bad_value")
        redundant = regression.first_redundant(self._factors_over(Cover(slice(0, 1), slice(None), None))[0])
        is_rate = self.benchmark is not None and self.benchmark.rate is not None and not self.risk_free
        if self.given.hedge and (redundant == 0 or is_rate):
            raise InputError(
                "The benchmark is constant, so it cannot hedge. Leave out " + option("hedge") + ".",
                code="unsupported",
            )
        if redundant is not None:
            raise InputError(
                f"The factor {quoted(self.factor_names[redundant])} is constant, or made of those before it, "
                "so no alpha or beta is defined. Leave it out.",
                code="unsupported",
            )


def _risk_free(
    given: Any, factors: Factors, placer: Placer, rates: tuple[float, FloatArray] | None
) -> Companion | None:
    """The factors' own rate, in their units, if it is that or none is given."""
    cash, is_absent = factors.cash, _names_cash(given) and "risk_free" not in placer.tables
    if cash and (given is None or is_absent):
        return cash
    if is_absent:
        problem = f"returns has no column {quoted(given)}. If it is in the factors' file, choose it with them."
        raise InputError(problem, code="bad_option")
    found = placer.series(given, "risk_free", rates)
    return cash if cash and found and np.array_equal(factors.unit * found.values, cash.values) else found


def _names_cash(given: object) -> bool:
    return isinstance(given, str) and given.casefold() == CASH


def tables_in(data: Any, given: Given) -> tuple[Any, dict[str, Table]]:
    """`data`, read if it is a path, and its tables by name if it has several."""
    from rademacher._tables.series import as_tables

    beside, words = _beside(given)
    return as_tables(data, beside, given.not_na, if_present=words)


def _checked_tables(data: Any, given: Given) -> tuple[Table, dict[str, Table]]:
    """The strategies' table, and by option those that go beside it."""
    from rademacher._tables.series import as_series

    beside, words = _beside(given)
    table, others = as_series(data, beside, given.not_na, if_present=words)
    if len(table.frame) < FEWEST_PERIODS:
        raise InputError(
            f"returns has {counted(len(table.frame), 'row')}. It needs a row per period, at least "
            f"{FEWEST_PERIODS}, and a column per strategy. Summary figures cannot show how noisy they are.",
            code="too_little_data",
        )
    return table, others


def _beside(given: Given) -> tuple[dict[str, Any], list[str]]:
    """By option, what is no plain number. Also the options whose word may or may not name a column."""
    if given.hedge and given.benchmark is None:
        _conflict("A hedge needs a benchmark to hedge with. Give " + option("benchmark") + " too.")
    if given.compares_ratios and (given.benchmark is None or given.hedge or given.factors is not None):
        hedges = option("hedge") + " or " + option("factors")
        _conflict("A difference of Sharpe ratios needs " + option("benchmark") + ", and no " + hedges + ".")
    if given.costs is not None and given.turnover is None:
        _conflict("Costs are charged on what was traded. Give " + option("turnover") + " too.")
    if given.cash_flows is not None and not given.levels:
        _conflict("Cash flows go with an account's levels. Give " + ARE_LEVELS + " too.")
    if given.cumulative and given.levels and given.cash_flows is None:
        choice = ARE_LEVELS + " for equity curves or " + ARE_PROFITS + " for running totals of profit"
        _conflict("Give " + choice + ", and not both.")
    ledger = given.cash_flows if given.cumulative else one_row_a_date(given.cash_flows)
    beside = {"benchmark": given.benchmark, "risk_free": given.risk_free, "cash_flows": ledger}
    beside |= {"turnover": as_table_or_number(given.turnover), "costs": as_table_or_number(given.costs)}
    beside = {name: one for name, one in beside.items() if one is not None and not isinstance(one, Real)}
    words = [name for name in ("benchmark", "risk_free") if yearly_rate(beside.get(name)) is not None]
    words += ["risk_free"] * _names_cash(given.risk_free)
    beside |= {} if given.factors is None else {"factors": given.factors}
    return beside, words


def _conflict(problem: Words) -> NoReturn:
    raise InputError(problem, code="conflicting_options")


def _own_returns(
    table: Table, storage: OneTable | Staggered, ledger: Table | None, given: Given, notes: list[Note]
) -> OwnReturns:
    if given.form.is_differenced and table.labels is not None:
        require_oldest_first(table.labels)
    flows, names = None, storage.names
    if isinstance(given.cash_flows, Real):
        flows = CashFlows.of_every_period(given.cash_flows, len(table.frame), names)
    elif ledger is not None:
        notes += ledger.notes
        flows = CashFlows.of(ledger, table, names, are_totals=given.cumulative)
    return OwnReturns(table, storage, given.form, flows)
