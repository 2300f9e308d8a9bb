"""A batch of noise."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.arrays import row_blocks
from rademacher._core.bits import Words, pack_across, unpack_signs


class Draws:
    """A batch of noise, as `Sup.best` receives it.

    The library makes these. Make one yourself only to test a class of your own. Its `len` is the number of
    draws.

    Parameters
    ----------
    values : numpy.ndarray of shape (n_draws, n_rows)
        The noise. Give int8 only if every value is −1 or +1.
    seeds : numpy.ndarray of uint32, of shape (n_draws,)
        A seed for each draw.

    Attributes
    ----------
    values : numpy.ndarray of shape (n_draws, n_rows)
        The noise, with one row a draw.
    seeds : numpy.ndarray of shape (n_draws,)
        Use these to seed a random learner, so that its fit depends on the draw alone.
    are_signs : bool
        Whether `values` is int8, and so holds nothing but −1 and +1.

    Examples
    --------
    >>> import numpy as np
    >>> import rademacher as rd
    >>> draws = rd.classes.Draws(rd.Signs().draw(0, 0, 3, 5), np.arange(3, dtype=np.uint32))
    >>> len(draws), draws.values.shape, draws.are_signs
    (3, (3, 5), True)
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
