"""The positive class is never guessed, and a label has one spelling, in files and frames alike."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support import answer, option, refused, run

import rademacher as rd
from rademacher._core.labels import as_codes, near_twins, one_spelling, positive_class

RNG = np.random.default_rng(0)
BAD = RNG.random(300) < 0.3
RISKS = pd.DataFrame({"strong": BAD + RNG.normal(0, 0.7, 300), "weak": BAD + RNG.normal(0, 3, 300)})
CHANCES = 1 / (1 + np.exp(1 - 2 * RISKS))
CALLS = {"strong": BAD ^ (RNG.random(300) < 0.05), "weak": BAD ^ (RNG.random(300) < 0.25)}
COMPOSED, DECOMPOSED = "caf\u00e9", unicodedata.normalize("NFD", "caf\u00e9")
QUICK = {"n_draws": 99, "rng": 0}


def saved(frame, folder):
    """The start of a command on this table."""
    frame.to_csv(path := folder / "table.csv", index=False)
    return "leaderboard", path, "--y", "truth", "--groups", "topic", "--draws", 99


@pytest.mark.parametrize(
    ("negative", "positive"),
    [(0, 1), (-1, 1), (0.0, 1.0), (False, True), ("0", "1"), ("-1", "+1"), ("FALSE", "true"), ("no", "Yes")],
)
def test_labels_that_settle_the_positive_class(negative, positive):
    board = rd.leaderboard(RISKS, y=np.where(BAD, positive, negative), scoring="roc_auc", **QUICK)
    assert board.score == pytest.approx(metrics.roc_auc_score(BAD, RISKS["strong"]))


@pytest.mark.parametrize(("other", "meant"), [("good", "bad"), (2, 1), (1, 2), (-1, 0), ("0", "yes")])
@pytest.mark.parametrize("scoring", ["roc_auc", "average_precision", "log_loss", "brier_score"])
def test_other_labels_are_asked_about(other, meant, scoring):
    y = np.where(BAD, meant, other)
    with pytest.raises(rd.InputError) as caught:
        rd.leaderboard(CHANCES, y=y, scoring=scoring, **QUICK)
    assert (caught.value.code, caught.value.option) == ("ambiguous", "pos_label")
    board = rd.leaderboard(CHANCES, y=y, scoring=scoring, pos_label=meant, **QUICK)
    assert board.score == pytest.approx(rd.leaderboard(CHANCES, y=BAD, scoring=scoring, **QUICK).score)


def test_nothing_is_asked_where_the_answer_does_not_turn_on_it():
    y = np.where(BAD, "bad", "good")
    both = {name: np.column_stack([column, 1 - column]) for name, column in CHANCES.items()}
    assert rd.leaderboard(both, y=y, scoring="roc_auc", **QUICK).best == "strong"
    calls = {name: np.where(call, "bad", "good") for name, call in CALLS.items()}
    assert rd.leaderboard(calls, y=y, scoring="balanced_accuracy", **QUICK).best == "strong"
    with refused("ambiguous", option("pos_label")):
        rd.leaderboard(both, y=y, scoring="average_precision", **QUICK)


def test_a_flag_names_the_positive_class_as_text():
    assert positive_class("f1", "2", [1, 2]) == 2
    assert positive_class("f1", "false", [0.0, 1.0]) == 0
    assert positive_class("f1", "a", ["A", "a"]) == "a"
    assert positive_class("f1", DECOMPOSED, [COMPOSED, "tea"]) == COMPOSED


@pytest.mark.parametrize(
    "slip",
    [
        *("Yes", "yes.", "yes!", "yes,", "yes?", "yes…", "yes。", "yes)", "yes*", "yes'", ".yes", "- yes"),
        *('"yes"', "'yes'", "**yes**", "(yes).", " yes", "yes\u00a0", "y es", "yes\n", "\uff59es"),
        *("yes\u200b", "\ufeffyes", "y\u00ades", "yes\u200e.", "yes\ufe0f", "yes\x00"),
    ],
)
def test_a_slip_is_seen(slip):
    assert near_twins(["yes", "no", slip]) == (slip, "yes")


def test_slips_in_longer_labels_are_seen():
    for pair in ("<=50K", "<=50K."), ("<=50K", "<= 50K"), ("not spam", "not_spam"), ("A-", "A−"), ("1", "1."):
        assert near_twins(pair)


@pytest.mark.parametrize(
    "labels",
    [
        *(
            "A+ A A- A* A'",
            "BBB+ BBB BBB-",
            "C C++ C#",
            "1.5 15 .15 -15 1-5 1_5 1,5 15% $15",
            "<=50K >50K <50K",
        ),
        *(". , : `` ( ) $ PRP PRP$", "T-1 T1 T+1", "cote côte côté", "👍 👎 👍🏽", "1:2 12 1/2", "कम काम"),
    ],
)
def test_classes_that_really_differ_are_read(labels):
    y = np.resize(np.array(labels.split(), object), 60)
    board = rd.leaderboard({"a": y, "b": np.roll(y, 1)}, y=y, scoring="accuracy", **QUICK)
    assert board.table["score"].tolist() == [1, 0]


@pytest.mark.parametrize("where", ["truth", "strong", "topic"])
def test_a_slip_is_refused_in_a_file_and_a_frame(where, tmp_path):
    frame = pd.DataFrame({"truth": BAD, **CALLS}).map({True: "yes", False: "no"}.get)
    frame["topic"] = [f"topic {row % 30}" for row in range(300)]
    frame.loc[7, where] += "."
    with refused("ambiguous", "row 7"):
        rd.leaderboard(frame, y="truth", groups="topic", scoring="accuracy", **QUICK)
    assert "line 9" in run(*saved(frame, tmp_path), "--scoring", "accuracy").stderr


def test_two_unicode_forms_are_one_label(tmp_path):
    forms = np.resize([COMPOSED, DECOMPOSED, COMPOSED], 300)
    frame = pd.DataFrame(
        {
            "truth": np.where(BAD, "tea", forms),
            "strong": np.where(CALLS["strong"], "tea", DECOMPOSED),
            "weak": np.where(CALLS["weak"], "tea", COMPOSED),
            "topic": [f"{forms[row // 30]} {row % 30}" for row in range(300)],
        }
    )
    expected = metrics.f1_score(~BAD, ~CALLS["strong"])
    board = rd.leaderboard(frame, y="truth", groups="topic", scoring="f1", pos_label=DECOMPOSED, **QUICK)
    assert (board.best, board.score, board.n_groups) == ("strong", pytest.approx(expected), 30)
    read = answer(*saved(frame, tmp_path), "--scoring", "f1", "--pos-label", COMPOSED)
    assert (read["best"], read["score"], read["n_groups"]) == ("strong", pytest.approx(expected), 30)


def test_a_label_keeps_the_form_that_a_fitted_model_knows():
    assert as_codes([DECOMPOSED, "tea"], "label")[1] == [DECOMPOSED, "tea"]
    assert list(one_spelling([COMPOSED, "tea"], "label", like=[DECOMPOSED])) == [DECOMPOSED, "tea"]
    series = one_spelling(pd.Series([COMPOSED, DECOMPOSED], [5, 3], dtype="category"), "label")
    assert series.to_dict() == {5: COMPOSED, 3: COMPOSED}
    with refused("ambiguous", "'tea.'", "'tea'"):
        one_spelling(["tea."], "label", like=["tea"])


def test_a_file_may_vouch_for_labels_that_look_alike(tmp_path):
    frame = (
        pd.DataFrame({"truth": BAD, **CALLS}).map({True: "A", False: "a"}.get).assign(topic=np.arange(300) // 5)
    )
    assert "--text truth" in " ".join(run(*saved(frame, tmp_path), "--scoring", "accuracy").stderr.split())
    found = answer(*saved(frame, tmp_path), "--scoring", "accuracy", "--text", "truth")
    assert found["score"] == pytest.approx(np.mean(CALLS["strong"] == BAD))


@pytest.mark.parametrize(
    ("truth", "columns"),
    [
        (BAD * 1.0, [1, 0]),
        (BAD, [1, 0]),
        (BAD * 1, ["prob1", "prob0"]),
        (np.where(BAD, "yes", "no"), ["Yes", "No"]),
        (np.where(BAD, "yes", "no"), ["p_yes", "p_no"]),
    ],
)
def test_columns_of_probabilities_go_by_their_names(truth, columns):
    models = {
        name: pd.DataFrame(np.c_[chance, 1 - chance], columns=columns) for name, chance in CHANCES.items()
    }
    board = rd.leaderboard(models, y=truth, scoring="roc_auc", **QUICK)
    assert board.score == pytest.approx(metrics.roc_auc_score(BAD, CHANCES["strong"]))


def test_columns_that_name_no_class_are_refused():
    models = {name: pd.DataFrame({"risk": chance, "safety": 1 - chance}) for name, chance in CHANCES.items()}
    with refused("ambiguous", "'risk'", "'safety'"):
        rd.leaderboard(models, y=BAD, scoring="roc_auc", **QUICK)


def test_an_item_in_two_unicode_forms_is_one_item():
    items = [f"{spelling} {at}" for spelling in (COMPOSED, DECOMPOSED) for at in range(150)]
    assert rd.leaderboard(RISKS.set_axis(items), **QUICK).n == 150
