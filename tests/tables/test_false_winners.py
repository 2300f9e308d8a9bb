"""Tables and logs that would give a false winner if they were read naively."""

import json

import logs
import numpy as np
import pandas as pd
import pytest
from logs import inspect_log, inspect_sample, json_lines, written
from paths import RUNS
from support import codes, option, refused

import rademacher as rd

GOOD, POOR = [1] * 18 + [0] * 2, [1] * 4 + [0] * 16


def long_table(**levels):
    frame = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    return frame.assign(score=np.random.default_rng(0).random(len(frame)))


def test_the_folds_of_each_repeat_stay_apart():
    long = long_table(model=["a", "b"], repeat=range(10), fold=[f"fold{at}" for at in range(5)])
    wide = long.pivot_table("score", ["repeat", "fold"], "model").reset_index(drop=True)
    found, expected = (rd.leaderboard(each, folds=5, rng=0) for each in (long, wide))
    pd.testing.assert_frame_equal(found.table, expected.table)
    with refused("bad_value", "labels"):
        rd.leaderboard(long.drop(columns="repeat"), folds=5)


def test_means_over_seeds_are_neither_returns_nor_predictions(tmp_path):
    long = long_table(item=[f"q{at}" for at in range(40)], model=["a", "b"], seed=range(3))
    averaged = rd.read_table(written(tmp_path / "long.csv", long.to_csv(index=False)))
    for returns in (long, averaged):
        with refused("unsupported", "returns"):
            rd.audit(returns)
    with refused("unsupported", "predictions"):
        rd.leaderboard(averaged, y=np.linspace(0, 1, 40), scoring="r2")


@pytest.mark.parametrize("setting", ["metric", "benchmark"])
def test_a_runs_id_does_not_make_other_measures_into_repeats(setting):
    long = long_table(item=[f"q{at}" for at in range(30)], model=["a", "b"], **{setting: ["x", "y"]})
    with refused("ambiguous", "measures"):
        rd.leaderboard(long.assign(run_id=long["model"] + long[setting]))


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"correct": "mostly", "duration": 1.5}, refused("ambiguous", "'correct'")),
        ({"scores": {"acc": 1}, "latency": 1.5}, refused("ambiguous", "'scores'")),
        ({"exact_match": 1, "loss": 1.5}, refused("ambiguous", option("score"))),
    ],
)
def test_a_cost_is_not_taken_in_place_of_the_score(tmp_path, fields, refusal):
    for model in "ab":
        written(tmp_path / f"{model}.jsonl", json_lines({"id": f"q{at}"} | fields for at in range(20)))
    with refusal:
        rd.read_runs(tmp_path)


@pytest.mark.parametrize(("n_splits", "could_repeat"), [(5, False), (6, True), (10, True)])
def test_the_figures_allow_for_splits_that_may_be_repeats(n_splits, could_repeat):
    names = [f"split{at}_test_score" for at in range(n_splits)]
    results = pd.DataFrame(np.random.default_rng(0).random((3, n_splits)), columns=names)
    found = rd.leaderboard(results)
    assert ("assumed_folds" in codes(found), found.folds) == (could_repeat, 2 if could_repeat else n_splits)
    assert "assumed_folds" not in codes(rd.leaderboard(results, folds=n_splits))


def test_stacked_frames_keep_their_direction(tmp_path):
    for model, values in {"a": GOOD, "b": POOR}.items():
        files = logs.lm_eval_files(model, {"t": values, "u": values}, metric="wer", higher_is_better=False)
        for name, text in files.items():
            written(tmp_path / name, text)
    frames = {task: rd.read_runs(tmp_path, task=task) for task in "tu"}
    assert rd.leaderboard(frames).winner == "b"
    frames["u"].attrs = {}
    with refused("mismatch", "'t'", "lower"):
        rd.leaderboard(frames)


@pytest.mark.parametrize("differing", ["input", "target"])
def test_what_all_items_share_does_not_show_that_they_are_the_same(tmp_path, differing):
    for model in "ab":
        texts = ({"input": "Answer", "target": "", differing: f"{model}{at}"} for at in range(20))
        samples = [inspect_sample(at, "C", **text) for at, text in enumerate(texts)]
        written(tmp_path / f"{model}.json", json.dumps(inspect_log(model, samples)))
    with refused("mismatch", "question"):
        rd.read_runs(tmp_path)


def test_the_verdict_says_when_models_ran_a_task_differently(tmp_path):
    for model, shots in {"a": 5, "b": 0}.items():
        written(tmp_path / f"{model}.json", json.dumps(inspect_log(model, GOOD, task_args={"shots": shots})))
    assert "different 'task_args'" in rd.leaderboard(rd.read_runs(tmp_path)).verdict


def prices(tmp_path, names):
    values = np.random.default_rng(0).uniform(90, 110, (30, len(names))).round(2)
    frame = pd.DataFrame(values, pd.bdate_range("2024", periods=30, name="Date"), names)
    return frame, written(tmp_path / "prices.csv", frame.to_csv())


@pytest.mark.parametrize("form", ["{ticker} {field}", "{field} {ticker}"])
def test_a_ticker_may_be_named_like_a_field(tmp_path, form):
    tickers, fields = ["AAPL", "LOW", "OPEN"], ["Open", "High", "Low", "Close"]
    frame, path = prices(tmp_path, [form.format(ticker=t, field=f) for t in tickers for f in fields])
    closes = frame.iloc[:, 3::4].set_axis(tickers, axis=1)
    assert rd.read_table(path).to_dict("list") == closes.to_dict("list")
    assert rd.read_table(path, columns=["LOW", "AAPL"]).to_dict("list") == closes[tickers[:2]].to_dict("list")


@pytest.mark.parametrize("last", [["Adj. Open", "Adj. High", "Adj. Low", "Adj. Close"], ["close_adj"]])
def test_other_spellings_of_the_adjusted_close(tmp_path, last):
    _, path = prices(tmp_path, ["Open", "High", "Low", "Close", *last])
    assert list(rd.read_table(path)) == last[-1:]


@pytest.mark.parametrize(("name", "size"), [("dollars", 20), ("mean_score", 1), ("std", 1)])
def test_a_figure_about_a_model_is_no_item(tmp_path, name, size):
    frame = pd.DataFrame(np.random.default_rng(0).random((3, 30)), pd.Index(list("abc"), name="model"))
    text = frame.add_prefix("task").assign(**{name: size * frame[0]}).to_csv()
    with refused("ambiguous", repr(name)):
        rd.read_table(written(tmp_path / "rows.csv", text), transpose=True)


def test_a_searchs_results_are_known_with_their_header_in_words(tmp_path):
    results = pd.read_csv(RUNS / "cv_results.csv", index_col=0)
    worded = results.rename(columns=lambda name: name.replace("_", " ").title())
    found, expected = (rd.leaderboard(each, rng=0).table for each in (worded, results))
    assert found["score"].tolist() == expected["score"].tolist()
