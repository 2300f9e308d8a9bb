"""Benjamini and Hochberg's step-up, with the chance of each z from all the strategies' resamples together.

Only the expected number of false discoveries enters the method, so pooling loses nothing. It also resolves
chances far below one in the number of draws, which a search among thousands needs.
"""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference.borderline import RISK

_LARGEST_Z, _BINS_A_UNIT = 8, 256
N_BINS = 2 * _LARGEST_Z * _BINS_A_UNIT + 1
EDGES = np.arange(N_BINS) / _BINS_A_UNIT - _LARGEST_Z  # the least z of each bin


def bins(z: FloatArray) -> NDArray[np.intp]:
    return np.asarray((z.clip(-_LARGEST_Z, _LARGEST_Z) + _LARGEST_Z) * _BINS_A_UNIT, np.intp)


def chances(counts: NDArray[np.int64]) -> FloatArray:
    """Of a resampled z in each bin or a higher one."""
    return np.asarray(counts[::-1].cumsum()[::-1] / counts.sum())


def chance_limits(by_group: NDArray[np.int64], n_draws: int) -> tuple[FloatArray, FloatArray]:
    """On the `chances` that endless draws would give, from the counts of independent groups of draws.

    The z of one draw are related, so a count varies more than Poisson's, by a factor that the groups show. It
    is at most the number of strategies. The limits are Wilson's with that factor.
    """
    from scipy.special import ndtri, stdtrit

    sizes, n_groups, seen = by_group.sum(axis=1), len(by_group), chances(by_group.sum(axis=0))
    least, most = (ndtri(RISK) ** 2 / count for count in (sizes.sum(), n_draws))
    allowance = np.full(N_BINS, most)
    if n_groups > 1:
        deviations = by_group[:, ::-1].cumsum(axis=1)[:, ::-1] - sizes[:, None] * seen
        variance = ((deviations / sizes.sum()) ** 2).sum(axis=0) * n_groups / (n_groups - 1)
        allowance = np.clip(
            stdtrit(n_groups - 1, RISK) ** 2 * variance / np.where(seen > 0, seen, 1), least, most
        )
    allowance *= seen > 0  # what no draw reached is settled
    width = np.sqrt(allowance * (seen + allowance / 4))
    return seen + allowance / 2 - width, seen + allowance / 2 + width


def step_up(z: FloatArray, chances: FloatArray, delta: float) -> tuple[FloatArray, float]:
    """The adjusted p-values of `z`, which is falling, and the least z that survives or would."""
    from scipy.special import ndtr

    # Skew can make a z more likely than the normal law says. It is never taken to be less so.
    expected = len(z) * np.maximum(chances, ndtr(-EDGES))
    rates = expected[bins(z)] / np.arange(1, len(z) + 1)
    adjusted = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    enough = EDGES[expected / max(1, np.count_nonzero(adjusted <= delta)) <= delta]
    return adjusted, float(enough[0]) if len(enough) else np.inf
