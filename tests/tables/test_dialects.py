"""Any table, written in any dialect without pandas, must come back cell for cell."""

import csv
import datetime
import gzip
import io
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rademacher import InputError

NAMES = ["alpha", "Beta 2", "é€", "x;y", "a, b", 'say "hi"', "MA(5)", "long/short", "May", "t", "v1.2", "=x"]
SERIAL = "serial"
DATE_FORMS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y%m%d",
    "%Y/%m/%d %H:%M",
    SERIAL,
]
TITLES = [
    [],
    [["Monthly report"]],
    [["Net of fees, in dollars"], []],
    [["Account", "1234"], ["As of", "2024-05-06"], []],
]
CELLS = st.decimals("-9.9999", "9.9999", places=4) | st.none()


@dataclass
class Table:
    names: list
    days: list
    cells: list


@st.composite
def tables(draw):
    """Each has a 25th of the month and a fraction in its first row, which settle the dialect."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=6, unique=True))
    rows = draw(st.lists(st.lists(CELLS, min_size=len(names), max_size=len(names)), min_size=2, max_size=24))
    first = datetime.datetime(draw(st.integers(1990, 2030)), draw(st.integers(1, 12)), 25)
    step = datetime.timedelta(draw(st.sampled_from([1, 7, 30])))
    return Table(
        names, [first + step * at for at in range(len(rows) + 1)], [[Decimal("0.0625")] * len(names), *rows]
    )


@dataclass
class Spelling:
    date_form: str
    gap: str
    mark: str
    negative: str
    in_percent: bool

    def date(self, day):
        if self.date_form == SERIAL:
            return str((day - datetime.datetime(1899, 12, 30)).days)
        return day.strftime(self.date_form)

    def number(self, cell):
        if cell is None:
            return "" if self.in_percent and self.gap == "-99.99" else self.gap.replace(".", self.mark)
        digits = f"{abs(cell) * 100:.2f}%" if self.in_percent else f"{abs(cell):.4f}"
        digits = digits.replace(".", self.mark)
        return self.negative.format(digits) if cell < 0 else digits


spellings = st.builds(
    Spelling,
    date_form=st.sampled_from(DATE_FORMS),
    gap=st.sampled_from(["", "NA", "#N/A", "-99.99"]),
    mark=st.sampled_from(".,"),
    negative=st.sampled_from(["-{}", "({})", "−{}"]),
    in_percent=st.booleans(),
)


@st.composite
def layouts(draw, table, spelling):
    """The table's rows of text under their header: wide or long, in either direction and any column order."""
    rows = [
        [spelling.date(day), *map(spelling.number, row)]
        for day, row in zip(table.days, table.cells, strict=True)
    ]
    if draw(st.booleans()):
        rows.reverse()
    if draw(st.booleans()):
        rows = [[row[0], name, row[at]] for at, name in enumerate(table.names, 1) for row in rows]
        rows.insert(0, ["Date", "strategy", "return"])
        order = draw(st.permutations(range(3)))
    else:
        width = len(table.names)
        if draw(st.booleans()):
            rows.insert(0, ["", *["(net)"] * width])
        if draw(st.booleans()):
            rows.append(["Total", *[spelling.number(Decimal(1))] * width])
        rows.insert(0, [draw(st.sampled_from(["date", "DATE ", "Datum"])), *table.names])
        order = list(range(1, width + 1))
        order.insert(draw(st.integers(0, width)), 0)
    return [[row[at] for at in order] for row in rows]


@st.composite
def files(draw, rows):
    """The rows as bytes, with whatever else a person or a spreadsheet would put round them."""
    width, rows = len(rows[0]), list(rows)
    for at in draw(st.lists(st.integers(1, len(rows)), max_size=2)):
        rows.insert(at, [])
    rows = draw(st.sampled_from(TITLES)) + rows + draw(st.sampled_from([[], [[], ["Source: a desk"]]]))
    if draw(st.booleans()):
        rows = [row + [""] * (width - len(row)) for row in rows]
    padding = draw(st.sampled_from([[], ["", ""]]))
    csv.writer(
        page := io.StringIO(),
        delimiter=draw(st.sampled_from(",;\t")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(row + padding for row in rows)
    encodings = ["utf-8", "utf-8-sig", "utf-16"]
    if "−" not in page.getvalue():
        encodings.append("cp1252")
    data = page.getvalue().encode(draw(st.sampled_from(encodings)))
    return gzip.compress(data) if draw(st.booleans()) else data


@pytest.mark.slow
@settings(max_examples=120)
@given(table=tables(), spelling=spellings, data=st.data())
def test_any_table_in_any_dialect(read, table, spelling, data):
    frame = read(data.draw(layouts(table, spelling).flatmap(files)))
    assert (list(frame.columns), list(frame.index)) == (table.names, table.days)
    np.testing.assert_array_equal(frame, np.array(table.cells, float))


@settings(max_examples=60)
@given(table=tables(), spelling=spellings, data=st.data())
@pytest.mark.slow
def test_a_word_in_any_cell_is_refused(read, table, spelling, data):
    rows = data.draw(layouts(table, spelling))
    values = {spelling.number(cell) for row in table.cells for cell in row if cell is not None}
    values |= set(map(spelling.date, table.days))
    places = [(row, at) for row in rows for at, cell in enumerate(row) if cell in values and "Total" not in row]
    # A column that loses its only number is one of remarks.
    places = [(row, at) for row, at in places if sum(at == other for _, other in places) > 1]
    row, at = data.draw(st.sampled_from(places))
    row[at] = "oops"
    with pytest.raises(InputError, match=r"line \d+, column"):
        read(data.draw(files(rows)))


@pytest.mark.slow
@given(st.lists(st.floats(-98, 98), min_size=2, max_size=2))
def test_every_digit_of_a_float_is_kept(read, numbers):
    assert read("a\n" + "".join(f"{number!r}\n" for number in numbers))["a"].tolist() == numbers
