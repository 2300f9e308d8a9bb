"""Each candidate's mean rank over data sets, from its share of losses to each rival.

A pair's share is taken over the data sets that both have, so that nobody gains by missing the strong rivals.
With every score at hand it is the usual mean rank, in which ties share their places.
"""

from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, of_rows

_DIGITS = 12  # beyond which two means differ by the order of their terms alone


class MeanRank:
    def __init__(self, losses: FloatArray, data_sets: Codes, weights: FloatArray) -> None:
        """`losses` has one row a candidate and one column a row of the table, with NaN where there is none."""
        data_sets = np.unique(data_sets, return_inverse=True)[1]
        fractions, exponents = np.frexp(means_within(losses, data_sets, weights))
        self._losses = np.ldexp(fractions.round(_DIGITS), exponents)
        shares = np.bincount(data_sets, weights) / weights.sum()
        self.influence = np.array([self._of_one(at, shares) for at in range(len(losses))])[:, data_sets]

    def _of_one(self, candidate: int, shares: FloatArray) -> FloatArray:
        """Its mean rank plus each data set's influence on that. One that met no rival is in the middle."""
        own, rivals = self._losses[candidate], np.delete(self._losses, candidate, axis=0)
        is_met = ~np.isnan(own) & ~np.isnan(rivals)
        signs, met = (own > rivals) * 1.0 - (own < rivals), is_met @ shares
        signs, is_met, met = signs[met > 0], is_met[met > 0], met[met > 0, None]
        means = signs @ shares[:, None] / met
        by_rival = means + (signs - means) * is_met / met
        return np.asarray(1 + len(rivals) * (1 + by_rival.sum(axis=0) / max(len(met), 1)) / 2)

    def estimate(self, design: Design) -> Estimates:
        n_scored = np.count_nonzero(~np.isnan(self._losses), axis=1)
        return replace(
            of_rows(self.influence.copy(), design),
            shows_skew=False,  # a sign test guards the gaps of small samples
            failure_sizes=1 / np.maximum(n_scored, 1),
            by_data_set=self._losses,
        )


def means_within(scores: FloatArray, codes: Codes, weights: FloatArray) -> FloatArray:
    """Each candidate's mean for each code, over the rows that it has, or NaN."""
    means = np.full((len(scores), codes.max() + 1), np.nan)
    for found, own in zip(means, scores, strict=True):
        has_score = ~np.isnan(own)
        places, shares = codes[has_score], weights[has_score]
        totals = np.bincount(places, shares, len(found))
        found[places] = np.bincount(places, shares / totals[places] * own[has_score])[places]
    return means
