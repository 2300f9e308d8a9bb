"""Training seeds as a source of noise."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from markets import most_errors
from noise_sources import one_row_a_seed, seeded
from scipy import stats
from sklearn.metrics import accuracy_score
from statsmodels.stats.power import TTestPower
from support import answer, codes, option, refused

import rademacher as rd

board = partial(rd.leaderboard, n_draws=199, rng=0)
LONG = seeded([5, 5], [0.06, 0.06])(np.random.default_rng(0), 0.08)[0]
WIDE = LONG.pivot_table("score", ["item", "seed"], "model").reset_index()
CUBE = LONG["score"].to_numpy().reshape(2, 5, 300)


def variances():
    """From the items, and what each model's seeds add."""
    residuals = (
        CUBE - CUBE.mean(1, keepdims=True) - CUBE.mean(2, keepdims=True) + CUBE.mean((1, 2), keepdims=True)
    )
    added = CUBE.mean(2).var(1, ddof=1) / 5 - (residuals**2).sum((1, 2)) / (4 * 299) / 1500
    return stats.sem(np.diff(CUBE.mean(1), axis=0)[0]) ** 2, added


def test_the_noise_is_split_between_seeds_and_items():
    result, (of_items, of_seeds) = board(LONG), variances()
    assert result.seed_share == pytest.approx(of_seeds.sum() / (of_items + of_seeds.sum()))
    assert result.table["seed_sd"].tolist() == pytest.approx((5 * of_seeds) ** 0.5)
    assert (result.table["n_seeds"].tolist(), result.n) == ([5, 5], 300)
    assert f"{result.seed_share:.0%}" in str(result)
    assert (result.winner, board(LONG.pivot_table("score", "item", "model")).winner) == (None, "a")


def test_every_way_to_give_the_seeds(tmp_path):
    LONG.to_csv(path := tmp_path / "runs.csv", index=False)
    expected, unnamed = board(LONG, baseline="b").table, LONG.rename(columns={"seed": "init"})
    by_seed = WIDE.sort_values("seed", kind="stable").reset_index(drop=True)
    for scores, options in (
        (WIDE, {}),
        (WIDE.set_index(["item", "seed"]), {}),
        (by_seed[["a", "b"]], {"seeds": by_seed["seed"].to_numpy()}),
        (unnamed, {"seeds": "init"}),
        (LONG.assign(seed=LONG["seed"] + 10 * (LONG["model"] == "a")), {}),
        (LONG.set_axis(["u", "v", "seed", "w"], axis=1), {"long": ("u", "v", "w")}),
        (rd.read_table(path), {}),
    ):
        found = board(scores, baseline="b", **options)
        columns = ["score", "n_seeds", "seed_sd"]
        assert found.table[columns].to_numpy() == pytest.approx(expected[columns].to_numpy())
        assert found.table["gap_lower"]["a"] == pytest.approx(expected["gap_lower"]["a"], abs=0.002)
    found = answer("leaderboard", "-", "--seeds", "init", text=unnamed.to_csv(index=False))
    assert found["seed_share"] == pytest.approx(board(LONG).seed_share)


@pytest.mark.parametrize("scoring", ["accuracy", "f1", accuracy_score])
def test_predictions_by_seed(scoring):
    y = WIDE["item"] % 2
    table = WIDE.assign(y=y, a=y ^ (1 - WIDE["a"].astype(int)), b=y ^ (1 - WIDE["b"].astype(int)))
    scoring = scoring if isinstance(scoring, str) else lambda y, labels: np.mean(y == labels)
    assert board(table, y="y", scoring=scoring).winner is None
    assert board(table.drop(columns="seed"), y="y", scoring=scoring).winner == "a"


def test_samples_of_fixed_models_are_only_averaged_unless_they_differ_as_seeds_do():
    samples = seeded([5, 5], [0, 0], called="sample")(np.random.default_rng(1), 0.06)[0]
    pd.testing.assert_frame_equal(
        board(samples).table, board(samples.pivot_table("score", "item", "model")).table
    )
    assert board(LONG.rename(columns={"seed": "sample"})).seed_share == board(LONG).seed_share


