"""The audit's thresholds and tolerances, against plain formulas and inputs that lie just either side."""

import math

import markets
import numpy as np
import pytest
from scipy import optimize, stats
from support import refused

import rademacher as rd
from rademacher._inference import dependence, resamples
from rademacher._questions.audit import block_sums, pbo
from rademacher._questions.audit.long_run_variance import means_and_errors
from rademacher._questions.audit.returns import Given, Returns
from rademacher._questions.audit.summary import summarised


def noise(n, width, seed=0):
    return np.random.default_rng(seed).standard_normal((n, width))


def audit(returns, **options):
    return rd.audit(returns, levels=False, n_draws=199, rng=0, **options)


def block_length(correlation_length, n):
    """For sums of eight periods that covary so much."""
    correlations = np.array([[0], [0], [0], [correlation_length / 16]])
    return dependence.Dependence(correlations, correlations).block_lengths(n)[0]


def is_tested(returns, **options):
    return audit(returns, **options).table["p_adjusted"].notna().tolist()


@pytest.mark.parametrize("block", [4, 7, 10, 20])
def test_the_shortest_block_is_the_cube_root_of_the_history(block):
    assert audit(np.diff(noise(block**3 + 1, 1), axis=0)).block == block


@pytest.mark.parametrize("length", [1.01, 2.3, 9])
def test_there_are_as_many_blocks_as_miss_four_percent_of_the_variance(length):
    n_blocks = 10_000 // block_length(length, 10_000)
    assert length / (10_000 / n_blocks) == pytest.approx(0.04, rel=0.05)


def test_a_chosen_block_leaves_fourteen():
    block = block_length(50.0, 1000)
    assert 1000 / (block + 1) < 14 <= 1000 / block


def test_resampled_lengths_are_four_times_apart_and_at_most_twice_a_block_or_a_fortieth_of_the_history():
    own = np.array([1, 4, 5, 19, 20, 71, 71, 71])
    n = np.array([*[1000] * 6, 800, 799])
    assert block_sums.resampled_lengths(own, n, 1000).tolist() == [1, 2, 10, 10, 40, 40, 40, 10]


def test_a_strategy_needs_ten_blocks_with_a_return():
    returns = noise(100, 2)
    returns[45:, 0] = returns[50:, 1] = 0
    assert is_tested(returns, block=5) == [False, True]


def test_a_strategy_needs_half_of_its_returns_to_follow_another():
    returns = noise(80, 3)
    # Runs of two periods. Alone they give 20 neighbours in 39 steps, and with a stray period 20 in 41.
    returns[np.arange(80) % 4 >= 2, 1:] = np.nan
    returns = np.vstack([returns, [[0.1, np.nan, 0.2], [0.3, np.nan, np.nan], [-0.2, np.nan, 0.4]]])
    assert is_tested(returns, block=1) == [True, True, False]


def wave(n, worth):
    """A series worth this many independent periods, by its lag-1 correlation less Kendall's bias."""

    def excess_worth(frequency):
        centred = stats.zscore(np.cos(frequency * np.arange(n)))
        r = centred[1:] @ centred[:-1] / (centred @ centred)
        r += (1 + 3 * r) / n
        return n * (1 - r) / (1 + r) - worth

    return np.cos(optimize.brentq(excess_worth, 0.1, 1.5) * np.arange(n))


@pytest.mark.parametrize(("n", "needed"), [(400, 14), (56, 56 / 8)])
def test_a_history_must_be_worth_fourteen_periods_or_an_eighth_of_its_length(n, needed):
    returns = np.column_stack([wave(n, 0.99 * needed), wave(n, 1.01 * needed), noise(n, 1)])
    assert is_tested(returns) == [False, True, True]


def test_series_within_twice_the_limit_go_with_a_majority_that_fails_it():
    waves = [wave(400, worth) for worth in (10, 12, 27.5, 28.5)]
    assert is_tested(np.column_stack([*waves, noise(400, 3)]))[:4] == [False, False, False, True]


@pytest.mark.parametrize(("worth", "is_pooled"), [(27.5, False), (28.5, True)])
def test_series_within_twice_the_limit_do_not_lengthen_the_others_blocks(worth, is_pooled):
    returns = Returns(np.column_stack([wave(400, worth), np.zeros(400)]), Given(levels=False))
    assert summarised(returns).dependence.likely[:, 1].any() == is_pooled


def test_a_table_is_refused_if_most_of_it_is_too_persistent():
    # A straight line's correlation passes 1 once its bias is taken out.
    returns = np.column_stack([np.arange(400), wave(400, 10), noise(400, 2)])
    assert is_tested(returns) == [False, False, True, True]
    with refused("unsupported", "2 of 3"):
        audit(returns[:, :3])


