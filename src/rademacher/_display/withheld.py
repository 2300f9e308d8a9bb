"""Candidates with no verdict. Their scores are shown, and nothing that rests on the draws."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from rademacher._display.figures.intervals import intervals
from rademacher._display.layout import Paragraph
from rademacher._display.ranking import Part, Ranking, column
from rademacher._display.view import Figure, Kind, Shown, View

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_Result = TypeVar("_Result", bound=Shown)


def scores_alone(
    view: View[_Result],
    *,
    nouns: tuple[str, str],
    opening: Callable[[_Result], str],
    scores: Callable[[_Result], "pd.Series[float]"],
    score_name: Callable[[_Result], str],
    caption: str,
    kind: Callable[[_Result], Kind] = lambda result: "exact",
) -> View[_Result]:
    """What is left of `view`. `nouns` are the singular and the plural, and `scores` has the leader first."""

    def table(result: _Result) -> "pd.DataFrame":
        return scores(result).to_frame("score")

    def numbers(result: _Result) -> Iterator[Part]:
        rows, heading = table(result), f"{score_name(result)} ({kind(result)})"
        yield from (Paragraph(opening(result)), "")
        yield Ranking(nouns[0], rows, [column(heading, "score")], [""] * len(rows))

    def draw(ax: "Axes", result: _Result) -> None:
        known = scores(result).dropna()
        points = known.to_frame("score").assign(lower=known, upper=known)
        intervals(ax, points, (), ("", ""), f"{nouns[1].capitalize()}, with no verdict", score_name(result))

    return View(
        title=view.title,
        finding=view.finding,
        numbers=numbers,
        kinds=lambda result: {kind(result)},
        figures={"scores": Figure(draw, caption)},
        assumptions=lambda result: (),
        commentary=view.commentary,
        if_there_is_room=view.if_there_is_room,
        subject=view.subject,
        rows=view.rows,
        whole_table=table,
    )
