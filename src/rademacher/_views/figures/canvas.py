"""What every figure shares: its colours, its frame, and users' text kept as text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rademacher._views.layout import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, SKY, GREEN, ORANGE, VERMILION, PURPLE = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7"
GREY, PALE, INK = "#999999", "#D0D0D0", "#222222"
SIZE = 7.2, 3.1  # inches


def literal(text: object, longest: int = 60) -> str:
    """Shortened in the middle, where the names in a grid differ least, and never read as mathematics."""
    from matplotlib import rcParams

    whole = printable(str(text)[:1000])
    short = whole if len(whole) <= longest else f"{whole[: longest // 2]}…{whole[1 - longest // 2 :]}"
    return short.replace("$", r"\$") if rcParams["text.parse_math"] else short


def frame(ax: "Axes", title: str, x_label: str, y_label: str = "") -> None:
    ax.set_title(literal(title, 84), loc="left", fontsize="medium", fontweight="bold", usetex=False)
    ax.set_xlabel(literal(x_label, 100), usetex=False)
    ax.set_ylabel(literal(y_label), usetex=False)
    ax.spines[["top", "right"]].set_visible(False)


def name_rows(ax: "Axes", names: Sequence[object]) -> None:
    """One row a name, with the first on top."""
    ax.set_yticks(range(len(names)), [literal(name, 36) for name in names], usetex=False, fontsize="small")
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def mark(ax: "Axes", value: float, label: str, colour: str, style: Any = "-", *, level: bool = False) -> None:
    """A line across the figure. Lines differ in style as well as in colour, for printing in grey."""
    (ax.axhline if level else ax.axvline)(value, color=colour, linestyle=style, linewidth=1.6, label=label)


def key(ax: "Axes") -> None:
    """Beside the data, never over it."""
    ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small", borderaxespad=0)
