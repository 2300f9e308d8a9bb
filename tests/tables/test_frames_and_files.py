"""A frame and its file pass the same checks, and get the same answer."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from support import answer, codes, option, refused, run_or_raise

import rademacher as rd

DAYS = pd.bdate_range("2021-01-04", periods=300, name="date")
RETURNS = pd.DataFrame(np.random.default_rng(0).normal(0.003, 0.01, (300, 3)), DAYS, list("abc"))
RUN = {"rng": 0, "n_draws": 99}
FLAGS = ("--seed", 0, "--draws", 99)


def with_cell(value, frame=RETURNS):
    changed = frame.copy()
    changed.iloc[7, 1] = value
    return changed


def saved_codes(fields):
    return [note["code"] for note in fields["notes"]]


@pytest.mark.parametrize("code", [-99.99, -999, -9999, -99999, 9999])
def test_a_code_for_missing_is_one_in_a_frame_too(code):
    frame = with_cell(code)
    result = rd.audit(frame, **RUN)
    pd.testing.assert_frame_equal(result.table, rd.audit(with_cell(np.nan), **RUN).table)
    assert (result.notes[0].code, result.notes[0].severity, result.notes[0].option) == (
        "missing_code",
        "doubt",
        "not_na",
    )
    fields = answer("audit", "-", *FLAGS, text=frame.to_csv())
    assert (fields["table"], saved_codes(fields)) == (result.to_dict()["table"], codes(result))
    assert frame.iloc[7, 1] == code


@pytest.mark.parametrize("notes", [[], "mine", [{"code": "rows_above", "message": "Skipped a title."}]])
def test_notes_on_a_frame_switch_nothing_off(notes):
    frame = with_cell(-999)
    frame.attrs["notes"] = notes
    assert rd.audit(frame, **RUN).table.loc["b", "n"] == 299


def test_a_code_can_be_kept_and_the_result_says_so(read):
    frame = with_cell(-999)
    results = [rd.audit(frame, not_na=-999, **RUN), rd.audit(read(frame.to_csv(), not_na="-999"), **RUN)]
    for result in results:
        assert (result.table.loc["b", "n"], codes(result).count("kept_code")) == (300, 1)
    fields = answer("audit", "-", "--not-na", -999, *FLAGS, text=frame.to_csv())
    assert fields["table"] == results[0].to_dict()["table"]


@pytest.mark.parametrize(
    ("code", "next_worst", "is_kept"),
    [(-999, -789, True), (-999, -100, False), (-9999, -1500, True), (-9999, -900, False)],
)
def test_the_worst_of_several_large_losses_is_no_code(read, code, next_worst, is_kept):
    profits = with_cell(code, RETURNS * 1000)
    profits.iloc[9, 1] = next_worst
    for result in (rd.audit(profits, **RUN), rd.audit(read(profits.to_csv()), **RUN)):
        assert (result.table.loc["b", "n"] == 300) == is_kept
        assert codes(result)[0] == ("possible_missing_code" if is_kept else "missing_code")


def test_dates_that_read_as_they_are_written_need_no_note():
    assert (
        rd.audit(RETURNS.rename(lambda day: f"{day:%Y-%m-%d}"), **RUN).to_dict()
        == rd.audit(RETURNS, **RUN).to_dict()
    )


def test_rows_labelled_on_a_single_level():
    labelled = RETURNS.set_axis(pd.MultiIndex.from_arrays([DAYS]))
    assert rd.audit(labelled, **RUN).input_hash == rd.audit(RETURNS, **RUN).input_hash


def test_a_code_in_the_benchmark_is_missing_too():
    market = with_cell(-9999)["b"]
    with refused("mismatch", 1, 300, "2021-01-13", option("not_na", "-9999")):
        rd.audit(RETURNS, benchmark=market)
    assert rd.audit(RETURNS, benchmark=market, not_na=[-9999], levels=False, **RUN).n == 300


def test_a_leaderboard_refuses_a_code_from_either():
    scores = with_cell(-999, RETURNS.reset_index(drop=True))
    with refused("ambiguous", "row 7", "'b'", -999, option("not_na", "-999")):
        rd.leaderboard(scores)
    with refused("ambiguous", "line 9, column 'b'", -999, option("not_na", "-999")):
        run_or_raise("leaderboard", "-", text=scores.to_csv(index=False))
    assert rd.leaderboard(scores, not_na="-999", **RUN).n == 300


@pytest.mark.parametrize(
    ("frame", "refusal"),
    [
        (with_cell(np.inf), refused("bad_value", "column 'b'", "'inf'")),
        (RETURNS.set_axis(DAYS.delete(5).insert(5, DAYS[2])), refused("bad_value", "'date'", "'2021-01-06'")),
        (RETURNS.set_axis(DAYS.delete(5).insert(5, pd.NaT)), refused("bad_value", "'date'", "missing")),
        (RETURNS.set_axis(["a", "b", "a"], axis=1), refused("ambiguous", "'a'")),
        (RETURNS[DAYS.day < 13].rename(lambda day: f"{day:%d/%m/%Y}"), refused("ambiguous", "day", "month")),
    ],
)
def test_both_are_refused_for_the_same_cause(read, frame, refusal):
    with refusal:
        read(frame.to_csv())
    with refusal:
        rd.audit(frame)
    assert refusal.error.option is None  # every option that would help is the reader's


def test_a_note_of_the_reader_is_given_once(read):
    frame = with_cell(-66)[::-1]
    expected = ["possible_missing_code", "sorted_by_date"]
    for result in (rd.audit(frame, **RUN), rd.audit(read(frame.to_csv()), **RUN)):
        assert sorted(codes(result)[:2]) == expected
        assert not set(codes(result)[2:]) & set(expected)
    assert saved_codes(answer("audit", "-", *FLAGS, text=frame.to_csv())) == codes(rd.audit(frame, **RUN))


def test_an_undated_benchmark_pairs_off_with_the_rows_as_they_were_given(tmp_path):
    newest_first, market = RETURNS[["a", "b"]][::-1], RETURNS["c"][::-1]
    market.to_csv(path := tmp_path / "market.csv", index=False)
    expected = rd.audit(newest_first, benchmark=market, **RUN).to_dict()["table"]
    assert rd.audit(newest_first, benchmark=market.to_numpy(), **RUN).to_dict()["table"] == expected
    assert answer("audit", "-", "--benchmark", path, *FLAGS, text=newest_first.to_csv())["table"] == expected


def test_groups_by_date_find_items_labelled_with_text():
    weeks = pd.Series(np.arange(300) // 5, DAYS)
    expected = rd.leaderboard(RETURNS, groups=weeks.to_numpy(), **RUN).input_hash
    scores = RETURNS.set_axis(DAYS.strftime("%Y-%m-%d"))
    for labelled in (scores, scores.reset_index(), pl.from_pandas(scores.reset_index())):
        assert (
            rd.leaderboard(labelled, groups=weeks.sample(frac=1, random_state=0), **RUN).input_hash == expected
        )


def test_gaps_in_text_stay_gaps(read):
    frame = read("port,x\nS,1\n,2\nC,3\nS,4\n", features=True)
    assert frame["port"].isna().tolist() == [False, True, False, False]
    assert frame["port"].dtype == pd.Series(["S"]).dtype
