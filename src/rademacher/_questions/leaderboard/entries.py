"""What `leaderboard` is given, checked: scores or predictions, and how their rows depend on each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rademacher._core import FloatArray, InputError, Note, fault, option
from rademacher._core.digests import digest, fingerprint
from rademacher._core.labels import Codes
from rademacher._core.phrases import counted
from rademacher._core.row_layout import Layout
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._metrics import Metric
from rademacher._questions.leaderboard import aggregates, direction
from rademacher._questions.leaderboard.dependence import find_units, refuse_beside_block, with_seeds
from rademacher._questions.leaderboard.folds import with_folds
from rademacher._questions.leaderboard.judge_designs import require_plain_design
from rademacher._questions.leaderboard.mixed_units import require_one_unit
from rademacher._questions.leaderboard.predictions import Predictions, checked_predictions
from rademacher._questions.leaderboard.readings import Reading
from rademacher._questions.leaderboard.units import Units, require_enough
from rademacher._results.provenance import Provenance, of_table

MOST_MODELS = 5_000  # every pair is compared on every draw


@dataclass(frozen=True, eq=False)
class Entries:
    names: list[str]
    values: FloatArray  # one row a model and one column a row of the table
    predictions: Predictions | None
    layout: Layout
    units: Units
    readings: list[Reading]  # others that the layout alone makes plausible
    input_hash: str
    notes: tuple[Note, ...]
    strays: dict[Note, list[int]]  # the columns that show strong signs of being no model
    score_name: str | None  # of a table of scores
    higher_is_better: bool  # of the models' scores, which may be their ranks
    provenance: Provenance
    human: FloatArray | None = None  # like `values`, which are then a judge's. NaN on the rows with no labels
    aggregate: aggregates.Aggregate | None = None

    @property
    def metric(self) -> Metric | None:
        scoring = self.predictions and self.predictions.scoring
        return scoring if isinstance(scoring, Metric) else None

    @property
    def is_zero_one(self) -> bool:
        scores = self.layout.repeats.values if self.layout.repeats else self.values
        if self.human is not None:
            scores = self.human[~np.isnan(self.human)]
        return not (self.predictions or self.aggregate) and bool(((scores == 0) | (scores == 1)).all())

    @property
    def has_function(self) -> bool:
        return self.predictions is not None and self.metric is None

    def of_rows(self, rows: Codes) -> Self:
        if predictions := self.predictions:
            columns = {name: column[rows] for name, column in predictions.columns.items()}
            predictions = replace(predictions, y=predictions.y[rows], columns=columns)
        human = None if self.human is None else self.human[:, rows]
        return replace(
            self,
            values=self.values[:, rows],
            human=human,
            predictions=predictions,
            layout=self.layout.of_rows(rows),
            units=self.units.of_rows(rows),
        )


def checked_entries(
    scores: Any,
    beside: dict[str, Any],
    *,
    scoring: Any,
    pos_label: Any,
    folds: int | None,
    block: int | None,
    long: Sequence[str] | None,
    not_na: object,
    shared_items: bool,
    higher_is_better: bool | None,
    aggregate: aggregates.Name | None = None,
    score: str | None = None,
    anytime: bool = False,
    human: Any = None,
) -> Entries:
    """`beside` holds `y`, `groups`, `benchmarks`, `seeds` and `weights`, each as it was given.

    A gate adds its `slices`, and the `score` to read from a long table of several.
    """
    from rademacher._tables.human import labels_for
    from rademacher._tables.items import as_items
    from rademacher._tables.row_layout import layout_of

    if beside["y"] is None and (scoring is not None or pos_label is not None):
        given = option("pos_label" if scoring is None else "scoring")
        problem = "is for predictions. Give their true values as " + option("y") + ", or leave it out"
        raise fault(given, problem, "conflicting_options")
    if block is not None and folds is not None:
        refuse_beside_block("folds")
    if aggregate and (anytime or human is not None):
        problem = "is for means, and cannot go with " + option("aggregate") + ". Leave one out"
        raise fault(option("anytime" if anytime else "human"), problem, "conflicting_options")
    by_run = aggregate is not None and beside["y"] is None
    items = as_items(
        scores,
        beside,
        not_na,
        long=long,
        score=score,
        shared=shared_items,
        by_run=by_run,
        higher_is_better=higher_is_better,
        as_arrived=anytime,
    )
    table, values, notes = items.table, items.values, items.table.notes
    layout, names = layout_of(items, beside, FEWEST_UNITS), table.frame.columns.tolist()
    units = find_units(layout, block)
    in_folds = with_folds(units, layout, folds) if block is None else None
    has_function = layout.has_truth and callable(scoring)
    units, readings = in_folds or (with_seeds(units, layout, has_function=has_function), [])
    _require_shape(layout.n_rows, len(names), may_be_short=bool(units.folds) or units.are_averages)
    notes += (*units.notes, *items.strays)
    input_hash = _hash_of(names, values, layout)
    predictions, labels = None, None
    if human is not None:
        require_plain_design(layout, units, anytime=anytime)
        labels = labels_for(table, layout, scores, human, not_na, shared=shared_items)
        direction.require_alike(
            direction.of_scores(higher_is_better, table, values), labels.table, higher_is_better
        )
        input_hash, notes = digest(input_hash, labels.values), notes + labels.notes
    if "y" in items.beside:
        if not anytime:  # which waits for more
            require_enough(units)
        predictions = checked_predictions(table, items.beside["y"], items.matrices, units, scoring, pos_label)
        _require_mean(predictions, layout)
        matrices = {name: matrix.values for name, matrix in items.matrices.items()}
        input_hash, notes = digest(input_hash, predictions.y, matrices), notes + predictions.notes
        higher_is_better = direction.of_predictions(higher_is_better, predictions)
    else:
        higher_is_better = direction.of_scores(higher_is_better, table, values)
        if layout.weights is None and aggregate is None:
            _require_one_unit(values if higher_is_better else -values, names, layout)
    target = getattr(beside["y"], "name", beside["y"])
    entries = Entries(
        names,
        values,
        predictions,
        layout,
        units,
        readings,
        input_hash,
        notes,
        items.strays,
        None if predictions else table.stated.score,
        higher_is_better,
        replace(of_table(table), target=target if isinstance(target, str) else None),
        human=labels.values if labels else None,
    )
    return _summed_up(entries, aggregate) if aggregate else entries


def _summed_up(entries: Entries, name: aggregates.Name) -> Entries:
    aggregate = aggregates.Aggregate(name, entries.higher_is_better)
    aggregates.require_scorable(aggregate, entries.predictions, entries.layout, entries.notes)
    layout, units, notes = aggregates.by_data_set(
        aggregate, entries.names, entries.values, entries.layout, entries.units
    )
    entries = replace(entries, aggregate=aggregate, layout=layout, units=units, notes=entries.notes + notes)
    if not aggregate.is_rank:
        return entries
    return replace(
        entries, higher_is_better=False, readings=[] if units.n_items < layout.n_rows else entries.readings
    )


def _hash_of(names: list[str], values: FloatArray, layout: Layout) -> str:
    groups = np.arange(layout.n_rows) if layout.groups is None else layout.groups
    found = fingerprint(repr(names).encode(errors="replace").decode(), values, groups.astype("<i8"))
    more = [each for each in (layout.weights, layout.seeds, layout.repeats) if each is not None]
    return digest(found, *more) if more else found


def _require_mean(predictions: Predictions, layout: Layout) -> None:
    scoring = predictions.scoring
    if layout.weights is not None and not (isinstance(scoring, Metric) and scoring.is_mean):
        problem = f"needs a score that is a mean over the rows, and {predictions.name} is none"
        raise fault(
            option("weights"), f"{problem}. Leave it out, or choose such a score", "conflicting_options"
        )


def _require_one_unit(merits: FloatArray, names: list[str], layout: Layout) -> None:
    require_one_unit(merits, names, layout.labels, "row")
    if len(layout.benchmark_names) > 1:
        shares = 1 / np.bincount(layout.benchmarks)[layout.benchmarks]
        means = np.array([np.bincount(layout.benchmarks, row * shares) for row in merits], np.float64)
        require_one_unit(means, names, layout.benchmark_names, "benchmark")


def _require_shape(n: int, n_models: int, *, may_be_short: bool) -> None:
    if n < FEWEST_UNITS and not may_be_short:
        raise InputError(
            f"scores has {counted(n, 'row')}. It needs a row per item, at least {FEWEST_UNITS}, and a "
            "column per model. Overall scores cannot show how noisy they are.",
            code="too_little_data",
        )
    if n_models > MOST_MODELS:
        raise InputError(
            f"scores has {n_models:,} columns, and at most {MOST_MODELS:,} models can be compared in pairs. "
            "If the columns are the items, transpose it.",
            code="too_large",
        )
