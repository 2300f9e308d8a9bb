"""Simulated returns and leaderboards whose truth is known. The tests and benchmarks/ share them.

Every kind of return has mean 0 and variance 1, so adding θ gives a true Sharpe ratio of θ.
"""

from contextlib import suppress

import numpy as np
from scipy.signal import lfilter
from scipy.special import ndtri
from scipy.stats import binom

import rademacher as rd

_WARM_UP = 200


def normal(rng, n, width):
    return rng.standard_normal((n, width))


def student_t3(rng, n, width):
    return rng.standard_t(3, (n, width)) / 3**0.5


def common_factor(rng, n, width):
    return 0.7**0.5 * normal(rng, n, 1) + 0.3**0.5 * normal(rng, n, width)


def autoregressive(phi, shocks=normal):
    def draw(rng, n, width):
        return lfilter([(1 - phi**2) ** 0.5], [1, -phi], shocks(rng, n + _WARM_UP, width), axis=0)[_WARM_UP:]

    return draw


def overlapping(rng, n, width):
    totals = normal(rng, n + 20, width).cumsum(axis=0)
    return (totals[20:] - totals[:-20]) / 20**0.5


def rare_crashes(rng, n, width):
    """A loss of ten ordinary deviations in one period of a hundred."""
    return (normal(rng, n, width) - 10 * ((rng.random((n, width)) < 0.01) - 0.01)) / 1.99**0.5


def negative_lognormal(rng, n, width):
    return (np.e**0.5 - np.exp(normal(rng, n, width))) / (np.e * (np.e - 1)) ** 0.5


def positive_lognormal(rng, n, width):
    return -negative_lognormal(rng, n, width)


def faint_drift(share, phi):
    """A mean that wanders too little to be seen in any one strategy."""

    def draw(rng, n, width):
        return (1 - share) ** 0.5 * normal(rng, n, width) + share**0.5 * autoregressive(phi)(rng, n, width)

    return draw


def drifting_volatility(rng, n, width):
    return np.exp(0.5 * autoregressive(0.98)(rng, n, width) - 0.25)


def stochastic_volatility(rng, n, width):
    return normal(rng, n, width) * drifting_volatility(rng, n, width)


def leverage_effect(rng, n, width):
    """GJR-GARCH, in which losses raise the volatility more than gains do."""
    returns, variance = normal(rng, n + _WARM_UP, width), np.ones(width)
    for period in returns:
        period *= variance**0.5
        variance = 0.03 + (0.02 + 0.16 * (period < 0)) * period**2 + 0.87 * variance
    return returns[_WARM_UP:]


def one_more_every(step):
    def draw(rng, n, width):
        return np.where(np.arange(n)[:, None] < step * np.arange(width), np.nan, normal(rng, n, width))

    return draw


def late_starts(rng, n, width):
    """Histories run from a tenth of the rows to all of them."""
    starts = rng.integers(0, 0.9 * n, width)
    starts[0] = 0
    return np.where(np.arange(n)[:, None] < starts, np.nan, normal(rng, n, width))


def mostly_zeros(rng, n, width):
    return normal(rng, n, width) * (rng.random((n, width)) < 0.03) / 0.03**0.5


def mixture(*kinds):
    def draw(rng, n, width):
        shares = np.array_split(np.arange(width), len(kinds))
        return np.hstack([kind(rng, n, len(share)) for kind, share in zip(kinds, shares, strict=True)])

    return draw


RETURNS = {
    "normal": normal,
    "Student t3": student_t3,
    "one common factor": common_factor,
    "AR(1) at 0.3": autoregressive(0.3),
    "AR(1) at 0.6": autoregressive(0.6),
    "20-day overlapping sums": overlapping,
    "rare crashes": rare_crashes,
    "negative lognormal": negative_lognormal,
    "skew with AR(1)": autoregressive(0.3, negative_lognormal),
    "stochastic volatility": stochastic_volatility,
    "late starts": late_starts,
    "97% zeros": mostly_zeros,
}
RETURNS |= {
    "all of these": mixture(*RETURNS.values()),
    "a tenth smoothed": mixture(overlapping, *[normal] * 9),
    "half AR(1), half skewed": mixture(autoregressive(0.6), negative_lognormal),
    "AR(1) at 0.05": autoregressive(0.05),
    "2% of variance AR(1) at 0.95": faint_drift(0.02, 0.95),
    "1% of variance AR(1) at 0.98": faint_drift(0.01, 0.98),
}


def like_an_index(shocks, sharpe):
    """The first column is an index. The rest follow it, with the same Sharpe ratio and other leverage."""

    def draw(rng, n, width):
        index, others = np.split(shocks(rng, n, width), [1], axis=1)
        return (np.hstack([index, 0.8 * index + 0.6 * others]) + sharpe) * np.resize([1, 0.5, 2], width)

    return draw


