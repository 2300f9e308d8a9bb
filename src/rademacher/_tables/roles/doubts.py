"""Columns that count as candidates, and rows that count as items, and may be none.

A table that is only read keeps these as notes. A question refuses it, or withholds a verdict that they decide.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, doubt, fault, info, option, roles
from rademacher._core.messages import ErrorCode, Words, either, for_each
from rademacher._core.phrases import listed, no_candidate, quoted
from rademacher._core.table import Assigned, Table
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
_FEWEST_COUNTED = 10
_LEAST_PERCENT = 10
_NEVER_ITEMS = re.compile(rf"(?i){MODEL_NAME.pattern}|(system|method|checkpoint)[ _]?(name|id)?")


def guessed_candidates(table: Table) -> list[str]:
    """Those that are candidates only because no other role fitted. A long table or a log names its own."""
    if table.stated.score is not None or table.repeats:
        return []
    return [name for name in table.frame.columns.tolist() if table.roles.get(name) == ("score", "structure")]


def refuse_with_roles(table: Table, problem: Words, code: ErrorCode = "ambiguous") -> NoReturn:
    raise fault(table.source, problem + f". {roles.LEAD}{roles.in_one_line(roles.by_role(table.roles))}", code)


def with_doubts(table: Table, *, are_items: bool = False) -> Table:
    """They are found afresh, since the columns may have changed."""
    others = [note for note in table.notes if note.code not in DOUBT_CODES]
    if table.stated.score is None:  # or else its maker named the candidates
        others += [*_about_layout(table, are_items), *_about_columns(table, are_items)]
    return replace(table, notes=tuple(others))


def refuse_averaged(table: Table, what: str) -> None:
    """Only scores can be averaged, and a frame may have been read before its use was known."""
    if any(note.code == "repeats_averaged" for note in table.notes):
        problem = f"holds means over repeats. Averaged {what} are better than those of any one run"
        raise fault(table.source, f"{problem}. Keep one repeat, or make each a candidate", "unsupported")


def note_doubtful_item(grid: Grid, key: str) -> None:
    if isinstance(first := grid.frame[key].iloc[0], str) and re.fullmatch(SUMMARY, first):
        message = f"{quoted(first)} counts as an item. If it is a summary, delete its row."
        grid.doubt("possible_summary_row", message, f"{quoted(first)} may be no item")


def require_items(grid: Grid, values: FloatArray, names: list[str]) -> None:
    """Of the columns of a table that has a row for each candidate, some may describe the candidates."""
    is_odd = _are_counts(values.T) | _exceed_shares(values.T)
    if odd := [name for at, name in enumerate(names) if is_odd[at] or ABOUT_A_MODEL.match(name)]:
        problem = f"has {listed(odd, 6)}, which may be a summary, a rank or a size, and no item. "
        advice = "Give " + for_each("exclude", odd[:6]) + ", or name each item with " + option("columns")
        raise fault(grid.source, problem + advice, "ambiguous")


def without_summaries(table: Table) -> Table:
    """A column that is named like a mean or a sum of the others, and could be one on every row, is left out."""
    named = list(filter(SUMMARY_NAME.fullmatch, guessed_candidates(table)))
    if not named or (others := table.frame.drop(columns=named)).shape[1] < 2:
        return table
    low, high = others.min(axis=1), others.max(axis=1)

    def is_average(column: FloatArray) -> bool:
        return bool(((low < column) & (column < high) | (low == high)).all() and (low < high).any())

    cells = {name: table.frame[name].to_numpy() for name in named}
    found = [name for name in named if is_average(cells[name]) or is_average(cells[name] / others.shape[1])]
    if not found:
        return table
    unused = dict.fromkeys(found, Assigned("unused", "name"))
    table = replace(table, frame=table.frame.drop(columns=found), roles=table.roles | unused)
    table = with_doubts(table, are_items=True)
    note = info("summary_column", f"Left out, as a mean or a sum of the other columns: {listed(found, 6)}.")
    return replace(table, notes=(*table.notes, note))


def _about_layout(table: Table, are_items: bool) -> Iterator[Note]:
    names, key = table.frame.columns, str(table.frame.index.name)
    are_dates = table.frame.index.dtype.kind != "M" and all(kind_of(name) is Kind.DATE for name in names)
    names_candidates = key.casefold() != "name" and (_NEVER_ITEMS if are_items else CANDIDATE_NAME).fullmatch(
        key
    )
    if ((are_dates and len(names) > 2) or names_candidates) and not table.stated.has_candidates_in_columns:
        message = "Each column counts as a candidate, and each row as a period or item. The names suggest the "
        advice = "Give " + either("transpose", True, False) if table.is_file else "If so, transpose it"
        brief = "the candidates may be the rows, and not the columns"
        yield doubt("maybe_transposed", f"{message}opposite. " + advice + ".", brief)


def _about_columns(table: Table, are_items: bool) -> Iterator[Note]:
    names = table.frame.columns.tolist()
    if len(names) > 1 and (found := list(filter(SUMMARY_NAME.fullmatch, names))):
        message = f"{listed(found, 6)} counts as a candidate. If it is a summary, "
        yield doubt("summary_column", message + leave_out(table, found) + ".", no_candidate(found))
    if not are_items and (found := columns_of_counts(table)):  # a leaderboard looks for strays itself
        message = f"{listed(found, 6)} counts as a candidate, but holds whole numbers far from the others. "
        advice = "If it is an id, a date or a count, " + leave_out(table, found)
        yield doubt("possible_labels", message + advice + ".", no_candidate(found))


def leave_out(table: Table, names: list[str]) -> Words:
    return "leave it out" + (" with " + for_each("exclude", names[:6]) if table.is_file else "")


def columns_of_counts(table: Table) -> list[str]:
    return table.frame.columns[_are_counts(table.frame.to_numpy().T)].tolist()


def _are_counts(columns: FloatArray) -> NDArray[np.bool_]:
    """Those of three or more different whole numbers from 0 up, which lie apart from the other columns."""
    ends = columns[:, [0, -1]]  # by which most columns show that they are none
    is_count = ~np.asarray(((ends % 1 > 0) | (ends < 0)).any(axis=1))
    if is_count.any():
        is_count &= np.fmax.reduce(columns, axis=1) > 1
    for at in np.flatnonzero(is_count):
        cells = columns[at][~np.isnan(columns[at])]
        is_between = (cells.min() < cells) & (cells < cells.max())
        is_count[at] = cells.min() >= 0 and is_between.any() and (cells == cells.round()).all()
    return _apart(columns, ~is_count, or_below=True)


def _exceed_shares(columns: FloatArray) -> NDArray[np.bool_]:
    """One column from 0 to 1 does not show that the scores are shares, unless the other could be percentages."""
    highest = np.fmax.reduce(columns, axis=1)
    is_share = ~((np.fmin.reduce(columns, axis=1) < 0) | (highest > 1))
    return _apart(columns, is_share, or_below=False) & ((is_share.sum() > 1) | (highest > _LEAST_PERCENT))


def _apart(columns: FloatArray, is_usual: NDArray[np.bool_], *, or_below: bool) -> NDArray[np.bool_]:
    """Those whose mean is above 1 and beyond every value of the usual ones, if those are half of all."""
    if is_usual.all() or 2 * is_usual.sum() < len(columns):
        return np.zeros(len(columns), np.bool_)
    low, high = np.fmin.reduce(columns[is_usual], axis=None), np.fmax.reduce(columns[is_usual], axis=None)
    means = np.ones(len(columns))
    means[~is_usual] = np.nanmean(columns[~is_usual], axis=1)
    return np.asarray((low < high) & (means > 1) & ((means > high) | (or_below & (means < low))))


def stray_notes(table: Table, values: FloatArray, *, may_be_shares: bool) -> Iterator[tuple[Note, list[int]]]:
    """With the places of their columns. One whose name and values both say that it holds ids is refused."""
    names = table.frame.columns.tolist()
    if len(names) < 2 or table.stated.score is not None:
        return
    is_counted = np.zeros(len(names), np.bool_)
    wide = np.flatnonzero((values[:, 0] % 1 == 0) & (np.ptp(values, axis=1) > 1))
    for at in (at for at in wide if (values[at] == values[at].round()).all()):
        if may_hold_ids(names[at]) and len(np.unique(values[at])) > 2:
            raise InputError(
                f"The column {names[at]!r:.60} looks like the items' ids, not a model's scores. Make it the "
                "index or the groups, or leave it out. If it is a model, rename it.",
                code="ambiguous",
            )
        is_counted[at] = _counts_rows(values[at])
    is_odd = _are_counts(values) | (may_be_shares and _exceed_shares(values))
    for code, is_stray, problem in (
        ("id_column", is_counted, "runs like row numbers. If it labels the items, "),
        (
            "odd_column",
            is_odd & ~is_counted,
            "lies apart from the others. Convert its units or, if it is no score, ",
        ),
    ):
        if found := [names[at] for at in np.flatnonzero(is_stray)]:
            advice = (
                leave_out(table, found) + ", or give it as " + option("weights") + " or " + option("groups")
            )
            advice += ". If it is a model, name it as the " + option("baseline") + "."
            note = doubt(code, f"{listed(found)} {problem}" + advice, no_candidate(found))
            yield note, np.flatnonzero(is_stray).tolist()


def _counts_rows(column: FloatArray) -> bool:
    """Whether whole numbers run one way with no repeat, or are consecutive in some order."""
    if len(column) < _FEWEST_COUNTED:
        return False
    steps = np.diff(column)
    return bool((steps > 0).all() or (steps < 0).all() or (np.diff(np.sort(column)) == 1).all())
