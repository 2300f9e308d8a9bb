"""The audit's arithmetic against plain loops, published figures and arch, and its promises by simulation."""

import itertools
import math

import joblib
import markets
import numpy as np
import pandas as pd
import pytest
from arch.bootstrap import SPA
from scipy import stats
from support import assert_names, cautions, refused

import rademacher as rd
from rademacher._inference import resamples
from rademacher._inference.statistics.sharpe_ratio import lower_limits
from rademacher._inference.studentised import normal_scores, t_values


def noise(seed, n=500, width=8):
    return np.random.default_rng(seed).normal(0, 0.01, (n, width))


def block_t(blocks, centre=0.0):
    """A mean over its standard error, where blocks are independent."""
    rows = np.concatenate(blocks)
    return (rows.mean() - centre) * len(rows) / math.hypot(*((block - rows.mean()).sum() for block in blocks))


def overlapping_t(series, block):
    """And its degrees of freedom, from the matrix of Bartlett's weights."""
    rows = np.flatnonzero(~np.isnan(series))
    n, centred = len(rows), series[rows] - series[rows].mean()
    weights = np.clip(1 - abs(rows[:, None] - rows) / block, 0, None)
    unbroken = np.clip(1 - abs(np.arange(n)[:, None] - np.arange(n)) / block, 0, None)
    variance = centred @ weights @ centred / (n - unbroken.sum() / n) / n
    return series[rows].mean() / variance**0.5, n / (unbroken[n // 2] ** 2).sum() - 1


def wallace(t, freedom):
    return np.sign(t) * np.sqrt((freedom - 0.5) * np.log(1 + t**2 / freedom))


def test_the_common_scale_is_close_to_students_own():
    t, freedom = np.meshgrid([-3, 0, 1, 2, 4, 6], [9, 20, 150])
    assert normal_scores(t, freedom) == pytest.approx(stats.norm.isf(stats.t.sf(t, freedom)), rel=0.005)
    assert t_values(normal_scores(t, freedom), freedom) == pytest.approx(t)


@pytest.mark.parametrize(("n", "ragged"), [(120, False), (127, False), (127, True)])
def test_p_values_equal_a_step_down_written_as_loops(n, ragged):
    returns = noise(n, n, 6) + np.linspace(0, 0.003, 6)
    if ragged:
        returns[:30, 1] = returns[50:57, 4] = np.nan
    result = rd.audit(returns, block=4, n_draws=150, rng=7)

    cut = np.split(returns, [at * n // (n // 4) for at in range(1, n // 4)])
    blocks = [[block[~np.isnan(block[:, j]), j] for block in cut] for j in range(6)]
    t, freedom = np.transpose([overlapping_t(series, 4) for series in returns.T])
    noise_t = np.array(
        [
            [block_t([own[at] for at in picks], np.concatenate(own).mean()) for own in blocks]
            for counts in resamples.counts(7, 0, 150, len(cut))
            for picks in [np.repeat(np.arange(len(cut)), counts.astype(int))]
        ]
    )
    n_held = np.array([sum(len(block) > 0 for block in own) for own in blocks])
    z, noise_z = wallace(t, freedom), wallace(noise_t * (1 - 1 / n_held) ** 0.5, n_held - 1)
    left, expected, so_far = list(np.argsort(-z)), np.empty(6), 0
    while left:
        so_far = max(so_far, (1 + (noise_z[:, left].max(axis=1) >= z[left[0]]).sum()) / 151)
        expected[left.pop(0)] = so_far
    sharpe, table = np.nanmean(returns, axis=0) / np.nanstd(returns, axis=0, ddof=1), result.table
    assert table["p_adjusted"].tolist() == pytest.approx(expected)
    assert table["sharpe"].tolist() == pytest.approx(sharpe)
    assert table["t"].tolist() == pytest.approx(t)
    assert table["p_raw"].tolist() == pytest.approx(stats.t.sf(t, freedom))
    largest, best = noise_z.max(axis=1), z.argmax()
    assert wallace(table["hurdle"].to_numpy() * t / sharpe, freedom) == pytest.approx(np.sort(largest)[-7])
    assert wallace(result.draws * (t / sharpe)[best], freedom[best]) == pytest.approx(largest)


@pytest.mark.parametrize("seed", range(12))
def test_the_figures_agree_with_each_other(seed):
    rng = np.random.default_rng(seed)
    kind = list(markets.RETURNS.values())[seed]
    returns = kind(rng, 600, 300 if seed == 0 else 12)
    result = rd.audit(
        markets.with_sharpe(returns, rng.uniform(-0.05, 0.17, returns.shape[1])), n_draws=199, rng=seed
    )
    table = result.table.dropna()
    survives = table.index.isin(result.survivors)
    assert (survives == (table["p_adjusted"] <= 0.05)).all()
    assert survives[table["sharpe"] > table["hurdle"]].all()
    assert ((table["sharpe"] > table["hurdle"]) == (table["lower"] > 0)).all()
    assert (np.isfinite(table["lower"]) & (table["lower"] < table["sharpe"])).all()
    assert (result.score > result.hurdle) == bool(result.survivors) == (result.p_value <= 0.05)
    assert result.p_value == table["p_adjusted"].min() == (1 + (result.draws >= result.score).sum()) / 200


def test_a_lower_limit_is_where_the_test_of_that_value_just_rejects():
    variance = np.array([[1e-3, 4e-4, 9e-4], [1e-3, -8e-4, 2e-3]])
    limits = lower_limits(np.full(2, 0.4), variance, np.full(2, 3.0), np.array([5.0, 50.0]))
    for (a, b, c), limit, most in zip(variance, limits, (5, 50), strict=True):
        error = np.polynomial.Polynomial([a, b, c])
        assert 0.4 - limit == pytest.approx(np.interp(limit, (0, 0.1), (3, most)) * error(limit) ** 0.5)


def test_one_normal_strategy_gets_the_t_test():
    returns = noise(3, 2000, 1)[:, 0] + 0.0001
    result = rd.audit(returns, block=1, metric="mean", n_draws=4999, rng=0)
    exact = stats.ttest_1samp(returns, 0, alternative="greater")
    assert result.table[["t", "p_raw"]].iloc[0].tolist() == pytest.approx([exact.statistic, exact.pvalue])
    assert result.p_value == pytest.approx(exact.pvalue, abs=0.015)
    assert result.table["lower"].item() == pytest.approx(exact.confidence_interval().low, abs=2e-5)


def test_noise_best_is_the_rademacher_complexity_of_the_standardised_returns():
    returns = noise(0, 400, 40)
    expected = rd.complexity(stats.zscore(returns, ddof=1), n_draws=20_000, rng=1).value
    assert rd.audit(returns, block=1, rng=0).noise_best == pytest.approx(expected, rel=0.02)
    assert rd.audit(returns, rng=0, periods_per_year=100).noise_best == pytest.approx(10 * expected, rel=0.04)


@pytest.mark.parametrize(("width", "block"), [(1, 5), (10, 5), (200, 5), (200, 50)])
def test_effective_trials_counts_independent_strategies(width, block):
    returns = np.tile(noise(width, 1000, width), 3) + noise(0, 1000, 3 * width) / 1000
    assert rd.audit(returns, block=block, rng=0).effective_trials == pytest.approx(width, rel=0.2)


@pytest.mark.slow
def test_false_discoveries_are_rare():
    """benchmarks/selection_errors.py is the long version.

    Over all 2,700 runs, a rate of 5% fails under once in 1,000, and a rate of 10% passes under once in 10¹⁰.
    One law at 6% gives over 18 in its 150 runs about once in 600.
    """
    n_runs, n_false = 150, {}
    for seed, kind in enumerate(markets.RETURNS):
        results = markets.audits(kind, n_runs, n_draws=119, seed=seed)
        n_false[kind] = sum(bool(result.survivors) for result in results)
    assert sum(n_false.values()) <= markets.most_errors(n_runs * len(n_false)), n_false
    assert max(n_false.values()) <= 18, n_false


@pytest.mark.slow
def test_a_real_strategy_is_found_and_limits_hold():
    sharpe = np.eye(50)[0] * 2 / 252**0.5
    assert sum("0" in one.survivors for one in markets.audits("normal", 150, sharpe=sharpe, n_draws=119)) >= 105
    results = markets.audits("negative lognormal", 150, width=20, sharpe=0.3, n_draws=119)
    assert sum((one.table["lower"] > 0.3).any() for one in results) <= 14


def test_a_dependent_strategy_gets_a_longer_block_and_the_others_keep_theirs():
    rng = np.random.default_rng(0)
    returns = markets.normal(rng, 1000, 100)
    before = rd.audit(returns, n_draws=19).table
    returns[:, 0] = markets.autoregressive(0.6)(rng, 1000, 1)[:, 0]
    after = rd.audit(returns, n_draws=19).table
    assert (before["block"].median(), after["block"].iloc[0] >= 25) == (10, True)
    assert after["t"][1:].tolist() == pytest.approx(before["t"][1:], rel=0.001)
    assert "short_block" in [note.code for note in rd.audit(returns, block=2, n_draws=19).notes]
    short = rd.audit(markets.autoregressive(0.95)(rng, 1000, 5) + 2, n_draws=99, levels=False, block=20, rng=0)
    assert_names(cautions(short)["short_block"], 20)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [markets.autoregressive(0.1), markets.faint_drift(0.02, 0.95)])
def test_no_amount_of_dependence_is_a_switch(kind):
    rng = np.random.default_rng(0)
    plain, dependent = stats.zscore(markets.normal(rng, 1000, 30)), stats.zscore(kind(rng, 1000, 30))
    tables = (np.cos(angle) * plain + np.sin(angle) * dependent for angle in np.linspace(0, np.pi / 2, 60))
    typical_t = [rd.audit(table + 0.1, n_draws=19).table["t"].median() for table in tables]
    assert typical_t[-1] < 0.92 * typical_t[0]
    assert abs(np.diff(np.log(typical_t))).max() < 0.03


@pytest.mark.parametrize("odd", ["short", "smoothed"])
def test_odd_histories_do_not_raise_the_hurdle_for_the_rest(odd):
    rng = np.random.default_rng(0)
    returns = markets.normal(rng, 1000, 50)
    usual = rd.audit(returns, rng=0).table["hurdle"][10:]
    returns[:, :10] = markets.overlapping(rng, 1000, 10) if odd == "smoothed" else returns[:, :10]
    returns[: 960 * (odd == "short"), :10] = np.nan
    assert (rd.audit(returns, rng=0).table["hurdle"][10:] / usual).median() == pytest.approx(1, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_false_discovery_rate_is_benjamini_and_hochbergs_for_normal_returns(seed):
    returns = noise(seed, 2000, 200) + np.where(np.arange(200) < 40, 0.0007, 0)
    result = rd.audit(returns, control="fdr", rng=0)
    table, survives = result.table, result.table.index.isin(result.survivors)
    ratio = table["p_adjusted"] / stats.false_discovery_control(table["p_raw"])
    assert ratio.min() > 0.999
    assert ratio[table["p_raw"] > 1e-3].max() < 1.15
    assert len(result.survivors) > len(rd.audit(returns, rng=0).survivors) + 5
    for agrees in (table["p_adjusted"] <= 0.05, table["sharpe"] >= table["hurdle"], table["lower"] > 0):
        assert (agrees == survives).all()


def test_the_false_discovery_rate_resolves_one_winner_among_more_strategies_than_draws():
    returns = noise(0, 300, 2000) + np.eye(2000)[7] * 0.004
    assert rd.audit(returns, control="fdr", n_draws=199, rng=0).survivors == ("7",)


@pytest.mark.slow
def test_the_false_discovery_rate_holds():
    """The mean share has a standard error near 0.4 points. Without the resamples, skew takes it past 10%."""
    shares = [markets.false_share(kind, 80, n=250, n_draws=119)[0] for kind in markets.FOR_FDR]
    assert np.mean(shares) <= 0.055


@pytest.mark.slow
def test_optimism_is_most_of_the_winners_bias_and_nothing_for_a_clear_winner():
    equals = list(markets.audits("normal", 150, n=500, n_draws=119))
    assert 2 / 3 <= sum(one.optimism for one in equals) / sum(one.score for one in equals) <= 1
    assert rd.audit(noise(0) + np.eye(8)[0] * 0.005, rng=0).optimism == 0
    assert rd.audit(noise(0, width=1), rng=0).optimism == 0


def test_optimism_of_a_tie_between_two_follows_the_closed_form():
    returns = stats.zscore(noise(0, 2000, 2))
    result = rd.audit(returns, block=1, n_draws=9999, rng=0)
    spread = (2 - 2 * np.corrcoef(returns.T)[0, 1]) ** 0.5
    assert result.optimism * 2000**0.5 == pytest.approx(spread * stats.norm.pdf(0), rel=0.04)


@pytest.mark.parametrize("copies", [1, 4, 200])
def test_survivors_are_grouped_into_their_ideas(copies):
    returns = np.repeat(noise(0, 300, 3), copies, axis=1) + noise(1, 300, 3 * copies) / 3 + 0.005
    result = rd.audit(returns, n_draws=99, rng=0)
    found = sorted(sorted(map(int, idea)) for idea in result.ideas)
    assert found == np.arange(3 * copies).reshape(3, -1).tolist()
    assert result.ideas[0][0] == result.best
    assert (
        ("3 distinct ideas" in result.verdict)
        == ("3 distinct ideas. Each" in result.to_text(verbose=True))
        == (copies > 1)
    )


def test_copies_with_other_starts_are_one_idea():
    returns = np.tile(noise(0, 1000, 1) + 0.01, 9)
    returns[np.arange(1000)[:, None] < 100 * np.arange(9)] = np.nan
    assert list(map(len, rd.audit(returns, n_draws=99, rng=0).ideas)) == [9]


def test_limits_that_rest_on_a_drifting_volatility_get_a_note():
    for kind, noted in ((markets.stochastic_volatility, True), (markets.normal, False)):
        result = rd.audit(kind(np.random.default_rng(0), 1000, 10) + 0.3, n_draws=99, rng=0)
        assert ("uncertain_volatility" in [note.code for note in result.notes]) == noted


def test_the_hedge_tests_the_regression_intercept():
    rng = np.random.default_rng(1)
    market, cash = rng.normal(0.03, 0.04, 400), rng.uniform(0, 0.002, 400)
    returns = cash[:, None] + np.outer(market - cash, [1.5, 0.2]) + noise(2, 400, 2) + [0, 0.004]
    returns[:100, 1] = np.nan
    result = rd.audit(returns, benchmark=market, risk_free=cash, hedge=True, metric="mean", block=1, rng=0)
    fits = [stats.linregress((market - cash)[s:], (returns[:, j] - cash)[s:]) for j, s in enumerate((0, 100))]
    assert result.table["mean"].tolist() == pytest.approx([fit.intercept for fit in fits])
    errors = np.array([fit.intercept_stderr for fit in fits])
    assert result.table["hurdle"].tolist() == pytest.approx(1.96 * errors, rel=0.12)
    assert result.survivors == ("1",)


def test_the_published_deflated_sharpe_ratios():
    given = {"n": 1250, "variance": 0.5 / 250, "skew": -3, "kurtosis": 10}
    found = [rd.theory.deflated_sharpe(2.5 / 250**0.5, n_trials=count, **given) for count in (100, 46)]
    assert found == pytest.approx([0.9004, 0.9505], abs=5e-5)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "block"), [(0, 1), (1, 6), (2, 20)])
def test_spa_agrees_with_arch(seed, block):
    returns = markets.autoregressive(0.2)(np.random.default_rng(seed), 240, 12) + np.linspace(-0.4, 0.08, 12)
    peer = SPA(np.zeros(240), -returns, block_size=block, reps=3000, seed=seed)
    peer.compute()
    expected = peer.pvalues["consistent"]
    found = rd.audit(returns, block=block, compare=True, n_draws=5999, rng=seed).compare.spa_p_value
    assert found == pytest.approx(expected, abs=3 * (expected * (1 - expected) / 2000) ** 0.5 + 1e-3)


def test_the_other_methods_against_their_definitions():
    returns = noise(5, 20, 6)
    result = rd.audit(returns, compare=True, periods_per_year=4, rng=0)
    others, slices, below = result.compare, returns.reshape(10, 2, 6), []

    def sharpe(rows):
        return rows.mean(axis=0) / rows.std(axis=0, ddof=1)

    for half in itertools.combinations(range(10), 5):
        winner = sharpe(np.vstack(slices[list(half)])).argmax()
        below.append(stats.rankdata(sharpe(np.vstack(np.delete(slices, half, axis=0))))[winner] / 7 < 0.5)
    assert (others.overfitting, others.n_splits) == (pytest.approx(np.mean(below)), 252)

    ratios, top = sharpe(returns), returns[:, sharpe(returns).argmax()]
    shape = {"skew": stats.skew(top), "kurtosis": stats.kurtosis(top, fisher=False)}
    expected = rd.theory.deflated_sharpe(ratios.max(), n=20, n_trials=6, variance=ratios.var(ddof=1), **shape)
    assert others.deflated_sharpe == pytest.approx(expected)
    haircut = 3 * (2 * math.log(40) / 20) ** 0.5 + (2 * math.log(240) / 20) ** 0.5
    assert others.anti_serum.lower == pytest.approx(2 * (ratios.max() - haircut) - 2 * result.noise_best)


def test_workers_and_longer_runs_see_the_same_draws():
    returns = noise(0, 200, 300)
    whole = rd.audit(returns, n_draws=400, rng=1)
    assert rd.audit(returns, n_draws=400, rng=1, n_jobs=2).to_dict() == whole.to_dict()
    with joblib.parallel_config(backend="loky"):
        assert rd.audit(returns, n_draws=400, rng=1, n_jobs=2).to_dict() == whole.to_dict()
    assert rd.audit(np.asfortranarray(returns), n_draws=400, rng=1).to_dict() == whole.to_dict()
    assert np.array_equal(rd.audit(returns, n_draws=150, rng=1).draws, whole.draws[:150])


def test_a_checkpoint_keeps_its_control(tmp_path):
    returns, path = noise(0, 100, 300), tmp_path / "run.db"
    rd.audit(returns, control="fdr", n_draws=200, checkpoint=path, rng=0)
    kept = rd.audit(returns, control="fdr", n_draws=300, checkpoint=path)
    assert kept.to_dict() == rd.audit(returns, control="fdr", n_draws=300, rng=0).to_dict()
    with refused("bad_checkpoint", "control"):
        rd.audit(returns, checkpoint=path)


def test_a_checkpoint_extends_and_shortens_a_run(tmp_path):
    returns, path, done = noise(0, 100), tmp_path / "run.db", []
    seed = rd.audit(returns, n_draws=200, checkpoint=path, compare=True).seed
    for n_draws in (300, 150, 400):
        kept = rd.audit(returns, n_draws=n_draws, checkpoint=path, compare=True)
        assert kept.to_dict() == rd.audit(returns, n_draws=n_draws, rng=seed, compare=True).to_dict()
    rd.audit(returns, n_draws=400, checkpoint=path, progress=lambda *counts: done.append(counts))
    assert not done
    with refused("bad_checkpoint", "data"):
        rd.audit(returns, benchmark=0.001, checkpoint=path)


@pytest.mark.parametrize("options", [{}, {"control": "fdr", "factors": ["0", "1"], "benchmark": "2"}])
def test_a_result_survives_saving(tmp_path, options):
    result = rd.audit(pd.DataFrame(noise(0) + 0.002).assign(flat=0.0), compare=True, n_draws=99, **options)
    result.save(tmp_path / "audit.json")
    assert str(rd.load(tmp_path / "audit.json")) == str(result)


def test_a_result_names_its_benchmark_keeps_reading_notes_and_owns_up_to_a_close_call(tmp_path):
    returns = pd.DataFrame(np.random.default_rng(0).normal(0, 0.01, (400, 2)), columns=["fund", "index"])
    gap = returns["fund"] - returns["index"]
    returns["fund"] += 1.645 * gap.std() / 20 - gap.mean()
    (path := tmp_path / "returns.csv").write_text("Daily returns\n\n" + returns.to_csv(index=False))
    result = rd.audit(rd.read_table(path, columns=["fund", "index"]), benchmark="index", n_draws=199, rng=0)
    assert_names(result.verdict, "'index'")
    assert {"rows_above", "close_call"} <= {note.code for note in result.notes}
