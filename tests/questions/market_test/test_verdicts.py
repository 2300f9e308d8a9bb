"""The p-value, the count of trials, and look-ahead."""

import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import prices as simulated
import pytest
from markets import most_errors
from paths import SAMPLES
from support import answer, cautions, codes, note_of, option, refused, run, run_or_raise, unnamed

import rademacher as rd
from rademacher._questions.market_test import diagnostics, markets, trials

N = 1200
WALK = simulated.walk(np.random.default_rng(0), N)
RISING = simulated.walk(np.random.default_rng(1), N, drift=0.001)
TRENDING = simulated.dated(simulated.trending(np.random.default_rng(0), N, 1)[:, 0], name="Close")
QUICK = {"n_draws": 99, "rng": 0}


def test_a_real_edge_is_significant_and_the_p_value_counts_the_draws():
    result = rd.market_test(simulated.long_short, TRENDING, n_draws=199, rng=0)
    assert (result.significant, result.p_value, result.score) == (True, 0.005, simulated.long_short(TRENDING))
    assert (result.periods_per_year, result.provenance.dates[0], cautions(result)) == (252, "2015-01-05", {})
    assert unnamed(result.verdict, "annualised Sharpe ratio", f"{result.score:.4f}") == []
    luck = rd.market_test(simulated.long_short, WALK, **QUICK)
    assert luck.p_value == (1 + (luck.draws >= luck.score).sum()) / 100 > 0.05


@pytest.mark.slow
@pytest.mark.parametrize("search", simulated.SEARCHES.values(), ids=simulated.SEARCHES)
def test_false_alarms_and_power(search):
    def count(law, runs):
        markets = enumerate(law(np.random.default_rng(1), N, runs).T)
        return sum(
            rd.market_test(search, one, metric="m", n_draws=19, rng=at).significant for at, one in markets
        )

    assert count(simulated.garch, 120) <= most_errors(120)
    assert count(simulated.trending, 20) >= 16


def test_calm_and_wild_periods_earn_alike_on_noise():
    """Flips of logarithms would give the wild ones half their variance more."""
    rng, is_wild = np.random.default_rng(0), np.arange(2000) % 2 == 0
    prices = simulated.compounded(np.append(0, rng.normal(0, np.where(is_wild, 0.1, 0.001))))

    def excess(prices):
        returns = simulated.returns_of(prices)
        return returns[is_wild].mean() - returns[~is_wild].mean()

    assert abs(rd.market_test(excess, prices, metric="excess", n_draws=399, rng=0).noise_mean) < 0.001


@pytest.mark.parametrize("count", [1, 10, 300])
@pytest.mark.parametrize("prices", [WALK, RISING], ids=["walk", "rising"])
def test_trials_are_the_number_of_independent_rules(count, prices):
    result = rd.market_test(simulated.independent_rules(count, N), prices, n_draws=199, rng=0)
    assert count / 1.5 < result.trials < count * 1.5


@pytest.mark.parametrize("decimals", [None, 2])
def test_what_the_drift_gives_is_no_trial(decimals):
    rules = simulated.independent_rules(100, N, exposure=1)

    def research(prices):
        return rules(prices) if decimals is None else round(rules(prices), decimals)

    # Half of each rule's variance is the market's, so its luck is that of 100 over √2, which is that of 17.
    for drift in (-0.001, 0.002):
        result = rd.market_test(research, simulated.walk(np.random.default_rng(2), N, drift=drift), **QUICK)
        assert (10 < result.trials < 28) if decimals is None else (3 < result.trials < 100)


def test_periods_a_year_come_from_the_dates_or_the_option():
    rules = simulated.independent_rules(50, 300)

    def monthly(prices):
        return rules(prices) * (12 / 252) ** 0.5

    dated = pd.Series(WALK[:300], pd.date_range("1990", periods=300, freq="ME"))
    by_dates, unknown = (rd.market_test(monthly, one, **QUICK) for one in (dated, WALK[:300]))
    assert (by_dates.periods_per_year, by_dates.trials) == (12, pytest.approx(50, rel=0.4))
    assert note_of(unknown, "assumed_daily").option == "periods_per_year"
    assert rd.market_test(monthly, WALK[:300], periods_per_year=12, **QUICK).trials == by_dates.trials


