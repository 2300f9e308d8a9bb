"""Tiles of pairs and the compiled kernel, against every pair at once."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rademacher as rd
from rademacher._inference import contrasts, differences, resamples
from rademacher._inference.designs.clusters import independent
from rademacher._inference.pair_test import Pairs, gaps_from
from rademacher._inference.statistics.mean import Mean

pytestmark = pytest.mark.slow


def scores_of(n_models, n_items, is_binary):
    """One row a model. Some are equal, some far apart, and two are copies or nearly so."""
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(n_models, n_items)) + rng.choice([0, 0, 0.2, 1], (n_models, 1))
    scores[-1], scores[-2] = scores[0], scores[1] + 1e-6 * rng.normal(size=n_items)
    return (scores > 0) * 1.0 if is_binary else scores


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("is_whole", [False, True])
@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize(("n_models", "n_items"), [(131, 60), (261, 30)])  # whose pairs are kept, and are not
def test_the_strongest_rivals_are_those_of_every_pair(
    monkeypatch, is_compiled, is_whole, is_binary, n_models, n_items
):
    monkeypatch.setattr(differences, "_TILE_PAIRS", 4096)
    monkeypatch.setattr(contrasts, "_FEWEST_PAIRS_COMPILED", 0 if is_compiled else 10**9)
    scores, among = scores_of(n_models, n_items, is_binary), (np.arange(n_models) % 3 == 0) | is_whole
    pairs = Pairs(found := Mean(scores.copy()).estimate(independent(n_items)))
    p_values = gaps_from(found, slice(0, n_models)).p_values()
    assert np.vstack([tile for _, tile in pairs]) == pytest.approx(p_values)

    gaps = scores - scores[among, None]
    gaps -= gaps.mean(axis=2, keepdims=True)
    gaps /= np.linalg.norm(gaps, axis=2, keepdims=True).clip(1e-300)
    strongest = (gaps @ resamples.normals(0, 0, 101, n_items).T).max(axis=1)
    real = stats.norm.isf(p_values[among].min(axis=1, keepdims=True)) * (1 - 1e-5)

    tally = contrasts.AgainstRivals(pairs, among).tally(resamples.Batch(0, 0, 101, slice(None)))
    assert tally.figures[0] == pytest.approx(strongest.max(axis=0))
    assert tally.counts[among].tolist() == (strongest >= real).sum(axis=1).tolist()


@pytest.mark.parametrize("n_items", [20, 80])  # signs, and normal weights
@pytest.mark.parametrize("is_binary", [False, True])
def test_compiling_changes_no_bit_of_a_leaderboard(monkeypatch, n_items, is_binary):
    scores = scores_of(45, n_items, is_binary).T
    plain = rd.leaderboard(scores, n_draws=299, rng=0)
    monkeypatch.setattr(contrasts, "_FEWEST_PAIRS_COMPILED", 0)
    monkeypatch.delattr(contrasts.AgainstRivals, "_extremes")
    pd.testing.assert_frame_equal(
        rd.leaderboard(scores, n_draws=299, rng=0).table, plain.table, check_exact=True
    )
