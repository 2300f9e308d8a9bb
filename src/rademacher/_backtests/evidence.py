"""Each strategy's score, hurdle, lower limit and adjusted p-value, in the units that are shown."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._backtests.block_sums import lower_limits
from rademacher._backtests.romano_wolf import StepDown, effective_trials, step_down
from rademacher._backtests.strategies import Strategies
from rademacher._core import FloatArray
from rademacher._engine import p_values


@dataclass(frozen=True, eq=False)
class Evidence:
    """The arrays before `ranked` have one entry a strategy, and are NaN for one that was not tested."""

    score: FloatArray
    lower: FloatArray
    hurdle: FloatArray
    p_adjusted: FloatArray
    survives: NDArray[np.bool_]
    ranked: NDArray[np.intp]  # the tested strategies, strongest first
    critical_t: float
    draws: FloatArray  # the largest t of each draw, as a score of the strongest strategy
    noise_best: float  # a period
    effective_trials: float
    step_down: StepDown

    @property
    def best(self) -> int:
        return int(self.ranked[0])


def weigh(strategies: Strategies, annualiser: float, delta: float, n_draws: int, run: _engine.Run) -> Evidence:
    summary, blocks, tested = strategies.summary, strategies.blocks, strategies.tested
    is_ratio = blocks.influence is not None
    # Everything is worked out in units of each strategy's deviation, and `unit` turns that into the score.
    per_period = np.ones(len(tested)) if is_ratio else summary.deviation
    unit = np.where(tested, annualiser * per_period, np.nan)
    error = np.sqrt(blocks.variance[:, 0])
    t = summary.sharpe / np.where(tested, error, np.nan)
    ranked = np.argsort(-t, kind="stable")[: tested.sum()]

    # The draws stay per period, since a checkpoint may be resumed with another periods_per_year.
    steps = step_down(blocks, ranked, t, per_period / np.maximum(summary.n, 1), n_draws, run)
    p_adjusted = np.full(len(tested), np.nan)
    p_adjusted[ranked] = steps.p_adjusted
    critical_t = p_values.hurdle(steps.largest_t, delta)
    for_limits = max(critical_t, p_values.hurdle(steps.largest_error, delta))
    draws = steps.largest_t * error[ranked[0]] * unit[ranked[0]]
    draws.flags.writeable = False
    return Evidence(
        score=(summary.sharpe if is_ratio else np.where(summary.n, summary.mean, np.nan)) * annualiser,
        lower=unit * lower_limits(summary.sharpe, blocks.variance, for_limits),
        hurdle=error * unit * critical_t,
        p_adjusted=p_adjusted,
        survives=p_values.is_significant(p_adjusted, n_draws, delta),
        ranked=ranked,
        critical_t=critical_t,
        draws=draws,
        noise_best=max(0.0, float(steps.flipped_best.mean())) if len(ranked) > 1 else 0.0,
        effective_trials=effective_trials(steps.flipped_cosine, blocks.sums.shape[1], len(ranked)),
        step_down=steps,
    )
