"""Mean ranks and interquartile means over many data sets."""

import json

import numpy as np
import pandas as pd
import pytest
from data_sets import TABLES, absent_where_others_are_strong, errors, others_between, runs
from markets import most_errors
from scipy import stats
from sklearn.metrics import roc_auc_score
from support import assert_names, codes, note_of, option, refused, run_or_raise

import rademacher as rd


def board(table, options=None, **more):
    return rd.leaderboard(table, **{"n_draws": 127, "rng": 0} | (options or {}) | more)


def wide(long):
    return long.pivot(index=["task", "seed"], columns="algorithm", values="score")


SHAPES = {
    "long": lambda long: (long, {}),
    "long, by benchmark": lambda long: (long, {"benchmarks": "task"}),
    "a seed for each run": lambda long: (long.assign(seed=np.arange(len(long)) * 37 % 1009), {}),
    "no seeds": lambda long: (long.drop(columns="seed"), {}),
    "long folds": lambda long: (long.rename(columns={"seed": "fold"}), {}),
    "wide": lambda long: (wide(long).reset_index(), {}),
    "wide folds": lambda long: (wide(long).rename_axis(["data", "fold"]).reset_index(), {}),
    "wide runs": lambda long: (wide(long).rename_axis(["game", "run"]).reset_index(), {"benchmarks": "game"}),
    "two levels": lambda long: (wide(long), {"benchmarks": "task"}),
    "rliable": lambda long: ({name: one.unstack().to_numpy().T for name, one in wide(long).items()}, {}),
    "dict": lambda long: ({task: part.reset_index(drop=True) for task, part in wide(long).groupby("task")}, {}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_scores_that_pandas_and_scipy_do(shape):
    long = runs(np.random.default_rng(0), 0.3, tasks=7, seeds=5, k=3, law="skewed")[0]
    ranks = board(*SHAPES[shape](long), aggregate="rank")
    expected = wide(long).groupby("task").mean().rank(axis=1, ascending=False).mean()
    np.testing.assert_allclose(ranks.table["score"], expected)
    assert (ranks.n, ranks.higher_is_better, ranks.aggregate) == (7, False, "rank")
    trimmed = board(*SHAPES[shape](long), aggregate="iqm")
    np.testing.assert_allclose(trimmed.table["score"], stats.trim_mean(wide(long), 0.25))


@pytest.mark.parametrize("named", [{}, {"benchmarks": "task"}])
def test_a_long_table_with_absent_rows_gives_each_pair_the_data_sets_that_it_shares(named):
    table, options = errors(np.random.default_rng(1), 1, n=12, k=4, missing=0.3, decimals=0)
    long = table.rename_axis("task").rename(index="t{}".format).melt(ignore_index=False, var_name="model")
    result = board(long.dropna().reset_index(), options | named)
    for name in table:
        signs = np.sign(table.drop(columns=name).rsub(table[name], axis=0))
        assert result.table["score"][name] == pytest.approx(1 + (0.5 + signs.mean() / 2).sum())
    assert_names(note_of(result, "missing_scores"), option("aggregate", "rank_missing_last"))


def test_missing_scores_can_count_as_last_from_a_file(tmp_path):
    table = errors(np.random.default_rng(2), 0, n=12, k=4, missing=0.3)[0]
    table.rename_axis("dataset").rename(index="d{}".format).to_csv(path := tmp_path / "errors.csv")
    flags = "--aggregate", "rank_missing_last", "--lower-is-better", "--json", "--draws", 127
    saved = json.loads(run_or_raise("leaderboard", path, *flags).stdout)
    expected = table.rank(axis=1, na_option="bottom").mean()
    np.testing.assert_allclose([row["score"] for row in saved["table"]], expected)
    assert "missing_last" in [note["code"] for note in saved["notes"]]


@pytest.mark.parametrize("shape", ["long", "long folds", "wide", "long, by benchmark"])
def test_one_failed_run_makes_a_model_last_on_that_data_set(shape):
    long = runs(np.random.default_rng(3), 9, tasks=8, seeds=3)[0]
    long.loc[0, "score"] = np.nan
    assert board(*SHAPES[shape](long), aggregate="rank_missing_last").score == pytest.approx(9 / 8)
    kept = board(*SHAPES[shape](long), aggregate="rank")
    assert (kept.score, "missing_scores" in codes(kept)) == (pytest.approx(1), True)


def test_a_model_that_is_run_once_everywhere_lacks_nothing():
    long = runs(np.random.default_rng(3), 9, tasks=8, seeds=3)[0]
    long = long[(long["algorithm"] != "a") | ~long.duplicated(["algorithm", "task"])]
    assert board(long, aggregate="rank_missing_last").winner == "a"
    assert "missing_scores" not in codes(board(long, aggregate="rank"))
    assert board(long.iloc[1:], aggregate="rank_missing_last").score == pytest.approx(9 / 8)


def test_data_sets_whose_metrics_run_opposite_ways_are_not_ranked_as_one():
    long = runs(np.random.default_rng(3), 9, tasks=8, seeds=3)[0]
    is_loss = pd.factorize(long["task"])[0] < 5
    long["metric"] = np.where(is_loss, "rmse", "accuracy")
    with refused("ambiguous", "'rmse'", option("higher_is_better", True)):
        board(long.assign(score=long["score"].mask(is_loss, 99 - long["score"])), aggregate="rank")
    assert board(long, aggregate="rank", higher_is_better=True).winner == "a"


def test_equal_middles_do_not_show_that_a_gap_is_exactly_zero():
    table = pd.DataFrame({"a": np.arange(20) >= 2, "b": np.arange(20) < 15})
    result = board(table, aggregate="iqm", baseline="a", margin=0.01)
    assert (result.no_worse, result.pairs["gap"][0]) == ((), 0)
    assert result.pairs["lower"][0] < 0 < result.detectable


def test_predictions_are_scored_on_each_benchmark_and_then_ranked():
    rng, benchmarks = np.random.default_rng(4), np.arange(300) % 6
    y = rng.random(300) < 0.5
    risks = pd.DataFrame(y[:, None] + rng.normal(size=(300, 3)))
    aucs = [[roc_auc_score(y[part.index], part[at]) for at in part] for _, part in risks.groupby(benchmarks)]
    result = board(risks, y=y, scoring="roc_auc", benchmarks=benchmarks, aggregate="rank")
    np.testing.assert_allclose(result.table["score"], stats.rankdata(-np.round(aucs, 9), axis=1).mean(axis=0))
    with refused("conflicting_options", option("y")):
        board(risks, y=y, scoring="roc_auc", aggregate="iqm")


@pytest.mark.parametrize(("n", "wins"), [(5, 5), (6, 6), (8, 7), (10, 9), (15, 11), (15, 12), (30, 21)])
def test_two_models_get_the_verdict_of_the_sign_test(n, wins):
    table = pd.DataFrame({"a": np.where(np.arange(n) < wins, 1.5, 0.5), "b": 1.0}) * 1.1 ** np.c_[:n]
    result = board(table, aggregate="rank", n_draws=1999)
    assert (result.winner == "a") == (stats.binomtest(wins, n).pvalue <= 0.05)
    assert (result.detectable == np.inf) == (n == 5)


@pytest.mark.parametrize("draw", [others_between, absent_where_others_are_strong])
def test_third_models_part_the_mean_ranks_of_two_equal_ones_and_make_no_winner(draw):
    table, options = draw(np.random.default_rng(5), 0, n=900)
    as_many_wins_as_losses = table.groupby(np.sign(table["a"] - table["m1"]), dropna=False).head(250)
    result = board(as_many_wins_as_losses, options)
    assert -result.pairs["gap"][0] > 0.4
    assert set(result.tied) == {"a", "m1"}


def test_a_pair_that_shares_no_data_set_is_never_told_apart():
    table = pd.DataFrame(
        np.random.default_rng(6).normal(size=(40, 3)) + np.array([9, 0, -9]), columns=list("abc")
    )
    table.iloc[:20, 0] = table.iloc[20:, 2] = np.nan
    pair = board(table, aggregate="rank").pairs.set_index(["a", "b"]).loc["a", "c"]
    assert (pair["p_value"], pair["detectable"]) == (1, np.inf)


def test_seeds_whose_luck_spans_the_data_sets_get_no_ranks_and_the_remedy_allows_for_them():
    long = runs(np.random.default_rng(7), 3, luck=0.5)[0]
    result = board(long, aggregate="rank")
    assert result.withheld
    assert_names(note_of(result, "shared_seeds"), option("aggregate", "iqm"))
    assert board(long, aggregate="iqm").winner == "a"


def test_seeds_whose_luck_is_too_slight_to_be_sure_of_still_widen_the_limits_of_ranks():
    long = runs(np.random.default_rng(0), 0, tasks=30, seeds=3, suits=0)[0]
    long["score"] -= long.groupby(["algorithm", "seed"])["score"].transform("mean")
    lucky = long.assign(score=long["score"] + 0.13 * (long["seed"] - 1))  # which moves no mean
    plain, found = (board(table, aggregate="rank") for table in (long, lucky))
    assert (found.score, found.withheld) == (plain.score, False)
    assert found.pairs["upper"][0] > plain.pairs["upper"][0]


def test_the_limits_of_one_task_are_yuens():
    scores = np.column_stack([stats.t.ppf((np.arange(n := 12) + 0.5) / n, 2) * size for size in (1, 2)])
    long = pd.DataFrame(
        {"model": list("ab") * n, "seed": np.arange(2 * n), "score": (scores + np.array([2, 0])).ravel()}
    )
    found = board(long, aggregate="iqm", baseline="b").table["gap_lower"]["a"]
    yuen = stats.ttest_ind(scores[:, 0] + 2, scores[:, 1], equal_var=False, trim=0.25)
    assert found == pytest.approx(yuen.confidence_interval().low)


def test_runs_that_were_averaged_on_reading_are_not_trimmed_as_if_they_were_runs(tmp_path):
    long = SHAPES["a seed for each run"](runs(np.random.default_rng(0), 0, tasks=6)[0])[0]
    long.to_csv(path := tmp_path / "runs.csv", index=False)
    with refused("unsupported"):
        board(rd.read_table(path), aggregate="iqm")
    saved = json.loads(run_or_raise("leaderboard", path, "--aggregate", "iqm", "--json", "--draws", 127).stdout)
    assert saved["table"][0]["score"] == pytest.approx(stats.trim_mean(long["score"][::2], 0.25))


def test_a_model_gains_nothing_by_lacking_the_hard_items_of_each_benchmark():
    table = pd.DataFrame(dict.fromkeys("ab", np.random.default_rng(0).random(200)))
    table.loc[table["a"] < 0.3, "a"] = np.nan
    result = board(table, aggregate="rank", benchmarks=np.arange(200) % 10)
    assert (result.pairs["gap"][0], "missing_scores" in codes(result)) == (0, True)


def test_a_benchmarks_frame_may_lack_a_model():
    frames = SHAPES["dict"](runs(np.random.default_rng(0), -9, tasks=8)[0])[0]
    del frames["task 0"]["m1"]
    assert board(frames, aggregate="rank_missing_last").table["score"]["m1"] == pytest.approx(9 / 8)


def test_a_task_counts_the_same_however_many_seeds_a_model_ran_on_it():
    table = pd.DataFrame({name: np.arange(8.0).repeat(4) ** 2 / 3 for name in "ab"}, np.arange(8).repeat(4))
    table.iloc[[0, 1, 4, 5, 8, 9, 12, 13], 0] = np.nan
    assert board(table.rename(index="t{}".format), aggregate="iqm").pairs["gap"][0] == pytest.approx(0)


def test_each_models_own_seeds_on_several_benchmarks_keep_all_their_noise():
    long = runs(np.random.default_rng(8), 0, tasks=8, suits=0, own_seeds=True)[0]
    by_seed = [part.groupby("seed")["score"].mean() for _, part in long.groupby("algorithm")]
    welch = stats.ttest_ind(*by_seed, equal_var=False).confidence_interval()
    found = board(long, benchmarks="task", baseline="m1").table.loc["a", ["gap_lower", "gap_upper"]]
    np.testing.assert_allclose(found, welch)


def test_tables_that_cannot_be_summed_up_are_refused_and_the_remedies_work():
    table = pd.DataFrame(
        np.random.default_rng(9).normal(size=(20, 3)) + np.array([9, 0, 0]), columns=list("abc")
    )
    with refused("too_little_data", 4, 5):
        board(table, aggregate="rank", benchmarks=np.arange(20) % 4)
    with refused("conflicting_options", option("anytime")):
        rd.leaderboard(table, aggregate="rank", anytime=True)
    with refused("too_little_data", "'c'", option("aggregate", "rank_missing_last")):
        board(table.assign(c=np.nan), aggregate="rank")
    assert board(table.assign(c=np.nan), aggregate="rank_missing_last").table["score"]["c"] == pytest.approx(3)
    table.loc[3, "b"] = np.nan
    with refused("bad_value", "'b'", option("aggregate", "rank")):
        board(table)
    with refused("bad_value", "'b'", option("shared_items", True), option("aggregate", "rank")):
        board(table, aggregate="iqm")
    assert (
        board(table, aggregate="iqm", shared_items=True).winner == board(table, aggregate="rank").winner == "a"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Ranks: others fall between two", "IQM: 26 tasks, 5 seeds, heavy tails"])
def test_equal_models_seldom_win_and_a_lead_is_found(name):
    rng, (draw, lead) = np.random.default_rng(10), TABLES[name]
    equal, ahead = ([board(*draw(rng, each)).winner for _ in range(n)] for each, n in ((0, 40), (lead, 12)))
    assert sum(map(bool, equal)) <= most_errors(40)
    assert ahead.count("a") >= 6
