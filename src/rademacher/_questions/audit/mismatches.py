"""Signs that a benchmark, a rate or a factor is not in the strategies' units, or on their dates."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, fault, info, option
from rademacher._core.phrases import listed, quoted
from rademacher._questions.audit.companions import Companion
from rademacher._questions.audit.own_returns import look_like_percent, moments, rate_looks_decimal
from rademacher._questions.audit.returns import Returns

OTHER_UNITS = 10
_FLAT = 1e-6
_CLEAR_CORRELATION = 0.3
_LEAST_COST_IN_PERCENT, _MOST_COST_IN_DECIMALS = 0.01, 0.05  # one basis point, and five hundred


def notes(returns: Returns, survivors: NDArray[np.bool_]) -> Iterator[Note]:
    """The typical strategy is judged, and so is each survivor, since a table may mix units too."""
    benchmark = returns.benchmark
    costs = returns.trading.costs if returns.trading else None
    if not (benchmark or returns.risk_free or returns.factors or costs is not None):
        return
    mean, deviation, average = moments(returns.own)
    if not (varies := deviation > 0).any():
        return
    names = ["the typical strategy", *(quoted(returns.names[at]) for at in np.flatnonzero(survivors))]
    mean, deviation = (np.r_[np.median(each[varies]), each[survivors]] for each in (abs(mean), deviation))

    rates = {"risk_free": returns.risk_free if returns.base is returns.risk_free else None}
    if benchmark and (benchmark.rate is not None or np.ptp(benchmark.values) <= _FLAT * deviation[0]):
        rates["benchmark"] = benchmark
    elif benchmark:
        yield from _about_spread(benchmark.values, deviation, names)
        yield from _about_timing("benchmark", benchmark.values, average)
        yield from _about_gaps(returns, "benchmark", benchmark.values)
    for what, rate in rates.items():
        if rate and rate.values.any() and not returns.own.form.profits:
            yield from _about_rate(what, rate, mean, deviation, names, returns)
    if costs is not None and not returns.own.form.profits:
        yield from _about_costs(float(np.fmax.reduce(costs, axis=None)), mean[0], deviation[0], returns)
    if returns.factors:
        first = next(iter(returns.factors.values())).values
        yield from _about_factors(returns.factors, deviation[0])
        yield from _about_timing("factor", first, average)
        yield from _about_gaps(returns, "factor", first)


def _deviation(series: FloatArray) -> float:
    size = abs(series).max()
    return float((series / size).std() * size)


def _about_spread(benchmark: FloatArray, deviation: FloatArray, names: list[str]) -> Iterator[Note]:
    ratio = _deviation(benchmark) / np.where(deviation > 0, deviation, np.nan)
    if (odd := (ratio >= OTHER_UNITS) | (ratio <= 1 / OTHER_UNITS)).any():
        yield doubt(
            "benchmark_units",
            f"The benchmark varies {ratio[odd.argmax()]:.3g} times as much as {names[odd.argmax()]}. Check "
            "that one is not in percent and the other in decimals.",
            "the benchmark may be in the wrong units",
        )


def _about_factors(factors: dict[str, Companion], deviation: float) -> Iterator[Note]:
    ratios = {name: _deviation(factor.values) / deviation for name, factor in factors.items()}
    if odd := [name for name, ratio in ratios.items() if not 1 / OTHER_UNITS < ratio < OTHER_UNITS]:
        yield info(
            "factor_units",
            f"{listed(odd)} may be in other units than the returns: {quoted(odd[0])} varies "
            f"{ratios[odd[0]]:.3g} times as much as the typical strategy. That scales the betas, and leaves "
            "the alphas as they are.",
        )


def _about_rate(
    what: str, given: Companion, mean: FloatArray, deviation: FloatArray, names: list[str], returns: Returns
) -> Iterator[Note]:
    """A rate hardly varies, so only the sizes that are usual in markets can tell its units."""
    by_dates = returns.own.periods_per_year()
    per_year, rate = by_dates[0] if by_dates else returns.periods_per_year, float(abs(given.values).mean())
    in_percent = look_like_percent(mean, deviation, per_year) & (not returns.own.form.levels)
    if given.is_yearly and in_percent[0]:
        rate = float(given.values[0])
        percent, decimal = (option(what, float(f"{each:.4g}")) for each in (100 * rate, rate))
        advice = "Give the rate for one period: " + percent + " if they are percent, or " + decimal + " if not"
        problem = "is for returns in decimals, and these look like percent. "
        raise fault("A yearly rate", problem + advice, "ambiguous")
    if in_percent.any() and rate_looks_decimal(rate, per_year):
        problem = f"looks like decimals, while {names[in_percent.argmax()]} looks like percent"
    elif not given.is_yearly and rate > max(3 * mean[0], deviation[0] / 2):
        problem = "is large beside the returns, as if it were in percent or for a whole year"
    else:
        return
    yield doubt(
        f"{what}_units",
        option(what)
        + f" averages {rate:.3g} a period, which {problem}. Give it for one period, in the returns' units.",
        f"the {'benchmark' if what == 'benchmark' else 'risk-free rate'} may be in the wrong units",
    )


def _about_costs(cost: float, mean: float, deviation: float, returns: Returns) -> Iterator[Note]:
    in_percent = not returns.own.form.levels and look_like_percent(mean, deviation, returns.periods_per_year)
    if (0 < cost < _LEAST_COST_IN_PERCENT) if in_percent else (cost >= _MOST_COST_IN_DECIMALS):
        units, usual = ("percent", 0.1) if in_percent else ("decimals", 0.001)
        yield doubt(
            "costs_units",
            f"The returns look like {units}, so a cost of {cost:.3g} is {10 * cost / usual:,.3g} basis points. "
            "For 10 basis points, give " + option("costs", usual) + ".",
            "the costs may be in the wrong units",
        )


def _about_gaps(returns: Returns, what: str, values: FloatArray) -> Iterator[Note]:
    """A Monday's return may cover the weekend. Only levels would show whether it does."""
    own, rates = returns.own, returns.own_periods_per_year
    skips = rates < (returns.periods_per_year or 0)
    if own.form.is_differenced or not skips.any():
        return
    for at in own.spans():
        present = ~np.isnan(own.series(at))
        skips[at] &= (present[:, 1:] & ~present[:, :-1] & (values[own.window(at)][:-1] != 0)).any(axis=1)
    if skips.any():
        brief = f"the {what}'s moves on the days off of {returns.named(skips)} are left out"
        advice = "If the next return covers those days, give levels, or audit each calendar apart."
        yield doubt("returns_in_gaps", f"Each strategy is matched on its own days, so {brief}. {advice}", brief)


def _about_timing(what: str, series: FloatArray, average: FloatArray) -> Iterator[Note]:
    """Dates can agree and still mean other periods, as when a time zone was dropped."""
    if is_shifted(series, average):
        same, shifted = _correlations(series, average)
        yield doubt(
            f"{what}_shifted",
            f"The strategies move with the {what} of the period before or after (correlation {shifted:.2f}) "
            f"more than with that of their own ({same:.2f}). Make the dates mean the same periods. If the "
            "strategies do lag it, add the shifted series to " + option("factors") + ".",
            f"the {what}'s dates may be a period out",
        )


def is_shifted(series: FloatArray, average: FloatArray) -> bool:
    same, shifted = _correlations(series, average)
    return shifted > max(_CLEAR_CORRELATION, 2 * same, 5 / len(series) ** 0.5)


def _correlations(series: FloatArray, average: FloatArray) -> tuple[float, float]:
    """In the same period, and one period apart."""
    one, other = (each - each.mean() for each in (series / abs(series).max(), average))
    scale = float(np.sqrt((one @ one) * (other @ other))) or np.inf
    shifted = max(abs(one[1:] @ other[:-1]), abs(one[:-1] @ other[1:]))
    return float(abs(one @ other) / scale), float(shifted / scale)
