"""The boundary and the bets, against integrals, plain loops and exact chances of ever crossing."""

import numpy as np
import pytest
from scipy import integrate, stats

from rademacher._inference.anytime import boundary
from rademacher._inference.anytime.betting import Bets
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._inference.designs.clusters import independent
from rademacher._inference.pair_test import gaps_from_zero
from rademacher._inference.statistics.mean import Mean


def running(series, *, may_bet=False):
    estimates = Mean(np.array(series, float)).estimate(independent(series.shape[1]))
    bets = Bets.on(series) if may_bet else None
    return RunningGaps((gaps_from_zero(estimates),), series.shape[1], estimates.scale, bets)


@pytest.mark.parametrize(("t", "n"), [(4.5, 40), (3.2, 150)])
def test_the_evidence_is_the_averaged_likelihood_ratio_of_the_t_statistic(t, n):
    def ratio(effect):
        prior = stats.norm.pdf(effect, scale=60**-0.5)
        return prior * stats.nct.pdf(t, n - 1, effect * n**0.5) / stats.t.pdf(t, n - 1)

    one_sided = 2 * integrate.quad(ratio, 0, 0.9)[0]
    both = one_sided / 2 + integrate.quad(ratio, -0.15, 0)[0]
    assert boundary.p_value(t, n, n - 1) == pytest.approx(1 / (2 * both - 1), rel=0.01)
    assert boundary.p_value(t, n, n - 1) >= 1 / one_sided


def test_a_known_variance_gives_the_published_one_sided_boundary():
    n, rho = np.array([10, 500, 10**8]), 1 / 60
    published = np.sqrt(2 * (n * rho + 1) / (n * rho) * np.log((1 + 0.025) * np.sqrt(n * rho + 1) / 0.05))
    assert boundary.critical_value(0.025, n, np.inf) == pytest.approx(published)


def test_the_boundary_and_its_p_value_invert_each_other_or_nothing_can_be_shown():
    n, dof = np.array([1, 5, 20, 30, 300, 300, 300]), np.array([0, 4, 19, 29, 299, 9, 0])
    t = boundary.critical_value(0.025, n, dof)
    assert np.isfinite(t).tolist() == [False, False, False, True, True, True, False]
    p_values = boundary.p_value(t, n, dof)
    assert p_values[np.isfinite(t)] == pytest.approx(0.025)
    assert (p_values[np.isinf(t)] > 0.025).all()


def test_normal_streams_seldom_cross_at_any_row():
    x, n = np.random.default_rng(0).normal(size=(600, 1500)), np.arange(2, 1501)
    means = x.cumsum(axis=1)[:, 1:] / n
    t = means / np.sqrt(((x**2).cumsum(axis=1)[:, 1:] / n - means**2) / (n - 1))
    assert 0.02 < (t > boundary.critical_value(0.1, n, n - 1)).any(axis=1).mean() < 0.1


@pytest.mark.parametrize("rate", [0.03, 0.5, 0.97])
def test_the_exact_chance_that_bets_ever_rule_out_the_truth_is_within_the_level(rate):
    alive = np.ones(1)  # the chance of each number of wins, with no claim so far
    for n in range(1, 201):
        alive, wins = np.convolve(alive, [1 - rate, rate]), np.arange(n + 1.0)
        alive[Bets(np.array([1, -1]), np.c_[wins, n - wins]).p_values(2 * rate - 1) <= 0.05] = 0
    assert 0.005 < 1 - alive.sum() <= 0.05


def test_the_wealth_is_that_of_a_gambler_who_goes_row_by_row():
    rows = np.random.default_rng(0).choice([1, -1, 0], 400, p=[0.2, 0.05, 0.75])
    wealth = integrate.quad(lambda stake: np.prod(1 + stake * (rows - 0.03) / 1.03), 0, 1)[0]
    assert Bets.on(rows[None]).p_values(0.03) == pytest.approx(1 / wealth, rel=1e-3)


@pytest.mark.parametrize("may_bet", [False, True])
def test_limits_and_p_values_agree(may_bet):
    gaps = running(np.random.default_rng(0).choice([1, -1, 0], (1, 400), p=[0.2, 0.05, 0.75]), may_bet=may_bet)
    (lower,), (upper,) = gaps.limits(0.01)
    assert gaps.p_values(lower) == pytest.approx(0.01, rel=1e-4)
    assert gaps.reversed().p_values(-upper) == pytest.approx(0.01, rel=1e-4)


def test_the_rows_needed_are_those_at_which_the_same_scores_again_would_do():
    rows = np.array([np.repeat([1, -1, 0], [14, 6, 80]), np.repeat([1, -1, 0], [6, 14, 80]), np.ones(100)])
    needed, never, done = running(rows, may_bet=True).rows_needed(0.025, 100)
    assert (never, done) == (np.inf, 0)
    copies = int(needed // 100) + 1
    before, after = (running(np.tile(rows, k), may_bet=True).p_values()[0] for k in (copies, copies + 1))
    assert before > 0.025 >= after


def test_growing_blocks_hold_one_period_more_each():
    assert np.bincount(boundary.growing_blocks(np.arange(5050))).tolist() == list(range(1, 101))


def test_bets_on_real_rows_understate_the_wealth_by_little():
    rows = np.random.default_rng(0).normal(0.03, 0.15, 600).clip(-1, 1)
    stakes = (np.arange(5000) + 0.5) / 5000
    wealth = np.prod(1 + stakes[:, None] * rows, axis=1).mean()
    found = -np.log(Bets.on(rows[None]).p_values().item())
    assert 0.8 * np.log(wealth) < found < np.log(wealth)
    assert Bets.on(-rows[None]).reversed().p_values() == pytest.approx(np.exp(-found))
