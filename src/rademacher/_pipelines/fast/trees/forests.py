"""A fitted tree or forest, with the methods of scikit-learn's that a score may call."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import dense_and_finite, require
from rademacher._pipelines.fast.trees.layout import LEAF
from rademacher._pipelines.fast.trees.planting import grown
from rademacher._pipelines.fast.trees.walking import Walk, add_leaves


class _Forest:
    def __init__(
        self, model: Any, X: Any, y: Any, labels: NDArray[Any], n_classes: int, weights: FloatArray | None
    ) -> None:
        features = dense_and_finite(X, np.float32)
        require(labels.shape == features.shape[:1])
        self._n_columns, self._width = features.shape[1], n_classes or 1
        self._groves = list(grown(model, features, y, labels, n_classes, weights))

    def agrees_with(self, plain: Any, X: Any) -> bool:
        """In every node of every tree, and in what they make of these rows, to the last bit."""
        theirs = [each.tree_ for each in getattr(plain, "estimators_", [plain])]
        features = np.concatenate([grove.features for grove in self._groves])
        thresholds = np.concatenate([grove.thresholds[grove.features != LEAF] for grove in self._groves])
        if is_classifier(plain):
            method, values = "predict_proba", [tree.value[tree.feature == LEAF, 0] for tree in theirs]
            ours = [grove.values[grove.links[grove.features == LEAF]] for grove in self._groves]
        else:  # the last bit of an inner node's mean shows the order of its rows, which seldom moves a cut
            method, values = "predict", [tree.value[:, 0] for tree in theirs]
            ours = [grove.values for grove in self._groves]
        return (
            np.array_equal(features, np.concatenate([tree.feature for tree in theirs]))
            and np.array_equal(
                thresholds, np.concatenate([tree.threshold[tree.feature != LEAF] for tree in theirs])
            )
            and np.array_equal(np.concatenate(ours), np.concatenate(values))
            and np.array_equal(getattr(self, method)(X), getattr(plain, method)(X))
        )

    def _mean_leaves(self, X: Any) -> FloatArray:
        features = dense_and_finite(X, np.float32)
        require(features.shape[1] == self._n_columns)
        totals = np.zeros((len(features), self._width))
        walk = Walk(features, totals, *np.empty((2, len(features)), np.int32))
        for grove in self._groves:
            add_leaves(grove, walk)
        return totals / sum(len(grove.roots) - 1 for grove in self._groves)


class Classifier(_Forest):
    score = ClassifierMixin.score

    def __init__(self, model: Any, X: Any, y: Any, weights: FloatArray | None) -> None:
        self.classes_, codes = np.unique(y, return_inverse=True)
        super().__init__(model, X, y, codes, len(self.classes_), weights)

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self.classes_[self._mean_leaves(X).argmax(axis=1)])

    def predict_proba(self, X: Any) -> FloatArray:
        return self._mean_leaves(X)


class Regressor(_Forest):
    score = RegressorMixin.score

    def __init__(self, model: Any, X: Any, y: Any, weights: FloatArray | None) -> None:
        super().__init__(model, X, y, np.array(y, np.float64), 0, weights)

    def predict(self, X: Any) -> FloatArray:
        return self._mean_leaves(X)[:, 0]
