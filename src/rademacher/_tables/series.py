"""The way in for a table of returns, with the series that go beside it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from rademacher._core import fault
from rademacher._core.messages import prefixed, with_brief
from rademacher._core.phrases import quoted
from rademacher._core.table import Assigned, Table
from rademacher._tables.formats.frames import has_names
from rademacher._tables.intake import as_table
from rademacher._tables.options import Purpose
from rademacher._tables.roles.doubts import DOUBT_CODES, refuse_averaged, with_doubts
from rademacher._tables.roles.layouts import require_candidates_in_columns
from rademacher._tables.roles.ledgers import refuse_counts, refuse_ledger
from rademacher._tables.several import Several, as_several

_SOURCE = "returns"


def as_series(
    data: Any, given: Mapping[str, Any], not_na: object, *, if_present: Collection[str]
) -> tuple[Table, dict[str, Table]]:
    """The table, and by option those that go beside it. Each that is `given` names columns, or holds its own.

    The options `if_present` have a word that is a column's name only if the table has such a column.
    """
    named = {name: columns for name, one in given.items() if (columns := _column_names(one))}
    purpose = _purpose(given, if_present)
    table = as_table(data, _SOURCE, not_na, purpose)
    refuse_averaged(table, "returns")
    table = _with_aside(table, [column for columns in named.values() for column in columns])
    require_candidates_in_columns(table, are_items=False)
    refuse_ledger(table)
    if isinstance(data, Table) or has_names(data):  # every column of an array is a strategy
        refuse_counts(table)
    beside = {name: _own_table(one, name, not_na) for name, one in given.items() if name not in named}
    for name, columns in named.items():
        if name in purpose.named or columns[0] in table.aside:
            beside[name] = _of_columns(table, columns)
    return table, beside


def as_tables(
    data: Any, given: Mapping[str, Any], not_na: object, *, if_present: Collection[str]
) -> tuple[Any, dict[str, Table]]:
    """`data`, read if it is a path, and its tables by name if it has several."""
    data = as_several(data, _SOURCE, not_na, _purpose(given, if_present))
    return data, data.parts if isinstance(data, Several) else {}


def _purpose(given: Mapping[str, Any], if_present: Collection[str]) -> Purpose:
    named = {name: _column_names(one) for name, one in given.items() if name not in if_present}
    return Purpose(named={name: columns for name, columns in named.items() if columns}, missing=True)


def _column_names(given: object) -> list[str]:
    if isinstance(given, str):
        return [given]
    return list(given) if isinstance(given, list | tuple) and all(isinstance(one, str) for one in given) else []


def _with_aside(table: Table, names: list[str]) -> Table:
    if not (found := [name for name in names if name in table.frame]):
        return table
    if set(found) == set(table.frame):
        raise fault(table.source, "has no strategy beside the columns that were given a role", "bad_shape")
    table = replace(
        table,
        frame=table.frame.drop(columns=found),
        roles=table.roles | {name: Assigned("companion", "option") for name in found if name in table.roles},
        aside=table.aside | {name: table.frame[name] for name in found},
    )
    return with_doubts(table) if any(note.code in DOUBT_CODES for note in table.notes) else table


def _of_columns(table: Table, names: list[str]) -> Table:
    columns = [table.aside[name] for name in dict.fromkeys(names)]
    for column in columns:
        if column.dtype.kind not in "biuf" and pd.api.types.infer_dtype(column) in ("string", "datetime64"):
            raise fault(table.source, f"has no numbers in {quoted(column.name)}. Name another", "bad_value")
    frame = pd.concat([column.reset_index(drop=True) for column in columns], axis=1)
    return replace(table, frame=frame.set_axis(table.frame.index), notes=())


def _own_table(given: Any, what: str, not_na: object) -> Table:
    """Its notes say which table they are about."""
    table = as_table(given, what, not_na, Purpose(missing=True))
    notes = []
    for note in table.notes:
        # The dates are matched, so the wrong one of several tables seldom gets this far.
        brief = f"in {what}, {note.brief}" if note.brief and note.code != "more_tables" else ""
        notes.append(with_brief(prefixed(table.source + ": ", note), brief))
    return replace(table, notes=tuple(notes))
