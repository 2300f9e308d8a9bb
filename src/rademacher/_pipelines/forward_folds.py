"""Folds of dated rows, each trained on earlier rows alone, in whatever order the rows came."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher._core import InputError, option
from rademacher._core.labels import Codes
from rademacher._pipelines.overlap import overlapping_dates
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
        settings = min(count, most), rows.dates, rows.classify and rows.values.ndim == 1
        return Purged(*settings, gap) if (gap := overlapping_dates(rows)) else cls(*settings)

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[Codes, Codes]]:
        return self._split(y, gap=0)

    def _split(self, y: Any, gap: int) -> Iterator[tuple[Codes, Codes]]:
        n_dates, n_needed = int(self.dates.max()) + 1, 1
        if self.classify:
            labels = np.ravel(y)
            n_needed += int(self.dates[labels != labels[self.dates.argmin()]].min(initial=n_dates))
        gap = max(0, min(gap, n_dates - n_needed - self.n_splits))
        size = max(1, min((n_dates - gap) // (self.n_splits + 1), (n_dates - gap - n_needed) // self.n_splits))
        oldest_first = np.argsort(self.dates, kind="stable")
        in_order = self.dates[oldest_first]
        for first in range(n_dates - self.n_splits * size, n_dates, size):
            trained, start, stop = np.searchsorted(in_order, (first - gap, first, first + size))
            yield oldest_first[:trained], oldest_first[start:stop]


@dataclass(frozen=True, eq=False)
class Purged(ByDate):
    """No fold is trained on the `gap` dates before it, whose targets overlap its own."""

    gap: int

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[Codes, Codes]]:
        return self._split(y, self.gap)


@dataclass(frozen=True, eq=False)
class ByDateAndGroup:
    """Each stretch of dates is tested a few groups at a time, trained on the other groups' earlier dates."""

    by_date: ByDate
    parts: Codes  # of each row: the fold that holds its group

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[Codes, Codes]]:
        for earlier, later in self.by_date.split(X, y):
            for part in range(self.parts.max() + 1):
                train, test = earlier[self.parts[earlier] != part], later[self.parts[later] == part]
                if len(train) and len(test) > 1:
                    yield train, test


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
