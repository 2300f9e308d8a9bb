"""What a leaderboard shows of a judge that people's labels corrected."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._display.figures.canvas import INK, Mark
from rademacher._display.figures.intervals import intervals
from rademacher._display.layout import Paragraph, confidence
from rademacher._display.ranking import Column, Part, Ranking, column, span
from rademacher._display.view import Figure
from rademacher._questions.leaderboard.result import Leaderboard

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def about_judge(result: Leaderboard) -> Iterator[Part]:
    if result.effective_labels is None:
        return
    what = "the gap between the two leaders" if len(result.table) > 1 else "the score"
    yield ""
    yield Paragraph(
        f"With the judge, the {result.n_labels:,} labelled items are worth about "
        f"{result.effective_labels:,.0f} for {what} (estimate). Its bias is its own exact score less "
        "people's, with limits that hold all at once (asymptotic)."
    )
    yield ""
    ranked = result._ranked()
    columns = [
        column("judge's score", "judge_score"),
        column("bias", "judge_bias"),
        span(f"{confidence(result.delta)} limits", "judge_bias_lower", "judge_bias_upper"),
        Column("labels' worth", lambda row: f"{row['effective_labels']:,.0f}"),
    ]
    yield Ranking("model", ranked, columns, [""] * len(ranked))


def _draw_bias(ax: "Axes", result: Leaderboard) -> None:
    names = {"judge_bias_lower": "lower", "judge_bias": "score", "judge_bias_upper": "upper"}
    bias: pd.DataFrame = result._ranked()[list(names)].rename(columns=names)
    is_biased = bias.index[(bias["lower"] > 0) | (bias["upper"] < 0)].tolist()
    title = f"The judge's bias, with simultaneous {confidence(result.delta)} limits"
    marks = [Mark(0, "no bias", INK, "-")]
    intervals(ax, bias, is_biased, ("biased", "not shown biased"), title, "judge's score less people's", marks)


BIAS: Figure[Leaderboard] = Figure(
    _draw_bias,
    "A dot is how much higher the judge scores a model than people do, and its line holds the true difference. "
    "The ranking has been corrected for it.",
    lambda result: result.n_labels is not None,
)
