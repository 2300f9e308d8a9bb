"""Linear classifiers in the plane."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError, Profile, option
from rademacher._core.arrays import as_matrix, row_labels
from rademacher._core.contracts import ONE_SECOND
from rademacher._core.digests import fingerprint
from rademacher._core.repeats import repeated_rows_note
from rademacher._core.types import Numbers
from rademacher.classes._helpers.coordinates import as_floats
from rademacher.classes._helpers.sweep import Sweep
from rademacher.classes._kernels.layout import CLEAR, LANES
from rademacher.classes._labellings import Labellings
from rademacher.theory import massart

_MOST_POINTS = 10_000  # the sweep takes two bytes a pair
_ONE_BUILDER = threading.Lock()


class Halfplanes(Labellings):
    """Linear classifiers on two features: +1 on one side of a line, and −1 on the other.

    Both constant rules are included. The best line for a draw is found exactly, by turning a line about each
    point in turn. A draw costs about n² for n distinct points.

    Parameters
    ----------
    X : array-like of shape (n_rows, 2)
        The points.

    Raises
    ------
    InputError
        If `X` does not have two columns of finite numbers, or its largest value is outside 10⁻⁵⁰ to 10⁵⁰ in
        size. Measuring the class raises it for more than 10,000 distinct points, except with
        `method="ceiling"`.

    See Also
    --------
    Linear : Linear scores on any number of features.

    Notes
    -----
    Exact arithmetic decides which points share a line. It takes the floats as they are stored, so decimals
    such as 0.1 that lie on a line only on paper can allow a few more labellings.

    Examples
    --------
    A line fits 14 of the 16 labellings of a square's corners:

    >>> import rademacher as rd
    >>> rd.complexity(rd.Halfplanes([[0, 0], [0, 1], [1, 0], [1, 1]])).fraction
    Fraction(15, 16)
    """

    def __init__(self, X: Numbers) -> None:
        self._row_labels = row_labels(X)
        features = as_matrix(X, "X")
        self.n, width = features.values.shape
        if width != 2:
            raise InputError(
                f"Half-planes need two columns and X has {width:,}. Choose two. For more, use a Linear ball, "
                "or theory.sauer with a VC dimension of one more than the number of columns.",
                code="bad_shape",
            )
        self._X = as_floats(features)
        self._order = np.lexsort(self._X.T[::-1])
        points = self._X[self._order]
        self._starts = np.flatnonzero(np.append(True, (points[1:] != points[:-1]).any(axis=1)))
        self._n_points, self._sweep = len(self._starts), Sweep(points[self._starts])
        self._built: NDArray[np.uint16] | None = None

    def _best_sums(self, weights: NDArray[Any]) -> NDArray[Any]:
        steps = self._steps()
        from rademacher.classes._kernels.turning_line import find_best_side

        merged = weights[self._order]
        if self._n_points < self.n:
            merged = np.add.reduceat(merged, self._starts, dtype=weights.dtype)
        best = np.empty(LANES, weights.dtype)
        find_best_side(best, np.vstack([merged, -merged]).ravel(), steps)
        return best

    def _steps(self) -> NDArray[np.uint16]:
        count = self._n_points
        if count > _MOST_POINTS:
            raise InputError(
                f"Half-planes on {count:,} distinct points would take {2 * count**2 / 1e9:,.1f} GB and about "
                f"{1000 * self.operations_per_draw() / ONE_SECOND:,.0f} seconds for 1,000 draws. The limit is "
                f"{_MOST_POINTS:,} points. Use " + option("method", "ceiling") + ", which proves "
                f"R ≤ {self._massart() + 5e-5:.4f}.",
                code="too_large",
            )
        with _ONE_BUILDER:
            if self._built is None:
                steps = np.empty((count, count - 1), np.uint16)
                for pivot in range(count):
                    steps[pivot] = self._sweep.steps(pivot)
                self._built = steps
        return self._built

    def _codes(self) -> NDArray[np.int64]:
        rows_at = np.add.reduceat(1 << self._order, self._starts)
        steps, before = self._steps(), np.cumsum(rows_at)
        inside = before[:, None] + np.cumsum(np.append(rows_at, -rows_at)[steps % CLEAR], axis=1)
        return np.append(inside[steps >= CLEAR], before)

    def operations_per_draw(self) -> float:
        return 100 + 3.0 * self.n + self._n_points**2 / 25

    def profile(self) -> Profile:
        count = self._n_points
        return Profile(
            description="half-planes",
            input_hash=fingerprint("half-planes", self._X),
            outputs="±1",
            massart=self._massart(),
            vc_dimension=min(count, 2 if self._sweep.is_one_line() else 3),
            has_negations=True,
            always_exact=self.n <= 20,
            notes=repeated_rows_note(self.n - count, self.n, "no bound holds: keep one row a subject"),
        )

    def _massart(self) -> float:
        """Points with no three on a line have the most labellings."""
        return massart(self._n_points**2 - self._n_points + 2, self.n)
