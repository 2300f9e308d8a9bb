"""Ridge and plain least squares, for numbers or for classes coded as ±1."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs

# Gives the inverse and its condition number, or a little more.
Inversion = Callable[[FloatArray], tuple[FloatArray, FloatArray]]
_ROUNDING = 1e-14  # times the condition number: how far two sound solvers can differ
_WORST_CONDITION = 1e10


def batched(model: Any) -> Batched:
    if hasattr(model, "alpha"):
        invert = partial(_penalised_inverse, float(model.alpha))
    else:
        invert = partial(_least_norm_inverse, getattr(model, "tol", 0.0))
    return Batched(partial(_fit, invert, model.fit_intercept), centres=model.fit_intercept)


def plain(fitted: Any, X: Any) -> Outputs:
    return Outputs.of_one(getattr(fitted, "decision_function", fitted.predict)(X))


def _fit(invert: Inversion, has_intercept: bool, fits: Fits) -> Outputs:
    weights = fits.weights
    targets = (
        2 * fits.indicators()[:, int(fits.n_classes == 2) :] - 1 if fits.n_classes else fits.labels[:, None]
    )
    intercepts = np.zeros((1, 1, 1))
    if has_intercept:
        fits = fits.centred(weights)
        intercepts = (np.vecdot(targets, weights[:, None]) / weights.sum(axis=1)[:, None])[..., None]
    _, n, width = fits.values.shape
    if width <= n:
        inverse, condition = fits.once("inverse", lambda: invert(fits.gram(weights)))
        coefficients = fits.sums((targets - intercepts) * weights[:, None]) @ inverse
        outputs = fits.linear(coefficients, intercepts)
    else:
        smoother, condition = fits.once("smoother", lambda: _smoother(fits, invert))
        outputs = Outputs(np.vecdot(smoother[:, None], (targets - intercepts)[:, :, None]) + intercepts)
    rounding = _ROUNDING * np.maximum(condition, 100) * abs(targets).max(axis=(1, 2))
    return outputs._replace(rounding=rounding[:, None], failed=~(condition < _WORST_CONDITION))


def _smoother(fits: Fits, invert: Inversion) -> tuple[FloatArray, FloatArray]:
    """From every row's target to the test rows' outputs, through the rows' products with each other."""
    features, roots = fits.features(), np.sqrt(fits.weights)[:, None]
    products = features @ features.mT * roots
    inverse, condition = invert(products * roots.mT)
    return np.take_along_axis(products, fits.test[:, :, None], axis=1) @ inverse * roots, condition


def _penalised_inverse(alpha: float, gram: FloatArray) -> tuple[FloatArray, FloatArray]:
    penalised = gram + alpha * np.eye(gram.shape[1])
    inverse = np.asarray(np.linalg.inv(penalised), np.float64)
    return inverse, np.linalg.norm(penalised, axis=(1, 2)) * np.linalg.norm(inverse, axis=(1, 2))


def _least_norm_inverse(cutoff: float, gram: FloatArray) -> tuple[FloatArray, FloatArray]:
    """scikit-learn drops singular values below `cutoff` times the largest. Then the condition is infinite."""
    eigenvalues, vectors = np.linalg.eigh(gram)
    real = np.where(eigenvalues > _ROUNDING * eigenvalues[:, -1:], eigenvalues, np.inf)
    # A column far smaller than the others is lost in their rounding here, and may not be in scikit-learn.
    sizes = gram.diagonal(axis1=1, axis2=2)
    condition = eigenvalues[:, -1] / np.minimum(real, np.where(sizes > 0, sizes, np.inf)).min(axis=1)
    return vectors / real[:, None] @ vectors.mT, np.where(2 * condition * cutoff**2 < 1, condition, np.inf)
