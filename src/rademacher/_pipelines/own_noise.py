"""A user's own noise in a shuffle test, checked as far as a program can check it."""

import math
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError, Noise, option, options
from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes
from rademacher._pipelines.rows import Rows
from rademacher.noise import Halves

_PROBED_DRAWS = 32


class _Own(Noise):
    """Checks every draw, since one that is no order of the rows, or not signs, would change the labels."""

    def __init__(self, noise: Noise) -> None:
        self._noise, self.name = noise, str(getattr(noise, "name", type(noise).__name__))

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[Any]:
        draws = np.asarray(self._noise.draw(seed, start, stop, n))
        if draws.shape != (stop - start, n) or not self._are_valid(draws):
            raise InputError(
                option("noise")
                + " must give one row a draw, which is either an order of the row numbers or all −1 and +1. "
                f"{type(self._noise).__name__} gives {draws.dtype} values of shape {draws.shape} that are "
                "neither.",
                code="bad_option",
            )
        return draws

    @abstractmethod
    def _are_valid(self, draws: NDArray[Any]) -> bool: ...


class OwnOrders(_Own, Reordering):
    def _are_valid(self, draws: NDArray[Any]) -> bool:
        return draws.dtype.kind in "iu" and bool((np.sort(draws, axis=1) == np.arange(draws.shape[1])).all())

    def log_arrangements(self, codes: Codes) -> float:
        return math.inf  # unknown


class OwnSigns(_Own):
    def _are_valid(self, draws: NDArray[Any]) -> bool:
        return bool(np.isin(draws, (-1, 1)).all())


def checked(noise: Noise, rows: Rows) -> OwnOrders | OwnSigns:
    """Orders are of the rows. Signs are one a group, as coin flips are."""
    if isinstance(noise, Halves):  # no draw leaves the labels as they are, which makes p-values too small
        options.refuse("noise", "Signs() in place of Halves(), which measures complexity and tests nothing.")
    if np.isin(noise.draw(0, 0, 1, rows.n), (-1, 1)).all():
        own: OwnOrders | OwnSigns = OwnSigns(noise)
        n = rows.n_units
    else:
        own, n = OwnOrders(noise), rows.n
    # A noise that ignores `start` gives every worker the same draws, and with them false significance.
    together = own.draw(0, 0, _PROBED_DRAWS, n)
    apart = np.concatenate([own.draw(0, index, index + 1, n) for index in range(_PROBED_DRAWS)])
    if not np.array_equal(together, apart):
        raise InputError(
            f"{type(noise).__name__} gives other draws one at a time than in a batch. Draw i of "
            + option("noise")
            + " must depend on the seed and i alone: make it with np.random.default_rng([seed, i]).",
            code="bad_option",
        )
    if (together == together[0]).all():
        raise InputError(
            option("noise") + " gives the same draw every time. Make draw i depend on i.", code="bad_option"
        )
    return own
