"""A shuffle test under a noise that the user wrote."""

from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from support import apart_from_options, assert_names, option, refused

import rademacher as rd

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(12, 2)), RNG.normal(size=12)


class PairSwaps(rd.noise.Noise):
    """For matched pairs: each row may swap with its neighbour."""

    name = "swaps within pairs"

    def draw(self, seed, start, stop, n):
        swaps = np.array(
            [np.random.default_rng([seed, i]).integers(2, size=n // 2) for i in range(start, stop)]
        )
        return np.arange(n) ^ swaps.repeat(2, axis=1)


class PairFlips(rd.noise.Noise):
    name = "one sign a pair"

    def draw(self, seed, start, stop, n):
        return rd.Signs().draw(seed, start, stop, n // 2).repeat(2, axis=1)


def from_function(draw):
    return type("Mine", (rd.noise.Noise,), {"name": "mine", "draw": staticmethod(draw)})()


def covariance(X, y):
    return float(X[:, 0] @ y)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("noise", "y", "arranged"),
    [
        (PairSwaps(), Y, lambda y, bits: y[np.arange(12) ^ bits]),
        (PairFlips(), Y - Y.mean(), lambda y, bits: y * (1 - 2 * bits)),
        (PairFlips(), np.arange(12) % 2, lambda y, bits: y ^ bits),
    ],
)
def test_the_p_value_is_that_of_every_arrangement(noise, y, arranged):
    scores = np.array([covariance(X, arranged(y, np.repeat(bits, 2))) for bits in product((0, 1), repeat=6)])
    result = rd.shuffle_test(covariance, X, y, noise=noise, n_draws=2999, rng=0)
    assert set(result.draws.round(9)) == set(scores.round(9))
    assert result.p_value == pytest.approx((scores >= scores[0]).mean(), abs=0.03)
    assert result.noise == noise.name
    assert_names(result.assumptions[0], "uniform", "group")


def test_the_fast_path_workers_and_a_checkpoint_give_the_plain_draws(tmp_path):
    orders = PairSwaps().draw(3, 0, 9, 12)
    expected = [cross_val_score(Ridge(), X, Y[order], cv=KFold(3)).mean() for order in orders]
    for options in ({"n_draws": 4}, {"n_draws": 9, "n_jobs": 2}):
        result = rd.shuffle_test(
            Ridge(), X, Y, cv=KFold(3), noise=PairSwaps(), rng=3, checkpoint=tmp_path / "run", **options
        )
    assert list(result.draws) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("draw", "refusal"),
    [
        (
            lambda seed, start, stop, n: np.zeros((stop - start, n), int),
            refused("bad_option", "(32, 12)", option("noise")),
        ),
        (lambda seed, start, stop, n: np.arange(n), refused("bad_option", "(12,)", option("noise"))),
        (rd.Gaussian().draw, refused("bad_option", "float64", option("noise"))),
        (
            lambda seed, start, stop, n: rd.Shuffle().draw(seed, 0, stop - start, n),
            refused("bad_option", "seed", option("noise")),
        ),
        (
            lambda seed, start, stop, n: np.tile(np.arange(n)[::-1], (stop - start, 1)),
            refused("bad_option", "same", option("noise")),
        ),
    ],
)
def test_a_noise_that_would_give_a_wrong_p_value_is_refused(draw, refusal):
    with refusal:
        rd.shuffle_test(covariance, X, Y, noise=from_function(draw))


def test_halves_are_refused():
    with refused("bad_option", "Halves()", option("noise")):
        rd.shuffle_test(covariance, X, Y, noise=rd.Halves())


def test_a_subclass_is_checked_only_if_it_draws_in_its_own_way():
    class IgnoresStart(rd.Shift):
        def draw(self, seed, start, stop, n):
            return super().draw(seed, 0, stop - start, n)

    class Renamed(rd.Signs):
        name = "coins"

    with refused("bad_option", "seed", option("noise")):
        rd.shuffle_test(covariance, X, Y, noise=IgnoresStart())
    plain, renamed = (
        rd.shuffle_test(covariance, X, np.arange(12) % 3, noise=one, rng=0) for one in (rd.Signs(), Renamed())
    )
    assert apart_from_options(plain) == apart_from_options(renamed)


def test_signs_are_for_two_classes():
    with refused("unsupported", "3 classes"):
        rd.shuffle_test(covariance, X, np.arange(12) % 3, noise=PairFlips())
