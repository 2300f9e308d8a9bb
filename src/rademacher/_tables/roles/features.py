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
from rademacher._tables.cells.text import holds_dates, tidy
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
    return RowDates(places, name, _panel_series(X, places) if places.max() + 1 < len(places) else None)


def _places(column: Column) -> Codes | None:
    if column.dtype.kind not in "mM":
        name = str(column.name)
        grid = Grid(frame=column.to_frame(), source="X", row_word="row", is_file=False, levels=[name])
        tidy(grid, Reading())
        stamps = as_dates(grid, name, None, features=True, given=name.casefold() == "year")
        column = column if stamps is None else stamps
    if column.dtype.kind not in "mM":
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
    columns = list(_columns(X))
    if groups is not None and np.ndim(groups) == 1:
        columns.append(pd.Series(groups, name=getattr(groups, "name", None) or "groups"))
    for column in columns:
        is_named = bool(DATE_NAME.fullmatch(str(column.name)))
        if is_named or column.dtype.kind in "MO":
            labels = _plain(pd.Index(column))
            is_text = labels.inferred_type == "string"
            if is_named or labels.inferred_type in DATE_KINDS or (is_text and holds_dates(column.astype(TEXT))):
                yield labels, False


def _panel_series(X: Any, dates: Codes) -> Codes | None:
    """A level of the index, or a column, that no date holds twice.

    A column has to fill at least half of its table with the dates, or it may be any label with many values.
    """
    n, n_dates, found = len(dates), int(dates.max()) + 1, []
    suspects = [(level, n / 2) for level in _levels(X)]
    suspects += [(pd.Index(column), 2 * n / n_dates) for column in _columns(X) if column.dtype.kind in "iuO"]
    for labels, most_values in suspects:
        with suppress(TypeError):  # cells such as lists
            codes = pd.factorize(labels, use_na_sentinel=False)[0]
            if codes.max() < min(most_values, n / 2) and len(np.unique(codes * n_dates + dates)) == n:
                found.append(codes)
    return min(found, key=np.max, default=None)


def _levels(data: Any) -> Iterator["pd.Index[Any]"]:
    if isinstance(data, pd.Series | pd.DataFrame) and not isinstance(data.index, pd.RangeIndex):
        yield from (_plain(data.index.get_level_values(level)) for level in range(data.index.nlevels))


def _columns(X: Any) -> Iterator[Column]:
    if has_names(X) and hasattr(X, "columns"):
        yield from (column for _, column in as_frame(X, "X").items())


def _plain(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    is_categorical = isinstance(labels, pd.CategoricalIndex)
    return pd.Index(np.asarray(labels), name=labels.name) if is_categorical else labels
