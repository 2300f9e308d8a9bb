"""The prices that `market_test` is given, as checked numbers in order of time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rademacher._core import FloatArray, Note, fault, info
from rademacher._core.calendar import spelt
from rademacher._core.digests import digest
from rademacher._core.phrases import counted, listed, quoted
from rademacher._questions.market_test.containers import Container, as_pandas
from rademacher._tables.markets import SOURCE, Asset, Bar, as_floats, layout_of

_FEWEST_MOVES = 10
_FEWEST_TO_JUDGE = 50  # prices, below which a random walk may by chance look like returns
_COMPOUND = "compound them first, as with (1 + returns).cumprod()"


class Prices:
    """`values` has one row a column of prices. Along it, the table's rows go by ticker and then by period."""

    def __init__(self, data: Any) -> None:
        frame = as_pandas(data, SOURCE)
        self.layout = layout = layout_of(frame)
        places = sorted(at for asset in layout.assets for at in asset.columns)
        self._rows = {place: row for row, place in enumerate(places)}
        self._names = [layout.names[at] for at in places]
        self._order = np.lexsort((layout.periods, layout.tickers))
        self.values = np.ascontiguousarray(as_floats(frame, places)[:, self._order])
        self.periods = layout.periods[self._order]
        self.n_periods = int(self.periods.max()) + 1
        # Where each ticker's rows start, and where the last one's end.
        self.bounds = np.append(0, np.bincount(layout.tickers).cumsum())
        self.assets = [self._renumbered(asset) for asset in layout.assets]
        self._require_prices()
        self.container = Container(data, frame, places, self._order)
        self.input_hash = digest(self.values, self.periods, layout.tickers, layout.names, self.container.rest)

    @property
    def n_assets(self) -> int:
        return len(self.assets) * (len(self.bounds) - 1)

    def notes(self) -> Iterator[Note]:
        yield from self.layout.notes
        if retyped := [self.layout.names[at] for at in self.container.retyped]:
            message = f"The research gets {listed(retyped)} as floats, since noise prices are no whole numbers."
            yield info("prices_as_floats", message)
        bars = [bar for asset in self.assets for bar in asset.bars]
        if n_invalid := sum(map(self._count_invalid, bars)):
            message = f"The open or close lies outside the high and low in {counted(n_invalid, 'bar')}."
            yield info("invalid_bars", f"{message} In noise markets, the high and low are widened to fit.")

    def _renumbered(self, asset: Asset) -> Asset:
        """By the rows of `values`."""
        row: Any = self._rows.get
        return Asset([Bar(*map(row, bar)) for bar in asset.bars], list(map(row, asset.within)))

    def _count_invalid(self, bar: Bar) -> int:
        if bar.high is None or bar.low is None:
            return 0
        ends = self.values[[bar.close if bar.open is None else bar.open, bar.close]]
        return int(((ends > self.values[bar.high]) | (ends < self.values[bar.low])).any(axis=0).sum())

    def _require_prices(self) -> None:
        values = self.values
        if (is_bad := (values <= 0) | np.isinf(values)).any():
            column, at = np.argwhere(is_bad)[0]
            row, dates = int(self._order[at]), self.layout.dates
            where = (
                f"at row {row} (counting from 0)" if dates is None else f"on {spelt(dates[self.periods[at]])}"
            )
            problem = f"is {values[column, at]:g} {where}, and a price must be finite and above 0"
            advice = f"If the column holds returns, {_COMPOUND}. If there was no price, leave the cell blank"
            advice += ". If it is a signal, name the columns of prices as Close or 'SPY Close'"
            raise fault(
                f"Column {quoted(self._names[column])} of {SOURCE}", f"{problem}. {advice}", "bad_value"
            )
        closes = values[[asset.bars[0].close for asset in self.assets]]
        if all(_look_like_gross_returns(one[~np.isnan(one)]) for one in closes):
            problem = "looks like 1 + returns, as it stays near 1 and one row says little of the next"
            advice = "Compound it first, as with .cumprod(). If it does hold prices, multiply them by 100"
            raise fault(SOURCE, f"{problem}. {advice}", "ambiguous")

    def require_moves(self, n_periods: int) -> None:
        if n_periods < _FEWEST_MOVES:
            problem = f"moves in {counted(n_periods, 'period')}, and it takes {_FEWEST_MOVES}"
            advice = "Give a longer history, with one row a period"
            raise fault(SOURCE, f"{problem}. {advice}", "too_little_data")


def _look_like_gross_returns(values: FloatArray) -> bool:
    """Neighbouring values are correlated by less than a half, where those of prices are by nearly 1."""
    if len(values) < _FEWEST_TO_JUDGE or not values.min() < 1 < values.max():
        return False
    return bool(np.mean(np.diff(values) ** 2) > values.var())
