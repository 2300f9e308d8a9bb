"""The designs that no boundary covers, and the rows that are no random stream."""

from collections.abc import Iterator

import numpy as np

from rademacher._core import FloatArray, InputError, Note, doubt, option
from rademacher._core.labels import Codes, first_rows
from rademacher._core.messages import Words
from rademacher._core.phrases import quoted
from rademacher._core.row_layout import Layout, codes_of
from rademacher._inference.anytime import order
from rademacher._questions.leaderboard import estimation
from rademacher._questions.leaderboard.anytime.stream import statistic_of, stream_of
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.units import PERSISTENT

MOST_MODELS = 200  # every pair gets its limits
_DECIMALS = 12  # so that rounding breaks no ties
_MARK = r"[\s!-/:-@\[-`{-~]"
# The first word of an item's name, and all but its last: django and django__django, for django__django-11099.
_ENDINGS = (rf"{_MARK}.*|(?<=[g-zG-Z])\d+$", rf"{_MARK}[0-9A-Za-z]*$")
_LIKE_SEEDS = doubt(
    "samples_as_seeds",
    "The samples of a model differ as training runs do, and more items would not shrink that noise. Leave out "
    + option("anytime")
    + ", and look once.",
    "the samples differ as training runs do",
)


def reason_to_withhold(entries: Entries) -> Note | None:
    """Of a table that is to be judged at every look. It raises for a design that cannot be."""
    _require_covered(entries)
    units, statistic = entries.units, statistic_of(entries)[0]
    if units.doubt:
        return units.doubt
    if estimation.runs_of(entries, statistic):
        if entries.layout.may_be_samples:
            return _LIKE_SEEDS
        raise _refusal("training seeds, whose noise more items would not shrink")
    if units.dates is not None:
        return PERSISTENT if stream_of(entries).is_too_persistent else None
    return next((_not_random(sign, entries) for sign in _signs_of_order(entries, statistic.influence)), None)


def _require_covered(entries: Entries) -> None:
    units = entries.units
    if units.folds_a_repeat or entries.readings:
        raise _refusal("the folds of a cross-validation, which all change when rows are added")
    if units.are_seeds or units.are_averages or units.crossings:
        raise _refusal("training seeds, whose noise more items would not shrink")
    if entries.has_function:
        instead = "name a built-in " + option("scoring") + ", give each item's own score, or "
        raise _refusal("a function, whose noise comes from random resamples", instead)
    if len(entries.names) > MOST_MODELS:
        problem = f" compares at most {MOST_MODELS} models, and there are {len(entries.names):,}. Give fewer."
        raise InputError(option("anytime") + problem, code="too_large")


def _refusal(design: str, instead: Words = "") -> InputError:
    advice = "To go on, " + instead + "leave it out and look once."
    return InputError(option("anytime") + f" does not cover {design}. " + advice, code="unsupported")


def _signs_of_order(entries: Entries, scores: FloatArray) -> Iterator[str]:
    """Within each benchmark. The rows of a group or an item may come together, so it goes by its first."""
    units, labels = entries.units, _labels(entries.layout)
    n_checks = (len(labels) + 3) * (int(units.benchmarks.max()) + 1)
    series = _series(entries, scores)
    for benchmark in range(units.benchmarks.max() + 1):
        rows = np.flatnonzero(units.benchmarks == benchmark)
        codes, own = np.unique(units.codes[rows], return_inverse=True)[1], series[:, rows]
        firsts = np.sort(first_rows(codes))
        yield from (sign for sign, each in labels if order.has_runs(each[rows[firsts]], n_checks))
        means = _means_by(codes, own)[:, codes[firsts]]
        parts = [order.ranks_of(means)]
        if np.count_nonzero(np.diff(codes)) >= len(firsts):  # some come back, so their own rows are a stream
            ranks = order.ranks_of(own)
            parts.append((ranks - _means_by(codes, ranks)[:, codes]).round(_DECIMALS))
        if order.is_sorted(means, n_checks) or any(order.has_stretches(each, n_checks) for each in parts):
            yield "The numbers in them, or the gaps between the models, differ from one stretch to another"


def _series(entries: Entries, scores: FloatArray) -> FloatArray:
    """All that rows may be sorted by: their mean score, a model's own or its gap, their truth or weight."""
    scores = scores / (np.abs(scores).max() or 1)
    mean, truth = scores.mean(axis=0), entries.predictions.y if entries.predictions else None
    others = [order.ranks_of(each[None]) for each in (truth, entries.layout.weights) if each is not None]
    return np.vstack([mean, scores, scores - mean, *others])


def _means_by(codes: Codes, series: FloatArray) -> FloatArray:
    return (np.array([np.bincount(codes, each) for each in series]) / np.bincount(codes)).round(_DECIMALS)


def _labels(layout: Layout) -> list[tuple[str, Codes]]:
    """Each with the words for its running in order."""
    found = [(f"Rows that share a {quoted(name)} come together", each) for name, each in layout.slices.items()]
    names = layout.labels.get_level_values(-1)
    if names.inferred_type == "string":
        starts = (names.str.replace(ending, "", n=1, regex=True) for ending in _ENDINGS)
        found += [("Items whose names begin alike come together", codes_of(each)) for each in starts]
    return found


def _not_random(sign: str, entries: Entries) -> Note:
    advice: Words = "Shuffle all the items before any is scored, and keep the rows in that order."
    if not entries.units.n_groups:
        advice += " If those that come together belong together, give " + option("groups") + "."
        advice += " If they were drawn at random and only sorted afterwards, give " + option("block", 1) + "."
    return doubt(
        "not_random",
        f"The first rows do not stand for those to come. {sign}. " + advice,
        "the rows are not in random order",
    )
