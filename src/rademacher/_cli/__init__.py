"""The `rademacher` command."""

import click

from rademacher import __version__
from rademacher._cli import assess, classes, demo, explore, market, report, search, shuffle
from rademacher._cli.commands import Commands, Run, command_of
from rademacher._questions.catalogue import questions

# These run a user's code, or make a class of a file. Any other question needs nothing here.
_OWN_RUNS: dict[str, Run] = {
    "assess": assess.run,
    "bound": classes.run_bound,
    "complexity": classes.run_complexity,
    "market": market.run,
    "search": search.run,
    "shuffle": shuffle.run,
}

main = Commands(
    "rademacher",
    [
        *(command_of(question, _OWN_RUNS.get(name)) for name, question in questions().items()),
        demo.command,
        explore.command,
        report.command,
    ],
    help="How much of this result could noise alone have produced?\n\n"
    "Exit codes: 0 answered, 1 a check failed, 2 bad input, 130 interrupted.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, prog_name="rademacher")(main)
