"""Row labels as dates, however they are written, so that every check on dates applies to them."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core import InputError, Note
from rademacher._tables.spelling import DATE, DATE_NAME

if TYPE_CHECKING:
    import pandas as pd

_PLAIN_FORMS = ("YYYYMM", "YYYYMMDD")  # the others may as well count rows, unless their name says dates
_ADVICE = "Convert the labels with pandas.to_datetime and a format."


def as_dates(labels: "pd.Index[Any] | None", what: str, notes: list[Note]) -> "pd.Index[Any] | None":
    """Labels that are no dates stay as they are. Dates that can be read in two ways are refused."""
    import pandas as pd

    if labels is None or labels.dtype.kind == "M" or labels.nlevels > 1:
        return labels
    column, name = pd.Series(np.asarray(labels)), str(labels.name)
    if (numbers := pd.to_numeric(column, errors="coerce")).notna().all():
        stamps = _from_numbers(numbers, name)
    else:
        stamps = _from_text(column, what)
    if stamps is None:
        return labels
    message = f"The labels of {what} were read as dates: {column.iloc[0]} is {stamps.iloc[0]:%Y-%m-%d}."
    notes.append(Note("labels_as_dates", message))
    return pd.DatetimeIndex(stamps)


def _from_numbers(numbers: "pd.Series[Any]", name: str) -> "pd.Series[Any] | None":
    from rademacher._tables import dates

    form = dates.number_form(numbers.iloc[0])
    is_named = DATE_NAME.fullmatch(name) or (form == "years" and name.casefold() == "year")
    if form is None or not (form in _PLAIN_FORMS or is_named):
        return None
    stamps = dates.from_numbers(numbers, form)
    return None if stamps.hasnans else stamps


def _from_text(column: "pd.Series[Any]", what: str) -> "pd.Series[Any] | None":
    from rademacher._tables import dates
    from rademacher._tables.grid import Grid

    text = column.astype("str").str.strip()
    if 2 * text.str.fullmatch(DATE).sum() <= len(text):
        return None
    grid = Grid(frame=text.to_frame("labels"), source=what, row_word="row")
    try:
        stamps = dates.from_text(grid, "labels", None)
    except InputError as error:
        problem = re.sub(r" Give --dates.*", "", str(error))  # that flag is for files
        raise InputError(f"{problem} {_ADVICE}") from None
    if stamps.hasnans:
        raise InputError(f"Row {stamps.isna().argmax()} of {what} (counting from 0) has no date. Give it one.")
    return stamps.dt.tz_localize("UTC") if any(note.code == "utc" for note in grid.notes) else stamps
