"""Rows that are folds of cross-validation, or repeats of one item, and the columns that only count them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import calendar, info
from rademacher._core.phrases import listed
from rademacher._core.table import Table
from rademacher._tables.cells.numbers import is_whole
from rademacher._tables.grid import Column
from rademacher._tables.names import FOLD_LABEL, FOLD_NAME, REPEAT_NAME, is_id_name
from rademacher._tables.roles.doubts import DOUBT_CODES, with_doubts


def names_folds(name: object, labels: "Column | pd.Index[Any]") -> bool:
    """By the name over them or by their own spelling. A `split` in words is more often train or test."""
    is_text = labels.dtype.kind == "O"
    if FOLD_NAME.fullmatch(str(name)) and not (is_text and str(name).casefold() == "split"):
        return True
    return is_text and all(FOLD_LABEL.fullmatch(str(label)) for label in labels)


def are_folds(labels: "pd.Index[Any]") -> bool:
    return any(names_folds(name, labels.get_level_values(at)) for at, name in enumerate(labels.names))


def item_labels(table: Table) -> "pd.Index[Any] | None":
    """An index of (question, sample) labels the items by its questions, and (date, shop) by its dates."""
    labels = table.labels
    if not isinstance(labels, pd.MultiIndex):
        return labels
    levels = [labels.get_level_values(at) for at in range(labels.nlevels)]
    if dated := [level for level in levels if calendar.is_dated(level)]:
        return dated[0]
    names = list(map(str, labels.names))  # a sample_id may as well be the item's
    numbering = [at for at, name in enumerate(names) if REPEAT_NAME.fullmatch(name) and not is_id_name(name)]
    if (
        not numbering
        and labels.nlevels > 1
        and (outer := labels.droplevel(-1)).nunique() > levels[-1].nunique()
    ):
        numbering = [-1] * _counts_within(pd.Series(levels[-1]), outer.factorize(use_na_sentinel=False)[0])
    return labels.droplevel(numbering) if len(numbering) < labels.nlevels else labels


def without_fold_columns(table: Table) -> tuple[Table, bool]:
    """A column of fold numbers is no candidate. Also gives whether anything labels the rows as folds."""
    frame = table.frame
    names = [name for name in frame.columns if FOLD_NAME.fullmatch(name) and is_whole(frame[name])]
    names = [name for name in names if says_fold(name) or frame[name].max() > 1]  # or it holds 0/1 scores
    # A file's reader leaves out a column that goes 1, 2, 3, or that holds words.
    unused = [name for name in table.order if name not in frame.columns and says_fold(name)]
    if table.labels is None and names:
        frame = frame.set_axis(pd.Index(frame[names[0]]))
    return _without(replace(table, frame=frame), names), bool(names or unused) or are_folds(frame.index)


def says_fold(name: object) -> bool:
    return isinstance(name, str) and "fold" in name.casefold() and bool(FOLD_NAME.fullmatch(name))


def without_counters(table: Table, units: NDArray[np.intp], *, are_folds: bool) -> Table:
    return _without(table, _counters(table.frame, units, are_folds=are_folds))


def _counters(frame: pd.DataFrame, units: NDArray[np.intp], *, are_folds: bool) -> list[str]:
    """The columns that number the rows within each item, fold or group."""
    has_repeats = np.bincount(units).max() > 1
    if not (has_repeats or are_folds):
        return []

    def is_counter(name: str, column: Column) -> bool:
        if not REPEAT_NAME.fullmatch(name):
            return column.max() > 1 and _counts_within(column, units)
        if not is_whole(column) or not pd.MultiIndex.from_arrays([units, column]).is_unique:
            return False
        uses = column.value_counts()
        # Every repeat has the same number of folds. One item met twice proves little about a 0/1 column.
        return bool(uses.min() == uses.max() > 1 or (not are_folds and column.max() > 1))

    return [str(name) for name, column in frame.items() if is_counter(str(name), column)]


def _counts_within(column: Column, units: NDArray[np.intp]) -> bool:
    """Whether it goes 0, 1, 2, … or 1, 2, 3, … in every unit."""
    if column.dtype.kind not in "iuf" or column.iloc[0] not in (0, 1):
        return False
    return bool((column == column.iloc[0] + pd.Series(units).groupby(units).cumcount().to_numpy()).all())


def _without(table: Table, names: list[str]) -> Table:
    if not 0 < len(names) < table.frame.shape[1]:
        return table
    note = info("row_labels", f"Left out, as numbering the folds or repeats: {listed(names, 6)}.")
    table = replace(table, frame=table.frame.drop(columns=names), notes=(*table.notes, note))
    return with_doubts(table) if any(note.code in DOUBT_CODES for note in table.notes) else table
