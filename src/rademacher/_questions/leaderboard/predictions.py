"""The true values and each model's predictions as the score takes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher import _metrics
from rademacher._core import InputError, Note, doubt, option
from rademacher._core.arrays import Matrix
from rademacher._core.labels import as_codes, composed, plain_label
from rademacher._core.phrases import listed, no_candidate, quoted
from rademacher._core.table import Table
from rademacher._metrics import Metric
from rademacher._metrics.metric import Column
from rademacher._questions.leaderboard.needs import Needs
from rademacher._questions.leaderboard.units import Units


@dataclass(frozen=True, eq=False)
class Predictions:
    scoring: Metric | Callable[..., Any]
    y: Column  # coded for a `Metric` of classes, and as given for a function
    columns: dict[str, Column]
    notes: tuple[Note, ...] = ()

    @property
    def name(self) -> str:
        return (
            self.scoring.name
            if isinstance(self.scoring, Metric)
            else getattr(self.scoring, "__name__", "score")
        )


def chosen_scoring(scoring: Any) -> Metric | Callable[..., Any]:
    if metric := _metrics.named(scoring):
        return metric
    if callable(scoring) and not hasattr(scoring, "_score_func"):  # a scorer takes a model, not predictions
        return scoring  # type: ignore[no-any-return]
    names = ", ".join(_metrics.NAMES)
    given = "is needed with " + option("y") if scoring is None else f"cannot be {scoring!r:.60}"
    raise InputError(
        option("scoring") + " " + given + f". Give one of {names}, or in Python a function of (y, prediction).",
        code="bad_option",
    )


def checked_predictions(
    table: Table, truth: Any, matrices: dict[str, Matrix], units: Units, scoring: Any, pos_label: Any
) -> Predictions:
    scoring = chosen_scoring(scoring)
    codes, classes = as_codes(truth, "true value", len(table.frame))
    columns = {str(name): column.to_numpy() for name, column in table.frame.items()}
    for name, matrix in matrices.items():
        if name in columns:
            columns[name] = _by_class(name, matrix, classes, is_needed=isinstance(scoring, Metric))
    true = {composed(label): label for label in classes}
    predicted = np.array([true.get(composed(label), label) for label in table.classes], object)
    for name in set(table.coded) & set(columns):
        columns[name] = predicted[columns[name].astype(np.intp)]
    y = np.array(classes, object if any(isinstance(label, str) for label in classes) else None)[codes]
    copies = tuple(_about_copies(y, columns))
    if not isinstance(scoring, Metric):
        if pos_label is not None:
            raise InputError(
                "A function chooses its own positive class. Leave out " + option("pos_label") + ".",
                code="conflicting_options",
            )
        return Predictions(
            scoring, y, {name: _typed_like(y, column) for name, column in columns.items()}, copies
        )

    needs = Needs(scoring, classes, table.labels)
    order = needs.order_of_classes(pos_label, columns.values())
    y = y.astype(np.float64) if scoring.reads == "numbers" else np.argsort(order)[codes]
    for at, name in enumerate(units.benchmark_names or [""]):
        needs.require_variety(y[units.benchmarks == at], name)
    checked = {name: needs.predictions(name, column, order) for name, column in columns.items()}
    return Predictions(scoring, y, checked, copies)


def _by_class(model: str, matrix: Matrix, classes: list[Any], *, is_needed: bool) -> Column:
    """Columns go by their names, as "bad" or "p_bad" for the class bad. With none, they are in sorted order."""
    names = matrix.names or []
    if len(names) != len(classes):
        return matrix.values
    for spelt in (lambda label: composed(str(label)), plain_label):
        wanted = list(map(spelt, classes))
        for stem in _shared_starts(names):
            if sorted(found := [spelt(name.removeprefix(stem)) for name in names]) == sorted(set(wanted)):
                return matrix.values[:, [found.index(name) for name in wanted]]
    if is_needed and names != list(map(str, range(len(names)))):
        raise InputError(
            f"The columns of {quoted(model)} are {listed(names)}, which does not say whose probabilities they "
            f"are. Name them for the classes: {listed(classes)}.",
            code="ambiguous",
        )
    return matrix.values


def _shared_starts(names: list[str]) -> list[str]:
    """From the empty one up."""
    starts = (names[0][:length] for length in range(len(names[0]) + 1))
    return [start for start in starts if all(name.startswith(start) for name in names)]


def _about_copies(y: Column, columns: dict[str, Column]) -> Iterator[Note]:
    if names := [name for name, column in columns.items() if np.array_equal(column, y)]:
        yield doubt(
            "copy_of_y",
            f"{listed(names)} equals the true values on every row. If it is no model, leave it out.",
            no_candidate(names),
        )


def _typed_like(y: Column, column: Column) -> Column:
    """Labels that the table holds as floats go back to being whole numbers."""
    is_whole = y.dtype.kind in "iub" and column.dtype.kind == "f" and (column == column.round()).all()
    return column.astype(np.int64) if is_whole else column
