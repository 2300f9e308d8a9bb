"""Running the command line, and checking errors and notes by their codes, options and values."""

import inspect
import json
import re
from unittest.mock import patch

import click
import pytest
from click.testing import CliRunner

from rademacher import InputError, Note
from rademacher._cli import main
from rademacher._core.messages import Mention, words_of

# Before 8.2, click kept standard error apart only if asked.
_APART = {"mix_stderr": False} if "mix_stderr" in inspect.signature(CliRunner).parameters else {}


def run(*args, text=None):
    return CliRunner(**_APART).invoke(main, list(map(str, args)), input=text, catch_exceptions=False)


def answer(*args, text=None):
    """What the command prints with --json."""
    result = run(*args, "--json", text=text)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


def run_or_raise(*args, text=None):
    """As `run`, but a refusal raises the error that was shown, for `refused` to check."""
    errors, invoke = [], click.Group.invoke

    def watched(group, context):
        try:
            return invoke(group, context)
        except (InputError, click.UsageError) as error:
            errors.append(error)
            raise

    with patch.object(click.Group, "invoke", watched):
        result = run(*args, text=text)
    if not errors:
        return result
    assert (result.exit_code, result.stdout, "Error: " in result.stderr) == (2, "", True)
    errors[0].shown = result.stderr
    raise errors[0]


def option(name, value=None):
    """As a fact that a message names: this keyword, with this value or with any."""
    return Mention(name, value)


def unnamed(said, *facts):
    """Those of the facts that an error, a note or a text leaves out.

    A fact is an `option`, or a value: a name, a number or a place such as "line 4".
    """
    options = words_of(said).parts if isinstance(said, InputError | Note) else ()
    options = [part for part in options if isinstance(part, Mention)]
    text = getattr(said, "shown", str(said))

    def is_named(fact):
        if isinstance(fact, Mention):
            return any(fact in (named, Mention(named.name)) for named in options)
        # 3 is not in 13, 0.3 or 3,000.
        whole = rf"(?:(?<!\w)(?<!\d[.,])|(?!\w)){re.escape(str(fact))}(?:(?!\w)(?![.,]\d)|(?<!\w))"
        return re.search(whole, " ".join(text.split())) is not None

    return [fact for fact in facts if not is_named(fact)]


def assert_names(said, *facts):
    assert unnamed(said, *facts) == [], str(said)


class refused:
    """Expects an error with this code, which names each of these facts, and keeps it as `error`.

    The code "usage" stands for click's own errors, which have none.
    """

    def __init__(self, code, *facts):
        self.code, self.facts = code, facts

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        assert error is not None, f"Expected a refusal with the code {self.code}."
        if not isinstance(error, InputError | click.UsageError):
            return False
        self.error = error
        assert getattr(error, "code", "usage") == self.code, str(error)
        assert_names(error, *self.facts)
        return True


def note_of(found, code):
    """The one note with this code, on a result, a command's `answer` or a frame from `read_table`."""
    (note,) = [note for note in _notes(found) if note.code == code]
    return note


def cautions(result):
    """The clauses of its verdict that come from a note, by the note's code."""
    verdict = result["verdict"] if isinstance(result, dict) else result.verdict
    named = [note for note in _notes(result) if note.brief and note.brief in verdict]
    return {note.code: "; ".join(one.brief for one in named if one.code == note.code) for note in named}


def codes(found):
    return [note.code for note in _notes(found)]


def _notes(found):
    fields = found if isinstance(found, dict) else getattr(found, "attrs", None)
    if fields is None:
        return found.notes
    return [Note(note["code"], note["message"], brief=note.get("brief", "")) for note in fields["notes"]]


def slow_for(cases, *slow):
    """Cases of one parameter, with these marked slow."""
    return [pytest.param(case, marks=[pytest.mark.slow] * (case in slow)) for case in cases]


def apart_from_options(result):
    """Its fields, without the record of how the call was spelt and its columns were laid out."""
    fields = result.to_dict()
    del fields["provenance"]["options"], fields["provenance"]["roles"]
    return fields
