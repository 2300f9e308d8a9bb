"""Tables of returns as people have them, in the library and on the command line."""

import io
from dataclasses import replace

import markets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from paths import SHARED
from support import answer, codes, option, refused, run, run_or_raise

import rademacher as rd

_rng = np.random.default_rng(0)
DAYS = pd.bdate_range("2020-01-01", periods=1000, name="date")
RETURNS = pd.DataFrame(_rng.normal([0.002, 0.0007, 0, 0, 0], 0.01, (1000, 5)), DAYS, list("abcde"))
MARKET = pd.Series(_rng.normal(0.0003, 0.01, 1000), DAYS, name="market")


def audit(returns, **options):
    return rd.audit(returns, **{"n_draws": 199, "rng": 0} | options)


def assert_same(one, other):
    assert (one.verdict, one.survivors, one.block) == (other.verdict, other.survivors, other.block)
    pd.testing.assert_frame_equal(one.table, other.table)


@pytest.mark.parametrize("factor", [100, 1e200, 1e-200])
def test_percent_and_decimals_give_the_same_result(factor):
    assert_same(audit(RETURNS * factor), audit(RETURNS))


def test_annualising_changes_the_display_and_never_the_verdict():
    returns = np.random.default_rng(1).normal(0, 0.01, (1000, 100))
    plain, annual = audit(returns), audit(returns, periods_per_year=252)
    assert plain.periods_per_year is None
    assert plain.survivors == annual.survivors == ()
    assert plain.table["p_adjusted"].equals(annual.table["p_adjusted"])
    for column in ("sharpe", "lower", "hurdle"):
        assert annual.table[column].tolist() == pytest.approx(plain.table[column] * 252**0.5)


def test_repeating_each_strategy_changes_nothing():
    once, often = audit(RETURNS), audit(np.tile(RETURNS, 100), periods_per_year=252)
    assert often.table.to_numpy() == pytest.approx(np.tile(once.table, (100, 1)))
    assert (often.noise_best, often.block) == (pytest.approx(once.noise_best), once.block)


def test_empty_cells_add_no_confidence():
    padded = audit(RETURNS[:250].reindex(DAYS[:500]))
    assert_same(padded, audit(RETURNS[:250]))
    assert padded.n == 250


def test_each_strategy_keeps_its_own_history():
    result = audit(RETURNS.assign(b=RETURNS["b"][-100:]))
    assert result.table["n"].tolist() == [1000, 100, 1000, 1000, 1000]
    for name, own in (("a", RETURNS["a"]), ("b", RETURNS["b"][-100:])):
        assert result.table.loc[name, "sharpe"] == pytest.approx(own.mean() / own.std() * 252**0.5)
    assert result.table.loc["b", "hurdle"] > 2 * result.table.loc["a", "hurdle"]
    assert "ragged" in codes(result)


@pytest.mark.parametrize(
    ("column", "code"),
    [
        (0.001, "constant"),
        (0.0, "constant"),
        (np.resize([0.02, -0.01, 0.01, -0.01, 0.01], 1000), "constant"),
        (np.nan, "too_few_blocks"),
        (RETURNS["a"][:4], "too_few_blocks"),
        (-0.01 * (np.arange(1000) % 400 == 0), "too_few_blocks"),
        (RETURNS["c"].cumsum(), "too_persistent"),
    ],
)
def test_what_cannot_be_tested_is_set_aside_and_harms_no_other(column, code):
    result = audit(RETURNS.assign(odd=column), compare=True)
    assert any(note.code == code and "'odd'" in note.message for note in result.notes)
    assert np.isnan(result.table.loc["odd", ["lower", "p_adjusted"]]).all()
    pd.testing.assert_frame_equal(result.table.drop("odd"), audit(RETURNS).table)
    assert "untested" in str(result)


@pytest.mark.slow
def test_rolling_sums_of_noise_rarely_survive():
    results = markets.audits("20-day overlapping sums", 100, n_draws=119, seed=5)
    assert sum(bool(result.survivors) for result in results) <= 8


