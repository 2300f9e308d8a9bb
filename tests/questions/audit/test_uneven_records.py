"""An edge that fades, a column that crashes, and a mean or a volatility that drifts.

benchmarks/audit_cases.py is the long version.
"""

import markets
import numpy as np
import pandas as pd
import pytest
from paths import SHARED
from scipy import fft
from support import assert_names, cautions, codes, note_of

import rademacher as rd

from .test_cases import RETURNS, audit

MONTHLY = {"n": 600, "width": 100, "periods_per_year": 12, "n_draws": 199}


def generator(seed=0):
    return np.random.default_rng(seed)


@pytest.mark.slow
@pytest.mark.parametrize("spells", [(4, 1), (4, 4, 1), (8, 1)])
def test_a_record_that_was_once_better_survives_and_has_faded(spells):
    results = list(markets.audits(markets.in_spells(*spells), 30, **MONTHLY))
    recent = [one.faded["0"] for one in results if "0" in one.faded]
    assert len(recent) >= 24
    assert np.median(recent) == pytest.approx(1, abs=0.15)
    assert not any("short_history" in cautions(one) for one in results if one.faded)


@pytest.mark.slow
@pytest.mark.parametrize("spells", [(1, 4), (1, 4, 1)])
def test_a_good_spell_may_come_at_any_time(spells):
    assert sum("0" in one.survivors for one in markets.audits(markets.in_spells(*spells), 30, **MONTHLY)) >= 24


def test_a_faded_record_survives_alone():
    assert audit(markets.in_spells(8, 1)(generator(), 600, 1)).faded.keys() == {"0"}


def test_the_recent_figure_is_that_of_the_periods_since_the_fall(tmp_path):
    returns = pd.DataFrame(markets.normal(generator(), 600, 4) / 100 + 0.006, columns=list("abcd"))
    returns.loc[:399, "a"] += 0.05
    returns.loc[:99, "a"] = np.nan
    returns.loc[300:, "b"] += 0.01  # it rose
    returns.loc[300:, "c"] /= 3  # it trades smaller
    result = audit(returns, periods_per_year=12, levels=False, block=5)
    since = returns["a"][400:]
    assert len(result.survivors) == 4
    assert result.faded == {"a": pytest.approx(since.mean() / since.std() * 12**0.5)}
    assert_names(cautions(result)["faded"], "a", 200)
    assert audit(returns, metric="mean", levels=False, block=5).faded.keys() == {"a", "c"}
    result.save(tmp_path / "audit.json")
    assert rd.load(tmp_path / "audit.json").faded == result.faded


@pytest.mark.slow
def test_a_steady_edge_is_seldom_said_to_have_faded():
    kinds = markets.normal, markets.autoregressive(0.3), markets.rare_crashes, markets.late_starts
    results = list(markets.audits(markets.mixture(*kinds), 80, n=400, width=24, sharpe=0.4, n_draws=39))
    assert all(one.survivors for one in results)
    assert sum(bool(one.faded) for one in results) <= markets.most_errors(80)


def test_the_capped_reading_equals_plain_loops(monkeypatch):
    monkeypatch.setattr("rademacher._inference.dependence.Dependence.missed", lambda _, blocks: blocks * 0 + 2)
    series = markets.in_spells(12, 2)(generator(), 280, 1)[:, 0]
    result, z = audit(series), series / series.std(ddof=1)
    block = result.block
    windows = [z[max(start, 0) : start + block] for start in range(1 - block, 280)]
    capped = [(min(window.mean(), 6 / 280**0.5), len(window)) for window in windows]
    mean = sum(value * size for value, size in capped) / (280 * block)
    squares = sum(((value - mean) * size) ** 2 for value, size in capped) / block
    weights = np.clip(1 - abs(np.arange(280)[:, None] - np.arange(280)) / block, 0, None)
    variance = 1.75 * 3 * squares / (1 - weights.sum() / 280**2)
    assert result.table["t"].item() == pytest.approx(280 * mean / max(variance, 280) ** 0.5)


