"""Delimited text as rows that can be looked at one by one. Few ever are."""

import io
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import IO

import numpy as np

from rademacher._tables.scan import rows_from, scan
from rademacher._tables.source import rewound
from rademacher._tables.spelling import Kind, kind_of

_HEAD_ROWS = 100
_HEAD_CELLS = 20_000
_HEAD_BYTES = 1 << 18
_FEWEST_HEAD_ROWS = 25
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
    """The rows of UTF-8 text whose lines end in LF. A row spans several lines if a quoted cell does."""

    def __init__(self, text: IO[bytes], separator: str, source: str, row_word: str) -> None:
        self.text, self.separator, self.source, self.row_word = text, separator, source, row_word
        self.starts, self.lines, self.widths = scan(text, separator, source)
        self.used = np.flatnonzero(self.widths)
        self.margin = 0
        rows = [row for row in self.head(0) if len(row.filled) > 1]
        # A table on a sheet often starts in column B.
        self.margin = min((row.cells.index(row.filled[0]) for row in rows), default=0)

    def row(self, at: int) -> Row:
        with rows_from(rewound(self.text, self.starts[at]), self.separator) as rows:
            cells: list[str] = list(map(str.strip, next(rows)))
        cells = cells if any(cells[: self.margin]) else cells[self.margin :]
        return Row(at, int(self.lines[at]), cells, after_blank=bool(at and not self.widths[at - 1]))

    def head(self, start: int) -> list[Row]:
        """The first rows from `start` on that are not blank."""
        first = np.searchsorted(self.used, start)
        ahead = self.used[first : first + _HEAD_ROWS]
        count = max(_FEWEST_HEAD_ROWS, int(np.searchsorted(self.widths[ahead].cumsum(), _HEAD_CELLS)))
        rows = map(self.row, ahead[:count].tolist())
        return [row for row in rows if row.filled]

    def place(self, line: int) -> str:
        return f"{self.row_word} {line}"


def with_separator(text: IO[bytes], *, decimal_comma: bool) -> tuple[IO[bytes], str]:
    """The separator that gives the most lines in a row one number of cells. Aligned numbers get tabs."""
    stream = rewound(text)
    lines = list(islice(filter(bytes.strip, stream), _FEWEST_HEAD_ROWS))
    head = b"".join(
        [*lines, *islice(filter(bytes.strip, stream.readlines(_HEAD_BYTES)), _HEAD_ROWS - len(lines))]
    )
    lines = re.sub(rb'"[^"]*"', b"q", head).splitlines()

    def longest_run(separator: str) -> int:
        runs = groupby(line.count(separator.encode()) for line in lines)
        return max((len(list(run)) for count, run in runs if count), default=0)

    separator = max(_SEPARATORS, key=longest_run)
    if decimal_comma and separator == "," and b'"' not in head:
        return text, ";"  # one column
    if lines and 2 * longest_run(separator) <= len(lines) and _is_aligned(lines[-1].decode(errors="replace")):
        return io.BytesIO(b"".join(b"\t".join(line.split()) + b"\n" for line in rewound(text))), "\t"
    return text, separator


def _is_aligned(line: str) -> bool:
    cells = line.split()[:_JUDGED_COLUMNS]
    return len(cells) > 1 and "," not in line and all(kind_of(cell) is not Kind.WORD for cell in cells)
