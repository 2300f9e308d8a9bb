"""A file's bytes as a table. They reach the reader on standard input, so there is never a path."""

import gzip
import io
import math
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from rademacher._core import InputError, roles
from rademacher._core.table import Table
from rademacher._explorer import limits
from rademacher._explorer.shown import Answer
from rademacher._explorer.spelling import spelt
from rademacher._options import Given
from rademacher._questions.file import File, reading_of

_EXCERPT_ROWS, _EXCERPT_COLUMNS = 8, 20


@dataclass(frozen=True)
class Upload(File):
    data: bytes = b""
    second: bytes = b""  # the file that an option names, if any

    @classmethod
    def of(cls, data: bytes, name: str, given: Given, second: bytes = b"") -> "Upload":
        most = limits.MOST_UNPACKED_BYTES
        with suppress(OSError, EOFError, zlib.error):  # not gzip, or damaged, which the reader will say
            if gzip.GzipFile(fileobj=io.BytesIO(data)).seek(most + 1) > most:
                raise InputError(
                    f"{name} unpacks to more than {most // 10**6} MB. Use the command line.", code="too_large"
                )
        return cls(
            "-", reading_of(given | {"max_cells": limits.MOST_CELLS}), shown_as=name, data=data, second=second
        )

    def beside(self, path: str) -> "Upload":
        """`path` only names it."""
        return replace(self.of(self.second, path[:200], {}), reading=super().beside(path).reading)

    def holds_runs(self) -> bool:
        return False  # and the disk is not asked

    def column_names(self) -> list[str]:
        self._rewind()
        return super().column_names()

    def _read(self, read: Callable[[], Table]) -> Table:
        self._rewind()
        return read()

    def _rewind(self) -> None:
        sys.stdin = io.TextIOWrapper(io.BytesIO(self.data))


def preview(table: Table) -> Answer:
    corner = table.frame.iloc[:_EXCERPT_ROWS, :_EXCERPT_COLUMNS]
    classes = dict(enumerate(table.classes))
    columns = [
        *(column.iloc[:_EXCERPT_ROWS] for column in table.aside.values()),
        *(column.map(classes) if name in table.coded else column for name, column in corner.items()),
    ]
    head = [str(column.name) for column in columns]
    cells = [[_cell(value) for value in column] for column in columns]
    if corner.index.name or corner.index.dtype.kind != "i":
        head.insert(0, str(corner.index.name or ""))
        cells.insert(0, list(corner.index.astype(str)))
    return {
        "summary": table.summary,
        "notes": _how_it_was_read(table),
        "head": head,
        "rows": list(zip(*cells, strict=True)),
        "is_whole": corner.shape == table.frame.shape,
    }


def _how_it_was_read(table: Table) -> list[str]:
    by_role = roles.by_role(table.roles)
    notes = [spelt(note) for note in table.notes if not roles.tells(by_role, note.code)]
    return [f"{roles.LEAD}{roles.in_one_line(by_role)}.", *notes]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "missing" if math.isnan(value) else f"{value:.6g}"
    return str(value)[:200]
