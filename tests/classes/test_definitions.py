"""Each class's sup against its definition, with ties, repeated and collinear points."""

import math
import subprocess
import sys

import brute
import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import coo_matrix
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale
from support import option, refused

import rademacher as rd
from rademacher.classes import Draws


@pytest.mark.parametrize(("n", "expected"), [(3, 11 / 12), (4, 27 / 32), (10, 0.615234375)])
def test_intervals_have_their_known_means(n, expected):
    result = rd.complexity(rd.Intervals(range(n)))
    assert (result.fraction, result.vc_dimension) == (expected if n > 3 else pytest.approx(expected), 2)


@pytest.mark.parametrize(("n_draws", "n"), [(129, 70_001), (449, 20_000), (2100, 1025)])
def test_long_batches_of_intervals_match_running_sums(n_draws, n):
    x = np.random.default_rng(n).integers(n, size=n)
    signs = rd.Signs().draw(0, 0, n_draws, n)
    below = np.array([np.bincount(x + 1, weights=row).cumsum() for row in signs])
    expected = 2 * (below - np.minimum.accumulate(below, axis=1)).max(axis=1) - below[:, -1]
    assert np.array_equal(rd.Intervals(x).best(Draws(signs, np.zeros(n_draws, np.uint32))), expected / n)


@pytest.mark.parametrize("seed", range(10))
def test_intervals_are_counted_exactly_and_name_their_winners(seed):
    x = np.random.default_rng(seed).integers(1 + seed, size=7)
    result = rd.complexity(rd.Intervals(x))
    assert result.fraction == brute.fraction(brute.intervals(x))
    assert result.vc_dimension == rd.complexity(brute.intervals(x)).vc_dimension
    for signs, (winner, score) in zip(brute.patterns(7), result.patterns.to_numpy(), strict=True):
        ends = [int(word) for word in winner.split() if word.isdigit()] or [-1]
        assert signs @ np.where((ends[0] <= x) & (x <= ends[-1]), 1, -1) == score


def sups(hypotheses, noise):
    return hypotheses.best(Draws(noise, np.zeros(len(noise), np.uint32)))


def both_noises(n, count=40):
    return rd.Signs().draw(0, 0, count, n), rd.Gaussian().draw(0, 0, count, n)


PLANES = {
    "general": lambda rng: rng.normal(size=(11, 2)),
    "grid": lambda rng: rng.integers(-2, 3, (14, 2)),
    "decimals": lambda rng: rng.integers(5, size=(12, 2)) / 10 + 5,
    "nearly a line": lambda rng: rng.random((11, 1)) * [1, 3] + [0, 0.1],
    "a line": lambda rng: rng.integers(7, size=(10, 1)) * [2, -3],
    "upright": lambda rng: rng.integers(7, size=(10, 1)) * [0, 1],
    "one point": lambda rng: np.ones((4, 2)),
    "every scale": lambda rng: rng.choice([0, -0.0, 5e-324, 1e-300, -1e-20, 1, 1e40], (12, 2)),
    "large whole numbers": lambda rng: rng.integers(3, size=(12, 2)) * 2**50 + rng.integers(2, size=(12, 2)),
}


@pytest.mark.parametrize("name", PLANES)
@pytest.mark.parametrize("seed", range(3))
def test_halfplanes_agree_with_exact_arithmetic(name, seed):
    X = PLANES[name](np.random.default_rng(seed))
    labellings, result = brute.halfplanes(X), rd.complexity(rd.Halfplanes(X))
    listed = rd.complexity(labellings)
    assert (result.fraction, result.vc_dimension) == (brute.fraction(labellings), listed.vc_dimension)
    assert result.massart >= listed.massart
    noise = both_noises(len(X), 300)[1]
    np.testing.assert_allclose(sups(rd.Halfplanes(X), noise), brute.best(noise, labellings), atol=1e-13)


def test_halfplanes_fit_just_the_labellings_that_a_linear_programme_separates():
    X = np.array([[0, 0], [1, 1], [2, 2], [2, 0], [1, 0], [0, 3], [1, 1]])
    rows = np.column_stack([X, np.ones(7)])
    separable = [
        linprog(np.zeros(3), -signs[:, None] * rows, -np.ones(7), bounds=(None, None)).success
        for signs in brute.patterns(7)
    ]
    assert list(rd.complexity(rd.Halfplanes(X)).patterns["score"] == 7) == separable


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("depth", [1, 2])
def test_shallow_trees_agree_with_every_tree(seed, depth):
    X = np.random.default_rng(seed).integers(1 + 2 * seed, size=(11, 1 + seed % 3))
    labellings, result = brute.trees(X, depth), rd.complexity(rd.Trees(X, depth=depth))
    assert (result.fraction, result.sup) == (brute.fraction(labellings), "exact")
    noise = both_noises(11)[1]
    np.testing.assert_allclose(sups(rd.Trees(X, depth=depth), noise), brute.best(noise, labellings), atol=1e-13)


