"""What each row and column of a table of prices is. Nothing is reshaped, since research gets it as it came."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, Note, fault, info
from rademacher._core.calendar import spelt
from rademacher._core.labels import Codes
from rademacher._core.phrases import listed, quoted
from rademacher._tables.exports.prices import CLOSES, bars_among
from rademacher._tables.formats.frames import frame_grid
from rademacher._tables.names import CANDIDATE_NAME
from rademacher._tables.options import Purpose, Reading
from rademacher._tables.roles.assign import assign_roles

SOURCE = "prices"
_HARDLY_EVER = 10  # times less often
_BOXED_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
# Counts and payments, which say nothing of the way that a price moved.
_NO_DIRECTION = re.compile(r"(?i)volume|turnover|trades|open.?int|div(idend|.?cash)|split|capital.?gain")


class Bar(NamedTuple):
    """Columns by their place, or None."""

    open: int | None
    high: int | None
    low: int | None
    close: int


@dataclass
class Asset:
    bars: list[Bar]  # the first has the best close, such as the adjusted one
    within: list[int] = field(default_factory=list)  # prices between a bar's low and high, such as VWAP

    @property
    def fullest(self) -> Bar:
        return min(self.bars, key=lambda bar: bar.count(None))

    @property
    def columns(self) -> list[int]:
        return [at for bar in self.bars for at in bar if at is not None] + self.within


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    names: list[str]  # of every column
    assets: list[Asset]  # in a long table, one stands for all the tickers
    unexplained: list[str]  # columns of numbers that are no prices, and may have been made from them
    periods: Codes  # of each row, counted from the oldest
    tickers: Codes  # of each row. All are 0 unless the table is long
    dates: "pd.Index[Any] | None"  # of each period
    notes: list[Note]


def layout_of(frame: pd.DataFrame) -> Layout:
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame]
    if len(set(names)) < len(names):
        twice = pd.Index(names)[pd.Index(names).duplicated()][0]
        raise fault(SOURCE, f"has two columns named {quoted(twice)}. Give each its own name", "ambiguous")
    frame = frame.set_axis(names, axis=1)
    named = bars_among(names, needed=())
    fields = {name for bar in named.values() for name in bar.values()}
    dates, labels, notes = _dates(frame, [name for name in names if name not in fields])
    periods, distinct = (np.arange(len(frame)), None) if dates is None else pd.factorize(dates, sort=True)
    tickers, ticker = _tickers(frame, periods, distinct, [name for name in names if name not in fields])
    numbers = [name for name in names if name not in (*labels, ticker) and _holds_numbers(frame[name])]
    for name in sorted(fields.difference(numbers)):
        if not _NO_DIRECTION.search(name):
            raise fault(f"Column {quoted(name)} of {SOURCE}", "does not hold numbers. Convert it", "bad_value")
    places = {name: at for at, name in enumerate(names)}
    assets = {key: _named_asset({one: places[name] for one, name in bar.items()}) for key, bar in named.items()}
    others = [name for name in numbers if not _NO_DIRECTION.search(name)]
    # Beside a ticker's bars, a column that bears no ticker's name is one more asset if it can be.
    loose = [name for name in others if name not in fields and not any(key in name for key in named)]
    at = [places[name] for name in loose if not (named and (frame[name] <= 0).any())]
    assets |= _unnamed_assets(frame.iloc[np.lexsort((periods, tickers)), at], at, notes)
    if not assets:
        raise fault(SOURCE, f"has no column of prices, only {listed(names, 6)}", "bad_shape")
    taken = {at for asset in assets.values() for at in asset.columns}
    unexplained = [name for name in others if places[name] not in taken]
    for name in list(unexplained):
        if owners := [one for key, one in assets.items() if key in name and _is_within(frame, name, one)]:
            owners[0].within.append(places[name])
            unexplained.remove(name)
    return Layout(
        names=names,
        assets=list(assets.values()),
        unexplained=unexplained,
        periods=periods,
        tickers=tickers,
        dates=distinct,
        notes=notes,
    )


def as_floats(frame: pd.DataFrame, places: list[int]) -> FloatArray:
    """One row a column, in a copy."""
    return np.array(frame.iloc[:, places].to_numpy(np.float64, na_value=np.nan).T, order="C")


def _holds_numbers(column: "pd.Series[Any]") -> bool:
    is_boxed = column.dtype == object and pd.api.types.infer_dtype(column) in _BOXED_NUMBERS
    return column.dtype.kind in "iuf" or is_boxed


def _dates(frame: pd.DataFrame, names: list[str]) -> tuple["pd.Index[Any] | None", list[str], list[Note]]:
    """Each row's date, the columns that date or number the rows, and notes on how they were read."""
    suspects = frame[[name for name in names if frame[name].dtype.kind in "iuMO"]]
    purpose, reading = Purpose("cases"), Reading()
    grid = frame_grid(suspects.assign(**{"(prices)": 0.5}), SOURCE, reading, purpose)
    roles = assign_roles(grid, reading, purpose, reading)
    labels = roles.having("date", "item")
    if not (found := [name for name in roles.having("date") if grid.frame[name].dtype.kind == "M"]):
        return None, labels, grid.notes
    if (dates := pd.Index(grid.frame[found[0]])).hasnans:
        place = f"The date at row {dates.isna().argmax()} (counting from 0) of {SOURCE}"
        raise fault(place, "is missing. Fill it in or leave out the row", "bad_value")
    return dates, labels, grid.notes


