"""`SVC`, with its kernel from one matrix product. scikit-learn's own solver does the rest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.svm import _libsvm
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import _ovr_decision_function

from rademacher._core import FloatArray
from rademacher._pipelines.fast.exponential import exponentiate
from rademacher._pipelines.fast.fits import dense_and_finite, require

_MOST_CELLS = 1 << 24  # in a kernel: 128 MiB, or 4,096 training rows
_LONGEST = 1e4  # gamma times a row's squared length. Beyond it, rounding often steers the solver
_MOST_CLASSES = 32  # as there is a column for each pair
_ROUNDING = 1e-12  # of a margin. A closer call than this is left to a plain fit
_GAP = 1e-6  # in the decision values, as a share of their spread


class Classifier:
    score = ClassifierMixin.score

    def __init__(self, model: Any, X: Any, y: Any, weights: FloatArray | None) -> None:
        self._model, self._rows = model, dense_and_finite(X, np.float64)
        self.classes_, codes = np.unique(y, return_inverse=True)
        require(1 < len(self.classes_) <= _MOST_CLASSES)
        require(len(y) == len(self._rows) and (weights is None or weights.min() > 0))
        self._gamma, by_class = _gamma(model.gamma, self._rows), np.ones(len(self.classes_))
        if model.class_weight is not None:
            by_class = compute_class_weight(model.class_weight, classes=self.classes_, y=y)
        _libsvm.set_verbosity_wrap(0)
        self._support, _, sizes, duals, self._intercepts, *_ = _libsvm.fit(
            self._kernel(self._rows),
            codes.astype(np.float64),
            kernel="precomputed",
            class_weight=by_class,
            sample_weight=np.ones(len(y)) if weights is None else np.array(weights),
            **{name: getattr(model, name) for name in ("C", "cache_size", "shrinking", "tol")},
        )
        require(np.isfinite(duals).all() and np.isfinite(self._intercepts).all())
        # Each pair of classes has its own machine. A support vector has a dual for each of its class's rivals.
        self._pairs, spans = np.triu_indices(len(sizes), 1), np.split(np.arange(sizes.sum()), sizes.cumsum())
        self._duals = np.zeros((len(self._rows), len(self._intercepts)))
        for at, (one, two) in enumerate(zip(*self._pairs, strict=True)):
            for own, rival in ((one, two - 1), (two, one)):
                self._duals[self._support[spans[own]], at] = duals[rival, spans[own]]

    def agrees_with(self, plain: Any, X: Any) -> bool:
        """The solver rounds its kernel to float32, and so nearly always takes the very same steps."""
        ours, theirs = self.decision_function(X), plain.decision_function(X)
        return bool(
            abs(ours - theirs).max() <= _GAP * theirs.std()
            and np.array_equal(self._support, plain.support_)
            and np.array_equal(self.predict(X), plain.predict(X))
        )

    def predict(self, X: Any) -> NDArray[Any]:
        by_pair = self._margins(dense_and_finite(X, np.float64))
        winners = np.where(by_pair > 0, *self._pairs)
        votes = (winners[..., None] == np.arange(len(self.classes_))).sum(axis=1)
        return np.asarray(self.classes_[votes.argmax(axis=1)])

    def decision_function(self, X: Any) -> FloatArray:
        # A product may round two equal rows differently, and ROC AUC must see their tie.
        rows, places = np.unique(dense_and_finite(X, np.float64), axis=0, return_inverse=True)
        by_pair = self._margins(rows)
        require((np.diff(np.sort(by_pair, axis=0), axis=0) > _ROUNDING).all())
        by_pair = by_pair[places.ravel()]
        if len(self.classes_) == 2:
            return -by_pair.ravel()
        if self._model.decision_function_shape == "ovo":
            return by_pair
        return np.asarray(_ovr_decision_function(by_pair < 0, -by_pair, len(self.classes_)))

    def _margins(self, rows: FloatArray) -> FloatArray:
        margins = np.asarray(self._kernel(rows) @ self._duals + self._intercepts)
        require(abs(margins).min() > _ROUNDING)
        return margins

    def _kernel(self, rows: FloatArray) -> Any:
        model, known = self._model, self._rows
        require(rows.shape[1] == known.shape[1] and len(rows) * len(known) <= _MOST_CELLS)
        if model.kernel == "linear":
            return rows @ known.T
        if model.kernel == "poly":
            return (self._gamma * (rows @ known.T) + model.coef0) ** model.degree
        # With two more columns, one product gives −gamma times the squared distances.
        one, two = (np.hstack([np.ones((len(side), 2)), side]) for side in (rows, known))
        one[:, 0], two[:, 1] = (-self._gamma * np.vecdot(side, side) for side in (rows, known))
        one[:, 2:] *= 2 * self._gamma
        require(min(one[:, 0].min(), two[:, 1].min()) > -_LONGEST)
        exponentiate(found := one @ two.T)
        if rows is known:
            np.fill_diagonal(found, 1)
        return found


def _gamma(gamma: Any, rows: FloatArray) -> float:
    if gamma == "scale":
        return float(1 / (rows.shape[1] * variance)) if (variance := rows.var()) else 1.0
    return 1 / rows.shape[1] if gamma == "auto" else float(gamma)
