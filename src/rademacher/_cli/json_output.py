"""With --json, standard output is a saved result, and what a user's model prints must stay out of it."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

import click

_OUT, _ERR = 1, 2


def kept_clear(command: Callable[..., Any]) -> Callable[..., Any]:
    """Until `show_json`, whatever is printed goes to standard error."""

    @functools.wraps(command)
    def diverting(**parameters: Any) -> Any:
        with ExitStack() as diversion:
            if parameters["as_json"]:
                diversion.enter_context(_diverted())
            click.get_current_context().meta["diversion"] = diversion
            return command(**parameters)

    return diverting


def show_json(fields: dict[str, Any]) -> None:
    click.get_current_context().meta["diversion"].close()
    click.echo(json.dumps(fields, allow_nan=False))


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
