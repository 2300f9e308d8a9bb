"""A file or a frame as a checked table. Each becomes a grid, and from there they go one way."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rademacher._core.options import refuse
from rademacher._core.table import Table
from rademacher._tables.formats.dispatch import read_cells
from rademacher._tables.formats.frames import frame_grid
from rademacher._tables.options import Purpose, Reading, each
from rademacher._tables.record import recorded_choice, recorded_notes, recorded_statement
from rademacher._tables.shaping.assembly import as_candidates, as_features

_LOG_SUFFIXES = (".eval", ".json", ".jsonl")


def read_file(path: str, reading: Reading, purpose: Purpose, shown_as: str = "") -> Table:
    """Messages call the file `shown_as`."""
    if purpose.rows != "cases":
        return as_candidates(read_cells(path, reading, shown_as, purpose.aside), reading, purpose)
    if reading.long:
        refuse("long", "left out, as a table of features is never long.")
    if reading.transpose:
        refuse("transpose", "left out, as a table of features needs a row for each case.")
    return as_features(read_cells(path, reading, shown_as, purpose.aside), reading, purpose)


def as_table(data: Any, source: str, not_na: object, purpose: Purpose) -> Table:
    """Of a frame, an array or nested lists. A file's table has been through all this."""
    if isinstance(data, Table):
        return data
    record = getattr(data, "attrs", {})
    reading = Reading(not_na=(*each(not_na), *each(record.get("not_na"))))
    grid = frame_grid(data, source, reading, purpose)
    grid.notes[:0], grid.stated = recorded_notes(record), recorded_statement(record)
    grid.candidates |= recorded_choice(record)
    return as_candidates(grid, reading, purpose)


def are_runs(paths: Sequence[str]) -> bool:
    """As against one table."""
    path = Path(paths[0]).expanduser()
    if len(paths) > 1 or os.path.isdir(path):  # noqa: PTH112, as Path raises on a very long name
        return True
    if path.suffix.casefold() not in _LOG_SUFFIXES or not os.path.isfile(path):  # noqa: PTH113
        return False
    from rademacher._tables.runs.finding import is_log

    return is_log(path)
