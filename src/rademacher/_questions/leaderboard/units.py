"""How a table's rows depend on each other, by their labels and the options, and the designs that follow."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core import FloatArray, InputError, Note, calendar, doubt, fault, info, option, options
from rademacher._core.labels import Codes, as_codes, composed, first_rows, is_constant_within
from rademacher._core.phrases import quoted
from rademacher._inference.designs.blocks import blocks_for, blocks_for_gaps, blocks_of, checked_block
from rademacher._inference.designs.clusters import FEWEST_UNITS, Design
from rademacher._inference.designs.folds import as_folds

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_FOLDS = 2  # which also makes the largest correction, for when their number is not known
_UNCOUNTED_FOLDS = doubt(
    "folds",
    "The rows are labelled as folds of cross-validation, which share training rows, and no model is set above "
    "another until their number is known. Give the number of folds in one repeat, as in "
    + option("folds", 5)
    + ". If each row is an item in a fold, give the folds as "
    + option("groups")
    + " too. If the rows are independent, give "
    + option("block", 1)
    + ".",
    "the rows are folds of cross-validation, and their number was not given",
)
_SHARED_DATES = doubt(
    "shared_dates",
    "Different groups share dates, and what they share on a date is not allowed for. To resample the dates "
    "instead, leave out " + option("groups") + ".",
    "the groups share dates",
)
_MISSING_DATES = doubt(
    "unread_dates",
    "Some dates are missing, so the rows cannot be put in order of time. Fill them in, or delete those rows. "
    "If the rows are independent, give " + option("block", 1) + ".",
    "some dates are missing",
)
_NESTED_LABELS = doubt(
    "nested_labels",
    "The rows were taken as independent, though the first level of their index repeats. If rows that share it "
    "depend on each other, give it as " + option("groups") + ".",
    "rows that share the first level of the index were taken as independent",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Units:
    codes: Codes  # each row's unit
    weights: FloatArray  # of the rows, with a mean of 1 in each benchmark
    benchmarks: Codes
    benchmark_names: tuple[str, ...] = ()
    n_items: int
    n_groups: int | None = None
    times: Codes | None = None  # each row's place among the dates, if rows are to go in blocks
    block: int | None = None
    folds: int | None = None
    doubt: Note | None = None  # why there can be no verdict
    notes: tuple[Note, ...] = ()

    def designs(self, influence: FloatArray, block: int | None) -> tuple[Design, Design]:
        """For the gaps between models, and for each model's own score. A given `block` is taken on trust.

        What the models share cancels in their gaps, so each of the two gets the blocks that it needs.
        """
        units = self.codes if self.times is None else self.times
        design = Design(units=units, weights=self.weights, strata=self.benchmarks, n_items=self.n_items)
        if self.folds:
            design = as_folds(design, self.folds)
        elif self.times is not None and block is not None:
            design = blocks_of(design, 1 if block == 1 else checked_block(block, len(design.sizes)))
        elif self.times is not None:
            return blocks_for_gaps(design, influence), blocks_for(design, influence)
        return design, design


def find_units(
    labels: "pd.Index[Any]",
    beside: dict[str, Any],
    *,
    folds: int | None,
    block: int | None,
    look_like_folds: bool,
) -> Units:
    """Dated rows are left with their `times`, since the length of a block depends on the scores."""
    _refuse_conflicts(beside, folds, block)
    n, labels = len(labels), _in_one_spelling(labels)
    benchmarks, names = np.zeros(n, np.intp), list[str]()
    if "benchmarks" in beside:
        benchmarks, names = _in_order_met(*as_codes(beside["benchmarks"], "benchmark", n))
    units = Units(
        codes=np.arange(n), weights=np.ones(n), benchmarks=benchmarks, benchmark_names=tuple(names), n_items=n
    )
    if "groups" in beside:
        codes = as_codes(beside["groups"], "group", n)[0]
        n_groups = int(codes.max()) + 1
        units = replace(units, codes=codes, n_groups=n_groups if n_groups < n else None)
    if folds is not None:
        return replace(units, folds=options.whole_number("folds", folds, _FEWEST_FOLDS))
    if look_like_folds and block is None:
        return replace(units, folds=_FEWEST_FOLDS, doubt=_UNCOUNTED_FOLDS)
    if "groups" in beside:
        share_dates = calendar.is_dated(labels) and not is_constant_within(units.codes, _label_codes(labels))
        return replace(units, notes=(_SHARED_DATES,) if share_dates else ())
    if calendar.is_dated(labels):
        if labels.hasnans:
            units = replace(units, doubt=_MISSING_DATES if block is None else None)
        elif labels.nunique() >= FEWEST_UNITS:
            return replace(units, times=labels.factorize(sort=True)[0])
    if not labels.is_unique:
        units = _by_item(units, _label_codes(labels), is_averaged="y" not in beside)
    elif labels.nlevels > 1 and "benchmarks" not in beside and block is None:
        units = replace(units, notes=(_NESTED_LABELS,) * (not labels.get_level_values(0).is_unique))
    return units if block is None else replace(units, times=units.codes)


def _in_one_spelling(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    levels = [labels.get_level_values(at) for at in range(labels.nlevels)]
    levels = [level.map(composed) if level.dtype.kind == "O" else level for level in levels]
    return levels[0] if len(levels) == 1 else type(labels).from_arrays(levels)  # type: ignore[attr-defined]


def _label_codes(labels: "pd.Index[Any]") -> Codes:
    """Rows with no label are unrelated to each other."""
    codes = labels.factorize()[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return codes


def require_enough(units: Units) -> None:
    fewest = _FEWEST_FOLDS if units.folds else FEWEST_UNITS
    kind = "groups" if units.n_groups else "folds" if units.folds else "blocks" if units.block else "items"
    pairs = np.unique(units.benchmarks * len(units.codes) + units.codes)
    counts = np.bincount(pairs // len(units.codes))
    if counts.min() < fewest:
        where = f" in the benchmark {quoted(units.benchmark_names[counts.argmin()])}" if len(counts) > 1 else ""
        raise InputError(
            f"There are {counts.min()} {kind}{where}, and it takes {fewest} to see how {kind} vary.",
            code="too_little_data",
        )


def _refuse_conflicts(beside: dict[str, Any], folds: int | None, block: int | None) -> None:
    if block is not None and (folds is not None or "groups" in beside):
        other = option("groups" if folds is None else "folds")
        problem = "both say how the rows depend on each other. Give one"
        raise fault(option("block") + " and " + other, problem, "conflicting_options")
    if folds is not None and "y" in beside:
        clash = "is for a table with one score a fold, and with " + option("y") + " the rows are predictions"
        advice = ". Leave it out, or give each fold's score"
        raise fault(option("folds"), clash + advice, "conflicting_options")


def _in_order_met(codes: Codes, names: list[Any]) -> tuple[Codes, list[str]]:
    order = first_rows(codes).argsort()
    return order.argsort()[codes], [str(names[at]) for at in order]


def _by_item(units: Units, by_label: Codes, *, is_averaged: bool) -> Units:
    """The same label in two benchmarks is two items. A score of predictions counts every row."""
    n, n_labels = len(by_label), int(by_label.max()) + 1
    codes, repeats = np.unique(units.benchmarks * n + by_label, return_inverse=True, return_counts=True)[1:]
    if n_labels == 1 or len(repeats) == n:
        return units
    if n_labels < FEWEST_UNITS:
        problem = f"The rows have only {n_labels} different labels, which is too few items to compare models on"
        advice = "If every row is an item of its own, give each its own label. If these name benchmarks, give "
        message = f"{problem}. " + advice + option("benchmarks") + "."
        return replace(units, doubt=doubt("few_labels", message, "the rows have too few different labels"))
    weights = 1 / repeats[codes] if is_averaged else units.weights
    weights = (
        weights * (np.bincount(units.benchmarks) / np.bincount(units.benchmarks, weights))[units.benchmarks]
    )
    counts = "each item counts once" if is_averaged else "every row counts in a score"
    note = info(
        "repeated_items",
        f"The {n:,} rows hold {len(repeats):,} items, by their labels. An item's rows are resampled together, "
        f"and {counts}.",
    )
    return replace(units, codes=codes, weights=weights, n_items=len(repeats), notes=(*units.notes, note))
