"""A few named figures, side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rademacher._display.figures.canvas import INK, name_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def bars(ax: "Axes", rows: Sequence[tuple[str, str, str]]) -> None:
    """Each row is a name, a colour and a figure as it is printed, so that a limit stays rounded outwards."""
    names, colours, figures = zip(*rows, strict=True)
    drawn = ax.barh(range(len(rows)), list(map(float, figures)), 0.6, color=colours)
    ax.bar_label(drawn, figures, padding=4, color=INK)
    ax.margins(x=0.15)
    name_rows(ax, names)
