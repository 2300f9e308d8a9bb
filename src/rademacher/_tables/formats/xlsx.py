"""What an .xlsx file's XML shows before a sheet is loaded: its true size, and cells that need care.

The loader holds a sheet as one block out to its last filled cell, with a copy of a shared text for each use.
It ends the process if that does not fit, and the size that a sheet declares may be absent or wrong.
"""

import io
import posixpath
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

from rademacher._core import fault, option
from rademacher._tables.formats.typed import TEXT_COST
from rademacher._tables.grid import require_bytes

CELL_COST = 10  # a sheet's cell takes this many times the memory of one in a CSV file
_CHUNK = 1 << 22
_HUGE = 1e9  # days. The loader crashes on a date or a duration this far out
_UTF_16 = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}


def _pattern(text: str) -> re.Pattern[bytes]:
    """~ stands for a tag's optional prefix, and a double quote for either kind."""
    return re.compile(text.replace("~", r"(?:\w++:)?+").replace('"', "[\"']").encode())


_CELL = r"<~c(?=\s)"
_PLACE = r'[^<>]*?\sr\s*=\s*"'
_FORMULA = r"\s*+<~f\b[^<>]*+(?:(?<=/)>|>[^<]*+</~f>)"
_REST = r"[^<>]*+(?<!/)>"
_FILLED = _pattern(rf'{_CELL}{_PLACE}(\w++)"{_REST}(?:{_FORMULA})?+\s*+<~(?:v\b[^<>/]*+>[^<]|is\b)')
_UNPLACED = _pattern(rf"<~c(?=[\s>/])(?!{_PLACE})")
_ROW = _pattern(rf"<~row(?=[\s>/])(?:{_PLACE}(\d{{1,18}})|)")
_SHARED = _pattern(rf'\st\s*=\s*"s"{_REST}(?:{_FORMULA})?+\s*+<~v\b[^<>]*+>\s*+(\d{{1,18}})')
_ANY_FORMULA = _pattern(r"<~f\b")
_FORMULA_CELL = _pattern(rf"{_CELL}({_REST}){_FORMULA}\s*+(?:<~v\b[^<>]*+>([^<]*+))?")
_REFERENCE = _pattern(rf"{_PLACE}(\w+)")
_IS_TEXT = _pattern(r'\st\s*=\s*"(?:str|inlineStr)"')
_LONG_NUMBER = r"v>\s*+([-+]?(?:\d{10}|[\d.]++[eE]\+?\d|[iI][nN][fF]|[nN][aA][nN])[^<]*+)"
_ANY_LONG_NUMBER = _pattern(_LONG_NUMBER)
_STYLED_LONG_NUMBER = _pattern(rf'\ss\s*=\s*"\d++"(?={_REST}(?:{_FORMULA})?+\s*+<~{_LONG_NUMBER})')
_ENTRY = _pattern(r"<~si\b")
_COUNTS = _pattern(r'\s(?:uniqueCount|count)\s*=\s*"(\d{1,30})"')
_LAST_END = re.compile(rb".*</(?:\w+:)?(?:row|si)>", re.DOTALL)


@dataclass
class Survey:
    has_huge_numbers: bool = False
    uncomputed: list[str] = field(default_factory=list)  # the cells whose formulas have no stored value


