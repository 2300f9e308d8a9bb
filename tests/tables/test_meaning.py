"""Grades in words, failed judgements, and tables that only look as if their columns were models."""

import numpy as np
import pandas as pd
import pytest
from logs import written
from paths import FAULTS
from support import answer, cautions, codes, refused

import rademacher as rd

RNG = np.random.default_rng(0)
ITEMS = pd.Index([f"q{at}" for at in range(60)], name="id")
RIGHT = pd.DataFrame(RNG.random((60, 2)) < [0.8, 0.4], ITEMS, ["a", "b"]).astype(int)
RATINGS = pd.DataFrame({"a": RNG.integers(6, 11, 60), "b": RNG.integers(1, 9, 60)}, ITEMS)
QUICK = ("--draws", 99)


def stacked(wide, value="score"):
    return wide.reset_index().melt("id", var_name="model", value_name=value)


def scores_of(*words):
    return {row["name"]: row["score"] for row in answer("leaderboard", *words, *QUICK)["table"]}


def in_every_form(folder, long, value="score", *, shared=False, with_wide=True):
    """Each model's score, from a frame, a file and a folder of one file a model."""
    frames = [long, *[long.pivot(index="id", columns="model", values=value).reset_index()] * with_wide]
    paths = [written(folder / f"{at}.csv", frame.to_csv(index=False)) for at, frame in enumerate(frames)]
    paths.append(written(folder / "long.jsonl", long.to_json(orient="records", lines=True)))
    for model, rows in long.groupby("model"):
        written(folder / "each" / f"{model}.csv", rows.drop(columns="model").to_csv(index=False))
    for table in (*frames, rd.read_table(paths[0]), rd.read_runs(folder / "each")):
        yield rd.leaderboard(table, shared_items=shared, n_draws=99).table["score"].to_dict()
    for path in (*paths, folder / "each"):
        yield scores_of(path, *["--shared-items"] * shared)


@pytest.mark.parametrize(
    ("words", "value"), [("IC", "score"), (("no", "Yes"), "judge"), (("FAIL", "pass"), "verdict")]
)
def test_grades_in_words_are_scores(tmp_path, words, value):
    for found in in_every_form(tmp_path, stacked(RIGHT.map(words.__getitem__), value), value):
        assert found == pytest.approx(RIGHT.mean().to_dict())


def test_inspects_partial_and_missing_answers():
    grades = pd.DataFrame({"a": list("CPINc") * 4, "b": list("ccccp") * 4})
    assert rd.leaderboard(grades, n_draws=99).table["score"].to_dict() == pytest.approx({"a": 0.5, "b": 0.9})


def test_yes_and_no_beside_scores_describe_the_items():
    is_hard = np.where(RNG.random(60) < 0.5, "yes", "no")
    for table in (RIGHT.assign(hard=is_hard), stacked(RIGHT).assign(hard=np.tile(is_hard, 2))):
        assert list(rd.leaderboard(table, n_draws=99).table.index) == ["a", "b"]


def test_a_code_for_a_failed_judgement_is_missing(tmp_path):
    coded = RATINGS.assign(a=RATINGS["a"].where(np.arange(60) % 3 > 0, -1))
    for found in in_every_form(tmp_path, stacked(coded), shared=True):
        assert found == pytest.approx(coded[coded["a"] > 0].mean().to_dict())
    assert "missing_code" in cautions(rd.leaderboard(coded, shared_items=True, n_draws=99))


@pytest.mark.parametrize("scale", [(-1, 0, 1), (-1, 1), (-1, 0, 4), range(-5, 6), (-0.25, 0, 0.5, 1)])
def test_a_scale_that_goes_below_zero_is_read(tmp_path, scale):
    marks = pd.DataFrame(np.random.default_rng(1).choice(scale, (60, 2)), ITEMS, ["a", "b"])
    for found in in_every_form(tmp_path, stacked(marks)):
        assert found == pytest.approx(marks.mean().to_dict())


