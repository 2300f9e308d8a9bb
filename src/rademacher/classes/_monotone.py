"""Non-decreasing functions on a line."""

from dataclasses import replace

import numpy as np

from rademacher._core import Profile
from rademacher._core.arrays import row_labels
from rademacher._core.contracts import full_profile
from rademacher._core.options import checked_range
from rademacher._core.types import Numbers
from rademacher.classes._algebra import ConvexHull, Scaled, Shifted
from rademacher.classes._helpers.line import Line
from rademacher.classes._helpers.wrappers import SameSup
from rademacher.classes._thresholds import Thresholds


class Monotone(SameSup):
    """Non-decreasing functions of one feature, as in isotonic regression.

    Each is a weighted mean of step functions, so the best fit to a draw is a single step and is found exactly.
    The complexity is that of `Thresholds`, times half the length of `value_range`.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The feature. Only its order matters.
    value_range : (float, float), default (-1, 1)
        The lowest and the highest value of a function.

    Raises
    ------
    InputError
        If `x` is not one column of finite numbers, or `value_range` does not run from low to high.

    Examples
    --------
    >>> import rademacher as rd
    >>> round(rd.complexity(rd.Monotone([1, 2, 3], value_range=(0, 1))).value, 4)
    0.3333
    """

    def __init__(self, x: Numbers, *, value_range: tuple[float, float] = (-1.0, 1.0)) -> None:
        self._range = low, high = checked_range("value_range", value_range)
        steps = Scaled(Thresholds(Line.checked(x, "Monotone functions").values), (high - low) / 2)
        super().__init__(ConvexHull(Shifted(steps, np.full(steps.n, (high + low) / 2))))
        self._row_labels = row_labels(x)

    def profile(self) -> Profile:
        low, high = self._range
        description = f"non-decreasing functions into [{low:g}, {high:g}]"
        return replace(full_profile(self._inner), description=description, value_range=self._range)