def test_a_model_with_one_seed_varies_as_the_others_do():
    result = board(LONG[(LONG["model"] == "a") | (LONG["seed"] == 0)])
    assert result.table["seed_sd"]["b"] == pytest.approx(result.table["seed_sd"]["a"])
    assert "one_seed" in codes(result)
    twice = LONG[(LONG["model"] == "b") & (LONG["seed"] == 0)].assign(seed=1)
    fixed = board(pd.concat([LONG[(LONG["model"] == "a") | (LONG["seed"] == 0)], twice], ignore_index=True))
    assert (fixed.table["seed_sd"]["b"], "one_seed" in codes(fixed)) == (0, False)


@pytest.mark.parametrize("count", [3, 5])
def test_one_row_a_seed_gets_students_interval_and_paired_test(count):
    table = pd.DataFrame(
        {"seed": range(5), "a": [0.87, 0.93, 0.94, 0.95, 0.93], "b": [0.8, 0.9, 0.92, 0.9, 0.9]}
    )
    table, a = table[:count], table["a"][:count]
    expected = stats.t.interval(0.95, count - 1, a.mean(), stats.sem(a))
    assert tuple(board(table[["seed", "a"]]).table.loc["a", ["lower", "upper"]]) == pytest.approx(expected)
    result = rd.leaderboard(table, n_draws=19999, rng=0)
    assert result.table["p_value"]["b"] == pytest.approx(stats.ttest_rel(a, table["b"]).pvalue)
    with refused("unsupported"):
        result.items_needed("a", "b")


def test_one_score_for_each_of_unequally_many_seeds_has_welchs_error():
    a, b = [0.91, 0.93, 0.92, 0.95], [0.90, 0.89, 0.92]
    table = pd.DataFrame({"model": list("aaaabbb"), "seed": range(7), "accuracy": a + b})
    limits = board(table, baseline="b").table.loc["a", ["gap_lower", "gap_upper"]]
    welch = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert tuple(limits) == pytest.approx(welch, abs=0.002)


def test_seeds_needed_for_paired_seeds_is_the_t_tests_sample_size():
    table = one_row_a_seed(6)(np.random.default_rng(2), 0.005)[0]
    gaps = table["a"] - table["b"]
    expected = TTestPower().solve_power(abs(gaps.mean()) / gaps.std(), alpha=0.05, power=0.8)
    assert board(table).seeds_needed() == pytest.approx(expected, abs=1)


def test_seeds_and_items_each_have_a_floor_that_the_other_sets(tmp_path):
    result = board(LONG)
    assert (
        5 < result.seeds_needed() == result.seeds_needed("b", "a") < result.seeds_needed(power=0.9) < math.inf
    )
    assert result.items_needed("a", "b") == math.inf
    result.save(tmp_path / "board.json")
    assert rd.load(tmp_path / "board.json").seeds_needed() == result.seeds_needed()
    by_item = np.random.default_rng(0).normal(size=300)
    noisy = LONG.assign(score=LONG["score"] + (LONG["model"] == "a") * (by_item - by_item.mean())[LONG["item"]])
    assert board(noisy).seeds_needed() == math.inf
    with refused("unsupported", option("seeds")):
        board(LONG.pivot_table("score", "item", "model")).seeds_needed()


def test_each_benchmarks_winner_allows_for_the_seeds():
    result = board(LONG.assign(part=np.where(LONG["item"] < 150, "x", "y")), benchmarks="part")
    assert result.winners == {"x": None, "y": None}
    assert result.seed_share == pytest.approx(board(LONG).seed_share, abs=0.01)


@pytest.mark.slow
def test_one_configuration_dealt_into_three_methods_has_few_winners_and_a_lead_is_found():
    rng, draw = np.random.default_rng(3), seeded([5, 5, 5], [0.05] * 3, n=100)
    equal, ahead = ([board(draw(rng, lead)[0]) for _ in range(n)] for lead, n in ((0, 80), (0.2, 20)))
    assert sum("a" not in each.tied for each in equal) <= most_errors(80)
    assert sum(each.winner == "a" for each in ahead) >= 17
