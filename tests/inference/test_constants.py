"""How draws are made and counted, against exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import rademacher as rd
from rademacher._engine import p_values
from rademacher._inference import resamples
from rademacher._inference.studentised import resampled_t

WINNER = np.random.default_rng(0).normal([5, 0], 1, (40, 2))


@pytest.mark.parametrize(("delta", "resolution"), [(0.05, 1 / 2000), (0.004, 0.004 / 20)])
def test_the_default_draws_resolve_one_in_2000_and_a_twentieth_of_delta(delta, resolution):
    assert rd.audit(WINNER, levels=False, delta=delta, rng=0).p_value == pytest.approx(resolution)


def test_two_sided_limits_get_twenty_draws_beyond_each_side():
    result = rd.leaderboard(WINNER, delta=0.01, rng=0)
    assert result.table["p_value"].min() == pytest.approx(0.01 / 2 / 20)


def test_the_hurdle_is_cleared_just_when_the_exact_p_value_is_within_delta():
    # In floating point 0.29 × 100 is under 29.
    deltas = [Fraction(percent, 100) for percent in range(1, 51)] + [Fraction("0.049999999")]
    for delta in deltas:
        for n_draws in (99, 100, 199):
            significant = [Fraction(reached + 1, n_draws + 1) <= delta for reached in range(n_draws)]
            found = p_values.p_value(np.arange(n_draws), n_draws)
            assert p_values.is_significant(found, n_draws, float(delta)).tolist() == significant
            assert p_values.hurdle(np.arange(n_draws), float(delta)) == n_draws - sum(significant)


def test_a_p_values_interval_is_clopper_pearson():
    assert p_values.interval(7, 199, 0.1) == pytest.approx(stats.binomtest(7, 199).proportion_ci(0.9))


def test_a_resample_with_no_spread_but_for_rounding_is_infinitely_far_out():
    gains, sizes, counts = np.linspace(0.1, 2, 20), np.ones((1, 3)), np.array([[2.0, 1, 0]])
    assert np.isposinf(resampled_t(np.outer(gains, [1, 1, -2]), sizes, counts)).all()
    resample = np.array([1, 1, 1.0001])
    found = resampled_t(np.outer(gains, [1, 1.0001, -2.0001]), sizes, counts)
    assert found == pytest.approx(resample.mean() / resample.std() * 3**0.5, rel=1e-4)


def test_normal_weights_are_standard_normal():
    assert stats.kstest(resamples.normals(0, 0, 100, 100).ravel(), "norm").pvalue > 0.001


def test_the_most_extreme_normal_weights_are_finite_and_opposite(monkeypatch):
    monkeypatch.setattr(resamples, "_words", lambda *_: np.array([0, 2**64 - 1], np.uint64))
    lowest, highest = resamples.normals(0, 0, 1, 2)
    assert np.isfinite(lowest)
    assert lowest == pytest.approx(-highest)
