"""How many independent tries a research process is worth, from its Sharpe ratios on noise.

With nothing to find and no drift, one rule's Sharpe ratio over its standard error is standard normal. The best
of N independent rules is then below t with chance Φ(t)^N, so its median t gives N = ln ½ / ln Φ(t).
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._questions.monte_carlo import MOST_TRIALS

if TYPE_CHECKING:
    from rademacher._questions.market_test.research import Research

FEWEST_DRAWS = 39  # whose median gives the trials with a standard error of about a quarter
_MOST_COUNTED = 1e300
_N_PROBES = 15
_NUDGE = 1e-4  # of the drift. So little changes hardly any position, and single precision still shows it
_DECIMALS = 5  # a score with no more is too coarse to show a nudge
_NORMAL_IQR = 1.349
_FEWEST_SUSPECT = 100  # trials. A fainter leak would be lost in the error of the probes
_N_GROWTH_PROBES = 30
_KEPT = 0.75  # On a quarter of the history a leak keeps about half of its t-statistic, and a search nearly all
_BEYOND_CHANCE = 2.0  # standard errors, in every quarter


def trials(research: "Research", draws: FloatArray, stderr: float, run: _engine.Run) -> float | None:
    """`stderr` is that of a Sharpe ratio over the whole history. The answer is None if every draw failed."""
    if not len(scored := draws[~np.isnan(draws)]):
        return None
    if not np.ptp(scored):
        return 1.0
    stderr = _widened(stderr, scored)
    from_drift = _from_drift(research, draws, stderr, run)
    found = _trials_of(float(np.median(scored) - (from_drift or 0)) / stderr)
    if from_drift is not None and found <= MOST_TRIALS:
        return found
    # An honest rule may gain in other ways from what a noise market keeps. On a fair game it cannot.
    fair = _probes(research.on_fair_games(), _N_PROBES, run)
    fair = fair[~np.isnan(fair)]
    return _trials_of(float(np.median(fair)) / _widened(stderr, fair)) if len(fair) else found


def grows_with_history(research: "Research", n_trials: float | None, run: _engine.Run) -> bool:
    """Whether the research gains on fair games in proportion to their length, as only look-ahead can.

    The t-statistic of the luckiest of some rules is the same however long the history is. A leak earns in
    every period, so its t-statistic grows as the root of their number. Each quarter of the history is
    tried, since the research may be scored on a part of it.
    """
    if n_trials is None or not _FEWEST_SUSPECT < n_trials <= MOST_TRIALS:
        return False
    whole = _probes(research.on_fair_games(), _N_GROWTH_PROBES, run)

    def falls_in(quarter: _engine.Job) -> bool:
        lost = _KEPT * whole - _probes(quarter, _N_GROWTH_PROBES, run)
        lost = lost[~np.isnan(lost)]
        return len(lost) > 1 and bool(lost.mean() > _BEYOND_CHANCE * lost.std(ddof=1) / math.sqrt(len(lost)))

    return all(map(falls_in, research.on_quarters()))


def _widened(stderr: float, scores: FloatArray) -> float:
    """The best of several rules varies no more than one does.

    So if the scores vary more than `stderr` allows, they come from a part of the history.
    """
    low, high = np.quantile(scores, [0.25, 0.75])
    return max(stderr, float(high - low) / _NORMAL_IQR)


def _from_drift(research: "Research", draws: FloatArray, stderr: float, run: _engine.Run) -> float | None:
    """The part of the score that the drift gives, or None if the score does not follow it smoothly.

    For given positions, the score is linear in the drift. So its slope is that part.
    """
    if np.array_equal(draws.round(_DECIMALS), draws, equal_nan=True):
        return None
    changes = draws[:_N_PROBES] - _probes(research.on_noise(_NUDGE), min(len(draws), _N_PROBES), run)
    changes = changes[~np.isnan(changes)]
    # A smooth score moves by about a nudge of its standard error, and an erratic one by all of it.
    if not len(changes) or np.median(abs(changes)) > math.sqrt(_NUDGE) * stderr:
        return None
    return float(np.median(changes)) / _NUDGE


def _probes(job: _engine.Job, count: int, run: _engine.Run) -> FloatArray:
    return _engine.collect(job, count, run.quiet()).values[:, 0]


def _trials_of(median: float) -> float:
    from scipy.special import log_ndtr

    return max(1.0, math.log(2) / max(-float(log_ndtr(median)), math.log(2) / _MOST_COUNTED))
