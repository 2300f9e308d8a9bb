"""Evidence that some chosen units are no random sample of their strata. Each p-value is a cautious bound."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes

_CONCENTRATIONS = np.array([0.1, 1, 10])  # for each label: from a few that take all, to a mild preference


def p_value_of_scores(scores: FloatArray, is_chosen: NDArray[np.bool_], strata: Codes) -> float:
    """For "the chosen units score like the others", on any row of `scores`.

    It is a rank-sum test with Bennett's bound on its tail, which holds even if nearly all the scores tie.
    """
    from scipy.stats import rankdata

    excess, variance, largest = np.zeros((3, len(scores)))
    for stratum in np.unique(strata):
        chosen = is_chosen[strata == stratum]
        ranks, share = rankdata(scores[:, strata == stratum], axis=1) / len(chosen), chosen.mean()
        ranks -= ranks.mean(axis=1, keepdims=True)
        excess += ranks @ (chosen - share)
        variance += np.vecdot(ranks, ranks) * share * (1 - share)
        largest = np.maximum(largest, np.abs(ranks).max(axis=1) * max(share, 1 - share))
    excess, variance, largest = (each[variance > 1e-12] for each in (excess, variance, largest))
    ratio = np.abs(excess) * largest / variance
    tails = np.exp(-variance / largest**2 * ((1 + ratio) * np.log1p(ratio) - ratio))
    return min(2 * len(tails) * float(tails.min()), 1) if len(tails) else 1.0


def p_value_of_labels(labels: Codes, is_chosen: NDArray[np.bool_], strata: Codes) -> float:
    """For "each label has its share of the chosen units", however few units a label has.

    It is one over the likelihood ratio of a Dirichlet-multinomial to the multinomial, by Markov's inequality.
    """
    from scipy.special import gammaln, logsumexp

    log_ratios = np.zeros(len(_CONCENTRATIONS))
    for stratum in np.unique(strata):
        chosen, codes = (
            is_chosen[strata == stratum],
            np.unique(labels[strata == stratum], return_inverse=True)[1],
        )
        counts, shares = np.bincount(codes, chosen ^ (chosen.mean() > 0.5)), np.bincount(codes) / len(codes)
        totals = _CONCENTRATIONS * len(shares)
        priors = totals[:, None] * shares
        log_ratios += (gammaln(priors + counts) - gammaln(priors)).sum(axis=1) - counts @ np.log(shares)
        log_ratios += gammaln(totals) - gammaln(totals + counts.sum())
    return float(np.exp(-max(logsumexp(log_ratios) - np.log(len(log_ratios)), 0)))
