"""audit_search against scikit-learn's own figures, and against plain loops."""

import pickle
from copy import deepcopy

import numpy as np
import optuna
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import model_selection as selection
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import f1_score, make_scorer, mean_absolute_error
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import cautions, codes, note_of, option, refused

import rademacher as rd

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 4))
NUMBERS = X[:, 0] + RNG.normal(size=60)
y = (NUMBERS > 0.3).astype(int)
THREE = np.array(["low", "middle", "high"])[np.digitize(NUMBERS, [-0.6, 0.6])]
GROUPS = RNG.permutation(60) // 4
TREE = DecisionTreeClassifier(random_state=0)
RUN = {"rng": 0, "n_draws": 99}
FITS = []
optuna.logging.set_verbosity(optuna.logging.ERROR)


def bayes(**options):
    return GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 0.5, 5]}, **{"cv": 3} | options)


def ridges(kind=Ridge, **options):
    return GridSearchCV(kind(), {"alpha": [300, 0.1, 30]}, **{"cv": 3} | options)


def assert_as_scikit_learn(search, X, y, column="mean_test_score", **data):
    result, fitted = rd.audit_search(search, X, y, **data, **RUN), clone(search).fit(X, y, **data)
    np.testing.assert_allclose(result.table["score"], fitted.cv_results_[column], rtol=1e-9)
    assert result.score == pytest.approx(fitted.best_score_)
    assert result.table.index.get_loc(result.best) == fitted.best_index_
    assert result.lower < result.corrected <= result.score
    assert result.tied[0] == result.best
    return result, fitted


@pytest.mark.parametrize(
    ("search", "labels"),
    [
        *((bayes(scoring=name), y) for name in (None, "balanced_accuracy", "recall", "f1", "neg_brier_score")),
        *((bayes(scoring=name), y + 1) for name in ("f1", "roc_auc", "average_precision")),
        *((ridges(RidgeClassifier, scoring=name), y + 1) for name in ("roc_auc", "average_precision")),
        (GridSearchCV(TREE, {"max_depth": [2, 4]}, cv=3, scoring="precision"), y),
        *((bayes(scoring=name), THREE) for name in (None, "f1_macro", "neg_log_loss")),
        *((ridges(scoring=name), NUMBERS) for name in (None, "neg_root_mean_squared_error")),
    ],
)
def test_the_scores_and_the_winner_are_scikit_learns(search, labels):
    result, fitted = assert_as_scikit_learn(search, X, labels)
    assert result.best_params == fitted.best_params_


@pytest.mark.slow
@pytest.mark.parametrize(
    ("search", "labels"),
    [
        (bayes(scoring="roc_auc_ovr"), THREE),
        (bayes(scoring=make_scorer(f1_score, pos_label="ill")), np.where(y, "ill", "well")),
        (ridges(scoring=lambda model, X, y: -np.median(abs(model.predict(X) - y))), NUMBERS),
        (ridges(), np.column_stack([NUMBERS, X[:, 1]])),
    ],
)
def test_any_other_scorer_works(search, labels):
    assert_as_scikit_learn(search, X, labels)


@pytest.mark.parametrize(
    ("cv", "scoring", "groups"),
    [
        (selection.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0), "roc_auc", None),
        (selection.ShuffleSplit(3, test_size=0.3, random_state=np.random.RandomState(0)), "f1", None),
        (selection.TimeSeriesSplit(3), "neg_log_loss", None),
        (selection.LeaveOneGroupOut(), "accuracy", GROUPS),
        (selection.GroupKFold(3), "roc_auc", GROUPS),
        (selection.PredefinedSplit(np.arange(60) % 2 - 1), "roc_auc", None),
        pytest.param(selection.LeaveOneOut(), "accuracy", None, marks=pytest.mark.slow),
    ],
)
def test_every_kind_of_folds(cv, scoring, groups):
    assert_as_scikit_learn(bayes(cv=cv, scoring=scoring), X, y, groups=groups)


