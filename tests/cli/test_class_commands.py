import gzip
import json
import os
import select
import signal
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from support import answer, assert_names, option, refused, run, run_or_raise

CLEAN = "a,b,c,d\n1,-1,-1,-1\n1,1,-1,-1\n1,1,1,-1\n"


def test_a_matrix():
    fields = answer("complexity", "-", text=CLEAN)
    assert (fields["format"], fields["fraction"], fields["exact"], fields["n"]) == (1, "2/3", True, 3)
    assert fields["patterns"][4] == {"name": "-++", "winner": "b", "score": 3}
    assert "0.6667 = 2/3" in run("complexity", "-", text=CLEAN).stdout


def test_thresholds_on_a_chosen_column():
    text, args = "x,y\n1,5\n2,5\n3,5\n", ("complexity", "-", "--class", "thresholds", "--column", "X")
    assert answer(*args, text=text)["fraction"] == "2/3"
    assert answer(*args, "--two-sided", text=text)["fraction"] == "5/6"


def test_stumps_with_a_target(tmp_path):
    load_breast_cancer(as_frame=True).frame.to_csv(path := tmp_path / "cancer.csv")
    args = ("complexity", path, "--class", "stumps", "--target", "Target", "--seed", 1)
    fields = answer(*args)
    assert fields["hypotheses"] == "stumps on 30 features"
    assert (fields["stump"]["feature"], fields["stump"]["n_errors"]) == ("worst radius", 44)
    assert fields["bound"]["certified"]
    assert fields["bound"]["value"] < fields["bound"]["textbook"] == pytest.approx(0.371, abs=0.001)
    assert answer(*args, "--jobs", 1) == fields
    assert_names(run(*args).stdout, f"{np.ceil(1e4 * fields['bound']['value']) / 1e4:.4f}", "certified")


def test_bound():
    fields = answer("bound", "--noise-accuracy", 0.71, "--train-error", 0.05, "--n", 2000, "--goal", 0.3)
    assert fields["value"] == pytest.approx(0.561, abs=5e-4)
    assert fields["rows_needed"] == {"goal": 0.3, "fixed": None, "projected": 8360}
    listed = answer("bound", "-", "--train-error", 0, "--method", "u1", text=CLEAN)
    assert listed["value"] == pytest.approx(1 - (0.05 / 4) ** (1 / 3))
    assert listed["certified"]


@pytest.mark.slow
def test_verify_exits_1_on_a_fault():
    assert answer("verify")["passed"]
    tampered = run("verify", "--tamper", "mean")
    assert tampered.exit_code == 1
    assert "FAILED" in tampered.stdout


@pytest.mark.slow
def test_demo_certifies_the_stumps_alone():
    lines = {line.split()[0]: line for line in run("demo").stdout.splitlines() if line.strip()}
    assert lines["stumps"].endswith("certified")
    assert lines["logistic"].endswith("estimate")
    assert lines["boosted"].endswith("estimate, vacuous")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        "\n" + CLEAN.replace("\n", "\n\n") + ",,,\n",
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "My table,,,\n" + CLEAN + "Total,1,-1,-3\n",
        CLEAN.replace("1", "1,0").replace(",-", ";-").replace("0,", "0;").replace("a,b,c,d", "a;b;c;d"),
        CLEAN.partition("\n")[2],
        CLEAN.replace("a,b,c,d", "0,1,2,3"),
        ",a,b,c,d\n0,1,-1,-1,-1\n1,1,1,-1,-1\n2,1,1,1,-1\n",
        "task,a,b,c,d\nt/0,1,-1,-1,-1\nt/1,1,1,-1,-1\nt/2,1,1,1,-1\n",
    ],
)
def test_other_ways_of_saving_the_same_table(data):
    assert (
        answer("complexity", "-", text=data)["input_hash"]
        == answer("complexity", "-", text=CLEAN)["input_hash"]
    )


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        ("", refused("too_little_data", "empty")),
        ("a,b\n", refused("too_little_data", "rows")),
        (bytes(range(256)), refused("bad_file", "text")),
        ("a,b\n1,2\n\n3,\n", refused("bad_value", "line 4, column 'b'")),
        ("a,b\n1,2\n3,inf\n", refused("bad_value", "line 3, column 'b'", "'inf'")),
        ("a,b\n1,2\nx,4\n", refused("bad_value", "line 3, column 'a'", "'x'")),
        ("a;b\n1,500;2\n2,500;4\n", refused("ambiguous", "line 2, column 'a'", "'1,500'")),
        ("a,b\n1,2\n3,4,5\n", refused("bad_shape", "line 3")),
        ("a,b\n0,1,2\n1,4,5\n", refused("ambiguous", "line 2", 3)),
        ("a,a\n1,2\n", refused("ambiguous", "'a'")),
        ("0,1\n1,0\n", refused("ambiguous", option("header", True), option("header", False))),
        ("date,a\n01/02/2024,1\n01/03/2024,0\n", refused("ambiguous", option("dates", "day-first"))),
    ],
)
def test_a_bad_file_gets_one_message(data, refusal):
    with refusal:
        run_or_raise("complexity", "-", text=data)
    assert len(run("complexity", "-", text=data).stderr.splitlines()) == 1


