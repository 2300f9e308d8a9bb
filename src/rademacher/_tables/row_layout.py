"""From the roles of a table's columns to each row's benchmark, group, fold, seed, labels and weight."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, calendar, fault, option
from rademacher._core.labels import Codes, as_codes, composed, first_rows, is_constant_within, meetings
from rademacher._core.phrases import quoted
from rademacher._core.row_layout import Layout, codes_of
from rademacher._core.table import Role
from rademacher._tables.items import Items
from rademacher._tables.names import names_samples, says_fold
from rademacher._tables.roles.labels import are_folds, names_repeats


def layout_of(items: Items, given: dict[str, Any], fewest: int) -> Layout:
    """An option that was `given` goes before a column that was found for the same role.

    It takes the `fewest` groups or dates to resample them.
    """
    table, beside, labels, n = items.table, items.beside, items.table.frame.index, len(items.table.frame)

    def coded(name: str, role: Role) -> Codes | None:
        if name in beside:
            return as_codes(beside[name], role, n)[0]
        return _joint(*(codes_of(column, sort=True) for column in _having(items, role).values()))

    benchmarks, names = np.zeros(n, np.intp), list[str]()
    if "benchmarks" in beside:
        benchmarks, names = _in_order_met(*as_codes(beside["benchmarks"], "benchmark", n))
    groups, folds = coded("groups", "group"), coded("folds", "fold")
    seeds, seed_names = (
        coded("seeds", "seed"),
        [table.repeats.name] if table.repeats else [*_having(items, "seed")],
    )
    if are_folds(labels):
        folds, labels = codes_of(labels), pd.RangeIndex(n)
    elif set(labels.names) <= {*_having(items, "seed"), *_having(items, "benchmark")}:
        labels = pd.RangeIndex(n)
    elif folds is not None and seeds is None and _are_repeats(labels, folds):
        seeds, seed_names, labels = codes_of(labels), ["repeat"], pd.RangeIndex(n)
    named = [given["groups"], getattr(given["groups"], "name", None)]
    if groups_are_folds := any(map(says_fold, named)):
        groups, folds = None, groups
    elif folds is None and groups is None and table.stated.has_folds and "y" not in beside:
        folds = np.arange(n)  # their column was left out
    slices = {name: codes_of(column, sort=True) for name, column in _having(items, "slice").items()}
    dates, dated_by = None, str(labels.name or "date")
    if calendar.is_dated(labels) and not labels.hasnans:
        dates = codes_of(labels, sort=True)
    for name, column in _having(items, "date").items():
        if name in table.found and (labels.is_unique or groups is not None) and not column.hasnans:
            dates, dated_by = codes_of(column, sort=True), name
    # Too few stores or days to resample may still vary together.
    if dates is not None and dates.max() + 1 < fewest:
        slices |= {dated_by: dates} if groups is not None or labels.is_unique else {}
        dates = None
    if groups is not None and "groups" not in beside and groups.max() + 1 < fewest:
        slices[next(iter(_having(items, "group")))] = groups
        groups = None
    seed_names = seed_names if given["seeds"] is None else ["seed"]
    weights = beside.get("weights", next(iter(_having(items, "weight").values()), None))
    low, high = items.values.min(), items.values.max()
    return Layout(
        labels=_in_one_spelling(labels),
        benchmarks=benchmarks,
        benchmark_names=tuple(names),
        dates=dates,
        weights=None if weights is None else _checked_weights(weights, n),
        groups=groups,
        has_named_groups="groups" in beside,
        folds=folds,
        groups_are_folds=groups_are_folds,
        seeds=seeds,
        repeats=table.repeats,
        may_be_samples=all(map(names_samples, seed_names)),
        are_repeats=all("rep" in name.casefold() for name in seed_names),
        slices=slices,
        named_slices=items.slices,
        has_truth="y" in beside,
        has_two_values=bool(((items.values == low) | (items.values == high)).all()),
        is_file=table.is_file,
    )


def _are_repeats(labels: "pd.Index[Any]", folds: Codes) -> bool:
    """Of a cross-validation. A sample_id may be an item's, but then it has one fold."""
    return names_repeats(labels.name, labels) and not is_constant_within(folds, codes_of(labels))


def _having(items: Items, role: Role) -> dict[str, Any]:
    """The columns and levels of the index that were found to have it."""
    table, index = items.table, items.table.frame.index
    levels = {name: index.get_level_values(at) for at, name in enumerate(index.names) if isinstance(name, str)}
    columns: dict[str, Any] = {**levels, **table.found}
    return {
        name: one for name, one in columns.items() if name in table.roles and table.roles[name].role == role
    }


def _joint(*parts: Codes) -> Codes | None:
    return reduce(meetings, parts) if parts else None


def _in_one_spelling(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    levels = [labels.get_level_values(at) for at in range(labels.nlevels)]
    levels = [level.map(composed) if level.dtype.kind == "O" else level for level in levels]
    return levels[0] if len(levels) == 1 else type(labels).from_arrays(levels)  # type: ignore[attr-defined]


def _in_order_met(codes: Codes, names: list[Any]) -> tuple[Codes, list[str]]:
    order = first_rows(codes).argsort()
    return order.argsort()[codes], [str(names[at]) for at in order]


def _checked_weights(given: Any, n: int) -> FloatArray:
    codes, values = as_codes(given, "weight", n)
    is_bad = np.array([not (isinstance(value, int | float) and 0 < value < np.inf) for value in values])[codes]
    if is_bad.any():
        row = int(is_bad.argmax())
        problem = f"has {quoted(values[codes[row]])} at row {row} (counting from 0)"
        raise fault(option("weights"), f"{problem}. Give a number above 0, or leave out the row", "bad_value")
    weights = np.array(values, np.float64)[codes]
    return np.asarray(weights / weights.max())
