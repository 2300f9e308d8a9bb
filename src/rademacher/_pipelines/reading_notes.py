"""A model's result, with what was noted in reading its file."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from rademacher._core.messages import briefs, cautioned
from rademacher._questions.audit_search.result import SearchAudit
from rademacher._questions.shuffle_test.result import ShuffleTest
from rademacher._tables.features_note import features_note

if TYPE_CHECKING:
    from rademacher._tables.table import Table

_Judged = TypeVar("_Judged", ShuffleTest, SearchAudit)


def with_reading(result: _Judged, table: "Table", target: str) -> _Judged:
    """With the notes on its file, of which the question knew nothing, and their doubts in its verdict."""
    notes = (features_note(table, target), *table.notes, *result.notes)
    return replace(result, notes=notes, verdict=cautioned(result.verdict, briefs(notes)))