CHEATS = {
    "today's return": simulated.peeking,
    "an average that is not delayed": simulated.undelayed_average(20),
    "a slow one, whose leak is worth under a trillion trials": simulated.undelayed_average(50),
    "a large fit, in sample": simulated.fitted(150, in_sample=True),
}


@pytest.mark.parametrize("name", CHEATS)
def test_look_ahead_is_named_and_never_significant(name):
    result = rd.market_test(CHEATS[name], TRENDING, n_draws=19, rng=0)
    assert (result.significant, result.withheld, result.trials > 1e12) == (False, True, "slow" not in name)
    assert list(cautions(result)) == ["look_ahead"]


def test_the_remedies_for_look_ahead_work():
    assert rd.market_test(simulated.fitted(3, in_sample=False), TRENDING, **QUICK).significant

    def percent(prices):
        return 100 + 100 * simulated.independent_rules(1000, N)(prices)

    assert (
        unnamed(note_of(rd.market_test(percent, WALK, n_draws=19, rng=0), "look_ahead"), option("metric")) == []
    )
    result = rd.market_test(percent, WALK, metric="final equity", n_draws=19, rng=0)
    assert (result.trials, result.withheld, unnamed(result.verdict, "final equity")) == (None, False, [])


@pytest.mark.parametrize("days", [slice(0, 840), slice(320, 580), slice(900, None)])
def test_a_large_search_with_costs_on_a_part_of_the_history_is_not_accused(days):
    positions = np.random.default_rng(0).choice([-1.0, 1.0], (1000, N - 1))[:, days].copy()

    def research(prices):
        returns = simulated.returns_of(prices)[days]
        return ((positions @ returns).max() / len(returns) - 3e-4) / returns.std() * 252**0.5

    result = rd.market_test(research, WALK, **QUICK)
    assert (result.trials > 100, result.withheld) == (True, False)
    assert ("many_trials" in cautions(result)) == (result.trials > 1e6) == (days.start > 0)


def test_reversal_among_many_assets_must_beat_markets_with_one_drift_too():
    """Where the volatility changes, kept drifts leave a trend in noise, which reversal loses by."""
    rng, rule = np.random.default_rng(0), simulated.cross_section(30, -1)
    sizes = np.where((np.arange(300)[:, None] + rng.integers(300, size=300)) % 300 < 100, 0.02, 0.002)
    shocks = sizes * rng.normal(size=sizes.shape)
    luck = rd.market_test(rule, simulated.compounded(shocks), metric="m", n_draws=19, rng=0)
    assert (luck.p_value, luck.withheld, list(cautions(luck))) == (0.05, True, ["kept_luck"])
    reverting = simulated.compounded(shocks[1:] - 0.3 * shocks[:-1])
    assert rd.market_test(rule, reverting, metric="m", n_draws=19, rng=0).significant


def equal_weights(prices):
    return simulated.best_sharpe(simulated.returns_of(prices).mean(axis=1))


def reversal(prices):
    return simulated.best_sharpe((np.sign(prices[0] - prices[:-1]) * simulated.returns_of(prices)).mean(axis=1))


def gap_rider(bars):
    return simulated.best_sharpe(
        (np.sign(bars["Open"] - bars["Close"].shift()) * (bars["Close"] / bars["Open"] - 1))[1:]
    )


def honest_cases():
    rng = np.random.default_rng(0)
    yield simulated.long_only, simulated.walk(rng, N, drift=0.005)
    yield equal_weights, simulated.compounded(rng.normal(0.001, 0.04, (300, 400)))
    yield reversal, simulated.walk(rng, 300, 400, drift=0)
    yield lambda prices: simulated.independent_rules(20, 30)(prices[-30:]), WALK
    bars = simulated.bars(rng, 600)
    yield gap_rider, bars.assign(Open=(bars["Close"] * bars["Close"].shift().bfill()) ** 0.5)[["Open", "Close"]]


