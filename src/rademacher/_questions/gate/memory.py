"""How long the gaps of dated rows persist, as the whole table shows and a month of it is too short to."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference import dependence
from rademacher._inference.designs.blocks import Blocks
from rademacher._inference.designs.clusters import Design
from rademacher._questions.leaderboard.units import Units


@dataclass(frozen=True, eq=False)
class Memory:
    dates: Codes  # of the table's rows
    measured: dependence.Dependence

    @classmethod
    def of(cls, units: Units, gaps: FloatArray) -> Self | None:
        """A given `block` is taken on trust."""
        if units.dates is None or units.block is not None:
            return None
        by_date = units.design(units.dates).sums(gaps)
        return cls(units.dates, dependence.measure(dependence.standardised(by_date)))

    def lent_to(self, design: Design, rows: Codes) -> Design:
        """So far as these rows' dates follow on from each other, which Mondays do not."""
        dates = np.unique(self.dates[rows])
        if not isinstance(design, Blocks) or len(dates) > self.dates.max():
            return design
        missed = np.mean(np.diff(dates) == 1) * self.measured.missed(design.length).item()
        return replace(design, missed=max(design.missed, float(missed)))
