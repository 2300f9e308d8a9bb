"""Strategies or models, each with its limits."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import numpy as np

from rademacher._display.figures.canvas import BLUE, GREY, INK, PALE, Mark, frame, is_narrow, key, name_rows

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

MOST_NAMED = 50
_MOST_SHOWN = 400
_ROWS_A_SCREEN = 10  # of a phone, with room for long names


def intervals(
    ax: "Axes",
    ranked: "pd.DataFrame",
    chosen: Collection[str],
    labels: tuple[str, str],
    title: str,
    quantity: str,
    marks: Iterable[Mark] = (),
) -> None:
    """A few by name. Many by rank, on a scale that gives the leaders room and thins out the rest.

    `ranked` has the columns lower, score and upper. `labels` name the `chosen` and the others in the key.
    """
    n, named = len(ranked), len(ranked) <= MOST_NAMED
    places = np.arange(n) if n <= _MOST_SHOWN else np.unique(np.geomspace(1, n, _MOST_SHOWN).round()) - 1
    shown = ranked.iloc[places.astype(int)]
    repeats_scale = named and n > _ROWS_A_SCREEN and is_narrow(ax)
    if repeats_scale:
        places += 1 + places // _ROWS_A_SCREEN  # which leaves a row free above each screenful
    ends = shown[["lower", "score", "upper"]].to_numpy()
    finite = ends[np.isfinite(ends)]
    padding = 0.1 * (np.ptp(finite) or 1)
    low, high = finite.min() - padding, finite.max() + padding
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
        names = dict(zip(places, ranked.index, strict=True))
        name_rows(ax, [names.get(row, "") for row in range(places[-1] + 1)])
        frame(ax, title, quantity)
        if repeats_scale:
            _repeat_scale(ax, places[::_ROWS_A_SCREEN] - 1)
        elif n > 2 * _ROWS_A_SCREEN:
            ax.tick_params(top=True, labeltop=True)
            ax.spines["top"].set_visible(True)
    else:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
        frame(ax, title, f"rank ({len(shown)} of {n:,} are shown)" if len(shown) < n else "rank", quantity)
    for mark in marks:
        mark.draw(ax, is_horizontal=not named)
    if any(labels):
        key(ax)


def _repeat_scale(ax: "Axes", rows: Iterable[int]) -> None:
    """In each of these empty rows, since the axis at the foot is screens away from the leaders."""
    ax.grid(axis="x", color=PALE, linewidth=0.5)
    ax.set_axisbelow(True)
    # Names that stand above their rows take the lower part of the free one.
    down = 0.45 if any(label.get_text() for label in ax.get_yticklabels()) else 0.1
    for row in rows:
        scale = ax.inset_axes((0, row + down, 1, 1e-6), transform=ax.get_yaxis_transform(), sharex=ax)
        scale.set_yticks([])
        scale.xaxis.tick_top()
        scale.tick_params(labelsize="small", length=2, pad=1)
        scale.spines[["left", "right", "bottom"]].set_visible(False)
        scale.set_in_layout(False)
