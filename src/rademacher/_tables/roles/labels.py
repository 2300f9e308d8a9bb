"""Which columns label or number the rows, their folds or their repeats, and so are not candidates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core.labels import Codes, places_within
from rademacher._tables.cells.text import is_whole, number_share, starts_as_numbers
from rademacher._tables.grid import Column, Grid, without
from rademacher._tables.names import (
    CALENDAR_NAME,
    COUNT_NAME,
    DATE_NAME,
    FOLD_LABEL,
    FOLD_NAME,
    GROUP_NAME,
    ID_NAME,
    REPEAT_LABEL,
    RUN_NAME,
    SEED_NAME,
    SOME_ID_NAME,
    UNNAMED,
    WEIGHT_NAME,
    counts_repeats,
    is_id_name,
    names_groups,
    names_rows,
    says_fold,
)
from rademacher._tables.roles.structure import Structure

_FEWEST_COUNTED = 5  # rows. Fewer may go 1, 2, 3 by chance


def label_columns(grid: Grid, names: list[str], *, features: bool) -> list[str]:
    """Those that label or number the rows. The one that makes the best index comes first."""
    texts = set(grid.names_of("O"))
    first_row, second_row = grid.row(0), grid.row(min(1, len(grid.frame) - 1))
    numbering = grid.first_name if grid.first_name in names and _only_row_numbers_would(grid) else None
    found = []
    for name in names:
        if name in texts:
            is_label = _labels_with_text(grid, name, features)
        elif names_rows(name):
            is_label = _labels_with_numbers(grid, name, features)
        else:
            starts_a_count = (first_row[name], second_row[name]) in ((0, 1), (1, 2))
            is_label = starts_a_count and len(grid.frame) >= _FEWEST_COUNTED and counts_rows(grid.frame[name])
            is_label = is_label or (name == numbering and not features)
        if is_label:
            found.append(name)

    def rank(name: str) -> tuple[bool, ...]:
        return not grid.frame[name].is_unique, name not in texts, counts_rows(grid.frame[name])

    return sorted(found, key=rank)


def holds_words(grid: Grid, name: str) -> bool:
    """As against numbers with a bad cell among them."""
    return name in grid.as_text or _are_words(grid.frame[name])


def _are_words(text: Column) -> bool:
    return number_share(text) < 0.5


def labels_among(grid: Grid, names: list[str]) -> list[str]:
    """Words, and numbers that are called labels."""
    numbers = without(names, grid.names_of("O"))
    return [name for name in without(names, numbers) if holds_words(grid, name)] + named_labels(grid, numbers)


def named_labels(grid: Grid, names: list[str]) -> list[str]:
    """Whole numbers that repeat, under a name such as `topic`, `week` or `store_id`."""

    def is_label(name: str) -> bool:
        column, is_sure = grid.frame[name], GROUP_NAME.fullmatch(name) and SOME_ID_NAME.fullmatch(name)
        return bool(
            is_whole(column.dropna()) and not column.is_unique and (is_sure or _is_beyond_0_and_1(column))
        )

    return [name for name in names if (names_groups(name) or numbers_periods(grid, name)) and is_label(name)]


def numbers_periods(grid: Grid, name: str) -> bool:
    if not (CALENDAR_NAME.fullmatch(name) or name.casefold() in ("date", "period", "ds", "cutoff")):
        return False
    return is_whole(column := grid.frame[name]) and _is_beyond_0_and_1(column) and not column.is_unique


def finest_periods(structure: Structure, names: list[str]) -> str | None:
    """Of the columns that number the rows' weeks or the like."""
    return max(
        (name for name in names if numbers_periods(structure.grid, name)), key=structure.count, default=None
    )


def named_weights(grid: Grid, names: list[str]) -> list[str]:
    """Under a name such as `weight`, or as whole numbers under one such as `n_tokens`."""

    def is_weight(name: str) -> bool:
        column = grid.frame[name]
        if column.dtype.kind not in "iuf" or column.hasnans or column.min() < 0:
            return False
        return bool(WEIGHT_NAME.fullmatch(name) or (is_whole(column) and _is_beyond_0_and_1(column)))

    return [
        name
        for name in names
        if (WEIGHT_NAME.fullmatch(name) or COUNT_NAME.fullmatch(name)) and is_weight(name)
    ]


def _is_beyond_0_and_1(column: Column) -> bool:
    """Or else it may be a model's scores, whatever it is called."""
    return bool(column.max() > 1)


