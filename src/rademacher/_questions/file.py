"""A front end's file. The command line and the explorer reach the reader here alone."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from rademacher._options import Columns, Given
from rademacher._tables import Reading
from rademacher._tables.reading_options import READING

if TYPE_CHECKING:
    from rademacher._core.table import Table

_DIALECT = ("header", "dates", "decimal", "na", "not_na", "max_cells")


def reading_of(given: Given) -> Reading:
    return Reading(**{option.name: given[option.name] for option in READING if option.name in given})


def columns_in(given: Given) -> list[str]:
    """Those of the file that an option gives a role."""
    own = (value for value in given.values() if isinstance(value, Columns) and value.path is None)
    return [name for columns in own for name in columns.names]


@dataclass(frozen=True)
class File:
    """A path and how to read it. Columns named as `aside` come in `Table.aside`."""

    path: str
    reading: Reading
    others: tuple[str, ...] = ()  # more paths, where a command takes several
    shown_as: str = ""  # in messages, if not by its path

    def numbers(self, *aside: str, missing: bool = False) -> "Table":
        """One column of floats a candidate. Missing cells are refused unless `missing`."""
        return self._numbers(aside, missing=missing)

    def items(self, roles: dict[str, str], *, missing: bool) -> "Table":
        """Like `numbers`, but rows may share a label. `roles` has the columns of y, groups and benchmarks."""
        known = {"predicted": roles.get("y"), "benchmarks": roles.get("benchmarks")}
        return self._numbers(tuple(roles.values()), missing=missing, repeats=True, **known)

    def features(self, *aside: str, numeric: bool = False) -> "Table":
        """A model's features, with their text and missing cells unless they must be `numeric`."""
        from rademacher._tables.files import read_features

        return self._read(
            lambda: read_features(self.path, self.reading, aside, numeric=numeric, shown_as=self.shown_as)
        )

    def holds_runs(self) -> bool:
        from rademacher._tables.runs.finding import are_runs

        return are_runs([self.path, *self.others])

    def runs(self, *, missing: bool, **choices: tuple[str, ...]) -> "Table":
        """The logs of evaluation runs, as one column a model."""
        from rademacher._tables.runs.board import read_board
        from rademacher._tables.runs.run import Wanted

        wanted = Wanted(**choices, reading=self.reading)
        return self._read(lambda: read_board([self.path, *self.others], wanted, missing=missing))

    def column_names(self) -> list[str]:
        """All of them, since one that holds no candidate can still hold the groups."""
        from rademacher._tables.formats.dispatch import read_grid

        return read_grid(self.path, self.shown_as, self.reading).names

    def read_with(self, **changes: Any) -> Self:
        return replace(self, reading=replace(self.reading, **changes))

    def beside(self, path: str) -> Self:
        """Another file in the same dialect, without what points into this one: its columns, sheet and lines."""
        dialect = Reading(**{name: getattr(self.reading, name) for name in _DIALECT})
        return type(self)(os.fspath(path), dialect)

    def _numbers(self, aside: tuple[str, ...], **purpose: Any) -> "Table":
        from rademacher._tables.files import read_numbers

        return self._read(
            lambda: read_numbers(self.path, self.reading, aside, **purpose, shown_as=self.shown_as)
        )

    def _read(self, read: Callable[[], "Table"]) -> "Table":
        """A front end may have something to do before or after."""
        return read()
