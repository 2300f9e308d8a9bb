"""Which way a score runs, and that the verdict says so."""

import numpy as np
import pandas as pd
import pytest
from logs import written
from paths import ROOT
from support import answer, assert_names, option, refused

import rademacher as rd
from rademacher._metrics import METRICS, is_loss
from rademacher._metrics.losses import LOSSES, NOT_LOSSES

WIDE = pd.DataFrame(np.random.default_rng(0).random((60, 2)) + np.array([1, 2]), columns=["low", "high"])


def long(name, sign=1):
    return (sign * WIDE).rename_axis("item").reset_index().melt("item", var_name="model", value_name=name)


@pytest.mark.parametrize(
    "name",
    [
        *("MASE", "test_error", "toxic_frac", "wer", "word_perplexity", "val_RMSE", "sMAPE", "eval/loss"),
        *("p95_latency_ms", "top5err", "testError", "bits_per_byte", "neg_log_likelihood"),
        *("false_negative_rate", "cost_per_correct_answer", "attack_success_rate"),
    ],
)
def test_a_loss_is_known_by_its_words(name):
    assert is_loss(name)


@pytest.mark.parametrize(
    "name",
    [
        *("score", "answer", "lower", "terror", "glossary", "neg_rmse", "neg_log_loss", "error_free"),
        *("loss_reduction", "1-wer", "non_toxic", "-loss", "brier_skill_score", "profit_and_loss"),
        *("error_detection_f1", "tokens_per_second", "wins_per_cost", "time_series"),
    ],
)
def test_other_names_are_no_loss(name):
    assert not is_loss(name)


def test_the_list_agrees_with_the_built_in_scores_and_is_published():
    for metric in METRICS.values():
        # A column that is named for calibration may hold a signed figure.
        is_named_a_loss = not (metric.higher_is_better or metric.is_absolute)
        assert {is_loss(name) for name in (metric.name, *metric.other_names)} == {is_named_a_loss}
    page = (ROOT / "docs/scores.md").read_text(encoding="utf-8")
    assert [word for word in (*LOSSES, *NOT_LOSSES) if f"`{word.replace(' ', '_')}`" not in page] == []


@pytest.mark.parametrize(("name", "winner", "way"), [("MASE", "low", "lower"), ("bleu", "high", "higher")])
def test_a_frame_a_file_and_a_folder_go_by_the_name(tmp_path, name, winner, way):
    frame = long(name)
    path = written(tmp_path / "long.csv", frame.to_csv(index=False))
    for model, rows in frame.groupby("model"):
        written(tmp_path / "each" / f"{model}.csv", rows.drop(columns="model").to_csv(index=False))
    for table in (frame, rd.read_table(path), rd.read_runs(tmp_path / "each")):
        board = rd.leaderboard(table, rng=0)
        assert (board.winner, board.higher_is_better) == (winner, way == "higher")
        assert_names(board.verdict, name, way)
        assert rd.leaderboard(table, higher_is_better=way == "lower", rng=0).winner not in (winner, None)
    assert [answer("leaderboard", each)["winner"] for each in (path, tmp_path / "each")] == [winner] * 2


@pytest.mark.parametrize("score", ["MASE", "test_error"])
def test_forecast_errors_rank_the_lowest_first(score):
    board = answer(
        "leaderboard", ROOT / "tests/faults/forecast_errors", "--index", "task_name", "--score", score
    )
    assert (board["winner"], round(board["score"], 4)) == ("deepcast", 0.8604)


def test_a_column_that_names_the_one_metric_gives_the_direction(tmp_path):
    frame = long("value").assign(metric="rmse")
    for model, rows in frame.groupby("model"):
        written(tmp_path / f"{model}.csv", rows.drop(columns="model").to_csv(index=False))
    assert [rd.leaderboard(table, rng=0).winner for table in (frame, rd.read_runs(tmp_path))] == ["low"] * 2


def test_a_frame_that_was_turned_round_is_no_longer_a_loss(tmp_path):
    errors = rd.read_table(written(tmp_path / "long.csv", long("wer").to_csv(index=False)))
    for table in (5 - errors, -errors[::-1], 100 * errors, errors[::2], {"x": 5 - errors, "y": WIDE * -1}):
        assert rd.leaderboard(table, n_draws=99, rng=0).best == "low"


def test_a_function_goes_by_its_name():
    def worst_error(y, prediction):
        return np.abs(y - prediction).mean()

    board = rd.leaderboard(WIDE, y=np.linspace(0, 0.1, 60), scoring=worst_error, n_draws=99, rng=0)
    assert board.winner == "low"
    assert_names(board.verdict, "worst_error", "lower")


@pytest.mark.parametrize(
    ("table", "higher_is_better", "winner"),
    [(long("rmse", -1), True, "low"), (WIDE.add_suffix("_rmse"), False, "low_rmse")],
)
def test_a_direction_in_doubt_is_asked_for(table, higher_is_better, winner):
    with refused("ambiguous", option("higher_is_better", higher_is_better)):
        rd.leaderboard(table)
    assert rd.leaderboard(table, higher_is_better=higher_is_better, rng=0).winner == winner


def test_a_search_maximises_a_loss_only_if_it_is_negated():
    results = pd.DataFrame(WIDE[:5].T.to_numpy(), columns=[f"split{at}_test_mse" for at in range(5)])
    assert rd.leaderboard(-results, rng=0).best == "0"
    with refused("ambiguous", "'mse'", option("higher_is_better", False)):
        rd.leaderboard(results)
    assert rd.leaderboard(results, higher_is_better=False, rng=0).best == "0"
