"""A model's result, with what was noted in reading its file."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from rademacher._results.result import Result
from rademacher._tables.features_note import features_note

if TYPE_CHECKING:
    from rademacher._core.table import Table

_Result = TypeVar("_Result", bound=Result)


def with_reading(result: _Result, table: "Table", target: str) -> _Result:
    """With the notes on its file, of which the question knew nothing."""
    return replace(result, notes=(features_note(table, target), *table.notes, *result.notes))
