"""The smallest gap that a pair test would show, against the power that the test has at that gap."""

import numpy as np
import pytest
from scipy import optimize, stats

from rademacher._inference.designs.clusters import clusters, independent
from rademacher._inference.pair_test import gaps_to
from rademacher._inference.statistics.mean import Mean

LEVEL = 0.025


def gaps_of(scores, design=None):
    return gaps_to(Mean(np.asarray(scores, float)).estimate(design or independent(len(scores[0]))), 0)


def with_counts(n, wins, losses=0):
    """The second model wins and loses so many items, and both are right on the rest."""
    places = np.arange(n)
    return gaps_of([places >= wins, places < n - losses])


@pytest.mark.parametrize("n", [10, 30, 200, 5000])
def test_models_that_never_disagreed_have_a_gap_that_binomial_failures_would_show(n):
    gap = with_counts(n, 0).detectable(LEVEL)[0, 1]
    fewest = next(wins for wins in range(n) if with_counts(n, wins).p_values()[0, 1] <= LEVEL)
    assert 0.77 < stats.binom.sf(fewest - 1, n, gap) < 0.93


def test_a_gap_that_adds_to_the_disagreement_is_found_as_often_as_it_says():
    gap = with_counts(200, 10, 10).detectable(LEVEL)[0, 1]
    counts = np.random.default_rng(0).multinomial(200, [0.05 + gap, 0.05, 0.9 - gap], 200)
    found = [with_counts(200, wins, losses).p_values()[0, 1] <= LEVEL for wins, losses, _ in counts]
    assert np.mean(found) == pytest.approx(0.8, abs=0.08)


@pytest.mark.parametrize("power", [0.5, 0.8, 0.95])
def test_real_scores_agree_with_the_noncentral_t(power):
    scores = np.array([np.zeros(40), stats.norm.ppf((np.arange(40) + 0.5) / 40)])
    critical, error = stats.t.isf(LEVEL, 39), stats.sem(scores[1])
    expected = error * optimize.brentq(lambda shift: stats.nct.sf(critical, 39, shift) - power, 0, 6)
    assert gaps_of(scores).detectable(LEVEL, power)[0, 1] * scores.max() == pytest.approx(expected, rel=0.01)


def test_three_items_or_groups_can_show_nothing():
    assert with_counts(3, 3).p_values()[0, 1] > LEVEL
    assert with_counts(3, 0).detectable(LEVEL)[0, 1] == np.inf
    assert gaps_of(np.ones((2, 30)), clusters(np.arange(30) // 10)).detectable(LEVEL)[0, 1] == np.inf
