"""The gaps by slice."""

from typing import TYPE_CHECKING

import numpy as np

from rademacher._display.figures.canvas import BLUE, GREY, INK, VERMILION, Mark, frame, key, name_rows
from rademacher._display.figures.intervals import MOST_NAMED
from rademacher._display.figures.narrowing import narrowing
from rademacher._questions.gate.result import Gate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_ROOM = 0.08  # beside the data, as a share of its width


def draw_slices(checks: "pd.DataFrame", ax: "Axes", result: Gate) -> None:
    """`checks` are those of one score, with the worst first."""
    shown, scoring = checks.head(MOST_NAMED), checks["scoring"].iloc[0]
    worse_side, marks = -1 if result.higher_is_better[scoring] else 1, _marks(result, scoring)
    is_failed, is_small = shown["failed"].to_numpy(), shown["too_small"].to_numpy()
    gaps, places = shown["gap"].to_numpy(float), np.arange(len(shown))
    ends = shown[["gap_lower", "gap_upper"]].to_numpy(float)
    detectable = np.where(is_small, np.nan, worse_side * shown["detectable"].to_numpy(float))
    # The limits of a small slice may run off the figure, so that they do not squeeze the others.
    points = np.r_[gaps, ends[~is_small].ravel(), detectable, [mark.value for mark in marks]]
    points = points[np.isfinite(points)]
    room = _ROOM * (np.ptp(points) or 1)
    ax.set_xlim(points.min() - room, points.max() + room)
    lower, upper = np.clip(ends, *ax.get_xlim()).T

    passes = "no verdict" if result.withheld else "within the margin" if result.margins else "no drop shown"
    for part, label, colour, marker in (
        (is_failed, "fails", VERMILION, "D"),
        (~is_failed & ~is_small, passes, BLUE, "o"),
        (~is_failed & is_small, "too small to tell", GREY, "x"),
    ):
        if part.any():
            if not result.withheld:
                ax.hlines(places[part], lower[part], upper[part], color=colour, linewidth=1.6)
            ax.plot(gaps[part], places[part], marker, color=colour, markersize=5, label=label)
    if np.isfinite(detectable).any():
        ax.plot(
            detectable, places, "^", color=INK, markerfacecolor="white", markersize=5, label="detectable drop"
        )
    for mark in marks:
        mark.draw(ax)
    name_rows(ax, list(shown.index if checks["model"].nunique() > 1 else shown["slice"]))
    title = "Gaps by slice" + f": the worst {len(shown)} of {len(checks):,}" * (len(shown) < len(checks))
    frame(ax, title, _quantity(result, scoring))
    key(ax)


def draw_looks(ax: "Axes", result: Gate) -> None:
    assert result._path is not None
    scoring, name = result._path_of
    labels, title = ("rows so far", _quantity(result, scoring)), f"Limits as rows arrive: {name}"
    narrowing(ax, result._path.rows, result._path.bands(), title, labels, _marks(result, scoring))


def _marks(result: Gate, scoring: str) -> list[Mark]:
    marks = [Mark(0, "the baseline", INK, "-")]
    if margin := result.margins.get(scoring):
        marks.append(Mark(-margin if result.higher_is_better[scoring] else margin, f"margin {margin:g}"))
    return marks


def _quantity(result: Gate, scoring: str) -> str:
    return f"gap in {scoring} ({'higher' if result.higher_is_better[scoring] else 'lower'} is better)"
