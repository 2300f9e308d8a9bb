"""Flags: those that a table of options declares, and those of the command line itself."""

import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rademacher._cli import destinations, json_output
from rademacher._core import InputError
from rademacher._core.learners import cause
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
    Series,
    Switch,
    Text,
    WholeNumber,
    yearly_rate,
)

USUAL_REPORT = "rademacher-report.html"
_Decorator = Callable[[Any], Any]


def together(*flags: _Decorator) -> _Decorator:
    def apply(command: Any) -> Any:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


def of(options: Options, defaults: Mapping[str, Any]) -> _Decorator:
    shown = (option for option in options if not isinstance(option.kind, PythonOnly))
    return together(*(_flag(option, defaults.get(option.name)) for option in shown))


def _flag(option: Option, default: Any) -> _Decorator:
    """It has no default of its own: one that is left out leaves the matter to the call."""
    kind = option.kind
    words = f"{option.flag}/{kind.off}" if isinstance(kind, Switch) and kind.off else option.flag
    settings, help = _settings(kind), option.help
    if option.metavar:
        settings["metavar"] = option.metavar
    if settings.get("multiple"):
        help += " Repeatable."
    if usual := option.without_it(default):
        help += f"  [default: {usual}]"
    names = filter(None, (words, option.alias, option.name))
    return click.option(*names, required=option.is_required, help=help, **settings)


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
        case Text():
            of_text = destinations.INPUT if isinstance(kind, Input) else str
            return {"type": of_text, "multiple": kind.repeats, "nargs": kind.words}
        case _:
            return {"metavar": "NAME"}


def given(options: Options, parameters: Mapping[str, Any]) -> Given:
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


def _use_cluster(context: click.Context, _: click.Parameter, address: str | None) -> None:
    if address is None:
        return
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


def keep_report_path(context: click.Context, _: click.Parameter, path: str | None) -> None:
    context.meta["html"] = path


def _keep_verbose(context: click.Context, _: click.Parameter, verbose: bool) -> None:
    context.meta["verbose"] = verbose


def verbose(help: str) -> _Decorator:
    return click.option("--verbose", "-v", is_flag=True, expose_value=False, callback=_keep_verbose, help=help)


as_json = together(
    verbose("Print every figure, row, assumption and note, and not one screen."),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."),
    click.option(
        "--html",
        metavar="[PATH]",
        is_flag=False,
        flag_value=USUAL_REPORT,
        expose_value=False,
        callback=keep_report_path,
        help=f"Also write an offline report, to PATH or {USUAL_REPORT}.",
    ),
    destinations.checked,
    json_output.kept_clear,
)
csv_path = click.option("--csv", "csv_path", metavar="PATH", help="Also write the table as CSV.")
scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_use_cluster,
    help="Run on this Dask cluster.",
)
