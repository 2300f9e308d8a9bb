"""Tsamardinos, Greasidou and Borboudakis's bootstrap bias correction.

Each resample picks a winner on the units that it drew, and scores it on those that it left out.
"""

import math
from dataclasses import dataclass

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._engine import p_values
from rademacher._inference import optimism
from rademacher._inference.max_t import MaxT, Tally
from rademacher._inference.resamples import Batch
from rademacher._inference.statistics.estimates import Estimates
from rademacher._metrics.metric import ratio


@dataclass(frozen=True, eq=False)
class Correction:
    optimism: float  # what the best score owes to having been chosen
    margin: float  # from the corrected score down to the delta quantile
    stderrs: FloatArray  # for each candidate
    shares: FloatArray  # of the resamples that each candidate won, alone or not
    draws: FloatArray  # the winner's score on the units left out


@dataclass(frozen=True, eq=False)
class _OutOfBag:
    """The figures are the scores of each resample's winner and of the best. The counts are each one's wins."""

    own: Estimates
    errors: FloatArray

    def tally(self, batch: Batch) -> Tally:
        own, counts = self.own, batch.counts(len(self.own.sizes))
        inside, is_out = own.values + counts @ self.errors.T / own.n, (counts == 0).astype(np.float64)
        # With few units a resample may leave none out, and then says nothing either way.
        outside = own.values + ratio(is_out @ self.errors.T, (is_out @ own.sizes)[:, None], 0)
        winners = optimism.Winners(len(counts), optimism.rounding(own, 0))
        n_won = winners.add(inside, outside)[batch.wanted].sum(axis=0)
        return Tally(np.stack([winners.outside, outside[:, 0]]), n_won)


def correct(
    own: Estimates, dof: float, delta: float, n_draws: int, run: _engine.Run, series: str
) -> Correction:
    """The best candidate comes first, and its variance is known with `dof` degrees of freedom."""
    from scipy.special import ndtri, stdtrit

    (n_candidates, n_units), scores = own.sums.shape, own.values
    unbiased = math.sqrt(n_units / (n_units - 1))
    stderrs, draws = (
        own.norms * unbiased / own.n,
        MaxT([_OutOfBag(own, own.sums * unbiased)], n_units, series, run),
    )
    (((of_winner, of_best), n_won),) = draws.up_to(n_draws)
    # Massart's limit on the luck of the best. A rival with one huge loss wins whenever that row is left out,
    # and would drag down the figures of a candidate that it has nothing to do with.
    most_luck = math.sqrt(2 * math.log(n_candidates)) * float(stderrs[0])
    luck = min(optimism.optimism(of_best - of_winner), most_luck)
    margin = min(
        p_values.hurdle(scores[0] - of_winner, delta), most_luck + p_values.hurdle(scores[0] - of_best, delta)
    )
    # Student's widening, as a few units show their spread only roughly.
    widening = float(stdtrit(max(dof, 1), delta) / ndtri(delta)) if delta < 0.5 else 1.0
    return Correction(luck, max(0.0, margin - luck) * widening, stderrs, n_won / n_draws, of_winner)
