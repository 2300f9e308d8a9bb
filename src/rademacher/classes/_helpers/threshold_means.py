"""The exact mean for thresholds, from the sizes of the groups of tied points.

Let P_k be the sum of the signs in the lowest k groups, S the sum of all, and aₙ = E|S|. The sup, times n, is
max_k (S − 2P_k), or max_k |S − 2P_k| if two-sided. One-sided with no ties, its mean is aₙ + aₙ₊₁ − 1.

S − 2P_k is a walk from S to −S. Two-sided with no ties, summing its reflected images over all starts leaves one
term. With ties the walk is checked only between groups, so its law is carried forward for each limit and start.
Ties cost at most n^1.5 operations one-sided, and n^2.5 two-sided.

The count is in integers while that takes under a second: up to 50,000 rows without ties and, with them, to
about 2,000 one-sided and 53 two-sided. Beyond that it is in floating point, and drops tails below 10⁻¹⁶.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import ExactMean
from rademacher._core.contracts import ONE_SECOND
from rademacher.theory._coins import heads_chance, heads_counts, heads_law, mean_absolute_sum

_MOST_ROWS_IN_INTEGERS = 50_000
_ROWS_EXACT_IN_FLOATS = 53
_WALKS_AT_ONCE = 32


def threshold_mean(sizes: NDArray[np.intp], *, two_sided: bool) -> ExactMean:
    n = int(sizes.sum())
    if len(sizes) < n:
        return _two_sided_with_ties(sizes, n) if two_sided else _one_sided_with_ties(sizes, n)
    counted = n <= _MOST_ROWS_IN_INTEGERS
    best_sum = _two_sided if two_sided else _one_sided
    return _in_one_part(lambda: best_sum(n, counted) / n, n**2 / 5 if counted else 1e7, counted)


def _in_one_part(mean: Callable[[], Fraction], operations: float, counted: bool) -> ExactMean:
    return ExactMean(operations=operations, n_parts=1, part=lambda _: mean(), rounded=not counted)


def _reach(coins: int) -> int:
    """A walk of this many steps gets further from its start with chance below 10⁻¹⁶."""
    return min(coins, math.isqrt(81 * coins))


def _one_sided(n: int, counted: bool) -> Fraction:
    if counted:
        return mean_absolute_sum(n) + mean_absolute_sum(n + 1) - 1
    return Fraction(sum(m * float(heads_chance((m - 1) // 2, m - 1)) for m in (n, n + 1)) - 1)


def _two_sided(n: int, counted: bool) -> Fraction:
    """The sup reaches L with chance L·P(the signs sum to an odd multiple of L), for L of n's parity."""
    top = n if counted else _reach(n)
    weights = np.zeros(top + 1, np.int64)
    for level in range(2 - n % 2, top + 1, 2):
        weights[level :: 2 * level] += level
    if not counted:
        sums = np.arange(2 - n % 2, top + 1, 2)
        return Fraction(4 * math.fsum(weights[sums] * heads_chance((n + sums) // 2, n)) - n % 2)
    total, outcomes = 0, 1
    for tails in range((n + 1) // 2):
        total += int(weights[n - 2 * tails]) * outcomes
        outcomes = outcomes * (n - tails) // (tails + 1)
    return Fraction(4 * total, 2**n) - n % 2


def _one_sided_with_ties(sizes: NDArray[np.intp], n: int) -> ExactMean:
    """Follow the law of W ← max(0, W + a group's signs). R = 2·E W/n."""
    tied = sizes > 1
    starts = np.flatnonzero(tied | np.append(True, tied[:-1]))
    coins = np.add.reduceat(sizes, starts)  # a run of untied points is one step
    seen = np.cumsum(coins).astype(np.float64)
    in_integers = float(((seen - coins + 1) * (coins + 1) * (80 + seen * (1 + coins / 100) / 30)).sum())
    in_floats = float((8000 + 9 * np.sqrt(seen) * np.minimum(2 * coins + 1, 18 * np.sqrt(coins)) / 4).sum())
    counted = in_integers <= ONE_SECOND / 2

    @cache
    def sum_law(size: int) -> NDArray[Any]:
        """Over the sums from −reach to reach, with zeros at the wrong parity."""
        reach = size if counted else _reach(size) - (_reach(size) + size) % 2
        law = np.zeros(2 * reach + 1, object if counted else np.float64)
        fewest = (size - reach) // 2
        law[::2] = heads_counts(size) if counted else heads_law(size)[fewest : fewest + reach + 1]
        return law

    def mean() -> Fraction:
        law = sum_law(0)
        for size, is_tied, so_far in zip(coins.tolist(), tied[starts], seen, strict=True):
            reach = len(sum_law(size)) // 2
            moved = np.convolve(law, sum_law(size))
            law, negative = moved[reach:], moved[:reach]
            if is_tied:
                law[0] += negative.sum()
            else:
                law[:reach] += negative[::-1]  # stopping at 0 on every step is a reflection about −½
            law = law if counted else law[: _reach(int(so_far)) + 1]
        total = (law * np.arange(len(law)).astype(law.dtype)).sum()
        return 2 * Fraction(total) / (n * (2**n if counted else 1))

    return _in_one_part(mean, in_integers if counted else in_floats, counted)


def _two_sided_with_ties(sizes: NDArray[np.intp], n: int) -> ExactMean:
    """The sup is at most t when a walk among the states 0…t stays inside and ends opposite its start."""
    limits = np.arange(n % 2, _reach(n), 2)
    n_starts = limits // 2 + 1  # the upper half mirror these
    ends = np.cumsum(-(-n_starts // _WALKS_AT_ONCE))
    taps = float(np.minimum(sizes + 1, _reach(n) / 3).sum())

    @cache
    def laws() -> NDArray[np.float64]:
        return np.concatenate(list(map(cache(heads_law), sizes.tolist())))

    def part(index: int) -> Fraction:
        from rademacher.classes._kernels.corridor import walk

        which = int(np.searchsorted(ends, index, side="right"))
        limit, first = int(limits[which]), _WALKS_AT_ONCE * int(ends[which] - 1 - index)
        starts = np.arange(first, min(first + _WALKS_AT_ONCE, n_starts[which]))
        state = np.zeros((limit + 1, _WALKS_AT_ONCE))
        state[starts, starts - first] = 1
        walk(state, sizes.astype(np.int64), laws())
        arrived = state[limit - starts, starts - first]
        stays = Fraction(float((np.where(2 * starts == limit, 1, 2) * arrived).sum()))
        return (n % 2 * (index == 0) + 2 * ((first == 0) - stays)) / n

    return ExactMean(
        operations=float((np.diff(ends, prepend=0) * (limits + 1)).sum()) * taps * 6,
        n_parts=int(ends[-1]),
        part=part,
        rounded=n > _ROWS_EXACT_IN_FLOATS,
    )
