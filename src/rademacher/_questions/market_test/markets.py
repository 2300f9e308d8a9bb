"""Noise markets: the real prices, with each period's moves flipped about their drift if its coin says so.

A return r of an asset whose mean is μ becomes 2μ − r. Flipping logarithms would not do: volatile periods would
then earn more than calm ones, and a rule that avoids them would beat noise with no skill. Every move is then
scaled by one factor near 1, so that the asset ends at its real price. All assets share a period's coin. A bar
moves twice, from the last close to its open and from there to its close, and each leg has its own drift.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._questions.market_test import kernels
from rademacher._questions.market_test.kernels import Flips
from rademacher._questions.market_test.prices import Prices
from rademacher.noise import Signs

N_QUARTERS = 4
_LARGEST_RISE = 0.5  # that flips into a fall of its own size. No price can fall by 100%
_HUSH = 0.1  # of a quiet period's move. With none at all, a rule might divide by a volatility of 0
_ROUNDING = 1e-14  # of a log price. A smaller move is none


class _Leg:
    """Log moves, with one row an asset. A price that is missing or unchanged makes no move, and stays so."""

    def __init__(self, moves: FloatArray, bounds: Codes) -> None:
        self._bounds, self.is_move = bounds, abs(moves) > _ROUNDING
        self._moves = np.where(self.is_move, moves, 0)
        self._mean = self._means(np.expm1(self._moves))
        self._deviations = rise = np.exp(self._moves) / (1 + self._mean) - 1
        # The curve for larger rises meets the line, at the same slope.
        flipped = np.where(rise < _LARGEST_RISE, 1 - rise, _LARGEST_RISE**2 / np.maximum(rise, _LARGEST_RISE))
        self._log_mirrors = np.log(flipped / (1 + rise))
        self._mirrors = flipped / (1 + rise) * self.is_move

    def flip(self, flipped: Flips, factors: FloatArray) -> None:
        kernels.flip_moves(self._mirrors, self._log_mirrors, self._bounds, flipped, factors)

    def drift(self) -> FloatArray:
        """What the market's drift has added to each log price, were all assets to share one Sharpe ratio.

        An asset's own mean return is mostly luck, which a search among assets can pick up.
        """
        return self._totals(self._spreads * self._sharpe_ratio(self._mean))

    def new_luck(self, flipped: Flips) -> FloatArray:
        """What to add to each log price so that the coins, and not the real market, say which assets lead."""
        change = self._means(self._deviations * np.where(flipped, -1, 1)) - self._mean
        # The drift that they share is the same for all, but for calm assets, which it would make sure bets.
        spreads = np.minimum(self._spreads, self._usual_spread)
        return self._totals(change - spreads * self._sharpe_ratio(change))

    def fair_game(self, flipped: Flips, sizes: FloatArray) -> FloatArray:
        """The factors after which each move is as likely up as down, and earns nothing on average."""
        returns = np.clip(self._deviations * sizes, -_LARGEST_RISE, _LARGEST_RISE) * np.where(flipped, -1, 1)
        return np.asarray(np.exp(self._totals(np.log1p(returns) - self._moves)))

    @cached_property
    def _spreads(self) -> FloatArray:
        return np.sqrt(self._means(self._deviations**2))

    @cached_property
    def _usual_spread(self) -> float:
        return float(np.median(self._spreads[self.is_move])) if self.is_move.any() else 0.0

    def _sharpe_ratio(self, means: FloatArray) -> float:
        """Averaged over the series."""
        is_risky = self._spreads > _ROUNDING
        return float(np.mean(means[is_risky] / self._spreads[is_risky])) if is_risky.any() else 0.0

    def _means(self, values: FloatArray) -> FloatArray:
        """Over each series' moves, at each of them."""
        totals, counts = (
            np.add.reduceat(1.0 * one, self._bounds[:-1], axis=1) for one in (values, self.is_move)
        )
        return np.asarray(self._spread_out(totals / np.maximum(counts, 1)) * self.is_move)

    def _totals(self, values: FloatArray) -> FloatArray:
        totals = values.cumsum(axis=1)
        totals -= self._spread_out(totals[:, self._bounds[:-1]])  # a series starts with no move
        return totals

    def _spread_out(self, by_series: FloatArray) -> FloatArray:
        return by_series.repeat(np.diff(self._bounds), axis=1)


