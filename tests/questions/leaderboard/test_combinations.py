"""Sources of noise together, and under the names that people give them."""

import itertools
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import option, refused

import rademacher as rd

board = partial(rd.leaderboard, n_draws=199, rng=0)


def every(**levels):
    return pd.DataFrame(itertools.product(*levels.values()), columns=list(levels))


def scored(rows, by=None, lead=0.0):
    """The gap is `lead`, and moves with the column `by` far more than from row to row."""
    rng = np.random.default_rng(0)
    a, b = rng.normal(5, 0.1, (2, len(rows)))
    if by:
        codes = rows[by].factorize()[0]
        a += np.cos(np.pi * codes / codes.max())
    return rows.assign(a=a + lead, b=b)


def as_long(wide):
    return wide.melt(list(wide.columns[:-2]), var_name="model", value_name="score")


def gap_limits(scores, **options):
    return tuple(board(scores, baseline="b", **options).table.loc["a", ["gap_lower", "gap_upper"]])


def test_runs_that_are_scored_on_several_benchmarks_count_once():
    table = scored(every(dataset=list("uvwxyz"), seed=range(1, 6)), "seed")
    gaps = (table["a"] - table["b"]).groupby(table["seed"]).mean()
    expected = stats.t.interval(0.95, 4, gaps.mean(), stats.sem(gaps))
    for scores in (table, as_long(table)):
        assert gap_limits(scores, benchmarks="dataset") == pytest.approx(expected)


@pytest.mark.parametrize(
    "rows",
    [every(seed=[1, 2, 3], id=range(200)).eval("fold = id % 10"), every(seed=[1, 2, 3], fold=range(10))],
    ids=["items", "folds"],
)
def test_seeds_count_beside_folds(rows):
    for shaped in (lambda table: table, as_long):
        unclear, clear = (board(shaped(scored(rows, "seed", lead))) for lead in (1, 10))
        assert (unclear.winner, unclear.folds, clear.winner) == (None, 10, "a")


@pytest.mark.parametrize("options", [{}, {"block": 4}])
def test_numbered_periods_of_a_panel_are_its_dates(options):
    table = scored(every(unique_id=[f"H{at}" for at in range(20)], ds=range(700, 748)), "ds")
    expected = gap_limits(table.assign(ds=pd.to_datetime(table["ds"], unit="D")), **options)
    for scores in (table, as_long(table)):
        assert gap_limits(scores, **options) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["init", "train_seed"])
def test_a_counter_of_any_name_may_hold_seeds(name):
    table = scored(every(qid=[f"q{at}" for at in range(50)], seed=range(3)))
    assert gap_limits(table.rename(columns={"seed": name})) == gap_limits(table)


def test_a_seed_of_its_own_for_each_row_leaves_the_groups_and_items_whole():
    table = scored(every(topic=range(100, 130), at=range(10)), "topic").drop(columns="at")
    seeds = np.random.default_rng(0).permutation(300)
    assert gap_limits(table, groups="topic", seeds=seeds) == gap_limits(table, groups="topic")
    by_item = table.rename(columns={"topic": "item"})
    assert gap_limits(by_item, seeds=seeds) == gap_limits(by_item)


def test_two_seeds_in_turn_are_no_model():
    assert board(scored(every(at=range(30), seed=[0, 1])).drop(columns="at")).table["n_seeds"].tolist() == [
        2,
        2,
    ]


@pytest.mark.parametrize(
    "names",
    [("repeat_id", "fold_id"), ("run_id", "fold"), ("cv_repeat", "cv_fold"), ("rep", "test_fold"), None],
)
def test_repeated_cross_validation_under_other_names(names):
    table = scored(every(repeat=range(1, 11), fold=range(1, 6)))
    expected = gap_limits(table[["a", "b"]], folds=5)
    if names is None:
        table["repeat"], table["fold"] = (
            "Repeat" + table["repeat"].astype(str),
            "Fold" + table["fold"].astype(str),
        )
    table = table.set_axis([*(names or ("id", "id2")), "a", "b"], axis=1)
    for scores in (table, as_long(table)):
        assert (board(scores).n, board(scores).folds) == (50, 5)
        assert gap_limits(scores) == pytest.approx(expected, rel=0.02)


def test_data_sets_with_their_own_folds_are_the_items():
    table = scored(every(task_id=[f"t{at}" for at in range(12)], fold=range(10)), "task_id")
    expected = gap_limits(table.groupby("task_id")[["a", "b"]].mean())
    for scores in (table, as_long(table)):
        assert gap_limits(scores) == pytest.approx(expected)


def test_a_constant_fold_says_nothing():
    table = scored(pd.DataFrame({"id": range(100, 160)}))
    assert gap_limits(table.assign(fold=0)) == gap_limits(table)


def test_a_wide_tables_metric_gives_the_direction_and_several_are_refused():
    table = scored(every(unique_id=[f"s{at}" for at in range(40)], metric=["mae", "rmse"]), lead=1)
    assert board(table[table["metric"] == "mae"]).winner == "b"
    with refused("ambiguous", "'mae'", option("benchmarks")):
        board(table, groups="unique_id")
    assert board(table, benchmarks="metric", higher_is_better=False).winner == "b"


def test_answers_and_errors_beside_scores_of_0_and_1_change_nothing():
    rng = np.random.default_rng(0)
    right = every(id=range(100, 200)).assign(a=(rng.random(100) < 0.8) * 1, b=(rng.random(100) < 0.5) * 1)
    long = as_long(right)
    errors = np.where((long["score"] == 0) & (long["model"] == "b"), "AssertionError", None)
    answers = {"prediction": rng.choice(list("ABCD"), 200), "target": np.tile(rng.choice(list("ABCD"), 100), 2)}
    long = long.rename(columns={"score": "passed"})
    for table in (long.assign(error=errors), long.rename(columns={"passed": "em"}).assign(**answers)):
        assert board(table).table["score"].tolist() == right[["a", "b"]].mean().tolist()
    with refused("ambiguous", "'judge_error'"):
        board(long.assign(judge_error=errors))
