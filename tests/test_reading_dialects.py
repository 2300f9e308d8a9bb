"""Random tables, written in random dialects without pandas, must come back cell for cell."""

import csv
import datetime
import gzip
import io
import random
from decimal import Decimal

import numpy as np
import pytest

from rademacher import InputError, read_table

NAMES = ["alpha", "Beta 2", "é€", "x;y", "a, b", 'say "hi"', "MA(5)", "long/short", "May", "t", "v1.2", "=x"]
DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%d %b %Y",
    "%B %d, %Y",
    "%Y%m%d",
    "%Y/%m/%d %H:%M",
    None,
]
TITLES = [
    [],
    [["Monthly report"]],
    [["Net of fees, in dollars"], []],
    [["Account", "1234"], ["As of", "2024-05-06"], []],
]


def random_table(rng):
    """Every table has a 25th of the month and a fraction in its first row, which settle the dialect."""
    names = rng.sample(NAMES, rng.randint(1, 6))
    first = datetime.datetime(rng.randint(1990, 2030), rng.randint(1, 12), 25)
    step = rng.choice([1, 7, 30])
    days = [first + datetime.timedelta(step * at) for at in range(rng.randint(3, 25))]
    cells = [
        [None if rng.random() < 0.1 else Decimal(rng.randint(-99_999, 99_999)) / 10_000 for _ in names]
        for _ in days
    ]
    cells[0] = [Decimal("0.0625")] * len(names)
    return names, days, cells


def rows_of(rng, names, days, cells, *, can_encode_minus):
    form, gap, mark = rng.choice(DATES), rng.choice(["", "NA", "#N/A", "-99.99"]), rng.choice(".,")
    negative = rng.choice(["-{}", "({})", *["−{}"] * can_encode_minus])
    is_percent = rng.random() < 0.3

    def number(cell):
        if cell is None:
            return gap.replace(".", mark) if not is_percent or gap != "-99.99" else ""
        digits = (f"{abs(cell) * 100:.2f}%" if is_percent else f"{abs(cell):.4f}").replace(".", mark)
        return negative.format(digits) if cell < 0 else digits

    dates = [day.strftime(form) if form else str((day - datetime.datetime(1899, 12, 30)).days) for day in days]
    rows = [[date, *map(number, row)] for date, row in zip(dates, cells, strict=True)][:: rng.choice([1, -1])]
    if rng.random() < 0.25:
        header = ["Date", "strategy", "return"]
        rows = [[row[0], name, row[at]] for at, name in enumerate(names, 1) for row in rows]
        order = rng.sample(range(3), 3)
    else:
        header, order = [rng.choice(["date", "DATE ", "Datum"]), *names], list(range(1, len(names) + 1))
        order.insert(rng.randint(0, len(names)), 0)
        rows = [["", *["(net)"] * len(names)]] * (rng.random() < 0.2) + rows
        rows += [["Total", *[number(Decimal(1))] * len(names)]] * (rng.random() < 0.3)
    return [[row[at] for at in order] for row in [header, *rows]]


def written(rng, rows, encoding):
    width, padding = len(rows[0]), [""] * rng.choice([0, 0, 2])
    for _ in range(rng.choice([0, 0, 2])):
        rows.insert(rng.randint(1, len(rows)), [])
    rows = rng.choice(TITLES) + rows + rng.choice([[], [[], ["Source: a desk"]]])
    if rng.random() < 0.5:
        rows = [row + [""] * (width - len(row)) for row in rows]
    writer = csv.writer(
        page := io.StringIO(),
        delimiter=rng.choice(",;\t"),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    writer.writerows(row + padding for row in rows)
    data = page.getvalue().encode(encoding)
    return gzip.compress(data) if rng.random() < 0.2 else data


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_in_random_dialects(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "table.csv"
    for _ in range(25):
        names, days, cells = random_table(rng)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        rows = rows_of(rng, names, days, cells, can_encode_minus=encoding != "cp1252")
        path.write_bytes(written(rng, rows, encoding))
        frame = read_table(path)
        assert (list(frame.columns), list(frame.index)) == (names, days)
        np.testing.assert_array_equal(frame, np.array(cells, float))


@pytest.mark.parametrize("seed", range(2))
def test_a_word_in_any_cell_is_refused(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "table.csv"
    for _ in range(25):
        rows = rows_of(rng, *random_table(rng), can_encode_minus=True)
        values = [
            (row, at)
            for row in rows[1:]
            for at, cell in enumerate(row)
            if cell[1:2].isdigit() or "0625" in cell
        ]
        row, at = rng.choice([(row, at) for row, at in values if "Total" not in row and row[at] not in NAMES])
        row[at] = "oops"
        path.write_bytes(written(rng, rows, "utf-8"))
        with pytest.raises(InputError, match=r"line \d+, column"):
            read_table(path)
