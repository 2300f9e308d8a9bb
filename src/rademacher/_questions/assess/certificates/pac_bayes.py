"""A linear rule of two classes, set against a prior that the reference rows alone have fixed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rademacher._core import FloatArray, learners
from rademacher._questions.assess.certificates.fit import Fit, dense
from rademacher._questions.assess.certificates.limits import limit_of
from rademacher._questions.assess.certificates.preprocessing import Coordinates
from rademacher._questions.bound.result import Bound
from rademacher.theory._pac_bayes import Rule, pac_bayes_terms

_MOST_DIRECTIONS = 256  # in which the prior is narrowed. Each row costs their square
_BLOCK = 512  # rows at a time, so that no further copy of the table is made


def by_pac_bayes(fit: Fit, layer: Coordinates, delta: float, covers: str) -> Bound:
    return limit_of(
        pac_bayes_terms(rule_of(fit, layer), delta),
        "PAC-Bayes",
        n=len(fit.others),
        train_error=float(fit.wrong.mean()),
        assumes=[f"The bound covers all {covers}, each by its own margins."],
    )


def rule_of(fit: Fit, layer: Coordinates) -> Rule:
    """With A = I + BᵀB, where B holds the reference rows, each weighted by the logistic loss's curvature."""
    from scipy.sparse import diags
    from scipy.special import expit

    width = len(layer.weights)
    # A typical feature is scaled to 1. The constant grows with the rows, so that an intercept stays cheap.
    unit, constant = layer.length / math.sqrt(width), math.hypot(1, math.sqrt(width) / 4)
    reference = _with_constant(layer.reference / unit, constant)
    weights = np.append(layer.weights * unit, layer.biases / constant)
    centre = _logistic_weights(reference, 2 * fit.truth[fit.reference] - 1)
    chances = expit(reference @ centre)
    root = diags(np.sqrt(chances * (1 - chances))) @ reference
    if width > _MOST_DIRECTIONS:
        root = root[:_MOST_DIRECTIONS]

    def inner(first: FloatArray, second: FloatArray) -> float:
        return float(first @ second + (root @ first) @ (root @ second))

    scale = layer.length * float(np.linalg.norm(layer.weights)) + abs(float(layer.biases[0]))
    margins = fit.margins(layer.rows @ layer.weights + layer.biases, fit.others, scale)
    variances_of = _inverse_form(root)
    blocks = (layer.rows[top : top + _BLOCK] for top in range(0, len(margins), _BLOCK))
    variances = np.concatenate([variances_of(_with_constant(block / unit, constant)) for block in blocks])
    return Rule(
        margins=margins / np.sqrt(variances),
        square=inner(weights, weights),
        overlap=inner(weights, centre),
        prior_square=inner(centre, centre),
        n_weights=len(weights),
    )


def _with_constant(rows: Any, constant: float) -> Any:
    from scipy import sparse

    column: Any = np.full((rows.shape[0], 1), constant)
    return sparse.hstack([rows, column], format="csr") if hasattr(rows, "tocsr") else np.hstack([rows, column])


def _logistic_weights(rows: Any, signs: Any) -> FloatArray:
    """Any weights would make a valid prior, so a fit that stops short does no harm."""
    from scipy.sparse import diags
    from sklearn.linear_model import LogisticRegression

    # Negating a row with its label leaves the loss as it was, and gives two classes where one is missing.
    alternating = np.resize([1.0, -1.0], len(signs))
    with learners.repeatable():
        model = LogisticRegression(fit_intercept=False).fit(diags(alternating * signs) @ rows, alternating)
    return np.asarray(model.coef_[0], np.float64)


def _inverse_form(root: Any) -> Callable[[Any], FloatArray]:
    """Gives zᵀ(I + BᵀB)⁻¹z for each row z, by way of the smaller of BᵀB and BBᵀ."""
    from scipy.linalg import cholesky, solve_triangular

    is_tall = root.shape[0] >= root.shape[1]
    gram = dense(root.T @ root if is_tall else root @ root.T)
    identity = np.eye(len(gram))
    whitening = solve_triangular(cholesky(identity + gram, lower=True), identity, lower=True)

    def solved(columns: Any) -> FloatArray:
        return np.asarray(((whitening @ dense(columns)) ** 2).sum(axis=0))

    if is_tall:
        return lambda rows: solved(rows.T)
    # By Woodbury's identity. The two factors are multiplied out once, unless that would fill a sparse B.
    if hasattr(root, "tocsr"):
        return lambda rows: np.ravel(rows.multiply(rows).sum(axis=1)) - solved(root @ rows.T)
    whitened = whitening @ root
    return lambda rows: (rows**2).sum(axis=1) - ((rows @ whitened.T) ** 2).sum(axis=1)
