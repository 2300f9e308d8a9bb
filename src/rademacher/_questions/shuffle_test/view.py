"""A shuffle test, shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._display.figures.histogram import histogram, hurdle_mark, score_mark
from rademacher._display.layout import Block, Paragraph, figure, table
from rademacher._display.view import Figure, View, register
from rademacher._metrics import in_words
from rademacher._questions import monte_carlo
from rademacher._questions.shuffle_test.forward import view as forward
from rademacher._questions.shuffle_test.result import ShuffleTest

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _score_name(result: ShuffleTest) -> str:
    return "model's own score" if result.scoring == "score" else in_words(result.scoring)


def _finding(result: ShuffleTest) -> str:
    return forward.finding(result) if result.blocks else monte_carlo.with_figures(result, _score_name(result))


def _numbers(result: ShuffleTest) -> Iterator[Block]:
    yield Paragraph(f"Shuffle test of {result.model}, on {result.n:,} rows")
    rows = [("Real score", figure(result.score), f"exact: the {_score_name(result)} on the real labels")]
    if result.compared_score is not None:
        rows.append(
            ("  as compared", figure(result.compared_score), "by the faster procedure that scored the noise")
        )
    yield table([*rows, *monte_carlo.noise_rows(result, result.noise)])


def _draw_noise(ax: "Axes", result: ShuffleTest) -> None:
    marks = hurdle_mark(result.hurdle, result.delta), score_mark("Real score", result.score)
    histogram(ax, result.draws, marks, f"The real score against {result.noise}", _score_name(result))


VIEW: View[ShuffleTest] = View(
    title="Shuffle test",
    finding=_finding,
    numbers=lambda result: (forward.numbers if result.blocks else _numbers)(result),
    kinds=lambda result: {"exact"} if result.blocks else {"exact", "sampled", result.kind},
    figures={
        "noise": Figure(
            _draw_noise,
            "The bars are what the whole pipeline scores when its labels are noise. The solid line is its "
            "score on the real labels. Past the dashed hurdle, luck is an unlikely explanation.",
            applies=lambda result: result.method == "refit",
        ),
        "blocks": forward.BLOCKS,
    },
    details=lambda result: (forward.details if result.blocks else monte_carlo.details)(result),
    subject=lambda result: {"Model": result.model},
    passed=monte_carlo.passed,
    commentary={"weights_follow_labels"},
    if_there_is_room={"resolution"},
)
register(ShuffleTest, VIEW)
