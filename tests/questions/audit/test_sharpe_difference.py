"""Is a strategy's Sharpe ratio higher than the benchmark's?"""

import markets
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import answer, assert_names, cautions, codes, note_of, option, refused

from .test_cases import MARKET, RETURNS, audit

DIFFERENCE = {"metric": "sharpe_difference"}


def sharpe(returns):
    return returns.mean() / returns.std()


def with_sharpe(series, annual, volatility):
    return (series - series.mean()) / series.std() * volatility + annual / 252**0.5 * volatility


def difference_of_moments(moments):
    mean, other_mean, square, other_square = moments
    return mean / (square - mean**2) ** 0.5 - other_mean / (other_square - other_mean**2) ** 0.5


@pytest.mark.parametrize("block", [1, 8])
def test_the_error_is_that_of_the_delta_method_on_four_moments(block):
    """As Ledoit and Wolf write it, with a numerical gradient and Bartlett's weights."""
    skewed = markets.autoregressive(0.2, markets.negative_lognormal)(np.random.default_rng(0), 1000, 2)
    own, index = skewed @ [1, 0.6] + 0.7, skewed[:, 1] + 0.4
    terms = np.array([own, index, own**2, index**2])
    moments, rows = terms.mean(axis=1), np.arange(1000)
    steps = 1e-6 * np.eye(4)
    gradient = [(difference_of_moments(moments + h) - difference_of_moments(moments - h)) / 2e-6 for h in steps]
    weights, centred = np.clip(1 - abs(rows[:, None] - rows) / block, 0, None), terms - moments[:, None]
    variance = gradient @ centred @ weights @ centred.T @ gradient / (1000 - weights.sum() / 1000) / 1000
    found = audit(own, benchmark=index, block=block, levels=False, **DIFFERENCE).table["t"].item()
    assert found == pytest.approx(difference_of_moments(moments) / variance**0.5, rel=1e-3)


def test_the_audits_own_blocks_add_twice_the_volatilities_part(monkeypatch):
    monkeypatch.setattr("rademacher._questions.audit.faint_drift.allowance", lambda *_: 0)
    monkeypatch.setattr("rademacher._inference.dependence.Dependence.missed", lambda _, blocks: blocks * 0.0)
    own, index = (markets.stochastic_volatility(np.random.default_rng(0), 1600, 2) + np.array([0.12, 0.1])).T
    chosen = audit(own, benchmark=index, **DIFFERENCE)
    given = audit(own, benchmark=index, block=chosen.block, **DIFFERENCE)
    terms = (sharpe(own) * stats.zscore(own) ** 2 - sharpe(index) * stats.zscore(index) ** 2) / 2
    slow = max(count * np.var([part.sum() for part in np.split(terms, count)], ddof=1) for count in (8, 16))
    added = (chosen.score / chosen.table["t"].item()) ** 2 - (given.score / given.table["t"].item()) ** 2
    assert added == pytest.approx(2 * slow / 1600**2, rel=0.05)


def test_each_ratio_is_over_cash_and_the_strategys_own_periods():
    returns, cash = RETURNS.assign(b=RETURNS["b"][400:]), pd.Series(np.linspace(0, 4e-4, 1000), MARKET.index)
    result = audit(returns, benchmark=MARKET, risk_free=cash, **DIFFERENCE)
    for name, start in (("a", 0), ("b", 400)):
        own, index = (252**0.5 * sharpe((series - cash)[start:]) for series in (returns[name], MARKET))
        found = result.table.loc[name, ["sharpe", "benchmark_sharpe", "sharpe_difference"]]
        assert found.tolist() == pytest.approx([own, index, own - index])
    assert result.benchmark_score == pytest.approx(result.table.loc["a", "benchmark_sharpe"])
    assert (result.survivors, "no_risk_free" in codes(result)) == (("a",), False)
    assert "no_risk_free" in cautions(audit(returns, benchmark=MARKET, **DIFFERENCE))


def test_a_safer_strategy_is_pointed_to_the_test_that_it_passes():
    index = with_sharpe(MARKET, 0.51, 0.01)
    safer = with_sharpe(index + 0.3 * RETURNS["c"], 1.02, 0.004).to_frame("safer")
    lead = audit(safer, benchmark=index)
    assert (lead.survivors, lead.score < 0, "information ratio" in lead.to_text()) == ((), True, True)
    assert_names(cautions(lead)["higher_sharpe"], "'safer'")
    assert_names(note_of(lead, "higher_sharpe"), option("metric", "sharpe_difference"))
    flags = [
        "--benchmark",
        "index",
        "--risk-free",
        "0",
        "--metric",
        "sharpe_difference",
        "--draws",
        "199",
        "--seed",
        "0",
    ]
    followed = answer("audit", "-", *flags, text=safer.assign(index=index).to_csv())
    assert (followed["survivors"], followed["score"]) == (["safer"], pytest.approx(0.51))
    assert "higher_sharpe" not in codes(audit(3 * safer, benchmark=index))


def test_leverage_is_no_merit():
    rising = MARKET + 0.002
    geared = RETURNS[["c", "d"]].div(5).add(2 * rising, axis=0).assign(twice=2 * rising, cash=1e-4)
    assert len(audit(geared, benchmark=rising).survivors) == 3
    result = audit(geared, benchmark=rising, **DIFFERENCE)
    assert (result.survivors, result.n_tested) == ((), 2)
    assert_names(note_of(result, "constant"), "'twice'", "'cash'")


@pytest.mark.slow
def test_equal_sharpe_ratios_seldom_differ():
    n_false = 0
    for seed, shocks in enumerate((markets.negative_lognormal, markets.stochastic_volatility)):
        kind = markets.like_an_index(shocks, 0.15)
        results = markets.audits(kind, 60, n=300, width=11, n_draws=119, seed=seed, benchmark="0", **DIFFERENCE)
        n_false += sum(bool(result.survivors) for result in results)
    assert n_false <= markets.most_errors(120)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({}, refused("conflicting_options", option("benchmark"))),
        ({"benchmark": MARKET, "hedge": True}, refused("conflicting_options", option("hedge"))),
        ({"benchmark": MARKET, "factors": "e"}, refused("conflicting_options", option("factors"))),
        ({"benchmark": MARKET, "compare": True}, refused("conflicting_options", option("compare"))),
        ({"benchmark": "5%"}, refused("unsupported", option("risk_free"))),
        ({"benchmark": MARKET * 0 + 1e-4}, refused("unsupported", option("risk_free"))),
    ],
)
def test_it_needs_one_risky_benchmark(options, refusal):
    with refusal:
        audit(RETURNS, **options, **DIFFERENCE)
