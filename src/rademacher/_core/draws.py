"""A batch of noise."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.arrays import row_blocks
from rademacher._core.bits import Words, pack_across, unpack_signs


class Draws:
    """One row of `values` a draw, and one of `seeds` a draw for a stochastic learner.

    `values` is int8 only if it holds nothing but −1 and +1.
    """

    def __init__(self, values: NDArray[Any], seeds: NDArray[np.uint32]) -> None:
        self._values, self.seeds = values, seeds

    def __len__(self) -> int:
        return len(self._values)

    @property
    def values(self) -> NDArray[Any]:
        return self._values

    @property
    def are_signs(self) -> bool:
        return bool(self._values.dtype == np.int8)

    @property
    def words(self) -> Words:
        """Signs as bits, one row a draw."""
        return pack_across(self._values > 0)

    def blocks(self) -> Iterator[NDArray[Any]]:
        """`values`, a few draws at a time."""
        return (self._values[rows] for rows in row_blocks(self._values))


class PackedSigns(Draws):
    """Coin flips as the generator made them. A kernel that reads bits never pays to spread them out."""

    def __init__(self, words: Words, n: int, seeds: NDArray[np.uint32]) -> None:
        super().__init__(words, seeds)
        self._n = n

    @cached_property
    def values(self) -> NDArray[np.int8]:
        return unpack_signs(self._values, self._n)

    @property
    def are_signs(self) -> bool:
        return True

    @property
    def words(self) -> Words:
        return self._values

    def blocks(self) -> Iterator[NDArray[Any]]:
        spread_out = np.broadcast_to(0, (len(self), self._n))
        return (unpack_signs(self._values[rows], self._n) for rows in row_blocks(spread_out))