@pytest.mark.parametrize(
    ("scores", "beliefs"),
    [
        ([0, 2, 2], [0, 0, 0]),
        ([-1, 3.5, 0], [0, 0.5, 0]),
        ([0, 5, 1.5], [0, 1, 0.5]),
        ([1.5, 2.5, 4], [0.5, 0.5, 1]),
    ],
)
def test_belief_rises_from_two_errors_to_five_with_credit_from_the_scale_below(scores, beliefs):
    likely, sure = dependence._shrunk(np.full((3, 1), 0.2), np.array(scores, float)[:, None])[..., 0]
    assert likely == pytest.approx(0.2 * np.array(beliefs))
    assert sure == pytest.approx(
        [r * (1 - 2.5 / s) if s > 2.5 else 0 for r, s in zip(likely, scores, strict=True)]
    )


def dependence_of(z):
    correlations = dependence.Correlations()
    correlations.add(stats.zscore(z, axis=1), np.full(len(z), z.shape[1]), np.ones(len(z), bool))
    return correlations.dependence()


@pytest.mark.parametrize(("n", "n_scales"), [(23, 1), (24, 2), (95, 3), (96, 4)])
def test_a_scale_is_measured_if_it_has_12_sums(n, n_scales):
    assert len(dependence_of(noise(1, n)).likely) == n_scales


def test_the_correlations_are_those_of_an_autoregressions_sums():
    phi, scales = 0.9, 2 ** np.arange(6)
    found = dependence_of(markets.autoregressive(phi)(np.random.default_rng(0), 200_000, 1).T).likely[:6, 0]
    variance = scales * (1 + phi) / (1 - phi) - 2 * phi * (1 - phi**scales) / (1 - phi) ** 2
    assert found == pytest.approx(phi * ((1 - phi**scales) / (1 - phi)) ** 2 / variance, abs=0.02)


def test_scores_are_standard_normal_at_every_scale_on_noise():
    correlations = dependence.Correlations()
    correlations.add(stats.zscore(noise(2000, 1024), axis=1), np.full(2000, 1024), np.ones(2000, bool))
    scores = correlations._parts[0][:5, 1]
    assert scores.mean(axis=1) == pytest.approx(0, abs=0.08)
    assert scores.std(axis=1) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize(("n_dependent", "is_shared"), [(10, False), (25, True)])
def test_a_fifth_of_the_strategies_do_not_speak_for_the_rest(n_dependent, is_shared):
    z = noise(50, 1000)
    z[:n_dependent, 1:] += z[:n_dependent, :-1]
    assert (dependence_of(z).likely[0].min() > 0.02) == is_shared


def test_what_blocks_miss_is_the_growth_of_the_variance_beyond_them():
    found = dependence.Dependence(np.array([[0.4] * 3, [0.2] * 3, [0.1] * 3]), np.zeros((3, 3)))
    expected = [1.4 * (1 + 3 * 0.2) - 1, 3 * 0.2, 3 * 0.4 / 40]
    assert found.missed(np.array([1, 2, 40])) == pytest.approx([max(3 * 0.4, expected[0]), *expected[1:]])


def lower_limit(series):
    """For blocks of one period, and with the resamples that `audit` draws above."""
    n, z, sharpe = len(series), stats.zscore(series, ddof=1), series.mean() / series.std(ddof=1)
    squares = z**2 - np.mean(z**2)
    slow = [
        sum(part.sum() ** 2 for part in np.split(squares, count)) * count / (count - 1) for count in (8, 16)
    ]
    margin = 4 * max(0, max(slow) - squares @ squares)

    def error(theta):
        terms = z * (n / (n - 1)) ** 0.5 - theta / 2 * squares
        return math.sqrt(terms @ terms + (theta / 2) ** 2 * margin) / n

    def critical(terms):
        draws = [np.repeat(terms, counts.astype(int)) for counts in resamples.counts(0, 0, 199, n)]
        return sorted(stats.ttest_1samp(draw, 0).statistic for draw in draws)[-10]

    ends = critical(z), max(critical(z), critical(z - sharpe / 2 * squares))
    return optimize.brentq(lambda x: sharpe - x - np.interp(x, (0, sharpe / 4), ends) * error(x), 0, sharpe)


