"""The way in for a table of items, with the true values, groups, seeds and the like that go beside it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, calendar, doubt, fault
from rademacher._core.arrays import Matrix, as_matrix
from rademacher._core.labels import one_spelling
from rademacher._core.phrases import listed, quoted
from rademacher._core.row_layout import Slices
from rademacher._core.table import Table
from rademacher._tables import arrival, carried, slices
from rademacher._tables.exports.score_matrices import are_score_matrices, as_long_table
from rademacher._tables.formats.frames import as_frame
from rademacher._tables.grid import Grid
from rademacher._tables.intake import as_table
from rademacher._tables.options import Purpose, option_of, slices_key
from rademacher._tables.record import joint_record
from rademacher._tables.roles.assign import array_name
from rademacher._tables.roles.doubts import refuse_averaged, stray_notes, without_summaries
from rademacher._tables.roles.layouts import require_candidates_in_columns
from rademacher._tables.roles.truth import refuse_truth_as_a_model
from rademacher._tables.roles.weights import without_guessed_weights
from rademacher._tables.shaping.own_seeds import with_own_seeds

_SOURCE = "scores"
_NOUNS = {
    "y": "true value",
    "slices": "slice",
    "groups": "group",
    "benchmarks": "benchmark",
    "seeds": "seed",
    "weights": "weight",
}


@dataclass(frozen=True, eq=False)
class Items:
    table: Table
    values: FloatArray  # one row a model
    beside: dict[str, Any]  # by option, in the order of the table's rows
    matrices: dict[str, Matrix]  # predictions with one column a class. The table holds their last
    strays: dict[Note, list[int]]  # each doubt, with the columns that show strong signs of being no model
    slices: tuple[Slices, ...]  # that the user named


def as_items(
    data: Any,
    given: dict[str, Any],
    not_na: object,
    *,
    shared: bool,
    higher_is_better: bool | None,
    by_run: bool = False,
    long: object = None,
    score: str | None = None,
    as_arrived: bool = False,
) -> Items:
    """Each that is `given` is None, the name of a column, or one value a row.

    With `shared`, the items that some model lacks are left out. `long` names the three columns of a long frame.
    With `by_run`, scores may be missing, and all those of a long frame are kept.
    `score` is the one to read, if it has several. Only `slices` may be several columns.
    With `as_arrived`, the rows of evaluation runs go back to the order in which those list them.
    The `seeds` of a table whose repeats were averaged are in its `repeats`, and not beside it.
    """
    by_title = slices.by_title(given.get("slices"))
    given = {name: one for name, one in given.items() if one is not None and name != "slices"}
    given |= {slices_key(title): one for title, one in by_title.items()}
    table, beside, matrices = _read(data, given, not_na, long, score, missing=shared or by_run, by_run=by_run)
    if as_arrived and (order := arrival.order_of(data)) is not None and len(order) == len(table.frame):
        table, (beside, matrices) = table.of_rows(order), _of_rows(beside, matrices, order, len(order))
    require_candidates_in_columns(table, are_items=True)
    if "y" in given:
        refuse_averaged(table, "predictions")
    else:
        table = without_summaries(table)
    table, beside = _with_stated_benchmarks(table, beside)
    table, beside = with_own_seeds(table, beside)
    if shared:
        n_rows, (table, kept) = len(table.frame), _with_shared_items(table)
        beside, matrices = _of_rows(beside, matrices, kept, n_rows)
    values = np.array(table.frame.to_numpy().T, np.float64, order="C")
    table = without_guessed_weights(table, values, given)
    if "y" not in given:
        refuse_truth_as_a_model(table, values, are_scores=higher_is_better is not None)
    may_be_shares = higher_is_better is not False and "y" not in given
    strays = dict(stray_notes(table, values, may_be_shares=may_be_shares))
    sliced = tuple(slices.coded(table, title, beside.pop(slices_key(title))) for title in by_title)
    return Items(table, values, beside, matrices, strays, sliced)


def _read(
    data: Any,
    given: dict[str, Any],
    not_na: object,
    long: object,
    score: str | None,
    *,
    missing: bool,
    by_run: bool,
) -> tuple[Table, dict[str, Any], dict[str, Matrix]]:
    if by_run and are_score_matrices(data):
        data = as_long_table(data)
    if holds_frames(data) and isinstance(given.get("y", ""), str) and "benchmarks" not in given:
        data, benchmarks, kept = stacked(data, may_lack=by_run)
        given = given | {"benchmarks": benchmarks}
    else:
        kept = carried.carried_by(data, _SOURCE)
    if kept:
        data = data.assign(**{name: kept.found[name].array for name in kept.roles})
        if isinstance(given.get("seeds"), str) and given["seeds"] == kept.repeats_name:
            given = {name: one for name, one in given.items() if name != "seeds"}
    matrices: dict[str, Matrix] = {}
    if isinstance(data, Mapping) and "y" in given:
        _require_one_order(data, given["y"])
        data, matrices = _without_matrices(data)
    named = {name: column for name, one in given.items() if (column := _column_name(one, data)) is not None}
    arrays = {name: one for name, one in given.items() if name not in named}
    own_index = data.index if isinstance(data, pd.DataFrame | pd.Series) else None
    in_place = {name: one for name, one in arrays.items() if _is_in_place(one, own_index)}
    columns = {name: [one] for name, one in named.items()}
    known = kept.roles if kept else {}
    purpose = Purpose(
        "items",
        columns,
        values=in_place,
        known=known,
        truth=arrays.get("y"),
        score=score,
        missing=missing,
        keeps_runs=by_run,
    )
    table = as_table(data, _SOURCE, not_na, purpose, long)
    table = carried.with_repeats(table, kept) if kept else table

    named |= {name: array_name(name) for name in arrays if array_name(name) in table.roles}
    arrays = {name: one for name, one in arrays.items() if name not in named}
    if isinstance(data, Table) or any(role == "candidate" for role, _ in table.roles.values()):
        arrays = {name: _in_order(one, name, table.labels, None) for name, one in arrays.items()}
    else:  # they go with the rows as those were given, before any sorting by date
        labels = None if table.labels is None else table.labels[np.argsort(table.rows)]
        arrays = {name: _in_order(one, name, labels, own_index) for name, one in arrays.items()}
        arrays, matrices = _of_rows(arrays, matrices, table.rows, len(table.rows))
    if not table.is_file:  # whose only arrays are made from its own labels
        arrays = {name: one_spelling(one, _NOUNS[option_of(name)]) for name, one in arrays.items()}
    named = {name: one for name, one in named.items() if name != "seeds" or one in table.aside}
    return table, arrays | {name: table.aside[one].to_numpy() for name, one in named.items()}, matrices


def _column_name(given: Any, data: Any) -> str | None:
    """A series that is one of the frame's own columns names it."""
    if not (isinstance(given, pd.Series) and isinstance(data, pd.DataFrame)):
        return given if isinstance(given, str) else None
    name = given.name
    return name if isinstance(name, str) and name in data.columns and given.equals(data[name]) else None


