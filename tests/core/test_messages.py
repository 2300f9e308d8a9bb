"""Errors and notes carry their facts as data, and each front end spells an option in its own way."""

import ast
import inspect
import pickle
import re
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from paths import ROOT
from results import LABELS, TREE, X
from support import answer, run

import rademacher as rd
from rademacher._cli import main
from rademacher._core.messages import ErrorCode, Mention, option
from rademacher._explorer import spelling
from rademacher._questions.catalogue import as_flag, questions

PACKAGE = Path(rd.__file__).parent
AMBIGUOUS = "date,a\n01/02/2024,1\n01/03/2024,2\n"


@cache
def every_call():
    return [
        (path.relative_to(PACKAGE), node)
        for path in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
    ]


def calls(*names):
    return [(path, call) for path, call in every_call() if getattr(call.func, "id", None) in names]


def test_one_error_in_three_front_ends(read):
    with pytest.raises(rd.InputError, match=r"Give dates='day-first' or dates='month-first'\.$") as refusal:
        read(AMBIGUOUS)
    error = refusal.value
    assert (error.code, error.option, error.severity) == ("ambiguous", "dates", "error")
    assert run("audit", "-", text=AMBIGUOUS).stderr.endswith("Give --dates day-first or --dates month-first.\n")
    assert spelling.spelt(error).endswith("Give --dates day-first or --dates month-first.")


def test_a_keyword_becomes_its_own_flag_or_field():
    with pytest.raises(rd.InputError, match=r"^`n_draws` must be") as refusal:
        rd.complexity(np.eye(3), n_draws=0)
    assert spelling.spelt(refusal.value).startswith("“Draws” must be")
    assert "Error: --draws must be" in run("complexity", "-", "--draws", 0, text="a,b\n1,0\n0,1\n").stderr
    assert as_flag(Mention("levels", False)) == "--no-levels"
    assert spelling.as_field(Mention("n_jobs", 9)) == "--jobs 9 on the command line"


def test_a_users_text_is_never_taken_for_an_option(read):
    data = "a,`skip` --dates {x}\n1,2\n3,it's\n"
    with pytest.raises(rd.InputError, match=r"""'`skip` --dates {x}' is "it's".* na="it's","""):
        read(data)
    said = run("audit", "-", text=data).stderr
    assert "column '`skip` --dates {x}'" in said
    assert """--na 'it'"'"'s',""" in said


def test_a_note_is_spelt_for_whoever_asked():
    frame = pd.DataFrame(X, columns=list("abcd")).assign(y=LABELS)
    fields = answer(
        "assess",
        "-",
        "--target=y",
        "--model=knn",
        "--model=forest",
        "--draws=1",
        text=frame.to_csv(index=False),
    )
    for notes in (fields["notes"], fields["assessments"]["knn"]["notes"]):
        note = next(note for note in notes if note["code"] == "no_certificate")
        assert (note["option"], note["severity"]) == ("holdout", "info")
        assert "as with --holdout 0.2" in note["message"]
    (note,) = [
        note for note in rd.assess(TREE, X, LABELS, groups=np.arange(60), n_draws=1).notes if note.option
    ]
    assert "as with holdout=0.2" in note.message


def test_an_error_keeps_its_facts_on_its_way_back_from_a_worker():
    error = pickle.loads(pickle.dumps(rd.InputError("Give " + option("n_jobs", 1), code="unavailable")))
    assert (str(error), error.code, error.option) == ("Give n_jobs=1", "unavailable", "n_jobs")
    assert spelling.spelt(error) == "Give --jobs 1 on the command line"


def test_errors_and_notes_can_be_made_from_plain_text():
    assert (str(error := rd.InputError("No.")), error.code, error.option) == ("No.", "bad_input", None)
    note = rd.bound(0.9, train_error=0, n=10).notes[0]
    assert note == rd.Note(note.code, note.message) == rd.Note(**asdict(note))


def test_a_result_saved_without_severities_claims_none():
    notes = rd.load(ROOT / "tests/samples/shuffle_test-failed-draws-format-1.json").notes
    assert {(note.severity, note.option) for note in notes} == {(None, None)}


def test_an_option_cannot_be_flattened_by_accident():
    with pytest.raises(TypeError, match="Join a Phrase"):
        f"Give {option('skip')}"


def test_every_error_has_a_code_and_every_note_a_severity():
    assert [(path, call.lineno) for path, call in calls("InputError") if not call.keywords] == []
    assert {path.name for path, _ in calls("Note")} == {"messages.py", "record.py"}


def test_every_code_of_an_error_is_in_the_manual():
    assert [code for code in get_args(ErrorCode) if not re.search(rf"\b{code}\b", rd.InputError.__doc__)] == []


def test_every_option_that_is_offered_exists():
    named = {
        call.args[0].value
        for _, call in calls("option", "either", "see")
        if isinstance(call.args[0], ast.Constant)
    }
    public = filter(callable, (getattr(rd, name) for name in rd.__all__))
    keywords = {name for thing in public for name in inspect.signature(thing).parameters}
    flags = {flag for command in main.commands.values() for given in command.params for flag in given.opts}
    declared = {option.name for question in questions().values() for option in question.options}
    assert named <= keywords | declared
    assert {name for name in named if as_flag(Mention(name)) not in flags} == set()


def test_no_flag_is_written_into_the_library():
    for path, call in calls("InputError", "info", "doubt", "refuse", "fault"):
        if path.parts[0] not in ("_cli", "_explorer"):
            assert " --" not in ast.unparse(call), path
