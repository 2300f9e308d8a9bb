"""Workbooks for tests, as other programs than openpyxl write them too."""

import io
import re
import zipfile

import openpyxl
from mutations import repacked

_SCHEMAS = "http://schemas.openxmlformats.org"
_INLINE = re.compile(rb'"inlineStr"><is>(<t.*?</t>)</is>')


def saved(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def edited(data, pattern, replacement, part="worksheets/"):
    return repacked(
        data, lambda name, content: re.sub(pattern, replacement, content) if part in name else content
    )


def shared_strings(data):
    """With each text stored once, as Excel does."""
    texts = {}
    data = edited(data, _INLINE, lambda cell: b'"s"><v>%d</v>' % texts.setdefault(cell[1], len(texts)))
    if not texts:  # this openpyxl has done so itself
        return data
    link = f'<Relationship Id="s" Type="{_SCHEMAS}/officeDocument/2006/relationships/sharedStrings" '
    data = edited(data, b"(?=</Relationships>)", f'{link}Target="sharedStrings.xml"/>'.encode(), "xml.rels")
    start = f'<sst xmlns="{_SCHEMAS}/spreadsheetml/2006/main" uniqueCount="{len(texts)}">'.encode()
    with zipfile.ZipFile(buffer := io.BytesIO(data), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "xl/sharedStrings.xml", start + b"".join(b"<si>%s</si>" % t for t in texts) + b"</sst>"
        )
    return buffer.getvalue()
