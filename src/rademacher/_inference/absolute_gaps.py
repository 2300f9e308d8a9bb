"""Gaps between the absolute values of two means, whose signs the rows may have got wrong.

|a| − |b| is the smaller in size of a − b and a + b, with the sign of their product. So it has the limits that
theirs allow, and is shown to be above zero only if both are. Each of the two spends half of the level.
"""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference.gaps import Gaps


@dataclass(frozen=True, eq=False, kw_only=True)
class AbsoluteGaps(Gaps):
    """Its other fields are those of the gaps if the signs are right."""

    total: FloatArray  # of a pair's two absolute values
    total_error: FloatArray
    total_skew: FloatArray

    def grown(self, factor: FloatArray) -> Self:
        root = np.sqrt(factor)
        return replace(
            super().grown(factor), total_error=self.total_error / root, total_skew=self.total_skew / root
        )

    def limits(self, level: FloatArray | float) -> tuple[FloatArray, FloatArray]:
        gaps, totals = (each.limits(level / 2) for each in self._parts())
        corners = [
            np.sign(gap) * np.sign(total) * np.minimum(np.abs(gap), np.abs(total))
            for gap in gaps
            for total in totals
        ]
        return np.min(corners, axis=0), np.max(corners, axis=0)

    def p_values(self) -> FloatArray:
        gaps, totals = self._parts()
        return np.asarray(np.minimum(2 * np.maximum(gaps.p_values(), totals.p_values()), 1))

    def detectable(self, level: FloatArray | float, power: float = 0.8) -> FloatArray:
        """On whichever side of zero it came."""
        gaps, totals = self._parts()
        return np.maximum(gaps.detectable(level / 2, power), totals.detectable(level / 2, power))

    def _parts(self) -> tuple[Gaps, Gaps]:
        gaps = Gaps(**{field.name: getattr(self, field.name) for field in fields(Gaps)})
        return gaps, replace(
            gaps,
            gap=self.total,
            error=self.total_error,
            skew_below=(-self.total_skew).clip(0),
            skew_above=self.total_skew.clip(0),
            step=2 * self.step,
            failure_size=2 * self.failure_size,
        )


def between_absolute_values(gaps: Gaps, own: Gaps, rows: slice) -> AbsoluteGaps:
    """`own` are the candidates' gaps from zero, and `gaps` those from each of `rows`."""
    own = own.reversed() if (own.gap < 0).any() else own  # a loss may have been negated

    def added(each: FloatArray) -> FloatArray:
        return np.asarray(each + each[rows, None])

    dof = np.minimum(gaps.dof, np.minimum(own.dof, own.dof[rows, None]))
    return AbsoluteGaps(
        **vars(replace(gaps, dof=dof)),
        total=added(own.gap),
        total_error=np.sqrt(np.maximum(2 * added(own.error**2) - gaps.error**2, 0)),  # the parallelogram law
        total_skew=added(own.skew_above - own.skew_below) / 2,
    )
