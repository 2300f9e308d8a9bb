"""A shortcut must give the draws that refitting gives. A subclass gets none, so it is the reference."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, StratifiedKFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, TargetEncoder

import rademacher as rd
from rademacher._pipelines.refit import CrossValidated

RNG = np.random.default_rng(0)
X, WIDE, TIED = RNG.normal(5, 3, (48, 4)), RNG.normal(size=(48, 70)), RNG.integers(3, size=(48, 2))
FRAME = pd.DataFrame({"x": X[:, 0], "colour": RNG.choice(["red", "green"], 48)})
TWO, THREE, NUMBERS = RNG.choice(["a", "b"], 48), RNG.integers(3, size=48), RNG.normal(size=48)
WEIGHTS = RNG.uniform(0.2, 3, 48)
ENCODE = ColumnTransformer([("text", OneHotEncoder(), ["colour"])], remainder=StandardScaler())


class Plain(Pipeline):
    pass


@pytest.fixture
def refits(monkeypatch):
    calls, score = [], CrossValidated.score
    monkeypatch.setattr(CrossValidated, "score", lambda *args: calls.append(1) or score(*args))
    return calls


@pytest.mark.parametrize(
    ("model", "rows", "y", "options"),
    [
        (make_pipeline(StandardScaler(), RidgeClassifier()), X, TWO, {}),
        (RidgeClassifier(), X, THREE, {"scoring": "balanced_accuracy", "sample_weight": WEIGHTS}),
        (RidgeClassifier(5, fit_intercept=False), WIDE, THREE, {"noise": "signs"}),
        (RidgeClassifier(), X, TWO, {"scoring": "roc_auc", "sample_weight": WEIGHTS}),
        (make_pipeline(ENCODE, RidgeClassifier()), FRAME, TWO, {"cv": ShuffleSplit(2)}),
        (Ridge(), X, NUMBERS + 100, {"sample_weight": WEIGHTS}),
        (Ridge(0.1), WIDE, NUMBERS, {"sample_weight": WEIGHTS, "scoring": "neg_mean_absolute_error"}),
        (Ridge(), X, NUMBERS, {"scoring": "sharpe", "noise": "signs", "cv": TimeSeriesSplit(3)}),
        (
            make_pipeline(PCA(2, random_state=0), Ridge()),
            X,
            NUMBERS,
            {"scoring": "neg_root_mean_squared_error"},
        ),
        (Ridge(), X[:8], NUMBERS[:8], {"scoring": "neg_mean_squared_error", "cv": LeaveOneOut()}),
        (KNeighborsClassifier(4), TIED, TWO, {}),
        (KNeighborsClassifier(4, algorithm="brute"), TIED, THREE, {}),
        (KNeighborsClassifier(4, algorithm="brute", p=1), TIED, THREE, {}),
        (KNeighborsClassifier(), scipy.sparse.csr_array(WIDE), TWO, {"scoring": "roc_auc"}),
        (make_pipeline(StandardScaler(), KNeighborsRegressor(3)), X, NUMBERS, {"groups": np.arange(48) // 4}),
    ],
)
def test_a_shortcut_gives_the_plain_draws(model, rows, y, options, refits):
    run = {"cv": KFold(3), "n_draws": 12, "rng": 5} | options
    fast = rd.shuffle_test(model, rows, y, **run)
    assert len(refits) == 1
    plain = rd.shuffle_test(Plain(getattr(model, "steps", [("only", clone(model))])), rows, y, **run)
    assert len(refits) == 14
    np.testing.assert_allclose([fast.score, *fast.draws], [plain.score, *plain.draws], rtol=1e-10, atol=1e-13)
    assert fast.p_value == plain.p_value


@pytest.mark.parametrize(
    ("rows", "y"),
    [
        (np.arange(48)[:, None] % 2, np.arange(48) // 2 % 2),
        (X, np.where(np.arange(48) % 30 == 0, 2, THREE % 2)),
    ],
    ids=["outputs of exactly 0", "a class missing from a fold"],
)
def test_draws_that_rounding_or_a_missing_class_could_decide_are_refitted(rows, y, refits):
    run = {"cv": KFold(3), "n_draws": 40, "rng": 0}
    fast = rd.shuffle_test(RidgeClassifier(), rows, y, **run)
    assert len(refits) > 1
    np.testing.assert_allclose(
        fast.draws, rd.shuffle_test(Plain([("only", RidgeClassifier())]), rows, y, **run).draws
    )


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (make_pipeline(SelectKBest(k=4), RidgeClassifier()), {}),
        (make_pipeline(ColumnTransformer([("t", TargetEncoder(cv=2), [0])]), RidgeClassifier()), {}),
        (make_pipeline(FunctionTransformer(), KNeighborsClassifier()), {}),
        (RidgeClassifier(class_weight="balanced"), {}),
        (RidgeClassifier(solver="lsqr"), {}),
        (RidgeClassifier(), {"cv": StratifiedKFold(3)}),
        (RidgeClassifier(), {"sample_weight": 1 + (TWO == "a")}),
        (RidgeClassifier(), {"scoring": lambda model, X, y: model.score(X, y)}),
    ],
)
def test_whatever_may_look_at_the_labels_is_refitted(model, options, refits):
    rd.shuffle_test(model, X, TWO, **{"cv": KFold(3), "n_draws": 2} | options)
    assert len(refits) == 3


def test_a_shortcuts_draws_do_not_depend_on_the_parts(tmp_path):
    run = {"model": Ridge(), "X": WIDE, "y": NUMBERS, "rng": 0}
    rd.shuffle_test(**run, n_draws=37, checkpoint=tmp_path / "run")
    extended = rd.shuffle_test(**run, n_draws=300, checkpoint=tmp_path / "run")
    np.testing.assert_array_equal(extended.draws, rd.shuffle_test(**run, n_draws=300).draws)


def test_memory_grows_by_little_more_than_the_scores():
    peaks = []
    for n_draws in (1, 20_000, 60_000):
        tracemalloc.start()
        rd.shuffle_test(Ridge(), X, NUMBERS, cv=2, n_draws=n_draws)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 6 * 8 * 40_000
