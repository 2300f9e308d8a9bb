"""Flags that several commands share."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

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


def path_to_write(context: click.Context, _: click.Parameter, path: str | None) -> str | None:
    """What is wrong with it is better said before a long run than after."""
    if path is None:
        return None
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.", code="bad_file")
    if target.is_dir() or not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: it is a folder, or is read-only.", code="bad_file")
    words = [word.partition("=")[2] if word.startswith("--") else word for word in context.meta["arguments"]]
    if sum(os.path.realpath(word) == str(target) for word in words) > 1:
        raise InputError(
            f"{path} is named twice, and writing it would destroy what it holds. Give another path.",
            code="bad_file",
        )
    return path


def keep_report_path(context: click.Context, flag: click.Parameter, path: str | None) -> None:
    if path and Path(path).is_file() and Path(path).suffix.casefold() not in (".html", ".htm"):
        raise InputError(
            f"--html would overwrite {path}, which is not named like a page. Give another path.",
            code="bad_file",
        )
    context.meta["html"] = path_to_write(context, flag, path)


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
)
goal = click.option("--goal", type=float, help="Also say how many rows would bring the bound down to this.")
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
