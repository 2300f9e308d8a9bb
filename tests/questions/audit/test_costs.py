"""Results net of trading, and the cost at which an edge is gone."""

import numpy as np
import pandas as pd
import pytest
from support import answer, cautions, option, refused

import rademacher as rd

from .test_cases import DAYS, MARKET, RETURNS, audit

TURNOVER = pd.DataFrame(np.random.default_rng(1).choice([0, 0, 1, 2], (1000, 5)), DAYS, RETURNS.columns)
AVERAGES = pd.Series([0.5, 0.1, 0, 1, 2], RETURNS.columns)
SPREADS = pd.Series(np.linspace(0.002, 0.0005, 1000), DAYS)


def assert_net(result, net, **options):
    expected = audit(net, **options)
    assert result.survivors == expected.survivors
    pd.testing.assert_frame_equal(result.table.drop(columns="break_even_cost"), expected.table)


@pytest.mark.parametrize(
    ("turnover", "costs", "charged"),
    [
        (TURNOVER, 0.001, TURNOVER / 1000),
        (TURNOVER.iloc[::-1, ::-1].assign(unaudited=9), 0.001, TURNOVER / 1000),
        (TURNOVER.to_numpy(), 0.001, TURNOVER / 1000),
        (TURNOVER["b"].rename(None), 0.001, TURNOVER[["b"]].to_numpy() / 1000),
        (0.3, 0.001, 0.0003),
        (AVERAGES[::-1], 0.001, AVERAGES / 1000),
        (AVERAGES.to_dict(), 0.001, AVERAGES / 1000),
        (AVERAGES.tolist(), 0.001, AVERAGES / 1000),
        (TURNOVER, AVERAGES / 1000, TURNOVER * AVERAGES / 1000),
        (TURNOVER, SPREADS, TURNOVER.mul(SPREADS, axis=0)),
    ],
)
def test_results_are_those_of_the_net_returns(turnover, costs, charged):
    assert_net(audit(RETURNS, turnover=turnover, costs=costs), RETURNS - charged)


def test_the_break_even_cost_is_the_mean_return_for_each_unit_traded():
    gross, net = (audit(RETURNS, turnover=TURNOVER.assign(b=0), costs=costs) for costs in (None, 0.002))
    assert (gross.survivors[0], gross.net_of_costs, "a" in net.survivors, net.net_of_costs) == ("a", 0, 0, 1)
    assert gross.input_hash == audit(RETURNS).input_hash != net.input_hash
    expected = (RETURNS.mean() / TURNOVER.assign(b=0).mean()).where(RETURNS.mean() > 0)
    for result in (gross, net):
        assert result.table["break_even_cost"].tolist() == pytest.approx(expected.tolist(), nan_ok=True)


@pytest.mark.parametrize(
    "options",
    [
        {"risk_free": "5%", "metric": "mean"},
        {"benchmark": MARKET},
        {"benchmark": MARKET + 0.002, "hedge": True},
        {"benchmark": MARKET + 0.0005, "metric": "sharpe_difference", "risk_free": 1e-4},
        {"benchmark": MARKET - 0.002, "metric": "sharpe_difference"},
    ],
)
def test_at_the_break_even_cost_the_score_is_zero(options):
    returns, metric = RETURNS.assign(a=RETURNS["a"][100:]), options.get("metric", "sharpe")
    cost = audit(returns, turnover=TURNOVER, **options).table.loc["a", "break_even_cost"]
    assert audit(returns - cost * TURNOVER, **options).table.loc["a", metric] == pytest.approx(0, abs=1e-9)


def test_a_trade_within_a_gap_is_paid_for():
    curves = (1 + RETURNS).cumprod()
    curves.iloc[500:503, 0] = np.nan
    found = audit(curves, levels=True, turnover=TURNOVER + 1, costs=0.001, metric="mean").table.loc["a", "mean"]
    gross = curves["a"].dropna().pct_change().dropna()
    assert found == pytest.approx(252 * (gross.sum() - (TURNOVER["a"][1:] + 1).sum() / 1000) / len(gross))


