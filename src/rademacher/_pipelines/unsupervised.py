"""A pipeline's unsupervised transformers, which ignore the labels and so need fitting only once a fold."""

import hashlib
import math
import pickle
from copy import deepcopy
from typing import Any

import numpy as np

from rademacher._pipelines.estimators import scikit_learn_name

_UNSUPERVISED = (
    "CountVectorizer HashingVectorizer KNNImputer MaxAbsScaler MinMaxScaler Normalizer OneHotEncoder "
    "OrdinalEncoder PolynomialFeatures PowerTransformer RobustScaler SimpleImputer SplineTransformer "
    "StandardScaler TfidfTransformer TfidfVectorizer VarianceThreshold"
)
_UNSUPERVISED_IF_SEEDED = frozenset(
    {"KernelPCA", "Nystroem", "PCA", "QuantileTransformer", "RBFSampler", "TruncatedSVD"}
)
_MOST_KEPT_CELLS = 1 << 26


def is_unsupervised(step: Any) -> bool:
    """Whether a step is known to ignore the labels and to need no seed."""
    if step is None or isinstance(step, str):
        return True
    name = scikit_learn_name(step)
    if name == "Pipeline":
        return all(is_unsupervised(inner) for _, inner in step.steps)
    if name == "ColumnTransformer":
        return all(is_unsupervised(inner) for _, inner, _ in step.transformers) and is_unsupervised(
            step.remainder
        )
    if name == "PCA" and step.svd_solver in ("full", "covariance_eigh"):
        return True
    return name in _UNSUPERVISED.split() or (
        name in _UNSUPERVISED_IF_SEEDED and isinstance(step.random_state, int)
    )


def split(estimator: Any) -> tuple[Any, Any]:
    """Its leading unsupervised transformers, or None, and the rest. Each is a pipeline with the same names."""
    if scikit_learn_name(estimator) != "Pipeline":
        return None, estimator
    is_leading = [is_unsupervised(step) for _, step in estimator.steps[:-1]] + [False]
    count = is_leading.index(False)
    return (estimator[:count], estimator[count:]) if count else (None, estimator)


def unwrapped(estimator: Any) -> Any:
    while scikit_learn_name(estimator) == "Pipeline" and len(estimator) == 1:
        estimator = estimator[0]
    return estimator


def transformed(steps: Any, train: Any, test: Any) -> tuple[Any, Any]:
    from sklearn.base import clone

    for _, step in clone(steps).steps:
        if not isinstance(step, str | None):
            train, test = step.fit_transform(train), step.transform(test)
    return train, test


def exact_key(steps: Any) -> bytes | None:
    """Equal only for steps that are the same in every setting. None if that cannot be told."""
    try:
        return hashlib.sha256(pickle.dumps(steps)).digest()
    except (pickle.PicklingError, AttributeError, TypeError):
        return None


class FeatureCache:
    """What unsupervised transformers made of each fold, while there is room. A worker starts its own."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[Any, Any]] = {}
        self._cells = 0

    def __reduce__(self) -> tuple[type["FeatureCache"], tuple[()]]:
        return FeatureCache, ()

    def of(self, key: object, make: Any) -> tuple[Any, Any]:
        """A copy, as the next step may write to it."""
        if key not in self._kept:
            features: tuple[Any, Any] = make()
            cells = sum(getattr(each, "nnz", None) or math.prod(np.shape(each)) for each in features)
            if self._cells + cells > _MOST_KEPT_CELLS:
                return features
            self._kept[key], self._cells = features, self._cells + cells
        return deepcopy(self._kept[key])
