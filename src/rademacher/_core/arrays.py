"""Lists, arrays and frames in; a checked matrix and its column names out."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from rademacher._core.messages import fault

_TILE_CELLS = 1 << 16  # half a megabyte of floats, so that a second pass over a tile finds it in cache


@dataclass(frozen=True, eq=False)
class Matrix:
    """Numbers in their own dtype, often still in the caller's memory."""

    values: NDArray[Any]
    names: list[str] | None
    what: str

    def name(self, column: int) -> str:
        return self.names[column] if self.names else str(column)

    def tiles(self) -> Iterator[tuple[slice, slice]]:
        """Small blocks that follow the memory layout. Each starts on a multiple of 64 rows."""
        n, width = self.values.shape
        by_columns = abs(self.values.strides[0]) < abs(self.values.strides[1])
        height = min(n, 4096) if by_columns else _TILE_CELLS // min(width, 1024)
        height = -(-height // 64) * 64
        across = _TILE_CELLS // min(height, n)
        for top in range(0, n, height):
            for left in range(0, width, across):
                yield slice(top, top + height), slice(left, left + across)

    def require_finite(self) -> None:
        for rows, columns in self.tiles():
            tile = self.values[rows, columns]
            if not (finite := np.isfinite(tile)).all():
                row, column = np.argwhere(~finite)[0]
                found = "a missing value (NaN)" if np.isnan(tile[row, column]) else "an infinite value"
                self.refuse(found, rows.start + row, columns.start + column)

    def refuse(self, found: str, row: int, column: int) -> NoReturn:
        where = repr(self.names[column]) if self.names else str(column)
        advice = "Every cell must be a finite number: correct it, or leave out that row or column"
        problem = f"has {found} at row {row}, column {where} (counting from 0). {advice}"
        raise fault(self.what, problem, "bad_value")


def as_matrix(data: Any, what: str) -> Matrix:
    """A non-empty numeric matrix, where a flat sequence is one column. It may still hold NaN or infinity."""
    if hasattr(data, "toarray"):
        raise fault(what, "is sparse. Pass its .toarray() instead", "bad_value")
    if isinstance(data, np.ma.MaskedArray) and np.ma.getmaskarray(data).any():
        raise fault(what, "has masked cells. Fill them, or leave out those rows or columns", "bad_value")
    try:
        values = np.asarray(data)
    except ValueError:
        problem = "differ in length. Give every row one value a column"
        raise fault(f"The rows of {what}", problem, "bad_shape") from None
    if values.ndim not in (1, 2):
        got = f"{values.ndim} dimensions" if values.ndim else f"a {type(data).__name__}"
        raise fault(what, f"must be a table of numbers with one row a point, not {got}", "bad_shape")
    if values.dtype.kind in "US":
        values = np.asarray(data, dtype=object)  # NumPy has turned the numbers beside the text into text too
    if values.ndim == 1:
        values = values[:, None]
    if not values.size:
        axis = "columns" if len(values) else "rows"
        raise fault(what, f"has no {axis}. It needs at least one row and one column", "bad_shape")

    matrix = Matrix(values, _column_names(data), what)
    if values.dtype.kind == "O":
        return _from_objects(matrix)
    if values.dtype.kind not in "biuf":
        raise fault(what, f"holds {values.dtype} values. Convert them to real numbers first", "bad_value")
    return matrix


def count_rows(table: Any, what: str) -> int:
    """For input that a learner gets as it came: an array, a frame, a sparse matrix or a list."""
    shape = table.shape if hasattr(table, "shape") else (len(table),) if isinstance(table, list | tuple) else ()
    if not shape or 0 in shape:
        raise fault(what, "must be a table with at least one row and one column", "bad_shape")
    return int(shape[0])


def row_labels(data: Any) -> tuple[Any, ...]:
    """The index of a frame or a series, if it is one."""
    return (data.index,) if hasattr(getattr(data, "index", None), "nlevels") else ()


def _column_names(data: Any) -> list[str] | None:
    if hasattr(data, "columns"):
        return [str(name) for name in data.columns]
    return [str(data.name)] if getattr(data, "name", None) else None


def _from_objects(matrix: Matrix) -> Matrix:
    for (row, column), cell in np.ndenumerate(matrix.values):
        if not isinstance(cell, Real | Decimal | np.bool_):
            found = f"the text {cell[:40]!r}" if isinstance(cell, str) else f"the non-number {cell!r:.40}"
            matrix.refuse(found, row, column)
    return Matrix(matrix.values.astype(np.float64), matrix.names, matrix.what)


def row_blocks(array: NDArray[Any]) -> Iterator[slice]:
    """Runs of whole rows, small enough that a temporary copy of one stays in cache."""
    step = max(1, _TILE_CELLS * len(array) // array.size)
    return (slice(top, top + step) for top in range(0, len(array), step))
