"""Long tables with repeats, models in rows and known exports, as files and as frames."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from paths import FAULTS, RUNS
from support import answer, assert_names, cautions, codes, option, refused, run_or_raise

import rademacher as rd


def loaded(*args):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "result.json")).write_text(json.dumps(answer(*args)))
        return rd.load(path)


def sharpe(prices, periods_per_year=252):
    returns = prices.pct_change().dropna()
    return returns.mean() / returns.std() * periods_per_year**0.5


@pytest.mark.parametrize(
    ("name", "item", "score", "expected"),
    [
        ("runs_with_seeds.csv", "dataset", "accuracy", {"cnn": 0.7429, "mlp": 0.6947, "knn": 0.6820}),
        ("epochs.csv", "id", "score", {"m1": 0.7583, "m2": 0.5500}),
    ],
)
def test_repeats_are_averaged_for_each_item(name, item, score, expected):
    long = pd.read_csv(FAULTS / name)
    by_hand = rd.leaderboard(long.pivot_table(score, item, "model", sort=False), rng=0)
    for found in (loaded("leaderboard", FAULTS / name, "--seed", 0), rd.leaderboard(long, rng=0)):
        assert found.table["score"].to_dict() == pytest.approx(expected, abs=5e-5)
        assert found.n == long[item].nunique()
        assert "repeats_averaged" in codes(found)
        if "seed" in long:
            assert found.table["n_seeds"].to_dict() == long.groupby("model")["seed"].nunique().to_dict()
        else:
            pd.testing.assert_frame_equal(found.table, by_hand.table)


def test_other_measures_are_not_averaged_as_if_they_were_repeats(read):
    long = pd.read_csv(FAULTS / "epochs.csv")
    long["metric"] = long.pop("epoch").map({1: "f1", 2: "recall", 3: "latency"})
    with refused("ambiguous", "measures"):
        read(long.to_csv(index=False))


def test_a_constant_id_is_not_taken_for_the_item(read):
    long = pd.read_csv(FAULTS / "epochs.csv").query("epoch == 1").drop(columns="epoch")
    with_constant = long.assign(benchmark_id="mmlu")[["benchmark_id", *long]]
    pd.testing.assert_frame_equal(read(with_constant.to_csv(index=False)), read(long.to_csv(index=False)))


def test_ids_may_start_again_in_each_benchmark():
    long = pd.read_csv(FAULTS / "epochs.csv")
    long["suite"] = long.pop("epoch").map({1: "x", 2: "y", 3: "z"})
    found = rd.leaderboard(long, benchmarks="suite")
    assert found.n == 120
    assert found.table["score"].to_dict() == pytest.approx(long.groupby("model")["score"].mean().to_dict())


def test_models_in_rows_are_refused_with_a_flag_that_works():
    path = FAULTS / "models_as_rows.csv"
    with refused("ambiguous", option("transpose", True)):
        run_or_raise("leaderboard", path)
    scores = loaded("leaderboard", path, "--transpose").table["score"]
    assert (scores.idxmax(), round(scores.max(), 2)) == ("lab1/embed-29", 64.55)
    assert scores.to_dict() == pytest.approx(pd.read_csv(path, index_col=0).mean(axis=1).to_dict())
    assert loaded("leaderboard", path, "--no-transpose").table["score"].idxmax() == "TaskJ"
    chosen = loaded("leaderboard", path, "--transpose", "--column", "lab0/embed-0", "--column", "lab1/embed-1")
    assert set(chosen.table.index) == {"lab0/embed-0", "lab1/embed-1"}


def test_one_gap_is_refused_with_a_flag_that_works():
    path = FAULTS / "one_missing.csv"
    with refused("bad_value", option("shared_items", True)):
        run_or_raise("leaderboard", path)
    frame = pd.read_csv(path, index_col=0)
    for found in (loaded("leaderboard", path, "--shared-items"), rd.leaderboard(frame, shared_items=True)):
        assert found.table["score"].to_dict() == pytest.approx(frame.dropna().mean().to_dict())
        assert_names(cautions(found)["shared_items"], 1, len(frame))


@pytest.mark.parametrize(
    ("name", "values"), [("n_tokens", np.arange(30) % 7 + 2), ("Average", np.full(30, 0.5))]
)
def test_the_verdict_names_a_column_that_may_be_no_candidate(name, values):
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 3)), columns=list("abc")).assign(**{name: values})
    assert_names("; ".join(cautions(rd.leaderboard(frame)).values()), repr(name))


def test_cv_results_are_ranked_on_their_folds_with_the_correction():
    results, reported = pd.read_csv(RUNS / "cv_results.csv"), json.loads((RUNS / "expected.json").read_text())
    by_fold = results.filter(regex="split.*test_score").T
    by_hand = rd.leaderboard(by_fold.reset_index(drop=True), folds=len(by_fold), rng=0).table
    for found in (loaded("leaderboard", RUNS / "cv_results.csv", "--seed", 0), rd.leaderboard(results, rng=0)):
        assert found.table["score"].max() == pytest.approx(reported["sklearn"]["best_score"])
        best = results.iloc[reported["sklearn"]["best_index"]]
        assert found.best == "max_depth={param_max_depth:g}, min_samples_leaf={param_min_samples_leaf}".format(
            **best
        )
        assert found.table[["lower", "upper"]].to_numpy() == pytest.approx(
            by_hand[["lower", "upper"]].to_numpy()
        )


def test_cv_results_straight_from_a_search_with_two_scores(read):
    from sklearn.datasets import load_iris
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier

    grid, scores = {"max_depth": [1, 2, None]}, ["accuracy", "neg_log_loss"]
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, scoring=scores, refit=False)
    results = search.fit(*load_iris(return_X_y=True)).cv_results_
    with refused("ambiguous", "scores"):
        rd.leaderboard(results)
    frame = read(pd.DataFrame(results).to_csv(), columns="neg_log_loss")
    assert frame.columns.tolist() == ["max_depth=1", "max_depth=2", "max_depth=None"]
    assert frame.mean().to_numpy() == pytest.approx(results["mean_test_neg_log_loss"])


def test_optunas_trials_are_refused_by_name():
    with refused("unsupported", "audit_search"):
        run_or_raise("leaderboard", RUNS / "optuna_trials.csv")
    with refused("unsupported", "Optuna"):
        rd.leaderboard(pd.read_csv(RUNS / "optuna_trials.csv"))


def test_a_list_of_trades_is_refused_by_name():
    with refused("unsupported", "trades"):
        run_or_raise("audit", FAULTS / "trade_list.csv", "--column", "Net P&L USD")


def test_pairwise_votes_are_refused_by_name(read):
    with refused("unsupported", "votes"):
        read("question_id,model_a,model_b,winner\n1,x,y,model_a\n2,y,z,tie\n")


def test_of_a_price_table_the_close_alone_counts():
    prices = pd.read_csv(FAULTS / "ohlcv.csv", index_col=0, parse_dates=True)
    for found in (loaded("audit", FAULTS / "ohlcv.csv", "--levels"), rd.audit(prices, levels=True)):
        assert found.table.index.tolist() == ["Close"]
        assert found.score == pytest.approx(sharpe(prices["Close"]))
        assert round(found.score, 2) == -2.27


def test_the_adjusted_close_goes_before_the_plain_one(read):
    prices = pd.read_csv(FAULTS / "ohlcv.csv").assign(**{"Adj Close": lambda bars: bars["Close"] * 0.9})
    assert read(prices.to_csv(index=False)).columns.tolist() == ["Adj Close"]
    assert read(prices.to_csv(index=False), columns="open").columns.tolist() == ["Open"]


@pytest.mark.parametrize("zone", [None, "America/New_York"])
@pytest.mark.parametrize("by_ticker", [False, True])
def test_yfinance_gives_one_close_a_ticker(tmp_path, zone, by_ticker):
    one = pd.read_csv(FAULTS / "ohlcv.csv", index_col=0, parse_dates=True).tz_localize(zone)
    other = one.iloc[::-1].set_axis(one.index)
    both = pd.concat({"AAA": one, "BRK-B": other}, axis=1, names=["Ticker", "Price"])
    both = both if by_ticker else both.swaplevel(axis=1).sort_index(axis=1)
    both.to_csv(path := tmp_path / "prices.csv")
    expected = {"AAA": sharpe(one["Close"]), "BRK-B": sharpe(other["Close"])}
    for found in (
        rd.audit(both, levels=True),
        loaded("audit", path, "--levels"),
        loaded("audit", path, "--levels", "--column", "Close"),
    ):
        assert found.table["sharpe"].to_dict() == pytest.approx(expected)


def test_a_date_and_a_time_in_two_columns_are_one_time():
    found = loaded("audit", FAULTS / "date_and_time_columns.csv", "--levels", "--column", "<CLOSE>")
    assert (len(found.table), found.n, round(found.score, 3)) == (1, 399, -0.928)


def test_a_class_spelt_two_ways_is_refused_with_its_line():
    path = FAULTS / "target_two_spellings.csv"
    with refused("ambiguous", "line 2", "'WELL'"):
        run_or_raise("shuffle", path, "--target", "outcome", "--model", "logistic")
