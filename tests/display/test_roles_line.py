"""The line that says which column was taken for what."""

import numpy as np
import pandas as pd
import pytest
from logs import written
from support import assert_names, codes, refused, run

import rademacher as rd

RNG = np.random.default_rng(0)
LONG = pd.DataFrame(
    {"id": [f"q{at}" for at in range(40)] * 2, "model": np.repeat(["a", "b"], 40), "bleu": RNG.random(80)}
).assign(remark="fine")


def line_of(text):
    (line,) = [line for line in text.splitlines() if line.startswith("Roles: ")]
    return line


def test_a_frame_its_file_its_saved_result_and_its_report_give_the_same_line(tmp_path):
    board = rd.leaderboard(LONG, rng=0)
    roles = {"item": ("id",), "candidate": ("model",), "score": ("bleu",), "unused": ("remark",)}
    assert board.provenance.roles == roles
    assert_names(line := line_of(str(board)), "'id'", "'model'", "'bleu'", "'remark'")
    assert line_of(run("leaderboard", written(tmp_path / "long.csv", LONG.to_csv(index=False))).stdout) == line
    board.save(tmp_path / "board.json")
    assert line_of(str(rd.load(tmp_path / "board.json"))) == line
    assert line in board._repr_html_().replace("&#39;", "'")
    rd.report(board, path=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8").replace("&#39;", "'")
    assert page.count(line.removeprefix("Roles: ").removesuffix(".")) == 1


def test_the_line_stands_in_for_a_note_that_says_no_more():
    board = rd.leaderboard(LONG, rng=0)
    assert "long_table" in codes(board)
    assert "long table" not in board.to_text(verbose=True)


def test_a_refusal_shows_the_roles():
    measures = pd.concat([LONG.assign(metric="bleu"), LONG.assign(metric="chrf")], ignore_index=True)
    with refused("ambiguous", "item 'id'", "candidate 'model'", "value 'bleu'"):
        rd.leaderboard(measures)


@pytest.mark.parametrize("question", [rd.leaderboard, rd.audit])
def test_many_candidates_are_counted(question):
    table = pd.DataFrame(RNG.normal(0, 0.01, (60, 200))).add_prefix("candidate number ")
    result = question(table.assign(date=pd.date_range("2024-01-01", periods=60)), n_draws=99, rng=0)
    assert_names(line_of(str(result)), "'date'", 200)
