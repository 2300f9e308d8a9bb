"""What a reader of an audit should know."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, calendar, doubt, info, option
from rademacher._core.phrases import listed
from rademacher._inference.borderline import borderline_note
from rademacher._questions.audit.fading import Faded
from rademacher._questions.audit.returns import Returns
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.significance import Significance
from rademacher._questions.audit.strategies import Strategies

_Mask = NDArray[np.bool_]
MOST_MISSED_IF_GIVEN, _MOST_ADDED_BACK = 0.2, 1.0  # of what the blocks show of a mean's variance
_FEW_PERIODS = 100
_PLAINLY_ERRATIC = 1.5  # a scale
_SAME_RATE = 1.1  # as 242, 252 and 261 trading days are
_ABOUT_TRIALS = info(
    "missing_trials",
    "The p-values, hurdles and limits allow for " + option("trials") + ", as tries like those kept. The "
    "winner's optimism is not given, since it needs them all.",
)


def about_history(
    strategies: Strategies, survives: _Mask, faded: list[Faded], *, block_was_given: bool
) -> Iterator[Note]:
    """These doubts only make survivors too many, so without one they stay out of the verdict."""
    returns, summary, tested = strategies.returns, strategies.summary, strategies.tested
    missed, any_survive = summary.dependence.missed(strategies.blocks), bool(survives.any())
    # What a chosen block misses is added back, so more of it can be borne.
    strained = (survives if any_survive else tested) & (
        missed > (MOST_MISSED_IF_GIVEN if block_was_given else _MOST_ADDED_BACK)
    )
    strained[[one.at for one in faded]] &= block_was_given  # a fall explains what looks like dependence
    if strained.any() and block_was_given:
        brief = f"blocks of {strategies.blocks[0]:,} miss serial dependence in {returns.named(strained)}"
        message = f"P-values may be too small, as {brief}. Leave out " + option("block") + "."
        yield doubt("short_block", message, brief * any_survive)
    elif strained.any():
        brief = f"serial dependence outlasts the blocks of {returns.named(strained)}"
        yield doubt("short_history", f"P-values are rough, as {brief}.", brief * any_survive)
    elif (longest := int(summary.n[tested].max())) < _FEW_PERIODS:
        yield doubt(
            "few_periods",
            f"{longest} periods are too few to reveal serial dependence or a rare loss that has yet to come.",
            f"{longest} periods are few" * any_survive,
        )


def about_shared_dependence(strategies: Strategies) -> Iterator[Note]:
    """For blocks that the audit chose."""
    missed = strategies.summary.dependence.missed(strategies.blocks)
    if (usual := float(np.median(missed[strategies.tested]))) > MOST_MISSED_IF_GIVEN:
        yield info(
            "shared_dependence",
            "The strategies' means wander over longer spans than their blocks. To allow for it, the typical "
            f"standard error was raised by {(1 + usual) ** 0.5 - 1:.0%}.",
        )


def about_inputs(returns: Returns, *, any_survive: bool) -> Iterator[Note]:
    """What was taken for granted about the returns, where it could change the verdict."""
    given, is_ruined = returns.given, returns.own.is_ruined
    if is_ruined.any():
        names = returns.named(is_ruined)
        yield doubt(
            "ruined",
            f"The level of {names} falls to zero or below. That is a loss of 100% and ends the history, which "
            "counts as a try and cannot survive. For running totals of profit, give "
            + option("cumulative", True)
            + " instead.",
            f"{names} {'was' if is_ruined.sum() == 1 else 'were'} ruined",
        )
    if any_survive and given.levels and given.cash_flows is None:
        yield doubt(
            "no_cash_flows",
            "A level cannot tell a deposit from a gain. If money was paid in or taken out, give "
            + option("cash_flows")
            + ". If none was, say so with "
            + option("cash_flows", 0)
            + ".",
            "any deposits would count as returns",
        )
    if any_survive and (returns.factor_names or given.compares_ratios) and returns.base is None:
        yield doubt(
            "no_risk_free",
            "With no risk-free rate, interest on cash counts as skill. Give " + option("risk_free") + ". For "
            "long-short or excess returns, say so with " + option("risk_free", 0) + ".",
            "cash was taken to earn nothing",
        )
    if given.risk_free is None and returns.risk_free and returns.base is returns.risk_free:
        yield doubt(
            "factors_rate",
            "The factors' RF was subtracted as the risk-free rate. For long-short or excess returns, give "
            + option("risk_free", 0)
            + ". To confirm it, give "
            + option("risk_free", "RF")
            + ".",
            "RF was subtracted, which is wrong for long-short returns",
        )
    if given.risk_free is not None and returns.base is not returns.risk_free:
        yield info(
            "risk_free_unused",
            "The risk-free rate cancels between a strategy and its benchmark, so the test uses it only with "
            + option("hedge", True)
            + " or "
            + option("metric", "sharpe_difference")
            + ".",
        )
    if rate := next((one for one in (returns.benchmark, returns.risk_free) if one and one.is_yearly), None):
        yield info("yearly_rate", f"The yearly rate comes to {rate.rate:.3g} a period, in decimals.")


def about_findings(strategies: Strategies, found: Significance, settings: Settings) -> Iterator[Note]:
    returns = strategies.returns
    yield from _about_limits(strategies, found)
    if not returns.given.compares_ratios:
        yield from _about_exposure(returns, found.survives)
    yield from _about_lengths(strategies.summary.n[strategies.tested])
    yield from _about_hurdle(strategies, found)
    if settings.trials and not settings.anytime:
        yield _ABOUT_TRIALS
    if settings.control == "fwer" and not settings.anytime:
        yield from _about_resolution(found)


def about_seed(returns: Returns, found: Significance) -> Iterator[Note]:
    if names := [returns.names[at] for at in found.ranked[found.is_borderline[found.ranked]]]:
        yield borderline_note(names, "", len(found.largest))


def about_frequency(returns: Returns, tested: _Mask) -> Iterator[Note]:
    """Whether the dates bear out the periods a year that were given."""
    if (given := returns.given.periods_per_year) is None or (found := returns.own.periods_per_year()) is None:
        return
    rates, pauses = found[1], calendar.pause_factor(returns.own.dates)
    if (is_off := tested & ((given < rates / _SAME_RATE) | (given > rates * pauses * _SAME_RATE))).any():
        rate = rates[is_off.argmax()]
        is_off &= rates == rate
        whose = "" if np.array_equal(is_off, tested) else f" of {returns.named(is_off)}"
        brief = (
            f"the scores are annualised at {given:,.10g} periods a year, but the dates{whose} show {rate:,.10g}"
        )
        yield doubt(
            "stated_frequency",
            f"The dates{whose} show {rate:,.10g} periods a year, so the annual figures are wrong, though the "
            "p-values are not. Leave out " + option("periods_per_year") + ", or correct the dates.",
            brief,
        )


def _about_limits(strategies: Strategies, found: Significance) -> Iterator[Note]:
    from_mean, _, from_volatility = strategies.variance.T
    exposed = (found.lower > 0) & (from_volatility * strategies.summary.sharpe**2 > from_mean)
    if exposed.any():
        yield info(
            "uncertain_volatility",
            f"The lower limits of {strategies.returns.named(exposed)} rest mostly on this period's "
            "volatility. If that drifts, the long-run Sharpe ratio may be lower. The p-values hold.",
        )


def _about_hurdle(strategies: Strategies, found: Significance) -> Iterator[Note]:
    returns, own = strategies.returns, strategies.own_scale
    is_held_back = (strategies.scale > 1) & (strategies.z * strategies.scale > found.critical) & ~found.survives
    least = strategies.scale[is_held_back].min(initial=_PLAINLY_ERRATIC)
    if n_at_fault := np.count_nonzero((own > 1) & (own.round(9) >= least.round(9))):
        worst = listed(returns.names[at] for at in np.argsort(-own)[: min(3, n_at_fault)])
        yield doubt(
            "high_hurdle",
            f"The risk of {worst} lies in a few extreme periods, which a history can easily lack. That raises "
            "their hurdles, and those of strategies that gain in about as many periods.",
            f"the rare losses of {worst} raise the hurdle of {returns.named(is_held_back)}"
            * bool(is_held_back.any()),
        )


def _about_exposure(returns: Returns, survivors: _Mask) -> Iterator[Note]:
    """Without a benchmark, the market is taken to be what all the strategies have in common."""
    if returns.factor_names or not survivors.any() or (returns.benchmark is None and survivors.sum() < 3):
        return
    market = standardised_average(returns) if returns.benchmark is None else returns.market()
    n_exposed = 0
    for tile in returns.tiles(survivors):
        present = np.ones(tile.z.shape) if tile.present is None else tile.present
        n, met = np.maximum(tile.n, 1), market[tile.window]
        premium, together = present @ met / n, tile.z @ met / n
        variance = present @ met**2 / n - premium**2
        if returns.benchmark is None:
            exposed = together**2 > variance / 2
        else:
            exposed = (tile.deviation * together * premium > tile.mean * variance / 2) & (market.std() > 0)
        n_exposed += int((exposed & survivors[tile.at]).sum())
    if 2 * n_exposed <= survivors.sum():
        return
    if returns.benchmark is None:
        brief = "most survivors move together, and may show only that the market rose"
        finding = (
            "one common factor explains over half of the variance. If it is the market, they may show only "
            "that it rose. Give it as " + option("benchmark") + " to test for more."
        )
    else:
        brief = "most survivors may only carry more of the benchmark's risk"
        finding = (
            "extra exposure to the benchmark explains over half of the lead. Give "
            + option("hedge", True)
            + " to test what is left."
        )
    yield doubt("market_exposure", f"For {n_exposed:,} of {survivors.sum():,} survivors, " + finding, brief)


def about_lower_risk(returns: Returns, passed_over: _Mask) -> Iterator[Note]:
    """A lead over the benchmark misses a strategy whose merit is to earn its return with less risk."""
    if returns.base is not returns.benchmark or returns.factor_names or not returns.has_risky_benchmark():
        return
    is_safer = np.zeros_like(passed_over)
    for at in returns.own.spans():
        own, benchmark = returns.with_benchmark(at, returns.net(at))
        at_equal_risk = own.sharpe * benchmark.deviation - benchmark.mean
        is_safer[at] = (own.mean > 0) & (at_equal_risk > 2 * np.maximum(own.mean - benchmark.mean, 0))
    if (is_safer := is_safer & passed_over).any():
        brief = f"{returns.named(is_safer)} {'has' if is_safer.sum() == 1 else 'have'} a higher Sharpe ratio"
        yield doubt(
            "higher_sharpe",
            f"The information ratio asks who earns more than the benchmark. With less risk, {brief}. To test "
            "that, give " + option("metric", "sharpe_difference") + ".",
            f"{brief} than the benchmark, which the metric sharpe_difference would test",
        )


def standardised_average(returns: Returns) -> FloatArray:
    total, count = np.zeros(returns.n), np.zeros(returns.n)
    for tile in returns.tiles():
        total[tile.window] += tile.z.sum(axis=0)
        count[tile.window] += len(tile.z) if tile.present is None else tile.present.sum(axis=0)
    return total / np.maximum(count, 1)


def _about_lengths(lengths: NDArray[np.intp]) -> Iterator[Note]:
    if lengths.min() < lengths.max():
        yield info(
            "ragged",
            f"Histories run from {lengths.min():,} to {lengths.max():,} periods, and each strategy keeps its "
            "own. A shorter one faces a higher hurdle, so the highest score need not be the best evidence.",
        )


def _about_resolution(found: Significance) -> Iterator[Note]:
    n_draws = len(found.largest)
    n_reached = round(found.p_adjusted[found.best] * (n_draws + 1)) - 1
    if n_reached == 0:
        yield info(
            "resolution",
            f"No draw reached the best strategy. Its p-value, 1/{n_draws + 1:,}, is the limit of resolution of "
            "this many draws.",
        )
