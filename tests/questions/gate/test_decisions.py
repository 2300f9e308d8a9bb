"""The gate's decisions, against closed forms, the leaderboard and simulation."""

import numpy as np
import pandas as pd
import pytest
from releases import grades, losses, passages, right_or_wrong, risks, seeded
from scipy import signal, stats
from sklearn.metrics import brier_score_loss, roc_auc_score
from support import assert_names, cautions, codes, note_of, option, refused

import rademacher as rd


def drawn(draw, drop, seed=0, **more):
    return draw(np.random.default_rng(seed), drop, **more)[0]


def gate(table, **options):
    return rd.gate(table, **{"baseline": "old", "slices": "topic"} | options)


def failed(result):
    return result.table.index[result.table["failed"]].tolist()


def test_a_drop_on_one_slice_fails_it_though_the_total_rose():
    table = drawn(right_or_wrong, 0.25)
    result = gate(table)
    assert (result.passed, bool(result), failed(result)) == (False, False, ["0"])
    assert result.table.loc["overall", "gap"] > 0
    means = table.groupby("topic")[["old", "new"]].mean()
    np.testing.assert_allclose(result.table[["baseline", "score"]].iloc[1:], means)
    assert gate(table.drop(columns="topic"), slices=None)


def test_the_p_values_and_limits_are_a_paired_t_tests_after_bonferroni():
    rng, topic = np.random.default_rng(0), np.repeat(list("abc"), 400)
    old, half = rng.normal(size=1200), rng.uniform(-1, 1, (3, 200))
    gaps = np.hstack([half, -half]).ravel() - 0.08 * (topic == "a")  # with no skew to allow for
    result = gate({"old": old, "new": old + gaps, "topic": topic})
    test = stats.ttest_1samp(gaps[:400], 0, alternative="less")
    assert result.table.loc["a", "p_value"] == pytest.approx(4 * test.pvalue, rel=0.02)
    assert result.table.loc["a", "gap_upper"] == pytest.approx(
        test.confidence_interval(1 - 0.05 / 4).high, abs=2e-4
    )
    interval = stats.ttest_1samp(gaps[:400], 0).confidence_interval()
    signed = gate({"old": old, "new": old + gaps, "topic": topic}, margin=0.1).table
    assert signed.loc["a", ["gap_lower", "gap_upper"]].tolist() == pytest.approx(interval, abs=2e-4)


@pytest.mark.parametrize("draw", [right_or_wrong, losses, passages, seeded])
def test_with_no_slices_its_limits_are_the_leaderboards(draw):
    table, options = draw(np.random.default_rng(1), 0.1)
    table, limits = table.drop(columns="topic"), ["gap", "gap_lower", "gap_upper"]
    board = rd.leaderboard(table, baseline="old", rng=0, **options).table.loc["new", limits]
    own = rd.gate(table, baseline="old", **options).table.loc["overall", limits]
    assert own.tolist() == pytest.approx(board.tolist())


def test_a_margin_reverses_the_burden():
    table = drawn(right_or_wrong, 0, sizes=[1500, 1500], shared=0.9)
    least = gate(table, margin=1).table["gap_lower"].min()
    assert gate(table).passed
    assert (gate(table, margin=-1.01 * least).passed, gate(table, margin=-0.99 * least).passed) == (True, False)


@pytest.mark.parametrize("size", [1, 4, 12, 29])
def test_a_small_slice_is_named_and_fails_it_only_with_a_margin(size):
    table = drawn(right_or_wrong, 0, sizes=[size, 3000], shared=0.9)
    plain, signed = gate(table), gate(table, margin=0.99)
    assert (plain.passed, signed.passed, failed(signed)) == (True, False, ["0"])
    assert plain.table["too_small"].tolist() == [False, True, False]
    assert "'0'" in cautions(plain)["too_small"]


def test_a_plain_drop_fails_it_even_on_a_small_slice():
    table = drawn(right_or_wrong, 0, sizes=[20, 3000])
    table.loc[table["topic"] == 0, ["old", "new"]] = 1, 0
    assert failed(result := gate(table)) == ["0"]
    assert "too_small" not in codes(result)
    assert not result.table["too_small"].any()


def test_a_slice_that_did_not_change_could_still_have_missed_a_drop():
    table = drawn(grades, 0).query("topic < 3")
    table["new"] = table["new"].where(table["topic"] != 0, table["old"])
    row = gate(table, margin=0.01).table.loc["0"]
    largest = (table["new"] - table["old"]).abs().max()
    assert row["gap_lower"] == pytest.approx(-largest * np.log(40) / 200)  # the rule of three
    assert row["detectable"] > 0
    assert row["failed"]


