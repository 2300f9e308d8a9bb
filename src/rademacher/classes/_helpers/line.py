"""Points on a line, sorted once, with ties kept together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError
from rademacher._core.arrays import Matrix, as_matrix


@dataclass(frozen=True, eq=False)
class Line:
    points: Matrix
    order: NDArray[np.intp]
    ends: NDArray[np.intp]  # the last rank in each group of tied points

    @staticmethod
    def checked(x: Any, what: str) -> Matrix:
        points = as_matrix(x, "x")
        if (width := points.values.shape[1]) != 1:
            raise InputError(f"{what} need one column and x has {width}. Choose one.", code="bad_shape")
        points.require_finite()
        return points

    @classmethod
    def of(cls, x: Any, what: str) -> "Line":
        points = cls.checked(x, what)
        order = np.argsort(points.values[:, 0], kind="stable")
        ascending = points.values[order, 0]
        return cls(points, order, np.flatnonzero(np.append(ascending[:-1] != ascending[1:], True)))

    @property
    def distinct(self) -> NDArray[Any]:
        return np.asarray(self.points.values[self.order[self.ends], 0])

    def sums_below(self, weights: NDArray[Any]) -> FloatArray:
        """Each row of weights summed over the lowest 0, 1, 2, … groups."""
        sums = np.zeros((len(weights), len(self.ends) + 1))
        sums[:, 1:] = np.cumsum(weights[:, self.order], axis=1, dtype=np.float64)[:, self.ends]
        return sums
