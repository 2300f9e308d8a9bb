"""How much of the best of many backtests is luck, and which of them are real?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._backtests import block_length, block_sums, diagnostics, mismatches
from rademacher._backtests.other_methods import OtherMethods, other_methods
from rademacher._backtests.returns import Returns
from rademacher._backtests.romano_wolf import effective_trials, step_down
from rademacher._bootstrap.draw_count import enough_draws
from rademacher._core import FloatArray, InputError, Note, options
from rademacher._engine import p_values
from rademacher._results.result import Result
from rademacher._tables import frames

if TYPE_CHECKING:
    import pandas as pd

Metric = Literal["sharpe", "mean", "ic"]
METRICS = ("sharpe", "mean", "ic")
_YEAR_POWERS = {"sharpe": 0.5, "mean": 1.0, "ic": 0.0}
_ASSUMPTIONS = (
    "The table holds every strategy that was tried, and none was tuned on these periods beforehand.",
    "Each strategy's returns keep one distribution over time, and their dependence fades within a block.",
    "The history includes the kinds of loss that can occur: no method sees a crash that has yet to come.",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Audit(Result):
    """Many strategies against what noise makes of as many tries. docs/backtests.md describes each field."""

    question = "audit"

    verdict: str
    survivors: tuple[str, ...]
    best: str
    score: float
    hurdle: float
    p_value: float
    noise_best: float
    effective_trials: float
    kind: Literal["asymptotic"]
    table: "pd.DataFrame"
    metric: Metric
    against: str
    periods_per_year: float | None
    block: int
    n: int
    n_tested: int
    n_draws: int
    delta: float
    compare: OtherMethods | None
    assumptions: tuple[str, ...]
    seed: int
    input_hash: str
    draws: FloatArray


def audit(
    returns: Any,
    *,
    benchmark: Any = None,
    risk_free: Any = None,
    hedge: bool = False,
    levels: bool | None = None,
    metric: Metric = "sharpe",
    periods_per_year: float | None = None,
    block: int | None = None,
    compare: bool = False,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Audit:
    """Find which of many strategies have a mean excess return above zero, allowing for the search among them.

    Args:
        returns: One row a period and one column a strategy, with NaN where a strategy has no return.
        benchmark: What to beat: a series, which is matched by date, a column's name, or a return a period.
        risk_free: The return on cash in each period, given in the same ways.
        hedge: Subtract each strategy's own beta times the benchmark, and so test its alpha.
        levels: True if the strategies and the benchmark are equity curves, and False if they are returns.
            By default they are returns, and refused if they look like levels.
        metric: "sharpe", "mean", or "ic" for a table of each period's information coefficients.
        periods_per_year: For display only. By default from the dates; without dates nothing is annualised.
        block: Periods in a block of the bootstrap. By default from the most dependent strategies.
        compare: Add the Rademacher Anti-Serum, the deflated Sharpe ratio, Hansen's SPA and the probability
            of backtest overfitting.
        n_draws: 1,999 by default, or more if `delta` needs them.
        rng, n_jobs, checkpoint, progress: As for `complexity`.
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws, metric = enough_draws(n_draws, delta), cast(Metric, options.one_of("metric", metric, METRICS))
    is_ratio = metric == "sharpe"
    if compare and not is_ratio:
        raise InputError("The methods that compare adds are about Sharpe ratios. Leave out metric or compare.")
    if periods_per_year is not None:
        periods_per_year = options.number("periods_per_year", periods_per_year, 1e-3, 1e12)
    table = Returns(returns, benchmark, risk_free, hedge=hedge, are_levels=levels)
    periods_per_year = periods_per_year or table.periods_per_year()
    to_display = float((periods_per_year or 1) ** _YEAR_POWERS[metric])

    found = block_sums.survey(table)
    length = _block_length(block, found, table.n)
    blocks = block_sums.summed(table, found, length, is_ratio=is_ratio)
    tested, set_aside = diagnostics.testable(table, found, blocks, length)
    run.resume(
        checkpoint,
        lambda: {
            "question": "audit",
            "data": table.input_hash,
            "block": str(length),
            "metric": metric,
            "hedge": str(bool(hedge)),
        },
    )

    # Everything is worked out in units of each strategy's deviation, and `unit` turns that into the score.
    per_period = np.ones(len(tested)) if is_ratio else found.deviation
    unit = to_display * per_period
    error = np.sqrt(blocks.variance[:, 0])
    t = found.sharpe / np.where(tested, error, np.nan)
    ranked = np.argsort(-t, kind="stable")[: tested.sum()]
    # The draws stay per period, since a checkpoint may be resumed with another periods_per_year.
    outcome = step_down(blocks, ranked, t, per_period / np.maximum(found.n, 1), n_draws, run)
    critical = p_values.hurdle(outcome.largest_t, delta)
    p_adjusted = np.full(len(tested), np.nan)
    p_adjusted[ranked] = outcome.p_adjusted
    survives = p_adjusted <= p_values.allowance(n_draws, delta) / (n_draws + 1)

    best, hurdles = int(ranked[0]), np.where(tested, error * unit, np.nan) * critical
    reach = max(critical, p_values.hurdle(outcome.largest_error, delta))
    columns = {
        "n": found.n,
        metric: found.sharpe * to_display if is_ratio else np.where(found.n, found.mean, np.nan) * to_display,
        "lower": np.where(tested, unit, np.nan) * block_sums.lower_limits(found.sharpe, blocks.variance, reach),
        "hurdle": hurdles,
        "p_adjusted": p_adjusted,
    }
    draws = outcome.largest_t * error[best] * unit[best]
    draws.flags.writeable = False
    noise_best = max(0.0, float(outcome.flipped_best.mean())) if len(ranked) > 1 else 0.0
    risks = list(diagnostics.about_history(table, found, tested, length, chosen=block is None))
    mismatched = list(mismatches.notes(table, survives, hedge=hedge))
    notes = [
        *frames.reading_notes(returns),
        *table.notes,
        *set_aside,
        *mismatched,
        *risks,
        *diagnostics.about_benchmark(table, hedge=hedge),
        *diagnostics.about_limits(table, found, blocks, columns["lower"] > 0),
        *diagnostics.about_hurdle(table, outcome, critical, delta),
        *diagnostics.about_exposure(table, survives, hedge=hedge),
        *_notes(found.n[tested], float(p_adjusted[best]), n_draws),
        *p_values.close_call(round(p_adjusted[best] * (n_draws + 1)) - 1, n_draws, delta),
    ]
    # The other risks only make survivors too many, but a mismatch can mislead either way.
    at_risk = bool(mismatched or (risks and survives.any()))
    against = _against(benchmark, risk_free is not None, hedge)
    others = None
    if compare:
        others = other_methods(
            table,
            found,
            tested,
            complexity=noise_best,
            to_display=to_display,
            block=length,
            delta=delta,
            n_draws=n_draws,
            run=run,
        )
    return Audit(
        verdict=_verdict(int(survives.sum()), len(ranked), against, at_risk=at_risk),
        survivors=tuple(table.names[at] for at in ranked[survives[ranked]]),
        best=table.names[best],
        score=float(columns[metric][best]),
        hurdle=float(hurdles[best]),
        p_value=float(p_adjusted[best]),
        noise_best=noise_best * to_display,
        effective_trials=effective_trials(outcome.flipped_cosine, blocks.sums.shape[1], len(ranked)),
        kind="asymptotic",
        table=frames.by_name(columns, table.names),
        metric=metric,
        against=against,
        periods_per_year=periods_per_year,
        block=length,
        n=table.n,
        n_tested=len(ranked),
        n_draws=n_draws,
        delta=delta,
        compare=others,
        assumptions=_ASSUMPTIONS,
        seed=run.seed,
        input_hash=table.input_hash,
        draws=draws,
        notes=tuple(notes),
    )


