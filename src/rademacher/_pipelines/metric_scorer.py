"""A listed score of a fitted model, from its outputs alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._metrics import Metric
from rademacher._metrics.metric import Column

# Those that can give what a score reads, in the order that scikit-learn tries them.
METHODS = {
    "labels": ("predict",),
    "numbers": ("predict",),
    "probabilities": ("predict_proba",),
    "ranking": ("decision_function", "predict_proba"),
}


@dataclass(frozen=True, eq=False)
class MetricScorer:
    metric: Metric
    labels: list[Any]  # by their codes, so that of two the positive one is last. Numbers have none

    def __call__(self, fitted: Any, X: Any, y: Any, sample_weight: FloatArray | None = None) -> float:
        truth = self.truth(y)
        weights = np.ones(len(truth)) if sample_weight is None else sample_weight
        return float(self.metric.weighted(truth, self.prediction(fitted, X, len(truth)), weights[None])[0])

    def truth(self, y: Any) -> Column:
        return self._codes(y) if self.labels else np.asarray(y, np.float64).ravel()

    def prediction(self, fitted: Any, X: Any, n: int) -> Column:
        reads, methods = self.metric.reads, METHODS[self.metric.reads]
        method = next((name for name in methods if hasattr(fitted, name)), methods[-1])
        output = np.asarray(getattr(fitted, method)(X))
        if reads == "labels":
            return self._codes(output.reshape(n))
        if not np.isfinite(output).all():
            raise ValueError("some predictions are NaN or infinite")
        if reads == "numbers":
            return output.reshape(n).astype(np.float64)
        known = self._codes(fitted.classes_ if hasattr(fitted, "classes_") else sorted(self.labels))
        if reads == "ranking" and output.size == n:  # a margin is for the model's last class
            return output.reshape(n).astype(np.float64) * (1 if known[-1] == 1 else -1)
        # A class that the training rows lacked has no column.
        by_class = np.zeros((n, max(len(self.labels), known.max() + 1)), output.dtype)
        by_class[:, known] = output
        return by_class[:, 1] if reads == "ranking" else by_class

    def _codes(self, labels: Any) -> Codes:
        """A trained model may know more classes than these rows have, and those get further codes."""
        found, places = np.unique(np.asarray(labels).ravel(), return_inverse=True)
        codes = {label: code for code, label in enumerate(self.labels)}
        for label in found.tolist():
            is_fraction = isinstance(label, float) and not label.is_integer()
            if label not in codes and (
                is_fraction or isinstance(label, str) != isinstance(self.labels[0], str)
            ):
                raise ValueError(f"it predicted {label!r}, which is no label of y")
            codes.setdefault(label, len(codes))
        return np.array([codes[label] for label in found.tolist()], np.intp)[places]
