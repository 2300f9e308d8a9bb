"""Gaps whose limits hold at every look.

A limit is the widest that any of several readings gives, and so is wrong only if each of them is. That lets the
rows at hand add a reading, or take one away, at no cost in errors, so long as a right one is always there. Bets
are such a reading: they hold for as long as every score lies from 0 to 1, and the t boundary holds throughout.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference.anytime import boundary
from rademacher._inference.anytime.betting import Bets
from rademacher._inference.gaps import Gaps

_SMALLEST_LEVEL = 1e-300


@dataclass(frozen=True, eq=False)
class RunningGaps:
    """Every array has one entry a gap. Each one-sided claim is wrong at some look with the chance `level`."""

    readings: tuple[Gaps, ...]  # of the same gaps, over `scale`. One with no degrees of freedom shows nothing
    n_scores: FloatArray | float  # that each candidate has, counting every sample of an item
    scale: float = 1.0
    bets: Bets | None = None
    kind: Literal["certified", "asymptotic"] = "asymptotic"

    @property
    def gap(self) -> FloatArray:
        return self.scale * self.readings[0].gap

    def reversed(self) -> Self:
        readings = tuple(each.reversed() for each in self.readings)
        return replace(self, readings=readings, bets=self.bets and self.bets.reversed())

    def limits(self, level: float) -> tuple[FloatArray, FloatArray]:
        return self.lower_limits(level), 0 - self.reversed().lower_limits(level)

    def p_values(self, above: float = 0.0) -> FloatArray:
        """The level at which the lower limit reaches `above`."""
        from scipy.special import stdtrit

        found = [self.bets.p_values(above)] if self.bets else []
        for gaps in self.readings:
            shifted = replace(gaps, gap=gaps.gap - above / self.scale, dof=np.maximum(gaps.dof, 1))
            t = np.abs(stdtrit(shifted.dof, np.minimum(shifted.p_values(), 0.5)))
            found.append(boundary.p_value(t, self.n_scores, gaps.dof))
        return np.asarray(np.max(found, axis=0))

    def detectable(self, level: float, power: float = 0.8) -> FloatArray:
        """An estimate of the least true gap whose lower limit would be above zero at this look."""
        least = self._most(level, lambda gaps, of_one_look: gaps.detectable(of_one_look, power))
        if self.bets:
            least = np.maximum(least, self.gap - self.bets.lower_limits(level))
        return least

    def rows_needed(self, level: float, n: int, above: float = 0.0) -> FloatArray:
        """An estimate of the rows to add to these `n` for a lower limit to pass `above`, if its gap stays."""
        return boundary.rows_needed(lambda factor: self._grown(factor).p_values(above), level, n)

    def lower_limits(self, level: float) -> FloatArray:
        lower = 0 - self._most(level, lambda gaps, of_one_look: -gaps.limits(of_one_look)[0])
        return np.minimum(lower, self.bets.lower_limits(level)) if self.bets else lower

    def _most(self, level: float, figure: Callable[[Gaps, FloatArray], FloatArray]) -> FloatArray:
        """Of any reading, at the level of one look that has the boundary's critical value."""
        from scipy.special import stdtr

        found = []
        for gaps in self.readings:
            t, dof = boundary.critical_value(level, self.n_scores, gaps.dof), np.maximum(gaps.dof, 1)
            of_one_look = np.maximum(stdtr(dof, -np.where(t < np.inf, t, 1)), _SMALLEST_LEVEL)
            found.append(np.where(t < np.inf, figure(replace(gaps, dof=dof), of_one_look), np.inf))
        return np.asarray(self.scale * np.max(found, axis=0))

    def _grown(self, factor: FloatArray) -> Self:
        readings = tuple(each.grown(factor) for each in self.readings)
        bets = self.bets and self.bets.grown(factor)
        return replace(self, readings=readings, n_scores=self.n_scores * factor, bets=bets)