def test_a_pipeline_whose_steps_are_settings_is_left_as_it_was():
    steps = Pipeline([("scale", StandardScaler()), ("model", "passthrough")])
    grid = [{"model": [TREE], "model__max_depth": [1, 2]}, {"model": [GaussianNB()], "scale": ["passthrough"]}]
    search = GridSearchCV(steps, grid, cv=3, scoring="roc_auc")
    before = pickle.dumps(search)
    result, _ = assert_as_scikit_learn(search, pd.DataFrame(X), pd.Series(y))
    assert pickle.dumps(search) == before
    assert result.table.index[2] == "model=GaussianNB(), scale=passthrough"


def test_sparse_rows_a_precomputed_kernel_and_arguments_for_fit():
    assert_as_scikit_learn(ridges(), sparse.csr_array(X), NUMBERS)
    assert_as_scikit_learn(GridSearchCV(SVC(kernel="precomputed"), {"C": [0.01, 1]}, cv=3), X @ X.T, y)
    weights = np.arange(60.0)
    result = rd.audit_search({"a": Ridge()}, X, NUMBERS, params={"sample_weight": weights}, **RUN)
    expected = selection.cross_val_score(Ridge(), X, NUMBERS, params={"sample_weight": weights})
    assert result.score == pytest.approx(expected.mean())


def test_weights_reach_both_the_fit_and_the_score():
    weights, (train, test) = np.arange(60.0), np.arange(60).reshape(30, 2).T
    result = rd.audit_search([Ridge()], X, NUMBERS, sample_weight=weights, cv=[(train, test)], **RUN)
    fitted = Ridge().fit(X[train], NUMBERS[train], weights[train])
    assert result.score == pytest.approx(fitted.score(X[test], NUMBERS[test], weights[test]))


def test_of_several_scores_the_one_that_refit_names_is_used():
    several = {"area": "roc_auc", "right": "accuracy"}
    assert_as_scikit_learn(bayes(scoring=several, refit="area"), X, y, "mean_test_area")
    assert rd.audit_search(bayes(scoring=several, refit=False), X, y, scoring="right").scoring == "accuracy"

    def both(model, X, y):
        return {"right": np.mean(model.predict(X) == y), "wrong": np.mean(model.predict(X) != y)}

    assert_as_scikit_learn(bayes(scoring=both, refit="wrong"), X, y, "mean_test_wrong")


@pytest.mark.slow
def test_a_positive_class_by_name():
    labels = np.where(y, "ill", "well")
    expected = rd.audit_search(bayes(), X, y, scoring="average_precision", **RUN).score
    for weights in (None, np.ones(60)):
        run = {"scoring": "average_precision", "pos_label": "ill", "sample_weight": weights}
        assert rd.audit_search(bayes(), X, labels, **run, **RUN).score == pytest.approx(expected)


def test_a_loss_is_negated():
    result = rd.audit_search(ridges(), X, NUMBERS, scoring="mae", **RUN)
    assert (result.scoring, result.score) == ("neg_mean_absolute_error", result.table["score"].max())
    assert result.score < 0


def test_a_random_search_keeps_the_candidates_that_it_tried():
    search = RandomizedSearchCV(Ridge(), {"alpha": stats.loguniform(1, 1000)}, n_iter=3, cv=3)
    first, again, other = (rd.audit_search(search, X, NUMBERS, rng=seed, n_draws=99) for seed in (1, 1, 2))
    assert list(first.table.index) == list(again.table.index) != list(other.table.index)
    result = rd.audit_search(search.set_params(random_state=0).fit(X, NUMBERS), X, NUMBERS, **RUN)
    np.testing.assert_allclose(result.table["score"], search.cv_results_["mean_test_score"])
    assert (result.best_params, result.notes) == (search.best_params_, ())
    assert_as_scikit_learn(clone(search).set_params(random_state=np.random.RandomState(0)), X, NUMBERS)