@pytest.mark.parametrize(("research", "prices"), list(honest_cases()))
def test_honest_research_is_not_accused(research, prices):
    result = rd.market_test(research, prices, n_draws=39, rng=0)
    assert result.trials < 1e6


@pytest.mark.parametrize("drift", [-0.002, 0.002])
@pytest.mark.parametrize("skew", [-1, 1])
def test_buy_and_hold_is_never_significant(drift, skew):
    prices = simulated.compounded(drift + skew * 0.01 * (np.random.default_rng(0).exponential(size=N) - 1))
    result = rd.market_test(simulated.buy_and_hold, prices, **QUICK)
    assert (result.significant, result.withheld) == (False, result.p_value <= 0.05)
    assert list(cautions(result)) == ["no_timing"] * (not 0.05 < result.p_value < 0.99)
    assert result.trials < 1.2


def test_research_that_ignores_its_prices_is_told_so():
    result = rd.market_test(lambda prices: simulated.long_short(TRENDING), TRENDING, **QUICK)
    assert (result.p_value, list(cautions(result))) == (1, ["no_timing"])


def test_the_other_doubts():
    def of(research, prices=TRENDING):
        return list(cautions(rd.market_test(research, prices, **QUICK)))

    assert of(lambda prices: simulated.long_short(prices) - 5) == ["no_profit"]
    assert of(lambda prices: -simulated.long_short(prices)) == ["worse_than_noise"]
    leaked = TRENDING.to_frame().assign(tomorrow=TRENDING.diff().shift(-1))

    def cheat(table):
        return simulated.best_sharpe((np.sign(table["tomorrow"]).shift() * table["Close"].pct_change())[1:])

    assert of(cheat, leaked) == ["unchanged_columns"]


def test_the_constants():
    assert (trials.MOST_TRIALS, diagnostics._NEGLIGIBLE, markets._LARGEST_RISE) == (1e12, 0.25, 0.5)


def test_failed_draws_count_against_the_score():
    def research(prices):
        middle = prices.iloc[600] / TRENDING.iloc[600]
        return np.nan if middle > 1.1 else 1 / int(middle > 0.9) * simulated.long_short(prices)

    result = rd.market_test(research, TRENDING, **QUICK)
    assert result.n_failed == result.n_reached == np.isnan(result.draws).sum() > 20
    assert (result.significant, list(cautions(result)), result.trials < 100) == (False, ["failed_draws"], True)


@pytest.mark.parametrize("research", [lambda prices: 1 / 0, lambda prices: np.nan, lambda prices: prices])
def test_a_failure_on_the_real_prices_is_an_error(research):
    with refused("model_failed"):
        rd.market_test(research, WALK)


def test_bad_arguments():
    with refused("bad_option", option("research")):
        rd.market_test(WALK, simulated.long_short)
    with refused("bad_option", option("metric")):
        rd.market_test(simulated.long_short, WALK, metric=len)


def test_random_research_repeats_if_it_takes_the_seed():
    def sampled(prices, rng):
        positions = np.random.default_rng(rng).choice([-1, 1], (20, N - 1))
        return simulated.best_sharpe(positions * simulated.returns_of(prices))

    first, again = (rd.market_test(sampled, WALK, **QUICK) for _ in range(2))
    assert first.to_dict() == again.to_dict()
    stream = np.random.default_rng(0)
    unseeded = rd.market_test(lambda prices: sampled(prices, stream), WALK, **QUICK)
    assert "unrepeatable" in set(codes(unseeded)) - set(codes(first))
    assert 5 < unseeded.trials < 80


def test_stopping_and_progress():
    shown = []
    quick = rd.market_test(simulated.long_short, TRENDING, sequential=True, rng=0)
    assert (quick.significant, quick.n_draws) == (True, 50)
    clear, noise = (rd.market_test(simulated.long_short, prices, rng=0) for prices in (TRENDING, WALK))
    assert (clear.n_draws, clear.p_value, noise.n_draws) == (99, 0.01, 39)
    assert 0.5 < noise.trials / rd.market_test(simulated.long_short, WALK, n_draws=299, rng=0).trials < 2
    assert rd.market_test(simulated.peeking, WALK, rng=0).withheld
    assert rd.market_test(simulated.long_short, WALK, early_stop=True, rng=0).n_draws < 999
    rd.market_test(simulated.long_short, WALK, progress=lambda *step: shown.append(step), **QUICK)
    assert (shown, shown[-1]) == (sorted(shown), (99, 99))


