"""Panels, clusters that nobody named, out-of-fold predictions, weights and mixed units."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from markets import most_errors
from noise_sources import TABLES, by_topic, cv_results, out_of_fold, panel
from scipy import stats
from support import answer, cautions, codes, option, refused

import rademacher as rd

board = partial(rd.leaderboard, n_draws=199, rng=0)


def same(found, expected):
    pd.testing.assert_frame_equal(found.table, expected.table)


def from_file(frame, *flags):
    return answer("leaderboard", "-", "--seed", 0, "--draws", 199, *flags, text=frame.to_csv(index=False))


def with_lead(table, errors):
    """By so many standard errors of independent rows."""
    gaps = table["a"] - table["b"]
    return table.assign(a=table["a"] - gaps.mean() + errors * stats.sem(gaps))


TOPICS = by_topic(24, 0.5)(np.random.default_rng(0), 0)[0]


def test_a_winner_that_turns_on_unnamed_groups_is_withheld_and_each_remedy_settles_it():
    table = with_lead(TOPICS, 3)
    for found in (board(table).to_dict(), from_file(table)):
        assert (found["winner"], "possible_groups" in cautions(found)) == (None, True)
    grouped = board(table, groups="topic")
    assert (grouped.withheld, grouped.winner) == (False, None)
    assert board(table, block=1).winner == from_file(table, "--block", 1)["winner"] == "a"


@pytest.mark.parametrize(("errors", "winner"), [(0.5, None), (9, "a")])
def test_readings_that_agree_give_the_figures_of_the_groups(errors, winner):
    same(found := board(with_lead(TOPICS, errors)), board(with_lead(TOPICS, errors), groups="topic"))
    assert (found.withheld, found.winner, "found_groups" in codes(found)) == (False, winner, True)


def test_a_label_that_only_makes_items_harder_changes_nothing():
    table = with_lead(by_topic(24, 0)(np.random.default_rng(1), 0)[0], 2.5)
    harder = table["topic"].str.len()
    table = table.assign(a=table["a"] + harder, b=table["b"] + harder)
    same(found := board(table), board(table[["a", "b"]]))
    assert found.winner == "a"


def test_too_few_values_for_groups_are_still_tried():
    table = by_topic(3, 0.5)(np.random.default_rng(2), 0)[0]
    assert "possible_groups" in cautions(board(with_lead(table, 3)))
    assert board(with_lead(table, 3), block=1).winner == board(with_lead(table, 80)).winner == "a"


def test_a_label_across_named_groups_is_tried_and_can_be_left_out():
    table = with_lead(TOPICS, 3.5).assign(source=np.arange(480) // 4)
    assert "possible_groups" in cautions(from_file(table, "--groups", "source"))
    assert from_file(table, "--groups", "source", "--exclude", "topic")["winner"] == "a"
    assert board(table.drop(columns="topic"), groups="source").winner == "a"


@pytest.mark.parametrize(("by_store", "by_day"), [(1, 0), (0, 1)])
def test_a_panel_allows_for_its_groups_and_its_dates(by_store, by_day):
    table = with_lead(panel(20, 40, by_store, by_day)(np.random.default_rng(3), 0)[0], 4)
    long = table.melt(["store", "date"], var_name="model", value_name="score")
    expected = board(table, groups="store")
    for scores in (table, table.set_index(["store", "date"]), table.sample(frac=1, random_state=0), long):
        assert board(scores).table.to_numpy() == pytest.approx(expected.table.to_numpy())
    assert (expected.winner, expected.n_groups, expected.block) == (None, 20, 8)
    assert (board(table[["a", "b"]]).winner, board(with_lead(table, 30)).winner) == ("a", "a")


@pytest.mark.parametrize("shape", [(3, 100, 1, 0), (100, 3, 0, 1)])
def test_a_panel_with_three_stores_or_days_tries_them_as_groups(shape):
    table = with_lead(panel(*shape)(np.random.default_rng(4), 0)[0], 4)
    assert "possible_groups" in cautions(board(table))


def test_out_of_fold_predictions_get_the_corrected_test_on_their_folds():
    table, options = out_of_fold(5)(np.random.default_rng(5), 0.5)
    losses = (table[["a", "b"]].sub(table["y"], axis=0) ** 2).groupby(table["fold"]).mean()
    gaps = losses["a"] - losses["b"]
    expected = stats.t.interval(0.95, 4, gaps.mean(), gaps.std() * (1 / 5 + 1 / 4) ** 0.5)
    for more in ({}, {"groups": "fold"}, {"folds": 5}):
        found = board(table, baseline="b", **options, **more)
        assert tuple(found.table.loc["a", ["gap_lower", "gap_upper"]]) == pytest.approx(expected)
        assert (found.n, found.folds) == (200, 5)
    # Folds that hold whole groups are the wider of the two sources.
    found = board(table.assign(patient=table["fold"] * 10 + np.arange(200) % 10), groups="patient", **options)
    assert (found.n_groups, found.folds) == (
        table.assign(at=np.arange(200) % 10).groupby(["fold", "at"]).ngroups,
        5,
    )


def test_a_searchs_winner_may_not_turn_on_whether_its_splits_are_repeats():
    results = cv_results(10, 1)(np.random.default_rng(1), 0.7)[0]
    assert "folds" in cautions(board(results))
    assert [board(results, folds=count).winner for count in (10, 2)] == ["0", None]
    five = cv_results(5, 1)(np.random.default_rng(1), 0.7)[0]
    same(board(five), board(five, folds=5))


def test_weights_give_the_ratio_of_totals_and_its_error():
    rng = np.random.default_rng(6)
    words = rng.integers(3, 60, 400)
    errors = rng.binomial(words[:, None], [0.10, 0.12])
    rates = pd.DataFrame(errors / words[:, None], columns=["a", "b"])
    found = board(rates, weights=words, higher_is_better=False, baseline="b")
    assert found.table["score"].tolist() == pytest.approx(errors.sum(axis=0) / words.sum())
    gaps = errors[:, 0] - errors[:, 1]
    peer = stats.bootstrap(
        (gaps, words),
        lambda g, w, axis: g.sum(axis) / w.sum(axis),
        paired=True,
        n_resamples=2000,
        random_state=0,
    )
    limits = found.table.loc["a", ["gap_lower", "gap_upper"]]
    assert tuple(limits) == pytest.approx(tuple(peer.confidence_interval), abs=0.001)
    same(board(rates.assign(size=words), weights="size", higher_is_better=False, baseline="b"), found)
    same(board(rates, weights=np.full(400, 7)), board(rates))


def test_a_weighted_rate_is_certified_for_no_more_items_than_its_weights_are_worth():
    right, weights = np.random.default_rng(7).random((400, 1)) < 0.7, np.r_[np.full(10, 100), np.ones(390)]
    widths = board(right, weights=weights).table.iloc[0].diff()
    assert min(widths["upper"], widths["certified_upper"]) > 0.3


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"weights": np.arange(40)}, refused("bad_value", option("weights"), "row 0")),
        ({"weights": ["x"] * 40}, refused("bad_value", option("weights"), "'x'")),
        ({"weights": np.ones(39)}, refused("mismatch", 39)),
        (
            {"weights": np.ones(40), "y": np.arange(40) % 2, "scoring": "roc_auc"},
            refused("conflicting_options"),
        ),
    ],
)
def test_bad_weights_are_refused(options, refusal):
    with refusal:
        board(np.random.default_rng(0).random((40, 2)), **options)


def errors_in_many_units(seed):
    rng = np.random.default_rng(seed)
    units = np.sort(10 ** rng.uniform(-2, 6, 30))
    errors = pd.DataFrame(units[:, None] * rng.uniform(1, 1.05, (30, 3)) * [1, 1.1, 1.2], columns=list("abc"))
    errors.iloc[-1, 0] *= 3
    return errors


@pytest.mark.parametrize("seed", range(5))
def test_a_mean_that_rows_in_other_units_decide_is_refused_and_each_remedy_works(seed):
    errors = errors_in_many_units(seed)
    assert errors.mean().idxmin() != "a"
    with refused(
        "ambiguous", "'a'", option("weights"), option("aggregate", "rank"), option("aggregate", "iqm")
    ):
        board(errors, higher_is_better=False)
    assert board(errors, higher_is_better=False, aggregate="rank").winner == "a"
    assert board(errors.div(errors["b"], axis=0), higher_is_better=False, aggregate="iqm").winner == "a"
    relative = board(errors.div(errors["b"], axis=0), higher_is_better=False)
    assert (relative.best, relative.withheld) == ("a", False)
    assert board(errors, higher_is_better=False, weights=np.ones(30)).best == errors.mean().idxmin()


def test_benchmarks_in_other_units_are_refused_too():
    rng = np.random.default_rng(8)
    suite = {
        name: pd.DataFrame(rng.uniform(1, 2, (50, 2)) * each)
        for name, each in {"x": [1, 2], "y": [1, 2], "z": [1100, 1000]}.items()
    }
    with refused("ambiguous", "'z'"):
        board(suite, higher_is_better=False)


def test_heavy_tailed_losses_in_one_unit_are_seldom_refused():
    rng, n_refused = np.random.default_rng(9), 0
    for _ in range(100):
        losses = (rng.standard_t(3, (200, 1)) + 0.5 * rng.normal(size=(200, 2))) ** 2
        try:
            board(losses, higher_is_better=False, n_draws=39)
        except rd.InputError:
            n_refused += 1
    assert n_refused <= 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["30 stores by 24 days", "24 unnamed topics, spread 0.4", "cv_results_ of 2 folds, 5 times"]
)
def test_equal_models_seldom_win_and_a_lead_is_found(name):
    rng, (draw, lead) = np.random.default_rng(10), TABLES[name]
    equal, ahead = (
        [board(draw(rng, each)[0], n_draws=39) for _ in range(n)] for each, n in ((0, 60), (lead, 20))
    )
    assert sum(each.winner is not None for each in equal) <= most_errors(60)
    assert sum(each.winner is not None for each in ahead) >= 10
