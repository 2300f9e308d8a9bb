"""Which candidates could be the best: each against all the others, on the same units.

Only the test of the truly best one can wrongly exclude it, so each test may spend all of delta.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.learners import one_thread
from rademacher._inference.borderline import DrawCount, is_borderline
from rademacher._inference.contrasts import AgainstRivals, with_runner_up
from rademacher._inference.max_t import MaxT
from rademacher._inference.pair_test import Pairs, against_leader
from rademacher._inference.statistics.estimates import Estimates

_ROUNDING = 1e-12


class Ties(NamedTuple):
    tied: NDArray[np.bool_]  # the first is alone only if it beats each other in a two-sided test
    borderline: NDArray[np.bool_]  # those that other draws could move into or out of the tied
    runner_up: int
    n_draws: int


def ties(
    paired: Estimates, delta: float, count: DrawCount, run: _engine.Run, series: str, n_possible: float | None
) -> Ties:
    """The best comes first. A search that adapts gets Bonferroni's hurdle for the `n_possible` candidates."""
    with one_thread():
        pairs, two_sided = Pairs(paired), against_leader(paired, 0) * (n_possible or 1)
    p_best, n_draws = pairs.least_p_values * (n_possible or max(len(two_sided) - 1, 1)), count.first
    # The hurdle lies between that for one rival and Bonferroni's, so only the leads in between need draws.
    is_close = (pairs.least_p_values <= delta) & (delta < p_best) & (n_possible is None)
    if is_close.any():
        drawn, n_draws = _drawn(pairs, is_close, delta, count, run, series)
        p_best[is_close] = drawn
    raised = with_runner_up(p_best, 0, two_sided)
    is_open = is_close & is_borderline(p_best, n_draws, delta) & (raised == p_best)
    return Ties(raised > delta * (1 + _ROUNDING), is_open, int(np.r_[-1, two_sided[1:]].argmax()), n_draws)


def _drawn(
    pairs: Pairs, among: NDArray[np.bool_], delta: float, count: DrawCount, run: _engine.Run, series: str
) -> tuple[FloatArray, int]:
    with one_thread():
        rivals = AgainstRivals(pairs, among)
    draws = MaxT([rivals], len(pairs.estimates.sizes), series, run)

    def p_values(n_draws: int) -> tuple[FloatArray, int]:
        return (draws.up_to(n_draws)[0].counts[among] + 1) / (n_draws + 1), n_draws

    return count.settle(p_values, lambda found: is_borderline(*found, delta).any(), rivals.work)
