"""Nearest neighbours with equal votes."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs, least, require

_ROUNDING = 1e-14  # of a squared distance, as a share of the rows' squared lengths
_TILE_CELLS = 1 << 17
# Pairs of rows in a fit, beyond which scikit-learn is faster: with its trees, and for each neighbour without.
_MOST_PAIRS_IF_NARROW, _MOST_PASSED_OVER, _WIDEST_TREE = 1 << 21, 1 << 24, 15


def batched(model: Any) -> Batched:
    return Batched(partial(_fit, model), of_fold=partial(_graph, model))


def plain(fitted: Any, X: Any) -> Outputs:
    if not hasattr(fitted, "classes_"):
        return Outputs.of_one(fitted.predict(X))
    shares = fitted.predict_proba(X)
    return Outputs.of_one(np.diff(shares) if shares.shape[1] == 2 else shares)


def _graph(model: Any, train: Any, test: Any) -> Any:
    from sklearn.base import clone

    return clone(model).fit(train, np.zeros(np.shape(train)[0])).kneighbors_graph(test)


def _fit(model: Any, fits: Fits) -> Outputs:
    targets = fits.indicators() if fits.n_classes else fits.labels[:, None]
    require((fits.row_weights == 1).all())
    failed = np.zeros(len(targets), np.bool_)
    if (graph := fits.given) is not None:
        of_train = targets.reshape(-1, targets.shape[2])[:, : graph.shape[1]]
        votes = (graph @ of_train.T).T.reshape(*targets.shape[:2], -1)
    else:
        (n, width), n_test = fits.values.shape[1:], fits.test.shape[1]
        require((model.metric, model.p) in (("minkowski", 2), ("euclidean", 2)) and not model.metric_params)
        require(width > _WIDEST_TREE or n * n_test <= _MOST_PAIRS_IF_NARROW)
        require(model.n_neighbors < min(fits.train.sum(axis=1).min(), _MOST_PASSED_OVER / (n * n_test)))
        votes, failed = _votes(fits, targets, model.n_neighbors)
    values = (np.diff(votes, axis=1) if fits.n_classes == 2 else votes) / model.n_neighbors
    # Counts of votes are exact, and the sign of a mean may not be.
    rounding = 0.0 if fits.n_classes else _ROUNDING * abs(targets).max(axis=2)
    return Outputs(values, rounding, failed=failed)


def _votes(fits: Fits, targets: FloatArray, k: int) -> tuple[FloatArray, NDArray[np.bool_]]:
    """And which fits have a tie for the last neighbour. scikit-learn's choice then depends on its search."""
    (n, width), n_test = fits.values.shape[1:], fits.test.shape[1]
    votes, step = np.empty((*targets.shape[:2], n_test)), max(1, _TILE_CELLS // n)
    leads, longest = np.empty((len(targets), n_test)), np.empty(len(targets))
    # With these last entries a product is a squared distance, less the test row's own squared length.
    known, asked = np.empty((n, width + 1)), np.ones((n_test, width + 1))
    for at, own in enumerate(targets):
        values, scale, train, test = (
            each[at % len(each)] for each in (fits.values, fits.scale, fits.train, fits.test)
        )
        if at < len(fits.values):
            known[:, :-1], squares = values, values**2
        known[:, -1], asked[:, :-1] = squares @ scale**2, values[test] * (-2 * scale**2)
        rows, longest[at] = np.flatnonzero(train), known[:, -1].max()
        trained = known.take(rows, axis=0).T
        for top in range(0, n_test, step):
            nearest, leads[at, top : top + step] = least(asked[top : top + step] @ trained, k)
            votes[at, :, top : top + step] = own.take(rows[nearest.T], axis=1).sum(axis=1)
    offsets = (((abs(fits.centre) + abs(fits.origin)) * fits.scale) ** 2).sum(axis=1)
    return votes, ~(leads.min(axis=1) > _ROUNDING * (longest + offsets))
