"""A market test, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._core.phrases import counted
from rademacher._display.figures.histogram import histogram, hurdle_mark, score_mark
from rademacher._display.layout import Block, Paragraph, figure, table
from rademacher._display.view import Figure, Kind, View, register
from rademacher._questions import monte_carlo
from rademacher._questions.market_test.result import MarketTest
from rademacher._questions.monte_carlo import MOST_TRIALS

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _numbers(result: MarketTest) -> Iterator[Block]:
    market = (
        f"{counted(result.n, 'bar' if result.has_bars else 'period')} of {counted(result.n_assets, 'asset')}"
    )
    rate = f", at {result.periods_per_year:,g} a year" if result.periods_per_year else ""
    yield Paragraph(f"Market test of {result.research}, on {market}{rate}")
    rows = [
        ("Real score", figure(result.score), f"exact: the {result._score_name} on the real prices"),
        *monte_carlo.noise_rows(result, "moves flipped about their drift"),
    ]
    if result.trials is not None:
        meaning = "estimate: the number of independent tries that the research is worth"
        rows.append(("Trials", _rounded(result.trials), meaning))
    yield table(rows)


def _rounded(trials: float) -> str:
    if trials > MOST_TRIALS:
        return f"over {MOST_TRIALS:.0e}"
    return f"{round(trials, min(0, 1 - int(math.log10(trials)))):,.0f}"


def _kinds(result: MarketTest) -> set[Kind]:
    kinds: set[Kind] = {"exact", "sampled", result.kind}
    return kinds if result.trials is None else kinds | {"estimate"}


def _draw_noise(ax: "Axes", result: MarketTest) -> None:
    marks = hurdle_mark(result.hurdle, result.delta), score_mark("Real score", result.score)
    histogram(ax, result.draws, marks, "The real score against noise markets", result._score_name)


VIEW: View[MarketTest] = View(
    title="Market test",
    numbers=_numbers,
    kinds=_kinds,
    figures={
        "noise": Figure(
            _draw_noise,
            "The bars are what the whole research scores on markets with nothing to find. The solid line is "
            "its score on the real prices. Past the dashed hurdle, luck is an unlikely explanation.",
        )
    },
    details=monte_carlo.details,
    subject=lambda result: {"Research": result.research},
    rows=lambda result: counted(result.n, "period"),
    passed=monte_carlo.passed,
    if_there_is_room={"resolution"},
)
register(MarketTest, VIEW)
