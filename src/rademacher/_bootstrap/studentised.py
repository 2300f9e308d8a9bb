"""The bootstrap-t of a mean, from sums over units."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_NO_SPREAD = 1e-12


def resampled_t(sums: FloatArray, sizes: NDArray[Any], counts: FloatArray) -> FloatArray:
    """Each resample's mean over its own standard error: one row a candidate and one column a draw.

    `sums` has one row a candidate, centred to add up to zero. `sizes` says how many rows went into each
    sum, and is one row if all candidates share it. A resample with no spread gives ±∞, or 0 if its mean is 0.
    """
    weights, sizes = counts.T, sizes.astype(np.float64)
    total, squares, n = sums @ weights, (sums * sums) @ weights, sizes @ weights
    mean = total / np.maximum(n, 1)
    # Σ weight·(sum − mean·size)², multiplied out.
    if len(sizes) == 1 and (sizes == sizes[0, 0]).all():
        spread = squares - mean * total * sizes[0, 0]
    else:
        spread = squares + mean * (mean * ((sizes * sizes) @ weights) - 2 * ((sums * sizes) @ weights))
    flat = spread <= _NO_SPREAD * squares
    with np.errstate(divide="ignore", invalid="ignore"):
        t: FloatArray = total / np.sqrt(spread)
    if flat.any():
        t[flat] = np.where(total[flat] == 0, 0, np.copysign(np.inf, total[flat]))
    return t
