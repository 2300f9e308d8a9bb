"""Limits that narrow as rows arrive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._display.figures.canvas import BLUE, GREEN, ORANGE, PURPLE, Mark, frame, key, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLES = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (PURPLE, ":"))
MOST_BANDS = len(_STYLES)
_HEADROOM = 2  # above and below, in widths of the last limits. The first ones would dwarf them


class Band(NamedTuple):
    """Each array has one entry a look. A limit may be infinite, and a value missing."""

    name: str
    lower: FloatArray
    value: FloatArray
    upper: FloatArray


@dataclass(frozen=True, eq=False)
class Path:
    """Bands as a result saves them. Each of `lower`, `values` and `upper` has an array for each name."""

    names: tuple[str, ...]
    rows: FloatArray
    lower: tuple[FloatArray, ...]
    values: tuple[FloatArray, ...]
    upper: tuple[FloatArray, ...]

    @property
    def is_whole(self) -> bool:
        parts = self.lower, self.values, self.upper
        lengths = {len(each) for part in parts for each in part}
        return {*map(len, parts)} == {len(self.names)} and lengths == {len(self.rows)} != {0}

    def bands(self) -> list[Band]:
        return list(map(Band, self.names, self.lower, self.values, self.upper))


def narrowing(
    ax: "Axes",
    looks: FloatArray,
    bands: Sequence[Band],
    title: str,
    labels: tuple[str, str],
    marks: Iterable[Mark] = (),
) -> None:
    """`looks` are the rows or the dates so far. `labels` say what those are, and what the values are."""
    bands, marks = bands[:MOST_BANDS], list(marks)
    low, high = _range(bands, [mark.value for mark in marks])
    for band, (colour, style) in zip(bands, _STYLES, strict=False):
        # An endless limit runs off the figure.
        lower, upper = np.clip([band.lower, band.upper], 2 * low - high, 2 * high - low)
        ax.fill_between(looks, lower, upper, color=colour, alpha=0.12, linewidth=0)
        ax.plot(looks, lower, looks, upper, color=colour, linestyle=style, linewidth=0.8)
        ax.plot(looks, band.value, color=colour, linestyle=style, label=literal(band.name, width=24))
    for mark in marks:
        mark.draw(ax, is_horizontal=True)
    ax.set_ylim(low, high)
    ax.margins(x=0)
    frame(ax, title, *labels)
    key(ax)


def _range(bands: Sequence[Band], marked: list[float]) -> tuple[float, float]:
    every = np.array([band[1:] for band in bands])
    last, shown = (np.append(part[np.isfinite(part)], marked) for part in (every[..., -1], every))
    if not len(last):
        return -1.0, 1.0
    room = _HEADROOM * np.ptp(last) / 2 or np.inf
    low, high = max(shown.min(), last.min() - room), min(shown.max(), last.max() + room)
    padding = 0.05 * (high - low or 1)
    return low - padding, high + padding
