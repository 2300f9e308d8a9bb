"""A file's cells under their names, with what it takes to point a user at one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import InputError, Note
from rademacher._tables.phrases import listed, quoted

_FEW_COLUMNS = 20


@dataclass(eq=False, kw_only=True)
class Grid:
    """`frame` is indexed by each row's number in the file. The steps that follow change it in place."""

    frame: pd.DataFrame
    source: str
    row_word: str = "line"
    decimal: str | None = None  # the mark, once it is known
    typed: bool = False  # whether the file itself tells text from numbers
    as_text: list[str] = field(default_factory=list)  # columns that are never read as numbers
    notes: list[Note] = field(default_factory=list)
    n_skipped: int = 0

    def __post_init__(self) -> None:
        if self.frame.empty:
            raise InputError(f"{self.source} has no rows of values.")
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            first, second = [at + 1 for at, name in enumerate(self.names) if name == repeated[0]][:2]
            raise InputError(
                f"{self.source} has more than one column named {quoted(repeated[0])} "
                f"(columns {first} and {second}). Give each its own name."
            )

    @property
    def names(self) -> list[str]:
        return self.frame.columns.tolist()

    @property
    def first_name(self) -> str:
        return str(self.frame.columns[0])

    def names_of(self, kinds: str) -> list[str]:
        """The columns whose dtype is of one of these kinds. Text is O."""
        return [name for name, dtype in zip(self.names, self.frame.dtypes, strict=True) if dtype.kind in kinds]

    def find(self, name: str) -> str:
        return find_name(name, self.names, self.source)

    def replace(self, columns: dict[str, "pd.Series[Any]"]) -> None:
        if len(columns) > _FEW_COLUMNS:  # setting each takes time in proportion to the frame's width
            merged = {name: columns.get(str(name), column) for name, column in self.frame.items()}
            self.frame = pd.DataFrame(merged, copy=False)
        else:
            for name, column in columns.items():
                self.frame[name] = column

    def skip_rows(self, skipped: NDArray[np.bool_]) -> None:
        self.frame = self.frame[~skipped]
        self.n_skipped += int(skipped.sum())
        if self.frame.empty:
            raise InputError(f"{self.source} has only summary figures. It needs a row for each period or item.")

    def note(self, code: str, message: str) -> None:
        self.notes.append(Note(code, message))

    def place(self, row: int) -> str:
        return f"{self.row_word} {self.frame.index[row]}"

    def refuse(self, row: int, name: str, problem: str) -> NoReturn:
        """`row` is a position in the frame."""
        raise InputError(f"{self.source}, {self.place(row)}, column {quoted(name)} {problem}.")


def matching(name: str, names: Sequence[str]) -> list[str]:
    """The name itself, or else those that differ from it in letter case or spacing alone."""
    if name in names:
        return [name]
    return [other for other in names if folded(other) == folded(name)]


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def find_name(name: str, names: Sequence[str], source: str, noun: str = "column") -> str:
    if len(matches := matching(name, names)) != 1:
        raise InputError(f"{source} has no single {noun} named {quoted(name)}. It has {listed(names, 12)}.")
    return matches[0]
