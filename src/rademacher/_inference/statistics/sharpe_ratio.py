"""The Sharpe ratio, whose variance depends on its true value, and the limits that come from inverting its test.

With z a standardised return, a true ratio θ is estimated with the error of the mean of z − θ(z² − 1)/2.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates

_SLOW_BLOCKS = (8, 16)
_SLOW_MARGIN = 4  # so few blocks understate a skewed spread just when it matters. Set by simulation
_FULL_ALLOWANCE_FROM = 0.25  # of the way from zero to the estimate. At 1, skewed limits held 93% of the time
_HALVINGS = 53  # the bits of a float


@dataclass(frozen=True, eq=False, kw_only=True)
class RatioEstimates(Estimates):
    sums_at_zero: FloatArray  # as if the true ratio were 0
    spread: FloatArray  # the total of the squared sums, as a polynomial in θ, lowest power first
    periods: FloatArray  # that each series has in each unit. One row if all have every period


@dataclass(frozen=True, eq=False)
class SharpeRatio:
    """One row a series. A period that it lacks holds 0 in `z`. Every period counts the same."""

    values: FloatArray  # each mean over its standard deviation
    z: FloatArray
    influence: FloatArray  # on the mean, which is z unless factors were taken out
    present: NDArray[np.bool_] | None = None
    is_ratio: bool = True  # if not, it is the mean itself that is judged, in units of the deviation

    def estimate(self, design: Design) -> RatioEstimates:
        periods = design.sizes[None] if self.present is None else design.sums(self.present)
        counts, n = np.maximum(periods.sum(axis=1, keepdims=True), 1), len(design.units)
        sums = at_zero = design.sums(self.influence) * design.inflation**0.5
        spread = np.zeros((len(sums), 3))
        spread[:, 0] = np.vecdot(sums, sums)
        if self.is_ratio:
            squares = design.sums(self.z**2)
            squares -= squares.sum(axis=1, keepdims=True) / counts * periods
            squares *= design.inflation**0.5
            spread[:, 1], spread[:, 2] = -np.vecdot(sums, squares), _slow_spread(squares) / 4
            sums = at_zero - np.nan_to_num(self.values[:, None]) / 2 * squares
        return RatioEstimates(
            values=self.values,
            sums=sums if self.present is None else sums * (n / counts),
            sizes=design.sizes,
            n=n,
            effective_size=design.effective_size,
            dof=design.effective_size - 1,
            shows_skew=design.can_resample,
            sums_at_zero=at_zero,
            spread=spread,
            periods=periods,
        )


def largest_spread(squares: FloatArray) -> FloatArray:
    """Volatility clusters for far longer than returns do, so take the spread over longer blocks too."""
    largest: FloatArray = np.vecdot(squares, squares)
    for count in _SLOW_BLOCKS:
        if count < squares.shape[1]:
            longer = np.add.reduceat(squares, np.arange(count) * squares.shape[1] // count, axis=1)
            largest = np.maximum(largest, np.vecdot(longer, longer) * count / (count - 1))
    return largest


def _slow_spread(squares: FloatArray) -> FloatArray:
    """It widens the limits of high Sharpe ratios, and leaves the test of zero as it is."""
    spread = np.vecdot(squares, squares)
    return np.asarray(spread + _SLOW_MARGIN * (largest_spread(squares) - spread))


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
