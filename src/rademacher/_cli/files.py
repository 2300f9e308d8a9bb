"""Reading a command's FILE, and writing its table."""

import functools
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rademacher._cli.output import warn
from rademacher._core import InputError, Note

if TYPE_CHECKING:
    import pandas as pd

_Command = Callable[..., Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

csv_path = click.option(
    "--csv", "csv_path", type=click.Path(dir_okay=False), metavar="PATH", help="Also write the table as CSV."
)


@dataclass(frozen=True)
class Table:
    frame: "pd.DataFrame"
    aside: dict[str, "pd.Series[Any]"]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class File:
    path: str
    columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    header: bool | None = None

    def numbers(self, *aside: str, missing: bool = False) -> Table:
        from rademacher._tables.csv_file import read_csv

        try:
            data = sys.stdin.buffer.read() if self.path == "-" else Path(self.path).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        table = read_csv(data, self.path, header=self.header)
        others = {name: table.labels(name).reset_index(drop=True) for name in aside}
        table = table.numbers(self.columns, [*self.exclude, *aside])
        warn("{:,} × {:,} numbers (rows × columns).".format(*table.frame.shape), "Read ")
        return Table(table.frame.reset_index(drop=True), others, table.notes)

    def features(self, *aside: str) -> Table:
        return self.numbers(*aside)

    def beside(self, path: str) -> "File":
        return replace(self, path=path, columns=(), exclude=())


def argument(*, required: bool = True) -> Callable[[_Command], _Command]:
    """Adds FILE and every reading flag, and hands the command one parameter, `file`."""

    def decorate(command: _Command) -> _Command:
        @click.argument("file", required=required)
        @click.option("--column", "columns", multiple=True, metavar="NAME", help="Use this column.")
        @click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this column.")
        @click.option("--header/--no-header", default=None, help="Whether the first row holds names.")
        @functools.wraps(command)
        def with_file(file: str | None, columns: Any, exclude: Any, header: Any, **others: Any) -> Any:
            return command(file=None if file is None else File(file, columns, exclude, header), **others)

        return with_file

    return decorate


def write_csv(frame: "pd.DataFrame", path: str) -> None:
    """Writes the table with its index, whole or not at all."""
    safe = frame.map(_as_text).rename(index=_as_text, columns=_as_text)
    partial = Path(f"{path}.{os.getpid()}.partial")
    try:
        safe.to_csv(partial)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        partial.unlink(missing_ok=True)


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
