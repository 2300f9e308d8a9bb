"""Strategies or models with their scores alone, for a result that has no verdict."""

from typing import TYPE_CHECKING

from rademacher._display.figures.intervals import intervals

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def bare_scores(ax: "Axes", scores: "pd.Series[float]", title: str, quantity: str) -> None:
    points = scores.to_frame("score").assign(lower=scores, upper=scores)
    intervals(ax, points, (), ("", ""), f"{title}, with no verdict", quantity)
