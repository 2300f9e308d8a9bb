"""Strategies or models, each with its limits."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from rademacher._views.figures.canvas import BLUE, GREY, INK, frame, name_rows

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MOST_NAMED = 50
_MOST_SHOWN = 400


def intervals(
    ax: "Axes",
    ranked: "pd.DataFrame",
    chosen: Collection[str],
    labels: tuple[str, str],
    title: str,
    quantity: str,
) -> None:
    """A few by name. Many by rank, on a scale that gives the leaders room and thins out the rest."""
    n, named = len(ranked), len(ranked) <= MOST_NAMED
    places = np.arange(n) if n <= _MOST_SHOWN else np.unique(np.geomspace(1, n, _MOST_SHOWN).round()) - 1
    shown = ranked.iloc[places.astype(int)]
    ends = shown[["lower", "score", "upper"]].to_numpy()
    finite = ends[np.isfinite(ends)]
    reach = 0.1 * (np.ptp(finite) or 1)
    low, high = finite.min() - reach, finite.max() + reach
    lower, score, upper = np.clip(ends, low, high).T

    is_chosen = shown.index.isin(chosen)
    counts = len(chosen), n - len(chosen)
    for part, label, count, colour in zip((is_chosen, ~is_chosen), labels, counts, (BLUE, GREY), strict=True):
        at = places[part] + (not named)
        lines = (ax.hlines if named else ax.vlines)(at, lower[part], upper[part], color=colour)
        lines.set(linewidth=1.6 if named else 0.7, alpha=1 if named else 0.35)
        ax.plot(
            *(score[part], at)[:: 1 if named else -1],
            "o",
            color=colour,
            markerfacecolor=colour if colour == BLUE else "white",
            markersize=5 if named else 3,
            label=f"{label} ({count:,})",
        )
    if not (bounded := np.isfinite(ends)).all():
        rows, sides = np.nonzero(~bounded)
        points = np.where(sides, high, low), places[rows] + (not named)
        ax.plot(*points[:: 1 if named else -1], "x", color=INK, markersize=4, label="no limit")
    if named:
        name_rows(ax, list(ranked.index))
        frame(ax, title, quantity)
    else:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
        frame(ax, title, f"rank ({len(shown)} of {n:,} are shown)" if len(shown) < n else "rank", quantity)
