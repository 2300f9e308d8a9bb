"""A file or a frame as a checked table: one column a candidate or feature, and one row a date or item."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, option
from rademacher._core.options import refuse
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.roles import shown_if_refused
from rademacher._core.table import Assigned, Repeats, Table
from rademacher._tables.cells.checks import as_floats, oldest_first, require_filled, require_labels
from rademacher._tables.cells.classes import code_classes, in_one_spelling, is_text
from rademacher._tables.cells.text import is_number, number_share, refuse_text, whole_if_possible
from rademacher._tables.exports.known import as_known
from rademacher._tables.formats.frames import frame_grid
from rademacher._tables.formats.source import read_cells
from rademacher._tables.grid import TEXT, Column, Grid, without
from rademacher._tables.names import UNNAMED
from rademacher._tables.options import Purpose, Reading, each
from rademacher._tables.record import recorded_choice, recorded_notes, statement_of
from rademacher._tables.roles.assign import assign_roles
from rademacher._tables.roles.assignment import Roles
from rademacher._tables.roles.doubts import note_doubtful_item, with_doubts
from rademacher._tables.roles.failures import blank_failures
from rademacher._tables.roles.graded import read_graded_scores
from rademacher._tables.roles.score_name import score_name, wide_score_name, with_one_score
from rademacher._tables.roles.truth import refuse_truth_beside_predictions
from rademacher._tables.shaping.transposing import transposed
from rademacher._tables.shaping.widening import Wide, widened

_LOG_SUFFIXES = (".eval", ".json", ".jsonl", ".txt")
_FEW_WORDS = 3


def read_file(path: str, reading: Reading, purpose: Purpose, shown_as: str = "") -> Table:
    """Messages call the file `shown_as`."""
    are_cases = purpose.rows == "cases"
    if are_cases and reading.long:
        refuse("long", "left out, as a table of features is never long.")
    if are_cases and reading.transpose:
        refuse("transpose", "left out, as a table of features needs a row for each case.")
    grid = read_cells(path, reading, shown_as, purpose.aside)
    return _as_features(grid, reading, purpose) if are_cases else _as_candidates(grid, reading, purpose)


def as_table(
    data: Any, source: str, not_na: object, purpose: Purpose, long: object = None, **chosen: Any
) -> Table:
    """Of a frame, an array or nested lists. A file's table has been through all this.

    `chosen` are further fields of a `Reading`.
    """
    if isinstance(data, Table):
        return data
    record = getattr(data, "attrs", {})
    reading = Reading(
        not_na=(*each(not_na), *each(record.get("not_na"))), long=None if long is None else each(long), **chosen
    )
    grid = frame_grid(data, source, reading, purpose)
    grid.notes[:0], grid.stated = recorded_notes(record), statement_of(data)
    grid.candidates |= recorded_choice(record)
    return _as_candidates(grid, reading, purpose)


def are_runs(paths: Sequence[str]) -> bool:
    """As against one table."""
    path = Path(paths[0]).expanduser()
    if len(paths) > 1 or os.path.isdir(path):  # noqa: PTH112, as Path raises on a very long name
        return True
    if path.suffix.casefold() not in _LOG_SUFFIXES or not os.path.isfile(path):  # noqa: PTH113
        return False
    from rademacher._tables.runs.finding import is_log

    return is_log(path)


def _as_candidates(grid: Grid, asked: Reading, purpose: Purpose) -> Table:
    """Each candidate's column holds numbers."""
    grid.are_items = purpose.rows == "items"
    grid.holds_scores = grid.are_items and not (purpose.has_truth or purpose.are_amounts)
    grid, reading = as_known(grid, asked, purpose.aside)
    if purpose.score:
        reading = with_one_score(grid, reading, purpose.score)
    if grid.holds_scores:
        refuse_truth_beside_predictions(grid, reading, purpose.aside)
    if not purpose.has_truth:
        read_graded_scores(grid, reading, [*purpose.aside, *purpose.known])
    if reading.transpose:
        grid, reading = transposed(grid, reading)
    if reading.transpose is not None:
        grid.stated = replace(grid.stated, has_candidates_in_columns=True)
    classes, coded = _code_classes(grid, reading, purpose)
    roles = assign_roles(grid, reading, purpose, asked)
    _blank_failures(roles, reading, purpose)
    grid, names, aside, repeats = Wide(
        grid, roles.having("score"), [name for names in roles.named.values() for name in names]
    )
    missing = purpose.missing or _are_seeds_alone(roles, purpose)
    if roles.long:
        with shown_if_refused(roles.assigned):
            grid, names, aside, repeats = widened(
                roles, roles.long, reading, missing=missing, keeps_runs=purpose.keeps_runs
            )
        grid.stated = replace(grid.stated, score=score_name(roles.grid, roles.long.value))
        coded = tuple(names) if roles.long.value in coded else coded
    elif grid.holds_scores:
        grid.stated = replace(grid.stated, score=wide_score_name(roles))
    for key in roles.keys:
        _require_labels(grid, key, may_repeat=grid.are_items or roles.key_may_repeat)
        note_doubtful_item(grid, key)
    frame = pd.DataFrame(as_floats(grid, names, reading, missing=missing), columns=names, copy=False)
    may_lack = purpose.missing and not grid.are_items
    labels = roles.keys + roles.having("seed")
    slices = roles.having("slice")
    beside = {
        typed: _slice_labels(grid, name)
        if name in slices
        else _set_aside(grid, name, reading, labels, may_lack)
        for typed, name in zip(aside, map(grid.find, aside), strict=True)
    }
    are_stacked = "benchmarks" in purpose.values and not roles.long  # then each keeps its place
    table = _finished(grid, frame, roles, beside, repeats, sort=not are_stacked)
    table = replace(table, classes=classes, coded=coded)
    return table if asked.columns else with_doubts(table, are_items=grid.are_items)


