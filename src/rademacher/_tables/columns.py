"""Giving a grid's columns their roles, and making a table of those that are used."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, option
from rademacher._core.label_spelling import matching
from rademacher._core.messages import see
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.table import Table
from rademacher._tables.cells import checks
from rademacher._tables.cells.classes import in_one_spelling
from rademacher._tables.cells.dates import holds_dates
from rademacher._tables.cells.numbers import (
    is_number,
    number_share,
    refuse_text,
    starts_as_numbers,
    whole_if_possible,
)
from rademacher._tables.grid import TEXT, Column, Grid
from rademacher._tables.names import UNNAMED, names_rows
from rademacher._tables.options import Reading
from rademacher._tables.roles import labels as roles
from rademacher._tables.source import fault

_FEW_WORDS = 3
LEAVE_OUT = "leave out the column with " + option("exclude")


def present(grid: Grid, names: Sequence[str]) -> list[str]:
    """In a long table the other names may be candidates."""
    return [found for name in names for found in matching(name, grid.names)]


def without(names: Sequence[str], others: Sequence[str]) -> list[str]:
    unwanted = set(others)
    return [name for name in names if name not in unwanted]


def date_columns(
    grid: Grid, reading: Reading, given: str | None, free: list[str], aside: list[str], *, features: bool
) -> list[str]:
    # A target may go 2019, 2020, … without being the rows' dates.
    numeric = set(grid.names_of("iuf"))
    targets = [name for name in aside if name in numeric and name.casefold() != "date"]
    names = [given] if given else without(free, targets)
    return roles.settle_dates(grid, names, reading.dates, features=features, given=given is not None)


def key_and_names(
    grid: Grid, reading: Reading, aside: Sequence[str], key: str | None, dated: list[str], *, features: bool
) -> tuple[str | None, list[str]]:
    """The column for the index, and those to use."""
    chosen = list(dict.fromkeys(map(grid.find, reading.columns)))
    left_out, set_aside = list(map(grid.find, reading.exclude)), list(map(grid.find, aside))
    taken = [*left_out, *dated, *([key] if key else [])]
    labels = roles.label_columns(grid, without(grid.names, taken + chosen), features=features)
    if dated and not features:
        labels += roles.calendar_columns(grid, without(grid.names, taken + chosen + labels))
    names = without(chosen or grid.names, taken + set_aside)
    if not without(names, labels):  # a lone column that goes 1, 2, 3 is the data
        labels = without(labels, [name for name in names[-1:] if not names_rows(name)])
    for name in [] if key else labels:
        column = grid.frame[name]
        if not roles.counts_rows(column) and (name not in set_aside or column.is_unique):
            key = name
            break
    # Names of items could never have been a candidate, and need no note.
    is_plain = not features and key is not None and names_rows(key) and grid.frame[key].dtype.kind == "O"
    if unused := [name for name in labels if name in names and not (is_plain and name == key)]:
        shown = listed(["(no name)" if UNNAMED.fullmatch(name) else name for name in unused], 6)
        grid.info("row_labels", f"Left out as the rows' labels or numbers: {shown}" + see("columns"))
    names = without(names, labels)
    for name in [] if chosen else filter(UNNAMED.fullmatch, names):
        if grid.frame[name].dtype.kind != "O":
            advice = "Name it, choose it with " + option("columns") + " or " + option("index") + ", or "
            grid.refuse(int(grid.frame[name].notna().argmax()), name, "has no header. " + advice + LEAVE_OUT)
    if not names:
        raise fault(grid.source, f"has no columns left to use. It has {listed(grid.names, 6)}", "bad_shape")
    return key, names


def without_words(grid: Grid, names: list[str], reading: Reading) -> list[str]:
    """A column with no number in it is a remark or a category. One with some is a candidate with a bad cell."""
    words = without(names, grid.names_of("iuf"))
    for name in without(words, grid.as_text):
        text = grid.frame[name]
        if text.dtype.kind == "M" or holds_dates(text):
            continue
        if reading.columns or is_number(text).any() or starts_as_numbers(text):
            refuse_text(grid, name, reading, LEAVE_OUT)
    if not (numbers := without(names, words)):
        raise fault(grid.source, f"has no columns of numbers, only text in {listed(words, 6)}", "bad_value")
    if words:
        grid.info("text_columns", f"Left out, as they hold no numbers: {listed(words, 6)}.")
    return numbers


def as_floats(
    grid: Grid, names: list[str], reading: Reading, *, missing: bool, aside: bool = False
) -> FloatArray:
    values = grid.frame[names].to_numpy(float, copy=True)
    return checks.checked_numbers(grid, values, names, reading, missing=missing, aside=aside)


def as_number(grid: Grid, name: str, values: FloatArray) -> Column:
    column = grid.frame[name]
    if column.dtype.kind in "iu" and not np.isnan(values).any():
        return column  # a float may not hold a long id
    return whole_if_possible(pd.Series(values, column.index, name=name, copy=False))


def as_text(grid: Grid, name: str, reading: Reading) -> Column:
    """A few words among numbers are slips. Many make a column of codes, such as tickets."""
    text = grid.frame[name].astype(TEXT)
    if name not in grid.as_text and number_share(text) >= 0.5:
        if text[~is_number(text)].nunique() <= max(_FEW_WORDS, text.nunique() / 20):
            refuse_text(grid, name, reading, "keep the column as text with " + option("text", name))
        grid.doubt(
            "mixed_column",
            f"Column {quoted(name)} mixes numbers with many words, and stays text.",
            f"{quoted(name)} was kept as text",
        )
    return _native(text)


def set_aside_column(grid: Grid, name: str, reading: Reading, key: str | None, missing: bool) -> Column:
    column = grid.frame[name]
    if column.dtype.kind in "iuf" and name == key:  # a label is never a code for missing
        return whole_if_possible(column)
    if column.dtype.kind in "iuf":
        return as_number(grid, name, as_floats(grid, [name], reading, missing=missing, aside=True)[:, 0])
    text = _native(column.astype(TEXT)) if name == key else as_text(grid, name, reading)
    if not missing:
        checks.require_filled(grid, column)
    return text if name == key else in_one_spelling(grid, text)


def _native(column: Column) -> Column:
    """Text as this version of pandas makes it."""
    return column.astype(pd.Series([""]).dtype) if column.dtype == TEXT else column


def finished(
    grid: Grid, frame: pd.DataFrame, key: str | None, aside: dict[str, Column], *, sort: bool
) -> Table:
    frame.index = pd.RangeIndex(len(frame))
    if key is not None:
        labels = _native(whole_if_possible(grid.frame[key]))
        frame.index = pd.Index(labels).rename(None if UNNAMED.fullmatch(key) else key)
    frame, rows = checks.oldest_first(grid, frame, sort=sort)
    aside = {typed: column.iloc[rows].set_axis(frame.index) for typed, column in aside.items()}
    facts = [f"{counted(len(frame), 'row')} × {counted(frame.shape[1], 'column')}"]
    if isinstance(frame.index, pd.DatetimeIndex):
        facts.append(" to ".join(pd.DatetimeIndex([frame.index.min(), frame.index.max()]).astype(str)))
    if n_missing := int(np.count_nonzero(frame.isna())):
        facts.append(f"{counted(n_missing, 'cell')} missing")
    if grid.n_skipped:
        facts.append(f"{counted(grid.n_skipped, grid.row_word)} skipped")
    notes, summary = tuple(dict.fromkeys(grid.notes)), f"{grid.source}: {', '.join(facts)}."
    order = tuple(grid.names)
    return Table(
        frame, grid.source, notes, rows, aside, summary, order, stated=grid.stated, is_file=grid.is_file
    )
