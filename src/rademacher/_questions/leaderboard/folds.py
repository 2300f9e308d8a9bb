"""Rows that are folds of cross-validation, or items in them, and how many folds make one repeat."""

from dataclasses import replace

import numpy as np

from rademacher._core import doubt, fault, info, option, options
from rademacher._core.labels import Codes, first_rows, is_constant_within, meetings
from rademacher._core.messages import Words
from rademacher._core.row_layout import Layout
from rademacher._inference.designs.clusters import FEW_UNITS
from rademacher._questions.leaderboard.readings import Reading
from rademacher._questions.leaderboard.units import FEWEST_AVERAGES, Units, fewest_in_a_benchmark


def with_folds(units: Units, layout: Layout, count: int | None) -> tuple[Units, list[Reading]] | None:
    """The plain reading and any more cautious one, or None for a table with no folds. `count` was given."""
    if (found := _by_folds(units, layout, count)) is None or (seeds := layout.seeds) is None:
        return found
    if layout.are_repeats or layout.may_be_samples or not seeds.any():
        return found
    # A seed that starts every fold's training may be lucky in them all.
    plain, readings = found
    return plain.crossed_with(seeds), [each._replace(units=each.units.crossed_with(seeds)) for each in readings]


def _by_folds(units: Units, layout: Layout, count: int | None) -> tuple[Units, list[Reading]] | None:
    folds, are_items = layout.folds, layout.groups_are_folds or layout.has_truth
    if count is not None:
        count = options.whole_number("folds", count, FEWEST_AVERAGES)
        if folds is None and layout.has_named_groups:
            return replace(units, dates=None, folds=count), []
        if folds is None and layout.has_truth:
            clash = (
                "is for a table with one score a fold, and with " + option("y") + " the rows are predictions"
            )
            advice = ". Give each row's fold as " + option("groups") + " too, or leave it out"
            raise fault(option("folds"), clash + advice, "conflicting_options")
        if folds is None or not (are_items or layout.is_labelled or layout.groups is not None):
            return _of_rows(units, count), []
    if folds is None or not folds.any():
        return None
    is_repeated = units.n_items < layout.n_rows
    if is_repeated and not (count or are_items) and _has_every_fold(units.codes, folds):
        return None  # each label is a data set, with a cross-validation of its own
    deals = None if is_repeated and is_constant_within(folds, units.codes) else layout.seeds
    splits = folds if deals is None else meetings(deals, folds)
    n_splits = fewest_in_a_benchmark(splits, units.benchmarks)[0]
    n_repeats = _n_repeats(units, splits) if deals is None else deals.max() + 1
    counted = count or max(float(n_splits / n_repeats), FEWEST_AVERAGES)
    if not are_items and meetings(units.benchmarks, splits).max() + 1 == layout.n_rows:
        is_known = count or n_repeats > 1
        return _of_rows(units, counted), [] if is_known else _as_repeats(units, n_splits)
    may_be_folds = not (are_items or layout.is_labelled or layout.has_two_values or layout.seeds is not None)
    return _of_items(units, splits, counted), _as_scores_of_folds(units, splits) if may_be_folds else []


def _has_every_fold(items: Codes, folds: Codes) -> bool:
    """Whether the usual item has a row in every fold."""
    n_folds = np.bincount(items[first_rows(meetings(items, folds))])
    return bool(np.median(n_folds) == folds.max() + 1)


def _n_repeats(units: Units, splits: Codes) -> float:
    """Each repeat tests every item once. If an item meets a label twice, the repeats share their labels."""
    n_rows = len(splits)
    return n_rows / units.n_items if meetings(units.codes, splits).max() + 1 == n_rows else 1


def _of_rows(units: Units, count: float) -> Units:
    n = len(units.codes)
    return replace(units, codes=np.arange(n), n_items=n, n_groups=None, dates=None, folds=count, doubt=None)


def _of_items(units: Units, splits: Codes, count: float) -> Units:
    if units.n_groups or units.dates is not None:
        return units.crossed_with(splits, count)
    return replace(units, codes=splits, n_groups=int(splits.max()) + 1, folds=count)


def _as_repeats(units: Units, n_splits: int) -> list[Reading]:
    """Repeats of the fewest folds that can make up so many splits. A prime number of them has no repeats."""
    fewest = next((size for size in range(2, int(n_splits**0.5) + 1) if not n_splits % size), None)
    if fewest is None:
        return []
    advice = "Give the number of folds in one repeat as " + option("folds")
    return [_reading(_of_rows(units, fewest), f"the {n_splits:,} splits are repeats of {fewest} folds", advice)]


def _as_scores_of_folds(units: Units, folds: Codes) -> list[Reading]:
    """Repeats give every fold the same number of rows, and list them in turn unless they are few."""
    n_rows = np.bincount(folds)
    is_in_turn = np.array_equal(folds[len(n_rows) :], folds[: -len(n_rows)])
    if np.ptp(n_rows) or not (is_in_turn or n_rows[0] <= FEW_UNITS):
        return []
    advice = "If so, give " + option("folds", len(n_rows))
    advice += ". If each row is an item, give the column of folds as " + option("groups")
    return [_reading(_of_rows(units, len(n_rows)), "each row is a fold of a repeated cross-validation", advice)]


def _reading(units: Units, claim: str, advice: Words) -> Reading:
    return Reading(
        units,
        if_alike=info("assumed_folds", f"The figures hold even if {claim}. " + advice + "."),
        if_not=doubt(
            "folds",
            f"Folds share their training rows, and the finding turns on whether {claim}. " + advice + ".",
            f"the finding turns on whether {claim}",
        ),
    )
