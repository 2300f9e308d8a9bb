"""Ridge and nearest neighbours predict with a linear map of the labels, which one fit gives for every draw."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import FloatArray

_ROUNDING = 1e-14  # times the condition number: how far two sound solvers can differ
_WORST_CONDITION = 1e9
_BLIND_STEPS = {
    "preprocessing": "MaxAbsScaler MinMaxScaler Normalizer OneHotEncoder OrdinalEncoder PolynomialFeatures "
    "RobustScaler StandardScaler",
    "impute": "SimpleImputer",
    "feature_selection": "VarianceThreshold",
}


@dataclass(frozen=True, eq=False)
class Smoother:
    """From the training rows' targets to the test rows' outputs, one column a draw."""

    factors: tuple[Any, ...]
    mean_weights: FloatArray | None = None  # for an intercept
    divisor: int = 1
    rounding: float = 0.0  # relative to the targets' size. 0 if whole numbers give exact sums

    def __call__(self, targets: FloatArray) -> FloatArray:
        offset = 0.0 if self.mean_weights is None else self.mean_weights @ targets
        outputs = targets - offset
        for factor in reversed(self.factors):
            outputs = factor @ outputs
        return np.asarray((outputs + offset) / self.divisor)


def is_linear_in_labels(estimator: Any) -> bool:
    """By exact type, as a subclass may do anything."""
    from sklearn.linear_model import Ridge, RidgeClassifier
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
    from sklearn.pipeline import Pipeline

    if type(estimator) is Pipeline:
        *steps, final = (step for _, step in estimator.steps)
        return all(map(_is_blind, steps)) and is_linear_in_labels(final)
    if type(estimator) in (Ridge, RidgeClassifier):
        direct = estimator.solver in ("auto", "cholesky", "svd") and not estimator.positive
        return direct and np.ndim(estimator.alpha) == 0 and getattr(estimator, "class_weight", None) is None
    return type(estimator) in (KNeighborsClassifier, KNeighborsRegressor) and estimator.weights == "uniform"


def _is_blind(step: Any) -> bool:
    """Whether a step is known to ignore the labels and to need no seed."""
    from importlib import import_module

    from sklearn.compose import ColumnTransformer
    from sklearn.decomposition import PCA
    from sklearn.pipeline import Pipeline

    if step is None or isinstance(step, str):
        return True
    if type(step) is Pipeline:
        return all(_is_blind(inner) for _, inner in step.steps)
    if type(step) is ColumnTransformer:
        return all(_is_blind(inner) for _, inner, _ in step.transformers) and _is_blind(step.remainder)
    if type(step) is PCA:
        return step.svd_solver in ("full", "covariance_eigh") or isinstance(step.random_state, int)
    return any(
        type(step).__name__ in names.split()
        and type(step) is getattr(import_module(f"sklearn.{module}"), type(step).__name__)
        for module, names in _BLIND_STEPS.items()
    )


def fit_smoother(model: Any, train: Any, test: Any, y: Any, weights: FloatArray | None) -> Smoother | None:
    """Fits `model`, for which `is_linear_in_labels` holds. None if the map would not match its own fit."""
    while hasattr(model, "steps"):
        *steps, model = (step for _, step in model.steps)
        for step in steps:
            if not isinstance(step, str | None):
                train, test = step.fit_transform(train), step.transform(test)
    if hasattr(model, "kneighbors_graph"):
        return Smoother((model.fit(train, y).kneighbors_graph(test),), divisor=model.n_neighbors)
    # scikit-learn solves sparse problems by iteration, and float32 ones in float32.
    if hasattr(train, "tocsr") or np.asarray(train).dtype in (np.float16, np.float32):
        return None
    train, test = np.asarray(train, np.float64), np.asarray(test, np.float64)
    return _ridge(train, test, np.ones(len(train)) if weights is None else weights, model)


def _ridge(train: FloatArray, test: FloatArray, weights: FloatArray, model: Any) -> Smoother | None:
    mean_weights = weights / weights.sum() if model.fit_intercept else None
    if mean_weights is not None:
        centre = mean_weights @ train
        train, test = train - centre, test - centre
    roots = np.sqrt(weights)
    train = train * roots[:, None]
    wide = train.shape[1] > len(train)
    eigenvalues, vectors = np.linalg.eigh(train @ train.T if wide else train.T @ train)
    eigenvalues += model.alpha
    if not eigenvalues[0] * _WORST_CONDITION > eigenvalues[-1]:
        return None
    inverse = vectors / eigenvalues @ vectors.T
    factors = (test @ train.T @ inverse * roots,) if wide else (test, inverse @ train.T * roots)
    return Smoother(factors, mean_weights, rounding=_ROUNDING * max(100.0, eigenvalues[-1] / eigenvalues[0]))
