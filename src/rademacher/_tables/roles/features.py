"""The dates of a model's rows, and the series that they belong to. The model gets every column all the same."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rademacher._core import InputError, option
from rademacher._core.labels import Codes, is_monotone
from rademacher._core.messages import words_of
from rademacher._core.phrases import quoted
from rademacher._tables.cells.text import holds_dates, is_whole, tidy
from rademacher._tables.formats.frames import DATE_KINDS, as_frame, as_stamps, has_names
from rademacher._tables.grid import TEXT, Column, Grid
from rademacher._tables.names import DATE_NAME, NOT_OF_THE_ROW
from rademacher._tables.options import Reading
from rademacher._tables.roles.dates import as_dates

_OR_ELSE = " If the rows are no time series, give " + option("independent", True) + "."


class RowDates(NamedTuple):
    places: Codes  # of each row among the distinct dates
    name: str
    series: Codes | None  # each row's shop, asset or the like, if dates repeat and the frame shows it


def row_dates(X: Any, y: Any, groups: Any = None) -> RowDates | None:
    """None if the rows have none, or all have the same. Of several, those that the rows are sorted by win."""
    found = []
    for labels, names_rows in _suspects(X, y, groups):
        name = "index" if labels.name is None else str(labels.name)
        try:
            places = None if NOT_OF_THE_ROW.search(name) else _places(pd.Series(as_stamps(labels), name=name))
        except InputError as error:
            # As in a file, a column of dates with gaps or words in it is one more feature.
            if names_rows or name.casefold() == "date":
                raise InputError(words_of(error) + _OR_ELSE, code=error.code) from None
            continue
        if places is not None and places.any():
            found.append((places, name))
    if not found:
        return None
    places, name = max(found, key=lambda dates: is_monotone(dates[0]))
    return RowDates(places, name, panel_series(X, y, places))


def possible_dates(X: Any, y: Any, groups: Any) -> Iterator[RowDates]:
    """The groups, and levels of an index that repeat whole numbers. They may as well be sites or subjects."""
    suspects = [level for data in (X, y) for level in _levels(data) if level.dtype.kind in "iu"]
    for labels in [*map(pd.Index, _groups(groups)), *suspects]:
        places = pd.factorize(labels, sort=labels.dtype.kind in "iuf")[0]
        if 0 <= places.min() < places.max() < len(places) - 1:
            yield RowDates(
                places, "index" if labels.name is None else str(labels.name), panel_series(X, y, places)
            )


def _places(column: Column) -> Codes | None:
    if column.dtype.kind not in "mM":
        name = str(column.name)
        grid = Grid(frame=column.to_frame(), source="X", row_word="row", is_file=False, levels=[name])
        tidy(grid, Reading())
        stamps = as_dates(grid, name, None, features=True, given=name.casefold() == "year")
        column = column if stamps is None else stamps
    counts_periods = column.dtype.kind in "iu" and str(column.name).casefold() == "date"
    if column.dtype.kind not in "mM" and not counts_periods:
        return pd.factorize(column)[0] if _are_unread_dates(column) else None
    places = pd.factorize(column, sort=True)[0]
    if places.min() < 0:
        raise InputError(
            f"The date in {quoted(column.name)} at row {places.argmin()} (counting from 0) is missing. "
            "Fill it in or leave out the row.",
            code="bad_value",
        )
    return places


def _are_unread_dates(column: Column) -> bool:
    """In a form such as "3 janv. 2000". The rows are still a time series, in the order given."""
    is_text = bool(DATE_NAME.fullmatch(str(column.name))) and pd.api.types.infer_dtype(column) == "string"
    return is_text and not column.hasnans and bool(column.str.contains("[0-9]").all())


def _suspects(X: Any, y: Any, groups: Any) -> Iterator[tuple["pd.Index[Any]", bool]]:
    """Each with whether it names the rows, as an index does."""
    yield from ((level, True) for data in (X, y) for level in _levels(data))
    for column in [*_columns(X), *_groups(groups)]:
        is_named = bool(DATE_NAME.fullmatch(str(column.name)))
        if is_named or column.dtype.kind in "MO":
            labels = _plain(pd.Index(column))
            is_text = labels.inferred_type == "string"
            if is_named or labels.inferred_type in DATE_KINDS or (is_text and holds_dates(column.astype(TEXT))):
                yield labels, False
    # Whole numbers such as 202001, if their form shows it.
    yield from ((pd.Index(column), False) for column in _groups(groups) if column.dtype.kind in "iu")


def _groups(groups: Any) -> list[Column]:
    if groups is None or np.shape(groups)[1:] not in ((), (1,)):
        return []
    if np.ndim(groups) == 2:
        groups = as_frame(groups, "groups").iloc[:, 0] if has_names(groups) else np.ravel(groups)
    column = pd.Series(groups, name=getattr(groups, "name", None) or "groups")
    # A column taken from an array of features holds even 202001 as a float.
    return [column.astype(np.int64) if column.dtype.kind == "f" and is_whole(column) else column]


def panel_series(X: Any, y: Any, dates: Codes) -> Codes | None:
    """A level of an index, or a column, that no date holds twice. Names come before numbers.

    Most of a column's labels must be there again on the next date, or it may be any label with many values.
    """
    n, n_dates, found = len(dates), int(dates.max()) + 1, []
    if n_dates == n:
        return None
    suspects = [(level, True) for data in (X, y) for level in _levels(data)]
    suspects += [(pd.Index(column), False) for column in _columns(X) if _may_name_series(column)]
    for labels, is_level in suspects:
        with suppress(TypeError):  # cells such as lists
            codes = pd.factorize(labels, use_na_sentinel=False)[0]
            cells = np.unique(codes * (n_dates + 1) + dates)
            recurs = is_level or 2 * n > (codes.max() + 1) * n_dates or 2 * (np.diff(cells) == 1).sum() > n
            if len(cells) == n and codes.max() < n / 2 and recurs:
                found.append(((not is_level, labels.dtype.kind != "O", codes.max()), codes))
    return min(found, key=lambda each: each[0])[1] if found else None


def _may_name_series(column: Column) -> bool:
    """A rank within the date would pass every other test."""
    is_number = column.dtype.kind in "iuf" and "rank" not in str(column.name).casefold()
    return column.dtype.kind == "O" or (is_number and is_whole(column))


def _levels(data: Any) -> Iterator["pd.Index[Any]"]:
    if isinstance(data, pd.Series | pd.DataFrame) and not isinstance(data.index, pd.RangeIndex):
        yield from (_plain(data.index.get_level_values(level)) for level in range(data.index.nlevels))


def _columns(X: Any) -> Iterator[Column]:
    if has_names(X) and hasattr(X, "columns"):
        yield from (column for _, column in as_frame(X, "X").items())


def _plain(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    is_categorical = isinstance(labels, pd.CategoricalIndex)
    return pd.Index(np.asarray(labels), name=labels.name) if is_categorical else labels
