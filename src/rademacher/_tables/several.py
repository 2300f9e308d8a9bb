"""A folder, or several files or frames, each read as it would be alone."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import InputError, calendar, fault, info
from rademacher._core.own_files import REPORT, TABLE
from rademacher._core.phrases import counted, listed, path_text
from rademacher._core.table import Table
from rademacher._tables.intake import as_table, read_file
from rademacher._tables.options import Purpose, Reading, each
from rademacher._tables.runs import plain
from rademacher._tables.runs.finding import each_file
from rademacher._tables.runs.json_stream import start_of

_MORE_TABLES = (".xls", ".xlsm", ".xlsb", ".ods", ".npy", ".arff")
_MAYBE_TABLES = (".txt", ".dat", "")
_SAVED_RESULT = re.compile(r'\s*{\s*"format": \d+,\s*"question"')


@dataclass(frozen=True, eq=False)
class Several(Table):
    """Its own frame is empty, and its notes are about the choice of files."""

    parts: dict[str, Table] = field(default_factory=dict)  # by a short name for each

    @classmethod
    def of(cls, parts: dict[str, Table], source: str, passed_over: Sequence[Path]) -> Table:
        """One table alone stays as it is."""
        others = f"{counted(len(passed_over), 'other file')}: {listed((one.name for one in passed_over), 6)}"
        if not parts:
            raise fault(source, "holds no table to read" + f". It has {others}" * bool(passed_over))
        notes = (info("other_files", f"Passed over {others}."),) * bool(passed_over)
        first = next(iter(parts.values()))
        if len(parts) == 1:
            return replace(first, notes=(*first.notes, *notes))
        n_columns = sum(part.frame.shape[1] for part in parts.values())
        summary = f"{source}: {len(parts):,} files with {counted(n_columns, 'column')} in all."
        is_file = all(part.is_file for part in parts.values())
        no_rows = np.zeros(0, np.intp)
        return cls(pd.DataFrame(), source, notes, no_rows, {}, summary=summary, is_file=is_file, parts=parts)


def read_several(
    paths: Sequence[str], reading: Reading, purpose: Purpose, in_other_roles: Sequence[str] = ()
) -> Table:
    """The files `in_other_roles`, such as a benchmark, are not among them even if they lie in the folder."""
    parts, passed_over = _read_files(paths, reading, purpose, in_other_roles)
    return Several.of(parts, listed(sorted(paths), 3, path_text), passed_over)


def as_several(data: Any, source: str, not_na: object, purpose: Purpose) -> Any:
    """A table, if `data` is a path or holds paths or whole tables. Anything else comes back as it is."""
    reading = Reading(not_na=each(not_na))
    if _is_path(data):
        return read_several([os.fspath(data)], reading, purpose)
    members = list(data.values() if isinstance(data, Mapping) else data) if _is_collection(data) else []
    if not any(_is_whole(one) or (_is_dated_series(one) and not isinstance(data, Mapping)) for one in members):
        return data
    if all(map(_is_path, members)) and not isinstance(data, Mapping):
        return read_several(list(map(os.fspath, members)), reading, purpose)
    parts, passed_over = dict[str, Table](), list[Path]()
    for label, member in _labelled(data):
        if _is_path(member):
            found, others = _read_files([os.fspath(member)], reading, purpose, ())
            parts |= {f"{label}/{name}" if len(found) > 1 else label: one for name, one in found.items()}
            passed_over += others
        else:
            is_unnamed = isinstance(member, pd.Series) and member.name is None
            parts[label] = as_table(member.rename(label) if is_unnamed else member, label, not_na, purpose)
    return Several.of(parts, source, passed_over)


def _is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _is_collection(data: Any) -> bool:
    return isinstance(data, Mapping | list | tuple)


def _is_whole(member: Any) -> bool:
    """As against one row or column of a table."""
    return _is_path(member) or len(getattr(member, "shape", ())) == 2


def _is_dated_series(member: Any) -> bool:
    return isinstance(member, pd.Series) and isinstance(member.index, pd.DatetimeIndex | pd.PeriodIndex)


def _labelled(data: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(data, Mapping):
        return ((f"table {place}", member) for place, member in enumerate(data, 1))
    if len(set(map(str, data))) < len(data):
        raise InputError("Two of the tables have keys that are written alike. Rename one.", code="bad_value")
    return ((str(key), member) for key, member in data.items())


def _read_files(
    paths: Sequence[str], reading: Reading, purpose: Purpose, in_other_roles: Sequence[str]
) -> tuple[dict[str, Table], list[Path]]:
    """The tables by a short name, and the files that are none."""
    tables, passed_over = dict[Path, Table](), list[Path]()
    taken = {os.path.realpath(path) for path in in_other_roles}
    for path, is_named in sorted(each_file(paths)):
        if os.path.realpath(path) in taken:
            continue
        if table := _table_at(path, reading, purpose, is_named=is_named):
            tables[path] = table
        else:
            passed_over.append(path)
    return dict(zip(_short_names(list(tables)), tables.values(), strict=True)), passed_over


def _table_at(path: Path, reading: Reading, purpose: Purpose, *, is_named: bool) -> Table | None:
    """Our own output is none even if it is named, as a shell's * would name it."""
    is_readable = path.is_file() and os.access(path, os.R_OK)
    if is_readable and (TABLE.is_at(path) or REPORT.is_at(path) or _SAVED_RESULT.match(start_of(path))):
        return None
    if is_named or plain.is_table(path) or path.suffix.casefold() in _MORE_TABLES:
        return read_file(str(path), reading, purpose)
    if path.suffix.casefold() in _MAYBE_TABLES:  # or notes, or a printout
        with suppress(InputError):
            table = read_file(str(path), reading, purpose)
            return table if calendar.is_dated(table.labels) else None
    return None


def _short_names(paths: list[Path]) -> list[str]:
    """Their own or, if two are alike, with the folders in which they differ."""
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, as links stay unresolved
    top = os.path.commonpath(whole)
    return [path.relative_to(top).as_posix() for path in whole]
