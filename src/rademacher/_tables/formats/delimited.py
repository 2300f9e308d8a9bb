"""Delimited text as a grid. This finds the table, and pandas parses it."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import InputError, Note, doubt, fault, info, option
from rademacher._core.labels import matching
from rademacher._core.messages import Words
from rademacher._core.options import refuse
from rademacher._core.phrases import Unsaved, counted, joined, quoted
from rademacher._tables.cells.text import EITHER_MARK, decimal_marks, missing_words
from rademacher._tables.formats.layout import Section, read_header, sections
from rademacher._tables.formats.records import Records, Row, lines_of
from rademacher._tables.grid import PANDAS, TEXT, Grid, require_shape
from rademacher._tables.names import CANDIDATE_NAME, is_id_name, names_rows
from rademacher._tables.options import DECIMAL_MARKS, Needs, Reading

_Rows = NDArray[np.intp]  # the lines on which they start
_MOST_LISTED_TABLES = 12
_FEWEST_COMPARED = 10  # rows
_EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}
_DIGITS_AS_TEXT = re.compile("0[0-9]+|[0-9]{16,}")


def read_delimited(records: Records, reading: Reading, aside: Sequence[str]) -> Grid:
    if not (head := records.top(reading.skip or 0)):
        after = " after " + option("skip", reading.skip) if reading.skip else ""
        raise fault(records.source, "is empty" + after, "too_little_data")
    tables = list(sections(records, head, starts_at_top=reading.skip is not None))
    if (number := reading.table or 1) > len(tables):
        refuse("table", f"at most {len(tables):,}, as {records.source} has {counted(len(tables), 'table')}.")
    section = tables[number - 1]
    header = read_header(records, section.opening, reading.header)
    grid = read_rows(records, header.names, range(header.stop, section.stop), reading, aside)
    n_blank = int(records.after_blank[grid.frame.index[0] : grid.frame.index[-1]].sum())
    grid.notes[:0] = [*_skipped(records, section, n_blank), *header.notes]
    if len(tables) > 1 and reading.table is None:
        grid.notes.insert(0, _more_tables(records, tables))
    grid.n_skipped = len(section.opening.above) + header.n_skipped + n_blank + len(section.footer)
    return grid


def read_rows(records: Records, names: list[str], lines: range, reading: Reading, aside: Sequence[str]) -> Grid:
    """The rows that start on these lines."""
    rows = records.used[slice(*np.searchsorted(records.used, [lines.start, lines.stop]))]
    if not len(rows):
        raise fault(records.source, "has no rows of values", "too_little_data")
    first_rows = [row for row in records.head(lines.start) if row.at in lines]
    needs = Needs.of(names, reading, aside)
    decimal = DECIMAL_MARKS.get(reading.decimal or "") or _decimal_mark(records, first_rows, names, needs)
    as_text = _text_columns(first_rows, names, reading)
    frame = _named_columns(records, rows, names, reading, decimal, as_text)
    return Grid(
        frame=_without_spare_twins(frame, needs),
        source=records.source,
        row_word=records.row_word,
        decimal=decimal,
        as_text=as_text,
        notes=list(_maybe_cut(records, rows, first_rows)),
    )


def _without_spare_twins(frame: pd.DataFrame, needs: Needs) -> pd.DataFrame:
    """Columns that are left out may share a name, unless they are named for the rows' labels."""
    is_repeat = frame.columns.duplicated()
    for name in set(frame.columns[is_repeat]):
        may_label = names_rows(name) or CANDIDATE_NAME.fullmatch(name)
        if name not in needs.spare or (may_label and name not in needs.excluded):
            return frame
    return frame.loc[:, ~is_repeat].copy() if is_repeat.any() else frame


def _decimal_mark(records: Records, first_rows: list[Row], names: list[str], needs: Needs) -> str | None:
    """A comma, if the first rows allow nothing else. pandas then parses them many times faster than we can.

    Columns that are left out have a say only if the others leave it open.
    """

    def cells_of(*, spare: bool) -> list[tuple[Row, str, str]]:
        columns = [(at, name) for at, name in enumerate(names) if (name in needs.spare) == spare]
        return [
            (row, name, cell)
            for row in first_rows
            for at, name in columns[:60]
            for cell in row.cells[at : at + 1]
        ]

    used = cells_of(spare=False)
    for cells in (used, cells_of(spare=True)):
        marks = {decimal_marks(cell) for *_, cell in cells}
        if "." in marks or "," in marks:
            return None if "." in marks else ","
    # Where semicolons are the custom, so is a point between thousands.
    for row, name, cell in used if records.separator == ";" else []:
        if "." in cell and decimal_marks(cell):
            where = f"{records.source}, {records.place(row.at)}, column {quoted(name)}"
            raise fault(where, f"is {quoted(cell)}, " + EITHER_MARK, "ambiguous")
    return None


def _text_columns(first_rows: list[Row], names: list[str], reading: Reading) -> list[str]:
    """Those that the user calls text, and labels that a number would not keep, such as 007."""
    wanted = (*reading.text, *(reading.long or ())[1:2])
    ids = [(at, name) for at, name in enumerate(names) if is_id_name(name)]
    cells = ((name, cell) for at, name in ids for row in first_rows for cell in row.cells[at : at + 1])
    padded = {name for name, cell in cells if _DIGITS_AS_TEXT.fullmatch(cell)}
    return [*(found for name in wanted for found in matching(name, names)), *padded]


