"""People's labels reach the right rows however they are given, or get one clear error."""

import json

import numpy as np
import pandas as pd
import pytest
from judged import tables
from support import codes, option, refused, run_or_raise

import rademacher as rd

JUDGE, HUMAN = tables(0, 60, n_items=300, scale="1-10")
PLACES = JUDGE.index.get_indexer(HUMAN.index)


def board(judge, human, **options):
    return rd.leaderboard(judge, human=human, rng=0, n_draws=199, **options)


@pytest.fixture(scope="module")
def expected():
    return board(JUDGE, HUMAN).table


def numbered(ids, spell=int):
    """Both tables, with these ids in a column, and the labels' spelt in their own way."""
    ids = np.asarray(ids)
    human = HUMAN.reset_index(drop=True).assign(id=[spell(each) for each in ids[PLACES]])
    return JUDGE.reset_index(drop=True).assign(id=ids), human


def long(frame, value="score"):
    return frame.reset_index().melt("id", var_name="model", value_name=value)


SAME = {
    "in another order": (JUDGE, HUMAN.iloc[::-1, ::-1]),
    "with other columns": (JUDGE, HUMAN.assign(rater="x", seconds=np.arange(60.0), c=1.0)),
    "ids in a column": (JUDGE.reset_index(), HUMAN.reset_index()),
    "ids in a column of one": (JUDGE, HUMAN.reset_index()),
    "blank rows": (JUDGE, HUMAN.reindex(JUDGE.index)),
    "row numbers": (JUDGE.reset_index(drop=True), HUMAN.set_axis(PLACES)),
    "the frame's own index": (JUDGE.reset_index(), HUMAN.set_axis(PLACES)),
    "ids from 1": numbered(np.arange(1, 301)),
    "ids from 1, as the index": (numbered(np.arange(1, 301))[0].set_index("id"), HUMAN.set_axis(PLACES + 1)),
    "ids from 1, in the labels' index": (numbered(np.arange(1, 301))[0], HUMAN.set_axis(PLACES + 1)),
    "row numbers from 1": tuple(
        frame.rename(columns={"id": "Unnamed: 0"}) for frame in numbered(np.arange(1, 301))
    ),
    "row numbers beside shuffled ids": (numbered(np.arange(300) * 7 % 300)[0], HUMAN.set_axis(PLACES)),
    "ids as text": numbered(np.arange(300) * 7 + 5, str),
    "ids with zeros": numbered(np.arange(300) * 7 + 5, "{:05}".format),
    "ids as floats": numbered(np.arange(300) * 7 + 5, float),
    "two levels of ids": (
        JUDGE.assign(task=np.arange(300) % 5).set_index("task", append=True).swaplevel(),
        HUMAN.assign(task=PLACES % 5).reset_index(),
    ),
    "long labels": (JUDGE, long(HUMAN)),
    "a long judge": (long(JUDGE), HUMAN),
    "both long": (long(JUDGE), long(HUMAN, "rating")),
}


@pytest.mark.parametrize("name", SAME)
def test_labels_find_their_rows(name, expected):
    found = board(*SAME[name])
    assert found.n_labels == 60
    for column in ("score", "judge_bias_lower", "effective_labels"):
        assert found.table[column].tolist() == pytest.approx(expected[column].tolist())


@pytest.mark.parametrize(
    "name",
    ["with other columns", "blank rows", "ids from 1", "row numbers from 1", "ids with zeros", "both long"],
)
def test_files_give_what_frames_do(name, expected, tmp_path):
    paths = tmp_path / "judge.csv", tmp_path / "human.csv"
    for frame, path in zip(SAME[name], paths, strict=True):
        frame.to_csv(path, index=frame.index.name is not None)
    printed = run_or_raise("leaderboard", paths[0], "--human", paths[1], "--json", "--draws", 199, "--jobs", 1)
    assert json.loads(printed.stdout)["score"] == pytest.approx(expected["score"].max())


@pytest.mark.parametrize("name", ["ids from 1", "ids as text", "both long"])
def test_so_do_the_frames_that_are_read_from_them(name, expected, tmp_path):
    for at, frame in enumerate(SAME[name]):
        frame.to_csv(tmp_path / f"{at}.csv", index=False)
    found = board(rd.read_table(tmp_path / "0.csv"), rd.read_table(tmp_path / "1.csv"))
    assert found.table["score"].tolist() == pytest.approx(expected["score"].tolist())


def test_arrays_go_by_place(expected):
    found = board(JUDGE.to_numpy(), HUMAN.reindex(JUDGE.index).to_numpy())
    assert found.table["score"].tolist() == pytest.approx(expected["score"].tolist())


def test_a_short_array_is_not_matched_to_the_first_rows():
    with refused("mismatch", "human"):
        board(JUDGE.to_numpy(), HUMAN.to_numpy())
    with refused("mismatch", "human"):
        board(JUDGE.to_dict("list"), HUMAN.to_dict("list"))


