"""Leaderboards on folds, dates, repeated items, unequal groups and several benchmarks."""

from functools import partial

import contests
import markets
import numpy as np
import pandas as pd
import pytest
from paths import FAULTS, SHARED
from scipy import stats
from sklearn.metrics import roc_auc_score
from support import answer, cautions, codes, option, refused, run

import rademacher as rd
from rademacher._inference import resamples
from rademacher._inference.contrasts import AgainstRivals
from rademacher._inference.designs.clusters import clusters
from rademacher._inference.pair_test import Pairs
from rademacher._inference.statistics.mean import Mean

FOLDS = pd.read_csv(FAULTS / "cv_folds.csv", index_col=0)
LOSSES = pd.read_csv(FAULTS / "forecast_losses.csv", index_col=0, parse_dates=True)
SAMPLES = pd.read_csv(FAULTS / "repeated_samples.csv")
board = partial(rd.leaderboard, n_draws=199, rng=0)


def same(found, expected):
    pd.testing.assert_frame_equal(found.table, expected.table)


def from_file(frame, *flags, index=False):
    return answer("leaderboard", "-", "--seed", 0, "--draws", 199, *flags, text=frame.to_csv(index=index))


@pytest.mark.parametrize("n_rows", [3, 5, 50])
def test_folds_get_the_corrected_resampled_t_test(n_rows):
    d = (FOLDS["b"] - FOLDS["a"])[:n_rows]
    error = (d.var() * (1 / n_rows + 1 / 4)) ** 0.5
    table = rd.leaderboard(FOLDS[:n_rows], folds=5, baseline="a", n_draws=19999, rng=0).table
    expected = stats.t.interval(0.95, n_rows - 1, d.mean(), error)
    assert tuple(table.loc["b", ["gap_lower", "gap_upper"]]) == pytest.approx(expected)
    assert table["p_value"].min() == pytest.approx(2 * stats.t.sf(abs(d.mean()) / error, n_rows - 1))


def test_equal_models_on_folds_tie():
    for flags in ([], ["--folds", 5]):
        found = answer("leaderboard", FAULTS / "cv_folds.csv", "--seed", 0, *flags)
        assert (found["tied"], found["winner"]) == (["a", "b"], None)
    assert found["table"][1]["p_value"] == pytest.approx(0.67, abs=0.03)


CLEAR = FOLDS.assign(b=FOLDS["b"] + 1).reset_index(drop=True)


def ahead_by(errors):
    """By so many standard errors of five-fold cross-validation."""
    gaps = FOLDS["b"] - FOLDS["a"]
    lead = errors * gaps.std() * (1 / 50 + 1 / 4) ** 0.5
    return FOLDS.assign(b=FOLDS["b"] - gaps.mean() + lead).reset_index(drop=True)


@pytest.mark.parametrize(
    "labels",
    [
        {"fold": np.arange(50)},
        {"cv": [f"Fold{at % 5}.Rep{at // 5}" for at in range(50)]},
        {"id": [f"split{at}_test_score" for at in range(50)]},
    ],
)
def test_a_winner_that_turns_on_the_number_of_folds_needs_it(labels):
    frame, clear = (pd.DataFrame(labels).join(each) for each in (ahead_by(3), CLEAR))
    for found in (board(frame, baseline="a").to_dict(), from_file(frame, "--baseline", "a")):
        assert (found["winner"], found["better"], len(found["table"])) == (None, [], 2)
        assert "folds" in cautions(found)
    assert board(frame, folds=5).winner == from_file(frame, "--folds", 5)["winner"] == "b"
    assert board(frame, block=1).winner == "b"
    same(found := board(clear), board(clear, folds=2))
    assert (found.winner, "assumed_folds" in codes(found)) == ("b", True)


