"""What a leaderboard's printout says, and what it leaves unsaid."""

from dataclasses import replace

import numpy as np
import pytest
from paths import RUNS
from support import answer, run

import rademacher as rd
from tests.questions.leaderboard.test_statistics import RIGHT as THREE_MODELS

RIGHT = np.random.default_rng(0).random((120, 3)) < [0.9, 0.8, 0.5]


def flat(text):
    return " ".join(text.split())


def test_the_score_that_was_read_from_logs_is_named_once_and_kept_in_the_result():
    words = "leaderboard", RUNS / "lm_eval", "--task", "pick_sum", "--score", "acc"
    said = "the score 'acc' on 'pick_sum'"
    assert flat(run(*words).stderr).count(said) == 1
    assert any(said in note["message"] for note in answer(*words)["notes"])


@pytest.mark.parametrize(
    ("score", "optimism", "shown"),
    [
        (0.9643, 0.0003335, "0.0003"),
        (-0.9643, 1e-9, "0.0000"),
        (0.9643, 0.03541, "0.0354"),
        (0.0009643, 0.00003335, "0.00003335"),
    ],
)
def test_the_optimism_is_as_precise_as_the_score(score, optimism, shown):
    board = replace(rd.leaderboard(RIGHT, rng=0), score=score, optimism=optimism)
    assert f"Optimism {shown} estimate" in flat(str(board))


def test_a_lone_model_has_an_interval_and_no_talk_of_rivals():
    text = flat(rd.leaderboard(RIGHT[:, :1], rng=0).to_text(verbose=True))
    assert "The interval holds with 95% confidence" in text
    assert "The certified interval holds at any sample size" in text
    assert [words for words in ("all at once", "tied", "rank", "p-value", "luck") if words in text] == []


def test_the_full_printout_says_which_way_a_p_value_points():
    text = flat(rd.leaderboard(RIGHT, rng=0).to_text(verbose=True))
    assert "A small p-value is evidence that the model is not the best." in text


def test_few_groups_put_the_tied_set_in_doubt_too():
    (note,) = rd.leaderboard(RIGHT, groups=np.arange(120) // 10, rng=0).notes
    assert note.code == "few_groups"
    assert "the verdict are rough" in note.message


@pytest.mark.parametrize(
    ("columns", "baseline", "margin", "said"),
    [
        ("ab", "a", None, "b is better than the baseline a"),
        ("ab", "b", None, "a is worse than the baseline b"),
        ("bc", "b", None, "c is not shown to be better"),
        ("bc", "b", 0.15, "c is no worse"),
        ("bc", "b", 0.001, "It may be worse by more than"),
        ("abc", "b", 0.15, "No model is shown to be better"),
    ],
)
def test_the_verdict_says_how_each_model_stands_to_the_baseline(columns, baseline, margin, said):
    assert said in rd.leaderboard(THREE_MODELS[list(columns)], baseline=baseline, margin=margin, rng=0).verdict
