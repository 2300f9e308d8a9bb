"""Intervals on the models' scores, which hold all at once."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._engine import p_values
from rademacher._metrics import Metric
from rademacher._questions.leaderboard import outliers
from rademacher._questions.leaderboard.gaps import gaps_from_zero
from rademacher._questions.leaderboard.resampling import Resampled
from rademacher._questions.leaderboard.scores import Scores
from rademacher.theory._certificates import kl_upper

_FEW_OUTCOMES = 20  # of either kind, below which a rate is too far from normal to use the joint level
Limits = tuple[FloatArray, FloatArray]


def limits(
    items: Scores, resampled: Resampled, delta: float, *, metric: Metric | None, may_certify: bool
) -> tuple[dict[str, FloatArray], NDArray[np.bool_]]:
    """The table's columns of limits, and for each model whether they were widened for outliers."""
    if items.basis != "items":
        level = joint_level(np.maximum(resampled.highest, resampled.lowest), len(items.names), delta)
        lower, upper = _t_limits(items, level, metric)
        return {"lower": lower, "upper": upper}, np.zeros(len(items.names), np.bool_)
    if not items.is_binary:
        highest, lowest = (p_values.hurdle(side, delta / 2) for side in (resampled.highest, resampled.lowest))
        (lower, upper), is_widened = _bootstrap_t_limits(items, highest, lowest, delta)
        return {"lower": lower, "upper": upper}, is_widened
    lower, upper = _rate_limits(items, np.maximum(resampled.highest, resampled.lowest), delta)
    columns = {"lower": lower, "upper": upper}
    if items.is_zero_one and may_certify:
        columns["certified_lower"], columns["certified_upper"] = _certified_limits(items, delta)
    return columns, np.zeros(len(items.names), np.bool_)


def joint_level(largest: FloatArray, n_intervals: int, delta: float, of_draws: float | None = None) -> float:
    """What each limit may spend of `delta`, from draws of the largest standardised error.

    `of_draws` stands in for `delta` among the draws, to show what another seed might give.
    """
    level = NormalDist().cdf(-p_values.hurdle(largest, of_draws or delta))
    return min(max(level, delta / (2 * n_intervals)), delta / 2)


def _t_limits(items: Scores, level: float, metric: Metric | None) -> Limits:
    lower, upper = gaps_from_zero(items).limits(level)
    lower, upper = (
        items.in_units(lower - np.maximum(items.bias, 0)),
        items.in_units(upper - np.minimum(items.bias, 0)),
    )
    if metric is None:
        return lower, upper
    if metric.reads == "ranking":
        # A few rows of the rarer class can all be ranked well, though some of its kind are not.
        missed = -math.expm1(math.log(level) / (items.dof + 1))
        lower = np.minimum(lower, items.means * (1 - missed))
        upper = np.maximum(upper, 1 - (1 - items.means) * (1 - missed))
    return np.clip(lower, *metric.range), np.clip(upper, *metric.range)


def _bootstrap_t_limits(
    items: Scores, highest: float, lowest: float, delta: float
) -> tuple[Limits, NDArray[np.bool_]]:
    """The limits, and for each model whether they were widened for outliers that it may have missed."""
    errors = np.sqrt(np.vecdot(items.sums, items.sums)) / items.n
    errors[items.lacks_interval] = np.nan
    with np.errstate(invalid="ignore"):
        below, above = (np.where(errors > 0, errors * critical, np.inf) for critical in (highest, lowest))
    drop, rise = outliers.unseen_shifts(items.sums, items.sizes, delta / (2 * len(errors)))
    lower, upper = items.levels - np.maximum(below, drop), items.levels + np.maximum(above, rise)
    return (items.in_units(lower), items.in_units(upper)), (drop > below) | (rise > above)


def _rate_limits(items: Scores, largest: FloatArray, delta: float) -> Limits:
    """Clopper and Pearson's limits, each at the level that the models' joint noise calls for."""
    from scipy.special import stdtrit

    level, n = delta / (2 * len(items.means)), np.full(len(items.means), float(items.n))
    if not items.is_plain:
        n = _effective_items(items)
        # Korn and Graubard: the fewer the groups, the less is known of how they vary.
        n *= (NormalDist().inv_cdf(level) / stdtrit(max(items.worth - 1, 1), level)) ** 2
    elif (n * np.minimum(items.levels, 1 - items.levels)).min() >= _FEW_OUTCOMES - 1e-6:
        level = joint_level(largest, len(n), delta)
    lower, upper = _clopper_pearson(items.levels, n, level)
    return items.in_units(lower), items.in_units(upper)


def _certified_limits(items: Scores, delta: float) -> Limits:
    """A union over the models and both sides. A group counts for no more than if its items were all alike.

    The groups' sizes are taken as fixed, so the limits are for the score expected of groups of these sizes.
    """
    level = delta / (2 * len(items.means))
    if items.is_plain:
        return _clopper_pearson(items.means, np.full(len(items.means), float(items.n)), level)
    divergence = -math.log(level) * float(items.sizes.max()) / items.n
    lower = [1 - kl_upper(1 - rate, divergence) for rate in items.means.tolist()]
    return np.array(lower), np.array([kl_upper(rate, divergence) for rate in items.means.tolist()])


def _effective_items(items: Scores) -> FloatArray:
    """A model with few failures shows little of how they cluster, so it gets at least the models' average."""
    n_groups, binomial = len(items.sizes), items.levels * (1 - items.levels) * items.n
    clustered = np.vecdot(items.sums, items.sums) * n_groups / (n_groups - 1)
    pooled = clustered.sum() / binomial.sum() if binomial.any() else items.n / items.worth
    return np.asarray(items.n / np.maximum(clustered / np.where(binomial > 0, binomial, 1), max(pooled, 1)))


def _clopper_pearson(rates: FloatArray, n: FloatArray, level: float) -> Limits:
    from scipy.special import betaincinv

    def lower(rates: FloatArray) -> FloatArray:
        return np.where(rates > 0, betaincinv(rates * n, (1 - rates) * n + 1, level), 0)

    return lower(rates), 1 - lower(1 - rates)
