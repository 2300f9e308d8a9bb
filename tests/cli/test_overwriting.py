"""No output replaces an input of its run, or a file that we did not write, unless told to overwrite."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from paths import RUNS, SAMPLES
from results import result
from support import run

import rademacher as rd

pytestmark = pytest.mark.usefixtures("in_a_folder")

QUICK = "--draws 39 --seed 0 --jobs 1"
BOARD = f"leaderboard scores.csv {QUICK}"
FIT = "rows.csv --target y --folds 2 --seed 0 --jobs 1"
MODEL = "from sklearn.linear_model import RidgeClassifier\nmodel = RidgeClassifier()\n"


@pytest.fixture(autouse=True)
def _inputs(in_a_folder):
    rng = np.random.default_rng(0)
    days = pd.bdate_range("2024-01-01", periods=80, name="date")
    pd.DataFrame(rng.normal(0, 0.01, (80, 3)), days, list("abc")).to_csv("returns.csv")
    pd.DataFrame(rng.normal(0, 0.01, (80, 2)), days, ["size", "value"]).to_csv("factors.csv")
    scores = (
        pd.DataFrame(rng.integers(2, size=(40, 3)), columns=list("abc")).rename_axis("id").rename("q{}".format)
    )
    scores.to_csv("scores.csv")
    scores.assign(suite=["maths", "code"] * 20).to_csv("suites.csv")
    pd.DataFrame(rng.normal(size=(40, 2)), columns=["u", "v"]).assign(y=[0, 1] * 20).to_csv(
        "rows.csv", index=False
    )
    Path("runs").mkdir()
    for name, column in scores.items():
        column.rename("score").to_csv(f"runs/{name}.csv")
    Path("model.py").write_text(MODEL)


def every_file():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def succeeds(line):
    outcome = run(*line.split())
    assert outcome.exit_code == 0, outcome.stderr


def is_refused(line, said):
    before = every_file()
    outcome = run(*(line.split() if isinstance(line, str) else line))
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert outcome.stderr.startswith("Error"), "nothing was read or done first"
    assert said in outcome.stderr
    assert every_file() == before


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("leaderboard --csv runs/a.csv runs/b.csv runs/c.csv", "not a table"),  # a shell's --csv runs/*.csv
        ("leaderboard runs --csv runs/b.csv", "an input"),
        ("leaderboard scores.csv --csv ./runs/../scores.csv", "an input"),
        ("audit returns.csv --benchmark factors.csv:size --csv factors.csv", "an input"),
        ("audit returns.csv --factors factors.csv --html=factors.csv", "an input"),
        (f"assess {FIT} --model model.py:model --csv model.py", "an input"),
        (f"assess {FIT} --model ridge --test scores.csv --csv scores.csv", "an input"),
        (f"search {FIT} --model ridge --build model.py:model --csv model.py", "an input"),
        (f"shuffle {FIT} --model model.py:model --checkpoint model.py", "not a rademacher checkpoint"),
        ("demo --html model.py", "not a report"),
        ("verify --html scores.csv", "not a report"),
        (f"{BOARD} --csv out --html ./out", "named twice"),
        (f"{BOARD} --csv out --checkpoint OUT --overwrite", "named twice"),
        (f"{BOARD} --csv absent/out.csv", "no folder"),
        (f"{BOARD} --csv absent/", "a folder"),
        (f"{BOARD} --csv runs --overwrite", "a folder"),
        (f"{BOARD} --csv {'x' * 300}", "Cannot write"),
    ],
)
def test_a_command_refuses_before_its_work(line, said):
    is_refused(line, said)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_our_own_table_is_kept_when_it_is_an_input_by_any_name(link):
    succeeds(f"{BOARD} --csv table.csv")
    link("table.csv", "link.csv")
    is_refused("leaderboard link.csv --csv table.csv", "an input")
    is_refused("leaderboard table.csv --csv link.csv", "an input")
    link(Path("runs/a.csv").absolute(), "model.csv")
    is_refused("leaderboard runs --csv model.csv", "an input")


@pytest.mark.parametrize("line", ["cat page.html", "cat --from=page.html", "sh -c 'cat <page.html; echo 1'"])
def test_a_file_that_a_pipeline_names_is_an_input(line):
    rd.report(result("bound"), path="page.html")
    is_refused(["shuffle", "rows.csv", "--target", "y", "--command", line, "--html", "page.html"], "an input")


def test_a_report_keeps_the_results_that_it_is_made_from():
    result("bound").save("limit.json")
    is_refused("report limit.json --html limit.json", "an input")


@pytest.mark.slow
def test_redirected_input_and_output_are_kept():
    succeeds(f"{BOARD} --csv table.csv")
    before, command = every_file(), [sys.executable, "-m", "rademacher", "leaderboard"]
    with Path("table.csv").open() as table:
        read = subprocess.run(
            [*command, "-", "--csv", "table.csv"], stdin=table, capture_output=True, check=False
        )
    with Path("table.csv").open("a") as table:
        line = [*command, "scores.csv", "--csv", "table.csv"]
        written = subprocess.run(line, stdout=table, stderr=subprocess.PIPE, check=False)
    assert (read.returncode, written.returncode, every_file()) == (2, 2, before)
    assert b"an input" in read.stderr
    assert b"standard output" in written.stderr


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "line",
    [
        f"{BOARD} --baseline a",
        f"leaderboard suites.csv --benchmarks suite {QUICK}",
        f"audit returns.csv --metric mean --factors factors.csv {QUICK}",
        f"audit returns.csv {QUICK}",
        f"assess {FIT} --draws 2 --model ridge --sweep alpha=1,2 --scoring accuracy --holdout 0.3",
        f"search {FIT} --draws 39 --model ridge --sweep alpha=1,2",
    ],
)
def test_a_second_run_replaces_the_table_of_the_first(line):
    succeeds(f"{line} --csv table.csv")
    first = Path("table.csv").stat().st_ino
    succeeds(f"{line} --csv table.csv")
    assert Path("table.csv").stat().st_ino != first


@pytest.mark.slow
def test_outputs_may_lie_beside_the_logs_that_are_read():
    shutil.copytree(RUNS / "inspect", "logs")
    for _ in range(2):
        succeeds(
            f"leaderboard logs --score match {QUICK} --csv logs/t.csv --html logs/r.html --checkpoint logs/c"
        )


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + b"checked by Ann\r\n",
        lambda text: text.replace(b"\r\n", b",1.5\r\n").replace(b",1.5", b",cost", 1),
        lambda text: text.replace(b"True", b"TRUE"),  # as a spreadsheet saves it
        lambda text: text.replace(b"\r\n", b"\n"),  # as pandas does
        lambda text: text.replace(b"True", b"ask Ann", 1),
        lambda _: b"name,score\r\nAnn,0.5\r\n",
    ],
)
def test_an_edited_table_or_a_look_alike_is_kept_until_overwrite_is_given(edit):
    succeeds(f"{BOARD} --csv table.csv")
    ours = (path := Path("table.csv")).read_bytes()
    path.write_bytes(edit(ours))
    is_refused(f"{BOARD} --csv table.csv", "--overwrite")
    succeeds(f"{BOARD} --csv table.csv --overwrite")
    assert path.read_bytes() == ours


def test_overwrite_lets_an_input_be_replaced_but_never_by_a_checkpoint():
    before = every_file()
    assert run(*f"{BOARD} --checkpoint scores.csv --overwrite".split()).exit_code == 2
    assert every_file() == before
    succeeds(f"{BOARD} --csv scores.csv --overwrite")
    assert Path("scores.csv").read_text().startswith("name,score")


def save(path, **options):
    result("bound").save(path, **options)


def report(path, **options):
    rd.report(result("bound"), path=path, **options)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("write", "edit"),
    [
        (save, lambda _: Path("scores.csv").read_text()),
        (save, lambda text: json.dumps(json.loads(text) | {"approved": True})),
        (save, lambda text: text + text),
        (save, lambda _: '{"format": 1, "question": "bound"}'),
        (report, lambda _: "<!doctype html>\n<title>My notes on · rademacher</title>"),
        (report, lambda text: text.replace("</header>", "<p>Approved</p></header>")),
        (report, lambda _: json.dumps(result("bound").to_dict())),
    ],
)
def test_python_replaces_its_own_file_and_no_other(write, edit):
    (path := Path("out")).touch()  # as mktemp leaves it
    write(path)
    write(path)
    ours = path.read_text(encoding="utf-8")
    path.write_text(edit(ours), encoding="utf-8")
    before = every_file()
    with pytest.raises(rd.InputError) as refusal:
        write(path)
    assert (refusal.value.code, refusal.value.option, every_file()) == ("bad_file", "overwrite", before)
    write(path, overwrite=True)
    assert path.read_text(encoding="utf-8") == ours


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_a_result_saved_by_a_release_is_ours(sample):
    stored = rd.load(sample)
    replace(stored, notes=()).save(shutil.copy(sample, "out.json"))
    assert rd.load("out.json").notes == ()


def test_a_report_and_a_table_written_by_a_release_are_ours():
    shutil.copy(SAMPLES / "report-0.1.0.html", "page.html")
    shutil.copy(SAMPLES / "table-0.1.0.csv", "table.csv")
    succeeds(f"{BOARD} --html page.html --csv table.csv")


def test_a_link_is_written_through_and_a_device_is_not_replaced():
    rd.complexity(rd.Thresholds([1, 2, 3])).save("first.json")
    Path("latest.json").symlink_to("first.json")
    result("exact").save("latest.json")
    assert Path("latest.json").is_symlink()
    assert rd.load("first.json").to_dict() == result("exact").to_dict()
    save(os.devnull)
    assert Path(os.devnull).is_char_device()
