"""Two bases for classes that solve no sup of their own."""

from abc import ABC
from dataclasses import replace
from fractions import Fraction

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, Profile, Sup


class SameSup(Sup, ABC):
    """A class whose sup is another's, draw by draw."""

    def __init__(self, inner: Sup) -> None:
        self._inner = inner
        self.n, self.kind, self.per_draw = inner.n, inner.kind, inner.per_draw
        self.releases_gil, self.lanes, self.reads_bits = inner.releases_gil, inner.lanes, inner.reads_bits

    def best(self, draws: Draws) -> FloatArray:
        return self._inner.best(draws)

    def operations_per_draw(self) -> float:
        return self._inner.operations_per_draw()

    def exact_mean(self) -> ExactMean | None:
        return self._inner.exact_mean()

    def winners(self, draws: Draws) -> tuple[list[str] | None, FloatArray]:
        return self._inner.winners(draws)

    def with_negations(self) -> Sup:
        return self._inner.with_negations()


class Ceiling(Sup):
    """A class known only by the proven ceilings in its profile."""

    kind = "upper"
    per_draw = False

    def __init__(self, n: int, profile: Profile) -> None:
        self.n, self._value = n, min(profile.ceilings.values())
        self._profile = replace(profile, draw_scale=0.0, largest_rms=0.0, only_ceilings=True, always_exact=True)

    def best(self, draws: Draws) -> FloatArray:
        return np.full(len(draws), self._value)

    def operations_per_draw(self) -> float:
        return float(self.n)

    def exact_mean(self) -> ExactMean:
        value = Fraction(self._value)
        return ExactMean(operations=1.0, n_parts=1, part=lambda _: value, rounded=True)

    def profile(self) -> Profile:
        return self._profile