@pytest.mark.parametrize("n", [2**15 - 1, 2**15])
def test_the_widest_sums_do_not_overflow(n):
    X = np.random.default_rng(0).integers(3, size=(n, 2))
    signs = np.where([X[:, 0] < 9, X[:, 0] > 9, X[:, 0] > 0], 1, -1).astype(np.int8)
    assert list(sups(rd.Trees(X, depth=2), signs)) == list(sups(rd.Halfplanes(X), signs)) == [1, 1, 1]


@pytest.mark.slow
def test_depth_two_on_breast_cancer():
    result = rd.complexity(rd.Trees(load_breast_cancer().data, depth=2), n_draws=500, rng=0)
    assert result.value == pytest.approx(0.223, abs=0.003)
    assert result.upper < result.ceilings["counting"]


@pytest.mark.slow
def test_deep_trees_get_a_ceiling():
    x = np.arange(60) // 5
    result = rd.complexity(rd.Trees(x, depth=3))
    assert (result.sup, result.kind, result.exact, result.n_draws) == ("upper", "certified", False, 0)
    assert result.value == pytest.approx(math.sqrt(2 * (7 * math.log(12) + 8 * math.log(2)) / 60))
    assert result.value > rd.complexity(brute.trees(np.arange(8), 3)[x * 8 // 12]).upper
    assert rd.bound(result, train_error=0).certified


def test_norm_balls_have_their_published_ceilings():
    result = rd.complexity(rd.Linear(scale(load_breast_cancer().data)), rng=0)
    assert result.value == pytest.approx(0.218, abs=0.003)
    assert result.ceilings == pytest.approx({"trace": 0.230, "longest_row": 0.861}, abs=5e-4)
    for n, expected in [(2000, 0.134), (20_000, 0.042)]:
        ceiling = rd.complexity(rd.Linear(np.full((n, 9), 1), radius=2), method="ceiling")
        assert ceiling.value == pytest.approx(rd.theory.norm_ball(2, 3, n))
        assert round(ceiling.value, 3) == expected


@pytest.mark.parametrize("norm", [1, 1.0001, 1.5, 2, 3, 1e6, math.inf])
@pytest.mark.parametrize("form", [np.asarray, coo_matrix])
def test_a_ball_is_attained_and_never_beaten(norm, form):
    rng = np.random.default_rng(0)
    X = 1e3 * rng.normal(size=(9, 2)) * (rng.random((9, 2)) < 0.7)
    # The rim of the ball, with its corners.
    turns = np.linspace(0, 2 * np.pi, 4001)
    rim = np.array([np.cos(turns), np.sin(turns)])
    rim /= abs(rim).max(axis=0)
    rim /= np.linalg.norm(rim, norm, axis=0)
    ball = rd.Linear(form(X), radius=3, norm=norm)
    for noise in both_noises(9):
        np.testing.assert_allclose(sups(ball, noise), brute.best(noise, 3 * X @ rim), rtol=1e-5)
    result, scores = rd.complexity(ball), 3 * X @ rim
    assert result.value <= min(result.ceilings.values())
    assert result.value_range[1] == pytest.approx(scores.max(), rel=1e-5)
    assert ball.profile().largest_rms >= np.sqrt((scores**2).mean(axis=0).max()) * (1 - 1e-12)


def test_a_linear_kernel_gives_the_linear_ball():
    X = np.random.default_rng(0).normal(size=(300, 4))
    run = {"n_draws": 500, "rng": 0}
    kernel = rd.complexity(rd.Kernel(X @ X.T, radius=2, intercept=1), **run)
    linear = rd.complexity(rd.Linear(X, radius=2, intercept=1), **run)
    np.testing.assert_allclose(kernel.draws, linear.draws)
    assert kernel.ceilings == pytest.approx(linear.ceilings)
    single = rd.complexity(rd.Kernel(X.astype("f4") @ X.astype("f4").T), **run)
    assert single.ceilings["trace"] / math.sqrt(2) <= single.value <= single.ceilings["trace"]


def by_programme(weights, x, slopes, bounds):
    """Every pair is constrained, not only neighbours."""
    first, second = np.nonzero(x[:, None] >= x)
    change, gaps = np.eye(len(x))[first] - np.eye(len(x))[second], x[first] - x[second]
    limits = np.concatenate([slopes[1] * gaps, -slopes[0] * gaps])
    return -linprog(-weights, np.vstack([change, -change]), limits, bounds=bounds).fun


@pytest.mark.parametrize("seed", range(6))
def test_functions_on_a_line_agree_with_a_linear_programme(seed):
    rng = np.random.default_rng(seed)
    x, slope = rng.choice(rng.normal(size=20), 30), 0.1 * 3**seed
    anchor = [x[0], -9, 9, 0.1][seed % 4]
    for noise in both_noises(30, 3):
        free = [(None, None)] * 30 + [(0, 0)]
        expected = [
            [
                by_programme(row, x, (-slope, slope), (-1, 2)),
                by_programme(np.append(row, 0), np.append(x, anchor), (-slope, slope), free),
                by_programme(row, x, (0, 1e7), (-1, 2)),
            ]
            for row in noise.astype(float)
        ]
        found = [
            sups(rd.Lipschitz(x, constant=slope, value_range=(-1, 2)), noise),
            sups(rd.Lipschitz(x, constant=slope, anchor=anchor), noise),
            sups(rd.Monotone(x, value_range=(-1, 2)), noise),
        ]
        np.testing.assert_allclose(30 * np.transpose(found), expected, atol=1e-6)


def test_functions_on_a_line_have_closed_means():
    x = np.array([0, 0, 1, 2, 3, 3, 3, 4, 4])
    anchored = rd.complexity(rd.Lipschitz(x, constant=2, anchor=1))
    assert anchored.value == pytest.approx(2 * brute.mean(brute.walks(x, range(-4, 5), through=(1, 0))))
    monotone = rd.complexity(rd.Monotone(range(2000), value_range=(0, 1)))
    assert (monotone.value, monotone.kind) == (pytest.approx(0.0351869418 / 2), "exact")


@pytest.mark.slow
def test_small_exact_jobs_load_no_compiler():
    code = """if True:
        import sys, numpy as np, rademacher as rd
        X = np.random.default_rng(0).normal(size=(9, 2))
        x = X[:, 0]
        for one in (rd.Intervals(x), rd.Halfplanes(X), rd.Trees(X, depth=2), rd.Linear(X), rd.Monotone(x),
                    rd.Kernel(X @ X.T), rd.Lipschitz(x, value_range=(0, 1))):
            assert rd.complexity(one).exact
        assert "numba" not in sys.modules
    """
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


WIDE = np.random.default_rng(0).normal(size=(10_001, 2))


@pytest.mark.parametrize(
    ("call", "refusal"),
    [
        (lambda: rd.Kernel([[1, 0.5], [0.4, 1]]), refused("bad_value", "[0, 1]", "[1, 0]")),
        (lambda: rd.Kernel([[1, 2], [2, 1]]), refused("bad_value", "semi-definite")),
        (lambda: rd.Kernel([[0, 1], [1, 0]]), refused("bad_value", "semi-definite")),
        (lambda: rd.Kernel(WIDE), refused("bad_shape", "10,001 × 2")),
        (
            lambda: rd.Kernel(np.broadcast_to(1.0, (40_000, 40_000))),
            refused("too_large", "40,000", "GB", 0.005),
        ),
        (lambda: rd.Halfplanes(np.eye(3)), refused("bad_shape", 3)),
        (
            lambda: rd.complexity(rd.Halfplanes(WIDE)),
            refused("too_large", "10,001", 0.0607, option("method", "ceiling")),
        ),
        (
            lambda: rd.complexity(rd.Trees(np.tile(WIDE, 9), depth=2), n_draws=10**7),
            refused("too_large", "10,000,000", option("method", "ceiling")),
        ),
        (
            lambda: rd.complexity(rd.Lipschitz([1, 2]), method="ceiling"),
            refused("unsupported", option("method")),
        ),
        (lambda: rd.Trees(WIDE, depth=0), refused("bad_option", option("depth"))),
        (lambda: rd.Intervals(WIDE), refused("bad_shape", 2)),
        (lambda: rd.Monotone([1, np.nan]), refused("bad_value", "row 1, column 0")),
        (lambda: rd.Monotone([1], value_range=(1, 0)), refused("bad_option", option("value_range"), 1, 0)),
        (
            lambda: rd.Lipschitz([1], anchor=0, value_range=(0, 1)),
            refused("conflicting_options", option("anchor"), option("value_range")),
        ),
        (lambda: rd.Linear([[1e-200]]), refused("bad_value", "1e-200")),
        (lambda: rd.Linear([[1]], radius=-1), refused("bad_option", option("radius"))),
        (lambda: rd.Linear([[1]], intercept=True), refused("bad_option", option("intercept"))),
        (lambda: rd.Linear([[1]], norm=0.5), refused("bad_option", option("norm"), 0.5)),
        (lambda: rd.Linear(coo_matrix([[0, 1], [0, np.inf]])), refused("bad_value", "row 1, column 1")),
    ],
)
def test_bad_input_and_hopeless_jobs_are_refused(call, refusal):
    with refusal:
        call()
