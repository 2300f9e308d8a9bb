"""What does this research score on markets with nothing to find?"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from rademacher import _engine
from rademacher._core import Note, calendar, info, options
from rademacher._core.digests import digest
from rademacher._core.labels import plain_name
from rademacher._core.messages import see
from rademacher._core.types import Numbers
from rademacher._pipelines import attempts
from rademacher._pipelines.refit import UserFunction
from rademacher._pipelines.stopping import StoppingRule
from rademacher._questions import monte_carlo
from rademacher._questions.market_test import diagnostics, trials
from rademacher._questions.market_test.options import OPTIONS
from rademacher._questions.market_test.result import SHARPE, MarketTest
from rademacher._results import provenance
from rademacher._results.call_options import with_options

if TYPE_CHECKING:
    from rademacher._questions.market_test.prices import Prices

_TRADING_DAYS = 252.0
_MANY_ASSETS = 10  # With fewer, the trend that their kept drifts leave is under a sixth of a standard error
_ASSUMPTIONS = (
    "With nothing to find, each period's moves are as likely to be above their drift as below it, whatever "
    "came before.",
    "Every rule that was tried, and everything that is made from the prices, is inside the research.",
)


@with_options(OPTIONS)
def market_test(
    research: Callable[..., float],
    prices: Numbers,
    *,
    metric: str = "sharpe",
    periods_per_year: float | None = None,
    early_stop: bool = False,
    sequential: bool = False,
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> MarketTest:
    """Test whether a whole research process finds more in real prices than in markets with nothing to find.

    The research is run on the real prices, and again on each of many *noise markets*. One of those keeps the
    dates, the drift, the size of each move and the correlation between assets, but a coin decides which way
    each period goes. The p-value is the share of them on which the research reaches its real score, with the
    real prices counted as one more [1]_. So it allows for every rule that the research tries, tunes and drops.

    Parameters
    ----------
    research : callable
        A function of the prices that returns the best annualised Sharpe ratio that it finds. It is also given
        a seed (`rng`, `seed` or `random_state`) if it names one. Each call gets its own copy of the prices,
        with their class, labels, order, types and missing cells. Only whole numbers change, into floats.
    prices : array, series or frame
        Positive prices with one row a period: one series, a column for each asset, or open-high-low-close bars.
        Bars of several assets have names such as ``("Close", "AAPL")``, or a row for each date and ticker.
        Leave a cell blank where there is no price. Volumes and other columns are the same in every market.
    metric : str, default "sharpe"
        The name of what `research` returns, if it is another score, such as ``"Calmar ratio"``. Higher must be
        better. Such a score gets the p-value alone, with no `trials`, no check for look-ahead and none for a
        score that noise hardly moves.
    periods_per_year : float, optional
        What the research annualises by, which only `trials` needs. By default it comes from the dates, and is
        252 if there are none.
    early_stop : bool, default False
        Take every draw, 999 by default, unless the score can no longer be significant. The verdict is the same
        as the full run's.
    sequential : bool, default False
        Stop once the verdict is settled either way, which takes 50 draws for a clear signal. The p-value is
        valid, but never much below `delta`.
    delta : float, default 0.05
        The significance level δ: the chance of calling a score significant when there is nothing to find.
    n_draws : int, optional
        The number of noise markets, at most ten million. By default the run stops once the verdict is clear:
        after 99 if none reaches the score, usually after 39 if there is nothing to find, and at 999 at the
        latest. Give more for a smaller p-value, or for a finer count of `trials`.
    rng : int, Generator or SeedSequence, optional
        The seed of the coins, and of the research's own randomness. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it. By default it is one, or
        what an enclosing `joblib.parallel_config` says.
    checkpoint : path, optional
        A file that keeps finished work, from which the same call resumes or extends the run.
    progress : bool or callable, default False
        True for a bar on standard error, or a function of (done, total).

    Returns
    -------
    MarketTest
        The verdict, the p-value, the real score, the scores on noise and the number of trials.

    Raises
    ------
    InputError
        If a price is not above 0, the prices look like returns or move in fewer than 10 periods, a date repeats
        and no ticker tells its rows apart, options conflict, or the research fails on the real prices.

    See Also
    --------
    audit : Which of a table of backtests are more than luck.
    shuffle_test : The same test for a model's labels. It describes the stopping rules and the seeds.

    Notes
    -----
    **Noise markets** are a wild bootstrap [2]_. Each period has one coin, for all assets. On tails, a return r
    becomes 2μ − r, where μ is the asset's mean. A rise of over 50% becomes a smaller fall, so that prices stay
    positive. One small return is then added to every move, so that the asset ends at its real price. A price
    that is missing or unchanged stays so. A flipped bar is mirrored with its overnight gap, so its high and low
    change places. Where there is an adjusted close, splits and dividends are not flipped. A price that lies
    within its bar, such as VWAP, moves with it. Permuting the returns would not do: it breaks up the spells of
    high and low volatility, from which a rule that targets volatility gains with no skill.

    **Columns** named open, high, low and close, in any letter case, are bars. Four columns in that order need
    no names. On the command line, the research gets the frame that ``read_table(path, features=True)`` gives,
    and a program gets a CSV file with the dates first and one row of names.

    **Trials.** The best of N independent rules has a median t-statistic at which Φ(t)^N = ½. `trials` is the N
    for the research's median on noise, less what the drift gives. To find that part, 15 draws are run again
    with a ten-thousandth less drift. If the score is rounded or erratic, or N is above a trillion, N comes
    instead from 15 markets with no drift, on which no rule can expect a gain. The allowance for drift is
    linear, so N runs high where buy-and-hold has a daily Sharpe ratio above about 0.2.

    **Look-ahead.** No search tries a trillion independent rules, so above that the verdict is withheld. Above
    100 trials, the research is run on up to 150 more markets with no drift. Most of them move in one quarter of
    the history alone. A search's luck is the same there, but a leak earns half as much, which also withholds
    the verdict. A fainter leak flatters the noise as it does the real score, and shows as more `trials` than
    you made.

    **Many assets.** Keeping each asset's drift leaves a faint trend, which adds up over the assets. With 10 or
    more, a significant score must also beat markets whose assets share one drift.

    References
    ----------
    .. [1] Phipson and Smyth (2010). Permutation p-values should never be zero. *Statistical Applications in
       Genetics and Molecular Biology* 9, article 39.
    .. [2] Davidson and Flachaire (2008). The wild bootstrap, tamed at last. *Journal of Econometrics* 146,
       162–169.

    Examples
    --------
    The best of 20 trend rules, on simulated prices that have no trends:

    >>> import numpy as np
    >>> import rademacher as rd
    >>> prices = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, 1000).cumsum())
    >>> def research(prices):
    ...     returns = prices[101:] / prices[100:-1] - 1
    ...     rules = [np.sign(prices[100:-1] - prices[100 - days : -1 - days]) for days in range(5, 101, 5)]
    ...     return max((rule * returns).mean() / (rule * returns).std() for rule in rules) * 252**0.5
    >>> result = rd.market_test(research, prices, n_draws=199, rng=0)
    >>> round(result.score, 2), round(result.noise_mean, 2), result.significant
    (0.41, 0.71, False)
    """
    # These load pandas and numba, which are too large to load at every start.
    from rademacher._questions.market_test.markets import NoiseMarkets
    from rademacher._questions.market_test.prices import Prices
    from rademacher._questions.market_test.research import Research

    run = _engine.Run(rng, n_jobs, progress)
    rule = StoppingRule(
        delta=delta, n_draws=n_draws, early_stop=early_stop, sequential=sequential, fewest=trials.FEWEST_DRAWS
    )
    if not callable(research):
        options.refuse("research", f"a function of the prices that returns a score, not {research!r:.60}.")
    metric, checked = _metric(metric), Prices(prices)
    markets = NoiseMarkets(checked)
    run.resume(
        checkpoint,
        lambda: {"question": "market_test", "data": checked.input_hash, "research": digest(research)},
    )
    process = Research(UserFunction(research), markets, checked.container, run.seed)
    score, notes = process.real_score()
    score, unrepeatable = run.confirm("real score", score, lambda: process.real_score()[0])
    notes = [*checked.notes(), *notes, *unrepeatable]
    found = rule.test(process.on_noise(), score, run)
    found.draws.flags.writeable = False
    if not _engine.repeats(process.on_noise(), found.draws[:, None]):
        notes += attempts.unrepeatable(notes)

    rate = stderr = n_trials = None
    if metric == SHARPE:
        rate = periods_per_year or _periods_per_year(checked, notes)
        stderr = (rate / (checked.n_periods - 1)) ** 0.5
        n_trials = trials.trials(process, found.draws, stderr, run)
    grows = trials.grows_with_history(process, n_trials, run)
    cheats = diagnostics.look_ahead(n_trials, grows_with_history=grows)
    flaw = cheats or diagnostics.no_timing(found, score, stderr)
    if found.is_significant and not flaw and checked.n_assets >= _MANY_ASSETS:
        second = rule.confirm(process.on_new_luck(), score, run)
        flaw = diagnostics.kept_luck(second)
        notes += second.close_calls
    withheld = cheats or (flaw if found.is_significant else None)
    significant = found.is_significant and not withheld
    notes += [
        *([flaw] if flaw else diagnostics.worse_than_noise(found)),
        *(() if cheats else diagnostics.many_trials(n_trials)),
        *diagnostics.doubts(score if rate else None, checked.layout.unexplained, is_significant=significant),
        *found.notes(withheld),
    ]
    result = MarketTest(
        **monte_carlo.fields_of(found, rule, withheld),
        score=score,
        kind="asymptotic",
        trials=n_trials,
        research=process.function.name,
        metric=metric,
        n=checked.n_periods,
        n_assets=checked.n_assets,
        has_bars=any(asset.fullest.count(None) < 3 for asset in checked.assets),
        periods_per_year=rate,
        assumptions=_ASSUMPTIONS,
        seed=run.seed,
        input_hash=checked.input_hash,
        notes=tuple(dict.fromkeys(notes)),
        provenance=_provenance(research, checked),
    )
    return replace(result, _finding=monte_carlo.with_figures(result, result._score_name))


def _metric(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        options.refuse("metric", f"the name of the score that the research returns, not {name!r:.60}.")
    return SHARPE if plain_name(name) in (SHARPE, "sharperatio") else name


def _periods_per_year(prices: "Prices", notes: list[Note]) -> float:
    dates = prices.layout.dates
    if dates is not None and (rate := calendar.periods_per_year(dates)):
        return rate
    message = f"No dates show how many periods make a year, so the count of trials assumes {_TRADING_DAYS:g}"
    notes.append(info("assumed_daily", message + see("periods_per_year")))
    return _TRADING_DAYS


def _provenance(research: Callable[..., float], prices: "Prices") -> provenance.Provenance:
    dates = prices.layout.dates
    span = None if dates is None else (calendar.spelt(dates[0]), calendar.spelt(dates[-1]))
    return replace(provenance.of_models({"research": research}, None, None), dates=span)
