"""One fold's score, and that score with each unit left out in turn. That is NaN if it is then undefined."""

import math
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._metrics import Metric
from rademacher._metrics.metric import Column, ratio
from rademacher._pipelines.metric_scorer import MetricScorer
from rademacher._pipelines.refit import finite
from rademacher._pipelines.rows import Rows, take

_SMALL_SHARE = 0.02  # of a fold. Below it, the effect of a unit is that of its rows added up, to within 2%
_WEIGHT_CELLS = 1 << 21
_BY_ROW = re.compile("^accuracy|top_k|_micro|_weighted")  # scikit-learn's shares in which all rows count alike


class FoldScore(NamedTuple):
    score: float
    left_out: FloatArray
    leverage: FloatArray  # each unit's share of the rows that it is averaged with
    support: float  # for a score that is a share, how many rows it is a share of. Otherwise infinite


@dataclass(frozen=True, eq=False)
class BuiltIn:
    """A score that follows from one set of predictions."""

    scorer: MetricScorer
    y: Column  # for classes, their codes
    most_units: ClassVar[int] = 1000  # enough to know a variance to 5%. More would cost time and memory

    @property
    def metric(self) -> Metric:
        return self.scorer.metric

    @property
    def name(self) -> str:
        return self.metric.name

    @property
    def range(self) -> tuple[float, float]:
        return self.metric.range

    @property
    def is_by_class(self) -> bool:
        return not self.metric.is_mean and self.metric.reads != "numbers"

    def is_defined_on(self, test: Codes) -> bool:
        """Some scores need both classes, or a target that varies."""
        may_be_undefined = self.metric.reads == "ranking" or self.metric.needs_variety
        return not may_be_undefined or math.isfinite(self.metric.score(self.y[test], np.ones(len(test))))

    def of_fold(self, fitted: Any, X: Any, test: Codes, units: Codes) -> FoldScore:
        """`units` numbers those of this fold from 0."""
        y, prediction = self.y[test], self.scorer.prediction(fitted, X, len(test))
        with np.errstate(all="ignore"):
            score = finite(self.metric.score(y, prediction), "a fold scored")
            left_out = self._left_out(y, prediction, units) if units.any() else np.full(1, np.nan)
        # A curve's area gives each class the same weight, however few its rows.
        leverage = self._shares(y, units) if self.metric.reads == "ranking" else np.bincount(units) / len(y)
        return FoldScore(score, left_out, leverage, self._support(y, prediction))

    def _left_out(self, y: Column, prediction: Column, units: Codes) -> FloatArray:
        by_row, sizes = self.metric.by_row(y, prediction), np.bincount(units)
        left_out = ratio(by_row.sum() - np.bincount(units, by_row), len(y) - sizes)
        if self.metric.is_mean:
            return left_out
        again = np.flatnonzero(np.isnan(left_out) | ((sizes > 1) & (self._shares(y, units) > _SMALL_SHARE)))
        step = max(1, _WEIGHT_CELLS // len(y))
        for some in (again[start : start + step] for start in range(0, len(again), step)):
            left_out[some] = self.metric.weighted(y, prediction, (units != some[:, None]).astype(np.float64))
        return left_out

    def _shares(self, y: Column, units: Codes) -> FloatArray:
        """Each unit's largest share of any class, or else of the rows."""
        classes = [y == code for code in range(len(self.scorer.labels))] or [np.ones(len(y), np.bool_)]
        return np.asarray(np.max([np.bincount(units, rows) / max(rows.sum(), 1) for rows in classes], axis=0))

    def _support(self, y: Column, prediction: Column) -> float:
        lowest, highest = self.metric.range
        if highest != 1 or math.isinf(lowest):
            return math.inf
        step = self.metric.step(y, prediction)
        return 1 / step if step else float(self.metric.rarest(y).sum()) / (highest - lowest)


@dataclass(frozen=True, eq=False)
class AnyScorer:
    """A function of (model, X, y), which has to be called once more for each unit."""

    name: str
    scorer: Callable[..., Any]
    rows: Rows
    is_share: bool  # one of scikit-learn's scores of classes, which are at most 1
    range: tuple[float, float]
    is_own: bool = False  # the user's function
    most_units: ClassVar[int] = 50  # Student's widening pays for so few, and is 2% of the margin

    @property
    def is_by_class(self) -> bool:
        """Whether a rare class counts for more than its rows."""
        return self.is_share and self.rows.values.ndim == 1 and not _BY_ROW.search(self.name)

    def is_defined_on(self, test: Codes) -> bool:
        return True  # until it is tried

    def of_fold(self, fitted: Any, X: Any, test: Codes, units: Codes) -> FoldScore:
        score = self._score(fitted, X, test)
        left_out = np.full(units.max() + 1, np.nan)
        with warnings.catch_warnings(action="ignore"):
            for unit in range(len(left_out)) if units.any() else ():
                kept = np.flatnonzero(units != unit)
                try:
                    left_out[unit] = self._score(fitted, take(X, kept), test[kept])
                except Exception:
                    continue  # the rest may lack a class
        return FoldScore(score, left_out, np.bincount(units) / len(test), self._support(test))

    def _support(self, test: Codes) -> float:
        if not self.is_by_class:
            return len(test) if self.is_share else math.inf
        # Of many classes, each makes its share of the score.
        n_classes = self.rows.n_classes if self.rows.n_classes > 2 else 1
        return n_classes * len(test) * float(np.bincount(self.rows.codes).min()) / self.rows.n

    def _score(self, fitted: Any, X: Any, test: Codes) -> float:
        weights = {} if self.rows.weights is None else {"sample_weight": self.rows.weights[test]}
        return finite(self.scorer(fitted, X, take(self.rows.y, test), **weights), "a fold scored")
