"""JSON Lines as a grid, with one row an object."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd

from rademacher._core.phrases import listed
from rademacher._tables.formats.records import lines_of
from rademacher._tables.grid import Grid
from rademacher._tables.options import Needs, Reading
from rademacher._tables.source import fault, require_shape

_BATCH = 50_000  # lines
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder()
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float")


def read_json_lines(text: bytes, source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    records = _records(text, source)
    batches, keys, nested, n_rows = [], dict[str, None](), set[str](), 0
    while batch := dict(islice(records, _BATCH)):
        n_rows += len(batch)
        keys.update(dict.fromkeys(chain.from_iterable(batch.values())))
        require_shape(n_rows, len(keys), source, reading.max_cells)
        cells = pd.DataFrame(list(batch.values()), index=list(batch), dtype=object)
        batches.append(pd.DataFrame({key: _typed(cells[key], nested) for key in cells}, cells.index))
    if not batches:
        raise fault(source, "is empty", "too_little_data")
    frame = pd.concat(batches)
    frame.columns = pd.Index([name.strip() for name in frame.columns])
    grid = Grid(frame=frame, source=source, typed=True)
    spare = Needs.of(grid.names, reading, aside).spare
    if as_text := [key.strip() for key in keys if key in nested and key.strip() not in spare]:
        grid.info("nested_as_text", f"The lists or objects in {listed(as_text, 6)} were read as text.")
    return grid


def _typed(cells: "pd.Series[Any]", nested: set[str]) -> "pd.Series[Any]":
    """Numbers if all are, and otherwise what can be made text. Adds to the keys that hold `nested` values."""
    kind = pd.api.types.infer_dtype(cells)
    if kind in _NUMBER_KINDS:
        try:
            return pd.Series(cells.tolist(), cells.index)
        except OverflowError:  # a whole number too large for a float
            return cells
    if kind.startswith("mixed") and any(isinstance(cell, list | dict) for cell in cells):
        nested.add(str(cells.name))
        return cells.map(lambda cell: json.dumps(cell) if isinstance(cell, list | dict) else cell)
    return cells.infer_objects()


def objects_on(lines: Iterable[str], source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with the number of its line. pandas' own reader would not say which line is at fault."""
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("```"):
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


def _records(text: bytes, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    records = objects_on(map(bytes.decode, lines_of(text)), source)
    if not _SURROGATE.search(text):
        return records
    return ((number, {spelt(key): spelt(cell) for key, cell in record.items()}) for number, record in records)


def spelt(cell: Any) -> Any:
    """Half of a surrogate pair, as where an answer was cut within an emoji, keeps the file's own spelling."""
    return cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell
