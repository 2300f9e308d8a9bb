"""Each value's rank in its column, found once a fit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.compiling import kernel, routine
from rademacher._pipelines.fast.trees.layout import Table

_SPARE_BITS = (1 << 29) - 1  # of a float64 that holds a float32


def ranked(X: NDArray[np.float32], resolution: np.float32) -> dict[str, Any]:
    """These fields of a `Table`."""
    # A row's number rides in the spare bits, since a sort is three times as quick as an argsort.
    columns = np.array(X.T, np.float64, order="C")
    columns.view(np.int64)[:] |= np.arange(len(X))
    columns.sort(axis=1)
    ranks = np.empty(X.shape, np.int16 if len(X) < 1 << 15 else np.int32)
    levels, has_close_levels = np.empty(columns.shape, np.float32), np.zeros(len(columns), np.uint8)
    _number(X, columns.view(np.int64), resolution, ranks, levels, has_close_levels)
    return {"ranks": ranks.ravel(), "levels": levels.ravel(), "has_close_levels": has_close_levels}


@kernel
def _number(X: Any, columns: Any, resolution: Any, ranks: Any, levels: Any, has_close_levels: Any) -> None:
    for column in range(len(columns)):
        rank, last, is_close = -1, np.float32(-np.inf), False
        for place in range(len(X)):
            row = columns[column, place] & _SPARE_BITS
            value = X[row, column]
            rank += value > last
            is_close |= (value > last) & (value <= last + resolution)
            ranks[row, column], levels[column, rank], last = rank, value, value
        has_close_levels[column] = is_close


@routine
def are_close(table: Table, feature: int, low: int, high: int) -> bool:
    """Whether two ranks' values are too close to cut between, by float32's arithmetic."""
    start = feature * table.n_rows
    return bool(table.levels[start + high] <= table.levels[start + low] + table.resolution)