@pytest.mark.slow
@pytest.mark.parametrize("n_spells", [1, 8, 16])
def test_a_lower_limit_allows_four_times_for_volatility_over_eighths_and_sixteenths(n_spells):
    volatility = np.repeat(np.resize([1, 3], n_spells), 320 // n_spells)
    series = 1 + volatility * markets.negative_lognormal(np.random.default_rng(3), 320, 1)[:, 0].clip(-2)
    assert audit(series, block=1).table["lower"].item() == pytest.approx(lower_limit(series))


def test_a_resample_that_ties_but_for_rounding_reaches_the_score():
    whole = np.resize([1, 2, -3, 3, -1, -2], 30)
    totals = resamples.counts(0, 0, 199, 30) @ whole
    for unit in (0.1, 0.07, 0.013):
        assert audit(unit * whole, block=1).p_value == (1 + (totals >= 0).sum()) / 200
        assert audit(unit * (whole + 1e-6), block=1).p_value == (1 + (totals > 0).sum()) / 200


def test_a_lead_that_varies_only_by_single_precision_is_constant():
    market, wobble = noise(100, 2).T / 100
    returns = np.column_stack([np.float32(market + 0.001), market + 0.001 + 1e-5 * wobble])
    assert is_tested(returns, benchmark=market) == [False, True]


def test_a_cycle_that_fits_the_block_is_constant():
    cycle = np.tile([0.1, 0.2, -0.25, 0.07], 25)
    returns = np.column_stack([cycle, cycle + 1e-6 * noise(100, 1)[:, 0]])
    assert is_tested(returns, block=4) == [False, True]


def test_no_beta_is_fitted_to_a_benchmark_that_moves_only_by_rounding():
    returns, market = noise(100, 2), noise(100, 1, seed=1)[:, 0]
    returns[:50, 1] = np.nan
    market[50:] = 0.3 + 1e-12 * market[50:]
    result = audit(returns, benchmark=market, hedge=True, metric="mean")
    assert result.table["mean"].iloc[1] == pytest.approx(returns[50:, 1].mean())


def test_the_long_run_variance_forgets_no_lag_that_matters():
    n, block = 800, 20
    series = np.cos(2 * np.pi * np.arange(n) / n)
    centred = series - series.mean()
    total = centred @ centred
    for lag in range(1, n):
        total += 2 * (1 - lag / n) * (1 - 1 / block) ** lag * (centred @ np.roll(centred, lag))
    _, errors = means_and_errors(series[:, None], None, np.arange(n)[None], np.ones((1, n)), block)
    assert errors.item() == pytest.approx(total**0.5 / n, rel=1e-12, abs=0)


def spa_p_value(returns):
    """Hansen's consistent p-value for blocks of one period. A flat resample keeps the observed error."""
    n = len(returns)
    mean, error = returns.mean(axis=0), returns.std(axis=0) / n**0.5
    is_plainly_bad = mean / error < -math.sqrt(2 * math.log(math.log(n)))
    n_reached = 0
    for rows in resamples.stationary_rows(0, 0, 199, n, 1):
        draw = returns[rows]
        own_error = np.where(np.ptp(draw, axis=0) > 0, draw.std(axis=0) / n**0.5, error)
        t = (draw.mean(axis=0) - np.where(is_plainly_bad, 0, mean)) / own_error
        n_reached += t.max() >= (mean / error).max()
    return (n_reached + 1) / 200


def test_spa_drops_strategies_beyond_the_iterated_logarithm():
    t = np.array([1, -1.66, -1.66, -1.7, -1.7])  # √(2 ln ln 60) is 1.68
    returns = stats.zscore(noise(60, 5)) + t / 60**0.5
    assert audit(returns, block=1, compare=True).compare.spa_p_value == spa_p_value(returns)


@pytest.mark.parametrize("loss", [-0.1, -0.07, -0.03])
@pytest.mark.parametrize("wobble", [0, 1e-6])
def test_spa_tells_a_small_spread_from_rounding(loss, wobble):
    returns = np.array([[0.1]] * 11 + [[loss]]) + wobble * noise(12, 1)
    assert audit(returns, block=1, compare=True).compare.spa_p_value == spa_p_value(returns)


@pytest.mark.parametrize(("n", "n_slices"), [(23, 10), (24, 12), (100, 16)])
def test_overfitting_takes_up_to_sixteen_slices_of_two_periods_or_more(n, n_slices):
    assert audit(noise(n, 3), compare=True).compare.n_splits == math.comb(n_slices, n_slices // 2)


def test_a_half_in_which_a_strategy_stood_still_has_a_sharpe_ratio_of_zero():
    still = np.tile(np.linspace(0.1, 2, 20), (7, 1))
    moving = still + noise(7, 20) / 100
    for half, expected in ((still, 0), (moving, moving.mean(axis=0) / moving.std(axis=0, ddof=1))):
        moments = np.array([(half**power).sum(axis=0) for power in (0, 1, 2)])
        assert pbo._sharpe(moments) == pytest.approx(expected)


def test_returns_with_the_least_possible_kurtosis_get_a_deflated_sharpe_ratio():
    for n in range(20, 32, 2):
        returns = np.resize([0.03, -0.01], n)
        sharpe = returns.mean() / returns.std(ddof=1)
        found = audit(returns, block=1, compare=True).compare.deflated_sharpe
        assert found == pytest.approx(stats.norm.cdf(sharpe * (n - 1) ** 0.5))
