"""Delimited text as people save and type it."""

import logging

import numpy as np
import pandas as pd
import pytest
from support import codes, option, refused

ROWS = ["2024-01-02,0.012,-0.004", "2024-01-03,-0.3,0.02", "2024-01-15,0.1,0.25", "2024-02-20,0,1.5"]
BODY = "\n".join(ROWS) + "\n"
CLEAN = "date,a,b\n" + BODY
DAYS = ["2024-01-02", "2024-01-03", "2024-01-15", "2024-02-20"]
SERIALS = [45293, 45294, 45306, 45342]
VALUES = [[0.012, -0.004], [-0.3, 0.02], [0.1, 0.25], [0, 1.5]]
SCORES = "item,a,b\nq0,1,1\nq1,0,0\nq2,1,0\nq3,1,1\nq4,0,0\nq5,1,1\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def with_dates(*cells, name="date"):
    return f"{name},a,b\n" + "".join(f"{cell}{row[10:]}\n" for cell, row in zip(cells, ROWS, strict=True))


@pytest.mark.parametrize(
    ("data", "notes"),
    [
        (CLEAN, []),
        (GERMAN, []),
        (CLEAN.replace(",", "|"), []),
        (CLEAN.replace(",", "   "), []),
        (CLEAN.replace(",", " , "), []),
        (CLEAN.replace("\n", ",,\n"), []),
        ("date,a,b\n" + BODY.replace("\n", ",\n"), []),
        ("date,a,b,\n" + BODY, []),
        (",,\n," + CLEAN.replace("\n", "\n,"), []),
        (CLEAN.replace("-0.", "−0."), []),
        (CLEAN.replace("-0.3", "(0.3)").replace("-0.004", "0.004-").replace("1.5", "$1.50"), []),
        (CLEAN.replace("0.012", "1.2%").replace("-0.3", "(30%)").replace("0.1,", "1E+1 %,"), ["percent"]),
        (CLEAN.replace("\n", "\r\r\n"), []),
        (CLEAN.strip().replace("\n", "\r\r\n"), []),
        ("Returns,,\r\n,,\r\n\r\n" + CLEAN.replace("\n", ",\r\n") + "\r\n", ["rows_above"]),
        (CLEAN.replace("\n", "\n\n"), ["empty_rows"]),
        (CLEAN.replace("\n2024-01-15", "\n , ,\n2024-01-15"), ["empty_rows"]),
        ("Returns\n" + CLEAN, ["rows_above"]),
        ("Returns,,\n,,\n" + CLEAN, ["rows_above"]),
        (",Returns,\n" + CLEAN, ["rows_above"]),
        ("Returns, net, in dollars\n\n" + CLEAN, None),
        ("Returns, net of fees, and of tax, daily\n" + CLEAN, ["rows_above"]),
        ("Account,12345,\nExported,2024-03-01,\nFee,0.1,\n" + CLEAN, ["rows_above"]),
        ("From,2024-01-02,To,2024-02-20\n\n" + CLEAN, ["rows_above"]),
        ("sep=;\nOne, two, three\n" + GERMAN, ["rows_above"]),
        ("```csv\n" + CLEAN + "```\n", ["rows_above", "rows_below"]),
        (CLEAN + "Source: our desk\n", ["rows_below"]),
        (CLEAN + ",,\nSource: our desk,,\nPrinted,2024-03-01,\n", ["rows_below"]),
        ("date,a,b\n,%,%\n" + BODY, ["units_row"]),
        ("date,a,b\nyyyy-mm-dd,(daily),[USD]\n" + BODY, ["units_row"]),
        ("date,a,b\n,net,net\n" + BODY, ["units_row"]),
        (",Fast,Slow\n" + CLEAN, ["header_rows"]),
        ("Details,,Values\n" + CLEAN, ["header_rows"]),
        ("Price,Close,Close\nTicker,a,b\nDate,,\n" + BODY, ["header_rows"]),
        (CLEAN + "Total,-0.188,1.766\n", ["summary_row"]),
        (CLEAN + "\nMean,1,2\nStd. dev,1,2\nSharpe,1,2\n", ["empty_rows", "summary_row"]),
        ("date,a,b\nTotal,-0.188,1.766\n" + BODY, ["summary_row"]),
        (CLEAN.replace("2024-02", "Total January,1,2\n2024-02"), ["summary_row"]),
        (CLEAN + ",-0.188,1.766\n", ["summary_row"]),
        (CLEAN + "\nOther\ndate,c\n2020-01-01,1\n", ["more_tables"]),
        ("\n".join(["date,a,b", *ROWS[::-1]]), ["sorted_by_date"]),
        ("\n".join(["date,a,b", *ROWS[2:], *ROWS[:2]]), ["sorted_by_date"]),
        ("a,b,when\n" + "".join(f"{row[11:]},{row[:10]}\n" for row in ROWS), []),
        (",date,a,b\n" + "".join(f"{at},{row}\n" for at, row in enumerate(ROWS)), ["row_labels"]),
        ("date,a,b,remark\n" + BODY.replace("\n", ',"fine,\n\nreally"\n'), ["text_columns"]),
        (with_dates("02/01/2024", "03/01/2024", "15/01/2024", "20/02/2024"), []),
        (
            "a,b,as of\n" + "".join(f"{row[11:]},{day}\n" for row, day in zip(ROWS, SERIALS, strict=True)),
            ["numbered_dates"],
        ),
        ("date,Year,a,b\n" + "".join(f"{row[:10]},2024{row[10:]}\n" for row in ROWS), ["row_labels"]),
        (with_dates("1/2/24", "1/3/24", "1/15/24", "2/20/24"), []),
        (with_dates("02.01.2024 00:00", "03.01.2024 00:00", "15.01.2024 00:00", "20.02.2024 00:00"), []),
        (with_dates("2-Jan-24", "3 JANUARY 2024", '"Mon, Jan 15th, 2024"', "20Feb2024"), []),
        (with_dates(*(f"{day} 00:00:00+09:00" for day in DAYS)), []),
        (with_dates(20240102, 20240103, 20240115, 20240220, name="x"), ["numbered_dates"]),
        (with_dates(*SERIALS, name=""), ["numbered_dates"]),
        (with_dates(1704153600, 1704240000, 1705276800, 1708387200, name="time"), ["numbered_dates"]),
        (
            with_dates("2024,1,2", "2024,1,3", "2024,1,15", "2024,2,20", name="year,month,day"),
            ["numbered_dates"],
        ),
    ],
)
def test_the_same_table_saved_another_way(read, data, notes):
    frame = read(data)
    assert (list(frame.columns), frame.to_numpy().tolist()) == (["a", "b"], VALUES)
    assert list(frame.index) == list(pd.to_datetime(DAYS))
    assert codes(frame) == notes if notes is not None else codes(frame)


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (
            CLEAN.replace("0.012", "about 1"),
            refused("bad_value", "line 2, column 'a'", "'about 1'", option("na", "about 1")),
        ),
        (CLEAN.replace("0.012,-0.004", "x,y"), refused("bad_value", "line 2, column 'a'", "'x'", option("na"))),
        (
            CLEAN.replace("\n2024-01-15,0.1", "\n\n2024-01-15,x"),
            refused("bad_value", "line 5, column 'a'", "'x'", option("na")),
        ),
        (CLEAN.replace("\n2024-01-15", "\n\nsoon"), refused("bad_value", "line 5, column 'date'", "'soon'")),
        (CLEAN.replace("2024-01-02", "soon"), refused("bad_value", "line 2, column 'date'", "'soon'")),
        (CLEAN.replace("01-15", "02-30"), refused("bad_value", "line 4, column 'date'", "'2024-02-30'")),
        (CLEAN.replace("2024-01-15", ""), refused("bad_value", "missing", "line 4, column 'date'")),
        (
            CLEAN.replace("01-15", "01-02"),
            refused("bad_value", "line 4, column 'date'", "'2024-01-02'", "line 2", option("exclude")),
        ),
        (CLEAN.replace("0.25", "1e999"), refused("bad_value", "line 4, column 'b'", option("exclude"))),
        (CLEAN.replace("0.012", "1.2%"), refused("ambiguous", "line 3, column 'a'", "'-0.3'")),
        (
            CLEAN.replace("0.1,", '"0,1",'),
            refused("ambiguous", "line 4, column 'a'", "'0,1'", option("decimal", "comma")),
        ),
        (CLEAN.replace("0.1,", "0,1,"), refused("bad_shape", "line 4", 4, 3)),
        (CLEAN.replace("0.1,", ""), refused("bad_shape", "line 4", 2, 3, option("skip"))),
        (CLEAN[:-5], refused("bad_shape", "cut short", "line 5", 2)),
        (CLEAN[:-12], refused("bad_shape", "cut short", "line 5", 1)),
        (CLEAN + '"2024-03', refused("bad_file", "quote", "line 6")),
        (CLEAN + CLEAN, refused("bad_value", "line 6, column 'date'", "'date'")),
        ('n,a,b\n"x\ny",1,2\nz,3,w\n', refused("bad_value", "line 4, column 'b'", "'w'", option("na"))),
        ("date,,b\n" + BODY, refused("bad_value", "line 2, column 'Unnamed: 1'", option("columns"))),
        ("date,a,\n" + BODY, refused("ambiguous", "line 2", 3, 2, option("header"))),
        (with_dates(202401, 202402, 202403, "soon", name=""), refused("bad_value", "line 5", "'soon'")),
        ("date,a, a\n" + BODY, refused("ambiguous", "'a'", 2, 3)),
        (
            "item,a,b\nq1,1,0\nq2,1,1\nq1,0,0\n",
            refused("bad_value", "line 4, column 'item'", "'q1'", "line 2", option("exclude")),
        ),
        ("who,a\nq1,error\nq2,1\nq3,0\n", refused("bad_value", "line 2, column 'a'", "'error'", option("na"))),
        (
            "who,a,b\nq1,late,late\nq2,1,0\nq3,0,1\n",
            refused("bad_value", "line 2, column 'a'", "'late'", option("na")),
        ),
        ("a\nx\n1\n2\n", refused("bad_value", "line 2, column 'a'", "'x'", option("na", "x"), option("skip"))),
        ("a,b\nx,4\n1,2\n3,5\n", refused("bad_value", "line 2, column 'a'", "'x'", option("na"))),
        ("a,b\n1,2 kg\n3,4 kg\n", refused("bad_value", "line 2, column 'b'", "'2 kg'", option("na"))),
        ("a\n1,5\n2,5\n", refused("ambiguous", "line 2", option("decimal", "comma"))),
        (
            "a;b\n1,234;1\n2,500;0\n",
            refused(
                "ambiguous",
                "line 2, column 'a'",
                "'1,234'",
                option("decimal", "comma"),
                option("decimal", "point"),
            ),
        ),
        ("5,10,20\n.1,.2,.3\n.2,.1,.4\n.5,.3,.1\n", refused("ambiguous", "line 1", option("header"))),
        ("which,100,200\nq1,1,0\nq2,0,1\n", refused("ambiguous", "line 1", option("header"))),
        ("name,a\nMean,1\nStd,2\n", refused("too_little_data", "summary")),
        (
            "a;b\n1.234;12\n2.500;0\n",
            refused(
                "ambiguous",
                "line 2, column 'a'",
                "'1.234'",
                option("decimal", "comma"),
                option("decimal", "point"),
            ),
        ),
        (SCORES + "Solved,4,3\n", refused("ambiguous", "line 8, column 'item'", "'Solved'")),
        (
            SCORES.replace("q0", "billions,7,70\nq0"),
            refused("ambiguous", "line 2, column 'item'", "'billions'", option("text", "item")),
        ),
        (
            "item,model,score\nq1,A,1\nq1,B,0\nq2,a,1\nq2,B,0\n",
            refused("ambiguous", "line 4", "'a'", "line 2", "'A'"),
        ),
        (
            "item,model,score\nq 1,A,1\nq\u00a01,B,0\nq2,A,1\nq2,B,0\n",
            refused("ambiguous", "line 3", "line 2", "'q 1'"),
        ),
        ('// note\n{"item":"q1","a":1}\n{"item":"q2","a":0}\n', refused("bad_file", "JSON", "line 1")),
        (
            with_dates("24-01-02", "24-01-03", "24-01-15", "24-02-20"),
            refused("ambiguous", "line 2", option("dates", "year-first")),
        ),
        (with_dates("Mar 11", "Mar 12", "Mar 13", "Mar 14"), refused("ambiguous", "line 2", "'Mar 11'")),
        (with_dates(*(f"{day} 25:00" for day in DAYS)), refused("bad_value", "line 2", "'2024-01-02 25:00'")),
        ("who,a\nq1,cat\nq2,dog\n", refused("bad_value", "'a'")),
        (
            with_dates("01/02/2024", "01/03/2024", "01/04/2024", "01/05/2024"),
            refused("ambiguous", "line 2", option("dates", "day-first")),
        ),
        (
            with_dates("13/02/2024", "14/02/2024", "02/15/2024", "16/02/2024"),
            refused("bad_value", "line 4", "'02/15/2024'"),
        ),
        (with_dates("1/31/67", "1/31/68", "1/31/69", "1/31/70"), refused("ambiguous", "line 2", "'1/31/67'")),
        (with_dates(202401, 202402, 202413, 202404), refused("bad_value", "line 4, column 'date'", 202413)),
    ],
)
def test_a_doubtful_file_is_refused_by_line(read, data, refusal):
    with refusal:
        read(data)


