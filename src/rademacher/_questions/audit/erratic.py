"""A higher hurdle for strategies whose risk is a few crashes, and for those that resemble them.

A resample that lacks the crashes has a huge z. That shows what a similar strategy can score before its own
first crash, and says nothing of the rest. So the real and resampled z of that kind are divided by one scale.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.learners import one_thread
from rademacher._inference import resamples
from rademacher._inference.studentised import resampled_t
from rademacher._questions.audit.block_sums import BlockSums, as_z
from rademacher._questions.audit.summary import Summary

_TAIL = 0.02  # a strategy's tail is the mean of this share of its resampled z, the largest
_TRIAL_DRAWS, _SCALE_DRAWS = 500, 4000  # the first alone would leave a scale, and so a hurdle, out by a tenth
_TRIAL_SEED = 0  # so that the scales belong to the table, whatever the run's seed
_ORDINARY_TAIL = 3.5  # the normal law's is 2.4
_SUSPECT_TAIL = 3.0  # three standard errors of a trial below that
_SCALED_TAIL = 1.5  # what a very large one comes down to, which is below any hurdle
_BATCH_CELLS, _TILE = 1 << 22, 256
_WIN_RATES = np.linspace(0, 1, 101)
_ALIKE_BY_CHANCE, _ALIKE_BY_EDGE = 2, 1 / 6  # standard errors of a win rate, and a share of its lead over ½
_SPEAKS_FOR_ITS_KIND = 0.2, 0.1  # in full and not at all: its share of them, over their share of losses


def own_scales(sums: BlockSums, chosen: NDArray[np.bool_]) -> FloatArray:
    """1 for an ordinary strategy, and for any that is not chosen."""
    is_suspect = _tails(sums, chosen, _TRIAL_DRAWS) > _SUSPECT_TAIL
    return 1 + np.maximum(_tails(sums, is_suspect, _SCALE_DRAWS) - _ORDINARY_TAIL, 0) / _SCALED_TAIL


def _tails(sums: BlockSums, chosen: NDArray[np.bool_], n_draws: int) -> FloatArray:
    n_kept, rows = round(_TAIL * n_draws), chosen.cumsum() - 1
    largest, tails = np.zeros((chosen.sum(), n_kept)), np.zeros(len(chosen))
    for index in np.unique(sums.cohort[chosen]).tolist():
        cohort = sums.cohorts[index]
        step = min(max(1, _BATCH_CELLS // cohort.n_blocks), _TRIAL_DRAWS)
        for start in range(0, n_draws, step):
            counts = resamples.counts(_TRIAL_SEED, start, min(start + step, n_draws), cohort.n_blocks)
            for members in sums.members(index, chosen, min(_TILE, step)):
                at, (totals, periods) = rows[members], cohort.of(sums.row[members])
                with one_thread():
                    t = resampled_t(totals, periods, counts)
                largest[at] = np.partition(np.hstack([largest[at], t]), -n_kept, axis=1)[:, -n_kept:]
    tails[chosen] = as_z(largest, sums.n_held[chosen, None]).mean(axis=1)
    return tails


def shared_scales(own: FloatArray, summary: Summary, tested: NDArray[np.bool_]) -> FloatArray:
    """Each strategy's own, or an upper quantile of those of its kind: the ones that win about as often.

    A crash hardly moves that rate, and leverage does not. One crash says little of many ordinary strategies,
    and much of any number that hardly ever lose, so the quantile rises with the rate.
    """
    if (own == 1).all():
        return own
    order = np.flatnonzero(tested)[np.argsort(own[tested])]
    rates, n = summary.win_rate[order], summary.n_active[order]
    reach = _ALIKE_BY_CHANCE * np.sqrt(rates * (1 - rates) / n) + _ALIKE_BY_EDGE * abs(rates - 0.5)
    excess = np.zeros(len(_WIN_RATES))
    above = np.searchsorted(_WIN_RATES, rates).clip(min=1)
    for at in np.union1d(above - 1, above):
        rate = _WIN_RATES[at]
        weights = (2 - abs(rates - rate) / np.maximum(reach, _WIN_RATES[1])).clip(0, 1)
        shares = np.r_[0, weights.cumsum()] / weights.sum()
        quantiles = 1 - np.multiply(_SPEAKS_FOR_ITS_KIND, np.clip(1 - rate, _WIN_RATES[1] / 2, 0.5))
        excess[at] = np.average(own[order] - 1, weights=np.diff(shares.clip(*quantiles)))
    return np.maximum(own, 1 + np.interp(summary.win_rate, _WIN_RATES, excess))