def test_a_column_of_repeats_counts_the_folds():
    frame = ahead_by(3).assign(repeat=np.arange(50) // 5, Fold=np.arange(50) % 5 + 1)
    same(found := board(frame), board(ahead_by(3), folds=5))
    assert (found.winner, found.folds, from_file(frame)["winner"]) == ("b", 5, "b")


def test_folds_that_come_in_turn_may_be_repeats_or_hold_items():
    frame = ahead_by(1.5).assign(fold=[f"fold {at % 5}" for at in range(50)])[["fold", "a", "b"]]
    assert "folds" in cautions(board(frame))
    same(board(frame, folds=5), board(ahead_by(1.5), folds=5))
    assert (board(frame, folds=5).winner, board(frame, groups="fold").winner) == (None, "b")


def test_uncounted_folds_get_the_correction_for_two():
    same(board(FOLDS), board(FOLDS, folds=2))


def test_equal_forecasts_tie_as_in_the_model_confidence_set():
    from arch.bootstrap import MCS

    found = answer("leaderboard", FAULTS / "forecast_losses.csv", "--lower-is-better", "--seed", 0)
    (peer := MCS(LOSSES, 0.05, block_size=found["block"], seed=0)).compute()
    assert sorted(found["tied"]) == peer.included == list("wxyz")
    assert board(LOSSES, higher_is_better=False, block=1).winner == "x"


def test_every_way_to_date_the_rows():
    expected, text = board(LOSSES), LOSSES.set_axis(LOSSES.index.strftime("%d %b %Y"))
    for dated in (
        LOSSES[::-1],
        LOSSES.sample(frac=1, random_state=0),
        text,
        text.reset_index(),
        LOSSES.to_period("D"),
    ):
        same(board(dated), expected)
    assert (expected.block, board(LOSSES.to_numpy()).block) == (35, None)
    same(board(LOSSES.reset_index(drop=True), block=25), board(LOSSES, groups=np.arange(500) // 25))


def test_rows_of_one_date_stay_together():
    panel = board(pd.concat([LOSSES] * 3))
    assert panel.table.to_numpy() == pytest.approx(board(LOSSES).table.to_numpy())
    assert from_file(pd.concat([LOSSES] * 3), index=True)["block"] == panel.block


def test_a_forecast_beats_the_naive_one_and_nothing_dated_is_certified():
    series = pd.Series(
        markets.autoregressive(0.3)(np.random.default_rng(0), 600, 1)[:, 0], pd.date_range("2020", periods=600)
    )
    forecasts = pd.DataFrame({"naive": series.shift(), "model": 0.3 * series.shift()})[1:]
    assert board(forecasts, y=series, scoring="rmse", baseline="naive").better == ("model",)
    hits = forecasts.mul(series[1:], axis=0) > 0
    assert "certified_lower" not in board(hits).table
    assert "certified_lower" in board(hits, block=1).table


@pytest.mark.slow
@pytest.mark.parametrize("phi", [0.6, 0.9])
def test_the_variance_across_the_edges_of_blocks_is_put_back(phi):
    """Typically the limits are those of the true long-run variance, which the same blocks alone understate."""
    rng, dates, widths = np.random.default_rng(2), pd.date_range("2020", periods=420), []
    for _ in range(30):
        scores = pd.DataFrame({"a": 0.0, "b": markets.autoregressive(phi)(rng, 420, 1)[:, 0]}, dates)
        result = board(scores, baseline="a", n_draws=39)
        trusting = board(scores, baseline="a", block=result.block, n_draws=39)
        widths.append([np.ptp(each.table.loc["b", ["gap_lower", "gap_upper"]]) for each in (result, trusting)])
    found, trusting = np.median(widths, axis=0)
    assert trusting < found
    true_width = 2 * stats.t.isf(0.025, 420 // result.block - 1) * ((1 + phi) / (1 - phi) / 420) ** 0.5
    assert 0.95 * true_width < found < 1.2 * true_width


def test_running_totals_name_no_winner():
    result = board(LOSSES.cumsum(), baseline="w")
    assert (result.winner, result.better) == (None, ())
    assert "too_persistent" in codes(result)


def test_a_repeated_item_is_one_unit_however_it_is_given():
    expected = board(SAMPLES[["A", "B"]], groups=SAMPLES["example_id"].str[1:].astype(int).to_numpy())
    for scores in (
        SAMPLES,
        SAMPLES.set_index("example_id")[["A", "B"]],
        SAMPLES.set_index(["example_id", "sample"]),
        SAMPLES.rename(columns={"sample": "k"}),
        rd.read_table(FAULTS / "repeated_samples.csv"),
    ):
        same(found := board(scores), expected)
        assert (found.n, found.winner) == (100, None)
    found = answer("leaderboard", FAULTS / "repeated_samples.csv", "--seed", 0, "--draws", 9999)
    assert [row["name"] for row in found["table"]] == ["A", "B"]
    assert found["table"][0]["p_value"] == pytest.approx(2 * 0.12, abs=0.02)
    assert [note["severity"] for note in found["notes"]] == ["info", "info"]


def test_each_item_counts_once_however_often_it_repeats():
    ragged = SAMPLES.set_index("example_id")[["A", "B"]].sample(600, random_state=0)
    means = ragged.groupby(level=0, sort=False).mean()
    result = board(ragged, baseline="A").table
    assert result["score"].tolist() == pytest.approx(means.mean())
    expected = stats.ttest_rel(means["B"], means["A"]).confidence_interval()
    assert tuple(result.loc["B", ["gap_lower", "gap_upper"]]) == pytest.approx(expected, abs=0.012)


def test_an_index_with_hardly_any_labels():
    assert board(CLEAR.set_axis([0] * 50)).winner == "b"
    result = board(CLEAR.set_axis(list("xy") * 25) / 2)
    assert (result.winner, codes(result)) == (None, ["few_labels"])


def test_an_always_wrong_model_leaves_the_others_their_intervals():
    scores, _, _ = markets.partial_credit(4, 0.25)(np.random.default_rng(0), 100)
    for credit in (scores, 1 - scores):
        table = board(np.column_stack([credit, np.zeros(100)])).table
        assert np.isfinite(table["lower"]).tolist() == [True] * 4 + [False]


def test_few_unequal_groups_get_the_wild_cluster_bootstrap_t():
    sizes = np.array([60, 20, 8, 5, 4, 3, 3, 2, 2, 1])
    gaps = 0.1 + np.array([0, 0.9, -0.2, -0.3, -0.2, -0.1, -0.4, 0.3, 0.1, -0.3])
    own, groups = np.sin(np.arange(108)), np.arange(10).repeat(sizes)
    totals, within = gaps * sizes, own - (np.bincount(groups, own) / sizes)[groups]
    found = Mean(np.array([own, own + gaps[groups] + within])).estimate(clusters(groups))
    assert Pairs(found).strongest_skews[0] == 0

    def t(totals):
        return totals.sum() / np.linalg.norm(totals - totals.sum() * sizes / 108)

    n_reached = sum(t(signs * totals) >= t(totals) - 1e-9 for signs in resamples.signs(0, 0, 199, 10))
    assert AgainstRivals(Pairs(found)).tally(resamples.Batch(0, 0, 199, slice(None))).counts[0] == n_reached


def test_a_model_that_trails_in_every_one_of_few_unequal_groups_is_out():
    groups = np.arange(12).repeat([231, 75, 44, 34, 32, 22, 22, 19, 10, 8, 2, 1])
    right = markets.right_or_wrong(np.r_[0.44, np.linspace(0.55, 0.75, 20)], shared=0.8)(
        np.random.default_rng(0), 500
    )[0]
    assert "0" not in board(right, groups=groups).tied


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared files")
def test_a_far_worse_model_is_out_on_twelve_repositories():
    found = answer(
        "leaderboard", SHARED / "swebench_verified_bash_only.csv", "--groups-before", "__", "--seed", 0
    )
    assert min(row["score"] for row in found["table"] if row["name"] in found["tied"]) > 0.55


_rng = np.random.default_rng(0)
SUITE = {
    name: pd.DataFrame(_rng.random((n, 3)) < rates, columns=list("abc")) * 1
    for name, n, rates in [("maths", 60, [0.2, 0.9, 0.3]), ("code", 900, [0.9, 0.7, 0.7]), ("law", 200, 0.5)]
}
STACKED = pd.concat(SUITE, names=["suite", "id"]).reset_index()


def test_benchmarks_count_equally_and_have_their_own_winners(tmp_path):
    result, means = (
        board(SUITE, baseline="a"),
        pd.DataFrame({name: part.mean() for name, part in SUITE.items()}),
    )
    assert result.by_benchmark.to_numpy() == pytest.approx(means.to_numpy())
    assert result.table["score"].tolist() == pytest.approx(means.mean(axis=1))
    assert (result.winner, result.winners) == ("b", {"maths": "b", "code": "a", "law": None})
    error = sum((part["b"] - part["a"]).var() / len(part) for part in SUITE.values()) ** 0.5 / 3
    gap = result.table["gap"]["b"]
    assert result.items_needed("a", "b") == pytest.approx(1160 * (2.8016 * error / gap) ** 2, rel=0.02)
    same(board(STACKED.set_index("id"), benchmarks="suite", baseline="a"), result)
    found = from_file(STACKED, "--benchmarks", "suite", "--baseline", "a", "--csv", tmp_path / "out.csv")
    assert (found["table"], found["winners"]) == (result.to_dict()["table"], result.winners)
    assert pd.read_csv(tmp_path / "out.csv")["score on law"].tolist() == pytest.approx(means["law"])


@pytest.mark.parametrize(("p_value", "winner"), [(0.9 * 0.05 / 3, "b"), (1.1 * 0.05 / 3, None)])
def test_the_benchmarks_share_delta(p_value, winner):
    own = np.sin(np.arange(400))
    d = stats.zscore(np.linspace(-1, 1, 400), ddof=1) + stats.t.isf(p_value / 2, 399) / 20
    assert board(dict.fromkeys("xyz", pd.DataFrame({"a": own, "b": own + d}))).winners["x"] == winner


def test_predictions_are_scored_within_each_benchmark():
    y, risks = contests.predict(np.random.default_rng(0), 300, "ranking", (1, 2), 0.3)
    sites = np.repeat(["north", "south"], [240, 60])
    expected = [
        [roc_auc_score(y[sites == site], risk[sites == site]) for site in ("north", "south")]
        for risk in risks.T
    ]
    result = board(risks, y=y, scoring="roc_auc", benchmarks=sites)
    assert result.by_benchmark.to_numpy() == pytest.approx(np.array(expected))
    assert result.table["score"].tolist() == pytest.approx(np.mean(expected, axis=1))


def test_a_checkpoint_never_mixes_kinds_of_unit(tmp_path):
    for options in ({"block": 1}, {}, {"block": 20}, {"folds": 5}, {"baseline": "w"}, {"baseline": "x"}):
        same(board(LOSSES, **options, checkpoint=tmp_path / "run.db"), board(LOSSES, **options))


@pytest.mark.parametrize(
    ("scores", "options", "refusal"),
    [
        (FOLDS, {"folds": 1}, refused("bad_option", 2, option("folds"))),
        (FOLDS[:1], {"folds": 5}, refused("too_little_data", "1 folds")),
        (FOLDS, {"folds": 5, "block": 2}, refused("conflicting_options", option("folds"))),
        (LOSSES, {"groups": np.arange(500), "block": 2}, refused("conflicting_options", option("groups"))),
        (LOSSES, {"block": 100}, refused("too_little_data", 50, option("block"))),
        (SUITE | {"tiny": SUITE["law"][:3]}, {}, refused("too_little_data", 3, "'tiny'")),
        (SUITE | {"law": SUITE["law"][["a", "b"]]}, {}, refused("mismatch", "'law'", "column 'c'")),
    ],
)
def test_bad_input_is_refused_with_its_cause(scores, options, refusal):
    with refusal:
        rd.leaderboard(scores, **options)


def test_the_recorded_command_keeps_the_new_flags():
    found = run("leaderboard", FAULTS / "cv_folds.csv", "--folds", 5, "--baseline", "a", "--json").stdout
    assert "--baseline a --folds 5" in found


def test_a_repeated_item_can_fail_whole_and_a_group_as_much_as_its_gaps_agree():
    """Two models that never disagree show the rule of three alone, and a third shows how gaps cluster."""
    draw = markets.right_or_wrong([0.7, 0.7], group_size=10, by_group=0.5)
    right, _, groups = draw(np.random.default_rng(0), 500)
    scores, gaps = right[:, [0, 0, 1]], np.diff(right)[:, 0] - np.diff(right).mean()
    design_effect = (np.bincount(groups, gaps) ** 2).sum() / (gaps @ gaps)
    repeated, grouped = (
        board(table, baseline=0, **options).table["gap_upper"].iloc[1]
        for table, options in ((pd.DataFrame(scores[:, :2], groups), {}), (scores, {"groups": groups}))
    )
    assert repeated == pytest.approx(-np.log(0.025) / 50)
    assert -np.log(0.025) * (1 - 1e-9) <= grouped * 500 / design_effect <= -np.log(0.025 / 2)


def test_dependence_that_an_index_shows_is_used():
    shops = pd.concat({"north": LOSSES, "south": LOSSES}, names=["shop", "date"])
    assert board(shops).block == board(shops.swaplevel()).block == board(LOSSES).block
    copies = board(pd.concat([LOSSES] * 5), groups=np.arange(5).repeat(500))
    assert (copies.n_groups, copies.block, copies.winner) == (5, board(LOSSES).block, None)
    assert board(SAMPLES.set_index(["example_id", "sample"]).rename_axis([None, None])).n == 100
    by_subject = SAMPLES[["A", "B"]].set_axis(pd.MultiIndex.from_product([range(10), range(100)]))
    by_subject["A"] += np.random.default_rng(0).normal(size=10).repeat(100)
    assert board(by_subject).n_groups == 10
    assert from_file(SAMPLES.rename(columns={"example_id": "prompt"}))["n"] == 100


def test_a_column_of_folds_beside_the_items_names():
    items = CLEAR.assign(fold=np.arange(50) % 5).set_axis([f"case{at}" for at in range(50)]).rename_axis("id")
    for options in ({}, {"groups": "fold"}, {"folds": 5}):
        same(board(items, **options), board(items, groups="fold", folds=5))
    assert board(items.reset_index(drop=True), block=1).n == 50
    assert from_file(items, "--groups", "fold", index=True)["folds"] == 5
    means = items.groupby("fold").mean()
    assert board(items, groups="fold", folds=5).table.to_numpy() == pytest.approx(
        board(means, folds=5).table.to_numpy()
    )


def test_models_that_only_look_like_counters_or_folds_stay():
    right = pd.DataFrame({"a": [0, 1] * 20, "split": [1] * 40, "resample": [1, 1, 0, 1] * 10})
    assert len(board(right, groups=np.arange(40) // 2).table) == 3
    assert len(board(FOLDS.assign(run=np.arange(50) ** 2 % 17), folds=5).table) == 3
    assert board(CLEAR.set_axis([f"split{at}_doc" for at in range(50)])).winner == "b"


def test_rows_with_no_label_or_date_are_items_of_their_own():
    assert board(CLEAR.set_axis([*range(25), *[np.nan] * 25])).n == 50
    result = board(LOSSES.set_axis(LOSSES.index.where(np.arange(500) > 1)))
    assert (result.n, codes(result)[0]) == (500, "unread_dates")


def test_blocks_do_not_depend_on_the_units_of_the_scores():
    assert board(LOSSES * 1e200).table["p_value"].tolist() == board(LOSSES).table["p_value"].tolist()


def test_a_repeated_item_fails_whole_within_its_own_benchmark():
    right = np.random.default_rng(0).random((500, 1)) < 0.7
    twins = pd.DataFrame(np.tile(right, 2), np.arange(500) // 10)
    found = board({"one": twins, "other": twins}, baseline=0).table["gap_upper"].iloc[1]
    assert found == pytest.approx(-np.log(0.025) / 100)
