"""Intervals on the candidates' own scores, which hold all at once.

Scores of two values get Clopper and Pearson's, as a rate near 0 or 1 is far from normal. Real scores get the
bootstrap-t, which keeps the effect of skew. Those that cannot be resampled get the pair test's, against zero.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._engine import p_values
from rademacher._inference.contrasts import joint_level
from rademacher._inference.pair_test import gaps_from_zero
from rademacher._inference.statistics import rare_values
from rademacher._inference.statistics.estimates import Estimates
from rademacher._metrics import Metric
from rademacher.theory._certificates import kl_upper

_FEW_OUTCOMES = 20  # of either kind, below which a rate is too far from normal to use the joint level
Limits = tuple[FloatArray, FloatArray]


def limits(
    own: Estimates, extremes: FloatArray, delta: float, *, metric: Metric | None, may_certify: bool
) -> tuple[dict[str, FloatArray], NDArray[np.bool_]]:
    """The columns of limits, and for each candidate whether they were widened for outliers.

    `extremes` are the figures of `AgainstZero`.
    """
    is_widened = np.zeros(len(own.values), np.bool_)
    if not own.can_resample:
        level = joint_level(extremes.max(axis=0), 2 * len(own.values), delta)
        lower, upper = in_score_units(own, gaps_from_zero(own).limits(level), level, metric)
    elif own.is_binary:
        lower, upper = _rate_limits(own, extremes.max(axis=0), delta)
    else:
        highest, lowest = (p_values.hurdle(side, delta / 2) for side in extremes)
        (lower, upper), is_widened = _bootstrap_t_limits(own, highest, lowest, delta)
    columns = {"lower": lower, "upper": upper}
    if own.is_zero_one and may_certify:
        columns["certified_lower"], columns["certified_upper"] = _certified_limits(own, delta)
    return columns, is_widened


def in_score_units(own: Estimates, t_limits: Limits, level: float, metric: Metric | None) -> Limits:
    """With an allowance for what a t-test misses, and within the score's range."""
    lower, upper = t_limits
    lower, upper = (
        own.in_units(lower - np.maximum(own.bias, 0)),
        own.in_units(upper - np.minimum(own.bias, 0)),
    )
    lower, upper = np.where(own.lacks_interval, [[-np.inf], [np.inf]], [lower, upper])
    if metric is None:
        return lower, upper
    if metric.reads == "ranking":
        # A few rows of the rarer class can all be ranked well, though some of its kind are not.
        missed = -math.expm1(math.log(level) / (own.dof + 1))
        lower = np.minimum(lower, own.scores - missed * (own.scores - metric.lowest))
        upper = np.maximum(upper, own.scores + missed * (metric.highest - own.scores))
    if metric.is_absolute:  # the far side of zero may be further from it
        farthest = np.maximum(-lower, upper)
        lower, upper = (lower, farthest) if metric.sign > 0 else (-farthest, upper)
    return np.clip(lower, *metric.range), np.clip(upper, *metric.range)


def _bootstrap_t_limits(
    own: Estimates, highest: float, lowest: float, delta: float
) -> tuple[Limits, NDArray[np.bool_]]:
    """The limits, and for each model whether they were widened for outliers that it may have missed."""
    errors = own.norms / own.n
    errors[own.lacks_interval] = np.nan
    with np.errstate(invalid="ignore"):
        below, above = (np.where(errors > 0, errors * critical, np.inf) for critical in (highest, lowest))
    drop, rise = rare_values.unseen_shifts(own.sums, own.sizes, delta / (2 * len(errors)))
    lower, upper = own.values - np.maximum(below, drop), own.values + np.maximum(above, rise)
    return (own.in_units(lower), own.in_units(upper)), (drop > below) | (rise > above)


def _rate_limits(own: Estimates, largest: FloatArray, delta: float) -> Limits:
    """Clopper and Pearson's limits, each at the level that the models' joint noise calls for."""
    from scipy.special import stdtrit

    level, n = delta / (2 * len(own.scores)), np.full(len(own.scores), float(own.n))
    if not own.is_plain:
        n = _effective_items(own)
        # Korn and Graubard: the fewer the groups, the less is known of how they vary.
        n *= (NormalDist().inv_cdf(level) / stdtrit(max(own.effective_size - 1, 1), level)) ** 2
    elif (n * np.minimum(own.values, 1 - own.values)).min() >= _FEW_OUTCOMES - 1e-6:
        level = joint_level(largest, 2 * len(n), delta)
    lower, upper = _clopper_pearson(own.values, n * own.efficiency, level)
    return own.in_units(lower), own.in_units(upper)


def _certified_limits(own: Estimates, delta: float) -> Limits:
    """A union over the models and both sides. A group counts for no more than if its items were all alike.

    The groups' sizes are taken as fixed, so the limits are for the score expected of groups of these sizes.
    """
    level = delta / (2 * len(own.scores))
    if own.is_plain:
        return _clopper_pearson(own.scores, np.full(len(own.scores), float(own.n)), level)
    divergence = -math.log(level) * float(own.sizes.max()) / own.n
    lower = [1 - kl_upper(1 - rate, divergence) for rate in own.scores.tolist()]
    return np.array(lower), np.array([kl_upper(rate, divergence) for rate in own.scores.tolist()])


def _effective_items(own: Estimates) -> FloatArray:
    """A model with few failures shows little of how they cluster, so it gets at least the models' average."""
    n_groups, binomial = np.count_nonzero(own.sizes), own.values * (1 - own.values) * own.n
    clustered = np.vecdot(own.sums, own.sums) * own.efficiency * n_groups / (n_groups - 1)
    pooled = clustered.sum() / binomial.sum() if binomial.any() else own.n / own.effective_size
    return np.asarray(own.n / np.maximum(clustered / np.where(binomial > 0, binomial, 1), max(pooled, 1)))


def _clopper_pearson(rates: FloatArray, n: FloatArray, level: float) -> Limits:
    from scipy.special import betaincinv

    def lower(rates: FloatArray) -> FloatArray:
        return np.where(rates > 0, betaincinv(rates * n, (1 - rates) * n + 1, level), 0)

    return lower(rates), 1 - lower(1 - rates)
