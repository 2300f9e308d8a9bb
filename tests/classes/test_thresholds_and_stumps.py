import json
import math
from fractions import Fraction

import brute
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

import rademacher as rd
from rademacher.classes._helpers import threshold_means


def points(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def from_recursion(sizes, two_sided):
    mean = threshold_means.threshold_mean(np.asarray(sizes), two_sided=two_sided)
    return sum(map(mean.part, range(mean.n_parts)))


@pytest.mark.parametrize(
    ("x", "two_sided", "expected"),
    [
        (range(1), False, "1"),
        (range(2), False, "3/4"),
        (range(3), False, "2/3"),
        (range(4), False, "19/32"),
        (range(10), False, "0.416796875"),
        (points([2, 1, 3]), False, "41/96"),
        (range(3), True, "5/6"),
        (range(4), True, "3/4"),
        (range(10), True, "0.528125"),
    ],
)
def test_known_fractions(x, two_sided, expected):
    assert rd.complexity(rd.Thresholds(x, two_sided=two_sided)).fraction == Fraction(expected)


def test_three_points_by_hand():
    result = rd.complexity(rd.Thresholds([1, 2, 3]))
    assert list(result.patterns.index) == ["+++", "++-", "+-+", "+--", "-++", "-+-", "--+", "---"]
    assert list(result.patterns["score"]) == [3, 1, 1, 1, 3, 1, 3, 3]
    assert list(result.patterns.loc[["+++", "-++", "--+"], "winner"]) == ["always +1", "x > 1.5", "x > 2.5"]
    assert result.vc_dimension == 1


@pytest.mark.parametrize("two_sided", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_thresholds_equal_enumeration(seed, two_sided):
    rng = np.random.default_rng(seed)
    x = rng.integers(rng.choice([2, 6, 15, 10**6]), size=rng.integers(1, 15))
    expected = brute.fraction(brute.rules(x, two_sided))
    result = rd.complexity(rd.Thresholds(x, two_sided=two_sided))
    assert result.fraction == expected
    assert result.vc_dimension == rd.complexity(brute.rules(x, two_sided)).vc_dimension
    assert from_recursion(np.unique(x, return_counts=True)[1], two_sided) == expected


@pytest.mark.parametrize("two_sided", [False, True])
@pytest.mark.parametrize("sizes", [[40, 1, 1, 70, 33], [301, 200], [150], [1, 120, 1, 1, 1]])
def test_long_recursions_agree_with_the_listed_class(sizes, two_sided):
    listed = rd.complexity(brute.rules(points(sizes), two_sided), method="exact")
    assert float(from_recursion(sizes, two_sided)) == pytest.approx(listed.value, rel=1e-12)


def test_the_corridor_agrees_with_the_closed_form():
    corridor = threshold_means._two_sided_with_ties(np.ones(301, int), 301)
    closed = rd.complexity(rd.Thresholds(range(301), two_sided=True))
    assert float(sum(map(corridor.part, range(corridor.n_parts)))) == pytest.approx(closed.value, rel=1e-12)


@pytest.mark.parametrize("formula", [threshold_means._one_sided, threshold_means._two_sided])
@pytest.mark.parametrize("n", [2000, 2001])
def test_floating_point_forms_agree_with_the_counts(formula, n):
    assert float(formula(n, False)) == pytest.approx(float(formula(n, True)), rel=1e-12)


def test_many_rows():
    assert rd.complexity(rd.Thresholds(range(2000))).value == pytest.approx(0.0351869418, abs=1e-10)
    million = rd.complexity(rd.Thresholds(np.arange(10**6)))
    assert million.exact
    assert million.value == pytest.approx(math.sqrt(8 / (math.pi * 1e6)) - 1e-6, rel=1e-5)
    assert [note.code for note in million.notes] == ["no_fraction"]


@pytest.mark.parametrize(("n", "two_sided"), [(100_000, False), (1000, True)])
@pytest.mark.parametrize("sizes", [[2], [1, 2], [1, 1, 1, 2], [25], [500]])
def test_no_pattern_of_ties_forces_sampling_at_these_sizes(n, two_sided, sizes):
    thresholds = rd.Thresholds(points(sizes * (n // sum(sizes))), two_sided=two_sided)
    assert thresholds.profile().always_exact
    assert thresholds.exact_mean().operations <= 1.5e9


def test_two_sided_thresholds_on_few_values_are_exact_at_large_n():
    assert rd.complexity(rd.Thresholds(np.arange(20_000) % 2, two_sided=True)).exact


def test_many_tied_rows_against_the_plain_recursion():
    sizes = np.random.default_rng(0).choice([1, 1, 2, 7], 2500)
    law = np.ones(1)
    for size in sizes:
        for _ in range(size):
            law = np.convolve(law, [0.5, 0, 0.5])
        law = np.append(law[: size + 1].sum(), law[size + 1 :])
    result = rd.complexity(rd.Thresholds(points(sizes)))
    assert result.exact
    assert result.value == pytest.approx(2 * (law @ np.arange(len(law))) / sizes.sum(), rel=1e-11)


def test_a_fraction_of_thousands_of_digits_prints_and_saves():
    result = rd.complexity(rd.Thresholds(range(20_000)))
    assert "0.0112" in repr(result)
    assert len(json.dumps(result.to_dict()["fraction"])) > 12_000


@pytest.mark.parametrize("seed", range(30))
def test_stumps_equal_enumeration(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 12)
    X, y = rng.integers(5, size=(n, rng.integers(1, 4))), rng.permutation(np.arange(n) % 2)
    rules = brute.rules(X, True)
    assert rd.complexity(rd.Stumps(X)).fraction == brute.fraction(rules)

    frame = pd.DataFrame(X).add_prefix("f")
    stump = rd.Stumps(frame).best_stump(y)
    above = frame[stump.feature] > stump.threshold if stump.feature else np.ones(n, bool)
    errors = (np.where(above, stump.above, stump.below) != y).sum()
    assert stump.n_errors == errors == (rules != (2 * y - 1)[:, None]).sum(axis=0).min()


def test_neighbouring_values_are_still_told_apart():
    for x in (
        [1.0, np.nextafter(1.0, 2)],
        [2**60, 2**60 + 1],
        [False, True],
        np.float32([1 + 2**-23, 1 + 2**-22]),
    ):
        stump = rd.Stumps(x).best_stump(["no", "yes"])
        assert stump.n_errors == 0
        assert x[0] <= stump.threshold < x[1]


def test_stumps_on_breast_cancer():
    X, y = load_breast_cancer(return_X_y=True)
    result = rd.complexity(rd.Stumps(X), n_draws=200_000, rng=0)
    # Every stump written out as a matrix, times 400,000 Mersenne Twister draws, gives 0.12242 ± 0.00003.
    assert result.value == pytest.approx(0.12242, abs=0.0002)
    assert rd.Stumps(X).best_stump(y).n_errors == 44
    assert not result.notes


def test_repeated_rows_are_noted_on_the_bound():
    X = np.repeat(np.random.default_rng(0).normal(size=(40, 3)), 50, axis=0)
    (note,) = rd.bound(rd.complexity(rd.Stumps(X)), train_error=0.1).notes
    assert note.code == "repeated_rows"
    assert "1,960 of 2,000" in note.message
