"""Signs that rows did not arrive in random order: neighbours are more alike than chance would make them.

The checks run at every look, so their level is very low, and falls as the table grows. They only ever withhold
a verdict, so the error rate does not rest on them.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.statistics.jackknife import midranks

_LEVEL = 1e-3  # of one look, over the logarithm of its rows. benchmarks/anytime.py measures that of all looks
_SHORTEST_STRETCH = 4


def has_runs(labels: Codes, n_checks: int) -> bool:
    """Whether a label too often follows itself, by Chernoff's bound for as many independent pairs."""
    from scipy.special import rel_entr

    if (n := len(labels)) < _SHORTEST_STRETCH:
        return False
    counts = np.bincount(labels)
    expected, found = counts @ (counts - 1) / (n * (n - 1)), np.mean(labels[1:] == labels[:-1])
    divergence = rel_entr(found, expected) + rel_entr(1 - found, 1 - expected)
    return bool(found > expected and math.exp(-(n - 1) * divergence) <= _level(n, n_checks))


def is_sorted(series: FloatArray, n_checks: int) -> bool:
    """Whether any of these never rises or never falls, and too few of its orders would. The chance is exact."""
    from scipy.special import gammaln

    n, steps = series.shape[1], np.diff(series)
    for row in series[(steps >= 0).all(axis=1) != (steps <= 0).all(axis=1)]:
        log_chance = gammaln(np.unique(row, return_counts=True)[1] + 1).sum() - gammaln(n + 1)
        if 2 * math.exp(log_chance) <= _level(n, n_checks * len(series)):
            return True
    return False


def ranks_of(series: NDArray[Any]) -> FloatArray:
    """Within each, and with a mean of 0."""
    return np.array([midranks(row) - 0.5 for row in series])


def has_stretches(ranks: FloatArray, n_checks: int) -> bool:
    """Whether any of these series, which are centred, differs between stretches of 4, 8, 16, … rows.

    The products of a stretch's pairs are set against their own squares, so a few rare scores prove nothing.
    """
    from scipy.special import chdtrc

    n = ranks.shape[1]
    lengths = [_SHORTEST_STRETCH << step for step in range((n // (2 * _SHORTEST_STRETCH)).bit_length())]
    for length in lengths:
        starts = np.arange(n // length) * n // (n // length)
        sums, squares, fourths = (
            np.add.reduceat(each, starts, axis=1) for each in (ranks, ranks**2, (ranks**2) ** 2)
        )
        products, spread = (sums**2 - squares).sum(axis=1), np.sqrt(np.abs(squares**2 - fourths).sum(axis=1))
        chi_square = len(starts) + len(starts) ** 0.5 * (products / np.where(spread > 0, spread, np.inf)).max()
        if chdtrc(len(starts) - 1, max(chi_square, 0)) <= _level(n, n_checks * len(ranks) * len(lengths)):
            return True
    return False


def _level(n: int, n_checks: int) -> float:
    return _LEVEL / (n_checks * math.log(n))
