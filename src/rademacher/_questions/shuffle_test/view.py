"""A shuffle test, shown."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._core.phrases import counted
from rademacher._display.figures.histogram import histogram, hurdle_mark, score_mark
from rademacher._display.layout import Block, Paragraph, cell, confidence, figure, table
from rademacher._display.view import Figure, View, register
from rademacher._metrics import in_words
from rademacher._questions.shuffle_test.result import ShuffleTest

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _finding(result: ShuffleTest) -> str:
    noise = f", against {figure(result.noise_mean)} on noise" * math.isfinite(result.noise_mean)
    p_value = "" if result.withheld else f" The p-value is {figure(result.p_value)}."
    return f"{result._finding} The {_score_name(result)} is {figure(result.score)}{noise}.{p_value}"


def _score_name(result: ShuffleTest) -> str:
    return "model's own score" if result.scoring == "score" else in_words(result.scoring)


def _numbers(result: ShuffleTest) -> Iterator[Block]:
    yield Paragraph(f"Shuffle test of {result.model}, on {result.n:,} rows")
    reached = f"{result.n_reached:,} of {counted(result.n_draws, 'draw')} reached the score"
    if result.stopped_early:
        reached += ", so it stopped"
    if result.extended:
        reached += f". It drew more, as that was near {result.delta:g}"
    if result.sequential:
        reached += f". A sequential p-value says only which side of {result.delta:g} it is on"
    if result.withheld:
        reached += ", which shows nothing here"
    rows = [("Real score", figure(result.score), f"exact: the {_score_name(result)} on the real labels")]
    if result.compared_score is not None:
        rows.append(
            ("  as compared", figure(result.compared_score), "by the faster procedure that scored the noise")
        )
    yield table(
        [
            *rows,
            ("Noise mean", cell(result.noise_mean) or "none", f"sampled: {result.noise}, seed {result.seed}"),
            ("Hurdle", cell(result.hurdle, up=True) or "none", _about_hurdle(result)),
            ("p-value", figure(result.p_value), f"{result.kind}: {reached}"),
        ]
    )


def _about_hurdle(result: ShuffleTest) -> str:
    if math.isfinite(result.hurdle):
        return f"sampled: {confidence(result.delta)} of the draws score no higher than this"
    return "too many draws failed to set one" if result.n_failed else "there are too few draws to set one"


def _details(result: ShuffleTest) -> Iterator[Block]:
    low, high = result.p_interval
    level = "only rough after an early stop" if result.stopped_early else confidence(result.delta)
    endless = f"{level}, for what endless draws would give"
    yield ""
    yield table(
        [
            ("Interval of the p-value", f"{figure(low)} to {figure(high, up=True)}", endless),
            ("Resolution", figure(result.resolution), "the least p-value that this run could give"),
        ]
    )


def _draw_noise(ax: "Axes", result: ShuffleTest) -> None:
    marks = hurdle_mark(result.hurdle, result.delta), score_mark("Real score", result.score)
    histogram(ax, result.draws, marks, f"The real score against {result.noise}", _score_name(result))


VIEW: View[ShuffleTest] = View(
    title="Shuffle test",
    finding=_finding,
    numbers=_numbers,
    kinds=lambda result: {"exact", "sampled", result.kind},
    figures={
        "noise": Figure(
            _draw_noise,
            "The bars are what the whole pipeline scores when its labels are noise. The solid line is its "
            "score on the real labels. Past the dashed hurdle, luck is an unlikely explanation.",
        )
    },
    details=_details,
    subject=lambda result: {"Model": result.model},
    passed=lambda result: {
        "Significant": "no verdict" if result.withheld else "yes" if result.significant else "no"
    },
    commentary={"resolution", "weights_follow_labels"},
)
register(ShuffleTest, VIEW)
