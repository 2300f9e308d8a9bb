"""Candidates along one axis of scores, with bars that join those which are not told apart (Demšar, 2006)."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._display.figures.canvas import BLUE, GREY, INK, frame, is_narrow, literal, name_rows
from rademacher._display.layout import figure

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_BARS_A_ROW = 2
_LONGEST_BOTH_SIDES = 24  # with longer names, two columns of them would leave no room for the axis
_MARGIN, _OVERHANG = 0.2, 0.006  # as shares of the scores' span


def critical_difference(
    ax: "Axes",
    scores: "pd.Series[float]",
    are_apart: NDArray[np.bool_],
    chosen: Collection[str],
    title: str,
    quantity: str,
) -> None:
    """`scores` has the leader first, and `are_apart` has a row and a column for each, in that order."""
    places, names = scores.to_numpy(), scores.index.tolist()
    span = (places[-1] - places[0]) or 1.0
    bars = joined(are_apart)
    levels = _levels((places - places[0]) / span, bars)
    n_free = max(levels, default=0) // _BARS_A_ROW + 1  # the rows above the names
    is_one_side = is_narrow(ax) or max(map(len, names)) > _LONGEST_BOTH_SIDES
    n_left = len(names) if is_one_side else (len(names) + 1) // 2
    name_rows(ax, [""] * n_free + names[:n_left])
    top, left, right = ax.get_ylim()[1], places[0] - _MARGIN * span, places[-1] + _MARGIN * span
    ax.set_xlim(left, right)

    for at, (name, place) in enumerate(zip(names, places.tolist(), strict=True)):
        edge, row = (left, n_free + at) if at < n_left else (right, n_free + len(names) - 1 - at)
        colour = BLUE if name in chosen else GREY
        ax.plot([place, place, edge], [top, row, row], color=colour, linewidth=1)
        if not is_narrow(ax):
            side = "left" if at < n_left else "right"
            ax.text(edge, row, f" {figure(place)} ", ha=side, va="bottom", fontsize="small", color=INK)
    for (first, last), level in zip(bars, levels, strict=True):
        ends = places[first] - _OVERHANG * span, places[last] + _OVERHANG * span
        ax.plot(ends, [level / _BARS_A_ROW - 0.2] * 2, color=INK, linewidth=3, solid_capstyle="butt", gid="bar")
    if worst_first := [literal(name) for name in names[: n_left - 1 : -1]]:
        beside = ax.secondary_yaxis("right")
        beside.set_yticks(n_free + np.arange(len(worst_first)), worst_first, usetex=False, fontsize="small")
        beside.tick_params(length=0)
        beside.spines["right"].set_visible(False)

    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    frame(ax, title, quantity)
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)


def joined(are_apart: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The first and last of each longest run of neighbours in which no two are told apart."""
    runs, last = [], 0
    for first in range(len(are_apart)):
        reached = last = max(last, first)
        while last + 1 < len(are_apart) and not are_apart[first : last + 1, last + 1].any():
            last += 1
        if last > reached:
            runs.append((first, last))
    return runs


def _levels(shares: FloatArray, bars: list[tuple[int, int]]) -> list[int]:
    """Each bar goes on the highest level that has room for it. `shares` run from 0 to 1 along the axis."""
    ends, levels = np.full(len(bars), -np.inf), []
    for first, last in bars:
        levels.append(int(np.argmax(ends + 6 * _OVERHANG < shares[first])))
        ends[levels[-1]] = shares[last]
    return levels
