"""ARFF, and what R's write.table writes. The R texts are those of R 4."""

import gzip

import numpy as np
import pandas as pd
import pytest
from paths import FAULTS
from scipy.io.arff import loadarff
from support import option, refused

from rademacher import read_table

ARFF = r"""% Made up, with an apostrophe's worth of trouble
@RELATION 'two words'

@ATTRIBUTE 'sepal length'	REAL % in cm
@attribute when date "dd/MM/yyyy HH:mm"
@attribute remark string
@attribute zone{1,2,3}
@attribute flag {0,1}
@attribute "the class" { no , 'yes, twice' }
@data
% a comment among the rows
1.5,'01/02/2024 10:00','it\'s 5%',1,0,no

?, "02/02/2024 10:30", "say \"hi\"" ,3,1,'yes, twice' % and one after
-2	'03/02/2024 11:00'	007	2	?	?
"""


def test_arff_against_scipy():
    expected = pd.DataFrame(loadarff(FAULTS / "small.arff")[0])
    frame = read_table(FAULTS / "small.arff", features=True)
    assert (frame.shape, frame.attrs["notes"]) == ((120, 4), [])
    np.testing.assert_array_equal(frame[["a", "b", "c"]], expected[["a", "b", "c"]])
    assert list(frame["class"]) == [label.decode() for label in expected["class"]]


@pytest.mark.parametrize("save", [str, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))])
def test_each_kind_of_attribute(read, save):
    frame = read(save(ARFF), features=True)
    assert list(frame.index.astype(str)) == [
        "2024-02-01 10:00:00",
        "2024-02-02 10:30:00",
        "2024-02-03 11:00:00",
    ]
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == {
        "sepal length": [1.5, None, -2],
        "remark": ["it's 5%", 'say "hi"', "007"],
        "zone": ["1", "3", "2"],
        "flag": [0, 1, None],
        "the class": ["no", "yes, twice", None],
    }


def test_an_arff_row_of_gaps_is_a_row(read):
    frame = read("@relation r\n@attribute a real\n@attribute b real\n@data\n?,?\n?,0.5\n?,?")
    np.testing.assert_array_equal(frame, [[np.nan, np.nan], [np.nan, 0.5], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("-2\t", "oops\t", refused("bad_value", "line 15, column 'sepal length'", "'oops'")),
        (",1,0,no", ",1,0", refused("bad_shape", "line 12", 5, 6)),
        (",1,0,no", ",1,0,no,7", refused("bad_shape", "line 12", 7)),
        (",1,0,no", ",1,0,No", refused("bad_value", "line 12, column 'the class'", "'No'")),
        (",1,0,no", ",1,0,'no", refused("bad_file", "quotes", "line 12")),
        (",1,0,no", ",1,0,no,{5}", refused("unsupported", "'{5}'", "line 12")),
        ("02/02/2024", "2024-02-02", refused("bad_value", "line 14, column 'when'")),
        ("% a comment among the rows", "{0 1.5, 3 2}", refused("unsupported", "SparseToNonSparse", "line 11")),
        ("remark string", "remark relational", refused("bad_file", "relational", "line 6", "'remark'")),
        ("remark string", "remark words", refused("bad_file", "line 6", "'remark'", "'words'")),
        ("remark string", "zone string", refused("ambiguous", "'zone'")),
        ("@data", "", refused("bad_file", "@attribute", "line 12")),
        (ARFF[ARFF.index("@data") :], "", refused("bad_file", "@data")),
        (ARFF[ARFF.index("% a comment") :], "", refused("too_little_data")),
    ],
    ids=range(14),
)
def test_a_fault_in_arff_is_found_on_its_own_line(read, old, new, refusal):
    with refusal:
        read(ARFF.replace(old, new), features=True)


def test_an_excluded_attribute_is_not_checked(read):
    text = ARFF.replace("02/02/2024", "soon").replace(",1,0,no", ",9,0,no")
    assert read(text, features=True, exclude=["when", "zone"]).shape == (3, 4)


