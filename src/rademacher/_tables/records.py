"""Where each row of delimited text lies and how many cells it has. Few rows are ever split here."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice

import numpy as np

from rademacher._core import InputError
from rademacher._tables.spelling import Kind, kind_of

_HEAD_ROWS = 100
_JUDGED_COLUMNS = 60
_SEPARATORS = ("\t", ";", ",", "|")  # the earlier wins a tie, since 1,5;2,5 has two cells


@dataclass(frozen=True)
class Row:
    at: int
    line: int
    cells: list[str]
    after_blank: bool

    @cached_property
    def kinds(self) -> list[Kind]:
        return [kind_of(cell) for cell in self.cells[:_JUDGED_COLUMNS]]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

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
    """The rows of UTF-8 text whose lines end in \\n. A row spans several lines if a quoted cell does."""

    def __init__(self, data: bytes, separator: str, source: str, row_word: str) -> None:
        self.data, self.separator, self.source, self.row_word = data, separator, source, row_word
        self.starts, self.lines, self.widths = self._scan()
        self.used = np.flatnonzero(self.widths)
        self.margin = 0
        rows = [row for row in self.head(0) if len(row.filled) > 1]
        # A table on a sheet often starts in column B.
        self.margin = min((row.cells.index(row.filled[0]) for row in rows), default=0)

    def row(self, at: int) -> Row:
        stream = io.BytesIO(self.data)
        stream.seek(self.starts[at])
        cells = [cell.strip() for cell in self._split(map(bytes.decode, stream))[0]]
        cells = cells if any(cells[: self.margin]) else cells[self.margin :]
        return Row(at, int(self.lines[at]), cells, after_blank=bool(at and not self.widths[at - 1]))

    def head(self, start: int) -> list[Row]:
        """The first rows from `start` on that are not blank."""
        first = np.searchsorted(self.used, start)
        rows = map(self.row, self.used[first : first + _HEAD_ROWS].tolist())
        return [row for row in rows if row.filled]

    def place(self, line: int) -> str:
        return f"{self.row_word} {line}"

    def _scan(self) -> tuple[np.ndarray, ...]:
        """Each row's offset, first line and number of cells, which is 0 if it is blank."""
        starts, lines, widths = array("q"), array("q"), array("q")
        mark = self.separator.encode()
        padding = b" \t\n" + mark
        stream, offset, number = io.BytesIO(self.data), 0, 1
        for line in stream:
            starts.append(offset)
            lines.append(number)
            if b'"' in line:
                # Only a quote that is never closed reads as far as the last item.
                cells, n_lines = self._split(chain([line.decode()], map(bytes.decode, stream), ["\0"]))
                if cells[-1].endswith("\0"):
                    raise InputError(
                        f"{self.source}, {self.place(number)} opens a quote that is never closed. "
                        "Close it or, if the file was cut short, copy it again."
                    )
                widths.append(len(cells) if any(map(str.strip, cells)) else 0)
                number += n_lines
            else:
                widths.append(line.count(mark) + 1 if line.lstrip(padding) else 0)
                number += 1
            offset = stream.tell()
        return tuple(np.frombuffer(found, np.int64) for found in (starts, lines, widths))

    def _split(self, lines: Iterator[str]) -> tuple[list[str], int]:
        usual_limit = csv.field_size_limit(2**31 - 1)  # a model's answer can be longer than the usual limit
        try:
            rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            return next(rows), rows.line_num
        finally:
            csv.field_size_limit(usual_limit)


def with_separator(data: bytes, *, decimal_comma: bool) -> tuple[bytes, str]:
    """The separator that gives the most lines in a row one number of cells. Aligned numbers get tabs."""
    head = b"".join(islice((line for line in io.BytesIO(data) if line.strip()), _HEAD_ROWS))
    lines = re.sub(rb'"[^"]*"', b"q", head).splitlines()

    def longest_run(separator: str) -> int:
        runs = groupby(line.count(separator.encode()) for line in lines)
        return max((len(list(run)) for count, run in runs if count), default=0)

    separator = max(_SEPARATORS, key=longest_run)
    if decimal_comma and separator == "," and b'"' not in head:
        return data, ";"  # one column
    if lines and 2 * longest_run(separator) <= len(lines) and _is_aligned(lines[-1].decode(errors="replace")):
        return b"\n".join(b"\t".join(line.split()) for line in io.BytesIO(data)), "\t"
    return data, separator


def _is_aligned(line: str) -> bool:
    cells = line.split()[:_JUDGED_COLUMNS]
    return len(cells) > 1 and "," not in line and all(kind_of(cell) is not Kind.WORD for cell in cells)
