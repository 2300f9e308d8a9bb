"""The order in which a line, turning about each point of the plane, meets the others. It is exact."""

from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher.classes._kernels.layout import CLEAR

_STEEPEST = 1e300
_ROUNDING = 1e-15  # two slopes, each of two subtractions and a division


class Sweep:
    """`points` are distinct, and sorted by x and then y."""

    def __init__(self, points: FloatArray) -> None:
        self._x, self._y = np.ascontiguousarray(points.T)

    def steps(self, pivot: int) -> NDArray[np.uint16]:
        """Half a turn from the vertical, which starts with the points up to `pivot` on the inside.

        Of K points, step j brings point j inside and step K + j takes it out.
        """
        count = len(self._x)
        others = np.delete(np.arange(count), pivot)
        across, up = self._x[others] - self._x[pivot], self._y[others] - self._y[pivot]
        with np.errstate(over="ignore", under="ignore"):
            slopes = np.divide(up, across, out=np.full(count - 1, np.inf), where=across != 0)
        slopes = slopes.clip(-_STEEPEST, _STEEPEST)
        order = np.argsort(slopes)
        others, slopes = others[order], slopes[order]
        clear = np.ones(count - 1, np.bool_)
        clear[:-1] = np.diff(slopes) > _ROUNDING * np.abs(slopes[1:]) + 1 / _STEEPEST
        if len(doubtful := np.flatnonzero(~(clear & np.roll(clear, 1)))):
            keys = self._exact_slopes(pivot, others[doubtful])
            order = np.argsort(keys, kind="stable")
            others[doubtful], keys = others[doubtful][order], keys[order]
            clear[doubtful[:-1]] = keys[:-1] != keys[1:]
        return np.asarray(others + count * (others < pivot) + CLEAR * clear, np.uint16)

    def is_one_line(self) -> bool:
        count = len(self._x)
        # Three points nearly always settle it, and spare a long table the exact arithmetic.
        if count > 3 and not Sweep(np.column_stack([self._x, self._y])[[0, count // 2, -1]]).is_one_line():
            return False
        return len(np.unique(self._exact_slopes(0, np.arange(1, count)))) <= 1

    def _exact_slopes(self, pivot: int, others: NDArray[np.intp]) -> NDArray[Any]:
        """Whole numbers that are equal, and in order, just as the slopes are."""
        x, y = self._whole_numbers
        across, up = x[others] - x[pivot], y[others] - y[pivot]
        # Unequal fractions with denominators below 2^b differ by more than 2^(−2b).
        scale = 1 << 2 * int(x[-1] - x[0]).bit_length()
        vertical = across == 0
        if (self._height + 1) * scale >= 2**62:
            across, up = across.astype(object), up.astype(object)
        across[vertical], up[vertical] = 1, self._height + 1
        return np.asarray(up * scale // across)

    @cached_property
    def _height(self) -> int:
        y = self._whole_numbers[1]
        return int(y.max() - y.min())

    @cached_property
    def _whole_numbers(self) -> NDArray[Any]:
        """Each coordinate times a power of two, which keeps the order of the slopes."""
        rows = []
        for values in (self._x, self._y):
            fractions = [Fraction(value) for value in values.tolist()]
            denominator = max(fraction.denominator for fraction in fractions)
            rows.append([int(fraction * denominator) for fraction in fractions])
        whole = np.array(rows, dtype=object)
        return whole.astype(np.int64) if np.abs(whole).max() < 2**60 else whole
