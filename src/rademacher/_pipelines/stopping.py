"""One permutation test, from its job to its p-value, under whichever rule says how many draws to take."""

import math
from dataclasses import dataclass, replace

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, doubt, option
from rademacher._engine import p_values
from rademacher._pipelines import looks
from rademacher._pipelines.exceedances import BesagClifford, Betting, Exceedances

_IF_LONG = (
    "To stop once the verdict is settled, usually after about 50 draws, give "
    + option("sequential", True)
    + "."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    draws: FloatArray
    count: Exceedances
    p_value: float
    is_significant: bool  # whether the p-value is at most δ
    hurdle: float
    resolution: float
    fewest_draws: int  # that could show significance
    stopped_early: bool = False
    extended: bool = False
    close_calls: tuple[Note, ...] = ()


@dataclass(frozen=True, kw_only=True)
class StoppingRule:
    delta: float
    n_draws: int | None  # None leaves it to the p-value
    early_stop: bool
    sequential: bool

    def __post_init__(self) -> None:
        if self.early_stop and self.sequential:
            raise InputError(
                "Give " + option("sequential") + " or " + option("early_stop") + ", and not both.",
                code="conflicting_options",
            )

    def test(self, job: _engine.Job, score: float, run: _engine.Run) -> Outcome:
        run.recheck(job)
        return self._betting(job, score, run) if self.sequential else self._counting(job, score, run)

    def confirm(self, job: _engine.Job, score: float, run: _engine.Run) -> Outcome:
        """For a second reading, which mostly agrees. A bet shows that in few draws, if it wins."""
        quick = replace(self, early_stop=False, sequential=True).test(job, score, run)
        if quick.is_significant:
            return replace(quick, close_calls=())
        return quick if self.sequential else self.test(job, score, run)

    def _betting(self, job: _engine.Job, score: float, run: _engine.Run) -> Outcome:
        bet, most = Betting(score, self.delta), self.n_draws or looks.LOOKS[-1]
        collected = _engine.collect(job, most, run, stop_at=bet)
        count, is_lost = Exceedances.of(score, collected, most), bet.has_stopped and bet.p_value > self.delta
        return Outcome(
            draws=collected.values[:, 0],
            count=count,
            p_value=bet.p_value,
            is_significant=bet.p_value <= self.delta,
            hurdle=p_values.hurdle(collected.values[:, 0], self.delta),
            resolution=1 / float(bet.wealth(0, min(most, bet.fewest_draws))),
            fewest_draws=bet.fewest_draws,
            stopped_early=bet.has_stopped,
            close_calls=() if is_lost else self._close_call(count),
        )

    def _counting(self, job: _engine.Job, score: float, run: _engine.Run) -> Outcome:
        delta, (first, *later) = self.delta, [self.n_draws] if self.n_draws else looks.LOOKS
        # From this count on, the run could neither be significant nor go on.
        hopeless = max(math.floor(delta * first) + 1, looks.in_doubt(first, delta).stop if later else 0)
        stop = BesagClifford(score, hopeless) if self.early_stop else None
        collected = _engine.collect(replace(job, if_long=_IF_LONG), first, run, stop_at=stop)
        count = Exceedances.of(score, collected, first)
        stopped = stop is not None and stop.has_stopped
        for n_draws in () if stopped else later:
            if count.n_reached not in looks.in_doubt(count.n_draws, delta):
                break
            collected = _engine.collect(job, n_draws, run, after=collected)
            count = Exceedances.of(score, collected, n_draws)

        n_reached, n_draws = count.n_reached, count.n_draws
        p_value = n_reached / n_draws if stopped else p_values.p_value(n_reached, n_draws)
        allowed = p_values.allowance(n_draws, delta)
        if extended := n_draws > first:
            by_count = looks.stagewise_p_values(n_draws, delta)
            p_value, allowed = float(by_count[n_reached]), int((by_count <= delta * (1 + 1e-12)).sum())
        return Outcome(
            draws=collected.values[:, 0],
            count=count,
            p_value=p_value,
            is_significant=n_reached < allowed,
            hurdle=p_values.hurdle(collected.values[:, 0], allowed / (n_draws + 1)),
            resolution=min(p_value, p_values.p_value(0, first)),
            fewest_draws=math.ceil(1 / delta * (1 - 1e-12)) - 1,
            stopped_early=stopped,
            extended=extended,
            close_calls=self._close_call(count),
        )

    def _close_call(self, count: Exceedances) -> tuple[Note, ...]:
        if count.n_reached not in looks.in_doubt(count.n_draws, self.delta):
            return ()
        problem = f"The p-value is so near {self.delta:g} that another seed could change the verdict. "
        advice = f"More rows would tell. Or give more than {count.n_draws:,} draws, with " + option("n_draws")
        return (
            doubt("close_call", problem + advice + ".", "it is borderline, and another seed could change it"),
        )
