"""Multilayer perceptrons of ReLU units."""

import math

import numpy as np

from rademacher._certificates import preprocessing
from rademacher._certificates.fit import Fit, Unknown, dense
from rademacher._certificates.routes import Route, by_count, by_margin
from rademacher._core import Sup
from rademacher._results import Bound
from rademacher.classes import Linear, TwoLayer
from rademacher.theory._counts import log_choices, log_linear_rules


def of_network(fit: Fit) -> list[Route]:
    if fit.model.activation != "relu":
        raise Unknown("a network's class is known only for ReLU units")
    preprocessing.require(fit, preprocessing.is_affine)
    (n, width), n_hidden = fit.X.shape, len(fit.model.coefs_) - 1
    routes: list[Route] = []

    def counted(delta: float) -> Bound:
        """Once it is settled which units are on for which rows, the output is linear in the weights."""
        n_units = len(fit.model.intercepts_[0])
        log_count = n_units * log_choices(n, width + 1)
        log_count += log_linear_rules(n_units * (width + 1) + 1, n, fit.n_classes)
        return by_count(fit, f"networks with one layer of {n_units:,} ReLU units", log_count, delta)

    if n_hidden == 1:
        routes.append(counted)
    if fit.has_reference:
        routes.append(lambda delta: _with_margin(fit, delta))
    if not routes:
        raise Unknown("a deep network's class takes at least 20 rows")
    return routes


def _with_margin(fit: Fit, delta: float) -> Bound:
    """ReLU lets each unit hand its size on to the next layer. A bias is a weight on a constant feature."""
    (first, *later), (first_biases, *later_biases) = fit.model.coefs_, fit.model.intercepts_
    layer = preprocessing.Coordinates.of(fit, dense(first), dense(first_biases))
    constant = layer.length / math.sqrt(len(layer.weights))
    rows = np.column_stack([dense(layer.rows), np.full(len(fit.others), constant)])
    weights = np.vstack([layer.weights, layer.biases / constant])
    scores, sizes = rows @ weights, np.linalg.norm(weights, axis=0)
    hypotheses: Sup = Linear(rows)
    for weights, biases in zip(map(dense, later), map(dense, later_biases), strict=True):
        scores = np.maximum(scores, 0) @ weights + biases
        sizes = sizes @ np.abs(weights) + np.abs(biases) / constant
        hypotheses = TwoLayer(hypotheses)
    margins = fit.margins(scores / (sizes.max() or 1.0), fit.others, layer.length)
    return by_margin(fit, hypotheses, margins, layer.length, delta, f"ReLU networks of {len(later) + 1} layers")
