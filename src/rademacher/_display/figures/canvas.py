"""What figures share: their colours, frames, rows and marks, and users' text kept as text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rademacher._display.layout import printable, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, SKY, GREEN, ORANGE, VERMILION, PURPLE = "#0072B2", "#56B4E9", "#009E73", "#E69F00", "#D55E00", "#CC79A7"
GREY, PALE, INK = "#999999", "#D0D0D0", "#222222"
NARROW = "for a phone"  # the label of such a figure
_LONGEST_NAME = 200
_LONGEST_BESIDE = 14  # on a phone, longer names go above their rows


def is_narrow(ax: "Axes") -> bool:
    return ax.figure.get_label() == NARROW


def literal(text: object, longest: int = 60, *, width: int | None = None) -> str:
    """Never read as mathematics. Past `longest` it loses its middle, where the names in a grid differ least."""
    from matplotlib import rcParams

    whole = printable(str(text)[:1000])
    short = whole if len(whole) <= longest else f"{whole[: longest // 2]}…{whole[1 - longest // 2 :]}"
    short = "\n".join(wrapped(short, width)) if width else short
    return short.replace("$", r"\$") if rcParams["text.parse_math"] else short


def frame(ax: "Axes", title: str, x_label: str, y_label: str = "") -> None:
    from matplotlib.ticker import MaxNLocator

    ax.set_label(title)  # a report sets it whole, in the caption
    heading = literal(title, _LONGEST_NAME, width=70)
    ax.set_title(heading, loc="left", fontsize="medium", fontweight="bold", usetex=False)
    ax.set_xlabel(literal(x_label, _LONGEST_NAME, width=30 if is_narrow(ax) else 60), usetex=False)
    ax.set_ylabel(literal(y_label, _LONGEST_NAME, width=30), usetex=False)
    ax.spines[["top", "right"]].set_visible(False)
    if is_narrow(ax) and isinstance(locator := ax.xaxis.get_major_locator(), MaxNLocator):
        locator.set_params(nbins=4)


def name_rows(ax: "Axes", names: Sequence[object]) -> None:
    """One row a name, with the first on top."""
    labels = [literal(name, _LONGEST_NAME, width=46 if is_narrow(ax) else 36) for name in names]
    are_above = is_narrow(ax) and max(map(len, labels), default=0) > _LONGEST_BESIDE
    ax.set_yticks(range(len(names)), [""] * len(names) if are_above else labels, usetex=False, fontsize="small")
    ax.set_ylim(len(names) - 0.4, -1 if are_above else -0.6)
    ax.tick_params(axis="y", length=0)
    for row, label in enumerate(labels if are_above else ()):
        ax.annotate(
            label,
            (0, row),
            (2, 7),
            xycoords=ax.get_yaxis_transform(),
            textcoords="offset points",
            va="bottom",
            fontsize="small",
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0},
        ).set_in_layout(False)


def bars(ax: "Axes", rows: Sequence[tuple[str, str, str]]) -> None:
    """Each row is a name, a colour and a figure as it is printed, so that a limit stays rounded outwards."""
    names, colours, figures = zip(*rows, strict=True)
    drawn = ax.barh(range(len(rows)), list(map(float, figures)), 0.6, color=colours)
    ax.bar_label(drawn, figures, padding=4, color=INK)
    ax.margins(x=0.15)
    name_rows(ax, names)


class Mark(NamedTuple):
    """A line across a figure. Lines differ in style as well as in colour, for printing in grey."""

    value: float
    label: str
    colour: str = VERMILION
    style: str = "--"

    def draw(self, ax: "Axes", *, is_horizontal: bool = False) -> None:
        line = ax.axhline if is_horizontal else ax.axvline
        line(self.value, color=self.colour, linestyle=self.style, linewidth=1.6, label=self.label)


def key(ax: "Axes") -> None:
    """Beside the data or below it, never over it."""
    if is_narrow(ax):
        legend = ax.figure.legend(loc="outside lower left", frameon=False, fontsize="small")
        for label in legend.get_texts():
            label.set_text("\n".join(wrapped(label.get_text().replace("\n", " "), 38, fold=False)))
    else:
        ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small", borderaxespad=0)