@pytest.mark.parametrize(
    ("data", "flags", "expected"),
    [
        ("a\n1,5\n2,5\n", {"decimal": "comma"}, {"a": [1.5, 2.5]}),
        ("a;b\n1,234;1\n2,500;0\n", {"decimal": "comma"}, {"a": [1.234, 2.5], "b": [1, 0]}),
        ("a;b\n1,234;1\n2,500;0\n", {"decimal": "point"}, {"a": [1234, 2500], "b": [1, 0]}),
        ("a;b\n1.234;1,5\n2.500;1\u00a0000,25\n", {}, {"a": [1234, 2500], "b": [1.5, 1000.25]}),
        ('a,b\n"1,234",0.5\n"2,500",1\n', {}, {"a": [1234, 2500], "b": [0.5, 1]}),
        ("a,b\nTRUE,true\nFalse,\ntrue,0\n", {}, {"a": [1, 0, 1], "b": [1, None, 0]}),
        ("a,b\nNA,1\n#N/A,-\n2,#DIV/0!\n", {}, {"a": [None, None, 2], "b": [1, None, None]}),
        ("a,b\n-nan,1\n2,-3\n", {}, {"a": [None, 2], "b": [1, -3]}),
        ("a,b\n1,late\n-1,2\n", {"na": ["late", -1]}, {"a": [1, None], "b": [None, 2]}),
        ("a,b\n-99.99,-999\n-100,2\n", {}, {"a": [None, -100], "b": [None, 2]}),
        ("a,b\n-99.99,-999\n1,2\n", {"not_na": "-999"}, {"a": [None, 1], "b": [-999, 2]}),
        ("a,b\n-999,999\n-2500,850\n", {}, {"a": [-999, -2500], "b": [999, 850]}),
        ("a,b\n9999,1\n0.5,2\n", {}, {"a": [None, 0.5], "b": [1, 2]}),
        ("a,b,c\n1,x,3\n4,5,6\n", {"exclude": "B"}, {"a": [1, 4], "c": [3, 6]}),
        ("id,b,c\n1,x,3\n2,5,6\n", {"columns": ["C", "id"]}, {"c": [3, 6], "id": [1, 2]}),
        ("x\ny\na\n1\n2\n", {"skip": 2}, {"a": [1, 2]}),
        ("Title\n\na\n1\n2\n", {}, {"a": [1, 2]}),
        ("Report,Daily\nRows,2\n\nwhen,a\n2024-01-01,1\n2024-01-02,2\n", {}, {"a": [1, 2]}),
        ("5,10\n1,2\n", {"header": True}, {"5": [1], "10": [2]}),
        ("Title\n1,2\n3,4\n", {"header": False}, {"0": [1, 3], "1": [2, 4]}),
        ("q1,1,0\nq2,0,1\n", {}, {"1": [1, 0], "2": [0, 1]}),
        ("1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n", {}, {"0": [1, 3], "1": [2, 4]}),
        ("item,100,200\nq1,1,0\nq2,0,1\n", {}, {"100": [1, 0], "200": [0, 1]}),
        ("a,z\n1,0\n2,0\n\nb,c\n3,4\n5,6\n", {"table": 2}, {"b": [3, 5], "c": [4, 6]}),
        ("k,a\n1,5\n2,3\n3,8\n4,1\n5,1\n", {}, {"a": [5, 3, 8, 1, 1]}),
        ("k,a\n101,5\n102,3\n105,8\n106,1\n109,1\n120,2\n", {}, {"a": [5, 3, 8, 1, 1, 2]}),
        ("a,b\n-99.99%,1\n-99.99%,1\n-99.99%,1\n2%,0\n", {}, {"a": [None] * 3 + [0.02], "b": [1, 1, 1, 0]}),
        ("item,model,x\nq1,3.1,1\nq1,3.10,0\n", {"long": ("item", "model", "x")}, {"3.1": [1], "3.10": [0]}),
        (
            SCORES + "hard,.5,.5\n",
            {"text": "item"},
            {"a": [1, 0, 1, 1, 0, 1, 0.5], "b": [1, 0, 0, 1, 0, 1, 0.5]},
        ),
        ('```\n{"item":"q1","a":1}\n{"item":"q2","a":0}\n```\n', {}, {"a": [1, 0]}),
        ("a b,c\n1,2\n3,4\n".replace(" ", "\u00a0"), {"exclude": "A b", "columns": None}, {"c": [2, 4]}),
        ("k\n1\n2\n3\n4\n5\n", {}, {"k": [1, 2, 3, 4, 5]}),
        ("k,a\n7,5\n3,4\n", {"index": "K"}, {"a": [5, 4]}),
        (
            "index,t,n\n0.5,1,1\n0.25,-1,0\n0.1,1,1\n",
            {},
            {"index": [0.5, 0.25, 0.1], "t": [1, -1, 1], "n": [1, 0, 1]},
        ),
        ("task,a\nsum,1\nmax,0\nsort,1\nAverage,0.67\n", {}, {"a": [1, 0, 1]}),
        ("task,a\nsort,1\nmax,0\n", {"text": "task"}, {"a": [1, 0]}),
        ("a,b\n0.5,1.5\n0.25,3\n2,-1\n2.75,3.5\n", {}, {"a": [0.5, 0.25, 2], "b": [1.5, 3, -1]}),
        ("f,5,5\ns,10,20\n2024-01-01,1,2\n2024-01-02,3,4\n", {}, {"f=5 s=10": [1, 3], "f=5 s=20": [2, 4]}),
        ("f,5,5\ns,10,20\n0,1,2\n1,3,4\n2,5,7\n", {}, {"f=5 s=10": [1, 3, 5], "f=5 s=20": [2, 4, 7]}),
        ("coin,X,Y\nw,5,5\nDate,,\n2024-01-01,1,2\n2024-01-02,3,4\n", {}, {"X w=5": [1, 3], "Y w=5": [2, 4]}),
        (",5,5\n,10,20\n2024-01-01,1,2\n2024-01-02,3,4\n", {}, {"5 10": [1, 3], "5 20": [2, 4]}),
        (",A,,B\ndate,x,y,x\n2024-01-01,1,2,3\n", {}, {"A x": [1], "A y": [2], "B x": [3]}),
        ("date,a,b\n2024-01-01,,\n2024-01-02,,1\n", {}, {"a": [None, None], "b": [None, 1]}),
    ],
)
def test_cells_and_columns(read, data, flags, expected):
    frame = read(data, **flags)
    assert list(frame.columns) == list(expected)
    np.testing.assert_array_equal(frame.to_numpy().T, np.array(list(expected.values()), float))


