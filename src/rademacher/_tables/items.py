"""A table of items, with the true values, groups and benchmarks that go beside it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import InputError, calendar, option
from rademacher._core.arrays import Matrix, as_matrix
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Table
from rademacher._tables.cells.classes import code_classes
from rademacher._tables.frames import as_frame, as_table, frame_to_reshape, has_names, reading_of
from rademacher._tables.grid import Grid
from rademacher._tables.record import joint_record
from rademacher._tables.reshaping import reshaped
from rademacher._tables.roles.doubts import refuse_models_in_rows
from rademacher._tables.roles.long import WIDEST
from rademacher._tables.shaping.assembly import Purpose
from rademacher._tables.shaping.repeated_rows import refuse_averaged
from rademacher._tables.shaping.shared_items import with_shared_items

_SOURCE = "scores"


@dataclass(frozen=True, eq=False)
class Items:
    table: Table
    beside: dict[str, Any]  # by option, in the order of the table's rows
    matrices: dict[str, Matrix]  # predictions with one column a class. The table holds their last


def as_items(data: Any, beside: dict[str, Any], not_na: object, *, shared: bool) -> Items:
    """Each of `beside` is None, the name of a column, or one value a row.

    With `shared`, the items that some model lacks are left out.
    """
    beside = {name: given for name, given in beside.items() if given is not None}
    if _holds_frames(data) and isinstance(beside.get("y", ""), str) and "benchmarks" not in beside:
        data, beside["benchmarks"] = _stacked(data)
    if isinstance(data, Table):
        named = {role: data.aside[name].to_numpy() for role, name in beside.items() if isinstance(name, str)}
        items = Items(data, beside | named, {})
    else:
        items = _from_long(data, beside, not_na, shared) or _from_wide(data, beside, not_na, shared)
    refuse_models_in_rows(items.table)
    if "y" in beside:
        refuse_averaged(items.table, "predictions")
    items = _with_stated_benchmarks(items)
    return _shared(items) if shared else items


def _from_long(data: Any, beside: dict[str, Any], not_na: object, missing: bool) -> Items | None:
    """Or from a known export. What goes beside it has one value for each of its rows, or for each item."""
    if (frame := frame_to_reshape(data, _SOURCE)) is None:
        return None
    named = {}
    for role, given in beside.items():
        if isinstance(given, str):
            _column(frame, given, role)
            named[role] = given
        elif _is_column_of(given, frame):
            named[role] = given.name
        elif _has_rows_of(given, frame) and frame.shape[1] <= WIDEST:
            named[role] = f"the {role}"
            frame = frame.assign(**{named[role]: np.asarray(given)})
    if "y" in beside and named.get("y") not in frame.columns:
        return None
    purpose = Purpose(tuple(named.values()), missing, True, named.get("y"), named.get("benchmarks"))
    if (table := reshaped(frame, _SOURCE, reading_of(data, not_na), purpose)) is None:
        return None
    others = {
        role: _in_order(given, role, table.labels, None) for role, given in beside.items() if role not in named
    }
    return Items(table, others | {role: table.aside[name].to_numpy() for role, name in named.items()}, {})


def _is_column_of(given: Any, frame: pd.DataFrame) -> bool:
    name = given.name if isinstance(given, pd.Series) else None
    return isinstance(name, str) and name in frame.columns and bool(given.equals(frame[name]))


def _has_rows_of(given: Any, frame: pd.DataFrame) -> bool:
    if isinstance(given, pd.Series):
        return given.index.equals(frame.index)
    return np.asarray(given, object).shape == (len(frame),)


def _from_wide(data: Any, beside: dict[str, Any], not_na: object, missing: bool) -> Items:
    if isinstance(data, Mapping) and "y" in beside:
        _require_one_order(data, beside["y"])
    data, matrices = _without_matrices(data) if "y" in beside else (data, {})
    if named := {name: given for name, given in beside.items() if isinstance(given, str)}:
        data = data if isinstance(data, pd.DataFrame) else as_frame(data if has_names(data) else {}, _SOURCE)
        beside = beside | {name: _column(data, given, name) for name, given in named.items()}
        data = data.drop(columns=list(named.values()), errors="ignore")
    own_index = data.index if isinstance(data, pd.DataFrame | pd.Series) else None
    table = _table(data, beside.get("y"), not_na, missing)
    in_order = {name: _in_order(given, name, table.labels, own_index) for name, given in beside.items()}
    return Items(table, in_order, matrices)


def _with_stated_benchmarks(items: Items) -> Items:
    table, level = items.table, items.table.stated.benchmarks
    if level is None or table.frame.index.nlevels < 2 or level not in table.frame.index.names:
        return items
    tasks = table.frame.index.get_level_values(level)
    if "benchmarks" in items.beside and not np.array_equal(items.beside["benchmarks"], tasks):
        return replace(
            items, table=replace(table, frame=table.frame.set_axis(table.frame.index.to_flat_index()))
        )
    beside = items.beside | {"benchmarks": tasks.to_numpy()}
    return replace(items, table=replace(table, frame=table.frame.droplevel(level)), beside=beside)


def _shared(items: Items) -> Items:
    n_rows = len(items.table.frame)
    table, kept = with_shared_items(items.table)
    if len(kept) == n_rows:
        return items
    beside = {}
    for name, given in items.beside.items():
        values = np.asarray(given, object if isinstance(given, list | tuple) else None)
        if values.shape[:1] != (n_rows,):
            raise InputError(f"{name} needs one value for each of the {n_rows:,} rows.", code="mismatch")
        beside[name] = values[kept].tolist() if isinstance(given, list | tuple) else values[kept]
    matrices = {name: replace(matrix, values=matrix.values[kept]) for name, matrix in items.matrices.items()}
    return Items(table, beside, matrices)


def _holds_frames(data: Any) -> bool:
    return isinstance(data, Mapping) and bool(data) and all(hasattr(part, "columns") for part in data.values())


def _stacked(by_benchmark: Mapping[Any, Any]) -> tuple[pd.DataFrame, NDArray[Any]]:
    frames = {str(name): as_frame(frame, quoted(name)) for name, frame in by_benchmark.items()}
    every = list(dict.fromkeys(column for frame in frames.values() for column in frame.columns))
    for name, frame in frames.items():
        Grid(frame=frame, source=f"The benchmark {quoted(name)}")  # which refuses no rows, or a name used twice
        if absent := [column for column in every if column not in frame.columns]:
            raise InputError(
                f"The benchmark {quoted(name)} has no column {listed(absent)}. Give every benchmark the same "
                "models.",
                code="mismatch",
            )
    is_unlabelled = all(_is_default(frame.index) for frame in frames.values())
    names = np.repeat(np.array(list(frames), object), [len(frame) for frame in frames.values()])
    stacked = pd.concat(frames.values(), ignore_index=is_unlabelled)
    stacked.attrs = joint_record({str(name): getattr(part, "attrs", {}) for name, part in by_benchmark.items()})
    return stacked, names


def _require_one_order(columns: Mapping[Any, Any], y: Any) -> None:
    """pandas would align series by their labels, which an array beside them cannot follow."""
    labelled = {name: each for name, each in columns.items() if isinstance(each, pd.Series | pd.DataFrame)}
    are_series = all(isinstance(each, pd.Series) for each in columns.values())
    if are_series and isinstance(y, str | pd.Series):
        return
    for (one, first), (other, second) in pairwise(labelled.items()):
        if not first.index.equals(second.index):
            raise InputError(
                f"The indexes of {quoted(one)} and {quoted(other)} differ. Give every model the same rows, "
                "in the order of y.",
                code="mismatch",
            )


def _without_matrices(data: Any) -> tuple[Any, dict[str, Matrix]]:
    if not isinstance(data, Mapping):
        return data, {}
    columns, matrices = dict(data), {}
    for name, given in data.items():
        if len(getattr(given, "shape", ())) == 2:
            (matrix := as_matrix(given, f"The model {quoted(name)}")).require_finite()
            columns[name] = given.iloc[:, -1] if isinstance(given, pd.DataFrame) else matrix.values[:, -1]
            if matrix.values.shape[1] > 1:
                matrices[str(name)] = matrix
    return columns, matrices


def _column(frame: pd.DataFrame, column: str, name: str) -> NDArray[Any]:
    if column not in frame.columns and column in frame.index.names:
        return frame.index.get_level_values(column).to_numpy()
    if column not in frame.columns:
        raise InputError(
            f"scores has no column {column!r}. For "
            + option(name)
            + ", name a column or give one value a row.",
            code="bad_option",
        )
    return np.asarray(frame[column])


def _table(data: Any, y: Any, not_na: object, missing: bool) -> Table:
    if y is None or np.asarray(y).dtype.kind not in "OUST" or np.ndim(y) == 0:
        return as_table(data, _SOURCE, not_na, series=False, missing=missing)
    truth = pd.Series(np.asarray(y, object).ravel())
    if pd.api.types.infer_dtype(truth) != "string":
        return as_table(data, _SOURCE, not_na, series=False, missing=missing)
    frame = as_frame(data, _SOURCE)
    grid = Grid(
        frame=frame.reset_index(drop=True).rename(columns=str), source=_SOURCE, row_word="row", is_file=False
    )
    classes, coded = code_classes(grid, grid.names_of("O"), truth)
    table = as_table(grid.frame.set_axis(frame.index), _SOURCE, not_na, series=False, missing=missing)
    return replace(table, classes=classes, coded=coded)


def _in_order(given: Any, name: str, labels: Any, own_index: Any) -> Any:
    """A pandas series that labels the same items in another order goes by its labels."""
    index: Any = getattr(given, "index", None)
    # The items' names may be in a column, and then the frame has an index besides.
    known = [each for each in (labels, own_index) if each is not None]
    if not hasattr(index, "get_indexer") or not known or any(index.equals(each) for each in known):
        return given
    # Row numbers may be labels or mere places. Groups can take either, but a wrong y would spoil every score.
    is_unclear = name == "y" and index.dtype.kind in "iu" and known[0].dtype.kind in "iu"
    if not (is_unclear and (labels is None or _is_default(index))):
        found = [_found(each, index, name) for each in known]
        for each, is_found in zip(known, found, strict=True):
            if index.is_unique and is_found.all():
                return given.iloc[calendar.places(each, index, name)]
        if _is_default(index) or (labels is None and not found[0].any()):
            return given  # one side has no labels to go by
    if len(index) != len(known[0]):
        problem = f"has {len(index):,} rows, and scores has {len(known[0]):,}"
    else:
        row = next((at for at, pair in enumerate(zip(index, known[0], strict=True)) if pair[0] != pair[1]), 0)
        problem = f"has {quoted(index[row])} at row {row}, where scores has {quoted(known[0][row])}"
    raise InputError(
        f"The index of {name} {problem}. Give both the same index, or pass {name}.to_numpy() to match them by "
        "position.",
        code="mismatch",
    )


def _found(wanted: Any, offered: Any, name: str) -> NDArray[np.bool_]:
    if wanted.nlevels != offered.nlevels:
        return np.zeros(len(wanted), np.bool_)
    return calendar.places(wanted, offered.unique(), name) >= 0


def _is_default(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))
