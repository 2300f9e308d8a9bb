"""More draws for a permutation test whose p-value is near δ, and a p-value that allows for having looked.

The test looks at its count of draws that reach the score after each of `LOOKS`, and stops unless the count
leaves δ in doubt. Its endings are ordered stagewise: those that stop low by how soon, then those of the last
look by their count, then those that stop high by how late. The p-value is the chance on noise of an ending at
least as low, so it is valid. At the first look it is the usual (count + 1)/(draws + 1).
"""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference import borderline

LOOKS = (999, 1999, 4999)


def in_doubt(n_draws: int, delta: float) -> range:
    """The counts on which another seed could change the verdict, and so a look at `n_draws` goes on."""
    low, high = borderline.unsettled_range(n_draws, delta)
    return range(round(low * (n_draws + 1)), round(high * (n_draws + 1)))


def stagewise_p_values(n_draws: int, delta: float) -> FloatArray:
    """For each count, of a run that went on until the look at `n_draws`.

    On noise the count is uniform, and given it the count at an earlier look is hypergeometric.
    """
    stopped_low, seen = 0.0, LOOKS[0]
    gets_here = np.ones(seen + 1)  # given each count
    for later in LOOKS[1 : LOOKS.index(n_draws) + 1]:
        goes_on = in_doubt(seen, delta)
        stopped_low += gets_here[: goes_on.start].sum() / (seen + 1)
        before, after = np.array(goes_on)[:, None], np.arange(later + 1)
        chances = _log_choose(seen, before) + _log_choose(later - seen, after - before)
        gets_here = gets_here[goes_on] @ np.exp(chances - _log_choose(later, after))
        seen = later
    return np.asarray(stopped_low + gets_here.cumsum() / (seen + 1))


def _log_choose(n: int, k: NDArray[np.intp]) -> FloatArray:
    from scipy.special import gammaln

    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
