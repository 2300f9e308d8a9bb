"""Awkward files are read, or refused for their true cause. A column that is left out causes no error."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import pickle
import sqlite3
import tarfile
import zipfile
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mutations import repacked
from paths import FAULTS
from support import answer, codes, option, refused, run_or_raise
from workbooks import edited, saved, shared_strings, workbook

from rademacher import InputError, read_table
from rademacher._cli.output import write_csv
from rademacher._tables import Purpose, Reading
from rademacher._tables.intake import read_file

A = [0.5, -1.25, 2.0]
FRAME = pd.DataFrame({"a": A})
CSV = FRAME.to_csv(index=False).encode()


def zipped(*names):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, CSV)
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("table.csv"))
    return buffer.getvalue()


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table scores (a)")
        return connection.serialize()


def arrow_stream(file):
    with pa.ipc.new_stream(file, pa.table(FRAME).schema) as writer:
        writer.write(pa.table(FRAME))


OTHER_FORMATS = {
    "a Stata file. Convert it with pandas.read_stata": (FAULTS / "small.dta").read_bytes(),
    "a Stata file": saved(lambda file: FRAME.to_stata(file, version=118)),
    "an SPSS file": b"$FL2@(#) IBM SPSS STATISTICS",
    "a SAS file": b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!",
    "an R data file": gzip.compress(b"X\n\0\0\0\3\0\4\4\1"),
    "an R workspace": gzip.compress(b"RDX3\nX\n\0\0\0\3"),
    "a pickle": pickle.dumps(FRAME),
    "a Feather or Arrow file": saved(FRAME.to_feather),
    "an Arrow stream": saved(arrow_stream),
    "an HDF5 file": b"\x89HDF\r\n\x1a\n\0\0",
    "an SQLite database": database(),
    "a PDF document": b"%PDF-1.4\n1 0 obj\n",
    "a NumPy .npz archive of 'x'": saved(lambda file: np.savez(file, x=A)),
    "a zip archive of 'table.csv', not": zipped("table.csv", "__MACOSX/._table.csv"),
    "an empty zip archive": zipped(),
    "a document or slides": zipped("word/document.xml"),
    "a tar archive": tarred(),
    "compressed with bzip2": bz2.compress(CSV),
    "compressed with xz": lzma.compress(CSV),
    "compressed with Zstandard": pa.compress(CSV, "zstd", asbytes=True),
    "compressed twice": gzip.compress(gzip.compress(CSV)),
    "an Office file": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_another_format_is_named(read, name):
    with refused("bad_file", name) as refusal:
        read(OTHER_FORMATS[name])
    assert "damaged" not in str(refusal.error)


@pytest.mark.parametrize("name", ["a Stata file", "a Feather or Arrow file", "a NumPy .npz archive of 'x'"])
def test_the_remedy_works(name, in_a_folder):
    Path("given").write_bytes(OTHER_FORMATS[name])
    with pytest.raises(InputError) as refusal:
        read_table("given")
    eval(str(refusal.value).rpartition(" with ")[2][:-1], {"pandas": pd, "numpy": np, "path": "given"})
    assert list(read_table(next(Path().glob("table.*"))).iloc[:, -1]) == A


@pytest.mark.parametrize("name", ["PAR1", "PARE", "FEA1", "BZh9", "X"])
def test_a_name_that_starts_like_a_signature_is_a_name(read, name):
    assert read(f"{name}\n0.5\n1.5\n").to_dict("list") == {name: [0.5, 1.5]}


class TestMeansWithSpreads:
    def test_the_means_are_read(self):
        frame = read_table(FAULTS / "mean_sd_cells.csv")
        cells = pd.read_csv(FAULTS / "mean_sd_cells.csv", index_col=0)
        np.testing.assert_array_equal(frame, cells.map(lambda cell: float(cell.partition("(")[0])))
        assert codes(frame) == ["spread_dropped", "row_labels"]

    @pytest.mark.parametrize("form", ["{} ± 3.4", "{}±3", "{} +/- 3.4", "{} (3.4)", "{} (±3.4)", r"{} $\pm$ 3"])
    def test_each_spelling(self, read, form):
        text = f"item;a\np;{form.format(0.5)}\nq;{form.format(-1.25)}\nr;2\n"
        assert list(read(text)["a"]) == list(read(text.replace(".", ","))["a"]) == A
        assert read(text, features=True, text="a")["a"].iloc[0] == form.format(0.5)

    def test_a_bad_cell_among_them_is_the_one_named(self, read):
        with refused("bad_value", "line 3, column 'a'", "'OOM'", option("na")):
            read("item,a\np,1.5(0.1)\nq,OOM\nr,2.5(0.1)\n")

    @pytest.mark.parametrize("first", ["1.5", "12 (3)"])
    def test_one_that_may_be_something_else_is_refused(self, read, first):
        with refused("bad_value", "column 'a'", "spread"):
            read(f"item,a\np,{first}\nq,14 (2)\n")


def dated(serial, style="yyyy-mm-dd"):
    book = openpyxl.Workbook()
    for row in (["date", "a"], *zip([45_000, serial, 45_002], A, strict=True)):
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = style
    return saved(book.save)


class TestWorkbooks:
    def test_a_formatted_empty_cell_is_no_cell(self):
        frame = read_table(FAULTS / "formatted_empty.xlsx")
        with closing(openpyxl.load_workbook(FAULTS / "formatted_empty.xlsx", read_only=True)) as book:
            expected = list(book.active.iter_rows(2, 101, 1, 2, values_only=True))
        np.testing.assert_array_equal(frame, expected)

    def test_parts_in_utf_16(self):
        frame = read_table(FAULTS / "utf16_parts.xlsx")
        assert (frame.shape, frame.loc["2024-07-29 17:00", "Profit"]) == ((150, 1), 22.95)

    @pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
    def test_shared_texts_in_utf_16(self, read, encoding):
        data = shared_strings(workbook(Süd=[["名前"], *zip(A)]))
        start = '<?xml version="1.0" encoding="UTF-16"?>'
        data = repacked(data, lambda _, xml: (start + xml.decode().split("?>")[-1]).encode(encoding))
        assert read(data).to_dict("list") == {"名前": A}

    def test_cells_need_no_places_and_tags_may_have_a_prefix(self, read):
        data = edited(workbook(One=[["a"], *zip(A)]), rb' r="\w+"', b"")
        data = edited(edited(data, rb"<(/?)(?=\w)", rb"<\1x:"), b"xmlns=", b"xmlns:x=")
        assert read(data).to_dict("list") == {"a": A}

    @pytest.mark.parametrize("serial", [-1e18, 1e18, 1e300])
    def test_an_impossible_date(self, read, serial, capfd):
        with refused("bad_value", "sheet 'Sheet', row 3, column 'date'"):
            read(dated(serial))
        for style in ("yyyy-mm-dd", "[h]:mm:ss"):
            assert list(read(dated(serial, style), exclude="date")["a"]) == A
        assert "panic" not in capfd.readouterr().err

    def test_formulas_with_no_stored_value(self, read):
        data = workbook(One=[["a", "b"], [0.5, "=A2*2"], [1.5, "=A3*2"], [2.5, 5.5]])
        for one in (data, edited(data, rb"<v\s*/>|<v></v>", b"<v>0</v>")):
            note = read(one).attrs["notes"][0]
            assert (note["code"], note["severity"]) == ("uncomputed_formulas", "doubt")
            assert "2 formulas (B2, B3)" in note["message"]
            assert read(one)["b"].isna().tolist() == [True, True, False]
        computed = read(edited(data, rb"<v\s*/>|<v></v>", b"<v>3.5</v>"))
        assert (list(computed["b"]), codes(computed)) == ([3.5, 3.5, 5.5], [])
        assert codes(read(edited(data, b"><f>", b' t="str"><f>'))) == []  # whose result is ""

    def test_a_sheet_of_nothing_but_such_formulas(self, read):
        with refused("too_little_data", "2 formulas", "A2", "A3"):
            read(workbook(One=[["a"], ["=1"], ["=2"]]))

    def test_a_password(self, read):
        data = bytearray(workbook(One=[["a"], [1]]))
        data[data.index(b"PK\1\2") + 8] |= 1
        with refused("bad_file", "password"):
            read(bytes(data))


def parquet(**columns):
    """As pandas saves columns that pyarrow holds for it."""
    frame = FRAME.assign(**{name: pd.arrays.ArrowExtensionArray(cells) for name, cells in columns.items()})
    return saved(frame.to_parquet)


NOT_CELLS = {
    "bytes": pa.array([b"\xff", b"\0\xfe", None]),
    "lists": pa.array([[1.5], [], [2, 3]]),
    "lists or records": pa.array([{"x": 1, "y": {"z": "q"}}] * 3),
    "lists or": pa.array([[("k", 1)]] * 3, pa.map_(pa.string(), pa.int8())),
    "durations": pa.array([1, 2, 2**62], pa.duration("s")),
}
FAR_DATES = [pa.array([0, 2**31 - 1, 2], pa.date32()), pa.array([0, -(2**62), 2], pa.timestamp("ms"))]


class TestParquet:
    @pytest.mark.parametrize("kind", [pa.date32(), pa.date64(), pa.timestamp("s"), pa.timestamp("ns", "UTC")])
    def test_dates(self, read, kind):
        days = pa.array([datetime.datetime(2024, 1, day) for day in (2, 3, 4)]).cast(kind)
        assert list(read(parquet(date=days)).index) == list(pd.date_range("2024-01-02", periods=3))

    @pytest.mark.parametrize(
        "cells",
        [
            pa.array(np.float16(A)),
            pa.array(list(map(Decimal, A)), pa.decimal128(30, 20)),
            pa.array(list(map(Decimal, A)), pa.decimal256(60, 2)),
            pa.array([b"0.5", b"-1.25", b"2"]),
            pa.array(["0.5", "-1.25", "2"]).dictionary_encode(),
        ],
        ids=lambda cells: str(cells.type),
    )
    def test_numbers(self, read, cells):
        assert read(parquet(b=cells)).to_dict("list") == {"a": A, "b": A}

    def test_periods_and_a_named_range(self, read):
        months = pd.period_range("2023-12", periods=3, freq="M", name="month")
        assert list(read(saved(FRAME.set_axis(months).to_parquet)).index) == list(months.to_timestamp())
        items = pd.RangeIndex(10, 16, 2, name="item")
        assert read(saved(FRAME.set_axis(items).to_parquet)).to_dict() == {"a": {10: 0.5, 12: -1.25, 14: 2}}

    @pytest.mark.parametrize("what", NOT_CELLS)
    @pytest.mark.parametrize("features", [False, True])
    def test_what_is_no_cell_is_left_out_unless_it_is_asked_for(self, read, what, features):
        data = parquet(odd=NOT_CELLS[what])
        frame = read(data, features=features)
        assert frame.to_dict("list") == {"a": A}
        assert f"'odd' ({what}" in frame.attrs["notes"][0]["message"]
        assert codes(read(data, features=features, exclude="odd")) == []
        for asked in ({"columns": "odd"}, {"index": "odd"}):
            with refused("bad_value", "column 'odd'", what):
                read(data, features=features, **asked)

    def test_a_column_set_aside_is_asked_for(self, tmp_path):
        (path := tmp_path / "given").write_bytes(parquet(odd=NOT_CELLS["lists"], group=pa.array([7, 7, 9])))
        with refused("bad_value", "column 'odd'", "lists"):
            read_file(str(path), Reading(columns=("a",)), Purpose(named={"groups": ["odd"]}))
        grouped = read_file(str(path), Reading(exclude=("group",)), Purpose(named={"groups": ["group"]}))
        assert list(grouped.aside["group"]) == [7, 7, 9]

    @pytest.mark.parametrize("cells", FAR_DATES, ids=["days", "stamps"])
    def test_impossible_dates(self, read, cells):
        data = saved(lambda file: pq.write_table(pa.table({"date": cells, "a": A}), file))
        with refused("bad_value", "column 'date'", 1, 9999, option("exclude")):
            read(data)
        assert list(read(data, exclude="date")["a"]) == list(read(data, columns="a")["a"]) == A


class TestArrays:
    @pytest.mark.parametrize("dtype", ["f2", ">f2", "longdouble", "U9", ">U9", "S9"])
    def test_numbers(self, read, dtype):
        assert list(read(saved(lambda file: np.save(file, np.array(A).astype(dtype))))["0"]) == A

    @pytest.mark.parametrize(
        ("cells", "what"),
        [(np.ones(3, complex), "complex numbers"), (np.full(3, 10**15, "M8[D]"), "dates outside")],
    )
    def test_other_types(self, read, cells, what):
        data = saved(lambda file: np.save(file, np.rec.fromarrays([A, cells], names="a,odd")))
        with refused("bad_value", "column 'odd'", what):
            read(data)
        assert read(data, exclude="odd").to_dict("list") == {"a": A}


class TestJsonLines:
    def lines(self, cells):
        return "\n".join(json.dumps({"a": a, "odd": cell}) for a, cell in zip(A, cells, strict=True))

    def test_half_an_emoji_keeps_its_spelling(self, read):
        text = self.lines(["cut \ud83d", "whole 😀", "cut \ud83d"])
        assert list(read(text, features=True)["odd"]) == ["cut \\ud83d", "whole 😀", "cut \\ud83d"]
        assert list(read(text.replace('"a"', '"\\udc00"')).columns) == ["\\udc00"]

    def test_nested_values_are_text_with_a_note(self, read):
        text = self.lines([{"k": ["\ud83d"]}, {"k": []}, {"k": []}])
        frame = read(text, features=True)
        assert (frame["odd"].iloc[1], codes(frame)) == ('{"k": []}', ["nested_as_text"])
        assert codes(read(text, exclude="odd")) == []

    @pytest.mark.parametrize(("cell", "shown"), [([1], "'[1]'"), (10**400, "'inf'")], ids=str)
    def test_what_is_no_float_among_numbers(self, read, cell, shown):
        with refused("bad_value", "line 2, column 'odd'", shown):
            read(self.lines([1, cell, 2]))
        assert read(self.lines([1, cell, 2]), columns="a").to_dict("list") == {"a": A}


LEFT_OUT = {
    "either decimal mark": "a;odd\n1;1.234\n7;2.345\n",
    "another decimal mark": "a;odd\n1,0;1.5\n7,0;2.5\n",
    "another mark in JSON": '{"a": "1,0", "odd": 1.5}\n{"a": "7,0", "odd": 2.5}\n',
    "a repeated name": "a,odd,odd\n1,2.5,3\n7,4,5\n",
    "percentages": "a,odd\n1,5%\n7,6%\n",
    "infinity": "a,odd\n1,inf\n7,-999\n",
}


@pytest.mark.parametrize("name", LEFT_OUT)
@pytest.mark.parametrize("options", [{"exclude": "odd"}, {"columns": "a"}], ids=["exclude", "columns"])
def test_a_column_that_is_left_out_changes_nothing(read, name, options):
    frame = read(LEFT_OUT[name], **options)
    assert frame.to_dict("list") == {"a": [1, 7]}
    assert "percent" not in codes(frame)


def test_a_column_that_is_left_out_may_still_settle_the_decimal_mark(read):
    assert list(read("a;b\n1,234;0,5\n2,345;0,25\n", exclude="b")["a"]) == [1.234, 2.345]


def test_an_excluded_label_still_marks_a_total(read):
    assert list(read("name,a\np,1\nq,7\nTotal,8\n", exclude="name")["a"]) == [1, 7]


@pytest.mark.parametrize("zone", ["", "Z"])
def test_a_leap_second_keeps_its_place(read, zone):
    times = ["2016-12-31 23:59:" + second for second in ("59", "59.999", "60", "60.5", "60.99")]
    rows = [f"{time}{zone},{at / 2}\n" for at, time in enumerate([*times, "2017-01-01 00:00:00"])]
    frame = read("time,a\n" + "".join(rows))
    assert (list(frame["a"]), codes(frame)) == ([0, 0.5, 1, 1.5, 2, 2.5], [])
    assert list(frame.index.year) == [2016] * 5 + [2017]
    with refused("bad_value", "line 4, column 'time'"):
        read("time,a\n" + "".join(rows).replace(":60", ":61"))


def test_a_written_table_cannot_drive_a_terminal(tmp_path):
    names = [
        "\x1b[31mred\x1b[0m",
        "\x1b]0;title\x07a",
        "\x9b2Jb\x08\0\x7f",
        "\x1b[1m=1+1",
        "\u202ec\x1bc",
        "\ud83d",
    ]
    index = pd.Index(names, dtype=object, name="\x1b[2Jname")
    frame = pd.DataFrame({"\x07why": pd.Series(names, index, object)})
    write_csv(frame, str(path := tmp_path / "out.csv"))
    expected = ["red", "a", "b", "'=1+1", "c", "\\ud83d"]
    assert path.read_text().split() == ["name,why", *(f"{name},{name}" for name in expected)]


def test_the_command_line(tmp_path):
    assert answer("leaderboard", FAULTS / "mean_sd_cells.csv", "--draws", 99)["n"] == 20
    with refused("bad_file", "Stata"):
        run_or_raise("leaderboard", FAULTS / "small.dta")
    (path := tmp_path / "in.csv").write_text("\x1b[31ma,b\n" + "1,0\n0,0\n1,1\n" * 9)
    answer("leaderboard", path, "--draws", 99, "--csv", tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")["name"]) == ["a", "b"]
