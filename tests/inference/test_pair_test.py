"""The pair test and its guards, against plain formulas."""

import itertools
import math
from dataclasses import replace

import markets
import numpy as np
import pytest
from scipy import stats

from rademacher._inference import resamples
from rademacher._inference.contrasts import AgainstRivals
from rademacher._inference.designs.clusters import independent
from rademacher._inference.differences import differences
from rademacher._inference.pair_test import Pairs, gaps_from
from rademacher._inference.statistics.mean import Mean


def estimates(*columns):
    return Mean(np.array(columns, float)).estimate(independent(len(columns[0])))


def p_value(*columns):
    """Of the second against the first."""
    return gaps_from(estimates(*columns), slice(0, 1)).p_values()[0, 1]


def skew(d):
    return stats.skew(d) / len(d) ** 0.5


def wilson(d, skew):
    t = d.mean() / stats.sem(d)
    return stats.t.sf(t / math.sqrt(1 + skew * t), len(d) - 1)


def test_a_rival_with_rare_losses_has_the_variance_that_it_would_have_at_a_gap_of_zero():
    d = 0.4 + markets.negative_lognormal(np.random.default_rng(0), 60, 1)[:, 0]
    own = np.linspace(0, 1, 60)
    assert p_value(own, own + d) == pytest.approx(wilson(d, -skew(d)))
    assert p_value(own, own + 1 - d) == pytest.approx(stats.ttest_1samp(1 - d, 0, alternative="greater").pvalue)


def test_a_rival_that_shows_no_skew_gets_that_of_the_others():
    own, even = np.linspace(0, 1, 60), 0.5 + stats.zscore(np.linspace(-1, 1, 60))
    skewed = markets.negative_lognormal(np.random.default_rng(0), 60, 8).T
    shared = 1.5 * -sum(map(skew, skewed)) / (9 + 1) * 59**2 / (59**2 + 5**2)
    assert p_value(own, own + even, *(own + skewed)) == pytest.approx(wilson(even, shared))


@pytest.mark.parametrize("shared", [0, 1])
def test_gaps_of_one_size_get_a_continuity_correction_of_half_a_step(shared):
    d = np.repeat([1.0, -1, 0], [14, 10, 6])
    series = shared * np.random.default_rng(0).normal(size=30)
    t = (d.mean() - 0.5 / 30) / stats.sem(d)
    expected = stats.t.sf(t / math.sqrt(1 - skew(d) * t), 29)
    assert p_value(series + (d < 0), series + (d > 0)) == pytest.approx(expected)


@pytest.mark.parametrize(("n_unusual", "step"), [(19, 1), (20, 0)])
def test_gaps_that_are_mostly_one_value_get_one_too(n_unusual, step):
    d = np.r_[-0.1, np.linspace(0.1, 1, n_unusual - 1) ** 2, np.zeros(40 - n_unusual)][::-1].copy()
    d[-12:] *= -1 if n_unusual == 20 else 1  # so that 0 stays the median
    found = estimates(np.sin(np.arange(40)), np.sin(np.arange(40)) + d)
    assert found.steps * found.scale == pytest.approx([step / 40] * 2)


@pytest.mark.parametrize(("n", "weights"), [(29, resamples.signs), (30, resamples.normals)])
def test_the_weights_are_signs_for_under_thirty_units(n, weights):
    d = 0.1 + stats.zscore(np.random.default_rng(0).lognormal(size=n))
    drawn = weights(0, 0, 199, n)
    if weights is resamples.signs:
        expected = (drawn @ d >= d.sum()).sum()
    else:
        z = stats.norm.isf(stats.ttest_1samp(d, 0, alternative="greater").pvalue)
        expected = (drawn @ stats.zscore(d) / n**0.5 >= z).sum()
    assert n_reached(d) == expected


def n_reached(d):
    own = np.linspace(0, 1, len(d))
    return (
        AgainstRivals(Pairs(estimates(own, own + d))).tally(resamples.Batch(0, 0, 199, slice(None))).counts[0]
    )


@pytest.mark.parametrize("unit", [0.1, 0.07, 0.013])
@pytest.mark.parametrize("nudge", [0, 2**-10])
def test_signs_that_tie_but_for_rounding_reach_the_lead(unit, nudge):
    exact = np.array([5 + nudge, 2, 1, 1, -1, -1, -1, -1, -1, 1, -2, 0])
    assert n_reached(unit * exact) == (resamples.signs(0, 0, 199, 12) @ exact >= exact.sum()).sum()


def test_a_second_source_of_noise_adds_only_what_the_units_do_not_explain():
    rng = np.random.default_rng(0)
    found, folds = estimates(*rng.normal(size=(2, 400))), rng.normal(size=(2, 5))
    alone = gaps_from(found, slice(0, 1))
    quiet, loud = (gaps_from(replace(found, replicates=size * folds), slice(0, 1)) for size in (1e-3, 1e3))
    assert (quiet.error[0, 1], quiet.dof[0, 1]) == pytest.approx((alone.error[0, 1], 399))
    assert (loud.error[0, 1], loud.dof[0, 1]) == pytest.approx((1e3 * stats.sem(folds[1] - folds[0]), 4))


@pytest.mark.parametrize(("shared", "apart"), [(1, 1e-2), (1, 1e-4), (1, 1e-7), (0, 1e-120)])
def test_close_candidates_keep_their_digits_beside_a_distant_one(shared, apart):
    common, distant, one, other = np.random.default_rng(0).lognormal(size=(4, 50))
    totals = np.array([np.zeros(50), distant, shared * common + apart * one, shared * common + apart * other])
    norms, skews = differences(totals, with_skews=True)
    for row, column in itertools.permutations(range(4), 2):
        d = totals[column] - totals[row]
        assert norms[row, column] == pytest.approx(math.hypot(*d), rel=1e-9, abs=0)
        assert skews[row, column] == pytest.approx(((d / math.hypot(*d)) ** 3).sum(), abs=1e-7)