def test_an_r_table_against_pandas():
    frame = read_table(FAULTS / "r_write_table.txt")
    expected = pd.read_csv(FAULTS / "r_write_table.txt", sep=" ")
    assert (frame.shape, list(frame.columns)) == ((120, 4), ["a", "b", "c", "y"])
    np.testing.assert_array_equal(frame, expected)


QUOTED = [
    ["", '"a b"', '"s"', '"ok"'],
    ['"1"', "0.5", '"x y"', "TRUE"],
    ['"2"', "NA", r'"say \"hi\""', "FALSE"],
    ['"3"', "-1.25", '"p,q\nr"', "TRUE"],
    ['"4"', "2", '"x y"', "TRUE"],
]


def r_text(separator, *, row_names=True):
    return "".join(separator.join(row[1:] if not (row_names and row[0]) else row) + "\n" for row in QUOTED)


R_FORMS = {f"{mark!r}, {named}": r_text(mark, row_names=named) for mark in " ,\t;" for named in (True, False)}
R_FORMS |= {
    "dec": r_text(" ").replace(".", ","),
    "na": r_text(" ").replace("NA", ""),
    "col.names": '"" ' + r_text(" "),
    "qmethod": r_text(" ").replace('\\"', '""'),
    "eol": r_text(" ").replace("E\n", "E\r\n"),
}


@pytest.mark.parametrize("name", R_FORMS)
def test_each_form_of_r_table(read, name):
    frame = read(R_FORMS[name], features=True)
    assert list(frame.columns) == ["a b", "s", "ok"]
    assert list(frame["s"]) == ["x y", 'say "hi"', "p,q\nr", "x y"]
    np.testing.assert_array_equal(frame[["a b", "ok"]].T, [[0.5, np.nan, -1.25, 2], [1, 0, 1, 1]])


@pytest.mark.parametrize("separator", " ,\t")
def test_an_r_table_with_no_quotes_is_known_by_its_row_names(read, separator):
    text = "a b\n1 0.5 7\n2 0.25 3\n3 NA 9\n".replace(" ", separator)
    pd.testing.assert_frame_equal(read(text), pd.DataFrame({"a": [0.5, 0.25, np.nan], "b": [7.0, 3, 9]}))


def test_row_names_label_the_rows(read):
    frame = read('"mpg"\n"Mazda RX4" 21.5\n"Datsun 710" 22.8\n')
    assert frame.to_dict() == {"mpg": {"Mazda RX4": 21.5, "Datsun 710": 22.8}}
    assert read('"a"\n"2024-01-03" 1.5\n"2024-01-02" 2\n').index[0] == pd.Timestamp("2024-01-02")


def test_a_fault_in_an_r_table_is_found_on_its_own_line(read):
    with refused("bad_value", "line 6, column 'a b'", "'oops'", option("na")):
        read(r_text(" ").replace(" 2 ", " oops "), features=True)
    with refused("bad_shape", "line 6", 3):
        read(r_text(" ").replace(" 2 ", " "), features=True)


@pytest.mark.parametrize(
    "text", ['"date","a"\n"2024-01-02",1,5\n"2024-01-03",2,5\n', "id,a\n1,0.5,7\n2,0.25,3\n3,0.75,9\n"]
)
def test_a_header_that_lacks_another_name_is_not_taken_for_r(read, text):
    with refused("ambiguous", option("header")):
        read(text)


def test_other_files_with_quotes_are_not_taken_for_r(read):
    assert read('"Report"\n"item","a"\n"p","0.5"\n"q","1.5"\n').to_dict() == {"a": {"p": 0.5, "q": 1.5}}
    assert read('"a","b"\n"p",0.5,\n"q",1.5,\n').to_dict() == {"b": {"p": 0.5, "q": 1.5}}
    assert read('"a" "b"\n-0.5 1.5\n 0.5  2.5\n').to_dict("list") == {"a": [-0.5, 0.5], "b": [1.5, 2.5]}
