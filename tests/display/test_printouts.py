"""A printout fits one screen, opens with the verdict, and hides nothing that could change it."""

import logging
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from paths import SAMPLES, SHARED
from results import LABELS, MAKERS, X, result
from rich.cells import cell_len
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from support import answer, refused, run, slow_for

import rademacher as rd
from rademacher._cli import main
from rademacher._core import doubt, info
from rademacher._display.layout import printable
from rademacher._display.view import view_of
from rademacher._questions.file import File

LONG = [f"experiment-{at:03}/" + "long_short-momentum_" * 4 for at in range(300)]
MANY = {"rng": 1, "n_draws": 99}
_rng = np.random.default_rng(0)
RETURNS = pd.DataFrame(_rng.normal(0, 0.01, (120, 300)) + np.linspace(0.008, 0, 300), columns=LONG)
RIGHT = (_rng.random((200, 3)) < [0.9, 0.5, 0.3]).astype(int)
WORDY = "This goes on for long enough to fill several lines of a terminal. " * 4 + "Then give the remedy."


def flat(text):
    return " ".join(str(text).split())


def assert_fits(text):
    lines = str(text).splitlines()
    assert len(lines) <= 30, text
    assert max(map(cell_len, lines)) <= 100, text


def assert_opens_with_the_verdict(shown):
    verdict = str(view_of(shown).verdict(shown))
    assert flat(shown).startswith(flat(printable(verdict)))


@pytest.mark.parametrize("name", MAKERS)
def test_every_result_fits_a_screen_and_has_the_rest_on_request(name):
    shown = result(name)
    assert_fits(shown)
    assert_opens_with_the_verdict(shown)
    whole = shown.to_text(verbose=True)
    assert max(map(cell_len, whole.splitlines())) <= 100
    assert str(shown).endswith("print(result.to_text(verbose=True))") == (whole != str(shown))
    said = [*view_of(shown).assumptions(shown), *(note.message for note in shown.notes)]
    assert [words for words in said if words.isprintable() and flat(words) not in flat(whole)] == []


@pytest.mark.parametrize("name", MAKERS)
def test_each_kind_of_number_has_one_word(name):
    assert not re.search("approximate|simulated|proven", result(name).to_text(verbose=True))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_a_result_saved_earlier_fits_too(path):
    assert_fits(rd.load(path))


@pytest.mark.slow
def test_hundreds_of_long_names_fit_and_stay_whole():
    audit = rd.audit(RETURNS, compare=True, **MANY)
    benchmarks = np.resize([f"benchmark {at}" for at in range(20)], 120)
    board = rd.leaderboard(RETURNS.iloc[:, :60], baseline=LONG[59], margin=0.1, benchmarks=benchmarks, **MANY)
    for shown in (audit, board, rd.leaderboard(RETURNS.iloc[:, :60], **MANY)):
        assert_fits(shown)
        assert shown.best in str(shown)
        whole = shown.to_text(verbose=True)
        assert [name for name in shown.table.index if name not in whole] == []


def test_the_rows_left_out_are_counted_by_how_they_stand():
    audit = rd.audit(RETURNS.set_axis(range(300), axis=1), **MANY)
    n_survivors = len(audit.survivors)
    n_losing = int((audit.table["sharpe"] <= 0).sum())
    others = f"could be luck: {300 - n_survivors - n_losing}; no edge: {n_losing}"
    assert f"… and 291 more (survives: {n_survivors - 9}; {others})." in str(audit)


@pytest.mark.parametrize("n_each", slow_for([1, 3, 5, 8, 25], 25))
def test_however_many_notes_there_are_none_goes_unnamed(n_each):
    doubts = [doubt(f"worry_{at}x", f"worry {at}x. {WORDY}", f"worry {at}x" * (at % 2)) for at in range(n_each)]
    guesses = [info(f"guess_{at}x", f"guess {at}x. {WORDY}") for at in range(n_each)]
    shown = replace(result("audit"), notes=(*guesses, *doubts))
    assert_fits(shown)
    assert [note.code for note in shown.notes if note.code.replace("_", " ") not in flat(shown)] == []
    assert ("whole notes" in str(shown)) == (flat(shown).count(WORDY) < 2 * n_each)


def test_doubts_come_first_and_only_commentary_waits_for_the_verbose_form():
    notes = (
        info("weights_follow_labels", "A remark."),
        info("rows_above", "Skipped."),
        doubt("ragged", "Unsure.", "so"),
    )
    lines = str(replace(result("shuffle_test"), notes=notes)).splitlines()
    assert "Take care: so." in lines[1:3]
    assert lines[-3:-1] == ["Doubt: Unsure.", "Note: Skipped."]
    assert "1 more note" in lines[-1]


