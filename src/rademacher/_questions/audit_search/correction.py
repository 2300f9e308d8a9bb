"""Tsamardinos, Greasidou and Borboudakis's bootstrap bias correction.

Each resample picks a winner on the units that it drew, and scores it on those that it left out.
"""

import math
from dataclasses import dataclass

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._engine import p_values
from rademacher._inference import resamples
from rademacher._inference.tally import Tally, tally
from rademacher._metrics.metric import ratio

_EQUAL = 1e-12  # to within rounding


@dataclass(frozen=True, eq=False)
class Correction:
    optimism: float  # what the best score owes to having been chosen
    margin: float  # from the corrected score down to the delta quantile
    stderrs: FloatArray  # for each candidate
    shares: FloatArray  # of the resamples that each candidate won, alone or not
    draws: FloatArray  # the winner's score on the units left out


def correct(
    values: FloatArray, freedom: float, delta: float, n_draws: int, run: _engine.Run, series: str
) -> Correction:
    """`values` has one row a candidate, whose mean is its score. The best comes first.

    `freedom` is the degrees of freedom with which the best one's variance is known.
    """
    from scipy.special import ndtri, stdtrit

    n_candidates, n_units = values.shape
    scores = values.mean(axis=1)
    errors = (values - scores[:, None]) * math.sqrt(n_units / (n_units - 1))
    stderrs = np.sqrt(np.vecdot(errors, errors)) / n_units

    def batch(seed: int, start: int, stop: int, wanted: slice) -> Tally:
        counts = resamples.counts(seed, start, stop, n_units)
        drawn = scores + counts @ errors.T / n_units
        is_top = drawn >= drawn.max(axis=1, keepdims=True) - _EQUAL * (abs(scores[0]) + stderrs[0])
        winners = is_top.argmax(axis=1)
        is_out = counts == 0
        # With few units a resample may leave none out, and then says nothing either way.
        of_winner, of_best = (
            scores[chosen] + ratio((errors[chosen] * is_out).sum(axis=1), is_out.sum(axis=1), 0)
            for chosen in (winners, 0)
        )
        return Tally(np.column_stack([of_winner, of_best])[wanted], is_top[wanted].sum(axis=0))

    figures, n_won = tally(series, batch, n_units, n_draws, run)
    of_winner, of_best = figures.T
    # Massart's limit on the luck of the best. A rival with one huge loss wins whenever that row is left out,
    # and would drag down the figures of a candidate that it has nothing to do with.
    most_luck = math.sqrt(2 * math.log(n_candidates)) * float(stderrs[0])
    # `of_best` has the best score as its mean, so this is that less the mean of the draws, with less noise.
    optimism = min(max(0.0, float((of_best - of_winner).mean())), most_luck)
    margin = min(
        p_values.hurdle(scores[0] - of_winner, delta), most_luck + p_values.hurdle(scores[0] - of_best, delta)
    )
    # Student's widening, as a few units show their spread only roughly.
    widening = float(stdtrit(max(freedom, 1), delta) / ndtri(delta)) if delta < 0.5 else 1.0
    return Correction(optimism, max(0.0, margin - optimism) * widening, stderrs, n_won / n_draws, of_winner)


def evenness(values: FloatArray) -> float:
    """Satterthwaite's degrees of freedom for the variance of `values`. It is near 2 if one makes most of it."""
    squares = (values - values.mean()) ** 2
    if not squares.any():
        return math.inf
    shares = squares / squares.sum()
    return 2 / max(float(shares @ shares) - 1 / len(shares), 1e-300)
