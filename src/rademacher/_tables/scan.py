"""Where each row of delimited text starts, and how many cells it has. pandas tells neither."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError
from rademacher._tables.source import rewound

_CHUNK = 1 << 19  # bytes
_LONG_STRETCH = 1000  # bytes. Past it, counting marks is quicker than listing them
_Counts = NDArray[np.int64]


def scan(text: IO[bytes], separator: str, source: str) -> NDArray[np.int64]:
    """Three rows: each row's offset, its first line, and its number of cells, or 0 if it is blank."""
    parts, start, line = [np.empty((3, 0), np.int64)], 0, 1
    while chunk := rewound(text, start).read(_CHUNK) + text.readline():
        starts, n_lines, widths = _plain_rows(chunk, separator) or _quoted_rows(
            text, start, start + len(chunk), separator, source, line
        )
        parts.append(np.stack([start + starts[:-1], line + n_lines[:-1], widths]))
        start, line = start + int(starts[-1]), line + int(n_lines[-1])
    return np.concatenate(parts, axis=1)


@contextmanager
def rows_from(stream: IO[bytes], separator: str) -> Iterator[Any]:
    """A CSV reader whose last line is a NUL, which ends up in any cell whose quote is never closed."""
    usual_limit = csv.field_size_limit(2**31 - 1)  # a model's answer can be longer than the usual limit
    try:
        yield csv.reader(
            chain(map(bytes.decode, iter(stream.readline, b"")), ["\0"]),
            delimiter=separator,
            skipinitialspace=True,
        )
    finally:
        csv.field_size_limit(usual_limit)


def _plain_rows(chunk: bytes, separator: str) -> tuple[_Counts, _Counts, _Counts] | None:
    """By counting marks, unless quotes may hold one. Offsets and lines have one more entry, for the end."""
    chunk += b"" if chunk.endswith(b"\n") else b"\n"
    letters = np.frombuffer(chunk, np.uint8)
    is_end = letters == ord("\n")
    is_mark = letters == ord(separator)
    is_mark |= is_end
    if b'"' in chunk:
        n_marks = _counts_between(is_mark, np.flatnonzero(letters == ord('"')))
        if len(n_marks) % 2 == 0 or n_marks[::2].any():
            return None
    starts = np.append(0, np.flatnonzero(is_end) + 1)
    widths = _counts_between(is_mark, starts)
    padding = b' \t\r\n"' + separator.encode()
    is_padding = np.zeros(256, bool)
    is_padding[list(padding)] = True
    for at in np.flatnonzero(is_padding[letters[starts[:-1]]] & is_padding[letters[starts[1:] - 2]]).tolist():
        if not chunk[starts[at] : starts[at + 1]].lstrip(padding):
            widths[at] = 0
    return starts, np.arange(len(starts)), widths


def _counts_between(is_mark: NDArray[np.bool_], offsets: _Counts) -> _Counts:
    if len(offsets) * _LONG_STRETCH > len(is_mark):
        return np.diff(np.searchsorted(np.flatnonzero(is_mark), offsets))
    return np.array([np.count_nonzero(is_mark[start:stop]) for start, stop in pairwise(offsets.tolist())], int)


def _quoted_rows(
    text: IO[bytes], start: int, stop: int, separator: str, source: str, line: int
) -> tuple[_Counts, _Counts, _Counts]:
    """The rows that begin before `stop`, split in earnest."""
    stream = rewound(text, start)
    starts, n_lines, widths = [0], [0], []
    with rows_from(stream, separator) as rows:
        while stream.tell() < stop:
            cells = next(rows)
            if cells and cells[-1].endswith("\0"):
                raise InputError(
                    f"{source}, line {line + n_lines[-1]} opens a quote that is never closed. "
                    "Close it or, if the file was cut short, copy it again."
                )
            widths.append(len(cells) if any(map(str.strip, cells)) else 0)
            starts.append(stream.tell() - start)
            n_lines.append(rows.line_num)
    return np.array(starts), np.array(n_lines), np.array(widths)
