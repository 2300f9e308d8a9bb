"""The compiled loop of Hansen's test: a mean and its long-run variance for each resample of rows."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.compiling import kernel

_FORGOTTEN = 30  # blocks, after which a lag's weight is below e⁻³⁰


@kernel
def means_and_errors(
    values: FloatArray, present: FloatArray, resamples: NDArray[np.intp], block: int
) -> tuple[FloatArray, FloatArray]:
    """One row a resample and one column a strategy. `values` is 0 where `present` is.

    The stationary bootstrap weights the circular autocovariance at lag k by (1 − k/n)·qᵏ, with q = 1 − 1/block.
    Both Σ qᵏ·x[t−k] and Σ k·qᵏ·x[t−k] follow recursions, so the cost does not grow with the block.
    """
    n, width = values.shape
    decay = 1 - 1 / block
    means, errors = np.empty((len(resamples), width)), np.empty((len(resamples), width))
    for draw, rows in enumerate(resamples):
        mean, count = np.zeros(width), np.zeros(width)
        for row in rows:
            for j in range(width):
                mean[j] += values[row, j]
                count[j] += present[row, j]
        count = np.maximum(count, 1)
        mean /= count
        plain, ramped, total = np.zeros(width), np.zeros(width), np.zeros(width)
        for t in range(-min(n, _FORGOTTEN * block), n):
            row, counted = rows[t], 1.0 if t >= 0 else 0.0
            for j in range(width):
                x = values[row, j] - mean[j] * present[row, j]
                total[j] += counted * x * (x + 2 * (plain[j] - ramped[j] * (1 / n)))
                plain[j] = decay * (plain[j] + x)
                ramped[j] = decay * ramped[j] + plain[j]
        means[draw], errors[draw] = mean, np.sqrt(np.maximum(total, 0)) / count
    return means, errors