def _are_seeds_alone(roles: Roles, purpose: Purpose) -> bool:
    """Then the rows are no items, and each model may have its own."""
    are_seeds = len(roles.keys) == 1 and roles.assigned[roles.keys[0]].role == "seed"
    return are_seeds and roles.grid.are_items and {*purpose.named, *purpose.values} <= {"seeds", "benchmarks"}


def _as_features(grid: Grid, reading: Reading, purpose: Purpose) -> Table:
    """Text and gaps stay as they are, unless every feature must be numeric.

    Any dates become the index, and a column that was named for it is then set aside.
    """
    roles = assign_roles(grid, reading, purpose, reading)
    ids = without([grid.find(reading.index)] if reading.index else [], roles.keys)
    for key in roles.keys:
        if reading.index or grid.frame[key].dtype.kind == "M":
            require_filled(grid, grid.frame[key])
        elif grid.frame[key].hasnans or not grid.frame[key].is_unique:
            roles.keys = []
    names = roles.having("feature")
    texts = without(names, grid.names_of("iuf"))
    columns = {name: _as_text(grid, name, reading) for name in texts}
    if "NA" not in reading.not_na and (with_gaps := [name for name in texts if columns[name].hasnans]):
        advice = "If NA is a label there, such as a region, give " + option("not_na", "NA")
        message = f"Empty cells and the likes of NA are missing in {listed(with_gaps, 6)}. "
        grid.info("missing_text", message + advice + ".")
    if numbers := without(names, texts):
        values = as_floats(grid, numbers, reading, missing=not purpose.numeric)
        columns |= {name: _as_number(grid, name, values[:, at]) for at, name in enumerate(numbers)}
    frame = pd.DataFrame({name: columns[name] for name in names}, copy=False)
    beside = {
        typed: _set_aside(grid, grid.find(typed), reading, roles.keys + ids, purpose.missing)
        for typed in (*purpose.aside, *ids)
    }
    return _finished(grid, frame.astype(float) if purpose.numeric else frame, roles, beside, None, sort=False)


def _blank_failures(roles: Roles, reading: Reading, purpose: Purpose) -> None:
    """Returns and predictions have none. A long table's are found now, before its repeats are averaged."""
    grid = roles.grid
    if grid.holds_scores or (purpose.rows == "any" and roles.long and not roles.dates):
        flags = blank_failures(grid, roles.having("score"), reading, purpose.aside, missing=purpose.missing)
        roles.assigned |= dict.fromkeys(flags, Assigned("unused", "name"))
        roles.found = without(roles.found, flags)


def _code_classes(grid: Grid, reading: Reading, purpose: Purpose) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if not purpose.has_truth:
        return (), ()
    truth = purpose.truth
    for name in grid.present(purpose.named.get("y", ())):  # or else it may be one of a long table's candidates
        truth = grid.originals.get(name, grid.frame[name])
    if not is_text(truth):
        return (), ()
    others = grid.present(
        [*purpose.aside, *purpose.known, *reading.exclude, *filter(None, [reading.index]), *grid.levels]
    )
    return code_classes(grid, without(grid.names_of("O"), others), pd.Series(np.asarray(truth, object).ravel()))