def test_a_benchmark_is_matched_by_date():
    expected = audit(RETURNS.sub(MARKET, axis=0))
    longer = pd.concat([MARKET, pd.Series([5.0], [pd.Timestamp("2030-01-01")])])
    for returns, benchmark in [
        (RETURNS, MARKET[::-1]),
        (RETURNS[::-1], longer),
        (RETURNS[::-1], MARKET.to_numpy()[::-1]),
        (RETURNS.assign(market=MARKET), "market"),
        (RETURNS.tz_localize("America/New_York"), MARKET.shift(16, freq="h")),
    ]:
        pd.testing.assert_frame_equal(audit(returns, benchmark=benchmark).table, expected.table)
    pd.testing.assert_frame_equal(audit(RETURNS, risk_free=MARKET[::-1]).table, expected.table)


def test_months_match_whichever_day_stands_for_them():
    returns = RETURNS[:120].set_axis(pd.date_range("2000-01", periods=120, freq="ME"))
    benchmark = MARKET[:120].set_axis(pd.period_range("2000-01", periods=120, freq="M"))
    by_date = audit(returns, benchmark=benchmark[::-1].rename(None))
    by_position = audit(returns, benchmark=benchmark.to_numpy())
    caution = " Take care: the rows of benchmark were matched by position."
    assert_same(replace(by_date, notes=by_position.notes), by_position)
    assert by_position.verdict == by_date.verdict + caution


def test_notes_on_the_benchmark():
    rising = MARKET + 0.002
    geared = RETURNS[["c", "d", "e"]].div(5).add(2 * rising, axis=0)
    assert "market_exposure" in codes(audit(geared))
    assert "market_exposure" in codes(audit(geared, benchmark=rising))
    assert not audit(geared, benchmark=rising, hedge=True).survivors
    assert "market_exposure" not in codes(audit(RETURNS.add(rising, axis=0), benchmark=rising))
    assert "market_exposure" not in codes(audit(RETURNS + 0.002))
    assert "benchmark_units" in codes(audit(RETURNS * 100, benchmark=MARKET))
    assert "constant" in codes(audit(RETURNS.assign(index=MARKET), benchmark=MARKET, hedge=True))


def test_equity_curves_are_refused_with_the_flag_that_converts_them():
    curves = 100 * (1 + RETURNS).cumprod()
    for levels in (curves, curves / 100, curves[:12], 1 + RETURNS, RETURNS.assign(e=curves["e"])):
        with refused("ambiguous", option("levels", True)):
            audit(levels)
    assert_same(audit(curves, levels=True, cash_flows=0), audit(RETURNS[1:]))
    prices = (1 + MARKET).cumprod()
    assert_same(
        audit(curves, benchmark=prices, levels=True, cash_flows=0), audit(RETURNS[1:], benchmark=MARKET)
    )
    assert audit(1 + RETURNS, levels=False).n == 1000
    holed = audit(curves.assign(a=curves["a"].drop(DAYS[500])), levels=True)
    assert (holed.table.loc["a", "n"], "gaps_in_levels" in codes(holed)) == (998, True)


def test_clear_winners_all_survive():
    result = audit(RETURNS + 0.01)
    assert sorted(result.survivors) == list("abcde")
    assert "resolution" in codes(result)


HALF_HOURS = pd.DatetimeIndex(
    [day + pd.Timedelta(minutes=570 + 30 * bar) for day in DAYS[:80] for bar in range(13)]
)


@pytest.mark.parametrize(
    ("dates", "expected"),
    [(HALF_HOURS[5:], 13 * 252), (DAYS, 252), (DAYS[:30], 252)]
    + [
        (pd.date_range("1950", periods=count, freq=step), expected)
        for step, count, expected in [
            ("h", 1000, 8760),
            ("D", 1000, 365),
            ("D", 40, 365),
            ("W", 200, 52),
            ("ME", 11, 12),
            ("QE", 40, 4),
            ("YE", 60, 1),
        ]
    ],
)
def test_periods_per_year_come_from_the_dates(dates, expected):
    returns = RETURNS[: len(dates)].set_axis(dates[:1000])
    result = audit(returns)
    assert result.periods_per_year == expected
    assert f"at {expected:,} periods" in " ".join(str(result).split())
    assert audit(returns, periods_per_year=7).periods_per_year == 7


def test_a_code_for_missing_is_no_return():
    coded = RETURNS.assign(b=RETURNS["b"][3:]).fillna(-99.99)
    result = audit(coded, n_draws=1999)
    blank = audit(coded.replace(-99.99, np.nan), n_draws=1999)
    assert_same(result, replace(blank, notes=result.notes))
    assert result.verdict == f"{blank.verdict} Take care: -99.99 was read as missing."
    assert "3 cells" in result.notes[codes(result).index("missing_code")].message
    fields = answer("audit", "-", text=coded.to_csv())
    assert (fields["table"][1]["n"], fields["notes"][0]["code"]) == (997, "missing_code")
    assert answer("audit", "-", "--not-na", "-99.99", text=coded.to_csv())["table"][1]["n"] == 1000


def test_other_metrics():
    mean, ic = audit(RETURNS, metric="mean"), audit(RETURNS, metric="ic")
    assert mean.table["mean"].tolist() == pytest.approx(252 * RETURNS.mean())
    assert ic.table["ic"].tolist() == pytest.approx(RETURNS.mean())
    assert mean.table["p_adjusted"].equals(audit(RETURNS).table["p_adjusted"])


def test_every_kind_of_table_gives_the_same_answer():
    ragged = RETURNS.assign(b=RETURNS["b"][10:])
    expected, before = audit(ragged), ragged.copy()
    for form in (
        pl.from_pandas(ragged.reset_index()),
        pl.read_csv(io.StringIO(ragged.to_csv())),
        pl.read_csv(io.StringIO(ragged.to_csv()), try_parse_dates=True),
        ragged.reset_index(),
        ragged.convert_dtypes(),
        ragged.set_axis(DAYS.date),
        dict(ragged.items()),
    ):
        assert_same(audit(form), expected)
    rows = ragged.astype(object).where(ragged.notna(), None).to_numpy().tolist()
    for form in (rows, np.ma.masked_invalid(ragged.to_numpy())):
        assert audit(form, periods_per_year=252).table.to_numpy() == pytest.approx(expected.table.to_numpy())
    assert ragged.equals(before)


@pytest.mark.parametrize(
    ("returns", "options", "refusal"),
    [
        (RETURNS[:1], {}, refused("too_little_data", "1 row", 10)),
        (RETURNS * 0, {}, refused("too_little_data", "'a'", "'b'", "'c'")),
        (RETURNS * np.nan, {}, refused("too_little_data", "0 rows")),
        (RETURNS.assign(b=np.inf), {}, refused("bad_value", "row 0", "column 'b'", "'inf'")),
        (RETURNS.assign(b=["x", *RETURNS["b"][1:]]), {}, refused("bad_value", "'x'", "row 0", "column 'b'")),
        (RETURNS.set_axis(list("abcda"), axis=1), {}, refused("ambiguous", "'a'")),
        (pd.concat([RETURNS, RETURNS[:1]]), {}, refused("bad_value", "row 1000", "'2020-01-01'", "row 0")),
        (
            RETURNS,
            {"benchmark": MARKET[5:]},
            refused("mismatch", 5, "1,000", "2020-01-01", option("benchmark")),
        ),
        (RETURNS[::20], {"benchmark": MARKET}, refused("mismatch", "benchmark", 981, 50)),
        (RETURNS, {"benchmark": [0.0] * 9}, refused("mismatch", "1,000", 9, option("benchmark"))),
        (RETURNS, {"benchmark": "spy"}, refused("bad_option", "'spy'")),
        (RETURNS, {"benchmark": RETURNS}, refused("bad_option", "'a'", "'e'", option("benchmark"))),
        (RETURNS, {"benchmark": (1 + MARKET).cumprod()}, refused("ambiguous", "benchmark", option("levels"))),
        (RETURNS, {"benchmark": 0.01, "hedge": True}, refused("unsupported", option("hedge"))),
        (RETURNS, {"hedge": True}, refused("conflicting_options", option("benchmark"))),
        (RETURNS, {"levels": True}, refused("bad_value", option("levels"))),
        (RETURNS, {"block": 101}, refused("too_little_data", 100, option("block"))),
        (RETURNS, {"n_draws": 10}, refused("bad_option", 19, option("n_draws"))),
        (RETURNS, {"delta": 0.95}, refused("bad_option", "0.05", option("delta"))),
        (RETURNS, {"metric": "ic", "compare": True}, refused("conflicting_options", option("compare"))),
        (RETURNS, {"periods_per_year": 0}, refused("bad_option", option("periods_per_year"))),
    ],
)
def test_bad_input_is_refused_with_its_cause(returns, options, refusal):
    with refusal:
        audit(returns, **options)


def test_the_command_takes_a_benchmark_in_each_way(tmp_path):
    both, own, market = (tmp_path / name for name in ("both.csv", "own.csv", "market.csv"))
    RETURNS.assign(market=MARKET).to_csv(both)
    RETURNS.to_csv(own)
    MARKET[::-1].to_csv(market)
    expected = audit(RETURNS, benchmark=MARKET, risk_free=1e-4, hedge=True)
    for file, benchmark in ((both, "market"), (own, market), (own, f"{both}:market")):
        flags = "--benchmark", benchmark, "--risk-free", 1e-4, "--hedge", "--draws", 199, "--seed", 0
        table = pd.DataFrame(answer("audit", file, *flags)["table"]).set_index("name")
        pd.testing.assert_frame_equal(table, expected.table)
    assert "both.csv:COLUMN" in run("audit", own, "--benchmark", both).stderr


def test_the_command_as_a_gate_and_its_table_as_text(tmp_path):
    text, path = RETURNS.rename(columns={"a": "=1+1", "b": "[red]\x1b[2J"}).to_csv(), tmp_path / "out.csv"
    passed = run("audit", "-", "--require-survivor", "--compare", "--csv", path, "--seed", 0, text=text)
    assert (passed.exit_code, "\x1b" in passed.stdout, "[red]" in passed.stdout) == (0, False, True)
    assert pd.read_csv(path)["name"][0] == "'=1+1"
    losing = (RETURNS - 0.003).to_csv()
    assert [run("audit", "-", *flag, text=losing).exit_code for flag in ([], ["--require-survivor"])] == [0, 1]


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared files")
def test_real_files():
    def audited(name, *flags):
        return answer("audit", SHARED / name, "--seed", 1, *flags)

    anomalies = audited("PredictorLSretWide.csv")
    assert (anomalies["n_tested"], anomalies["periods_per_year"]) == (212, 12)
    industries = {note["code"] for note in audited("49_Industry_Portfolios.CSV")["notes"]}
    assert {"missing_code", "market_exposure"} <= industries
    assert all((row["lower"] > 0) == (row["sharpe"] > row["hurdle"]) for row in audited("edhec.csv")["table"])
    assert audited("vectorbt_returns.csv")["survivors"] == audited("vectorbt_returns.parquet")["survivors"]
    with refused("ambiguous", option("levels", True)):
        run_or_raise("audit", SHARED / "vectorbt_value.csv")
    converted, given = audited("vectorbt_value.csv", "--levels"), audited("vectorbt_returns.csv")
    assert converted["score"] == pytest.approx(given["score"], rel=0.01)


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared files")
def test_the_count_of_anomalies_is_steady():
    anomalies = rd.read_table(SHARED / "PredictorLSretWide.csv")

    def count(returns):
        return len(rd.audit(returns, rng=0).survivors)

    for start in (1926, 1950, 1955, 1960, 1970, 1975):
        assert count(anomalies[str(start + 5) :]) == pytest.approx(count(anomalies[str(start) :]), rel=0.2)
    added = markets.autoregressive(0.5)(np.random.default_rng(0), len(anomalies), 1)
    assert count(anomalies.assign(noise=added)) == pytest.approx(count(anomalies), rel=0.05)
