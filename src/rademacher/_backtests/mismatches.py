"""Signs that the benchmark or the risk-free rate is not in the strategies' units, or on their dates."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._backtests.returns import Returns
from rademacher._core import FloatArray, Note, doubt, option
from rademacher._core.phrases import quoted

_OTHER_UNITS = 10
_FLAT = 1e-6
# Returns above the first look like percent, and a rate below the second looks like decimals.
_A_YEAR = 1.5, 0.25
_A_PERIOD = 0.15, 0.008  # without dates
_CLEAR_CORRELATION = 0.3


def notes(returns: Returns, survivors: NDArray[np.bool_]) -> Iterator[Note]:
    """The typical strategy is judged, and so is each survivor, since a table may mix units too."""
    benchmark = returns.benchmark
    if benchmark is None and returns.risk_free is None:
        return
    mean, deviation, average = returns.as_given()
    if not (varies := deviation > 0).any():
        return
    names = ["the typical strategy", *(quoted(returns.names[at]) for at in np.flatnonzero(survivors))]
    mean, deviation = (np.r_[np.median(each[varies]), each[survivors]] for each in (abs(mean), deviation))

    rates = {"risk_free": returns.risk_free if returns.hedge or benchmark is None else None}
    if benchmark is not None and np.ptp(benchmark) <= _FLAT * deviation[0]:
        rates["benchmark"] = benchmark
    elif benchmark is not None:
        yield from _about_spread(benchmark, deviation, names)
        yield from _about_timing(benchmark, average)
    for what, rate in rates.items():
        if rate is not None and rate.any():
            yield from _about_rate(what, float(abs(rate).mean()), mean, deviation, names, returns)


def _about_spread(benchmark: FloatArray, deviation: FloatArray, names: list[str]) -> Iterator[Note]:
    size = abs(benchmark).max()
    ratio = (benchmark / size).std() * size / np.where(deviation > 0, deviation, np.nan)
    if (odd := (ratio >= _OTHER_UNITS) | (ratio <= 1 / _OTHER_UNITS)).any():
        yield doubt(
            "benchmark_units",
            f"The benchmark varies {ratio[odd.argmax()]:.3g} times as much as {names[odd.argmax()]}. Check "
            "that one is not in percent and the other in decimals.",
        )


def _about_rate(
    what: str, rate: float, mean: FloatArray, deviation: FloatArray, names: list[str], returns: Returns
) -> Iterator[Note]:
    """A rate hardly varies, so only the sizes that are usual in markets can tell its units."""
    per_year = returns.periods_per_year()
    (percent, decimal), periods = (_A_YEAR, per_year) if per_year else (_A_PERIOD, 1.0)
    in_percent = np.maximum(mean * periods, deviation * periods**0.5) > percent
    if in_percent.any() and rate * periods < decimal:
        problem = f"looks like decimals, while {names[in_percent.argmax()]} looks like percent"
    elif rate > max(3 * mean[0], deviation[0] / 2):
        problem = "is large beside the returns, as if it were in percent or for a whole year"
    else:
        return
    yield doubt(
        f"{what}_units",
        option(what)
        + f" averages {rate:.3g} a period, which {problem}. Give it for one period, in the returns' units.",
    )


def _about_timing(benchmark: FloatArray, average: FloatArray) -> Iterator[Note]:
    """Dates can agree and still mean other periods, as when a time zone was dropped."""
    one, other = (each - each.mean() for each in (benchmark / abs(benchmark).max(), average))
    scale = float(np.sqrt((one @ one) * (other @ other))) or np.inf
    same, shifted = abs(one @ other) / scale, max(abs(one[1:] @ other[:-1]), abs(one[:-1] @ other[1:])) / scale
    if shifted > max(_CLEAR_CORRELATION, 2 * same, 5 / len(one) ** 0.5):
        yield doubt(
            "benchmark_shifted",
            f"The strategies move with the benchmark of the period before or after (correlation {shifted:.2f}) "
            f"more than with that of their own ({same:.2f}). Check that the dates mean the same periods.",
        )
