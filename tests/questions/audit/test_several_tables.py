"""A folder, or several files or frames, as one search."""

import tracemalloc
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from support import answer, assert_names, codes, note_of, option, refused, run, run_or_raise

import rademacher as rd
from rademacher._questions.audit.family.repeats import _Returns

DRAWS = {"n_draws": 99, "rng": 0}
DAYS = pd.bdate_range("2015-01-01", periods=400, name="date")


def frame(names, dates=DAYS, seed=0, mean=0.0):
    return pd.DataFrame(
        np.random.default_rng(seed).normal(mean, 0.01, (len(dates), len(names))), dates, [*names]
    )


def audit(data, **options):
    return rd.audit(data, **DRAWS, **options)


def assert_same(found, expected, columns=None):
    assert set(found.table.index) == set(expected.table.index)
    pd.testing.assert_frame_equal(
        found.table.loc[expected.table.index, columns or found.table.columns],
        expected.table[columns or expected.table.columns],
    )


def test_several_frames_are_audited_as_their_join_is_in_any_order():
    first, second = frame("ab", mean=0.002), frame("cde", DAYS[90:], seed=1)
    market = frame("m", seed=2)["m"]
    expected = audit(first.join(second), benchmark=market)
    for data in ([first, second], (second, first), {"y": second, "x": first}, [second, first["a"], first["b"]]):
        assert_same(audit(data, benchmark=market), expected)
    assert audit([first, second]).input_hash == audit([second, first]).input_hash


@pytest.mark.parametrize("form", [{}, {"levels": True, "cash_flows": 0}, {"cumulative": True}])
def test_a_strategy_that_comes_back_counts_once_with_its_whole_history(form):
    def written(returns):  # each table's curves start afresh
        return (1 + returns).cumprod() if "levels" in form else returns.cumsum() if form else returns

    whole = frame("abc")
    growing = [whole[:n] for n in (100, 250, 400)]
    rolling = [whole[start : start + 150] for start in (0, 140, 250)]
    renamed = [whole[:300].add_prefix("old "), whole[100:]]
    for tables in (growing, rolling, renamed):
        assert_same(audit([written(one) for one in tables], **form), audit(written(whole), **form))


def test_strategies_that_differ_stay_apart_under_their_tables_names():
    first, second = frame("ab"), frame("ab")
    second.iloc[-1, 0] += 0.001
    result = audit({"may": first, "june": second})
    assert set(result.table.index) == {"a (may)", "a (june)", "b"}
    assert result.table.loc["a (june)", "sharpe"] > result.table.loc["a (may)", "sharpe"]
    assert_names(note_of(result, "repeated_names"), "a")


def test_a_brief_agreement_or_blanks_do_not_make_two_strategies_one():
    market = frame("m")["m"]
    early, late, choosy = market[:200], market[190:], market.where(market > -0.01)
    assert audit([early.rename("early"), late.rename("late")]).n_tested == 2
    assert audit([market, choosy.rename("choosy")]).n_tested == 2
    idle = [frame("a", DAYS[:200]), frame("a", DAYS[180:], seed=1)]
    idle[0].iloc[-20:] = idle[1].iloc[:20] = 0
    assert audit(idle).n_tested == 2


@pytest.mark.parametrize("n_idle", [150, 300])
def test_strategies_that_start_idle_are_not_compared_in_pairs_and_twins_are_still_found(n_idle):
    tables = [frame("ab", seed=seed).mul(np.arange(400) >= n_idle, axis=0) for seed in range(10)]
    with mock.patch.object(
        _Returns, "shared_with", autospec=True, side_effect=_Returns.shared_with
    ) as compared:
        assert audit([*tables, tables[0].add_prefix("old ")[:320]]).n_tested == 20
    assert compared.call_count == 2


def test_a_folder_is_read_file_by_file_and_what_is_no_table_is_passed_over(tmp_path):
    whole = frame("abcd").round(4)
    whole[["a"]].to_csv(tmp_path / "a.csv")
    whole[["b"]][::-1].map("{:.2%}".format).to_csv(tmp_path / "b.csv")
    (tmp_path / "older").mkdir()
    whole[["a", "c"]].to_csv(tmp_path / "older" / "a.csv", sep=";", decimal=",", date_format="%d.%m.%Y")
    whole[["b", "d"]].to_csv(tmp_path / "older" / "d.txt", sep="\t")
    frame("m", seed=1).to_csv(index := tmp_path / "index.csv")
    (tmp_path / "notes.txt").write_text("Try a slower rule next week.\n")
    flags = tmp_path, "--benchmark", index, "--turnover", 0.1, "--draws", 99, "--seed", 0
    first = answer("audit", *flags, "--csv", tmp_path / "out.csv", "--html", tmp_path / "out.html")
    second = answer("audit", *flags, "--csv", tmp_path / "out.csv")
    assert first["table"] == second["table"]
    assert_names(note_of(second, "other_files"), "notes.txt", "out.csv", "out.html")
    assert_names(note_of(second, "percent"), "b.csv")

    index.unlink()
    (tmp_path / "out.json").write_text(run("audit", *flags[:1], *flags[3:], "--json").stdout)
    assert_same(audit(tmp_path), audit(whole), ["n", "sharpe", "t"])
    assert_same(audit([tmp_path / "older", *tmp_path.glob("*.csv")]), audit(tmp_path))
    assert_same(audit(str(tmp_path / "a.csv")), audit(whole[["a"]]))


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (frame("x")[:5], "too_little_data"),
        (frame("x").reset_index(drop=True), "mismatch"),
        (frame("x", pd.date_range("2015-01-31", periods=60, freq="ME")), "mismatch"),
        ((1 + frame("x")).cumprod(), "ambiguous"),
        (frame("x").assign(x=lambda table: table["x"].where(table.index != DAYS[7], np.inf)), "bad_value"),
    ],
)
def test_a_bad_file_is_named(tmp_path, bad, code):
    frame("ab").to_csv(tmp_path / "good.csv")
    bad.to_csv(tmp_path / "bad.csv")
    with refused(code, "bad.csv"):
        run_or_raise("audit", tmp_path)


