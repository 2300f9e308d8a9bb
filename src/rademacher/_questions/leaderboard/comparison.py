"""Every claim of which model is better, from one pair test and one series of draws."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.learners import one_thread
from rademacher._inference import borderline, contrasts
from rademacher._inference.max_t import Contrasts, MaxT, Tally
from rademacher._inference.optimism import Luck, SplitHalves, optimism
from rademacher._inference.pair_test import Pairs, against_leader, gaps_to
from rademacher._inference.statistics.estimates import Estimates
from rademacher._questions.leaderboard import claims

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class Goal:
    direction: int  # −1 if lower scores are better
    baseline: int | None
    margin: float | None
    delta: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    p_best: FloatArray  # for each model, the p-value for "no other is better"
    is_beaten: NDArray[np.bool_]
    gains: FloatArray | None  # on the baseline: a row each for the value, the least and the most
    claims: claims.Claims


@dataclass(frozen=True, eq=False, kw_only=True)
class Look:
    """What one number of draws shows."""

    outcome: Outcome
    unsettled: dict[str, list[str]]  # the borderline models, by the kind of claim
    of_any_pair: FloatArray  # in each draw: the largest normal score,
    of_any_gap: FloatArray | None  # the largest of any gap to the baseline,
    extremes: FloatArray  # the largest errors of the models' own scores, upwards and downwards,
    luck: FloatArray  # and the luckiest model's gain
    optimism: float


class Comparison:
    def __init__(
        self,
        names: list[str],
        benchmarks: tuple[str, ...],
        estimates: tuple[Estimates, Estimates],
        goal: Goal,
        series: str,
        run: _engine.Run,
    ) -> None:
        """The `estimates` are for the gaps, and for each model's own score."""
        self._names, self._benchmarks, self._goal = names, benchmarks, goal
        self._n_limits = 2 * (len(names) - 1)  # on the gaps to a baseline
        self.paired = paired = estimates[0].oriented(goal.direction)
        self._own = own = paired if estimates[1] is estimates[0] else estimates[1].oriented(goal.direction)
        self.ranked = np.argsort(-paired.values, kind="stable")
        with one_thread():
            self.pairs = Pairs(paired)
            self._two_sided = against_leader(paired, self.ranked[0])
            self._benchmark_leaders = [_leader_and_p_value(each) for each in paired.strata]
            self._rivals = contrasts.AgainstRivals(self.pairs)
            families: list[Contrasts] = [
                self._rivals,
                SplitHalves(paired),
                contrasts.AgainstZero(own),
                Luck(own),
            ]
            if goal.baseline is not None:
                self._gaps = gaps_to(paired, goal.baseline)
                families.append(contrasts.AgainstBaseline(paired, goal.baseline))
        self._draws = MaxT(families, max(len(paired.sizes), len(own.sizes)), series, run)

    def settled(self, count: borderline.DrawCount) -> Look:
        return count.settle(self._look, lambda look: look.unsettled, self._rivals.work)

    def _look(self, n_draws: int) -> Look:
        """Another seed moves the claims as a nearby delta would, so those at each end are compared."""
        rivals, halves, against_zero, luck, *baseline = self._draws.up_to(n_draws)
        of_any_gap = baseline[0].figures[0] if baseline else None
        delta, most = self._goal.delta, n_draws / (n_draws + 1)
        strict, lenient = (
            self._outcome(rivals, of_any_gap, min(delta * factor, most), min(end * factor, most)).claims
            for end, factor in zip(borderline.unsettled_range(n_draws, delta), self._slack(), strict=True)
        )
        return Look(
            outcome=self._outcome(rivals, of_any_gap, delta, delta),
            unsettled=claims.unsettled(strict, lenient),
            of_any_pair=rivals.figures[0],
            of_any_gap=of_any_gap,
            extremes=against_zero.figures[:: self._goal.direction],
            luck=luck.figures[0] * self._own.scale,
            optimism=optimism(halves.figures) * self.paired.scale,
        )

    def _outcome(self, rivals: Tally, of_any_gap: FloatArray | None, delta: float, of_draws: float) -> Outcome:
        """`of_draws` stands in for `delta` in the tests that count draws."""
        names, base = self._names, self._goal.baseline
        p_best = self._p_best(rivals, of_any_gap, leniency=of_draws / delta)
        is_beaten, gains, against = p_best <= delta * (1 + _ROUNDING), None, None
        if base is not None and of_any_gap is not None:
            gains = self._gains(contrasts.joint_level(of_any_gap, self._n_limits, delta, of_draws), is_beaten)
            against = claims.challengers(names, self.ranked, base, (gains[1], gains[2]), self._goal.margin)
        tied = tuple(names[at] for at in self.ranked[~is_beaten[self.ranked]])
        winner = tied[0] if len(tied) == 1 < len(names) else None
        winners = dict.fromkeys(self._benchmarks, winner)  # which stands if there is only one
        for benchmark, (leader, p_value) in zip(self._benchmarks, self._benchmark_leaders, strict=False):
            winners[benchmark] = names[leader] if p_value <= delta / len(winners) else None
        found = claims.Claims(tied=tied, winner=winner, winners=winners, against=against)
        return Outcome(p_best=p_best, is_beaten=is_beaten, gains=gains, claims=found)

    def _p_best(self, rivals: Tally, of_any_gap: FloatArray | None, leniency: float) -> FloatArray:
        """A pair with the baseline must also clear the hurdle of its limits, so that the claims agree."""
        base, leader, two_sided = self._goal.baseline, self.ranked[0], self._two_sided.copy()
        p_best = (rivals.counts + 1) / (rivals.figures.shape[1] + 1) / leniency
        p_best[self.pairs.least_p_values == 1] = 1
        if of_any_gap is not None:
            p_better, p_worse = self.p_against_baseline(of_any_gap, leniency)
            p_best[base] = max(p_best[base], p_better.min())
            if leader == base:
                two_sided = p_worse
            else:
                two_sided[base] = p_better[leader]
        return contrasts.with_runner_up(p_best, leader, two_sided)

    def p_against_baseline(self, of_any_gap: FloatArray, leniency: float = 1) -> FloatArray:
        """A row for each model's being better than it, and one for being worse."""
        alone = np.vstack([self._gaps.p_values(), self._gaps.reversed().p_values()])
        return contrasts.joint_p_values(alone, of_any_gap, self._n_limits, leniency)

    def _gains(self, level: float, is_beaten: NDArray[np.bool_]) -> FloatArray:
        """No limit sets a model above one that could be the best."""
        (least,), (most,) = self._gaps.limits(level)
        least = least if is_beaten[self._goal.baseline] else np.minimum(least, 0)
        gains = np.array([self._gaps.gap[0], least, np.where(is_beaten, most, np.maximum(most, 0))])
        gains[:, self._goal.baseline] = 0
        return np.asarray(self.paired.scale * gains)

    def ranks(self, look: Look) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """A model's rank lies below all that are shown to beat it, and above all that it is shown to beat."""
        outcome, n_models, base = look.outcome, len(self._names), self._goal.baseline
        level = contrasts.joint_level(look.of_any_pair, n_models * (n_models - 1), self._goal.delta)
        n_above, n_below = np.zeros((2, n_models), np.int64)
        with one_thread():
            for rows, p_values in self.pairs:
                loses_to, models = p_values <= level, np.arange(n_models)[rows]
                if outcome.gains is not None:
                    loses_to[:, base] = outcome.gains[2, rows] < 0
                    loses_to[models == base] = outcome.gains[1] > 0
                loses_to[:, self.ranked[0]] |= outcome.claims.winner is not None
                loses_to &= outcome.is_beaten[rows, None]
                n_above[rows] = loses_to.sum(axis=1)
                n_below += loses_to.sum(axis=0)
        return 1 + np.maximum(n_above, outcome.is_beaten), n_models - n_below

    def _slack(self) -> tuple[float, float]:
        """The factors on delta that are worth as much as the error in standard errors that were resampled."""
        normal, n_tests = NormalDist(), max(len(self._names) - 1, len(self._benchmarks), 1)
        critical = normal.inv_cdf(self._goal.delta / (2 * n_tests))
        error = normal.inv_cdf(1 - borderline.RISK) * self.paired.error_of_errors
        less, usual, more = (normal.cdf(critical * (1 + off)) for off in (error, 0, -error))
        return less / usual, more / usual


def _leader_and_p_value(estimates: Estimates) -> tuple[int, float]:
    """Against its closest rival."""
    leader = int(estimates.values.argmax())
    return leader, float(max(np.delete(against_leader(estimates, leader), leader), default=1))
