"""Each kind of file as a grid."""

import json
import math
import re
from collections.abc import Iterator
from itertools import chain, islice
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pandas as pd

from rademacher._core import InputError
from rademacher._core.options import refuse
from rademacher._tables.delimited import read_delimited
from rademacher._tables.grid import Grid
from rademacher._tables.infer.header import joined
from rademacher._tables.options import Reading
from rademacher._tables.records import Records, lines_of, with_separator
from rademacher._tables.source import as_utf8, damaged, fault, format_of, opened, require_bytes, require_shape
from rademacher._tables.workbook import read_workbook

_JSON_START = re.compile(rb'\s*(?:(?:#|//|```).*\s+)*(?:\[?\{ ?"|[\[{]\r?\n)')
_JSON_BATCH = 50_000  # lines


def read_grid(path: str, source: str, reading: Reading) -> Grid:
    with opened(path, source, reading.max_cells) as file:
        kind = format_of(file)
        if kind == "workbook":
            return read_workbook(file, source, reading)
        if reading.sheet is not None:
            refuse("sheet", f"left out, as {source} is not a workbook.")
        text = as_utf8(file, source) if kind not in ("parquet", "npy") else None
        if text is not None and not _JSON_START.match(text[:1000]):
            text, separator = with_separator(text, decimal_comma=reading.decimal == "comma")
            return read_delimited(Records(text, separator, source, "line"), reading)
        if reading.skip or (reading.table or 1) > 1:
            refuse("skip" if reading.skip else "table", f"left out, as {source} holds nothing but one table.")
        if text is not None:
            return _json_lines(text, source, reading)
        return (_parquet if kind == "parquet" else _array)(file, source, reading)


def _parquet(file: IO[bytes], source: str, reading: Reading) -> Grid:
    import pyarrow  # type: ignore[import-untyped, unused-ignore]
    import pyarrow.parquet  # type: ignore[import-untyped, unused-ignore]

    try:
        stored = pyarrow.parquet.ParquetFile(file)
        about = stored.metadata
        require_shape(about.num_rows, about.num_columns, source, reading.max_cells)
        n_bytes = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        require_bytes(n_bytes, source, reading.max_cells)
        frame = stored.read().to_pandas(date_as_object=False)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, TypeError):
        raise damaged(source, "Parquet") from None

    titles = [str(title or "") for title in frame.columns.names]
    levels = [[str(cell).strip() for cell in frame.columns.get_level_values(at)] for at in range(len(titles))]
    names = joined(levels, titles) if len(levels) > 1 else levels[0]
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
        names = [str(name or "") for name in frame.index.names] + names
        frame = pd.concat([frame.index.to_frame(index=False), frame.reset_index(drop=True)], axis=1)
    return _typed_grid(frame, names, source)


def _array(file: IO[bytes], source: str, reading: Reading) -> Grid:
    layout = np.lib.format
    try:
        is_first_version = layout.read_magic(file) == (1, 0)
        read_header = layout.read_array_header_1_0 if is_first_version else layout.read_array_header_2_0
        shape, _, dtype = read_header(file)
    except (ValueError, SyntaxError, TokenError):
        raise damaged(source, "NumPy") from None
    if dtype.hasobject:
        raise fault(source, "holds pickled objects, which are never loaded. Save an array of numbers")
    fields = dtype.names or ()
    if len(shape) not in ((1,) if fields else (1, 2)) or any(dtype[field].shape for field in fields):
        raise fault(
            source, f"has shape {shape}. A table has rows and columns, with one value a cell", "bad_shape"
        )
    n_columns = len(fields) or (shape[1] if len(shape) == 2 else 1)
    require_shape(shape[0], n_columns, source, reading.max_cells)
    start = file.tell()
    if file.seek(0, 2) - start < math.prod(shape) * dtype.itemsize:
        raise damaged(source, "NumPy")
    file.seek(0)
    values = layout.read_array(file, allow_pickle=False)
    frame = pd.DataFrame(values.astype(dtype.newbyteorder("="), copy=False), copy=False)
    return _typed_grid(frame, list(map(str, frame.columns)), source)


def _typed_grid(frame: pd.DataFrame, names: list[str], source: str) -> Grid:
    frame.columns = pd.Index([name or f"Unnamed: {at}" for at, name in enumerate(names)])
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    return Grid(frame=frame, source=source, row_word="row", typed=True)


def _json_lines(text: bytes, source: str, reading: Reading) -> Grid:
    records = _json_records(text, source)
    batches, keys, n_rows = [], set[str](), 0
    while batch := dict(islice(records, _JSON_BATCH)):
        n_rows += len(batch)
        keys.update(chain.from_iterable(batch.values()))
        require_shape(n_rows, len(keys), source, reading.max_cells)
        batches.append(pd.DataFrame(list(batch.values()), index=list(batch)))
    frame = pd.concat(batches)
    frame.columns = pd.Index([name.strip() for name in frame.columns])
    return Grid(frame=frame, source=source, typed=True)


def _json_records(text: bytes, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """pandas' own reader would not say which line is at fault."""
    for number, line in enumerate(lines_of(text), 1):
        if line.strip() and not line.startswith(b"```"):
            try:
                record = json.loads(line.decode())
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                advice = 'Each line needs its own, such as {"item": "q1", "model": "a", "score": 1}'
                raise fault(f"{source}, line {number}", f"is not one whole JSON object. {advice}")
            yield number, record