def _tickers(
    frame: pd.DataFrame, periods: Codes, dates: "pd.Index[Any] | None", names: list[str]
) -> tuple[Codes, str | None]:
    """In a long table, the level or column that no date holds twice, with its name."""
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    columns = [pd.Index(frame[name]) for name in names if frame[name].dtype.kind in "iuOU"]
    do_dates_repeat, found = periods.max() + 1 < len(frame), []
    for labels in (*levels, *columns):
        is_named = bool(CANDIDATE_NAME.fullmatch(str(labels.name))) and labels.dtype.kind not in "iuf"
        is_named &= not str(labels.name).casefold().startswith("signal")
        if do_dates_repeat or is_named or (len(levels) > 1 and dates is None):
            with suppress(TypeError):  # cells such as lists
                codes = pd.factorize(labels, use_na_sentinel=False)[0]
                if 2 * codes.max() < len(frame) and pd.Index(codes * len(frame) + periods).is_unique:
                    found.append((not is_named, codes.max(), codes, str(labels.name)))
    if found:
        *_, codes, name = min(found, key=lambda one: one[:2])
        if dates is None and codes.any():
            problem = "has several assets in its rows, and no dates to match them by. Give it dates"
            raise fault(SOURCE, f"{problem}, or give each asset its own columns", "ambiguous")
        return codes, name
    if do_dates_repeat:
        assert dates is not None
        twice = spelt(dates[int(np.bincount(periods).argmax())])
        advice = "Give each asset one row a date, with a column of tickers, or add the times of day"
        raise fault(
            SOURCE, f"has several rows for {twice}, and no column tells them apart. {advice}", "ambiguous"
        )
    return np.zeros(len(frame), np.intp), None


def _named_asset(places: dict[str, int]) -> Asset:
    """Each close makes a bar, and the best of the adjusted and of the plain ones get the other fields."""
    left, bars = {name.replace("adjusted", "adj"): at for name, at in places.items()}, []
    closes = [name for name in CLOSES if name in places]
    for name in closes:
        # Where the only close is adjusted, so are the rest, as a rule.
        kinds = ["adj" * ("adj" in name)] + ["", "adj"] * (name == closes[-1])
        kind = next((one for one in kinds if {f"{one}open", f"{one}high", f"{one}low"} & set(left)), "none")
        opening, high, low = (left.pop(kind + part, None) for part in ("open", "high", "low"))
        bars.append(Bar(opening, high, low, places[name]))
    return Asset(bars)


def _unnamed_assets(frame: pd.DataFrame, places: list[int], notes: list[Note]) -> dict[str, Asset]:
    """Each column is an asset, unless four in a row are bars. They stand at `places` in the whole table."""
    values, names = as_floats(frame, list(range(len(places)))), list(map(str, frame))
    if firsts := [at for at in range(len(places) - 3) if _are_bars(*values[at : at + 4])]:
        shown = listed(names[firsts[0] : firsts[0] + 4], 4)
        notes.append(info("bars", f"Columns such as {shown} were taken for the open, high, low and close."))
        return {names[at]: Asset([Bar(*places[at : at + 4])]) for at in firsts}
    return {name: Asset([Bar(None, None, None, at)]) for name, at in zip(names, places, strict=True)}


def _are_bars(opening: FloatArray, high: FloatArray, low: FloatArray, close: FloatArray) -> bool:
    """A close often leaves the last row's range, and hardly ever its own. Another asset leaves both."""
    n_outside = ((np.fmax(opening, close) > high) | (np.fmin(opening, close) < low)).sum()
    n_breakouts = min((close[1:] > high[:-1]).sum(), (close[1:] < low[:-1]).sum())
    return bool(_HARDLY_EVER * n_outside < n_breakouts and ((low < close) & (close < high)).any())


def _is_within(frame: pd.DataFrame, name: str, asset: Asset) -> bool:
    bar = asset.fullest
    if bar.high is None or bar.low is None:
        return False
    low, price, high = as_floats(frame, [bar.low, list(frame).index(name), bar.high])
    return bool((price <= high).any() and not ((price < low) | (price > high)).any())
