"""Outputs stay where they were named, and the names that we build hold no secret and no folder."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC
from support import assert_names, note_of, option, refused, run

import rademacher as rd
from rademacher._cli import main

pytestmark = pytest.mark.usefixtures("in_a_folder")

QUICK = ["--draws", "39", "--seed", "0", "--jobs", "1"]
MODEL = """
from sklearn.dummy import DummyClassifier
model = DummyClassifier()
"""


@pytest.fixture(autouse=True)
def _rows(in_a_folder):
    Path("private").mkdir()
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["u", "v"])
    rows.assign(y=[0, 1] * 20).to_csv("private/rows.csv", index=False)


def search(*words):
    outcome = run("search", "private/rows.csv", "--target", "y", "--folds", "2", "--json", *QUICK, *words)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome.stdout


def cv_results(name, values):
    scores = np.random.default_rng(0).random((3, len(values)))
    folds = {f"split{at}_test_score": row for at, row in enumerate(scores)}
    params = [{name: value} for value in values]
    return pd.DataFrame({f"param_{name}": pd.Series(values, dtype=object), "params": params} | folds)


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    ("name", "values", "texts"),
    [
        ("held", ["db://ann:hunter2@db/x", "db://ann:hunter2@db/y", "rbf"], ["<str 1>", "<str 2>", "<str 3>"]),
        ("held", ["123456", "1 # hunter2"], ["<str 1>", "<str 2>"]),
        ("held", [(3, 2), ("hunter2", 1), {"key": "hunter2"}], ["(3, 2)", "<tuple 1>", "<dict 2>"]),
        ("svc__gamma", ["scale", 0.5, None, "hunter2"], ["scale", "0.5", "None", "<str 1>"]),
        ("step", [SVC(), SVC(kernel="hunter2"), "passthrough"], ["SVC()", "<SVC 1>", "passthrough"]),
    ],
)
def test_cv_results_name_their_candidates_by_what_is_safe(name, values, texts, as_file):
    table = cv_results(name, values)
    if as_file:
        table.to_csv("cv.csv")
        saved = json.loads(run("leaderboard", "cv.csv", "--json", *QUICK).stdout)
    else:
        saved = rd.leaderboard(table, n_draws=39, rng=0).to_dict()
    assert {row["name"] for row in saved["table"]} == {f"{name}={text}" for text in texts}
    assert "hunter2" not in json.dumps(saved)


def test_cv_results_with_params_alone_keep_no_secret():
    table = cv_results("kernel", ["rbf", "hunter2"]).drop(columns="param_kernel")
    assert set(rd.leaderboard(table, n_draws=39, rng=0).table.index) == {"kernel=rbf", "kernel=<str 1>"}


@pytest.mark.slow
def test_a_model_that_changes_folder_moves_no_output_and_saves_no_folder():
    here = Path.cwd()
    Path("other").mkdir()
    Path("other/out.csv").write_text("mine")
    Path("private/m.py").write_text(f"import os\nos.remove('private/rows.csv')\nos.chdir('other')\n{MODEL}")
    Path("private/n.py").write_text(MODEL)
    outputs = ["--csv", "out.csv", "--html", "out.html", "--checkpoint", "out.ck", "--overwrite"]
    saved = search("--model", "private/m.py:model", "--model", "private/n.py:model", *outputs)
    assert {path.name: path.read_text() for path in (here / "other").iterdir()} == {"out.csv": "mine"}
    assert {path.name for path in here.glob("out.*")} == {"out.csv", "out.html", "out.ck"}
    assert "private" not in saved


def test_a_table_written_among_the_models_is_passed_over_and_replaced():
    Path("runs").mkdir()
    for name, scores in zip("abc", np.random.default_rng(0).integers(2, size=(3, 40)), strict=True):
        pd.DataFrame({"id": [f"q{at}" for at in range(40)], "score": scores}).to_csv(
            f"runs/{name}.csv", index=False
        )
    first, again = (run("leaderboard", "runs", "--json", "--csv", "runs/board.csv", *QUICK) for _ in range(2))
    assert (first.exit_code, again.exit_code) == (0, 0)
    assert json.loads(first.stdout)["table"] == json.loads(again.stdout)["table"]
    assert_names(note_of(json.loads(again.stdout), "other_files"), "'board.csv'")


def test_a_sweep_saves_as_a_number_only_what_it_read_as_one():
    Path("m.py").write_text(MODEL)
    saved = json.loads(search("--model", "m.py:model", "--sweep", "constant=00123456789,7,none"))
    assert "constant=<str>,7,none" in saved["command"]


def test_a_result_does_not_replace_the_one_that_it_was_made_from():
    rd.complexity(rd.Thresholds([1, 2, 3])).save("a.json")
    limit = rd.bound(rd.load("a.json"), train_error=0.1)
    with refused("bad_file", option("overwrite", True)):
        limit.save("a.json")
    assert rd.load("a.json").question == "complexity"
    limit.save("a.json", overwrite=True)
    limit.save("a.json")
    assert rd.load("a.json").question == "bound"


@pytest.mark.slow
def test_standard_output_is_not_added_to_an_input():
    before = (path := Path("private/rows.csv")).read_bytes()
    with path.open("ab") as file:
        words = [sys.executable, "-m", "rademacher", "audit", path, "--json"]
        outcome = subprocess.run(words, stdout=file, stderr=subprocess.PIPE, text=True, check=False)
    assert (outcome.returncode, path.read_bytes()) == (2, before)
    assert_names(outcome.stderr, "Error", "input")


COVER = ["--title", "Sign-off", "--author", "Model risk", "--remarks", "Second round"]


def test_every_command_that_writes_a_report_takes_its_cover():
    for command in main.commands.values():
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {flag in flags for flag in COVER[::2]} == {"--html" in flags}


def test_the_cover_reaches_the_report_and_not_the_result():
    line = ["leaderboard", "private/rows.csv", "--y", "y", "--scoring", "auc", *QUICK, "--json"]
    outcome = run(*line, *COVER)
    assert outcome.exit_code == 2
    assert_names(outcome.stderr, "--title", "--html")
    assert run(*line, *COVER, "--html", "signed.html").stdout == run(*line).stdout
    assert all(words in Path("signed.html").read_text(encoding="utf-8") for words in COVER[1::2])
