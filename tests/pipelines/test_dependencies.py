"""Corners of joblib and scikit-learn that change what a run means."""

import random
import time

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rademacher as rd

RNG = np.random.default_rng(0)
X, y, WEIGHTS = RNG.normal(size=(60, 20)), RNG.normal(size=60), RNG.random(60)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["threading", "multiprocessing"])
def test_an_enclosing_backend_does_not_change_the_draws(backend):
    def slow_and_random(X, y):
        time.sleep(0.002)
        return random.random()

    alone = rd.shuffle_test(slow_and_random, X, y, n_draws=30, rng=0)
    with joblib.parallel_config(backend=backend, n_jobs=2):
        assert list(rd.shuffle_test(slow_and_random, X, y, n_draws=30, rng=0).draws) == list(alone.draws)


def test_a_frozen_step_is_noted():
    model = make_pipeline(FrozenEstimator(SelectKBest().fit(X, y > 0)), Ridge())
    for question in (rd.shuffle_test, rd.assess):
        assert "frozen_step" in [note.code for note in question(model, X, y, n_draws=1).notes]


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_a_search_inside_a_pipeline(routing):
    def score(last):
        model = make_pipeline(StandardScaler(), last)
        return rd.shuffle_test(model, X, y, groups=np.arange(60) // 3, n_draws=1).score

    with sklearn.config_context(enable_metadata_routing=routing):
        assert score(GridSearchCV(Ridge(), {"alpha": [2]}, cv=GroupKFold(2))) == pytest.approx(score(Ridge(2)))


def test_weights_reach_the_score_of_a_search():
    def score(model):
        return rd.shuffle_test(model, X, y, cv=KFold(2), sample_weight=WEIGHTS, n_draws=1).score

    assert score(GridSearchCV(Ridge(), {"alpha": [2]}, cv=2)) == pytest.approx(score(Ridge(2)))
