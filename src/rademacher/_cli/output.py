"""Answers go to standard output. Notes, progress and errors go to standard error."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from rademacher._cli.destinations import anchored, may_overwrite
from rademacher._cli.json_output import show_json as show_json
from rademacher._cli.signing import signed as signed
from rademacher._core import InputError, Note
from rademacher._core.messages import words_of
from rademacher._core.own_files import TABLE
from rademacher._core.safe_csv import as_csv
from rademacher._questions.catalogue import as_flag
from rademacher._results.report import report
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from rademacher._display.view import View

_WROTE = "Wrote the report to "


def warn(message: str, lead: str, *, wrap: bool = True) -> None:
    """Says what is going on. Without `wrap`, a path that is wider than a line stays in one piece."""
    from rademacher._display.layout import Paragraph

    text = str(Paragraph(message, lead, fold=wrap))
    _count_lines(text)
    click.echo(text, err=True)


def _count_lines(text: str) -> None:
    """What is said along the way shares the screen with the answer."""
    if context := click.get_current_context(silent=True):
        context.meta["lines"] = context.meta.get("lines", 0) + text.count("\n") + 1


def with_flags(record: logging.LogRecord) -> bool:
    """Respells the options in what the library logs."""
    if words := getattr(record, "words", None):
        record.args = (words.spelt(as_flag),)
    _count_lines(record.getMessage())
    return True


def show_error(error: InputError) -> None:
    from rademacher._display.layout import printable

    click.echo("Error: " + printable(words_of(error).spelt(as_flag)), err=True)


def show_notes(notes: Iterable[Note]) -> None:
    """Those of a result that has been `signed`, in full, for when the answer is JSON."""
    from rademacher._display.printout import whole_notes

    if text := whole_notes(notes):
        click.echo(text, err=True)


def show_text(result: Result, view: "View[Any] | None" = None) -> None:
    """A result that has been `signed`, with its notes. `view` stands in for its own."""
    from rademacher._display.layout import Paragraph
    from rademacher._display.printout import SCREEN, in_full, on_one_screen
    from rademacher._display.view import view_of

    view, meta = view or view_of(result), click.get_current_context().meta
    if meta.get("verbose"):
        printout = in_full(view, result)
    else:
        to_come = str(Paragraph(meta["html"], _WROTE, fold=False)).count("\n") + 1 if meta.get("html") else 0
        printout = on_one_screen(view, result, "add --verbose", SCREEN - meta.get("lines", 0) - to_come)
    click.echo(printout.answer)
    if printout.notes:
        click.echo(printout.notes, err=True)


def write_report(results: Sequence[Result | Mapping[str, Result]], **cover: str | None) -> None:
    """To where --html says, if anywhere."""
    if path := click.get_current_context().meta.get("html"):
        report(*results, path=anchored(path), overwrite=may_overwrite(), **cover)
        warn(path, _WROTE, wrap=False)


def write_csv(frame: "pd.DataFrame", path: str) -> None:
    """Writes the table with its index, whole or not at all."""
    TABLE.write(anchored(path), as_csv(frame).encode(), overwrite=may_overwrite())


def write_table(result: Result) -> None:
    """To where --csv says, if anywhere."""
    if path := click.get_current_context().params.get("csv_path"):
        table = result._whole_table()
        assert table is not None
        write_csv(table, path)


def wants_json() -> bool:
    return bool(click.get_current_context().params["as_json"])


def show(result: Result, *behind: Result, view: "View[Any] | None" = None) -> None:
    """`behind` are the results that it rests on, for the report."""
    result = signed(result)
    if wants_json():
        show_json(result.to_dict())
        show_notes(result.notes)
    else:
        show_text(result, view)
    write_report([result, *map(signed, behind)])
