"""The true size of an OpenDocument workbook, where one element may stand for a million equal rows."""

from xml.parsers import expat
from zipfile import ZipFile

from rademacher._tables.formats.typed import TEXT_COST
from rademacher._tables.formats.xlsx import require_reach
from rademacher._tables.grid import require_bytes

_CELLS = ("table:table-cell", "table:covered-table-cell")


def is_ods(archive: ZipFile) -> bool:
    if "mimetype" not in archive.namelist():
        return False
    with archive.open("mimetype") as content:
        return b"opendocument.spreadsheet" in content.read(100)


def require_small(archive: ZipFile, source: str, max_cells: int) -> None:
    """Of every sheet, since the loader reads them all at once."""
    size, parser = _Size(source, max_cells), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = size.add_element, size.add_text
    with archive.open("content.xml") as content:
        parser.ParseFile(content)


class _Size:
    def __init__(self, source: str, max_cells: int) -> None:
        self._source, self._max_cells = source, max_cells
        self._row = self._column = self._widest = self._n_bytes = self._n_copies = self._n_rows = 0

    def add_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._row = self._widest = 0
        elif tag == "table:table-row":
            self._n_rows = int(attributes.get("table:number-rows-repeated", 1))
            self._row, self._column = self._row + self._n_rows, 0
        elif tag in _CELLS:
            n_columns = int(attributes.get("table:number-columns-repeated", 1))
            self._column, self._n_copies = self._column + n_columns, self._n_rows * n_columns
            if "office:value-type" in attributes:
                self._widest = max(self._widest, self._column)
                require_reach(self._row, self._widest, self._source, self._max_cells)
                self.add_text(attributes.get("office:string-value", ""))
        elif tag == "text:s":
            self._add_bytes(int(attributes.get("text:c", 1)))

    def add_text(self, text: str) -> None:
        self._add_bytes(len(text.strip()))

    def _add_bytes(self, n_bytes: int) -> None:
        self._n_bytes += n_bytes * self._n_copies
        require_bytes(self._n_bytes, self._source, self._max_cells, TEXT_COST)
