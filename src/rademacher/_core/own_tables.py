"""Knowing a table of ours again, by its columns and by how each cell is written.

A mark in the file would show in a spreadsheet or in pandas. A program that saves the table again changes its
line ends, its numbers or its True and False, and the copy is then its user's.
"""

import csv
import io
import re
from typing import IO

from rademacher._core.writing import Output

# For each command, the columns that its table always has, and a pattern for the others.
_COLUMNS = (
    (
        {"n", "lower", "hurdle", "p_adjusted", "t", "p_raw", "block", "survives"},
        "sharpe|mean|ic|periods_per_year|alpha|beta_.*",
    ),
    (
        {"score", "lower", "upper", "p_value", "tied"},
        "gap|(certified|rank|gap)_(lower|upper)|score on .*",
    ),
    ({"score", "stderr", "wins", "tied", "remark"}, ""),
    (
        {"n", "train_error", "noise_fit", "stderr", "estimate", "certificate"},
        "value|(cv|test|baseline)_error|(train|noise|cv|test|baseline)_score|score_lower",
    ),
)
_START, _TEXT_COLUMNS = b"name,", ("name", "remark", "value")


def _is_table(file: IO[bytes]) -> bool:
    if file.read(len(_START)) != _START:
        return False
    try:
        text = (_START + file.read()).decode()
        header, *rows = csv.reader(io.StringIO(text, newline=""))
    except (UnicodeDecodeError, csv.Error):
        return False
    csv.writer(again := io.StringIO(newline="")).writerows([header, *rows])
    return (
        _has_our_columns(set(header[1:]))
        and again.getvalue() == text
        and {len(row) for row in rows} == {len(header)}
        and all(
            name in _TEXT_COLUMNS or _is_our_figure(cell)
            for row in rows
            for name, cell in zip(header, row, strict=True)
        )
    )


def _has_our_columns(names: set[str]) -> bool:
    return any(
        always <= names and all(re.fullmatch(others, name, re.DOTALL) for name in names - always)
        for always, others in _COLUMNS
    )


def _is_our_figure(cell: str) -> bool:
    try:
        return cell in ("", "True", "False") or cell.isdecimal() or cell == repr(float(cell))
    except ValueError:
        return False


TABLE = Output("table", _is_table)
