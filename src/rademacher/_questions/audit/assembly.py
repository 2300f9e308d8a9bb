"""An audit's evidence, put together as its result."""

from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core.messages import no_verdict
from rademacher._questions.audit import break_even, claims, ideas
from rademacher._questions.audit.result import Audit, Metric, OtherMethods
from rademacher._questions.audit.review import Reviewed
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.significance import Significance
from rademacher._questions.audit.strategies import Strategies
from rademacher._results import provenance
from rademacher._results.result import by_name

_ALL_TRIED = "The table holds every strategy that was tried, and none was tuned on these periods beforehand."
_FOR_TRIALS = (
    "The whole search, with the strategies in the table, was worth no more independent tries than the trials "
    "given. Those that were not kept had no more negative skew than these, and were no more closely related."
)
_FOR_ANYTIME = (
    "Every look has the same options and all the earlier rows. A strategy that is added later starts then, or "
    "was counted in the trials from the first look."
)
_OF_RETURNS = (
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
    settings: Settings,
    run: _engine.Run,
) -> Audit:
    table, (found, withheld, faded, notes) = strategies.returns, reviewed
    metric, net_of_costs = settings.metric, table.given.costs is not None
    best, ranked, against = found.best, found.ranked, claims.against(table)
    survivors = ranked[found.survives[ranked]]
    groups = ideas.grouped(table, survivors)
    names = tuple(table.names[at] for at in survivors)
    to_beat = against + " after costs" * net_of_costs
    verdict = claims.verdict(names, len(groups), len(ranked), to_beat, settings)
    rows_needed = None
    if found.rows_needed is not None:
        fewest = float(np.nanmin(found.rows_needed))
        rows_needed = int(fewest) if fewest < np.inf else fewest
        verdict += " " + claims.advice(rows_needed)
    return Audit(
        _finding=no_verdict(withheld) if withheld else verdict,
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
        delta=settings.delta,
        compare=others,
        assumptions=_assumptions(settings),
        seed=None if settings.anytime else run.seed,
        input_hash=table.input_hash,
        draws=found.largest,
        notes=(*notes, *run.notes()),
        provenance=provenance.of_table(table.own.table, table.own.periods),
        control=settings.control,
        optimism=found.optimism,
        ideas=tuple(tuple(table.names[at] for at in group) for group in groups),
        benchmark_score=claims.benchmark_score(table, metric, settings.year_power),
        faded={one.name: one.score for one in faded},
        net_of_costs=net_of_costs,
        trials=settings.trials,
        anytime=settings.anytime,
        stop=None if rows_needed is None else not rows_needed,
        rows_needed=rows_needed,
        _path=found.path,
    )


def _assumptions(settings: Settings) -> tuple[str, ...]:
    return (
        _FOR_TRIALS if settings.trials else _ALL_TRIED,
        *_OF_RETURNS,
        *[_FOR_FDR] * (settings.control == "fdr"),
        *[_FOR_ANYTIME] * settings.anytime,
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
    if found.rows_needed is not None:
        columns["rows_needed"] = found.rows_needed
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
