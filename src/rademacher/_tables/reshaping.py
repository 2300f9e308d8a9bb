"""A frame that is long, or a known export, goes the way that its file would."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core.table import Table
from rademacher._tables.cells.numbers import parse_numbers, tidy
from rademacher._tables.cells.spelling import missing_words
from rademacher._tables.exports.known import is_known
from rademacher._tables.grid import Column, Grid
from rademacher._tables.names import CANDIDATE_NAME, MODEL_NAME, VALUE_NAME, is_id_name
from rademacher._tables.options import Needs, Reading
from rademacher._tables.record import recorded_notes
from rademacher._tables.roles.long import WIDEST
from rademacher._tables.shaping.assembly import Purpose, as_candidates, is_long


def may_need_reshaping(data: Mapping[Any, Any]) -> bool:
    """Other dicts may hold what no frame can, such as a matrix of probabilities."""
    names = list(map(str, data))
    is_likely = is_known(names) or any(map(CANDIDATE_NAME.fullmatch, names))
    return is_likely and all(len(getattr(column, "shape", [0])) == 1 for column in data.values())


def reshaped(frame: pd.DataFrame, source: str, reading: Reading, purpose: Purpose) -> Table | None:
    """None for any other frame, which states its own layout."""
    names = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns
    ]
    if frame.empty or not ((is_export := is_known(names)) or _may_be_long(frame, purpose)):
        return None
    grid = _as_grid(frame, names, source, reading)
    if not (is_export or is_long(replace(grid, frame=grid.frame.copy(deep=False), notes=[]), purpose)):
        return None
    return as_candidates(grid, reading, purpose)


def _may_be_long(frame: pd.DataFrame, purpose: Purpose) -> bool:
    """A wide frame has no text but its labels and its predictions, and a long one names its candidates."""
    if frame.shape[1] > WIDEST or not frame.columns.is_unique:
        return False
    columns = {str(name): column for name, column in frame.items() if name not in purpose.aside}
    if len(columns) == 1:
        return frame.index.nlevels > 1 and any(
            CANDIDATE_NAME.fullmatch(str(name)) for name in frame.index.names
        )
    texts = [name for name, column in columns.items() if _is_repeated_text(column)]
    if purpose.predicted:
        texts = [name for name in texts if not columns[name].isin(frame[purpose.predicted].unique()).any()]
    elif any(map(MODEL_NAME.fullmatch, columns)) and any(map(VALUE_NAME.fullmatch, columns)):
        return True
    has_dates = any(column.dtype.kind == "M" for column in columns.values())
    if texts == [str(frame.columns[0])] and isinstance(frame.index, pd.RangeIndex) and not has_dates:
        return bool(CANDIDATE_NAME.fullmatch(texts[0]))
    return bool(texts)


def _is_repeated_text(column: Column) -> bool:
    return pd.api.types.infer_dtype(column) in ("string", "categorical") and not column.is_unique


def _as_grid(frame: pd.DataFrame, names: list[str], source: str, reading: Reading) -> Grid:
    columns = [column for _, column in frame.items()]
    for at, level in reversed(list(enumerate(frame.index.names))):
        labels = frame.index.get_level_values(at)
        if str(level) not in names and (level is not None or labels.dtype.kind not in "iu"):
            columns.insert(
                0, pd.Series(labels.to_timestamp() if isinstance(labels, pd.PeriodIndex) else labels)
            )
            names = [f"Unnamed: {at}" if level is None else str(level), *names]
    flat = pd.concat([column.set_axis(np.arange(len(frame))) for column in columns], axis=1).set_axis(
        names, axis=1
    )
    grid = Grid(
        frame=flat, source=source, row_word="row", is_file=False, typed=True, notes=recorded_notes(frame.attrs)
    )
    grid.as_text = [name for name in grid.names_of("O") if is_id_name(name) or CANDIDATE_NAME.fullmatch(name)]
    tidy(grid, Reading(not_na=tuple(missing_words(reading))))  # in a frame, NA is a word
    parse_numbers(grid, reading, Needs.of(grid.names, reading, ()))
    return grid
