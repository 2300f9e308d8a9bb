"""`SVC`, with its kernel from one matrix product. scikit-learn's own solver does the rest."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import ClassifierMixin

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import dense_and_finite, require

_MOST_ROWS = 4096  # whose kernel takes 128 MiB
_TILE_CELLS = 1 << 15
_GAP = 1e-6  # in the decision values, as a share of their spread


class Classifier:
    score = ClassifierMixin.score

    def __init__(self, model: Any, X: Any, y: Any, weights: FloatArray | None) -> None:
        self._model, self._rows = model, dense_and_finite(X, np.float64)
        require(len(self._rows) <= _MOST_ROWS and (weights is None or weights.min() > 0))
        self._gamma = _gamma(model.gamma, self._rows)
        self._solver = copy(model)
        self._solver.kernel = "precomputed"
        with config_context(assume_finite=True, skip_parameter_validation=True):
            self._solver.fit(self._kernel(self._rows), y, sample_weight=weights)
        self.classes_ = self._solver.classes_

    def agrees_with(self, plain: Any, X: Any) -> bool:
        """The solver rounds its kernel to float32, and so nearly always takes the very same steps."""
        ours, theirs = self.decision_function(X), plain.decision_function(X)
        is_close = abs(ours - theirs).max() <= _GAP * theirs.std()
        return bool(is_close and np.array_equal(self._solver.support_, plain.support_))

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self._solver.predict(self._kernel(dense_and_finite(X, np.float64))))

    def decision_function(self, X: Any) -> FloatArray:
        return np.asarray(self._solver.decision_function(self._kernel(dense_and_finite(X, np.float64))))

    def _kernel(self, rows: FloatArray) -> Any:
        model, known = self._model, self._rows
        require(rows.shape[1] == known.shape[1] and len(rows) <= 4 * _MOST_ROWS)
        if model.kernel == "linear":
            return rows @ known.T
        if model.kernel == "poly":
            return (self._gamma * (rows @ known.T) + model.coef0) ** model.degree
        mean = known.mean(axis=0)
        one, two = (rows - mean) * self._gamma**0.5, (known - mean) * self._gamma**0.5
        one = np.c_[2 * one, -np.vecdot(one, one), np.ones(len(one))]
        two = np.c_[two, np.ones(len(two)), -np.vecdot(two, two)]
        found = one @ two.T
        np.exp(found, out=found)
        if rows is known:
            np.fill_diagonal(found, 1)
        return found


def _gamma(gamma: Any, rows: FloatArray) -> float:
    if gamma == "scale":
        return float(1 / (rows.shape[1] * variance)) if (variance := rows.var()) else 1.0
    return 1 / rows.shape[1] if gamma == "auto" else float(gamma)
