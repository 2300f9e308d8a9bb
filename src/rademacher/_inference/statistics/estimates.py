"""The contract of a statistic, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import FEW_UNITS, Design
from rademacher._inference.sources import Source


class Statistic(Protocol):
    @property
    def influence(self) -> FloatArray:
        """One row a candidate and one column a row of the table, to show how the rows depend on each other."""

    def estimate(self, design: Design) -> "Estimates": ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Estimates:
    """The arrays have one entry or row a candidate. They are less `origin`, and over `scale`."""

    values: FloatArray
    sums: FloatArray  # each unit's influence, centred and inflated: a value's error is their total over `n`
    sizes: FloatArray  # of the units. They add up to `n`, and are 0 for any that add noise and no rows
    n: int
    effective_size: float
    dof: float  # the most degrees of freedom that a variance can have
    origin: float = 0.0
    scale: float = 1.0
    is_mean: bool = False  # of a score for each row
    is_absolute: bool = False  # the size of such a mean. The sums are right only if its sign is
    shows_skew: bool = True  # otherwise the sums show the values' covariance, and no more
    strata: tuple["Estimates", ...] = ()  # if there are several
    replicates: FloatArray | None = None  # the values under a second source of noise, such as each fold's fit
    sources: tuple[Source, ...] = ()  # of noise that runs across the units
    notes: tuple[Note, ...] = ()

    # For small samples:
    steps: FloatArray | float = 0.0  # how far one wrong answer moves a gap, or 0 if it moves smoothly
    failure_sizes: FloatArray | float = 0.0  # and how far one failure that the rows missed would
    row_ranks: FloatArray | None = None  # in each candidate's ranking, from 0 to 1
    by_data_set: FloatArray | None = None  # the scores behind mean ranks, with NaN for those that are missing
    bias: FloatArray | float = 0.0
    threshold_bias: FloatArray | float = (
        0.0  # the part of it that differs between fine rankings and coarse ones
    )
    has_unit_gaps: bool = False  # on any row, two candidates are level or one step apart
    error_of_errors: float = 0.0  # the relative standard error of a standard error that comes from resamples

    # For the interval of a mean:
    is_binary: bool = False  # the table has two values, and `values` are the rates of the higher
    is_plain: bool = False  # as for a design
    is_independent: bool = True  # likewise
    efficiency: FloatArray | float = 1.0  # the variance of the plain mean over that of the value
    is_nearly_constant: NDArray[np.bool_] | bool = False  # too few units differ from the usual score
    lacks_interval: NDArray[np.bool_] | bool = False  # the nearly constant ones and those that may be like them

    def in_units(self, values: FloatArray) -> FloatArray:
        return self.origin + self.scale * values

    @property
    def scores(self) -> FloatArray:
        return self.in_units(self.values)

    @property
    def can_resample(self) -> bool:
        """Whether the sums are the units' own scores, and a resample of them is like a new sample."""
        return self.is_mean and self.shows_skew and not self.sources

    @property
    def flips_signs(self) -> bool:
        """Whether the units are so few that draws flip the signs of their gaps."""
        return self.can_resample and self.effective_size < FEW_UNITS

    @property
    def has_symmetric_gaps(self) -> bool:
        """Whether those flips are a test in themselves, as for scores of two values in a few groups."""
        return self.flips_signs and self.has_unit_gaps and self.is_independent and not self.is_plain

    @cached_property
    def totals(self) -> FloatArray:
        """The sums before they were centred."""
        return self.sums + self.values[:, None] * self.sizes

    def errors(self, norms: FloatArray) -> FloatArray:
        """The standard errors, from the units alone, of whatever has sums with these norms."""
        size = self.effective_size
        return np.asarray(norms / self.n * (size / max(size - 1, 1)) ** 0.5)

    @cached_property
    def loadings(self) -> FloatArray:
        """Those of all the sources, in the units of the sums."""
        none = np.empty((len(self.values), 0))
        in_errors: FloatArray = np.hstack([none, *(each.loadings for each in self.sources)])
        return in_errors / self.errors(np.ones(1))

    @property
    def is_zero_one(self) -> bool:
        """Only 0 and 1 declare a range. Any other two values may be just those that turned up."""
        return self.is_binary and (self.origin, self.scale) == (0, 1)

    @cached_property
    def norms(self) -> FloatArray:
        return np.asarray(np.sqrt(np.vecdot(self.sums, self.sums)))

    @cached_property
    def factor(self) -> FloatArray:
        """Rows with the products of the sums and loadings, and so all their normal noise."""
        return np.hstack([self._factor_of_sums(), self.loadings]) if self.sources else self._factor_of_sums()

    def _factor_of_sums(self) -> FloatArray:
        """A mean keeps its units, so that a series which all candidates share cancels in every draw."""
        if self.is_mean or self.sums.shape[1] <= len(self.sums):
            return self.sums
        order = np.argsort(self.sums @ np.sqrt(np.arange(self.sums.shape[1])))  # whatever order they came in
        return np.asarray(np.linalg.qr(self.sums[order].T, mode="r")).T[order.argsort()]

    def oriented(self, direction: int) -> "Estimates":
        """For comparisons, in which higher is better. `direction` is −1 for a loss."""
        if direction > 0:
            return self
        strata = tuple(stratum.oriented(direction) for stratum in self.strata)
        by_data_set = None if self.by_data_set is None else -self.by_data_set
        return replace(self, values=-self.values, sums=-self.sums, by_data_set=by_data_set, strata=strata)


