"""The leaderboard's thresholds and tolerances, against plain formulas and inputs that lie just either side."""

import math

import markets
import numpy as np
import pytest
from scipy import optimize, stats

import rademacher as rd
from rademacher._inference import resamples


def table(scores, **options):
    return rd.leaderboard(scores, n_draws=199, rng=0, **options).table


def limits(scores, **options):
    return table(scores, **options)[["lower", "upper"]].to_numpy()


def clopper_pearson(rate, n, level):
    right, wrong = rate * n, (1 - rate) * n
    return np.column_stack([stats.beta.ppf(level, right, wrong + 1), stats.beta.isf(level, right + 1, wrong)])


def test_models_that_differ_by_rounding_are_the_same():
    own = np.random.default_rng(0).uniform(1, 2, 100)
    assert table(np.column_stack([own, own + 2e-15]))["p_value"].tolist() == [1, 1]
    assert table(np.column_stack([own, own + 1e-11]))["p_value"].tolist() == [1 / 200, 1]


def test_winners_that_tie_but_for_rounding_share_the_optimism():
    whole = np.random.default_rng(0).integers(0, 3, (20, 6))
    totals, found = whole.sum(axis=0), []
    for signs in resamples.signs(0, 0, 199, 20):
        gains = signs @ (20 * whole - totals)
        inside, outside = 20 * totals + gains, (20 * totals - gains) / 400
        found.append(outside[totals.argmax()] - outside[inside == inside.max()].mean())
    assert rd.leaderboard(0.1 + 0.7 * whole, n_draws=199, rng=0).optimism == pytest.approx(0.7 * np.mean(found))


@pytest.mark.parametrize("n_right", [19, 20, 80, 81])
def test_rates_get_the_joint_level_from_twenty_outcomes_of_each_kind(n_right):
    """For copies of one model the joint level is that of one, give or take the draws, and never looser."""
    for seed in range(4):
        right = np.random.default_rng(seed).permutation(100) < n_right
        level = 0.05 / 2 / 10
        if 20 <= n_right <= 80:
            errors = abs(resamples.signs(0, 0, 199, 100) @ stats.zscore(right * 1.0)) / 100**0.5
            level = min(stats.norm.sf(np.sort(errors)[-10]), 0.05 / 2)
        expected = clopper_pearson(np.full(10, n_right / 100), 100, level)
        assert limits(np.tile(right[:, None], 10)) == pytest.approx(expected)


def test_grouped_rates_get_korn_and_graubards_limits_and_a_chernoff_certificate():
    board = markets.right_or_wrong(np.full(3, 0.6), group_size=10, by_group=0.5)
    scores, _, groups = board(np.random.default_rng(0), 120)
    found, level, rates = table(scores, groups=groups), 0.05 / 2 / 3, scores.mean(axis=0)
    clustered = scores.reshape(12, 10, 3).mean(axis=1).var(axis=0, ddof=1) / 12
    binomial = rates * (1 - rates) / 120
    design_effect = np.maximum(clustered / binomial, clustered.sum() / binomial.sum())
    n = 120 / design_effect * (stats.norm.ppf(level) / stats.t.ppf(level, 12 - 1)) ** 2
    assert found[["lower", "upper"]].to_numpy() == pytest.approx(clopper_pearson(rates, n, level))

    def excess_chance(limit, rate):
        return math.exp(-12 * stats.entropy([rate, 1 - rate], [limit, 1 - limit])) - level

    certified = [optimize.brentq(excess_chance, 1e-9, rate, args=(rate,)) for rate in rates]
    assert found["certified_lower"].tolist() == pytest.approx(certified)


def test_groups_that_vary_less_than_chance_are_worth_no_more_than_their_items():
    right, groups = np.arange(120) % 2, np.arange(120) // 10
    n = 120 * (stats.norm.ppf(0.025) / stats.t.ppf(0.025, 12 - 1)) ** 2
    assert limits(right, groups=groups) == pytest.approx(clopper_pearson(0.5, n, 0.025))


def test_real_scores_get_half_of_delta_a_side():
    scores = np.random.default_rng(0).normal(size=(50, 3))
    mean, error = scores.mean(axis=0), scores.std(axis=0) / 50**0.5
    draws = [np.repeat(scores, counts.astype(int), axis=0) for counts in resamples.counts(0, 0, 199, 50)]
    t = np.array([(draw.mean(axis=0) - mean) / draw.std(axis=0) * 50**0.5 for draw in draws])
    # 5 in 200 is 2.5%.
    highest, lowest = np.sort(t.max(axis=1))[-5], np.sort(t.min(axis=1))[4]
    assert limits(scores) == pytest.approx(np.column_stack([mean - highest * error, mean - lowest * error]))


def has_interval(n, *n_exceptions):
    scores = np.zeros((n, len(n_exceptions)))
    for model, count in enumerate(n_exceptions):
        scores[:count, model] = np.linspace(1, 2, count) * np.resize([1, -1], count)
    return np.isfinite(limits(scores)).all(axis=1).tolist()


@pytest.mark.parametrize(("n", "fewest", "plainly_more"), [(200, 10, 40), (24, 24 // 3, 24 // 2)])
def test_a_model_with_too_few_exceptions_costs_those_like_it_their_intervals(n, fewest, plainly_more):
    assert has_interval(n, fewest, plainly_more - 1, plainly_more) == [True, True, True]
    assert has_interval(n, fewest - 1, plainly_more - 1, plainly_more) == [False, False, True]


def lower_limits_beside(*outliers):
    """Of two models with no outlier, which have nine in ten scores within 1 and within ½ of the median."""
    usual = np.linspace(-1, 1, 101) / 0.9
    others = [np.r_[-outlier, usual[1:]] for outlier in outliers]
    return limits(np.column_stack([usual, usual / 2, *others]))[:2, 0]


def missable(n_models):
    """The rate of an event that all 101 items miss with one side's share of delta."""
    return 1 - (0.05 / 2 / n_models) ** (1 / 101)


def test_it_takes_two_models_with_a_score_six_spreads_out_to_widen_the_rest():
    widened = -missable(4) * 6.05 * np.array([1, 0.5])
    assert lower_limits_beside(6.05, 6.05) == pytest.approx(widened)
    assert (lower_limits_beside(6.05, 5.95) > 0.8 * widened).all()


def test_the_rest_are_widened_by_the_median_outlier():
    assert lower_limits_beside(7, 8, 9, 10, 11, 12, 13) == pytest.approx(-missable(9) * np.array([10, 5]))
