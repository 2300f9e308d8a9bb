"""A frame, an array or nested lists as a checked table, without copying the numbers."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import InputError, option
from rademacher._core.arrays import as_matrix
from rademacher._core.calendar import spelt
from rademacher._core.phrases import counted, quoted
from rademacher._core.table import Table
from rademacher._tables.cells import checks, dates
from rademacher._tables.grid import TEXT, Column, Grid
from rademacher._tables.names import DATE_NAME
from rademacher._tables.options import Reading, each
from rademacher._tables.record import recorded_notes, recorded_statement
from rademacher._tables.reshaping import may_need_reshaping, reshaped
from rademacher._tables.roles.doubts import with_doubts
from rademacher._tables.shaping.assembly import Purpose
from rademacher._tables.source import fault

DATE_KINDS = ("datetime64", "datetime", "date", "period")


def as_table(data: Any, source: str, not_na: object, *, series: bool, missing: bool = False) -> Table:
    """The columns of a table of `series` may have gaps, and its rows are put in order of date.

    Other rows are items, whose cells may be `missing`.
    """
    if isinstance(data, Table):
        return data
    record, reading = getattr(data, "attrs", {}), reading_of(data, not_na)
    frame = frame_to_reshape(data, source) if series else None
    if frame is not None and (table := reshaped(frame, source, reading, Purpose(missing=True))):
        return table
    numbers, labels = _taken_apart(data, source)
    matrix = as_matrix(numbers, source)
    names = matrix.names or list(map(str, range(matrix.values.shape[1])))
    cells = pd.DataFrame(matrix.values, columns=names, copy=False)
    grid = Grid(frame=cells, source=source, row_word="row", is_file=False, are_items=not series)
    grid.notes += recorded_notes(record)
    if labels is not None and not isinstance(labels, pd.MultiIndex):
        column = pd.Series(as_stamps(labels), name=labels.name or "index")
        if column.dtype.kind != "M":
            column = as_dates(grid, column) if series else _as_dates_if_plain(grid, column)
        if series and column.dtype.kind == "M":
            checks.require_labels(grid, column)
        labels = pd.Index(column)
    values = checks.checked_numbers(grid, matrix.values, names, reading, missing=series or missing)
    frame, rows = pd.DataFrame(values, labels, names, copy=False), np.arange(len(values))
    if series:
        frame, rows = checks.oldest_first(grid, frame, sort=True)
    notes = tuple(dict.fromkeys(grid.notes))
    return with_doubts(Table(frame, source, notes, rows, stated=recorded_statement(record)))


def reading_of(data: Any, not_na: object) -> Reading:
    return Reading(not_na=(*each(not_na), *each(getattr(data, "attrs", {}).get("not_na"))))


def frame_to_reshape(data: Any, source: str) -> pd.DataFrame | None:
    if not has_names(data) or (isinstance(data, Mapping) and not may_need_reshaping(data)):
        return None
    return data if isinstance(data, pd.DataFrame) else as_frame(data, source)


def _taken_apart(data: Any, source: str) -> tuple[Any, "pd.Index[Any] | None"]:
    """The cells, with NaN for every kind of gap, and the rows' labels. `as_matrix` refuses text."""
    if isinstance(data, np.ma.MaskedArray) and data.dtype.kind in "biuf":
        return np.ma.filled(data.astype(np.float64), np.nan), None
    if isinstance(data, list | tuple):
        return _with_nan(data), None
    if not has_names(data):
        return data, None
    frame = _with_labels_as_index(as_frame(data, source))
    kinds = set(frame.dtypes)
    if any(dtype.kind not in "biuf" for dtype in kinds):
        return frame.astype(object).where(frame.notna(), np.nan), frame.index
    is_plain = len(kinds) == 1 and isinstance(kinds.pop(), np.dtype)
    return frame if is_plain else frame.astype(float), frame.index


def has_names(data: Any) -> bool:
    return isinstance(data, Mapping | pd.Series | pd.DataFrame) or _is_polars(data)