def test_a_search_that_found_something_else_says_so():
    fitted = ridges().fit(X, NUMBERS)
    assert codes(rd.audit_search(fitted, X[:50], NUMBERS[:50], **RUN)) == ["other_score"]
    result = rd.audit_search(fitted, X[:, 1:], NUMBERS, **RUN)
    assert codes(result) == ["other_winner"]
    assert "other_winner" in cautions(result)
    assert codes(rd.audit_search(ridges(refit=lambda results: 0), X, NUMBERS, **RUN)) == ["own_rule"]


def test_a_dict_of_models_with_a_failure_and_a_warning():
    models = {
        "guess": DummyClassifier(),
        "broken": LogisticRegression(C=-1),
        "hasty": LogisticRegression(max_iter=1),
    }
    result = rd.audit_search(models, X, y, **RUN)
    assert (result.best, result.scoring, result.n_failed) == ("hasty", "accuracy", 1)
    assert codes(result) == ["candidates_failed", "candidates_warned"]
    assert "InvalidParameterError" in result.table.loc["broken", "remark"]
    assert "broken" not in result.tied
    assert "failed" in str(result)


def test_doubts_about_the_rows_are_in_the_verdict():
    def doubts(X, y, model=None, **options):
        result = rd.audit_search([model or Ridge()], X, y, **options, **RUN)
        assert all(note.brief in result.verdict for note in result.notes)
        return codes(result)

    walk = np.random.default_rng(0).normal(size=(400, 2)).cumsum(axis=0)
    assert doubts(np.tile(X, (2, 1)), np.tile(NUMBERS, 2)) == ["repeated_rows"]
    assert doubts(walk[:, :1], walk[:, 1]) == ["autocorrelated_target", "unstable_fits"]
    forward = {"cv": selection.TimeSeriesSplit(2), "scoring": "mse"}
    assert doubts(walk[:, :1], np.arange(400.0) ** 2, **forward) == ["long_memory"]
    assert doubts(X, NUMBERS, groups=np.arange(60) % 6, scoring="mae") == ["few_groups"]
    assert doubts(X, y, GaussianNB(), cv=10, scoring="f1") == ["small_folds"]
    assert doubts(X, np.sort(y), GaussianNB()) == []
    assert doubts(X, NUMBERS, make_pipeline(FrozenEstimator(StandardScaler().fit(X)), Ridge())) == [
        "frozen_step"
    ]


def test_a_stray_label_is_named():
    (note,) = rd.audit_search([TREE], X, np.r_[["hihg"], THREE[1:]], **RUN).notes
    assert "'hihg' has 1 row" in note.message


def build(params):
    return Ridge(alpha=params["alpha"], fit_intercept=params["intercept"])


def test_a_study_and_what_became_of_its_trials():
    def objective(trial):
        trial.suggest_float("alpha", 0.1, 1000, log=True)
        if trial.number == 0:
            raise optuna.TrialPruned
        trial.suggest_categorical("intercept", [True])
        if trial.number in (1, 2):
            raise [optuna.TrialPruned, ZeroDivisionError][trial.number - 1]
        return -selection.cross_val_score(build(trial.params), X, NUMBERS, cv=3).mean()

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(objective, n_trials=6, catch=ZeroDivisionError)
    study.add_trial(study.best_trial)
    study.ask()
    result = rd.audit_search(study, X, NUMBERS, build=build, cv=3, **RUN)
    assert [name.partition(":")[0] for name in result.table.index] == [f"trial {at}" for at in (1, 3, 4, 5)]
    np.testing.assert_allclose(result.table["score"][1:], [-trial.value for trial in study.trials[3:6]])
    assert result.adaptive
    assert "adaptive" in cautions(result)
    assert note_of(result, "trials").message.count("1 trial") == 5

    study.sampler = optuna.samplers.RandomSampler()
    assert not rd.audit_search(study, X, NUMBERS, build=build, cv=3, **RUN).adaptive
    for wrong, refusal in (
        (None, refused("bad_option", option("build"))),
        (lambda p: p["C"], refused("model_failed", "trial 3")),
        (repr, refused("bad_option", option("build"), "estimator")),
    ):
        with refusal:
            rd.audit_search(study, X, NUMBERS, build=wrong)


