"""The shuffle test's thresholds and tolerances, against plain formulas and inputs that lie just either side."""

import markets
import numpy as np
import pytest
from scipy import stats
from support import refused

import rademacher as rd
from rademacher._inference import dependence
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import checked_rows


def shuffled(y, score=lambda X, y: 0.0, *, n_draws=1, **options):
    return rd.shuffle_test(score, np.arange(len(y))[:, None], y, n_draws=n_draws, rng=0, **options)


def rows_of(y, **options):
    return checked_rows(np.arange(len(y))[:, None], y, classify=None, **options)


def block_by_hand(correlations, n):
    """From the correlations of neighbouring sums of 1, 2, 4, … periods. None if even five blocks miss 15%."""
    reach = max(2 * 2**level * correlation for level, correlation in enumerate(correlations))
    block = n // max(int(n / max(reach / 0.04, round(n ** (1 / 3)))), 5)
    inflation = 1
    for level, correlation in enumerate(correlations):
        if inflation * (1 + 3 * correlation * min(2**level / block, 1)) > 1.15:
            return None
        inflation *= 1 + correlation * min(max(np.log2(2 * 2**level / block), 0), 1)
    return block


@pytest.mark.parametrize("n", [120, 512, 4000])
@pytest.mark.parametrize("phi", [0, 0.3, 0.6, 0.99])
def test_blocks_keep_most_of_the_targets_memory_or_give_way_to_shifts(n, phi):
    """Blocks of b rows miss 2φ/(1 − φ²)/b of the variance of a mean of AR(1) terms."""
    rows = rows_of(markets.autoregressive(phi)(np.random.default_rng(n), n, 1)[:, 0])
    block = Relabeller(rows, "blocks").block
    assert block == block_by_hand(autocorrelation.serial_dependence(rows).likely.ravel(), n)
    assert (block is None) == ((n, phi) in [(120, 0.6), (120, 0.99), (512, 0.99)])
    assert block is None or 2 * phi / (1 - phi**2) / block < 0.15


def test_a_slow_signal_is_found_where_neighbours_hardly_show_it():
    y = 0.4 * np.sin(2 * np.pi * np.arange(1000) / 250) + np.random.default_rng(1).normal(size=1000)
    assert autocorrelation.at_lag_one(rows_of(y)) * 1000**0.5 < autocorrelation.BEYOND_CHANCE
    assert autocorrelation.are_related(rows_of(y))
    assert not autocorrelation.are_related(rows_of(np.random.default_rng(0).permutation(y)))


def test_the_memory_of_classes_is_that_of_the_ten_commonest():
    # Each class comes in runs of its own length, and the higher classes are the commoner.
    runs = np.random.default_rng(0).permutation(np.tile(np.arange(13), 5))
    y = np.repeat(runs, runs + 1)
    expected = dependence.measure(stats.zscore(1.0 * (y == np.arange(3, 13)[:, None]), axis=1))
    assert autocorrelation.serial_dependence(rows_of(y)).likely == pytest.approx(expected.likely)


def test_labels_with_nothing_left_to_vary_have_no_memory():
    alternating = np.arange(64) % 2
    assert not autocorrelation.serial_dependence(rows_of(alternating)).likely.any()
    assert autocorrelation.at_lag_one(rows_of(alternating, groups=alternating), within_groups=True) == 0


def test_two_arrangements_of_the_labels_are_enough_to_run():
    groups = [0, 0, 1, 1, 2, 2]
    assert shuffled([0, 1, 0, 0, 1, 1], groups=groups, noise="within").p_value == 1
    with refused("unsupported", "within groups"):
        shuffled([0, 0, 0, 0, 1, 1], groups=groups, noise="within")


@pytest.mark.parametrize(
    ("offset", "unit", "early_stop"),
    [(0, 0.1, False), (5, 0.1, False), (5, 0.1, True), (1, 1e-9, False), (1, 1e-9, True)],
)
def test_scores_tie_if_they_differ_by_rounding_and_not_otherwise(offset, unit, early_stop):
    """The real labels score `offset` exactly, and whole numbers show which draws do so too."""
    y, weights = np.arange(12) % 2, np.array([1, -2, 2, 1, 0, 1, 4, -2, 0, 1, -7, 1])
    options = {"n_draws": 199, "early_stop": early_stop, "delta": 0.3}

    def exact(X, y):
        return float(weights @ y)

    def rounded(X, y):
        return float(np.cumsum(np.r_[offset, unit * weights * y])[-1])

    assert shuffled(y, rounded, **options).p_value == shuffled(y, exact, **options).p_value


def is_unfair(y, delta, **options):
    return "unfair_coins" in [note.code for note in shuffled(y, noise="signs", delta=delta, **options).notes]


@pytest.mark.parametrize("counts", [(60, 40), (45, 30, 25)])
@pytest.mark.parametrize("group_size", [1, 3])
def test_coins_are_unfair_when_pearsons_test_of_the_groups_rejects_at_delta(counts, group_size):
    y = np.repeat(np.arange(len(counts)), np.multiply(counts, group_size))
    p, groups = stats.chisquare(counts).pvalue, np.arange(len(y)) // group_size
    assert is_unfair(y, 1.01 * p, groups=groups)
    assert not is_unfair(y, 0.99 * p, groups=groups)


def test_signs_are_unfair_when_the_targets_mean_is_off_zero_at_delta():
    y = 0.2 + stats.zscore(np.random.default_rng(0).normal(size=100))
    p = 2 * stats.norm.sf(y.sum() / np.sqrt(y @ y))
    assert is_unfair(y, 1.01 * p)
    assert not is_unfair(y, 0.99 * p)
