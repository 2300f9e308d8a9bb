"""What makes a significant score worth less than it seems: a leak, or a trivial guess that does better."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import Note, doubt, learners, option
from rademacher._core.labels import first_rows
from rademacher._core.phrases import listed
from rademacher._pipelines.fast.scoring import batched_metric
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.null_labels import Relabeller
from rademacher._pipelines.refit import CrossValidated, Function
from rademacher._pipelines.rows import Rows
from rademacher._questions.shuffle_test.risks import Risk

_FEWEST_FOR_A_COPY = 20  # rows. With fewer, a column can match two classes by chance


def risks(
    pipeline: CrossValidated | Function, relabeller: Relabeller, score: float, seed: int
) -> Iterator[Risk]:
    if isinstance(pipeline, Function):  # it may be given the target's own column, and makes its own folds
        return
    rows = relabeller.rows
    with learners.repeatable():
        folds = list(pipeline.splits(rows.y, _engine.real_seed(seed), seed))
    yield from copies_of_the_target(rows)
    yield from map(Risk, _split_groups(rows, folds))
    if rows.values.ndim == 1 and not pipeline.scorer.is_own:
        yield from map(Risk, _small_folds(pipeline, rows, folds))
        in_time_order = relabeller.unit == "period"
        yield from map(Risk, _trivial_guesses(pipeline, rows, folds, score, in_time_order=in_time_order))


def copies_of_the_target(rows: Rows) -> Iterator[Risk]:
    """A column whose values map one to one on to a few classes, or that equals a target of numbers."""
    import pandas as pd

    if rows.n < _FEWEST_FOR_A_COPY or rows.values.ndim > 1 or not isinstance(rows.X, np.ndarray | pd.DataFrame):
        return
    table, found = pd.DataFrame(rows.X) if np.ndim(rows.X) == 2 else pd.DataFrame(), []
    if isinstance(rows.X, np.ndarray) and rows.X.ndim == 2 and rows.X.dtype.kind in "biuf":
        # A quick look at a few rows rules out nearly every column of a wide table.
        head = slice(_FEWEST_FOR_A_COPY)
        expected = (
            rows.X[first_rows(rows.codes)[rows.codes[head]]] if rows.classify else rows.values[head, None]
        )
        table = table.loc[:, (rows.X[head] == expected).all(axis=0)]
    in_order_met = pd.factorize(rows.codes)[0]
    for name, column in table.items():
        if not rows.classify:
            found += [name] * (
                column.dtype.kind in "iuf"
                and np.array_equal(column.to_numpy(float, na_value=np.nan), rows.values)
            )
        elif rows.n_classes < rows.n / 2:
            with suppress(TypeError):  # cells such as lists
                found += [name] * np.array_equal(pd.factorize(column)[0], in_order_met)
    if found:
        brief = f"the feature {listed(found)} is a copy of the target"
        note = doubt("target_in_features", f"Leave it out, or any model will score well: {brief}.", brief)
        yield Risk(note, is_fatal=True)


def _split_groups(rows: Rows, folds: list[Fold]) -> Iterator[Note]:
    if rows.groups is not None and any(
        np.isin(rows.groups[test], rows.groups[train]).any() for train, test in folds
    ):
        yield doubt(
            "groups_split",
            "Some groups have rows on both sides of a fold, so the score is for groups that the model has "
            "seen. For new ones, leave out "
            + option("cv")
            + ", or use a splitter of groups such as GroupKFold.",
            "the folds split the groups, so the score is not for new groups",
        )


def _small_folds(pipeline: CrossValidated, rows: Rows, folds: list[Fold]) -> Iterator[Note]:
    metric = pipeline.scorer.metric
    if pipeline.pooled or (metric and metric.is_mean) or pipeline.scoring == "score":
        return
    if 2 * sum(np.ptp(rows.codes[test]) == 0 for _, test in folds) > len(folds):
        yield doubt(
            "small_folds",
            f"Most folds test only one label, so their mean {pipeline.scoring} is not that of the model. To "
            "score all their predictions together, give " + option("pooled", True) + ".",
            f"the folds are too small for {pipeline.scoring}, which should be pooled",
        )


def _trivial_guesses(
    pipeline: CrossValidated, rows: Rows, folds: list[Fold], score: float, *, in_time_order: bool
) -> Iterator[Note]:
    """Scored on the same folds. Beating noise does not mean beating them."""
    metric = batched_metric(pipeline.scoring, rows.n_classes if rows.classify else 0)
    if metric is None or metric.reads_signs:
        return
    labels = rows.codes if rows.classify else rows.values
    weights = np.ones(rows.n) if rows.weights is None else rows.weights

    def constant(train: Any, test: Any) -> Any:
        if rows.classify:
            return np.full(len(test), np.bincount(labels[train], weights[train]).argmax())
        return np.full(len(test), np.average(labels[train], weights=weights[train]))

    guesses = {"the commonest class" if rows.classify else "the mean": constant}
    # Rows that share a date, or that lie in several series, have no one last value.
    if in_time_order and (rows.dates is None or (rows.groups is None and rows.dates.max() == rows.n - 1)):
        order = rows.time_order
        places = np.argsort(order)
        guesses["the last value"] = lambda train, test: np.r_[constant(train, [0]), labels[order]][places[test]]
    for name, guess in guesses.items():
        parts: list[Any] = [(labels[test], guess(train, test), weights[test]) for train, test in folds]
        parts = [list(map(np.concatenate, zip(*parts, strict=True)))] if pipeline.pooled else parts
        with np.errstate(all="ignore"):
            rival = np.mean([metric.weighted(y, guessed, counts[None]) for y, guessed, counts in parts])
        if rival > score and not np.isclose(rival, score):
            yield doubt(
                "trivial_guess",
                f"Guessing {name} scores {rival:.4g} on the same folds, and the model {score:.4g}.",
                f"it loses to guessing {name}",
            )
        elif guess is constant and pipeline.scoring == "r2" and score < 0:
            brief = "its R² is below 0, so it loses to the mean of the rows that it is tested on"
            yield doubt("trivial_guess", f"The model may still be of little use: {brief}.", brief)
