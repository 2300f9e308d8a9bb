"""Every design against every statistic. A new one of either kind goes in its table here."""

from dataclasses import replace

import numpy as np
import pytest
from markets import autoregressive, most_errors, normal
from scipy import stats
from sklearn import metrics

from rademacher import _engine, _metrics
from rademacher._inference import contrasts
from rademacher._inference.designs.blocks import blocks_for_gaps, blocks_of
from rademacher._inference.designs.clusters import clusters, independent
from rademacher._inference.designs.folds import as_folds
from rademacher._inference.max_t import MaxT
from rademacher._inference.optimism import Luck, SplitHalves
from rademacher._inference.pair_test import Pairs, gap_errors, gaps_to
from rademacher._inference.statistics.jackknife import Jackknife
from rademacher._inference.statistics.mean import Mean
from rademacher._inference.statistics.sharpe_ratio import SharpeRatio
from rademacher._inference.statistics.user_function import UserFunction

N = 240
GROUPS = np.random.default_rng(0).permutation(np.arange(40).repeat(np.tile([3, 9], 20)))
TENS, HALVES = np.arange(N) // 10, np.arange(N) % 3 // 2
BOTH = np.arange(2)


def run():
    return _engine.Run(0, None, False)


def in_groups(groups):
    return lambda rng, n, width: (normal(rng, groups.max() + 1, width)[groups] + normal(rng, n, width)) / 2**0.5


# For each: noise that it is meant for, and the design from a statistic's influence.
DESIGNS = {
    "independent": (normal, lambda influence: independent(N)),
    "clusters": (in_groups(GROUPS), lambda influence: clusters(GROUPS)),
    "strata": (normal, lambda influence: replace(independent(N), strata=HALVES)),
    "given blocks": (in_groups(TENS), lambda influence: blocks_of(independent(N), 10)),
    "chosen blocks": (autoregressive(0.5), lambda influence: blocks_for_gaps(independent(N), influence)),
    "folds": (in_groups(TENS), lambda influence: as_folds(clusters(TENS), 5)),
}


def median_error(y, prediction):
    return -np.median(abs(y - prediction))


def of_metric(name, predict):
    metric = _metrics.named(name)
    return lambda y, seen, strata: Jackknife(metric, y, list(predict(seen)), strata)


def sharpe_ratio(y, seen, strata):
    z = stats.zscore(seen, axis=1, ddof=1)
    return SharpeRatio(seen.mean(axis=1) / seen.std(axis=1, ddof=1), z, z)


# For each: how it is made from classes and what each candidate sees of them, and its value from elsewhere.
STATISTICS = {
    "mean": (lambda y, seen, strata: Mean(seen), lambda y, seen: seen.mean()),
    "rate": (
        lambda y, seen, strata: Mean(((seen > 0.5) == y) * 1.0),
        lambda y, seen: np.mean((seen > 0.5) == y),
    ),
    "AUC": (of_metric("roc_auc", lambda seen: seen), metrics.roc_auc_score),
    "F1": (of_metric("f1", lambda seen: (seen > 0.5) * 1), lambda y, seen: metrics.f1_score(y, seen > 0.5)),
    "R²": (of_metric("r2", lambda seen: seen), metrics.r2_score),
    "function": (
        lambda y, seen, strata: UserFunction(median_error, y, dict(enumerate(seen)), run(), 99),
        median_error,
    ),
    "Sharpe ratio": (sharpe_ratio, lambda y, seen: seen.mean() / seen.std(ddof=1)),
}
# No question gives a Sharpe ratio strata.
CASES = [(d, s) for d in DESIGNS for s in STATISTICS if (d, s) != ("strata", "Sharpe ratio")]
every_case = pytest.mark.parametrize(("design", "statistic"), CASES)


def sample(design, rng, width=2):
    """Classes, and what equally good candidates see of them."""
    noise = DESIGNS[design][0](rng, N, width + 1).T
    return (noise[0] > 0.2) * 1, (noise[0] > 0.2) + noise[1:]