@pytest.mark.parametrize(
    ("cells", "flags", "expected"),
    [
        (["01/02/2024", "01/03/2024"], {"dates": "day-first"}, ["2024-02-01", "2024-03-01"]),
        (["01/02/2024", "01/03/2024"], {"dates": "month-first"}, ["2024-01-02", "2024-01-03"]),
        (["24/01/02", "24/01/03"], {"dates": "year-first"}, ["2024-01-02", "2024-01-03"]),
        (
            ["2024-01-02 09:30:01.5 +0530", "2024-01-02 05:00 UTC"],
            {},
            ["2024-01-02 04:00:01.5", "2024-01-02 05:00"],
        ),
        (["192607", "192608"], {}, ["1926-07-01", "1926-08-01"]),
        (["Jan-24", "Sept 2024"], {}, ["2024-01-01", "2024-09-01"]),
        (["2024Q1", "2024M11"], {}, ["2024-01-01", "2024-11-01"]),
        (["45293.5", "45293.75"], {}, ["2024-01-02 12:00", "2024-01-02 18:00"]),
        (["1/15/2024 12:30 AM", "1/15/2024 1:05:09 pm"], {}, ["2024-01-15 00:30", "2024-01-15 13:05:09"]),
        (["2024-11-03T01:30-04:00", "2024-11-03T01:30-05:00"], {}, ["2024-11-03 05:30", "2024-11-03 06:30"]),
    ],
)
def test_dates(read, cells, flags, expected):
    frame = read("date,a\n" + "".join(f"{cell},1\n" for cell in cells), **flags)
    assert list(frame.index) == list(map(pd.Timestamp, expected))


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_years_of_firsts_of_months_settle_their_order(read, form):
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    frame = read("date,a\n" + "".join(f"{month:{form}},1\n" for month in months))
    assert (list(frame.index), codes(frame)) == (list(months), ["monthly_dates"])