def test_a_doubt_keeps_its_place_in_the_verdict_when_saved(tmp_path):
    shown = replace(result("bound"), notes=(doubt("any", "Unsure.", "it is unsure"),))
    shown.save(tmp_path / "saved.json")
    assert "Take care: it is unsure." in str(rd.load(tmp_path / "saved.json"))


def test_a_shortened_note_keeps_its_remedy():
    shown = replace(result("leaderboard"), notes=tuple(doubt(f"c{at}", f"{at} {WORDY}") for at in range(7)))
    assert flat(shown).count("Then give the remedy.") == 7 > flat(shown).count(WORDY)


def test_two_equals_share_the_lead():
    board = rd.leaderboard({"a": RIGHT[:, 0], "b": RIGHT[::-1, 0]}, **MANY)
    assert board.verdict.startswith("No clear winner: a and b share the lead, and either model could be")
    search = rd.audit_search({"a": RidgeClassifier(), "b": RidgeClassifier()}, X, LABELS, **MANY)
    assert "a and b share the lead, and either candidate could be the best." in search.verdict


def test_a_benchmark_names_all_who_lead_it():
    scores = pd.DataFrame({"a": RIGHT[:, 0], "b": RIGHT[:, 0], "c": RIGHT[:, 2]})
    assert re.search(
        r"maths .* a and b ", str(rd.leaderboard(scores, benchmarks=["maths", "code"] * 100, **MANY))
    )


def test_a_sole_winner_is_not_tied():
    models = {"ridge": RidgeClassifier(), "guess": DummyClassifier()}
    for shown in (rd.leaderboard(RIGHT, **MANY), rd.audit_search(models, X, X[:, 0] > 0, **MANY)):
        assert re.search(rf"^  {shown.winner} .* winner$", str(shown), re.MULTILINE)
        assert "tied" not in str(shown)


def test_a_score_is_printed_with_its_name():
    assert "Best accuracy" in str(result("search"))
    assert "The accuracy is 0." in str(result("shuffle_test"))
    assert "The model's own score is 1" in flat(result("failed draws"))
    assert re.search(r"model +roc_auc +gap", str(result("gaps")))
    assert re.search(r"^  Sharpe ratio +\d", str(result("audit")), re.MULTILINE)


def test_a_few_survivors_are_named_in_the_verdict():
    returns = RETURNS.iloc[:, [0, 1, -2, -1]].set_axis(list("abcd"), axis=1)
    assert re.match("2 of 4 strategies survive: (a and b|b and a) beat zero", rd.audit(returns, **MANY).verdict)
    assert rd.audit(returns[["a", "b"]], **MANY).verdict.startswith("Both strategies survive: they beat zero")


def test_a_survivor_below_its_hurdle_is_explained():
    audit = result("audit")
    below = replace(audit, table=audit.table.assign(hurdle=2 * audit.score))
    assert ["below its hurdle" in str(shown) for shown in (audit, below)] == [False, True]


def test_many_better_models_are_counted_and_not_listed():
    scores = pd.DataFrame(RIGHT[:, [0, 0, 0, 0, 2]], columns=list("abcde"))
    assert rd.leaderboard(scores, baseline="e", **MANY).verdict.startswith(
        "4 models are better than the baseline"
    )


def test_verbose_must_be_true_or_false():
    with refused("bad_option", "verbose"):
        result("bound").to_text(verbose="no")


def test_every_command_that_gives_a_result_has_the_verbose_flag():
    lacking = [
        name for name, one in main.commands.items() if not any("--verbose" in p.opts for p in one.params)
    ]
    assert lacking == ["explore"]


def said_by(line, *more):
    outcome = run(*shlex.split(line), *more)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome.stdout + outcome.stderr