def _require_labels(grid: Grid, key: str, *, may_repeat: bool) -> None:
    """In a frame's index, an item with no label is one of its own."""
    if not may_repeat:
        require_labels(grid, grid.frame[key])
    elif key not in grid.levels:
        require_filled(grid, grid.frame[key])


def _as_number(grid: Grid, name: str, values: FloatArray) -> Column:
    column = grid.frame[name]
    if column.dtype.kind in "iu" and not np.isnan(values).any():
        return column  # a float may not hold a long id
    return whole_if_possible(pd.Series(values, column.index, name=name, copy=False))


def _as_text(grid: Grid, name: str, reading: Reading) -> Column:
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


def _set_aside(grid: Grid, name: str, reading: Reading, keys: list[str], missing: bool) -> Column:
    column = grid.frame[name]
    if column.dtype.kind in "iuf" and name in keys:  # a label is never a code for missing
        return whole_if_possible(column)
    if column.dtype.kind in "iuf" and (name not in grid.originals or grid.originals[name].dtype.kind in "iuf"):
        return _as_number(grid, name, as_floats(grid, [name], reading, missing=missing, aside=True)[:, 0])
    if not grid.is_file:
        text = grid.originals[name].loc[column.index]
    else:
        text = _native(column.astype(TEXT)) if name in keys else _as_text(grid, name, reading)
    if not missing:
        require_filled(grid, column)
    return text if name in keys or not is_text(text) else in_one_spelling(grid, text.rename(name))


def _slice_labels(grid: Grid, name: str) -> Column:
    """They may be blank, or mix words with numbers, as 1, 2 and 3+ do."""
    column = grid.originals[name].loc[grid.frame.index] if name in grid.originals else _native(grid.frame[name])
    return in_one_spelling(grid, column.rename(name)) if is_text(column) else column


def _native(column: Column) -> Column:
    """Text as this version of pandas makes it."""
    return column.astype(pd.Series([""]).dtype) if column.dtype == TEXT else column


def _labels(grid: Grid, key: str) -> "pd.Index[Any]":
    column = grid.frame[key]
    if key not in grid.levels:
        return pd.Index(_native(whole_if_possible(column))).rename(None if UNNAMED.fullmatch(key) else key)
    own = grid.originals[key]
    labels: pd.Index[Any] = pd.Index(column if column.dtype.kind == "M" else own.loc[column.index])
    return labels.rename(own.name)


def _finished(
    grid: Grid,
    frame: pd.DataFrame,
    roles: Roles,
    aside: dict[str, Column],
    repeats: Repeats | None,
    *,
    sort: bool,
) -> Table:
    levels = [_labels(grid, key) for key in roles.keys] or [pd.RangeIndex(len(frame))]
    frame.index = levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
    frame, rows = oldest_first(grid, frame, sort=sort)
    found = {name: _native(whole_if_possible(grid.frame[name])) for name in roles.found}
    found |= {
        name: in_one_spelling(grid, found[name]) for name in roles.having("group") if is_text(found.get(name))
    }
    numbering = without(grid.present(roles.having("item")), [*roles.keys, *grid.levels])
    return Table(
        frame,
        grid.source,
        tuple(dict.fromkeys(grid.notes)),
        rows,
        roles.in_order(),
        {typed: column.iloc[rows].set_axis(frame.index) for typed, column in aside.items()},
        {name: column.iloc[rows].set_axis(frame.index) for name, column in found.items()},
        repeats and repeats.of_rows(rows),
        numbering={name: grid.frame[name].iloc[rows] for name in numbering},
        summary=_summary(grid, frame) if grid.is_file else "",
        stated=grid.stated,
        is_file=grid.is_file,
    )


def _summary(grid: Grid, frame: pd.DataFrame) -> str:
    facts = [f"{counted(len(frame), 'row')} × {counted(frame.shape[1], 'column')}"]
    if isinstance(frame.index, pd.DatetimeIndex):
        facts.append(" to ".join(pd.DatetimeIndex([frame.index.min(), frame.index.max()]).astype(str)))
    if n_missing := int(np.count_nonzero(frame.isna())):
        facts.append(f"{counted(n_missing, 'cell')} missing")
    if grid.n_skipped:
        facts.append(f"{counted(grid.n_skipped, grid.row_word)} skipped")
    return f"{grid.source}: {', '.join(facts)}."
