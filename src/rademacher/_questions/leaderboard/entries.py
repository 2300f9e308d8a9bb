"""What `leaderboard` is given, checked: scores or predictions, and how their rows depend on each other."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rademacher._core import FloatArray, InputError, Note, doubt, fault, option
from rademacher._core.digests import digest, fingerprint
from rademacher._core.phrases import counted
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._metrics import Metric
from rademacher._questions.leaderboard import direction
from rademacher._questions.leaderboard.predictions import Predictions, checked_predictions
from rademacher._questions.leaderboard.units import Units, find_units, require_enough
from rademacher._results.provenance import Provenance, of_table

MOST_MODELS = 5_000  # every pair is compared on every draw


@dataclass(frozen=True, eq=False)
class Entries:
    names: list[str]
    values: FloatArray  # one row a model and one column a row of the table
    predictions: Predictions | None
    units: Units
    folds: int | None  # as the user or the table said
    block: int | None
    input_hash: str
    notes: tuple[Note, ...]
    strays: dict[Note, list[int]]  # the columns that show strong signs of being no model
    score_name: str | None  # of a table of scores
    higher_is_better: bool
    provenance: Provenance

    @property
    def metric(self) -> Metric | None:
        scoring = self.predictions and self.predictions.scoring
        return scoring if isinstance(scoring, Metric) else None

    @property
    def has_function(self) -> bool:
        return self.predictions is not None and self.metric is None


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
    higher_is_better: bool | None,
) -> Entries:
    """`beside` holds `y`, `groups` and `benchmarks`, each as it was given."""
    from rademacher._tables.items import as_items

    if beside["y"] is None and (scoring is not None or pos_label is not None):
        given = option("pos_label" if scoring is None else "scoring")
        problem = "is for predictions. Give their true values as " + option("y") + ", or leave it out"
        raise fault(given, problem, "conflicting_options")
    items = as_items(scores, beside, not_na, shared=shared_items, higher_is_better=higher_is_better)
    table, values, notes = items.table, items.values, items.table.notes
    if folds is None and block is None and beside["groups"] is None:
        folds = table.stated.folds
        notes += _about_assumed_folds(folds) if folds else ()
    n, names = len(table.frame), table.frame.columns.tolist()
    _require_shape(n, len(names), are_folds=items.has_folds or folds is not None)
    units = find_units(items.labels, items.beside, folds=folds, block=block, look_like_folds=items.has_folds)
    notes += (*units.notes, *items.strays)
    groups = units.codes if "groups" in items.beside else np.arange(n)
    input_hash = fingerprint(repr(names).encode(errors="replace").decode(), values, groups.astype("<i8"))
    predictions = None
    if "y" in items.beside:
        require_enough(units)
        predictions = checked_predictions(table, items.beside["y"], items.matrices, units, scoring, pos_label)
        matrices = {name: matrix.values for name, matrix in items.matrices.items()}
        input_hash, notes = digest(input_hash, predictions.y, matrices), notes + predictions.notes
        higher_is_better = direction.of_predictions(higher_is_better, predictions)
    else:
        higher_is_better = direction.of_scores(higher_is_better, table, values)
    target = getattr(beside["y"], "name", beside["y"])
    return Entries(
        names,
        values,
        predictions,
        units,
        folds,
        block,
        input_hash,
        notes,
        items.strays,
        None if predictions else table.stated.score,
        higher_is_better,
        replace(of_table(table), target=target if isinstance(target, str) else None),
    )


def _about_assumed_folds(folds: int) -> tuple[Note, ...]:
    """A search's results do not say whether its splits are repeats, which a prime number of them cannot be."""
    if all(folds % size for size in range(2, folds)):
        return ()
    note = doubt(
        "assumed_folds",
        f"If the {folds} splits are repeats of fewer folds, the intervals are too narrow. Give the number in "
        "one repeat as " + option("folds") + ".",
        f"the splits were taken as one {folds}-fold cross-validation",
    )
    return (note,)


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
