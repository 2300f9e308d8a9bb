"""Logistic regression with an L2 penalty, fitted to convergence.

L-BFGS starts from the Hessian of a model that knows nothing, which on noise is nearly the final one.
"""

import inspect
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs
from rademacher._pipelines.fast.tolerances import ITERATIVE

_CONVERGED = 1e-9  # about twice the log-likelihood that is left to gain
_MOST_STEPS, _MOST_CUTS, _MEMORY = 300, 30, 8
# Beyond these, scikit-learn's L-BFGS often stops short: the steepest curvature over the flattest, a column's
# mean over its standard deviation, and the first gradient over `tol`.
_WORST_CONDITION, _FURTHEST_OFFSET, _LEAST_GRADIENT = 1e5, 30, 3
_WIDEST_HESSIAN = 200  # columns. Beyond them it costs more than the steps that it saves


def batched(model: Any) -> Batched:
    return Batched(
        partial(_fit, 1 / model.C, model.tol, model.fit_intercept, bool(model.class_weight)),
        ITERATIVE,
        centres=model.fit_intercept,
    )


def plain(fitted: Any, X: Any) -> Outputs:
    """A solver that ran out of steps could have stopped anywhere on another draw."""
    return Outputs.of_one(fitted.decision_function(X))._replace(failed=fitted.n_iter_.max() >= fitted.max_iter)


@cache
def _balances_weights() -> bool:
    """Some versions of scikit-learn balance the classes' counts of rows, whatever their weights."""
    from sklearn.utils.class_weight import compute_class_weight

    return "sample_weight" in inspect.signature(compute_class_weight).parameters


def _fit(penalty: float, tolerance: float, has_intercept: bool, is_balanced: bool, fits: Fits) -> Outputs:
    """The last of each set of parameters is its intercept."""
    members, weights = fits.indicators(), fits.weights[:, None]
    is_out_of_reach = _is_out_of_reach(fits, penalty, tolerance)
    fits = fits.centred(fits.weights) if has_intercept else fits
    precondition = _preconditioner(fits, penalty)
    if is_balanced:
        counted = weights if _balances_weights() else fits.train[:, None]
        totals = np.maximum(np.vecdot(members, counted), 1e-300)[:, None]
        weights = weights * (totals.mean(axis=2, keepdims=True) / totals @ members)
    targets = members[:, 1:] if fits.n_classes == 2 else members

    def gradient(parameters: FloatArray) -> FloatArray:
        coefficients = parameters[..., :-1]
        residuals = (_probabilities(fits.projected(coefficients) + parameters[..., -1:]) - targets) * weights
        of_intercept = residuals.sum(axis=2, keepdims=True) * has_intercept
        return np.concatenate([fits.sums(residuals) + penalty * coefficients, of_intercept], axis=2)

    start = np.zeros((*targets.shape[:2], fits.values.shape[2] + 1))
    parameters, has_converged = _minimum(gradient, precondition, start)
    return fits.linear(parameters[..., :-1], parameters[..., -1:])._replace(
        failed=~has_converged | is_out_of_reach
    )


def _is_out_of_reach(fits: Fits, penalty: float, tolerance: float) -> NDArray[np.bool_]:
    """By fit: whether scikit-learn may stop far from the optimum, and not say so.

    It neither centres nor scales the features, and stops at a small gradient or a small gain.
    """
    mean, variance = fits.training_moments()
    offset, variance = ((mean - fits.centre) * fits.scale) ** 2, variance * fits.scale**2
    of_penalty = 4 * penalty / fits.weights.sum(axis=1, keepdims=True)
    curvature = np.where(variance > 0, variance + of_penalty, np.inf)  # the intercept's is 1
    steepest = np.maximum((offset + variance + of_penalty).max(axis=1), 1)
    gradient_on_noise = np.sqrt(variance.max(axis=1) / fits.train.sum(axis=1)) / 2
    return np.asarray(
        (steepest > _WORST_CONDITION * np.minimum(curvature.min(axis=1), 1))
        | (offset > _FURTHEST_OFFSET**2 * curvature).any(axis=1)
        | (gradient_on_noise < _LEAST_GRADIENT * tolerance)
    )


def _probabilities(margins: FloatArray) -> FloatArray:
    if margins.shape[1] == 1:
        return np.asarray(1 / (1 + np.exp(-margins)))
    odds = np.exp(margins - margins.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _preconditioner(fits: Fits, penalty: float) -> Callable[[FloatArray], FloatArray]:
    weights, width = fits.weights, fits.values.shape[2]
    curvature, total = 0.25 if fits.n_classes == 2 else 1 / fits.n_classes, weights.sum(axis=1)[:, None, None]
    if width > _WIDEST_HESSIAN:
        spreads = fits.moments(weights[:, None])[1] * fits.scale[:, None] ** 2
        diagonal = np.concatenate(
            [curvature * total * spreads + penalty, curvature * total + 0 * spreads[..., :1]], 2
        )
        return lambda gradients: gradients / diagonal
    inverse = fits.once(
        "inverse", lambda: np.linalg.inv(curvature * fits.gram(weights) + penalty * np.eye(width))
    )
    return lambda gradients: np.concatenate(
        [gradients[..., :-1] @ inverse, gradients[..., -1:] / (curvature * total)], axis=2
    )


def _minimum(
    gradient: Callable[[FloatArray], FloatArray],
    precondition: Callable[[FloatArray], FloatArray],
    point: FloatArray,
) -> tuple[FloatArray, NDArray[np.bool_]]:
    """Of each convex function in the batch. One that has converged stands still, so none affects another."""
    slope, history = gradient(point), deque[tuple[FloatArray, FloatArray, FloatArray]](maxlen=_MEMORY)
    is_moving, stretch = np.ones((len(point), 1, 1), np.bool_), np.ones((len(point), 1, 1))
    for _ in range(_MOST_STEPS):
        step, shares = -slope, []
        for moved, turned, inverse in reversed(history):
            shares.append(inverse * _dot(moved, step))
            step = step - shares[-1] * turned
        step = stretch * precondition(step)
        for moved, turned, inverse in history:
            step += (shares.pop() - inverse * _dot(turned, step)) * moved
        descent = -_dot(slope, step)
        if not (is_moving := is_moving & (descent > _CONVERGED)).any():
            break
        step *= is_moving
        for _ in range(_MOST_CUTS):  # a step is too long if it ends on a steep rise
            after = gradient(point + step)
            if not (is_long := (rise := _dot(after, step)) > abs(descent) / 2).any():
                break
            cut = np.where(is_long & is_moving, np.maximum(descent / (descent + rise), 0.1), 1)
            step, descent = step * cut, descent * cut
        turned = after - slope
        bend, point, slope = _dot(step, turned), point + step, after
        history.append((step, turned, np.where(bend > 0, 1 / bend, 0)))
        stretch = np.where(bend > 0, bend / _dot(turned, precondition(turned)), stretch)
    return point, ~is_moving.ravel()


def _dot(one: FloatArray, other: FloatArray) -> FloatArray:
    return np.asarray(np.vecdot(one.reshape(len(one), -1), other.reshape(len(other), -1))[:, None, None])