@pytest.mark.slow
def test_workers_give_the_same_answer():
    def research(bars):
        return float(np.sign(bars["Close"].diff()).shift().corr(bars["High"] / bars["Open"]))

    bars = simulated.bars(np.random.default_rng(0))
    one, two = (rd.market_test(research, bars, n_draws=9, rng=0, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_a_checkpoint_extends_a_run_and_refuses_another(tmp_path):
    path = tmp_path / "run.sqlite"
    rd.market_test(simulated.long_short, WALK, n_draws=9, rng=0, checkpoint=path)
    resumed = rd.market_test(simulated.long_short, WALK, n_draws=99, checkpoint=path)
    assert resumed.to_dict() == rd.market_test(simulated.long_short, WALK, **QUICK).to_dict()
    for research, prices in [(simulated.long_only, WALK), (simulated.long_short, RISING)]:
        with refused("bad_checkpoint"):
            rd.market_test(research, prices, checkpoint=path)


# A library's function, since the hash of one's own changes with the version of Python.
STORED = {"research": np.std, "prices": 1000.0 + (np.arange(200) ** 2 % 61).cumsum() - 30 * np.arange(200)}
ONLY_ITS_OWN_NUMPY = pytest.mark.skipif(
    not np.__version__.startswith("2.4."), reason="This one holds a hash of NumPy 2.4's docstring for std."
)


@pytest.mark.parametrize("sample", ["market_test-named", pytest.param("market_test", marks=ONLY_ITS_OWN_NUMPY)])
def test_a_checkpoint_of_format_1_opens_with_no_work_left(tmp_path, sample):
    shutil.copy(SAMPLES / f"{sample}-format-1.sqlite", path := tmp_path / "run.sqlite")
    resumed = rd.market_test(
        **STORED, n_draws=19, checkpoint=path, progress=lambda *_: pytest.fail("drew again")
    )
    np.testing.assert_allclose(resumed.draws, rd.market_test(**STORED, n_draws=19, rng=11).draws)


RESEARCH = """
def search(prices):
    returns = prices["Close"].pct_change()
    earned = returns.where(returns.shift() > 0, 0)[2:]
    return earned.mean() / earned.std() * 252**0.5
"""
PROGRAM = """
import csv, statistics, sys
rows = list(csv.DictReader(open(sys.argv[1])))
assert list(rows[0]) == ["Date", "Close"] and rows[0]["Date"] == "2015-01-05"
returns = [float(new["Close"]) / float(old["Close"]) - 1 for old, new in zip(rows, rows[1:])]
earned = [new * (old > 0) for old, new in zip(returns, returns[1:])]
print(statistics.fmean(earned) / statistics.stdev(earned) * 252**0.5)
"""


@pytest.mark.usefixtures("in_a_folder")
def test_the_command_runs_a_python_file_or_any_program():
    TRENDING.to_csv("prices.csv")
    Path("research.py").write_text(RESEARCH)
    Path("program.py").write_text(PROGRAM)
    command = ["market", "prices.csv", "--seed=0", "--jobs=1"]
    by_file = answer(*command, "--research", "research.py:search", "--draws=19", "--require-significant")
    by_program = answer(
        *command, "--command", f"{shlex.quote(sys.executable)} -S program.py {{}} --key=hunter2", "--draws=3"
    )
    assert "hunter2" not in str(by_program)
    assert by_program["score"] == pytest.approx(by_file["score"])
    assert by_program["draws"] == pytest.approx(by_file["draws"][:3])
    assert (by_file["significant"], by_file["provenance"]["source"]) == (True, "prices.csv")
    assert run(*command, "--model", "research.py:search", "--draws=3", "--require-significant").exit_code == 1
    with refused("conflicting_options"):
        run_or_raise(*command)
    with refused("bad_option", "'absent'"):
        run_or_raise(*command, "--research", "research.py:absent")