def of_rows(influence: FloatArray, design: Design, origin: float = 0.0, scale: float = 1.0) -> Estimates:
    """The mean of each row of `influence`, in a design of one stratum. It is changed in place."""
    values = (influence * design.weights).mean(axis=1)
    influence -= values[:, None]
    influence *= design.weights * design.inflation**0.5
    return Estimates(
        values=values,
        sums=design.sums(influence),
        sizes=design.sizes,
        n=len(design.units),
        effective_size=design.effective_size,
        dof=design.effective_size - 1,
        origin=origin,
        scale=scale,
        shows_skew=design.can_resample,
        is_plain=design.is_plain,
        is_independent=design.is_independent,
    )


def stratified(design: Design, estimate: Callable[[Codes, Design], Estimates]) -> Estimates:
    """`estimate` is given each stratum's rows and design."""
    strata = [design.stratum(at) for at in range(design.n_strata)]
    return averaged([estimate(rows, own) for rows, _, own in strata], [units for _, units, _ in strata], design)


def averaged(strata: list[Estimates], places: list[Codes], design: Design) -> Estimates:
    """`places` are those of each stratum's units among all. None adds noise for being harder."""
    if len(strata) == 1:
        return strata[0]
    first, count = strata[0], len(strata)
    n, n_units = sum(each.n for each in strata), max(int(units.max()) for units in places) + 1
    sums, sizes = np.zeros((len(first.values), n_units)), np.zeros(n_units)
    for units, each in zip(places, strata, strict=True):
        share = n / (count * each.n)
        sums[:, units] += each.sums * share * (each.effective_size / max(each.effective_size - 1, 1)) ** 0.5
        sizes[units] += each.sizes * share
    if sum(map(len, places)) > n_units and design.effective_size > 1:  # shared units are centred only once
        sums *= (1 - 1 / design.effective_size) ** 0.5

    def across(name: str) -> FloatArray:
        return np.array([getattr(each, name) for each in strata])

    dof = count**2 / (1 / np.maximum(across("dof"), 1)).sum()  # Satterthwaite's, for strata that vary alike
    return replace(
        first,
        values=across("values").mean(axis=0),
        sums=sums,
        sizes=sizes,
        n=n,
        effective_size=design.effective_size,
        dof=min(dof, design.effective_size - 1),
        strata=tuple(strata),
        steps=across("steps").max(axis=0) / count,
        failure_sizes=across("failure_sizes").max(axis=0) / count,
        row_ranks=None if first.row_ranks is None else np.hstack([np.asarray(one.row_ranks) for one in strata]),
        bias=across("bias").mean(axis=0),
        threshold_bias=across("threshold_bias").mean(axis=0),
        error_of_errors=across("error_of_errors").max(),
        is_plain=False,
        is_nearly_constant=np.asarray(across("is_nearly_constant").all(axis=0)),
        lacks_interval=np.asarray(across("lacks_interval").all(axis=0)),
    )


def with_steps(estimates: Estimates, steps: FloatArray, influence: FloatArray, design: Design) -> Estimates:
    """`steps` are in the score's own units, and a failure is as many of them as the rows that fail together."""
    steps = steps / estimates.scale
    n_rows = design.failure_share(influence) * len(design.units)
    return replace(estimates, steps=steps, failure_sizes=steps * n_rows)
