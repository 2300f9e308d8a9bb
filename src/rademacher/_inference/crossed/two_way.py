"""Two designs on the same rows, such as groups by dates. All candidates share the levels of both."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import meetings
from rademacher._inference.designs.clusters import Design, like
from rademacher._inference.differences import differences
from rademacher._inference.sources import Component
from rademacher._inference.statistics.estimates import Estimates, Statistic


@dataclass(frozen=True, eq=False)
class TwoWay:
    """One statistic under the first design, the second, and the cells where their units meet."""

    first: Estimates
    second: Estimates
    cells: Estimates
    inflations: tuple[float, float]

    def of_values(self) -> list[Component]:
        return [self._component(lambda each: each.norms)]

    def of_gaps(self, rows: slice) -> list[Component]:
        return [self._component(lambda each: differences(each.sums, rows).norms)]

    @property
    def loadings(self) -> FloatArray:
        """The second's noise, shrunk to the share that it adds to a typical gap."""
        gaps = self._component(lambda each: np.linalg.norm(each.sums - each.sums.mean(axis=0), axis=1))
        typical = gaps if gaps.error.any() else self.of_values()[0]
        share = np.median(typical.added / np.where(typical.error > 0, typical.error, np.inf))
        return self._errors(self.second, self.second.sums) * float(share)

    def _errors(self, part: Estimates, norms: FloatArray) -> FloatArray:
        return part.errors(norms) * (part.scale / self.first.scale)

    def _component(self, norms_of: Callable[[Estimates], FloatArray]) -> Component:
        """What both designs count is the residual of a two-way analysis of variance on the cells."""
        parts = self.first, self.second, self.cells
        first, second, cells = (self._errors(each, norms_of(each)) for each in parts)
        shared = np.minimum(first, second)  # all of the smaller, if one design nests in the other
        dofs = [each.effective_size - 1 for each in parts]
        if (residual_dof := dofs[2] - dofs[0] - dofs[1]) >= 1:
            size = np.where(cells > 0, cells, np.inf)
            explained = sum(
                dof * (error / size) ** 2 / inflation
                for dof, error, inflation in zip(dofs, (first, second), self.inflations, strict=False)
            )
            shared = np.minimum(shared, cells * np.sqrt(np.maximum(dofs[2] - explained, 0) / residual_dof))
        return Component(second, shared, max(self.second.dof, 1))


def crossed_with(estimates: Estimates, statistic: Statistic, design: Design, other: Design) -> Estimates:
    """`estimates` are the statistic's under `design`."""
    second = statistic.estimate(other)
    cells = statistic.estimate(like(Design, design, units=meetings(design.units, other.units)))

    def crossed(*parts: Estimates) -> Estimates:
        source = TwoWay(parts[0], parts[1], parts[2], (design.inflation, other.inflation))
        return replace(parts[0], sources=(*parts[0].sources, source))

    strata = tuple(map(crossed, estimates.strata, second.strata, cells.strata))
    return replace(crossed(estimates, second, cells), strata=strata)
