"""The result of `audit`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.phrases import quoted
from rademacher._display.figures.narrowing import Path
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import ResultWithVerdict

if TYPE_CHECKING:
    import pandas as pd


Metric = Literal["sharpe", "sharpe_difference", "mean", "ic"]
Control = Literal["fwer", "fdr"]


def spelt_trials(trials: float) -> str:
    return f"{trials:,.0f}" if 100 <= trials < 1e12 else f"{trials:.3g}"


@dataclass(frozen=True, kw_only=True)
class AntiSerum:
    """`lower` is `sharpe` less the three terms. All five are in the audit's display units."""

    sharpe: float
    search: float
    estimation: float
    union: float
    lower: float


@dataclass(frozen=True, kw_only=True)
class OtherMethods:
    """`strategy` has the highest Sharpe ratio. The Anti-Serum and the deflated Sharpe ratio are about it."""

    strategy: str
    anti_serum: AntiSerum
    deflated_sharpe: float
    spa_p_value: float
    overfitting: float
    n_splits: int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Audit(ResultWithVerdict):
    """Which of many strategies beat what noise makes of as many tries. `audit` makes it.

    A *score* is the `metric` of a strategy's excess return, which is what is left once the benchmark, the
    risk-free rate or the factors are taken out. Against a benchmark, its Sharpe ratio is called the information
    ratio. With ``metric="sharpe_difference"`` the score is the strategy's Sharpe ratio less the benchmark's.
    Sharpe ratios and means are annualised if `periods_per_year` is known, and so is every figure in their
    units. No figure is a forecast.

    Its figures for `plot` are ``"noise"``: the best that the search finds with no edge, and ``"candidates"``.
    With `anytime`, ``"looks"`` stands in place of the first. With no verdict it has only ``"scores"``.

    Attributes
    ----------
    verdict : str
        The finding in words, with any doubt that could change it.
    survivors : tuple of str
        Asymptotic: the strategies with an adjusted p-value of at most `delta`, strongest first.
    withheld : bool
        Whether there is no verdict, for the reason that `verdict` gives. Then nothing survives, the p-values
        are 1, the hurdles and limits are infinite, and there is no t, `optimism` or `compare`.
    faded : dict
        Asymptotic: the survivors whose score has fallen by more than chance explains, each with its recent
        score. That is over the periods since the likeliest date of the fall, so it errs on the low side.
    ideas : tuple of tuple of str
        Exact: the survivors in groups. Each starts with its strongest member, with which the others have a
        correlation of 0.71 or more.
    best : str
        The strategy with the strongest evidence. It need not have the highest score.
    score : float
        Exact: the score of `best` on its own history.
    optimism : float or None
        An estimate: the selection bias in `score`, from picking `best` as the winner. An edge that fades loses
        more than this. None with `trials` or `anytime`, if the verdict is withheld, or if it was saved without.
    hurdle, p_value : float
        Asymptotic: the score that `best` had to exceed, and its adjusted p-value.
    benchmark_score : float or None
        Exact: the benchmark's own Sharpe ratio or mean on all the periods, net of any risk-free rate. None if
        there is no benchmark, or for the Sharpe ratio of a constant one.
    net_of_costs : bool
        Whether `costs` were taken off the returns.
    trials : float or None
        The tries of the whole search, if they were given.
    anytime : bool
        Whether the claims hold at every look. Then there are no `draws`, `n_draws` is 0, and `noise_best` and
        `effective_trials` are NaN.
    stop : bool or None
        With `anytime` and a verdict: whether anything survives, so that more rows are needless for it.
    rows_needed : float or None
        An estimate, beside `stop`: the least of the table's column of that name.
    table : DataFrame
        A row for each strategy, in the input's order. Its columns are under Notes.
    draws : array
        Sampled: the null distribution. It has the strongest evidence in each resample of noise, as the score
        that `best` would need to match it. With `trials` they are raised to those of the whole search.
    noise_best : float
        Sampled: the highest score that noise reaches, on average. For Sharpe ratios it is the Rademacher
        complexity of the standardised returns, with one sign a block. Short histories raise it, so it can
        exceed the hurdle of a long one. With `trials` it is an estimate, for the whole search.
    effective_trials : float
        An estimate: how many independent strategies would be as lucky as those tested, or `trials` if more.
    compare : record or None
        With ``compare=True``, what four other methods find. Its fields are under Notes.
    kind : {"asymptotic"}
        The kind of number that the verdict rests on.
    against : str
        What the strategies had to beat, in words.
    metric : {"sharpe", "sharpe_difference", "mean", "ic"}
        What a score is.
    control : {"fwer", "fdr"}
        Whether `delta` is the family-wise error rate or the false discovery rate.
    delta : float
        That error rate.
    periods_per_year : float or None
        The periods in a year of `best`. None if nothing is annualised.
    block : int
        The periods in a block of `best`.
    n, n_tested, n_draws : int
        The periods, the strategies that were not set aside, and the resamples.
    assumptions : tuple of str
        What the verdict takes for granted.
    seed : int or None
        Give it as `rng` to repeat the run. None with `anytime`.
    input_hash : str
        A fingerprint of the returns, and of what they were measured against.

    Notes
    -----
    **The columns of the table.** A strategy that was set aside has NaN for its limit, hurdle, t and p-values.

    `n`
        The periods in which the strategy has a return.
    `sharpe`, `sharpe_difference`, `mean` or `ic`
        Exact: its score over them. With `factors` or `hedge`, the Sharpe ratio is the alpha over the standard
        deviation of the residuals.
    `lower`
        Asymptotic: a lower limit on its true score in these periods, at the volatility that they had. It is not
        about the long run or the future. All the limits hold at once with chance 1 − `delta`. With
        ``control="fdr"``, about `delta` of the survivors' limits may be too high.
    `hurdle`
        Asymptotic: a score above this survives, and has a lower limit above zero. One just below can survive
        too, by the step-down.
    `p_adjusted`
        Asymptotic: its p-value after allowing for the search. With ``control="fdr"`` it is a q-value, the
        least false discovery rate at which the strategy survives.
    `t`, `p_raw`
        Its Newey–West t, and Student's one-sided p-value for that. They allow for serial dependence, but not
        for skew or for the search. Unless `block` is given they allow for faint drift too, and are those of the
        record with its best spells capped if that is stronger.
    `block`
        Its own block, in periods.
    `alpha`, `beta_NAME`
        Exact, with `factors` or `hedge`: its annualised alpha, and its beta on each factor or on ``benchmark``.
    `sharpe`, `benchmark_sharpe`
        Exact, beside `sharpe_difference`: its own Sharpe ratio, and the benchmark's over the same periods.
    `break_even_cost`
        Exact, with `turnover`: the cost of one unit of turnover at which its score would be zero, in the
        returns' units. It stops surviving at a lower cost. NaN if its score is not above zero before costs.
    `rows_needed`
        An estimate, with `anytime`: the further periods after which it would survive if its score stayed as it
        is. It is 0 for a survivor, and infinite for a score that is not above zero.
    `periods_per_year`
        Its own, if the strategies' calendars differ.

    **The fields of compare.**

    `strategy`
        The one with the highest Sharpe ratio. The next two fields are about it.
    `anti_serum`
        An estimate: the Rademacher Anti-Serum, as a record. Its `lower` is `sharpe` less three terms. For N
        strategies and T periods, `search` is twice `noise_best`, `estimation` is 3√(2 ln(2/δ)/T) and `union` is
        √(2 ln(2N/δ)/T), each annualised like the score. Restatements of it differ on these constants.
    `deflated_sharpe`
        An estimate: the deflated Sharpe ratio. It is a confidence from 0 to 1, so high is good.
    `spa_p_value`
        Asymptotic: the consistent p-value of Hansen's test that no strategy is superior. It comes from a
        stationary bootstrap that is studentised in each resample, as in arch 9.
    `overfitting`, `n_splits`
        Exact: the probability of backtest overfitting, and the number of splits that it is counted over. The
        history is cut into at most 16 slices, which are split in half in every way. It is the share of splits
        in which one half's winner is below the median in the other. NaN if there is nothing to rank.

    **The codes of its notes.** Those about reading a table are listed under `read_table`. These say that a
    strategy was set aside untested.

    `constant`
        Its excess return is the same in every block.
    `too_few_blocks`
        Fewer than 10 blocks hold a return other than zero, or its periods do not outnumber the factors by at
        least 10.
    `longer_periods`
        Most of its returns are more than a row apart, like monthly ones in a daily table.
    `too_persistent`
        Its lag-1 autocorrelation leaves it worth fewer than 14 independent periods, or than an eighth of a
        history under 112. If most of the strategies within a factor of two of that limit fail it, all of them
        are set aside.

    These are about the inputs. The checks of units go by usual sizes, so they can miss a mistake.

    `benchmark_units`, `factor_units`
        The series varies at least 10 times more or less than the typical strategy. A benchmark is also
        compared with each survivor, and a constant one is judged as a risk-free rate is.
    `risk_free_units`
        The returns look like percent (a mean or volatility above 1.5 a year) and the rate like decimals (under
        0.25 a year), or the rate is large beside the returns.
    `costs_units`
        The costs are under one basis point and the returns look like percent, or are 5% or more in decimals.
    `factors_rescaled`, `returns_units`
        Factors with ``Mkt-RF`` were put in the returns' units, or those could be either percent or decimals.
    `benchmark_shifted`, `factor_shifted`
        The strategies move far more with the benchmark, or the first factor, of the period before or after.
        If that is left in their alphas, the verdict is withheld.
    `stated_frequency`
        The dates show over 1.1 times more or fewer periods a year than `periods_per_year`.
    `returns_in_gaps`, `unmatched_dates`, `matched_by_position`, `factors_span`
        A series moves on days that a strategy skips, has rows that match no date, or was matched without
        dates, or the factors cover only part of the periods.
    `no_risk_free`, `factors_rate`, `risk_free_unused`, `yearly_rate`
        Alphas or differences of Sharpe ratios were tested with no risk-free rate, the factors' ``RF`` was used,
        the rate cancels against the benchmark, or a yearly rate was turned into one for a period.
    `no_cash_flows`, `cash_flows_sign`, `gaps_in_levels`
        Deposits would count as returns, the levels move against the cash flows, or a return spans a gap.
        The second withholds the verdict.
    `ruined`
        A level fell to zero or below, other than by a withdrawal. Its history ends with a loss of 100%. It
        counts as a try, and cannot survive.
    `several_tables`, `repeated_names`, `other_files`, `levels_converted`
        How many of several tables' columns are distinct, which names had their table added, which files of a
        folder were passed over, and which tables held equity curves among others of returns.
    `not_returns`
        A column never loses, as scores, counts and rates of interest do not.

    These are about the evidence.

    `few_periods`, `short_block`, `short_history`
        P-values may be too small. Every history is under 100 periods, a given block misses over a fifth as
        much of a mean's variance as it shows, or a chosen block misses more than it shows. The verdict is
        withheld if a survivor rests on what a given block misses, or on what most chosen ones do.
    `ragged`, `shared_dependence`
        The histories differ in length, or slow dependence raised the typical variance by over a fifth.
    `high_hurdle`
        Strategies whose risk is a few crashes face a higher hurdle, and so do those that resemble them.
    `faded`
        Some survivors are in `faded`.
    `market_exposure`
        Most survivors are mainly one common factor, or extra beta on the benchmark.
    `higher_sharpe`
        A strategy that does not survive has a higher Sharpe ratio than the benchmark, through lower risk.
    `uncertain_volatility`
        Some lower limits rest on this period's volatility, and may be far above the long-run Sharpe ratio.
    `close_call`, `resolution`
        The strategies that it names are borderline, as another seed could change whether they survive. Or no
        draw reached `best`.
    `missing_trials`
        What allows for `trials`, and what does not.
    `new_series`
        The checkpoint's draws came from an earlier method, so the audit drew afresh.

    Examples
    --------
    >>> import numpy as np
    >>> import rademacher as rd
    >>> returns = np.random.default_rng(0).normal(0, 0.01, size=(1000, 200))
    >>> returns[:, 7] += 0.002
    >>> result = rd.audit(returns, periods_per_year=252, rng=0)
    >>> result.best, round(result.score, 2), result.p_value
    ('7', 2.94, 0.0005)
    >>> result.table.loc[["7", "8"], ["sharpe", "lower", "hurdle"]].round(2).rename_axis(None)
       sharpe  lower  hurdle
    7    2.94   1.15    1.78
    8   -0.10  -2.04    1.93
    """

    question = "audit"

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
    seed: int | None
    input_hash: str
    draws: FloatArray
    control: Control = "fwer"
    optimism: float | None = None
    ideas: tuple[tuple[str, ...], ...] = ()
    benchmark_score: float | None = None
    faded: dict[str, float] = field(default_factory=dict)
    net_of_costs: bool = False
    trials: float | None = None
    anytime: bool = False
    stop: bool | None = None
    rows_needed: float | None = None
    _path: Path | None = None

    def _whole_table(self) -> "pd.DataFrame":
        return self._with_recent().assign(survives=self.table.index.isin(self.survivors))

    def _with_recent(self) -> "pd.DataFrame":
        return self.table.assign(recent=self.table.index.map(self.faded)) if self.faded else self.table

    def _rules(self) -> Rules:
        table = self.table
        yield from consistency.numeric_columns(table, ("n", self.metric, "lower", "hurdle", "p_adjusted"))
        optional = table.columns.intersection(["t", "alpha", "sharpe", "break_even_cost", "rows_needed"])
        yield from consistency.numeric_columns(table, tuple(optional))
        yield from consistency.in_table(self, "best", "survivors")
        yield from consistency.best_score(self, self.metric)
        yield from consistency.finite(
            self, "p_value", "periods_per_year", "optimism", "benchmark_score", "trials"
        )
        yield from consistency.probabilities(self, "p_value")
        yield from consistency.probabilities(table, "p_adjusted")
        tested = table[table["p_adjusted"].notna()]
        yield len(tested) == self.n_tested, f"n_tested is {self.n_tested:,}, and its table has {len(tested):,}"
        for name in (self.best, *self.survivors):
            yield name in tested.index, f"{quoted(name)} is best or survives, and has no p-value"
        yield np.isfinite(tested[self.metric]).all(), "a strategy that was tested has no score"
        yield table["n"].between(0, self.n).all(), "a strategy's number of periods is not within n"
        yield 1 <= self.block < consistency.MOST_COUNTED, f"block cannot be {quoted(self.block)}"
        yield not (self.withheld and self.survivors), "its verdict is withheld, and it has survivors"
        yield self.faded.keys() <= set(self.survivors), "a strategy that has faded is no survivor"
        yield self._path is None or self._path.is_whole, "its path lacks a strategy or a look"
        yield self.anytime or len(self.draws), "it has no draws"
        if self.ideas:
            members = sorted(name for idea in self.ideas for name in idea)
            yield all(self.ideas) and members == sorted(self.survivors), "ideas and survivors disagree"
        yield self.control == "fwer" or "t" in table, "its table lacks the column 't'"
        if others := self.compare:
            yield (
                others.strategy in table.index,
                f"{quoted(others.strategy)} is compared, and is not in its table",
            )
            yield from consistency.probabilities(others, "spa_p_value", "deflated_sharpe", "overfitting")
