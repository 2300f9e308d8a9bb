"""How much of the best of many backtests is luck, and which of them are real?"""

from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._backtests import claims, diagnostics, ideas, mismatches, not_returns
from rademacher._backtests.evidence import Evidence, weigh
from rademacher._backtests.other_methods import other_methods
from rademacher._backtests.returns import Given, Returns
from rademacher._backtests.strategies import Strategies
from rademacher._bootstrap.draw_count import enough_draws
from rademacher._core import InputError, Note, option, options
from rademacher._core.digests import digest
from rademacher._core.messages import briefs, cautioned, words_of
from rademacher._core.types import Candidates, Cells, Factors, Series
from rademacher._results import provenance
from rademacher._results.audit import Audit, Control, Metric
from rademacher._results.result import by_name

CONTROLS: tuple[Control, ...] = ("fwer", "fdr")
METRICS: tuple[Metric, ...] = ("sharpe", "mean", "ic")
_YEAR_POWERS = {"sharpe": 0.5, "mean": 1.0, "ic": 0.0}
_ASSUMPTIONS = (
    "The table holds every strategy that was tried, and none was tuned on these periods beforehand.",
    "Each strategy's returns keep one distribution over time, and their dependence fades within a block.",
    "The history includes the kinds of loss that can occur: no method sees a crash that has yet to come.",
)
_FOR_FDR = (
    "In long histories the false discovery rate holds for strategies that are unrelated or move together. For "
    "those that move against each other it is only measured."
)


