"""The compiled loop of Hansen's test: a mean and its long-run variance for each resample of rows."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.compiling import fused_kernel

_FORGOTTEN = 30  # blocks, after which a lag's weight is below e⁻³⁰


def means_and_errors(
    values: FloatArray, present: FloatArray | None, resamples: NDArray[np.intp], counts: FloatArray, block: int
) -> tuple[FloatArray, FloatArray]:
    """One row a resample and one column a strategy. `values` is 0 where `present` is.

    `counts` says how often each resample holds each row.
    """
    n = len(values) if present is None else np.maximum(counts @ present, 1)
    means = counts @ values / n
    squares = np.zeros_like(means)
    _add_squares(values, present, resamples, means, block, squares)
    return means, np.sqrt(np.maximum(squares, 0)) / n


@fused_kernel
def _add_squares(
    values: FloatArray,
    present: FloatArray | None,
    resamples: NDArray[np.intp],
    means: FloatArray,
    block: int,
    squares: FloatArray,
) -> None:
    """The stationary bootstrap weights the circular autocovariance at lag k by (1 − k/n)·qᵏ, q = 1 − 1/block.

    Both Σ qᵏ·x[t−k] and Σ k·qᵏ·x[t−k] follow recursions, so the cost does not grow with the block.
    """
    n, width = values.shape
    decay, ramp = 1 - 1 / block, 2 / n
    for draw, rows in enumerate(resamples):
        mean, total, plain, ramped = means[draw].copy(), np.zeros(width), np.zeros(width), np.zeros(width)
        for t in range(-min(n, _FORGOTTEN * block), n):
            if t == 0:  # the rows before only start the recursions
                total[:] = 0
            row = rows[t]
            for j in range(width):
                x = values[row, j] - (mean[j] if present is None else mean[j] * present[row, j])
                earlier = decay * plain[j]
                with_own, weighted = earlier + x, decay * ramped[j] + earlier
                plain[j], ramped[j] = with_own, weighted
                total[j] += x * (earlier + with_own - ramp * weighted)
        squares[draw] = total
