"""A verdict is a finding and its doubts, and no name or clause inside it can be mistaken for either."""

import json
from dataclasses import replace

import numpy as np
import pytest
from paths import SAMPLES
from results import result

import rademacher as rd
from rademacher._core import doubt
from rademacher._display.view import view_of

SAVED = {path.stem: json.loads(path.read_text()) for path in sorted(SAMPLES.glob("*.json"))}


def verdict(shown):
    return view_of(shown).verdict(shown)


def test_a_name_that_reads_like_a_caution_stays_in_the_finding(tmp_path):
    name = "a Take care: b"
    right = np.random.default_rng(0).random((2, 300)) < [[0.9], [0.3]]
    rd.leaderboard({name: right[0], "other": right[1]}, rng=0).save(tmp_path / "saved.json")
    loaded = rd.load(tmp_path / "saved.json")
    assert (loaded.winner, verdict(loaded).doubts) == (name, ())
    assert str(loaded).startswith(name)


def test_a_doubt_is_named_even_if_the_finding_holds_its_words():
    board = result("leaderboard")
    added = replace(board, notes=(note := doubt("any", "Unsure.", board.best),))
    assert verdict(added).doubts == (note,)
    assert added.verdict == f"{verdict(board).finding} Take care: {board.best}."


def test_two_doubts_with_one_clause_name_it_once():
    notes = doubt("one", "One.", "xyzzy"), doubt("other", "Other.", "xyzzy")
    assert replace(result("audit"), notes=notes).verdict.count("xyzzy") == 1


@pytest.mark.parametrize("name", [name for name, stored in SAVED.items() if "verdict" in stored])
def test_a_saved_verdict_is_shown_whole_and_names_each_doubt_once(name):
    loaded, stored = rd.load(SAMPLES / f"{name}.json"), SAVED[name]
    shown = str(verdict(loaded))
    assert loaded.verdict == stored["verdict"]
    assert all(part in shown for part in stored["verdict"].split(" Take care: "))
    assert [note.code for note in loaded.notes if note.brief and shown.count(note.brief) != 1] == []