def audit(
    returns: Candidates,
    *,
    benchmark: Series | None = None,
    risk_free: Series | None = None,
    hedge: bool = False,
    factors: Factors | None = None,
    levels: bool | None = None,
    cash_flows: Series | None = None,
    cumulative: bool = False,
    control: Control = "fwer",
    metric: Metric = "sharpe",
    periods_per_year: float | None = None,
    block: int | None = None,
    compare: bool = False,
    not_na: Cells = (),
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Audit:
    """Find which of many strategies have a mean excess return above zero, allowing for the search among them.

    Parameters
    ----------
    returns : table
        One row a period and one column a strategy, with NaN where a strategy has no return.
    benchmark : series, str or float, optional
        What to beat: a series, which is matched by date, a column's name, a return a period, or a
        yearly rate such as "5%".
    risk_free : series, str or float, optional
        The return on cash in each period, given in the same ways.
    hedge : bool
        Subtract each strategy's own beta times the benchmark, and so test its alpha.
    factors : table, str or list of str, optional
        Factors' returns, or the names of their columns. Each strategy's alpha against them is tested. A column
        RF, as in the French library's files, is the risk-free rate unless `risk_free` is given.
    levels : bool, optional
        True if the strategies and the benchmark are equity curves, and False if they are returns. By default
        they are returns, and refused if they look like levels.
    cash_flows : series, table, str or float, optional
        With `levels`, the money paid in at each period's end, or taken out if negative. Returns are then
        time-weighted. A table has a column for each strategy with flows, and 0 says that there were none.
    cumulative : bool
        The strategies and the benchmark are running totals of profit, to be differenced. With `levels`, it is
        `cash_flows` that are running totals.
    control : {"fwer", "fdr"}
        What `delta` limits: the chance of any false discovery, or their expected share of the survivors.
    metric : {"sharpe", "mean", "ic"}
        "ic" is for a table of each period's information coefficients.
    periods_per_year : float, optional
        For display and yearly rates. By default from each strategy's dates; without
        dates nothing is annualised.
    block : int, optional
        Periods in a block of the bootstrap. By default each strategy has its own.
    compare : bool
        Add the Rademacher Anti-Serum, the deflated Sharpe ratio, Hansen's SPA and the probability of backtest
        overfitting.
    not_na : float or list of float, optional
        Numbers to keep that would otherwise be read as codes for missing, such as -999.
    delta : float
        The error rate that `control` names.
    n_draws : int, optional
        1,999 by default, or more if `delta` needs them.
    rng, n_jobs, checkpoint, progress
        As for `complexity`.

    Returns
    -------
    Audit
    """
    delta, run = options.failure_chance(delta), _engine.Run(rng, n_jobs, progress)
    n_draws, metric = enough_draws(n_draws, delta), options.one_of("metric", metric, METRICS)
    control, compare = options.one_of("control", control, CONTROLS), _checked_compare(compare, metric)
    if periods_per_year is not None:
        periods_per_year = options.number("periods_per_year", periods_per_year, 1e-3, 1e12)
    given = Given(
        benchmark=benchmark,
        risk_free=risk_free,
        factors=factors,
        cash_flows=cash_flows,
        hedge=options.switch("hedge", hedge),
        levels=None if levels is None else options.switch("levels", levels),
        cumulative=options.switch("cumulative", cumulative),
        periods_per_year=periods_per_year,
        not_na=not_na,
    )

    strategies = _resumed(returns, given, block, metric, control, checkpoint, run)
    table, year_power = strategies.returns, _YEAR_POWERS[metric]
    evidence = weigh(strategies, year_power, control, delta, n_draws, run)
    notes = _notes(
        strategies, evidence, control, delta, block_was_given=block is not None or strategies.as_in_format_1
    )
    notes += tuple(not_returns.notes(table, are_coefficients=metric == "ic"))

    best, ranked, against = evidence.best, evidence.ranked, claims.against(table)
    survivors = ranked[evidence.survives[ranked]]
    groups = ideas.grouped(table, survivors)
    names = tuple(table.names[at] for at in survivors)
    verdict = claims.verdict(names, len(groups), len(ranked), against, control, delta)
    return Audit(
        verdict=cautioned(verdict, briefs(notes)),
        survivors=names,
        best=table.names[best],
        score=float(evidence.score[best]),
        hurdle=float(evidence.hurdle[best]),
        p_value=float(evidence.p_adjusted[best]),
        noise_best=evidence.noise_best,
        effective_trials=evidence.effective_trials,
        kind="asymptotic",
        table=by_name(_columns(strategies, evidence, metric), table.names),
        metric=metric,
        against=against,
        periods_per_year=table.periods_per_year and float(table.own_periods_per_year[best]),
        block=int(strategies.blocks[best]),
        n=table.n,
        n_tested=len(ranked),
        n_draws=n_draws,
        delta=delta,
        compare=other_methods(strategies, evidence.noise_best, delta, n_draws, run) if compare else None,
        assumptions=_ASSUMPTIONS + (_FOR_FDR,) * (control == "fdr"),
        seed=run.seed,
        input_hash=table.input_hash,
        draws=evidence.largest,
        notes=notes,
        provenance=provenance.of_table(table.own.table, table.own.periods),
        control=control,
        optimism=evidence.optimism,
        ideas=tuple(tuple(table.names[at] for at in group) for group in groups),
        benchmark_score=claims.benchmark_score(table, year_power, is_ratio=strategies.is_ratio),
    )


def _checked_compare(compare: object, metric: Metric) -> bool:
    if options.switch("compare", compare) and metric != "sharpe":
        raise InputError(
            "The methods that "
            + option("compare")
            + " adds are about Sharpe ratios. Leave it out, or leave out "
            + option("metric")
            + ".",
            code="conflicting_options",
        )
    return bool(compare)


def _resumed(
    data: Any,
    given: Given,
    block: int | None,
    metric: Metric,
    control: Control,
    checkpoint: _engine.CheckpointPath,
    run: _engine.Run,
) -> Strategies:
    """The strategies, by the method of the checkpoint if there is one. Only the first has a single "block"."""
    stored = {} if checkpoint is None else _engine.Checkpoint(checkpoint).settings_of_work()
    as_in_format_1 = stored.get("question") == "audit" and "block" in stored
    returns = Returns(data, given, as_in_format_1=as_in_format_1)
    settings = {"question": "audit", "data": returns.input_hash, "metric": metric, "hedge": str(given.hedge)}
    settings |= {} if control == "fwer" else {"control": control}
    if as_in_format_1:
        block = int(stored["block"]) if block is None else block
        run.resume(checkpoint, lambda: settings | {"block": str(block)})
    try:
        strategies = Strategies.of(returns, block, is_ratio=metric == "sharpe")
    except InputError as error:
        # A rate in other units swamps the returns, which then look like the rate.
        for note in mismatches.notes(returns, np.zeros(len(returns.names), np.bool_)):
            if error.code == "unsupported" and note.code.endswith("_units") and note.severity == "doubt":
                raise InputError(words_of(note), code="mismatch") from None
        raise
    if not as_in_format_1:
        method = block is None, strategies.blocks, strategies.relative_rates()
        run.resume(checkpoint, lambda: settings | {"blocks or calendars": digest(*method)})
    return strategies


def _notes(
    strategies: Strategies, evidence: Evidence, control: Control, delta: float, *, block_was_given: bool
) -> tuple[Note, ...]:
    returns = strategies.returns
    return (
        *returns.notes,
        *strategies.set_aside,
        *mismatches.notes(returns, evidence.survives),
        *diagnostics.about_inputs(returns, any_survive=bool(evidence.survives.any())),
        *diagnostics.about_history(strategies, evidence.survives, block_was_given=block_was_given),
        *diagnostics.about_evidence(strategies, evidence, control, delta),
    )


def _columns(strategies: Strategies, evidence: Evidence, metric: Metric) -> dict[str, Any]:
    returns, summary = strategies.returns, strategies.summary
    columns: dict[str, Any] = {
        "n": summary.n,
        metric: evidence.score,
        "lower": evidence.lower,
        "hurdle": evidence.hurdle,
        "p_adjusted": evidence.p_adjusted,
        "t": strategies.t,
        "p_raw": evidence.p_raw,
        "block": strategies.blocks,
    }
    if np.ptp(returns.own_periods_per_year):
        columns["periods_per_year"] = returns.own_periods_per_year
    if returns.factor_names:
        is_fitted = summary.n > len(returns.factor_names)
        annualiser = 1 if metric == "ic" else returns.own_periods_per_year
        columns["alpha"] = np.where(is_fitted, summary.mean * annualiser, np.nan)
        for name, betas in zip(returns.factor_names, summary.betas.T, strict=True):
            columns[f"beta_{name}"] = np.where(is_fitted, betas, np.nan)
    return columns
