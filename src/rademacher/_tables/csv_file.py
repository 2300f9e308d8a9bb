"""Reading a CSV file with one header row, or none."""

import csv
import io
import re
import warnings
from collections import Counter

import charset_normalizer
import numpy as np
import pandas as pd

from rademacher._core import InputError, Note
from rademacher._tables.table import Table

_CLEAN_FORM = "The file needs at most one header row, then one row a point, with no title or footer."


def read_csv(data: bytes, source: str, *, header: bool | None = None) -> Table:
    """`header` says whether the first row holds names. By default it does if any of it is not a number."""
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"{source} is not a text file. Save it as CSV.")
    lines = io.StringIO(text.rstrip("\r\n"), newline=None)
    n_above, first_line = next(((i, line) for i, line in enumerate(lines) if line.strip(",;\t\n ")), (0, ""))
    if not first_line:
        raise InputError(f"{source} is empty. {_CLEAN_FORM}")
    separator = max(",;\t", key=re.sub(r'"[^"]*"', "", first_line).count)

    try:
        lines.seek(0)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        first_row = [cell.strip() for cell in next(row for row in rows if rows.line_num > n_above)]
        header, notes = _has_header(first_row, source) if header is None else (header, [])
        n_above += header
        lines.seek(0)
        # pandas only warns when it drops the surplus cells of a first row.
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frame = pd.read_csv(
                lines,
                sep=separator,
                header=None,
                names=range(len(first_row)),
                index_col=False,
                skiprows=n_above,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
    except pd.errors.ParserWarning:
        raise InputError(f"{source}: line {n_above + 1} has more cells than the first. {_CLEAN_FORM}") from None
    except (pd.errors.ParserError, csv.Error) as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise InputError(f"{source} is not one table ({cause}). {_CLEAN_FORM}") from None

    names = first_row if header else [str(column) for column in range(len(first_row))]
    frame = frame.set_axis(names, axis=1).set_axis(frame.index + n_above + 1)
    return _without_padding(frame, source, notes)


def _has_header(first_row: list[str], source: str) -> tuple[bool, list[Note]]:
    cells = [cell for cell in first_row if cell]
    if not all(map(_is_value, cells)):
        return True, []
    # Frames saved with their default names have 0, 1, 2, … for a header.
    if len(cells) > 2 and cells == [str(column) for column in range(len(cells))]:
        return True, [
            Note("numbered_header", "The first row, 0, 1, 2, …, was read as names (see --no-header).")
        ]
    if len(cells) < len(first_row) or cells in (["0"], ["0", "1"]):
        raise InputError(f"The first row of {source} could be names or values. Give --header or --no-header.")
    return False, [Note("no_header", "The first row is all numbers, so it was read as values (see --header).")]


def _is_value(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return cell.casefold() in ("true", "false", "na", "#n/a")
    return True


def _without_padding(frame: pd.DataFrame, source: str, notes: list[Note]) -> Table:
    filled = frame.notna().to_numpy()
    used_rows, used_columns = filled.any(axis=1), filled.any(axis=0) | (frame.columns != "")
    if not used_rows.any():
        raise InputError(f"{source} has no rows of values. {_CLEAN_FORM}")
    if empty := int((~used_rows).sum()):
        notes.append(Note("empty_rows", f"Skipped {empty:,} empty row{'' if empty == 1 else 's'}."))
    frame = frame.iloc[np.flatnonzero(used_rows), np.flatnonzero(used_columns)].infer_objects()
    if (frame.columns == "").sum() > 1:
        raise InputError(f"The first row of {source} leaves columns unnamed. Is it a title? {_CLEAN_FORM}")
    if repeated := [name for name, count in Counter(frame.columns).items() if count > 1]:
        raise InputError(f"{source} has more than one column named {repeated[0]!r}. Give each its own name.")
    return Table(frame, source, tuple(notes))
