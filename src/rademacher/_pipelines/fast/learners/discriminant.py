"""Linear discriminant analysis."""

from functools import cache, partial
from typing import Any

import numpy as np

from rademacher._pipelines.fast.fits import Batched, Fits, Outputs, require

_ROUNDING = 1e-13
_LEAST_TOLERANCE = 1e-6  # below it, rounding decides which directions scikit-learn drops


def batched(model: Any) -> Batched:
    return Batched(partial(_fit, max(model.tol, _LEAST_TOLERANCE)))


def plain(fitted: Any, X: Any) -> Outputs:
    return Outputs.of_one(fitted.decision_function(X))


@cache
def _is_unbiased() -> bool:
    """Some versions of scikit-learn divide the covariance by the rows less the classes."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return bool(LinearDiscriminantAnalysis().fit([[0], [2], [4], [6]], [0, 0, 1, 1]).coef_.item() < 3)


def _fit(tolerance: float, fits: Fits) -> Outputs:
    fits, members = fits.centred(fits.train), fits.indicators() * fits.train[:, None]
    require(fits.values.shape[2] < fits.train.sum(axis=1).min() - fits.n_classes)
    counts = np.maximum(members.sum(axis=2, keepdims=True), 1)
    n, means = counts.sum(axis=1, keepdims=True), fits.sums(members) / counts
    gram = fits.once("gram", lambda: fits.gram(fits.train))
    within = gram - (means * counts).mT @ means
    spreads = within.diagonal(axis1=1, axis2=2)
    inverse = np.linalg.inv(within + np.eye(within.shape[1]) * (spreads == 0)[:, None])
    # This is at least one over the least eigenvalue of the correlations, below which directions are dropped.
    condition = abs(inverse.diagonal(axis1=1, axis2=2) * spreads).sum(axis=1)
    # A column that is constant, or constant in each class, is divided by whatever spread rounding leaves it.
    is_flat = (spreads < _LEAST_TOLERANCE * gram.diagonal(axis1=1, axis2=2)).any(axis=1)
    failed = ~(condition * tolerance**2 < 1) | is_flat | fits.unsafe_constants()
    coefficients = means @ inverse * (n - fits.n_classes * _is_unbiased())
    intercepts = np.log(counts / n) - np.vecdot(coefficients, means)[..., None] / 2
    if fits.n_classes == 2:
        coefficients, intercepts = np.diff(coefficients, axis=1), np.diff(intercepts, axis=1)
    else:  # the tolerance also drops the directions in which the classes' means are least spread
        between = np.linalg.eigvalsh(np.nan_to_num(coefficients @ means.mT * np.sqrt(counts * counts.mT)))
        shares = between / between[:, -1:]
        failed |= ((shares > _ROUNDING) & (shares < tolerance**2 + _ROUNDING)).any(axis=1)
    outputs = fits.linear(coefficients, intercepts, _ROUNDING * np.maximum(condition, 100)[:, None])
    return outputs._replace(failed=failed)
