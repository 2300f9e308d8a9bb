"""Each strategy's score, hurdle, lower limit and adjusted p-value, in the units that are shown."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._display.figures.narrowing import Path
from rademacher._engine import p_values
from rademacher._inference import borderline, false_discovery
from rademacher._inference.optimism import optimism
from rademacher._inference.statistics.sharpe_ratio import lower_limits
from rademacher._inference.studentised import t_values
from rademacher._questions.audit import resampling
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.strategies import Strategies
from rademacher._questions.audit.trials import Search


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
    critical: FloatArray | float  # the z that a survivor needs
    # What the draws show. The first is the largest z of each, as a score of the strongest strategy.
    largest: FloatArray = field(default_factory=lambda: np.zeros(0))
    optimism: float | None = None
    noise_best: float = np.nan
    effective_trials: float = np.nan
    # With `anytime`, which takes no draws.
    rows_needed: FloatArray | None = None
    path: Path | None = None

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
            rows_needed=None,
            path=None,
        )


def scores_and_units(strategies: Strategies, settings: Settings) -> tuple[FloatArray, FloatArray]:
    """All else is worked out in units of each strategy's deviation, which the second turns into its score."""
    summary, annualisers = strategies.summary, strategies.returns.own_periods_per_year**settings.year_power
    score = summary.sharpe if strategies.is_ratio else np.where(summary.n, summary.mean, np.nan)
    return score * annualisers, _per_period(strategies) * annualisers


def _per_period(strategies: Strategies) -> FloatArray:
    return np.where(strategies.tested, 1 if strategies.is_ratio else strategies.summary.deviation, np.nan)


def significance_of(
    strategies: Strategies, settings: Settings, count: borderline.DrawCount, run: _engine.Run
) -> Significance:
    from scipy.special import stdtr

    returns, tested, dof, scale = strategies.returns, strategies.tested, strategies.dof, strategies.scale
    (score, unit), error = scores_and_units(strategies, settings), np.sqrt(strategies.variance[:, 0])
    ranked = np.argsort(-strategies.z, kind="stable")[: tested.sum()]
    best, delta, year_power = ranked[0], settings.delta, settings.year_power
    search = Search.of(strategies, settings.trials) if settings.trials else None
    test = _Test(strategies.z[ranked], search, settings)

    # The draws stay per period, since a checkpoint may be resumed with another periods_per_year.
    to_score = error * _per_period(strategies) * strategies.relative_rates() ** year_power
    resampler = resampling.Resampler(strategies, ranked, to_score, run, pooled=settings.control == "fdr")
    is_ruined, is_borderline = returns.own.is_ruined & tested, np.zeros_like(tested)

    def are_borderline(draws: resampling.Draws) -> NDArray[np.bool_]:
        return test.are_borderline(draws) & ~is_ruined[ranked]

    draws = count.settle(resampler.up_to, lambda draws: are_borderline(draws).any(), resampler.work)
    is_borderline[ranked] = are_borderline(draws)
    p_adjusted, survives = np.full(len(tested), np.nan), np.zeros_like(tested)
    p_adjusted[ranked], survives[ranked], critical = test.outcome(draws)
    of_scores, of_errors = (p_values.hurdle(each, delta) for each in (draws.largest, draws.largest_error))
    allowance = of_errors - of_scores if of_errors > of_scores else 0.0
    at_zero, at_estimate = (t_values(z * scale, dof) for z in (critical, critical + allowance))
    lower = unit * lower_limits(strategies.summary.sharpe, strategies.variance, at_zero, at_estimate)
    hurdle = unit * error * at_zero
    p_adjusted[is_ruined], survives[is_ruined], hurdle[is_ruined], lower[is_ruined] = 1, False, np.inf, -np.inf

    def as_score_of_best(z: FloatArray) -> FloatArray:
        return np.asarray(t_values(z * scale[best], dof[best]) * error[best] * unit[best])

    largest = as_score_of_best(test.largest(draws))
    largest.flags.writeable = False
    luck = np.subtract(*as_score_of_best(strategies.z[best] - np.array([0, optimism(draws.shortfalls)])))
    noise_best = max(0.0, float(draws.flipped_best.mean())) * (len(ranked) > 1)
    if search:
        noise_best = max(
            noise_best, search.mean_best() * np.median((to_score * strategies.likely_error)[tested])
        )
    return Significance(
        score=score,
        t=strategies.t,
        lower=lower,
        hurdle=hurdle,
        p_raw=stdtr(dof, -strategies.t),
        p_adjusted=p_adjusted,
        survives=survives,
        is_borderline=is_borderline,
        ranked=ranked,
        largest=largest,
        optimism=None if search else float(luck),  # which would need the strategies that were not kept
        noise_best=float(noise_best * (returns.periods_per_year or 1) ** year_power),
        effective_trials=max(_effective_trials(strategies, draws.flipped_cosines), settings.trials or 0),
        critical=critical,
    )


@dataclass(frozen=True, eq=False)
class _Test:
    """The strategies' z, strongest first, against the table's draws. With a search, they must pass that too."""

    z: FloatArray
    search: Search | None
    settings: Settings

    def largest(self, draws: resampling.Draws) -> FloatArray:
        return self.search.raised(draws.largest) if self.search else draws.largest

    def outcome(self, draws: resampling.Draws) -> tuple[FloatArray, NDArray[np.bool_], float]:
        """The adjusted p-values, which of them survive, and the z that they need."""
        delta = self.settings.delta
        if self.settings.control == "fdr":
            adjusted, critical = self._step_up(false_discovery.chances(draws.counts))
            return adjusted, adjusted <= delta, critical
        adjusted = np.maximum(_step_down(draws), self._for_search())
        survives = p_values.is_significant(adjusted, len(draws.largest), delta)
        return adjusted, survives, p_values.hurdle(self.largest(draws), delta)

    def are_borderline(self, draws: resampling.Draws) -> NDArray[np.bool_]:
        delta, n_draws = self.settings.delta, len(draws.largest)
        if self.settings.control == "fwer":
            return borderline.is_borderline(_step_down(draws), n_draws, delta) & (self._for_search() <= delta)
        least, most = (
            self._step_up(each)[0] for each in false_discovery.chance_limits(draws.by_group, n_draws)
        )
        return (least <= delta) & (delta < most)

    def _for_search(self) -> FloatArray:
        return self.search.p_values(self.z) if self.search else np.zeros(len(self.z))

    def _step_up(self, chances: FloatArray) -> tuple[FloatArray, float]:
        if self.search:
            chances = np.maximum(chances, self.search.chances(len(self.z)))
        return false_discovery.step_up(self.z, chances, self.settings.delta)


def _step_down(draws: resampling.Draws) -> FloatArray:
    return np.maximum.accumulate((draws.counts + 1) / (len(draws.largest) + 1))


def _effective_trials(strategies: Strategies, cosines: FloatArray) -> float:
    """How many independent strategies would have the same median best correlation with random signs."""
    from scipy.special import betainc

    sums = strategies.sums
    half = np.array([cohort.n_blocks - 2 for cohort in sums.cohorts]) / 2
    above = betainc(half, half, np.clip((1 - np.median(cosines, axis=1)) / 2, 1e-12, 0.5))
    on_each = np.log(0.5) / np.log1p(-np.maximum(above, 1e-300))
    return float(np.minimum(on_each, np.bincount(sums.cohort[strategies.tested], minlength=len(half))).sum())
