"""The cost of one unit of turnover at which a strategy's score would be zero."""

import numpy as np

from rademacher._core import FloatArray
from rademacher._questions.audit.returns import Returns
from rademacher._questions.audit.sharpe_difference import Standardised


def break_even_costs(returns: Returns) -> FloatArray:
    """NaN for a strategy with no edge before costs, and infinite if no cost would take its edge away."""
    return np.concatenate([_of_some(returns, at) for at in returns.own.spans()])


def _of_some(returns: Returns, at: slice) -> FloatArray:
    assert returns.trading
    gross = returns.own.series(at)
    traded = returns.trading.traded(at, np.isnan(gross))
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if returns.given.compares_ratios:
            own, benchmark = returns.with_benchmark(at, gross)
            edge = own.sharpe - benchmark.sharpe
            cost = _down_to_ratio(benchmark.sharpe, own, Standardised.of(traded, ~np.isnan(gross)), gross)
        else:  # a mean or an alpha falls in a straight line, which a trial cost of the returns' own size shows
            trial = np.nan_to_num(np.fmax.reduce(abs(gross), axis=1) / np.fmax.reduce(traded, axis=1), posinf=0)
            edge = returns.tile_of(at, gross.copy()).mean
            fall = edge - returns.tile_of(at, gross - trial[:, None] * traded).mean
            cost = trial * edge / fall
    return np.where(edge > 0, np.where(cost > 0, cost, np.inf), np.nan)


def _down_to_ratio(
    target: FloatArray, own: Standardised, traded: Standardised, gross: FloatArray
) -> FloatArray:
    """Uneven costs change the volatility too, so (net mean)² = target²·(net variance) is a quadratic."""
    correlation = np.vecdot(own.z, traded.z) / ((~np.isnan(gross)).sum(axis=1) - 1)
    constant = own.sharpe**2 - target**2
    linear = own.sharpe * traded.mean - target**2 * correlation * traded.deviation
    quadratic = traded.mean**2 - (target * traded.deviation) ** 2
    root = np.sqrt(np.maximum(linear**2 - quadratic * constant, 0))
    return own.deviation * np.where(
        target > 0, constant / (linear + root), np.where(quadratic > 0, (linear + root) / quadratic, np.inf)
    )
