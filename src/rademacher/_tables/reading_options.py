"""The options that say how to read a file. The explorer labels each with its flag."""

from typing import Any

from rademacher._options import Choice, Field, Kind, Option, Options, Switch, Text, WholeNumber

MAX_CELLS = 250_000_000
DATE_ORDERS = ("day-first", "month-first", "year-first")
DECIMAL_MARKS = {"point": ".", "comma": ","}
_LIST = Text(repeats=True)


def _option(name: str, kind: Kind, help: str, blank: str = "", **more: Any) -> Option:
    flag = Option(name, kind, **more).flag
    field = Field(flag, "reading", blank=blank, changes_reading=True)
    return Option(name, kind, help, field, is_keyword=False, **more)


READING = Options(
    _option("columns", _LIST, "Use this column.", flag="--column", metavar="NAME"),
    _option("exclude", _LIST, "Leave out this column.", metavar="NAME"),
    _option("text", _LIST, "Keep this column as text.", metavar="NAME"),
    _option("na", _LIST, "Read this as missing."),
    _option("not_na", _LIST, "Keep this, such as -999 or NA."),
    _option(
        "long",
        Text(words=3),
        "The columns of a long table.",
        "item\ncandidate\nvalue",
        metavar="ITEM CANDIDATE VALUE",
        usual="found",
    ),
    _option("index", Text(), "The column of dates or items.", metavar="NAME", usual="found"),
    _option(
        "sheet",
        Text(),
        "A workbook's sheet, by name or number.",
        "first",
        metavar="NAME",
        usual="the first with values",
    ),
    _option("table", WholeNumber(1), "Which of several stacked tables.", metavar="N", usual="1"),
    _option("skip", WholeNumber(0), "Lines above the table.", metavar="N", usual="found"),
    _option(
        "header",
        Switch(off="--no-header", is_strict=True, hint="To pass lines, use skip."),
        "Whether the first row holds names.",
        "found",
    ),
    _option(
        "transpose",
        Switch(off="--no-transpose", is_strict=True),
        "Whether the candidates are the rows.",
        "not said",
    ),
    _option("dates", Choice(DATE_ORDERS), "How to read 01/02/2024.", "found"),
    _option("decimal", Choice(DECIMAL_MARKS), "The decimal mark.", "found"),
    Option("max_cells", WholeNumber(1), "Refuse more.", metavar="N", usual=f"{MAX_CELLS:,}", is_keyword=False),
)
