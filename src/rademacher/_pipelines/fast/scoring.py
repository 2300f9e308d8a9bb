"""The scores of a batch of fits. NaN hands a draw back to a plain fit."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._metrics import Metric, by_own_name
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs


class Predicted(NamedTuple):
    """One row a fit and, in the last axis, one column a test row."""

    truth: NDArray[Any]
    outputs: NDArray[Any]  # classes or numbers, or margins for a score of their order
    weights: FloatArray
    values: FloatArray  # from which the outputs follow
    rounding: FloatArray
    rows: Codes  # of the user's table, or -1 where a fit has fewer to test than another
    failed: NDArray[np.bool_]
    choice: Codes  # of a search
    n_classes: int

    def only(self, at: int) -> "Predicted":
        fit, is_row = slice(at, at + 1), self.rows[at] >= 0
        by_row: list[Any] = [each[fit][..., is_row] for each in self[:6]]
        return Predicted._make([*by_row, self.failed[fit], self.choice[fit], self.n_classes])


def batched_metric(name: str, n_classes: int) -> Metric | None:
    """The score of this name, if it needs no more than a batch of fits gives: classes, margins or numbers."""
    metric = by_own_name(name)
    if metric is None or metric.reads == "probabilities" or metric.has_positive_class:
        return None
    return metric if metric.suits(n_classes) else None


def settled(model: Batched, fits: Fits) -> Outputs:
    """Its outputs, failed wherever rounding could change the score."""
    found = model.fit(fits)
    failed = np.asarray(~np.isfinite(found.values).all(axis=(1, 2)) | found.failed)
    if np.any(found.rounding) and not model.searches:  # a search has settled each candidate's
        failed |= _has_close_call(found, fits.metric, fits.n_classes)
    return found._replace(failed=failed)


def predicted(model: Batched, fits: Fits, counts: NDArray[np.bool_] | bool = True) -> Predicted:
    found, truth = settled(model, fits), np.take_along_axis(fits.labels, fits.test, axis=1)
    failed, has_weight = np.asarray(found.failed), fits.weights > 0
    for code in range(fits.n_classes):
        failed |= ~((fits.labels == code) & has_weight).any(axis=1)
    return Predicted(
        truth,
        as_scored(found, fits.metric, fits.n_classes),
        np.broadcast_to(fits.row_weights[fits.test] * counts, truth.shape),
        found.values,
        np.broadcast_to(found.rounding, truth.shape),
        np.broadcast_to(np.where(counts, fits.rows[fits.test], -1), truth.shape),
        failed,
        np.broadcast_to(found.choice, len(truth)),
        fits.n_classes,
    )


def as_scored(found: Outputs, metric: Metric, n_classes: int) -> NDArray[Any]:
    if metric.reads == "ranking":
        return found.ranked
    if n_classes > 2:
        return np.asarray(found.values.argmax(axis=1))
    return (found.values[:, 0] > 0) * 1 if n_classes else found.values[:, 0]


def score(parts: list[Predicted], metric: Metric, *, pooled: bool = False, skips: bool = False) -> FloatArray:
    """The mean over the folds, or the score of them all together. It `skips` folds with one class to rank."""
    ranks = metric.reads == "ranking"
    columns = (
        [[np.hstack(each) for each in zip(*(part[:3] for part in parts), strict=True)]] if pooled else parts
    )
    # One row a fit, so that it is added up as a search does.
    found = np.stack(
        [metric.weighted(truth, outputs, weights) for truth, outputs, weights, *_ in columns], axis=1
    )
    mean = np.nanmean(found, axis=1) if skips and ranks else found.mean(axis=1)
    failed = np.any([part.failed for part in parts], axis=0)
    if pooled and ranks:
        failed |= _has_close_call_between(parts)
    return np.where(failed, np.nan, mean)


def _has_close_call_between(parts: list[Predicted]) -> NDArray[np.bool_]:
    """Whether rounding could decide the order of two folds' rows."""
    values = np.hstack([part.values[:, 0] for part in parts])
    order = np.argsort(values, axis=1)
    folds = np.repeat(np.arange(len(parts)), [part.values.shape[2] for part in parts])[order]
    rounding = np.take_along_axis(np.hstack([part.rounding for part in parts]), order[:, 1:], axis=1)
    is_close = np.diff(np.take_along_axis(values, order, axis=1), axis=1) < rounding
    return np.asarray((is_close & (np.diff(folds, axis=1) != 0)).any(axis=1))


def _has_close_call(found: Outputs, metric: Metric, n_classes: int) -> NDArray[np.bool_]:
    values, rounding = found.values, np.broadcast_to(found.rounding, found.values[:, 0].shape)
    if n_classes > 2:
        return np.asarray((np.diff(np.sort(values, axis=1)[:, -2:], axis=1)[:, 0] < rounding).any(axis=1))
    if metric.reads != "ranking":
        return np.asarray((abs(values[:, 0]) < rounding).any(axis=1) & (n_classes > 0 or metric.reads_signs))
    order = np.argsort(values[:, 0], axis=1)
    gaps = np.diff(np.take_along_axis(values[:, 0], order, axis=1), axis=1)
    if not gaps.all():  # repeated rows tie
        rows = found.features
        marks = values[:, 0] if rows is None else np.vecdot(rows, np.sin(1 + np.arange(rows.shape[2])))
        gaps[np.diff(np.take_along_axis(marks, order, axis=1), axis=1) == 0] = np.inf
    return np.asarray((gaps < np.take_along_axis(rounding, order[:, 1:], axis=1)).any(axis=1))
