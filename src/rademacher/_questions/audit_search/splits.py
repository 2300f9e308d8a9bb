"""The search's folds, and the units that are resampled: rows or groups, perhaps bundled together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import InputError, learners, option
from rademacher._core.digests import digest
from rademacher._core.labels import Codes, first_rows
from rademacher._inference.designs.clusters import FEWEST_UNITS, kish_count
from rademacher._pipelines import copies
from rademacher._pipelines.folds import Fold, Folds
from rademacher._pipelines.rows import Rows
from rademacher._questions.audit_search.search import Search

_USUAL_STRETCHES = 10  # folds of a series that are long enough, as are up to √n of them
_BUNDLE_STREAM = 16  # apart from the engine's and the bootstrap's


@dataclass(frozen=True, eq=False)
class Splits:
    folds: list[Fold]
    is_series: bool  # whether the units are successive periods
    mixes_times: bool  # whether a fold of a series is tested on rows that lie close among its training rows
    units: Codes  # of each row, or −1 if no fold tests it
    n_repeats: float  # how often a tested row is tested
    periods_a_unit: float  # or rows or groups
    key: str  # for a checkpoint: it tells apart the ways to make units of the same rows and folds

    @property
    def n_units(self) -> int:
        return int(self.units.max()) + 1

    @property
    def effective_units(self) -> float:
        """Kish's count, which is lower where a few large groups hold most of the rows."""
        sizes = np.bincount(self.units[self.units >= 0]).astype(np.float64)
        return kish_count(sizes)

    @property
    def folds_a_repeat(self) -> float:
        return len(self.folds) / self.n_repeats


def chosen_folds(search: Search, cv: Any, rows: Rows) -> Folds:
    if cv is None and isinstance(search.cv, Iterator) and search.own_best is not None:
        raise InputError(
            "The search's folds were a generator, which its own fit used up. Give them again, in "
            + option("cv")
            + ".",
            code="bad_option",
        )
    return Folds(
        search.cv if cv is None else cv, rows if search.may_stratify else replace(rows, classify=False)
    )


def listed_folds(folds: Folds, rows: Rows, seed: int) -> list[Fold]:
    try:
        with learners.repeatable():
            learners.seed_globals(seed)
            pairs = [(np.asarray(train), np.asarray(test)) for train, test in folds.split(rows.y, seed)]
    except Exception as error:
        needs_groups = rows.groups is None and "Group" in folds.description
        raise InputError(
            f"{folds.description} cannot split these rows ({learners.cause(error)}). Give "
            + (option("groups") + "." if needs_groups else "other folds, with " + option("cv") + "."),
            code="bad_option",
        ) from error
    if not pairs or not all(len(train) and len(test) for train, test in pairs):
        raise InputError(
            "Each fold needs rows to train on and rows to test. Give other folds, with " + option("cv") + ".",
            code="bad_option",
        )
    return pairs


def split_rows(
    folds: list[Fold], rows: Rows, most_units: int, run: _engine.Run, *, independent: bool
) -> tuple[Rows, Splits]:
    """The rows come back with each set of copies as a group, if they had none and are no series."""
    is_forward = _is_forward(folds, rows.dates)
    # A forecast may rightly be trained on the past of the group that it is tested on.
    _require_apart(folds, np.arange(rows.n) if is_forward else rows.units, grouped=rows.groups is not None)
    if rows.dates is not None:
        found = _splits(folds, rows.dates, "dates", most_units, run, is_series=True)
        mixes_times = not is_forward and not _are_stretches(folds, rows.dates)
        return rows, replace(found, mixes_times=mixes_times, key=_key(found))
    may_be_copies = rows.groups is None and not is_forward and not independent
    if may_be_copies and (sets := copies.found_in(rows)) is not None:
        found = _splits(copies.kept_together(folds, sets), sets, "distinct rows", most_units, run)
        return replace(rows, groups=sets), replace(found, key=_key(found))
    noun = "rows" if rows.groups is None else "groups"
    found = _splits(folds, rows.units, noun, most_units, run, is_series=is_forward)
    return rows, replace(found, key=_key(found)) if is_forward else found


