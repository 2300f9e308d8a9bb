"""Scores that are the mean of a score for each row, or follow from a few sums over the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics.metric import Column, Metric, ratio

_NO_SPREAD = 1e-12  # of a sum of squares. Less is rounding


@dataclass(frozen=True, kw_only=True)
class Mean(Metric):
    of: Callable[[Column, Column], FloatArray]
    is_mean = True

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        return ratio(np.vecdot(weights, self.by_row(y, prediction)), weights.sum(axis=1))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        values = self.by_row(y, prediction)
        return float(values.mean()), ratio(values.sum() - values, len(y) - 1)

    def by_row(self, y: Column, prediction: Column) -> FloatArray:
        return self.sign * self.of(y, prediction)


@dataclass(frozen=True, kw_only=True)
class OfSums(Metric):
    """`formula` is given the number of rows, and then the sum of each of the `terms`."""

    terms: Callable[[Column, Column], tuple[Column, ...]]
    formula: Callable[..., FloatArray]

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        sums = (np.vecdot(weights, term) for term in self.terms(y, prediction))
        return self.sign * self.formula(weights.sum(axis=1), *sums)

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        terms = self.terms(y, prediction)
        score = self.formula(len(y), *(term.sum() for term in terms))
        left_out = self.formula(len(y) - 1, *(term.sum() - term for term in terms))
        return self.sign * float(score), self.sign * left_out


def is_right(y: Column, prediction: Column) -> FloatArray:
    return np.asarray(y == prediction, np.float64)


def absolute_error(y: Column, prediction: Column) -> FloatArray:
    return np.asarray(np.abs(y - prediction), np.float64)


def squared_error(y: Column, prediction: Column) -> FloatArray:
    return np.asarray(y - prediction, np.float64) ** 2


def log_loss(y: Column, probabilities: Column) -> FloatArray:
    """Clipped at the precision of the probabilities, as in scikit-learn."""
    if probabilities.ndim == y.ndim:
        of_truth = np.where(y == 1, probabilities, 1 - probabilities)
    else:
        of_truth = np.take_along_axis(probabilities, y[..., None], -1)[..., 0]
    least = np.finfo(of_truth.dtype if of_truth.dtype.kind == "f" else np.float64).eps
    return np.asarray(-np.log(np.clip(of_truth, least, 1 - least), dtype=np.float64))


def brier_score(y: Column, probabilities: Column) -> FloatArray:
    """With two classes it is that of the positive one, and with more the sum over all."""
    if probabilities.ndim == y.ndim:
        return squared_error(y, probabilities)
    errors = squared_error(y[..., None] == np.arange(probabilities.shape[-1]), probabilities)
    return errors[..., 1] if probabilities.shape[-1] == 2 else np.asarray(errors.sum(axis=-1))


def rmse_terms(y: Column, prediction: Column) -> tuple[Column, ...]:
    return (squared_error(y, prediction),)


def rmse(n: FloatArray, errors: FloatArray) -> FloatArray:
    return np.sqrt(ratio(np.maximum(errors, 0), n))


def r2_terms(y: Column, prediction: Column) -> tuple[Column, ...]:
    return squared_error(y, prediction), *_moments(y)


def r2(n: FloatArray, errors: FloatArray, *moments: FloatArray) -> FloatArray:
    return 1 - ratio(errors, _spread(n, *moments))


def sharpe_terms(returns: Column, forecasts: Column) -> tuple[Column, ...]:
    """Of holding one unit long or short, as the forecast's sign says."""
    profits = np.sign(forecasts) * returns
    return profits, profits != 0, *_moments(profits)


def sharpe(n: FloatArray, profit: FloatArray, n_trades: FloatArray, *moments: FloatArray) -> FloatArray:
    """Per period. Never trading scores 0."""
    deviation = np.sqrt(ratio(_spread(n, *moments), n - 1))
    return np.where(n_trades > 0, ratio(profit, n * deviation), 0.0)


@dataclass(frozen=True, kw_only=True)
class OfTrades(OfSums):
    reads_signs = True

    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        """The n − 1 of a variance counts rows, whatever the weights' scale."""
        scale = ratio(np.count_nonzero(weights, axis=1), weights.sum(axis=1))
        return super().weighted(y, prediction, weights * scale[:, None])


def _moments(values: Column) -> tuple[Column, Column]:
    """About their mean, so that little cancels in `_spread`."""
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred, centred**2


def _spread(n: FloatArray, total: FloatArray, squares: FloatArray) -> FloatArray:
    """The sum of squared deviations."""
    spread = squares - ratio(total**2, n, 0)
    return np.where(spread > _NO_SPREAD * squares, spread, 0.0)
