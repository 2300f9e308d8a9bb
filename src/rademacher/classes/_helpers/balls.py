"""What linear and kernel balls share: a norm of the draw, and a bounded intercept."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from rademacher._core import Draws, FloatArray, Profile, Sup
from rademacher._core.digests import digest
from rademacher.classes._helpers.coordinates import checked_size
from rademacher.classes._helpers.products import BLOCK
from rademacher.theory._certificates import draw_scale


class Ball(Sup, ABC):
    """Real-valued scores that hold zero and their negations."""

    kind = "exact"
    lanes = BLOCK

    def __init__(self, radius: float, intercept: float) -> None:
        self._radius, self._intercept = checked_size("radius", radius), checked_size("intercept", intercept)

    @abstractmethod
    def _unit_sums(self, draws: Draws) -> FloatArray:
        """The best Σ σᵢ f(xᵢ) at radius 1 with no intercept."""

    def best(self, draws: Draws) -> FloatArray:
        sums = self._radius * self._unit_sums(draws)
        if self._intercept:
            sums += self._intercept * np.abs(draws.values.sum(axis=1, dtype=np.float64))
        return sums / self.n

    def with_negations(self) -> Sup:
        return self

    def _scaled(self, unit: Profile, reach: FloatArray) -> Profile:
        """From the profile at radius 1 with no intercept, where `reach` is each row's largest score."""
        radius, intercept = self._radius, self._intercept
        reach = radius * reach + intercept
        envelope = float(np.mean(reach**2))
        rms = math.sqrt(envelope)
        if unit.largest_rms is not None:
            rms = min(rms, radius * unit.largest_rms + intercept)
        spare = intercept / math.sqrt(self.n)
        description = f"{unit.description} ≤ {radius:g}"
        return replace(
            unit,
            description=f"{description}, |intercept| ≤ {intercept:g}" if intercept else description,
            input_hash=digest(unit.input_hash, radius, intercept),
            value_range=(-float(reach.max()), float(reach.max())),
            draw_scale=draw_scale(self.n, envelope, rms**2),
            largest_rms=rms,
            ceilings={name: radius * ceiling + spare for name, ceiling in unit.ceilings.items()},
            has_negations=True,
        )
