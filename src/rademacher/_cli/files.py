"""Reading a command's FILE, and writing its table."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from rademacher._cli.destinations import may_overwrite
from rademacher._cli.output import warn
from rademacher._core.own_tables import TABLE
from rademacher._core.safe_csv import as_csv
from rademacher._tables import DATE_ORDERS, DECIMAL_MARKS, MAX_CELLS, Reading

if TYPE_CHECKING:
    import pandas as pd

    from rademacher._core.table import Table as Table

_Command = Callable[..., Any]
_DIALECT = ("header", "dates", "decimal", "na", "not_na", "max_cells")
_READING = (
    click.option("--column", "columns", multiple=True, metavar="NAME", help="Use this column. Repeatable."),
    click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this column. Repeatable."),
    click.option("--index", metavar="NAME", help="The column of dates or items.  [default: found]"),
    click.option(
        "--long", nargs=3, metavar="ITEM CANDIDATE VALUE", help="The columns of a long table.  [default: found]"
    ),
    click.option("--transpose/--no-transpose", default=None, help="Whether the candidates are the rows."),
    click.option("--text", multiple=True, metavar="NAME", help="Keep this column as text. Repeatable."),
    click.option(
        "--sheet",
        metavar="NAME",
        help="A workbook's sheet, by name or number.  [default: the first with values]",
    ),
    click.option("--table", type=int, metavar="N", help="Which of several stacked tables.  [default: 1]"),
    click.option("--skip", type=int, metavar="N", help="Lines above the table.  [default: found]"),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option(
        "--dates", type=click.Choice(DATE_ORDERS, case_sensitive=False), help="How to read 01/02/2024."
    ),
    click.option(
        "--decimal", type=click.Choice(list(DECIMAL_MARKS), case_sensitive=False), help="The decimal mark."
    ),
    click.option("--na", multiple=True, metavar="TEXT", help="Read this as missing. Repeatable."),
    click.option("--not-na", multiple=True, metavar="TEXT", help="Keep this, such as -999 or NA. Repeatable."),
    click.option("--max-cells", default=MAX_CELLS, metavar="N", help=f"Refuse more.  [default: {MAX_CELLS:,}]"),
)


@dataclass(frozen=True)
class File:
    """A FILE and the flags that say how to read it. Columns named as `aside` come in `Table.aside`."""

    path: str
    reading: Reading
    others: tuple[str, ...] = ()  # more paths, where a command takes several

    def numbers(self, *aside: str, missing: bool = False) -> "Table":
        """One column of floats a candidate. Missing cells are refused unless `missing`."""
        from rademacher._tables.files import read_numbers

        return _announced(read_numbers(self.path, self.reading, aside, missing=missing))

    def items(self, roles: dict[str, str], *, missing: bool) -> "Table":
        """Like `numbers`, but rows may share a label. `roles` has the columns of y, groups and benchmarks."""
        from rademacher._tables.files import read_numbers

        known: dict[str, Any] = {"predicted": roles.get("y"), "benchmarks": roles.get("benchmarks")}
        aside = list(roles.values())
        return _announced(read_numbers(self.path, self.reading, aside, missing=missing, repeats=True, **known))

    def runs(self, *, missing: bool, **choices: tuple[str, ...]) -> "Table":
        """The logs of evaluation runs, as one column a model."""
        from rademacher._tables.runs.board import read_board
        from rademacher._tables.runs.run import Wanted

        wanted = Wanted(**choices, reading=self.reading)
        return _announced(read_board([self.path, *self.others], wanted, missing=missing))

    def features(self, *aside: str, numeric: bool = False) -> "Table":
        """A model's features, with their text and missing cells unless they must be `numeric`."""
        from rademacher._tables.files import read_features

        return _announced(read_features(self.path, self.reading, aside, numeric=numeric))

    def beside(self, path: str) -> "File":
        """Another file in the same dialect, without what points into this one: its columns, sheet and lines."""
        return File(os.fspath(path), Reading(**{name: getattr(self.reading, name) for name in _DIALECT}))


def _announced(table: "Table") -> "Table":
    warn(table.summary, "Read ", wrap=False)
    return table


def argument(*, required: bool = True, several: bool = False) -> Callable[[_Command], _Command]:
    """Adds FILE and every reading flag, and hands the command one parameter, `file`."""

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def with_file(file: str | tuple[str, ...] | None, **others: Any) -> Any:
            reading = Reading(**{field.name: others.pop(field.name) for field in fields(Reading)})
            if isinstance(file, tuple):
                return command(file=File(file[0], reading, file[1:]), **others)
            return command(file=None if file is None else File(file, reading), **others)

        decorated: _Command = with_file
        path = click.argument("file", required=required, nargs=-1 if several else 1)
        for flag in reversed((path, *_READING)):
            decorated = flag(decorated)
        return decorated

    return decorate


csv_path = click.option("--csv", "csv_path", metavar="PATH", help="Also write the table as CSV.")


def write_csv(frame: "pd.DataFrame", path: str) -> None:
    """Writes the table with its index, whole or not at all."""
    TABLE.write(path, as_csv(frame).encode(), overwrite=may_overwrite())
