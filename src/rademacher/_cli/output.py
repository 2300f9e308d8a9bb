"""Answers go to standard output. Notes, progress and errors go to standard error."""

import json
from collections.abc import Iterable
from typing import Any

import click

from rademacher._core import Note
from rademacher._questions.result import Result


def warn(message: str, lead: str, *, wrap: bool = True) -> None:
    from rademacher._views.layout import paragraph, printable

    click.echo(paragraph(message, lead) if wrap else lead + printable(message), err=True)


def show_notes(notes: Iterable[Note]) -> None:
    for note in dict.fromkeys(notes):
        warn(note.message, "Note: ")


def show_text(result: Result) -> None:
    from rademacher._views import as_text

    click.echo(as_text(result, notes=False))


def show_json(fields: dict[str, Any]) -> None:
    click.echo(json.dumps(fields, allow_nan=False))


def show(result: Result, *, as_json: bool) -> None:
    if as_json:
        show_json(result.to_dict())
    else:
        show_text(result)
    show_notes(result.notes)
