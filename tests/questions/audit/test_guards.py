"""Tables that could mislead the audit into a false discovery or a wrong limit."""

import runpy
from functools import partial

import markets
import numpy as np
import pandas as pd
import pytest
from arch.data import nasdaq
from paths import ROOT
from support import assert_names, cautions, codes, refused

import rademacher as rd

from .test_cases import DAYS, MARKET, RETURNS, assert_same, audit

DRIFT = markets.faint_drift(0.02, 0.95)
NOISE = RETURNS[["c", "d", "e"]]
CURVES = 100 * (1 + RETURNS).cumprod()


def generator(seed=0):
    return np.random.default_rng(seed)


def test_dependence_too_weak_to_see_in_one_strategy_is_seen_in_all():
    assert all(result.block > 25 for result in markets.audits(DRIFT, 10, n_draws=19))


@pytest.mark.slow
def test_copies_and_common_factors_are_no_evidence_of_dependence():
    def copies(rng, n, width):
        return np.tile(markets.normal(rng, n, 1), width)

    for kind in (copies, markets.common_factor):
        assert sum(result.block > 10 for result in markets.audits(kind, 40, n_draws=19)) <= 4


def test_shared_dependence_is_named_and_leaves_no_short_history_untested():
    returns = markets.faint_drift(0.03, 0.98)(generator(), 1000, 50)
    returns[:900, 0] = np.nan
    result = audit(returns)
    assert (result.n_tested, result.table["block"].iloc[0], "shared_dependence" in codes(result)) == (
        50,
        7,
        True,
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_few_running_totals_that_look_harmless_are_not_tested(seed):
    rng = generator(seed)
    for sums in (rng.normal(0, 0.01, (120, 200)).cumsum(axis=0), markets.overlapping(rng, 120, 200)):
        with refused("unsupported", "overlapping"):
            audit(sums)
        assert audit(np.hstack([sums, markets.normal(rng, 120, 300)])).n_tested <= 301


def test_monthly_columns_in_a_daily_table_are_set_aside():
    result = audit(RETURNS.assign(monthly=RETURNS["a"][::21] + 0.05))
    assert "'monthly'" in result.notes[codes(result).index("longer_periods")].message
    pd.testing.assert_frame_equal(
        result.table.drop("monthly").drop(columns="periods_per_year"), audit(RETURNS).table
    )
    assert result.table.loc["monthly", "periods_per_year"] == 12


@pytest.mark.slow
def test_limits_hold_below_zero():
    results = markets.audits(markets.positive_lognormal, 100, sharpe=-0.1, n_draws=119)
    assert sum((one.table["lower"] > -0.1).any() for one in results) <= 10


def test_a_checkpoint_can_be_resumed_in_other_units(tmp_path):
    audit(RETURNS, periods_per_year=1, checkpoint=tmp_path / "run.db")
    resumed = audit(RETURNS, checkpoint=tmp_path / "run.db", compare=True)
    assert resumed.to_dict() == audit(RETURNS, compare=True).to_dict()


@pytest.mark.mostly_slow
@pytest.mark.parametrize("form", [int, "%Y%m%d", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y"])
def test_dates_are_checked_however_they_are_written(form):
    def written(table):
        labels = table.index.strftime("%Y%m%d").astype(int) if form is int else table.index.strftime(form)
        return table.set_axis(labels.rename("date"))

    with refused("mismatch", "shorter"):
        audit(written(RETURNS[::21]), benchmark=written(MARKET))
    for curves in (written(CURVES[::-1]), written(CURVES[::-1]).reset_index()):
        result = audit(curves, levels=True)
        assert_same(result, audit(CURVES, levels=True))
        assert "labels_as_dates" in codes(result)


def test_labels_that_leave_the_order_in_doubt_are_refused():
    ambiguous = RETURNS[DAYS.day <= 12]
    ambiguous = ambiguous.set_axis(ambiguous.index.strftime("%d/%m/%Y"))
    with refused("ambiguous", "day", "month"):
        audit(ambiguous)
    assert rd.leaderboard(ambiguous, n_draws=99).n == len(ambiguous)  # items have no order
    with refused("ambiguous", "newest"):
        audit(CURVES.reset_index(drop=True)[::-1], levels=True)


@pytest.mark.parametrize("labels", [np.arange(1, 1001), [f"day {at}" for at in range(1000)]])
def test_shorter_periods_are_refused_without_dates_too(labels):
    with refused("mismatch", "shorter"):
        audit(RETURNS.set_axis(labels)[::21], benchmark=MARKET.set_axis(labels))


@pytest.mark.parametrize(
    ("returns", "options", "code"),
    [
        (RETURNS * 100, {"risk_free": 1e-4}, "risk_free_units"),
        (RETURNS.to_numpy() * 100, {"risk_free": 1e-4}, "risk_free_units"),
        (RETURNS * 100, {"benchmark": 1e-4}, "benchmark_units"),
        (RETURNS, {"risk_free": 0.04}, "risk_free_units"),
        (RETURNS * 15, {"benchmark": MARKET}, "benchmark_units"),
        (RETURNS, {"benchmark": MARKET * 100}, "benchmark_units"),
        (NOISE.assign(a=RETURNS["a"] * 100), {"benchmark": MARKET}, "benchmark_units"),
        (NOISE.add(MARKET, axis=0), {"benchmark": np.roll(MARKET, 1), "hedge": True}, "benchmark_shifted"),
    ],
)
def test_a_mismatch_qualifies_the_verdict(returns, options, code):
    result = audit(returns, **options)
    assert code in codes(result)
    assert ("wrong units" if code.endswith("units") else "a period out") in result.verdict


@pytest.mark.slow
@pytest.mark.parametrize("factor", [1, 100])
def test_units_that_agree_raise_no_doubt(factor):
    for options in ({"risk_free": 1e-4 * factor}, {"benchmark": MARKET * factor}, {"risk_free": 0}):
        assert cautions(audit(RETURNS * factor, n_draws=None, **options)) == {}


def test_the_same_instants_match_in_any_zone():
    days = pd.date_range("2015-01-01", periods=1000, tz="Europe/Berlin")
    market = MARKET.set_axis(days)
    returns = RETURNS.set_axis(days).add(market, axis=0)[1:]
    expected = audit(returns, benchmark=market, hedge=True)
    for other in (
        returns.tz_convert("UTC"),
        returns.set_axis(returns.index.astype(str)),
        returns.set_axis(pd.Index([pd.Timestamp(str(day)) for day in returns.index], dtype=object)),
    ):
        assert_same(audit(other, benchmark=market, hedge=True), expected)


def test_levels_must_be_of_the_same_days():
    curves, prices = CURVES[:120].set_axis(pd.date_range("2000", periods=120, freq="BME")), CURVES["a"][:120]
    prices = prices.set_axis(pd.date_range("2000", periods=120, freq="ME"))
    assert audit(curves, benchmark=prices, levels=True).n == 119
    with refused("mismatch", "levels"):
        audit(curves.set_axis(pd.date_range("2000", periods=120, freq="MS")), benchmark=prices, levels=True)


def test_no_part_of_a_benchmark_is_lost_between_periods():
    week = pd.date_range(DAYS[0], DAYS[-1])
    daily = pd.Series(generator().normal(0.003, 0.02, len(week)), week)
    for returns, benchmark in [
        (RETURNS, daily),
        (RETURNS.reindex(week), daily),
        (RETURNS.reindex(week), daily.to_numpy()),
        (RETURNS.reindex(week).assign(market=daily), "market"),
        (RETURNS[::21].reindex(DAYS), MARKET),
    ]:
        with refused("mismatch", "lost"):
            audit(returns, benchmark=benchmark)
    assert_same(audit(RETURNS, benchmark=MARKET.reindex(week, fill_value=0)), audit(RETURNS, benchmark=MARKET))
    assert "unmatched_dates" in codes(audit(RETURNS.drop(DAYS[100:200]), benchmark=MARKET))
    assert audit(CURVES, benchmark=(1 + daily).cumprod(), levels=True).n == 999


@pytest.mark.slow
def test_the_example_runs(capsys, monkeypatch):
    prices = nasdaq.load()[-600:]  # all twenty years take too long
    monkeypatch.setattr(nasdaq, "load", lambda: prices)
    monkeypatch.setattr(rd, "audit", partial(rd.audit, n_draws=99))
    runpy.run_path(str(ROOT / "examples" / "trading_rules.py"))
    printed = capsys.readouterr().out
    assert printed.count("2,949 strategies over") == 2


def test_the_verdict_names_columns_that_cannot_be_returns():
    rng = np.random.default_rng(0)
    passes = pd.DataFrame(rng.random((164, 49)) < 0.6).add_prefix("model ").astype(int)
    assert_names(cautions(audit(passes))["not_returns"], "'model 2'", 46)
    with_volume = RETURNS.assign(volume=rng.lognormal(13, 1, len(RETURNS)))
    assert_names(cautions(audit(with_volume))["not_returns"], "'volume'")
    assert "not_returns" not in codes(audit(RETURNS))
    coefficients = pd.DataFrame({"signal": rng.uniform(0.01, 0.2, 100)})
    assert "not_returns" not in codes(audit(coefficients, metric="ic"))
