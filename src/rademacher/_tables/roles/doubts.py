"""Columns that count as candidates and may be none. The verdict names them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray, Note, doubt, option
from rademacher._core.messages import either
from rademacher._core.phrases import listed, no_candidate, quoted
from rademacher._core.table import Table
from rademacher._tables.cells.spelling import TOTAL, Kind, kind_of
from rademacher._tables.names import CANDIDATE_NAME, MODEL_NAME
from rademacher._tables.source import fault

DOUBT_CODES = ("maybe_transposed", "summary_column", "possible_labels")
_SAMPLED_ROWS = 50
_SUMMARY_COLUMN = re.compile(rf"{TOTAL}|(?i:sum|mean|average|avg|overall)")
_ABOUT_A_MODEL = re.compile(
    rf"(?:{_SUMMARY_COLUMN.pattern}|(?i:rank|size|#? ?param(eter)?s|std|stderr|cost|latency))(?![a-zA-Z])"
)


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


def odd_items(values: FloatArray, names: list[str]) -> list[str]:
    """Of the columns of a table that has a row for each candidate, those that may describe the candidates."""
    counts = _columns_of_counts(values)
    beyond_shares = np.flatnonzero(((values < 0) | (values > 1)).any(axis=0)).tolist()
    odd = {at for found in (counts, beyond_shares) if 2 * len(found) <= len(names) for at in found}
    return [name for at, name in enumerate(names) if at in odd or _ABOUT_A_MODEL.match(name)]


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
    if len(names) > 1 and (found := list(filter(_SUMMARY_COLUMN.fullmatch, names))):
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
