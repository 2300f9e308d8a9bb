"""The weight that each of a forest's trees gives each row."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import _forest
from sklearn.utils.class_weight import compute_sample_weight

from rademacher._core import FloatArray
from rademacher._pipelines.fast.fits import require
from rademacher._pipelines.fast.trees import release, streams

Counts = NDArray[np.int64]


def weigher(model: Any, y: Any, given: FloatArray | None) -> Callable[[Counts], Counts]:
    """From trees' seeds to their weights, by tree and row. Sums of fractions would round, so all are whole."""
    weights, n = given, len(y)
    if class_weight := getattr(model, "class_weight", None):
        require(class_weight != "balanced_subsample" and (given is None or class_weight != "balanced"))
        weights = compute_sample_weight(class_weight, y) * (1 if given is None else given)
    if not getattr(model, "bootstrap", False):
        require(not (getattr(model, "max_samples", None) or getattr(model, "oob_score", None)))  # errors
        return lambda seeds: np.tile(_whole(weights, n), (len(seeds), 1))
    if not release.installed().draws_by_weight:
        size = _forest._get_n_samples_bootstrap(n, model.max_samples)
        return lambda seeds: _counted(n, size, None, seeds) * _whole(weights, n)
    return partial(_counted, n, _forest._get_n_samples_bootstrap(n, model.max_samples, weights), weights)


def _whole(weights: FloatArray | None, n: int) -> Counts:
    if weights is None:
        return np.ones(n, np.int64)
    require((weights == np.rint(weights)).all() and 0 <= weights.min() <= weights.max() < 1 << 24)
    return weights.astype(np.int64)


def _counted(n: int, size: int, chances: FloatArray | None, seeds: Counts) -> Counts:
    if chances is None:
        return streams.tallies(seeds, n, size)
    require(chances.min() >= 0 and 0 < chances.sum() < np.inf)
    cumulative = np.cumsum(chances / chances.sum())
    drawn = np.searchsorted(cumulative / cumulative[-1], streams.fractions(seeds, size), side="right")
    drawn += n * np.arange(len(seeds))[:, None]
    return np.bincount(drawn.ravel(), minlength=n * len(seeds)).reshape(-1, n)
