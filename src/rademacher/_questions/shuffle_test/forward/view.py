"""A forward test, shown. It has no scores on noise, so its figure is of the blocks."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._core.phrases import counted
from rademacher._display.figures.canvas import BLUE, Mark, frame, key
from rademacher._display.layout import Block, Paragraph, cell, figure, table
from rademacher._display.view import Figure
from rademacher._questions.shuffle_test.result import ShuffleTest

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _score_name(result: ShuffleTest) -> str:
    return "ROC AUC" if result.scoring == "roc_auc" else "rank correlation"


def _chance(result: ShuffleTest) -> float:
    return 0.5 if result.scoring == "roc_auc" else 0.0


def finding(result: ShuffleTest) -> str:
    score = f"The {_score_name(result)} is {figure(result.score)}, against {_chance(result):g} by chance."
    return f"{result._finding} {score}" + f" The p-value is {figure(result.p_value)}." * (not result.withheld)


def numbers(result: ShuffleTest) -> Iterator[Block]:
    fits = counted(len(result.blocks), "fit")
    yield Paragraph(f"Forward test of {result.model}, from {fits} on {result.n:,} rows")
    score = f"exact: the {_score_name(result)} of blocks, each predicted from those before it"
    p_value = f"exact for this deal of the rows: {result.noise} in each block, seed {result.seed}"
    p_value += ". That shows nothing here" * result.withheld
    yield table([("Score", figure(result.score), score), ("p-value", figure(result.p_value), p_value)])
    yield Paragraph(
        "It asks whether there is signal that this model can learn. It gives no cross-validated score, and no "
        "null distribution of one."
    )


def details(result: ShuffleTest) -> Iterator[Block]:
    rows = [(f"{one.n_train:,}", f"{one.n_test:,}", cell(one.score) or "failed") for one in result.blocks]
    yield ""
    yield table([("rows fitted", "rows predicted", _score_name(result)), *rows], right=(0, 1, 2), headings=1)


def _draw(ax: "Axes", result: ShuffleTest) -> None:
    scored = [block for block in result.blocks if math.isfinite(block.score)]
    sizes = [block.n_train for block in scored]
    ax.plot(sizes, [block.score for block in scored], "o-", color=BLUE, label="The next block")
    Mark(_chance(result), f"Chance, {_chance(result):g}").draw(ax, is_horizontal=True)
    ax.set_xticks(sizes)
    frame(ax, "Each block, predicted from those before it", "rows fitted", _score_name(result))
    key(ax)


BLOCKS: Figure[ShuffleTest] = Figure(
    _draw,
    "Each point is how well one fit ranks rows that it has not seen. With nothing to find, the points would "
    "scatter about the dashed line. Nothing was fitted to noise, so there is no null distribution to show.",
    applies=lambda result: result.method == "forward",
)
