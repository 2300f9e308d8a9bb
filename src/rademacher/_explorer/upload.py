"""A file's bytes as a table. They reach the reader on standard input, so there is never a path."""

import gzip
import io
import math
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from rademacher._core import InputError
from rademacher._core.messages import Mention
from rademacher._core.table import Table
from rademacher._display.flags import flag_words
from rademacher._explorer import limits
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer
from rademacher._explorer.spelling import (
    READING_COUNTS,
    READING_LISTS,
    READING_SWITCHES,
    READING_WORDS,
    label,
    spelt,
)
from rademacher._tables import Reading
from rademacher._tables.files import read_features, read_numbers
from rademacher._tables.formats.dispatch import read_grid

_Found = TypeVar("_Found")
_EXCERPT_ROWS, _EXCERPT_COLUMNS = 8, 20


class Upload:
    def __init__(self, data: bytes, fields: Fields) -> None:
        self.name, self._data = fields.text("name")[:200], data
        given: Answer = {name: fields.texts(name) for name in READING_LISTS}
        given |= {name: fields.optional(fields.text, name) for name in READING_WORDS}
        given |= {
            name: fields.optional(fields.whole_number, name, 0, 10**9, label(name)) for name in READING_COUNTS
        }
        given |= {name: fields.yes_or_no(name) for name in READING_SWITCHES}
        self.reading = Reading(**given, long=fields.texts("long") or None, max_cells=limits.MOST_CELLS)
        most = limits.MOST_UNPACKED_BYTES
        with suppress(OSError, EOFError, zlib.error):  # not gzip, or damaged, which the reader will say
            if gzip.GzipFile(fileobj=io.BytesIO(data)).seek(most + 1) > most:
                raise InputError(
                    f"{self.name} unpacks to more than {most // 10**6} MB. Use the command line.",
                    code="too_large",
                )

    def numbers(self, aside: Sequence[str], **purpose: Any) -> Table:
        return self._read(lambda: read_numbers("-", self.reading, aside, **purpose, shown_as=self.name))

    def items(self, roles: dict[str, str], *, missing: bool) -> Table:
        """Rows may share a label. `roles` has the columns of y, groups and benchmarks."""
        known = {"predicted": roles.get("y"), "benchmarks": roles.get("benchmarks")}
        return self.numbers(list(roles.values()), missing=missing, repeats=True, **known)

    def features(self, aside: Sequence[str]) -> Table:
        return self._read(lambda: read_features("-", self.reading, aside, shown_as=self.name))

    def column_names(self) -> list[str]:
        """All of them, since one that holds no candidate can still hold the groups."""
        return self._read(lambda: read_grid("-", self.name, self.reading)).names

    def flags(self) -> list[str]:
        """What would make the command line read it in the same way."""
        reading = self.reading
        given = [Mention(name, value) for name in READING_LISTS for value in getattr(reading, name)]
        single = (*READING_WORDS, *READING_COUNTS, *READING_SWITCHES)
        given += [Mention(name, getattr(reading, name)) for name in single]
        words = [word for option in given if option.value is not None for word in flag_words(option)]
        return [*words, "--long", *reading.long] if reading.long else words

    def _read(self, read: Callable[[], _Found]) -> _Found:
        sys.stdin = io.TextIOWrapper(io.BytesIO(self._data))
        return read()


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
        "notes": list(map(spelt, table.notes)),
        "head": head,
        "rows": list(zip(*cells, strict=True)),
        "is_whole": corner.shape == table.frame.shape,
    }


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "missing" if math.isnan(value) else f"{value:.6g}"
    return str(value)[:200]
