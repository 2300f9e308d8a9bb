"""Workbooks, Parquet, NumPy, JSON Lines and gzip; the limit; and real files."""

import datetime
import gzip
import json
import pickle
import subprocess
import sys
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from paths import SHARED
from support import assert_names, note_of, option, refused
from workbooks import saved, workbook

from rademacher import read_table
from rademacher._tables import Purpose, Reading
from rademacher._tables.intake import read_file

FRAME = pd.DataFrame(
    {"a": [0.012, -0.3, np.nan], "b": [1.234, 5.0, -2.5]},
    pd.DatetimeIndex(["2024-01-02", "2024-01-03", "2024-01-04"], name="date").as_unit("us"),
)
LONG = FRAME.reset_index().melt("date", var_name="strategy").dropna()


FORMATS = {
    "gzip": gzip.compress(FRAME.to_csv(sep="\t").encode()),
    "workbook": saved(FRAME.to_excel),
    "workbook with a margin": saved(lambda file: FRAME.to_excel(file, startrow=3, startcol=2)),
    "parquet": saved(FRAME.to_parquet),
    "long parquet": saved(LONG.astype({"strategy": "category", "value": "Float64"}).to_parquet),
    "parquet with two index levels": saved(LONG.set_index(["strategy", "date"]).to_parquet),
    "parquet with a zone": saved(FRAME.tz_localize("Asia/Tokyo").to_parquet),
    "polars": saved(pl.from_pandas(FRAME.reset_index()).cast({"date": pl.Date}).write_parquet),
    "records": saved(lambda file: np.save(file, FRAME.to_records())),
    "json lines": LONG.to_json(orient="records", lines=True, date_format="iso").encode(),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format(read, name):
    pd.testing.assert_frame_equal(read(FORMATS[name]), FRAME)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_cut_short(read, name):
    with refused("bad_file"):
        read(FORMATS[name][:-9])


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_past_the_limit(read, name):
    with refused("too_large", option("max_cells")):
        read(FORMATS[name], max_cells=5)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_a_frame_that_can_be_edited(read, name):
    frame = read(FORMATS[name])
    frame.iloc[0, 0] = 7
    assert frame["a"].iloc[0] == 7


def test_sheets(read):
    day = datetime.date(2024, 1, 2)
    data = workbook(
        Cover=[["Exported", day], ["Read me first"]],
        Net=[
            ["Returns\nby day"],
            [],
            [None, "date", 5, "ok"],
            [None, day, "1.2%", True],
            [None, "Total", 9, 9],
        ],
        Gross=[["a"], [1], ["oops"], [2]],
    )
    frame = read(data)
    assert frame.to_dict("list") == {"5": [0.012], "ok": [1]}
    assert_names(note_of(frame, "more_sheets"), "'Cover'", "'Gross'")
    for sheet in ("gross", 3):
        with refused("bad_value", "sheet 'Gross', row 3, column 'a'", "'oops'"):
            read(data, sheet=sheet)
    with refused("bad_option", "'x'"):
        read(data, sheet="x")


@pytest.mark.parametrize("save", ["to_csv", "to_parquet", "to_excel"])
def test_columns_with_several_levels_get_one_name(read, save):
    levels = pd.MultiIndex.from_tuples([(5, 10), (7, 10)], names=["fast", "slow"])
    frame = read(saved(getattr(FRAME.set_axis(levels, axis=1), save)))
    pd.testing.assert_frame_equal(frame, FRAME.set_axis(["fast=5 slow=10", "fast=7 slow=10"], axis=1))


def test_parquet_of_other_types(read):
    columns = {"a": [Decimal("1.5"), None], "b": pd.array([True, None]), "c": np.float32([-99.99, 2])}
    np.testing.assert_array_equal(
        read(saved(pd.DataFrame(columns).to_parquet)), [[1.5, 1, np.nan], [np.nan] * 2 + [2]]
    )


def test_arrays(read):
    def load(array):
        return read(saved(lambda file: np.save(file, array)))

    assert load(np.eye(2, dtype=bool)).to_dict("list") == {"0": [1, 0], "1": [0, 1]}
    assert load(np.array([3, 1], ">i2")).to_dict("list") == {"0": [3, 1]}
    with refused("bad_shape", "(2, 2, 2)"):
        load(np.ones((2, 2, 2)))
    with refused("bad_file", "pickled"):
        load(np.array([{}, 1]))


def test_json_lines_of_scores(read):
    rows = [
        {"task_id": item, "model": model, "passed": item == 7 or model == "b", "log": {"tokens": [1, item]}}
        for model in "ab"
        for item in (7, 3)
    ]
    data = "\n\n".join(map(json.dumps, rows)).encode()
    assert read(data).to_dict() == {"a": {7: 1, 3: 0}, "b": {7: 1, 3: 1}}
    with refused("bad_value", "line 3, column 'passed'", "'crashed'"):
        read(data.replace(b"false", b'"crashed"'))


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (b"", refused("too_little_data", "empty")),
        (gzip.compress(b" \n"), refused("too_little_data", "empty")),
        (pickle.dumps(FRAME), refused("bad_file", "pickle")),
        (saved(lambda file: np.savez(file, np.eye(2))), refused("bad_file", ".npz")),
        (b'[{"a": 1}, {"a": 2}]', refused("bad_file", "JSON")),
    ],
    ids=["empty", "empty gzip", "pickle", "npz", "json"],
)
def test_what_is_not_a_table(read, data, refusal):
    with refusal:
        read(data)