@pytest.mark.parametrize(
    "args",
    [
        "complexity missing.csv",
        "complexity - --delta 5",
        "complexity - --target a",
        "complexity - --class stumps --target z",
        "complexity - --method sample --patterns",
        "bound --train-error 0.1",
        "bound --train-error 10 --complexity 0.1 --n 9",
    ],
)
def test_bad_flags_exit_2(args):
    result = run(*args.split(), text=CLEAN)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Error: " in result.stderr


def test_a_run_says_what_it_read():
    text = "Returns\ndate,a,b\n2024-01-03,1,-1\n2024-01-02,1,1\nTotal,2,0\n"
    result = run("complexity", "-", "--json", text=text)
    assert_names(result.stderr, "<stdin>", "2 rows × 2 columns", "2024-01-02", "2024-01-03", "2 lines")
    codes = [note["code"] for note in json.loads(result.stdout)["notes"]]
    assert codes[:3] == ["rows_above", "summary_row", "sorted_by_date"]


def test_reading_flags_reach_the_reader():
    text = "x\nk;who;v\n01/02/2024;a;1,000\n01/02/2024;b;-999\n"
    flags = "--skip 1 --header --long k who v --dates day-first --decimal comma --not-na -999 --max-cells 9"
    result = run("complexity", "-", *flags.split(), text=text)
    assert "1 row × 2 columns, 2024-02-01" in result.stderr
    assert answer("complexity", "-", *flags.split(), text=text)["value"] == (1 + 999) / 2


def test_stumps_take_a_panel():
    text = "date,firm,x,y\n2024-01-01,a,1,up\n2024-01-01,b,2,up\n2024-01-02,a,3,down\n2024-01-02,b,4,down\n"
    fields = answer("complexity", "-", "--class", "stumps", "--target", "y", text=text)
    assert (fields["n"], fields["stump"]["feature"], fields["stump"]["n_errors"]) == (4, "x", 0)


def test_names_stay_text():
    output = run("complexity", "-", text="[/bold],\x1b[31mred\n1,-1\n-1,1\n").stdout
    assert "[/bold]" in output
    assert "\\x1b[31mred" in output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.slow
def test_a_long_run_shows_a_bar_and_stops_on_ctrl_c(tmp_path, jobs):
    np.savetxt(path := tmp_path / "signs.csv", np.random.default_rng(0).choice([-1, 1], (45, 500)), "%d", ",")
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "rademacher", "complexity", path, "--method", "exact", "--jobs", jobs],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    )
    try:
        shown = b""
        while b"Fitting noise" not in shown:
            assert select.select([screen], [], [], 120)[0], shown
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130  # the whole job would take an hour
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)
