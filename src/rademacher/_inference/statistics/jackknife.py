"""A built-in score of predictions, as the mean of its rows' pseudo-values.

A score of classes has no more degrees of freedom than its rarest class has rows. Its interval is widened by the
jackknife's estimate of its bias, which matters for macro F1 on many small classes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rademacher._core import FloatArray, fault, option
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, of_rows, stratified, with_steps
from rademacher._metrics import Metric
from rademacher._metrics.metric import Column


class Jackknife:
    def __init__(self, metric: Metric, y: Column, predictions: Sequence[Column], strata: Codes) -> None:
        if metric.is_absolute and strata.any():
            problem = f"cannot go with {metric.name}, as each benchmark's noise would count as error"
            advice = ". Leave it out, or give a score such as " + option("scoring", "brier_score")
            raise fault(option("benchmarks"), problem + advice, "conflicting_options")
        self._metric, self._y, self._predictions = metric, y, predictions
        self.influence = np.empty((len(predictions), len(y)))
        for stratum in range(strata.max() + 1):
            rows = np.flatnonzero(strata == stratum)
            for at, column in enumerate(predictions):
                self.influence[at, rows] = metric.by_row(y[rows], column[rows])

    def estimate(self, design: Design) -> Estimates:
        metric, scale = self._metric, float(np.abs(self.influence).max()) or 1.0

        def of_stratum(rows: Codes, own: Design) -> Estimates:
            y, columns = self._y[rows], [column[rows] for column in self._predictions]
            influence = self.influence[:, rows] / scale
            design_effect = own.failure_share(influence) * len(rows)
            steps, bias = (np.array([of(y, column) for column in columns]) for of in (metric.step, metric.bias))
            threshold_bias = np.array([metric.threshold_bias(y, column, design_effect) for column in columns])
            found = replace(
                of_rows(influence.copy(), own, scale=scale),
                dof=own.dof_of(metric.rarest(y)),
                bias=(bias + threshold_bias) / scale,
                threshold_bias=threshold_bias / scale,
                is_absolute=metric.is_absolute,
            )
            found = with_steps(found, steps, influence, own)
            if metric.reads != "ranking":
                return found
            # A failure is one row of the rarer class, ranked badly.
            failure_size = (metric.highest - metric.lowest) / (found.dof + 1) / scale
            ranks = np.array([midranks(column) for column in columns])
            return replace(found, failure_sizes=failure_size, row_ranks=ranks)

        return stratified(design, of_stratum)


def midranks(column: Column) -> FloatArray:
    """From 0 to 1. Rows that tie share their mean rank."""
    _, levels, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[levels] / len(column))
