"""Flags that several commands share."""

import sys
from collections.abc import Callable
from typing import Any

import click

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*flags: _Decorator) -> _Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
goal = click.option("--goal", type=float, help="Also say how many rows would bring the bound down to this.")
run = _together(
    click.option("--draws", "n_draws", type=int, help="Draws to sample.  [default: 1,000 to 10,000, by size]"),
    click.option("--seed", "rng", type=int, help="Seed of the draws.  [default: new, and printed]"),
    click.option("--delta", default=0.05, show_default=True, help="Chance that a limit or bound is wrong."),
    click.option("--jobs", "n_jobs", default=-1, help="Workers. Results do not depend on it.  [default: all]"),
)
reading = _together(
    click.option("--column", "columns", multiple=True, metavar="NAME", help="Use this column. Repeatable."),
    click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this column. Repeatable."),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
)


def shows_progress() -> bool:
    return sys.stderr.isatty()