class NoiseMarkets:
    """Each is made as `Prices.values` is."""

    def __init__(self, prices: Prices) -> None:
        self.real, self._periods, self._n_periods = prices.values, prices.periods, prices.n_periods
        self._is_wide = len(prices.bounds) == 2
        self._assets, n_assets = prices.assets, len(prices.assets)
        self._legs = [_Leg(moves, prices.bounds) for moves in _log_moves(prices)]
        has_moved = np.any([leg.is_move.any(axis=0) for leg in self._legs], axis=0)
        prices.require_moves(len(np.unique(prices.periods[has_moved])))
        # Each column's row of factors: its asset's at the close or, after all those, at the open.
        self._sources = np.empty(len(prices.values), np.intp)
        wicked = []
        for at, asset in enumerate(prices.assets):
            self._sources[asset.columns] = at
            for bar in asset.bars:
                if bar.open is not None:
                    self._sources[bar.open] = n_assets + at
                if (bar.high, bar.low) != (None, None):
                    wicked.append([bar.close if column is None else column for column in bar])
        self._is_one_each = np.array_equal(self._sources, np.arange(n_assets))  # an asset has a close alone
        self._wicked = np.array(wicked, np.intp)
        self._bounds = prices.bounds

    def coins(self, seed: int, start: int, stop: int) -> Flips:
        """One row a draw, and one column a period. The first period is where every market starts."""
        flips = (Signs().draw(seed, start, stop, self._n_periods) < 0).view(np.uint8)
        flips[:, 0] = 0
        return flips

    def flipped(self, coins: Flips, less_drift: float = 0.0, *, new_luck: bool = False) -> FloatArray:
        """The market of these coins, less that share of the drift. With `new_luck`, the assets share one."""
        flips = self._by_row(coins)
        factors = np.empty((len(self._legs), len(self._assets), len(flips)))
        for at, leg in enumerate(self._legs):
            leg.flip(flips, factors[at])
            if less_drift:
                factors[at] *= np.exp(-less_drift * leg.drift())
            if new_luck:
                factors[at] *= np.exp(leg.new_luck(flips))
        return self._prices(factors, flips)

    def fair_game(self, coins: Flips, gap_coins: Flips, quarter: int | None = None) -> FloatArray:
        """A martingale, which no rule can beat. Even its gaps say nothing of their bars.

        A `quarter` of the history gets nearly all of the variance. The total stays as it was, so that trading
        costs weigh the same.
        """
        flips = [self._by_row(coins), self._by_row(gap_coins)]
        sizes = np.ones(len(self._periods))
        if quarter is not None:
            sizes = np.where(N_QUARTERS * self._periods // self._n_periods == quarter, N_QUARTERS**0.5, _HUSH)
        factors = [leg.fair_game(flipped, sizes) for leg, flipped in zip(self._legs, flips, strict=False)]
        return self._prices(np.array(factors), flips[0])

    def _by_row(self, coins: Flips) -> Flips:
        return coins if self._is_wide else coins.take(self._periods)

    def _prices(self, factors: FloatArray, flips: Flips) -> FloatArray:
        """From each leg's factors, which are used up."""
        if self._is_one_each:
            closes: FloatArray = factors[0]
            closes *= self.real
            return closes
        if len(factors) == 2:
            kernels.join_legs(factors[0], factors[1], self._bounds)
        prices = np.empty_like(self.real)
        kernels.scale(self.real, factors.reshape(-1, len(flips)), self._sources, prices)
        if len(self._wicked):
            kernels.mirror_wicks(self.real, self._wicked, flips, prices)
            self._mirror_within(flips, prices)
        return prices

    def _mirror_within(self, flips: Flips, prices: FloatArray) -> None:
        """A price within a bar is as far from the high as it was from the low."""
        for asset in self._assets:
            for column in asset.within:
                edges = np.array([asset.fullest.low, asset.fullest.high])
                (low, high), (new_low, new_high) = self.real[edges], prices[edges]
                share = np.divide(self.real[column] - low, high - low, out=0 * low + 0.5, where=high > low)
                placed = np.minimum(
                    new_low + np.where(flips, 1 - share, share) * (new_high - new_low), new_high
                )
                np.copyto(prices[column], placed, where=~np.isnan(placed + self.real[column]))


def _log_moves(prices: Prices) -> list[FloatArray]:
    """The bodies of the bars and the gaps between them or, with no opens, the moves from close to close."""
    logs, tickers = np.log(prices.values), np.arange(len(prices.bounds) - 1).repeat(np.diff(prices.bounds))

    def latest(values: FloatArray) -> FloatArray:
        return pd.DataFrame(values.T).groupby(tickers).ffill().to_numpy().T

    levels = logs[[asset.bars[0].close for asset in prices.assets]]
    bodies = np.zeros_like(levels)
    for level, body, asset in zip(levels, bodies, prices.assets, strict=True):
        bar = asset.fullest
        if bar.open is not None:
            body[:] = np.nan_to_num(logs[bar.close] - logs[bar.open])
        if len(asset.columns) > 1 and np.isnan(level).any():
            # Any other price stands in for a missing close, adjusted as the last close was.
            adjustment = np.nan_to_num(latest((level - logs[bar.close])[None])[0])
            for column in (one for one in (bar.close, *bar) if one is not None):
                np.copyto(level, logs[column] + adjustment, where=np.isnan(level))
    moves = np.diff(latest(levels), axis=1, prepend=np.nan)
    moves[:, prices.bounds[:-1]] = np.nan
    if all(bar.open is None for asset in prices.assets for bar in asset.bars):
        return [moves]
    bodies[np.isnan(moves)] = 0  # a series starts on its first bar as it was
    return [bodies, moves - bodies]
