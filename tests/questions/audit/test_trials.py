"""A table that holds only the best of a search."""

import markets
import numpy as np
import pytest
from scipy import stats
from support import answer, option, refused

import rademacher as rd
from rademacher._questions.audit import far_tail

DRAWS = {"n_draws": 199, "rng": 0}


def symmetric(t, n=1000):
    """One strategy for each t, with no skew in its periods or its blocks."""
    half = markets.normal(np.random.default_rng(0), n // 2, len(t))
    return np.vstack([half, -half]) / half.std(axis=0) + np.divide(t, n**0.5)


@pytest.mark.parametrize("trials", [40.5, 1000, 1e9])
def test_a_lone_strategy_gets_sidaks_p_value(trials):
    result = rd.audit(symmetric([3.5]), trials=trials, block=1, **DRAWS)
    assert result.p_value == pytest.approx(1 - (1 - result.table["p_raw"].item()) ** trials, rel=0.02)
    assert result.hurdle == pytest.approx(stats.t.ppf(0.95 ** (1 / trials), 999) / 1000**0.5, rel=0.002)
    assert result.hurdle == pytest.approx(np.sort(result.draws)[-10])


def test_the_false_discovery_rate_counts_the_missing_as_failures():
    result = rd.audit(symmetric([5, 4, 3.8, 3]), trials=1000, control="fdr", block=1, n_draws=9999, rng=0)
    expected = stats.false_discovery_control(np.r_[result.table["p_raw"], np.ones(996)])[:4]
    assert result.table["p_adjusted"].tolist() == pytest.approx(expected, rel=0.35)
    assert result.survivors == ("0", "1", "2")


def test_fewer_trials_than_the_table_shows_take_nothing_off():
    returns = symmetric([2.5, *np.zeros(29)])
    plain, few = (rd.audit(returns, trials=trials, **DRAWS) for trials in (None, 1))
    assert few.table.equals(plain.table)


def test_every_figure_allows_for_the_search(tmp_path):
    kept, _ = markets.best_of(markets.normal, np.random.default_rng(0), 400)
    plain, result = (rd.audit(kept, trials=trials, compare=True, **DRAWS) for trials in (None, 1000))
    assert (len(plain.survivors) > 3, result.survivors, result.optimism) == (True, (), None)
    assert (result.table["lower"] < 0).all()
    assert result.noise_best == pytest.approx(3.24 / 400**0.5, rel=0.1)  # the mean best of 1,000 normal values
    assert result.compare.deflated_sharpe < 0.95 < plain.compare.deflated_sharpe
    assert result.compare.anti_serum.union > plain.compare.anti_serum.union
    result.save(tmp_path / "audit.json")
    assert rd.load(tmp_path / "audit.json").trials == result.effective_trials == 1000
    np.savetxt(tmp_path / "kept.csv", kept, delimiter=",")
    assert answer("audit", tmp_path / "kept.csv", "--trials", 999.5)["survivors"] == []


def test_related_tries_count_for_more():
    """The best of 1,000 with a correlation of 0.7 has the median of 17 independent ones, and a longer tail."""
    rng = np.random.default_rng(0)
    best = 0.7**0.5 * rng.normal(size=10**5) + 0.3**0.5 * stats.norm.ppf(rng.random(10**5) ** (1 / 1000))
    trials = np.log(0.5) / stats.norm.logcdf(np.median(best))
    common, own = np.split(symmetric(np.zeros(11)), [1], axis=1)
    hurdle = rd.audit(0.7**0.5 * common + 0.3**0.5 * own, trials=trials, block=1, **DRAWS).hurdle
    assert np.mean(best > hurdle * 1000**0.5) == pytest.approx(0.05, abs=0.01)


def test_skew_is_taken_out_as_it_was_put_in():
    normal, skew = np.linspace(-3, 8, 12), np.c_[[0, 0.1, 2]]
    assert far_tail.unskewed(far_tail.skewed(normal, skew), skew) == pytest.approx(np.tile(normal, (3, 1)))


@pytest.mark.parametrize("trials", [0.5, np.inf, True, "many"])
def test_a_count_that_is_none_is_refused(trials):
    with refused("bad_option", option("trials")):
        rd.audit(symmetric([1]), trials=trials)


@pytest.mark.slow
def test_the_luckiest_of_skewed_strategies_seldom_survive_and_a_strong_one_does():
    rng, n_false, n_found = np.random.default_rng(0), 0, 0
    for run in range(40):
        kept, other = markets.best_of(markets.negative_lognormal, rng, 250)
        n_false += bool(rd.audit(kept, trials=1000, n_draws=39, rng=rng).survivors)
        if run < 5:
            n_found += "0" in rd.audit(np.c_[other + 1, kept], trials=1000, n_draws=39, rng=rng).survivors
    assert (n_false <= 2, n_found >= 4) == (True, True)
