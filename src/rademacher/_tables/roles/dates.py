"""Which column holds the rows' dates."""

import numpy as np
import pandas as pd

from rademacher._core import InputError, option
from rademacher._core.calendar import spelt
from rademacher._core.phrases import quoted
from rademacher._tables.cells import dates
from rademacher._tables.cells.text import TIME, holds_dates, is_whole, number_form
from rademacher._tables.grid import TEXT, Column, Grid, spells, without
from rademacher._tables.names import (
    DATE_HINT,
    DATE_NAME,
    TIME_NAME,
    UNNAMED,
    is_id_name,
    names_dates,
    names_rows,
)

_FEWEST_UNORDERED = 10  # different dates


def first_dates(grid: Grid, names: list[str], order: str | None, *, features: bool, given: bool) -> list[str]:
    """The first of these that holds dates, with its parts. Most columns show by one cell that they do not."""
    first_row = grid.row(0) if names else {}

    def may_hold_dates(name: str) -> bool:
        if isinstance(cell := first_row[name], str):
            return names_dates(name) or name in grid.levels or holds_dates(grid.frame[name])
        return not isinstance(cell, int | float) or names_rows(name) or number_form(cell) is not None

    suspects = filter(
        may_hold_dates, sorted(names, key=lambda name: not (DATE_NAME.fullmatch(name) or name == "ds"))
    )
    found = (_settle_dates(grid, name, order, features=features, given=given) for name in suspects)
    return next(filter(None, found), [])


def _settle_dates(grid: Grid, name: str, order: str | None, *, features: bool, given: bool) -> list[str]:
    """Converts the column if it holds dates, and then gives it and any that went into it.

    Among `features`, a year or a column of dates with gaps is one more feature. A `given` name is the user's.
    """
    is_sure = given or name == grid.first_name or name.casefold() == "date"
    if features and not is_sure and grid.frame[name].hasnans:
        return []
    try:
        stamps = as_dates(grid, name, order, features=features, given=given)
    except InputError:
        if not (grid.are_items and name in grid.levels):
            raise
        # A frame's items may have any labels, and it has no option to say how dates are written.
        advice = "Convert them with pandas.to_datetime and a format, or give " + option("block")
        message = "The labels look like dates, but cannot all be read. " + advice + "."
        grid.doubt("unread_dates", message, "the dates could not be read")
        return []
    if stamps is None:
        return []
    stamps, parts = _with_other_parts(grid, name, stamps)
    grid.replace({name: stamps})
    return [name, *parts]


def as_dates(grid: Grid, name: str, order: str | None, *, features: bool, given: bool) -> "Column | None":
    """A frame's dates keep their time zone."""
    column = grid.frame[name]
    if column.dtype.kind == "M":
        return dates.from_stamps(grid, column) if grid.is_file else column
    numbers = column if grid.is_file else _digits_as_numbers(column)
    stamps = None
    if numbers.dtype.kind != "O":
        stamps = _numbered_dates(grid, numbers, features=features, given=given)
    elif holds_dates(column):
        stamps = dates.from_text(grid, column, order)
        if not grid.is_file and any(note.code == "utc" for note in grid.notes):
            stamps = stamps.dt.tz_localize("UTC")
    elif names_dates(name):
        _doubt_text(grid, name, features)
    if stamps is not None and not grid.is_file and spelt(column.iloc[0]) != spelt(stamps.iloc[0]):
        grid.info(
            "labels_as_dates", f"The labels were read as dates: {column.iloc[0]} is {spelt(stamps.iloc[0])}."
        )
    return stamps


def _digits_as_numbers(column: Column) -> Column:
    """A frame's labels stay text, though they may spell 20240131."""
    if column.dtype.kind != "O" or not str(column.iloc[0]).isdecimal():
        return column
    return column if (numbers := pd.to_numeric(column, errors="coerce")).hasnans else numbers


def _doubt_text(grid: Grid, name: str, features: bool) -> None:
    """Or the column would pass for labels, and the word's row for one more period."""
    text = grid.frame[name]
    if not features and 2 * spells(text, "[0-9].*").sum() >= text.count():
        is_date = pd.to_numeric(text, errors="coerce").map(number_form).notna()
        if 2 * is_date.sum() >= text.count():
            grid.refuse_any(text.notna() & ~is_date, name, "not a date. Correct it or delete the row")
    if DATE_NAME.fullmatch(name):
        problem = "is in no known form of date, such as 2024-01-31, so the rows keep their order"
        grid.doubt("unread_dates", f"Column {quoted(name)} {problem}.", "the dates could not be read")


