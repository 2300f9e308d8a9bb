"""Running the command line, and reading a result's notes."""

import inspect
import json

import pytest
from click.testing import CliRunner

from rademacher._cli import main

# Before 8.2, click kept standard error apart only if asked.
_APART = {"mix_stderr": False} if "mix_stderr" in inspect.signature(CliRunner).parameters else {}


def run(*args, text=None):
    return CliRunner(**_APART).invoke(main, list(map(str, args)), input=text, catch_exceptions=False)


def answer(*args, text=None):
    """What the command prints with --json."""
    result = run(*args, "--json", text=text)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


def codes(found):
    """Of the notes on a result, or on a frame from `read_table`."""
    if hasattr(found, "attrs"):
        return [note["code"] for note in found.attrs["notes"]]
    return [note.code for note in found.notes]


def apart_from_options(result):
    """Its fields, without the record of how the call was spelt."""
    fields = result.to_dict()
    del fields["provenance"]["options"]
    return fields
