"""What the tests that run a whole pipeline on noise share: their options, result, verdict and printout."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rademacher._core import FloatArray, Note
from rademacher._core.messages import no_verdict
from rademacher._core.phrases import counted
from rademacher._display.layout import Block, cell, confidence, figure, table
from rademacher._engine import p_values
from rademacher._options import Field, Number, Option, Requirement, Switch
from rademacher._pipelines.stopping import Outcome, StoppingRule
from rademacher._pipelines.stopping_rules import FEWEST_DRAWS
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import ResultWithVerdict

MOST_TRIALS = 1e12  # that a search could make: a million backtests a second, for twelve days

TIMEOUT = Option(
    "timeout",
    Number(1e-9),
    "The longest that one run of --command may take.",
    metavar="SECONDS",
    usual="3600",
    needs=("command",),
    is_keyword=False,
)
STOPPING = (
    Option(
        "sequential",
        Switch(),
        "Stop as soon as the verdict is settled either way: after 50 draws for a clear signal.",
        Field(
            "Stop as soon as it is settled", note="Its p-value shows only the side of δ", is_about_file=False
        ),
    ),
    Option(
        "early_stop",
        Switch(),
        "Take every draw, unless the score can no longer be significant.",
        Field("Stop once it cannot be significant", is_about_file=False),
    ),
)
REQUIRE_SIGNIFICANT = Option(
    "require_significant",
    Requirement(lambda test: test.significant),
    "Exit 1 unless the score is significant.",
    is_keyword=False,
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MonteCarloTest(ResultWithVerdict):
    """A real score beside its scores on noise. Each kind describes these fields in its own terms."""

    significant: bool
    score: float
    noise_mean: float
    hurdle: float
    p_value: float
    p_interval: tuple[float, float]
    resolution: float
    kind: Literal["sampled", "asymptotic", "exact"]
    n_reached: int
    n_failed: int
    n_draws: int
    stopped_early: bool
    delta: float
    n: int
    assumptions: tuple[str, ...]
    seed: int
    input_hash: str
    draws: FloatArray
    sequential: bool = False
    extended: bool = False
    adaptive: bool = False

    @property
    def _compared(self) -> float:
        """The score that the draws had to reach."""
        return self.score

    def _rules(self) -> Rules:
        yield from consistency.finite(self, "score", "p_value", "p_interval", "resolution")
        yield from consistency.probabilities(self, "p_value", "p_interval", "resolution")
        yield self.p_interval[0] <= self.p_interval[1], "p_interval runs backwards"
        yield from self._rules_of_p_value()
        if self.withheld:
            yield not self.significant, "its verdict is withheld, and it is significant"
        elif self.significant:
            highest = self.delta * (1 + consistency.ROUNDING)
            yield self.p_value <= highest, "it is significant, with a p-value above delta"
        elif not any(note.code == "unfair_coins" for note in self.notes):
            yield self.p_value > self.delta, "it is not significant, with a p-value below delta"

    def _rules_of_p_value(self) -> Rules:
        n_reached, n_draws, n_failed = self.n_reached, self.n_draws, int(np.isnan(self.draws).sum())
        yield n_failed == self.n_failed, f"n_failed is {self.n_failed:,}, and its draws show {n_failed:,}"
        n_surely = n_failed + int((self.draws > self._compared).sum())
        yield n_surely <= n_reached <= n_draws, f"n_reached is {n_reached:,}, which its draws do not bear out"
        expected = n_reached / max(n_draws, 1) if self.stopped_early else (n_reached + 1) / (n_draws + 1)
        if self.adaptive:
            is_possible = self.p_value * (n_draws + 1) >= 1 - consistency.ROUNDING
            yield is_possible, "p_value is lower than n_draws can show"
        elif not (self.sequential or self.extended):
            yield (
                consistency.agree(self.p_value, expected),
                "p_value does not follow from n_reached and n_draws",
            )


def fields_of(
    found: Outcome, rule: StoppingRule, withheld: Note | None, *, too_few: str = ""
) -> dict[str, Any]:
    """Those that follow from the draws. `too_few` says so if the data have too few draws to offer."""
    count = found.count
    return {
        "_finding": no_verdict(withheld) if withheld else _finding(found, rule, too_few),
        "_reason": withheld,
        "significant": found.is_significant and not withheld,
        "noise_mean": count.noise_mean,
        "hurdle": found.hurdle,
        "p_value": found.p_value,
        "p_interval": p_values.interval(count.n_reached, count.n_draws, rule.delta),
        "resolution": found.resolution,
        "n_reached": count.n_reached,
        "n_failed": count.n_failed,
        "n_draws": count.n_draws,
        "stopped_early": found.stopped_early,
        "extended": found.extended,
        "sequential": rule.sequential,
        "adaptive": rule.is_adaptive,
        "delta": rule.delta,
        "draws": found.draws,
    }


def _finding(found: Outcome, rule: StoppingRule, too_few: str) -> str:
    count = found.count
    if found.is_significant:
        return "Significant: noise rarely scores this well."
    if count.n_planned < found.fewest_draws:
        return f"Inconclusive: it takes {found.fewest_draws:,} draws to show significance."
    if too_few:
        return f"Inconclusive: {too_few} to show significance."
    if count.n_failed and count.n_reached - count.n_failed <= rule.delta * (count.n_draws - count.n_failed):
        return "Inconclusive: too many draws failed."
    if rule.sequential and not found.stopped_early:
        return f"Inconclusive: {count.n_draws:,} draws did not settle it either way."
    return "Not significant: noise alone could have produced this score."


def with_figures(result: MonteCarloTest, score_name: str) -> str:
    """The finding, with the score and the p-value."""
    noise = f", against {figure(result.noise_mean)} on noise" * math.isfinite(result.noise_mean)
    p_value = "" if result.withheld else f" The p-value is {figure(result.p_value)}."
    return f"{result._finding} The {score_name} is {figure(result.score)}{noise}.{p_value}"


def noise_rows(result: MonteCarloTest, noise: str) -> list[tuple[str, str, str]]:
    reached = f"{result.n_reached:,} of {counted(result.n_draws, 'draw')} reached the score"
    if result.stopped_early:
        reached += ", so it stopped"
    elif result.extended:
        reached += f". It drew more, as that was near {result.delta:g}"
    if result.adaptive and result.n_reached and result.n_draws > FEWEST_DRAWS:
        reached += ". The p-value allows for when it stopped"
    if result.sequential:
        reached += f". A sequential p-value says only which side of {result.delta:g} it is on"
    if result.withheld:
        reached += ". That shows nothing here"
    return [
        ("Noise mean", cell(result.noise_mean) or "none", f"sampled: {noise}, seed {result.seed}"),
        ("Hurdle", cell(result.hurdle, up=True) or "none", _about_hurdle(result)),
        ("p-value", figure(result.p_value), f"{result.kind}: {reached}"),
    ]


def _about_hurdle(result: MonteCarloTest) -> str:
    if math.isfinite(result.hurdle):
        return f"sampled: {confidence(result.delta)} of the draws score no higher than this"
    return "too many draws failed to set one" if result.n_failed else "there are too few draws to set one"


def details(result: MonteCarloTest) -> Iterator[Block]:
    low, high = result.p_interval
    level = "only rough after an early stop" if result.stopped_early else confidence(result.delta)
    endless = f"{level}, for what endless draws would give"
    yield ""
    yield table(
        [
            ("Interval of the p-value", f"{figure(low)} to {figure(high, up=True)}", endless),
            ("Resolution", figure(result.resolution), "the least p-value that this run could give"),
        ]
    )


def passed(result: MonteCarloTest) -> dict[str, str]:
    return {"Significant": "no verdict" if result.withheld else "yes" if result.significant else "no"}