def test_unchanged_groups_count_as_groups_for_what_they_could_have_missed():
    table = drawn(grades, 0).query("topic < 3").assign(passage=lambda frame: frame.index // 25)
    table["new"] = table["new"].where(table["topic"] != 0, table["old"])
    largest = (table["new"] - table["old"]).abs().max()
    row = gate(table, groups="passage", margin=0.1).table.loc["0"]
    assert row["gap_lower"] == pytest.approx(-largest * np.log(40) / 8)


@pytest.mark.parametrize("anytime", [False, True])
def test_a_slice_is_not_signed_off_for_having_missed_the_rare_collapses_of_the_rest(anytime):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"topic": np.resize([0, *[1] * 39], 4000), "old": rng.uniform(0.7, 1, 4000)})
    table["new"] = table["old"] + rng.normal(0, 0.005, 4000) - 0.7 * (table.index % 400 == 7)
    result = gate(table, margin=0.015, anytime=anytime)
    assert failed(result) == ["0"]
    assert result.table.loc["0", "gap_lower"] == pytest.approx(-0.7 * np.log(40) / 100, rel=0.05)
    if anytime:
        assert result.rows_needed == pytest.approx(4000 * (0.7 * np.log(40) / 1.5 - 1), rel=0.15)


def test_no_limit_or_detectable_drop_leaves_the_scores_range():
    table = drawn(risks, 0).iloc[493:1000]
    table.iloc[:3, table.columns.get_loc("y")] = 1
    found = gate(table, y="y", scoring=["calibration", "gini", "ks"]).table.query("slice == '0'")
    assert np.isinf(found["detectable"]).all()
    assert (found[["gap_lower", "gap_upper"]].abs().max(axis=1) <= [1, 2, 1]).all()


def test_a_month_is_as_autocorrelated_as_the_whole_table():
    gaps = signal.lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=1200))
    gaps[:40] = np.random.default_rng(1).normal(size=40)  # as if by chance it showed none
    table = pd.DataFrame(
        {"old": 0.0, "new": gaps, "topic": np.arange(1200) >= 40}, pd.date_range("2020", periods=1200)
    )
    lent, alone = (gate(each).detectable.iloc[at] for each, at in ((table, 1), (table[:40], 0)))
    assert 1.3 < lent / alone < 2.6  # the square root of (1 + 0.6) / (1 - 0.6), and a share of delta


def test_a_slice_with_one_class_has_no_auc_and_keeps_its_brier_score():
    table = drawn(risks, 0)
    table.loc[table["topic"] == 0, "y"] = 0
    found = gate(table, y="y", scoring=["roc_auc", "brier"]).table
    assert found.loc[["roc_auc: 0", "brier: 0"], "too_small"].tolist() == [True, False]
    assert np.isnan(found.loc["roc_auc: 0", "score"])
    own = table.query("topic == 3")
    assert found.loc["roc_auc: 3", "score"] == pytest.approx(roc_auc_score(own["y"], own["new"]))
    assert found.loc["brier: 3", "baseline"] == pytest.approx(brier_score_loss(own["y"], own["old"]))


def test_a_function_is_resampled_on_each_slice():
    def median_error(y, prediction):
        return np.median(np.abs(y - prediction))

    rng, topic = np.random.default_rng(0), np.repeat([0, 1], 150)
    y, (old, new) = rng.normal(size=300), rng.normal(size=(2, 300))
    table = {"topic": topic, "old": y + old, "new": y + new * np.where(topic, 0.4, 2.5)}
    result = gate(table, y=y, scoring=median_error, n_draws=99, rng=1)
    assert (failed(result), result.seed) == (["0"], 1)


def test_groups_widen_each_slice_unless_they_are_the_slices():
    table = drawn(passages, 0)
    grouped, apart = gate(table, groups="passage"), gate(table.drop(columns="passage"))
    assert grouped.detectable.mean() > 1.15 * apart.detectable.mean()
    by_topic = gate(table.drop(columns="passage"), groups="topic")
    assert (by_topic.n_groups, by_topic.table["gap_lower"].iloc[1:].tolist()) == (
        10,
        pytest.approx(apart.table["gap_lower"].iloc[1:].tolist()),
    )


def test_a_slice_that_one_group_fills_is_too_small():
    table = drawn(passages, 0)
    table.loc[table["topic"] == 0, "passage"] = "the only one"
    assert gate(table, groups="passage").table["too_small"].tolist() == [False, True, *[False] * 9]


