"""Evidence that holds at every look at a growing table. It takes no draws.

Each strategy's t faces the shared boundary at its own share of delta, with an allowance for skew.
"""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._display.figures.narrowing import Path
from rademacher._inference.anytime import boundary
from rademacher._inference.statistics.sharpe_ratio import lower_limits
from rademacher._inference.studentised import normal_scores, t_values
from rademacher._questions.audit import far_tail
from rademacher._questions.audit.own_returns import FEWEST_PERIODS
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.significance import Significance, scores_and_units
from rademacher._questions.audit.strategies import Strategies

_KEPT_FOR_LATER = 0.1  # of delta
_N_DRAWN, _N_LOOKS = 3, 60  # in the figure
_NO_SPREAD = 1e-12


@dataclass(frozen=True, eq=False)
class _Boundaries:
    """One entry a strategy. The methods are for histories `growth` times as long, and otherwise the same."""

    strategies: Strategies
    shares: FloatArray  # of delta
    skews: FloatArray

    def p_values(self, growth: FloatArray) -> FloatArray:
        """Adjusted, and not yet cut at 1."""
        own, dof = self.strategies, self.strategies.dof * growth
        z = normal_scores(t_values(own.z, own.dof) * np.sqrt(growth), dof)
        t = t_values(far_tail.unskewed(z, self.skews / np.sqrt(growth)), dof)
        return np.asarray(boundary.p_value(t, own.summary.n_active * growth, dof) / self.shares)

    def critical(self, delta: float, growth: FloatArray, at: int | slice = slice(None)) -> FloatArray:
        """As a z, which the strategy's `scale` has yet to multiply."""
        n, dof = self.strategies.summary.n_active[at] * growth, np.maximum(self.strategies.dof[at] * growth, 1)
        t = boundary.critical_value(delta * self.shares[at], n, dof)
        return far_tail.skewed(normal_scores(t, dof), self.skews[at] / np.sqrt(growth))


def at_every_look(strategies: Strategies, settings: Settings) -> Significance:
    from scipy.special import stdtr

    tested, is_ruined = strategies.tested, strategies.returns.own.is_ruined & strategies.tested
    skews = far_tail.of_periods(strategies)
    skews = np.maximum(skews, far_tail.typical(skews, strategies))
    boundaries = _Boundaries(strategies, _shares(strategies, settings.trials or 0), skews)
    p_values, critical = boundaries.p_values(np.ones(1)), boundaries.critical(settings.delta, np.ones(1))
    needed = np.where(is_ruined, np.inf, t_values(critical * strategies.scale, strategies.dof))
    score, unit = scores_and_units(strategies, settings)
    ranked = np.lexsort((-strategies.z, p_values.clip(max=1)))[: tested.sum()]
    more = boundary.rows_needed(boundaries.p_values, settings.delta, strategies.summary.n)
    return Significance(
        score=score,
        t=strategies.t,
        lower=unit * lower_limits(strategies.summary.sharpe, strategies.variance, needed, needed),
        hurdle=unit * np.sqrt(strategies.variance[:, 0]) * needed,
        p_raw=stdtr(strategies.dof, -strategies.t),
        p_adjusted=p_values.clip(max=1),
        survives=p_values <= settings.delta,
        is_borderline=np.zeros_like(tested),
        ranked=ranked,
        critical=critical,
        rows_needed=np.where(tested, more, np.nan),
        path=_path(boundaries, ranked[:_N_DRAWN].tolist(), unit, settings.delta),
    )


def _shares(strategies: Strategies, trials: float) -> FloatArray:
    """Of delta. They add up to at most 1 however many strategies start later, and none of those moves them.

    The first to start, with any missing trials, share most of it. Say they are a in number. Those that later
    take the count from p to q share a(1/p − 1/q) of the rest.
    """
    starts = np.concatenate([_starts(strategies, at) for at in strategies.returns.own.spans()])
    before, so_far = (np.searchsorted(np.sort(starts), starts, side) for side in ("left", "right"))
    n_first = max(trials, int(so_far.min()))
    n_missing = n_first - so_far.min()
    of_rest = n_first / np.maximum(before + n_missing, n_first) / (so_far + n_missing)
    return np.where(before, _KEPT_FOR_LATER * of_rest, (1 - _KEPT_FOR_LATER) / n_first)


def _starts(strategies: Strategies, at: slice) -> FloatArray:
    own = strategies.returns.own
    present = ~np.isnan(own.series(at))
    return np.where(present.any(axis=1), own.window(at).start + present.argmax(axis=1), np.inf)


def _path(boundaries: _Boundaries, drawn: list[int], unit: FloatArray, delta: float) -> Path:
    returns = boundaries.strategies.returns
    starts = [_starts(boundaries.strategies, slice(at, at + 1))[0] for at in drawn]
    end = max(returns.own.window(slice(at, at + 1)).stop for at in drawn)
    looks = np.unique(np.linspace(min(starts), end, _N_LOOKS + 1)[1:].round())
    lower, scores = zip(*(unit[at] * _so_far(boundaries, at, looks, delta) for at in drawn), strict=True)
    return Path(tuple(returns.names[at] for at in drawn), looks, lower, scores, scores)


def _so_far(boundaries: _Boundaries, at: int, looks: FloatArray, delta: float) -> FloatArray:
    """Its lower limit and score after so many periods, with the dependence and skew that it shows now."""
    strategies = boundaries.strategies
    tile = strategies.returns.tile(slice(at, at + 1))
    present = np.ones(tile.z.shape) if tile.present is None else tile.present
    totals = np.pad(np.vstack([present, tile.z, tile.z**2]).cumsum(axis=1), ((0, 0), (1, 0)))
    n, total, squares = totals[:, (looks.astype(np.intp) - tile.window.start).clip(0, present.size)]
    is_begun, n = n >= FEWEST_PERIODS, np.maximum(n, FEWEST_PERIODS)
    score, growth = strategies.summary.sharpe[at] + total / n, n / tile.n
    if strategies.is_ratio:
        variance = (squares - total**2 / n) / (n - 1)
        score /= np.sqrt(np.where(variance > _NO_SPREAD, variance, np.inf))
    z = boundaries.critical(delta, growth, at) * strategies.scale[at]
    needed = t_values(z, np.maximum(strategies.dof[at] * growth, 1))
    lower = lower_limits(score, strategies.variance[at] / growth[:, None], needed, needed)
    return np.where(is_begun, [lower, score], np.nan)
