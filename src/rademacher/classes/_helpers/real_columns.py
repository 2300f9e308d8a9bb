"""A finite class with real values."""

import math

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, ExactMean, FloatArray, Profile
from rademacher._core.arrays import Matrix, row_blocks
from rademacher._core.digests import fingerprint
from rademacher.classes._helpers.columns import Columns, is_always_exact, require_float_range, require_squarable
from rademacher.classes._helpers.merged_rows import merged_rows_mean
from rademacher.theory import massart
from rademacher.theory._certificates import draw_scale

_SPARE_CELLS = 8  # the kernel reads a whole vector even from a narrower last row


class RealColumns(Columns):
    def __init__(self, matrix: Matrix) -> None:
        self.n, self.width = matrix.values.shape
        self._values = np.zeros(matrix.values.size + _SPARE_CELLS)[:-_SPARE_CELLS].reshape(self.n, self.width)
        self._values[:] = matrix.values
        self._range = float(self._values.min()), float(self._values.max())
        if not all(map(math.isfinite, self._range)):
            matrix.require_finite()
        require_float_range(matrix, *self._range)

    def cells(self, rows: NDArray[np.intp], columns: slice) -> FloatArray:
        return self._values[rows, columns]

    def best(self, draws: Draws) -> FloatArray:
        if not draws.are_signs:
            return self.plain_winners(draws)[1]
        from rademacher.classes._kernels.partial_sums import TILE, raise_to_best

        packed = draws.words.view(np.uint8)
        sums = np.full((len(packed), TILE), -np.inf)
        raise_to_best(sums, self._values, packed)
        return np.asarray(sums[:, : self.width].max(axis=1) / self.n)

    def operations_per_draw(self) -> float:
        return 100 + self.n * (1.5 + self.width / 100)

    def exact_mean(self) -> ExactMean | None:
        return merged_rows_mean(self, step=None)

    def profile(self) -> Profile:
        n, means = self.n, self._values.mean(axis=0)
        centre, envelope, widest = np.empty(n), 0.0, 0.0
        about_centre, about_mean = np.zeros(self.width), np.zeros(self.width)
        for rows in row_blocks(self._values):
            block = self._values[rows]
            lowest, highest = block.min(axis=1), block.max(axis=1)
            centre[rows] = middle = block.mean(axis=1).clip(lowest, highest)
            reach = np.maximum(highest - middle, middle - lowest)
            envelope, widest = envelope + float((reach**2).sum()), max(widest, float(reach.max()))
            about_centre += _sums_of_squares(block - middle[:, None])
            about_mean += _sums_of_squares(block - means)
        require_squarable(widest / 2, "largest spread within a row")
        shortest_longest = min(about_centre.max(), (about_mean + n * means**2).max())
        return Profile(
            description=f"{self.width:,} real-valued {'hypothesis' if self.width == 1 else 'hypotheses'}",
            input_hash=fingerprint("real", self._values),
            value_range=self._range,
            centre=centre,
            draw_scale=draw_scale(n, envelope / n, about_centre.max() / n),
            n_listed=self.width,
            mean_range=(float(means.min()), float(means.max())),
            always_exact=is_always_exact(n, self.width),
            largest_variance=float(about_mean.max() / (n - 1)) if n > 1 else None,
            massart=massart(self.width, n, norm=math.sqrt(shortest_longest)),
        )


def _sums_of_squares(tile: FloatArray) -> FloatArray:
    return np.asarray(np.einsum("ij,ij->j", tile, tile))
