"""Areas under the ROC and precision-recall curves, from one sort and running sums."""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics.metric import Column, Metric, ratio, totals_by_code


@dataclass(frozen=True, kw_only=True)
class RocAuc(Metric):
    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        positives, negatives = at_each_threshold(y, prediction, weights)
        hits = positives.cumsum(axis=1)
        return ratio(np.vecdot(negatives, hits - positives / 2), hits[:, -1] * negatives.sum(axis=1))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        """Its pseudo-values are DeLong's placements, stretched so that a class counts by its share of rows."""
        level, positives, negatives = levels(y, prediction)
        n_positive, n_negative = positives.sum(), negatives.sum()
        above, below = positives.cumsum() - positives / 2, n_negative - negatives.cumsum() + negatives / 2
        right_pairs = negatives @ above
        return float(ratio(right_pairs, n_positive * n_negative)), np.where(
            y == 1,
            ratio(right_pairs - below[level], (n_positive - 1) * n_negative),
            ratio(right_pairs - above[level], n_positive * (n_negative - 1)),
        )


@dataclass(frozen=True, kw_only=True)
class Gini(RocAuc):
    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        return 2 * super().weighted(y, prediction, weights) - 1

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        area, left_out = super().jackknife(y, prediction)
        return 2 * area - 1, 2 * left_out - 1


@dataclass(frozen=True, kw_only=True)
class AveragePrecision(Metric):
    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        positives, negatives = at_each_threshold(y, prediction, weights)
        hits = positives.cumsum(axis=1)
        return ratio(np.vecdot(positives, ratio(hits, hits + negatives.cumsum(axis=1), 0)), hits[:, -1])

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        level, positives, negatives = levels(y, prediction)
        hits, flagged = positives.cumsum(), (positives + negatives).cumsum()
        terms = positives * hits / flagged
        # A row changes the precision at its own threshold and at every lower one.
        unchanged = terms.cumsum() - terms
        less_a_negative, less_a_positive = (ratio(hits - lost, flagged - 1, 0) for lost in (0, 1))
        without_positive = unchanged + _from_here_on(positives * less_a_positive) - less_a_positive
        without_negative = unchanged + _from_here_on(positives * less_a_negative)
        without_each = np.where(y == 1, without_positive[level], without_negative[level])
        return float(ratio(terms.sum(), hits[-1])), ratio(without_each, hits[-1] - y)


def _from_here_on(terms: FloatArray) -> FloatArray:
    return terms[::-1].cumsum()[::-1]


def levels(y: Column, prediction: Column) -> tuple[Column, FloatArray, FloatArray]:
    """Each row's threshold, counted from the highest, and the positives and negatives at each."""
    level = np.unique(-prediction.astype(np.float64), return_inverse=True)[1]
    positives, negatives = (np.bincount(level, y == label).astype(np.float64) for label in (1, 0))
    return level, positives, negatives


def at_each_threshold(y: Column, prediction: Column, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The weight of the positives and of the negatives: one row a draw, from the highest threshold down."""
    y, prediction = np.atleast_2d(y, prediction)
    order = np.argsort(prediction, axis=1)[:, ::-1]
    y, prediction, weights = (np.take_along_axis(each, order, 1) for each in (y, prediction, weights))
    positives = weights * y
    negatives, is_lower = weights - positives, prediction[:, 1:] < prediction[:, :-1]
    if is_lower.all():
        return positives, negatives
    level = np.zeros(order.shape, np.intp)
    level[:, 1:] = is_lower.cumsum(axis=1)
    n_levels = int(level[:, -1].max()) + 1
    return totals_by_code(level, positives, n_levels), totals_by_code(level, negatives, n_levels)
