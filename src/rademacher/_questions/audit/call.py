"""How much of the best of many backtests is luck, and which of them are real?"""

from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import InputError
from rademacher._core.digests import digest
from rademacher._core.messages import words_of
from rademacher._core.types import Backtests, Cells, Factors, Series
from rademacher._inference.borderline import draw_count
from rademacher._inference.max_t import METHOD
from rademacher._questions.audit import mismatches
from rademacher._questions.audit.anytime import at_every_look
from rademacher._questions.audit.assembly import as_result
from rademacher._questions.audit.options import OPTIONS
from rademacher._questions.audit.other_methods import other_methods
from rademacher._questions.audit.result import Audit, Control, Metric
from rademacher._questions.audit.returns import Given, Returns, tables_in
from rademacher._questions.audit.review import review
from rademacher._questions.audit.settings import Settings
from rademacher._questions.audit.significance import significance_of
from rademacher._questions.audit.strategies import Strategies
from rademacher._results.call_options import with_options

_METHOD = f"{METHOD}, scaled"  # in a checkpoint


@with_options(OPTIONS)
def audit(
    returns: Backtests,
    *,
    benchmark: Series | None = None,
    risk_free: Series | None = None,
    hedge: bool = False,
    factors: Factors | None = None,
    levels: bool | None = None,
    cash_flows: Series | None = None,
    cumulative: bool = False,
    turnover: Series | None = None,
    costs: Series | None = None,
    control: Control = "fwer",
    metric: Metric = "sharpe",
    periods_per_year: float | None = None,
    block: int | None = None,
    trials: float | None = None,
    anytime: bool = False,
    compare: bool = False,
    not_na: Cells = (),
    delta: float = 0.05,
    n_draws: int | None = None,
    rng: _engine.Seed = None,
    n_jobs: int | None = None,
    checkpoint: _engine.CheckpointPath = None,
    progress: _engine.Progress = False,
) -> Audit:
    """Find which of many backtests beat zero, a benchmark or factors by more than the search explains.

    This is multiple testing of whether each strategy's mean excess return is above zero. Its evidence is a
    Newey–West t [1]_. The null distribution comes from a block bootstrap of all the strategies, with their
    means taken out, as in White's reality check [2]_. Romano and Wolf's step-down [3]_ then limits the
    family-wise error rate, or Benjamini and Hochberg's step-up [4]_ the false discovery rate. A strategy that
    passes is a *survivor*. The error rates are asymptotic: they are approximate in a history of finite length.

    Parameters
    ----------
    returns : table, path, or list or dict of them
        One row a period and one column for every strategy that was tried, with NaN where it has no return.
        Each keeps its own history. Labels such as ``20200131`` and ``31.01.2020`` are read as dates.
        A folder, or several files or frames, count as one search. Each is read as it would be alone. A folder
        is searched at any depth, and a ``.txt`` file in it counts only if it is a dated table. Columns
        whose returns agree wherever they overlap are one strategy, with their histories joined. They must share
        half of the later history or, under one name, five returns other than zero. Different strategies of one
        name become ``"name (file)"``. With `levels`, a table of returns may stand among the equity curves.
    benchmark : series, str or float, optional
        What to beat, in the returns' units: a series, the name of a column of `returns`, one period's return,
        or a yearly rate such as ``"5%"``. A series is matched by date, by month if it is monthly, and by
        instant across time zones.
    risk_free : series, str or float, optional
        The return on cash, given in the same ways. Against a benchmark it affects the test only with `hedge`,
        or for a difference of Sharpe ratios.
    hedge : bool, default False
        Subtract each strategy's own beta times the benchmark, and so test its alpha.
    factors : table, str or list of str, optional
        The returns of up to 50 factors, or the names of their columns in `returns`. Each strategy's alpha
        against them is tested. A benchmark is subtracted first or, with `hedge`, is one more factor. A column
        ``RF`` is the risk-free rate unless `risk_free` is given. A table with ``Mkt-RF`` is rescaled between
        percent and decimals to suit the returns. No other is, as its units change only the betas.
    levels : bool, optional
        True if the strategies and the benchmark are equity curves, and False if they are returns. By default
        they are returns, and are refused if they look like levels. A return is the change since that
        strategy's last level. The benchmark is compounded over the same days, and rates and factors are added
        up over them. A number is charged for each row that the return spans, and a yearly rate for its time.
    cash_flows : series, table, str or float, optional
        With `levels`, the money paid in at each period's end, or taken out if negative. Returns are then
        time-weighted. Give a column's name, a dated ledger of the days with a flow, a table with a column for
        each strategy that had any, or one amount a period, such as 0. A blank in a column is no flow. A single
        series applies to every strategy, unless it bears the name of one.
    cumulative : bool, default False
        The strategies and the benchmark are running totals of profit, to be differenced. With `levels`, it is
        `cash_flows` that are running totals.
    turnover : table, series, str or float, optional
        The share of capital traded in each period, purchases and sales added up, such as
        ``positions.diff().abs()``. Give a table with a column for each strategy, one series or one number for
        them all, or a mapping of each strategy's name to its average. It adds each one's `break_even_cost`.
    costs : table, series, str or float, optional
        The cost of one unit of `turnover`, in the returns' units and given in the same ways. For returns in
        decimals, 0.001 is 10 basis points. Every result is then net of `costs` times `turnover`. The benchmark
        pays nothing.
    control : {"fwer", "fdr"}, default "fwer"
        What `delta` limits. The family-wise error rate is the chance that any survivor is false. The false
        discovery rate is the share of the survivors that are false, on average.
    metric : {"sharpe", "sharpe_difference", "mean", "ic"}, default "sharpe"
        The score to show: the Sharpe ratio, the mean return, or the mean of a table of information
        coefficients. The p-values are the same for those three. Against a benchmark, ``"sharpe"`` is the
        information ratio: the mean lead over its standard deviation. ``"sharpe_difference"`` is another test,
        of whether a strategy's Sharpe ratio is higher than the benchmark's over the same periods [9]_.
    periods_per_year : float, optional
        For annualising scores and for yearly rates. By default it comes from each strategy's dates, and the
        days of the week that it keeps. Without dates nothing is annualised. If the dates contradict it, the
        verdict says so.
    block : int, optional
        The periods in a block of the bootstrap, for all strategies. Nothing is added for dependence that
        outlasts it, and if a survivor rests on that there is no verdict. By default each strategy's block
        suits its own serial dependence.
    trials : float, optional
        If the table holds only some of what was tried: how many independent tries the whole search was worth,
        those in the table included. Give the `trials` of a `market_test`, or else the number tried, which errs
        towards caution if they are related. The missing ones are taken to resemble those kept in length, skew
        and correlation. Every claim allows for them, except for SPA and the probability of overfitting, which
        say so. There is no `optimism`. Leave it out if nothing is missing.
    anytime : bool, default False
        Make claims that hold however often you look as rows arrive. The chance of any false survivor, over all
        looks, is then at most `delta`, asymptotically. The verdict says whether to stop or go on. It takes no
        draws and keeps no state. Strategies may start later. If some will be added with their past returns,
        give as `trials` the most that there will be. It rules out `compare` and the false discovery rate.
    compare : bool, default False
        Add the Rademacher Anti-Serum [5]_, the deflated Sharpe ratio [6]_, the test of superior predictive
        ability [7]_ and the probability of backtest overfitting [8]_. They do not change the verdict.
    not_na : float or list of float, optional
        Numbers to keep that would otherwise be read as codes for missing, such as -999.
    delta : float, default 0.05
        The error rate that `control` names.
    n_draws : int, optional
        The exact number of resamples. By default there are 1,999, or more if a small `delta` needs them, and
        they are doubled up to five times while another seed could change the survivors.
    rng : int, Generator or SeedSequence, optional
        The seed of the resamples. By default it is new.
    n_jobs : int, optional
        The number of workers, or -1 for every core. The result does not depend on it.
    checkpoint : path, optional
        A file that keeps finished work, from which the same call resumes.
    progress : bool or callable, default False
        True for a bar, or a function of (done, total).

    Returns
    -------
    Audit
        The survivors, and each strategy's score, lower limit and adjusted p-value.

    Raises
    ------
    InputError
        If options conflict, there are fewer than 10 periods, no strategy can be tested, or most are so
        autocorrelated that they look like running totals. Also in these cases, where it would have to guess.

        - The dates do not tell day from month. Convert them with ``pandas.to_datetime``.
        - The rows of levels are numbered downwards. Give dates, or put the oldest first.
        - A benchmark or rate lacks a period, or the factors lack one within their span. Extend the series, or
          cut the returns.
        - Such a series has shorter periods, or has returns in the gaps before over 2% of the periods, such as
          weekends. Compound it first, or give levels. The audit cannot be sure of its units, so it never
          compounds such returns itself.
        - A yearly rate comes with no dates, or with returns that look like percent. Give `periods_per_year`,
          or the rate for one period.
        - A benchmark's levels are more than 4 days from the strategies'. Give levels on the same dates.
        - The turnover or the costs lack a strategy, or a period in which it has a return. Write 0 for no trade.
        - Several tables differ in frequency, only some have dates, or some are in percent and the rest in
          decimals while a benchmark, a rate or a cost is taken off. Convert them, or audit them apart.
        - A factor is constant, or is a combination of the others. Leave it out.

    Notes
    -----
    With ``control="fdr"``, few similar strategies can give fewer survivors than by default. If they are
    strongly correlated, one table's share of false survivors can be far above the average.

    A trade within a gap in a history is charged to the return that follows. Each strategy is regressed on the
    factors over its own history, and the test allows for the error in its betas.

    References
    ----------
    .. [1] Newey and West (1987). A simple, positive semi-definite, heteroskedasticity and autocorrelation
       consistent covariance matrix. *Econometrica* 55, 703–708.
    .. [2] White (2000). A reality check for data snooping. *Econometrica* 68, 1097–1126.
    .. [3] Romano and Wolf (2005). Stepwise multiple testing as formalized data snooping. *Econometrica* 73.
    .. [4] Benjamini and Hochberg (1995). Controlling the false discovery rate. *Journal of the Royal
       Statistical Society B* 57, 289–300.
    .. [5] Paleologo (2025). *The Elements of Quantitative Investing*, chapter 8. Wiley.
    .. [6] Bailey and López de Prado (2014). The deflated Sharpe ratio: correcting for selection bias, backtest
       overfitting, and non-normality. *Journal of Portfolio Management* 40(5), 94–107.
    .. [7] Hansen (2005). A test for superior predictive ability. *Journal of Business & Economic Statistics*
       23(4).
    .. [8] Bailey, Borwein, López de Prado and Zhu (2017). The probability of backtest overfitting. *Journal of
       Computational Finance* 20(4), 39–69.
    .. [9] Ledoit and Wolf (2008). Robust performance hypothesis testing with the Sharpe ratio. *Journal of
       Empirical Finance* 15, 850–859.

    Examples
    --------
    Of 200 strategies, only one has a true edge. Tested one by one, more would pass.

    >>> import numpy as np
    >>> import rademacher as rd
    >>> returns = np.random.default_rng(0).normal(0, 0.01, size=(1000, 200))
    >>> returns[:, 7] += 0.002
    >>> result = rd.audit(returns, periods_per_year=252, rng=0)
    >>> result.survivors
    ('7',)
    >>> int((result.table["p_raw"] < 0.05).sum())
    11

    A rising market lifts them all, but still only one has an alpha.

    >>> market = np.random.default_rng(1).normal(0.003, 0.01, size=(1000, 1))
    >>> len(rd.audit(returns + market, rng=0).survivors)
    200
    >>> rd.audit(returns + market, factors=market, risk_free=0, rng=0).survivors
    ('7',)
    """
    run = _engine.Run(rng, n_jobs, progress)
    count = draw_count(n_draws, delta)
    settings = Settings(
        metric=metric,
        control=control,
        delta=delta,
        trials=trials,
        anytime=anytime,
        compare=compare,
        block_was_given=block is not None,
    )
    settings.check(has_turnover=turnover is not None)
    given = Given(
        benchmark=benchmark,
        risk_free=risk_free,
        factors=factors,
        cash_flows=cash_flows,
        turnover=turnover,
        costs=costs,
        hedge=hedge,
        compares_ratios=metric == "sharpe_difference",
        levels=levels,
        cumulative=cumulative,
        periods_per_year=periods_per_year,
        not_na=not_na,
    )

    strategies = _strategies(_returns(returns, given, metric), block, metric)
    if anytime:
        found = at_every_look(strategies, settings)
    else:
        _resume(run, checkpoint, strategies, settings)
        found = significance_of(strategies, settings, count, run)
    reviewed = review(strategies, found, settings)
    has_others = compare and not reviewed.withheld
    others = other_methods(strategies, found.noise_best, settings, count.first, run) if has_others else None
    return as_result(strategies, reviewed, others, settings, run)


