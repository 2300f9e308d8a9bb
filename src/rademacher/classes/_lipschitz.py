"""Functions of bounded slope on a line."""

import math
from fractions import Fraction

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile, Sup, option, options
from rademacher._core.arrays import row_blocks, row_labels
from rademacher._core.contracts import SMALL_JOB
from rademacher._core.digests import fingerprint
from rademacher._core.options import checked_range
from rademacher._core.types import Numbers
from rademacher.classes._helpers.coordinates import as_floats, checked_size
from rademacher.classes._helpers.line import Line
from rademacher.classes._kernels.best_paths import find_best_paths
from rademacher.theory._certificates import draw_scale
from rademacher.theory._coins import mean_absolute_sums


class Lipschitz(Sup):
    """Functions of one feature whose slope is limited.

    A class that is free to move up and down has infinite complexity, so the functions are held in place in
    one of two ways: they are 0 at `anchor`, or their values lie in `value_range`.

    The best fit to a draw is exact. With an anchor, each gap between neighbouring points takes the steepest
    slope that suits the signs beyond it. With a range, the best total is a concave function of the latest
    value, and is carried from point to point.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The feature. Any scaling must have been chosen before the rows were seen.
    constant : float, default 1
        The Lipschitz constant: the steepest slope allowed.
    anchor : float, optional
        The point at which every function is 0. It is 0 if neither this nor `value_range` is given.
    value_range : (float, float), optional
        The lowest and the highest value of a function.

    Raises
    ------
    InputError
        If both `anchor` and `value_range` are given, or `x` is not one column of finite numbers. Also if
        `constant` or the largest size in `x` is neither 0 nor from 10⁻⁵⁰ to 10⁵⁰.

    Examples
    --------
    >>> import rademacher as rd
    >>> rd.complexity(rd.Lipschitz([1, 2])).value
    1.0
    >>> rd.complexity(rd.Lipschitz([1, 2], value_range=(0, 1))).value
    0.5
    """

    kind = "exact"

    def __init__(
        self,
        x: Numbers,
        *,
        constant: float = 1.0,
        anchor: float | None = None,
        value_range: tuple[float, float] | None = None,
    ) -> None:
        self._row_labels = row_labels(x)
        if anchor is not None and value_range is not None:
            raise InputError(
                "Give "
                + option("anchor")
                + " or "
                + option("value_range")
                + ", not both: either holds the functions in place.",
                code="conflicting_options",
            )
        self._constant = checked_size("constant", constant)
        self._anchor = options.number("anchor", 0.0 if anchor is None else anchor, -1e50, 1e50)
        self._range = None if value_range is None else checked_range("value_range", value_range)
        self._line = Line.of(x, "Lipschitz functions")
        self._x = as_floats(self._line.points)[:, 0]
        self.n, points = len(self._x), self._x[self._line.order[self._line.ends]]
        self._n_below = int(np.searchsorted(points, self._anchor))
        stops = points if self._range else np.insert(points, self._n_below, self._anchor)
        self._rises = self._constant * np.diff(stops)  # the most that f can change across each gap

    def best(self, draws: Draws) -> FloatArray:
        blocks = (self._line.sums_below(draws.values[rows]) for rows in row_blocks(draws.values))
        if self._range is None:
            totals = [(self._beyond(sums) * self._rises).sum(axis=1) for sums in blocks]
            return np.asarray(np.concatenate(totals) / self.n)
        solve = find_best_paths
        if draws.values.size > SMALL_JOB / 400:
            from rademacher.classes._kernels.slopes import compiled_best_paths as solve

        found = []
        for sums in blocks:
            found.append(np.empty(len(sums)))
            solve(found[-1], sums, self._rises, *self._range)
        return np.concatenate(found) / self.n

    def _beyond(self, sums: FloatArray) -> FloatArray:
        """For each gap, the size of the sum on its side away from the anchor."""
        return np.abs(np.hstack([sums[:, 1 : self._n_below + 1], sums[:, -1:] - sums[:, self._n_below : -1]]))

    def operations_per_draw(self) -> float:
        return 100 + self.n * (12.0 if self._range is None else 50.0)

    def exact_mean(self) -> ExactMean | None:
        if self._range:
            return None
        counts = self._beyond(self._line.sums_below(np.ones((1, self.n))))[0].astype(np.intp)
        mean = Fraction(math.fsum(self._rises * mean_absolute_sums(self.n)[counts])) / self.n
        return ExactMean(operations=1.0, n_parts=1, part=lambda _: mean, rounded=True)

    def profile(self) -> Profile:
        if self._range:
            low, high = self._range
            held, reach = f"into [{low:g}, {high:g}]", np.full(self.n, (high - low) / 2)
        else:
            held, reach = f"through 0 at {self._anchor:g}", self._constant * np.abs(self._x - self._anchor)
            low, high = -float(reach.max()), float(reach.max())
        middle, envelope = (low + high) / 2, float(np.mean(reach**2))
        return Profile(
            description=f"{self._constant:g}-Lipschitz functions {held}",
            input_hash=fingerprint(f"lipschitz, {(self._constant, self._anchor, self._range)}", self._x),
            value_range=(low, high),
            centre=np.full(self.n, middle) if middle else None,
            draw_scale=draw_scale(self.n, envelope, envelope),
            largest_rms=math.sqrt(envelope) + abs(middle),
            has_negations=not middle,
            always_exact=self._range is None,
        )
