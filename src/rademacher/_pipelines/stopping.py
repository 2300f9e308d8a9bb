"""One permutation test, from its job to its p-value, under whichever rule says how many draws to take."""

from dataclasses import dataclass, replace

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, doubt, info, option
from rademacher._engine import p_values
from rademacher._inference import borderline
from rademacher._pipelines import exceedances, stopping_rules
from rademacher._pipelines.exceedances import Exceedances
from rademacher._pipelines.stopping_rules import BesagClifford, Betting, Fixed, Rule, UntilClear

_IF_LONG = "To settle a clear signal in the fewest draws, give " + option("sequential", True) + "."


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    draws: FloatArray
    count: Exceedances
    p_value: float
    is_significant: bool  # whether the p-value is at most δ
    is_worse_than_noise: bool
    hurdle: float
    resolution: float
    fewest_draws: int  # that could show significance
    stopped_early: bool
    extended: bool
    at_resolution: tuple[Note, ...]
    close_calls: tuple[Note, ...]

    def notes(self, withheld: Note | None) -> tuple[Note, ...]:
        return *self.count.notes(), *(() if withheld else self.at_resolution + self.close_calls)


@dataclass(frozen=True, kw_only=True)
class StoppingRule:
    delta: float
    n_draws: int | None  # None leaves it to the p-value
    early_stop: bool
    sequential: bool
    fewest: int = stopping_rules.FEWEST_DRAWS  # of an adaptive run
    is_second_reading: bool = False

    def __post_init__(self) -> None:
        if self.early_stop and self.sequential:
            raise InputError(
                "Give " + option("sequential") + " or " + option("early_stop") + ", and not both.",
                code="conflicting_options",
            )

    @property
    def is_adaptive(self) -> bool:
        return self.is_second_reading or not (self.n_draws or self.early_stop or self.sequential)

    def test(self, job: _engine.Job, score: float, run: _engine.Run) -> Outcome:
        run.recheck(job)
        rule, collected = self._rule(), None
        if not (job.if_long or self.sequential or self.is_second_reading):
            job = replace(job, if_long=_IF_LONG)
        for n_draws in rule.stages:
            watch = _Watch(rule, score)
            collected = _engine.collect(job, n_draws, run, stop_at=watch, after=collected)
            if watch.has_ended:
                break
        assert collected
        draws, most = collected.values[:, 0], rule.stages[-1]
        n_reached = exceedances.reach(draws, score, exceedances.usual_size(draws[: rule.fewest])).cumsum()
        count, p_value = Exceedances.of(collected, int(n_reached[-1]), most), rule.p_value(n_reached)
        is_significant = p_value <= self.delta * (1 + 1e-12)
        stopped = watch.has_ended and not (self.is_adaptive and len(draws) == most)
        is_settled = stopped and (self.is_adaptive or (self.sequential and not is_significant))
        if (
            self.is_adaptive
            and not self.is_second_reading
            and exceedances.may_be_worse_than_noise(draws, score)
        ):
            collected = _engine.collect(job, exceedances.TO_SHOW_WORSE, run.quiet(), after=collected)
        return Outcome(
            draws=draws,
            count=count,
            p_value=p_value,
            is_significant=is_significant,
            is_worse_than_noise=exceedances.is_worse_than_noise(collected.values[:, 0], score),
            hurdle=p_values.hurdle(draws, rule.allowance(len(draws)) / (len(draws) + 1)),
            resolution=rule.resolution,
            fewest_draws=rule.fewest_for_significance,
            stopped_early=stopped,
            extended=len(draws) > rule.stages[0],
            at_resolution=self._at_resolution(count),
            close_calls=() if is_settled else self._close_call(count),
        )

    def confirm(self, job: _engine.Job, score: float, run: _engine.Run) -> Outcome:
        """A second reading stops when it knows, by one rule: the better of two would pass noise too often."""
        return replace(self, early_stop=False, sequential=False, is_second_reading=True).test(job, score, run)

    def _rule(self) -> Rule:
        most = self.n_draws or stopping_rules.cap(self.delta)
        if self.is_adaptive:
            clear = stopping_rules.TO_CONFIRM if self.is_second_reading else stopping_rules.CLEAR
            return UntilClear(self.delta, most, self.fewest, clear)
        return (Betting if self.sequential else BesagClifford if self.early_stop else Fixed)(self.delta, most)

    def _at_resolution(self, count: Exceedances) -> tuple[Note, ...]:
        if count.n_reached or self.sequential:
            return ()
        limit = f"The p-value, 1/{count.n_draws + 1:,}, is the least that so many draws can show. "
        more = option("n_draws", min(10 * count.n_draws + 9, _engine.MOST_DRAWS))
        return (info("resolution", limit + "For a smaller one, give " + more + "."),)

    def _close_call(self, count: Exceedances) -> tuple[Note, ...]:
        plain = np.array(p_values.p_value(count.n_reached, count.n_draws))
        if not borderline.is_borderline(plain, count.n_draws, self.delta):
            return ()
        problem = f"The p-value is so near {self.delta:g} that another seed could change the verdict. "
        advice = f"More rows would tell. Or give more than {count.n_draws:,} draws, with " + option("n_draws")
        return (
            doubt("close_call", problem + advice + ".", "it is borderline, and another seed could change it"),
        )


class _Watch:
    """Shown the draws in order, in parts of any size, it says how many of a part to keep once the rule ends."""

    def __init__(self, rule: Rule, score: float) -> None:
        self._rule, self._score, self.has_ended = rule, score, False
        self._waiting: list[FloatArray] = []  # until there are enough to tell a tie
        self._n_draws, self._n_reached, self._size = 0, 0, 0.0

    def __call__(self, part: FloatArray) -> int | None:
        before, self._n_draws = self._n_draws, self._n_draws + len(part)
        self._waiting.append(part[:, 0])
        if self._n_draws < self._rule.fewest:
            return None
        draws, self._waiting = np.concatenate(self._waiting), []
        if before < self._rule.fewest:
            self._size = exceedances.usual_size(draws[: self._rule.fewest])
        n_reached = self._n_reached + exceedances.reach(draws, self._score, self._size).cumsum()
        n_draws = np.arange(self._n_draws - len(draws), self._n_draws) + 1
        endings = n_draws[self._rule.ends(n_reached, n_draws)]
        self._n_reached, self.has_ended = int(n_reached[-1]), len(endings) > 0
        return int(endings[0]) - before if self.has_ended else None
