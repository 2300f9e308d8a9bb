"""A NumPy array as a grid."""

import math
import sys
import warnings
from collections.abc import Sequence
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import fault
from rademacher._tables.formats.typed import (
    BYTES,
    END_DAY,
    FAR_DATES,
    FIRST_DAY,
    TEXT_COST,
    Unread,
    column_names,
    typed_grid,
)
from rademacher._tables.grid import TEXT, Grid, damaged, require_bytes, require_shape
from rademacher._tables.options import Needs, Reading

_TEXT_CELL_COST = 10  # each becomes a Python object on its way


def read_npy(file: IO[bytes], source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    values = _array(file, source, reading.max_cells)
    fields = values.dtype.names
    values = values if fields or values.ndim == 2 else values[:, None]
    names = column_names(list(fields or map(str, range(values.shape[1]))))
    needs, unread = Needs.of(names, reading, aside), {}
    if values.dtype.kind in "biuf":
        return typed_grid(pd.DataFrame(_native(values), columns=names, copy=False), {}, needs, source)
    columns = {}
    for at, name in enumerate(names):
        cells = None if name in needs.excluded else _cells(values[fields[at]] if fields else values[:, at])
        if isinstance(cells, Unread):
            unread[name], cells = cells, None
        columns[name] = np.full(len(values), np.nan) if cells is None else cells
    return typed_grid(pd.DataFrame(columns), unread, needs, source)


def _array(file: IO[bytes], source: str, max_cells: int) -> NDArray[Any]:
    layout = np.lib.format
    with warnings.catch_warnings(action="ignore"):  # about a header that Python 2 wrote
        try:
            is_first_version = layout.read_magic(file) == (1, 0)
            read_header = layout.read_array_header_1_0 if is_first_version else layout.read_array_header_2_0
            shape, _, dtype = read_header(file)
        except (ValueError, SyntaxError, TokenError, TypeError, IndexError):
            raise damaged(source, "NumPy") from None
        _require_table(shape, dtype, source, max_cells)
        start = file.tell()
        if file.seek(0, 2) - start < math.prod(shape) * dtype.itemsize:
            raise damaged(source, "NumPy")
        file.seek(0)
        try:
            return np.asarray(layout.read_array(file, allow_pickle=False))
        except (ValueError, TypeError):
            raise damaged(source, "NumPy") from None


def _require_table(shape: tuple[int, ...], dtype: np.dtype[Any], source: str, max_cells: int) -> None:
    if dtype.hasobject:
        raise fault(source, "holds pickled objects, which are never loaded. Save an array of numbers")
    if min(shape, default=0) < 0 or dtype.shape:
        raise damaged(source, "NumPy")
    fields = dtype.names or ()
    if len(shape) not in ((1,) if fields else (1, 2)):
        problem = f"has shape {shape}. A table has rows and columns, with one value a cell"
        raise fault(source, problem, "bad_shape")
    n_columns = len(fields) or (shape[1] if len(shape) == 2 else 1)
    texts = [part for part in [dtype[field] for field in fields] or [dtype] if part.kind in "SU"]
    require_shape(shape[0], n_columns, source, max_cells)
    require_shape(math.prod(shape) * len(texts), 1, source, max_cells, cost=_TEXT_CELL_COST)
    require_bytes(math.prod(shape) * dtype.itemsize, source, max_cells, cost=TEXT_COST if texts else 1)


def _native(values: NDArray[Any]) -> NDArray[Any]:
    """In a byte order and a width that pandas can work with."""
    if values.dtype.kind == "f" and values.dtype.itemsize not in (4, 8):
        with np.errstate(all="ignore"):
            return values.astype(np.float64)
    return values.astype(values.dtype.newbyteorder("="), copy=False)


def _cells(column: NDArray[Any]) -> Any:
    """Or else what is `Unread`."""
    kind = column.dtype.kind
    if column.ndim > 1 or kind == "V":
        return Unread("arrays or records", may_be_data=False)
    if kind in "biuf":
        return _native(column)
    if kind in "SU":
        return _text(_native(column))
    if kind == "c":
        return Unread("complex numbers")
    if kind == "m":
        return Unread("durations", may_be_data=False)
    return _dates(_native(column))


def _text(column: NDArray[Any]) -> Any:
    try:
        if column.dtype.kind == "S":
            return pd.array([cell.decode() for cell in column.tolist()], TEXT)
        column.tobytes().decode(f"utf-32-{sys.byteorder[0]}e")  # NumPy lets any number pass for a letter
    except UnicodeDecodeError:
        return BYTES
    return pd.array(column.tolist(), TEXT)


def _dates(column: NDArray[np.datetime64]) -> Any:
    unit, step = np.datetime_data(column.dtype)
    if unit in ("generic", "ps", "fs", "as") or step != 1:
        return Unread(f"dates of the type {column.dtype}")
    if unit != "ns":  # which cannot reach that far
        first, end = np.array([FIRST_DAY, END_DAY], "M8[D]").astype(column.dtype)
        if ((column < first) | (column >= end)).any():
            return FAR_DATES
    return column if unit == "ns" else column.astype("M8[us]")
