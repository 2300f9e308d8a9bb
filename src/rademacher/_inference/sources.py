"""The contract of a source of noise that is crossed with the units, and the one rule for adding it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from rademacher._core import FloatArray


class Component(NamedTuple):
    """A standard error, measured over a source's own levels, such as one model's seeds."""

    error: FloatArray
    shared: FloatArray  # the part of it that the units' error has counted already
    dof: FloatArray | float

    @property
    def added(self) -> FloatArray:
        return np.asarray(np.sqrt(np.maximum(self.error - self.shared, 0)) * np.sqrt(self.error + self.shared))


class Source(Protocol):
    def of_values(self) -> list[Component]:
        """Each array has one entry a candidate."""

    def of_gaps(self, rows: slice) -> list[Component]:
        """For every candidate less each of these. The components are independent."""

    @property
    def loadings(self) -> FloatArray:
        """One row a candidate. With a normal weight on each column, they make the noise that it adds."""


def combined(
    error: FloatArray, dof: FloatArray | float, components: Iterable[Component]
) -> tuple[FloatArray, FloatArray]:
    """The units' standard error and degrees of freedom, with what the components add.

    The degrees of freedom are Satterthwaite's. His rule rewards a variance that came out too small by chance,
    as one from three seeds often does, so each enters it larger by its own relative variance.
    """
    components = list(components)
    size = np.maximum.reduce(np.broadcast_arrays(error, *(each.error for each in components)))
    size[size == 0] = 1  # the squares are relative to it, so that none underflows
    variance = cautious = (error / size) ** 2
    doubt, fewest = variance**2 / dof, np.where(error > 0, dof, np.inf)
    for each in components:
        measured, shared = (each.error / size) ** 2, (each.shared / size) ** 2
        larger = measured * (1 + 2 / each.dof)
        variance = variance + np.maximum(measured - shared, 0)
        cautious = cautious + np.maximum(larger - shared, 0)
        doubt = doubt + larger**2 / each.dof
        fewest = np.minimum(fewest, np.where(each.error > 0, each.dof, np.inf))
    is_noisy = doubt > 0
    satterthwaite = np.maximum(cautious**2 / np.where(is_noisy, doubt, 1), fewest)
    return size * np.sqrt(variance), np.where(is_noisy, satterthwaite, dof)
