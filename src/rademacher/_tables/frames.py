"""A user's table taken apart into numbers, column names and row labels, without copying the numbers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core import InputError, Note
from rademacher._core.arrays import Matrix, as_matrix
from rademacher._tables.spelling import DATE_NAME

if TYPE_CHECKING:
    import pandas as pd

_DATE_KINDS = ("datetime64", "datetime", "date", "period")


def labelled(data: Any, what: str) -> tuple[Matrix, "pd.Index[Any] | None"]:
    """The numbers, with a distinct name for each column, and the rows' dates or labels if there are any."""
    import pandas as pd

    labels = None
    if type(data).__module__.startswith("polars"):
        data = data if hasattr(data, "columns") else data.to_frame()
        data = pd.DataFrame({name: data[name].to_numpy() for name in data.columns}, copy=False)
    elif isinstance(data, Mapping | pd.Series):
        try:
            data = pd.DataFrame(data)
        except ValueError as error:
            raise InputError(f"{what} is not a table ({error}). Give every column one value a row.") from None
    if isinstance(data, pd.DataFrame):
        data = _with_labels_as_index(data)
        labels = None if data.index.equals(pd.RangeIndex(len(data))) else _as_dates_if_possible(data.index)
        data = _with_plain_numbers(data)
    elif isinstance(data, np.ma.MaskedArray) and data.dtype.kind in "biuf":
        data = np.ma.filled(data.astype(np.float64), np.nan)
    elif isinstance(data, list | tuple):
        data = [
            [np.nan if cell is None else cell for cell in row] if isinstance(row, list | tuple) else row
            for row in (np.nan if row is None else row for row in data)
        ]
    matrix = as_matrix(data, what)
    names = matrix.names or [str(column) for column in range(matrix.values.shape[1])]
    if len(set(names)) < len(names):
        ((name, count),) = Counter(names).most_common(1)
        raise InputError(f"{what} has {count:,} columns named {name!r}. Give each its own name.")
    return replace(matrix, names=names), labels


def _with_labels_as_index(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Polars has no index, so there the first column holds the dates or the items' names."""
    import pandas as pd

    if frame.shape[1] < 2 or not isinstance(frame.index, pd.RangeIndex):
        return frame
    dated = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind == "M"]
    at = dated[0] if len(dated) == 1 else 0
    column = frame.iloc[:, at]
    kind = pd.api.types.infer_dtype(column)
    is_text = kind == "string" and pd.to_numeric(column, errors="coerce").isna().all()
    if kind in _DATE_KINDS or is_text or _holds_numbered_dates(column):
        others = [place for place in range(frame.shape[1]) if place != at]
        return frame.take(others, axis=1).set_axis(pd.Index(column))
    return frame


def _holds_numbered_dates(column: "pd.Series[Any]") -> bool:
    import pandas as pd

    from rademacher._tables.dates import number_form

    if not (len(column) and DATE_NAME.fullmatch(str(column.name))):
        return False
    return number_form(pd.to_numeric(column.iloc[:1], errors="coerce").astype(float).iloc[0]) is not None


def _with_plain_numbers(frame: "pd.DataFrame") -> "pd.DataFrame":
    """pandas' NA becomes NaN. Text is left for `as_matrix` to refuse by row and column."""
    kinds = set(frame.dtypes)
    if len(kinds) == 1 and all(isinstance(dtype, np.dtype) and dtype.kind != "O" for dtype in kinds):
        return frame
    if all(dtype.kind in "biuf" for dtype in kinds):
        return frame.astype(np.float64)
    return frame.astype(object).where(frame.notna(), np.nan)


def _as_dates_if_possible(index: "pd.Index[Any]") -> "pd.Index[Any]":
    import pandas as pd

    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        return index
    if index.inferred_type in _DATE_KINDS:
        try:
            return pd.DatetimeIndex(index)
        except (TypeError, ValueError):  # offsets that change with the season
            local = pd.DatetimeIndex([pd.Timestamp(label).tz_localize(None) for label in index])
            return local if local.is_normalized else pd.to_datetime(index, utc=True)
    if index.inferred_type == "string" and index.str.match(r"\d{4}-\d\d").all():
        try:
            return pd.to_datetime(index, format="ISO8601")
        except ValueError:
            pass
    return index


def some(names: Iterable[str], most: int = 3) -> str:
    """A few names for a message."""
    names = list(names)
    shown = ", ".join(repr(name if len(name) <= 60 else f"{name[:59]}…") for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def by_name(columns: Mapping[str, Any], names: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(dict(columns), index=pd.Index(names, dtype="str", name="name"))


def reading_notes(data: Any) -> list[Note]:
    """Those that `read_table` left on a frame."""
    records = getattr(data, "attrs", {}).get("notes")
    records = records if isinstance(records, list) else []
    return [Note(**each) for each in records if isinstance(each, dict) and set(each) == {"code", "message"}]
