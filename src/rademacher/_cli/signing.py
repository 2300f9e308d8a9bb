"""The command line that repeats a result. What is saved of it has no folder, and nothing meant for a model."""

import os
import shlex
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import TypeVar

import click
from click.core import ParameterSource

from rademacher._cli.destinations import INPUT, each, is_on_disk, words_of
from rademacher._cli.sweeps import swept_value
from rademacher._core.phrases import Unsaved, joined, path_text, saved
from rademacher._questions.catalogue import as_flag
from rademacher._results.result import Result

_Result = TypeVar("_Result", bound=Result)
_NO_EFFECT = ("n_jobs", "checkpoint")  # on the result


def signed(result: _Result) -> _Result:
    """With the command that would repeat it and the file that it read, and with flags in its notes."""
    context = click.get_current_context()
    values = context.params | {"rng": getattr(result, "seed", None)}
    words = ["rademacher", str(context.command.name), *map(without_folders, each(values.get("file")))]
    for flag in context.command.params:
        if (option := getattr(flag, "declared", None)) and option.name not in _NO_EFFECT:
            is_typed = context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE
            if (is_typed or option.name == "rng") and values[option.name] is not None:
                words += option.flag_words(values[option.name], partial(_marked, flag, result))
    provenance = result.provenance
    if provenance.source is None and isinstance(path := values.get("file"), str):
        provenance = replace(provenance, source="standard input" if path == "-" else path_text(path))
    command = joined((Unsaved(shlex.quote(str(word)), shlex.quote(saved(word))) for word in words), " ")
    return replace(result._spelt(as_flag), command=command, provenance=provenance)


def _marked(parameter: click.Parameter, result: Result, value: object) -> str:
    text = str(value)
    if parameter.type is INPUT:
        return without_folders(text)
    if parameter.name == "sweep":
        return _swept(text, result)
    if parameter.name == "command":
        program, *arguments = words_of(text, on_windows=os.name == "nt")
        return Unsaved(text, PurePath(program).name + " …" * bool(arguments))
    return text


def without_folders(text: str) -> str:
    """PATH or PATH:PART. Anything else, such as a column named P/E, stays as it is."""
    path, colon, part = text.rpartition(":")
    if is_on_disk(text):
        return path_text(text)
    return path_text(path) + colon + part if is_on_disk(path) else text


def _swept(text: str, result: Result) -> str:
    """A word is saved only if it names a candidate, which took the model's declared choices into account."""
    setting, _, values = text.partition("=")
    names = getattr(result, "table").index  # noqa: B009
    named = {part.partition("=")[2] for name in names for part in name.split(", ")}
    words = [word if word.strip() in named or _is_literal(word) else "<str>" for word in values.split(",")]
    return Unsaved(text, f"{setting}={','.join(words)}")


def _is_literal(word: str) -> bool:
    """A number, a boolean or None."""
    return isinstance(swept_value(word.strip()), int | float | None)
