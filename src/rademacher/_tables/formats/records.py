"""Delimited text as rows that can be looked at one by one. Few ever are."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from rademacher._core import fault
from rademacher._tables.cells.text import Kind, kind_of

_HEAD_ROWS = 100
_HEAD_CELLS = 20_000
_FEWEST_HEAD_ROWS = 25
_JUDGED_COLUMNS = 60
_BATCH_BYTES = 1 << 18
_HIDDEN = -1
_SEPARATORS = ("\t", ";", ",", "|")  # the earlier wins a tie, since 1,5;2,5 has two cells


@dataclass(frozen=True)
class Row:
    at: int  # its first line, counting from 0
    cells: list[str]
    after_blank: bool

    @cached_property
    def kinds(self) -> list[Kind]:
        return [kind_of(cell) for cell in self.cells[:_JUDGED_COLUMNS]]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def extent(self) -> int:
        """The number of cells without the empty ones at the end."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1]), 0)

    @property
    def has_values(self) -> bool:
        return any(kind.is_value for kind in self.kinds)

    @property
    def starts_with_word(self) -> bool:
        return bool(self.filled) and kind_of(self.filled[0]) is Kind.WORD

    @property
    def text(self) -> str:
        return ", ".join(self.filled[:12])


class Records:
    """For each line, `widths` has the number of cells in the row that starts there: 0 if none, or blank."""

    def __init__(self, text: bytes, separator: str, source: str, row_word: str) -> None:
        self.text, self.separator, self.source, self.row_word = text, separator, source, row_word
        measures = np.hstack([_measured(batch, separator.encode()) for batch in _batches(text or b"\n")])
        self.starts, self.widths = np.append(0, measures[0].cumsum()), measures[1]
        is_blank = self.widths == 0
        for at in np.flatnonzero(self.widths == _HIDDEN).tolist():
            if self.widths[at]:
                cells, stop = self._split(at)
                self.widths[at:stop], is_blank[at:stop] = 0, not any(cells)
                self.widths[at] = len(cells) if any(cells) else 0
        self.used, self.after_blank, self.margin = np.flatnonzero(self.widths), np.append(False, is_blank), 0

    def top(self, skip: int) -> list[Row]:
        """The `head` after these lines. It sets the margin, as a sheet's table may start in column B."""
        head = self.head(0)
        self.margin = min((row.cells.index(row.filled[0]) for row in head if len(row.filled) > 1), default=0)
        return self.head(skip) if skip or self.margin else head

    def _split(self, at: int) -> tuple[list[str], int]:
        """The cells of the row that starts on this line, and the line after its last."""
        lines = (self.text[start:stop].decode() for start, stop in pairwise(self.starts[at:]))
        reader = csv.reader(chain(lines, [""]), delimiter=self.separator, skipinitialspace=True)
        usual_limit = csv.field_size_limit(2**31 - 1)  # a model's answer can be longer than the usual limit
        try:
            cells = list(map(str.strip, next(reader)))
        finally:
            csv.field_size_limit(usual_limit)
        if at + reader.line_num > len(self.widths):
            problem = "opens a quote that is never closed. Close it or, if it was cut short, copy it again"
            raise fault(f"{self.source}, {self.place(at)}", problem)
        return cells, at + reader.line_num

    def row(self, at: int) -> Row:
        cells, _ = self._split(at)
        return Row(at, cells if any(cells[: self.margin]) else cells[self.margin :], bool(self.after_blank[at]))

    def head(self, start: int) -> list[Row]:
        """The first rows from `start` on that are not blank."""
        ahead = self.used[np.searchsorted(self.used, start) :][:_HEAD_ROWS]
        n_rows = max(_FEWEST_HEAD_ROWS, int(np.searchsorted(self.widths[ahead].cumsum(), _HEAD_CELLS)))
        return [row for row in map(self.row, ahead[:n_rows].tolist()) if row.filled]

    def place(self, at: int) -> str:
        return f"{self.row_word} {at + 1}"


def _batches(text: bytes) -> Iterator[bytes]:
    stream = io.BytesIO(text)
    return iter(lambda: stream.read(_BATCH_BYTES) + stream.readline(), b"")


def lines_of(text: bytes) -> Iterator[bytes]:
    return chain.from_iterable(batch.splitlines(keepends=True) for batch in _batches(text))


def _measured(batch: bytes, mark: bytes) -> NDArray[np.int64]:
    """Each line's length, and its number of cells unless quotes may hide a separator or a line end."""
    lines, padding = batch.splitlines(keepends=True), b' \t\r\n"' + mark
    lengths, letters = np.fromiter(map(len, lines), np.int64, len(lines)), np.frombuffer(batch, np.uint8)
    ends = lengths.cumsum()
    widths = np.diff(np.searchsorted(np.flatnonzero(letters == ord(mark)), ends), prepend=0) + 1
    for at in np.flatnonzero(np.isin(letters[ends - lengths], list(padding))).tolist():
        widths[at] *= bool(lines[at].lstrip(padding))
    for at, line in enumerate(lines if b'"' in batch else ()):
        if len(parts := line.split(b'"')) % 2 == 0 or mark in b"".join(parts[1::2]):
            widths[at] = _HIDDEN
    return np.stack([lengths, widths])


def with_separator(text: bytes, *, decimal_comma: bool) -> tuple[bytes, str]:
    """The separator that gives the most lines in a row one number of cells. Aligned numbers get tabs."""
    if b"\r\r\n" in text[:_BATCH_BYTES]:  # Python's csv module can write these on Windows
        text = text.replace(b"\r\r\n", b"\n")
    head = b"".join(islice((line for line in lines_of(text) if line.strip()), _HEAD_ROWS))
    unquoted = list(map(bytes.decode, re.sub(b'"[^"]*"', b"q", head).splitlines()))

    def longest_run(separator: str) -> int:
        runs = groupby(line.count(separator) for line in unquoted)
        return max((len(list(run)) for n_marks, run in runs if n_marks), default=0)

    separator = max(_SEPARATORS, key=longest_run)
    if decimal_comma and separator == "," and b'"' not in head:
        return text, ";"  # one column
    if head and 2 * longest_run(separator) <= len(unquoted) and _is_aligned(unquoted[-1]):
        return b"".join(b"\t".join(line.split()) + b"\n" for line in lines_of(text)), "\t"
    return text, separator


def _is_aligned(line: str) -> bool:
    cells = line.split()[:_JUDGED_COLUMNS]
    return len(cells) > 1 and "," not in line and all(kind_of(cell) is not Kind.WORD for cell in cells)
