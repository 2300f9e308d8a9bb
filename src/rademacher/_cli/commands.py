"""What every command does, and a question's command, made from its table of options."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rademacher._cli import destinations, output
from rademacher._core import InputError
from rademacher._core.learners import cause
from rademacher._core.table import Table
from rademacher._options import (
    Choice,
    Column,
    Columns,
    Factors,
    Given,
    Input,
    Kind,
    Number,
    Option,
    Options,
    PythonOnly,
    Range,
    Requirement,
    Series,
    SeveralColumns,
    Switch,
    Text,
    WholeNumber,
    yearly_rate,
)
from rademacher._questions.file import File, reading_of
from rademacher._questions.question import Question
from rademacher._results.report import COVER
from rademacher._results.result import Result

# It answers and shows the answer. The file is None if the command may go without one, and did.
Run = Callable[[Any, Given], Result]

USUAL_REPORT = "rademacher-report.html"
# For every command that writes a report. They change no result, so its recorded command leaves them out.
REPORT_FLAGS = (
    *(click.Option([one.flag], metavar="TEXT", help=one.help) for one in COVER),
    click.Option(
        ["--overwrite"],
        is_flag=True,
        help="Let an output replace an input, or a file that rademacher did not write.",
    ),
)
OUTPUTS = (
    click.Option(
        ["--verbose", "-v"],
        is_flag=True,
        help="Print every figure, row, assumption and note, and not one screen.",
    ),
    click.Option(["--json"], is_flag=True, help="Print one JSON object and nothing else."),
    click.Option(
        ["--html"],
        metavar="[PATH]",
        is_flag=False,
        flag_value=USUAL_REPORT,
        help=f"Also write an offline report, to PATH or {USUAL_REPORT}.",
    ),
    *REPORT_FLAGS,
)
_CSV = click.Option(["--csv"], metavar="PATH", help="Also write the table as CSV.")
_MARKDOWN = click.Option(["--markdown"], metavar="PATH", help="Also write a summary for a pull request.")
_SCHEDULER = click.Option(["--scheduler"], metavar="ADDRESS", help="Run on this Dask cluster.")


@contextmanager
def ending_cleanly(ctx: click.Context) -> Iterator[None]:
    """Bad input ends any command with one message."""
    output.prepare()
    try:
        yield
    except InputError as error:
        output.show_error(error)
        ctx.exit(2)
    except MemoryError as error:
        advice = "Use fewer --jobs or less data. Any checkpoint has the finished draws."
        problem = f"Memory ran out ({str(error) or 'no more is known'})."
        output.show_error(InputError(f"{problem} {advice}", code="too_large"))
        ctx.exit(2)
    except KeyboardInterrupt:
        click.echo("Interrupted.", err=True)
        ctx.exit(130)


class Command(click.Command):
    """It starts only if its outputs would destroy nothing."""

    def invoke(self, ctx: click.Context) -> None:
        output.require_report_for_cover()
        destinations.check(ctx)
        if ctx.params.get("json"):
            output.keep_clear(ctx)
        if (address := ctx.params.get("scheduler")) is not None:
            _use_cluster(ctx, address)
        super().invoke(ctx)


class _AnnouncedFile(File):
    def _read(self, read: Callable[[], Table]) -> Table:
        table = read()
        output.warn(table.summary, "Read ", wrap=False)
        return table


def command_of(question: Question, own_run: Run | None = None) -> Command:
    """`own_run` is for what only a command line has, such as a user's code."""

    def command(file: str | tuple[str, ...] | None = None, **parameters: Any) -> None:
        given, paths = given_in(parameters, question.options), destinations.each(file)
        opened = _AnnouncedFile(paths[0], reading_of(given), paths[1:]) if paths else None
        result = own_run(opened, given) if own_run else _run(question, opened, given)
        required = [option.kind for option in question.options if option.name in given]
        is_met = all(kind.is_met(result) for kind in required if isinstance(kind, Requirement))
        if not is_met or question.has_failed(result):
            sys.exit(1)

    n_files, is_required = -1 if question.files == "several" else 1, question.files != "optional"
    path = click.Argument(["file"], type=destinations.INPUT, required=is_required, nargs=n_files)
    parameters = [
        *[path] * (question.files != "none"),
        *flags_of(question.options, question.defaults),
        *[_SCHEDULER] * ("checkpoint" in question.options.by_name),
        *[_CSV] * question.has_csv,
        *[_MARKDOWN] * question.has_markdown,
        *OUTPUTS,
    ]
    return Command(question.command, callback=command, params=parameters, help=question.help)