@pytest.mark.parametrize("turnover", [0.3, AVERAGES, TURNOVER[["b"]].to_numpy()])
def test_a_pause_costs_nothing_unless_its_own_record_shows_trades(turnover):
    returns = RETURNS.copy()
    returns.iloc[300:500, 0] = returns.iloc[700:720] = np.nan
    assert_net(audit(returns, turnover=turnover, costs=0.001), returns - turnover / 1000)


def test_the_trades_that_end_a_pause_are_paid_for():
    returns = RETURNS.copy()
    returns.iloc[300:303, 0] = np.nan
    cost = audit(returns, turnover=TURNOVER + 1).table.loc["a", "break_even_cost"]
    assert cost == pytest.approx(returns["a"].sum() / (TURNOVER["a"] + 1).sum())


@pytest.mark.parametrize("turnover", [TURNOVER.to_numpy(), AVERAGES.tolist()])
def test_an_array_goes_in_order_though_the_strategies_are_numbered(turnover):
    returns = RETURNS.set_axis([4, 2, 0, 1, 3], axis=1)
    assert_net(audit(returns, turnover=turnover, costs=0.001), returns - np.divide(turnover, 1000))


@pytest.mark.parametrize(("unit", "wrong", "right"), [(1, 10, 0.001), (100, 0.001, 0.1)])
def test_costs_in_other_units_qualify_the_verdict(unit, wrong, right):
    assert "costs_units" in cautions(audit(RETURNS * unit, turnover=0.1, costs=wrong))
    mended = audit(RETURNS * unit, turnover=0.1, costs=right)
    assert "costs_units" not in cautions(mended)
    assert_net(mended, RETURNS * unit - 0.0001 * unit)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"costs": 0.001}, refused("conflicting_options", option("turnover"))),
        ({"turnover": 1, "metric": "ic"}, refused("conflicting_options", option("turnover"))),
        ({"turnover": 1, "costs": -0.001}, refused("bad_option", option("costs"))),
        ({"turnover": TURNOVER.diff().fillna(0)}, refused("bad_value", option("turnover"), "'a'")),
        ({"turnover": TURNOVER.diff().abs()}, refused("mismatch", option("turnover"), "'a'", "2020-01-01")),
        ({"turnover": TURNOVER[:-1]}, refused("mismatch", option("turnover"), str(DAYS[-1].date()))),
        ({"turnover": TURNOVER.drop(columns="d")}, refused("mismatch", option("turnover"), "'d'")),
        ({"turnover": TURNOVER["a"]}, refused("mismatch", option("turnover"), "'b'")),
        ({"turnover": {"a": 1, "b": 2}}, refused("mismatch", option("turnover"), "'c'")),
    ],
)
def test_no_trade_is_guessed(options, refusal):
    with refusal:
        audit(RETURNS, **options)


def test_the_command_takes_turnover_in_each_way(tmp_path):
    RETURNS.to_csv(returns := tmp_path / "returns.csv")
    RETURNS.assign(traded=TURNOVER["a"]).to_csv(both := tmp_path / "both.csv")
    TURNOVER.to_csv(by_period := tmp_path / "turnover.csv")
    AVERAGES.rename("turnover").rename_axis("strategy").to_csv(averages := tmp_path / "averages.csv")
    for file, typed, traded in (
        (returns, by_period, TURNOVER),
        (returns, averages, AVERAGES),
        (returns, 0.2, 0.2),
        (both, "traded", TURNOVER[["a"]].to_numpy()),
    ):
        found = answer("audit", file, "--turnover", typed, "--costs", 0.001, "--draws", 19)["table"]
        net = RETURNS - traded / 1000
        assert [row["sharpe"] for row in found] == pytest.approx((net.mean() / net.std() * 252**0.5).tolist())


def test_a_result_survives_saving(tmp_path):
    result = audit(RETURNS, turnover=AVERAGES, costs=0.001, benchmark=MARKET, metric="sharpe_difference")
    result.save(tmp_path / "audit.json")
    assert rd.load(tmp_path / "audit.json").to_text(verbose=True) == result.to_text(verbose=True)
