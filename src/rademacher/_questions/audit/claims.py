"""What an audit says: what the strategies were measured against, and what beat it."""

from collections.abc import Sequence
from numbers import Real

from rademacher._core.phrases import counted, listed, named
from rademacher._inference.anytime.advice import going_on
from rademacher._questions.audit.result import Metric, spelt_trials
from rademacher._questions.audit.returns import Returns
from rademacher._questions.audit.settings import Settings

_MOST_NAMED = 3  # survivors, in a verdict


def against(returns: Returns) -> str:
    factors = f"the factor{'s' * (len(returns.factors) > 1)} {listed(returns.factors, 6)}"
    if returns.benchmark is None:
        if returns.factors:
            return factors
        return "the risk-free rate" if returns.risk_free else "zero"
    return _benchmark(returns) + f" and {factors}" * bool(returns.factors)


def _benchmark(returns: Returns) -> str:
    given = returns.given.benchmark
    if isinstance(given, Real):
        return f"a return of {float(given):g} a period"
    if returns.benchmark and returns.benchmark.is_yearly:
        return f"{given.strip()} a year"
    name = getattr(getattr(given, "frame", given), "columns", [getattr(given, "name", given)])[0]
    said = f"the benchmark {name!r}" if isinstance(name, str) and name else "the benchmark"
    if returns.given.compares_ratios:
        return f"the Sharpe ratio of {said}"
    return f"{said} at equal beta" if returns.given.hedge else said


def benchmark_score(returns: Returns, metric: Metric, year_power: float) -> float | None:
    """Over the risk-free rate, on all the periods. A constant has no Sharpe ratio."""
    is_ratio = metric in ("sharpe", "sharpe_difference")
    if returns.benchmark is None or (is_ratio and not returns.has_risky_benchmark()):
        return None
    market = returns.standardised_market()
    return float(
        (market.sharpe if is_ratio else market.mean)[0] * (returns.periods_per_year or 1) ** year_power
    )


def verdict(survivors: Sequence[str], n_ideas: int, n_tested: int, against: str, settings: Settings) -> str:
    search = f" in {spelt_trials(settings.trials)} trials" if settings.trials else ""
    if not (n_survivors := len(survivors)):
        subject = "the best of these strategies" if n_tested > 1 else "this strategy"
        return f"Nothing survives: against {against}, noise alone could have produced {subject}{search}."
    survive, they, beat = ("survives", "it", "beats") if n_survivors == 1 else ("survive", "they", "beat")
    if n_survivors < n_tested:
        subject = f"{n_survivors:,} of {n_tested:,} strategies"
        they = named(survivors) if n_survivors <= _MOST_NAMED else they
    else:
        subject = {1: "The strategy", 2: "Both strategies"}.get(n_tested, f"All {n_tested:,} strategies")
    if settings.control == "fdr" and n_survivors > 1:
        finding = f"{against}, though up to {100 * settings.delta:g}% of them may be luck{search} on average"
    else:
        finding = f"{against} by more than luck{search} explains"
    ideas = f" They amount to {counted(n_ideas, 'distinct idea')}." if n_ideas < n_survivors else ""
    return f"{subject} {survive}: {they} {beat} {finding}.{ideas}"


def advice(rows_needed: float) -> str:
    """After a look at a growing table."""
    return going_on(rows_needed, "score", "show an edge") if rows_needed else "You can stop."
