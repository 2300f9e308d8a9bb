"""From a table's layout to its units: the reading that its options, labels and columns leave no doubt of."""

from dataclasses import replace
from typing import NoReturn

import numpy as np

from rademacher._core import calendar, doubt, fault, info, option
from rademacher._core.labels import Codes, is_constant_within, meetings, places_within
from rademacher._core.row_layout import Layout, codes_of
from rademacher._inference.designs.clusters import FEWEST_UNITS, with_mean_one
from rademacher._questions.leaderboard.units import Units, fewest_in_a_benchmark

_FEWEST_RESAMPLED_SEEDS = 10  # the resamples of fewer have too few different values
_MISSING_DATES = doubt(
    "unread_dates",
    "Some dates are missing, so the rows cannot be put in order of time. Fill them in, or delete those rows. "
    "If the rows are independent, give " + option("block", 1) + ".",
    "some dates are missing",
)


def find_units(layout: Layout, block: int | None) -> Units:
    """Before any seeds or folds. Dated rows keep their `dates`, as a block's length depends on the scores."""
    n, labels, dates = layout.n_rows, layout.labels, layout.dates
    units = Units(
        codes=np.arange(n),
        weights=with_mean_one(np.ones(n) if layout.weights is None else layout.weights, layout.benchmarks),
        benchmarks=layout.benchmarks,
        benchmark_names=layout.benchmark_names,
        n_items=n,
    )
    if dates is not None:
        units = replace(units, dates=dates, block=block)
    if layout.groups is not None:
        grouped = in_groups(units, layout.groups)
        if block is None or grouped.dates is not None:
            return grouped
        if layout.has_named_groups:
            refuse_beside_block("groups")
    if units.dates is not None:
        return units
    if calendar.is_dated(labels) and labels.hasnans and block is None:
        units = replace(units, doubt=_MISSING_DATES)
    if not labels.is_unique:
        units = _by_item(units, codes_of(labels), is_averaged=not layout.has_truth)
    return units if block is None else replace(units, dates=units.codes, block=block)


def refuse_beside_block(other: str) -> NoReturn:
    problem = "both say how the rows depend on each other. Give one"
    raise fault(option("block") + " and " + option(other), problem, "conflicting_options")


def in_groups(units: Units, groups: Codes) -> Units:
    """Dates still count if the groups share them."""
    n_groups, dates = int(groups.max()) + 1, units.dates
    if dates is not None and is_constant_within(groups, dates):
        units = replace(units, dates=None, block=None)
    return replace(units, codes=groups, n_groups=n_groups if n_groups < len(groups) else None)


def with_seeds(units: Units, layout: Layout, *, has_function: bool) -> Units:
    """A function has no score for each row, so its seeds are crossed with the items as dates would be."""
    n, seeds = layout.n_rows, layout.seeds
    if layout.repeats:
        return replace(units, are_averages=n == units.benchmarks.max() + 1)  # then only the seeds vary
    if seeds is None or not seeds.any():
        return units
    if meetings(units.benchmarks, seeds).max() + 1 == n:
        return units if layout.may_be_samples or layout.has_truth else _one_row_a_seed(units, seeds, layout)
    if not (layout.is_labelled or units.n_groups):
        # Every seed is likely to list the items in one order. If it does not, pairing them does no harm.
        places = places_within(meetings(units.benchmarks, seeds))
        units = _by_item(units, places, is_averaged=not layout.has_truth)
    if has_function or is_constant_within(seeds, units.codes if units.dates is None else units.dates):
        return units if layout.may_be_samples else units.crossed_with(seeds)
    return replace(units, seeds=seeds)


def _one_row_a_seed(units: Units, seeds: Codes, layout: Layout) -> Units:
    """In each benchmark, that is. One run may be scored on several."""
    n_seeds = int(seeds.max()) + 1
    is_shared = n_seeds < layout.n_rows
    if units.n_groups or units.dates is not None or units.n_items < layout.n_rows:
        return units.crossed_with(seeds) if is_shared else units
    if layout.has_two_values and not is_shared:
        return units  # such as episodes that were won or lost, which are items like any others
    is_short = fewest_in_a_benchmark(seeds, units.benchmarks)[0] < _FEWEST_RESAMPLED_SEEDS
    return replace(units, codes=seeds, n_items=n_seeds, are_seeds=True, are_averages=is_short)


def _by_item(units: Units, by_label: Codes, *, is_averaged: bool) -> Units:
    """The same label in two benchmarks is two items. A score of predictions counts every row."""
    n, n_labels, codes = len(by_label), int(by_label.max()) + 1, meetings(units.benchmarks, by_label)
    repeats = np.bincount(codes)
    if n_labels == 1 or len(repeats) == n:
        return units
    if n_labels < FEWEST_UNITS:
        problem = f"The rows have only {n_labels} different labels, which is too few items to compare models on"
        advice = "If every row is an item of its own, give each its own label. If these name benchmarks, give "
        message = f"{problem}. " + advice + option("benchmarks") + "."
        return replace(units, doubt=doubt("few_labels", message, "the rows have too few different labels"))
    weights = with_mean_one(units.weights / repeats[codes], units.benchmarks) if is_averaged else units.weights
    counts = "each item counts once" if is_averaged else "every row counts in a score"
    note = info(
        "repeated_items",
        f"The {n:,} rows hold {len(repeats):,} items. An item's rows are resampled together, and {counts}.",
    )
    return replace(units, codes=codes, weights=weights, n_items=len(repeats), notes=(*units.notes, note))