def repeating_label(grid: Grid, names: list[str]) -> str | None:
    """Where no column tells all the rows apart, one that holds their folds or their items."""
    for name in names if len(names) > 1 else []:
        column = grid.frame[name]
        may_label = column.dtype.kind == "O" or (is_whole(column) and _is_beyond_0_and_1(column))
        if not may_label or column.hasnans:
            continue
        if (is_id_name(name) and not GROUP_NAME.fullmatch(name)) or names_folds(name, column):
            return name
    return None


def calendar_columns(grid: Grid, names: list[str]) -> list[str]:
    """Those such as year and month that say again, in numbers, what the dates say."""
    found = [name for name in names if CALENDAR_NAME.fullmatch(name)]
    return [name for name in found if is_whole(grid.frame[name]) and _is_beyond_0_and_1(grid.frame[name])]


def _only_row_numbers_would(grid: Grid) -> bool:
    """Whether the first column runs one way in whole numbers, as 101, 102, 105 does, unlike the next.

    A table may be sorted by a candidate, whose values then reach into those of the next.
    """

    def is_numbering(column: Column) -> bool:
        is_ordered = column.is_monotonic_increasing or column.is_monotonic_decreasing
        return is_whole(column) and is_ordered and column.is_unique and column.min() >= 0

    found = [is_numbering(column) for _, column in grid.frame.iloc[:, :2].items()]
    if len(grid.frame) <= _FEWEST_COUNTED or found != [True, False]:
        return False
    first, second = grid.frame.iloc[:, 0], grid.frame.iloc[:, 1]
    if second.dtype.kind not in "iuf" or names_rows(str(second.name)):
        return True
    return not (first[first > 1].min() <= second.max() and second.min() <= first.max())


def counts_rows(column: Column) -> bool:
    """Whether it goes 0, 1, 2, … or 1, 2, 3, …"""
    if column.dtype.kind not in "iuf" or column.iloc[0] not in (0, 1):
        return False
    return bool(
        column.iloc[-1] == int(column.iloc[0]) + len(column) - 1 and (np.diff(column.to_numpy()) == 1).all()
    )


def _labels_with_text(grid: Grid, name: str, features: bool) -> bool:
    text = grid.frame[name]
    if UNNAMED.fullmatch(name):
        return name == grid.first_name or (text.is_unique and not text.hasnans and _are_words(text))
    if name in grid.as_text and names_rows(name) and text.is_unique:
        return True
    if name.casefold() == "id" or (not features and (ID_NAME.fullmatch(name) or DATE_NAME.fullmatch(name))):
        return True
    is_placed = name == grid.first_name or names_rows(name)
    if features:
        # Sentences that all differ are what a text model reads.
        are_names = is_placed and text.is_unique and len(text) > 2 and text.str.count(" ").mean() < 1
        return are_names and _are_words(text)
    if not _are_words(text) or (not is_placed and starts_as_numbers(text)):
        return False
    return text.is_unique or (name == grid.first_name and 2 * text.nunique() > len(text))


def _labels_with_numbers(grid: Grid, name: str, features: bool) -> bool:
    column = grid.frame[name].dropna()
    if column.empty or column.dtype.kind == "M":
        return False
    is_rising = column.is_unique and column.is_monotonic_increasing
    if DATE_NAME.fullmatch(name):
        return (is_whole(column) or is_rising) and (not features or column.is_unique)
    if not (is_whole(column) and column.min() >= 0):
        return not features and name.casefold() == "time" and is_rising and len(column) >= _FEWEST_COUNTED
    if UNNAMED.fullmatch(name):
        return column.is_unique or (name == grid.first_name and _is_beyond_0_and_1(column))
    if ID_NAME.fullmatch(name):
        return column.is_unique or (_is_beyond_0_and_1(column) and (not features or name.casefold() == "id"))
    if is_id_name(name) or name.casefold() == "index":
        return column.is_unique and len(column) > 2
    is_ordered = is_rising or (column.is_unique and column.is_monotonic_decreasing)
    return len(column) > 2 and (counts_rows(column) if features else is_ordered)


def names_folds(name: object, labels: "Column | pd.Index[Any]") -> bool:
    """By the name over them or by their own spelling. A `split` in words is more often train or test."""
    is_text = labels.dtype.kind == "O"
    if FOLD_NAME.fullmatch(str(name)) and not (is_text and str(name).casefold() == "split"):
        return True
    return is_text and all(FOLD_LABEL.fullmatch(str(label)) for label in labels)


