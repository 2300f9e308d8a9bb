"""Whether the labels' order matters: to their neighbours, across groups, or as a trend."""

import math

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference import dependence
from rademacher._pipelines.rows import Rows

MOST_MISSED = 0.15  # of a noise score's variance. Beyond this, false alarms neared 7% at δ = 0.05
BEYOND_CHANCE = 3.0  # standard errors
_MOST_CLASSES = 10
_OTHER_COSINES = 8
_FALSE_TRENDS = 0.01  # the chance of finding one in labels with a short memory


def are_related(rows: Rows, *, within_groups: bool = False) -> bool:
    """Whether nearby labels are, beyond chance."""
    n_pairs = rows.n - (rows.n_units if within_groups else 1)
    if abs(at_lag_one(rows, within_groups=within_groups)) * math.sqrt(n_pairs) > BEYOND_CHANCE:
        return True
    return not within_groups and serial_dependence(rows).normal_score > BEYOND_CHANCE


def move_together(rows: Rows) -> bool:
    """Whether the labels of different groups are related, on one date or on nearby ones, beyond chance."""
    assert rows.dates is not None
    labels, units, dates = _as_series(rows), rows.units[rows.time_order], np.sort(rows.dates)
    for column in labels.T:
        centred = column - (np.bincount(units, column) / np.bincount(units))[units]
        squares = np.bincount(dates, centred**2)
        # Over the pairs of rows that share a date: the sum of their products, and its variance by chance.
        products = (np.bincount(dates, centred) ** 2 - squares).sum()
        if products > BEYOND_CHANCE * math.sqrt(max(0.0, 2 * ((squares**2).sum() - (centred**4).sum()))) + 1e-9:
            return True
    return are_related(rows)


def serial_dependence(rows: Rows) -> dependence.Dependence:
    """Over long spans too, since a slow signal under white noise hardly shows at lag 1."""
    return dependence.measure(dependence.standardised(_as_series(rows).T))


def has_trend(rows: Rows) -> bool:
    """Whether the labels rise or fall from end to end by more than their other slow swings would explain.

    The slowest cosines of a stationary series have about equal variances, whatever its autocorrelation, and a
    trend lies almost wholly in the first. So their ratio is an F statistic.
    """
    from scipy.fft import dct
    from scipy.special import fdtri

    power = (dct(_as_series(rows), axis=0)[1:] ** 2).sum(axis=1)
    if len(others := power[1 : 1 + _OTHER_COSINES]) == 0:
        return False
    by_chance = BEYOND_CHANCE**2 * power[1:].mean()  # were the labels independent
    return bool(power[0] > max(fdtri(1, len(others), 1 - _FALSE_TRENDS) * others.mean(), by_chance))


def _as_series(rows: Rows) -> FloatArray:
    """In time order: the ranks of numbers, or an indicator for each common class."""
    codes, common = rows.codes[rows.time_order, None], np.argsort(np.bincount(rows.codes))[-_MOST_CLASSES:]
    return np.asarray(codes == common if rows.classify else codes, np.float64)


def at_lag_one(rows: Rows, *, within_groups: bool = False) -> float:
    """Of the labels at lag 1: by rank for numbers, and pooled over the indicators of classes."""
    groups = rows.units if within_groups else np.zeros(rows.n, np.intp)
    order = (in_time := rows.time_order)[np.argsort(groups[in_time], kind="stable")]
    codes, groups = rows.codes[order], groups[order]
    sizes, neighbours = np.bincount(groups)[groups], groups[1:] == groups[:-1]
    # Each term is measured from its mean under shuffling, which in a small group is well below 0.
    others = np.maximum(sizes - 1, 1)
    if rows.classify:
        _, cells, counts = np.unique(groups * rows.n + codes, return_inverse=True, return_counts=True)
        chance = (np.bincount(groups, (counts[cells] - 1) / others)[groups] / sizes)[1:]
        excess, most = (codes[1:] == codes[:-1]) - chance, 1 - chance
    else:
        centred = codes - np.bincount(groups, codes)[groups] / sizes
        most = (np.bincount(groups, centred**2)[groups] / sizes)[1:]
        excess = centred[1:] * centred[:-1] + most / others[1:]
    return float(excess[neighbours].sum() / max(most[neighbours].sum(), 1e-300))