def _numbered_dates(grid: Grid, column: Column, *, features: bool, given: bool) -> "Column | None":
    name, numbers = str(column.name), column.dropna()
    if numbers.empty or is_id_name(name):
        return None
    if not (form := number_form(numbers.iloc[len(numbers) // 2]) or number_form(numbers.iloc[0])):
        return None
    is_called_so = given or bool(DATE_NAME.fullmatch(name))
    is_hinted = not features and bool(DATE_HINT.fullmatch(name))
    if not (is_called_so or is_hinted or _only_dates_would(grid, numbers, form, features)):
        return None
    stamps = dates.from_numbers(column, form)
    is_bad = (stamps.isna() & column.notna()).to_numpy()
    if is_bad.any():
        if not (is_called_so or is_hinted) or 4 * is_bad.sum() > len(numbers):
            return None
        row = int(is_bad.argmax())
        grid.refuse(row, name, f"is {column.iloc[row]:.15g}, not a date like the others ({form}). Correct it")
    if grid.is_file:
        column_name = "with no name" if UNNAMED.fullmatch(name) else quoted(name)
        grid.info("numbered_dates", f"The column {column_name} was read as dates ({form}).")
    return stamps


def _only_dates_would(grid: Grid, column: Column, form: str, features: bool) -> bool:
    """Whether a column that is not named for dates shows by its cells that it holds them."""
    name = str(column.name)
    if not is_whole(column) or column.nunique() < 3:
        return False
    steps = np.diff(column.to_numpy(float))
    is_ordered = bool((steps >= 0).all() or (steps <= 0).all())
    if form.startswith("YYYY"):
        # Where other columns hold the like, they may all be predictions of a month.
        cells = [cell for cell in grid.row(0).values() if isinstance(cell, int | float)]
        is_alone = sum(number_form(cell) == form for cell in cells) < 2
        return is_ordered or (is_alone and column.nunique() >= _FEWEST_UNORDERED)
    if name in grid.levels:  # a slice of a frame keeps its row numbers, which may start at 2000
        return False
    if not is_ordered or (features and not (name == grid.first_name and UNNAMED.fullmatch(name))):
        return False
    if form == "spreadsheet serials":
        return bool(column.min() > 20_000 and np.abs(steps).max() <= 366)
    return form != "years" or bool((np.abs(steps) == 1).all())


def month_of(grid: Grid, name: str) -> list[str]:
    """The column that goes with this one, if this is a year."""
    return grid.present(["month"])[:1] if name.casefold() == "year" else []


def _with_other_parts(grid: Grid, name: str, stamps: Column) -> tuple[Column, list[str]]:
    """Joins a date to its column of times, and a year to its month and day."""
    if months := month_of(grid, name):
        days = grid.present(["day"])[:1]
        parts = [grid.frame[part] for part in (name, *months, *days)]
        if (whole := dates.with_month(parts[0], parts[1], parts[2] if days else None)) is not None:
            return whole, months + days
    others = without(filter(TIME_NAME.fullmatch, grid.names), [name])
    if others and stamps.equals(stamps.dt.normalize()):
        for other in others:
            if (times := _times(grid, other, stamps)) is not None:
                return stamps + times, [other]
    return stamps, []


def _times(grid: Grid, name: str, days: Column) -> "Column | None":
    """Times of day are written 9:30 or, where the days repeat, 93000 or 930."""
    column = grid.frame[name]
    if column.dtype.kind == "O" and 2 * spells(column, TIME).sum() > column.count():
        text = column
    elif (
        name.casefold() in ("time", "<time>") and not days.is_unique and is_whole(column) and column.max() > 59
    ):
        digits = column.astype(np.int64) * (1 if column.max() > 2400 else 100)
        text = digits.astype(TEXT).str.zfill(6).str.replace("^(..)(..)", r"\1:\2:", regex=True)
    else:
        return None
    times = dates.times_of_day(text.where(spells(text, TIME), "?"))
    if not times.hasnans:
        return times
    if text is column:
        cell = column.iloc[row := int(times.isna().argmax())]
        problem = "is missing" if pd.isna(cell) else f"is {quoted(cell)}, not a time of day"
        grid.refuse(row, name, f"{problem}. Correct it or delete the row")
    return None
