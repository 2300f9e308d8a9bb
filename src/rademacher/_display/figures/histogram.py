"""The null distribution: the scores that noise reached, and where the real one stands."""

import math
from typing import TYPE_CHECKING

import numpy as np

from rademacher._core import FloatArray
from rademacher._display.figures.canvas import BLUE, GREY, PALE, VERMILION, mark
from rademacher._display.layout import confidence, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 48


def histogram(ax: "Axes", draws: FloatArray, what: str = "draws of noise") -> None:
    shown = draws[np.isfinite(draws)]
    label = f"{len(shown):,} {what}"
    if len(shown) < len(draws):
        label += f"\n({len(draws) - len(shown):,} more have no\nfinite score)"
    counts, edges = np.histogram(shown, _edges(shown))
    ax.stairs(counts, edges, fill=True, facecolor=PALE, label=label)
    ax.stairs(counts, edges, color=GREY)
    ax.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]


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


def against_noise(
    ax: "Axes", draws: FloatArray, *, real: tuple[str, float], hurdle: float, delta: float
) -> None:
    histogram(ax, draws)
    if math.isfinite(hurdle):
        mark(ax, hurdle, f"{confidence(delta)} hurdle {figure(hurdle, up=True)}", VERMILION, "--")
    mark(ax, real[1], f"{real[0]} {figure(real[1])}", BLUE)
