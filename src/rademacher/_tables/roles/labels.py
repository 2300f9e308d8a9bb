"""Which columns hold the rows' dates, labels or numbers, and so are not candidates."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core.label_spelling import matching
from rademacher._core.phrases import quoted
from rademacher._tables.cells import dates
from rademacher._tables.cells.numbers import is_whole, number_share, starts_as_numbers
from rademacher._tables.cells.spelling import TIME
from rademacher._tables.grid import TEXT, Column, Grid, spells
from rademacher._tables.names import DATE_NAME, ID_NAME, PERIOD_NAME, UNNAMED, is_id_name, names_rows
from rademacher._tables.roles.repeats import names_folds

_CALENDAR_NAME = re.compile(r"(?i)year|quarter|month|week|day|weekday|hour")
_TIME_NAME = re.compile(
    rf"(?i)<time>|time ?\(.*\)|time[ _]of[ _]day|hour|(uhr)?zeit|heure|hora|{PERIOD_NAME.pattern}"
)
_FEWEST_COUNTED = 5  # rows. Fewer may go 1, 2, 3 by chance


def settle_dates(grid: Grid, names: list[str], order: str | None, *, features: bool, given: bool) -> list[str]:
    """Converts the first of these columns that holds dates. Gives it, then any that went into it.

    Among `features`, a year or a column of dates with gaps is one more feature. A `given` name is the user's.
    """
    first_row = _row(grid, 0)
    plain = {
        name
        for name, cell in first_row.items()
        if isinstance(cell, int | float) and not dates.number_form(cell)
    }
    suspects = [name for name in names if names_rows(name) or name not in plain]
    stamps: Column | None
    for name in sorted(suspects, key=lambda name: not DATE_NAME.fullmatch(name)):
        column = grid.frame[name]
        if features and column.hasnans and not (given or name == grid.first_name or name.casefold() == "date"):
            continue
        if column.dtype.kind == "M":
            stamps = dates.from_stamps(grid, column)
        elif column.dtype.kind == "O":
            stamps = dates.from_text(grid, column, order) if dates.holds_dates(column) else None
            if stamps is None and (DATE_NAME.fullmatch(name) or UNNAMED.fullmatch(name) or _is_hint(name)):
                _doubt_text(grid, name, features)
        else:
            stamps = _numbered_dates(grid, name, features=features, given=given)
        if stamps is not None:
            stamps, parts = _with_other_parts(grid, name, stamps)
            grid.replace({name: stamps})
            return [name, *parts]
    return []


def _row(grid: Grid, at: int) -> dict[str, Any]:
    return dict(zip(grid.names, grid.frame.iloc[at].tolist(), strict=True))


def _is_hint(name: str) -> bool:
    return name.casefold() in ("time", "day", "week", "month", "year", "period", "dt", "ts")


def _doubt_text(grid: Grid, name: str, features: bool) -> None:
    """Or the column would pass for labels, and the word's row for one more period."""
    text = grid.frame[name]
    is_date = pd.to_numeric(text, errors="coerce").map(dates.number_form).notna()
    is_word = (text.notna() & ~is_date).to_numpy()
    if not features and is_word.any() and 2 * is_date.sum() >= text.count():
        row = int(is_word.argmax())
        grid.refuse(row, name, f"is {quoted(text.iloc[row])}, not a date. Correct it or delete the row")
    if DATE_NAME.fullmatch(name):
        problem = "is in no known form of date, such as 2024-01-31, so the rows keep their order"
        grid.doubt("unread_dates", f"Column {quoted(name)} {problem}.", "the dates could not be read")


