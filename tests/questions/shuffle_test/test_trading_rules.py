"""Functions that take `y` for returns and trade on it."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from support import assert_names, cautions, codes, note_of

import rademacher as rd

N = 1200
QUICK = {"n_draws": 99, "rng": 0}
X = np.random.default_rng(9).normal(size=(N, 2))
WIDE = np.random.default_rng(1).normal(size=(500, N))
DATED = pd.DataFrame(X, pd.bdate_range("2015", periods=N))


def returns(seed=0, persistence=0.0, drift=0.0003):
    return drift + lfilter([1], [1, -persistence], np.random.default_rng(seed).normal(0, 0.01, N))


def trend_search(lag, *, periods=252, long_only=False, windows=(2, 5, 20)):
    """With a lag of 0, each position has seen the return that it is paid."""

    def search(X, y):
        y = np.asarray(y)
        prices, found = np.cumprod(1 + y), []
        for window in windows:
            above = prices > np.convolve(prices, np.ones(window) / window)[:N]
            gains = (np.roll(above if long_only else 2 * above - 1, lag) * y)[window:]
            found.append(gains.mean() / gains.std() * np.sqrt(periods))
        return max(found)

    return search


@pytest.mark.parametrize("features", [X, DATED])
@pytest.mark.parametrize("persistence", [-0.2, 0, 0.2])
@pytest.mark.parametrize("rule", [{}, {"periods": 1}, {"long_only": True}, {"windows": [20]}])
def test_a_rule_that_uses_todays_return_is_looking_ahead(features, persistence, rule):
    result = rd.shuffle_test(trend_search(0, **rule), features, returns(0, persistence), n_draws=39, rng=0)
    assert (result.significant, result.withheld, list(cautions(result))) == (False, True, ["look_ahead"])
    assert "worse_than_noise" not in codes(result)


def test_lagging_the_signal_ends_it_and_a_saved_result_keeps_the_reason(tmp_path):
    rd.shuffle_test(trend_search(0), X, returns(), **QUICK).save(tmp_path / "result.json")
    assert list(cautions(rd.load(tmp_path / "result.json"))) == ["look_ahead"]
    for drift in (0.0003, 0.005):
        assert "look_ahead" not in codes(rd.shuffle_test(trend_search(1), X, returns(drift=drift), **QUICK))


@pytest.mark.parametrize(
    "score",
    [
        lambda X, y: 100 * np.mean((X[:, 0] > 0) == (y > 0)),
        lambda X, y: np.mean(abs(y - X[:, 0] / 100)),
        lambda X, y: 1 / np.std(y - X[:, 0] / 100),
        lambda X, y: 1 / (1 + np.std(y - X[:, 0] / 100)),
        lambda X, y: abs(WIDE @ y).max() / y.std(),
    ],
)
def test_other_scores_that_are_high_on_noise_are_left_alone(score):
    assert not {"look_ahead", "own_past"} & {*codes(rd.shuffle_test(score, X, returns(), **QUICK))}


@pytest.mark.parametrize(("features", "noise"), [(DATED, None), (X, "shift"), (X, "blocks")])
def test_noise_that_keeps_the_edge_of_rebuilt_prices_gives_no_verdict(features, noise):
    result = rd.shuffle_test(trend_search(1), features, returns(0, 0.2), noise=noise, **QUICK)
    assert (result.withheld, list(cautions(result))) == (True, ["own_past"])
    assert "market_test" in result.verdict


def test_rebuilt_prices_are_pointed_to_the_market_test_and_not_to_shifts():
    y = returns(0, 0.2)
    result = rd.shuffle_test(trend_search(1), X, y, **QUICK)
    assert (result.significant, "market_test" in result.verdict) == (True, True)
    assert [note.code for note in result.notes if note.option == "noise"] == []
    prices = pd.Series(np.cumprod(np.r_[1, 1 + y]), pd.bdate_range("2015", periods=N + 1))
    assert rd.market_test(
        lambda prices: trend_search(1)(X, prices.pct_change()[1:]), prices, **QUICK
    ).significant
    in_spells = y * np.exp(np.sin(np.arange(N) / 30))
    assert rd.shuffle_test(trend_search(1), X, in_spells, **QUICK).withheld


def test_a_rule_that_also_reads_the_features_is_told_of_the_market_test():
    result = rd.shuffle_test(
        lambda X, y: trend_search(1)(X, y) + X[:, 0] @ y / 100, X, returns(0, 0.2), **QUICK
    )
    assert_names(note_of(result, "autocorrelated_target"), "market_test")


def test_a_function_of_the_features_is_still_shifted():
    def forecast(X, y):
        return np.corrcoef(X[0], y)[0, 1]

    y = returns(0, 0.2) + DATED[0] / 500
    assert rd.shuffle_test(forecast, DATED, y, **QUICK).significant
    assert rd.shuffle_test(lambda _, y: forecast(DATED, y), DATED, y, **QUICK).significant
