"""The null distribution: the scores that noise reached, and where the real one stands."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from rademacher._core import FloatArray
from rademacher._display.figures.canvas import BLUE, GREY, PALE, Mark, frame, key
from rademacher._display.layout import cell, confidence, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 48


def histogram(
    ax: "Axes", draws: FloatArray, marks: Iterable[Mark], title: str, quantity: str, *, unit: str = "draws"
) -> None:
    """A mark at infinity is left out."""
    shown = draws[np.isfinite(draws)]
    label = f"{len(shown):,} {unit}" + " of noise" * (unit == "draws")
    if len(shown) < len(draws):
        label += f"\n({len(draws) - len(shown):,} more have no\nfinite score)"
    counts, edges = np.histogram(shown, _edges(shown))
    ax.stairs(counts, edges, fill=True, facecolor=PALE, label=label)
    ax.stairs(counts, edges, color=GREY)
    ax.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    for mark in marks:
        if math.isfinite(mark.value):
            mark.draw(ax)
    frame(ax, title, quantity, unit)
    key(ax)


def _edges(draws: FloatArray) -> FloatArray:
    """Scores such as accuracy lie on a lattice. Bars that ignore it show spikes that are not there."""
    values = np.unique(draws)
    if len(values) < 2 or np.ptp(values) < 1e-9 * abs(values).max():
        centre = values[0] if len(values) else 0.0
        return np.asarray(np.array([-0.005, 0.005]) * (abs(centre) or 1) + centre)
    span, gaps = np.ptp(values), np.diff(values)
    step, n_bars = gaps[gaps > 1e-9 * span].min(), min(_MOST_BARS, 2 * math.isqrt(len(draws)))
    width = step * math.ceil((span / step + 1) / n_bars)
    return np.asarray(values[0] - step / 2 + width * np.arange(math.ceil((span + step / 2) / width) + 1))


def hurdle_mark(hurdle: float, delta: float) -> Mark:
    return Mark(hurdle, f"{confidence(delta)} hurdle {cell(hurdle, up=True)}")


def score_mark(name: str, score: float) -> Mark:
    return Mark(score, f"{name} {figure(score)}", BLUE, "-")
