"""What `Finite` needs from the matrix it has packed."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, FloatArray, InputError, Sup
from rademacher._core.arrays import Matrix
from rademacher.classes._helpers.products import product


def is_always_exact(n: int, width: int) -> bool:
    return n <= 20 and width <= 10_000


def require_squarable(size: float, what: str) -> None:
    """Squares that overflow, or underflow to zero, would give a false upper limit."""
    if size > 1e100 or 0 < size < 1e-100:
        raise InputError(
            f"The matrix's {what} is {size:.3g}, outside 1e-100 to 1e100. "
            "Rescale it: the complexity scales by the same factor.",
            code="bad_value",
        )


def require_float_range(matrix: Matrix, low: float, high: float) -> None:
    size = max(abs(low), abs(high))
    require_squarable(size, "largest value in size")
    if matrix.values.dtype.kind in "iu" and size >= 2**53:
        raise InputError(
            "The matrix has integers too large for floating point to tell apart (2^53 or more). "
            "Subtract its first column from every column: the complexity stays the same.",
            code="bad_value",
        )


class Columns(Sup, ABC):
    kind = "exact"
    width: int

    @abstractmethod
    def cells(self, rows: NDArray[np.intp], columns: slice) -> FloatArray:
        """A copy of part of the matrix."""

    def plain_winners(self, draws: Draws) -> tuple[NDArray[np.intp], FloatArray]:
        """Each draw's first best column and its score, by a plain product in blocks."""
        count, across, down = len(draws.values), 512, 512
        winners, best = np.zeros(count, np.intp), np.full(count, -np.inf)
        for left in range(0, self.width, across):
            sums: Any = 0.0
            for top in range(0, self.n, down):
                block = self.cells(np.arange(top, min(top + down, self.n)), slice(left, left + across))
                sums = sums + product(draws.values[:, top : top + down], block)
            tops = sums.max(axis=1)
            winners = np.where(tops > best, left + sums.argmax(axis=1), winners)
            best = np.maximum(best, tops)
        return winners, best / self.n
