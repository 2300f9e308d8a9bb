"""Scores of labels that follow from the confusion matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._metrics.metric import Column, Metric, ratio, totals_by_code

Marks = NDArray[np.bool_]
_MAY_BE_MISSED = 3  # rows of a kind, in a sample that has none: the rule of three


@dataclass(frozen=True, kw_only=True)
class Share(Metric):
    """The share of some rows, its cases, that are predicted rightly. With no cases it is 0."""

    cases: Callable[[Marks, Marks], Marks]  # from which rows are positive, and which are predicted to be
    hit_weight: int = 1  # F1 counts a hit twice
    is_of_one_class: bool = False  # so that always guessing that class scores 1

    def hits_and_cases(self, y: Column, prediction: Column) -> tuple[Marks, Marks]:
        cases = self.cases(y == 1, prediction == 1)
        return cases & ((y == 1) == (prediction == 1)), cases

    def of_counts(self, n_hits: Any, n_cases: Any) -> FloatArray:
        """It rises with the plain share of the cases that are hits."""
        return ratio(self.hit_weight * n_hits, n_cases + (self.hit_weight - 1) * n_hits, 0)

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        return self.of_counts(*(np.vecdot(weights, marks) for marks in self.hits_and_cases(y, prediction)))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        hits, cases = self.hits_and_cases(y, prediction)
        n_hits, n_cases = hits.sum(), cases.sum()
        return float(self.of_counts(n_hits, n_cases)), self.of_counts(n_hits - hits, n_cases - cases)

    def by_row(self, y: Column, prediction: Column) -> FloatArray:
        """NaN if the rows lack the class that it is about, so that a perfect model would score 0."""
        return super().by_row(y, prediction) if self.hits_and_cases(y, y)[0].any() else np.full(len(y), np.nan)

    def step(self, y: Column, prediction: Column) -> float:
        n_hits, n_cases = (int(marks.sum()) for marks in self.hits_and_cases(y, prediction))
        return 1 / max(n_hits + (n_cases - n_hits) / self.hit_weight, 1)


def positives(is_positive: Marks, is_flagged: Marks) -> Marks:
    return is_positive


def negatives(is_positive: Marks, is_flagged: Marks) -> Marks:
    return ~is_positive


def flagged(is_positive: Marks, is_flagged: Marks) -> Marks:
    return is_flagged


@dataclass(frozen=True, kw_only=True)
class ByClass(Metric):
    """Each class's hits over so many rows, averaged over the classes that have any such rows."""

    divisor: Callable[[FloatArray, FloatArray], FloatArray]  # from a class's true and predicted rows

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        totals, n_scored = self._parts(*_counts(y, prediction, weights))
        return ratio(totals.sum(axis=1), n_scored.sum(axis=1))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        prediction = prediction.astype(np.intp)
        counts = _counts(y, prediction, np.ones((1, len(y))))[:, 0]
        parts, is_hit = self._parts(*counts), y == prediction
        # Leaving a row out changes two classes at most: its own, and the one that it was taken for.
        own = self._parts(*(counts[:, y] - [is_hit, np.ones(len(y)), is_hit])) - parts[:, y]
        other = self._parts(*(counts[:, prediction] - np.array([[0], [0], [1]]))) - parts[:, prediction]
        total, n_scored = parts.sum(axis=1, keepdims=True) + own + other * ~is_hit
        return parts[0].sum() / parts[1].sum(), ratio(total, n_scored)

    def step(self, y: Column, prediction: Column) -> float:
        _, n_true, n_predicted = _counts(y, prediction, np.ones((1, len(y))))[:, 0]
        rows = self.divisor(n_true, n_predicted)
        return 1 / float(np.count_nonzero(rows) * max(rows[n_true > 0].min(), 1))

    def _parts(self, hits: FloatArray, n_true: FloatArray, n_predicted: FloatArray) -> FloatArray:
        """Each class's score, which is 0 if it has none, and whether it has one."""
        rows = self.divisor(n_true, n_predicted)
        return np.array([ratio(hits, rows, 0), rows > 0])


def true_rows(n_true: FloatArray, n_predicted: FloatArray) -> FloatArray:
    return n_true


def mean_of_both(n_true: FloatArray, n_predicted: FloatArray) -> FloatArray:
    return (n_true + n_predicted) / 2


@dataclass(frozen=True, kw_only=True)
class Matthews(Metric):
    """The correlation of true and predicted classes, of any number. Always predicting one class scores 0."""

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        hits, n_true, n_predicted = _counts(y, prediction, weights)
        covariance = hits.sum(axis=1) * n_true.sum(axis=1) - np.vecdot(n_true, n_predicted)
        return _correlation(covariance, _unlike_pairs(n_true), _unlike_pairs(n_predicted))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        n, prediction = len(y), prediction.astype(np.intp)
        hits, n_true, n_predicted = _counts(y, prediction, np.ones((1, n)))[:, 0]
        is_hit = y == prediction
        by_chance = n_true @ n_predicted - n_predicted[y] - n_true[prediction] + is_hit
        return self.score(y, prediction), _correlation(
            (hits.sum() - is_hit) * (n - 1) - by_chance,
            _unlike_pairs(n_true) - 2 * (n - n_true[y]),
            _unlike_pairs(n_predicted) - 2 * (n - n_predicted[prediction]),
        )

    def step(self, y: Column, prediction: Column) -> float:
        """A model that seems to predict one class may yet predict another now and then."""
        n = len(y)
        _, n_true, n_predicted = _counts(y, prediction, np.ones((1, n)))[:, 0]
        of_predicted = np.maximum(_unlike_pairs(n_predicted), 2 * _MAY_BE_MISSED * n)
        return float(_correlation(2 * (n - n_true[y].min()), _unlike_pairs(n_true), of_predicted))


def _unlike_pairs(counts: FloatArray) -> FloatArray:
    """Ordered pairs of rows that are in different classes. With one class it is exactly 0."""
    return np.asarray(np.vecdot(counts, counts.sum(axis=-1, keepdims=True) - counts))


def _correlation(covariance: Any, of_true: FloatArray, of_predicted: FloatArray) -> FloatArray:
    return np.where(of_true > 0, ratio(covariance, np.sqrt(of_true * of_predicted), 0), np.nan)


def _counts(y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
    """Hits, true rows and predicted rows, each with one row a draw and one column a class."""
    prediction = prediction.astype(np.intp)
    n_classes = max(int(y.max()), int(prediction.max())) + 1
    tallies = (y, weights * (y == prediction)), (y, weights), (prediction, weights)
    return np.array([totals_by_code(codes, counted, n_classes) for codes, counted in tallies])
