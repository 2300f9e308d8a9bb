"""What `leaderboard` is given, checked: scores or predictions, and how their rows depend on each other."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, doubt, option
from rademacher._core.arrays import fingerprint
from rademacher._core.digests import digest
from rademacher._core.label_spelling import one_spelling
from rademacher._core.messages import briefs
from rademacher._core.phrases import counted
from rademacher._metrics import Metric
from rademacher._questions.leaderboard.blocks import in_blocks
from rademacher._questions.leaderboard.function_scores import resampled_parts
from rademacher._questions.leaderboard.jackknife_scores import jackknife_parts
from rademacher._questions.leaderboard.predictions import Predictions, checked_predictions
from rademacher._questions.leaderboard.row_labels import find_units, label_codes, require_enough
from rademacher._questions.leaderboard.scores import Part, summed
from rademacher._questions.leaderboard.stray_columns import stray_notes
from rademacher._questions.leaderboard.units import FEWEST_UNITS, Units
from rademacher._results.provenance import Provenance, of_table

if TYPE_CHECKING:
    from rademacher._core.table import Table
    from rademacher._tables.items import Items

MOST_MODELS = 5_000  # every pair is compared on every draw
_NOUNS = {"y": "true value", "groups": "group", "benchmarks": "benchmark"}


@dataclass(frozen=True, eq=False)
class Entries:
    names: list[str]
    values: FloatArray  # one row a model and one column a row of the table
    predictions: Predictions | None
    units: Units
    folds: int | None  # as the user or the table said
    input_hash: str
    notes: tuple[Note, ...]
    strays: dict[Note, list[int]]  # the columns that show strong signs of being no model
    stated_direction: Note | None  # if the tool that wrote the scores ranks them the other way
    provenance: Provenance

    @property
    def metric(self) -> Metric | None:
        scoring = self.predictions and self.predictions.scoring
        return scoring if isinstance(scoring, Metric) else None

    @property
    def has_function(self) -> bool:
        return self.predictions is not None and self.metric is None

    def by_benchmark(self, series: str, n_resamples: int, run: _engine.Run) -> tuple[list[Part], list[Note]]:
        metric, predictions, units = self.metric, self.predictions, self.units
        if predictions is None or (metric and metric.is_mean):
            return summed(self.names, self.values, units, "normal" if units.folds else "items"), []
        if metric is None:
            return resampled_parts(predictions, self.values, units, series, n_resamples, run)
        return jackknife_parts(metric, predictions, self.values, units), []


def checked_entries(
    scores: Any,
    beside: dict[str, Any],
    *,
    scoring: Any,
    pos_label: Any,
    folds: int | None,
    block: int | None,
    not_na: object,
    shared_items: bool,
    higher_is_better: bool,
) -> Entries:
    """`beside` holds `y`, `groups` and `benchmarks`, each as it was given."""
    from rademacher._core.table import Table
    from rademacher._tables.items import as_items

    if beside["y"] is None and (scoring is not None or pos_label is not None):
        given = option("pos_label" if scoring is None else "scoring")
        raise InputError(
            given + " is for predictions. Give their true values as " + option("y") + ", or leave it out.",
            code="conflicting_options",
        )
    items = as_items(scores, beside, not_na, shared=shared_items)
    if not isinstance(scores, Table):  # a file's are checked as it is read
        spelt = {role: one_spelling(given, _NOUNS[role]) for role, given in items.beside.items()}
        items = replace(items, beside=spelt)
    if folds is None and block is None and beside["groups"] is None:
        folds = items.table.stated.folds
        items = _with_assumed_folds(items, folds) if folds else items
    items, units = _with_units(items, beside["groups"], folds, block)
    frame = items.table.frame
    names, values = frame.columns.tolist(), np.array(frame.to_numpy().T, np.float64, order="C")
    strays = dict(stray_notes(values, names, may_be_shares=higher_is_better and "y" not in items.beside))
    about_table = [note for note in items.table.notes if not set(briefs([note])) & set(briefs(strays))]
    notes = (*about_table, *units.notes, *strays)
    groups = units.codes if "groups" in items.beside else np.arange(len(frame))
    input_hash = fingerprint(repr(names).encode(errors="replace").decode(), values, groups.astype("<i8"))
    predictions = None
    if "y" in items.beside:
        require_enough(units)
        predictions = checked_predictions(items, units, scoring, pos_label)
        matrices = {name: matrix.values for name, matrix in items.matrices.items()}
        input_hash, notes = digest(input_hash, predictions.y, matrices), notes + predictions.notes
        values = predictions.by_row(units.benchmarks)
    require_enough(units := in_blocks(units, values, block))
    target = getattr(beside["y"], "name", beside["y"])
    return Entries(
        names,
        values,
        predictions,
        units,
        folds,
        input_hash,
        notes,
        strays,
        _other_direction(items.table, higher_is_better),
        replace(of_table(items.table), target=target if isinstance(target, str) else None),
    )


def _with_assumed_folds(items: "Items", folds: int) -> "Items":
    """A search's results do not say whether its splits are repeats, which a prime number of them cannot be."""
    if all(folds % size for size in range(2, folds)):
        return items
    note = doubt(
        "assumed_folds",
        f"If the {folds} splits are repeats of fewer folds, the intervals are too narrow. Give the number in "
        "one repeat as " + option("folds") + ".",
        f"the splits were taken as one {folds}-fold cross-validation",
    )
    return replace(items, table=replace(items.table, notes=(*items.table.notes, note)))


def _other_direction(table: "Table", higher_is_better: bool) -> Note | None:
    if table.stated.higher_is_better in (None, higher_is_better):
        return None
    said = f"a {'lower' if higher_is_better else 'higher'} score is better"
    advice = ("Give " if higher_is_better else "Leave out ") + option("higher_is_better", False)
    turned = "" if table.is_file else ". If you have turned them round, clear the frame's attrs"
    return doubt(
        "stated_direction",
        f"The tool that wrote these scores says that {said}. " + advice + turned + ".",
        "the tool that wrote these scores ranks them the other way",
    )


def _with_units(items: "Items", groups: Any, folds: int | None, block: int | None) -> "tuple[Items, Units]":
    """The items, without the columns that only number their folds or repeats, and their units."""
    from rademacher._tables.roles import repeats

    table, has_folds = repeats.without_fold_columns(items.table)
    are_scores = "y" not in items.beside  # predictions are items, whichever fold they fell in
    look_like_folds = has_folds = has_folds and are_scores
    if groups is not None:  # then it is the groups that may be folds
        names_of_groups = groups, getattr(groups, "name", None), *table.aside
        look_like_folds = are_scores and any(map(repeats.says_fold, names_of_groups))
    _require_shape(*table.frame.shape, are_folds=look_like_folds or folds is not None)

    labels = repeats.item_labels(table)
    of_items = None if labels is None or repeats.are_folds(labels) else labels
    units = find_units(
        len(table.frame), of_items, items.beside, folds=folds, block=block, look_like_folds=look_like_folds
    )
    table = repeats.without_counters(
        table, units.codes if labels is None else label_codes(labels), are_folds=has_folds
    )
    return replace(items, table=table), units


def _require_shape(n: int, n_models: int, *, are_folds: bool) -> None:
    if n < FEWEST_UNITS and not are_folds:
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
