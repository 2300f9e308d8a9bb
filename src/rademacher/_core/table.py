"""A checked table, as the reader hands it to every question."""

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rademacher._core.messages import Note

if TYPE_CHECKING:
    import pandas as pd

Role = Literal[
    "item",  # labels or numbers the rows
    "date",
    "fold",
    "seed",  # numbers the repeats of an item
    "candidate",  # names the candidates of a long table
    "score",  # a candidate's scores, predictions or returns. In a long table, those of all
    "feature",
    "truth",
    "group",
    "benchmark",  # says which set of items a row belongs to
    "slice",  # sorts the rows into kinds, which may or may not vary together
    "weight",
    "companion",  # a series that returns are measured against, or their cash flows
    "unused",
]
# What settled it: the user's option, a frame's own index, a known export, the cells alone, or also the name.
Reason = Literal["option", "index", "export", "structure", "name"]
METRIC_COLUMN = re.compile(r"(?i)(metric|measure|scorer)[ _]?(name)?")  # says which score each row holds


class Assigned(NamedTuple):
    role: Role
    reason: Reason


@dataclass(frozen=True, kw_only=True)
class Stated:
    """What a table's maker or its user says of it, and its cells cannot show."""

    benchmarks: str | None = None  # the level of the index that holds them
    score: str | None = None  # its name: a long table's column of values, or a log's metric
    higher_is_better: bool | None = None
    has_candidates_in_columns: bool = False
    has_folds: bool = False  # a column says that the rows are folds, even one that was left out


class Repeats(NamedTuple):
    """The values that a table's cells are the means of, one for each seed or sample that has one."""

    name: str  # of the column or columns that number them
    rows: NDArray[np.intp]  # places in the table's frame
    columns: NDArray[np.intp]
    seeds: NDArray[np.intp]  # equal within a column where the same run made the values
    values: NDArray[np.float64]

    def taken(self, at: NDArray[np.intp]) -> "Repeats":
        return Repeats(self.name, self.rows[at], self.columns[at], self.seeds[at], self.values[at])

    def of_rows(self, rows: NDArray[np.intp]) -> "Repeats":
        """For the frame that has these rows, in this order."""
        counts = np.bincount(self.rows, minlength=rows.max() + 1)
        if np.array_equal(rows, np.arange(len(counts))):
            return self
        sizes = counts[rows]
        places = np.repeat(counts.cumsum()[rows] - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        found = self.taken(self.rows.argsort(kind="stable")[places])
        return found._replace(rows=np.repeat(np.arange(len(rows)), sizes))


@dataclass(frozen=True, eq=False)
class Table:
    frame: "pd.DataFrame"
    source: str
    notes: tuple[Note, ...]
    rows: NDArray[np.intp]  # where each stood before any sorting by date
    roles: dict[str, Assigned]  # of every column at the source, in its order
    aside: "dict[str, pd.Series[Any]]" = field(default_factory=dict)  # what options name, by the name as typed
    # By name, the columns and levels of the index that no option names, and whose role is a date, fold, seed,
    # group, slice or weight. The dates that label the rows are not among them. A row may lack its label.
    found: "dict[str, pd.Series[Any]]" = field(default_factory=dict)
    repeats: Repeats | None = None
    numbering: "dict[str, pd.Series[Any]]" = field(default_factory=dict)  # ids that are not in the index
    summary: str = ""
    classes: tuple[str, ...] = ()  # the text that the `coded` columns' 0, 1, 2, … stand for
    coded: tuple[str, ...] = ()
    stated: Stated = field(default_factory=Stated)
    is_file: bool = False
    arrival: NDArray[np.intp] | None = None  # where each row stood in its runs, if they had another order

    @property
    def labels(self) -> "pd.Index[Any] | None":
        import pandas as pd

        return None if self.frame.index.equals(pd.RangeIndex(len(self.frame))) else self.frame.index

    def of_rows(self, rows: NDArray[np.intp]) -> Self:
        return replace(
            self,
            frame=self.frame.iloc[rows],
            rows=self.rows[rows],
            arrival=None if self.arrival is None else self.arrival[rows],
            aside={name: column.iloc[rows] for name, column in self.aside.items()},
            found={name: column.iloc[rows] for name, column in self.found.items()},
            numbering={name: column.iloc[rows] for name, column in self.numbering.items()},
            repeats=self.repeats and self.repeats.of_rows(rows),
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.frame, dtype, copy=copy)
