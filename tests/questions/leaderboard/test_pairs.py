"""Every pair's test, the smallest gap that a table would show, and the diagram of both."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from paths import SAMPLES
from scipy import stats
from support import refused

import rademacher as rd
from rademacher._display.figures.critical_difference import joined


def test_independent_normal_scores_get_tukeys_limits_and_p_values():
    scores = np.random.default_rng(0).normal(size=(2000, 4)) + np.array([0.1, 0.09, 0.03, 0])
    pairs, tukey = rd.leaderboard(scores, n_draws=3999, rng=0).pairs, stats.tukey_hsd(*scores.T)
    a, b = (pairs[side].astype(int) for side in "ab")
    as_winner = stats.ttest_rel(scores[:, a[0]], scores[:, b[0]]).pvalue  # which would settle all its pairs
    expected = np.minimum(tukey.pvalue[a, b], np.where(a == a[0], as_winner, 1))
    np.testing.assert_allclose(pairs["p_value"], expected, atol=0.04)
    np.testing.assert_allclose(pairs["upper"], tukey.confidence_interval().high[a, b], atol=0.005)


def test_a_result_keeps_the_pairs_of_its_leaders_and_the_baseline():
    scores = np.random.default_rng(1).normal(size=(20, 300)) - 9 * (np.arange(300) == 7)
    result = rd.leaderboard(scores, baseline=7, n_draws=39, rng=0)
    pairs, means = result.pairs, result.table["score"]
    assert {*pairs["a"], *pairs["b"]} == {*means.nlargest(100).index, "7"}
    np.testing.assert_allclose(pairs["gap"], means[pairs["a"]].array - means[pairs["b"]].array)
    assert len(pairs) == 101 * 100 // 2
    assert result.detectable == pairs.set_index(["a", "b"])["detectable"][result.best, "7"]


def test_pairs_are_saved_and_checked(tmp_path):
    result = rd.leaderboard(np.random.default_rng(2).random((5, 3)), aggregate="rank", n_draws=39, rng=0)
    result.save(path := tmp_path / "board.json")
    pd.testing.assert_frame_equal(rd.load(path).pairs, result.pairs)
    assert rd.load(path).detectable == np.inf
    saved = json.loads(path.read_text())
    saved["pairs"][0]["b"] = "unknown"
    path.write_text(json.dumps(saved))
    with refused("bad_file"):
        rd.load(path)


def test_a_result_from_before_pairs_and_one_of_one_model_have_none():
    older = rd.load(SAMPLES / "leaderboard-format-1.json")
    for result in older, rd.leaderboard(np.arange(9) / 9, n_draws=39, rng=0):
        assert (len(result.pairs), result.detectable) == (0, None)


@pytest.mark.slow
def test_a_lead_of_the_detectable_size_wins_about_four_times_in_five():
    rng = np.random.default_rng(3)

    def board(lead):
        return rd.leaderboard(rng.normal(size=(100, 3)) + np.array([lead, 0, 0]), n_draws=127, rng=rng)

    gap = np.mean([board(0).detectable for _ in range(10)])
    assert np.mean([board(gap).winner == "0" for _ in range(80)]) == pytest.approx(0.8, abs=0.12)


def test_bars_are_the_longest_runs_with_no_pair_apart():
    rng = np.random.default_rng(4)
    for _ in range(50):
        apart = np.triu(rng.random((7, 7)) < 0.2, 1)
        runs = [(i, j) for i, j in combinations(range(7), 2) if not apart[i : j + 1, i : j + 1].any()]
        assert joined(apart) == [(i, j) for i, j in runs if not {(i - 1, j), (i, j + 1)} & set(runs)]


def test_the_diagram_joins_just_the_models_that_are_not_told_apart():
    scores = np.random.default_rng(5).normal(size=(40, 5)) + np.array([9, 9, 5, 0, 0])
    result = rd.leaderboard(scores, aggregate="rank", n_draws=199, rng=0)
    ax = result.plot(Figure().add_subplot(), figure="critical_difference")
    bars = [line.get_xdata() for line in ax.lines if line.get_gid() == "bar"]
    assert [set(result.table.index[result.table["score"].between(*bar)]) for bar in bars] == [{*"01"}, {*"34"}]