@pytest.mark.parametrize("n_columns", [1, 4])
@pytest.mark.parametrize(("above", "below"), [([], ["sum"]), ([], ["sum", "mean"]), (["mean"], ["sum"])])
def test_totals_are_known_by_their_figures_whatever_their_labels(read, n_columns, above, below):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, n_columns)).round(4)).add_prefix("m")
    parts = [frame.agg(figures) if figures else None for figures in (above, below)]
    saved = pd.concat([parts[0], frame, parts[1]], ignore_index=True).rename("q{}".format).rename_axis("item")
    found = read(saved.to_csv())
    np.testing.assert_array_equal(found, frame)
    assert codes(found) == ["summary_row"] * len(above + below)


@pytest.mark.parametrize("n", [100, 1000])
def test_an_ordinary_row_of_centred_columns_is_no_summary(read, n):
    for seed in range(5):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(n, 4))).add_prefix("m")
        assert len(read((frame - frame.mean()).to_csv(index=False))) == n


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ("sample,a,b\n7,1,0\n3,0,0\n44,1,1\n", "possible_labels"),
        ("a\n-66\n0.1\n0.3\n-0.2\n", "possible_missing_code"),
        ("item,a\nAverage,0.4\nq1,0.3\nq2,0.9\n", "possible_summary_row"),
        ("a\n" + "0.125\n0.375\n" * 6 + "0.2", "maybe_cut_short"),
    ],
)
def test_what_may_not_belong_is_kept_and_noted(read, data, code):
    frame = read(data)
    assert (codes(frame), len(frame.dropna())) == ([code], len(data.splitlines()) - 1)


