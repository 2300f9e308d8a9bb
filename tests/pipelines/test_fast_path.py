"""A shortcut must give the draws that refitting gives. A subclass gets none, so it is the reference."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest, chi2, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedKFold,
    TimeSeriesSplit,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    StandardScaler,
    TargetEncoder,
)
from sklearn.tree import DecisionTreeClassifier
from support import assert_names

import rademacher as rd
from rademacher._pipelines.fast import splits
from rademacher._pipelines.presets import preset
from rademacher._pipelines.refit import CrossValidated

RNG = np.random.default_rng(0)
X, WIDE, TIED = RNG.normal(5, 3, (48, 4)), RNG.normal(size=(48, 70)), RNG.integers(3, size=(48, 2))
FRAME = pd.DataFrame({"x": X[:, 0], "colour": RNG.choice(["red", "green"], 48)})
TWO, THREE, NUMBERS = RNG.choice(["a", "b"], 48), RNG.integers(3, size=48), RNG.normal(size=48)
WEIGHTS = RNG.uniform(0.2, 3, 48)
ENCODE = ColumnTransformer([("text", OneHotEncoder(), ["colour"])], remainder=StandardScaler())


GAPPY = FRAME.assign(
    x=FRAME["x"].mask(np.arange(48) % 7 == 0), z=X[:, 1], rare=np.where(np.arange(48) == 5, "y", "n")
)
GAPPY.loc[9, "z"] = np.nan
STRATIFIED, AUC = {"cv": 3}, {"cv": 3, "scoring": "roc_auc"}


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


def converged(**settings):
    return LogisticRegression(solver="newton-cg", tol=1e-10, max_iter=500, **settings)


class Plain(Pipeline):
    pass


@pytest.fixture
def refits(monkeypatch):
    calls, score = [], CrossValidated.score
    monkeypatch.setattr(CrossValidated, "score", lambda *args: calls.append(1) or score(*args))
    return calls


@pytest.mark.mostly_slow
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
        (KNeighborsClassifier(4), X.tolist(), TWO, {}),
        (KNeighborsClassifier(4, algorithm="brute"), TIED, THREE, {}),
        (KNeighborsClassifier(4, algorithm="brute", p=1), TIED, THREE, {}),
        (KNeighborsClassifier(), scipy.sparse.csr_array(WIDE), TWO, {"scoring": "roc_auc"}),
        (make_pipeline(StandardScaler(), KNeighborsRegressor(3)), X, NUMBERS, {"groups": np.arange(48) // 4}),
        (scaled(RidgeClassifier()), X, THREE, STRATIFIED),
        (scaled(RidgeClassifier()), WIDE, TWO, AUC | {"sample_weight": WEIGHTS}),
        (scaled(RidgeClassifier()), X[np.arange(48) % 20], TWO, AUC),
        (RidgeClassifier(), X[np.arange(48) % 20], TWO, {"scoring": "roc_auc"}),
        (make_pipeline(MinMaxScaler(), RidgeClassifier(fit_intercept=False)), X, TWO, AUC),
        (make_pipeline(StandardScaler(with_mean=False), RidgeClassifier(fit_intercept=False)), X, TWO, AUC),
        (RidgeClassifier(), X, TWO, {"cv": StratifiedKFold(3, shuffle=True), "noise": "signs"}),
        (
            RidgeClassifier(),
            X,
            TWO,
            {"cv": 3, "groups": np.unique(TWO, return_inverse=True)[1] * 48 + np.arange(48) // 4},
        ),
        (RidgeClassifier(), X, TWO, {"cv": LeaveOneOut(), "scoring": "roc_auc", "pooled": True}),
        (RidgeClassifier(), X, THREE, {"cv": 5, "scoring": "balanced_accuracy", "pooled": True}),
        (LinearRegression(), np.c_[X, X[:, 0] - X[:, 1]], NUMBERS, {}),
        (LinearDiscriminantAnalysis(), X, THREE, STRATIFIED),
        (LinearDiscriminantAnalysis(), np.c_[X, np.ones(48)], TWO, {}),
        (scaled(GaussianNB()), X, THREE, STRATIFIED | {"sample_weight": WEIGHTS}),
        (GaussianNB(var_smoothing=0.1), X, TWO, AUC),
        (scaled(KNeighborsClassifier(4)), X, THREE, STRATIFIED),
        (KNeighborsClassifier(), WIDE, TWO, AUC),
        (scaled(converged(C=30)), X, TWO, AUC | {"sample_weight": WEIGHTS}),
        (converged(class_weight="balanced"), X, THREE, STRATIFIED),
        (converged(fit_intercept=False), np.tile(WIDE, 3), TWO, {"scoring": "roc_auc"}),
        (scaled(SelectKBest(k=4), converged()), WIDE, TWO, AUC),
        (make_pipeline(SelectKBest(k=60), RidgeClassifier()), WIDE, THREE, {}),
        (scaled(SelectKBest(f_regression, k=4), Ridge()), WIDE, NUMBERS, {}),
        (GridSearchCV(scaled(RidgeClassifier()), {"ridgeclassifier__alpha": [0.1, 300]}, cv=2), X, TWO, AUC),
        (
            scaled(GridSearchCV(Ridge(), {"alpha": [0.1, 30]}, cv=KFold(2, shuffle=True, random_state=1))),
            X,
            NUMBERS,
            {},
        ),
        (preset("ridge", GAPPY, classify=True), GAPPY, TWO, AUC),
        (preset("knn", GAPPY, classify=True), GAPPY, TWO, AUC),
        (preset("linear", GAPPY, classify=False), GAPPY, NUMBERS, {}),
        (make_pipeline(SimpleImputer(), GaussianNB()), GAPPY[["x", "z"]], TWO, AUC),
    ],
)
def test_a_shortcut_gives_the_plain_draws(model, rows, y, options, refits):
    run = {"cv": KFold(3), "n_draws": 12, "rng": 5} | options
    fast = rd.shuffle_test(model, rows, y, **run)
    assert len(refits) == 1
    plain = rd.shuffle_test(Plain(getattr(model, "steps", [("only", clone(model))])), rows, y, **run)
    assert len(refits) == 15  # the real labels twice, and the first draw again
    np.testing.assert_allclose([fast.score, *fast.draws], [plain.score, *plain.draws], rtol=1e-10, atol=1e-13)
    assert fast.p_value == plain.p_value


@pytest.mark.slow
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
    assert len(refits) > 2
    np.testing.assert_allclose(
        fast.draws, rd.shuffle_test(Plain([("only", RidgeClassifier())]), rows, y, **run).draws
    )


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (make_pipeline(MinMaxScaler(), SelectKBest(chi2, k=2), RidgeClassifier()), {}),
        (make_pipeline(ColumnTransformer([("t", TargetEncoder(cv=2), [0])]), RidgeClassifier()), {}),
        (make_pipeline(FunctionTransformer(), KNeighborsClassifier()), {}),
        (RidgeClassifier(class_weight="balanced"), {}),
        (RidgeClassifier(solver="lsqr"), {}),
        (make_pipeline(PCA(2, random_state=0), RidgeClassifier()), {"cv": 3}),
        (LogisticRegression(solver="liblinear"), {}),
        (LogisticRegression(tol=0.1), {}),
        (RidgeClassifier(), {"sample_weight": 1 + (TWO == "a")}),
        (RidgeClassifier(), {"scoring": lambda model, X, y: model.score(X, y)}),
    ],
)
def test_whatever_may_look_at_the_labels_is_refitted(model, options, refits):
    rd.shuffle_test(model, X, TWO, **{"cv": KFold(3), "n_draws": 2} | options)
    assert len(refits) == 4


@pytest.mark.parametrize("splitter", [StratifiedKFold(2), StratifiedKFold(5), KFold(4)])
@pytest.mark.filterwarnings("ignore:The least populated")
def test_batched_folds_are_scikit_learns(splitter):
    rng = np.random.default_rng(0)
    labels, among = rng.choice(4, (50, 40), p=[0.05, 0.15, 0.3, 0.5]), rng.random((50, 40)) < 0.8
    found = list(splits.in_order(splitter, among, labels, 4))
    for at, rows in enumerate(map(np.flatnonzero, among)):
        for split, (train, test) in zip(found, splitter.split(rows, labels[at, rows]), strict=True):
            assert np.flatnonzero(split.train[at]).tolist() == rows[train].tolist()
            assert split.test[at, split.counts[at]].tolist() == rows[test].tolist()


def test_the_draws_must_reach_the_lower_of_the_two_real_scores(tmp_path):
    rows, model = load_breast_cancer(return_X_y=True)[0][:200], scaled(LogisticRegression())
    run = {"scoring": "roc_auc", "cv": 2, "n_draws": 30, "rng": 0}
    tables = [np.random.default_rng(seed).integers(2, size=200) for seed in range(6)]
    results = [rd.shuffle_test(model, rows, y, **run) for y in tables]
    lowered = [result for result in results if result.compared_score is not None]
    assert 0 < len(lowered) < len(results)
    for result in lowered:
        assert 0 < result.score - result.compared_score < 0.2 * result.draws.std()
        assert result.n_reached == (result.draws >= result.compared_score).sum()
    lowered[0].save(tmp_path / "result.json")
    assert_names(rd.load(tmp_path / "result.json"), f"{lowered[0].compared_score:.4f}")


def test_a_solver_that_stops_short_is_not_stood_in_for(refits):
    rows, y = load_breast_cancer(return_X_y=True)
    rd.shuffle_test(LogisticRegression(), rows[:100], y[:100], cv=2, n_draws=1)
    assert len(refits) == 3


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), SimpleImputer(), LogisticRegression()),
        make_pipeline(MinMaxScaler(), SimpleImputer(), KNeighborsClassifier()),
        make_pipeline(SimpleImputer(), GridSearchCV(LogisticRegression(), {"C": [0, 1]}, cv=2)),
    ],
)
def test_gaps_before_a_scaler_and_invalid_candidates_are_left_to_scikit_learn(model, refits):
    assert not rd.shuffle_test(model, GAPPY[["x", "z"]], TWO, cv=2, n_draws=1).n_failed
    assert len(refits) == 3


@pytest.mark.parametrize("has_intercept", [True, False])
def test_a_table_too_wide_to_keep_is_rotated(monkeypatch, refits, has_intercept):
    monkeypatch.setattr("rademacher._pipelines.fast.path._MOST_CELLS", 8000)
    model, run = (
        Ridge(fit_intercept=has_intercept),
        {"X": WIDE + 3, "y": NUMBERS, "cv": 3, "n_draws": 5, "rng": 0},
    )
    fast = rd.shuffle_test(model, **run)
    assert len(refits) == 1
    np.testing.assert_allclose(fast.draws, rd.shuffle_test(Plain([("only", model)]), **run).draws)


@pytest.mark.parametrize("choose", [make_column_selector, lambda name: lambda frame: [name]])
def test_candidates_that_choose_other_columns_do_not_share_their_features(choose):
    frame = pd.DataFrame({"noise": X[:, 0], "signal": (TWO == "a") + X[:, 1] / 100})
    steps = {name: ColumnTransformer([("scaled", StandardScaler(), choose(name))]) for name in frame}
    models = {name: make_pipeline(step, LogisticRegression()) for name, step in steps.items()}
    assert rd.audit_search(models, frame, TWO, cv=KFold(3), rng=0).tied == ("signal",)


@pytest.fixture
def scalings(monkeypatch):
    calls, fit = [], StandardScaler.fit
    monkeypatch.setattr(StandardScaler, "fit", lambda *args, **more: calls.append(1) or fit(*args, **more))
    return calls


def test_unsupervised_transformers_are_fitted_once_a_fold_for_any_learner(scalings):
    model, run = scaled(DecisionTreeClassifier()), {"cv": KFold(3), "n_draws": 8, "rng": 0}
    kept = rd.shuffle_test(model, X, TWO, **run)
    assert len(scalings) == 3
    np.testing.assert_array_equal(kept.draws, rd.shuffle_test(Plain(model.steps), X, TWO, **run).draws)


@pytest.mark.slow
def test_a_searchs_candidates_share_their_unsupervised_transformers(scalings):
    grid = {"decisiontreeclassifier__max_depth": [1, 2, 3], "standardscaler__with_std": [True, False]}
    model = scaled(DecisionTreeClassifier(random_state=0))
    kept = rd.audit_search(GridSearchCV(model, grid, cv=3), X, TWO, rng=0)
    assert len(scalings) == 2 * 3 + 1 + 3  # and the best one, on all the rows and on each fold
    plain = rd.audit_search(GridSearchCV(Plain(model.steps), grid, cv=3), X, TWO, rng=0)
    pd.testing.assert_frame_equal(kept.table, plain.table)


@pytest.mark.parametrize(
    ("learner", "y"),
    [(RidgeClassifier(), THREE), (converged(), TWO), (KNeighborsClassifier(), TWO), (Ridge(), NUMBERS)],
)
def test_an_assessments_noise_takes_the_shortcut(learner, y, scalings):
    model, run = scaled(learner), {"groups": np.arange(48) // 2, "cv": 2, "n_draws": 20, "rng": 0}
    fast = rd.assess(model, X, y, **run)
    assert len(scalings) == 1 + 2 + 1  # the real fit, the folds and all the draws
    np.testing.assert_allclose(fast.draws, rd.assess(Plain(model.steps), X, y, **run).draws, atol=1e-12)


def test_a_shortcuts_draws_do_not_depend_on_the_parts(tmp_path):
    run = {"model": Ridge(), "X": WIDE, "y": NUMBERS, "rng": 0}
    rd.shuffle_test(**run, n_draws=37, checkpoint=tmp_path / "run")
    extended = rd.shuffle_test(**run, n_draws=300, checkpoint=tmp_path / "run")
    np.testing.assert_array_equal(extended.draws, rd.shuffle_test(**run, n_draws=300).draws)


@pytest.mark.slow
def test_memory_grows_by_little_more_than_the_scores():
    peaks = []
    for n_draws in (1, 20_000, 60_000):
        tracemalloc.start()
        rd.shuffle_test(Ridge(), X, NUMBERS, cv=2, n_draws=n_draws)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 6 * 8 * 40_000
