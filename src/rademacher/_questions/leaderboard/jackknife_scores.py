"""A built-in score that is no plain mean, as the mean of its rows' pseudo-values."""

from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics import Metric
from rademacher._metrics.metric import Column
from rademacher._questions.leaderboard.predictions import Predictions
from rademacher._questions.leaderboard.scores import Part, known_from, summed, with_steps
from rademacher._questions.leaderboard.units import Units


def jackknife_parts(metric: Metric, predictions: Predictions, values: FloatArray, units: Units) -> list[Part]:
    parts = []
    for at, (present, scores) in enumerate(summed(list(predictions.columns), values, units, "jackknife")):
        rows, _, own = units.of(at)
        y, columns = predictions.y[rows], [column[rows] for column in predictions.columns.values()]
        steps, bias = (np.array([of(y, column) for column in columns]) for of in (metric.step, metric.bias))
        scores = with_steps(scores, steps, values[:, rows] / scores.scale, own)
        scores = replace(scores, dof=known_from(metric.rarest(y), own), bias=bias / scores.scale)
        if metric.reads == "ranking":
            reaches = np.full(len(columns), 1 / (scores.dof + 1) / scores.scale)
            scores = replace(scores, reaches=reaches, places=np.array([_places(column) for column in columns]))
        parts.append((present, scores))
    return parts


def _places(column: Column) -> FloatArray:
    """Rows that tie share their mean place."""
    _, levels, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[levels] / len(column))
