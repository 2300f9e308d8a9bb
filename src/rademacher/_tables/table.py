"""From a grid to what a command works on: candidates, or a model's features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, InputError, Note
from rademacher._tables import cells, checks
from rademacher._tables.codes import blank_codes
from rademacher._tables.formats import read_grid
from rademacher._tables.grid import Grid, matching
from rademacher._tables.infer import roles, summaries
from rademacher._tables.infer.long import Long, find_long, widened
from rademacher._tables.options import Reading
from rademacher._tables.phrases import counted, listed, quoted
from rademacher._tables.spelling import UNNAMED, names_rows

_FEW_WORDS = 3


@dataclass(frozen=True, eq=False)
class Table:
    """`aside` holds the columns with another role, by the name as typed and on the same index as `frame`."""

    frame: pd.DataFrame
    aside: dict[str, "pd.Series[Any]"]
    notes: tuple[Note, ...]
    summary: str
    order: tuple[str, ...]  # of all the columns in the file


def read_numbers(
    path: str,
    reading: Reading,
    aside: Sequence[str] = (),
    *,
    missing: bool = False,
    shown_as: str | None = None,
) -> Table:
    """One column of floats a candidate, and one row a date or item. Messages call the file `shown_as`."""
    grid = _typed_grid(path, reading, shown_as)
    long = Long(*map(grid.find, reading.long)) if reading.long else None
    given = long.key if long else grid.find(reading.index) if reading.index else None
    chosen, left_out, set_aside = (_present(grid, names) for names in (reading.columns, reading.exclude, aside))
    free = _without(grid.names, left_out)
    dated = _dates(grid, reading, given, _without(free, chosen), set_aside, features=False)
    key = given or next(iter(dated), None)
    if long := long or find_long(grid, _without(free, dated + set_aside), key, chosen):
        key = long.key
        for name in (key, long.candidate):
            checks.require_filled(grid, name)
        if grid.frame[long.value].dtype.kind == "O":
            cells.refuse_text(grid, long.value, reading, "delete the row")
        _floats(
            grid,
            [long.value],
            reading,
            missing=missing or bool(reading.columns or reading.exclude),
            codes=False,
        )
        grid, names = widened(grid, long, reading, list(aside), missing=missing)
    else:
        key, names = _columns(grid, reading, aside, key, dated, features=False)
        names = _without_words(grid, names, reading)
    if key is not None:
        checks.require_filled(grid, key)
        checks.require_distinct(grid, key)
        summaries.note_doubtful_item(grid, key)
    values, n_missing = _floats(grid, names, reading, missing=missing)
    if not reading.columns:
        summaries.note_doubtful_candidates(grid, values, names, key)
    frame = pd.DataFrame(values, columns=pd.Index(names, dtype="str"), copy=False)
    return _table(grid, frame, key, _aside(grid, reading, aside, key, missing), n_missing, sort=True)


def read_features(
    path: str,
    reading: Reading,
    aside: Sequence[str] = (),
    *,
    missing: bool = False,
    numeric: bool = False,
    shown_as: str | None = None,
) -> Table:
    """Text and gaps stay as they are, unless every feature must be `numeric`. `missing` is about `aside`."""
    if reading.long:
        raise InputError("A table of features is never long. Leave out --long.")
    grid = _typed_grid(path, reading, shown_as)
    given = grid.find(reading.index) if reading.index else None
    free = _without(grid.names, _present(grid, [*reading.columns, *reading.exclude]))
    dated = _dates(grid, reading, given, free, _present(grid, aside), features=True)
    key, names = _columns(grid, reading, aside, given or next(iter(dated), None), dated, features=True)
    if key is not None and (given or dated):
        checks.require_filled(grid, key)
    elif key is not None and (grid.frame[key].hasnans or not grid.frame[key].is_unique):
        key = None
    if numeric:
        names = _without_words(grid, names, reading)
    texts = _without(names, grid.names_of("iuf"))
    columns = {name: _text(grid, name, reading) for name in texts}
    n_missing = sum(int(column.isna().sum()) for column in columns.values())
    if "NA" not in reading.not_na and (with_gaps := [name for name in texts if columns[name].hasnans]):
        advice = "If NA is a label there, such as a region, give --not-na NA"
        grid.note(
            "missing_text", f"Empty cells and the likes of NA are missing in {listed(with_gaps)}. {advice}."
        )
    if numbers := _without(names, texts):
        values, n_gaps = _floats(grid, numbers, reading, missing=not numeric)
        n_missing += n_gaps
        columns |= {name: _number(grid, name, values[:, at]) for at, name in enumerate(numbers)}
    frame = pd.DataFrame({name: columns[name] for name in names}, copy=False)
    if numeric:
        frame = frame.astype(float)
    return _table(grid, frame, key, _aside(grid, reading, aside, key, missing), n_missing, sort=False)


def _typed_grid(path: str, reading: Reading, shown_as: str | None) -> Grid:
    grid = read_grid(path, shown_as or ("<stdin>" if path == "-" else path), reading)
    kept = [grid.find(name) for name in reading.text]
    grid.as_text += kept
    grid.replace({name: grid.frame[name].astype("str") for name in kept})
    cells.tidy(grid, reading)
    summaries.skip_labelled_summaries(grid, kept)
    cells.parse_numbers(grid, reading)
    summaries.skip_unlabelled_summaries(grid, kept)
    return grid


def _present(grid: Grid, names: Sequence[str]) -> list[str]:
    """In a long table the other names may be candidates."""
    return [found for name in names for found in matching(name, grid.names)]


def _without(names: Sequence[str], others: Sequence[str]) -> list[str]:
    unwanted = set(others)
    return [name for name in names if name not in unwanted]


def _dates(
    grid: Grid, reading: Reading, given: str | None, free: list[str], aside: list[str], *, features: bool
) -> list[str]:
    # A target may go 2019, 2020, … without being the rows' dates.
    numeric = set(grid.names_of("iuf"))
    names = (
        [given]
        if given
        else _without(free, [name for name in aside if name in numeric and name.casefold() != "date"])
    )
    return roles.settle_dates(grid, names, reading.dates, features=features, given=given is not None)


def _columns(
    grid: Grid, reading: Reading, aside: Sequence[str], key: str | None, dated: list[str], *, features: bool
) -> tuple[str | None, list[str]]:
    """The column for the index, and those to use."""
    chosen = list(dict.fromkeys(map(grid.find, reading.columns)))
    left_out, set_aside = list(map(grid.find, reading.exclude)), list(map(grid.find, aside))
    taken = [*left_out, *dated, *([key] if key else [])]
    labels = roles.label_columns(grid, _without(grid.names, taken + chosen), features=features)
    if dated and not features:
        labels += roles.calendar_columns(grid, _without(grid.names, taken + chosen + labels))
    names = _without(chosen or grid.names, taken + set_aside)
    if not _without(names, labels):  # a lone column that goes 1, 2, 3 is the data
        labels = _without(labels, [name for name in names[-1:] if not names_rows(name)])
    for name in [] if key else labels:
        column = grid.frame[name]
        if not roles.counts_rows(column) and (name not in set_aside or column.is_unique):
            key = name
            break
    # Names of items could never have been a candidate, and need no note.
    is_plain = not features and key is not None and names_rows(key) and grid.frame[key].dtype.kind == "O"
    if unused := [name for name in labels if name in names and not (is_plain and name == key)]:
        shown = listed(["(no name)" if UNNAMED.fullmatch(name) else name for name in unused])
        grid.note("row_labels", f"Left out as the rows' labels or numbers: {shown} (see --column).")
    names = _without(names, labels)
    for name in [] if chosen else filter(UNNAMED.fullmatch, names):
        if grid.frame[name].dtype.kind != "O":
            advice = "Name it, or choose it with --column or --index, or leave it out with --exclude"
            grid.refuse(int(grid.frame[name].notna().to_numpy().argmax()), name, f"has no header. {advice}")
    if not names:
        raise InputError(f"{grid.source} has no columns left to use. It has {listed(grid.names)}.")
    return key, names


def _without_words(grid: Grid, names: list[str], reading: Reading) -> list[str]:
    """A column with no number in it is a remark or a category. One with some is a candidate with a bad cell."""
    words = _without(names, grid.names_of("iuf"))
    for name in _without(words, grid.as_text):
        text = grid.frame[name]
        if text.dtype.kind == "M" or roles.holds_dates(text, name):
            continue
        if reading.columns or cells.is_number(text).any() or cells.starts_as_numbers(text):
            cells.refuse_text(grid, name, reading, "leave out the column with --exclude")
    if not (numbers := _without(names, words)):
        raise InputError(f"{grid.source} has no columns of numbers, only text in {listed(words)}.")
    if words:
        grid.note("text_columns", f"Left out, as they hold no numbers: {listed(words)}.")
    return numbers


def _floats(
    grid: Grid, names: list[str], reading: Reading, *, missing: bool, aside: bool = False, codes: bool = True
) -> tuple[FloatArray, int]:
    """The cells, and how many are missing."""
    values = grid.frame[names].to_numpy(float, copy=True)
    if codes:
        blank_codes(values, names, grid, reading)
    return values, checks.require_finite(values, names, grid, missing=missing, aside=aside)


def _number(grid: Grid, name: str, values: FloatArray) -> "pd.Series[Any]":
    column = grid.frame[name]
    if column.dtype.kind in "iu" and not np.isnan(values).any():
        return column  # a float may not hold a long id
    return cells.whole_if_possible(pd.Series(values, column.index, name=name, copy=False))


def _text(grid: Grid, name: str, reading: Reading) -> "pd.Series[Any]":
    """A few words among numbers are slips. Many make a column of codes, such as tickets."""
    text = grid.frame[name].astype("str")
    if name not in grid.as_text and cells.number_share(text) >= 0.5:
        if text[~cells.is_number(text)].nunique() <= max(_FEW_WORDS, text.nunique() / 20):
            cells.refuse_text(grid, name, reading, f"keep the column as text with --text {quoted(name)}")
        grid.note("mixed_column", f"Column {quoted(name)} mixes numbers with many words, and stays text.")
    return text


def _aside(
    grid: Grid, reading: Reading, aside: Sequence[str], key: str | None, missing: bool
) -> dict[str, "pd.Series[Any]"]:
    found = {}
    for typed in aside:
        name = grid.find(typed)
        column = grid.frame[name]
        if column.dtype.kind in "iuf":
            values, _ = _floats(grid, [name], reading, missing=missing, aside=True, codes=name != key)
            found[typed] = _number(grid, name, values[:, 0])
        else:
            found[typed] = column.astype("str") if name == key else _text(grid, name, reading)
            if not missing:
                checks.require_filled(grid, name)
    return found


def _table(
    grid: Grid,
    frame: pd.DataFrame,
    key: str | None,
    aside: dict[str, "pd.Series[Any]"],
    n_missing: int,
    *,
    sort: bool,
) -> Table:
    """Puts the index on. Rows that run newest first are turned round, and if `sort` any others are sorted."""
    index: pd.Index[Any] = pd.RangeIndex(len(frame))
    if key is not None:
        index = pd.Index(cells.whole_if_possible(grid.frame[key])).rename(
            None if UNNAMED.fullmatch(key) else key
        )
    frame.index = index
    aside = {typed: column.set_axis(index) for typed, column in aside.items()}
    facts = [f"{counted(len(frame), 'row')} × {counted(frame.shape[1], 'column')}"]
    if isinstance(index, pd.DatetimeIndex):
        if not index.is_monotonic_increasing and (sort or index.is_monotonic_decreasing):
            how = "ran newest first" if index.is_monotonic_decreasing else "were not in order of date"
            grid.note("sorted_by_date", f"The rows {how}, and now run oldest first.")
            order = np.argsort(index.to_numpy(), kind="stable")
            frame, aside = frame.iloc[order], {typed: column.iloc[order] for typed, column in aside.items()}
        facts.append(" to ".join(pd.DatetimeIndex([index.min(), index.max()]).astype("str")))
    facts += [f"{counted(n_missing, 'cell')} missing"] * bool(n_missing)
    facts += [f"{counted(grid.n_skipped, grid.row_word)} skipped"] * bool(grid.n_skipped)
    summary = f"{grid.source}: {', '.join(facts)}."
    return Table(frame, aside, tuple(dict.fromkeys(grid.notes)), summary, tuple(grid.names))
