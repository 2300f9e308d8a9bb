"""The true values and each model's predictions, checked against what the score needs of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from rademacher import _metrics
from rademacher._core import InputError, Note, doubt, fault, option
from rademacher._core.arrays import Matrix
from rademacher._core.labels import as_codes, composed, plain_label, positive_class
from rademacher._core.phrases import listed, no_candidate, quoted
from rademacher._core.table import Table
from rademacher._metrics import METRICS, Metric
from rademacher._metrics.metric import Column
from rademacher._metrics.targets import require_suited
from rademacher._questions.leaderboard.units import Units

_FEWEST_OF_A_CLASS = 2  # so that one is left when another is left out
_ROUNDING = 1e-2  # how far the saved probabilities of all classes may be from adding up to 1


@dataclass(frozen=True, eq=False)
class Predictions:
    scoring: Metric | Callable[..., Any]
    y: Column  # coded for a `Metric` of classes, and as given for a function
    columns: dict[str, Column]
    notes: tuple[Note, ...] = ()

    @property
    def name(self) -> str:
        scoring = self.scoring
        return scoring.name if isinstance(scoring, Metric) else getattr(scoring, "__name__", "score")


def _chosen_scoring(scoring: Any) -> Metric | Callable[..., Any]:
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
    scoring = _chosen_scoring(scoring)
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

    needs = _Needs(scoring, classes, table.labels)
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


@dataclass(frozen=True, eq=False)
class _Needs:
    metric: Metric
    classes: list[Any]  # the distinct true values, in order
    items: Any  # the rows' labels, or None

    def order_of_classes(self, pos_label: Any, columns: Iterable[Column]) -> list[int]:
        """The classes' places, by the code that each is to have. Of two, the positive one comes last."""
        metric, classes = self.metric, self.classes
        if metric.reads != "numbers" and len(classes) == 1:
            problem = f"has one class only, {quoted(classes[0])}. Give rows of at least two"
            raise fault(option("y"), problem, "too_little_data")
        instead = metric.for_many_classes
        instead = instead if instead in METRICS and instead != metric.name else "balanced_accuracy"
        require_suited(metric, classes, called=option("y"), for_many_classes=instead, code="bad_value")
        has_positive = metric.is_binary or (metric.reads == "probabilities" and len(classes) == 2)
        is_symmetric = not metric.has_positive_class  # given a column for each class
        if not has_positive or (pos_label is None and is_symmetric and all(each.ndim > 1 for each in columns)):
            return list(range(len(classes)))
        positive = classes.index(positive_class(metric.name, pos_label, classes))
        return [1 - positive, positive]

    def require_variety(self, y: Column, benchmark: str) -> None:
        if not (self.metric.is_binary or self.metric.needs_variety):
            return
        if (n_others := len(y) - np.unique(y, return_counts=True)[1].max()) < _FEWEST_OF_A_CLASS:
            rows = f"all{' but 1' * n_others} of its {len(y):,} rows"
            where = f" in the benchmark {quoted(benchmark)}" if benchmark else ""
            needed = f"{self.metric.name} needs at least {_FEWEST_OF_A_CLASS} rows with another"
            problem = f"has one value on {rows}{where}, and {needed}. Give more rows"
            raise fault(option("y"), problem, "too_little_data")

    def predictions(self, name: str, column: Column, order: list[int]) -> Column:
        if self.metric.reads in ("ranking", "probabilities"):
            return self._graded(name, column, order)
        if column.ndim > 1:
            _refuse(name, f"has {column.shape[1]} columns, and {self.metric.name} needs one prediction a row")
        return column if self.metric.reads == "numbers" else self._coded(name, column, order)

    def _coded(self, name: str, column: Column, order: list[int]) -> Column:
        import pandas as pd

        wanted = f"{self.metric.name} needs predicted labels, like {listed(self.classes)}"
        if column.dtype.kind == "f" and (is_graded := column != column.round()).any():
            self._refuse_cell(name, column, is_graded, f"{wanted}. Apply a threshold, or use roc_auc")
        are_numbers = column.dtype.kind != "O" and not any(isinstance(label, str) for label in self.classes)
        known = np.array([self.classes[at] for at in order], None if are_numbers else object)
        codes = pd.factorize(np.concatenate([known, column]))[0][len(known) :]
        is_stranger = codes >= len(known)
        if is_stranger.all() or (self.metric.is_binary and is_stranger.any()):
            self._refuse_cell(name, column, is_stranger, wanted)
        return codes

    def _graded(self, name: str, column: Column, order: list[int]) -> Column:
        metric, is_ranking = self.metric.name, self.metric.reads == "ranking"
        if column.ndim == 1 and self._holds_labels(column):
            wanted = f"{metric} needs {'scores or ' * is_ranking}probabilities"
            for_rules = ". For a rule that only says no or yes, write 0.1 and 0.9" * is_ranking
            _refuse(name, f"holds labels, and {wanted}. Give those, or use balanced_accuracy{for_rules}")
        if (width := 2 if column.ndim == 1 else column.shape[1]) != len(self.classes):
            _refuse(
                name,
                f"gives probabilities for {width} classes, and the true values have {len(self.classes):,}. In "
                "Python, give each model one column a class, in a dict",
            )
        if is_ranking:
            return column if column.ndim == 1 else column[:, order[1]]
        is_off = np.asarray(((column < 0) | (column > 1)).reshape(len(column), -1).any(axis=1))
        if column.ndim > 1:
            is_off |= abs(column.sum(axis=1) - 1) > _ROUNDING
        if is_off.any():
            wanted = f"{metric} needs probabilities from 0 to 1" + " that add up to 1" * (column.ndim > 1)
            self._refuse_cell(name, column, is_off, wanted)
        return column if column.ndim == 1 else column[:, order]

    def _holds_labels(self, column: Column) -> bool:
        if column.dtype.kind == "O":
            return True
        is_constant_ranking = self.metric.reads == "ranking" and column.min() == column.max()
        numbers = [label for label in self.classes if not isinstance(label, str)]
        return not is_constant_ranking and any(np.isin(column, each).all() for each in ([0, 1], numbers))

    def _refuse_cell(self, name: str, column: Column, is_bad: Column, wanted: str) -> NoReturn:
        row = int(is_bad.argmax())
        where = f"row {row} (counting from 0)" if self.items is None else f"the item {quoted(self.items[row])}"
        _refuse(name, f"has {quoted(column[row])} for {where}, and {wanted}")


def _refuse(name: str, problem: str) -> NoReturn:
    raise InputError(f"The column {quoted(name)} {problem}.", code="bad_value")
