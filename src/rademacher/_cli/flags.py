"""Flags that several commands share."""

import sys
from collections.abc import Callable
from typing import Any

import click

from rademacher._cli import destinations, json_output
from rademacher._core import InputError
from rademacher._core.learners import cause

USUAL_REPORT = "rademacher-report.html"
_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*flags: _Decorator) -> _Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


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
goal = click.option("--goal", type=float, help="Also say how many rows would bring the bound down to this.")
independent = click.option(
    "--independent", is_flag=True, help="Certify a bound although the rows have dates: they are no time series."
)
draws = together(
    click.option("--draws", "n_draws", type=int, help="Draws to sample.  [default: to suit the job]"),
    click.option("--seed", "rng", type=int, help="Seed of the draws.  [default: new, and printed]"),
    click.option("--delta", default=0.05, show_default=True, help="Chance that a limit or bound is wrong."),
    click.option("--jobs", "n_jobs", default=-1, help="Workers. Results do not depend on it.  [default: all]"),
)
run = together(
    draws,
    click.option("--checkpoint", metavar="PATH", help="Keep finished work in this file, and resume from it."),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        expose_value=False,
        callback=_use_cluster,
        help="Run on this Dask cluster.",
    ),
)


def shows_progress() -> bool:
    return sys.stderr.isatty()