@pytest.mark.parametrize("control", ["fwer", "fdr"])
@pytest.mark.parametrize(("count", "deviation"), [(1, 0.001), (3, 0.001), (1, 0)])
def test_erratic_columns_leave_unrelated_strategies_their_standing(control, count, deviation):
    rng = generator()
    returns = 0.03 * (markets.normal(rng, 600, 40) + (np.arange(40) < 10) * 0.2)
    added = [markets.crashed_once(rng, 600, deviation=deviation) for _ in range(count)]
    before, after = (audit(each, control=control) for each in (returns, np.column_stack([returns, *added])))
    assert len(set(before.survivors) & set(after.survivors)) >= 0.8 * len(before.survivors) >= 7
    assert_names(note_of(after, "high_hurdle"), "'40'")


@pytest.mark.parametrize("leverage", [0.01, 1, 100])
def test_a_strategy_that_has_yet_to_crash_is_held_to_the_hurdle_of_one_that_has(leverage):
    rng = generator()
    seller, lucky = rng.normal(0.001, 0.0005, (2, 1000))
    returns = RETURNS.assign(lucky=leverage * lucky)
    assert audit(returns, levels=False).survivors[:2] == ("lucky", "a")
    result = audit(returns.assign(seller=seller - 1.0 * (np.arange(1000) == 500)), levels=False)
    assert (result.survivors[0], "lucky" in result.survivors) == ("a", False)
    assert_names(cautions(result)["high_hurdle"], "'seller'", "'lucky'")
    table = result.table
    assert ((table["sharpe"] > table["hurdle"]) == (table["lower"] > 0)).all()
    assert result.p_value == (1 + (result.draws >= result.score).sum()) / 200


def test_a_lone_excellent_strategy_is_not_taken_for_a_seller_of_options():
    returns = 0.03 * markets.in_spells(2.5)(generator(), 600, 5)
    assert "0" in audit(np.column_stack([returns, markets.crashed_once(generator(1), 600)])).survivors


@pytest.mark.parametrize(("sharpe", "n_alike", "is_guarded"), [(0.3, 6, True), (0.3, 40, False), (2, 40, True)])
def test_one_crash_speaks_for_a_few_ordinary_strategies_or_for_many_that_seldom_lose(
    sharpe, n_alike, is_guarded
):
    returns = markets.normal(generator(), 500, 6 + n_alike) + sharpe * (np.arange(6 + n_alike) <= n_alike)
    returns[250, 0] = -600 * sharpe
    assert len(audit(returns, levels=False).survivors) == (0 if is_guarded else n_alike)


def test_an_erratic_strategys_hurdle_does_not_turn_on_the_order_of_its_blocks():
    """Each order meets other resamples, as another start date would. With 500 of them the deviation is 0.13."""
    rng = generator()
    returns = markets.normal(rng, 200, 30)
    returns[:3, 0] = -20
    hurdles = [audit(returns[rng.permutation(200)], block=1).table["hurdle"].to_numpy() for _ in range(12)]
    assert np.std([np.log(each[0] / each[1]) for each in hurdles]) < 0.05


def test_a_mildly_erratic_strategy_is_not_blamed_for_anothers_hurdle():
    returns = pd.DataFrame(markets.normal(generator(), 200, 30)).rename(columns={0: "mild"})
    returns.loc[:2, "mild"] = -15
    result = audit(returns.assign(seller=markets.crashed_once(generator(), 200)), block=1)
    assert result.table.loc["mild", "hurdle"] > 1.05 * result.table.loc["1", "hurdle"]
    assert_names(note := note_of(result, "high_hurdle"), "'seller'")
    assert "mild" not in note.message


