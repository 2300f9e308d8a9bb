"""Each strategy's least-squares fit to factors, on its own history."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

ROUNDING = 1e-7  # single precision, which the returns may have passed through


def centre(series: FloatArray, present: NDArray[np.bool_] | None, n: NDArray[np.intp]) -> FloatArray:
    """Takes the mean along the last axis out in place, and gives it. What is not `present` must be 0."""
    mean: FloatArray = series.sum(axis=-1) / np.maximum(n, 1)
    series -= mean[..., None]
    if present is not None:
        series *= present
    return mean


def standardise(centred: FloatArray, n: NDArray[np.intp]) -> FloatArray:
    """Divides rows whose size is about 1 by their deviation in place, and gives it. A constant's is 0."""
    deviation: FloatArray = np.sqrt(np.vecdot(centred, centred) / np.maximum(n - 1, 1))
    deviation[deviation <= ROUNDING] = 0
    centred *= np.divide(1, deviation, out=np.zeros(len(n)), where=deviation > 0)[:, None]
    return deviation


def take_out(
    factors: FloatArray, centred: FloatArray, mean: FloatArray, present: NDArray[np.bool_] | None
) -> tuple[FloatArray, FloatArray]:
    """Turns `centred` into residuals and `mean` into alphas, in place.

    `factors` is indexed by strategy, factor and period, and one strategy may stand for all. Gives the betas,
    and each period's weight in the alpha, which carries the betas' own error.
    """
    size = np.maximum(abs(factors).max(axis=2, keepdims=True), np.finfo(np.float64).tiny)
    if present is None:
        factors, n = factors / size, np.array([[centred.shape[1]]])
    else:
        present = present[:, None]
        factors, n = factors / size * present, present.sum(axis=2)
    premiums = centre(factors, present, n)
    # A factor that is flat within a history, or made of the others there, gets no beta of its own.
    spreads, axes = np.linalg.eigh(factors @ factors.mT)
    is_real = spreads > ROUNDING**2 * np.maximum(spreads[:, -1:], 1)
    inverse = axes / np.where(is_real, spreads, np.inf)[:, None] @ axes.mT
    betas = centred[:, None] @ factors.mT @ inverse
    centred -= (betas @ factors)[:, 0]
    mean -= np.vecdot(betas[:, 0], premiums)
    return betas[:, 0] / size[..., 0], 1 - ((n * premiums)[:, None] @ inverse @ factors)[:, 0]


def first_redundant(factors: FloatArray) -> int | None:
    """The first row that a constant and the rows before it explain."""
    scaled = factors / np.maximum(abs(factors).max(axis=1, keepdims=True), np.finfo(np.float64).tiny)
    left = abs(np.linalg.qr(np.vstack([np.ones(factors.shape[1]), scaled]).T).R.diagonal()[1:])
    return next((at for at, length in enumerate(left) if length <= ROUNDING * factors.shape[1] ** 0.5), None)