def with_sharpe(returns, sharpe):
    """Periods out of the market stay at zero."""
    if (returns == 0).any():
        held = np.where((returns == 0).any(axis=0), 0.03, 1.0)
        shift = sharpe / np.sqrt(held * (held - sharpe**2 * (1 - held)))
        return returns + shift * (returns != 0)
    return returns + sharpe


def audits(kind, n_runs, *, n=1000, width=50, sharpe=0.0, n_draws=379, seed=0, **options):
    """One audit a run, or None where it was refused. `kind` is a name in RETURNS or a function like those."""
    rng, draw = np.random.default_rng(seed), RETURNS.get(kind, kind)
    for _ in range(n_runs):
        try:
            yield rd.audit(with_sharpe(draw(rng, n, width), sharpe), n_draws=n_draws, rng=rng, **options)
        except rd.InputError:
            yield None


def luckiest(tried, n_kept=10):
    return tried[:, np.argsort(-tried.mean(axis=0) / tried.std(axis=0))[:n_kept]]


def best_of(kind, rng, n, n_tried=1000):
    """The `luckiest`, and one more that was not chosen for its luck."""
    other, tried = np.split(kind(rng, n, n_tried + 1), [1], axis=1)
    return luckiest(tried), other[:, 0]


def is_ever_found(returns, looks, **options):
    """Whether anything survives at any look. To save time, none is made unless some plain t is above 2."""
    for n in looks:
        seen = returns[:n, np.isfinite(returns[:n]).sum(axis=0) > 1]
        excess = seen[:, :-1] - seen[:, -1:] if "benchmark" in options else seen
        is_near = np.nansum(excess, axis=0) > 2 * np.sqrt(np.nansum((excess - np.nanmean(excess, 0)) ** 2, 0))
        if is_near.any():
            with suppress(rd.InputError):  # too few periods as yet
                if rd.audit(seen, anytime=True, **options).survivors:
                    return True
    return False


def limits_held(n_runs, n, sharpe, width=50, n_draws=379):
    """Under stochastic volatility: for the long-run Sharpe ratios, and for those of the periods audited."""
    rng, held = np.random.default_rng(1), []
    for _ in range(n_runs):
        shocks, volatility = normal(rng, n, width), drifting_volatility(rng, n, width)
        lower = rd.audit(sharpe + shocks * volatility, n_draws=n_draws, rng=rng).table["lower"]
        in_period = sharpe / np.sqrt((volatility**2).mean(axis=0))
        held.append([not (lower > truth).any() for truth in (sharpe, in_period)])
    return np.mean(held, axis=0)


