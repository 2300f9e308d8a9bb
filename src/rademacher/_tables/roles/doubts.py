"""Columns that count as candidates, and rows that count as items, and may be none. The verdict names them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, doubt, fault, option
from rademacher._core.messages import either
from rademacher._core.phrases import listed, no_candidate, quoted
from rademacher._core.table import Table
from rademacher._tables.cells.text import Kind, kind_of
from rademacher._tables.grid import Grid
from rademacher._tables.names import (
    ABOUT_A_MODEL,
    CANDIDATE_NAME,
    MODEL_NAME,
    SUMMARY,
    SUMMARY_NAME,
    may_hold_ids,
)

DOUBT_CODES = ("maybe_transposed", "summary_column", "possible_labels")
_SAMPLED_ROWS = 50
_FEWEST_COUNTED = 10
_IF_A_MODEL = " If it is a model, name it as the " + option("baseline") + "."
Stray = tuple[Note, list[int]]  # with the places of the columns, if the sign is a strong one


def with_doubts(table: Table) -> Table:
    """They are found afresh, since the columns may have changed."""
    others = [note for note in table.notes if note.code not in DOUBT_CODES]
    return replace(table, notes=(*others, *_about_layout(table), *_about_columns(table)))


def refuse_models_in_rows(table: Table) -> None:
    labels = table.frame.index
    is_doubted = any(note.code == "maybe_transposed" for note in table.notes)
    if is_doubted and MODEL_NAME.fullmatch(str(labels.name)) and labels.is_unique:
        advice = "Give " + option("transpose", True) + " or, if the rows are the items, "
        advice += option("transpose", False)
        problem = f"has a row for each {quoted(labels.name)}, and needs a column for each. "
        for_frames = "Transpose it or, if the rows are the items, give their labels another name"
        raise fault(table.source, problem + (advice if table.is_file else for_frames), "ambiguous")


def refuse_averaged(table: Table, what: str) -> None:
    """Only scores can be averaged, and a frame may have been read before its use was known."""
    if any(note.code == "repeats_averaged" for note in table.notes):
        problem = f"holds means over repeats. Averaged {what} are better than those of any one run"
        raise fault(table.source, f"{problem}. Keep one repeat, or make each a candidate", "unsupported")


def note_doubtful_item(grid: Grid, key: str) -> None:
    if isinstance(first := grid.frame[key].iloc[0], str) and re.fullmatch(SUMMARY, first):
        message = f"{quoted(first)} counts as an item. If it is a summary, delete its row."
        grid.doubt("possible_summary_row", message, f"{quoted(first)} may be no item")


def odd_items(values: FloatArray, names: list[str]) -> list[str]:
    """Of the columns of a table that has a row for each candidate, those that may describe the candidates."""
    counts = _columns_of_counts(values)
    beyond_shares = np.flatnonzero(((values < 0) | (values > 1)).any(axis=0)).tolist()
    odd = {at for found in (counts, beyond_shares) if 2 * len(found) <= len(names) for at in found}
    return [name for at, name in enumerate(names) if at in odd or ABOUT_A_MODEL.match(name)]


def _about_layout(table: Table) -> Iterator[Note]:
    names, key = table.frame.columns, str(table.frame.index.name)
    are_dates = len(names) > 2 and all(kind_of(name) is Kind.DATE for name in names)
    names_candidates = key.casefold() != "name" and CANDIDATE_NAME.fullmatch(key)
    if (are_dates or names_candidates) and not table.stated.has_candidates_in_columns:
        message = "Each column counts as a candidate, and each row as a period or item. The names suggest the "
        advice = "Give " + either("transpose", True, False) if table.is_file else "If so, transpose it"
        brief = "the candidates may be the rows, and not the columns"
        yield doubt("maybe_transposed", f"{message}opposite. " + advice + ".", brief)


def _about_columns(table: Table) -> Iterator[Note]:
    names = table.frame.columns.tolist()
    leave_out = "leave it out" + (" with " + option("exclude") if table.is_file else "") + "."
    if len(names) > 1 and (found := list(filter(SUMMARY_NAME.fullmatch, names))):
        message = f"{listed(found, 6)} counts as a candidate. If it is a summary, "
        yield doubt("summary_column", message + leave_out, no_candidate(found))
    sample = table.frame.iloc[:: len(table.frame) // _SAMPLED_ROWS + 1].to_numpy(float)
    if (found := [names[at] for at in _columns_of_counts(sample)]) and 2 * len(found) <= len(names):
        message = f"{listed(found, 6)} counts as a candidate, but holds whole numbers unlike the others. "
        advice = "If it is an id, a date or a count, " + leave_out
        yield doubt("possible_labels", message + advice, no_candidate(found))


def _columns_of_counts(sample: FloatArray) -> list[int]:
    """Those of whole numbers from 0 up, other than 0 and 1 alone, if the other columns' are of another kind."""
    sample = np.ascontiguousarray(sample)
    is_whole = ((sample == np.rint(sample)) | np.isnan(sample)).all(axis=0)
    lowest, highest = np.fmin.reduce(sample), np.fmax.reduce(sample)
    is_count = is_whole & (lowest >= 0) & (highest > 1)
    is_alike = is_whole & ~is_count & (np.fmax(highest, -lowest) > 1)
    return [] if is_alike.any() else list(np.flatnonzero(is_count).tolist())


