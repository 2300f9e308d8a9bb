"""Non-decreasing functions on a line."""

from dataclasses import replace

import numpy as np

from rademacher._core import Profile
from rademacher._core.contracts import full_profile
from rademacher._core.types import Numbers
from rademacher.classes._algebra import ConvexHull, Scaled, Shifted
from rademacher.classes._helpers.coordinates import checked_range
from rademacher.classes._helpers.line import Line
from rademacher.classes._helpers.wrappers import SameSup
from rademacher.classes._thresholds import Thresholds


class Monotone(SameSup):
    """Every non-decreasing function with values in `value_range`: the mixtures of its steps."""

    def __init__(self, x: Numbers, *, value_range: tuple[float, float] = (-1.0, 1.0)) -> None:
        self._range = low, high = checked_range("value_range", value_range)
        steps = Scaled(Thresholds(Line.checked(x, "Monotone functions").values), (high - low) / 2)
        super().__init__(ConvexHull(Shifted(steps, np.full(steps.n, (high + low) / 2))))

    def profile(self) -> Profile:
        low, high = self._range
        description = f"non-decreasing functions into [{low:g}, {high:g}]"
        return replace(full_profile(self._inner), description=description, value_range=self._range)