def _numbered_dates(grid: Grid, name: str, *, features: bool, given: bool) -> "Column | None":
    column = grid.frame[name]
    numbers = column.dropna()
    if numbers.empty or is_id_name(name):
        return None
    if not (form := dates.number_form(numbers.iloc[len(numbers) // 2]) or dates.number_form(numbers.iloc[0])):
        return None
    is_called_so = given or bool(DATE_NAME.fullmatch(name))
    is_hinted = not features and _is_hint(name)
    if not (is_called_so or is_hinted or _only_dates_would(grid, name, form, features)):
        return None
    stamps = dates.from_numbers(column, form)
    is_bad = (stamps.isna() & column.notna()).to_numpy()
    if is_bad.any():
        if not (is_called_so or is_hinted) or 4 * is_bad.sum() > len(numbers):
            return None
        row = int(is_bad.argmax())
        grid.refuse(row, name, f"is {column.iloc[row]:.15g}, not a date like the others ({form}). Correct it")
    column_name = "with no name" if UNNAMED.fullmatch(name) else quoted(name)
    grid.info("numbered_dates", f"The column {column_name} was read as dates ({form}).")
    return stamps


def _only_dates_would(grid: Grid, name: str, form: str, features: bool) -> bool:
    """Whether a column that is not named for dates shows by its cells that it holds them."""
    column = grid.frame[name].dropna()
    if not is_whole(column) or column.nunique() < 3:
        return False
    steps = np.diff(column.to_numpy(float))
    is_ordered = bool((steps >= 0).all() or (steps <= 0).all())
    if form.startswith("YYYY"):
        return is_ordered or column.nunique() >= 2 * _FEWEST_COUNTED
    if not is_ordered or (features and not (name == grid.first_name and UNNAMED.fullmatch(name))):
        return False
    if form == "spreadsheet serials":
        return bool(column.min() > 20_000 and np.abs(steps).max() <= 366)
    return form != "years" or bool((np.abs(steps) == 1).all())


def _with_other_parts(grid: Grid, name: str, stamps: Column) -> tuple[Column, list[str]]:
    """Joins a date to its column of times, and a year to its month and day."""
    if name.casefold() == "year" and (months := matching("month", grid.names)[:1]):
        days = matching("day", grid.names)[:1]
        parts = [grid.frame[part] for part in (name, *months, *days)]
        if (whole := dates.with_month(parts[0], parts[1], parts[2] if days else None)) is not None:
            return whole, months + days
    if stamps.equals(stamps.dt.normalize()):
        for other in filter(_TIME_NAME.fullmatch, grid.names):
            if other != name and (times := _times(grid, other, stamps)) is not None:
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


def label_columns(grid: Grid, names: list[str], *, features: bool) -> list[str]:
    """Those that label or number the rows. The one that makes the best index comes first."""
    texts = set(grid.names_of("O"))
    first_row, second_row = _row(grid, 0), _row(grid, min(1, len(grid.frame) - 1))
    numbering = grid.first_name if _only_row_numbers_would(grid) else None
    found = []
    for name in names:
        if name in texts:
            is_label = _labels_with_text(grid, name, features)
        elif names_rows(name):
            is_label = _labels_with_numbers(grid, name, features)
        else:
            starts_a_count = (first_row[name], second_row[name]) in ((0, 1), (1, 2))
            is_label = starts_a_count and len(grid.frame) >= _FEWEST_COUNTED and counts_rows(grid.frame[name])
            is_label = is_label or (name == numbering and not features)
        if is_label:
            found.append(name)

    def rank(name: str) -> tuple[bool, ...]:
        return not grid.frame[name].is_unique, name not in texts, counts_rows(grid.frame[name])

    return sorted(found, key=rank)


def repeating_label(grid: Grid, names: list[str]) -> str | None:
    """Where no column tells all the rows apart, one that holds their folds or their items."""
    for name in names if len(names) > 1 else []:
        column = grid.frame[name]
        may_label = column.dtype.kind == "O" or (is_whole(column) and column.max() > 1)
        if not may_label or column.hasnans:
            continue
        # Items outnumber their repeats, where a category has fewer values than rows in each.
        is_first_text = name == grid.first_name and column.dtype.kind == "O" and number_share(column) == 0
        if (
            is_id_name(name)
            or names_folds(name, column)
            or (is_first_text and column.nunique() ** 2 >= len(column))
        ):
            return name
    return None


def calendar_columns(grid: Grid, names: list[str]) -> list[str]:
    """Those such as year and month that say again, in numbers, what the dates say."""
    found = [name for name in names if _CALENDAR_NAME.fullmatch(name)]
    return [name for name in found if is_whole(grid.frame[name]) and grid.frame[name].max() > 1]


def _only_row_numbers_would(grid: Grid) -> bool:
    """Whether the first column runs one way in whole numbers, as 101, 102, 105 does, and the next does not."""

    def is_numbering(column: Column) -> bool:
        is_ordered = column.is_monotonic_increasing or column.is_monotonic_decreasing
        return is_whole(column) and is_ordered and column.is_unique and column.min() >= 0

    found = [is_numbering(column) for _, column in grid.frame.iloc[:, :2].items()]
    return len(grid.frame) > _FEWEST_COUNTED and found == [True, False]


def counts_rows(column: Column) -> bool:
    """Whether it goes 0, 1, 2, … or 1, 2, 3, …"""
    if column.dtype.kind not in "iuf" or column.iloc[0] not in (0, 1):
        return False
    return bool(column.iloc[-1] == column.iloc[0] + len(column) - 1 and (np.diff(column.to_numpy()) == 1).all())


def _labels_with_text(grid: Grid, name: str, features: bool) -> bool:
    text = grid.frame[name]
    if UNNAMED.fullmatch(name):
        return name == grid.first_name or (text.is_unique and not text.hasnans and number_share(text) < 0.5)
    if name in grid.as_text and names_rows(name) and text.is_unique:
        return True
    if name.casefold() == "id" or (not features and (ID_NAME.fullmatch(name) or DATE_NAME.fullmatch(name))):
        return True
    is_placed = name == grid.first_name or names_rows(name)
    if features:
        # Sentences that all differ are what a text model reads.
        are_words = is_placed and text.is_unique and len(text) > 2 and text.str.count(" ").mean() < 1
        return are_words and number_share(text) < 0.5
    if number_share(text) >= 0.5 or (not is_placed and starts_as_numbers(text)):
        return False
    return text.is_unique or (name == grid.first_name and 2 * text.nunique() > len(text))


def _labels_with_numbers(grid: Grid, name: str, features: bool) -> bool:
    column = grid.frame[name].dropna()
    if column.empty or column.dtype.kind == "M":
        return False
    is_rising = column.is_unique and column.is_monotonic_increasing
    if DATE_NAME.fullmatch(name):
        return not features or column.is_unique
    if not (is_whole(column) and column.min() >= 0):
        return not features and name.casefold() == "time" and is_rising and len(column) >= _FEWEST_COUNTED
    if UNNAMED.fullmatch(name):
        return column.is_unique or (name == grid.first_name and column.max() > 1)
    if ID_NAME.fullmatch(name):
        return column.is_unique or (column.max() > 1 and (not features or name.casefold() == "id"))
    if is_id_name(name) or name.casefold() == "index":
        return column.is_unique and len(column) > 2
    is_ordered = is_rising or (column.is_unique and column.is_monotonic_decreasing)
    return len(column) > 2 and (counts_rows(column) if features else is_ordered)