def stray_notes(values: FloatArray, names: list[str], *, may_be_shares: bool) -> Iterator[Stray]:
    """One row a model. A column whose name and values both say it labels the items is refused."""
    if len(names) < 2:
        return
    lows, highs = values.min(axis=1), values.max(axis=1)
    has_two = ((values == lows[:, None]) | (values == highs[:, None])).all(axis=1)
    is_counted = np.zeros(len(names), np.bool_)
    for at in np.flatnonzero(~has_two & (values == values.round()).all(axis=1)):
        if may_hold_ids(names[at]):
            raise InputError(
                f"The column {names[at]!r:.60} looks like the items' ids, not a model's scores. Make it the "
                "index or the groups, or leave it out. If it is a model, rename it.",
                code="ambiguous",
            )
        is_counted[at] = _counts_rows(values[at])
    if is_counted.any():
        problem = "runs like row numbers. If it labels the items, make it the index."
        yield _stray("id_column", names, is_counted, problem, is_strong=True)
    ends = Counter(zip(lows[has_two & (lows < highs)], highs[has_two & (lows < highs)], strict=True))
    for (low, high), _ in ends.most_common(1):
        is_usual = has_two & np.isin(lows, (low, high)) & np.isin(highs, (low, high))
        if 2 * is_usual.sum() >= len(names):
            is_off = ((lows < low) | (highs > high)) & ~is_counted
            yield from _about_range(names, is_off, low, high, is_strong=is_usual.sum() > 1)
            return
    if may_be_shares and 2 * np.count_nonzero((lows >= 0) & (highs <= 1)) >= len(names):
        yield from _about_range(names, (values.mean(axis=1) > 1) & ~is_counted, 0, 1, is_strong=False)


def _about_range(
    names: list[str], is_off: NDArray[np.bool_], low: float, high: float, *, is_strong: bool
) -> Iterator[Stray]:
    if is_off.any():
        problem = (
            f"goes outside the {low:g} and {high:g} that the others score. If it is no score, leave it out."
        )
        yield _stray(
            "odd_column", names, is_off, f"{problem} If it is in other units, convert it.", is_strong=is_strong
        )


def _stray(code: str, names: list[str], chosen: NDArray[np.bool_], problem: str, *, is_strong: bool) -> Stray:
    places = np.flatnonzero(chosen).tolist()
    found = [names[at] for at in places]
    message = f"{listed(found)} {problem}" + (_IF_A_MODEL if is_strong else "")
    return doubt(code, message, no_candidate(found)), places if is_strong else []


def _counts_rows(column: FloatArray) -> bool:
    """Whether whole numbers run one way with no repeat, or are consecutive in some order."""
    if len(column) < _FEWEST_COUNTED:
        return False
    steps = np.diff(column)
    return bool((steps > 0).all() or (steps < 0).all() or (np.diff(np.sort(column)) == 1).all())
