"""Evidence that some chosen units are no random sample of their strata. Each p-value is a cautious bound."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes

_CONCENTRATIONS = np.array([0.1, 1, 10])  # for each label: from a few that take all, to a mild preference
_TILTS = 0.25, 0.5, 1, 2, 4  # times the one that would give the best bound on a normal tail


def p_value_of_scores(scores: FloatArray, is_chosen: NDArray[np.bool_], strata: Codes) -> float:
    """For "the chosen units score like the others", on any row of `scores`.

    It is a rank-sum test with Chernoff's bound on its tail, which holds even if nearly all the scores tie.
    """
    from scipy.stats import rankdata

    ranks, shares = np.empty(scores.shape), np.empty(len(strata))
    for stratum in np.unique(strata):
        is_in = strata == stratum
        ranks[:, is_in] = (rankdata(scores[:, is_in], axis=1) - 0.5) / is_in.sum() - 0.5
        shares[is_in] = is_chosen[is_in].mean()
    is_drawn = (shares > 0) & (shares < 1)
    ranks, shares, is_chosen = ranks[:, is_drawn], shares[is_drawn], is_chosen[is_drawn]
    if not len(ranks := ranks[ranks.any(axis=1)]):
        return 1.0
    tilted = ranks * ((ranks @ is_chosen) / (ranks**2 @ (shares * (1 - shares))))[:, None]
    log_tails = [
        np.logaddexp(np.log1p(-shares), np.log(shares) + tilt * tilted).sum(axis=1) - tilt * tilted @ is_chosen
        for tilt in _TILTS
    ]
    return min(2 * len(ranks) * float(np.exp(min(np.min(log_tails), 0))), 1)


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