def _run(question: Question, file: File | None, given: Given) -> Result:
    if file is None:
        result = question.call(**question.options.keywords(given))
    else:
        result = question.ask(file, question.read(file, given), given)
    output.write_table(result)
    output.show(result)
    return result


class _Flag(click.Option):
    """It has no default of its own: one that is left out leaves the matter to the call."""

    def __init__(self, option: Option, default: Any) -> None:
        kind, self.declared = option.kind, option
        words = f"{option.flag}/{kind.off}" if isinstance(kind, Switch) and kind.off else option.flag
        settings, help = _settings(kind), option.help
        if option.metavar:
            settings["metavar"] = option.metavar
        if settings.get("multiple"):
            help += " Repeatable."
        if usual := option.without_it(default):
            help += f"  [default: {usual}]"
        names = [name for name in (words, option.alias, option.name) if name]
        super().__init__(names, required=option.is_required, help=help, **settings)


def flags_of(options: Options, defaults: Mapping[str, Any]) -> list[click.Parameter]:
    return [_Flag(one, defaults.get(one.name)) for one in options if not isinstance(one.kind, PythonOnly)]


def _settings(kind: Kind) -> dict[str, Any]:
    match kind:
        case Switch():
            return {"is_flag": True}
        case Number():
            return {"type": float}
        case WholeNumber():
            return {"type": int}
        case Range():
            return {"type": (float, float), "metavar": "LOW HIGH"}
        case Choice():
            return {"type": click.Choice(list(kind.choices), case_sensitive=False)}
        case Series() | Factors():
            return {"type": destinations.INPUT, "metavar": "SERIES" if isinstance(kind, Series) else "TABLE"}
        case SeveralColumns():
            return {"multiple": True}
        case Text():
            of_text = destinations.INPUT if isinstance(kind, Input) else str
            return {"type": of_text, "multiple": kind.repeats, "nargs": kind.words}
        case _:
            return {"metavar": "NAME"}


def given_in(parameters: Mapping[str, Any], options: Options) -> Given:
    """The flags that were typed, checked. A command also uses every core, and shows progress on a terminal."""
    source = click.get_current_context().get_parameter_source
    typed = {
        option.name: _value(option.kind, parameters[option.name])
        for option in options
        if source(option.name) is ParameterSource.COMMANDLINE
    }
    usual = {"n_jobs": -1, "progress": sys.stderr.isatty()}
    return {name: usual[name] for name in usual if name in options.by_name} | options.accepted(typed)


def _value(kind: Kind, typed: Any) -> Any:
    if not isinstance(kind, Series | Factors):
        if isinstance(kind, SeveralColumns):
            return Columns(tuple(name.strip() for text in typed for name in text.split(",")))
        return Columns((typed,)) if isinstance(kind, Column) else typed

    def names(text: str) -> tuple[str, ...]:
        return tuple(name.strip() for name in text.split(",")) if isinstance(kind, Factors) else (text,)

    path, _, columns = typed.rpartition(":")
    if _is_file(typed):
        return Columns((), typed)
    if _is_file(path):
        return Columns(names(columns) if columns else (), path)
    try:
        return float(typed)
    except ValueError:
        return Columns(names(typed)) if yearly_rate(typed) is None else typed


def _is_file(path: str) -> bool:
    return os.access(path, os.F_OK) and not Path(path).is_dir()  # Path alone raises on a very long name


def _use_cluster(context: click.Context, address: str) -> None:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. In a clone of rademacher, run: pip install '.[dask]'", code="unavailable"
        ) from None
    try:
        client = context.with_resource(Client(address, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({cause(error)}). Start one with: dask scheduler",
            code="unavailable",
        ) from None
    context.with_resource(parallel_config(backend="dask", client=client))
