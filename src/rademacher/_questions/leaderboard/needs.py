"""What a built-in score needs of the true values and of the predictions. A refusal names the column."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from rademacher._core import InputError, option
from rademacher._core.labels import positive_class
from rademacher._core.phrases import listed, quoted
from rademacher._metrics import METRICS, Metric
from rademacher._metrics.metric import Column
from rademacher._metrics.targets import require_suited

_FEWEST_OF_A_CLASS = 2  # so that one is left when another is left out
_ROUNDING = 1e-2  # how far the saved probabilities of all classes may be from adding up to 1


@dataclass(frozen=True, eq=False)
class Needs:
    metric: Metric
    classes: list[Any]  # the distinct true values, in order
    items: Any  # the rows' labels, or None

    def order_of_classes(self, pos_label: Any, columns: Iterable[Column]) -> list[int]:
        """The classes' places, by the code that each is to have. Of two, the positive one comes last."""
        metric, classes = self.metric, self.classes
        if metric.reads != "numbers" and len(classes) == 1:
            _too_few(f"has one class only, {quoted(classes[0])}. Give rows of at least two")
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
            _too_few(f"has one value on {rows}{where}, and {needed}. Give more rows")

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
            _refuse(
                name,
                f"holds labels, and {metric} needs {'scores or ' * is_ranking}probabilities. Give those, or "
                "use balanced_accuracy"
                + ". For a rule that only says no or yes, write 0.1 and 0.9"
                * is_ranking,
            )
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


def _too_few(problem: str) -> NoReturn:
    raise InputError(option("y") + f" {problem}.", code="too_little_data")


def _refuse(name: str, problem: str) -> NoReturn:
    raise InputError(f"The column {quoted(name)} {problem}.", code="bad_value")