def _block_length(given: int | None, found: block_sums.Survey, n: int) -> int:
    if given is None:
        usable = (found.deviation > 0) & ~found.persistent & ~found.spaced
        return block_length.block_length(found.memory[usable], found.n[usable]) if usable.any() else 1
    if options.whole_number("block", given, 1) > (longest := n // block_length.FEWEST_BLOCKS):
        raise InputError(
            f"Blocks of {given:,} leave too few in {n:,} periods. Give a block of at most {longest:,}, or none."
        )
    return int(given)


def _against(benchmark: Any, has_risk_free: bool, hedge: bool) -> str:
    if isinstance(benchmark, Real):
        return f"a return of {float(benchmark):g} a period"
    if benchmark is not None:
        names = getattr(benchmark, "columns", [getattr(benchmark, "name", benchmark)])
        name = f" {names[0]!r:.60}" if isinstance(names[0], str) and names[0] else ""
        return f"the benchmark{name}{' at equal beta' * hedge}"
    return "the risk-free rate" if has_risk_free else "zero"


def _verdict(n_survivors: int, n_tested: int, against: str, *, at_risk: bool) -> str:
    caution = " That holds only if the notes' doubts do not apply." if at_risk else ""
    if not n_survivors:
        subject = "the best of these strategies" if n_tested > 1 else "this strategy"
        return f"Nothing survives: against {against}, noise alone could have produced {subject}.{caution}"
    verbs = ("survives", "it beats") if n_survivors == 1 else ("survive", "they beat")
    subject = f"{n_survivors:,} of {n_tested:,} strategies" if n_tested > 1 else "The strategy"
    return f"{subject} {verbs[0]}: {verbs[1]} {against} by more than luck explains.{caution}"


def _notes(lengths: NDArray[np.intp], p_value: float, n_draws: int) -> Iterator[Note]:
    if lengths.min() < lengths.max():
        yield Note(
            "ragged",
            f"Histories run from {lengths.min():,} to {lengths.max():,} periods, and each strategy keeps its "
            "own. A shorter one faces a higher hurdle, so the highest score need not be the best evidence.",
        )
    if math.isclose(p_value, p_values.p_value(0, n_draws)):
        yield Note(
            "resolution",
            f"No draw reached the best strategy. Its p-value, 1/{n_draws + 1:,}, is the limit of resolution of "
            "this many draws.",
        )