def holds_seeds(name: str, column: Column) -> bool:
    """A `run` may as well be a model, or name one, unless it tells every row apart."""
    if not RUN_NAME.fullmatch(name) or not (column.dtype.kind == "O" or is_whole(column.dropna())):
        return False
    if column.is_unique or not SEED_NAME.fullmatch(name):
        return column.is_unique
    if column.dtype.kind == "O" or _is_beyond_0_and_1(column):
        return True
    return bool(column.is_monotonic_increasing or column.diff().iloc[1:].all())  # unlike scores of 0 and 1


def names_repeats(name: object, labels: "Column | pd.Index[Any]") -> bool:
    """By the name over them or by their own spelling."""
    is_spelt_so = labels.dtype.kind == "O" and all(REPEAT_LABEL.fullmatch(str(label)) for label in labels)
    return counts_repeats(str(name)) or is_spelt_so


def are_folds(labels: "pd.Index[Any]") -> bool:
    return any(names_folds(name, labels.get_level_values(at)) for at, name in enumerate(labels.names))


def fold_columns(grid: Grid, scores: list[str]) -> list[str]:
    """A `split` of 0 and 1 may be a model's scores."""
    names = [name for name in scores if FOLD_NAME.fullmatch(name) and is_whole(grid.frame[name])]
    return [name for name in names if says_fold(name) or _is_beyond_0_and_1(grid.frame[name])]


def repeat_columns(grid: Grid, used: Sequence[str]) -> list[str]:
    """Of a table whose scores are in one column, so that a name is sign enough."""
    others, texts = without(grid.names, used), set(grid.names_of("O"))
    may_be_folds = [name for name in others if name in texts or FOLD_NAME.fullmatch(name)]
    folds = [name for name in may_be_folds if names_folds(name, grid.frame[name])]
    spelt = [name for name in may_be_folds if names_repeats(name, grid.frame[name])]
    return [name for name in others if counts_repeats(name) or name in folds or name in spelt]


def counter_levels(structure: Structure, levels: list[str]) -> list[str]:
    """An index of (question, sample) labels the items by its questions. A sample_id may be the item's."""
    found = [name for name in levels if counts_repeats(name) and not is_id_name(name)]
    if not found and len(levels) > 1:
        *outer, inner = levels
        is_count = _counts_within(structure.grid.frame[inner], structure.codes(*outer))
        found = [inner] if is_count and numbers_repeats(structure, inner, outer) else []
    return found if len(found) < len(levels) else []


def numbers_repeats(structure: Structure, name: str, item: Sequence[str]) -> bool:
    """Items outnumber their repeats, unless its name says what it is. A topic may well number its items."""
    is_plausible = counts_repeats(name) or structure.count(*item) > structure.count(name)
    return is_plausible and structure.sorts_rows(name) and structure.are_unique(*item, name)


def counter_columns(grid: Grid, scores: list[str], units: Codes, *, are_folds: bool) -> list[str]:
    """Those that number the rows within each item, fold or group."""
    if not (are_folds or np.bincount(units).max() > 1):
        return []

    def is_counter(name: str) -> bool:
        column = grid.frame[name]
        if not counts_repeats(name):
            return _is_beyond_0_and_1(column) and (_counts_within(column, units) or _fills(column, units))
        if not is_whole(column) or not pd.MultiIndex.from_arrays([units, column]).is_unique:
            return False
        uses = column.value_counts()
        # Every repeat has the same number of folds. One item met twice proves little about a 0/1 column.
        return bool(uses.min() == uses.max() > 1 or (not are_folds and _is_beyond_0_and_1(column)))

    return list(filter(is_counter, scores))


def _fills(column: Column, units: Codes) -> bool:
    """Whether each of several units has each of the same several whole numbers once."""
    sizes = np.bincount(units)
    if not (1 < sizes.min() == sizes.max() < len(units) and is_whole(column)):
        return False
    return column.nunique() == sizes[0] and pd.MultiIndex.from_arrays([units, column]).is_unique


def _counts_within(column: Column, units: Codes) -> bool:
    """Whether it goes 0, 1, 2, … or 1, 2, 3, … in every unit."""
    if column.dtype.kind not in "iuf" or column.iloc[0] not in (0, 1):
        return False
    return bool((column == column.iloc[0] + places_within(units)).all())
