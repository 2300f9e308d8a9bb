"""Bars of open, high, low and close, for one instrument or, as yfinance writes them, for several."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rademacher._core.labels import plain_name
from rademacher._core.phrases import listed
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

KEYS = ({".*open.*", ".*high.*", ".*low.*"},)
_FIELD = (
    r"(?P<field>adj(?:usted)?[ ._]{0,2}close|close[ _]?adj|adjusted|close/last|open|high|low|close|last|price"
    r"|volume|adj(?:usted)?[ ._]{0,2}(?:open|high|low|volume))"
)
_NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:[0-9]\. |<)?{_FIELD}(?:[ _]?price)?[>*]*(?P<ticker>)",
        rf"{_FIELD}[ ._:](?P<ticker>.+)",
        rf"(?P<ticker>.+?)[ ._:]{_FIELD}",
    )
]
# The best first.
CLOSES = ("adjclose", "adjustedclose", "closeadj", "adjusted", "close", "closelast", "last", "price")

_Bars = dict[str, dict[str, str]]  # each ticker's columns, by field


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> tuple[Grid, Reading] | None:
    """`columns` may name a field, such as Open, or tickers. Whole names of columns are read as they are."""
    if not (bars := bars_among(grid.names)):
        return None
    if reading.long or grid.present(reading.columns):
        return grid, reading
    offered = {field for fields in bars.values() for field in fields}
    # LOW and OPEN are tickers too.
    asked = [name for name in reading.columns if plain_name(name) in offered and name not in bars][:1]
    others = [name for name in reading.columns if name not in asked]
    unwanted = set(grid.present([*reading.exclude, *aside]))
    kept = {}
    for ticker, fields in bars.items():
        usable = [fields[field] for field in list(map(plain_name, asked)) or CLOSES if field in fields]
        if usable := [name for name in usable if name not in unwanted]:
            kept[usable[0]] = ticker or usable[0]
    if not kept:
        return grid, reading
    plain = "" if all("adj" in name.casefold() for name in kept) else " Dividends count only if it is adjusted."
    message = f"Read as a table of prices, of which only {listed(kept, 6)} is used"
    grid.info("prices", message + grid.see("columns") + plain)
    if "" in bars:  # the tickers, if any, are in a column of their own
        return grid, replace(reading, columns=(*kept, *others))
    return replace(grid, frame=grid.frame.rename(columns=kept)), replace(
        reading, columns=tuple(others or kept.values())
    )


def bars_among(names: Sequence[str], needed: Sequence[str] = ("open", "high", "low")) -> _Bars:
    """A table puts all its tickers on one side of their fields, which settles a name such as LOW Close."""
    alone, *with_tickers = _NAMES
    return max((_read_as(names, (alone, pattern), needed) for pattern in with_tickers), key=len)


def _read_as(names: Sequence[str], patterns: Sequence[re.Pattern[str]], needed: Sequence[str]) -> _Bars:
    bars: _Bars = {}
    for name in names:
        if found := next(filter(None, (pattern.fullmatch(name) for pattern in patterns)), None):
            bars.setdefault(found["ticker"], {})[plain_name(found["field"])] = name
    return {
        ticker: fields
        for ticker, fields in bars.items()
        if set(needed) <= set(fields) and not set(fields).isdisjoint(CLOSES)
    }
