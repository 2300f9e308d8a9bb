"""A backtester's list of trades."""

from collections.abc import Sequence

from rademacher._core import fault
from rademacher._core.labels import plain_name
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

_ONE_ROW_A_TRADE = (
    {"entrytime", "exittime"},  # backtesting.py and QuantConnect
    {"entrytimestamp", "exittimestamp"},  # vectorbt
    {"entrydate", "exitdate"},
    {"opendate", "closedate", "pair"},  # Freqtrade
    {"opentime", "closetime", "profit"},  # MetaTrader
)
_TWO_ROWS_A_TRADE = ({"trade", "type", "signal"}, {"tradenumber", "type", "signal"})  # TradingView
KEYS = _ONE_ROW_A_TRADE + _TWO_ROWS_A_TRADE


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading]:
    """A column that the user names is read, unless it holds each trade twice."""
    is_doubled = any(map(set(map(plain_name, grid.names)).issuperset, _TWO_ROWS_A_TRADE))
    if (reading.columns or reading.long) and not is_doubled:
        grid.doubt(
            "trades",
            "The rows are trades, and each counts as a period. Those that overlap in time are not independent.",
            "the rows are trades, and not periods",
        )
        return grid, reading
    twice = ", with each profit on both its entry and its exit" if is_doubled else ""
    raise fault(
        grid.source,
        f"is a list of trades{twice}, and not a row for each period. Give the account's equity or its return "
        "for each day",
        "unsupported",
    )
