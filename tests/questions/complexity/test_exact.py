import math
from fractions import Fraction
from itertools import combinations

import brute
import numpy as np
import pytest

import rademacher as rd


@pytest.mark.parametrize("seed", range(60))
def test_small_classes_equal_enumeration(seed):
    rng = np.random.default_rng(seed)
    n, width = rng.integers(1, 13), rng.integers(1, 40)
    signs, real = brute.coins(rng, n, width), rng.normal(size=(n, width))
    assert rd.complexity(signs).fraction == brute.fraction(signs)
    assert rd.complexity(signs > 0).value == float(brute.fraction(signs) / 2)
    assert rd.complexity(2.5 * signs + 7).value == pytest.approx(2.5 * brute.mean(signs), abs=1e-14)
    assert rd.complexity(real).value == pytest.approx(brute.mean(real), abs=1e-14)


@pytest.mark.parametrize(("n", "width"), [(9, 12000), (13, 700), (14, 3000), (16, 90), (17, 1500), (20, 33)])
@pytest.mark.slow
def test_compiled_kernels_equal_enumeration(n, width):
    rng = np.random.default_rng(n)
    signs, real = brute.coins(rng, n, width), rng.normal(size=(n, width))
    assert rd.complexity(signs).fraction == brute.fraction(signs)
    assert rd.complexity(real).value == pytest.approx(brute.mean(real), rel=1e-13)


@pytest.mark.slow
def test_counts_past_32_bits():
    """Hypotheses that are products of two blocks have the sum of the blocks' sups."""
    rng = np.random.default_rng(0)
    top, bottom = brute.coins(rng, 17, 40), brute.coins(rng, 16, 30)
    product = np.vstack([np.repeat(top, 30, axis=1), np.tile(bottom, 40)])
    expected = (17 * brute.fraction(top) + 16 * brute.fraction(bottom)) / 33
    assert rd.complexity(product, method="exact", n_jobs=2).fraction == expected


@pytest.mark.parametrize("seed", range(20))
def test_repeated_opposite_and_constant_rows(seed):
    rng = np.random.default_rng(seed)
    for rows in (brute.coins(rng, 4, 9), rng.normal(size=(4, 9))):
        rows[0] = rows[0, 0]
        matrix = rows[rng.integers(4, size=14)] * brute.coins(rng, 14, 1)
        assert rd.complexity(matrix).value == pytest.approx(brute.mean(matrix), abs=1e-14)


@pytest.mark.parametrize("n", [45, 46, 54, 1001, 100_000])
def test_the_two_constants_at_any_size(n):
    result = rd.complexity(np.tile([1, -1], (n, 1)))
    expected = Fraction(math.comb(n - 1, (n - 1) // 2), 2 ** (n - 1))
    assert result.exact
    assert result.value == pytest.approx(float(expected), rel=1e-11)
    assert result.fraction == (expected if n < 10_000 else None)


def test_anchors():
    assert rd.complexity(brute.patterns(12).T).fraction == 1
    assert rd.complexity(brute.coins(np.random.default_rng(0), 5000, 1)).fraction == 0
    assert rd.complexity([0.3, 1.5, -2.0]).value == 0


def test_a_large_offset_costs_no_digits():
    matrix = np.random.default_rng(0).integers(-9, 9, (10, 7))
    assert rd.complexity(matrix + 1e15).value == pytest.approx(brute.mean(matrix), rel=1e-14)


def test_only_sign_valued_classes_have_a_fraction():
    assert rd.complexity([[0, 1], [1, 0]]).fraction is None
    assert rd.complexity([[0.5, 1], [1, 0]]).fraction is None


def test_the_table_names_a_true_winner():
    import pandas as pd

    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 4)), columns=list("abcd"))
    table = rd.complexity(frame).patterns
    sums = brute.patterns(5) @ frame.to_numpy()
    assert list(table["winner"]) == list(frame.columns[sums.argmax(axis=1)])
    np.testing.assert_allclose(table["score"], sums.max(axis=1))
    assert rd.complexity(np.eye(11)).patterns is None


def test_auto_goes_by_the_size_of_the_job():
    rng = np.random.default_rng(0)
    assert rd.complexity(brute.coins(rng, 30, 1000)).kind == "exact"
    assert rd.complexity(brute.coins(rng, 38, 1000)).kind == "sampled"
    assert rd.complexity(rng.normal(size=(23, 200))).kind == "exact"
    assert rd.complexity(rng.normal(size=(30, 200))).kind == "sampled"


@pytest.mark.parametrize("seed", range(30))
def test_vc_dimension_and_ceilings(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 9))
    signs = brute.coins(rng, n, rng.integers(1, 50))
    dimension = max(
        size
        for size in range(n + 1)
        for rows in combinations(range(n), size)
        if len(set(map(tuple, signs[list(rows)].T))) == 2**size
    )
    result, halved = rd.complexity(signs), rd.complexity(signs > 0)
    labellings = sum(math.comb(n, size) for size in range(dimension + 1))
    assert result.vc_dimension == halved.vc_dimension == dimension
    assert result.sauer == 2 * halved.sauer == pytest.approx(min(1, math.sqrt(2 * math.log(labellings) / n)))
    assert result.massart == pytest.approx(math.sqrt(2 * math.log(len(set(map(tuple, signs.T)))) / n))
    assert halved.value <= halved.massart
    real = rd.complexity(rng.lognormal(size=signs.shape))
    assert real.value <= real.massart


@pytest.mark.parametrize("seed", range(10))
def test_bartlett_mendelson_convention(seed):
    rng = np.random.default_rng(seed)
    for matrix in (brute.coins(rng, 7, 1 + seed), rng.random((7, 1 + seed)), rng.integers(2, size=(7, 3))):
        expected = np.abs(2 * brute.patterns(7) @ matrix / 7).max(axis=1).mean()
        assert rd.complexity(matrix, bartlett_mendelson=True).bartlett_mendelson == pytest.approx(expected)


def test_the_convention_is_a_doubling_only_with_negations():
    signs = brute.coins(np.random.default_rng(0), 11, 5)
    assert rd.complexity(signs).bartlett_mendelson is None
    both = rd.complexity(np.hstack([signs, -signs]))
    assert both.bartlett_mendelson == 2 * both.value
    assert rd.complexity(rd.Thresholds([1, 2, 3]), bartlett_mendelson=True).bartlett_mendelson == 5 / 3


def test_a_real_class_cut_into_many_strips_is_the_sum_of_its_blocks():
    top, bottom = np.random.default_rng(0).normal(size=(2, 14, 2))
    matrix = np.vstack([np.repeat(top, 2, axis=1), np.tile(bottom, 2)])
    halves = (rd.complexity(top).value + rd.complexity(bottom).value) / 2
    assert rd.complexity(matrix, method="exact").value == pytest.approx(halves, rel=1e-10)
