"""A path, a pipe or a gzip stream as a grid. A format's code is loaded only for a file of that format."""

import gzip
import math
import os
import re
import sys
import tempfile
import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from rademacher._core import InputError, fault
from rademacher._core.options import refuse
from rademacher._core.phrases import path_text
from rademacher._tables.cells.text import parse_numbers, tidy
from rademacher._tables.formats import summaries
from rademacher._tables.formats.delimited import read_delimited
from rademacher._tables.formats.records import Records, with_separator
from rademacher._tables.grid import TEXT, UNPACK, Grid, damaged, refuse_size, require_bytes, require_shape
from rademacher._tables.options import Needs, Reading

_JSON_START = re.compile(rb'\s*+(?:(?:#|//|```).*+\s++)*(?:\[?\{ ?"|[\[{]\r?\n)')
_COMMENTS = rb"(?:\s*+%[^\r\n]*+)*+\s*+"
_ARFF_START = re.compile(_COMMENTS + rb"@relation\b[^\r\n]*+" + _COMMENTS + rb"@attribute\s", re.IGNORECASE)
_MAY_START_R = re.compile(rb'\s*+(?:"|[^\r\n]++\s++1[\t;, ])')  # a quoted name, or a first row named 1
_CHUNK = 1 << 20
# Its scoring is for prose, and takes −1 in UTF-8 for Windows-1252. With one letter to score, what decodes wins.
_DECODING: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": math.inf,
    "preemptive_behaviour": False,
}


