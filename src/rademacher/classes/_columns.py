"""What `Finite` needs from the matrix it has packed."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, FloatArray, Sup

_BLOCK_CELLS = 1 << 18


class Columns(Sup, ABC):
    kind = "exact"
    width: int

    @abstractmethod
    def cells(self, rows: NDArray[np.intp], columns: slice) -> FloatArray:
        """A copy of part of the matrix."""

    def plain_winners(self, draws: Draws) -> tuple[NDArray[np.intp], FloatArray]:
        """Each draw's first best column and its score, by a plain product in blocks."""
        count = len(draws.values)
        across = min(self.width, max(1, _BLOCK_CELLS // max(count, min(self.n, 512))))
        down = max(1, _BLOCK_CELLS // max(across, count))
        winners, best = np.zeros(count, np.intp), np.full(count, -np.inf)
        for left in range(0, self.width, across):
            sums: Any = 0.0
            for top in range(0, self.n, down):
                block = self.cells(np.arange(top, min(top + down, self.n)), slice(left, left + across))
                sums = sums + draws.values[:, top : top + down].astype(np.float64) @ block
            tops = sums.max(axis=1)
            winners = np.where(tops > best, left + sums.argmax(axis=1), winners)
            best = np.maximum(best, tops)
        return winners, best / self.n
