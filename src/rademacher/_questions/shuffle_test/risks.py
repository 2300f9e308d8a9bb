"""Signs that a shuffle test's noise is too easy to beat, and what each does to a significant score.

Where the data allow a second reading, the test is run on that reading's noise too. If the two agree the
verdict stands, and if they do not there is none.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from rademacher._core import InputError, Note, doubt, info, option
from rademacher._core.labels import Codes, first_rows, is_constant_within, is_monotone, places_within
from rademacher._core.messages import with_brief, words_of
from rademacher._core.phrases import quoted
from rademacher._pipelines import autocorrelation, copies, label_weights, panels
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.uneven_shifts import UnevenShifts
from rademacher.noise import Shuffle

_LONGEST_PATTERN = 200  # rows
_FEWEST_ARRANGEMENTS = 20  # that could show significance at the usual δ


@dataclass(frozen=True)
class Risk:
    """With no second reading, and if it is not fatal, it is a doubt that the data cannot settle."""

    note: Note
    second_reading: Relabeller | None = None
    is_fatal: bool = False
    lingers: bool = False  # whether it is still a doubt when both readings agree
    is_routine: bool = False  # and so not worth a word beside a score that is not significant


class Reading(Protocol):
    @property
    def p_value(self) -> float: ...

    @property
    def is_significant(self) -> bool: ...

    @property
    def close_calls(self) -> tuple[Note, ...]: ...


class Settled(NamedTuple):
    notes: list[Note]
    withheld: Note | None


def settled(risks: Iterable[Risk], test: Callable[[Relabeller, str], Reading]) -> Settled:
    """For a score that beat the first noise. `test` runs a second reading, under its note's code."""
    notes: list[Note] = []
    withheld = None
    for risk in sorted(risks, key=lambda risk: not risk.is_fatal):
        note = risk.note
        if risk.is_fatal:
            withheld = withheld or note
        elif risk.second_reading and not withheld:
            second = test(risk.second_reading, note.code)
            if not second.is_significant:
                found = f" With noise that allows for it, the p-value is {second.p_value:.2g}."
                note = withheld = doubt(note.code, words_of(note) + found, note.brief)
            elif not risk.lingers:
                note = info(
                    note.code, f"{note.brief.capitalize()}. The score also beats noise that allows for it."
                )
            notes += second.close_calls
        notes.append(note)
    return Settled(notes, withheld)


def unsettled(risks: Iterable[Risk]) -> list[Note]:
    """For a score that did not. Only a fold too small to score can hide a result. The others flatter one."""
    notes = [risk.note for risk in risks if not risk.is_routine]
    return [note if note.code == "small_folds" else with_brief(note, "") for note in notes]


def of_noise(relabeller: Relabeller, dated: Rows, *, is_default: bool, independent: bool) -> Iterator[Risk]:
    """`dated` are the rows with any dates that they have, though the noise that was asked for ignores them."""
    rows, unit = relabeller.rows, relabeller.unit
    if unit == "row" and rows.groups is not None and rows.n_units < rows.n:
        note = doubt(
            "groups_ignored",
            "The labels were shuffled across groups. If labels are alike within a group, a model can beat such "
            "noise by recognising the groups alone. Leave out " + option("noise") + " to respect them.",
            "the noise ignores the groups",
        )
        yield Risk(note, Relabeller(rows, None))
    if unit in ("row", "row in group") and not independent:
        yield from _autocorrelated(dated, within_groups=unit == "row in group")
        yield from _repeated(rows, unit == "row")
        yield from _of_a_panel(dated)
    if unit == "group" and rows.one_label_a_group and not independent:
        yield from _related_groups(dated)
    if rows.dates is not None and rows.series_of_rows is None and not rows.one_label_a_group:
        yield _of_unknown_series(rows)
    if unit == "period":
        yield from _of_time_series(relabeller)
    if is_default and rows.dates is not None and not is_monotone(rows.dates):
        yield from _in_another_order(rows)


def _autocorrelated(rows: Rows, *, within_groups: bool) -> Iterator[Risk]:
    if not autocorrelation.are_related(rows, within_groups=within_groups):
        return
    note = _related_neighbours(autocorrelation.at_lag_one(rows, within_groups=within_groups))
    if rows.dates is None and _is_sorted_or_periodic(rows):
        yield Risk(note)
        return
    has_trend = autocorrelation.has_trend(rows)
    if has_trend and not rows.classify and not within_groups:
        yield Risk(note, is_fatal=True)
        return
    if rows.dates is None:
        rows = replace(rows, dates=np.arange(rows.n), groups=rows.groups if within_groups else None)
    yield Risk(note, _telling(rows, "shift"), lingers=has_trend)


