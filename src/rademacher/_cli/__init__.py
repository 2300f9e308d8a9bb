"""The `rademacher` command."""

import io
import logging
import sys
from typing import Any

import click

from rademacher import __version__
from rademacher._cli import assess, bound, complexity, demo, explore, report, search, shuffle
from rademacher._cli.commands import Run, command_of
from rademacher._cli.output import show_error, with_flags
from rademacher._core import InputError
from rademacher._questions.catalogue import questions

# These run a user's code, or make a class of a file. Any other question needs nothing here.
_OWN_RUNS: dict[str, Run] = {
    "assess": assess.run,
    "bound": bound.run,
    "complexity": complexity.run,
    "search": search.run,
    "shuffle": shuffle.run,
}


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            show_error(error)
            ctx.exit(2)
        except MemoryError as error:
            advice = "Use fewer --jobs or less data. Any checkpoint has the finished draws."
            show_error(
                InputError(f"Memory ran out ({str(error) or 'no more is known'}). {advice}", code="too_large")
            )
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


@click.group(
    cls=_Commands,
    commands=[
        *(command_of(question, _OWN_RUNS.get(name)) for name, question in questions().items()),
        demo.command,
        explore.command,
        report.command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="rademacher")
def main() -> None:
    """How much of this result could noise alone have produced?

    Exit codes: 0 answered, 1 a check failed, 2 bad input, 130 interrupted.
    """
    logging.getLogger("rademacher").addFilter(with_flags)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page has no ≤ or σ