@pytest.mark.parametrize(
    ("flag", "fine", "failed"),
    [
        ("judge_failed", False, True),
        ("error", None, "RateLimit"),
        ("status", "ok", "timeout"),
        ("parsed", 1, 0),
        ("judgeError", 0, 1),
    ],
)
def test_zeros_beside_a_flag_of_failure_are_missing(tmp_path, flag, fine, failed):
    has_failed = np.arange(120) < 20
    long = stacked(RIGHT).assign(**{flag: [failed if each else fine for each in has_failed]})
    long["score"] *= ~has_failed
    with refused("ambiguous", flag):
        rd.leaderboard(long)
    for found in in_every_form(tmp_path, long, shared=True, with_wide=False):
        assert found == pytest.approx(RIGHT[20:].mean().to_dict())


def test_a_status_that_says_the_score_again_is_no_flag():
    long = stacked(RIGHT)
    board = rd.leaderboard(long.assign(status=np.where(long["score"], "passed", "failed")), n_draws=99)
    assert board.table["score"].to_dict() == pytest.approx(RIGHT.mean().to_dict())


def test_the_graded_rows_of_a_judges_file(tmp_path):
    rows = pd.read_json(FAULTS / "judge_minus_one.jsonl", lines=True)
    turns = rows.assign(id=rows["question_id"] * 2 + rows["turn"])[["id", "model", "score"]]
    with refused("ambiguous", -1):
        rd.leaderboard(turns)
    graded = rd.read_table(written(tmp_path / "turns.csv", turns.to_csv(index=False)))
    assert graded.mean().round(2).to_dict() == {"heron-7b": 8.12, "otter-7b": 7.14}


FIGURES = RNG.random((2, 30))
RUNS = [f"run{at}" for at in range(30)]


@pytest.mark.parametrize("question", [rd.leaderboard, rd.audit])
@pytest.mark.parametrize(
    "columns",
    [
        {"run_id": RUNS, "artifact_uri": "runs", "metrics.bleu": FIGURES[0], "params.k": FIGURES[1]},
        {"Run ID": RUNS, "Source Type": "LOCAL", "Status": "FINISHED", "k": FIGURES[0], "bleu": FIGURES[1]},
        {"Name": RUNS, "State": "finished", "k": FIGURES[0], "bleu": FIGURES[1]},
        {"fast": np.arange(30) % 5, "Sharpe Ratio": FIGURES[0], "Win Rate [%]": FIGURES[1]},
        {"trial": RUNS, "learning_rate": FIGURES[0], "val/loss": FIGURES[1]},
        {"dropout": FIGURES[0], "val_acc": FIGURES[1]},
    ],
)
def test_a_table_of_runs_is_refused(question, columns):
    with refused("unsupported", "run"):
        question(pd.DataFrame(columns))


def test_true_labels_beside_a_named_score_describe_the_items(tmp_path):
    long = stacked(RATINGS / 10).assign(label=["cat", "dog"] * 60)
    for found in in_every_form(tmp_path, long, with_wide=False):
        assert found == pytest.approx((RATINGS / 10).mean().to_dict())


def test_people_and_their_states_are_no_runs():
    table = RIGHT.reset_index(names="Name").assign(State="Ohio")
    assert rd.leaderboard(table, n_draws=99).best == "a"


def test_a_mean_or_a_sum_of_the_models_is_left_out():
    table = RATINGS.assign(Total=RATINGS.sum(axis=1), Average=RATINGS.mean(axis=1))
    board = rd.leaderboard(table, n_draws=999, rng=0)
    assert (list(board.table.index), board.winner, cautions(board)) == (["a", "b"], "a", {})
    assert board.provenance.roles["unused"] == ("Total", "Average")
    assert "mean" in rd.leaderboard(RATINGS.assign(mean=RNG.integers(1, 11, 60)), n_draws=99).table.index


def test_models_that_a_long_table_names_are_never_doubted():
    board = rd.leaderboard(stacked(RIGHT.assign(total=RATINGS["a"])), n_draws=999, rng=0)
    assert (board.winner, codes(board)) == ("total", ["long_table"])


def test_a_column_of_counts_among_returns_is_refused_in_any_frame():
    polars = pytest.importorskip("polars")
    rng = np.random.default_rng(0)
    columns = {"a": rng.normal(0, 0.01, 100), "b": rng.normal(0, 0.01, 100), "held": rng.integers(20, 60, 100)}
    for frame in (pd.DataFrame(columns), polars.DataFrame(columns)):
        with refused("ambiguous", "'held'"):
            rd.audit(frame, levels=False, n_draws=99)