def estimated(design, statistic, y, seen):
    made = STATISTICS[statistic][0](y, seen, HALVES * (design == "strata"))
    return made.estimate(DESIGNS[design][1](made.influence))


@every_case
def test_the_values_are_the_plain_ones_and_the_sums_are_centred(design, statistic):
    y, seen = sample(design, np.random.default_rng(0))
    found, plain = estimated(design, statistic, y, seen), STATISTICS[statistic][1]
    parts = [HALVES == 0, HALVES == 1] if design == "strata" else [slice(None)]
    assert found.scores == pytest.approx([np.mean([plain(y[at], one[at]) for at in parts]) for one in seen])
    assert found.sums.sum(axis=1) == pytest.approx(0, abs=1e-9)
    assert found.sizes.sum() == pytest.approx(found.n)
    assert 0 < found.dof <= found.effective_size - 1


@every_case
def test_the_order_of_the_candidates_changes_no_figure_and_a_copy_ties(design, statistic):
    y, seen = sample(design, np.random.default_rng(1), width=3)
    seen, order = seen[[0, 1, 2, 2]], np.array([3, 1, 0, 2])
    one, other = (estimated(design, statistic, y, each) for each in (seen, seen[order]))
    p_values = [np.vstack([tile for _, tile in Pairs(each)]) for each in (one, other)]
    assert p_values[1] == pytest.approx(p_values[0][np.ix_(order, order)])
    assert p_values[0][2, 3] == p_values[0][3, 2] == 1


@every_case
def test_a_limit_reaches_zero_at_its_p_value(design, statistic):
    y, seen = sample(design, np.random.default_rng(2))
    seen[1] = 0.4 * seen[1] + 0.6 * y + 0.3 * (statistic == "mean")
    gaps = gaps_to(estimated(design, statistic, y, seen), 0)
    level = gaps.p_values()[0, 1]
    assert level < 0.5
    assert gaps.limits(level)[0][0, 1] == pytest.approx(0, abs=1e-6)


@every_case
def test_every_family_of_contrasts_draws_the_noise_of_its_estimates(design, statistic):
    found = estimated(design, statistic, *sample(design, np.random.default_rng(3)))
    families = [contrasts.AgainstBaseline(found, 0), contrasts.AgainstRivals(Pairs(found))]
    families += [contrasts.AgainstZero(found), Luck(found), SplitHalves(found)]
    baseline, rivals, zero, luck, halves = MaxT(families, len(found.sizes), "draws", run()).up_to(1999)
    for one_pair in (baseline, rivals):
        assert np.quantile(one_pair.figures, 0.95) == pytest.approx(1.96, abs=0.15)
    assert 1.9 < np.quantile(zero.figures.max(axis=0), 0.95) < 3.1
    # The larger of two errors has a mean of their gap's deviation over √(2π).
    deviation = np.linalg.norm(found.sums[1] - found.sums[0]) / found.n
    assert luck.figures.mean() == pytest.approx(deviation / (2 * np.pi) ** 0.5, rel=0.15)
    gap = abs(found.values[1] - found.values[0]) / deviation
    shortfall = gap * stats.norm.sf(gap) + stats.norm.pdf(gap)
    assert halves.figures.mean() / deviation == pytest.approx(shortfall, abs=0.06)


@pytest.mark.slow
@every_case
def test_errors_match_the_spread_of_new_samples_and_few_gaps_are_false(design, statistic):
    rng, found = np.random.default_rng(4), []
    for _ in range(120 if statistic == "function" else 200):
        each = estimated(design, statistic, *sample(design, rng))
        lower, upper = (limit[0, 1] for limit in gaps_to(each, 0).limits(0.025))
        found.append(
            (np.diff(each.scores)[0], each.scale * gap_errors(each, BOTH)[0, 1], lower > 0 or upper < 0)
        )
    gaps, errors, is_false = np.transpose(found)
    # These folds share no training rows, so their correction shows in full.
    inflation = 1 + 24 / 4 if design == "folds" else 1
    assert np.mean(errors**2) ** 0.5 == pytest.approx(gaps.std() * inflation**0.5, rel=0.25)
    assert is_false.sum() <= most_errors(len(found))
