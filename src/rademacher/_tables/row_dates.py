"""The dates of a model's rows, wherever a frame keeps them."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from rademacher._core import InputError, option
from rademacher._core.labels import Codes
from rademacher._core.messages import words_of
from rademacher._core.phrases import quoted
from rademacher._tables.frames import _DATE_KINDS, _as_dates, _as_stamps, as_frame, has_names
from rademacher._tables.grid import Column, Grid
from rademacher._tables.spelling import DATE_NAME

_OR_ELSE = " If the rows are no time series, give " + option("independent", True) + "."


def row_dates(X: Any, y: Any) -> Codes | None:
    """Each row's place among the distinct dates, or None if the rows have none, or all have the same."""
    for labels in _suspects(X, y):
        column = pd.Series(_as_stamps(labels), name=labels.name or "index")
        if column.dtype.kind != "M":
            grid = Grid(frame=column.to_frame(), source="X", row_word="row", is_file=False)
            try:
                column = _as_dates(grid, column)
            except InputError as error:
                raise InputError(words_of(error) + _OR_ELSE, code=error.code) from None
        if column.dtype.kind == "M" and column.nunique() > 1:
            places = pd.factorize(column, sort=True)[0]
            if places.min() < 0:
                raise InputError(
                    f"The date in {quoted(column.name)} at row {places.argmin()} (counting from 0) is missing. "
                    "Fill it in or leave out the row." + _OR_ELSE,
                    code="bad_value",
                )
            return places
        if _are_unread_dates(column):
            return pd.factorize(column)[0]
    return None


def _are_unread_dates(column: Column) -> bool:
    """In a form such as "3 janv. 2000". The rows are still a time series, in the order given."""
    is_text = bool(DATE_NAME.fullmatch(str(column.name))) and pd.api.types.infer_dtype(column) == "string"
    return (
        is_text
        and column.nunique() > 1
        and bool(column.str.contains("[0-9]", na=False).all())
        and not column.hasnans
    )


def _suspects(X: Any, y: Any) -> Iterator["pd.Index[Any]"]:
    """As in a file, a column of dates with gaps is one more feature."""
    for data in (X, y):
        if isinstance(data, pd.Series | pd.DataFrame) and not isinstance(data.index, pd.RangeIndex):
            yield from map(data.index.get_level_values, range(data.index.nlevels))
    if has_names(X) and hasattr(X, "columns"):
        frame = as_frame(X, "X")
        for at, (name, dtype) in enumerate(frame.dtypes.items()):
            is_named = bool(DATE_NAME.fullmatch(str(name)))
            if is_named or dtype.kind in "MO":
                labels = pd.Index(frame.iloc[:, at])
                if (is_named or labels.inferred_type in _DATE_KINDS) and not labels.hasnans:
                    yield labels