def _related_neighbours(correlation: float) -> Note:
    return doubt(
        "autocorrelated_target",
        f"Nearby labels are related (the lag-1 autocorrelation is {correlation:.2f}). If the rows are in "
        "time order, a shuffle is too easy to beat: use "
        + option("noise", "shift")
        + ". If they are merely sorted, give "
        + option("independent", True)
        + ".",
        "nearby labels are related, which matters if the rows are in time order",
    )


def _related_groups(rows: Rows) -> Iterator[Risk]:
    """Groups with one label each may be the periods of a series."""
    rows = replace(rows, dates=rows.units) if rows.dates is None else rows
    firsts = rows.time_order[np.sort(first_rows(rows.units[rows.time_order]))]
    one_each = replace(rows, codes=rows.codes[firsts], groups=None, dates=None)
    if autocorrelation.are_related(one_each) and not _is_sorted_or_periodic(one_each):
        yield Risk(_related_neighbours(autocorrelation.at_lag_one(one_each)), _telling(rows, "shift"))


def _of_a_panel(rows: Rows) -> Iterator[Risk]:
    """Groups may be dates, with a row for each asset. Their labels then move as one, and the assets stay."""
    as_panel = replace(rows, dates=rows.groups) if rows.dates is None else rows
    if (dates := as_panel.dates) is None or (series := as_panel.series_of_rows) is None or not series.any():
        return
    in_order = rows.codes[np.lexsort((series, dates))]
    steps = np.diff(in_order)[np.diff(np.sort(dates)) == 0]
    if is_monotone(np.r_[0, steps.cumsum()]) or not panels.series_differ(rows.codes, dates, series):
        return  # a table that is sorted by its labels has no assets
    note = doubt(
        "panel",
        "The labels differ from series to series, as a panel's assets do, so this noise is too easy to beat. "
        "For a panel, give its dates as datetimes and leave out "
        + option("noise")
        + ". If the rows are independent, give "
        + option("independent", True)
        + ".",
        "the rows look like a panel of dates by assets",
    )
    is_by_place = rows.dates is None and rows.series is None and not np.ptp(np.bincount(dates))
    yield Risk(note, _telling(rows, "whole") if is_by_place else _telling(as_panel, "shift"))


def _telling(rows: Rows, noise: str) -> Relabeller | None:
    """The second reading, unless it changes the labels too little to show anything."""
    with suppress(InputError):
        if (second := Relabeller(rows, noise)).log_arrangements >= math.log(_FEWEST_ARRANGEMENTS):
            return second
    return None


def _of_unknown_series(rows: Rows) -> Risk:
    """Events, such as sales, belong to no series. The rows of a panel do, and no noise can do without them."""
    assert rows.dates is not None
    places = places_within(rows.dates)
    note = doubt(
        "shared_dates",
        "Rows share dates, and nothing tells which asset, shop or the like each belongs to. Name it in a "
        "column or a level of the index. If each row is a separate event, give "
        + option("independent", True)
        + ".",
        "rows share dates, and their series are unknown",
    )
    is_panel = panels.has_steady_counts(rows.dates) or panels.series_differ(rows.codes, rows.dates, places)
    return Risk(note, is_fatal=is_panel)