def test_a_crash_is_no_switch():
    rng = generator()
    calm, lucky = rng.normal(0.001, 0.001, (2, 1000))
    tables = (
        RETURNS.assign(lucky=lucky, seller=calm - crash * (np.arange(1000) == 500))
        for crash in np.linspace(0, 0.2, 21)
    )
    hurdles = np.array([audit(table, levels=False).table["hurdle"][["a", "lucky"]] for table in tables])
    assert hurdles[-1] / hurdles[0] == pytest.approx([1, 3], rel=0.25)
    assert abs(np.diff(np.log(hurdles), axis=0)).max() < 0.2


@pytest.mark.slow
@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared files")
def test_the_anomalies_keep_their_standing_beside_an_erratic_column():
    anomalies = rd.read_table(SHARED / "PredictorLSretWide.csv")
    added = anomalies.assign(seller=100 * markets.crashed_once(generator(), len(anomalies)))
    before, after = (set(audit(each, n_draws=999).survivors) for each in (anomalies, added))
    assert len(before & after) >= 0.9 * len(before) > 50


@pytest.mark.slow
def test_faint_drift_seldom_passes_for_an_edge_in_a_short_history():
    """With no allowance, 35 of 150 would."""
    results = markets.audits("2% of variance AR(1) at 0.95", 150, n=120, n_draws=119)
    assert sum(bool(one.survivors) for one in results) <= 18


@pytest.mark.parametrize(("width", "swing"), [(1, 0), (40, 0), (40, 0.08), (40, 0.3)])
def test_the_allowance_for_drift_equals_its_formula(width, swing, monkeypatch):
    monkeypatch.setattr("rademacher._inference.dependence.Dependence.missed", lambda _, blocks: blocks * 0.0)
    n, rng = 79, generator(2)  # under 80 periods, the blocks that are resampled hold one each
    returns = np.diff(markets.normal(rng, n + 1, width), axis=0) / 5 + markets.normal(rng, n, width)
    returns += swing * np.outer(np.cos(np.linspace(0, np.pi, n)), np.resize([1, -1], width))
    returns += 0.01 - returns.mean(axis=0)
    chosen = audit(returns).table
    t = np.array(
        [
            audit(one, block=block).table["t"].item()
            for one, block in zip(returns.T, chosen["block"], strict=True)
        ]
    )
    cosines = (fft.dct(returns, axis=0, norm="ortho")[1:9] * t / (0.01 * n**0.5)).clip(-2.5, 2.5)
    products, pairs = cosines @ cosines.T / width, np.triu_indices(8, 1)
    alike = (products[pairs] ** 2).sum() / np.outer(products.diagonal(), products.diagonal())[pairs].sum()
    expected = min(0.1 + 3 * max(products[0, 0] - 1, 0) / (1 + 20 * alike), 1) / (1 + (n / 300) ** 2)
    assert (t / chosen["t"].to_numpy()) ** 2 - 1 == pytest.approx(expected)


def test_the_allowance_is_no_part_of_the_estimates_of_luck():
    returns = np.diff(markets.normal(generator(), 344, 30), axis=0) + 0.001
    chosen, given = audit(returns), audit(returns, block=7)
    assert (chosen.table["t"].abs() < given.table["t"].abs()).all()
    assert chosen.noise_best == pytest.approx(given.noise_best, rel=0.002)


@pytest.mark.slow
def test_lower_limits_hold_for_the_periods_audited_and_not_for_the_long_run():
    long_run, in_period = markets.limits_held(60, 120, 0.3, n_draws=119)
    assert long_run < 0.7
    assert 60 * (1 - in_period) <= markets.most_errors(60)


def test_optimism_is_selection_bias_and_no_forecast():
    """A clear winner owes nothing to selection, though most of its score is already gone."""
    result = audit(markets.in_spells(8, 1)(generator(), 600, 20), periods_per_year=12, block=1)
    assert (result.optimism, "faded" in codes(result)) == (0, True)
    assert result.faded["0"] < result.score / 2