def test_a_failure_that_turns_on_unnamed_groups_is_withheld_and_each_remedy_settles_it():
    rng, source = np.random.default_rng(0), np.repeat(list("abcdefgh"), 300)
    old, new = rng.random(2400) < 0.8, rng.random(2400) < np.where(source == "a", 0.2, 0.8)
    table = pd.DataFrame({"source": source, "old": old, "new": new})
    result = gate(table, slices=None)
    assert (result.withheld, result.passed, failed(result)) == (True, False, [])
    assert_names(note_of(result, "possible_groups"), option("groups", "source"))
    assert_names(note_of(result, "not_sliced"), option("slices", "source"))
    assert gate(table, slices=None, groups="source").passed
    assert failed(gate(table, slices="source"))[:2] == ["overall", "a"]


def test_many_unnamed_groups_that_plainly_differ_count_as_groups():
    rng, passage = np.random.default_rng(0), np.arange(2000) // 40
    effects = rng.normal(size=50)
    gaps = rng.normal(size=2000) + (effects - effects.mean())[passage] - 0.15
    table = pd.DataFrame({"origin": [f"p{each}" for each in passage], "old": 0.0, "new": gaps})
    found, named = gate(table, slices=None), gate(table, slices=None, groups="origin")
    assert (found.passed, gate(table, slices=None, block=1).passed) == (True, False)
    assert found.detectable.equals(named.detectable)
    assert "possible_groups" in cautions(found)


def test_the_verdict_joins_no_model_to_anothers_failure():
    table = drawn(right_or_wrong, 0.3, sizes=[200, 200, 3000]).replace(
        {"topic": {0: "law", 1: "maths", 2: "news"}}
    )
    result = gate(table.assign(other=table["old"] * (table["topic"] != "maths")))
    assert {"new: law", "other: maths"} <= set(failed(result))
    assert "'maths'" in result.verdict
    assert "'law'" not in result.verdict


def test_every_model_but_the_baseline_is_checked():
    table = drawn(right_or_wrong, 0.3).assign(same=lambda frame: frame["old"])
    assert failed(gate(table)) == ["new: 0"]


def test_the_flipped_items_are_listed_with_those_of_failing_slices_first():
    table = drawn(right_or_wrong, 0.3).sample(frac=1, random_state=0).rename(index="q{}".format)
    result = gate(table)
    changed, broke = table.query("old != new"), table.query("old > new and topic == 0")
    assert set(result.flipped.index) == set(changed.index)
    assert set(result.flipped.index[: len(broke)]) == set(broke.index)
    assert result.flipped["worse"].equals((changed["old"] > changed["new"])[result.flipped.index])
    assert result.table.loc["0", "n_worse"] == len(broke)
    assert gate(table.assign(new=table["old"])).flipped.empty


def test_predicted_labels_flip_between_right_and_wrong():
    y = np.resize(["cat", "dog", "eel"], 60)
    new = np.r_[["eel", "eel"], y[2:]]
    result = rd.gate({"old": y, "new": new}, baseline="old", y=y, scoring="balanced_accuracy")
    assert result.flipped["worse"].to_dict() == {"0": True, "1": True}


def test_too_many_slices_are_refused():
    with refused("too_large", "'topic'", "4,000", option("slices")):
        gate(drawn(right_or_wrong, 0).assign(topic=np.arange(4000) / 7))


@pytest.mark.slow
def test_slices_that_missed_the_baselines_rare_losses_seldom_fail_it():
    """By its own skew alone, some slice of 25 items would fail it in a third of these runs."""
    shape = {"sizes": [25] * 16, "is_new_steady": True}

    def n_failures(drop, n_runs):
        tables = (drawn(losses, drop, seed, **shape) for seed in range(n_runs))
        return sum(not gate(table, higher_is_better=False) for table in tables)

    assert n_failures(0, 60) <= 5
    assert n_failures(3, 10) >= 8


@pytest.mark.parametrize("aggregate", ["rank", "iqm"])
def test_data_sets_are_summed_up_on_each_slice_as_a_leaderboard_of_it_would(aggregate):
    rng, rows = np.random.default_rng(0), [["old", "new"], range(80), range(3)]
    runs = pd.MultiIndex.from_product(rows, names=["model", "task", "seed"]).to_frame(index=False)
    runs["topic"] = runs["task"] // 40
    runs["score"] = rng.normal(size=480) - 1.5 * runs.eval("model == 'new' and topic == 0")
    result = gate(runs, aggregate=aggregate)
    own = runs.query("topic == 0").drop(columns="topic")
    board = rd.leaderboard(own, baseline="old", aggregate=aggregate, rng=0)
    assert ("0" in failed(result), "1" in failed(result)) == (True, False)
    assert result.table.loc["0", "gap"] == pytest.approx(board.table.loc["new", "gap"])
