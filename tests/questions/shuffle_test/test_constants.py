"""The shuffle test's thresholds and tolerances, against plain formulas and inputs that lie just either side."""

import markets
import numpy as np
import pytest
from scipy import stats
from support import refused

import rademacher as rd
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.rows import checked_rows


def shuffled(y, score=lambda X, y: 0.0, *, n_draws=1, **options):
    return rd.shuffle_test(score, np.arange(len(y))[:, None], y, n_draws=n_draws, rng=0, **options)


def rows_of(y, **options):
    return checked_rows(np.arange(len(y))[:, None], y, classify=None, **options)


def loss(phi):
    """Blocks of an AR(1) lose this share of its variance, over their length."""
    return 2 * phi / (1 - phi**2)


def test_the_loss_is_the_covariance_across_a_blocks_edges():
    lags = np.arange(1, 50_000)
    # A correlation that is estimated at 1 or more is held just short of it.
    for estimate, phi in ((0.3, 0.3), (0.99, 0.99), (1.0, 0.999), (1.2, 0.999)):
        expected = 2 * (lags * phi**lags).sum() / (1 + 2 * (phi**lags).sum())
        assert autocorrelation.loss_by_length(estimate) == pytest.approx(expected)


def slow_loss(columns):
    """The worst loss over sums of 1, 2, 4, … rows, of which there are 16 or more, at 2 standard errors."""
    losses = [0]
    for width in (1, 2, 4, 8, 16, 32, 64):
        n_spans = len(columns) // width
        if n_spans < 16:
            break
        sums = columns[: n_spans * width].reshape(n_spans, width, -1).sum(axis=1)
        sums = sums - sums.mean(axis=0)
        r = (sums[1:] * sums[:-1]).sum() / (sums**2).sum() + 1 / n_spans
        if r > 2 / n_spans**0.5:
            losses.append(width * loss(r))
    return max(losses)


def noise_for(y):
    """Blocks lose 4% of the variance, but there are at least five. If those lose over 15%, shifts are used."""
    n, ranks = len(y), stats.zscore(stats.rankdata(y))
    r = np.mean(ranks[1:] * ranks[:-1]) + 1 / (n - 1)
    worst = max(loss(abs(r) + 1 / n**0.5), slow_loss(ranks[:, None]))
    length = n // max(5, int(n * 0.04 / worst))
    return f"shuffles of blocks of {length} rows" if worst / length <= 0.15 else "circular shifts"


@pytest.mark.parametrize("n", [120, 128, 500, 512])
def test_blocks_follow_the_targets_memory(n):
    rng = np.random.default_rng(n)
    laws = [markets.autoregressive(phi) for phi in np.linspace(-0.3, 0.8, 20)]
    laws += [markets.faint_drift(share, 0.95) for share in np.linspace(0.02, 0.4, 20)]
    for law in laws:
        y = law(rng, n, 1)[:, 0]
        assert shuffled(y, noise="blocks").noise == noise_for(y)


def test_a_slow_signal_is_sought_down_to_sixteen_spans():
    y = np.sin(2 * np.pi * np.arange(512) / 512) + np.random.default_rng(0).normal(size=512)
    found = [autocorrelation.over_long_spans(rows_of(y[:n]), standard_errors=2) for n in (511, 512)]
    assert found == pytest.approx([slow_loss(stats.rankdata(y[:n])[:, None]) for n in (511, 512)])
    assert found[1] > 1.2 * found[0]  # the last row completes a sixteenth span of 32


def test_the_memory_of_classes_is_that_of_the_ten_commonest():
    # Each class comes in runs of its own length, and the higher classes are the commoner.
    runs = np.random.default_rng(0).permutation(np.tile(np.arange(13), 5))
    y = np.repeat(runs, runs + 1)
    expected = slow_loss(y[:, None] == np.arange(3, 13))
    assert autocorrelation.over_long_spans(rows_of(y), standard_errors=2) == pytest.approx(expected)


def test_labels_with_nothing_left_to_vary_have_no_memory():
    alternating = np.arange(64) % 2
    assert autocorrelation.over_long_spans(rows_of(alternating), standard_errors=2) == 0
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


def test_the_default_draws_resolve_one_in_1000():
    y = np.arange(40) % 2
    assert shuffled(y, lambda X, labels: np.mean(labels == y), n_draws=None).p_value == pytest.approx(0.001)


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
