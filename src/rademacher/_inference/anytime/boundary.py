"""How far a t statistic must go to count, if it is looked at again and again as rows arrive.

The evidence is the t-test's likelihood ratio, averaged over a normal law of effects (Lai 1976; Wang and Ramdas
2025). For normal scores it is a martingale from the first row on, so by Ville's inequality it ever reaches 1/α
with a chance of at most α. For other scores that is asymptotic. With many degrees of freedom it is the boundary
of Waudby-Smith and others (2024), √((1 + 1/g)·ln((1 + g)/δ²)), where g is the rows over `_PRIOR_ROWS`.

Every `level` and p-value is one-sided. `n` counts rows and not groups or blocks, so it runs on while they fill.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rademacher._core import FloatArray
from rademacher._core.labels import Codes

_PRIOR_ROWS = 60  # the boundary is lowest near 500 rows, and within 10% of that from 150 to 8,000
_MOST_DOF = 1e12
_MOST_T = 1e100
_MOST_DOUBLINGS, _HALVINGS = 30, 16  # in the search for the rows needed
_SMALLEST_P = 1e-300


def critical_value(level: ArrayLike, n: ArrayLike, dof: ArrayLike) -> FloatArray:
    """A t statistic ever passes it with the chance `level`. It is infinite while the rows are too few."""
    g, dof = np.divide(n, _PRIOR_ROWS), np.minimum(dof, _MOST_DOF)
    # The half of the effects that lie on the other side add at most 1/2 to the evidence.
    needed = np.log((1 + np.divide(1, level)) / 2)
    excess = np.expm1(np.minimum((2 * needed + np.log1p(g)) / (dof + 1), np.log1p(g) + 1))
    is_reached = (excess < g) & (dof > 0)
    squares = dof * excess * (1 + g) / np.where(is_reached, g - excess, 1)
    return np.sqrt(np.where(is_reached, squares, np.inf))


def p_value(t: ArrayLike, n: ArrayLike, dof: ArrayLike) -> FloatArray:
    """The level whose critical value is `t`. If the true mean is not above 0, it is ever that low so seldom."""
    g, dof = np.divide(n, _PRIOR_ROWS), np.minimum(dof, _MOST_DOF)
    share = np.clip(t, 0, _MOST_T) ** 2 / np.where(dof > 0, dof, np.inf)
    evidence = (dof + 1) / 2 * (np.log1p(share) - np.log1p(share / (1 + g))) - np.log1p(g) / 2
    odds = np.exp(-np.maximum(evidence, 0))
    return np.asarray(np.maximum(odds / (2 - odds), _SMALLEST_P))


def rows_needed(p_values_after: Callable[[FloatArray], FloatArray], level: float, n: ArrayLike) -> FloatArray:
    """An estimate of the further rows at which each p-value reaches `level`, with about an even chance.

    `p_values_after` gives them for a table that is so many times as long, and otherwise like the `n` rows at
    hand. The answer is 0 for those that are there, and infinite for those that would never be.
    """
    is_shown = p_values_after(np.ones(1)) <= level
    low, high = np.zeros(is_shown.shape), np.full(is_shown.shape, float(_MOST_DOUBLINGS))
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        is_enough = p_values_after(2**middle) <= level
        low, high = np.where(is_enough, low, middle), np.where(is_enough, middle, high)
    return np.select([is_shown, high < _MOST_DOUBLINGS], [0.0, np.ceil((2**high - 1) * n)], np.inf)


def growing_blocks(periods: Codes) -> Codes:
    """Each period's block, when the blocks hold 1, 2, 3, … of them. Periods count from 0.

    No later period moves an earlier one's block, and the blocks come to outlast any dependence that fades.
    """
    return np.asarray((np.sqrt(8 * periods + 1) - 1) // 2, np.intp)
