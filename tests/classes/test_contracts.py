"""Every class goes through the same checks. Add a new one to `CLASSES`."""

import brute
import numpy as np
import pytest
from scipy.sparse import csc_array
from sklearn.tree import ExtraTreeClassifier
from support import slow_for
from threadpoolctl import threadpool_limits

import rademacher as rd
from rademacher import classes
from rademacher.classes import Draws


def listed(values):
    return rd.Finite(values), values


def built(rng, n):
    x, A, h = rng.integers(6, size=n), rng.normal(size=(n, 3)), rng.normal(size=n)
    sums = (-2 * brute.rules(x, False)[:, :, None] + A[:, None, :]).reshape(n, -1)
    first = classes.Sum(classes.Scaled(rd.Thresholds(x), -2), classes.ConvexHull(A))
    second = classes.Shifted(classes.AbsoluteHull(3 * A), h)
    return classes.Union(first, second), np.hstack([sums, h[:, None] + 3 * A, h[:, None] - 3 * A])


CLASSES = {
    "signs": lambda rng, n: listed(brute.coins(rng, n, 777)),
    "zero-one": lambda rng, n: listed(rng.random((n, 45)) < 0.1),
    "two values": lambda rng, n: listed(np.asfortranarray(rng.choice([3.5, -1], (n, 45)))),
    "real": lambda rng, n: listed(rng.normal(3, 1, (n, 43))),
    "real, narrow": lambda rng, n: listed(rng.normal(size=(n, 3)).astype(np.float32)),
    "thresholds": lambda rng, n: (rd.Thresholds(x := rng.integers(n, size=n)), brute.rules(x, False)),
    "two-sided": lambda rng, n: (rd.Thresholds(x := rng.random(n), two_sided=True), brute.rules(x, True)),
    "stumps": lambda rng, n: (rd.Stumps(X := rng.integers(9, size=(n, 30))), brute.rules(X, True)),
    "intervals": lambda rng, n: (rd.Intervals(x := rng.integers(40, size=n)), brute.intervals(x)),
    "half-planes": lambda rng, n: (rd.Halfplanes(X := rng.integers(5, size=(n, 2))), brute.halfplanes(X)),
    "trees": lambda rng, n: (rd.Trees(X := rng.integers(4, size=(n, 3)), depth=2), brute.trees(X, 2)),
    "L1 ball": lambda rng, n: (rd.Linear(X := rng.normal(size=(n, 37)), norm=1), np.hstack([X, -X])),
    "sparse box": lambda rng, n: (
        rd.Linear(csc_array(X := rng.poisson(0.3, (n, 5))), norm=np.inf, radius=2, intercept=2),
        2 * np.column_stack([X, np.ones(n)]) @ brute.patterns(6).T,
    ),
    "kernel": lambda rng, n: (rd.Kernel(np.outer(x := rng.integers(9, size=n), x)), np.outer(x, [1, -1])),
    "monotone": lambda rng, n: (
        rd.Monotone(x := rng.integers(9, size=n), value_range=(1, 4)),
        2.5 + 1.5 * brute.rules(x, False),
    ),
    "anchored": lambda rng, n: (
        rd.Lipschitz(x := rng.integers(5, size=n), anchor=2),
        brute.walks(x, range(-2, 3), through=(2, 0)),
    ),
    "ranged": lambda rng, n: (
        rd.Lipschitz(x := rng.integers(5, size=n), value_range=(0, 3)),
        brute.walks(x, range(4)),
    ),
    "built": built,
    "fitted": lambda rng, n: (
        rd.Fitted(ExtraTreeClassifier(max_depth=1), X := rng.normal(size=(n, 2))),
        brute.rules(X, True),
    ),
}


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("n", [1, 7, 48, 64, 65, 1030])
@pytest.mark.slow
def test_best_is_what_its_kind_claims(name, n):
    sup, values = CLASSES[name](np.random.default_rng(n), n)
    count = 21 if sup.kind == "lower" else 5003
    signs, seeds = rd.Signs().draw(1, 0, count, n), np.arange(count, dtype=np.uint32)
    found, expected = sup.best(Draws(signs, seeds)), brute.best(signs, values)
    if sup.kind == "exact":
        np.testing.assert_allclose(found, expected, atol=1e-13)
    else:
        assert (found <= expected + 1e-13).all()
    np.testing.assert_array_equal(sup.best(Draws(signs[5:8], seeds[5:8])), found[5:8])


