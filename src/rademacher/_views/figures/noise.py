"""The scores that noise reached, and where the real one stands."""

import math

import numpy as np
from matplotlib.axes import Axes

from rademacher._core import FloatArray
from rademacher._questions.assess import Assessment
from rademacher._questions.audit import Audit
from rademacher._questions.complexity import Complexity
from rademacher._questions.leaderboard import Leaderboard
from rademacher._questions.shuffle_test import ShuffleTest
from rademacher._views.figures.canvas import BLUE, GREY, INK, PALE, VERMILION, frame, key, mark, name_rows
from rademacher._views.layout import confidence, figure
from rademacher._views.selection import score_name
from rademacher._views.text import ceiling_name

_MOST_BARS = 48


def histogram(ax: Axes, draws: FloatArray) -> None:
    shown = draws[np.isfinite(draws)]
    left_out = f"\n({len(draws) - len(shown):,} more have no\nfinite score)" * (len(shown) < len(draws))
    counts, edges = np.histogram(shown, _edges(shown))
    ax.stairs(counts, edges, fill=True, facecolor=PALE, label=f"{len(shown):,} draws of noise{left_out}")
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


def against_noise(ax: Axes, draws: FloatArray, *, real: tuple[str, float], hurdle: float, delta: float) -> None:
    histogram(ax, draws)
    if math.isfinite(hurdle):
        mark(ax, hurdle, f"{confidence(delta)} hurdle {figure(hurdle, up=True)}", VERMILION, "--")
    mark(ax, real[1], f"{real[0]} {figure(real[1])}", BLUE)


def shuffle_test(ax: Axes, result: ShuffleTest) -> None:
    against_noise(ax, result.draws, real=("Real score", result.score), hurdle=result.hurdle, delta=result.delta)
    frame(ax, f"The real score against {result.noise}", result.scoring, "draws")
    key(ax)


def noise_fit(ax: Axes, result: Assessment) -> None:
    histogram(ax, result.draws)
    mark(ax, result.noise_fit, f"Mean {figure(result.noise_fit)}\n(estimate)", BLUE)
    frame(ax, f"How well {result.model} fits noise", "noise fit", "draws")
    key(ax)


def complexity(ax: Axes, result: Complexity) -> None:
    if not len(result.draws):
        _beside_ceilings(ax, result)
        return
    histogram(ax, result.draws)
    mark(ax, result.value, f"Mean {figure(result.value)}\n({result.kind})", BLUE)
    if result.upper is not None:
        label = f"Mean at most {figure(result.upper, up=True)}\n(certified, {confidence(result.delta)})"
        mark(ax, result.upper, label, VERMILION, "--")
    frame(ax, f"Fit to noise of {result.hypotheses}", "best fit on each draw", "draws")
    key(ax)


def _beside_ceilings(ax: Axes, result: Complexity) -> None:
    ceilings = {
        "Massart's ceiling": result.massart,
        "Sauer's ceiling": result.sauer,
        **{ceiling_name(name): value for name, value in result.ceilings.items()},
        "Fitting every pattern": 1.0 if result.outputs == "±1" else None,
    }
    bars = {f"R ({result.kind})": result.value} | {n: v for n, v in ceilings.items() if v is not None}
    drawn = ax.barh(range(len(bars)), list(bars.values()), 0.6, color=[BLUE] + [PALE] * (len(bars) - 1))
    labels = [figure(value, up=at > 0 or result.sup == "upper") for at, value in enumerate(bars.values())]
    ax.bar_label(drawn, labels, padding=4, color=INK)
    ax.margins(x=0.15)
    name_rows(ax, list(bars))
    frame(ax, f"Fit to noise of {result.hypotheses}", "mean best fit over every sign pattern")


def audit(ax: Axes, result: Audit) -> None:
    against_noise(ax, result.draws, real=("Its score", result.score), hurdle=result.hurdle, delta=result.delta)
    frame(ax, f"{result.best} beside the best that noise finds", score_name(result), "draws")
    key(ax)


def leaderboard(ax: Axes, result: Leaderboard) -> None:
    histogram(ax, result.draws)
    mark(ax, result.complexity, f"Complexity {figure(result.complexity)}\n(sampled)", VERMILION, "--")
    mark(ax, result.optimism, f"Optimism {figure(result.optimism)}\n(estimate)", BLUE)
    frame(ax, "The winner's luck", "the luckiest model's gain, if all were equally good", "draws")
    key(ax)
