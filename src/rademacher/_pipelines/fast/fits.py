"""A batch of fits to one table, each with its own labels, training rows and scaling."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._metrics import METRICS, Metric
from rademacher._pipelines.fast.tolerances import EXACT, Tolerance

_Value = TypeVar("_Value")
_ROUNDING = 1e-14
_LARGEST_EXACT = 1 << 10  # whole number, whose squared sum over any rows is not rounded
_MOST_PAIRS = 1 << 23
_MOST_PASSES = 50


class Unsuitable(Exception):
    """This estimator or table has to be refitted in the plain way."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


def dense_and_finite(X: Any, dtype: Any) -> NDArray[Any]:
    """A copy, in rows."""
    require(not hasattr(X, "toarray"))
    try:
        with np.errstate(over="ignore"):
            table = np.array(X, dtype, order="C")
    except (TypeError, ValueError):
        raise Unsuitable from None
    require(table.ndim == 2 and table.size and np.isfinite(table).all())
    return table


@dataclass(frozen=True, eq=False, kw_only=True)
class Fits:
    """Each array has one leading entry a fit, or one for all.

    A fit's features are (`values` − `centre`)·`scale`. They are seldom written out, since a sum over a fit's
    rows is a product with its row of `train`.
    """

    values: FloatArray  # by fit, row and column
    centre: FloatArray  # by fit and column
    scale: FloatArray
    origin: FloatArray  # what was taken off each column. scikit-learn works with it on, and rounds accordingly
    rows: Codes  # each row's place in the user's table
    metric: Metric = METRICS["accuracy"]  # that the outputs are for. It comes with the labels
    train: FloatArray  # 1 for a row that it is fitted to, and otherwise 0
    test: Codes  # the rows that it predicts
    labels: NDArray[Any]  # of every row: numbers, or the codes of classes
    n_classes: int  # 0 for numbers
    row_weights: FloatArray  # the user's, which only the last step sees
    is_single: bool = False  # whether scikit-learn may work out an F statistic in float32
    failed: NDArray[np.bool_] | bool = False  # only a plain fit can say what happens
    # For folds that never change: what does not depend on the labels, and the learner's `of_fold`.
    kept: dict[str, Any] | None = field(default=None, repr=False)
    given: Any = None
    of_values: dict[str, Any] = field(default_factory=dict, repr=False)  # kept while `values` stay the same

    @property
    def weights(self) -> FloatArray:
        return self.train * self.row_weights

    def changed(self, **features: Any) -> "Fits":
        of_values = {} if "values" in features else self.of_values
        return replace(self, kept=None, given=None, of_values=of_values, **features)

    def with_table(self, table: FloatArray) -> "Fits":
        """Measured from its medians, a column that is constant in a fit has a variance of exactly 0."""
        return self.changed(**centred_table(table))

    def once(self, name: str, work: Callable[[], _Value]) -> _Value:
        """`work` must not depend on the labels."""
        if self.kept is None:
            return work()
        if name not in self.kept:
            self.kept[name] = work()
        found: _Value = self.kept[name]
        return found

    def indicators(self) -> FloatArray:
        """By fit, class and row."""
        return np.asarray(self.labels[:, None] == np.arange(self.n_classes)[:, None], np.float64)

    def moments(self, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The mean and variance of `values`, for `weights` by fit, set and row."""
        total = np.maximum(weights.sum(axis=2, keepdims=True), np.finfo(np.float64).tiny)
        if "squares" not in self.of_values:
            self.of_values["squares"] = self.values**2
        mean, square = (_product(weights / total, each) for each in (self.values, self.of_values["squares"]))
        variance = square - mean**2
        variance[variance <= _ROUNDING * square] = 0
        return mean, variance

    def training_moments(self) -> tuple[FloatArray, FloatArray]:
        """By fit and column. One step's serve the next."""
        if self.of_values.get("train") is not self.train:
            mean, variance = self.moments(self.train[:, None])
            self.of_values.update(train=self.train, moments=(mean[:, 0], variance[:, 0]))
        found: tuple[FloatArray, FloatArray] = self.of_values["moments"]
        return found

    def unsafe_constants(self) -> NDArray[np.bool_]:
        """By fit. Unless a constant column is a whole number, its sums round, and seem to vary by class."""
        mean, variance = self.training_moments()
        if variance.all():
            return np.zeros(1, np.bool_)
        value = self.origin + np.where(abs(mean - np.rint(mean)) < _ROUNDING, np.rint(mean), mean)
        is_whole = (value == np.rint(value)) & (abs(value) < _LARGEST_EXACT)
        return np.asarray(((variance == 0) & ~is_whole).any(axis=1))

    def centred(self, weights: FloatArray) -> "Fits":
        return replace(
            self, centre=_product(weights[:, None], self.values)[:, 0] / weights.sum(axis=1)[:, None]
        )

    def sums(self, weights: FloatArray) -> FloatArray:
        """Of the features, for `weights` by fit, set and row."""
        total = weights.sum(axis=2, keepdims=True)
        return np.asarray((_product(weights, self.values) - total * self.centre[:, None]) * self.scale[:, None])

    def gram(self, weights: FloatArray) -> FloatArray:
        """Σ weight·feature·featureᵀ."""
        total = weights.sum(axis=1)[:, None, None]
        shift = _product(weights[:, None], self.values) - total / 2 * self.centre[:, None]
        crossed = self.centre[:, :, None] * shift
        raw = self._products(weights)
        return np.asarray((raw - (crossed + crossed.mT)) * (self.scale[:, :, None] * self.scale[:, None]))

    def _products(self, weights: FloatArray) -> FloatArray:
        n_tables, n, width = self.values.shape
        if n_tables > 1 or self.kept is not None or n * width**2 > _MOST_PAIRS:
            return (self.values.mT * weights[:, None]) @ self.values
        # With every pair of columns multiplied out once, all the fits take one product.
        if "pairs" not in self.of_values:
            (first, second), places = np.triu_indices(width), np.zeros((width, width), np.intp)
            places[first, second] = places[second, first] = np.arange(len(first))
            self.of_values["pairs"] = self.values[0][:, first] * self.values[0][:, second], places
        pairs, places = self.of_values["pairs"]
        return np.asarray(np.take(weights @ pairs, places, axis=1))

    def projected(self, coefficients: FloatArray) -> FloatArray:
        """Every row's features times `coefficients`, which are by fit, set and column."""
        scaled = coefficients * self.scale[:, None]
        return np.asarray(_product(scaled, self.values.mT) - np.vecdot(scaled, self.centre[:, None])[..., None])

    def features(self, rows: Codes | None = None) -> FloatArray:
        n_fits = max(len(self.values), len(self.centre), len(self.scale))
        if rows is None:
            features = np.broadcast_to(self.values, (n_fits, *self.values.shape[1:])).copy()
        else:
            tables = np.arange(len(self.values))[:, None] * self.values.shape[1]
            places = np.broadcast_to(tables + rows, (max(n_fits, len(rows)), rows.shape[1]))
            features = np.take(self.values.reshape(-1, self.values.shape[2]), places, axis=0)
        features -= self.centre[:, None]
        features *= self.scale[:, None]
        return features

    def linear(self, coefficients: FloatArray, intercepts: FloatArray, rounding: Any = 0.0) -> "Outputs":
        """Row by row, and not as one product, so that equal rows get equal outputs."""
        test = self.features(self.test)
        return Outputs(np.vecdot(test[:, None], coefficients[:, :, None]) + intercepts, rounding, test)


class Outputs(NamedTuple):
    # By fit, class and test row. With numbers or two classes there is one set: a prediction, or a margin.
    values: FloatArray
    rounding: FloatArray | float = 0.0  # by fit and test row. A closer call than this is left to a plain fit
    features: FloatArray | None = None  # of the test rows, to tell repeated rows from close calls
    failed: NDArray[np.bool_] | bool = False
    order: FloatArray | None = None  # by fit and test row: what ROC AUC ranks, if not the margin
    choice: Codes | int = 0  # of a search, for each fit

    @classmethod
    def of_one(cls, values: Any) -> "Outputs":
        """From one fit's values, by test row and perhaps by class."""
        return cls(np.asarray(values, np.float64).reshape(len(values), -1).T[None])

    @property
    def ranked(self) -> FloatArray:
        return self.values[:, 0] if self.order is None else self.order


@dataclass(frozen=True)
class Batched:
    """A learner, or a whole pipeline."""

    fit: Callable[[Fits], Outputs]
    tolerance: Tolerance = EXACT
    # If it needs no features on fixed folds: what it keeps of a fold's training and test rows.
    of_fold: Callable[[Any, Any], Any] | None = None
    # If it sees only distances and angles between rows: whether it has an intercept.
    centres: bool | None = None
    table: FloatArray | None = None  # the values to start from, if not the plain numbers of X
    width: int | None = None  # the most columns that it ever writes out for each fit
    searches: bool = False  # whether it splits its training rows again


def centred_table(table: FloatArray) -> dict[str, Any]:
    median = np.nan_to_num(np.nanmedian(table, axis=0) if np.isnan(table).any() else np.median(table, axis=0))
    origin = median[None]
    return {
        "values": (table - median)[None],
        "centre": -origin,
        "scale": np.ones(origin.shape),
        "origin": origin,
    }


def least(values: FloatArray, k: int) -> tuple[Codes, FloatArray]:
    """The places of each row's k least values, which it may overwrite, and how far off the next one is."""
    places, rows = np.empty((k, len(values)), np.intp), np.arange(len(values))
    if k > _MOST_PASSES:
        order = np.argpartition(values, (k - 1, k), axis=1)
        return order[:, :k], values[rows, order[:, k]] - values[rows, order[:, k - 1]]
    for found in places[:-1]:  # a few passes beat a partial sort
        values[rows, values.argmin(axis=1, out=found)] = np.inf
    last = rows, values.argmin(axis=1, out=places[-1])
    kth, values[last] = values[last], np.inf
    return places.T, values[rows, values.argmin(axis=1)] - kth


def _product(weights: FloatArray, values: FloatArray) -> FloatArray:
    if len(values) > 1:
        return weights @ values
    return np.asarray(weights.reshape(-1, weights.shape[2]) @ values[0]).reshape(*weights.shape[:2], -1)