def test_an_upload_is_called_by_its_own_name(tmp_path):
    (path := tmp_path / "upload").write_text("Title\na,b\n1,x\n2,3\n")
    table = read_file(str(path), Reading(columns=("a",)), Purpose(), shown_as="mine.csv")
    assert table.summary == "mine.csv: 2 rows × 1 column, 1 line skipped."
    with refused("bad_value", "mine.csv, line 3, column 'b'"):
        read_file(str(path), Reading(), Purpose("cases"), shown_as="mine.csv")


@pytest.mark.slow
def test_pandas_waits_until_a_file_is_read():
    program = "import sys; from rademacher import read_table; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_a_path_that_is_not_a_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with refused("bad_file"):
            read_table(path)


def test_a_small_gzip_file_of_many_cells_is_refused_before_it_fills_memory(read):
    data = gzip.compress(b"0,1,0,1,0,1,0,1\n" * 100_000) * 1000  # 1.6 GB
    tracemalloc.start()
    with refused("too_large", "1,000,000"):
        read(data, max_cells=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.skipif(not SHARED.is_dir(), reason="the real files cannot be redistributed")
class TestRealFiles:
    def test_the_french_library(self):
        frame = read_table(SHARED / "49_Industry_Portfolios.CSV")
        assert (frame.shape, frame.index[0]) == ((1074, 49), pd.Timestamp("1926-07"))
        assert frame["Hlth"].mean() == pytest.approx(1.05, abs=0.005)
        assert_names(frame.attrs["notes"][0]["message"], "8 tables")
        annual = read_table(SHARED / "49_Industry_Portfolios.CSV", table=3)
        assert list(annual.index.year) == list(range(1927, 2016))

    @pytest.mark.parametrize(
        "name", ["PredictorLSretWide", "edhec", "humaneval_plus", "swebench_verified_bash_only"]
    )
    def test_plain_files_against_polars(self, name):
        frame = read_table(SHARED / f"{name}.csv")
        expected = pl.read_csv(SHARED / f"{name}.csv", null_values="NA", infer_schema_length=None)
        assert list(frame.columns) == expected.columns[1:]
        assert list(frame.index.astype(str)) == expected[:, 0].to_list()
        np.testing.assert_array_equal(frame, expected[:, 1:].to_numpy())

    def test_vectorbt(self):
        frame = read_table(SHARED / "vectorbt_returns.csv")
        assert (frame.shape, frame.columns[2]) == ((300, 3), "fast_window=10 slow_window=20")
        pd.testing.assert_frame_equal(frame, read_table(SHARED / "vectorbt_returns.parquet"), check_exact=True)
