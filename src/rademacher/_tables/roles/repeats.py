"""Which columns number the folds of cross-validation, or the repeats of an item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core.labels import Codes
from rademacher._tables.cells.numbers import is_whole
from rademacher._tables.grid import Column, Grid
from rademacher._tables.names import FOLD_LABEL, FOLD_NAME, REPEAT_NAME, counts_repeats, is_id_name, says_fold


def names_folds(name: object, labels: "Column | pd.Index[Any]") -> bool:
    """By the name over them or by their own spelling. A `split` in words is more often train or test."""
    is_text = labels.dtype.kind == "O"
    if FOLD_NAME.fullmatch(str(name)) and not (is_text and str(name).casefold() == "split"):
        return True
    return is_text and all(FOLD_LABEL.fullmatch(str(label)) for label in labels)


def are_folds(labels: "pd.Index[Any]") -> bool:
    return any(names_folds(name, labels.get_level_values(at)) for at, name in enumerate(labels.names))


def fold_columns(grid: Grid, scores: list[str]) -> list[str]:
    """A `split` of 0 and 1 may be a model's scores."""
    names = [name for name in scores if FOLD_NAME.fullmatch(name) and is_whole(grid.frame[name])]
    return [name for name in names if says_fold(name) or grid.frame[name].max() > 1]


def repeat_columns(grid: Grid, used: Sequence[str]) -> list[str]:
    """Of a table whose scores are in one column, so that a name is sign enough."""
    others = [name for name in grid.names if name not in used]
    return [name for name in others if counts_repeats(name) or names_folds(name, grid.frame[name])]


def counter_levels(grid: Grid, levels: list[str]) -> list[str]:
    """An index of (question, sample) labels the items by its questions. A sample_id may be the item's."""
    found = [name for name in levels if REPEAT_NAME.fullmatch(name) and not is_id_name(name)]
    if not found and len(levels) > 1:
        outer, inner = joint_codes(grid, levels[:-1]), grid.frame[levels[-1]]
        found = levels[-1:] if outer.max() + 1 > inner.nunique() and _counts_within(inner, outer) else []
    return found if len(found) < len(levels) else []


def counter_columns(grid: Grid, scores: list[str], units: Codes, *, are_folds: bool) -> list[str]:
    """Those that number the rows within each item, fold or group."""
    if not (are_folds or np.bincount(units).max() > 1):
        return []

    def is_counter(name: str) -> bool:
        column = grid.frame[name]
        if not REPEAT_NAME.fullmatch(name):
            return column.max() > 1 and _counts_within(column, units)
        if not is_whole(column) or not pd.MultiIndex.from_arrays([units, column]).is_unique:
            return False
        uses = column.value_counts()
        # Every repeat has the same number of folds. One item met twice proves little about a 0/1 column.
        return bool(uses.min() == uses.max() > 1 or (not are_folds and column.max() > 1))

    return list(filter(is_counter, scores))


def joint_codes(grid: Grid, names: Sequence[str], within: Codes | None = None) -> Codes:
    """One code for each mix of these columns, and of any codes that they lie `within`, in the order met."""
    codes = np.zeros(len(grid.frame), np.intp) if within is None else within
    for name in names:
        own, labels = pd.factorize(grid.frame[name], use_na_sentinel=False)
        codes = pd.factorize(codes * len(labels) + own)[0]
    return codes


def _counts_within(column: Column, units: Codes) -> bool:
    """Whether it goes 0, 1, 2, … or 1, 2, 3, … in every unit."""
    if column.dtype.kind not in "iuf" or column.iloc[0] not in (0, 1):
        return False
    return bool((column == column.iloc[0] + pd.Series(units).groupby(units).cumcount().to_numpy()).all())
