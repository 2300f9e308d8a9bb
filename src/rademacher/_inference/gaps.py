"""The limits of the gap between two candidates, and the evidence that it is above zero.

It is a paired t-test with guards for small samples. A skewed variance grows in the direction of the skew, as in
Wilson's interval. A score that moves in steps gets a continuity correction. And where it is known how far one
failure moves a score, those that the rows can miss are allowed for: the rule of three.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_SMALLEST_P = 1e-300


@dataclass(frozen=True, eq=False)
class Gaps:
    """Every array has one entry a pair, in the units of `Estimates.values`."""

    gap: FloatArray
    error: FloatArray  # its standard error
    dof: FloatArray
    skew_below: FloatArray  # the variance grows by skew × error for each unit that the true gap lies below,
    skew_above: FloatArray  # or above
    step: FloatArray
    failure_size: FloatArray
    largest: float = np.inf  # that a true gap can be

    def reversed(self) -> "Gaps":
        return replace(self, gap=-self.gap, skew_below=self.skew_above, skew_above=self.skew_below)

    def grown(self, factor: FloatArray) -> Self:
        """As they would be on so many times the rows."""
        root = np.sqrt(factor)
        return replace(
            self,
            error=self.error / root,
            dof=(self.dof + 1) * factor - 1,
            skew_below=self.skew_below / root,
            skew_above=self.skew_above / root,
            step=self.step / factor,
            failure_size=self.failure_size / factor,
        )

    def limits(self, level: FloatArray | float) -> tuple[FloatArray, FloatArray]:
        """Each is wrong with the chance `level`."""
        from scipy.special import stdtrit

        t, widths = -stdtrit(self.dof, level), []
        for skew in (self.skew_below, self.skew_above):
            shift = t * t * skew * self.error / 2  # width² = t²·(error² + skew·error·width)
            width = shift + np.hypot(shift, t * self.error) + self.step / 2
            widths.append(np.maximum(width, -np.log(level) * self.failure_size))
        return self.gap - widths[0], self.gap + widths[1]

    def p_values(self) -> FloatArray:
        """The level at which the lower limit reaches zero. A gap that is not above zero gets 1."""
        from scipy.special import stdtr

        is_ahead = self.gap > self.step / 2
        figures = self.gap, self.error, self.skew_below, self.dof, self.step, self.failure_size
        gap, error, skew, dof, step, failure_size = (each[is_ahead] for each in figures)
        lead, found = gap - step / 2, np.ones(is_ahead.shape)
        with np.errstate(divide="ignore", over="ignore"):
            t = lead / np.hypot(error, np.sqrt(skew * error) * np.sqrt(lead))
            found[is_ahead] = np.maximum(np.maximum(stdtr(dof, -t), np.exp(-gap / failure_size)), _SMALLEST_P)
        return found

    def detectable(self, level: FloatArray | float, power: float = 0.8) -> FloatArray:
        """The least true gap whose lower limit at `level` would be above zero, with the chance `power`.

        It is an estimate, and infinite if no gap would do. Where scores move in steps, a gap is taken to come
        from new failures, which add their own variance to that of the rows at hand.
        """
        from scipy.special import stdtrit

        hurdle = self._beyond(self.step / 2, -stdtrit(self.dof, level))
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            # A variance that rests on k failures has about 2k degrees of freedom.
            n_failures = (self.error / self.failure_size) ** 2 + hurdle / self.failure_size
        hurdle = self._beyond(self.step / 2, -stdtrit(np.fmin(self.dof, 2 * n_failures), level))
        hurdle = np.maximum(hurdle, self.gap - self.limits(level)[0])
        return self._beyond(hurdle + self.step / 2, stdtrit(self.dof, power))  # it takes whole steps to pass

    def _beyond(self, start: FloatArray, t: NDArray[np.floating]) -> FloatArray:
        """The gap g that lies `t` errors above `start`. Its variance is error² + failure·g·(1 − g/largest)."""
        is_possible = start < self.largest
        start, growth = np.where(is_possible, start, 0), t * t * self.failure_size
        a, share = 1 + growth / self.largest, start / self.largest
        shift = growth * (0.5 - share) / a
        spread = np.hypot(t * self.error, np.sqrt(growth) * np.sqrt(start * (1 - share))) / np.sqrt(a)
        return np.where(is_possible, np.minimum(start + shift + np.hypot(shift, spread), self.largest), np.inf)