def _returns(data: Any, given: Given, metric: Metric) -> Returns:
    data, tables = tables_in(data, given)
    if not tables:
        return Returns(data, given)
    from rademacher._questions.audit.family.joining import joined

    return joined(data, tables, given, shows_means=metric in ("mean", "ic"))


def _strategies(returns: Returns, block: int | None, metric: Metric) -> Strategies:
    try:
        return Strategies.of(returns, block, is_ratio=metric == "sharpe")
    except InputError as error:
        # A rate in other units swamps the returns, which then look like the rate.
        for note in mismatches.notes(returns, np.zeros(len(returns.names), np.bool_)):
            if error.code == "unsupported" and note.code.endswith("_units") and note.severity == "doubt":
                raise InputError(words_of(note), code="mismatch") from None
        raise


def _resume(run: _engine.Run, path: _engine.CheckpointPath, strategies: Strategies, settings: Settings) -> None:
    if path is None:
        return
    recorded = {
        "question": "audit",
        "data": strategies.returns.input_hash,
        "metric": settings.metric,
        "hedge": str(strategies.returns.given.hedge),
        "blocks or calendars": digest(
            not settings.block_was_given, strategies.blocks, strategies.relative_rates()
        ),
    }
    recorded |= {} if settings.control == "fwer" else {"control": settings.control}
    run.resume(path, lambda: recorded, _METHOD, lambda changed: "block" in changed)  # as the first method had
