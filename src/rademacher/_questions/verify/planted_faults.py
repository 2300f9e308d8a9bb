"""Planted faults. Each is an ordinary Sup, so `verify` meets it as it would a real mistake in a class."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, FloatArray, Profile, Sup


class Tampered(Sup):
    """Claims to be the class whose hypotheses are the columns of `values`."""

    kind = "exact"

    def __init__(self, honest: Sup, values: NDArray[Any]) -> None:
        self.n, self._honest, self._values = honest.n, honest, values

    def operations_per_draw(self) -> float:
        return self._honest.operations_per_draw()

    def profile(self) -> Profile:
        return self._honest.profile()


class MeanOverHypotheses(Tampered):
    """The average hypothesis in place of the best one."""

    def best(self, draws: Draws) -> FloatArray:
        # Summed before it is divided, so that signs which cancel give exactly 0.
        return np.asarray(draws.values @ self._values.sum(axis=1, dtype=np.float64) / self._values.size)


class AbsoluteValue(Tampered):
    """sup |Σ σᵢ f(xᵢ)|, another convention's definition."""

    def best(self, draws: Draws) -> FloatArray:
        return Sup.with_negations(self._honest).best(draws)


class HalfThePatterns(Tampered):
    """Only the patterns that start with +, as if σ and −σ scored alike."""

    def best(self, draws: Draws) -> FloatArray:
        return self._honest.best(Draws(draws.values * draws.values[:, :1], draws.seeds))


TAMPERS: dict[str, type[Tampered]] = {
    "mean": MeanOverHypotheses,
    "abs": AbsoluteValue,
    "half": HalfThePatterns,
}
