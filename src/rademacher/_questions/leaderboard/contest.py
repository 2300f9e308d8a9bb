"""A leaderboard's tests, read from as many draws as it takes to settle them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.learners import one_thread
from rademacher._engine import p_values
from rademacher._inference import borderline
from rademacher._questions.leaderboard import claims, standings
from rademacher._questions.leaderboard.intervals import joint_level
from rademacher._questions.leaderboard.normal_draws import largest_errors, normal_drawer
from rademacher._questions.leaderboard.resampling import Resampled, resampler
from rademacher._questions.leaderboard.scores import Scores


@dataclass(frozen=True, kw_only=True)
class Question:
    direction: int  # −1 if lower scores are better
    baseline: int | None
    margin: float | None
    delta: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    resampled: Resampled
    gaps: dict[str, FloatArray]  # the table's columns, if there is a baseline
    claims: claims.Claims
    unsettled: dict[str, list[str]]  # the borderline models, by the kind of claim


class Contest:
    def __init__(
        self, scores: Scores, by_benchmark: dict[str, Scores], question: Question, series: str, run: _engine.Run
    ) -> None:
        self.scores, self.by_benchmark, self._question = scores, by_benchmark, question
        direction, baseline = question.direction, question.baseline
        self.ranked = np.argsort(-direction * scores.levels, kind="stable")
        with one_thread():
            self.ranks = standings.ranks(scores, direction, question.delta)
            if scores.basis == "items":
                self._resampled = resampler(scores, direction, series, run)
            else:
                self._resampled = normal_drawer(scores, direction, self.ranks.p_strongest, series, run)
            self._largest_gaps = None
            if baseline is not None and len(scores.names) > 2:
                gaps = scores.sums - scores.sums[baseline]
                self._largest_gaps = largest_errors(gaps, f"{series} against {baseline}", run)

    @property
    def work(self) -> float:
        """Of one draw: noise for each unit, a sum for each model, and a lead for each pair."""
        n_models, n_units = len(self.scores.names), len(self.scores.sizes)
        return (n_units + n_models) * (n_models + 100)

    def settled(self, looks: Sequence[int]) -> Reading:
        """At the first of these numbers of draws that leaves nothing borderline, or else at the last."""
        for n_draws in looks:
            with one_thread():
                reading = self._reading(n_draws)
            if not reading.unsettled:
                break
        return reading

    def _reading(self, n_draws: int) -> Reading:
        """Another seed moves the claims as a nearby delta would, so those at each end are compared."""
        delta, resampled = self._question.delta, self._resampled(n_draws)
        largest = self._largest_gaps(n_draws) if self._largest_gaps else None
        found, gaps = self._claims(resampled, largest, delta, delta)
        most = n_draws / (n_draws + 1)
        strict, lenient = (
            self._claims(resampled, largest, min(delta * factor, most), min(end * factor, most))[0]
            for end, factor in zip(borderline.unsettled_range(n_draws, delta), self._slack(), strict=True)
        )
        return Reading(
            resampled=resampled, gaps=gaps, claims=found, unsettled=claims.unsettled(strict, lenient)
        )

    def _claims(
        self, resampled: Resampled, largest: FloatArray | None, delta: float, of_draws: float
    ) -> tuple[claims.Claims, dict[str, FloatArray]]:
        """`of_draws` stands in for `delta` in the tests that count draws."""
        scores, question, each = self.scores, self._question, self.by_benchmark
        gaps, against = {}, None
        if question.baseline is not None:  # the limits hold at once, as in Dunnett's test
            level = (
                delta / 2 if largest is None else joint_level(largest, len(scores.names) - 1, delta, of_draws)
            )
            gaps = standings.against_baseline(scores, question.baseline, level)
            lower, upper = gaps["gap_lower"], gaps["gap_upper"]
            gains = (lower, upper) if question.direction > 0 else (-upper, -lower)
            against = claims.challengers(scores.names, self.ranked, question.baseline, gains, question.margin)
        is_tied = ~p_values.is_significant(resampled.p_best, len(resampled.luck), of_draws)
        found = claims.Claims(
            tied=tuple(scores.names[at] for at in self.ranked[is_tied[self.ranked]]),
            clear_leader=standings.clear_leader(scores, question.direction, delta),
            winners={
                name: standings.clear_leader(part, question.direction, delta / len(each))
                for name, part in each.items()
            },
            against=against,
        )
        return found, gaps

    def _slack(self) -> tuple[float, float]:
        """The factors on delta that are worth as much as the error in standard errors that were resampled."""
        normal, n_tests = NormalDist(), max(len(self.scores.names) - 1, len(self.by_benchmark), 1)
        critical = normal.inv_cdf(self._question.delta / (2 * n_tests))
        error = normal.inv_cdf(1 - borderline.RISK) * self.scores.error_of_errors
        less, usual, more = (normal.cdf(critical * (1 + off)) for off in (error, 0, -error))
        return less / usual, more / usual
