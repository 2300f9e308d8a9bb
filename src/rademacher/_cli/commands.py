"""A question's command, made from its table of options."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from rademacher._cli import destinations, flags, output
from rademacher._options import Given, Requirement
from rademacher._questions.file import File, reading_of
from rademacher._questions.question import Question
from rademacher._results.result import Result

if TYPE_CHECKING:
    from rademacher._core.table import Table

# It answers and shows the answer. The file is None if the command may go without one, and did.
Run = Callable[[Any, Given], Result]


class _AnnouncedFile(File):
    def _read(self, read: Callable[[], "Table"]) -> "Table":
        table = read()
        output.warn(table.summary, "Read ", wrap=False)
        return table


def command_of(question: Question, own_run: Run | None = None) -> click.Command:
    """`own_run` is for what only a command line has, such as a user's code."""

    def command(file: str | tuple[str, ...] | None = None, **parameters: Any) -> None:
        given, paths = flags.given(question.options, parameters), destinations.each(file)
        opened = _AnnouncedFile(paths[0], reading_of(given), paths[1:]) if paths else None
        result = own_run(opened, given) if own_run else _run(question, opened, given)
        required = [option.kind for option in question.options if option.name in given]
        is_met = all(kind.is_met(result) for kind in required if isinstance(kind, Requirement))
        if not is_met or question.has_failed(result):
            sys.exit(1)

    path = click.argument(
        "file",
        type=destinations.INPUT,
        required=question.files != "optional",
        nargs=-1 if question.files == "several" else 1,
    )
    made: click.Command = flags.together(
        click.command(question.command, help=question.help),
        *[path] * (question.files != "none"),
        flags.of(question.options, question.defaults),
        *[flags.scheduler] * ("checkpoint" in question.options.by_name),
        *[flags.csv_path] * question.has_csv,
        flags.as_json,
    )(command)
    return made


def _run(question: Question, file: File | None, given: Given) -> Result:
    if file is None:
        result = question.call(**question.options.keywords(given))
    else:
        result = question.ask(file, question.read(file, given), given)
    output.write_table(result)
    output.show(result)
    return result
