"""A grid search: each fit scores every candidate on folds of its own training rows, and takes the best."""

from typing import Any

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics import Metric
from rademacher._pipelines.fast import scoring, splits
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs, require
from rademacher._pipelines.fast.tolerances import EXACT

_ROUNDING = 1e-12  # of a mean score


def candidates_of(search: Any) -> list[Any]:
    from sklearn.base import clone
    from sklearn.model_selection import ParameterGrid

    grid = ParameterGrid(search.param_grid)
    return [clone(search.estimator).set_params(**clone(settings, safe=False)) for settings in grid]


def best_of(candidates: list[Batched], splitter: Any, score: str, fits: Fits) -> Outputs:
    metric = scoring.batched_metric(score, fits.n_classes)
    require(metric and (fits.row_weights == 1).all())
    assert metric
    fits, parts = fits.changed(), list[list[scoring.Predicted]]([[] for _ in candidates])
    for split in _inner_splits(splitter, fits):
        inner = fits.changed(train=split.train, test=split.test, metric=metric)
        for own, candidate in zip(parts, candidates, strict=True):
            own.append(scoring.predicted(candidate, inner, split.counts))
    scored = np.array([scoring.score(own, metric) for own in parts])
    # An accuracy is worked out here as it is in scikit-learn, so rounding breaks its ties in the same way.
    if score != "accuracy" and all(candidate.tolerance == EXACT for candidate in candidates):
        _settle_ties(scored, parts, metric)
    best, failed = np.nan_to_num(scored).argmax(axis=0), np.isnan(scored).any(axis=0)
    values, order, rounding = np.zeros((1, 1, 1)), np.zeros((1, 1)), np.zeros((1, 1))
    for at in np.unique(best):
        found, is_best = scoring.settled(candidates[at], fits), (best == at)[:, None]
        values = np.where(is_best[..., None], found.values, values)
        order = np.where(is_best, found.ranked, order)
        rounding = np.where(is_best, found.rounding, rounding)
        failed |= is_best[:, 0] & found.failed
    return Outputs(values, rounding, failed=failed, order=order, choice=best)


def _settle_ties(scored: FloatArray, parts: list[list[scoring.Predicted]], metric: Metric) -> None:
    """Between best candidates that predict otherwise, only scikit-learn's own arithmetic can choose."""
    from sklearn import metrics

    # Predicted numbers differ from a plain fit's by rounding, so no arithmetic on them would do.
    function = None if metric.reads == "numbers" else getattr(metrics, f"{metric.name}_score", None)
    is_near = scored >= scored.max(axis=0) - _ROUNDING * abs(scored).max(axis=0)
    for fit in np.flatnonzero(is_near.sum(axis=0) > 1).tolist():
        tied = np.flatnonzero(is_near[:, fit])
        folds = [[_as_scored(part, fit, metric) for part in parts[at]] for at in tied]
        outputs = np.array([np.concatenate([found for _, found in own]) for own in folds])
        if (outputs != outputs[0]).any():
            scored[tied, fit] = [
                np.mean([function(*fold) for fold in own]) if function else np.nan for own in folds
            ]


def _as_scored(part: scoring.Predicted, fit: int, metric: Metric) -> tuple[Any, Any]:
    """One fit's labels, and as much of its outputs as the score sees."""
    truth, outputs = (each[fit, part.weights[fit] > 0] for each in (part.truth, part.outputs))
    return truth, np.unique(outputs, return_inverse=True)[1] if metric.reads == "ranking" else outputs


def _inner_splits(splitter: Any, fits: Fits) -> list[splits.Split]:
    among = np.broadcast_to(fits.train > 0, fits.labels.shape)
    if splits.is_in_order(splitter):
        return list(splits.in_order(splitter, among, fits.labels, fits.n_classes))
    folds = [
        [(rows[train], rows[test]) for train, test in splitter.split(rows, labels[rows])]
        for rows, labels in zip(map(np.flatnonzero, among), fits.labels, strict=True)
    ]
    return list(splits.listed(folds, among.shape[1]))
