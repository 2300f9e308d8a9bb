"""Calibration in the large: how far the mean probability lies from the share of positive rows."""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics.metric import Column, Metric, ratio


@dataclass(frozen=True, kw_only=True)
class CalibrationInTheLarge(Metric):
    is_absolute = True

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        return self.sign * np.abs(ratio(np.vecdot(weights, _excess(y, prediction)), weights.sum(axis=1)))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        excess = _excess(y, prediction)
        left_out = ratio(excess.sum() - excess, len(y) - 1)
        return self.sign * abs(float(excess.mean())), self.sign * np.abs(left_out)

    def by_row(self, y: Column, prediction: Column) -> FloatArray:
        """Those of the signed mean. Near zero, the absolute value's own would hide its noise."""
        excess = _excess(y, prediction)
        return excess * (self.sign if excess.sum() >= 0 else -self.sign)

    def step(self, y: Column, prediction: Column) -> float:
        return 1 / len(y)


def _excess(y: Column, probabilities: Column) -> FloatArray:
    of_positive = probabilities if probabilities.ndim == y.ndim else probabilities[..., 1]
    return np.asarray(of_positive, np.float64) - y
