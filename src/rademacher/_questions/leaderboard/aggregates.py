"""Scores on many data sets, summed up by their ranks or their interquartile mean in place of their mean."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Note, doubt, fault, info, option
from rademacher._core.labels import Codes, is_constant_within, meetings, places_within
from rademacher._core.phrases import counted, listed, quoted
from rademacher._core.row_layout import Layout, codes_of
from rademacher._inference.crossed.interquartile_mean import InterquartileMean
from rademacher._inference.crossed.seeds import Runs, seeds_of
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._inference.statistics.estimates import Statistic
from rademacher._inference.statistics.mean_rank import MeanRank
from rademacher._metrics import Metric
from rademacher._questions.leaderboard.dependence import in_groups
from rademacher._questions.leaderboard.predictions import Predictions
from rademacher._questions.leaderboard.units import Units

Name = Literal["rank", "rank_missing_last", "iqm"]
NAMES: tuple[Name, ...] = get_args(Name)
_SHARED_RUNS = 0.01  # the p-value at which a seed's luck is taken to reach across the data sets
_SEEDS_SPAN = doubt(
    "shared_seeds",
    "A seed that does well on one data set does well on the others, so one lucky run could win them all, and "
    "ranks cannot allow for that. Put the scores on one scale, and give " + option("aggregate", "iqm") + ".",
    "each seed's luck reaches across the data sets",
)


class Aggregate(NamedTuple):
    name: Name
    higher_is_better: bool  # of the table's own scores

    @property
    def is_rank(self) -> bool:
        return self.name != "iqm"

    def ranked_by(self) -> str:
        side = "higher" if self.higher_is_better else "lower"
        if self.is_rank:
            return f"Ranked by mean rank: on each data set, a {side} score is better."
        return f"Ranked by interquartile mean: {side} is better."


def noun_of(name: Name | None) -> str:
    """What the models are scored on."""
    return "item" if name is None else "task" if name == "iqm" else "data set"


def runs_in(values: FloatArray, layout: Layout) -> list[Runs]:
    """Every score that each model has, before any were averaged."""
    if repeats := layout.repeats:
        order = repeats.columns.argsort(kind="stable")
        parts = np.split(order, np.bincount(repeats.columns, minlength=len(values)).cumsum()[:-1])
        return [Runs(repeats.rows[part], repeats.seeds[part], repeats.values[part]) for part in parts]
    seeds = np.zeros(values.shape[1], np.intp) if layout.seeds is None else layout.seeds
    present = [np.flatnonzero(~np.isnan(own)) for own in values]
    return [Runs(rows, seeds[rows], own[rows]) for rows, own in zip(present, values, strict=True)]


def in_ranks(runs: list[Runs], data_sets: Codes) -> list[Runs]:
    """On a scale that spreads a data set's models as far as ranks do, to show the noise that seeds add."""
    places = [data_sets[own.rows] for own in runs]
    where, scores = np.concatenate(places), np.concatenate([own.scores for own in runs])
    scores = scores / (np.abs(scores).max() or 1)
    counts, models = np.bincount(where), np.repeat(np.arange(len(runs)), list(map(len, places)))
    scores -= np.bincount(where, scores)[where] / counts[where]
    spreads = np.sqrt(np.bincount(where, scores**2)[where] / counts[where])
    scores /= np.where(spreads > 0, spreads, 1)
    cells = meetings(models, where)
    means = np.bincount(cells, scores) / np.bincount(cells)
    scores *= np.arange(len(runs)).std() / (means.std() or 1)
    return [own._replace(scores=scores[models == at]) for at, own in enumerate(runs)]


def statistic(aggregate: Aggregate, scores: FloatArray, layout: Layout, units: Units) -> Statistic:
    data_sets = units.data_sets
    assert data_sets is not None
    if not aggregate.is_rank:
        weights = units.weights / np.bincount(units.benchmarks)[units.benchmarks]
        return InterquartileMean(runs_in(scores, layout), data_sets, weights)
    losses = -scores if aggregate.higher_is_better else scores
    runs = runs_in(scores, layout)
    if aggregate.name == "rank_missing_last":
        losses = np.where(_are_incomplete(runs, data_sets)[:, data_sets], np.inf, losses)
    elif layout.seeds is None:  # items differ in how hard they are, so a data set's models get the same ones
        is_shared = ~(np.isnan(losses) & (_counts(runs, data_sets) > 0)[:, data_sets]).any(axis=0)
        losses = np.where(is_shared | (np.bincount(data_sets, is_shared) == 0)[data_sets], losses, np.nan)
    return MeanRank(losses, data_sets, units.weights)


