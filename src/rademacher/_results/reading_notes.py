"""A model's result, with what was noted in reading its file."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from rademacher._core import Note, info
from rademacher._core.phrases import listed
from rademacher._results.result import Result

if TYPE_CHECKING:
    from rademacher._core.table import Table

_Result = TypeVar("_Result", bound=Result)
_MOST_LISTED = 12


def with_reading(result: _Result, table: "Table", target: str) -> _Result:
    """With the notes on its file, of which the question knew nothing."""
    return replace(result, notes=(features_note(table, target), *table.notes, *result.notes))


def features_note(table: "Table", target: str) -> Note:
    """An id or a remark that was taken for a feature should be plain to see, in the report as well."""
    kinds: dict[str, list[str]] = {"numbers": [], "text": []}
    for name, column in table.frame.items():
        if column.dtype.kind in "biuf":
            kinds["numbers"].append(repr(name))
        else:
            kinds["text"].append(f"{name!r} ({column.nunique():,} values)")
    used = {*table.frame, *(column.name for column in table.aside.values())}
    kinds["not used"] = [repr(name) for name in table.roles if name not in used]
    lists = [f"{kind}: {listed(names, _MOST_LISTED, str)}" for kind, names in kinds.items() if names]
    return info(
        "features", f"The target is {table.aside[target].name!r}. The other columns are {'; '.join(lists)}."
    )
