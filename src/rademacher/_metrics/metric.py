"""All that there is to know of a score of predictions."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import rarest_code

Reads = Literal["labels", "ranking", "probabilities", "numbers"]
Column = NDArray[Any]


@dataclass(frozen=True, kw_only=True)
class Metric(ABC):
    """Classes are coded 0, 1, 2, … Probabilities are those of class 1, or have a last axis of classes."""

    name: str
    words: str  # for a sentence or an axis
    other_names: tuple[str, ...] = ()
    reads: Reads
    higher_is_better: bool = True
    sign: int = 1  # −1 for scikit-learn's negated losses
    lowest: float = 0.0  # before the sign
    highest: float = 1.0
    is_binary: bool = False  # whether there must be two classes, of which 1 is the positive one
    is_symmetric: bool = False  # whether a binary score is the same for either positive class
    for_many_classes: str = "balanced_accuracy"  # scikit-learn's scorer to use in place of a binary score
    needs_variety: bool = False  # whether true values that are all equal leave it undefined
    is_mean: ClassVar[bool] = False  # of a score for each row
    is_absolute: ClassVar[bool] = False  # the size of such a mean, whatever its sign
    reads_signs: ClassVar[bool] = False  # whether only the sign of a predicted number counts

    @property
    def range(self) -> tuple[float, float]:
        return (self.lowest, self.highest) if self.sign > 0 else (-self.highest, -self.lowest)

    @property
    def has_positive_class(self) -> bool:
        """Whether it matters which class is the positive one, given a model's outputs for both."""
        return self.is_binary and not self.is_symmetric

    def suits(self, n_classes: int) -> bool:
        """A target of numbers has no classes."""
        return n_classes == 2 if self.is_binary else (self.reads == "numbers") == (n_classes == 0)

    def score(self, y: Column, prediction: Column) -> float:
        return float(self.weighted(y, prediction, np.ones((1, len(y))))[0])

    @abstractmethod
    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        """One score for each row of `weights`, or NaN where it is undefined.

        `y` and `prediction` serve every row of `weights`, or else have as many rows.
        """

    @abstractmethod
    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        """The score, and the score without each row in turn."""

    def by_row(self, y: Column, prediction: Column) -> FloatArray:
        """The jackknife's pseudo-values. Their mean is the score, and varies between samples as it does."""
        score, left_out = self.jackknife(y, prediction)
        return np.asarray(score + (len(y) - 1) * (left_out.mean() - left_out))

    def step(self, y: Column, prediction: Column) -> float:
        """How far one wrong label can move the score. It is 0 for a score that moves smoothly."""
        return 0.0

    def bias(self, y: Column, prediction: Column) -> float:
        """The jackknife's, for labels. Over many small classes the noise averages out, and biases do not."""
        if self.reads != "labels" or self.is_mean:
            return 0.0
        score, left_out = self.jackknife(y, prediction)
        return (len(y) - 1) * float(left_out.mean() - score)

    def threshold_bias(self, y: Column, prediction: Column, design_effect: float) -> float:
        """How far noise flatters a score that picks its own threshold, if so many rows vary as one."""
        return 0.0

    def rarest(self, y: Column) -> NDArray[np.bool_]:
        """The rows whose number limits what is known of the score. For labels, `step` allows for them."""
        return np.asarray(y == rarest_code(y)) if self.reads == "ranking" else np.ones(len(y), np.bool_)


def ratio(top: Any, bottom: Any, otherwise: float = math.nan) -> FloatArray:
    return np.asarray(np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), otherwise))


def totals_by_code(codes: Column, weights: FloatArray, n_codes: int) -> FloatArray:
    """For each row of `weights`, the sum of those that have each code."""
    places = codes + n_codes * np.arange(len(weights))[:, None]
    totals = np.bincount(places.ravel(), weights.ravel(), n_codes * len(weights))
    return np.asarray(totals, np.float64).reshape(-1, n_codes)
