"""Part 4: one job on a user's file. A line of settings and the file come in, and lines of JSON go out."""

import json
import shlex
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from rademacher._core import InputError
from rademacher._core.messages import Mention
from rademacher._core.safe_csv import as_csv
from rademacher._core.unsaved import saved
from rademacher._display.flags import as_flag, flag_words
from rademacher._display.view import view_of
from rademacher._engine.workers import end_with_parent
from rademacher._explorer import limits
from rademacher._explorer.fields import Fields
from rademacher._explorer.questions import QUESTIONS
from rademacher._explorer.questions.question import Options, Question
from rademacher._explorer.shown import Answer
from rademacher._explorer.spelling import fields_named, label, spelt
from rademacher._explorer.upload import Upload, preview
from rademacher._results.report import as_page
from rademacher._results.result import Result, as_saved

_Tell = Callable[[Answer], None]
_MOST_NAMES_OFFERED = 10_000


def work(fields: Fields, data: bytes, tell: _Tell) -> None:
    name, upload = fields.one_of("question", QUESTIONS), Upload(data, fields)
    question = QUESTIONS[name]
    if fields.is_on("preview"):
        _tell_what_is_read(question, upload, fields, tell)
        return

    def progress(done: int, total: int) -> None:
        tell({"stage": "Drawing noise", "done": done, "total": total})

    run = _options_of_draws(fields)
    table = question.read(upload, fields, question.aside(fields))
    tell({"preview": preview(table), "stage": "Scoring the real data"})
    result, given = question.answer(fields, table, run | {"progress": progress})
    tell({"stage": "Writing the report"})
    command = _command(name, upload, given | run | {"rng": result.seed})
    notes = [spelt(note) for note in dict.fromkeys(result.notes) if note not in table.notes]
    csv = as_csv(question.whole_table(result))
    kind = None if getattr(result, "withheld", False) else result.kind  # it claims nothing, of any kind
    tell({"kind": kind, "csv": csv, **_written_up(result, command, notes)})


def _tell_what_is_read(question: Question[Any], upload: Upload, fields: Fields, tell: _Tell) -> None:
    names = upload.column_names()
    tell({"columns": names[:_MOST_NAMES_OFFERED]})  # the table may be refused until one is set aside
    # A column may have been chosen under another way of reading the file.
    table = question.read(upload, fields, [name for name in question.aside(fields) if name in names])
    names = list(dict.fromkeys([*names, *table.frame]))  # a long table's candidates are in its cells
    tell({"columns": names[:_MOST_NAMES_OFFERED], "preview": preview(table)})


def _options_of_draws(fields: Fields) -> Options:
    run: Options = {
        "n_draws": fields.optional(fields.whole_number, "draws", 1, limits.MOST_DRAWS, "The number of draws"),
        "rng": fields.seed() if fields.has("seed") else None,
    }
    if fields.has("delta"):
        run["delta"] = fields.number("delta", 0, 1, label("delta"))
    return run


def _command(question: str, upload: Upload, given: Options) -> str:
    flags = [
        word for name, value in given.items() if value is not None for word in flag_words(Mention(name, value))
    ]
    return shlex.join(["rademacher", question, upload.name, *upload.flags(), *flags])


def _written_up(result: Result, command: str, notes: list[str]) -> Answer:
    signed = replace(result._spelt(as_flag), command=command)  # a download is read apart from this page
    verdict = view_of(result).verdict
    return {
        "verdict": str(verdict(result)),
        "notes": notes,
        "saved": {"verdict": str(verdict(as_saved(result))), "notes": list(map(saved, notes))},  # for a reload
        "report": as_page([signed]),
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
