"""What half-planes and trees share: a kernel with draws across its lanes, and a list when rows are few."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, ExactMean, FloatArray, Sup
from rademacher._core.contracts import SMALL_JOB
from rademacher.classes._finite import Finite
from rademacher.classes._kernels.layout import LANES

_MOST_ROWS_TO_LIST = 45  # beyond this no exact mean is within reach


class Labellings(Sup, ABC):
    """A ±1 class that holds its negations."""

    kind = "exact"
    lanes = LANES

    @abstractmethod
    def _best_sums(self, weights: NDArray[Any]) -> NDArray[Any]:
        """The best Σ σᵢ f(xᵢ) for each column of an (n, LANES) array."""

    @abstractmethod
    def _codes(self) -> NDArray[np.int64] | None:
        """Each labelling or its opposite, with bit i set where row i gets +1. None if there are too many."""

    def best(self, draws: Draws) -> FloatArray:
        count = len(draws.values)
        if draws.are_signs and self._listed and count * self._listed.operations_per_draw() <= SMALL_JOB:
            return self._listed.best(draws)
        # No sum of signs exceeds n, and narrow lanes put more of the kernel's tables in cache.
        dtype = np.float64 if not draws.are_signs else np.int16 if self.n < 2**15 else np.int32
        weights, sums = np.zeros((self.n, LANES), dtype), np.empty(count)
        for first in range(0, count, LANES):
            block = draws.values[first : first + LANES]
            weights[:, : len(block)] = block.T
            sums[first : first + LANES] = self._best_sums(weights)[: len(block)]
        return sums / self.n

    def exact_mean(self) -> ExactMean | None:
        return self._listed.exact_mean() if self._listed else None

    def with_negations(self) -> Sup:
        return self

    @cached_property
    def _listed(self) -> Finite | None:
        codes = self._codes() if self.n <= _MOST_ROWS_TO_LIST else None
        if codes is None:
            return None
        codes = np.union1d(codes, codes ^ ((1 << self.n) - 1)).astype("<i8")
        bits = np.unpackbits(codes.view(np.uint8).reshape(-1, 8), axis=1, count=self.n, bitorder="little")
        return Finite(2 * bits.view(np.int8).T - 1)
