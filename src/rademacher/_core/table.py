"""A checked table, as the reader hands it to every question."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.messages import Note

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Stated:
    """What a table's maker or its user says of it, and its cells cannot show."""

    folds: int | None = None  # in one repeat of the cross-validation whose folds are the rows
    benchmarks: str | None = None  # the level of the index that holds them
    higher_is_better: bool | None = None
    has_candidates_in_columns: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    frame: "pd.DataFrame"
    source: str
    notes: tuple[Note, ...]
    rows: NDArray[np.intp]  # where each stood before any sorting by date
    aside: "dict[str, pd.Series[Any]]" = field(default_factory=dict)  # what options name, by the name as typed
    summary: str = ""
    order: tuple[str, ...] = ()  # of all the columns in the file
    classes: tuple[str, ...] = ()  # the text that the `coded` columns' 0, 1, 2, … stand for
    coded: tuple[str, ...] = ()
    stated: Stated = field(default_factory=Stated)
    is_file: bool = False

    @property
    def labels(self) -> "pd.Index[Any] | None":
        import pandas as pd

        return None if self.frame.index.equals(pd.RangeIndex(len(self.frame))) else self.frame.index

    def column(self, *typed: str) -> "Table":
        """One or more that were set aside, as a table of their own."""
        import pandas as pd

        return Table(
            pd.concat([self.aside[name] for name in dict.fromkeys(typed)], axis=1), self.source, (), self.rows
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.frame, dtype, copy=copy)