@pytest.mark.parametrize("name", [name for name in CLASSES if name != "fitted"])
def test_best_takes_noise_that_is_not_signs(name):
    rng = np.random.default_rng(0)
    sup, values = CLASSES[name](rng, 700)
    noise = rng.normal(size=(600, 700))
    np.testing.assert_allclose(sup.best(Draws(noise, np.zeros(600))), brute.best(noise, values), atol=1e-13)


@pytest.mark.parametrize("name", [name for name in CLASSES if name != "fitted"])
def test_a_gaussian_draw_scores_the_same_in_any_batch(name):
    sup, _ = CLASSES[name](np.random.default_rng(0), 1100)
    noise, seeds = rd.Gaussian().draw(0, 0, 230, 1100), np.zeros(230, np.uint32)
    whole = sup.best(Draws(noise, seeds))
    for rows in (slice(0, 1), slice(7, 230)):
        np.testing.assert_array_equal(sup.best(Draws(noise[rows], seeds[rows])), whole[rows])


@pytest.mark.parametrize("build", [rd.Linear, rd.Finite])
@pytest.mark.parametrize("n_jobs", [1, 3])
def test_draws_do_not_depend_on_the_threads_that_blas_has(build, n_jobs):
    values = np.random.default_rng(0).normal(size=(1100, 301))  # no tile of BLAS divides this width
    run = {"noise": "gaussian", "method": "sample", "n_draws": 600, "rng": 3}
    with threadpool_limits(1):
        expected = rd.complexity(build(values), **run).draws
    with threadpool_limits(5):
        found = rd.complexity(build(values), n_jobs=n_jobs, **run).draws
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("name", slow_for(CLASSES, "fitted"))
def test_draws_do_not_depend_on_workers_or_on_how_many_follow(name):
    sup, _ = CLASSES[name](np.random.default_rng(0), 333)
    count = 24 if sup.kind == "lower" else 9001
    run = {"method": "sample", "rng": 3}
    serial = rd.complexity(sup, n_draws=count, **run).draws
    np.testing.assert_array_equal(rd.complexity(sup, n_draws=count, n_jobs=3, **run).draws, serial)
    np.testing.assert_array_equal(rd.complexity(sup, n_draws=11, **run).draws, serial[:11])


@pytest.mark.parametrize("name", [name for name in CLASSES if name != "fitted"])
def test_sampling_closes_on_the_exact_mean(name):
    sup, values = CLASSES[name](np.random.default_rng(0), 13)
    sampled = rd.complexity(sup, method="sample", rng=0, bartlett_mendelson=True)
    assert abs(sampled.value - brute.mean(values)) < 4 * sampled.stderr
    assert all(
        sampled.value <= ceiling for ceiling in filter(None, [sampled.massart, *sampled.ceilings.values()])
    )
    assert brute.mean(values) <= sampled.upper
    values = np.asarray(values, float)
    assert sampled.bartlett_mendelson == pytest.approx(2 * brute.mean(np.hstack([values, -values])), rel=0.02)


def test_a_new_class_needs_only_best():
    class Cube(rd.classes.Sup):
        n, kind = 9, "exact"

        def best(self, draws):
            return 0.3 * np.abs(draws.values).mean(axis=1)

    assert rd.complexity(Cube()).value == pytest.approx(0.3)
    sampled = rd.complexity(Cube(), method="sample")
    assert sampled.upper is None
    assert not rd.bound(sampled, train_error=0, loss_range=(-1, 1)).certified
