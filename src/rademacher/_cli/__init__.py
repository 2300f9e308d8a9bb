"""The `rademacher` command. Listing its commands imports none of them, nor NumPy."""

from functools import cached_property
from typing import Any

import click

from rademacher import __version__

SUMMARIES = {
    "assess": "Certify each model's true error or score.",
    "audit": "Find which backtests are more than luck.",
    "bound": "Bound the true error, term by term.",
    "complexity": "Measure how well a class fits coin flips.",
    "demo": "Run the main job on scikit-learn's breast-cancer data.",
    "explore": "Serve an interactive page on this computer alone.",
    "gate": "Fail if a new model is worse, overall or on any slice.",
    "leaderboard": "Compare models on the same items.",
    "market": "See how often your research scores as well on noise markets.",
    "report": "Make one offline report from saved results.",
    "search": "Take the luck of the choice out of a search's best score.",
    "shuffle": "See how often a pipeline scores as well on noise.",
    "verify": "Recompute known answers through the real engine.",
}


class _Commands(click.Group):
    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        del self.commands  # click's empty table would hide the property

    @cached_property
    def commands(self) -> dict[str, click.Command]:  # type: ignore[override]
        from rademacher._cli import assess, classes, demo, explore, market, report, search, shuffle
        from rademacher._cli.commands import Run, command_of
        from rademacher._questions.catalogue import questions

        # These run a user's code, or make a class of a file. Any other question needs nothing here.
        own_runs: dict[str, Run] = {
            "assess": assess.run,
            "bound": classes.run_bound,
            "complexity": classes.run_complexity,
            "market": market.run,
            "search": search.run,
            "shuffle": shuffle.run,
        }
        asked = {name: command_of(question, own_runs.get(name)) for name, question in questions().items()}
        return asked | {"demo": demo.command, "explore": explore.command, "report": report.command}

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))

    def invoke(self, ctx: click.Context) -> None:
        from rademacher._cli.commands import ending_cleanly

        with ending_cleanly(ctx):
            super().invoke(ctx)


main = _Commands(
    "rademacher",
    help="How much of this result could noise alone have produced?\n\n"
    "Exit codes: 0 answered, 1 a check failed, 2 bad input, 130 interrupted.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, prog_name="rademacher")(main)