def test_a_folder_with_no_table_is_refused(tmp_path):
    (tmp_path / "plot.png").write_bytes(b"\x89PNG\r\n")
    with refused("bad_file", "plot.png"):
        rd.audit(tmp_path)


def test_curves_may_stand_among_returns():
    whole = frame("abc")
    curves = (1 + whole[["b", "c"]]).cumprod()
    curves.iloc[300:, 1] = 0
    with refused("ambiguous", "curves", option("levels", True)):
        audit({"plain": whole[["a"]], "curves": curves})
    result = audit({"plain": whole[["a"]], "curves": curves}, levels=True)
    expected = [whole["a"], whole["b"][1:]]
    assert result.table.loc[["a", "b"], "sharpe"].tolist() == pytest.approx(
        [one.mean() / one.std() * 252**0.5 for one in expected]
    )
    assert_names(note_of(result, "ruined"), "c")


def test_percent_beside_decimals_is_fine_until_something_is_taken_off():
    whole, market = frame("abc"), frame("m", seed=1)["m"]
    tables = {"decimals": whole[["a", "b"]][:300], "percent": 100 * whole[["b", "c"]][100:]}
    assert audit(tables).table.loc["b", "sharpe"] == pytest.approx(audit(whole).table.loc["b", "sharpe"])
    with refused("mismatch", "percent", "decimals"):
        audit(tables, benchmark=market)
    assert audit(tables | {"percent": tables["percent"] / 100}, benchmark=market).n_tested == 3


def test_months_match_however_they_are_labelled():
    whole = frame("abm", pd.date_range("2000-01-01", periods=120, freq="MS"))
    at_ends = whole[["a"]][:80].shift(freq=pd.offsets.MonthEnd()).tz_localize("Asia/Tokyo")
    expected = audit(whole[["a", "b"]].assign(a=whole["a"][:80]), benchmark=whole["m"])
    assert_same(audit([at_ends, whole[["b"]]], benchmark=whole["m"]), expected)


def test_hours_match_by_the_instant():
    whole = frame("ab", pd.date_range("2024-01-01", periods=200, freq="h", tz="UTC"))
    assert audit([whole, whole.tz_convert("America/New_York")]).n_tested == 2
    with refused("mismatch", "table 2"):
        audit([whole, whole.tz_localize(None)])


def test_undated_tables_are_lined_up_by_their_row_numbers():
    whole = frame("abc").to_numpy()
    assert_same(audit([whole[:200], whole]), audit(whole))


def test_columns_that_options_name_come_from_each_table():
    whole = frame("abm").assign(traded=0.1)
    tables = {"x": whole[["a", "m", "traded"]], "y": whole[["b", "m"]].assign(traded=0.5)}
    expected = audit(whole[["a", "b", "m"]], benchmark="m", turnover={"a": 0.1, "b": 0.5}, costs=0.001)
    assert_same(audit(tables, benchmark="m", turnover="traded", costs=0.001), expected)
    with refused("mismatch", "m", "x", "y"):
        audit(tables | {"y": tables["y"].assign(m=-whole["m"])}, benchmark="m", turnover="traded")


def staggered(count, step=55):
    dates = pd.bdate_range("1900-01-01", periods=count * step + 60)
    return dates, [frame([f"s{at}"], dates[at * step :][:60], seed=at + 1) for at in range(count)]


@pytest.mark.parametrize("step", [55, 100])
@pytest.mark.parametrize("levels", [False, True])
def test_tables_that_barely_overlap_each_meet_their_own_benchmark(step, levels):
    dates, tables = staggered(9, step)
    market, factor = frame("mf", dates).T.to_numpy()
    market, factor = pd.Series(market, dates), pd.DataFrame({"f": factor}, dates)
    tables[7] = tables[7] + 0.02
    if levels:
        market, tables = (1 + market).cumprod(), [(1 + one).cumprod() for one in tables]
    options = {"benchmark": market, "factors": factor, "turnover": 0.1, "costs": 0.001, "levels": levels}
    result = audit(tables, **options, compare=True)
    assert result.survivors == ("s7",)
    columns = ["n", "sharpe", "alpha", "beta_f", "break_even_cost"]
    alone = pd.concat([audit(one, **options).table[columns] for one in tables[::2]])
    pd.testing.assert_frame_equal(result.table.loc[alone.index, columns], alone)
    assert not {"gaps_in_levels", "unmatched_dates"} & set(codes(result))


@pytest.mark.slow
def test_memory_follows_the_cells_and_not_the_dates_times_the_strategies():
    dates = pd.bdate_range("1900-01-01", periods=6000)
    tables = [frame([f"{at}.{j}" for j in range(20)], dates[100 * at :][:100], seed=at) for at in range(60)]
    audit(tables[:2])
    tracemalloc.start()
    result = audit(tables)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < result.n * result.n_tested * 8 / 2


def test_frequencies_that_are_audited_apart_can_still_count_each_other():
    daily = frame("a", mean=0.001)
    monthly = frame([f"m{at}" for at in range(99)], pd.date_range("2015-01-31", periods=60, freq="ME"))
    with refused("mismatch", option("trials")):
        audit([daily, monthly])
    assert audit(daily, trials=100).hurdle > 1.5 * audit(daily).hurdle