def _is_in_place(given: Any, own_index: Any) -> bool:
    if not isinstance(given, pd.Series):
        return True
    return _is_default(given.index) if own_index is None else given.index.equals(own_index)


def _with_stated_benchmarks(table: Table, beside: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    level, index = table.stated.benchmarks, table.frame.index
    if level is None or index.nlevels < 2 or level not in index.names:
        return table, beside
    tasks = index.get_level_values(level)
    if "benchmarks" in beside and not np.array_equal(beside["benchmarks"], tasks):
        return replace(table, frame=table.frame.set_axis(index.to_flat_index())), beside
    return replace(table, frame=table.frame.droplevel(level)), beside | {"benchmarks": tasks.to_numpy()}


def _of_rows(
    beside: dict[str, Any], matrices: dict[str, Matrix], rows: NDArray[np.intp], n_rows: int
) -> tuple[dict[str, Any], dict[str, Matrix]]:
    if np.array_equal(rows, np.arange(n_rows)):
        return beside, matrices
    taken = {}
    for name, given in beside.items():
        values = np.asarray(given, object if isinstance(given, list | tuple) else None)
        if values.shape[:1] != (n_rows,):
            raise fault(name, f"needs one value for each of the {n_rows:,} rows", "mismatch")
        taken[name] = values[rows].tolist() if isinstance(given, list | tuple) else values[rows]
    return taken, {name: replace(matrix, values=matrix.values[rows]) for name, matrix in matrices.items()}


def holds_frames(data: Any) -> bool:
    return isinstance(data, Mapping) and bool(data) and all(hasattr(part, "columns") for part in data.values())


def stacked(
    by_benchmark: Mapping[Any, Any], *, may_lack: bool = False
) -> tuple[pd.DataFrame, NDArray[Any], carried.Carried | None]:
    frames = {str(name): as_frame(frame, quoted(name)) for name, frame in by_benchmark.items()}
    every = list(dict.fromkeys(column for frame in frames.values() for column in frame.columns))
    for name, frame in frames.items():
        Grid(frame=frame, source=f"The benchmark {quoted(name)}")  # which refuses no rows, or a name used twice
        if not may_lack and (absent := [column for column in every if column not in frame.columns]):
            problem = f"has no column {listed(absent)}. Give every benchmark the same models"
            raise fault(f"The benchmark {quoted(name)}", problem, "mismatch")
    is_unlabelled = all(_is_default(frame.index) for frame in frames.values())
    names = np.repeat(np.array(list(frames), object), [len(frame) for frame in frames.values()])
    stacked = pd.concat(frames.values(), ignore_index=is_unlabelled)
    stacked.attrs = joint_record({str(name): part for name, part in by_benchmark.items()})
    parts = [carried.carried_by(part, f"The benchmark {quoted(name)}") for name, part in by_benchmark.items()]
    return stacked, names, carried.stacked(parts, list(frames.values()))


def _require_one_order(columns: Mapping[Any, Any], y: Any) -> None:
    """pandas would align series by their labels, which an array beside them cannot follow."""
    labelled = {name: each for name, each in columns.items() if isinstance(each, pd.Series | pd.DataFrame)}
    are_series = all(isinstance(each, pd.Series) for each in columns.values())
    if are_series and isinstance(y, str | pd.Series):
        return
    for (one, first), (other, second) in pairwise(labelled.items()):
        if not first.index.equals(second.index):
            problem = "differ. Give every model the same rows, in the order of y"
            raise fault(f"The indexes of {quoted(one)} and {quoted(other)}", problem, "mismatch")


def _without_matrices(data: Mapping[Any, Any]) -> tuple[Any, dict[str, Matrix]]:
    columns, matrices = dict(data), {}
    for name, given in data.items():
        if len(getattr(given, "shape", ())) == 2:
            (matrix := as_matrix(given, f"The model {quoted(name)}")).require_finite()
            columns[name] = given.iloc[:, -1] if isinstance(given, pd.DataFrame) else matrix.values[:, -1]
            if matrix.values.shape[1] > 1:
                matrices[str(name)] = matrix
    return columns, matrices


def _in_order(given: Any, name: str, labels: Any, own_index: Any) -> Any:
    """A pandas series that labels the same items in another order goes by its labels."""
    index: Any = getattr(given, "index", None)
    # The items' names may be in a column, and then the frame has an index besides.
    known = [each for each in (labels, own_index) if each is not None]
    if not hasattr(index, "get_indexer") or not known or any(index.equals(each) for each in known):
        return given
    # Row numbers may be labels or mere places. Groups can take either, but a wrong y would spoil every score.
    is_unclear = name == "y" and index.dtype.kind in "iu" and any(each.dtype.kind in "iu" for each in known)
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
    advice = f"Give both the same index, or pass {name}.to_numpy() to match them by position"
    raise fault(f"The index of {name}", f"{problem}. {advice}", "mismatch")


def _found(wanted: Any, offered: Any, name: str) -> NDArray[np.bool_]:
    if wanted.nlevels != offered.nlevels:
        return np.zeros(len(wanted), np.bool_)
    return calendar.places(wanted, offered.unique(), name) >= 0


def _is_default(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _with_shared_items(table: Table) -> tuple[Table, NDArray[np.intp]]:
    """Also gives the rows that were kept."""
    gaps = table.frame.isna()
    kept = np.flatnonzero(~gaps.any(axis=1).to_numpy())
    if not (n_lost := len(gaps) - len(kept)):
        return table, kept
    lacking = gaps.sum().sort_values(ascending=False, kind="stable")
    who = listed(lacking[lacking > 0].items(), 3, lambda pair: f"{quoted(pair[0])} lacks {pair[1]:,}")
    if not len(kept):
        problem = f"has no item that every model has: of {len(gaps):,}, {who}. Leave out those that lack most"
        raise fault(table.source, problem, "too_little_data")
    lost = f"{n_lost:,} of {len(gaps):,} items {'was' if n_lost == 1 else 'were'} left out"
    message = f"{lost}: {who}. That favours a model which lacks the items that it would have failed."
    note = doubt("shared_items", message, f"{lost}, as not every model has a score")
    return replace(table.of_rows(kept), notes=(*table.notes, note)), kept
