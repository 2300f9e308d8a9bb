"""Linear classifiers. After any affine steps, a linear rule is still linear in the raw features."""

import numpy as np

from rademacher._certificates import preprocessing
from rademacher._certificates.fit import Fit, dense
from rademacher._certificates.routes import Route, by_class, by_count, by_margin, intercept_limit
from rademacher._results import Bound
from rademacher.classes import Halfplanes, Linear, Stumps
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
_MOST_ROWS_TO_SWEEP = 3_000


def of_linear(fit: Fit) -> list[Route]:
    preprocessing.require(fit, preprocessing.is_affine)
    n, width = fit.X.shape

    def any_rule(delta: float) -> Bound:
        if fit.n_classes == 2 and (width == 1 or (width == 2 and n <= _MOST_ROWS_TO_SWEEP)):
            return by_class(fit, (Stumps if width == 1 else Halfplanes)(dense(fit.X)), delta)
        log_count = log_linear_rules(width + 1, n, fit.n_classes)
        return by_count(fit, f"linear rules on {width:,} features", log_count, delta)

    def with_margin(delta: float) -> Bound:
        weights = np.atleast_2d(dense(fit.model.coef_)).T
        layer = preprocessing.Coordinates.of(fit, weights, np.zeros(weights.shape[1]) + fit.model.intercept_)
        intercept = float(np.abs(layer.biases).max())
        norm = max(float(np.linalg.norm(layer.weights, axis=0).max()), 1e-6 * intercept / layer.length) or 1.0
        margins = fit.margins((layer.rows @ layer.weights + layer.biases) / norm, fit.others, layer.length)
        limit, share = intercept_limit(intercept / norm, layer.length)
        covers = f"linear rules on {width:,} features"
        return by_margin(fit, Linear(layer.rows, intercept=limit), margins, layer.length, delta * share, covers)

    return [any_rule, with_margin] if fit.has_reference else [any_rule]
