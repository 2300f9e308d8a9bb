"""An audit's evidence, put together as its result."""

from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._questions.audit import break_even, claims, ideas
from rademacher._questions.audit.result import YEAR_POWERS, Audit, Control, Metric, OtherMethods
from rademacher._questions.audit.review import Reviewed
from rademacher._questions.audit.significance import Significance
from rademacher._questions.audit.strategies import Strategies
from rademacher._results import provenance
from rademacher._results.result import by_name

_ASSUMPTIONS = (
    "The table holds every strategy that was tried, and none was tuned on these periods beforehand.",
    "A strategy with no edge keeps one distribution over time, and its dependence fades within a block.",
    "The history includes the kinds of loss that can occur: no method sees a crash that has yet to come.",
)
_FOR_FDR = (
    "In long histories the false discovery rate holds for strategies that are unrelated or move together. For "
    "those that move against each other it is only measured."
)


def as_result(
    strategies: Strategies,
    reviewed: Reviewed,
    others: OtherMethods | None,
    metric: Metric,
    control: Control,
    delta: float,
    run: _engine.Run,
) -> Audit:
    table, (found, withheld, faded, notes) = strategies.returns, reviewed
    net_of_costs = table.given.costs is not None
    best, ranked, against = found.best, found.ranked, claims.against(table)
    survivors = ranked[found.survives[ranked]]
    groups = ideas.grouped(table, survivors)
    names = tuple(table.names[at] for at in survivors)
    to_beat = against + " after costs" * net_of_costs
    verdict = claims.verdict(names, len(groups), len(ranked), to_beat, control, delta, withheld)
    return Audit(
        _finding=verdict,
        survivors=names,
        _reason=withheld,
        best=table.names[best],
        score=float(found.score[best]),
        hurdle=float(found.hurdle[best]),
        p_value=float(found.p_adjusted[best]),
        noise_best=found.noise_best,
        effective_trials=found.effective_trials,
        kind="asymptotic",
        table=by_name(_columns(strategies, found, metric), table.names),
        metric=metric,
        against=against,
        periods_per_year=table.periods_per_year and float(table.own_periods_per_year[best]),
        block=int(strategies.blocks[best]),
        n=table.n,
        n_tested=len(ranked),
        n_draws=len(found.largest),
        delta=delta,
        compare=others,
        assumptions=_ASSUMPTIONS + (_FOR_FDR,) * (control == "fdr"),
        seed=run.seed,
        input_hash=table.input_hash,
        draws=found.largest,
        notes=(*notes, *run.notes()),
        provenance=provenance.of_table(table.own.table, table.own.periods),
        control=control,
        optimism=found.optimism,
        ideas=tuple(tuple(table.names[at] for at in group) for group in groups),
        benchmark_score=claims.benchmark_score(table, metric, YEAR_POWERS[metric]),
        faded={one.name: one.score for one in faded},
        net_of_costs=net_of_costs,
    )


def _columns(strategies: Strategies, found: Significance, metric: Metric) -> dict[str, Any]:
    returns, summary = strategies.returns, strategies.summary
    columns: dict[str, Any] = {
        "n": summary.n,
        metric: found.score,
        "lower": found.lower,
        "hurdle": found.hurdle,
        "p_adjusted": found.p_adjusted,
        "t": found.t,
        "p_raw": found.p_raw,
        "block": strategies.blocks,
    }
    if np.ptp(returns.own_periods_per_year):
        columns["periods_per_year"] = returns.own_periods_per_year
    if returns.given.compares_ratios:
        pairs = (returns.with_benchmark(at, returns.net(at)) for at in returns.own.spans())
        ratios = np.hstack([[own.sharpe, benchmark.sharpe] for own, benchmark in pairs])
        columns["sharpe"], columns["benchmark_sharpe"] = ratios * returns.own_periods_per_year**0.5
    if returns.trading:
        columns["break_even_cost"] = np.where(
            returns.own.is_ruined, np.nan, break_even.break_even_costs(returns)
        )
    if returns.factor_names:
        is_fitted = summary.n > len(returns.factor_names)
        annualiser = 1 if metric == "ic" else returns.own_periods_per_year
        columns["alpha"] = np.where(is_fitted, summary.mean * annualiser, np.nan)
        for name, betas in zip(returns.factor_names, summary.betas.T, strict=True):
            columns[f"beta_{name}"] = np.where(is_fitted, betas, np.nan)
    return columns