def as_frame(data: Any, source: str) -> pd.DataFrame:
    if _is_polars(data):
        data = data if hasattr(data, "columns") else data.to_frame()
        data = {name: data[name].to_numpy() for name in data.columns}
    try:
        return pd.DataFrame(data, copy=False)
    except ValueError as error:
        raise fault(
            source, f"is not a table ({_uneven(data) or error}). Give each column one value a row", "bad_shape"
        ) from None


def _is_polars(data: Any) -> bool:
    return type(data).__module__.startswith("polars")


def _uneven(data: Any) -> str:
    columns = data.items() if isinstance(data, Mapping) else ()
    by_length = {len(column): name for name, column in columns if isinstance(column, Sized)}
    lengths = [f"{quoted(name)} has {counted(length, 'value')}" for length, name in by_length.items()]
    return " and ".join(lengths[:2]) if len(lengths) > 1 else ""


def _with_nan(cells: Any) -> Any:
    if isinstance(cells, list | tuple):
        return list(map(_with_nan, cells))
    return np.nan if cells is None else cells


def _with_labels_as_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Polars has no index, so there the first column holds the dates or the items' names."""
    if frame.shape[1] < 2 or not isinstance(frame.index, pd.RangeIndex):
        return frame
    dated = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind == "M"]
    column = frame.iloc[:, at := dated[0] if len(dated) == 1 else 0]
    kind = pd.api.types.infer_dtype(column)
    is_text = kind == "string" and pd.to_numeric(column, errors="coerce").isna().all()
    if kind in DATE_KINDS or is_text or _holds_numbered_dates(column):
        return frame.take(np.delete(np.arange(frame.shape[1]), at), axis=1).set_axis(pd.Index(column))
    return frame


def as_stamps(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    """Periods and Python's dates become pandas' own."""
    if isinstance(labels, pd.PeriodIndex):
        return labels.to_timestamp()
    if labels.inferred_type not in DATE_KINDS:
        return labels
    try:
        return pd.DatetimeIndex(labels)
    except (TypeError, ValueError):  # offsets that change with the season
        local = pd.DatetimeIndex([pd.Timestamp(label).tz_localize(None) for label in labels])
        return local if local.is_normalized else pd.to_datetime(labels, utc=True)


def _holds_numbered_dates(column: Column) -> bool:
    numbers = pd.to_numeric(column.iloc[:1], errors="coerce").astype(float)
    return bool(DATE_NAME.fullmatch(str(column.name)) and any(map(dates.number_form, numbers)))


def _as_dates_if_plain(grid: Grid, labels: Column) -> Column:
    """Items may have any names, so those that cannot be read as dates are no error."""
    if not (DATE_NAME.fullmatch(str(labels.name)) or isinstance(labels.iloc[0], str)):
        return labels
    try:
        return as_dates(grid, labels)
    except InputError:
        advice = "Convert them with pandas.to_datetime and a format, or give " + option("block")
        grid.doubt(
            "unread_dates",
            "The labels look like dates, but cannot all be read. " + advice + ".",
            "the dates could not be read",
        )
        return labels


def as_dates(grid: Grid, labels: Column) -> Column:
    """Other labels stay as they are. Most numbers may as well count rows, unless they are named for dates."""
    stamps, name = labels, str(labels.name)
    if (numbers := pd.to_numeric(labels, errors="coerce")).notna().all():
        form = dates.number_form(numbers.iloc[0]) or ""
        is_named = DATE_NAME.fullmatch(name) or (form, name.casefold()) == ("years", "year")
        if form.startswith("YYYY") or (form and is_named):
            stamps = labels if (found := dates.from_numbers(numbers, form)).hasnans else found
    elif dates.holds_dates(text := labels.astype(TEXT).str.strip()):
        stamps = dates.from_text(grid, text, None)
        stamps = stamps.dt.tz_localize("UTC") if any(note.code == "utc" for note in grid.notes) else stamps
    if (given := spelt(labels.iloc[0])) != (read := spelt(stamps.iloc[0])):
        grid.info("labels_as_dates", f"The labels were read as dates: {given} is {read}.")
    return stamps.rename(name)