def of_another_reading(folds: Sequence[Fold], rows: Rows, most_units: int, run: _engine.Run) -> Splits:
    """For rows that were given dates or groups here, with folds to suit them."""
    units, noun = (rows.units, "groups") if rows.dates is None else (rows.dates, "dates")
    found = _splits(list(folds), units, noun, most_units, run, is_series=rows.dates is not None)
    return replace(found, key=_key(found))


def _is_forward(folds: list[Fold], dates: Codes | None) -> bool:
    """Whether each fold is trained on earlier rows alone. It may cut the rows of one date in two."""
    if dates is None:
        return all(train.max() < test.min() for train, test in folds)
    return all(dates[train].max() <= dates[test].min() for train, test in folds)


def _are_stretches(folds: list[Fold], dates: Codes) -> bool:
    """Whether each fold tests one unbroken stretch, and those are long."""
    spans = [(dates[train], dates[test].min(), dates[test].max()) for train, test in folds]
    return len(folds) <= max(_USUAL_STRETCHES, math.isqrt(dates.max() + 1)) and not any(
        ((first < trained) & (trained < last)).any() for trained, first, last in spans
    )


def _key(splits: Splits) -> str:
    return " " + digest(splits.folds, splits.units)[:16]


def _splits(
    folds: list[Fold], units: Codes, noun: str, most_units: int, run: _engine.Run, *, is_series: bool = False
) -> Splits:
    """`units` are the rows, groups or dates, which are bundled if there are many."""
    n_units, n_tests = int(units.max()) + 1, np.zeros(len(units), np.intp)
    first_fold = np.full(n_units, len(folds))
    for at, (_, test) in reversed(list(enumerate(folds))):
        first_fold[units[test]] = at
        n_tests[test] += 1
    n_tested = int((first_fold < len(folds)).sum())
    if n_tested < FEWEST_UNITS:
        or_else = " If the rows are no time series, give " + option("independent", True) + "."
        raise InputError(
            f"The folds test {n_tested} {noun}, and it takes {FEWEST_UNITS} to say how a score varies."
            + (or_else if noun == "dates" else ""),
            code="too_little_data",
        )
    # Which units share a bundle moves every test a little, so it must not follow the seed. It did in the
    # checkpoints of an earlier release, whose fits are still of use.
    is_fixed = (
        n_tested > most_units and not is_series and not (run.checkpoint and run.checkpoint.has("candidates"))
    )
    if is_series:
        within_fold = np.arange(n_units) if noun == "dates" else first_rows(units)
    else:
        stream = np.random.PCG64(
            np.random.SeedSequence(0 if is_fixed else run.seed, spawn_key=(_BUNDLE_STREAM,))
        )
        within_fold = stream.random_raw(n_units).argsort()
    # A bundle keeps to one fold where it can, so that leaving it out changes one score.
    order = np.lexsort((within_fold, first_fold))[:n_tested]
    bundles = np.full(n_units, -1)
    bundles[order] = np.arange(n_tested) * min(most_units, n_tested) // n_tested
    n_repeats = float(n_tests[n_tests > 0].mean())
    return Splits(
        folds,
        is_series,
        False,
        bundles[units],
        n_repeats,
        max(n_tested / most_units, 1),
        key=" in fixed bundles" * is_fixed,
    )


def _require_apart(folds: list[Fold], units: Codes, *, grouped: bool) -> None:
    for at, (train, test) in enumerate(folds, 1):
        if np.isin(units[test], units[train], kind="table").any():
            raise InputError(
                f"Fold {at} trains and tests on the same {'group' if grouped else 'row'}, which flatters every "
                "score in a way that resampling cannot correct. Give folds that keep them apart, such as "
                + option("cv", 5)
                + ".",
                code="unsupported",
            )
