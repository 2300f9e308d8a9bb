"""Each class's sup against its definition, with ties, repeated and collinear points."""

import brute
import numpy as np
import pytest

import rademacher as rd


@pytest.mark.parametrize(("n", "expected"), [(3, 11 / 12), (4, 27 / 32), (10, 0.615234375)])
def test_intervals_have_their_known_means(n, expected):
    result = rd.complexity(rd.Intervals(range(n)))
    assert (result.fraction, result.vc_dimension) == (expected if n > 3 else pytest.approx(expected), 2)


@pytest.mark.parametrize("seed", range(10))
def test_intervals_are_counted_exactly_and_name_their_winners(seed):
    x = np.random.default_rng(seed).integers(1 + seed, size=7)
    result = rd.complexity(rd.Intervals(x))
    assert result.fraction == brute.fraction(brute.intervals(x))
    assert result.vc_dimension == rd.complexity(brute.intervals(x)).vc_dimension
    for signs, (winner, score) in zip(brute.patterns(7), result.patterns.to_numpy(), strict=True):
        ends = [int(word) for word in winner.split() if word.isdigit()] or [-1]
        assert signs @ np.where((ends[0] <= x) & (x <= ends[-1]), 1, -1) == score
