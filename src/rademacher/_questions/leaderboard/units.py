"""Which rows depend on each other. A unit is a set of rows that is independent of all the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rademacher._core import FloatArray, Note
from rademacher._core.labels import Codes

FEWEST_UNITS = 5
FEW_UNITS = 30  # below this, the noise has signs for weights and the result says that it is rough


@dataclass(frozen=True, eq=False, kw_only=True)
class Units:
    codes: Codes  # each row's unit
    weights: FloatArray  # of the rows, with a mean of 1 in each benchmark
    benchmarks: Codes
    benchmark_names: tuple[str, ...] = ()
    n_items: int
    n_groups: int | None = None
    times: Codes | None = None  # each row's place among the dates, if rows are to go in blocks
    block: int | None = None
    folds: int | None = None
    inflation: float = 1.0  # of every variance, for dependence that crosses units
    own_inflation: float = 1.0  # on top of that, for a model's own score as against a gap
    doubt: Note | None = None  # why there can be no verdict
    notes: tuple[Note, ...] = ()

    @cached_property
    def sizes(self) -> FloatArray:
        """What each unit counts for, in rows, when every benchmark counts the same."""
        rows = np.bincount(self.benchmarks)
        return np.bincount(self.codes, self.weights * (rows.mean() / rows)[self.benchmarks]).astype(np.float64)

    @property
    def worth(self) -> float:
        """Kish's count: equal units that would be worth as much."""
        return kish_count(self.sizes)

    @property
    def are_rows(self) -> bool:
        return len(self.sizes) == len(self.codes) and len(self.benchmark_names) < 2

    @property
    def are_independent(self) -> bool:
        """Blocks and folds only nearly are, so nothing can be certified on them."""
        return self.folds is None and (self.block or 1) == 1 and self.doubt is None

    def of(self, benchmark: int) -> "tuple[Codes, Codes, Units]":
        """One benchmark's rows, the units that they are in, and those on their own."""
        rows = np.flatnonzero(self.benchmarks == benchmark)
        present, codes = np.unique(self.codes[rows], return_inverse=True)
        # Nadeau and Bengio: training sets overlap, so a mean of J folds has variance 1/J + n_test/n_train.
        inflation = 1 + len(present) / (self.folds - 1) if self.folds else self.inflation
        own = replace(self, codes=codes, weights=self.weights[rows], benchmarks=np.zeros_like(rows))
        n_items = len(present) if self.n_items < len(self.codes) else len(rows)
        return rows, present, replace(own, benchmark_names=(), n_items=n_items, inflation=inflation)


def kish_count(sizes: FloatArray) -> float:
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def summed_by(codes: Codes, values: FloatArray) -> FloatArray:
    """From one column a row to one column a code."""
    counts = np.bincount(codes)
    if len(counts) == len(codes) and (np.diff(codes) > 0).all():
        return values
    return np.add.reduceat(values[:, np.argsort(codes, kind="stable")], counts.cumsum() - counts, axis=1)
