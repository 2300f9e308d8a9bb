"""A grid of any layout as one column of floats a candidate, and one row a date or item."""

from dataclasses import dataclass, replace

import pandas as pd

from rademacher._core.table import Table
from rademacher._tables.cells import checks
from rademacher._tables.cells.classes import code_classes
from rademacher._tables.cells.numbers import refuse_text
from rademacher._tables.columns import (
    as_floats,
    date_columns,
    finished,
    key_and_names,
    present,
    set_aside_column,
    without,
    without_words,
)
from rademacher._tables.exports.known import as_known
from rademacher._tables.formats import summaries
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading
from rademacher._tables.roles import labels as roles
from rademacher._tables.roles.doubts import with_doubts
from rademacher._tables.roles.long import Long, find_long
from rademacher._tables.roles.repeats import names_folds
from rademacher._tables.shaping.repeated_rows import repeat_columns
from rademacher._tables.shaping.transposing import transposed
from rademacher._tables.shaping.widening import widened


@dataclass(frozen=True)
class Purpose:
    """What a question makes of a table."""

    aside: tuple[str, ...] = ()  # columns with another role than a candidate's
    missing: bool = False  # whether a candidate may lack a value
    are_items: bool = False  # then rows may share a label
    predicted: str | None = None  # the column aside that the candidates predict, perhaps in its own words
    benchmarks: str | None = None  # the column aside within which the items' labels may start again


def as_candidates(grid: Grid, reading: Reading, purpose: Purpose) -> Table:
    grid.are_items = purpose.are_items
    were_chosen = bool(reading.columns)
    grid, reading = as_known(grid, reading, purpose.aside)
    if reading.transpose:
        grid, reading = transposed(grid, reading)
    if reading.transpose is not None:
        grid.stated = replace(grid.stated, has_candidates_in_columns=True)
    classes, coded = _code_classes(grid, reading, purpose)
    key, dated, long = _layout(grid, reading, purpose)
    may_repeat = purpose.are_items
    if long:
        key, (grid, names) = long.key, _widened(grid, long, reading, purpose)
        coded = tuple(names) if long.value in coded else coded
    else:
        key, names = key_and_names(grid, reading, purpose.aside, key, dated, features=False)
        if key is None and (key := roles.repeating_label(grid, without(names, present(grid, reading.columns)))):
            names, may_repeat = without(names, [key]), True
        names = without_words(grid, names, reading)
    if key is not None:
        (checks.require_filled if may_repeat else checks.require_labels)(grid, grid.frame[key])
        summaries.note_doubtful_item(grid, key)
    frame = pd.DataFrame(as_floats(grid, names, reading, missing=purpose.missing), columns=names, copy=False)
    may_lack = purpose.missing and not purpose.are_items
    beside = {
        typed: set_aside_column(grid, grid.find(typed), reading, key, may_lack) for typed in purpose.aside
    }
    table = replace(finished(grid, frame, key, beside, sort=True), classes=classes, coded=coded)
    return table if were_chosen else with_doubts(table)


def is_long(grid: Grid, purpose: Purpose) -> bool:
    """It may turn a column of the grid into dates."""
    return _layout(grid, Reading(), purpose)[2] is not None


def _layout(grid: Grid, reading: Reading, purpose: Purpose) -> tuple[str | None, list[str], Long | None]:
    """The column of dates or the user's index, those that went into the dates, and a long table's columns."""
    long = Long(*map(grid.find, reading.long)) if reading.long else None
    given = long.key if long else grid.find(reading.index) if reading.index else None
    chosen, set_aside = present(grid, reading.columns), present(grid, purpose.aside)
    free = without(grid.names, present(grid, reading.exclude))
    dated = date_columns(grid, reading, given, without(free, chosen), set_aside, features=False)
    key = given or next(iter(dated), None)
    long = long or find_long(grid, without(free, dated + set_aside), key, chosen)
    return key, dated, long


def _widened(grid: Grid, long: Long, reading: Reading, purpose: Purpose) -> tuple[Grid, list[str]]:
    for name in (long.key, long.candidate):
        checks.require_filled(grid, grid.frame[name])
    if grid.frame[long.value].dtype.kind == "O":
        refuse_text(grid, long.value, reading, "delete the row")
    may_lack = purpose.missing or bool(reading.columns or reading.exclude)
    checks.require_finite(grid, grid.frame[[long.value]].to_numpy(float), [long.value], missing=may_lack)
    within = present(grid, [purpose.benchmarks] if purpose.benchmarks else [])
    # The mean of several runs' predictions would be a better model than any of them, and the first fold of
    # one repeat is not the first of another.
    if purpose.predicted or names_folds(long.key, grid.frame[long.key]):
        within += repeat_columns(grid, [*long, *present(grid, reading.exclude)])
    return widened(grid, long, reading, list(purpose.aside), within, missing=purpose.missing)


def _code_classes(grid: Grid, reading: Reading, purpose: Purpose) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if purpose.predicted is None or (truth := grid.frame[grid.find(purpose.predicted)]).dtype.kind != "O":
        return (), ()
    others = present(grid, [*purpose.aside, *reading.exclude, *filter(None, [reading.index])])
    return code_classes(grid, without(grid.names_of("O"), others), truth)