def in_spells(*annual):
    """Monthly returns. The first strategy has these Sharpe ratios in turn, and the rest have none."""

    def draw(rng, n, width):
        return normal(rng, n, width) + np.outer(np.repeat(annual, n // len(annual)), np.eye(width)[0]) / 12**0.5

    return draw


def short_puts(count, chance=1 / 90):
    """The last columns earn 0.5% ± 0.1%, and break even through crashes: by default, of 45%."""

    def draw(rng, n, width):
        puts = 0.005 + 0.001 * normal(rng, n, count) - 0.005 / chance * (rng.random((n, count)) < chance)
        return np.hstack([0.03 * normal(rng, n, width - count), puts])

    return draw


def crashed_once(rng, n, mean=0.005, deviation=0.001):
    series = rng.normal(mean, deviation, n)
    series[rng.integers(n)] = -0.45
    return series


def mirrored(rng, n, width):
    """Half are long the common factor and half are short."""
    return common_factor(rng, n, width) * np.resize([1, -1], width)


def in_families(rng, n, width):
    return 0.9**0.5 * normal(rng, n, 5)[:, np.arange(width) % 5] + 0.1**0.5 * normal(rng, n, width)


def any_signs(rng, n, width):
    loadings = normal(rng, 3, width)
    common = normal(rng, n, 3) @ (loadings / np.linalg.norm(loadings, axis=0))
    return 0.8**0.5 * common + 0.2**0.5 * normal(rng, n, width)


FOR_FDR = {
    "normal": normal,
    "one common factor": common_factor,
    "five families": in_families,
    "long and short one factor": mirrored,
    "three factors, any signs": any_signs,
    "skew with AR(1)": RETURNS["skew with AR(1)"],
    "rare crashes": rare_crashes,
    "late starts": late_starts,
}


def false_share(kind, n_runs, *, n=1000, n_real=10, control="fdr", n_draws=379):
    """The mean share of survivors that are false, and of real ones found. A real one's t is near 3."""
    sharpe = np.where(np.arange(50) < n_real, 3 / n**0.5, 0)
    results = audits(FOR_FDR[kind], n_runs, n=n, sharpe=sharpe, n_draws=n_draws, seed=3, control=control)
    real = [[int(name) < n_real for name in result.survivors] for result in results]
    return np.mean([(one.count(False) / max(len(one), 1), sum(one) / max(n_real, 1)) for one in real], axis=0)


def right_or_wrong(accuracies, *, shared=0.0, group_size=1, by_group=0.0):
    """Of an item's difficulty, all models feel the part `shared`, and its group has the part `by_group`."""

    def draw(rng, n):
        groups, width = np.arange(n) // group_size, len(accuracies)

        def difficulty(rows):
            return shared**0.5 * normal(rng, rows, 1) + (1 - shared) ** 0.5 * normal(rng, rows, width)

        latent = by_group**0.5 * difficulty(groups[-1] + 1)[groups] + (1 - by_group) ** 0.5 * difficulty(n)
        return (latent < ndtri(accuracies)).astype(float), accuracies, groups if group_size > 1 else None

    return draw


def real_scores(means, *kinds):
    def draw(rng, n):
        return normal(rng, n, 1) + mixture(*kinds)(rng, n, len(means)) + means, means, None

    return draw


def steady(width, *kinds):
    """All means are equal, and the first model hardly varies."""

    def draw(rng, n):
        return np.hstack([0.1 * normal(rng, n, 1), mixture(*kinds)(rng, n, width - 1)]), np.zeros(width), None

    return draw


def marks(width, accuracy, *, full=1.0, jitter=0.0):
    def draw(rng, n):
        scores = full * (rng.random((n, width)) < accuracy) + jitter * normal(rng, n, width)
        return scores, np.full(width, full * accuracy), None

    return draw


def partial_credit(width, chance):
    def draw(rng, n):
        lost = (rng.random((n, width)) < chance) * rng.uniform(0.5, 1, (n, width))
        return 1 - lost, np.full(width, 1 - 0.75 * chance), None

    return draw


# The first model is a best one in each.
BOARDS = {
    "50 equal at 70%": right_or_wrong(np.full(50, 0.7), shared=0.5),
    "50 from 80% to 60%": right_or_wrong(np.linspace(0.8, 0.6, 50), shared=0.5),
    "50 equal at 98%": right_or_wrong(np.full(50, 0.98)),
    "50 from 98.5% to 97.5%": right_or_wrong(np.linspace(0.985, 0.975, 50), shared=0.8),
    "50 equal at 2%": right_or_wrong(np.full(50, 0.02)),
    "2 equal at 98%": right_or_wrong(np.full(2, 0.98), shared=0.5),
    "50 equal at 70%, groups of 10": right_or_wrong(np.full(50, 0.7), shared=0.5, group_size=10, by_group=0.5),
    "50 equal at 98%, groups of 10": right_or_wrong(np.full(50, 0.98), shared=0.5, group_size=10, by_group=0.5),
    "50 equal, normal scores": real_scores(np.zeros(50), normal),
    "50 equal, lognormal losses": real_scores(np.zeros(50), negative_lognormal),
    "1 steady and 49 with rare losses": real_scores(np.zeros(50), normal, *[negative_lognormal] * 49),
    "1 very steady and 19 with lognormal losses": steady(20, negative_lognormal),
    "1 very steady and 49 with lognormal losses": steady(50, negative_lognormal),
    "1 very steady, 10 with lognormal losses, 39 normal": steady(50, negative_lognormal, *[normal] * 4),
    "1 very steady and 1 with lognormal losses": steady(2, negative_lognormal),
    "1 very steady and 1 with rare crashes": steady(2, rare_crashes),
    "50 equal at 99%, scored 0 or 100": marks(50, 0.99, full=100),
    "10 equal at 98%, with jitter of 0.02": marks(10, 0.98, jitter=0.02),
    "20 equal, partial credit on 3% of items": partial_credit(20, 0.03),
}


def board_coverage(kind, n_runs, *, n=500, n_draws=379, seed=0):
    """How often the tied set holds the best model, and how often every interval holds its model's truth."""
    rng, held = np.random.default_rng(seed), []
    for _ in range(n_runs):
        scores, truth, groups = BOARDS[kind](rng, n)
        result = rd.leaderboard(scores, groups=groups, n_draws=n_draws, rng=rng)
        table = result.table
        held.append(("0" in result.tied, ((table["lower"] <= truth) & (truth <= table["upper"])).all()))
    return np.mean(held, axis=0)


def most_errors(n_runs):
    """Independent runs whose error rates average 5% or less give more than this under once in 1,000."""
    return int(binom.isf(0.001, n_runs, 0.05))
