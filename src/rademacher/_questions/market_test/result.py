"""The result of `market_test`."""

from dataclasses import dataclass

from rademacher._questions.monte_carlo import MonteCarloTest
from rademacher._results import consistency
from rademacher._results.consistency import Rules

SHARPE = "sharpe"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MarketTest(MonteCarloTest):
    """A research process's real score beside its scores on noise markets. `market_test` makes it.

    A *draw* is one noise market. It *reaches* the real score if the research scores at least as well on it,
    allowing for rounding, or fails.

    Its figure for `plot` is ``"noise"``: the null distribution, with the real score and the hurdle.

    Attributes
    ----------
    verdict : str
        The answer in words: significant, not significant, inconclusive or no verdict. It names the score, with
        its figures and any doubts.
    significant : bool
        Whether `p_value` is at most `delta`. It is False if the verdict is withheld.
    withheld : bool
        Whether nothing is claimed, as when the research looks ahead. A note says why.
    p_value : float
        (1 + `n_reached`)/(1 + `n_draws`), if `n_draws` was given or no draw reached the score. Otherwise it
        allows for when the run stopped, as `shuffle_test` describes.
    kind : {"asymptotic"}
        The kind of number that the p-value is, since the drift is estimated.
    p_interval : (float, float)
        A 1 − `delta` interval for the p-value that endless draws would give. It is only rough if the run
        stopped early.
    resolution : float
        The smallest p-value that this run could have given.
    score : float
        Exact: what the research returns for the real prices.
    trials : float or None
        An estimate: the number of independent rules, each tried on the whole history, whose best would score
        as well on noise as the research does, apart from what the drift gives. It is from 1 to 1e300. It is
        None for another `metric`, or if every draw failed.
    draws : array
        The null distribution: the score on each draw, or NaN where one failed.
    noise_mean : float
        Sampled: the mean of the draws that did not fail. Beating it shows nothing.
    hurdle : float
        Sampled: the critical value, which a score must exceed to be significant among these draws. It is
        infinite if there are too few draws, or too many failed.
    n_draws, n_reached, n_failed : int
        The draws that were taken, those that reached the score, and those on which the research raised or
        returned no finite number.
    adaptive, sequential : bool
        Whether the default rule chose the number of draws, and whether the test was sequential.
    stopped_early, extended : bool
        Whether a rule ended the run before its cap, and whether it went on past the draws that a clear signal
        takes, because the p-value was near `delta`.
    assumptions : tuple of str
        What the p-value needs and the library cannot check.
    research, metric : str
        The names of the research and of its score, which is ``"sharpe"`` for an annualised Sharpe ratio.
    n, n_assets : int
        The numbers of periods and of assets.
    has_bars : bool
        Whether the prices have opens, highs or lows.
    periods_per_year : float or None
        What `trials` takes the Sharpe ratio to be annualised by. It is None for another `metric`.
    delta : float
        The significance level.
    seed : int
        Give it as `rng` to repeat the run.
    input_hash : str
        A fingerprint of the prices.

    Notes
    -----
    These codes of notes withhold the verdict.

    `look_ahead`
        `trials` is above a trillion, or the score on noise grows with the history. The research uses prices
        from the future, or is fitted to the periods that it is scored on. Its p-value then says nothing about
        a strategy that could be traded.
    `kept_luck`
        Among 10 assets or more, the score does not beat markets whose assets share one drift.
    `no_timing`
        The score is nearly the same on noise, as that of buy-and-hold is. If it would not be significant
        anyway, this is only a doubt.

    These are the other codes, beside those of `read_table`.

    `many_trials`
        `trials` is above a million, with no other sign of look-ahead.
    `unchanged_columns`
        Some columns of numbers are no prices, and are the same in every market.
    `no_profit`
        The Sharpe ratio is significant, and not above 0.
    `worse_than_noise`
        Nearly every draw beat the real score.
    `bars`, `invalid_bars`, `prices_as_floats`
        Columns with other names were taken for bars, some real bars are not valid, or prices that were whole
        numbers reach the research as floats.
    `assumed_daily`
        With no dates, `trials` assumes 252 periods a year.
    `close_call`, `resolution`
        Another seed could change the verdict, or the number of draws limits how small the p-value can be.
    `failed_draws`, `pipeline_warning`, `unrepeatable`
        The research raised, warned, or gave two scores for one seed.

    Examples
    --------
    A rule that holds each day's return if it is a gain:

    >>> import numpy as np
    >>> import rademacher as rd
    >>> prices = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, 1000).cumsum())
    >>> def peeking(prices):
    ...     earned = np.maximum(prices[1:] / prices[:-1] - 1, 0)
    ...     return earned.mean() / earned.std() * 252**0.5
    >>> result = rd.market_test(peeking, prices, n_draws=99, rng=0)
    >>> result.significant, result.withheld, result.trials > 1e12
    (False, True, True)
    """

    question = "market_test"

    trials: float | None
    research: str
    metric: str
    n_assets: int
    has_bars: bool
    periods_per_year: float | None

    @property
    def _score_name(self) -> str:
        return "best annualised Sharpe ratio" if self.metric == SHARPE else self.metric

    def _rules(self) -> Rules:
        yield from super()._rules()
        yield from consistency.finite(self, "trials", "periods_per_year")
        yield self.trials is None or self.trials >= 1, "trials is below 1"
