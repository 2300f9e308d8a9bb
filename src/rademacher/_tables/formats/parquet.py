"""A Parquet file as a grid. Text is measured before it is expanded, and nested columns are never loaded."""

import json
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
import pyarrow.compute as pc  # type: ignore[import-untyped, unused-ignore]
import pyarrow.parquet as pq  # type: ignore[import-untyped, unused-ignore]

from rademacher._core import InputError, fault
from rademacher._tables.formats.layout import joined_names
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
from rademacher._tables.grid import Grid, damaged, most_bytes, require_bytes, require_shape
from rademacher._tables.options import Needs, Reading

_RANGE = "\0range"  # stands for an index that has no field
_BATCH_BYTES = 1 << 26
_FEWEST_BATCH_ROWS, _MOST_BATCH_ROWS = 16, 65_536
_TICKS_A_DAY = {"s": 86_400, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}
_FAULTS = (pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError, SyntaxError)


def read_parquet(file: IO[bytes], source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    try:
        stored = _Stored(file)
        require_shape(0, len(stored.fields), source, reading.max_cells)
        names = _names(stored.schema)
        if len(set(names.values())) < len(stored.fields):
            raise fault(source, "has more than one column of the same name. Give each its own", "ambiguous")
        needs = Needs.of(list(names.values()), reading, aside)
        wanted = {field: name for field, name in names.items() if name not in needs.excluded}
        found = _columns(stored, wanted, needs, source, reading.max_cells)
        frame = _frame(stored, {field: found.get(field) for field in names})
    except (InputError, MemoryError):
        raise
    except pa.ArrowNotImplementedError as error:
        problem = f"uses a part of Parquet that pyarrow cannot read ({error!s:.100}). Save it as CSV"
        raise fault(source, problem) from None
    except _FAULTS:
        raise damaged(source, "Parquet") from None
    frame.columns = pd.Index(names.values())
    unread = {names[field]: cause for field, cause in found.items() if isinstance(cause, Unread)}
    return typed_grid(frame, unread, needs, source)


class _Stored:
    """The file's columns, by their fields' names."""

    def __init__(self, file: IO[bytes]) -> None:
        self._plain = pq.ParquetFile(file, pre_buffer=False)
        about, self.schema = self._plain.metadata, self._plain.schema_arrow
        self.fields = self.schema.names
        groups = list(map(about.row_group, range(about.num_row_groups)))
        self.n_rows = sum(group.num_rows for group in groups)
        if self.n_rows != about.num_rows or any(group.num_rows < 0 for group in groups):
            raise ValueError("The numbers of rows disagree.")
        leaves = enumerate(map(about.schema.column, range(about.num_columns)))
        flat = [(at, leaf) for at, leaf in leaves if leaf.path == leaf.name and not leaf.max_repetition_level]
        self.flat = {leaf.name: leaf for _, leaf in flat}
        texts = [(at, leaf) for at, leaf in flat if leaf.physical_type == "BYTE_ARRAY"]
        self.texts = {leaf.name: [group.column(at) for group in groups] for at, leaf in texts}
        self._coded = pq.ParquetFile(file, metadata=about, read_dictionary=list(self.texts), pre_buffer=False)

    def read(self, fields: list[str]) -> Any:
        # Threads that hold a Python file can abort the process as it ends.
        return self._plain.read(fields, use_threads=False)

    def n_bytes(self, field: str, most: int) -> int:
        """Of a column's text once it is expanded, counted no further than past `most`."""
        if field not in self.texts:
            return self.n_rows * max(0, int(self.flat[field].length or 0))
        chunks = self.texts[field]
        sizes = [chunk.total_uncompressed_size for chunk in chunks]
        encodings = {name for chunk in chunks for name in chunk.encodings}
        if sum(sizes) > most or encodings <= {"PLAIN", "RLE", "BIT_PACKED", "DELTA_LENGTH_BYTE_ARRAY"}:
            return int(sum(sizes))
        is_coded = pa.types.is_dictionary(self._coded.schema_arrow.field(field).type)
        if is_coded and not any(name.startswith("DELTA") for name in encodings):
            parts = self._coded.read([field], use_threads=False).column(0).chunks
            lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in parts)
            return sum(pc.sum(part).as_py() or 0 for part in lengths)
        # No value is longer than the chunk that holds it.
        n_rows = min(max(_BATCH_BYTES // max(*sizes, 1), _FEWEST_BATCH_ROWS), _MOST_BATCH_ROWS)
        total = 0
        for batch in self._plain.iter_batches(n_rows, columns=[field], use_threads=False):
            if (total := total + batch.nbytes) > most:
                break
        return total


def _names(schema: Any) -> dict[str, str]:
    """Each field's name as pandas saved it, with the index first."""
    about = _pandas_record(schema)
    shell = pa.table([pa.nulls(0, pa.int8())] * len(schema), names=schema.names)
    index = [field for field in about["index_columns"] if field in schema.names]
    if about["column_indexes"]:
        bare = [entry | {"numpy_type": "int8", "pandas_type": "int8"} for entry in about["columns"]]
        record = about | {"columns": bare, "index_columns": index}
        shell = shell.replace_schema_metadata({"pandas": json.dumps(record)})
    else:
        shell = shell.drop_columns(index)
    columns = shell.to_pandas().columns
    titles = [str(title or "") for title in columns.names]
    levels = [[str(cell).strip() for cell in columns.get_level_values(at)] for at in range(len(titles))]
    saved = {entry.get("field_name"): entry["name"] for entry in about["columns"]}
    first = {field: str(saved.get(field) or "") for field in index}
    if span := _named_range(schema):
        first[_RANGE] = str(span["name"])
    fields = [*first, *(field for field in schema.names if field not in first)]
    names = [*first.values(), *(joined_names(levels, titles) if len(levels) > 1 else levels[0])]
    return dict(zip(fields, column_names(names), strict=True))


def _pandas_record(schema: Any) -> dict[str, Any]:
    return {"index_columns": [], "column_indexes": [], "columns": []} | dict(schema.pandas_metadata or {})


def _named_range(schema: Any) -> dict[str, Any] | None:
    index = _pandas_record(schema)["index_columns"]
    return next((one for one in index if isinstance(one, dict) and one["name"]), None)


def _columns(
    stored: _Stored, wanted: dict[str, str], needs: Needs, source: str, max_cells: int
) -> dict[str, Any]:
    """Each field's cells, or what is `Unread`."""
    flat = [field for field in wanted if field in stored.flat]
    require_shape(stored.n_rows, len(flat), source, max_cells)
    nested = Unread("lists or records", may_be_data=False)
    found: dict[str, Any] = {field: nested for field in wanted if field not in (*stored.flat.keys(), _RANGE)}
    most, total = most_bytes(max_cells, TEXT_COST), 0
    for field in sorted(flat, key=lambda field: wanted[field] in needs.spare):
        n_bytes = stored.n_bytes(field, most - total)
        if total + n_bytes > most and wanted[field] in needs.spare:
            found[field] = Unread("more text than the limit allows")
        else:
            total += n_bytes
            require_bytes(total, f"{source}, up to column {wanted[field]!r:.60},", max_cells, TEXT_COST)
    table = stored.read([field for field in flat if field not in found])
    periods = {
        entry.get("field_name"): entry["numpy_type"]
        for entry in _pandas_record(stored.schema)["columns"]
        if str(entry["numpy_type"]).startswith("period[")
    }
    for field, column in zip(table.column_names, table.columns, strict=True):
        if field in wanted and field not in found:
            if len(column) != stored.n_rows:
                raise ValueError("A column is cut short.")
            found[field] = _periods(column, periods[field]) if field in periods else _cells(column)
    return found


def _cells(column: Any) -> Any:
    """As numbers, text or dates that pandas can hold, or else what is `Unread`."""
    kind, types = column.type, pa.types
    if types.is_integer(kind) or kind in (pa.float32(), pa.float64()):
        return column
    if types.is_dictionary(kind):
        values = kind.value_type
        is_text = types.is_string(values) or types.is_binary(values)
        return _cells(
            column.cast(pa.dictionary(kind.index_type, pa.large_binary())).cast(pa.large_binary())
            if is_text
            else column.cast(values)
        )
    if isinstance(kind, pa.BaseExtensionType):
        return _cells(pa.chunked_array([part.storage for part in column.chunks], kind.storage_type))
    if types.is_boolean(kind) or types.is_null(kind):
        return column.cast(pa.int64())
    if types.is_float16(kind):
        return pa.array(column.to_numpy().astype(np.float64))
    if types.is_decimal(kind):  # by way of its digits, which gives the nearest float
        digits = column.cast(pa.string())
        is_whole = not kind.scale and (pc.max(pc.binary_length(digits)).as_py() or 0) <= 18
        return digits.cast(pa.int64() if is_whole else pa.float64())
    if types.is_date(kind) or types.is_timestamp(kind):
        return _dates(column)
    if types.is_duration(kind):
        return Unread("durations", may_be_data=False)
    try:
        text = column.cast(pa.large_string())
        text.validate(full=True)
    except pa.ArrowInvalid:
        return BYTES
    except pa.ArrowNotImplementedError:
        return Unread(f"values of the type {kind}")
    return text


def _dates(column: Any) -> Any:
    is_days = column.type == pa.date32()
    a_day = 1 if is_days else _TICKS_A_DAY[getattr(column.type, "unit", "ms")]
    ends = pc.min_max(column.cast(pa.int32() if is_days else pa.int64())).as_py()
    if not all(FIRST_DAY * a_day <= (end or 0) < END_DAY * a_day for end in ends.values()):
        return FAR_DATES
    try:
        column.slice(0, 1).to_pandas()
    except _FAULTS:
        return Unread(f"times of the type {column.type}, whose zone is unknown")
    return column


def _periods(column: Any, dtype: str) -> Any:
    """pandas saves each as a count of months or quarters from 1970."""
    counts = _cells(column).fill_null(np.iinfo(np.int64).min).to_numpy()
    try:
        periods = pd.PeriodIndex.from_ordinals(counts, freq=dtype.removeprefix("period[").removesuffix("]"))
        return _dates(pa.chunked_array([pa.array(periods.to_timestamp())]))
    except (ValueError, OverflowError):
        return Unread(f"periods of the type {dtype:.40}")


def _frame(stored: _Stored, columns: dict[str, Any]) -> pd.DataFrame:
    """With an empty column in place of each that was not read."""
    if span := _named_range(stored.schema):
        labels = range(span["start"], span["stop"], span["step"])
        # Another program may have dropped rows and kept pandas' record.
        labels = labels if len(labels) == stored.n_rows else range(stored.n_rows)
        columns[_RANGE] = pa.array(np.arange(labels.start, labels.stop, labels.step))
    empty = pa.nulls(stored.n_rows, pa.float32())
    cells = [empty if one is None or isinstance(one, Unread) else one for one in columns.values()]
    table = pa.table(cells, names=list(map(str, range(len(cells)))))
    frame: pd.DataFrame = table.to_pandas(date_as_object=False, use_threads=False)
    return frame
