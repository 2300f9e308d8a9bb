"""One table's claims agree with each other, and rest on the gaps alone."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import autoregressive
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import TimeSeriesSplit
from support import assert_names

import rademacher as rd

KINDS = {
    "normal": lambda rng, latent: latent,
    "right or wrong": lambda rng, latent: (latent > 0) * 1.0,
    "skewed": lambda rng, latent: -np.exp(-latent),
    "partial credit": lambda rng, latent: 1 - (latent < -1) * rng.uniform(0.5, 1, latent.shape),
}
ROWS = {
    "items": lambda n: {},
    "few groups": lambda n: {"groups": np.sqrt(np.arange(n) * 81 / n).astype(int)},
    "groups": lambda n: {"groups": np.arange(n) // 2},
    "dates": lambda n: {},
    "folds": lambda n: {"folds": 100},
    "benchmarks": lambda n: {"benchmarks": np.arange(n) % 3 // 2},
    "ranks": lambda n: {"aggregate": "rank"},
    "interquartile means": lambda n: {"aggregate": "iqm"},
}


@st.composite
def contests(draw):
    """Gaps near the hurdles, between models of unlike noise, some of which are close cousins."""
    rng, kind = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.sampled_from(list(KINDS)))
    n, width, rows = (
        draw(st.sampled_from([90, 300])),
        draw(st.integers(2, 6)),
        draw(st.sampled_from(list(ROWS))),
    )
    noise = autoregressive(0.5 * (rows == "dates"))(rng, n, width) * rng.choice([0.2, 1, 2], width)
    noise[:, 1] += noise[:, 0] * rng.integers(2)
    scores = KINDS[kind](rng, noise + rng.uniform(0, 8, width) / n**0.5)
    options = ROWS[rows](n) | {
        "higher_is_better": draw(st.booleans()),
        "delta": draw(st.sampled_from([0.05, 0.2])),
    }
    options["baseline"] = draw(st.sampled_from([None, 0, 1]))
    return pd.DataFrame(scores, pd.date_range("2020", periods=n) if rows == "dates" else None), options


def board(scores, options):
    return rd.leaderboard(scores, n_draws=199, rng=0, **options)


def assert_pairs_agree(result):
    table, pairs, sign = result.table, result.pairs, 1 if result.higher_is_better else -1
    assert len(pairs) == len(table) * (len(table) - 1) // 2
    scores = table["score"]
    np.testing.assert_allclose(pairs["gap"], scores[pairs["a"]].array - scores[pairs["b"]].array, atol=1e-9)
    assert ((sign * pairs["gap"] >= 0) & pairs["gap"].between(pairs["lower"], pairs["upper"])).all()
    is_apart = pairs["p_value"] <= result.delta
    assert (is_apart == ((pairs["lower"] > 0) | (pairs["upper"] < 0))).all()
    above, below = (pairs[side][is_apart].value_counts().reindex(table.index, fill_value=0) for side in "ba")
    assert not above[list(result.tied)].any()
    assert (table["rank_lower"] == 1 + np.maximum(above, ~table.index.isin(result.tied))).all()
    assert (table["rank_upper"] == len(table) - below).all()
    assert (below[result.best] == len(table) - 1) == bool(result.winner)
    assert (pairs["p_value"].array >= table["p_value"][pairs["b"]].array).all()
    for side, other, turn in ("b", "a", 1), ("a", "b", -1):
        own = pairs[pairs[side] == result.baseline]
        if len(own):
            limits = turn * own[["lower", "upper"]].to_numpy()[:, ::turn]
            np.testing.assert_array_equal(limits, table.loc[own[other], ["gap_lower", "gap_upper"]])


@pytest.mark.parametrize("options", [{}, {"baseline": 1}, {"baseline": 1, "higher_is_better": False}])
def test_pairs_agree_at_every_look_too(options):
    right = np.random.default_rng(0).random((600, 4)) < [0.8, 0.7, 0.68, 0.5]
    assert_pairs_agree(rd.leaderboard(right, anytime=True, **options))


@pytest.mark.slow
@given(contests())
@settings(max_examples=300)
def test_the_winner_tied_set_ranks_gaps_and_p_values_agree(contest):
    result = board(*contest)
    table, n_models = result.table, len(result.table)
    is_tied, merits = table.index.isin(result.tied), table["score"] * (1 if result.higher_is_better else -1)
    assert (is_tied == (table["p_value"] > result.delta)).all()
    assert (is_tied == (table["rank_lower"] == 1)).all()
    assert result.best in result.tied
    assert result.winner == (result.best if len(result.tied) == 1 else None)
    assert table.index[table["rank_upper"] == 1].tolist() == [result.winner] * bool(result.winner)
    assert (table["rank_lower"] <= merits.rank(method="min", ascending=False)).all()
    assert (table["rank_upper"] >= merits.rank(method="max", ascending=False)).all()
    assert_pairs_agree(result)
    if (base := result.baseline) is None:
        return
    assert (base not in result.tied) == bool(result.better)
    assert not set(result.worse) & set(result.tied)
    assert table.loc[base, "rank_lower"] == 1 + len(result.better)
    assert table.loc[base, "rank_upper"] == n_models - len(result.worse)
    assert (table.loc[list(result.better), "rank_upper"] < n_models).all()
    if result.winner:
        assert len(result.worse) == n_models - 1 if result.winner == base else result.winner in result.better


@pytest.mark.slow
@given(contests(), st.sampled_from([0, 0.99]), st.sampled_from([0.1, 30]))
@settings(max_examples=150)
def test_a_series_that_every_model_shares_moves_no_paired_result(contest, persistence, size):
    scores, options = contest
    if options.get("aggregate") == "iqm":
        return  # it pools the rows, so a series changes which are trimmed
    series = size * autoregressive(persistence)(np.random.default_rng(0), len(scores), 1)
    plain, shifted = board(scores, options), board(scores + series, options)
    if (scores.nunique(axis=1) == 1).all() or (scores.mean().round(12).duplicated()).any():
        return  # rounding then says which leads, and no gap shows how large a failure is
    for name in ("winner", "tied", "better", "worse", "winners", "block", "withheld"):
        assert getattr(shifted, name) == getattr(plain, name), name
    paired = [name for name in plain.table if name.startswith(("p_value", "rank", "gap"))]
    pd.testing.assert_frame_equal(shifted.table[paired], plain.table[paired], rtol=1e-6, atol=1e-9)
    assert shifted.optimism == pytest.approx(plain.optimism, abs=1e-9)


def test_a_shared_series_still_widens_each_models_own_interval():
    rng, dates = np.random.default_rng(0), pd.date_range("2020", periods=2000)
    scores = pd.DataFrame(rng.normal(size=(2000, 3)), dates)
    series = autoregressive(0.9)(rng, 2000, 1)
    table = board(scores + series, {}).table
    true_error = ((1 + 1.9 / 0.1) / 2000) ** 0.5
    assert ((table["upper"] - table["lower"]) / (2 * true_error)).between(1.5, 3.5).all()


def test_one_dated_table_gets_one_block_from_every_question():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(0, 0.01, (900, 3)), pd.date_range("2015", periods=900))
    block = rd.audit(table, n_draws=39, rng=0).block
    assert board(table, {}).block == block == 10
    X, y, model = table[[0, 1]], table[2], DummyRegressor()
    assert_names(rd.shuffle_test(model, X, y, noise="blocks", n_draws=1, rng=0).noise, block)
    folds = TimeSeriesSplit(test_size=179)
    assert_names(
        rd.audit_search([model], X, y, scoring="mae", cv=folds, n_draws=39, rng=0).assumptions[0], block
    )
