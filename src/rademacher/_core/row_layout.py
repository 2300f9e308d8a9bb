"""What a table's options, labels and other columns say of each row, as codes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from rademacher._core.contracts import FloatArray
from rademacher._core.labels import Codes
from rademacher._core.table import Repeats

if TYPE_CHECKING:
    import pandas as pd


class Slices(NamedTuple):
    """One column of labels, whose values are the kinds of row that the user cares about."""

    title: str
    codes: Codes
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout:
    labels: "pd.Index[Any]"
    benchmarks: Codes
    benchmark_names: tuple[str, ...]
    dates: Codes | None  # each row's place among them, if every row has one
    weights: FloatArray | None
    groups: Codes | None
    has_named_groups: bool
    folds: Codes | None
    groups_are_folds: bool  # and so are given as `folds`
    seeds: Codes | None
    repeats: Repeats | None  # in place of `seeds`, where each row holds their means
    may_be_samples: bool  # of one fixed model, by their name
    are_repeats: bool  # by their name. Beside folds, they count the cross-validations
    slices: dict[str, Codes]  # that no option names, and so may be groups
    named_slices: tuple[Slices, ...]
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

    def of_rows(self, rows: Codes) -> Self:
        """The codes keep their numbers, so some may no longer occur."""
        by_row: dict[str, Any] = {
            name: one[rows] for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        return replace(
            self,
            **by_row,
            labels=self.labels[rows],
            repeats=self.repeats and self.repeats.of_rows(rows),
            slices={name: codes[rows] for name, codes in self.slices.items()},
            named_slices=tuple(one._replace(codes=one.codes[rows]) for one in self.named_slices),
        )


def codes_of(labels: Any, *, sort: bool = False) -> Codes:
    """Rows with no label are unrelated to each other."""
    codes: Codes = labels.factorize(sort=sort)[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return codes
