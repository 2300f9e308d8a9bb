"""Multilayer perceptrons of ReLU units."""

import math

import numpy as np

from rademacher._core import Sup
from rademacher._questions.assess.certificates import preprocessing
from rademacher._questions.assess.certificates.fit import Fit, NoCertificate, dense
from rademacher._questions.assess.certificates.routes import Route, by_margin, counting_routes
from rademacher._questions.bound.result import Bound
from rademacher.classes import Linear, TwoLayer
from rademacher.theory._counts import log_choices, log_linear_rules


def of_network(fit: Fit) -> list[Route]:
    if fit.model.activation != "relu":
        raise NoCertificate("a network's class is known only for ReLU units")
    preprocessing.require(fit, preprocessing.is_affine)
    width, n_units = fit.X.shape[1], len(fit.model.intercepts_[0])
    routes: list[Route] = []

    def log_count(n: int) -> float:
        """Once it is settled which units are on for which rows, the output is linear in the weights."""
        switches = n_units * log_choices(n, width + 1)
        return switches + log_linear_rules(n_units * (width + 1) + 1, n, fit.n_classes)

    if len(fit.model.coefs_) == 2:
        routes += counting_routes(fit, f"networks with one layer of {n_units:,} ReLU units", log_count)
    if fit.has_reference:
        routes.append(lambda delta: _with_margin(fit, delta))
    if not routes:
        raise NoCertificate("a deep network's class takes at least 20 rows")
    return routes


def _with_margin(fit: Fit, delta: float) -> Bound:
    """ReLU lets each unit hand its size on to the next layer. A bias is a weight on a constant feature.

    A first-layer unit's size is the length of its weights, and a later unit's is Σ |weight|·size over its
    inputs. Divided by the output's size, the network lies in nested `TwoLayer` classes of radius 1.
    """
    (first, *later), (first_biases, *later_biases) = fit.model.coefs_, fit.model.intercepts_
    layer = preprocessing.Coordinates.of(
        fit, dense(first), dense(first_biases), standardised=preprocessing.scales(fit)
    )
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