def _is_sorted_or_periodic(rows: Rows) -> bool:
    """By their labels, which shifts then hardly change."""
    codes = rows.codes
    is_sorted = rows.is_sorted_by_class if rows.classify else is_monotone(codes)
    periods = range(1, min(rows.n // 3, _LONGEST_PATTERN) + 1)
    return is_sorted or any(np.array_equal(codes[period:], codes[:-period]) for period in periods)


def _in_another_order(rows: Rows) -> Iterator[Risk]:
    """The dates may not be the ones that the rows were taken on."""
    as_given = replace(rows, dates=None, groups=None)
    is_one_series = rows.groups is None and ((series := rows.series_of_rows) is None or not series.any())
    if is_one_series and autocorrelation.are_related(as_given) and not _is_sorted_or_periodic(as_given):
        note = doubt(
            "autocorrelated_target",
            f"Nearby rows have related labels, though they are not in order of {quoted(rows.dated_by)}. If "
            "other dates are the rows' own, make those the index.",
            "the rows are related in another order than that of their dates",
        )
        yield Risk(note, Relabeller(as_given, "shift"))


def _repeated(rows: Rows, across_groups: bool) -> Iterator[Risk]:
    for note, sets in copies.repeated(rows, "the p-value is too small", within_groups=not across_groups):
        yield Risk(note, Relabeller(rows, Shuffle(whole=sets)) if across_groups and sets is not None else None)


def _of_time_series(relabeller: Relabeller) -> Iterator[Risk]:
    rows, block = relabeller.rows, relabeller.block
    if autocorrelation.has_trend(rows):
        note = doubt(
            "trend",
            "The target rises or falls through time, so any feature that does too would seem to predict it. "
            "Predict its change from one date to the next instead. If the rows are no time series, give "
            + option("independent", True)
            + ".",
            "the target has a trend, which no noise for a time series allows for",
        )
        yield Risk(note, is_fatal=True)
    if (
        block
        and autocorrelation.serial_dependence(rows).beyond_chance().missed(block).max()
        > autocorrelation.MOST_MISSED
    ):
        note = doubt(
            "short_blocks",
            f"The labels are related over longer spans than blocks of {block:,} rows keep, so this noise is "
            "too easy to beat. "
            "Use " + option("noise", "shift") + ", or " + option("noise", "blocks") + " with no length.",
            "the blocks are too short",
        )
        yield Risk(note, Relabeller(rows, "shift"))
    if isinstance(relabeller.noise, UnevenShifts):
        note = doubt(
            "uneven_series",
            "The series come and go, so shifts can blur the lasting differences between them. Keep the series "
            "and dates that make a full table.",
            "series that come and go may differ for good",
        )
        apart = copy(relabeller)
        apart.noise = relabeller.noise.within_series()
        yield Risk(note, apart, is_routine=True)


def of_weights(relabeller: Relabeller, params: Mapping[str, Any]) -> Iterator[Risk]:
    rows = relabeller.rows
    note = doubt(
        "weights_depend_on_labels",
        "The weights are related to the labels but stayed with their rows, so only the real labels match "
        "them. Work such weights out inside the pipeline, so that they are made anew on each draw.",
        "the weights give the labels away",
    )
    if any(label_weights.depend_on_labels(weights, rows) for weights in label_weights.among(params, rows)):
        yield Risk(note, is_fatal=True)  # nothing here can move an argument of `fit`
    elif (
        rows.weights is not None
        and not relabeller.weights_follow
        and label_weights.depend_on_labels(rows.weights, rows)
    ):
        moving = copy(relabeller)
        moving.weights_follow = True
        yield Risk(note, moving)


def of_folds(relabeller: Relabeller, folds: Folds | None) -> Iterator[Risk]:
    rows = relabeller.rows
    if not (folds and folds.given and rows.classify):
        return
    tests = [test for _, test in folds.split(rows.y, 0)]
    if not _look_stratified(tests, rows):
        return
    note = doubt(
        "folds_depend_on_labels",
        "The given folds balance the classes better than chance would. Folds stratified on the real labels "
        "favour them over noise: give the splitter itself, so that it runs again on each draw.",
        "the given folds suit the real labels",
    )
    # Shuffling inside each fold leaves the folds as well suited to every draw.
    fold_of = np.full(rows.n, len(tests))
    for at, test in reversed(list(enumerate(tests))):
        fold_of[test] = at
    can_shuffle = relabeller.unit == "row" and not is_constant_within(
        rows.codes, np.unique(fold_of, return_inverse=True)[1]
    )
    yield Risk(note, Relabeller(rows, Shuffle(within=fold_of)) if can_shuffle else None)


def _look_stratified(tests: list[Codes], rows: Rows) -> bool:
    """Each fold has its share of each class to within a row, where chance would more often be further off."""
    shares = np.bincount(rows.codes) / rows.n
    counts = np.array([np.bincount(rows.codes[test], minlength=len(shares)) for test in tests])
    expected = np.outer(list(map(len, tests)), shares)
    variances = (expected * (1 - shares) * (1 - expected / shares / rows.n))[1:, 1:]
    chance = math.prod(math.erf(1 / math.sqrt(2 * v)) for v in variances.ravel().tolist() if v > 0)
    return bool(abs(counts - expected).max() < 1 and chance < 0.5)
