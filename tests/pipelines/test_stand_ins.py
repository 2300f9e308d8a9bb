"""Native trees and the precomputed SVC against scikit-learn's own fits."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from fast_path_cases import Plain
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, StratifiedShuffleSplit, TimeSeriesSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from stand_in_cases import KINDS, TABLES, agreement, case

import rademacher as rd
from rademacher._pipelines.fast import exponential, settings, stand_ins, support_vectors
from rademacher._pipelines.fast.trees import forests, planting, release, streams

RNG = np.random.default_rng(0)
X, NUMBERS = np.c_[RNG.normal(size=(90, 3)), RNG.integers(4, size=(90, 2))], RNG.normal(size=90)
TWO, THREE, WEIGHTS = (RNG.random(90) < 0.4) * 1, RNG.integers(3, size=90), RNG.integers(1, 4, size=90)
RARE, GAPS = np.r_[2, TWO[1:]], np.where(np.arange(90)[:, None] == 0, np.nan, X)
DATES = pd.date_range("2020-01-01", periods=90)


def forest(**more):
    return RandomForestClassifier(3, **more)


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


@pytest.fixture
def fits(monkeypatch):
    """Outside the check, whether each fit by a stand-in was its own."""
    found, fit = [], stand_ins.StandIn.fit

    def noting(self, *arguments, **keywords):
        fit(self, *arguments, **keywords)
        if self._findings is None:
            found.append(type(self._fitted).__module__.startswith("rademacher"))
        return self

    monkeypatch.setattr(stand_ins, "_FEWEST_CELLS", 0)
    monkeypatch.setattr(stand_ins.StandIn, "fit", noting)
    return found


def assert_plain_draws(model, rows, y, question=rd.shuffle_test, **options):
    run = {"cv": 2, "n_draws": 3, "rng": 0} | options
    ours, plain = (question(each, rows, y, **run) for each in (model, Plain([("all", model)])))
    np.testing.assert_array_equal(ours.draws, plain.draws)
    return ours, plain


@pytest.mark.parametrize("bound", [1, 5, 64, 65, 2**31 - 1, 2**32])
def test_the_random_integers_are_numpys(bound):
    seeds = [0, 7, 2**32 - 1]
    expected = [np.random.RandomState(seed).randint(bound, size=1500, dtype=np.int64) for seed in seeds]
    np.testing.assert_array_equal(streams.integers(seeds, bound, 1500), expected)


def test_the_exponential_is_numpys_to_the_last_bits():
    values = -np.r_[0, 1e-300, 1e6, np.geomspace(1e-9, 690, 3000)]
    expected = np.exp(values)
    exponential.exponentiate(values)
    np.testing.assert_allclose(values, expected, rtol=5e-16, atol=1e-300)


@pytest.mark.mostly_slow
@pytest.mark.parametrize("table", TABLES)
def test_every_node_is_scikit_learns(table):
    first = 100 * list(TABLES).index(table)
    found = [agreement(*case(first + at, kind, table)) for at, kind in enumerate(KINDS * 3)]
    assert False not in found
    assert found.count(True) >= 6


@pytest.mark.slow
def test_a_table_too_long_for_narrow_keys():
    rng = np.random.default_rng(0)
    rows = np.c_[rng.normal(size=33000), rng.integers(500, size=33000)]
    assert agreement(DecisionTreeRegressor(max_depth=3, random_state=0), rows, rng.normal(size=33000), None)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "rows", "y", "options"),
    [
        (forest(), X, TWO, {}),
        (forest(n_jobs=2, random_state=3), X, TWO, {"scoring": "roc_auc", "pooled": True}),
        (scaled(forest()), X, THREE, {"scoring": "neg_log_loss"}),
        (forest(), X, RARE, {"scoring": "balanced_accuracy"}),
        (forest(), X, np.array(["no", "yes"])[TWO], {"scoring": "f1", "pos_label": "no"}),
        (scaled(RandomForestRegressor(3)), X, NUMBERS, {"cv": TimeSeriesSplit(2)}),
        (forest(), X, TWO, {"cv": StratifiedShuffleSplit(2, test_size=0.3)}),
        (forest(), X, TWO, {"groups": np.arange(90) // 3}),
        (RandomForestRegressor(3), pd.DataFrame(X, DATES).add_prefix("x"), pd.Series(NUMBERS, DATES), {}),
        (forest(), X, TWO, {"sample_weight": WEIGHTS}),
        (make_pipeline(SimpleImputer(), DecisionTreeClassifier()), GAPS, THREE, {}),
        (DecisionTreeRegressor(), X, NUMBERS, {"scoring": "neg_mean_absolute_error"}),
        (GridSearchCV(scaled(forest()), {"randomforestclassifier__max_depth": [1, 4]}, cv=2), X, TWO, {}),
        (scaled(SVC()), X[np.arange(90) % 80], TWO, {"scoring": "roc_auc", "independent": True}),
        (SVC(kernel="poly", class_weight="balanced"), X, THREE, {"cv": KFold(2)}),
        (SVC(kernel="linear", C=0.1), X, np.array(["no", "yes"])[TWO], {"sample_weight": WEIGHTS}),
        (SVC(gamma="auto"), X, THREE, {}),
    ],
)
def test_a_stand_in_gives_the_plain_draws(model, rows, y, options, fits):
    assert_plain_draws(model, rows, y, **options)
    assert len(fits) >= 8
    assert all(fits)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "rows", "options"),
    [
        (forest(max_leaf_nodes=4), X, {}),
        (forest(class_weight="balanced_subsample"), X, {}),
        (forest(random_state=np.random.RandomState(0)), X, {}),
        (DecisionTreeClassifier(), X, {"sample_weight": WEIGHTS / 3}),
        (forest(), scipy.sparse.csr_array(X), {}),
        (forest(), X, {"scoring": lambda model, X, y: model.feature_importances_[0]}),
        (type("Mine", (DecisionTreeClassifier,), {})(), X, {}),
        (SVC(kernel="sigmoid"), X, {}),
    ],
)
def test_what_is_not_reproduced_is_refitted(model, rows, options, fits):
    rd.shuffle_test(model, rows, TWO, cv=2, n_draws=1, rng=0, **options)
    assert not fits


def test_margins_that_are_all_rounding_are_left_to_scikit_learn():
    assert agreement(SVC(), np.c_[X, np.full(90, 1.7e9)], np.arange(90) % 2, None) is None


@pytest.mark.parametrize(
    ("model", "rows"), [(forest(), GAPS), (GridSearchCV(forest(), {"ccp_alpha": [0, 0.1]}, cv=2), X)]
)
def test_one_fit_that_is_not_reproduced_is_left_to_scikit_learn(model, rows, fits):
    assert_plain_draws(model, rows, TWO, n_draws=2)
    assert set(fits) == {True, False}


@pytest.mark.parametrize("kind", [*KINDS, SVC])
def test_every_setting_of_this_scikit_learn_has_a_rule(kind):
    assert set(kind().get_params()) <= set(settings.RULES[kind.__name__])


def is_used(model, rows, y, fits):
    fits.clear()
    rd.shuffle_test(model, rows, y, cv=2, n_draws=1, rng=0)
    return bool(fits)


def test_another_random_stream_is_caught_though_every_prediction_agrees(monkeypatch, fits):
    model, rows = forest(max_features=None, bootstrap=False), np.c_[X[:, 0] + 20 * TWO, X[:, 0] + 20 * TWO]
    assert is_used(model, rows, TWO, fits)
    monkeypatch.setattr(planting, "_SEEDS", 2**30)
    assert not is_used(model, rows, TWO, fits)


def test_another_order_of_tied_rows_is_caught(monkeypatch, fits):
    model, rows, installed = RandomForestRegressor(3), np.rint(X), release.installed()
    assert is_used(model, rows, NUMBERS, fits)
    monkeypatch.setattr(release, "installed", lambda: installed._replace(shortest_quicksort=7))
    assert not is_used(model, rows, NUMBERS, fits)


def test_a_fault_beyond_the_trees_that_are_compared_is_caught(monkeypatch, fits):
    model, grown = RandomForestRegressor(8), forests.grown
    monkeypatch.setattr(planting, "_CELLS_AT_ONCE", 1)
    assert is_used(model, X, NUMBERS, fits)
    monkeypatch.setattr(forests, "grown", lambda *arguments: list(grown(*arguments))[:7])
    fits.clear()
    assert_plain_draws(model, X, NUMBERS, n_draws=1)
    assert len(fits) == 2  # of the real labels alone


def test_another_kernel_is_caught(monkeypatch, fits):
    gamma = support_vectors._gamma
    monkeypatch.setattr(support_vectors, "_gamma", lambda *arguments: gamma(*arguments) * 1.0001)
    assert not is_used(SVC(), X, TWO, fits)


@pytest.mark.parametrize(("model", "y"), [(scaled(forest()), THREE), (DecisionTreeRegressor(), NUMBERS)])
def test_an_assessment_is_the_same_with_a_stand_in(model, y, fits):
    ours, plain = assert_plain_draws(model, X, y, rd.assess)
    assert (ours.train_error, ours.cv_error) == (plain.train_error, plain.cv_error)
    assert fits == [True] * len(fits)
    assert len(fits) >= 2 + 3


def test_a_search_never_has_a_stand_in_for_an_svc(fits):
    rd.audit_search(GridSearchCV(scaled(SVC()), {"svc__C": [1, 2]}, cv=2), X, TWO, rng=0)
    assert not fits


def test_a_search_is_the_same_with_stand_ins(fits):
    grid = {"m__max_depth": [1, 5], "m__criterion": ["gini", "entropy"]}
    ours, plain = (
        rd.audit_search(GridSearchCV(model, grid, cv=2, scoring="neg_log_loss"), X, TWO, rng=0)
        for model in (Pipeline([("m", forest())]), Plain([("m", forest())]))
    )
    pd.testing.assert_frame_equal(ours.table, plain.table, check_exact=True)
    assert fits == [True] * (4 * 2 + 2)
    assert type(ours.fitted[-1]) is RandomForestClassifier
