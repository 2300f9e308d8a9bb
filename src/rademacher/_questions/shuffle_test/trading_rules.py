"""Functions that take `y` for returns and trade on it, which a few more calls can show.

Such a function may peek at the return that it is paid. And if it rebuilds prices from `y`, it needs noise for
prices: a shift keeps its edge, and a shuffle loses the spells of high volatility.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, Note, doubt
from rademacher._core.contracts import Reordering
from rademacher._core.messages import words_of
from rademacher._pipelines import attempts, autocorrelation
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import Function
from rademacher._pipelines.rows import Rows, take
from rademacher._questions.monte_carlo import MOST_TRIALS
from rademacher._questions.shuffle_test.risks import Risk
from rademacher.noise import Shuffle

_BEYOND_ANY_SEARCH = math.sqrt(2 * math.log(MOST_TRIALS))  # the best t-statistic of so many tries
_OUTLIERS = (50, 100, 200, 400, 800)  # in lengths of the vector of all the returns
_N_PAIRS = 12
_LAG = 0.05  # of the rows
_KEPT = 0.75  # the correlation of the scores before and after that lag
_MARKET_TEST = " Give it the prices in market_test (the command market), whose noise is made for them."


@dataclass(frozen=True, eq=False)
class Probe:
    function: Function
    rows: Rows
    seed: int

    @classmethod
    def of(cls, pipeline: object, rows: Rows, seed: int) -> "Probe | None":
        """None unless the pipeline is a function, and the labels could be returns."""
        if not isinstance(pipeline, Function) or rows.classify or rows.values.ndim > 1:
            return None
        return (
            cls(pipeline, rows, _engine.real_seed(seed)) if rows.values.min() < 0 < rows.values.max() else None
        )

    def look_ahead(self, draws: FloatArray) -> Note | None:
        """Whether it makes a Sharpe ratio on shuffled returns that no search could.

        The score's units are unknown. But one return that dwarfs all the others has a t-statistic of ±1, so a
        Sharpe ratio is then one standard error, however large that return is. Other scores have no such limit.
        """
        scored, n = draws[np.isfinite(draws)], self.rows.n
        if not len(scored) or scored.mean() <= _BEYOND_ANY_SEARCH * scored.std():
            return None
        (returns,) = self._shuffled(1)
        rows = self.rows.time_order[np.linspace(n / 2, n - 1, len(_OUTLIERS), endpoint=False).astype(int)]
        dwarfed = np.tile(returns, (len(rows), 1))
        dwarfed[np.arange(len(rows)), rows] = np.multiply(_OUTLIERS, np.linalg.norm(returns))
        on_noise, *limits = self._scores([returns, *dwarfed])
        low, error, high = np.sort(np.abs(limits))[1:-1]
        drift = abs(returns.mean()) / returns.std() * math.sqrt(n)  # which buying and holding earns
        if not (high < 2 * low and on_noise > (_BEYOND_ANY_SEARCH + drift) * error):
            return None
        return doubt(
            "look_ahead",
            f"On shuffled returns, where there is nothing to find, the pipeline scores {on_noise:.3g}. That is "
            f"about {on_noise / error:.0f} standard errors, which no search could reach, so it is looking "
            "ahead. Set each position from earlier returns alone, as by lagging the signal one period.",
            "the pipeline is looking ahead",
        )

    def reads_own_past(self, score: float) -> bool:
        """Whether it ignores the features, and scores labels much the same when they are shifted."""
        blind = replace(self, function=self.function.with_features(_scrambled(self.rows.X, self.rows.n)))
        if not math.isclose(blind._scores([self.rows.values])[0], score, rel_tol=1e-9):
            return False
        order, shuffled = self.rows.time_order, self._shuffled(_N_PAIRS)
        shifted = shuffled[:, np.roll(order, math.ceil(_LAG * len(order)))[np.argsort(order)]]
        before, after = self._scores(list(shuffled)), self._scores(list(shifted))
        return bool(np.mean((after - before) ** 2) < (1 - _KEPT) * (before.var() + after.var()))

    def _shuffled(self, count: int) -> FloatArray:
        return self.rows.values[Shuffle().draw(self.seed, 0, count, self.rows.n)]

    def _scores(self, labellings: list[FloatArray]) -> FloatArray:
        """NaN where the function fails."""

        def score(at: int, seed: int) -> float:
            return self.function.score(self.rows.like_y(labellings[at].copy()), self.rows.weights, seed, seed)

        return attempts.on_noise(score, range(len(labellings)), [self.seed] * len(labellings), 1).values[:, 0]


def _scrambled(X: Any, n: int) -> Any:
    """The rows' numbers in another order. A frame keeps its index, dates and names in place."""
    (order,) = Shuffle().draw(0, 0, 1, n)
    if not hasattr(X, "iloc"):
        return take(X, order)
    moved = X.take(order).set_axis(X.index)
    for at, kind in enumerate(X.dtypes if X.ndim > 1 else ()):
        if kind.kind not in "biuf":
            moved.isetitem(at, X.iloc[:, at].array)
    return moved


def with_caveat(risk: Risk) -> Risk:
    """A function that reads the features may rebuild prices as well, which no probe can tell."""
    if (note := risk.note).code != "autocorrelated_target":
        return risk
    caveat = " If the function rebuilds prices from y, shifts would keep its edge." + _MARKET_TEST
    return replace(risk, note=doubt(note.code, words_of(note) + caveat, note.brief))


def risk_of_own_past(relabeller: Relabeller) -> Risk:
    brief = "the pipeline works from y's own past, which is a job for market_test"
    start = "The score comes from the order of y alone, as when prices are rebuilt from returns. "
    rows = relabeller.rows
    if relabeller.unit == "period":
        problem = "This noise keeps that order, and with it any edge, so it can show none."
        return Risk(doubt("own_past", start + problem + _MARKET_TEST, brief), is_fatal=True)
    sizes = np.unique(abs(rows.values - rows.values.mean()), return_inverse=True)[1]
    clusters = isinstance(relabeller.noise, Reordering) and autocorrelation.are_related(
        replace(rows, codes=sizes)
    )
    problem = "Shuffles lose any spells of high volatility, which can make them too easy to beat."
    return Risk(doubt("own_past", start + problem + _MARKET_TEST, brief), is_fatal=clusters)
