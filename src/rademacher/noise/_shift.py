"""Circular shifts."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes


@dataclass(frozen=True)
class Shift(Reordering):
    """Circular shifts: the real labels, rolled round by a random number of rows.

    This is the noise for a permutation test on a time series. It keeps the target's own autocorrelation, and
    breaks only its alignment with the features. The p-value is asymptotic, as a series does not truly wrap
    round.

    See Also
    --------
    Shuffle : Permutations of rows, of groups or of blocks.

    Notes
    -----
    Every shift is as likely, zero included. A permutation test needs its rearrangements to form a group [1]_,
    and leaving out the small shifts would make p-values too small.

    References
    ----------
    .. [1] Hemerik and Goeman (2018). Exact testing with random permutations. *TEST* 27, 811–825.

    Examples
    --------
    Entry j of a draw is the row whose label goes to row j:

    >>> import rademacher as rd
    >>> rd.Shift().draw(seed=0, start=0, stop=2, n=5).tolist()
    [[1, 2, 3, 4, 0], [2, 3, 4, 0, 1]]
    """

    name = "circular shifts"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        shifts = np.random.PCG64(seed).advance(start).random_raw(stop - start) % np.uint64(n)
        return (np.arange(n) + shifts.astype(np.intp)[:, None]) % n

    def log_arrangements(self, codes: Codes) -> float:
        n = len(codes)
        divisors = np.flatnonzero(n % np.arange(1, n + 1) == 0) + 1
        return math.log(next(step for step in divisors if np.array_equal(codes[step:], codes[:-step])))
