"""What R's `write.table` writes: spaces between quoted names, and no name over the column of row names."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from rademacher._tables.cells.text import Kind, kind_of
from rademacher._tables.formats.delimited import read_rows
from rademacher._tables.formats.records import Records, lines_of
from rademacher._tables.grid import Grid
from rademacher._tables.names import names_rows
from rademacher._tables.options import Reading

_SEPARATORS = ("\t", ";", ",", " ")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.|"")*+"')
_ESCAPED_QUOTE = re.compile(rb'\\"[^",;\t\r\n]')
_HIDDEN = "\0"  # stands for a quoted cell. Text never holds it
_PROBE = 20  # rows
_FEWEST_COUNTED = 3


def _layout_of(text: bytes, reading: Reading) -> tuple[str, bool] | None:
    """The separator, and whether the rows have names. None unless only R would write it."""
    if reading.skip or reading.header is False or (reading.table or 1) > 1:
        return None
    head = b"".join(islice((line for line in lines_of(text) if line.strip()), 1 + _PROBE)).decode()
    lines = re.split(r" *[\r\n]+", _QUOTED.sub(_HIDDEN, head).strip("\r\n "))
    if len(lines) < 2:
        return None
    labels = [cell.strip('"') for cell in _QUOTED.findall(head)]
    for separator in _SEPARATORS:
        names, *rows = (line.split(separator) for line in lines)
        is_one_short = len(rows[0]) == len(names) + 1 and any(len(row) > len(names) and row[-1] for row in rows)
        if set(names) == {_HIDDEN}:
            # A header that starts with "date" over rows that start with dates lacks some other name.
            if is_one_short and rows[0][0] == _HIDDEN and set(rows[0]) != {_HIDDEN}:
                is_exact = separator == " " or not names_rows(labels[0]) or labels[len(names)].isdecimal()
                return (separator, True) if is_exact else None
            if len(rows[0]) == len(names) > 1 and _differs_from_csv(text, rows, separator):
                return separator, False
        elif is_one_short and not labels and _is_numbered(names, rows, separator):
            return separator, True
    return None


def _differs_from_csv(text: bytes, rows: list[list[str]], separator: str) -> bool:
    """By single spaces, where aligned columns have several, or by a backslash before a quote within a cell."""
    if separator == " ":
        return all(len(row) <= len(rows[0]) or all(row) for row in rows)
    return b"\\" in text and bool(_ESCAPED_QUOTE.search(text))


def _is_numbered(names: list[str], rows: list[list[str]], separator: str) -> bool:
    """With no quotes, the sign is R's own row names, 1, 2, 3, … under no name."""
    counts = [row[0] for row in rows] == [str(number) for number in range(1, len(rows) + 1)]
    are_names = all(kind_of(name) is Kind.WORD for name in names) and not names_rows(names[0])
    may_be_decimals = separator == "," and len(names) == 1
    return counts and len(rows) >= _FEWEST_COUNTED and are_names and not may_be_decimals


def read_r_table(text: bytes, source: str, reading: Reading, aside: Sequence[str]) -> Grid | None:
    if not (layout := _layout_of(text, reading)):
        return None
    text, (separator, has_row_names) = text.replace(b'\\"', b'""'), layout
    if separator == " ":  # the delimited reader takes a space for padding
        letters = np.frombuffer(text, np.uint8).copy()
        is_quoted = np.logical_xor.accumulate(letters == ord('"'))
        letters[(letters == ord(" ")) & ~is_quoted] = ord("\t")
        text, separator = letters.tobytes(), "\t"
    records = Records(text, separator, source, "line")
    top = records.row(int(records.used[0]) if len(records.used) else 0)
    names = [""] * has_row_names + top.cells[: top.extent]
    return read_rows(records, names, range(top.at + 1, len(records.widths)), reading, aside)
