"""The leaderboard on scores that hardly vary, are skewed or diverged, and on columns that are no scores."""

import runpy

import markets
import numpy as np
import pandas as pd
import pytest
from paths import ROOT
from support import apart_from_options, assert_names, codes, refused

import rademacher as rd
from rademacher._inference.differences import differences

from .test_statistics import RIGHT

LIMITS = ["score", "lower", "upper"]


@pytest.mark.parametrize(("low", "high"), [(0, 100), (-1, 1), (0.1, 0.3), (1, 2)])
@pytest.mark.parametrize("groups", [None, np.arange(500) // 5])
def test_any_two_values_are_zero_and_one_rescaled_but_not_certified(low, high, groups):
    right = np.random.default_rng(0).random((500, 20)) < 0.99
    plain = rd.leaderboard(right, groups=groups, n_draws=199, rng=0)
    result = rd.leaderboard(np.where(right, high, low), groups=groups, n_draws=199, rng=0)
    assert result.table[LIMITS].to_numpy() == pytest.approx(low + (high - low) * plain.table[LIMITS].to_numpy())
    assert (result.tied, result.optimism) == (plain.tied, pytest.approx((high - low) * plain.optimism))
    assert codes(result) == ["two_values"]
    assert "certified_lower" not in result.table


def test_unlucky_models_are_not_singled_out_for_an_interval():
    scores, _, _ = markets.partial_credit(50, 0.012)(np.random.default_rng(0), 500)
    assert (scores < 1).sum(axis=0).max() >= 10
    result = rd.leaderboard(scores, rng=0)
    assert np.isinf(result.table[["lower", "upper"]]).all(axis=None)
    assert codes(result) == ["no_interval"]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_model_that_met_none_of_the_rare_failures_allows_for_them(sign):
    rng = np.random.default_rng(0)
    scores = (rng.random((200, 10)) < np.r_[1, np.full(9, 0.98)]) + rng.normal(0, 0.02, (200, 10))
    result = rd.leaderboard(sign * scores, n_draws=199, rng=0)
    assert result.table["lower"].iloc[0] < sign * 0.98 < result.table["upper"].iloc[0]
    assert "rare_scores" in codes(result)


def test_a_grouped_certificate_says_that_it_takes_the_sizes_as_fixed():
    board = rd.leaderboard(RIGHT, groups=np.arange(400) // 4, n_draws=39)
    assert "just these sizes" in " ".join(board.to_text(verbose=True).split())
    for size in (1, 4):
        result = rd.leaderboard(RIGHT, groups=np.arange(400) // size, n_draws=39)
        assert_names(result.assumptions[-1], "sizes", "fixed")
    assert "sizes" not in str(rd.leaderboard(RIGHT, n_draws=39))


@pytest.mark.slow
def test_a_steady_best_model_stays_tied_on_few_items():
    assert (
        markets.board_coverage("1 very steady and 19 with lognormal losses", 200, n=100, n_draws=119)[0] >= 0.93
    )


def test_skewed_rivals_still_beat_a_worse_model_and_a_near_thing_is_noted():
    scores, _, _ = markets.steady(20, markets.negative_lognormal)(np.random.default_rng(0), 500)
    near, far = (rd.leaderboard(scores - gap * np.eye(20)[0], n_draws=199, rng=0) for gap in (0.12, 5))
    assert "0" not in near.tied + far.tied
    assert "skewed_rivals" in codes(near)
    assert all("'0'" not in note.message for note in far.notes if note.code == "skewed_rivals")


def test_a_steady_model_narrowly_beaten_by_a_noisy_one_is_noted():
    noise = np.random.default_rng(0).normal(size=(100, 2))
    result = rd.leaderboard((noise - noise.mean(axis=0)) * [0.1, 1] + [0, 0.3], n_draws=199, rng=0)
    assert (result.tied, codes(result)) == (("1",), ["skewed_rivals"])


@pytest.mark.parametrize("size", [3e5, 1e8, 1e30])
@pytest.mark.parametrize("n_diverged", [1, 12])
def test_diverged_models_leave_the_others_alone(size, n_diverged):
    rng = np.random.default_rng(0)
    losses = 2 + rng.normal(0, 0.5, (500, 1)) + rng.normal(0, 0.1, (500, 9))
    diverged = rng.lognormal(size=(500, n_diverged))

    def board(size):
        return rd.leaderboard(np.hstack([size * diverged, losses]), higher_is_better=False, n_draws=199, rng=0)

    mild, wild = board(1e3), board(size)
    assert wild.table["p_value"].tolist() == pytest.approx(mild.table["p_value"], abs=0.011)
    assert wild.optimism == pytest.approx(mild.optimism)
    assert wild.table[LIMITS][-9:].to_numpy() == pytest.approx(mild.table[LIMITS][-9:].to_numpy())
    losses[:, 0] -= 0.5
    assert board(size).tied == (str(n_diverged),)


@pytest.mark.parametrize("size", [1e3, 1e12, 1e300])
def test_a_model_that_diverged_leaves_the_others_claims_alone(size):
    losses = np.random.default_rng(0).normal([1, 1.5, 2, 2], 0.3, (500, 4))
    losses[:, 3] = size
    assert rd.leaderboard(losses, higher_is_better=False, n_draws=199, rng=0).winner == "0"
    losses[:, 3] = np.r_[size, losses[1:, 2]]
    assert set(rd.leaderboard(losses, higher_is_better=False, n_draws=199, rng=0).tied) <= {"0", "3"}


def test_every_pair_keeps_its_digits_among_clusters_of_any_size():
    rng = np.random.default_rng(0)
    clusters = [
        size * rng.lognormal(size=50) + size * 1e-6 * rng.lognormal(size=(3, 50)) for size in (1e60, 1, 1e8)
    ]
    totals = np.vstack([*clusters, clusters[1][:1]])
    found = differences(totals, with_skews=True)
    gaps = totals - totals[:, None]
    norms = np.linalg.norm(gaps, axis=2)
    np.testing.assert_allclose(found.norms, norms, rtol=1e-8)
    shares = gaps / np.where(norms > 0, norms, 1)[..., None]
    np.testing.assert_allclose(found.skews, (shares**3).sum(axis=2), atol=1e-6)


def test_a_series_of_groups_goes_by_its_index():
    plain, topics = RIGHT.reset_index(drop=True), pd.Series(np.arange(400) // 10)
    shuffled = topics.sample(frac=1, random_state=0)
    expected = apart_from_options(rd.leaderboard(plain, groups=topics.to_numpy(), n_draws=39, rng=0))
    for scores, groups in [
        (plain, shuffled),
        (RIGHT.reset_index(), shuffled),
        (RIGHT, topics),
        (plain, topics.set_axis(RIGHT.index)),
        (plain.set_axis(np.arange(1, 401)), topics),
    ]:
        assert apart_from_options(rd.leaderboard(scores, groups=groups, n_draws=39, rng=0)) == expected
    for scores, index in [(plain, np.arange(400) + 1), (plain, np.arange(400) // 2), (RIGHT, shuffled.index)]:
        with refused("mismatch", "groups", "index"):
            rd.leaderboard(scores, groups=topics.set_axis(index))


@pytest.mark.parametrize("name", ["question_id", "id", "taskId", "index", "Unnamed: 0"])
def test_a_column_of_ids_is_no_model(read, name):
    scores = RIGHT.assign(**{name: np.arange(400) * 7 % 1000})
    result = rd.leaderboard(scores, rng=0, n_draws=99)
    assert (set(result.table.index), result.notes[0].code) == (set(RIGHT), "row_labels")
    with refused("ambiguous", name):
        rd.leaderboard(read(scores.to_csv(index=False), columns=list(scores)))


@pytest.mark.parametrize(
    ("name", "column", "code"),
    [
        ("number", np.arange(400) * 3 + 100, "id_column"),
        ("number", np.random.default_rng(0).permutation(400), "id_column"),
        ("tokens", np.random.default_rng(0).integers(50, 90, 400), "odd_column"),
        ("percent", 100 * RIGHT["a"], "odd_column"),
        ("model_id", RIGHT["a"], None),
        ("partial", np.random.default_rng(0).random(400), None),
    ],
)
def test_a_column_that_may_be_no_score_is_noted(name, column, code):
    result = rd.leaderboard(RIGHT.assign(**{name: column}), n_draws=999, rng=0)
    assert codes(result) == [code] * bool(code)
    assert all(name in note.message for note in result.notes)


@pytest.mark.slow
def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "model_search.py"))
    assert "optimism" in capsys.readouterr().out