# A format is told by its first bytes, since a pipe has no extension and an extension may be wrong.
_START = 300  # bytes
_READ = {
    "gzip": rb"\x1f\x8b",
    "parquet": rb"PAR1[\x00-\x08\x0e-\x1f]",  # and not a header such as PAR1,PAR2
    "npy": rb"\x93NUMPY",
    "workbook": rb"PK\x03\x04|PK\x05\x06|\xd0\xcf\x11\xe0",
}
_EXPORT = "Export its table as CSV"
_CONVERT = "Convert it with pandas.read_{}(path).to_csv('table.csv')"
# What each is called, its signature, and the way to a file that is read.
_OTHERS = {
    "a Stata file": (rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", _CONVERT.format("stata")),
    "an SPSS file": (rb"\$FL[23]@\(#\)", "Save it from SPSS as CSV"),
    "a SAS file": (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", _CONVERT.format("sas")),
    "an R data file (.rds)": (rb"X\n\0\0\0[\x02\x03]", 'In R, run write.csv(readRDS(path), "table.csv")'),
    "an R workspace (.RData)": (rb"RD[XAB][23]\n[XAB]\n", "In R, load it and save its table with write.csv"),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT-file", "In MATLAB, save its table with writetable"),
    "a pickle, which is never loaded since it can run code": (
        rb"\x80[\x02-\x05]",
        "If you trust it, load it yourself and save its table as CSV or Parquet",
    ),
    "a Feather or Arrow file": (rb"ARROW1\0\0|FEA1[^\t-~]", _CONVERT.format("feather")),
    "an Arrow stream": (
        rb"\xff{4}...\0\x10\0\0\0",
        "Convert it with pyarrow.ipc.open_stream(path).read_pandas().to_csv('table.csv')",
    ),
    "an encrypted Parquet file": (rb"PARE[^\t-~]", "Save it without encryption"),
    "an HDF5 file": (rb"\x89HDF\r\n", _EXPORT),
    "an SQLite database": (rb"SQLite format 3\0", _EXPORT),
    "a PDF document": (rb"%PDF-\d", "Copy its table into a spreadsheet, and save that"),
    "an image": (rb"\x89PNG\r\n|\xff\xd8\xff", "Give the table itself, as CSV"),
    "compressed with bzip2": (rb"BZh[1-9]1AY&SY", "Unpack it with bunzip2, and give the table inside"),
    "compressed with xz": (rb"\xfd7zXZ\0", "Unpack it with unxz, and give the table inside"),
    "compressed with Zstandard": (rb"\x28\xb5\x2f\xfd", "Unpack it with unzstd, and give the table inside"),
    "a 7z or RAR archive": (rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07", UNPACK),
    "a tar archive": (rb".{257}ustar(?:\0|  \0)", UNPACK),
}
_SIGNATURES = _READ | {name: signature for name, (signature, _) in _OTHERS.items()}


def source_name(path: str, shown_as: str) -> str:
    return shown_as or ("<stdin>" if path == "-" else path_text(path))


def read_cells(path: str, reading: Reading, shown_as: str, aside: Sequence[str] = ()) -> Grid:
    """The file's cells, with numbers as numbers in the columns that may be used."""
    source = source_name(path, shown_as)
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
        kind = _format_of(file)
        if kind in _OTHERS:
            raise fault(source, f"is {kind}. {_OTHERS[kind][1]}")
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
    text = _as_utf8(file, source)
    if _JSON_START.match(text[:1000]):
        from rademacher._tables.formats.json_lines import read_json_lines

        _require_whole(source, reading)
        return read_json_lines(text, source, reading, aside)
    if _ARFF_START.match(text):
        from rademacher._tables.formats.arff import read_arff

        _require_whole(source, reading)
        return read_arff(text, source, reading, aside)
    if _MAY_START_R.match(text):
        from rademacher._tables.formats.r_table import read_r_table

        if grid := read_r_table(text, source, reading, aside):
            return grid
    text, separator = with_separator(text, decimal_comma=reading.decimal == "comma")
    return read_delimited(Records(text, separator, source, "line"), reading, aside)


def _require_whole(source: str, reading: Reading) -> None:
    if reading.skip or (reading.table or 1) > 1:
        refuse("skip" if reading.skip else "table", f"left out, as {source} holds nothing but one table.")


def _format_from(start: bytes) -> str:
    """One that is read, a key of `_OTHERS`, or text."""
    return next((name for name, sign in _SIGNATURES.items() if re.match(sign, start, re.DOTALL)), "text")


def _format_of(file: IO[bytes]) -> str:
    file.seek(0)
    start = file.read(_START)
    file.seek(0)
    return _format_from(start)


@contextmanager
def opened(path: str, source: str, max_cells: int) -> Iterator[IO[bytes]]:
    """Pipes and gzip streams go to a temporary file, so that one past the limit never fills memory."""
    with ExitStack() as stack:

        def spooled(stream: IO[bytes] | gzip.GzipFile) -> IO[bytes]:
            copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * _CHUNK))
            for chunk in _checked_chunks(stream, source, max_cells):
                copy.write(chunk)
            return copy

        try:
            file: IO[bytes]
            if path == "-":
                file = spooled(sys.stdin.buffer)
            elif not (file := stack.enter_context(Path(path).expanduser().open("rb"))).seekable():
                file = spooled(file)
            elif _format_of(file) == "text" and (size := os.fstat(file.fileno()).st_size) > 2 * max_cells:
                # Counting costs a pass, which a smaller file is spared. Its shape is checked later.
                require_bytes(size, source, max_cells)
                deque(_checked_chunks(file, source, max_cells), maxlen=0)
            if _format_of(file) == "gzip":
                file = spooled(gzip.GzipFile(fileobj=file, mode="rb"))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise damaged(source, "gzip") from None
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror or error}.", code="bad_file") from None
        yield file


def _as_utf8(file: IO[bytes], source: str) -> bytes:
    match = charset_normalizer.from_bytes(file.read(), **_DECODING).best()
    if match is None or "\0" in str(match):
        raise fault(source, "is not a text file, nor Excel, Parquet or NumPy. Save it as CSV in UTF-8")
    return bytes(match.raw) if match.encoding == "utf_8" and not match.bom else str(match).encode()


def _checked_chunks(stream: IO[bytes] | gzip.GzipFile, source: str, max_cells: int) -> Iterator[bytes]:
    n_bytes, counts, is_text = 0, Counter[bytes](), True
    while chunk := stream.read(_CHUNK):
        is_text = is_text if n_bytes else _format_from(chunk) == "text"
        n_bytes += len(chunk)
        require_bytes(n_bytes, source, max_cells)
        if is_text:
            counts.update({mark: chunk.count(mark) for mark in (b",", b";", b"\t", b"\n")})
            require_shape(counts[b"\n"], 0, source, max_cells)
            if max(counts.values()) > max_cells:
                refuse_size(source, f"{max_cells:,} cells")
        yield chunk