def test_the_judges_scores_on_the_raters_sheet_are_not_taken_for_peoples(expected):
    sheet = long(HUMAN, "human").merge(long(JUDGE))
    with refused("ambiguous", "'score'", "'human'"):
        board(long(JUDGE), sheet)
    with refused("ambiguous", "'a_human'"):
        board(JUDGE, HUMAN.add_suffix("_human").join(JUDGE))
    found = board(long(JUDGE), sheet.drop(columns="score").rename(columns={"human": "score"}))
    assert found.table["score"].tolist() == pytest.approx(expected["score"].tolist())
    assert board(JUDGE, JUDGE.loc[HUMAN.index]).n_labels == 60


def test_labels_that_lost_their_index_draw_a_note():
    assert "judge_unrelated" in codes(board(JUDGE.reset_index(drop=True), HUMAN.reset_index(drop=True)))


def test_a_loss_beside_a_score_needs_its_direction(expected):
    with refused("ambiguous", option("higher_is_better", False)):
        board(JUDGE, long(11 - HUMAN, "loss"))
    found = board(JUDGE, long(11 - HUMAN, "loss"), higher_is_better=False)
    assert found.best == expected["score"].idxmax()


def test_a_file_with_no_ids_is_not_matched_to_the_first_rows(tmp_path):
    JUDGE.to_csv(tmp_path / "judge.csv", index=False)
    HUMAN.to_csv(tmp_path / "human.csv", index=False)
    with refused("mismatch", "human.csv"):
        run_or_raise("leaderboard", tmp_path / "judge.csv", "--human", tmp_path / "human.csv")


def test_an_empty_file_of_labels_is_named(tmp_path):
    JUDGE.to_csv(tmp_path / "judge.csv")
    (tmp_path / "human.csv").touch()
    with pytest.raises(rd.InputError, match=r"human\.csv"):
        run_or_raise("leaderboard", tmp_path / "judge.csv", "--human", tmp_path / "human.csv")


def test_faults_in_the_labels_are_named():
    first = HUMAN.index[0]
    with refused("mismatch", "'stray'"):
        board(JUDGE, HUMAN.rename(index={first: "stray"}))
    with refused("ambiguous", repr(first)):
        board(JUDGE, pd.concat([HUMAN, HUMAN[:1]]))
    with refused("mismatch", "'b'"):
        board(JUDGE, HUMAN[["a"]])
    with refused("too_little_data", 4):
        board(JUDGE, HUMAN[:4])
    with refused("too_little_data"):
        board(JUDGE, HUMAN * np.nan)
    with refused("bad_option", option("human")):
        board(JUDGE, "labels.csv")


def test_an_item_that_is_labelled_for_some_models_is_left_out_only_on_request():
    partial = HUMAN.copy()
    partial.iloc[:3, 1] = np.nan
    with refused("bad_value", "'b'", repr(HUMAN.index[0]), option("shared_items", True)):
        board(JUDGE, partial)
    found = board(JUDGE, partial, shared_items=True)
    assert "shared_items" in codes(found)
    assert found.table.equals(board(JUDGE, HUMAN[3:]).table)


@pytest.mark.parametrize("n_labelled_samples", [1, 2, 3])
def test_the_samples_of_an_item_are_one_item(n_labelled_samples, expected):
    found = board(pd.concat([JUDGE] * 3), pd.concat([HUMAN] * n_labelled_samples))
    assert ("repeated_labels" in codes(found)) == (n_labelled_samples == 2)
    assert (found.n, found.n_labels) == (300, 60)
    assert found.table["score"].tolist() == pytest.approx(expected["score"].tolist())
    assert found.table["effective_labels"].tolist() == pytest.approx(expected["effective_labels"].tolist())


def test_benchmarks_may_share_their_ids(expected):
    other = tables(1, 30, n_items=300, scale="1-10")
    judge, human = ({"x": one, "y": two} for one, two in zip((JUDGE, HUMAN), other, strict=True))
    each = np.transpose([expected["score"], board(*other).table["score"]])
    assert board(judge, human).by_benchmark.to_numpy() == pytest.approx(each)
    judge, human = (pd.concat(one, names=["suite"]).reset_index("suite") for one in (judge, human))
    assert board(judge, human, benchmarks="suite").table["score"].tolist() == pytest.approx(each.mean(axis=1))
    with refused("ambiguous"):
        board(judge, HUMAN, benchmarks="suite")


def test_designs_that_cannot_be_corrected_are_refused():
    seeded = pd.concat([JUDGE.assign(seed=0), (JUDGE - 1).assign(seed=1)])
    for judge, options in (
        (seeded, {}),
        (JUDGE, {"folds": 5}),
        (JUDGE, {"anytime": True}),
        (JUDGE, {"y": JUDGE["a"], "scoring": "mae"}),
    ):
        with refused("conflicting_options", option("human")):
            board(judge, HUMAN, **options)


def test_dated_rows_need_a_block(expected):
    dates = pd.date_range("2024-01-01", periods=300)
    judge, human = JUDGE.set_axis(dates), HUMAN.set_axis(dates[PLACES])
    with refused("conflicting_options", option("block")):
        board(judge, human)
    assert board(judge, human, block=1).table["score"].tolist() == pytest.approx(expected["score"].tolist())
    assert board(judge, human, block=10).block == 10
