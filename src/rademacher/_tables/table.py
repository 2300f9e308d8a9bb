"""Choosing the columns of a table that was read, and checking their cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np
import pandas as pd

from rademacher._core import InputError, Note

_LABEL_NAMES = ("", "id", "index", "row", "item", "date", "unnamed: 0")
_LIKE_A_NUMBER = r"\W*\d[\d.,'\s]*([eE][-+]?\d+)?\W*"
_SUMMARY_LABELS = ("total", "totals", "grand total", "sum", "mean", "average")


@dataclass(frozen=True)
class Table:
    """`frame` is indexed by line number."""

    frame: pd.DataFrame
    source: str
    notes: tuple[Note, ...]

    def find(self, name: str) -> str:
        """The column of this name, in another letter case if need be."""
        names = list(self.frame.columns)
        matches = [name] if name in names else [n for n in names if n.casefold() == name.strip().casefold()]
        if len(matches) != 1:
            shown = ", ".join(f"{n!r:.40}" for n in (names if len(names) <= 12 else names[:6] + names[-6:]))
            raise InputError(f"{self.source} has no single column named {name!r}. Its columns include {shown}.")
        return matches[0]

    def labels(self, name: str) -> "pd.Series[str]":
        column = self.frame[self.find(name)]
        if (missing := column.isna()).any():
            self._refuse(str(column.name), missing.idxmax(), "is missing. Fill it in or delete the row")
        return column.str.strip() if column.dtype == "str" else column

    def numbers(self, columns: Sequence[str] = (), exclude: Sequence[str] = ()) -> "Table":
        """The chosen columns, or else all but those that label the rows. Every cell must be a finite number."""
        left_out = {self.find(name) for name in exclude}
        chosen = list(dict.fromkeys(map(self.find, columns))) or list(self.frame.columns)
        names, notes = [name for name in chosen if name not in left_out], self.notes
        self._refuse_summary_row()
        for name in [] if columns else [name for name in names if self._labels_rows(name)]:
            names.remove(name)
            notes += (
                Note(
                    "row_labels",
                    f"Column {repr(name) if name else 'with no name'} was read as row labels and left out.",
                ),
            )
        if not names:
            raise InputError(f"{self.source} has no columns of numbers left. Is it separated by commas?")
        for name in names:
            self._require_numbers(name)
        # One dtype, or true/false beside numbers would make every cell a Python object.
        frame = self.frame[names]
        return replace(self, frame=frame if frame.dtypes.nunique() == 1 else frame.astype(float), notes=notes)

    def _labels_rows(self, name: str) -> bool:
        column = self.frame[name]
        if name.casefold() in _LABEL_NAMES:
            return column.is_unique
        if name != self.frame.columns[0] or not column.is_unique:
            return False
        # Numbers written as 1,5 or 12% are not labels. They are refused later, by line.
        return column.dtype == "str" and not column.str.fullmatch(_LIKE_A_NUMBER).any()

    def _refuse_summary_row(self) -> None:
        first = self.frame.iloc[:, 0]
        if str(first.iloc[-1]).strip(" :").casefold() in _SUMMARY_LABELS and first.is_unique:
            self._refuse(str(first.name), first.index[-1], "marks a summary row. Delete that row")

    def _require_numbers(self, name: str) -> None:
        column = self.frame[name]
        if column.dtype.kind in "biuf" and np.isfinite(column.to_numpy()).all():
            return
        row = np.isfinite(pd.to_numeric(column, errors="coerce").to_numpy(float)).argmin()
        line, cell = column.index[row], column.iloc[row]
        found = "is missing" if pd.isna(cell) else f"is {str(cell)!r:.40}, not a finite number"
        advice = (
            "Correct it (numbers look like -1234.5), delete the row, or leave out the column with --exclude"
        )
        self._refuse(name, line, f"{found}. {advice}")

    def _refuse(self, name: str, line: object, problem: str) -> NoReturn:
        raise InputError(f"{self.source}, line {line}, column {name!r} {problem}.")
