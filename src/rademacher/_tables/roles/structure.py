"""How a grid's columns of labels stand to each other: which are unique, nested or crossed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rademacher._core.labels import Codes, composed
from rademacher._tables.grid import TEXT, Grid


@dataclass(eq=False)
class Structure:
    """Each column is coded once, so it must not change after it was asked about. A gap counts as a label."""

    grid: Grid
    _codes: dict[frozenset[str], Codes] = field(default_factory=dict)

    def codes(self, *names: str) -> Codes:
        """One for each mix of these columns' labels, in the order met."""
        if (known := frozenset(names)) not in self._codes:
            if len(known) > 1:
                *others, last = dict.fromkeys(names)
                codes = pd.factorize(self.codes(*others) * self.count(last) + self.codes(last))[0]
            elif names:
                codes, labels = pd.factorize(self.grid.frame[names[0]], use_na_sentinel=False)
                if labels.dtype == TEXT and labels.str.contains("[^ -~]", na=False).any():
                    codes = pd.factorize(labels.map(composed), use_na_sentinel=False)[0][codes]
            else:
                codes = np.zeros(len(self.grid.frame), np.intp)
            self._codes[known] = codes
        return self._codes[known]

    def firsts(self, *names: str) -> Codes:
        """The first row with each of those codes."""
        return np.flatnonzero(np.diff(np.maximum.accumulate(self.codes(*names)), prepend=-1))

    def count(self, *names: str) -> int:
        return int(self.codes(*names).max()) + 1

    def are_unique(self, *names: str) -> bool:
        """Whether together they tell every row apart."""
        n_rows = len(self.grid.frame)
        return math.prod(map(self.count, names)) >= n_rows and self.count(*names) == n_rows

    def sorts_rows(self, name: str) -> bool:
        """Into several kinds, some with more than one row."""
        return 1 < self.count(name) < len(self.grid.frame)

    def is_constant(self, name: str, within: Sequence[str]) -> bool:
        return self.count(*within, name) == self.count(*within)

    def is_crossed(self, name: str, others: Sequence[str]) -> bool:
        """Whether more pairs occur than it takes to link the labels of both, as chance ties alone would."""
        return self.count(*others, name) >= self.count(*others) + self.count(name)

    def coverage(self, name: str, other: str) -> float:
        """The share of all possible pairs that occur."""
        return self.count(name, other) / (self.count(name) * self.count(other))

    def finest(self, names: Sequence[str]) -> list[str]:
        """Those that are not constant within another. Of two that sort the rows alike, the first."""
        kept: list[str] = []
        for name in sorted(names, key=self.count, reverse=True):
            if not any(self.is_constant(name, [other]) for other in kept):
                kept.append(name)
        return kept
