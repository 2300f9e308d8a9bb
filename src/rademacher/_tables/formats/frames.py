"""A frame, an array or nested lists as a grid. No numbers are copied."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import fault
from rademacher._core.arrays import as_matrix
from rademacher._core.phrases import counted, quoted
from rademacher._tables.cells.classes import is_text
from rademacher._tables.cells.text import missing_words, parse_numbers, tidy
from rademacher._tables.exports.known import exports_with_keys
from rademacher._tables.grid import PANDAS, Column, Grid, without
from rademacher._tables.names import CANDIDATE_NAME, is_id_name
from rademacher._tables.options import Needs, Purpose, Reading

DATE_KINDS = ("datetime64", "datetime", "date", "period")
_NO_COPY: dict[str, Any] = {"copy": False} if PANDAS < (3, 0) else {}
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")


def frame_grid(data: Any, source: str, reading: Reading, purpose: Purpose) -> Grid:
    frame = as_frame(data, source) if has_names(data) or is_text(purpose.truth) else _of_numbers(data, source)
    grid = _as_grid(frame, source)
    if not (isinstance(data, Mapping) or hasattr(data, "columns")):  # it has no header to go by
        grid.candidates = frozenset(without(grid.names, grid.levels))
    for name in without(grid.present([*purpose.aside, *purpose.known]), grid.levels):
        grid.originals[name] = frame.iloc[:, _names(frame).index(name)].reset_index(drop=True)
    _settle_cells(grid, reading, purpose)
    return grid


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


def _of_numbers(data: Any, source: str) -> pd.DataFrame:
    """What has no names holds numbers alone, with None or a mask for a gap."""
    if isinstance(data, np.ma.MaskedArray) and data.dtype.kind in "biuf":
        data = np.ma.filled(data.astype(np.float64), np.nan)
    matrix = as_matrix(_with_nan(data) if isinstance(data, list | tuple) else data, source)
    return pd.DataFrame(matrix.values, columns=matrix.names and pd.Index(matrix.names), copy=False)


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


def _as_grid(frame: pd.DataFrame, source: str) -> Grid:
    """The index comes first, as it would in a file, unless it holds no more than row numbers."""
    if frame.empty:
        as_matrix(frame, source)  # which says what it lacks
    cells, dtypes = frame.copy(deep=False), set(frame.dtypes)
    if dtypes == {np.dtype(bool)}:
        cells = frame.astype(np.int8)
    elif dtypes == {pd.Float64Dtype()}:  # at once, since there may be thousands of columns
        cells = pd.DataFrame(frame.to_numpy(float, na_value=np.nan), copy=False)
    cells.index, cells.columns, cells.attrs = (
        pd.RangeIndex(len(frame)),
        pd.Index(_names(frame), dtype=object),
        {},
    )
    grid = Grid(frame=cells, source=source, row_word="row", is_file=False, typed=True)
    index = frame.index
    if index.name is None and index.equals(cells.index):
        return grid
    for at, title in enumerate(index.names):
        name = str(title)
        if title is None or name in cells.columns or name in grid.originals:
            name = f"(index {at})" if index.nlevels > 1 else "(index)"
        grid.originals[name] = pd.Series(as_stamps(index.get_level_values(at)), name=title)
    grid.levels, levels = list(grid.originals), pd.DataFrame(grid.originals)
    are_row_numbers = index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"
    grid.frame = pd.concat([cells, levels] if are_row_numbers else [levels, cells], axis=1, **_NO_COPY)
    return grid


def _names(frame: pd.DataFrame) -> list[str]:
    """An export with several rows of names is known by each column's names joined, as in its file."""
    names = frame.columns.tolist()
    if frame.columns.nlevels > 1:
        joined = [" ".join(map(str, name)).strip() for name in names]
        names = joined if any(exports_with_keys(joined)) else names
    return list(map(str, names))


def _settle_cells(grid: Grid, reading: Reading, purpose: Purpose) -> None:
    """Labels stay as they are written, and so do predictions of true values that are text."""
    if np.dtype(np.float16) in set(grid.frame.dtypes):  # which pandas can hold, and little more
        halves = [name for name in grid.names if grid.frame[name].dtype == np.float16]
        grid.replace({name: grid.frame[name].astype(np.float32) for name in halves})
    for name in without(grid.names_of("m"), grid.originals):
        advice = "Make them numbers, as with .dt.total_seconds(), or leave out the column"
        raise fault(f"The column {quoted(name)} of {grid.source}", f"holds durations. {advice}", "bad_value")
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iufM" for dtype in set(grid.frame.dtypes)):
        return
    grid.replace({name: _unboxed(grid.frame[name]) for name in grid.names_of("O")})
    texts = without(grid.names, grid.names_of("biufM"))
    truths = [grid.frame[name] for name in grid.present(purpose.named.get("y", ()))]
    verbatim = texts if any(map(is_text, truths or [purpose.truth])) else list(grid.originals)
    grid.as_text = [name for name in texts if is_id_name(name) or CANDIDATE_NAME.fullmatch(name)]
    # In a frame, NA is a word. Dates may be padded, so an index is trimmed for the search for them.
    tidy(grid, Reading(not_na=tuple(missing_words(reading))), without(verbatim, grid.levels))
    if without(texts, verbatim):
        parse_numbers(grid, reading, Needs(set(), set(verbatim), set(verbatim)))


def _unboxed(column: Column) -> Column:
    """Python's own numbers and dates become pandas'."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(np.asarray(column), column.index)
    if (kind := pd.api.types.infer_dtype(column)) in _NUMBER_KINDS:
        return column.astype(object).where(column.notna(), np.nan).astype(float)
    return pd.Series(as_stamps(pd.Index(column))) if kind in DATE_KINDS else column
