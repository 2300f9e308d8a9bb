"""Leaderboards of predictions: scikit-learn's scores, DeLong's gaps, and every way to give them."""

from functools import partial

import contests
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from support import answer, codes, option, refused, run_or_raise

import rademacher as rd
from rademacher._metrics import METRICS
from tests.metrics.test_against_sklearn import peer

NAMES = ["old", "new", "other"]
Y, _RISKS = contests.predict(np.random.default_rng(0), 400, "ranking", (1.0, 2.0, 1.2), 0.3)
RISKS = pd.DataFrame(_RISKS, pd.Index([f"case{at}" for at in range(400)], name="id"), NAMES)
CALLS = (RISKS > 0.4) * 1
WORDS = np.array(["well", "ill"])
board = partial(rd.leaderboard, n_draws=199, rng=0)


def same(found, expected):
    pd.testing.assert_frame_equal(found.table, expected.table)


@pytest.mark.parametrize("scoring", METRICS)
@pytest.mark.parametrize("groups", [None, np.arange(400) // 4])
def test_every_score_is_scikit_learns_and_finds_the_better_model(scoring, groups):
    predictions = CALLS if METRICS[scoring].reads == "labels" else RISKS
    y, predictions = (Y - 0.5, RISKS - 0.4) if METRICS[scoring].reads_signs else (Y, predictions)
    if METRICS[scoring].is_absolute:  # all three are calibrated as they come
        predictions = RISKS ** [0.3, 0.9, 0.4]
    result = board(predictions, y=y, scoring=scoring, groups=groups, baseline="old")
    table = result.table
    assert table["score"].tolist() == pytest.approx([peer(scoring, y, predictions[name]) for name in NAMES])
    assert table["gap"].tolist() == pytest.approx(table["score"] - table["score"]["old"])
    assert ((table["lower"] < table["score"]) & (table["score"] < table["upper"])).all()
    assert (result.winner, result.better[0], result.scoring) == ("new", "new", scoring)


def test_a_mean_score_is_the_leaderboard_of_its_rows():
    same(board(CALLS, y=Y, scoring="accuracy"), board(CALLS.eq(Y, axis=0)))
    same(board(RISKS, y=Y, scoring="mae"), board(RISKS.sub(Y, axis=0).abs(), higher_is_better=False))


@pytest.mark.parametrize("shared", [0.2, 0.99])
def test_an_auc_gap_is_delongs(shared):
    y, risks = contests.predict(np.random.default_rng(1), 3000, "ranking", (1.0, 1.02), 0.2, shared)
    gap, error = contests.delong(y, *risks.T)
    row = rd.leaderboard(risks, y=y, scoring="roc_auc", baseline=0, n_draws=9999, rng=0).table
    assert row["gap"].iloc[1] == pytest.approx(gap)
    limits = row[["gap_lower", "gap_upper"]].iloc[1]
    assert (limits - gap).tolist() == pytest.approx([-1.96 * error, 1.96 * error], rel=0.05)
    assert row["p_value"].min() == pytest.approx(2 * stats.norm.sf(abs(gap) / error), abs=0.015)


@pytest.mark.parametrize("scoring", ["roc_auc", "f1", "r2"])
def test_copies_of_a_row_count_once_in_a_group(scoring):
    predictions = (CALLS if scoring == "f1" else RISKS).to_numpy()
    plain = board(predictions, y=Y, scoring=scoring, baseline=0).table
    copies = {"y": np.tile(Y, 4), "groups": np.tile(np.arange(400), 4)}
    grouped = board(np.tile(predictions, (4, 1)), scoring=scoring, baseline=0, **copies).table
    assert grouped["gap_lower"].tolist() == pytest.approx(plain["gap_lower"], abs=0.005)


def test_the_optimism_of_equal_aucs_is_the_winners_bias():
    rng, found = np.random.default_rng(0), []
    for _ in range(30):
        result = board(rng.random((200, 30)), y=np.arange(200) % 4 == 0, scoring="roc_auc")
        found.append((result.score - 0.5, result.optimism, result.complexity))
    bias, *estimates = np.mean(found, axis=0)
    assert estimates == pytest.approx([bias, bias], rel=0.12)


def test_a_perfect_score_on_few_rows_is_not_taken_for_certain():
    y = np.arange(200) < 10
    for scoring, perfect in (("roc_auc", y + np.linspace(0.5, 0, 200)), ("recall", y), ("precision", y)):
        assert 0.5 < board(perfect, y=y, scoring=scoring).table["lower"].item() <= 0.025 ** (1 / 10) + 1e-9
    timid = {"timid": np.arange(200) < 2, "bold": np.arange(200) < 20}
    assert board(timid, y=y, scoring="precision").winner is None


def test_every_way_to_give_the_true_values():
    expected = board(RISKS, y=Y, scoring="roc_auc")
    wide, series = RISKS.assign(truth=Y), pd.Series(Y, RISKS.index)
    for scores, y in [
        (RISKS, series[::-1]),
        (RISKS, Y == 1),
        (RISKS, 2 * Y - 1),
        (RISKS, pd.Categorical(np.where(Y, "yes", "no"))),
        (wide, "truth"),
        (pl.from_pandas(wide.reset_index()), "truth"),
        ({name: RISKS[name].to_numpy() for name in NAMES}, pd.Series(Y, np.arange(400)[::-1])),
        ({name: np.column_stack([1 - RISKS[name], RISKS[name]]) for name in NAMES}, Y.tolist()),
    ]:
        same(board(scores, y=y, scoring="roc_auc"), expected)
    same(board(RISKS, y=WORDS[Y], scoring=metrics.roc_auc_score, pos_label="ill"), expected)


def test_labels_in_words_in_a_frame_and_in_a_file():
    expected, words = board(CALLS, y=Y, scoring="f1"), CALLS.map(WORDS.__getitem__)
    for scores in (words, words.reset_index(), words.to_dict("list")):
        same(board(scores, y=WORDS[Y], scoring="f1", pos_label="ill"), expected)
    wide = words.assign(truth=WORDS[Y])
    long = wide.reset_index().melt(["id", "truth"], var_name="model", value_name="value")
    flags = "--y", "Truth", "--scoring", "f1", "--pos-label", "ill", "--seed", 0, "--draws", 199
    for text in (wide.to_csv(), long.to_csv(index=False)):
        assert answer("leaderboard", "-", *flags, text=text)["table"] == expected.to_dict()["table"]


def test_many_classes_and_a_label_that_is_never_true():
    rng = np.random.default_rng(0)
    y, chances = rng.choice(list("abc"), 90), {name: rng.dirichlet([1, 1, 1], 90) for name in NAMES}
    found = board(chances, y=y, scoring="log_loss").table["score"]
    assert found.tolist() == pytest.approx([metrics.log_loss(y, each) for each in chances.values()])
    labels = {name: rng.choice(["a", "b", "c", "unsure"], 90) for name in NAMES}
    found = board(labels, y=y, scoring="f1_macro").table["score"]
    assert found.tolist() == pytest.approx([peer("f1_macro", y, each) for each in labels.values()])


def median_error(y, prediction):
    return np.median(np.abs(y - prediction))


def test_a_function_gets_the_bootstraps_error_even_if_it_is_a_median():
    errors = np.random.default_rng(0).uniform(0, [1, 2], (2000, 2))
    result = board(errors, y=np.zeros(2000), scoring=median_error, higher_is_better=False, baseline=0)
    assert result.table["score"].tolist() == pytest.approx(np.median(errors, axis=0))
    # The median of n uniform numbers has the variance range²/4n.
    width = result.table["gap_upper"].iloc[1] - result.table["gap"].iloc[1]
    assert width == pytest.approx(1.96 * (5 / 4 / 2000) ** 0.5, rel=0.25)
    assert (result.winner, result.scoring) == ("0", "median_error")


def test_a_function_sees_labels_as_they_were_given():
    def share_right(y, prediction):
        assert set(prediction) <= set(y) == set(WORDS)
        return np.mean(y == prediction)

    options = {"y": WORDS[Y], "baseline": "old", "groups": np.arange(400) // 2, "n_draws": 3999}
    own, built_in = (
        board(CALLS.map(WORDS.__getitem__), scoring=each, **options) for each in (share_right, "accuracy")
    )
    assert own.table["gap_lower"].tolist() == pytest.approx(built_in.table["gap_lower"], abs=0.006)


def test_a_loss_that_is_taken_for_a_score_names_no_winner():
    result = board(RISKS, y=Y, scoring=median_error, higher_is_better=True, baseline="new")
    assert (result.winner, result.better, codes(result)) == (None, (), ["direction"])
    assert "higher_is_better=False" in result.notes[0].message


@pytest.mark.slow
def test_a_function_resumes_and_ignores_the_workers(tmp_path):
    options = {"y": Y, "scoring": median_error, "higher_is_better": False, "baseline": "old"}
    first = board(RISKS, **options, checkpoint=tmp_path / "run.db", n_jobs=2)
    again = board(RISKS, **options, checkpoint=tmp_path / "run.db", progress=lambda *_: pytest.fail("redone"))
    assert first.to_dict() == again.to_dict() == board(RISKS, **options).to_dict()
    with refused("bad_checkpoint", "scoring"):
        board(
            RISKS,
            **options | {"scoring": lambda y, prediction: prediction.mean()},
            checkpoint=tmp_path / "run.db",
        )


@pytest.mark.slow
def test_resamples_that_a_function_cannot_score():
    def mean_among_the_first(n):
        return lambda y, prediction: sum(prediction[y < n].tolist()) / int((y < n).sum())

    options = {"y": np.arange(400)}
    assert "failed_resamples" in codes(board(RISKS, scoring=mean_among_the_first(4), **options))
    with refused("too_little_data", "'old'", "ZeroDivisionError"):
        board(RISKS, scoring=mean_among_the_first(2), **options)


@pytest.mark.parametrize(
    ("scores", "options", "refusal"),
    [
        (RISKS, {"y": np.ones(400), "scoring": "roc_auc"}, refused("too_little_data", "'1.0'", option("y"))),
        (
            RISKS,
            {"y": np.arange(400) == 0, "scoring": "roc_auc"},
            refused("too_little_data", 1, 400, option("y")),
        ),
        (RISKS, {"y": np.ones(400), "scoring": "r2"}, refused("too_little_data", 400, option("y"))),
        (RISKS.assign(new=CALLS["new"]), {"scoring": "roc_auc"}, refused("bad_value", "'new'", "labels")),
        (RISKS.assign(new=CALLS["new"]), {"scoring": "neg_log_loss"}, refused("bad_value", "'new'", "labels")),
        (
            RISKS.assign(new=100 * RISKS["new"]),
            {"scoring": "brier_score"},
            refused("bad_value", "'new'", "'case0'", "probabilities"),
        ),
        (RISKS, {"scoring": "accuracy"}, refused("bad_value", "'old'", "'case0'", "threshold")),
        (CALLS.assign(new=2 * CALLS["new"]), {"scoring": "f1"}, refused("bad_value", "column 'new'", "'2'")),
        (CALLS, {"y": WORDS[Y], "scoring": "accuracy"}, refused("bad_value", "'old'", "'ill'", "'well'")),
        (
            CALLS.map(WORDS.__getitem__),
            {"y": WORDS[Y], "scoring": "f1"},
            refused("ambiguous", option("pos_label", "ill")),
        ),
        (
            {"a": np.char.upper(WORDS[Y])},
            {"y": WORDS[Y], "scoring": "accuracy"},
            refused("ambiguous", "row 0", "'WELL'", "'well'"),
        ),
        (RISKS, {"y": np.arange(400) % 3, "scoring": "roc_auc"}, refused("bad_value", "roc_auc", 3)),
        (RISKS, {"y": np.arange(400) % 3, "scoring": "log_loss"}, refused("bad_value", "'old'", 2, 3)),
        (CALLS, {"y": RISKS["old"], "scoring": "accuracy"}, refused("bad_value", "accuracy", "classes")),
        (RISKS, {"y": WORDS[Y], "scoring": "r2"}, refused("bad_value", "'ill'", "r2", option("y"))),
        (RISKS, {"y": Y[1:], "scoring": "roc_auc"}, refused("mismatch", 399, 400)),
        ({"a": Y, "b": Y[1:]}, {"scoring": "f1"}, refused("bad_shape", "'a'", 400, "'b'", 399)),
        (RISKS, {"y": np.where(Y, np.nan, 0), "scoring": "r2"}, refused("bad_value", "row 4")),
        (
            RISKS,
            {"y": pd.Series(Y, RISKS.index + "x"), "scoring": "r2"},
            refused("mismatch", "'case0x'", "row 0", "'case0'"),
        ),
        (
            RISKS.reset_index(drop=True),
            {"y": pd.Series(Y)[::-1], "scoring": "r2"},
            refused("mismatch", "row 0", "'399'"),
        ),
        (RISKS, {"y": "truth", "scoring": "r2"}, refused("bad_option", "'truth'", option("y"))),
        (RISKS, {}, refused("bad_option", option("scoring"), option("y"))),
        (RISKS, {"y": None, "scoring": "r2"}, refused("conflicting_options", option("scoring"))),
        (RISKS, {"scoring": "kappa"}, refused("bad_option", "'kappa'", "accuracy", option("scoring"))),
        (
            RISKS,
            {"scoring": metrics.get_scorer("r2")},
            refused("bad_option", "(y, prediction)", option("scoring")),
        ),
        (RISKS, {"scoring": lambda y, prediction: prediction}, refused("model_failed", "'old'")),
        (
            RISKS,
            {"scoring": "roc_auc", "higher_is_better": False},
            refused("conflicting_options", option("higher_is_better")),
        ),
        (RISKS, {"scoring": "roc_auc", "folds": 5}, refused("conflicting_options", option("folds"))),
    ],
)
def test_bad_input_is_refused_by_name(scores, options, refusal):
    with refusal:
        rd.leaderboard(scores, **{"y": Y} | options)


def test_the_command_names_a_bad_column():
    text = RISKS.assign(new=CALLS["new"], y=Y).to_csv()
    with refused("bad_value", "'new'", "labels"):
        run_or_raise("leaderboard", "-", "--y", "y", "--scoring", "log_loss", text=text)


def test_an_auc_gap_allows_for_missed_rows_as_far_as_the_rankings_differ():
    y, noise = np.arange(500) < 50, np.random.default_rng(0).random((500, 2))
    for risks in (noise + y[:, None], noise[:, :1] + noise / 100 + y[:, None] * 2):
        apart = np.mean(np.diff(stats.rankdata(risks, axis=0) / 500) ** 2) ** 0.5
        row = board(risks, y=y, scoring="roc_auc", baseline=0).table.iloc[1]
        assert (row["gap"], row["gap_upper"]) == pytest.approx((0, -np.log(0.025) * apart / 50))


def test_a_function_of_labels_allows_for_missed_rows():
    y = np.arange(200) < 12
    for scoring in ("recall", lambda y, prediction: 100 * prediction[y].mean()):
        row = board({"a": y, "b": y}, y=y, scoring=scoring, baseline="a").table.loc["b"]
        assert row["gap_upper"] / row["score"] == pytest.approx(-np.log(0.025) / 12)


def test_macro_f1_over_many_small_classes_allows_for_its_bias():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 300, 1000)
    labels = np.where(rng.random(1000) < 0.7, y, (y + rng.integers(1, 300, 1000)) % 300)
    row = board(labels, y=y, scoring="f1_macro").table.iloc[0]
    assert row["lower"] < 0.7 < row["upper"]
    assert row["upper"] - row["score"] > 1.5 * (row["score"] - row["lower"])


def test_probabilities_go_by_the_names_of_their_classes_and_show_a_loss_for_one():
    frames = {name: pd.DataFrame({"well": 1 - RISKS[name], "ill": RISKS[name]}) for name in NAMES}
    same(board(frames, y=WORDS[Y], scoring="roc_auc", pos_label="ill"), board(RISKS, y=Y, scoring="roc_auc"))
    assert "direction" in codes(
        board(frames, y=WORDS[Y], scoring=lambda y, p: np.mean((p[:, 0] - (y == "ill")) ** 2))
    )


def test_series_in_other_orders_need_a_y_with_labels():
    series = {"old": RISKS["old"], "new": RISKS["new"][::-1], "other": RISKS["other"]}
    with refused("mismatch", "'old'", "'new'"):
        board(series, y=Y, scoring="roc_auc")
    found = board(series, y=pd.Series(Y, RISKS.index), scoring="roc_auc").table["score"]
    assert found.tolist() == pytest.approx(board(RISKS, y=Y, scoring="roc_auc").table["score"])


def test_the_true_values_left_among_the_models_are_noted():
    assert codes(board(CALLS.assign(truth=Y), y=Y, scoring="f1")) == ["copy_of_y"]
