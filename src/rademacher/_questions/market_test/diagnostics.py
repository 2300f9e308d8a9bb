"""What a market test's scores say about the research itself."""

from collections.abc import Iterator

import numpy as np

from rademacher._core import Note, doubt, option
from rademacher._core.phrases import listed
from rademacher._pipelines.stopping import Outcome
from rademacher._questions.monte_carlo import MOST_TRIALS

# Of a standard error. Flips change a holding's skew, and with it its Sharpe ratio by less than this.
_NEGLIGIBLE = 0.25
_MANY_TRIALS = 1e6
_CAUSES = (
    "If a position uses the return that it earns, or a later price, delay its signal. If a model, or a rule "
    "for each of many assets, is fitted to the periods that it is scored on, score it on later ones. If the "
    "score is no annualised Sharpe ratio of the whole history, name it with " + option("metric") + "."
)


def look_ahead(trials: float | None, *, grows_with_history: bool) -> Note | None:
    """The reason to withhold the verdict."""
    if grows_with_history:
        sign = "the research gains period after period, where the luck of a search would thin out. "
    elif trials is not None and trials > MOST_TRIALS:
        sign = "the research beats the best of a trillion rules. "
    else:
        return None
    return doubt(
        "look_ahead",
        "On prices that cannot be predicted, " + sign + _CAUSES,
        "the research is looking ahead. It scores on noise what no search could without look-ahead",
    )


def kept_luck(second: Outcome) -> Note | None:
    """`second` is the test on markets in which the coins say which assets lead."""
    if second.is_significant:
        return None
    return doubt(
        "kept_luck",
        "Noise markets keep each asset's own drift, which leaves a faint trend that adds up over many assets "
        "and makes reversal look good. On markets whose assets share one drift, the p-value is "
        f"{second.p_value:.2g}. A longer history may settle it.",
        "the score beats noise only if each asset's own drift is more than luck",
    )


def many_trials(trials: float | None) -> Iterator[Note]:
    if trials is not None and _MANY_TRIALS < trials <= MOST_TRIALS:
        yield doubt(
            "many_trials",
            "On noise, the research beats the best of a million independent rules. The p-value allows for "
            "that, but unless you tried so many, something else flatters the score. " + _CAUSES,
            "it scores so well on noise that it may use prices from the future",
        )


def no_timing(found: Outcome, score: float, stderr: float | None) -> Note | None:
    """If the p-value rests on differences too small to mean anything. `stderr` is a Sharpe ratio's."""
    scored = found.draws[~np.isnan(found.draws)]
    if not len(scored):
        return None
    is_constant = len(scored) > 1 and np.allclose(scored, score, rtol=1e-9, atol=0)
    is_extreme = found.is_significant or found.is_worse_than_noise
    if not (is_constant or (stderr and is_extreme and abs(score - np.median(scored)) < _NEGLIGIBLE * stderr)):
        return None
    return doubt(
        "no_timing",
        "The research scores the same on noise markets as on the real one, or nearly. They keep the drift, so "
        "buy-and-hold does that: test it with audit. Otherwise, check that the research takes every return "
        "from the prices that it is given, and not from a file, a cache or a global variable.",
        "the score hardly depends on which way the prices moved",
    )


def doubts(sharpe: float | None, unexplained: list[str], *, is_significant: bool) -> Iterator[Note]:
    if unexplained:
        yield doubt(
            "unchanged_columns",
            f"Noise markets leave {listed(unexplained)} unchanged. Whatever is made from the prices must be "
            "made inside the research, or its look-ahead goes unseen. Another asset's prices need a name such "
            "as 'SPY Close'.",
            f"the test is void if {listed(unexplained)} came from the prices" * is_significant,
        )
    if is_significant and sharpe is not None and sharpe <= 0:
        message = "The research beats its scores on noise, but its Sharpe ratio is not above 0."
        yield doubt("no_profit", message, "it makes no profit")


def worse_than_noise(found: Outcome) -> Iterator[Note]:
    if found.is_worse_than_noise:
        yield doubt(
            "worse_than_noise",
            "Nearly every noise market beat the real score. The prices may do the opposite of what the rules "
            "expect, as when trend rules meet reversals. Higher must be better, so negate a loss.",
            "it scores worse than noise",
        )
