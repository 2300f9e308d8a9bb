"""Each kind of file as a grid."""

import re
from collections.abc import Sequence
from typing import IO

from rademacher._core.options import refuse
from rademacher._tables.formats import arff, r_table
from rademacher._tables.formats.delimited import read_delimited
from rademacher._tables.formats.json_lines import read_json_lines
from rademacher._tables.formats.npy import read_npy
from rademacher._tables.formats.records import Records, with_separator
from rademacher._tables.formats.workbook import read_workbook
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading
from rademacher._tables.source import REMEDIES, UNPACK, as_utf8, fault, format_of, opened

_JSON_START = re.compile(rb'\s*+(?:(?:#|//|```).*+\s++)*(?:\[?\{ ?"|[\[{]\r?\n)')


def read_grid(path: str, source: str, reading: Reading, aside: Sequence[str] = ()) -> Grid:
    """The columns named as `aside` are read even if `reading` leaves them out."""
    with opened(path, source, reading.max_cells) as file:
        kind = format_of(file)
        if kind in REMEDIES:
            raise fault(source, f"is {kind}. {REMEDIES[kind]}")
        if kind == "gzip":
            raise fault(source, f"is compressed twice. {UNPACK}")
        if kind == "workbook":
            return read_workbook(file, source, reading, aside)
        if reading.sheet is not None:
            refuse("sheet", f"left out, as {source} is not a workbook.")
        if kind == "text":
            return _read_text(file, source, reading, aside)
        _require_whole(source, reading)
        if kind == "npy":
            return read_npy(file, source, reading, aside)
        from rademacher._tables.formats.parquet import read_parquet

        return read_parquet(file, source, reading, aside)


def _read_text(file: IO[bytes], source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    text = as_utf8(file, source)
    if _JSON_START.match(text[:1000]):
        _require_whole(source, reading)
        return read_json_lines(text, source, reading, aside)
    if arff.is_arff(text):
        _require_whole(source, reading)
        return arff.read_arff(text, source, reading, aside)
    if (layout := r_table.layout_of(text, reading)) is not None:
        return r_table.read_r_table(text, layout, source, reading, aside)
    text, separator = with_separator(text, decimal_comma=reading.decimal == "comma")
    return read_delimited(Records(text, separator, source, "line"), reading, aside)


def _require_whole(source: str, reading: Reading) -> None:
    if reading.skip or (reading.table or 1) > 1:
        refuse("skip" if reading.skip else "table", f"left out, as {source} holds nothing but one table.")
