"""Part 4: one job on a user's file. A line of settings and the file come in, and lines of JSON go out."""

import json
import shlex
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace

from rademacher._core import InputError
from rademacher._core.phrases import saved
from rademacher._core.safe_csv import as_csv
from rademacher._display.view import view_of
from rademacher._engine.workers import end_with_parent
from rademacher._explorer.fields import Fields
from rademacher._explorer.form import on_offer
from rademacher._explorer.settings import given_for_reading, given_in
from rademacher._explorer.shown import Answer
from rademacher._explorer.spelling import fields_named, spelt
from rademacher._explorer.time_left import TimeLeft
from rademacher._explorer.upload import Upload, preview
from rademacher._options import Columns, Given
from rademacher._questions.catalogue import as_flag
from rademacher._questions.question import Question
from rademacher._results.report import COVER, as_page
from rademacher._results.result import Result, as_saved

_Tell = Callable[[Answer], None]
_MOST_NAMES_OFFERED = 10_000


def work(fields: Fields, data: bytes, tell: _Tell) -> None:
    offered, is_preview = on_offer(), fields.is_on("preview")
    question = offered[fields.one_of("question", offered)]
    given = (given_for_reading if is_preview else given_in)(fields, question.options)
    end = fields.whole_number("second_at", 0, len(data)) if fields.has("second_at") else len(data)
    upload = Upload.of(data[:end], fields.text("name")[:200], given, second=data[end:])
    if is_preview:
        _tell_what_is_read(question, upload, given, tell)
        return

    cover, time_left = given_in(fields, COVER), TimeLeft()

    def progress(done: int, total: int) -> None:
        tell({"stage": "Drawing noise", "done": done, "total": total, "left": time_left.in_words(done, total)})

    if "progress" in question.defaults:
        given["progress"] = progress
    table = question.read(upload, given)
    tell({"preview": preview(table), "stage": "Scoring the real data"})
    result = question.ask(upload, table, given)
    tell({"stage": "Writing the report"})
    result = replace(result, provenance=replace(result.provenance, source=table.source))
    command = _command(question, upload, given | {"rng": getattr(result, "seed", None)})
    notes = [spelt(note) for note in dict.fromkeys(result.notes) if note not in table.notes]
    is_withheld = getattr(result, "withheld", False)  # it claims nothing, of any kind
    kind = None if is_withheld else getattr(result, "kind", None)
    assert question.page
    written_up = _written_up(result, command, notes, cover)
    tell({"kind": kind, "csv": as_csv(question.page.download(result)), **written_up})


def _tell_what_is_read(question: Question, upload: Upload, given: Given, tell: _Tell) -> None:
    names = upload.column_names()
    tell({"columns": names[:_MOST_NAMES_OFFERED]})  # the table may be refused until one is set aside
    # A column may have been chosen under another way of reading the file.
    gone = [role for role, value in given.items() if isinstance(value, Columns) and {*value.names} - {*names}]
    table = question.read(upload, {name: value for name, value in given.items() if name not in gone})
    names = list(dict.fromkeys([*names, *table.frame]))  # a long table's candidates are in its cells
    tell({"columns": names[:_MOST_NAMES_OFFERED], "preview": preview(table)})


def _command(question: Question, upload: Upload, given: Given) -> str:
    used = (option for option in question.options if option.field and given.get(option.name) is not None)
    flags = [word for option in used for word in option.flag_words(given[option.name])]
    return shlex.join(["rademacher", question.command, upload.shown_as, *flags])


def _written_up(result: Result, command: str, notes: list[str], cover: Given) -> Answer:
    signed = replace(result._spelt(as_flag), command=command)  # a download is read apart from this page
    verdict = view_of(result).verdict
    return {
        "verdict": str(verdict(result)),
        "notes": notes,
        "saved": {"verdict": str(verdict(as_saved(result))), "notes": list(map(saved, notes))},  # for a reload
        "report": as_page([signed], **cover),
        "json": json.dumps(signed.to_dict(), allow_nan=False) + "\n",
    }


def main() -> None:
    end_with_parent()
    channel = sys.stdout

    def tell(message: Answer) -> None:
        print(json.dumps(message), file=channel, flush=True)

    with redirect_stdout(sys.stderr):  # a stray print must not reach the page
        try:
            work(Fields(sys.stdin.buffer.readline()), sys.stdin.buffer.read(), tell)
        except InputError as error:
            tell({"error": spelt(error), "fields": fields_named(error)})


if __name__ == "__main__":
    main()
