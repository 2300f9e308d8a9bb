"""Weka's and OpenML's ARFF. Its rows are rewritten as CSV, line for line, so that errors point to the file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from rademacher._core import fault
from rademacher._core.phrases import listed, quoted
from rademacher._tables.cells.text import is_number, missing_words
from rademacher._tables.formats.delimited import read_rows
from rademacher._tables.formats.records import Records, lines_of
from rademacher._tables.grid import TEXT, Column, Grid
from rademacher._tables.options import Needs, Reading

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{'\"]+)\s*(.*)")
_NOMINAL = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}")
_TYPE = re.compile(rf"(?i)(numeric|real|integer|string|date|relational)\b\s*({_QUOTED}|[^\s%]*)")
_VALUE = re.compile(rf"\s*+(?:({_QUOTED})\s*+|(?!['\"])([^,%]*+))(,|%.*|$)")
_SPACED_VALUE = re.compile(rf"\s*+(?:({_QUOTED})|(?!['\"])([^\s%]++))(\s*+%.*|\s*+$|\s)")
_NOT_PLAIN = re.compile(rb"['\"%{ \t]")
_DATE_PART = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "M": "%m", "MMM": "%b", "dd": "%d", "d": "%d"}
_DATE_PARTS |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "SSS": "%f", "%": "%%"}
_AS_NUMBERS = ({"0", "1"}, {"-1", "1"})


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    labels: tuple[str, ...] = ()
    date_form: str = ""

    @property
    def is_text(self) -> bool:
        """Labels are text even if they are digits. Two that are 0 and 1 mean the same as numbers."""
        is_binary = any(set(self.labels) <= pair for pair in _AS_NUMBERS)
        return self.kind == "string" or bool(self.date_form) or (self.kind == "nominal" and not is_binary)


def read_arff(text: bytes, source: str, reading: Reading, aside: Sequence[str]) -> Grid:
    lines = enumerate(lines_of(text), 1)
    attributes, n_above = _header(lines, source)
    rows = (_as_csv(line, f"{source}, line {number}", len(attributes)) for number, line in lines)
    records = Records(b"\n" * n_above + b"".join(rows), ",", source, "line")
    names = [one.name for one in attributes]
    as_text = (*reading.text, *(one.name for one in attributes if one.is_text and one.name))
    reading = replace(reading, decimal="point", text=as_text)
    grid = read_rows(records, names, range(n_above, len(records.widths)), reading, aside)
    spare = Needs.of(grid.names, reading, aside).spare
    texts = {name: grid.frame[name].astype(TEXT).str.strip() for name in grid.names_of("O")}
    gaps = ["?", *missing_words(reading)]
    grid.replace({name: text.mask(text.isin(gaps)) for name, text in texts.items()})
    for one in attributes:
        if one.name in texts:
            _as_declared(grid, one, is_spare=one.name in spare)
    return grid


def _header(lines: Iterator[tuple[int, bytes]], source: str) -> tuple[list[_Attribute], int]:
    """The attributes, and the number of the line that reads @data."""
    attributes: list[_Attribute] = []
    for number, raw in lines:
        line, where = raw.decode().strip(), f"{source}, line {number}"
        if re.fullmatch(r"(?i)@data\s*(%.*)?", line):
            return attributes, number
        if declared := _ATTRIBUTE.match(line):
            attributes.append(_attribute(_unquoted(declared[1]), declared[2], where))
        elif line and not line.lower().startswith(("%", "@relation")):
            raise fault(where, f"is {quoted(line)}, where ARFF has @attribute or @data. Correct it")
    raise fault(source, "is an ARFF file with no @data line. If it was cut short, copy it again")


def _attribute(name: str, declared: str, where: str) -> _Attribute:
    if nominal := _NOMINAL.match(declared):
        return _Attribute(name, "nominal", tuple(_values(nominal[1], where, are_several=True)))
    if not (found := _TYPE.match(declared)):
        kinds = "numeric, string, date or a list of labels in braces"
        raise fault(where, f"gives {quoted(name)} the type {quoted(declared)}. Make it {kinds}")
    if (kind := found[1].lower()) == "relational":
        advice = "Flatten it with Weka's MultiInstanceToPropositional filter"
        raise fault(where, f"makes {quoted(name)} relational, with a table in each cell. {advice}")
    return _Attribute(name, kind, date_form=_date_form(_unquoted(found[2])) if kind == "date" else "")


def _date_form(java_form: str) -> str:
    """For strptime. A form with other parts gives none, and its dates are read as any file's are."""
    parts = [part[0] for part in _DATE_PART.finditer(java_form) if not part[0].startswith("'")]
    if not parts or not set(parts) <= set(_DATE_PARTS):
        return ""
    return _DATE_PART.sub(lambda part: _DATE_PARTS.get(part[0], part[0][1:-1].replace("%", "%%")), java_form)


def _unquoted(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value
    # One line a row keeps the rows' numbers.
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1]).strip()


def _values(line: str, where: str, *, are_several: bool) -> list[str]:
    """Commas part them or, in a line with none, spaces or tabs."""
    is_spaced = are_several and "," not in re.sub(_QUOTED, "", line).partition("%")[0]
    pattern, values, at = _SPACED_VALUE if is_spaced and line.strip() else _VALUE, [], 0
    while True:
        if not (found := pattern.match(line, at)):
            raise fault(where, "has quotes that do not pair up. Put one before and one after the whole value")
        values.append(_unquoted(found[1]) if found[1] else found[2].strip())
        if (at := found.end()) == len(line) and found[3] != ",":
            return values


def _as_csv(raw: bytes, where: str, n_columns: int) -> bytes:
    if not _NOT_PLAIN.search(raw):
        return raw.rstrip(b"\r\n") + b"\n"
    line = raw.decode().strip()
    if not line or line.startswith("%"):
        return b"\n"
    if line.startswith("{"):
        raise fault(
            where, "is a sparse row. Save the file through Weka's SparseToNonSparse filter", "unsupported"
        )
    values = _values(line, where, are_several=n_columns > 1)
    if len(values) == n_columns + 1 and values[-1].startswith("{"):
        raise fault(where, f"ends in the weight {quoted(values[-1])}. Delete the rows' weights", "unsupported")
    return ",".join('"' + value.replace('"', '""') + '"' for value in values).encode() + b"\n"


def _as_declared(grid: Grid, attribute: _Attribute, *, is_spare: bool) -> None:
    """Reads dates by their form, and refuses a cell that its attribute does not allow."""
    name, cells = attribute.name, grid.frame[attribute.name]
    if attribute.date_form:
        stamps = _stamps(cells, attribute.date_form)
        is_allowed, problem = stamps.notna(), "not a date of its declared form"
    elif attribute.labels:
        is_allowed = cells.isin(attribute.labels)
        problem = f"which is not among its declared labels, {listed(attribute.labels, 6)}"
    elif attribute.kind in ("numeric", "real", "integer"):
        is_allowed, problem = is_number(cells), "not a number"
    else:
        return
    is_bad = cells.notna() & ~is_allowed
    if not is_spare:
        grid.refuse_any(is_bad, name, f"{problem}. Correct it, or write ? for missing")
    if attribute.date_form and not is_bad.any():
        grid.as_text.remove(name)
        grid.replace({name: stamps})


def _stamps(cells: Column, form: str) -> Column:
    try:
        return pd.to_datetime(cells, format=form, errors="coerce")
    except (ValueError, re.error):  # a part of the form comes twice
        return pd.Series(pd.NaT, cells.index)
