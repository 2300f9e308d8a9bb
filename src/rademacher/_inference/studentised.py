"""The bootstrap-t of a mean, from sums over units, and one scale for t statistics."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher._core import FloatArray

_NO_SPREAD = 1e-12


def resampled_t(sums: NDArray[Any], sizes: NDArray[Any], counts: FloatArray) -> FloatArray:
    """Each resample's mean over its own standard error: one row a candidate and one column a draw.

    `sums` has one row a candidate, centred to add up to zero. `sizes` says how many rows went into each
    sum, and is one row if all candidates share it. A resample with no spread gives ±∞, or 0 if its mean is 0.
    """
    weights, sizes = counts.T.astype(sums.dtype, copy=False), sizes.astype(sums.dtype)
    total, squares, n = sums @ weights, (sums * sums) @ weights, sizes @ weights
    # Σ weight·(sum − mean·size)², multiplied out.
    if len(sizes) == 1 and (sizes == sizes[0, 0]).all():
        spread = total * total
        spread *= -sizes[0, 0] / np.maximum(n, 1)
        spread += squares
    else:
        mean = total / np.maximum(n, 1)
        spread = squares + mean * (mean * ((sizes * sizes) @ weights) - 2 * ((sums * sizes) @ weights))
    squares *= max(_NO_SPREAD, 10 * np.finfo(sums.dtype).eps)
    flat = spread <= squares
    with np.errstate(divide="ignore", invalid="ignore"):
        t: FloatArray = np.divide(total, np.sqrt(spread, out=spread), out=spread)
    if flat.any():
        t[flat] = np.where(total[flat] == 0, 0, np.copysign(np.inf, total[flat]))
    return t


def normal_scores(t: ArrayLike, dof: ArrayLike) -> FloatArray:
    """The normal value as rare as Student's `t` with these degrees of freedom, by Wallace's formula."""
    logarithm = np.log1p(np.square(t) * np.divide(1, dof))
    return np.asarray(np.copysign(np.sqrt(logarithm * np.subtract(dof, 0.5)), t))


def t_values(scores: ArrayLike, dof: ArrayLike) -> FloatArray:
    """The inverse of `normal_scores`."""
    with np.errstate(over="ignore"):
        squares = np.expm1(np.square(scores) / np.subtract(dof, 0.5)) * dof
    return np.asarray(np.copysign(np.sqrt(squares), scores))
