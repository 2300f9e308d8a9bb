"""What a table's options, labels and other columns say of each row, as codes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rademacher._core import calendar
from rademacher._core.contracts import FloatArray
from rademacher._core.labels import Codes
from rademacher._core.table import Repeats

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    labels: "pd.Index[Any]"
    benchmarks: Codes
    benchmark_names: tuple[str, ...]
    weights: FloatArray | None
    groups: Codes | None
    has_named_groups: bool
    folds: Codes | None
    groups_are_folds: bool  # and so are given as `folds`
    seeds: Codes | None
    repeats: Repeats | None  # in place of `seeds`, where each row holds their means
    may_be_samples: bool  # of one fixed model, as no option or name says that those are training runs
    slices: dict[str, Codes]
    has_truth: bool
    has_two_values: bool
    is_file: bool

    @property
    def n_rows(self) -> int:
        return len(self.labels)

    @property
    def is_labelled(self) -> bool:
        """Whether the labels say more than the rows' places do."""
        labels = self.labels
        return not (labels.dtype.kind in "iu" and labels.name is None and labels.is_unique)

    @property
    def dates(self) -> Codes | None:
        """Each row's place among the dates, if every row has one."""
        is_dated = calendar.is_dated(self.labels) and not self.labels.hasnans
        return self.labels.factorize(sort=True)[0] if is_dated else None


def codes_of(labels: Any, *, sort: bool = False) -> Codes:
    """Rows with no label are unrelated to each other."""
    codes: Codes = labels.factorize(sort=sort)[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return codes