SERIES = pd.Series(y)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"search": TREE}, refused("bad_option", "GridSearchCV", "DecisionTreeClassifier")),
        ({"search": {}}, refused("bad_option", "candidates")),
        ({"search": {"a": 1}}, refused("bad_option", "estimator", 1)),
        ({"search": [TREE, Ridge()]}, refused("unsupported", "regressors")),
        ({"search": make_pipeline(StandardScaler(), bayes())}, refused("unsupported", "pipeline")),
        ({"search": selection.HalvingGridSearchCV(TREE, {})}, refused("unsupported", "halving")),
        ({"search": GridSearchCV(TREE, {"depth": [1]})}, refused("bad_option", "depth=1")),
        ({"search": GridSearchCV(TREE, {"max_depth": 1})}, refused("bad_option", "'max_depth'", "TypeError")),
        ({"search": GridSearchCV(TREE, {"max_depth": [-1]})}, refused("model_failed", "'max_depth=-1'")),
        (
            {"search": bayes(scoring=["f1", "recall"], refit=False)},
            refused("ambiguous", option("scoring", "f1")),
        ),
        ({"search": optuna.create_study(), "build": build}, refused("too_little_data", "trial")),
        (
            {"search": [SVC()], "scoring": "neg_log_loss"},
            refused("unsupported", "predict_proba", option("scoring")),
        ),
        (
            {"search": [Ridge()], "scoring": "roc_auc"},
            refused("conflicting_options", "roc_auc", "regressors", option("scoring")),
        ),
        ({"build": build}, refused("conflicting_options", option("build"))),
        ({"y": np.ones(60)}, refused("bad_value", "'1.0'")),
        ({"y": NUMBERS}, refused("bad_value", "fractions")),
        (
            {"search": bayes(cv=selection.KFold(2).split(X)).fit(X, y)},
            refused("bad_option", "generator", option("cv")),
        ),
        ({"y": y[1:]}, refused("mismatch", 59, 60)),
        ({"X": pd.DataFrame(X), "y": SERIES[::-1]}, refused("mismatch", "row 0", 59)),
        ({"y": THREE, "scoring": "roc_auc"}, refused("unsupported", option("scoring", "roc_auc_ovr"))),
        ({"y": np.where(y, "ill", "well"), "scoring": "f1"}, refused("ambiguous", option("pos_label", "well"))),
        ({"scoring": "f1", "pos_label": 2}, refused("bad_option", option("pos_label"))),
        ({"pos_label": 1}, refused("conflicting_options", option("pos_label"))),
        ({"scoring": "best"}, refused("bad_option", "accuracy", option("scoring"))),
        ({"scoring": lambda y, prediction: 0}, refused("bad_option", "make_scorer", option("scoring"))),
        (
            {"scoring": "roc_auc", "cv": selection.LeaveOneOut()},
            refused("too_little_data", "Fold 1", "1 row", option("cv")),
        ),
        ({"cv": selection.GroupKFold()}, refused("bad_option", option("groups"))),
        ({"cv": selection.KFold(), "groups": GROUPS}, refused("unsupported", "Fold 1", "group", option("cv"))),
        ({"cv": [(range(60), range(30))]}, refused("unsupported", "Fold 1", "row", option("cv"))),
        ({"groups": GROUPS % 3}, refused("too_little_data", "3 groups")),
        ({"n_draws": 5}, refused("bad_option", 5, 19, option("n_draws"))),
    ],
)
def test_bad_input_gets_one_clear_error(changes, refusal):
    with refusal:
        rd.audit_search(**{"search": bayes(), "X": X, "y": y} | changes)


