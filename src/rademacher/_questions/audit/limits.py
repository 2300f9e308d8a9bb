"""Lower limits, as the values that the audit's own test just rejects."""

import numpy as np

from rademacher._core import FloatArray

_FULL_ALLOWANCE_FROM = 0.25  # of the way from zero to the estimate. At 1, skewed limits held 93% of the time
_HALVINGS = 53  # the bits of a float


def lower_limits(
    sharpe: FloatArray, variance: FloatArray, at_zero: FloatArray, at_estimate: FloatArray
) -> FloatArray:
    """The θ below each estimate that is a critical number of standard errors away, with both taken at θ.

    `variance` is a polynomial in θ, lowest power first. The critical value is interpolated between zero and the
    estimate. At θ = 0 this is the test itself, so a limit is above zero just when the hurdle is cleared.
    """
    constant, linear, quadratic = variance.T
    is_finite = np.isfinite(at_zero)
    # A resample with no spread can make a critical value infinite.
    at_zero, at_estimate = np.where(is_finite, at_zero, 0), np.minimum(at_estimate, 1e100)

    def error(theta: FloatArray) -> FloatArray:
        return np.asarray(np.sqrt(np.maximum(constant + theta * (linear + theta * quadratic), 0)))

    def critical(theta: FloatArray) -> FloatArray:
        share = abs(theta) / np.maximum(abs(theta) + abs(sharpe - theta), np.finfo(np.float64).tiny)
        return np.asarray(at_zero + np.minimum(share / _FULL_ALLOWANCE_FROM, 1) * (at_estimate - at_zero))

    rejected, kept = np.zeros(len(sharpe)), sharpe
    for _ in range(_HALVINGS):
        middle = (rejected + kept) / 2
        rejects = sharpe - middle > critical(middle) * error(middle)
        rejected, kept = np.where(rejects, middle, rejected), np.where(rejects, kept, middle)
    # Below zero heavy tails may leave no root at all, so take one step towards it from an error held still.
    held = sharpe - at_zero * error(np.minimum(sharpe, 0))
    below = np.minimum(held, sharpe - critical(held) * np.maximum(error(held), error(np.minimum(sharpe, 0))))
    return np.where(is_finite, np.where(held > 0, kept, below), -np.inf)