def require_scorable(
    aggregate: Aggregate, predictions: Predictions | None, layout: Layout, notes: tuple[Note, ...]
) -> None:
    """Predictions need a score on each row, or one on each benchmark for ranks."""
    if not (aggregate.is_rank or layout.repeats) and any(note.code == "repeats_averaged" for note in notes):
        problem = "holds means over runs, and an interquartile mean trims the runs themselves"
        raise fault("scores", f"{problem}. Give the long table, with a row for each run", "unsupported")
    if predictions is None:
        return
    scoring, by_benchmark = predictions.scoring, aggregate.is_rank and len(layout.benchmark_names) > 1
    if not (isinstance(scoring, Metric) and (scoring.is_mean or by_benchmark)):
        problem = f"needs a score on each {noun_of(aggregate.name)}. Work out the {predictions.name} of each"
        advice = ", and give a table of those without " + option("y")
        raise fault(option("aggregate", aggregate.name), problem + advice, "conflicting_options")


def by_data_set(
    aggregate: Aggregate, names: list[str], values: FloatArray, layout: Layout, units: Units
) -> tuple[Layout, Units, tuple[Note, ...]]:
    """The `units` are those that a mean would have. Ranks vary between data sets alone, not within them."""
    data_sets, runs = _data_sets(layout), runs_in(values, layout)
    counts = _counts(runs, data_sets)
    if not aggregate.is_rank:
        _require_every_task(names, counts)
        return layout, replace(units, data_sets=data_sets, benchmark_names=()), ()
    _require_rankable(aggregate, names, counts)
    if counts.shape[1] < layout.n_rows or layout.benchmarks.any():
        units = _one_unit_each(data_sets, layout)
        slices = {name: codes for name, codes in layout.slices.items() if _joins(codes, data_sets)}
        layout = replace(layout, slices=slices)
    if not layout.has_truth and _seeds_span(runs, data_sets, layout):
        units = replace(units, doubt=_SEEDS_SPAN)
    notes = tuple(_about_missing(aggregate, names, counts, _are_incomplete(runs, data_sets)))
    return layout, replace(units, data_sets=data_sets, benchmark_names=()), notes


def _data_sets(layout: Layout) -> Codes:
    """The benchmarks, or else what has its own folds or seeds, or else each row."""
    if len(layout.benchmark_names) > 1:
        return layout.benchmarks
    if layout.dates is not None:
        return np.arange(layout.n_rows)
    within = [codes for codes in (layout.folds, layout.seeds) if codes is not None]
    if within and not layout.is_labelled:
        runs = meetings(within[0], within[-1])
        for codes in sorted(layout.slices.values(), key=np.max):
            if meetings(codes, runs).max() + 1 == layout.n_rows > runs.max() + 1:
                return codes
        if layout.folds is None and 0 < runs.max() < layout.n_rows - 1:
            return places_within(runs)
    return codes_of(layout.labels)


def _counts(runs: list[Runs], data_sets: Codes) -> Codes:
    """The scores that each model has on each data set."""
    return np.array([np.bincount(data_sets[own.rows], minlength=data_sets.max() + 1) for own in runs])


def _are_incomplete(runs: list[Runs], data_sets: Codes) -> NDArray[np.bool_]:
    """A model that is run fewer times everywhere, as a deterministic one is, lacks nothing by that."""
    counts, n_runs = _counts(runs, data_sets), [np.bincount(own.rows).max(initial=0) for own in runs]
    expected = np.minimum(counts.max(axis=0), np.outer(n_runs, np.bincount(data_sets)))
    return np.asarray(counts < expected.clip(1))


