"""Folds of dated rows, each trained on earlier rows alone, in whatever order the rows came."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from rademacher._core import InputError, option
from rademacher._core.labels import Codes
from rademacher._pipelines.rows import Rows


@dataclass(frozen=True, eq=False)
class ByDate:
    """scikit-learn's `TimeSeriesSplit` of the distinct dates, so that no date is on both sides.

    A classifier's first fold is trained on enough dates to have met two classes.
    """

    n_splits: int
    dates: Codes
    classify: bool

    @classmethod
    def checked(cls, rows: Rows, count: int, *, count_is_given: bool) -> "ByDate":
        assert rows.dates is not None
        most = int(rows.dates.max())
        if most < (count if count_is_given else 1):
            raise InputError(
                f"{count} folds in time order need {count + 1} dates, and there are {most + 1}. If the rows "
                "are no time series, give " + option("independent", True) + ".",
                code="too_little_data",
            )
        return cls(min(count, most), rows.dates, rows.classify and rows.values.ndim == 1)

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[Codes, Codes]]:
        n_dates = int(self.dates.max()) + 1
        size = n_dates // (self.n_splits + 1)
        if self.classify:
            labels = np.ravel(y)
            second_class = self.dates[labels != labels[self.dates.argmin()]].min(initial=n_dates)
            size = max(1, min(size, (n_dates - 1 - int(second_class)) // self.n_splits))
        oldest_first = np.argsort(self.dates, kind="stable")
        edges = np.searchsorted(
            self.dates[oldest_first], range(n_dates - self.n_splits * size, n_dates + 1, size)
        )
        for start, stop in pairwise(edges):
            yield oldest_first[:start], oldest_first[start:stop]


@dataclass(frozen=True, eq=False)
class OldestFirst:
    """The user's own `TimeSeriesSplit`, which takes the rows' order for their order in time."""

    splitter: Any
    order: Codes

    @property
    def n_splits(self) -> int:
        return int(self.splitter.n_splits)

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[Codes, Codes]]:
        for train, test in self.splitter.split(self.order):
            yield self.order[train], self.order[test]
