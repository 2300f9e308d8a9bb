"""Answers go to standard output. Notes, progress and errors go to standard error."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

import click

from rademacher._cli.destinations import anchored, asked
from rademacher._cli.signing import signed
from rademacher._core import InputError
from rademacher._core.messages import words_of
from rademacher._core.own_files import SUMMARY, TABLE, sealed_summary
from rademacher._core.safe_csv import as_csv
from rademacher._display.layout import Paragraph, printable
from rademacher._display.markdown import summary
from rademacher._display.printout import SCREEN, in_full, on_one_screen, whole_notes
from rademacher._display.view import View, view_of
from rademacher._questions.catalogue import as_flag
from rademacher._results.report import COVER, report
from rademacher._results.result import Result, as_saved

if TYPE_CHECKING:
    import pandas as pd

_WROTE = "Wrote the report to "
_OUT, _ERR = 1, 2


def prepare() -> None:
    logging.getLogger("rademacher").addFilter(_with_flags)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page has no ≤ or σ


def keep_clear(context: click.Context) -> None:
    """Until the JSON is shown, whatever a user's model prints goes to standard error."""
    diversion = context.meta["diversion"] = context.with_resource(ExitStack())
    diversion.enter_context(_diverted())


@contextmanager
def _diverted() -> Iterator[None]:
    """By its descriptor too, for compiled code and for workers."""
    kept = os.dup(_OUT)
    os.dup2(_ERR, _OUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, _OUT)
        os.close(kept)


def warn(message: str, lead: str, *, wrap: bool = True) -> None:
    """Says what is going on. Without `wrap`, a path that is wider than a line stays in one piece."""
    text, meta = str(Paragraph(message, lead, fold=wrap)), click.get_current_context().meta
    meta["lines"] = meta.get("lines", 0) + len(text.splitlines())  # which share the screen with the answer
    click.echo(text, err=True)


def _with_flags(record: logging.LogRecord) -> bool:
    """Respells what the library logs, which varies by run and so takes no room from the answer."""
    if words := getattr(record, "words", None):
        record.args = (words.spelt(as_flag),)
    return True


def show_error(error: InputError) -> None:
    click.echo("Error: " + printable(words_of(error).spelt(as_flag)), err=True)


def show(
    result: Result,
    view: View[Any] | None = None,
    *,
    reported: Sequence[Result] = (),
    as_json: Callable[[], dict[str, Any]] | None = None,
) -> None:
    """In the forms that were asked for. The other arguments stand in for its printout, report and JSON."""
    spelt = result._spelt(as_flag)
    if asked("json"):
        click.get_current_context().meta["diversion"].close()
        click.echo(json.dumps(as_json() if as_json else signed(result).to_dict(), allow_nan=False))
        notes = whole_notes(spelt.notes)
    else:
        answer, notes = _printout(spelt, view or view_of(spelt))
        click.echo(answer)
    if notes:
        click.echo(notes, err=True)
    if asked("markdown"):
        _write_summary(spelt)
    if asked("html"):
        write_report([signed(one) for one in reported or [result]])


def _printout(result: Result, view: View[Any]) -> tuple[str, str]:
    if asked("verbose"):
        return in_full(view, result)
    to_come = len(str(Paragraph(asked("html"), _WROTE, fold=False)).splitlines()) if asked("html") else 0
    n_said = click.get_current_context().meta.get("lines", 0)
    return on_one_screen(view, result, "add --verbose", SCREEN - n_said - to_come)


def cover() -> dict[str, str]:
    """Any title, author and remarks that were typed."""
    return {one.name: asked(one.name) for one in COVER if asked(one.name) is not None}


def require_report_for_cover() -> None:
    if (typed := list(cover())) and not (asked("html") or asked("markdown")):
        raise InputError(f"--{typed[0]} is for a report. Add --html to write one.", code="conflicting_options")


def write_report(results: Sequence[Result | Mapping[str, Result]]) -> None:
    report(*results, path=anchored(asked("html")), overwrite=asked("overwrite"), **cover())
    warn(asked("html"), _WROTE, wrap=False)


def _write_summary(result: Result) -> None:
    text = sealed_summary(summary(as_saved(result), **cover()))
    SUMMARY.write(anchored(asked("markdown")), text.encode(), overwrite=asked("overwrite"))


def write_table(result: Result) -> None:
    """To where --csv says, if anywhere."""
    if asked("csv"):
        table = result._whole_table()
        assert table is not None
        write_csv(table, asked("csv"))


def write_csv(frame: "pd.DataFrame", path: str) -> None:
    """Writes the table with its index, whole or not at all."""
    TABLE.write(anchored(path), as_csv(frame).encode(), overwrite=asked("overwrite"))