def _one_unit_each(data_sets: Codes, layout: Layout) -> Units:
    n, count = layout.n_rows, int(data_sets.max()) + 1
    weights = np.ones(n) if layout.weights is None else layout.weights
    weights = weights / np.bincount(data_sets, weights)[data_sets] * n / count
    units = Units(codes=data_sets, weights=weights, benchmarks=0 * data_sets, n_items=count)
    groups = layout.groups
    return in_groups(units, groups) if groups is not None and _joins(groups, data_sets) else units


def _joins(codes: Codes, data_sets: Codes) -> bool:
    """Whether each of these labels holds whole data sets, and some hold several."""
    return bool(is_constant_within(codes, data_sets) and codes.max() < data_sets.max())


def _seeds_span(runs: list[Runs], data_sets: Codes, layout: Layout) -> bool:
    """Whether a model's seeds finish in a like order on every data set. No unit of a score moves that."""
    import pandas as pd

    folds, seeds = layout.folds, layout.seeds
    if layout.may_be_samples or (folds is not None and seeds is not None and np.array_equal(folds, seeds)):
        return False
    places = []
    for own in (own for own in runs if len(own.rows)):
        scores = pd.Series(own.scores).groupby([data_sets[own.rows], own.seeds]).mean()
        rows, own_seeds = (scores.index.get_level_values(at).to_numpy() for at in range(2))
        places.append(Runs(rows, own_seeds, np.asarray(scores.groupby(level=0).rank(), np.float64)))
    each = np.arange(data_sets.max() + 1)
    return seeds_of(places, each, np.ones(len(each))).p_value() <= _SHARED_RUNS


def _require_every_task(names: list[str], counts: Codes) -> None:
    if (n_lacked := (counts == 0).sum(axis=1)).any():
        raise InputError(
            f"An interquartile mean needs every model on all {counts.shape[1]:,} tasks, and scores "
            f"are missing for {_who_lacks(names, n_lacked)}. Add them, give "
            + option("aggregate", "rank")
            + ", or "
            "keep only the tasks that every model has with " + option("shared_items", True) + ".",
            code="bad_value",
        )


def _require_rankable(aggregate: Aggregate, names: list[str], counts: Codes) -> None:
    if counts.shape[1] < FEWEST_UNITS:
        problem = f"ranks the models on {counted(counts.shape[1], 'data set')}, and it takes {FEWEST_UNITS}"
        advice = "Add more, or put their scores on one scale and leave it out"
        raise fault(option("aggregate"), f"{problem} to see how data sets vary. {advice}", "too_little_data")
    has_rival = (counts > 0) & (np.count_nonzero(counts, axis=0) > 1)
    if aggregate.name == "rank" and len(names) > 1 and (is_alone := ~has_rival.any(axis=1)).any():
        raise InputError(
            f"{quoted(names[is_alone.argmax()])} shares no data set with another model, so it has no rank. "
            "Leave it out or, if its runs failed, give " + option("aggregate", "rank_missing_last") + ".",
            code="too_little_data",
        )


def _about_missing(
    aggregate: Aggregate, names: list[str], counts: Codes, are_incomplete: NDArray[np.bool_]
) -> Iterator[Note]:
    n_lacked = are_incomplete.sum(axis=1)
    if not n_lacked.any():
        return
    lacks = f"Of the {counts.shape[1]:,} data sets, scores are missing for {_who_lacks(names, n_lacked)}"
    lacks += ", in whole or in part" * bool(counts[are_incomplete].any())
    if aggregate.name == "rank_missing_last":
        yield info("missing_last", f"{lacks}. A model counts as last on those.")
        return
    yield doubt(
        "missing_scores",
        f"{lacks}. Models are compared on what they share, which favours a model that lacks the scores "
        "it would have lost by. If those runs failed, give " + option("aggregate", "rank_missing_last") + ".",
        "some scores are missing",
    )


def _who_lacks(names: list[str], n_lacked: Codes) -> str:
    most_first = np.argsort(-n_lacked, kind="stable")[: np.count_nonzero(n_lacked)]
    return listed(most_first, 3, lambda at: f"{quoted(names[at])} (on {n_lacked[at]:,})")
