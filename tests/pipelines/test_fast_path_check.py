"""A fast path serves only where it reproduces plain refits of the user's own model."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from fast_path_cases import LEARNERS, STEPS, TABLES, Case, Plain, both_routes, case, gaps, values_of
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, StratifiedShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import rademacher as rd
from rademacher._engine.checkpoint import _crc
from rademacher._pipelines.fast import check, settings, tolerances
from rademacher._pipelines.fast.learners import least_squares, logistic

RNG = np.random.default_rng(0)
X, NUMBERS, WEIGHTS = RNG.normal(size=(120, 4)), RNG.normal(size=120), RNG.exponential(size=120) ** 2
TWO, THREE = (RNG.random(120) < 0.35) * 1, RNG.integers(3, size=120)
STAMPS, TENTH, AUC = 1.7e9 + RNG.uniform(0, 3e7, 120), np.full(120, 0.1), {"scoring": "roc_auc"}


def is_fast(model, rows, y, question=rd.shuffle_test, **options):
    return (
        both_routes(Case("", "", make_pipeline(model), rows, y, {"cv": 3} | options, question), 1) is not None
    )


def with_refits(model, rows, y, n_draws=10, **options):
    run = {"cv": 3, "n_draws": n_draws, "rng": 0} | options
    return [rd.shuffle_test(each, rows, y, **run) for each in (model, Plain([("all", model)]))]


@pytest.fixture
def unchecked(monkeypatch):
    monkeypatch.setattr(check.Trial, "checked_blocks", lambda *_: {})
    monkeypatch.setattr(check, "require_each_candidate", lambda *_: None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_model_that_an_unscaled_column_stalls_is_not_significant(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(300, 4))
    y = (np.argsort(np.argsort(rows[:, 0] + rng.normal(size=300))) >= 279) * 1
    rows = np.c_[rows, 1.7e9 + rng.uniform(0, 3e7, 300)]
    result = rd.shuffle_test(LogisticRegression(), rows, y, cv=3, n_draws=19, rng=0)
    assert (result.score, result.p_value, result.significant) == (pytest.approx(0.93), 1, False)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "rows", "y", "options"),
    [
        (LogisticRegression(), np.c_[X, STAMPS], TWO, AUC),
        (LogisticRegression(), X * 1e-4, TWO, AUC),
        (LogisticRegression(), X + 2000, TWO, AUC),
        (LinearDiscriminantAnalysis(), np.c_[X, TENTH], TWO, AUC),
        (LinearDiscriminantAnalysis(), np.c_[X, TENTH], THREE, {"cv": KFold(3)}),
        (LinearDiscriminantAnalysis(tol=0.3), X, THREE, {}),
        (LinearRegression(), X * [1, 1, 1e4, 1e-4], NUMBERS, {}),
        (make_pipeline(SelectKBest(k=2), RidgeClassifier()), np.c_[X, TENTH], TWO, AUC),
        (make_pipeline(SelectKBest(k=2), RidgeClassifier()), X + 1e8, TWO, AUC),
        (KNeighborsClassifier(), np.rint(X), TWO, {}),
        (KNeighborsClassifier(algorithm="brute"), X + 1e8, TWO, {}),
        (GaussianNB(), np.c_[X, np.arange(120) % 17 == 0, np.arange(120) % 40 == 1], TWO, AUC),
        (
            GridSearchCV(RidgeClassifier(), {"alpha": [0.1, 100]}, cv=2),
            X,
            TWO,
            AUC | {"cv": StratifiedShuffleSplit(2, test_size=0.3), "n_draws": 4},
        ),
        (
            GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 2, 3]}, cv=2, scoring="roc_auc"),
            X[:24],
            np.arange(24) % 2,
            {"cv": 2, "n_draws": 8},
        ),
    ],
)
@pytest.mark.usefixtures("unchecked")
def test_known_causes_of_a_gap_are_mended_without_the_check(model, rows, y, options):
    fast, plain = with_refits(model, rows, y, **options)
    np.testing.assert_allclose(fast.draws, plain.draws, rtol=1e-10)
    assert fast.p_value == plain.p_value


def test_balanced_classes_are_weighed_as_this_scikit_learn_weighs_them():
    model = LogisticRegression(class_weight="balanced", solver="newton-cg", tol=1e-10)
    assert is_fast(model, X, TWO, sample_weight=WEIGHTS)
    fast, plain = with_refits(model, X, TWO, sample_weight=WEIGHTS)
    np.testing.assert_allclose(fast.draws, plain.draws)


def test_the_check_alone_catches_a_solver_that_stalls_though_every_score_agrees(monkeypatch):
    rare = (np.arange(120) % 14 == 0) * 1
    monkeypatch.setattr(logistic, "_is_out_of_reach", lambda *_: False)
    assert is_fast(LogisticRegression(), X, rare)
    assert not is_fast(LogisticRegression(), np.c_[X, STAMPS], rare)
    assert not is_fast(LogisticRegression(), X * 1e-4, rare)


def plant(monkeypatch, module, error, where):
    """A fault that stretches the decision values of some fits. It changes no predicted class."""
    fit = module._fit

    def faulty(*arguments):
        outputs = fit(*arguments)
        return outputs._replace(values=outputs.values * (1 + error * where(*arguments)))

    monkeypatch.setattr(module, "_fit", faulty)


@pytest.mark.mostly_slow
@pytest.mark.parametrize("on_real_labels", [True, False])
@pytest.mark.parametrize(
    "options",
    [{}, {"cv": KFold(3)}, {"cv": LeaveOneOut(), "pooled": True} | AUC, {"question": rd.assess}],
    ids=["stratified", "fixed", "one row a fold", "assess"],
)
def test_the_check_sees_a_millionth_in_a_closed_form(monkeypatch, on_real_labels, options):
    assert is_fast(RidgeClassifier(), X[:20], TWO[:20], **options)
    plant(monkeypatch, least_squares, 1e-6, lambda *given: (len(given[-1].labels) == 1) == on_real_labels)
    assert not is_fast(RidgeClassifier(), X[:20], TWO[:20], **options)


@pytest.mark.parametrize(("error", "serves"), [(0.08, True), (0.12, False)])
def test_an_iterative_solver_is_held_to_its_stated_tolerance(monkeypatch, error, serves):
    plant(monkeypatch, logistic, error, lambda *_: True)
    assert is_fast(LogisticRegression(), X, TWO) == serves


def test_close_values_do_not_excuse_scores_that_differ(monkeypatch):
    fit = logistic._fit
    monkeypatch.setattr(
        logistic, "_fit", lambda *given: (found := fit(*given))._replace(order=np.rint(found.values[:, 0] * 2))
    )
    assert is_fast(LogisticRegression(), X, TWO)
    assert not is_fast(LogisticRegression(), X, TWO, **AUC)


def test_a_candidate_that_the_search_never_chose_is_checked(monkeypatch):
    search = GridSearchCV(Ridge(), {"alpha": [1, 1e9]}, cv=2)
    run = {"cv": 2, "noise": "signs"}  # on which the second candidate nearly always wins
    assert is_fast(search, RNG.normal(size=(120, 25)), NUMBERS, **run)
    plant(monkeypatch, least_squares, 1e-6, lambda invert, *_: invert.args == (1,))
    assert not is_fast(search, RNG.normal(size=(120, 25)), NUMBERS, **run)


def test_a_setting_that_a_later_release_adds_is_refitted(monkeypatch):
    monkeypatch.setitem(settings.RULES, "GaussianNB", {"priors": settings.RULES["GaussianNB"]["priors"]})
    assert not is_fast(GaussianNB(), X, TWO)


@pytest.mark.parametrize("kind", [*LEARNERS, *STEPS, GridSearchCV, Pipeline])
def test_every_setting_of_this_scikit_learn_has_a_rule_and_is_swept(kind):
    given = {"ColumnTransformer": ([],), "GridSearchCV": (Ridge(), {}), "Pipeline": ([],)}
    estimator = kind(*given.get(kind.__name__, ()))
    names = set(estimator.get_params(deep=False))
    assert names <= set(settings.RULES[kind.__name__])
    built = {"estimator", "param_grid", "steps", "transformers", "transform_input", "verbose"}
    assert not [name for name in names - built if not values_of(estimator, name)]


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS)
def test_a_seeded_part_of_the_sweep(learner):
    start, compared = list(LEARNERS).index(learner), 0
    for at, table in enumerate(["well scaled", *list(TABLES)[start % 4 :: 4]]):
        if found := both_routes(case(10 * start + at, learner, table), 8):
            fast, plain, tolerance = found
            assert np.sqrt(np.mean(gaps(fast, plain) ** 2)) <= tolerance.score
            compared += 1
    assert compared


@pytest.mark.parametrize(
    ("model", "rows", "tolerance"),
    [
        (GaussianNB(), X, tolerances.EXACT),
        (KNeighborsClassifier(), X, tolerances.EXACT),
        (GridSearchCV(RidgeClassifier(), {"alpha": [1, 100]}, cv=2), X, tolerances.EXACT),
        (RidgeClassifier(), X.astype(np.float32), tolerances.SINGLE_PRECISION),
        (LogisticRegression(), X, tolerances.ITERATIVE),
    ],
)
def test_well_scaled_data_take_the_fast_path(model, rows, tolerance):
    pipeline = make_pipeline(StandardScaler(), SelectKBest(k=3), model)
    assert both_routes(Case("", "", pipeline, rows, TWO, {"cv": 2}), 1)[2] == tolerance


@pytest.mark.slow
def test_dated_folds_with_one_class_are_skipped_by_both_routes():
    frame = pd.DataFrame(X, pd.date_range("2020-01-01", periods=120))
    y = np.where(np.arange(120) >= 85, 0, TWO)
    fast, plain, _ = both_routes(Case("", "", make_pipeline(RidgeClassifier()), frame, y, AUC), 10)
    np.testing.assert_allclose(fast.draws, plain.draws)


@pytest.mark.slow
def test_the_checked_draws_do_not_depend_on_the_workers_or_the_parts(tmp_path):
    run = {"model": LogisticRegression(), "X": X, "y": TWO, "rng": 0}
    rd.shuffle_test(**run, n_draws=5, checkpoint=tmp_path / "run")
    resumed = rd.shuffle_test(**run, n_draws=150, checkpoint=tmp_path / "run", n_jobs=2)
    assert resumed.to_dict()["draws"] == rd.shuffle_test(**run, n_draws=150).to_dict()["draws"]
    assert "new_series" not in [note.code for note in resumed.notes]


def stored(path):
    with closing(sqlite3.connect(path)) as database:
        return set(database.execute("SELECT * FROM parts"))


@pytest.mark.parametrize(
    ("question", "model", "rows", "series"),
    [
        (rd.shuffle_test, RidgeClassifier(), X, "draws"),
        (rd.shuffle_test, LinearDiscriminantAnalysis(), np.c_[X, TENTH], "draws"),
        (rd.shuffle_test, LogisticRegression(), X * 1e-4, "batched draws"),
        (rd.assess, LinearDiscriminantAnalysis(), np.c_[X, TENTH], "LinearDiscriminantAnalysis: draws"),
    ],
)
def test_unchecked_draws_in_a_checkpoint_are_left_and_drawn_afresh(tmp_path, question, model, rows, series):
    path, run = tmp_path / "run", {"cv": 2, "n_draws": 6, "rng": 0}
    fresh = question(model, rows, TWO, **run, checkpoint=path)
    part = series, 0, 6, np.full(12 if question is rd.assess else 6, -1.0).tobytes()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM parts WHERE series LIKE '%draws'")
        database.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", (*part, _crc(*part)))
    before = stored(path)
    for _ in range(2):
        resumed = question(model, rows, TWO, **run, checkpoint=path)
        np.testing.assert_array_equal(resumed.draws, fresh.draws)
        assert "new_series" in [note.code for note in resumed.notes]
    assert before < stored(path)


@pytest.mark.mostly_slow
@pytest.mark.parametrize("seed", range(6))
def test_a_draw_that_repeats_the_real_labels_ties_with_them(seed):
    rng, groups = np.random.default_rng(seed), np.repeat(np.arange(3), 40)
    y = np.array([1.0, 2.0, 4.0])[groups]
    large = 1000 * y + rng.normal(size=120) * 300
    rows = np.c_[large, large + rng.normal(size=120), rng.normal(size=(120, 3))]
    fast, plain = with_refits(Ridge(), rows, y, 24, groups=groups, scoring="neg_mean_squared_error")
    assert fast.n_reached == plain.n_reached > 0


def test_a_step_that_works_in_place_leaves_the_users_table_alone():
    rows = np.where(np.random.default_rng(0).random(X.shape) < 0.2, np.nan, X)
    before, filling = rows.copy(), SimpleImputer(copy=False, add_indicator=True)
    model = make_pipeline(ColumnTransformer([("all", filling, slice(0, 4))]), RidgeClassifier())
    fast, plain = with_refits(model, rows, TWO)
    np.testing.assert_array_equal(rows, before)
    np.testing.assert_allclose(fast.draws, plain.draws)


@pytest.mark.slow
@pytest.mark.usefixtures("unchecked")
@pytest.mark.parametrize("dtype", ["f4", "i4"])
def test_an_f_statistic_that_float32_spoils_is_refitted(dtype):
    rng = np.random.default_rng(0)
    rows = np.c_[2020 + rng.integers(-3, 4, 120), rng.integers(100, size=(120, 29))].astype(dtype)
    fast, plain = with_refits(make_pipeline(SelectKBest(k=3), GaussianNB()), rows, TWO)
    np.testing.assert_allclose(fast.draws, plain.draws)


@pytest.mark.slow
@pytest.mark.usefixtures("unchecked")
def test_a_pooled_order_that_rounding_decides_is_refitted():
    rng = np.random.default_rng(2)
    y, flag = rng.integers(2, size=60), rng.integers(2, size=(60, 1)) * 1.0
    fast, plain = with_refits(RidgeClassifier(), flag, y, 30, cv=5, pooled=True, **AUC)
    np.testing.assert_allclose(fast.draws, plain.draws)