def test_an_index_that_was_only_reset_is_no_mismatch():
    rd.audit_search(bayes(), pd.DataFrame(X), SERIES.set_axis(range(0, 120, 2)), **RUN)


class Counted(ClassifierMixin, BaseEstimator):
    def __init__(self, cut=0.0):
        self.cut = cut

    def fit(self, X, y):
        FITS.append(self.cut)
        if self.cut == 9 and FITS.count(9) == 1:
            raise MemoryError
        return self

    def predict(self, X):
        return (X[:, 0] > self.cut).astype(int)


def test_a_checkpoint_fits_only_what_is_missing_and_refuses_another_search(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    FITS.clear()
    search = GridSearchCV(Counted(), {"cut": [0, 9, 1]}, cv=selection.KFold(2, shuffle=True))
    run = {"search": search, "X": X, "y": y, "checkpoint": tmp_path / "run.sqlite", "n_draws": 99}
    with pytest.raises(KeyboardInterrupt):
        rd.audit_search(**run, progress=interrupt)
    assert rd.audit_search(**run).n_failed == 1
    resumed = rd.audit_search(**run | {"n_draws": 199, "delta": 0.1})
    # Each run fits the first candidate once more, to see that it is the same, and ends with the best one.
    assert FITS == [0, 0, 0, 0, 0, 0, 9, 1, 1, 0, 0, 0, 0, 0, 9, 9, 0, 0, 0]
    assert (
        resumed.to_dict() == rd.audit_search(search, X, y, n_draws=199, delta=0.1, rng=resumed.seed).to_dict()
    )

    wider = deepcopy(search).set_params(param_grid={"cut": [0, 9, 2]})
    changes = {
        "candidates": {"search": wider},
        "folds": {"cv": 2},
        "scoring": {"scoring": "f1"},
        "data": {"X": -X},
    }
    for what, change in changes.items():
        with refused("bad_checkpoint", what):
            rd.audit_search(**run | change)


@pytest.mark.slow
def test_workers_do_not_change_the_result():
    search = RandomizedSearchCV(
        DecisionTreeClassifier(max_features=1),
        {"max_depth": stats.randint(1, 9)},
        n_iter=6,
        cv=selection.ShuffleSplit(3, test_size=0.4),
    )
    alone, shared = (rd.audit_search(search, X, y, rng=3, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert alone.to_dict() == shared.to_dict()


CHOSEN = [0]


def chosen_columns(X):
    return X[:, CHOSEN]


@pytest.mark.parametrize("before", [[], [GaussianNB(), TREE]])
def test_a_checkpoint_refuses_a_change_that_no_hash_sees(tmp_path, before):
    CHOSEN[0] = 0
    models = [*before, make_pipeline(FunctionTransformer(chosen_columns), RidgeClassifier())]
    run = {"scoring": "roc_auc", "checkpoint": tmp_path / "run.sqlite", "n_draws": 99}
    assert rd.audit_search(models, X, y, **run).to_dict() == rd.audit_search(models, X, y, **run).to_dict()
    CHOSEN[0] += 1
    with refused("bad_checkpoint", "pipeline", "candidate"):
        rd.audit_search(models, X, y, **run)


def test_a_study_that_ran_the_other_way_gets_no_verdict():
    study = optuna.create_study(direction="minimize")
    for alpha in (1.0, 100.0, 1e4):
        loss = -selection.cross_val_score(Ridge(alpha), X, X[:, 0], scoring="neg_mean_absolute_error").mean()
        spaces = {"alpha": optuna.distributions.FloatDistribution(1, 1e4)}
        study.add_trial(optuna.trial.create_trial(params={"alpha": alpha}, distributions=spaces, value=loss))
    for scoring, is_doubted in (("mae", False), (make_scorer(mean_absolute_error), True)):
        result = rd.audit_search(study, X, X[:, 0], build=lambda params: Ridge(**params), scoring=scoring)
        assert ("other_direction" in codes(result), result.withheld) == (is_doubted, is_doubted)
