"""JSON Lines as a grid, with one row an object."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, fault
from rademacher._core.phrases import listed
from rademacher._tables.formats.records import lines_of
from rademacher._tables.grid import TEXT, Grid, require_shape, without
from rademacher._tables.options import Needs, Reading

_BATCH = 50_000  # lines
_DECODER = json.JSONDecoder()


def read_json_lines(text: bytes, source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    records = objects_on(map(bytes.decode, lines_of(text)), source)
    batches, is_nested, n_rows = [], dict[str, bool](), 0
    while batch := dict(islice(records, _BATCH)):
        n_rows += len(batch)
        is_nested = dict.fromkeys(chain(is_nested, *batch.values()), False) | is_nested
        require_shape(n_rows, len(is_nested), source, reading.max_cells)
        columns = {key: [record.get(key) for record in batch.values()] for key in is_nested}
        for key, cells in columns.items():
            if not {list, dict}.isdisjoint(map(type, cells)):
                columns[key] = [json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in cells]
                is_nested[key] = True
        batches.append(json_frame(columns, list(batch)))
    if not batches:
        raise fault(source, "is empty", "too_little_data")
    grid = Grid(frame=pd.concat(batches), source=source, typed=True)
    nested = compress(grid.names, is_nested.values())
    if as_text := without(nested, Needs.of(grid.names, reading, aside).spare):
        grid.info("nested_as_text", f"The lists or objects in {listed(as_text, 6)} were read as text.")
    return grid


def json_frame(columns: dict[str, list[Any]], lines: list[int]) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(map(_column, columns.values()))), lines)
    return frame.set_axis([spelt(key.strip()) for key in columns], axis=1)


def _column(cells: list[Any]) -> Any:
    """Numbers if all are, and otherwise text."""
    try:
        if set(map(type, cells)) == {int}:  # a float may not hold a long id
            with suppress(OverflowError):
                return np.array(cells, np.int64)
            return pd.Series(cells).to_numpy()
        return pd.array(cells, TEXT) if (numbers := numbers_in(cells)) is None else numbers
    except (OverflowError, UnicodeEncodeError):
        return pd.array(list(map(spelt, cells)), TEXT)


def numbers_in(values: Sequence[Any]) -> FloatArray | None:
    """None unless they are all numbers, booleans or gaps."""
    if not set(map(type, values)) <= {int, float, bool, type(None)}:
        return None
    return np.array(values, np.float64)


def objects_on(lines: Iterable[str], source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with the number of its line. pandas' own reader would not say which line is at fault."""
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or (line[0] == "`" and line.startswith("```")):
            continue
        try:
            record, end = _DECODER.raw_decode(line)
        except (ValueError, RecursionError):
            record, end = None, 0
        if end < len(line) or not isinstance(record, dict):
            advice = (
                'Each line needs its own, such as {"id": "q1", "score": 1}. If it was cut short, copy it again'
            )
            raise fault(f"{source}, line {number}", f"is not one whole JSON object. {advice}")
        yield number, record


def spelt(cell: Any) -> Any:
    """Half of a surrogate pair, as where an answer was cut within an emoji, keeps the file's own spelling."""
    return cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell
