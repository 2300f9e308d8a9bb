"""Levels, calendars, cash flows and yearly rates."""

import numpy as np
import pandas as pd
import pytest
from paths import FAULTS
from support import answer, assert_names, cautions, codes, option, refused, run, run_or_raise

import rademacher as rd

from .test_cases import DAYS, MARKET, RETURNS, assert_same, audit

WEEK = pd.date_range(DAYS[0], DAYS[-1], name="date")
COIN = pd.Series(np.random.default_rng(1).normal(0.001, 0.03, len(WEEK)), WEEK)


def rows(*arguments):
    return {row["name"]: row for row in answer("audit", *arguments, "--seed", 0)["table"]}


def sharpe(returns, per_year):
    return returns.mean() / returns.std() * per_year**0.5


def test_a_five_day_asset_beside_a_seven_day_one_keeps_its_mondays():
    together = rows(FAULTS / "weekend_gaps.csv", "--levels")
    alone = rows(FAULTS / "weekend_gaps.csv", "--levels", "--column", "stock")
    stock = pd.read_csv(FAULTS / "weekend_gaps.csv")["stock"].dropna().pct_change()
    for found in (together["stock"], alone["stock"]):
        assert (found["n"], found["sharpe"]) == (779, pytest.approx(sharpe(stock, 252)))
    assert (together["stock"]["periods_per_year"], together["coin"]["periods_per_year"]) == (252, 365)


def test_each_strategy_is_annualised_on_its_own_calendar_and_a_pause_is_no_calendar():
    table = pd.DataFrame({"coin": COIN, "stock": RETURNS["a"], "paused": COIN.drop(WEEK[200:700])})
    result = audit(table)
    for name, per_year in {"coin": 365, "stock": 252, "paused": 365}.items():
        assert result.table.loc[name, "sharpe"] == pytest.approx(sharpe(table[name], per_year))
    assert (result.best, result.periods_per_year) == ("stock", 252)
    assert_names(result, 252, 365)
    assert_names(cautions(audit(table, benchmark=COIN / 3 + 0.001))["returns_in_gaps"], "'stock'")


@pytest.mark.parametrize("hedge", [False, True])
def test_a_benchmark_and_a_rate_cover_the_same_days_as_each_return(hedge):
    market, cash = (1 + COIN / 3).cumprod(), pd.Series(1e-4, WEEK)
    levels = pd.DataFrame(
        {"coin": (1 + COIN[::-1].to_numpy()).cumprod(), "stock": (1 + RETURNS["a"]).cumprod()}, WEEK
    )
    together = audit(levels, levels=True, benchmark=market, risk_free=cash, hedge=hedge, metric="mean")
    own_cash = cash.cumsum()[DAYS].diff()
    alone = audit(
        levels.loc[DAYS, ["stock"]],
        levels=True,
        benchmark=market,
        risk_free=own_cash,
        hedge=hedge,
        metric="mean",
    )
    assert together.table.loc["stock", "mean"] == pytest.approx(alone.score)


def test_deposits_are_no_returns_once_they_are_given():
    path, levels = FAULTS / "deposits.csv", ("--levels", "--seed", 0)
    naive = answer("audit", path, "--column", "equity", *levels)
    assert naive["survivors"]
    assert "no_cash_flows" in cautions(naive)
    with refused("ambiguous", option("cumulative", True)):
        run_or_raise("audit", path, "--cash-flows", "paid_in", *levels)
    given = answer("audit", path, "--cash-flows", "paid_in", "--cumulative", *levels)
    assert (given["survivors"], given["score"]) == ([], pytest.approx(-0.24, abs=0.005))


def account(returns, flows):
    levels = [1000.0]
    for gain, flow in zip(returns[1:], flows[1:], strict=True):
        levels.append(levels[-1] * (1 + gain) + flow)
    return pd.Series(levels, returns.index)


def test_cash_flows_in_every_form_give_the_time_weighted_returns(tmp_path):
    flows = pd.Series(np.where(np.arange(1000) % 40 == 3, np.resize([500, -90, 300], 1000), 0), DAYS)
    levels = pd.DataFrame({"a": account(RETURNS["a"], flows), "b": account(RETURNS["b"], flows)})
    expected, ledger = audit(RETURNS[["a", "b"]][1:]), flows[flows != 0]
    assert set(ledger.index.day_of_week) == {0}
    for given in (
        flows,
        flows.to_numpy(),
        ledger,
        ledger.shift(-1, freq="D"),
        pd.DataFrame({"b": flows, "a": flows}),
    ):
        assert_same(audit(levels, levels=True, cash_flows=given), expected)
    assert_same(audit(levels.assign(paid=flows), levels=True, cash_flows="paid"), expected)
    assert_same(audit(levels, levels=True, cash_flows=1000 + flows.cumsum(), cumulative=True), expected)
    only_a = levels.assign(b=account(RETURNS["b"], 0 * flows))
    assert_same(audit(only_a, levels=True, cash_flows=flows.rename("a")), expected)
    levels.to_csv(tmp_path / "levels.csv")
    ledger.rename("amount").to_csv(tmp_path / "ledger.csv")
    found = rows(tmp_path / "levels.csv", "--levels", "--cash-flows", tmp_path / "ledger.csv")
    assert found["b"]["sharpe"] == pytest.approx(expected.table.loc["b", "sharpe"])


def test_an_account_that_is_emptied_is_not_ruined():
    levels = 1000 * (1 + RETURNS["a"]).cumprod()
    flows = pd.Series([-levels.iloc[400], levels.iloc[500]], DAYS[[400, 500]])
    levels.iloc[400:500] = 0
    result = audit(levels, levels=True, cash_flows=flows, periods_per_year=252)
    assert "ruined" not in codes(result)
    assert result.score == pytest.approx(sharpe(RETURNS["a"][1:].drop(DAYS[401:501]), 252))


def test_a_blown_account_is_reported_and_the_others_are_tested():
    result = answer("audit", FAULTS / "blown_account.csv", "--levels")
    a, b, c = result["table"]
    assert (a["sharpe"], b["sharpe"]) == pytest.approx((0.45, -1.47), abs=0.005)
    assert (c["p_adjusted"], result["n_tested"]) == (1, 3)
    assert_names(cautions(result)["ruined"], "'c'")


@pytest.mark.slow
@pytest.mark.parametrize("control", ["fwer", "fdr"])
def test_a_ruined_strategy_never_survives(control, tmp_path):
    levels = (1 + RETURNS[["a"]] + 0.02).cumprod()
    levels.iloc[-1] = 0
    result = audit(levels, levels=True, control=control)
    assert (result.survivors, result.p_value, result.table["t"].item() > 5) == ((), 1, True)
    result.save(tmp_path / "audit.json")
    rd.report(rd.load(tmp_path / "audit.json"), path=tmp_path / "audit.html")


def test_running_totals_of_profit_are_differenced():
    profits, market = 1000 * RETURNS, 1000 * MARKET
    assert_same(audit(profits.cumsum(), cumulative=True), audit(profits[1:]))
    assert_same(
        audit(profits.cumsum(), benchmark=market.cumsum(), cumulative=True),
        audit(profits[1:], benchmark=market),
    )
    assert "--cumulative" in run("audit", "-", "--no-levels", text=profits.cumsum().to_csv()).stderr


def test_a_yearly_rate_is_compounded_down_to_each_strategys_period():
    table = pd.DataFrame({"coin": COIN, "stock": RETURNS["a"]})
    found = answer("audit", "-", "--risk-free", "5%", text=table.to_csv())["table"]
    for row, per_year in zip(found, (365, 252), strict=True):
        assert row["sharpe"] == pytest.approx(
            sharpe(table[row["name"]] - (1.05 ** (1 / per_year) - 1), per_year)
        )
    as_benchmark = audit(table, benchmark="5 %")
    assert as_benchmark.table["sharpe"].tolist() == pytest.approx([row["sharpe"] for row in found])
    assert_names(as_benchmark.verdict, "5 %", "year")


def test_the_benchmarks_own_score_is_shown():
    result = audit(RETURNS, benchmark=MARKET, risk_free=1e-4)
    assert result.benchmark_score == pytest.approx(sharpe(MARKET - 1e-4, 252))
    assert f"{result.benchmark_score:.4f}" in str(result)
    assert audit(RETURNS, benchmark=MARKET, metric="mean").benchmark_score == pytest.approx(252 * MARKET.mean())
    assert audit(RETURNS).benchmark_score is audit(RETURNS, benchmark=1e-4).benchmark_score is None


@pytest.mark.parametrize(
    ("returns", "options", "refusal"),
    [
        (RETURNS.to_numpy(), {"risk_free": "5%"}, refused("ambiguous", option("periods_per_year"))),
        (100 * RETURNS, {"risk_free": "5%"}, refused("ambiguous", option("risk_free", 0.01936))),
        (RETURNS, {"risk_free": "-100%"}, refused("bad_option", "-100%", option("risk_free"))),
        (
            RETURNS.cumsum(),
            {"risk_free": "5%", "cumulative": True},
            refused("bad_option", "profits", option("risk_free")),
        ),
        (RETURNS, {"cash_flows": 0}, refused("conflicting_options", option("levels", True))),
        (
            1 + RETURNS,
            {"levels": True, "cumulative": True},
            refused("conflicting_options", option("levels", True), option("cumulative", True)),
        ),
        (
            1 + RETURNS,
            {"levels": True, "cash_flows": RETURNS.add_prefix("x")},
            refused("bad_option", "'xa'", option("cash_flows")),
        ),
        (
            1 + RETURNS,
            {"levels": True, "cash_flows": pd.Series([5, None], DAYS[3:5])},
            refused("bad_option", "2020-01-07", option("cash_flows")),
        ),
        (
            1 + RETURNS,
            {"levels": True, "cash_flows": [1.0] * 9},
            refused("mismatch", "1,000", 9, option("cash_flows")),
        ),
        (
            (1 + RETURNS).assign(b=np.arange(1000) % 500),
            {"levels": True},
            refused("bad_value", "'b'", option("levels")),
        ),
        (
            RETURNS,
            {"risk_free": pd.Series(np.linspace(0.1, 0.5, 1000), DAYS)},
            refused("mismatch", 0.3, "percent", option("risk_free")),
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(returns, options, refusal):
    with refusal:
        audit(returns, **options)


@pytest.mark.parametrize("rate", ["5%", 1.05 ** (1 / 12) - 1])
@pytest.mark.parametrize("names", [["a"], ["a", "b"]])
def test_a_rate_is_charged_for_the_whole_of_a_gap(rate, names):
    months = pd.date_range("1990", periods=360, freq="ME")
    levels = (
        (1.05 ** (1 / 12) + RETURNS[["c", "d"]][:360] / 10)
        .set_axis(months)
        .cumprod()
        .set_axis(["a", "b"], axis=1)
    )
    whole = audit(levels[names], levels=True, benchmark=rate).table["t"]
    levels.iloc[5:-1:6, 0] = np.nan
    assert audit(levels[names], levels=True, benchmark=rate).table["t"].tolist() == pytest.approx(
        whole, abs=0.2
    )


def test_stray_weekend_cells_and_the_display_rate_leave_a_yearly_rate_alone():
    table = pd.DataFrame({"coin": COIN, "bills": 1.05 ** (1 / 252) - 1 + RETURNS["c"] / 20})
    expected = audit(table, risk_free="5%").table.loc["bills", "t"]
    assert audit(table, risk_free="5%", periods_per_year=365).table.loc["bills", "t"] == pytest.approx(expected)
    table.iloc[3:5, 1] = 0
    assert audit(table, risk_free="5%").table.loc["bills", "t"] == pytest.approx(expected, abs=0.1)


def test_a_ledger_with_the_wrong_sign_or_dates_or_two_flows_a_day(tmp_path):
    flows = pd.Series(100.0 * (np.arange(1000) % 20 == 3), DAYS, name="amount")
    levels, ledger = account(RETURNS["c"], flows), flows[flows != 0]
    expected = audit(levels, levels=True, cash_flows=ledger)
    assert "cash_flows_sign" in cautions(audit(levels, levels=True, cash_flows=-ledger))
    with refused("bad_option", "dates", option("cash_flows")):
        audit(levels, levels=True, cash_flows=ledger.shift(-3000, freq="D"))
    halves = pd.concat([ledger / 2, ledger / 2])
    assert_same(audit(levels, levels=True, cash_flows=halves), expected)
    halves.to_csv(path := tmp_path / "ledger.csv")
    found = answer("audit", "-", "--levels", "--cash-flows", path, text=levels.rename("mine").to_csv())
    assert found["score"] == pytest.approx(expected.score)


def test_a_large_deposit_that_loses_on_its_first_day_is_no_ruin():
    levels = pd.Series(np.where(np.arange(1000) < 200, 1e3, 99e3), DAYS) * (1 + RETURNS["c"] / 10)
    with refused("bad_value", "'0'", "deposit"):
        audit(levels, levels=True, cash_flows=pd.Series([1e5], DAYS[[200]]))


def test_a_ruined_strategy_is_only_one_more_try():
    curves = (1 + RETURNS).cumprod()
    hurdles = audit(curves.assign(e=curves["e"] * (np.arange(1000) < 700)), levels=True).table["hurdle"]
    assert hurdles[:4].tolist() == pytest.approx(audit(curves, levels=True).table["hurdle"][:4], rel=0.1)
