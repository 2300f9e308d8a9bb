"""The hypergeometric and PAC-Bayes limits, against plain sums and their worked figures."""

import itertools
import math

import numpy as np
import pytest
from brute import in_whole_numbers, kl_upper, sauer
from scipy import stats

from rademacher.theory._hypergeometric import hypergeometric_limit
from rademacher.theory._pac_bayes import Rule, pac_bayes_terms


def test_the_hypergeometric_limit_has_its_worked_figure():
    assert hypergeometric_limit(100, 1000, lambda m: math.log(sauer(m, 11)), 0.05) == 0.275


@pytest.mark.parametrize("count", [1, 1000, 10**30])
def test_the_hypergeometric_limit_is_that_of_whole_numbers(count):
    for n, delta in itertools.product((1, 7, 40), (0.05, 0.5)):
        for errors in {0, 1, n // 3, n - 1, n}:
            expected = in_whole_numbers(errors, n, count, delta)
            assert hypergeometric_limit(errors, n, lambda m: math.log(count), delta) == expected


def test_the_divergence_is_that_of_two_normals():
    rng = np.random.default_rng(0)
    root, w, centre = rng.normal(size=(5, 3)), rng.normal(size=3), rng.normal(size=3)
    A = np.eye(3) + root.T @ root
    rule = Rule(np.ones(9), w @ A @ w, w @ A @ centre, centre @ A @ centre, 3)
    posterior = stats.multivariate_normal(0.7 * w, 0.5**2 * np.linalg.inv(A), seed=0)
    draws = posterior.rvs(200_000)
    gaps = posterior.logpdf(draws) - stats.multivariate_normal(centre, 2**2 * np.linalg.inv(A)).logpdf(draws)
    assert rule.divergence(0.7, 0.5, 2) == pytest.approx(gaps.mean(), abs=4 * stats.sem(gaps))


def test_the_pac_bayes_limit_has_its_worked_figure():
    """Two rows in a hundred are far wrong, the rest are far right, and the prior is the rule itself."""
    rule = Rule(np.repeat([-1.0, 1.0], [20, 980]), 0.0, 0.0, 0.0, 5)
    level = math.log(300 * math.sqrt(1000) / 0.05) / 1000
    assert kl_upper(0.02, level) / stats.norm.cdf(2) == pytest.approx(0.05118, abs=1e-5)
    assert sum(pac_bayes_terms(rule, 0.05).values()) == pytest.approx(
        kl_upper(0.02, level) / stats.norm.cdf(2.5)
    )
