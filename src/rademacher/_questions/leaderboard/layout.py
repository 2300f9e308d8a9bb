"""What a table's options, labels and other columns say of each row, as codes."""

from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core import FloatArray, calendar, fault, option
from rademacher._core.labels import Codes, as_codes, composed, first_rows, meetings
from rademacher._core.phrases import quoted
from rademacher._core.table import Repeats, Role
from rademacher._inference.designs.clusters import FEWEST_UNITS

if TYPE_CHECKING:
    import pandas as pd

    from rademacher._tables.items import Items


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    labels: "pd.Index[Any]"
    benchmarks: Codes
    benchmark_names: tuple[str, ...]
    weights: FloatArray | None
    groups: Codes | None
    has_named_groups: bool
    folds: Codes | None
    groups_are_folds: bool  # and so are given as `folds`
    seeds: Codes | None
    repeats: Repeats | None  # in place of `seeds`, where each row holds their means
    may_be_samples: bool  # of one fixed model, as no option or name says that those are training runs
    slices: dict[str, Codes]
    has_truth: bool
    has_two_values: bool
    is_file: bool

    @property
    def n_rows(self) -> int:
        return len(self.labels)

    @property
    def is_labelled(self) -> bool:
        """Whether the labels say more than the rows' places do."""
        labels = self.labels
        return not (labels.dtype.kind in "iu" and labels.name is None and labels.is_unique)

    @property
    def dates(self) -> Codes | None:
        """Each row's place among the dates, if every row has one."""
        is_dated = calendar.is_dated(self.labels) and not self.labels.hasnans
        return self.labels.factorize(sort=True)[0] if is_dated else None


def layout_of(items: "Items", given: dict[str, Any]) -> Layout:
    """An option that was `given` goes before a column that was found for the same role."""
    import pandas as pd

    from rademacher._tables.names import names_training_runs, says_fold
    from rademacher._tables.roles.labels import are_folds

    table, beside, labels, n = items.table, items.beside, items.table.frame.index, len(items.table.frame)

    def coded(name: str, role: Role) -> Codes | None:
        if name in beside:
            return as_codes(beside[name], role, n)[0]
        return joint(*(codes_of(column, sort=True) for column in _having(items, role).values()))

    benchmarks, names = np.zeros(n, np.intp), list[str]()
    if "benchmarks" in beside:
        benchmarks, names = _in_order_met(*as_codes(beside["benchmarks"], "benchmark", n))
    groups, folds = coded("groups", "group"), coded("folds", "fold")
    if are_folds(labels):
        folds, labels = codes_of(labels), pd.RangeIndex(n)
    elif set(labels.names) <= set(_having(items, "seed")):
        labels = pd.RangeIndex(n)
    named = [given["groups"], getattr(given["groups"], "name", None)]
    if groups_are_folds := any(map(says_fold, named)):
        groups, folds = None, groups
    elif folds is None and groups is None and table.stated.has_folds and "y" not in beside:
        folds = np.arange(n)  # their column was left out
    slices = {name: codes_of(column, sort=True) for name, column in _having(items, "slice").items()}
    for name, dates in _having(items, "date").items():
        if name in table.found and labels.is_unique and not dates.hasnans:  # each item has one
            if dates.nunique() >= FEWEST_UNITS:
                labels = pd.Index(dates)
            else:
                slices[name] = codes_of(dates)
    # Too few stores or days to resample may still vary together.
    if groups is not None and "groups" not in beside and groups.max() + 1 < FEWEST_UNITS:
        slices[next(iter(_having(items, "group")))] = groups
        groups = None
    if groups is not None and calendar.is_dated(labels) and labels.nunique() < FEWEST_UNITS:
        slices[str(labels.name or "date")] = codes_of(labels)
    seed_names = [table.repeats.name] if table.repeats else list(_having(items, "seed"))
    weights = beside.get("weights", next(iter(_having(items, "weight").values()), None))
    low, high = items.values.min(), items.values.max()
    return Layout(
        labels=_in_one_spelling(labels),
        benchmarks=benchmarks,
        benchmark_names=tuple(names),
        weights=None if weights is None else _checked_weights(weights, n),
        groups=groups,
        has_named_groups="groups" in beside,
        folds=folds,
        groups_are_folds=groups_are_folds,
        seeds=coded("seeds", "seed"),
        repeats=table.repeats,
        may_be_samples=given["seeds"] is None and not any(map(names_training_runs, seed_names)),
        slices=slices,
        has_truth="y" in beside,
        has_two_values=bool(((items.values == low) | (items.values == high)).all()),
        is_file=table.is_file,
    )


def _having(items: "Items", role: Role) -> dict[str, Any]:
    """The columns and levels of the index that were found to have it."""
    table, index = items.table, items.table.frame.index
    levels = {name: index.get_level_values(at) for at, name in enumerate(index.names) if isinstance(name, str)}
    columns: dict[str, Any] = {**levels, **table.found}
    return {
        name: one for name, one in columns.items() if name in table.roles and table.roles[name].role == role
    }


def codes_of(labels: Any, *, sort: bool = False) -> Codes:
    """Rows with no label are unrelated to each other."""
    codes: Codes = labels.factorize(sort=sort)[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return codes


def joint(*parts: Codes | None) -> Codes | None:
    """One code for each mix of those that are given."""
    given = [codes for codes in parts if codes is not None]
    return reduce(meetings, given) if given else None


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
