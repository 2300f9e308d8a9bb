"""From a file to what a command works on: candidates, or a model's features."""

from collections.abc import Sequence

import pandas as pd

from rademacher._core import option
from rademacher._core.options import refuse
from rademacher._core.phrases import listed
from rademacher._core.table import Table
from rademacher._core.unsaved import path_text
from rademacher._tables.cells import checks
from rademacher._tables.cells.numbers import parse_numbers, tidy
from rademacher._tables.columns import (
    as_floats,
    as_number,
    as_text,
    date_columns,
    finished,
    key_and_names,
    present,
    set_aside_column,
    without,
    without_words,
)
from rademacher._tables.formats import summaries
from rademacher._tables.formats.dispatch import read_grid
from rademacher._tables.grid import TEXT, Grid
from rademacher._tables.options import Needs, Reading
from rademacher._tables.shaping.assembly import Purpose, as_candidates
from rademacher._tables.source import fault


def read_numbers(
    path: str,
    reading: Reading,
    aside: Sequence[str] = (),
    *,
    missing: bool = False,
    repeats: bool = False,
    predicted: str | None = None,
    benchmarks: str | None = None,
    shown_as: str = "",
) -> Table:
    """One column of floats a candidate, and one row a date or item. Messages call the file `shown_as`.

    The other arguments are those of `Purpose`.
    """
    purpose = Purpose(tuple(aside), missing, repeats, predicted, benchmarks)
    return as_candidates(typed_grid(path, reading, shown_as, aside), reading, purpose)


def read_features(
    path: str,
    reading: Reading,
    aside: Sequence[str] = (),
    *,
    missing: bool = False,
    numeric: bool = False,
    shown_as: str = "",
) -> Table:
    """Text and gaps stay as they are, unless every feature must be `numeric`. `missing` is about `aside`.

    Any dates become the index, and a column that was named for it is then set aside.
    """
    if reading.long:
        refuse("long", "left out, as a table of features is never long.")
    if reading.transpose:
        refuse("transpose", "left out, as a table of features needs a row for each case.")
    grid = typed_grid(path, reading, shown_as, aside)
    given = grid.find(reading.index) if reading.index else None
    free = without(grid.names, present(grid, [*reading.columns, *reading.exclude]))
    dated = date_columns(grid, reading, given, free, present(grid, aside), features=True)
    if given and not dated:  # rows that have names may have dates too
        dated = date_columns(grid, reading, None, without(free, [given]), present(grid, aside), features=True)
    ids = [given] if given and dated and given not in dated else []
    key, names = key_and_names(grid, reading, aside, next(iter(dated), given), dated + ids, features=True)
    if key is not None and (given or dated):
        checks.require_filled(grid, grid.frame[key])
    elif key is not None and (grid.frame[key].hasnans or not grid.frame[key].is_unique):
        key = None
    if numeric:
        names = without_words(grid, names, reading)
    texts = without(names, grid.names_of("iuf"))
    columns = {name: as_text(grid, name, reading) for name in texts}
    if "NA" not in reading.not_na and (with_gaps := [name for name in texts if columns[name].hasnans]):
        advice = "If NA is a label there, such as a region, give " + option("not_na", "NA")
        message = f"Empty cells and the likes of NA are missing in {listed(with_gaps, 6)}. "
        grid.info("missing_text", message + advice + ".")
    if numbers := without(names, texts):
        values = as_floats(grid, numbers, reading, missing=not numeric)
        columns |= {name: as_number(grid, name, values[:, at]) for at, name in enumerate(numbers)}
    frame = pd.DataFrame({name: columns[name] for name in names}, copy=False)
    beside = {typed: set_aside_column(grid, grid.find(typed), reading, key, missing) for typed in aside}
    beside |= {name: set_aside_column(grid, name, reading, name, missing) for name in ids}
    return finished(grid, frame.astype(float) if numeric else frame, key, beside, sort=False)


def typed_grid(path: str, reading: Reading, shown_as: str, aside: Sequence[str] = ()) -> Grid:
    """The file's cells, with numbers as numbers in the columns that may be used."""
    source = shown_as or ("<stdin>" if path == "-" else path_text(path))
    try:
        grid = read_grid(path, source, reading, aside)
        kept = [grid.find(name) for name in reading.text]
        grid.as_text += kept
        grid.replace({name: grid.frame[name].astype(TEXT) for name in kept})
        tidy(grid, reading)
        summaries.skip_labelled_summaries(grid, kept)
        parse_numbers(grid, reading, Needs.of(grid.names, reading, aside))
    except MemoryError:
        problem = "does not fit in the memory that is free. Save a smaller table"
        raise fault(source, problem, "too_large") from None
    summaries.skip_unlabelled_summaries(grid, kept)
    return grid
