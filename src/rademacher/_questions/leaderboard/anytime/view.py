"""What `anytime` adds to a leaderboard's view."""

from typing import TYPE_CHECKING

from rademacher._display.figures.canvas import INK, Mark, literal
from rademacher._display.figures.narrowing import narrowing
from rademacher._display.layout import confidence
from rademacher._display.view import Figure
from rademacher._questions.leaderboard.result import Leaderboard

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _draw(ax: "Axes", result: Leaderboard) -> None:
    assert result._path is not None
    side, marks = "higher" if result.higher_is_better else "lower", []
    quantity = f"{result.scoring or result._score_name or 'score'} ({side} is better)"
    if len(result.table) > 1:
        quantity = f"gap in {quantity}"
        base = f"the leader, {result.best}" if result.baseline is None else f"the baseline, {result.baseline}"
        marks.append(Mark(0, literal(base, width=24), INK, "-"))
    if margin := result.margin:
        marks.append(Mark(-margin if result.higher_is_better else margin, f"margin {margin:g}"))
    title = f"Limits as rows arrive, which hold at every look with {confidence(result.delta)} confidence"
    narrowing(ax, result._path.rows, result._path.bands(), title, ("rows so far", quantity), marks)


LOOKS: Figure[Leaderboard] = Figure(
    _draw,
    "A line is a gap as it stood after so many rows, or a lone model's score, and its band holds the truth. "
    "Up to three leading rivals are shown. A gap is settled once its band is clear of the line that it is "
    "measured from.",
    lambda result: result._path is not None,
)
