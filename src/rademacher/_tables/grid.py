"""A table's cells under their names: how many there may be, and what it takes to point a user at one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rademacher._core import InputError, Note, doubt, fault, info, option
from rademacher._core.labels import matching
from rademacher._core.messages import ErrorCode, Words, see
from rademacher._core.phrases import listed, quoted
from rademacher._core.table import Stated
from rademacher._tables.options import MAX_CELLS

_FEW_COLUMNS = 20
_BYTES_A_CELL = 32
_CELLS_A_ROW = 5
_CELLS_A_COLUMN = 100
_COLUMNS_AT_ANY_LIMIT = 10_000
UNPACK = "Unpack it, and give the table inside"
PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
# pandas 3's "str". Before it, that name meant objects, and spelt a gap as "nan".
TEXT: Any = pd.StringDtype("pyarrow", na_value=np.nan) if PANDAS >= (2, 3) else "string[pyarrow_numpy]"
Column: TypeAlias = "pd.Series[Any]"


@dataclass(eq=False, kw_only=True)
class Grid:
    """`frame` is indexed by each row's number at its source. The steps that follow change it in place."""

    frame: pd.DataFrame
    source: str
    row_word: str = "line"
    column_word: str = "column"
    is_file: bool = True
    are_items: bool = False  # whether the rows are a leaderboard's
    holds_scores: bool = False  # of items, and not their predictions
    stated: Stated = field(default_factory=Stated)
    decimal: str | None = None  # the mark, once it is known
    typed: bool = False  # whether the file itself tells text from numbers
    as_text: list[str] = field(default_factory=list)  # columns that are never read as numbers
    # These three are a frame's.
    levels: list[str] = field(default_factory=list)  # the columns that were its index
    originals: dict[str, Column] = field(default_factory=dict)  # of levels and named columns, as they came
    candidates: frozenset[str] = frozenset()  # columns that are known to label nothing, as an array's are
    notes: list[Note] = field(default_factory=list)
    n_skipped: int = 0

    def __post_init__(self) -> None:
        if self.frame.empty:
            raise fault(self.source, "has no rows of values", "too_little_data")
        if not (names := self.frame.columns).is_unique:
            first, second, *_ = np.flatnonzero(names == (name := names[names.duplicated()][0])) + 1
            problem = f"has more than one column named {quoted(name)} (columns {first} and {second})"
            raise fault(self.source, f"{problem}. Give each its own name", "ambiguous")

    @property
    def names(self) -> list[str]:
        return self.frame.columns.tolist()

    @property
    def first_name(self) -> str:
        return str(self.frame.columns[0])

    def names_of(self, kinds: str) -> list[str]:
        """The columns whose dtype is of one of these kinds. Text is O."""
        return [
            name
            for name, dtype in zip(self.names, self.frame.dtypes.tolist(), strict=True)
            if dtype.kind in kinds
        ]

    def find(self, name: str, given_as: str = "") -> str:
        return find_name(name, self.names, self.source, given_as=given_as)

    def present(self, names: Iterable[str]) -> list[str]:
        """Those that are columns, as spelt here. In a long table the others may be candidates."""
        return [found for name in names for found in matching(name, self.names)]

    def absent(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if not matching(name, self.names))

    def row(self, at: int) -> dict[str, Any]:
        return dict(zip(self.names, self.frame.iloc[at : at + 1].to_numpy(object)[0].tolist(), strict=True))

    def replace(self, columns: dict[str, Column]) -> None:
        if len(columns) > _FEW_COLUMNS:  # setting each takes time in proportion to the frame's width
            merged = {name: columns.get(str(name), column) for name, column in self.frame.items()}
            self.frame = pd.DataFrame(merged, copy=False)
        else:
            for name, column in columns.items():
                self.frame[name] = column

    def skip_rows(self, skipped: NDArray[np.bool_]) -> None:
        self.frame = self.frame.take(np.flatnonzero(~skipped))
        self.n_skipped += int(skipped.sum())
        if self.frame.empty:
            problem = "has only summary figures. It needs a row for each period or item"
            raise fault(self.source, problem, "too_little_data")

    def info(self, code: str, words: Words) -> None:
        self.notes.append(info(code, words))

    def doubt(self, code: str, words: Words, brief: str = "") -> None:
        self.notes.append(doubt(code, words, brief))

    def see(self, name: str) -> Words:
        """The end of a note. The reader's options are for files alone."""
        return see(name) if self.is_file else "."

    def with_option(self, name: str, *value: str) -> Words:
        return " with " + option(name, *value) if self.is_file else ""

    def place(self, row: int) -> str:
        return f"{self.row_word} {self.frame.index[row]}" + ("" if self.is_file else " (counting from 0)")

    def refuse(self, row: int, name: object, problem: Words, code: ErrorCode = "bad_value") -> NoReturn:
        """`row` is a position in the frame."""
        raise fault(f"{self.source}, {self.place(row)}, {self.column_word} {quoted(name)}", problem, code)

    def refuse_any(self, is_bad: ArrayLike, name: str, problem: Words, code: ErrorCode = "bad_value") -> None:
        """Quotes the first such cell of the column."""
        for row in np.flatnonzero(is_bad)[:1].tolist():
            self.refuse(row, name, f"is {quoted(self.frame[name].iloc[row])}, " + problem, code)


def spells(text: Column, pattern: str) -> "pd.Series[bool]":
    return text.str.fullmatch(f"(?:{pattern})", na=False)


def holds(text: Column, part: str) -> "pd.Series[bool]":
    return text.str.contains(part, regex=False, na=False)


def without(names: Iterable[str], others: Iterable[str]) -> list[str]:
    unwanted = set(others)
    return [name for name in names if name not in unwanted]


def find_name(name: str, names: Sequence[str], source: str, noun: str = "column", given_as: str = "") -> str:
    if len(matches := matching(name, names)) != 1:
        problem = f"has no single {noun} named {quoted(name)}. It has {listed(names, 12)}"
        raise fault(source, problem + (". Give one as " + option(given_as) if given_as else ""), "bad_option")
    return matches[0]


def damaged(source: str, kind: str) -> InputError:
    return fault(source, f"is a {kind} file that is cut short or damaged. Copy it again")


def require_shape(n_rows: int, n_columns: int, source: str, max_cells: int, cost: int = 1) -> None:
    """A row or a column takes memory of its own, so their numbers have limits too."""
    if n_rows * n_columns * cost > max_cells:
        refuse_size(source, f"{max_cells // cost:,} cells")
    most_rows = max(max_cells, MAX_CELLS) // _CELLS_A_ROW
    most_columns = max(max_cells // _CELLS_A_COLUMN, _COLUMNS_AT_ANY_LIMIT)
    for count, most, noun in ((n_rows, most_rows, "rows"), (n_columns, most_columns, "columns")):
        if count > most:
            refuse_size(source, f"{most:,} {noun}")


def most_bytes(max_cells: int, cost: int = 1) -> int:
    return max(max_cells, MAX_CELLS) * _BYTES_A_CELL // cost


def require_bytes(n_bytes: int, source: str, max_cells: int, cost: int = 1) -> None:
    if n_bytes > (most := most_bytes(max_cells, cost)):
        refuse_size(source, f"{most:,} bytes of cells")


def refuse_size(source: str, limit: str) -> NoReturn:
    advice = "Save a smaller table or, if there is memory for it, raise " + option("max_cells")
    raise fault(source, f"has more than the limit of {limit}. " + advice, "too_large")