@pytest.mark.parametrize("ids", [["007", "07"], ["123456789012345678901234", "123456789012345678901235"]])
def test_ids_keep_their_digits(read, ids):
    assert list(read(f"id,a\n{ids[0]},1\n{ids[1]},0\n").index) == ids
    assert list(read("id,model,score\n" + "".join(f"{one},a,1\n{one},b,0\n" for one in ids)).index) == ids


def test_a_table_on_its_side_is_noted(read):
    assert codes(read("model,q1,q2\nbig,1,0\nsmall,0,0\n"))[-1] == "maybe_transposed"


def test_a_date_and_a_time_make_one_index(read):
    frame = read("Date,Time,a\n2024-01-02,09:30,1\n2024-01-02,10:00,2\n")
    assert list(frame.index) == [pd.Timestamp("2024-01-02 09:30"), pd.Timestamp("2024-01-02 10:00")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert list(read("Stratégie €,Größe\n1,2\n3,4\n".encode(encoding)).columns) == ["Stratégie €", "Größe"]


def test_a_typographic_minus_is_not_taken_for_another_encoding(read):
    assert read("r,k\n−6.2282,1\n1.7819,0\n−9.5244,0\n−9.3018,1\n")["r"].min() == -9.5244


def test_a_code_among_values_as_large_is_kept_and_noted(read):
    frame = read("a\n-999\n-999\n-999\n-5000\n")
    assert (frame["a"].count(), codes(frame)) == (4, ["possible_missing_code"])


def test_notes_are_logged_and_survive_saving(read, caplog, tmp_path):
    with caplog.at_level(logging.WARNING, "rademacher"):
        frame = read("a,Total\n-99.99,1\n2,3\n")
    assert codes(frame) == ["missing_code", "summary_column"]
    assert caplog.messages == [note["message"] for note in frame.attrs["notes"]]
    frame.to_parquet(tmp_path / "kept.parquet")
    assert pd.read_parquet(tmp_path / "kept.parquet").attrs == frame.attrs


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [
        ({"columns": "z"}, refused("bad_option", "'z'", "'date'", "'a'", "'b'")),
        ({"exclude": ["a", "b"]}, refused("bad_shape", "'date'", "'a'", "'b'")),
        ({"table": 2}, refused("bad_option", option("table"), "1 table")),
        ({"table": 0}, refused("bad_option", option("table"), 0)),
        ({"skip": 9}, refused("too_little_data", option("skip", 9))),
        ({"sheet": "x"}, refused("bad_option", option("sheet"))),
        ({"dates": "iso"}, refused("bad_option", "'day-first'", option("dates"))),
        ({"long": ["a", "b"]}, refused("bad_option", option("long"))),
        ({"header": 0}, refused("bad_option", "skip", option("header"))),
    ],
)
def test_bad_keywords(read, flags, refusal):
    with refusal:
        read(CLEAN, **flags)
