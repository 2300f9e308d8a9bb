"""Fitted preprocessing that a class on the raw features can absorb."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._questions.assess.certificates.fit import Fit, NoCertificate, sklearn_name

_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")
_PROJECTIONS = ("PCA", "TruncatedSVD")


def is_scaler(step: Any) -> bool:
    return sklearn_name(step) in _SCALERS and not getattr(step, "clip", False)


def scales(fit: Fit) -> bool:
    return any(map(is_scaler, fit.steps))


def keeps_order(step: Any) -> bool:
    """Whether a threshold on one of its outputs is a threshold on one of its inputs."""
    return sklearn_name(step) in _SCALERS or _is_selector(step)


def is_affine(step: Any) -> bool:
    return is_scaler(step) or _is_selector(step) or sklearn_name(step) in _PROJECTIONS


def _is_selector(step: Any) -> bool:
    return str(type(step).__module__).startswith("sklearn.feature_selection.") and hasattr(step, "get_support")


def require(fit: Fit, is_covered: Callable[[Any], bool]) -> None:
    for step in fit.steps:
        if not is_covered(step):
            raise NoCertificate(
                f"the step {type(step).__name__} may have learnt from these rows, in a way that the class of "
                f"{type(fit.model).__name__} does not cover"
            )


def slopes_and_offsets(scaler: Any) -> tuple[FloatArray, FloatArray]:
    if sklearn_name(scaler) == "MinMaxScaler":
        return np.asarray(scaler.scale_, np.float64), np.asarray(scaler.min_, np.float64)
    slopes = np.ones(scaler.n_features_in_) / (1 if scaler.scale_ is None else scaler.scale_)
    centre = scaler.mean_ if getattr(scaler, "with_mean", False) else getattr(scaler, "center_", None)
    return slopes, -slopes * (0 if centre is None else centre)


def _pulled_back(step: Any, weights: FloatArray, biases: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The same scores from the step's inputs as `weights` and `biases` give from its outputs."""
    if is_scaler(step):
        slopes, offsets = slopes_and_offsets(step)
        return slopes[:, None] * weights, biases + offsets @ weights
    if _is_selector(step):
        spread = np.zeros((step.n_features_in_, weights.shape[1]))
        spread[step.get_support()] = weights
        return spread, biases
    if getattr(step, "whiten", False):
        weights = weights / np.sqrt(step.explained_variance_).clip(np.finfo(np.float64).eps)[:, None]
    weights = step.components_.T @ weights
    return weights, biases - step.mean_ @ weights if sklearn_name(step) == "PCA" else biases


@dataclass(frozen=True, eq=False)
class Coordinates:
    """An affine layer rewritten on axes that the reference rows alone have fixed."""

    rows: Any  # the other rows
    reference: Any
    weights: FloatArray
    biases: FloatArray
    length: float  # of a typical reference row

    @classmethod
    def of(cls, fit: Fit, weights: FloatArray, biases: FloatArray, *, standardised: bool) -> "Coordinates":
        from sklearn.preprocessing import StandardScaler

        for step in reversed(fit.steps):
            weights, biases = _pulled_back(step, weights, biases)
        is_sparse = hasattr(fit.X, "tocsr")
        axes = StandardScaler(with_mean=not is_sparse, with_std=standardised)
        reference = axes.set_output(transform="default").fit_transform(fit.X[fit.reference])
        slopes, offsets = slopes_and_offsets(axes)
        weights = weights / slopes[:, None]
        squares = (reference.data if is_sparse else reference) ** 2
        length = float(np.sqrt(squares.sum() / len(fit.reference))) or 1.0
        return cls(
            axes.transform(fit.X[fit.others], copy=False),
            reference,
            weights,
            biases - offsets @ weights,
            length,
        )
