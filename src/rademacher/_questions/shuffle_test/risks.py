"""Signs that a shuffle test's noise is too easy to beat, and what each does to a significant score.

Where the data allow a second reading, the test is run on that reading's noise too. If the two agree the
verdict stands, and if they do not there is none.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rademacher._core import Note, doubt, info, option
from rademacher._core.labels import Codes, is_constant_within, is_monotone
from rademacher._core.messages import words_of
from rademacher._core.phrases import quoted
from rademacher._pipelines import autocorrelation, copies, label_weights, time_noise
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.stopping import Outcome
from rademacher.noise import Shuffle

_LONGEST_PATTERN = 200  # rows


@dataclass(frozen=True)
class Risk:
    """With no second reading, and if it is not fatal, it is a doubt that the data cannot settle."""

    note: Note
    second_reading: Relabeller | None = None
    is_fatal: bool = False
    lingers: bool = False  # whether it is still a doubt when both readings agree


class Settled(NamedTuple):
    notes: list[Note]
    withheld: Note | None


def settled(risks: Iterable[Risk], test: Callable[[Relabeller, str], Outcome]) -> Settled:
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


def of_noise(relabeller: Relabeller, *, is_default: bool, independent: bool) -> Iterator[Risk]:
    """A plain shuffle that the user asked for is their word that the rows are exchangeable."""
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
        found = [*_autocorrelated(rows, within_groups=unit == "row in group"), *_repeated(rows, unit == "row")]
        yield from found if is_default else (Risk(risk.note) for risk in found)
    if unit == "period":
        yield from _of_time_series(relabeller)
    if is_default and rows.dates is not None and not is_monotone(rows.dates):
        yield from _in_another_order(rows)


def _autocorrelated(rows: Rows, *, within_groups: bool) -> Iterator[Risk]:
    if not autocorrelation.are_related(rows, within_groups=within_groups):
        return
    correlation = autocorrelation.at_lag_one(rows, within_groups=within_groups)
    note = doubt(
        "autocorrelated_target",
        f"Nearby labels are related (the lag-1 autocorrelation is {correlation:.2f}). If the rows are in "
        "time order, a shuffle is too easy to beat: use "
        + option("noise", "shift")
        + ". If they are merely sorted, give "
        + option("independent", True)
        + ".",
        "nearby labels are related, which matters if the rows are in time order",
    )
    if _is_sorted_or_periodic(rows):
        yield Risk(note)
        return
    has_trend = autocorrelation.has_trend(rows)
    if has_trend and not rows.classify and not within_groups:
        yield Risk(note, is_fatal=True)
    else:
        as_series = replace(rows, dates=np.arange(rows.n), groups=rows.groups if within_groups else None)
        yield Risk(note, Relabeller(as_series, "shift"), lingers=has_trend)


def _is_sorted_or_periodic(rows: Rows) -> bool:
    """By their labels, which shifts then hardly change."""
    codes = rows.codes
    is_sorted = rows.is_sorted_by_class if rows.classify else is_monotone(codes)
    periods = range(1, min(rows.n // 3, _LONGEST_PATTERN) + 1)
    return is_sorted or any(np.array_equal(codes[period:], codes[:-period]) for period in periods)


def _in_another_order(rows: Rows) -> Iterator[Risk]:
    """The dates may not be the ones that the rows were taken on."""
    as_given = replace(rows, dates=None, groups=None)
    is_one_series = rows.groups is None and ((series := time_noise.series_of(rows)) is None or not series.any())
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
            + option("noise", "shuffle")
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
    noise = relabeller.noise
    if isinstance(noise, time_noise.SeriesShifts) and noise.is_uneven:
        note = doubt(
            "uneven_series",
            "The series' labels move together, and shifts of series of different lengths lose some of that. "
            "Keep the dates that all of them have.",
            "series of different lengths move together",
        )
        yield Risk(note, Relabeller(rows, time_noise.as_one_series(rows)))
    if rows.dates is not None and rows.groups is None and time_noise.series_of(rows) is None:
        yield Risk(
            doubt(
                "shared_dates",
                "Some rows share a date, and all were taken as one series. If they are several, such as shops "
                "or assets, name each row's in " + option("groups") + ".",
                "the rows were taken as one series, though some share a date",
            )
        )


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
