"""Other prices in the user's own kind of table: its class, labels, order of rows and types."""

import os
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, fault
from rademacher._core.labels import Codes

_Block = tuple[Any, Codes]  # values, with one row a column unless pandas holds them apart, and their places


def as_pandas(data: Any, source: str) -> pd.DataFrame:
    if isinstance(data, str | os.PathLike):
        raise fault(source, "is a path. Read it first, with read_table(path, features=True)", "bad_shape")
    if isinstance(data, Mapping):
        raise fault(source, "is a dict. Make it one frame, with pandas.concat(prices, axis=1)", "bad_shape")
    if _is_polars(data):
        data = data.to_pandas()
    if not isinstance(data, pd.Series | pd.DataFrame):
        try:
            data = np.ma.filled(np.ma.asarray(data, np.float64), np.nan)
        except (TypeError, ValueError) as error:
            raise fault(source, f"is no table of numbers ({error!s:.80})", "bad_value") from None
    if data.ndim not in (1, 2) or not data.size:
        raise fault(
            source, f"has the shape {data.shape}. Give a row a period and a column an asset", "bad_shape"
        )
    return pd.DataFrame(data)


class Container:
    """Each table that it fills is new in every part, so research that changes one spoils no other."""

    def __init__(self, data: Any, frame: pd.DataFrame, places: list[int], order: Codes) -> None:
        """The prices are the columns at `places`, and come with their rows in that `order`."""
        self._data = data
        self._back = None if (np.diff(order) == 1).all() else order.argsort()
        is_array = not (isinstance(data, pd.Series | pd.DataFrame) or _is_polars(data))
        dtypes = [np.asarray(data).dtype] * frame.shape[1] if is_array else list(frame.dtypes)
        self.retyped = [at for at in places if dtypes[at].kind != "f"]
        for at in self.retyped:
            dtypes[at] = np.dtype(np.float64)
        self._places, self._dtypes = places, dtypes
        self._prices = [(np.searchsorted(places, at), at) for at in _alike(places, dtypes)]
        others = sorted(set(range(frame.shape[1])) - set(places))
        self._others: list[_Block] = [
            (_block(frame.iloc[:, at], dtypes[at[0]]), at) for at in _alike(others, dtypes)
        ]
        self._is_plain_array = type(data) is np.ndarray and data.dtype == np.float64 and not others
        self.rest = frame.iloc[:, others]

    def filled(self, values: FloatArray) -> Any:
        """`values` becomes part of it."""
        data = self._data
        if self._back is not None:
            values = values.take(self._back, axis=1)
        if self._is_plain_array:
            return values.T.reshape(data.shape)
        if _is_polars(data):
            return self._polars(values)
        blocks = [(self._typed(values, rows, at), at) for rows, at in self._prices]
        if isinstance(data, pd.Series):
            table: Any = pd.Series(blocks[0][0].ravel(), data.index.view(), name=data.name, copy=False)
        else:
            blocks += [(kept.copy(), at) for kept, at in self._others]
            if not isinstance(data, pd.DataFrame):
                return self._array(blocks)
            table = _frame_of(blocks, data.index.view(), data.columns.view())
        if data.attrs:
            table.attrs = deepcopy(data.attrs)
        return table

    def _typed(self, values: FloatArray, rows: Codes, places: Codes) -> Any:
        dtype, chosen = self._dtypes[places[0]], values if len(rows) == len(values) else values[rows]
        return chosen.astype(dtype, copy=False) if isinstance(dtype, np.dtype) else pd.array(chosen[0], dtype)

    def _array(self, blocks: list[_Block]) -> Any:
        data, array = self._data, blocks[0][0]
        if len(blocks) > 1:
            values, places = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
            array = values[places.argsort()]
        array = array.T.reshape(np.shape(data))
        if isinstance(data, list | tuple):
            return array.tolist()
        return np.ma.masked_invalid(array) if isinstance(data, np.ma.MaskedArray) else array

    def _polars(self, values: FloatArray) -> Any:
        import polars as pl

        data = self._data
        old = [data.to_series(at) for at in self._places] if isinstance(data, pl.DataFrame) else [data]
        new = [
            pl.Series(one.name, row.astype(self._dtypes[at]), nan_to_null=one.null_count() > 0)
            for one, row, at in zip(old, values, self._places, strict=True)
        ]
        return data.with_columns(new) if isinstance(data, pl.DataFrame) else new[0]


def _is_polars(data: Any) -> bool:
    return type(data).__module__.startswith("polars")


def _alike(places: list[int], dtypes: list[Any]) -> list[Codes]:
    """Those that can share a block."""
    groups: dict[Any, list[int]] = {}
    for at in places:
        groups.setdefault(dtypes[at] if isinstance(dtypes[at], np.dtype) else (at,), []).append(at)
    return list(map(np.array, groups.values()))


def _block(columns: pd.DataFrame, dtype: Any) -> Any:
    return columns.to_numpy(dtype).T if isinstance(dtype, np.dtype) else columns.iloc[:, 0].array


def _frame_of(blocks: list[_Block], index: "pd.Index[Any]", columns: "pd.Index[Any]") -> Any:
    """Joining frames of several types would cost more than making the prices."""
    if _from_blocks is not None:
        return _from_blocks(blocks, index, columns)
    parts = [
        pd.DataFrame(values.T, columns=places, dtype=values.dtype, copy=False) for values, places in blocks
    ]
    joined = pd.concat(parts, axis=1).sort_index(axis=1) if len(parts) > 1 else parts[0]
    joined.index, joined.columns = index, columns
    return joined


# From pandas 3.
_from_blocks: Any = getattr(getattr(pd.api, "internals", None), "create_dataframe_from_blocks", None)
