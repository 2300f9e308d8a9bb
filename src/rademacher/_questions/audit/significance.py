"""Each strategy's score, hurdle, lower limit and adjusted p-value, in the units that are shown."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._engine import p_values
from rademacher._inference import borderline, false_discovery
from rademacher._inference.optimism import optimism
from rademacher._inference.statistics.sharpe_ratio import lower_limits
from rademacher._inference.studentised import t_values
from rademacher._questions.audit import resampling
from rademacher._questions.audit.result import Control
from rademacher._questions.audit.strategies import Strategies


@dataclass(frozen=True, eq=False)
class Significance:
    """The arrays before `ranked` have one entry a strategy, and are NaN for one that was not tested."""

    score: FloatArray
    t: FloatArray
    lower: FloatArray
    hurdle: FloatArray
    p_raw: FloatArray
    p_adjusted: FloatArray
    survives: NDArray[np.bool_]
    is_borderline: NDArray[np.bool_]  # another seed could change whether it survives
    ranked: NDArray[np.intp]  # the tested strategies, strongest first
    largest: FloatArray  # the largest z of each draw, as a score of the strongest strategy
    optimism: float | None
    noise_best: float
    effective_trials: float
    critical: float  # the z that a survivor needs

    @property
    def best(self) -> int:
        return int(self.ranked[0])

    def withdrawn(self, is_borderline: NDArray[np.bool_]) -> "Significance":
        """The scores, with no claim about any."""
        one = np.where(np.isnan(self.p_adjusted), np.nan, 1)
        return replace(
            self,
            t=one * np.nan,
            lower=one * -np.inf,
            hurdle=one * np.inf,
            p_raw=one,
            p_adjusted=one,
            survives=np.zeros_like(self.survives),
            is_borderline=is_borderline,
            optimism=None,
        )


def significance_of(
    strategies: Strategies,
    year_power: float,
    control: Control,
    delta: float,
    count: borderline.DrawCount,
    run: _engine.Run,
) -> Significance:
    """A score a period is annualised by the periods in a year, to the power `year_power`."""
    from scipy.special import stdtr

    returns, summary, tested, dof = (
        strategies.returns,
        strategies.summary,
        strategies.tested,
        strategies.dof,
    )
    annualisers, of_table = (
        returns.own_periods_per_year**year_power,
        (returns.periods_per_year or 1) ** year_power,
    )
    # Everything is worked out in units of each strategy's deviation, and `unit` turns that into the score.
    per_period = np.where(tested, 1 if strategies.is_ratio else summary.deviation, np.nan)
    unit, error = annualisers * per_period, np.sqrt(strategies.variance[:, 0])
    ranked = np.argsort(-strategies.z, kind="stable")[: tested.sum()]
    best, has_rivals, scale = ranked[0], len(ranked) > 1, strategies.scale

    # The draws stay per period, since a checkpoint may be resumed with another periods_per_year.
    to_score = error * per_period * strategies.relative_rates() ** year_power
    resampler = resampling.Resampler(strategies, ranked, to_score, run, pooled=control == "fdr")
    is_ruined, is_borderline = returns.own.is_ruined & tested, np.zeros_like(tested)

    def are_borderline(draws: resampling.Draws) -> NDArray[np.bool_]:
        return _are_borderline(strategies.z[ranked], draws, control, delta) & ~is_ruined[ranked]

    draws = count.settle(resampler.up_to, lambda draws: are_borderline(draws).any(), resampler.work)
    is_borderline[ranked] = are_borderline(draws)
    p_adjusted, critical = np.full(len(tested), np.nan), p_values.hurdle(draws.largest, delta)
    for_errors = p_values.hurdle(draws.largest_error, delta)
    allowance = for_errors - critical if for_errors > critical else 0.0
    if control == "fdr":
        chances = false_discovery.chances(draws.counts)
        p_adjusted[ranked], critical = false_discovery.step_up(strategies.z[ranked], chances, delta)
        survives = p_adjusted <= delta
    else:
        p_adjusted[ranked] = _step_down(draws)
        survives = p_values.is_significant(p_adjusted, len(draws.largest), delta)
    at_zero, at_estimate = (t_values(z * scale, dof) for z in (critical, critical + allowance))
    lower = unit * lower_limits(summary.sharpe, strategies.variance, at_zero, at_estimate)
    hurdle = unit * error * at_zero
    p_adjusted[is_ruined], survives[is_ruined], hurdle[is_ruined], lower[is_ruined] = 1, False, np.inf, -np.inf

    def as_score_of_best(z: FloatArray) -> FloatArray:
        return np.asarray(t_values(z * scale[best], dof[best]) * error[best] * unit[best])

    largest = as_score_of_best(draws.largest)
    largest.flags.writeable = False
    luck = np.subtract(*as_score_of_best(strategies.z[best] - np.array([0, optimism(draws.shortfalls)])))
    return Significance(
        score=(summary.sharpe if strategies.is_ratio else np.where(summary.n, summary.mean, np.nan))
        * annualisers,
        t=strategies.t,
        lower=lower,
        hurdle=hurdle,
        p_raw=stdtr(dof, -strategies.t),
        p_adjusted=p_adjusted,
        survives=survives,
        is_borderline=is_borderline,
        ranked=ranked,
        largest=largest,
        optimism=float(luck),
        noise_best=max(0.0, float(draws.flipped_best.mean())) * of_table if has_rivals else 0.0,
        effective_trials=_effective_trials(strategies, draws.flipped_cosines),
        critical=critical,
    )


def _step_down(draws: resampling.Draws) -> FloatArray:
    return np.maximum.accumulate((draws.counts + 1) / (len(draws.largest) + 1))


def _are_borderline(
    z: FloatArray, draws: resampling.Draws, control: Control, delta: float
) -> NDArray[np.bool_]:
    """Strongest first, as `z` is."""
    if control == "fwer":
        return borderline.is_borderline(_step_down(draws), len(draws.largest), delta)
    limits = false_discovery.chance_limits(draws.by_group, len(draws.largest))
    least, most = (false_discovery.step_up(z, chances, delta)[0] for chances in limits)
    return (least <= delta) & (delta < most)


def _effective_trials(strategies: Strategies, cosines: FloatArray) -> float:
    """How many independent strategies would have the same median best correlation with random signs."""
    from scipy.special import betainc

    sums = strategies.sums
    half = np.array([cohort.n_blocks - 2 for cohort in sums.cohorts]) / 2
    above = betainc(half, half, np.clip((1 - np.median(cosines, axis=1)) / 2, 1e-12, 0.5))
    on_each = np.log(0.5) / np.log1p(-np.maximum(above, 1e-300))
    return float(np.minimum(on_each, np.bincount(sums.cohort[strategies.tested], minlength=len(half))).sum())
