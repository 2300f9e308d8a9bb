"""A file of any format as a grid. A format's code is loaded only for a file that starts as it does."""

import re
from collections.abc import Sequence
from typing import IO

from rademacher._core.options import refuse
from rademacher._core.phrases import path_text
from rademacher._tables.cells.numbers import parse_numbers, tidy
from rademacher._tables.formats import summaries
from rademacher._tables.formats.delimited import read_delimited
from rademacher._tables.formats.records import Records, with_separator
from rademacher._tables.grid import TEXT, Grid
from rademacher._tables.options import Needs, Reading
from rademacher._tables.source import REMEDIES, UNPACK, as_utf8, fault, format_of, opened

_JSON_START = re.compile(rb'\s*+(?:(?:#|//|```).*+\s++)*(?:\[?\{ ?"|[\[{]\r?\n)')
_COMMENTS = rb"(?:\s*+%[^\r\n]*+)*+\s*+"
_ARFF_START = re.compile(_COMMENTS + rb"@relation\b[^\r\n]*+" + _COMMENTS + rb"@attribute\s", re.IGNORECASE)
_MAY_START_R = re.compile(rb'\s*+(?:"|[^\r\n]++\s++1[\t;, ])')  # a quoted name, or a first row named 1


def read_cells(path: str, reading: Reading, shown_as: str, aside: Sequence[str] = ()) -> Grid:
    """The file's cells, with numbers as numbers in the columns that may be used."""
    source = shown_as or ("<stdin>" if path == "-" else path_text(path))
    try:
        grid = read_grid(path, source, reading, aside)
        kept = [grid.find(name) for name in reading.text]
        grid.as_text += kept
        grid.replace({name: grid.frame[name].astype(TEXT) for name in kept})
        tidy(grid, reading)
        summaries.skip_labelled_summaries(grid, kept)
        parse_numbers(grid, reading, Needs.of(grid.names, reading, aside))
    except MemoryError:
        problem = "does not fit in the memory that is free. Save a smaller table"
        raise fault(source, problem, "too_large") from None
    summaries.skip_unlabelled_summaries(grid, kept)
    return grid


def read_grid(path: str, source: str, reading: Reading, aside: Sequence[str] = ()) -> Grid:
    """The columns named as `aside` are read even if `reading` leaves them out."""
    with opened(path, source, reading.max_cells) as file:
        kind = format_of(file)
        if kind in REMEDIES:
            raise fault(source, f"is {kind}. {REMEDIES[kind]}")
        if kind == "gzip":
            raise fault(source, f"is compressed twice. {UNPACK}")
        if kind == "workbook":
            from rademacher._tables.formats.workbook import read_workbook

            return read_workbook(file, source, reading, aside)
        if reading.sheet is not None:
            refuse("sheet", f"left out, as {source} is not a workbook.")
        if kind == "text":
            return _read_text(file, source, reading, aside)
        _require_whole(source, reading)
        if kind == "npy":
            from rademacher._tables.formats.npy import read_npy

            return read_npy(file, source, reading, aside)
        from rademacher._tables.formats.parquet import read_parquet

        return read_parquet(file, source, reading, aside)


def _read_text(file: IO[bytes], source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    text = as_utf8(file, source)
    if _JSON_START.match(text[:1000]):
        from rademacher._tables.formats.json_lines import read_json_lines

        _require_whole(source, reading)
        return read_json_lines(text, source, reading, aside)
    if _ARFF_START.match(text):
        from rademacher._tables.formats.arff import read_arff

        _require_whole(source, reading)
        return read_arff(text, source, reading, aside)
    if _MAY_START_R.match(text):
        from rademacher._tables.formats import r_table

        if (layout := r_table.layout_of(text, reading)) is not None:
            return r_table.read_r_table(text, layout, source, reading, aside)
    text, separator = with_separator(text, decimal_comma=reading.decimal == "comma")
    return read_delimited(Records(text, separator, source, "line"), reading, aside)


def _require_whole(source: str, reading: Reading) -> None:
    if reading.skip or (reading.table or 1) > 1:
        refuse("skip" if reading.skip else "table", f"left out, as {source} holds nothing but one table.")