class Package:
    """The parts of a workbook, in UTF-8."""

    def __init__(self, archive: ZipFile, source: str, max_cells: int) -> None:
        self._archive, self._source, self._max_cells = archive, source, max_cells
        self._parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self._texts = self._shared_lengths()

    @staticmethod
    def main_part(archive: ZipFile) -> str | None:
        return next((name for name in archive.namelist() if re.search(r"(?i)\bworkbook\.xml$", name)), None)

    def is_utf_16(self) -> bool:
        return any(map(self._encoding, self._archive.namelist()))

    def _encoding(self, part: str) -> str | None:
        if not part.lower().endswith((".xml", ".rels")):
            return None
        with self._archive.open(part) as content:
            return _UTF_16.get(content.read(2))

    def _chunks(self, part: str) -> Iterator[bytes]:
        """Each ends with a whole row or shared text."""
        encoding, pieces = self._encoding(part), list[bytes]()
        with self._archive.open(part) as content:
            read: Callable[[int], bytes] = content.read
            if encoding:
                text = io.TextIOWrapper(content, encoding, newline="")
                pieces.append(re.sub(r"^<\?xml[^>]*>", "", text.read(200)).encode())
                read = lambda size: text.read(size).encode()  # noqa: E731
            while piece := read(_CHUNK):
                if whole := _LAST_END.match(piece):
                    yield b"".join([*pieces, whole[0]])
                    pieces, piece = [], piece[whole.end() :]
                pieces.append(piece)
        yield b"".join(pieces)

    def _shared_lengths(self) -> list[int]:
        """In bytes, with their markup."""
        lengths: list[int] = []
        for part in (name for key, name in self._parts.items() if key.endswith("sharedstrings.xml")):
            for chunk in self._chunks(part):
                before, *entries = _ENTRY.split(chunk)
                # The loader sets memory aside for as many as are declared.
                if any(int(count) > 2**31 for count in _COUNTS.findall(before)):
                    raise ValueError("The count of shared texts is wrong.")
                lengths += map(len, entries)
        return lengths

    def _sheet_part(self, sheet: str) -> str:
        main = self.main_part(self._archive) or ""
        folder, name = posixpath.split(main.replace("\\", "/").lower())
        book = self._tree(main)
        entry = next(one for one in book.iterfind(".//{*}sheet") if one.get("name") == sheet)
        key = next(value for name, value in entry.items() if name.endswith("}id"))
        links = self._tree(self._parts[posixpath.join(folder, "_rels", f"{name}.rels")])
        target = next(one.attrib["Target"] for one in links if one.get("Id") == key).lower()
        return (
            self._parts.get(target)
            or self._parts[posixpath.normpath(posixpath.join(folder, target)).lstrip("/")]
        )

    def _tree(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(b"".join(self._chunks(part)))

    def survey(self, sheet: str, where: str) -> Survey:
        """Refuses a sheet that is past a limit, as soon as it shows."""
        found, reach, n_bytes = Survey(), _Reach(), 0
        # Some programs store 0 for every formula, and ask the spreadsheet to work them out.
        book = self._tree(self.main_part(self._archive) or "")
        awaits_values = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
        zeros, has_results = list[str](), False
        for chunk in self._chunks(self._sheet_part(sheet)):
            reach.add(chunk)
            require_reach(reach.n_rows, reach.n_columns, where, self._max_cells)
            n_bytes += sum(map(self._texts.__getitem__, map(int, _SHARED.findall(chunk))))
            require_bytes(n_bytes, where, self._max_cells, TEXT_COST)
            if _ANY_LONG_NUMBER.search(chunk) and any(map(_is_huge, _STYLED_LONG_NUMBER.findall(chunk))):
                found.has_huge_numbers = True
            for tag, value in _FORMULA_CELL.findall(chunk) if _ANY_FORMULA.search(chunk) else ():
                if value not in (b"", b"0") or _IS_TEXT.search(tag):
                    has_results = True
                else:
                    place = _REFERENCE.match(tag)
                    (zeros if value else found.uncomputed).append(place[1].decode() if place else "a cell")
        if awaits_values and not has_results:
            found.uncomputed += zeros
        return found

    def mended(self) -> IO[bytes]:
        """A copy in UTF-8, in which a number too large for a date has no style, and so stays a number."""
        copy = tempfile.SpooledTemporaryFile(4 * _CHUNK)  # noqa: SIM115
        with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for part in self._parts.values():
                if part.lower().endswith((".xml", ".rels")):
                    with archive.open(part, "w", force_zip64=True) as content:
                        for chunk in self._chunks(part):
                            content.write(_STYLED_LONG_NUMBER.sub(_unstyled, chunk))
        copy.seek(0)
        return copy


def _is_huge(number: bytes) -> bool:
    try:
        return not abs(float(number)) < _HUGE
    except ValueError:
        return False


def _unstyled(style: re.Match[bytes]) -> bytes:
    return b"" if _is_huge(style[1]) else style[0]


class _Reach:
    """The last row and column that hold a value."""

    def __init__(self) -> None:
        self.n_rows = self.n_columns = self._row = 0

    def add(self, chunk: bytes) -> None:
        places = b" ".join(_FILLED.findall(chunk)).upper()
        letters = set(places.translate(None, b"0123456789").split())
        numbers = set(places.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ").split())
        self.n_rows = max([self.n_rows, *map(int, numbers)])
        self.n_columns = max([self.n_columns, *map(_column_number, letters)])
        if _UNPLACED.search(chunk):  # such a cell follows the one before it
            _, *rows = _ROW.split(chunk)
            for number, cells in zip(rows[::2], rows[1::2], strict=True):
                self._row = int(number) if number else self._row + 1
                if n_unplaced := len(_UNPLACED.findall(cells)):
                    placed = re.findall(rb"\sr\s*=\s*[\"']([A-Z]+)", cells)
                    self.n_rows = max(self.n_rows, self._row)
                    last = max(map(_column_number, placed), default=0) + n_unplaced
                    self.n_columns = max(self.n_columns, last)


def position(reference: str) -> tuple[int, int] | None:
    """The row and the column of a cell such as B2, counting from 0."""
    found = re.fullmatch(r"([A-Z]+)([0-9]+)", reference.upper())
    return (int(found[2]) - 1, _column_number(found[1].encode()) - 1) if found else None


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**at) for at, letter in enumerate(reversed(letters[:12])))


def require_reach(n_rows: int, n_columns: int, where: str, max_cells: int) -> None:
    if n_rows * n_columns * CELL_COST > max_cells:
        problem = f"has values as far as row {n_rows:,} and column {n_columns:,}, which spans more than the "
        problem += f"limit of {max_cells // CELL_COST:,} cells. Delete any stray cell far from the table or, "
        raise fault(where, problem + "if there is memory for it, raise " + option("max_cells"), "too_large")
