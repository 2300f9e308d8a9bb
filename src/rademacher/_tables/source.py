"""A path, a pipe or a gzip stream as a file of a known format and a size within the limit."""

import gzip
import math
import os
import re
import sys
import tempfile
import zlib
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

import charset_normalizer

from rademacher._core import InputError, option
from rademacher._core.messages import ErrorCode, Words
from rademacher._tables.reading_options import MAX_CELLS

_CHUNK = 1 << 20
_BYTES_A_CELL = 32
_CELLS_A_ROW = 5
_CELLS_A_COLUMN = 100
_COLUMNS_AT_ANY_LIMIT = 10_000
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
UNPACK = "Unpack it, and give the table inside"
_EXPORT = "Export its table as CSV"


def _convert(reader: str) -> str:
    return f"Convert it with pandas.{reader}(path).to_csv('table.csv')"


# What each is called, its signature, and the way to a file that is read.
_OTHERS = {
    "a Stata file": (rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", _convert("read_stata")),
    "an SPSS file": (rb"\$FL[23]@\(#\)", "Save it from SPSS as CSV"),
    "a SAS file": (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", _convert("read_sas")),
    "an R data file (.rds)": (rb"X\n\0\0\0[\x02\x03]", 'In R, run write.csv(readRDS(path), "table.csv")'),
    "an R workspace (.RData)": (rb"RD[XAB][23]\n[XAB]\n", "In R, load it and save its table with write.csv"),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT-file", "In MATLAB, save its table with writetable"),
    "a pickle, which is never loaded since it can run code": (
        rb"\x80[\x02-\x05]",
        "If you trust it, load it yourself and save its table as CSV or Parquet",
    ),
    "a Feather or Arrow file": (rb"ARROW1\0\0|FEA1[^\t-~]", _convert("read_feather")),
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
REMEDIES = {name: remedy for name, (_, remedy) in _OTHERS.items()}
_SIGNATURES = _READ | {name: signature for name, (signature, _) in _OTHERS.items()}


def format_from(start: bytes) -> str:
    """One that is read, a key of `REMEDIES`, or text."""
    return next((name for name, sign in _SIGNATURES.items() if re.match(sign, start, re.DOTALL)), "text")


def format_of(file: IO[bytes]) -> str:
    file.seek(0)
    start = file.read(_START)
    file.seek(0)
    return format_from(start)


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
            elif format_of(file) == "text" and (size := os.fstat(file.fileno()).st_size) > 2 * max_cells:
                # Counting costs a pass, which a smaller file is spared. Its shape is checked later.
                require_bytes(size, source, max_cells)
                deque(_checked_chunks(file, source, max_cells), maxlen=0)
            if format_of(file) == "gzip":
                file = spooled(gzip.GzipFile(fileobj=file, mode="rb"))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise damaged(source, "gzip") from None
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror or error}.", code="bad_file") from None
        yield file


def as_utf8(file: IO[bytes], source: str) -> bytes:
    match = charset_normalizer.from_bytes(file.read(), **_DECODING).best()
    if match is None or "\0" in str(match):
        raise fault(source, "is not a text file, nor Excel, Parquet or NumPy. Save it as CSV in UTF-8")
    return bytes(match.raw) if match.encoding == "utf_8" and not match.bom else str(match).encode()


def fault(source: str, problem: Words, code: ErrorCode = "bad_file") -> InputError:
    return InputError(f"{source} " + problem + ".", code=code)


def damaged(source: str, kind: str) -> InputError:
    return fault(source, f"is a {kind} file that is cut short or damaged. Copy it again")


def require_shape(n_rows: int, n_columns: int, source: str, max_cells: int, cost: int = 1) -> None:
    """A row or a column takes memory of its own, so their numbers have limits too."""
    if n_rows * n_columns * cost > max_cells:
        _refuse(source, f"{max_cells // cost:,} cells")
    most_rows = max(max_cells, MAX_CELLS) // _CELLS_A_ROW
    most_columns = max(max_cells // _CELLS_A_COLUMN, _COLUMNS_AT_ANY_LIMIT)
    for count, most, noun in ((n_rows, most_rows, "rows"), (n_columns, most_columns, "columns")):
        if count > most:
            _refuse(source, f"{most:,} {noun}")


def most_bytes(max_cells: int, cost: int = 1) -> int:
    return max(max_cells, MAX_CELLS) * _BYTES_A_CELL // cost


def require_bytes(n_bytes: int, source: str, max_cells: int, cost: int = 1) -> None:
    if n_bytes > (most := most_bytes(max_cells, cost)):
        _refuse(source, f"{most:,} bytes of cells")


def _refuse(source: str, limit: str) -> NoReturn:
    advice = "Save a smaller table or, if there is memory for it, raise " + option("max_cells")
    raise fault(source, f"has more than the limit of {limit}. " + advice, "too_large")


def _checked_chunks(stream: IO[bytes] | gzip.GzipFile, source: str, max_cells: int) -> Iterator[bytes]:
    n_bytes, counts, is_text = 0, Counter[bytes](), True
    while chunk := stream.read(_CHUNK):
        is_text = is_text if n_bytes else format_from(chunk) == "text"
        n_bytes += len(chunk)
        require_bytes(n_bytes, source, max_cells)
        if is_text:
            counts.update({mark: chunk.count(mark) for mark in (b",", b";", b"\t", b"\n")})
            require_shape(counts[b"\n"], 0, source, max_cells)
            if max(counts.values()) > max_cells:
                _refuse(source, f"{max_cells:,} cells")
        yield chunk
