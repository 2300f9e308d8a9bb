"""Simulated prices whose truth is known, and research to run on them. The tests and benchmarks/ share them."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

DRIFT, VOLATILITY = 0.0004, 0.01  # a day: 10% and 16% a year
LOOKBACKS = np.array([1, 2, 3, 5, 10, 15, 20, 30, 40, 60, 80, 100])
_VOLATILITY_DAYS = np.array([10, 20, 60])
_WARM_UP = 100


def compounded(returns):
    return 100 * np.cumprod(1 + returns, axis=0)


def walk(rng, n=600, width=None, drift=DRIFT):
    return compounded(rng.normal(drift, VOLATILITY, n if width is None else (n, width)))


def garch(rng, n, width, *, alpha=0.1, gamma=0.0, beta=0.88, degrees=1e6, scale=1):
    """One column a market. With `gamma`, a fall raises the variance more than a rise does (GJR-GARCH)."""
    shocks, variance = rng.standard_t(degrees, (n + 500, width)) * (1 - 2 / degrees) ** 0.5, np.ones(width)
    for shock in shocks:
        shock *= np.sqrt(variance)
        variance = 1 - alpha - gamma / 2 - beta + (alpha + gamma * (shock < 0)) * shock**2 + beta * variance
    return compounded(np.maximum(scale * (DRIFT + VOLATILITY * shocks[500:]), -0.9))


def asymmetric_garch(rng, n, width):
    return garch(rng, n, width, alpha=0.02, gamma=0.16)


def wild_garch(rng, n, width):
    """Heavy tails, long spells of calm and three times the drift and volatility, as in a cryptocurrency."""
    return garch(rng, n, width, alpha=0.12, beta=0.875, degrees=5, scale=3)


def garch_panel(rng, n, width):
    """Each asset has GARCH returns of its own, and those of the market."""
    returns = returns_of(garch(rng, n, width + 1))
    return compounded(returns[:, 1:] + returns[:, :1])


def trending(rng, n, width, phi=0.2):
    shocks = lfilter([(1 - phi**2) ** 0.5], [1, -phi], rng.standard_normal((n, width)), axis=0)
    return compounded(DRIFT + VOLATILITY * shocks)


def dated(values, **names):
    dates = pd.bdate_range("2015-01-05", periods=len(values), name="Date")
    return pd.Series(values, dates, **names) if values.ndim == 1 else pd.DataFrame(values, dates, **names)


def bars(rng, n=300):
    """Each day is 20 steps, of which the first 3 pass overnight."""
    path = 100 * np.exp(rng.normal(DRIFT / 20, VOLATILITY / 20**0.5, n * 20).cumsum()).reshape(n, 20)[:, 2:]
    prices = np.column_stack([path[:, 0], path.max(axis=1), path.min(axis=1), path[:, -1]])
    return dated(prices, columns=["Open", "High", "Low", "Close"]).assign(Volume=rng.integers(1000, 9000, n))


def best_sharpe(earned):
    """Among the rows."""
    earned = np.atleast_2d(earned)
    mean = earned.mean(axis=1)
    variance = np.vecdot(earned, earned) / earned.shape[1] - mean**2
    return (mean / np.sqrt(np.maximum(variance, 1e-300))).max() * 252**0.5


def returns_of(prices):
    prices = np.asarray(prices)
    return prices[1:] / prices[:-1] - 1


def _lagged(values, lags):
    """One row a lag, and one column a day after the warm-up."""
    return np.stack([values[_WARM_UP - lag : len(values) - 1 - lag] for lag in lags])


def _is_rising(prices):
    prices = np.asarray(prices)
    return prices[_WARM_UP:-1] > _lagged(prices, LOOKBACKS)


def long_short(prices):
    return best_sharpe((2.0 * _is_rising(prices) - 1) * returns_of(prices)[_WARM_UP:])


def long_only(prices):
    return best_sharpe(_is_rising(prices) * returns_of(prices)[_WARM_UP:])


def volatility_targeted(prices):
    """Always long, or long in a rise, and sized by one over the recent volatility."""
    returns = returns_of(prices)
    squares = np.append(0, (returns**2).cumsum())
    sized = returns[_WARM_UP:] / np.sqrt(squares[_WARM_UP:-1] - _lagged(squares, _VOLATILITY_DAYS))
    return max(best_sharpe(sized), best_sharpe(_is_rising(prices) * sized[1]))


SEARCHES = {"Long-short": long_short, "Long-only": long_only, "Volatility-targeted": volatility_targeted}


def independent_rules(count, n, *, exposure=0.0):
    """Each holds `exposure`, and a position of ±1 by its own coins."""
    positions = exposure + np.random.default_rng(count).choice([-1.0, 1.0], (count, n - 1))
    squares = positions**2

    def research(prices):
        returns = returns_of(prices)
        mean = positions @ returns / len(returns)
        return (mean / np.sqrt(squares @ returns**2 / len(returns) - mean**2)).max() * 252**0.5

    return research


def cross_section(days, side):
    """Long the assets that beat the others over so many days and short the rest, or the other way round."""

    def research(prices):
        moves = prices[days:-1] / prices[: -1 - days]
        positions = np.sign(moves - moves.mean(axis=1, keepdims=True))
        positions -= positions.mean(axis=1, keepdims=True)
        return best_sharpe(side * np.vecdot(positions, returns_of(prices[days:])))

    return research


def buy_and_hold(prices):
    return best_sharpe(returns_of(prices))


def peeking(prices):
    return best_sharpe(abs(returns_of(prices)))


def undelayed_average(days):
    """Long when the close is above its moving average, and paid the return up to that close."""

    def research(prices):
        prices = np.asarray(prices)
        average = np.convolve(prices, np.full(days, 1 / days), "valid")
        return best_sharpe(np.sign(prices[days - 1 :] - average) * returns_of(prices)[days - 2 :])

    return research


def fitted(n_lags, *, in_sample):
    """Least squares on past returns, scored on the days that it was fitted to or on the later half."""

    def research(prices):
        windows = np.lib.stride_tricks.sliding_window_view(returns_of(prices), n_lags + 1)
        X, y = np.column_stack([windows[:, :-1], np.full(len(windows), 0.01)]), windows[:, -1]
        train, test = (slice(None),) * 2 if in_sample else (slice(len(y) // 2), slice(len(y) // 2, None))
        weights = np.linalg.solve(X[train].T @ X[train], X[train].T @ y[train])
        return best_sharpe(X[test] @ weights * y[test])

    return research