def _named_columns(
    records: Records, rows: _Rows, names: list[str], reading: Reading, decimal: str | None, as_text: list[str]
) -> pd.DataFrame:
    names = [""] * records.margin + names
    n_named = max((at + 1 for at, name in enumerate(names) if name), default=0)
    widths = records.widths[rows]
    width = max(len(names), int(widths.max()))
    require_shape(len(rows), width, records.source, reading.max_cells)
    # pandas would fill a short row with gaps, and so hide a file that was cut short.
    if (short := widths < n_named).any():
        raise _uneven(records, rows[short.argmax()], n_named)

    frame: pd.DataFrame = pd.read_csv(
        _stream(records, rows),
        sep=records.separator,
        header=None,
        names=range(width),
        index_col=False,
        nrows=len(rows),
        skip_blank_lines=False,
        skipinitialspace=True,
        decimal=decimal or ".",
        dtype=dict.fromkeys(map(names.index, as_text), TEXT) or None,
        # `tidy` finds -nan. Listed here, it would have every negative number looked up.
        na_values=missing_words(Reading(not_na=(*reading.not_na, "-nan"))),
        keep_default_na=False,
        low_memory=False,
        **_EXACT_FLOATS,
    )
    if len(frame) != len(rows):
        raise fault(records.source, "has quotes that do not pair up. Save it as CSV again")
    frame.index = pd.Index(rows + 1)
    if width > len(names) and (surplus := frame.iloc[:, len(names) :].notna().any(axis=1).to_numpy()).any():
        raise _uneven(records, rows[surplus.argmax()], len(names))
    padding = [at for at in range(width) if (at >= len(names) or not names[at]) and frame[at].isna().all()]
    frame = frame.drop(columns=padding) if padding else frame
    frame.columns = pd.Index([names[at] or f"Unnamed: {at}" for at in map(int, frame.columns)])
    return frame


def _stream(records: Records, rows: _Rows) -> IO[bytes]:
    """Text that begins with these rows. It is a copy only if blank lines lie between them."""
    stream = io.BytesIO(records.text)
    stream.seek(records.starts[rows[0]])
    if records.after_blank[rows[1:]].any():
        return io.BytesIO(b"".join(compress(lines_of(stream.read()), ~records.after_blank[rows[0] + 1 :])))
    return stream


def _uneven(records: Records, at: int, n_columns: int) -> InputError:
    width = int(records.widths[at])
    advice: Words
    if width > n_columns:
        advice = f"Put quotes round a cell that holds {quoted(records.separator)}, or name every column"
    elif at == records.used[-1]:
        advice = "If the file was cut short, copy it again. Otherwise delete or complete that row"
    else:
        advice = "Delete or complete that row. If it is above the header, give " + option("skip")
    problem = f"has {counted(width, 'cell')} where the table has {counted(n_columns, 'column')}. "
    return fault(f"{records.source}, {records.place(at)}", problem + advice, "bad_shape")


def _maybe_cut(records: Records, rows: _Rows, first_rows: list[Row]) -> Iterator[Note]:
    """A file that is cut within its last cell still has every cell."""
    if rows[-1] != len(records.widths) - 1 or records.text.endswith((b"\n", b"\r")):
        return
    last = records.row(int(rows[-1]))
    others = [row.cells[-1] for row in first_rows if row.at != last.at]
    if len(others) >= _FEWEST_COMPARED and len(last.cells[-1]) < min(map(len, others)):
        where = Unsaved(f"at {quoted(last.cells[-1])}", "at a short cell")
        sign = "The file stops " + where + " with no line end, and the cells above are longer"
        yield doubt(
            "maybe_cut_short", sign + ". If it was cut short, copy it again.", "the file may be cut short"
        )


def _skipped(records: Records, section: Section, n_blank: int) -> Iterator[Note]:
    def describe(rows: list[Row], where: str) -> str:
        count = counted(len(rows), records.row_word)
        first = Unsaved(f": {quoted(rows[0].text)}")
        return f"Skipped {count} {where} the table, from {records.place(rows[0].at)}" + first + "."

    if section.opening.above:
        yield info("rows_above", describe(section.opening.above, "above"))
    if section.footer:
        yield info("rows_below", describe(section.footer, "below"))
    if n_blank:
        yield info("empty_rows", f"Skipped {counted(n_blank, 'empty row')}.")


def _more_tables(records: Records, tables: list[Section]) -> Note:
    places = [
        f"{number} on {records.place(table.opening.rows[0].at)}"
        + (Unsaved(f", {quoted(table.opening.above[-1].text)}") if table.opening.above else "")
        for number, table in enumerate(tables[:_MOST_LISTED_TABLES], 1)
    ]
    found = f"Read the first of {len(tables):,} tables: " + joined(places, "; ")
    return doubt(
        "more_tables",
        found + ". Choose another with " + option("table") + ".",
        f"only the first of {len(tables):,} tables was read",
    )
