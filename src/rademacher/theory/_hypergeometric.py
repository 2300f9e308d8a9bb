"""The bound of Leboeuf, LeBlanc and Marchand, for every rule of a class at once. docs/proofs.md proves it."""

import bisect
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_GHOSTS_PER_ROW = 4
_ROUNDING = 1e-6  # of the log of a tail


def hypergeometric_limit(errors: int, n: int, log_count: Callable[[int], float], delta: float) -> float:
    """An upper limit on the true error of a rule that errs on `errors` of `n` rows.

    `log_count(m)` is the log of the most patterns of right and wrong that the class can make on any m rows.
    """
    ghosts = _GHOSTS_PER_ROW * n
    level = math.log(delta / 4) - log_count(n + ghosts) - _ROUNDING

    def is_ruled_out(on_ghosts: int) -> bool:
        return _log_tail(errors, n, errors + on_ghosts, n + ghosts) <= level

    fewest_ruled_out = bisect.bisect_left(range(ghosts + 1), True, key=is_ruled_out)
    return max(1, fewest_ruled_out - 1) / ghosts


def _log_tail(most: int, n_drawn: int, n_marked: int, n_all: int) -> float:
    """Of drawing at most `most` marked rows. The tails that matter are far too small for a float."""
    from scipy.special import gammaln, logsumexp

    def log_choose(size: int, taken: NDArray[np.intp] | int) -> FloatArray:
        return np.asarray(gammaln(size + 1) - gammaln(taken + 1) - gammaln(size - taken + 1))

    marked = np.arange(max(0, n_drawn - (n_all - n_marked)), most + 1)
    ways = log_choose(n_marked, marked) + log_choose(n_all - n_marked, n_drawn - marked)
    return float(logsumexp(ways) - log_choose(n_all, n_drawn))
