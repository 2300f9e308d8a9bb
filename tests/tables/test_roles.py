"""Long tables, tables of features, and columns with a role of their own."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from support import option, refused

from rademacher._cli.output import write_csv
from rademacher._questions.file import File
from rademacher._tables import Purpose, Reading

LONG = "date,strategy,ret\n2024-01-02,b,1\n2024-01-02,a,2\n2024-01-01,b,3\n2024-01-01,a,4\n"
SCORES = "item,model,score,repo\nq1,m1,1,x\nq1,m2,0,x\nq2,m1,1,y\nq2,m2,1,y\n"


class Sample(File):
    def numbers(self, *aside, missing=False):
        return self.table(Purpose("periods", {"factors": aside}, missing=missing))

    def features(self, *aside):
        return self.table(Purpose("cases", {"target": aside}))


@pytest.fixture
def file(tmp_path):
    def file(text, /, **flags):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return Sample(str(path), Reading(**flags))

    return file


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize(
    "names", [("date", "strategy", "ret"), ("x", "y", "z"), ("item", "y", "z"), ("x", "model", "z")]
)
def test_a_long_table_in_any_column_order(file, names, order):
    keys = {"item": ["q1", "q2", "q3"]}.get(
        names[0], [5, 7, 9] if "model" in names else ["2024-01", "2024-02", "2024-03"]
    )
    wide = pd.DataFrame({"b": [1, 0, 1], "a": [0, 0, 1]}, pd.Index(keys, name=names[0]))
    long = wide.reset_index().melt(names[0], var_name=names[1], value_name=names[2])
    table = file(long.iloc[:, list(order)].to_csv(index=False)).numbers()
    assert table.frame.to_dict("list") == wide.to_dict("list")
    assert [note.code for note in table.notes] == ["long_table"]


def test_a_long_table_with_numbered_candidates(file):
    text = "date,k,r\n2024-01-01,5,.1\n2024-01-01,10,.2\n2024-01-02,5,.3\n2024-01-02,10,.4\n"
    assert file(text).numbers().frame.to_dict("list") == {"5": [0.1, 0.3], "10": [0.2, 0.4]}


def test_candidates_of_a_long_table_are_chosen_and_set_aside_by_name(file):
    table = file(LONG).numbers("A")
    assert table.frame.to_dict("list") == {"b": [3, 1]}
    assert (table.aside["A"].name, table.aside["A"].tolist()) == ("a", [4, 2])
    assert list(file(LONG + "2024-01-01,c,\n", exclude=("c",)).numbers().frame) == ["b", "a"]
    assert list(file(LONG, columns=("a",)).numbers().frame) == ["a"]
    assert file(SCORES).numbers("repo").aside["repo"].to_dict() == {"q1": "x", "q2": "y"}
    assert file(SCORES).numbers("item").aside["item"].tolist() == ["q1", "q2"]


def test_a_ragged_long_table(file):
    ragged = file(LONG + "2024-01-03,a,5\n")
    np.testing.assert_array_equal(ragged.numbers(missing=True).frame, [[3, 4], [1, 2], [np.nan, 5]])
    with refused("bad_value", "'ret'", "'b'", "line 6"):
        ragged.numbers()


def test_the_values_of_a_long_table_among_other_numbers(file):
    text = "item,model,f1,seconds\nq1,a,.5,3\nq1,b,.25,4\nq2,a,1,5\nq2,b,0,7\n"
    assert file(text.replace("f1", "score")).numbers().frame["b"].tolist() == [0.25, 0]
    assert file(text, columns=("seconds",)).numbers().frame["b"].tolist() == [4, 7]
    assert file(text, long=("model", "item", "f1")).numbers().frame["q1"].tolist() == [0.5, 0.25]
    with refused("ambiguous", "'f1'", "'seconds'", option("columns")):
        file(text).numbers()


@pytest.mark.parametrize(
    ("text", "aside", "refusal"),
    [
        (LONG + "2024-01-01,a,9\n", (), refused("bad_value", "line 6, column 'strategy'", "'a'", "line 5")),
        (LONG.replace(",3", ",oops"), (), refused("bad_value", "line 4, column 'ret'", "'oops'")),
        (LONG.replace(",3", ","), (), refused("bad_value", "line 4, column 'ret'", "missing")),
        (LONG.replace("b,3", ",3"), (), refused("bad_value", "line 4, column 'strategy'", "missing")),
        (SCORES.replace("0,x", "0,z"), ("repo",), refused("bad_value", "line 3, column 'repo'", "line 2")),
        (
            SCORES.replace("item,model,score,repo", "p,q,r").replace(",x", "").replace(",y", ""),
            (),
            refused("ambiguous", option("long")),
        ),
        ("a,g\n1,x\n2,\n", ("g",), refused("bad_value", "line 3, column 'g'")),
        ("a,w\n1,0.5\n2,\n", ("w",), refused("bad_value", "line 3, column 'w'")),
        ("a,b\n1,0.5\n2,-99.99\n", (), refused("ambiguous", "line 3, column 'b'", option("not_na", "-99.99"))),
    ],
)
def test_refusals(file, text, aside, refusal):
    with refusal:
        file(text).numbers(*aside)


def test_a_wide_table_with_a_category_is_not_long(file):
    table = file(
        "item,task,level,m1\nq1,math,easy,1\nq2,math,hard,0\nq3,code,easy,1\nq4,code,hard,1\n"
    ).numbers()
    assert table.frame.to_dict() == {"m1": {"q1": 1, "q2": 0, "q3": 1, "q4": 1}}


def test_a_column_set_aside_follows_the_rows(file):
    table = file("Date,a,SPY\n2024-01-03,1,\n2024-01-02,2,0.5\n").numbers("spy", "date", missing=True)
    assert (list(table.frame), table.aside["spy"].name) == (["a"], "SPY")
    assert table.aside["spy"].index.equals(table.frame.index)
    np.testing.assert_array_equal(table.aside["spy"], [0.5, np.nan])
    assert table.aside["date"].tolist() == ["2024-01-02", "2024-01-03"]


def test_features_keep_their_text_and_gaps(file):
    text = (
        ",PassengerId,year,port,age,store_id,y\n0,8,2019,None,,3,no\n1,4,2019,,31.5,3,yes\n2,6,2020,S,2,4,no\n"
    )
    table = file(text).features("Y")
    expected = {
        "year": [2019, 2019, 2020],
        "port": ["None", np.nan, "S"],
        "age": [None, 31.5, 2],
        "store_id": [3, 3, 4],
    }
    pd.testing.assert_frame_equal(table.frame.reset_index(drop=True), pd.DataFrame(expected))
    assert table.aside["Y"].tolist() == ["no", "yes", "no"]
    assert "'PassengerId'" in table.notes[0].message


def test_features_of_words_alone(file):
    table = file("Mushrooms\ncap,smell,y\nflat,none,p\nbell,foul,e\n\nflat,foul,e\n").features("y")
    assert table.frame.to_dict("list") == {"cap": ["flat", "bell", "flat"], "smell": ["none", "foul", "foul"]}
    sentences = file("text,y\nA fine film,1\nDull as mud,0\nNot for me,0\n").features("y")
    assert (list(sentences.frame), sentences.aside["y"].dtype) == (["text"], np.int64)


def test_a_panel_keeps_its_order_unless_it_runs_newest_first(file):
    assert file(LONG).features().frame.to_dict("list") == {"strategy": list("baba"), "ret": [3, 4, 1, 2]}
    by_firm = "date,firm,x\n2024-01-01,a,1\n2024-01-02,a,2\n2024-01-01,b,3\n2024-01-02,b,4\n"
    assert file(by_firm).features().frame["x"].tolist() == [1, 2, 3, 4]


def test_a_stray_word_among_features(file):
    text = "kids,y\n0,1\n02,0\n3+,1\n1,0\n"
    with refused("bad_value", "line 4, column 'kids'", "'3+'", option("text", "kids")):
        file(text).features("y")
    with refused("bad_value", "line 4, column 'kids'"):
        file(text).features("kids")
    assert file(text, text=("kids",)).features("y").frame["kids"].tolist() == ["0", "02", "3+", "1"]


def test_a_label_that_reads_na(file):
    text = "x,region\n1,EU\n2,NA\n"
    with refused("bad_value", option("not_na", "NA")):
        file(text).features("region")
    assert file(text, not_na=("NA",)).features("region").aside["region"].tolist() == ["EU", "NA"]


def test_a_file_beside_shares_the_dialect_alone(file, tmp_path):
    (other := tmp_path / "other.csv").write_text("date;z\n01/02/2024;1,250\n")
    first = file("", columns=("a",), table=3, dates="day-first", decimal="comma")
    assert first.beside(str(other)).numbers().frame.to_dict() == {"z": {pd.Timestamp("2024-02-01"): 1.25}}


def test_a_written_table_holds_no_formula(tmp_path):
    frame = pd.DataFrame({"+x": [-1.5, 2], "why": ["@me", "a\r=1"]}, pd.Index(["=1+1", " -2"], name="=n"))
    write_csv(frame, str(path := tmp_path / "out.csv"))
    assert path.read_bytes() == b"'=n,'+x,why\r\n'=1+1,-1.5,'@me\r\n' -2,2.0,\"a\r=1\"\r\n"
    assert list(tmp_path.iterdir()) == [path]
    with refused("bad_file"):
        write_csv(frame, str(tmp_path / "absent" / "out.csv"))


def test_a_region_that_reads_as_missing_is_noted(file):
    table = file("region,size\nEU,1.5\nNA,2.5\nEU,0.5\n").features()
    assert [note.code for note in table.notes] == ["missing_text"]


def test_features_that_have_names_keep_their_dates(read):
    frame = read("id,date,u\nb,2024-01-03,0.5\na,2024-01-02,1.5\n", features=True, index="id")
    days = pd.to_datetime(["2024-01-02", "2024-01-03"])
    assert frame.to_dict() == {"u": {("a", days[0]): 1.5, ("b", days[1]): 0.5}}
    assert frame.index.names == ["id", "date"]
