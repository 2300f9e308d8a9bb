"""Sources of noise that run across the units, against the analysis of variance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from rademacher._inference.crossed.seeds import Runs, seeds_of
from rademacher._inference.crossed.two_way import crossed_with
from rademacher._inference.designs import unnamed
from rademacher._inference.designs.blocks import blocks_for_panel
from rademacher._inference.designs.clusters import clusters, independent
from rademacher._inference.pair_test import gap_errors, gaps_to
from rademacher._inference.sources import Component, combined
from rademacher._inference.statistics.mean import Mean

ROWS, COLUMNS = np.indices((12, 6)).reshape(2, -1)


def crossed_scores(rng, by_row=1.0, by_column=1.0):
    return rng.normal(size=72) + by_row * rng.normal(size=12)[ROWS] + by_column * rng.normal(size=6)[COLUMNS]


def mean_squares(scores):
    """Of the rows, the columns and the residuals, each over the number of cells."""
    table = pd.DataFrame({"score": scores, "row": ROWS, "column": COLUMNS})
    return anova_lm(ols("score ~ C(row) + C(column)", table).fit())["mean_sq"].to_numpy() / len(scores)


def test_a_models_seeds_have_the_mean_squares_of_a_full_table():
    scores = crossed_scores(np.random.default_rng(0))
    seeds = seeds_of([Runs(ROWS, COLUMNS, scores)], np.arange(12), np.ones(12))
    _, between, residual = mean_squares(scores)
    assert (seeds.own.error[0] ** 2, seeds.own.shared[0] ** 2) == pytest.approx((between, residual))
    assert seeds.p_value() == pytest.approx(stats.f.sf(between / residual, 5, 55))


def test_a_seed_is_not_blamed_for_the_items_that_it_lacks():
    kept = np.flatnonzero((ROWS > 5) | (COLUMNS > 1))
    seeds = seeds_of([Runs(ROWS[kept], COLUMNS[kept], ROWS[kept] * 1.0)], np.arange(12), np.ones(12))
    assert seeds.own.error[0] == 0


def test_seeds_with_missing_cells_show_their_variance_on_average():
    rng, found = np.random.default_rng(1), []
    kept = np.flatnonzero(rng.random(72) < 0.7)
    for _ in range(400):
        runs = Runs(
            ROWS[kept], COLUMNS[kept], (5 * rng.normal(size=12)[ROWS] + rng.normal(size=6)[COLUMNS])[kept]
        )
        found.append(seeds_of([runs], np.arange(12), np.ones(12)).own.error[0] ** 2)
    shares = np.bincount(COLUMNS[kept], 1 / np.bincount(ROWS[kept])[ROWS[kept]]) / 12
    assert np.mean(found) == pytest.approx(shares @ shares, rel=0.12)


@pytest.mark.parametrize(("by_row", "by_column"), [(1, 1), (0, 1), (1, 0), (0, 0)])
@pytest.mark.parametrize("size", [1, 1e-150])
def test_two_designs_add_their_mean_squares_less_the_residual(by_row, by_column, size):
    gaps = crossed_scores(np.random.default_rng(2), by_row, by_column)
    statistic, first = Mean(np.array([0 * gaps, gaps]) * size), clusters(ROWS)
    found = crossed_with(statistic.estimate(first), statistic, first, clusters(COLUMNS))
    rows, columns, residual = mean_squares(gaps)
    expected = size * max(rows + columns - residual, rows, columns) ** 0.5
    assert found.scale * gaps_to(found, 0).error[0, 1] == pytest.approx(expected, rel=1e-9, abs=0)
    assert found.scale * gap_errors(found, np.arange(2))[0, 1] == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_design_that_nests_the_other_counts_once():
    statistic, first = Mean(crossed_scores(np.random.default_rng(3))[None] * [[0], [1]]), independent(72)
    found = crossed_with(statistic.estimate(first), statistic, first, clusters(ROWS))
    assert gaps_to(found, 0).error == pytest.approx(gaps_to(statistic.estimate(clusters(ROWS)), 0).error)


@pytest.mark.parametrize(("n_dates", "length", "inflation"), [(7, 2, 1.75), (11, 3, 1.5), (60, 8, 1)])
def test_a_panel_too_short_to_show_its_dependence_is_given_some(n_dates, length, inflation):
    blocks, _ = blocks_for_panel(independent(n_dates), np.zeros((2, n_dates)))
    assert (blocks.length, blocks.inflation) == (length, pytest.approx(inflation))


def test_seeds_alone_give_welchs_test_when_they_are_as_many():
    one, other = np.random.default_rng(4).normal(size=(2, 5)) * [[1], [2]]
    parts = [Component(np.array([stats.sem(each)]), np.zeros(1), 4) for each in (one, other)]
    (error,), (dof,) = combined(np.zeros(1), 1, parts)
    welch = stats.ttest_ind(one, other, equal_var=False)
    assert ((one - other).mean() / error, dof) == pytest.approx((welch.statistic, welch.df))


def test_labels_of_two_models_get_the_one_way_f_test_whatever_they_share():
    rng = np.random.default_rng(5)
    gaps, shared = crossed_scores(rng, 0.5, 0), crossed_scores(rng, 5, 0)
    expected = stats.f_oneway(*gaps.reshape(12, 6)).pvalue
    assert unnamed.p_value_of(ROWS, independent(72), np.array([shared, shared + gaps])) == pytest.approx(
        expected
    )


def test_labels_are_not_blamed_for_their_benchmarks():
    scores = np.random.default_rng(6).normal(size=(2, 72)) + [[0], [5]] * (ROWS > 5)
    assert unnamed.p_value_of(ROWS, independent(72), scores) < 1e-9
    assert unnamed.p_value_of(ROWS, replace(independent(72), strata=(ROWS > 5) * 1), scores) > 0.1


@pytest.mark.parametrize("n_values", [2, 3, 8, 24])
def test_trying_a_harmless_label_costs_four_points_of_power_at_the_worst(n_values):
    rng, dof = np.random.default_rng(7), n_values - 1
    ratios, noise = rng.chisquare(dof, 100_000) / dof, rng.normal(size=100_000)
    is_tried = stats.chi2.sf(ratios * dof, dof) <= unnamed.level_for(n_values, 1, 0.05)
    hurdles = np.where(is_tried, stats.t.isf(0.025, dof) * ratios**0.5, 0)
    costs = [np.mean((noise + gap > 1.96) & (noise + gap < hurdles)) for gap in np.arange(1, 6, 0.25)]
    assert max(costs) == pytest.approx(0.04, abs=0.003)
