"""A sheet as a grid. It is written out as text, so that titles and headers are found as in a CSV file."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rademacher._core import doubt, option
from rademacher._core.phrases import listed, quoted
from rademacher._tables.delimited import read_delimited
from rademacher._tables.grid import Grid, find_name
from rademacher._tables.options import DECIMAL_MARKS, Reading
from rademacher._tables.records import Records
from rademacher._tables.source import fault, require_bytes, require_shape
from rademacher._tables.spelling import kind_of

_PROBE = 100  # rows and columns
_CELL_COST = 10  # a sheet's cell takes this many times the memory of one in a CSV file
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


def read_workbook(file: IO[bytes], source: str, reading: Reading) -> Grid:
    reading = replace(reading, decimal=reading.decimal or "point")
    try:
        if zipfile.is_zipfile(file):
            _require_small(zipfile.ZipFile(file), source, reading.max_cells)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            name, others = _choose(book, source, reading.sheet)
            sheet = book.get_sheet_by_name(name)
            last_row, last_column = sheet.end or (0, 0)
            require_shape(last_row + 1, last_column + 1, source, reading.max_cells, cost=_CELL_COST)
            rows = sheet.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError):
        advice = "It may be damaged, locked, or a zip or .npz archive. Save the table as .xlsx or CSV"
        raise fault(source, f"is not a workbook that can be opened. {advice}") from None

    page, mark = io.StringIO(), DECIMAL_MARKS[reading.decimal or "point"]
    csv.writer(page, delimiter="\t", lineterminator="\n").writerows(
        [_text(cell, mark) for cell in row] for row in rows
    )
    del rows
    text = page.getvalue().encode()
    grid = read_delimited(Records(text, "\t", f"{source}, sheet {quoted(name)}", "row"), reading)
    if others:
        message = f"Read sheet {quoted(name)}. There is also {listed(others, 6)}. Choose another with "
        grid.notes.insert(0, doubt("more_sheets", message + option("sheet") + "."))
    return grid


def _require_small(archive: zipfile.ZipFile, source: str, max_cells: int) -> None:
    """A sheet is loaded as one block out to its last cell, however few of the cells are filled."""
    require_bytes(sum(part.file_size for part in archive.infolist()), source, max_cells, cost=4)
    for part in archive.infolist():
        if part.filename.startswith("xl/worksheets/") and not part.flag_bits & 1:  # the bit marks a locked part
            with archive.open(part) as content:
                last = _LAST_CELL.search(content.read(4096))
            if last:
                n_columns = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(last[1])))
                require_shape(int(last[2]), n_columns, source, max_cells, cost=_CELL_COST)


def _choose(book: CalamineWorkbook, source: str, wanted: str | None) -> tuple[str, list[str]]:
    """The sheet to read, and the others that the user might have meant."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None:
        if wanted not in names and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1], []
        return find_name(wanted, names, source, "sheet"), []
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not shown:
        raise fault(source, "has no visible sheet. Give " + option("sheet"), "ambiguous")
    if len(shown) == 1:
        return shown[0], []
    chosen = next((name for name in shown if _holds_values(book, name)), shown[0])
    return chosen, [name for name in shown if name != chosen]


def _holds_values(book: CalamineWorkbook, name: str) -> bool:
    """A cover sheet is empty, or has words and a date or two."""
    rows = book.get_sheet_by_name(name).to_python(nrows=_PROBE)
    return sum(kind_of(str(cell).strip()).is_value for row in rows for cell in row[:_PROBE]) > 2


def _text(cell: object, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    return " ".join(str(cell).splitlines())  # one line a row keeps the rows' numbers