@pytest.mark.mostly_slow
@pytest.mark.usefixtures("in_a_folder")
@pytest.mark.parametrize(
    "line",
    [
        "audit messy.csv --compare --draws 99",
        "leaderboard messy.csv --shared-items --draws 99",
        "shuffle rows.csv --target y --model ridge --draws 39",
        "search rows.csv --target y --model ridge --draws 99 --sweep alpha=" + ",".join(map(str, range(1, 19))),
        "assess rows.csv --target y --model ridge --draws 2 --sweep alpha=" + ",".join(map(str, range(1, 19))),
        "complexity rows.csv --class stumps --target y --goal 0.3 --draws 99",
        "bound rows.csv --class stumps --train-error 0.1 --goal 0.3 --draws 99",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_command_fits_a_screen_with_all_that_it_says(line):
    messy = RETURNS.iloc[:, :40].round(5).set_index(pd.bdate_range("2024-01-01", periods=120)[::-1])
    messy.iloc[3, 2] = np.nan
    Path("messy.csv").write_text("Exported by hand\n\n" + messy.assign(remark="fine").to_csv())
    pd.DataFrame(X, columns=LONG[:4]).assign(y=LABELS.astype(int)).to_csv("rows.csv", index=False)
    line += " --seed 1 --jobs 1"
    short, whole = said_by(line), said_by(line, "--verbose")
    assert_fits(short)
    assert short.endswith("add --verbose\n")
    assert "Assumes: " in whole
    assert "Assumes: " not in short
    if "messy" in line:
        assert all(guess in short.lower() for guess in ("above", "oldest first", "unused"))


@pytest.mark.slow
@pytest.mark.usefixtures("in_a_folder")
def test_the_report_line_is_on_the_screen_and_verbose_leaves_the_result_alone():
    RETURNS.iloc[:, :16].set_axis(list("abcdefghijklmnop"), axis=1).to_csv("returns.csv", index=False)
    line = "audit returns.csv --draws 99 --seed 1 --jobs 1"
    assert_fits(said_by(line, "--html"))
    assert answer(*line.split(), "--verbose") == answer(*line.split())


@pytest.mark.usefixtures("in_a_folder")
def test_a_notice_about_the_run_takes_no_room_from_the_answer(monkeypatch):
    RETURNS.iloc[:, :16].set_axis(list("abcdefghijklmnop"), axis=1).to_csv("returns.csv", index=False)
    line, table = ["audit", "returns.csv", "--draws", "99", "--seed", "1", "--jobs", "1"], File.table
    usual = run(*line).stdout

    def after_a_notice(*arguments):
        logging.getLogger("rademacher").warning("Compiling.\n" * 5)
        return table(*arguments)

    monkeypatch.setattr(File, "table", after_a_notice)
    assert run(*line).stdout == usual


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="The real files may not be passed on.")
@pytest.mark.parametrize(
    "line",
    [
        "audit data/49_Industry_Portfolios.CSV --compare",
        "audit data/PredictorLSretWide.csv",
        "leaderboard data/swebench_verified_bash_only.csv --groups-before __",
        "leaderboard runs/inspect",
    ],
)
def test_real_files_fit_a_screen(line, monkeypatch):
    monkeypatch.chdir(SHARED.parent)
    assert_fits(said_by(line, "--seed", 1, "--jobs", 1, "--draws", 199))


def verdict_of(found):
    return str(view_of(found).verdict(found))


def test_a_doubt_that_was_saved_without_its_clause_is_still_named():
    loaded = rd.load(SAMPLES / "audit-severities-format-1.json")
    doubts = [note.code.replace("_", " ") for note in loaded.notes if note.severity == "doubt"]
    assert doubts
    assert all(name in verdict_of(loaded) for name in doubts)


def test_a_search_with_a_failed_candidate_says_so_in_its_verdict():
    assert "1 candidate failed" in verdict_of(result("search"))


def test_models_with_one_limit_share_it_and_a_useless_limit_is_marked():
    models = {"a": RidgeClassifier(), "b": RidgeClassifier(), "guess": DummyClassifier()}
    found = rd.assess(
        models,
        np.c_[np.arange(200) % 10, np.arange(200)],
        np.arange(200) % 10 > 6,
        holdout=0.5,
        scoring="accuracy",
        rng=0,
        n_draws=1,
    )
    assert "a and b share the best limit" in verdict_of(found)
    assert view_of(found).passed(found)["Certified"].count("does not beat a constant guess") == 1


@pytest.mark.slow
def test_a_long_sweep_shows_the_row_that_its_verdict_is_about():
    alphas = {"alpha": [1e9 * (1 + step) for step in range(20)] + [0.5]}
    found = rd.assess(RidgeClassifier(), X, LABELS, sweep=alphas, holdout=0.4, cv=2, rng=1, n_draws=1)
    assert re.search(r"^  alpha=0.5 ", str(found), re.MULTILINE)


def test_ordinary_spaces_and_joiners_are_left_as_they_are():
    assert printable("Zoë\xa0B, 2\u202f%, a\u200cb\x1b\u202e") == "Zoë\xa0B, 2\u202f%, a\u200cb\\x1b\\u202e"


def test_long_names_that_differ_at_the_end_stay_distinct():
    names = ["momentum_" * 20 + f"lookback={days}" for days in (10, 20, 30, 40)]
    returns = pd.DataFrame(X / 50, columns=names).assign(**{names[2]: 0.0})
    assert "lookback=30" in verdict_of(rd.audit(returns, **MANY))


def test_a_losing_strategy_is_not_called_lucky():
    printed = str(rd.audit(pd.DataFrame({"loser": X[:, 0] / 50 - 0.05, "other": X[:, 1] / 50}), **MANY))
    assert re.search(r"loser .* no edge", printed)
