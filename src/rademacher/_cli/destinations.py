"""The files that a command will write, checked against each other and its inputs before its work starts.

An input is a data file, a table in a folder that is read, a --model file, a file named in --command, or
redirected standard input, by any link or spelling. Two outputs never share a path, even with --overwrite.
"""

import os
import re
import shlex
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import IO, Any

import click

from rademacher._core import InputError
from rademacher._core.own_files import REPORT, SUMMARY, TABLE
from rademacher._core.writing import expanded, refuse_to_replace
from rademacher._engine import Checkpoint

# The type of a parameter that may name a file to read, as PATH or as PATH:PART.
INPUT = click.types.StringParamType()
_KINDS = {"--html": REPORT, "--csv": TABLE, "--markdown": SUMMARY}
_Identity = tuple[int, int]


def asked(flag: str) -> Any:
    """What a flag of the running command holds, or None if it has no such flag."""
    context = click.get_current_context(silent=True)
    return context and context.params.get(flag)


def anchored(path: str) -> Path:
    """Where a path led when the command started."""
    return Path(_settled().get("folder", ""), expanded(path)).absolute()


def is_on_disk(text: str) -> bool:
    """Or was, when the command started."""
    return text in _settled().get("inputs", ()) or bool(text and os.access(expanded(text), os.F_OK))


def _settled() -> dict[str, Any]:
    context = click.get_current_context(silent=True)
    return context.meta if context else {}


def check(context: click.Context) -> None:
    """Refuses the run if an output would destroy something."""
    outputs = {flag: path for flag in (*_KINDS, "--checkpoint") if (path := asked(flag[2:])) is not None}
    overwrite = asked("overwrite")
    _require_apart(outputs)
    if not overwrite and _is_input(_of_stream(sys.stdout), context):
        raise InputError(
            "Standard output goes to an input of this run. Nothing was added to it. Send it to another file.",
            code="bad_file",
        )
    if "--checkpoint" in outputs:
        Checkpoint(outputs["--checkpoint"])  # which is only ever added to, and refuses any other file
    for flag, path in outputs.items():
        if not overwrite and _is_input(_identity(path), context):
            refuse_to_replace(path, "is an input of this run")
        if flag in _KINDS:
            _KINDS[flag].require_free(path, overwrite=overwrite)
    # A model's file may change the working folder, or remove an input.
    context.meta["folder"] = Path.cwd()
    context.meta["inputs"] = set(filter(is_on_disk, _named_inputs(context)))
    if "--checkpoint" in outputs:
        context.params["checkpoint"] = str(anchored(outputs["--checkpoint"]))


def _require_apart(outputs: dict[str, str]) -> None:
    places: dict[str, object] = {flag: _identity(path) or _future_place(path) for flag, path in outputs.items()}
    places |= {"standard output": _of_stream(sys.stdout), "standard error": _of_stream(sys.stderr)}
    for first, second in combinations(places, 2):
        if first in outputs and places[first] and places[first] == places[second]:
            raise InputError(
                f"{outputs[first]} is named twice, for {first} and for {second}. Give each its own path.",
                code="bad_file",
            )


def _is_input(output: _Identity | None, context: click.Context) -> bool:
    if output is None:
        return False
    named = list(_named_inputs(context))
    if "-" in named and output == _of_stream(sys.stdin):
        return True
    return output in map(_identity, named) or output in map(_identity, _read_in_folders(output, context.params))


def _named_inputs(context: click.Context) -> Iterator[str]:
    for name in (str(parameter.name) for parameter in context.command.params if parameter.type is INPUT):
        for text in each(context.params.get(name)):
            yield from (text, text.rpartition(":")[0])
    if not (line := context.params.get("command")):
        return
    with suppress(ValueError):  # the command will say why its line cannot be split
        for word in words_of(line, on_windows=os.name == "nt"):
            # As in --config=PATH, or in a line for a shell.
            yield from (word, word.partition("=")[2], *re.split(r"""[\s=,;<>|&'"()]+""", word))


def words_of(line: str, *, on_windows: bool) -> list[str]:
    """On Windows a backslash is part of a path."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", "" if on_windows else lexer.escape
    return list(lexer)


def _read_in_folders(output: _Identity, parameters: dict[str, Any]) -> list[str]:
    """A report is never read, nor is our own table, or one that lies beside a harness's logs."""
    folders = [text for text in each(parameters.get("file")) if os.path.isdir(expanded(text))]  # noqa: PTH112
    if not folders:
        return []
    from rademacher._tables.runs.finding import files_within, find_runs
    from rademacher._tables.runs.run import Wanted

    if output not in map(_identity, files_within(folders)):
        return []
    with suppress(InputError):  # they may be backtests, and if not the command will say what is wrong
        return [run.source for run in find_runs(each(parameters["file"]), Wanted())[0]]
    return []


def each(value: Any) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())


def _identity(path: str | os.PathLike[str]) -> _Identity | None:
    """The same through any link or spelling. None unless it is a regular file."""
    try:
        return _if_regular(expanded(path).stat())
    except (OSError, ValueError):
        return None


def _of_stream(stream: IO[Any] | None) -> _Identity | None:
    try:
        return _if_regular(os.fstat(stream.fileno())) if stream else None
    except (OSError, ValueError):
        return None


def _if_regular(status: os.stat_result) -> _Identity | None:
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _future_place(path: str) -> str | None:
    """In any letter case, as some disks ignore it. None for a pipe or a device, which outputs may share."""
    given = expanded(path)
    return None if os.path.exists(given) else os.path.realpath(given).casefold()  # noqa: PTH110
