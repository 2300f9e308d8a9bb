"""Scores of 0 and 1 in a few groups, against SciPy's exact permutation test."""

import numpy as np
import pytest
from noise_sources import SWE_BENCH_SIZES, in_repositories
from scipy import stats

from rademacher._inference.designs.clusters import clusters
from rademacher._inference.pair_test import gaps_to
from rademacher._inference.statistics.mean import Mean

GROUPS = np.repeat(np.arange(12), SWE_BENCH_SIZES)


def gaps_of(scores, groups=GROUPS):
    return gaps_to(Mean(np.asarray(scores, float).T).estimate(clusters(groups)), 1)


@pytest.mark.parametrize("seed", range(6))
def test_a_p_value_lies_between_the_flips_that_pass_the_total_and_those_that_reach_it(seed):
    table, _ = in_repositories(0.05)(np.random.default_rng(seed), 0.1)
    sums = np.bincount(GROUPS, table["a"] - table["b"])
    exact = stats.permutation_test([sums], np.sum, permutation_type="samples", alternative="greater")
    p_value = (gaps := gaps_of(table)).p_values()[0, 0]
    assert np.mean(exact.null_distribution > sums.sum()) <= p_value <= exact.pvalue
    for factor in (0.99, 1.01):
        assert (gaps.limits(p_value * factor)[0][0, 0] > 0) == (factor > 1)


def test_few_groups_can_still_show_a_large_gap():
    groups = np.arange(500) % 5
    right = np.random.default_rng(0).random((500, 2)) < [0.9, 0.3]
    assert gaps_of(right, groups).p_values()[0, 0] < 2**-8


def test_the_groups_names_change_nothing_when_the_flips_are_sampled():
    rng = np.random.default_rng(1)
    groups, right = rng.integers(20, size=400), rng.random((400, 2)) < [0.7, 0.6]
    one, other = (gaps_of(right, each) for each in (groups, rng.permutation(20)[groups]))
    assert np.array(one.limits(0.025)) == pytest.approx(np.array(other.limits(0.025)))
    assert one.p_values() == pytest.approx(other.p_values())


@pytest.mark.parametrize(("lead", "least_found"), [(0, 0), (0.12, 0.8)])
def test_limits_cover_the_true_gap_and_a_lead_is_found(lead, least_found):
    rng = np.random.default_rng(2)
    tables = (in_repositories(0.05)(rng, lead)[0] for _ in range(300))
    lower, upper = np.array([gaps_of(table).limits(0.025) for table in tables])[:, :, 0, 0].T
    assert np.mean((lower <= lead) & (lead <= upper)) >= 0.92
    assert np.mean(lower > 0) >= least_found
