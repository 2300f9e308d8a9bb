"""A result's figures, on axes or as SVG. Importing this imports matplotlib."""

import io
import re
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from rademacher._core import options
from rademacher._display.figures.canvas import NARROW, is_narrow
from rademacher._display.view import Shown, view_of

_Draw = Callable[[Axes, Any], None]
_SIZE, _NARROW_SIZE = (7.2, 3.1), (3.6, 2.5)  # in inches
_LINE, _KEY_LINE = 0.14, 0.19  # the heights of a line of text
_SETTINGS_ARE_GLOBAL = threading.Lock()


def plot(result: Shown, ax: Axes | None, figure: str | None) -> Axes:
    choices = view_of(result).figures_of(result)
    draw = choices[next(iter(choices)) if figure is None else options.one_of("figure", figure, choices)].draw
    if isinstance(ax, Axes):
        draw(ax, result)
        return ax
    if ax is not None:
        options.refuse("ax", f"matplotlib axes, not {ax!r:.60}. To choose a figure, give figure=.")
    from matplotlib import pyplot

    return _fill(pyplot.figure(layout="constrained"), draw, result)


@dataclass(frozen=True)
class Drawing:
    title: str
    caption: str
    wide: str  # as SVG
    narrow: str  # the same for a phone, on which the wide one's text would be too small


def drawings(result: Shown, salt: str) -> list[Drawing]:
    """Every figure, whatever the user's own settings. `salt` keeps a page's ids apart."""
    view, found = view_of(result), []
    with _SETTINGS_ARE_GLOBAL, mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text, in its own fonts
        for name, figure in view.figures_of(result).items():
            title, wide = _as_svg(figure.draw, result, f"{salt} {name}", narrow=False)
            _, narrow = _as_svg(figure.draw, result, f"{salt} {name} narrow", narrow=True)
            found.append(Drawing(title, figure.caption, wide, narrow))
    return found


def _as_svg(draw: _Draw, result: Shown, salt: str, *, narrow: bool) -> tuple[str, str]:
    """The title is left for the caption, where it can wrap."""
    mpl.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": salt, "font.size": 10.5 if narrow else 9.5})
    canvas, markup = Figure(layout="constrained", label=NARROW * narrow), io.StringIO()
    ax = _fill(canvas, draw, result)
    ax.set_title("", loc="left")
    canvas.savefig(markup, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return str(ax.get_label()), _compact("<svg" + markup.getvalue().partition("<svg")[2])


def _compact(svg: str) -> str:
    """A hundredth of a point is as fine as a screen can show, and indentation shows nothing."""
    svg = re.sub(r"<(?:path|use) [^>]*>", lambda shape: re.sub(r"(\.\d\d)\d+", r"\1", shape[0]), svg)
    return re.sub(r">\n\s*<", "><", svg)


def _fill(canvas: Figure, draw: _Draw, result: Shown) -> Axes:
    draw(ax := canvas.add_subplot(), result)
    width, height = _NARROW_SIZE if is_narrow(ax) else _SIZE
    if ax.yaxis_inverted() or not len(ax.get_yticks()):  # rows of names, or a single bar
        height = max(1.5 if is_narrow(ax) else 2.2, 1.1 + _row_height(ax) * len(ax.get_yticks()))
    below = sum(_lines(label) for legend in canvas.legends for label in legend.get_texts())
    canvas.set_size_inches(width, height + _KEY_LINE * below)
    return ax


def _row_height(ax: Axes) -> float:
    if beside := [label for label in ax.get_yticklabels() if label.get_text()]:
        return 0.04 + _LINE * max(map(_lines, beside))
    return 0.2 + _LINE * max(map(_lines, ax.texts), default=0)


def _lines(label: Text) -> int:
    return label.get_text().count("\n") + 1
