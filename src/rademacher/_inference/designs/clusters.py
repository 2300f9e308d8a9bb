"""The contract of a design, and the plainest one: rows in clusters that are independent of each other."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._core.labels import Codes

FEWEST_UNITS = 5
FEW_UNITS = 30  # below this, their sum is far from normal


@dataclass(frozen=True, eq=False, kw_only=True)
class Design:
    """Rows in units. Units are independent, unless a subclass says by how much they are not."""

    units: Codes  # of each row
    weights: FloatArray  # of the rows, with a mean of 1 in each stratum
    strata: Codes  # of each row. Strata count equally, and each varies about its own value
    n_items: int  # fewer than the rows if some are repeats of one item
    can_resample: ClassVar[bool] = True  # whether resampled units show the shape of the noise

    @property
    def inflation(self) -> float:
        """The true variance over what independent units would give."""
        return 1.0

    @property
    def is_independent(self) -> bool:
        """Whether the units are exactly so, as a certificate needs."""
        return True

    @cached_property
    def sizes(self) -> FloatArray:
        """What each unit counts for, in rows."""
        rows = np.bincount(self.strata)
        return np.bincount(self.units, self.weights * (rows.mean() / rows)[self.strata]).astype(np.float64)

    @cached_property
    def effective_size(self) -> float:
        return kish_count(self.sizes)

    @property
    def n_strata(self) -> int:
        return int(self.strata.max()) + 1

    @property
    def is_plain(self) -> bool:
        """Whether each unit is one row, and all count the same."""
        return len(self.sizes) == len(self.units) and self.n_strata == 1 and not np.ptp(self.weights)

    def sums(self, by_row: NDArray[Any]) -> FloatArray:
        """From one column a row to one column a unit."""
        order, starts = self._runs
        in_order = by_row if order is None else by_row[:, order]
        if len(starts) == len(self.units):
            return np.asarray(in_order, np.float64)
        return np.add.reduceat(in_order, starts, axis=1, dtype=np.float64)

    @cached_property
    def _runs(self) -> tuple[Codes | None, Codes]:
        """The order that puts each unit's rows together, unless they are, and where each then starts."""
        counts, is_sorted = np.bincount(self.units), (self.units[1:] >= self.units[:-1]).all()
        return None if is_sorted else np.argsort(self.units, kind="stable"), counts.cumsum() - counts

    def stratum(self, at: int) -> tuple[Codes, Codes, Self]:
        """Its rows, the units that they are in, and the design of those rows alone."""
        rows = np.flatnonzero(self.strata == at)
        present, units = np.unique(self.units[rows], return_inverse=True)
        n_items = len(present) if self.n_items < len(self.units) else len(rows)
        own = replace(self, units=units, weights=self.weights[rows], strata=0 * rows, n_items=n_items)
        return rows, present, own

    def of_rows(self, is_kept: NDArray[np.bool_]) -> Self:
        """The design of these rows alone, which are in every stratum."""
        present, units = np.unique(self.units[is_kept], return_inverse=True)
        strata, weights = self.strata[is_kept], self.weights[is_kept]
        n_items = len(present) if self.n_items < len(self.units) else len(units)
        return replace(
            self, units=units, weights=with_mean_one(weights, strata), strata=strata, n_items=n_items
        )

    def dof_of(self, rows: NDArray[np.bool_]) -> float:
        """The degrees of freedom in a statistic that rests on these rows."""
        return min(self.effective_size, kish_count(np.bincount(self.units, rows).astype(np.float64))) - 1

    def failure_share(self, influence: FloatArray) -> float:
        """The share of all rows that go wrong together: an item's, or as many as the design effect shows."""
        n = len(self.units)
        if self.n_items < n or len(self.sizes) == n:
            return 1 / self.n_items
        centred = (influence - influence.mean(axis=1, keepdims=True)) * self.weights
        apart, together = (float(np.vecdot(each, each).sum()) for each in (centred, self.sums(centred)))
        return max(together * self.inflation / apart if apart else n / self.effective_size, 1) / n


@dataclass(frozen=True, eq=False, kw_only=True)
class Averages(Design):
    """Units that may be too few to resample, but are near normal, as each is a mean of many scores."""

    can_resample: ClassVar[bool] = False


_Kind = TypeVar("_Kind", bound=Design)


def like(kind: type[_Kind], design: Design, **changes: Any) -> _Kind:
    """A design of this kind on the same rows."""
    kept: dict[str, Any] = {"units": design.units, "weights": design.weights, "strata": design.strata}
    return kind(n_items=design.n_items, **(kept | changes))


def clusters(units: Codes) -> Design:
    n = len(units)
    return Design(units=units, weights=np.ones(n), strata=np.zeros(n, np.intp), n_items=n)


def independent(n: int) -> Design:
    return clusters(np.arange(n))


def with_mean_one(weights: FloatArray, strata: Codes) -> FloatArray:
    return np.asarray(weights * (np.bincount(strata) / np.bincount(strata, weights))[strata])


def kish_count(sizes: FloatArray) -> float:
    """The effective sample size: how many equal units would give a mean that is as precise."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))
