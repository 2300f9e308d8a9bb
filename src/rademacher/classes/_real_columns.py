"""A finite class with real values."""

import math

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile
from rademacher._core.arrays import Matrix, fingerprint
from rademacher.classes._columns import Columns
from rademacher.classes._merged_rows import merged_rows_mean
from rademacher.theory import massart
from rademacher.theory._certificates import draw_scale

_LEAST_WIDTH = 8  # the kernel's vector


def require_squarable(low: float, high: float) -> None:
    """Squares that overflow, or underflow to zero, would give a false upper limit."""
    size = max(abs(low), abs(high))
    if size > 1e100 or 0 < size < 1e-100:
        raise InputError(
            f"The matrix's largest value has size {size:.3g}, outside 1e-100 to 1e100. "
            "Rescale it: the complexity scales by the same factor."
        )


class RealColumns(Columns):
    def __init__(self, matrix: Matrix) -> None:
        self.n, self.width = matrix.values.shape
        self._padded = np.empty((self.n, max(self.width, _LEAST_WIDTH)))
        self._padded[:, self.width :] = matrix.values[:, :1]  # a repeated column changes no sup
        self._values = self._padded[:, : self.width]
        self._values[:] = matrix.values
        self._lowest, self._highest = self._values.min(axis=1), self._values.max(axis=1)
        self._range = float(self._lowest.min()), float(self._highest.max())
        if not all(map(math.isfinite, self._range)):
            matrix.require_finite()
        require_squarable(*self._range)

    def cells(self, rows: NDArray[np.intp], columns: slice) -> FloatArray:
        return self._values[rows, columns]

    def best(self, draws: Draws) -> FloatArray:
        if not draws.are_signs:
            return self.plain_winners(draws)[1]
        from rademacher.classes._kernels.partial_sums import TILE, raise_to_best

        packed = np.packbits(draws.values > 0, axis=1, bitorder="little")
        sums = np.full((len(packed), TILE), -np.inf)
        raise_to_best(sums, self._padded, packed)
        return np.asarray(sums.max(axis=1) / self.n)

    def operations_per_draw(self) -> float:
        return 100 + self.n * (1.5 + self.width / 100)

    def exact_mean(self) -> ExactMean | None:
        return merged_rows_mean(self, step=None)

    def profile(self) -> Profile:
        n, centre = self.n, self._values.mean(axis=1)
        means = self._values.mean(axis=0)
        about_centre, about_mean = np.zeros(self.width), np.zeros(self.width)
        for rows, columns in Matrix(self._values, None, "").tiles():
            tile = self._values[rows, columns]
            about_centre[columns] += _sums_of_squares(tile - centre[rows, None])
            about_mean[columns] += _sums_of_squares(tile - means[columns])
        reach = np.maximum(self._highest - centre, centre - self._lowest)
        shortest_longest = min(about_centre.max(), (about_mean + n * means**2).max())
        return Profile(
            description=f"{self.width:,} real-valued {'hypothesis' if self.width == 1 else 'hypotheses'}",
            input_hash=fingerprint("real", self._values),
            value_range=self._range,
            centre=centre,
            draw_scale=draw_scale(n, float(np.mean(reach**2)), about_centre.max() / n),
            n_listed=self.width,
            largest_variance=float(about_mean.max() / (n - 1)) if n > 1 else None,
            massart=massart(self.width, n, norm=math.sqrt(shortest_longest)),
        )


def _sums_of_squares(tile: FloatArray) -> FloatArray:
    return np.asarray(np.einsum("ij,ij->j", tile, tile))
