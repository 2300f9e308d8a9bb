"""A front end's file. The command line and the explorer reach the reader here alone."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from rademacher._core.table import Table
from rademacher._core.writing import expanded
from rademacher._options import Columns, Given
from rademacher._tables import Purpose, Reading
from rademacher._tables.options import READING

_DIALECT = ("header", "dates", "decimal", "na", "not_na", "max_cells")


def reading_of(given: Given) -> Reading:
    return Reading(**{option.name: given[option.name] for option in READING if option.name in given})


def columns_in(given: Given) -> dict[str, tuple[str, ...]]:
    """Those of the file that each option names."""
    return {name: one.names for name, one in given.items() if isinstance(one, Columns) and one.path is None}


@dataclass(frozen=True)
class File:
    """A path and how to read it."""

    path: str
    reading: Reading
    others: tuple[str, ...] = ()  # more paths, where a command takes several
    shown_as: str = ""  # in messages, if not by its path

    def table(self, purpose: Purpose) -> Table:
        from rademacher._tables.intake import read_file

        return self._read(lambda: read_file(self.path, self.reading, purpose, self.shown_as))

    def tables(self, purpose: Purpose, in_other_roles: Sequence[str]) -> Table:
        """Those of a folder or of several files, or else its one."""
        is_folder = self.path != "-" and os.path.isdir(expanded(self.path))  # noqa: PTH112, as Path raises on a long name
        if not (self.others or is_folder):
            return self.table(purpose)
        from rademacher._tables.several import read_several

        return self._read(
            lambda: read_several([self.path, *self.others], self.reading, purpose, in_other_roles)
        )

    def holds_runs(self) -> bool:
        from rademacher._tables.intake import are_runs

        return are_runs([self.path, *self.others])

    def runs(self, *, missing: bool, **choices: Any) -> Table:
        """The logs of evaluation runs, as one column a model."""
        from rademacher._tables.runs.board import read_board
        from rademacher._tables.runs.run import Wanted

        wanted = Wanted(**choices, reading=self.reading, may_lack=missing)
        return self._read(lambda: read_board([self.path, *self.others], wanted, for_call=True))

    def column_names(self) -> list[str]:
        """All of them, since one that holds no candidate can still hold the groups."""
        from rademacher._tables.formats.source import read_grid, source_name

        return read_grid(self.path, source_name(self.path, self.shown_as), self.reading).names

    def read_with(self, **changes: Any) -> Self:
        return replace(self, reading=replace(self.reading, **changes))

    def beside(self, path: str) -> Self:
        """Another file in the same dialect, without what points into this one: its columns, sheet and lines."""
        dialect = Reading(**{name: getattr(self.reading, name) for name in _DIALECT})
        return type(self)(os.fspath(path), dialect)

    def _read(self, read: Callable[[], Table]) -> Table:
        """A front end may have something to do before or after."""
        return read()
