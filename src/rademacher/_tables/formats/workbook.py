"""A sheet as a grid. It is written out as text, so that titles and headers are found as in a CSV file."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import IO, Any
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rademacher._core import InputError, Note, doubt, fault, option
from rademacher._core.messages import words_of
from rademacher._core.phrases import counted, listed, quoted
from rademacher._tables.cells.text import kind_of
from rademacher._tables.formats import ods
from rademacher._tables.formats.delimited import read_delimited
from rademacher._tables.formats.records import Records
from rademacher._tables.formats.typed import TEXT_COST
from rademacher._tables.formats.xlsx import Package, position, require_reach
from rademacher._tables.grid import UNPACK, Grid, damaged, find_name, require_bytes
from rademacher._tables.options import DECIMAL_MARKS, Reading

_PROBE = 100  # rows and columns
_Sheet = tuple[Any, list[str]]  # and its cells whose formulas have no stored value
_FAULTS = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError),
    *(ValueError, LookupError, SyntaxError, StopIteration, OverflowError, ExpatError),
)


def read_workbook(file: IO[bytes], source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    reading = replace(reading, decimal=reading.decimal or "point")
    with _diagnosed(file, source), ExitStack() as stack:
        book, load = _opened(file, source, reading.max_cells, stack)
        name, others = _choose(book, load, source, reading.sheet)
        sheet, uncomputed = load(name)
        rows = sheet.to_python(skip_empty_area=False)
    del book, load, sheet
    for row, column in filter(None, map(position, uncomputed)):
        with suppress(IndexError):  # an empty cell may lie beyond the last value
            rows[row][column] = ""  # and not the 0 that some programs store

    page, mark = io.StringIO(), DECIMAL_MARKS[reading.decimal or "point"]
    csv.writer(page, delimiter="\t", lineterminator="\n").writerows(
        [_text(cell, mark) for cell in row] if row.count("") < len(row) else [] for row in rows
    )
    del rows
    text, notes = page.getvalue().encode(), list(_about_formulas(uncomputed))
    try:
        grid = read_delimited(Records(text, "\t", _where(source, name), "row"), reading, aside)
    except InputError as error:
        if not notes:
            raise
        raise InputError(words_of(error) + f" {notes[0]}", code=error.code) from None
    if others:
        message = f"Read sheet {quoted(name)}. There is also {listed(others, 6)}. Choose another with "
        notes.insert(
            0, doubt("more_sheets", message + option("sheet") + ".", f"only the sheet {quoted(name)} was read")
        )
    grid.notes[:0] = notes
    return grid


def _where(source: str, sheet: str) -> str:
    return source + f", sheet {quoted(sheet)}"


def _about_formulas(cells: list[str]) -> Iterator[Note]:
    if cells:
        found = f"The workbook stores no result for {counted(len(cells), 'formula')} ({listed(cells, 3, str)})"
        advice = "Open it in a spreadsheet and save it again"
        yield doubt(
            "uncomputed_formulas",
            f"{found}, and such a cell reads as missing{' or 0' * (not all(map(position, cells)))}. {advice}.",
            "some formulas have no value",
        )


@contextmanager
def _diagnosed(file: IO[bytes], source: str) -> Iterator[None]:
    is_old_container = file.read(2) != b"PK"
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        raise _locked(source) from None
    except BaseException as error:
        # The loader's panics are of a class that cannot be imported.
        if not isinstance(error, _FAULTS) and type(error).__name__ != "PanicException":
            raise
        if is_old_container:
            problem = "is an Office file, but no workbook that can be opened. It may have a password"
            raise fault(source, f"{problem}. Save its table as .xlsx or CSV") from None
        raise damaged(source, "workbook or zip") from None


def _locked(source: str) -> InputError:
    return fault(source, "is locked with a password. Save it without one")


def _opened(
    file: IO[bytes], source: str, max_cells: int, stack: ExitStack
) -> tuple[CalamineWorkbook, Callable[[str], _Sheet]]:
    """The book, and what loads a sheet of it that is within the limits."""

    def book_in(content: IO[bytes]) -> CalamineWorkbook:
        content.seek(0)
        return stack.enter_context(CalamineWorkbook.from_filelike(content))

    file.seek(0)
    package = _package(zipfile.ZipFile(file), source, max_cells) if file.read(2) == b"PK" else None
    is_mended = package is not None and package.is_utf_16()
    book = book_in(stack.enter_context(package.mended()) if package and is_mended else file)

    @lru_cache(1)
    def load(name: str) -> _Sheet:
        survey, holder = package.survey(name, _where(source, name)) if package else None, book
        if package and survey and survey.has_huge_numbers and not is_mended:
            holder = book_in(stack.enter_context(package.mended()))
        sheet = holder.get_sheet_by_name(name)
        last_row, last_column = sheet.end or (0, 0)
        require_reach(last_row + 1, last_column + 1, _where(source, name), max_cells)
        return sheet, survey.uncomputed if survey else []

    return book, load


def _package(archive: zipfile.ZipFile, source: str, max_cells: int) -> Package | None:
    """None for a workbook of another kind than .xlsx."""
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    is_xlsx, is_ods = Package.main_part(archive) is not None, ods.is_ods(archive)
    if not (is_xlsx or is_ods or any(re.search(r"(?i)\bworkbook\.bin$", name) for name in names)):
        raise fault(source, _other_archive(names))
    if any(part.flag_bits & 1 for part in archive.infolist()):
        raise _locked(source)
    require_bytes(sum(part.file_size for part in archive.infolist()), source, max_cells, TEXT_COST)
    if is_ods:
        ods.require_small(archive, source, max_cells)
    return Package(archive, source, max_cells) if is_xlsx else None


def _other_archive(names: list[str]) -> str:
    if not names:
        return "is an empty zip archive. Give the table itself"
    if all(name.endswith(".npy") for name in names):
        arrays = [name.removesuffix(".npy") for name in names]
        advice = f"Save one by itself, with numpy.save('table.npy', numpy.load(path)[{quoted(arrays[0])}])"
        return f"is a NumPy .npz archive of {listed(arrays)}. {advice}"
    if any(name.startswith(("word/", "ppt/")) for name in names) or "content.xml" in names:
        return "is a document or slides, not a workbook. Copy its table into a spreadsheet, and save that"
    return f"is a zip archive of {listed(names)}, not a workbook. {UNPACK}"


def _choose(
    book: CalamineWorkbook, load: Callable[[str], _Sheet], source: str, wanted: str | None
) -> tuple[str, list[str]]:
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
    chosen = next((name for name in shown if _holds_values(load(name)[0])), shown[0])
    return chosen, [name for name in shown if name != chosen]


def _holds_values(sheet: Any) -> bool:
    """A cover sheet is empty, or has words and a date or two."""
    rows = sheet.to_python(nrows=_PROBE)
    return sum(kind_of(str(cell).strip()).is_value for row in rows for cell in row[:_PROBE]) > 2


def _text(cell: object, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    return " ".join(str(cell).splitlines())  # one line a row keeps the rows' numbers
