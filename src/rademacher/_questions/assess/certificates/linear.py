"""Linear classifiers. After any affine steps, a linear rule is still linear in the raw features."""

from functools import partial

import numpy as np

from rademacher._core.phrases import counted
from rademacher._questions.assess.certificates import preprocessing
from rademacher._questions.assess.certificates.fit import Fit, dense
from rademacher._questions.assess.certificates.pac_bayes import by_pac_bayes
from rademacher._questions.assess.certificates.routes import Route, by_margin, counting_routes, intercept_limit
from rademacher._questions.bound.result import Bound
from rademacher.classes import Linear
from rademacher.theory._counts import log_linear_rules

MODELS = (
    "LinearDiscriminantAnalysis",
    "LinearSVC",
    "LogisticRegression",
    "LogisticRegressionCV",
    "Perceptron",
    "RidgeClassifier",
    "RidgeClassifierCV",
    "SGDClassifier",
)


def of_linear(fit: Fit) -> list[Route]:
    preprocessing.require(fit, preprocessing.is_affine)
    width = fit.X.shape[1]
    covers = f"linear rules on {counted(width, 'feature')}"
    routes = counting_routes(fit, covers, lambda n: log_linear_rules(width + 1, n, fit.n_classes))
    if not fit.has_reference:
        return routes
    if fit.n_classes > 2:
        return [*routes, partial(_with_margin, fit, covers)]
    # Raw units can hide a margin or make one. Standardising a sparse table blows up its rare features.
    scalings = {preprocessing.scales(fit)} | (set() if hasattr(fit.X, "tocsr") else {True})
    return [*routes, *(partial(_with_prior, fit, covers, standardised) for standardised in sorted(scalings))]


def layer_of(fit: Fit, *, standardised: bool) -> preprocessing.Coordinates:
    weights = np.atleast_2d(dense(fit.model.coef_)).T
    biases = np.zeros(weights.shape[1]) + fit.model.intercept_
    return preprocessing.Coordinates.of(fit, weights, biases, standardised=standardised)


def _with_prior(fit: Fit, covers: str, standardised: bool, delta: float) -> Bound:
    return by_pac_bayes(fit, layer_of(fit, standardised=standardised), delta, covers)


def _with_margin(fit: Fit, covers: str, delta: float) -> Bound:
    layer = layer_of(fit, standardised=preprocessing.scales(fit))
    intercept = float(np.abs(layer.biases).max())
    norm = max(float(np.linalg.norm(layer.weights, axis=0).max()), 1e-6 * intercept / layer.length) or 1.0
    margins = fit.margins((layer.rows @ layer.weights + layer.biases) / norm, fit.others, layer.length)
    limit, share = intercept_limit(intercept / norm, layer.length)
    return by_margin(fit, Linear(layer.rows, intercept=limit), margins, layer.length, delta * share, covers)
