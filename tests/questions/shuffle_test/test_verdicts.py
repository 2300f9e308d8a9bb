"""When a shuffle test draws more, tests a second reading, asks, or gives no verdict."""

import math

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.signal import lfilter
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_iris
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.linear_model import ElasticNetCV, LassoCV, Ridge, RidgeClassifier, RidgeCV
from sklearn.metrics import average_precision_score, f1_score, make_scorer
from sklearn.model_selection import GroupKFold, StratifiedKFold, TunedThresholdClassifierCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import answer, cautions, codes, option, refused, run, run_or_raise

import rademacher as rd

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3))
NUMBERS = 2 * X[:, 0] + RNG.normal(size=60)
Y = (NUMBERS > 0).astype(int)
QUICK = {"n_draws": 99, "rng": 0}


def with_p_value(chance, **options):
    """A pipeline whose draws each reach the real score with this chance."""
    real = np.arange(30)
    return rd.shuffle_test(
        lambda X, y, seed: 1 - chance if y[0] == 0 and (y == real).all() else seed % 9973 / 9973,
        real,
        real,
        independent=True,
        **options,
    )


@pytest.mark.slow
def test_a_run_draws_more_only_near_the_threshold_and_owns_up_to_what_is_left(tmp_path):
    for chance, n_draws in ((0.0001, 99), (0.5, 19)):
        clear = with_p_value(chance, rng=0)
        assert (clear.n_draws, clear.extended, "borderline" in clear.verdict) == (n_draws, False, False)
    near = max((with_p_value(0.05, rng=seed) for seed in range(4)), key=lambda result: result.n_draws)
    assert (near.n_draws, near.extended, "borderline" in near.verdict) == (999, True, True)
    assert near.significant == (near.p_value <= 0.05) == (near.score > near.hurdle)
    near.save(tmp_path / "near.json")
    assert rd.load(tmp_path / "near.json").p_value == near.p_value
    given = with_p_value(0.05, n_draws=999, rng=near.seed)
    assert "borderline" in given.verdict
    np.testing.assert_array_equal(given.draws, near.draws[:999])


@pytest.mark.slow
@pytest.mark.parametrize("chance", [0.035, 0.048, 0.06, 0.2])
def test_an_early_stop_gives_the_verdict_of_the_whole_run(chance):
    whole, stopped = with_p_value(chance, n_draws=999, rng=1), with_p_value(chance, early_stop=True, rng=1)
    assert stopped.significant == whole.significant
    assert stopped.n_draws == whole.n_draws or (stopped.stopped_early and stopped.n_reached == 50)


def assert_withheld(result, code, tmp_path):
    assert (result.p_value <= 0.05, result.significant, result.withheld) == (True, False, True)
    assert (result.verdict.startswith("No verdict"), code in codes(result)) == (True, True)
    result.save(tmp_path / "result.json")
    assert rd.load(tmp_path / "result.json").withheld


def test_a_series_with_no_dates_is_tested_both_ways(tmp_path):
    def likeness(X, y):
        return abs(np.corrcoef(X, y)[0, 1])

    x, y = lfilter([1], [1, -0.9], np.random.default_rng(4).normal(size=(2, 300)))
    assert_withheld(rd.shuffle_test(likeness, x, y, **QUICK), "autocorrelated_target", tmp_path)
    assert rd.shuffle_test(likeness, x, y, noise="shift", **QUICK).verdict.startswith("Not significant")
    related = rd.shuffle_test(likeness, y, y + x / 3, **QUICK)
    assert (related.significant, related.verdict.startswith("Significant"), cautions(related)) == (
        True,
        True,
        {},
    )
    assert rd.shuffle_test(GaussianNB(), *load_iris(return_X_y=True), **QUICK).significant


def test_labels_in_a_designed_order_keep_their_verdict():
    y, rows = np.arange(60) % 2, X + 3 * (np.arange(60) % 2)[:, None]
    assert rd.shuffle_test(RidgeClassifier(), rows, y, **QUICK).significant


@pytest.mark.slow
def test_copies_of_subjects_are_tested_both_ways(tmp_path):
    subject = np.random.default_rng(0).permutation(np.arange(120) % 40)
    noise, model = np.random.default_rng(1).integers(2, size=40)[subject], KNeighborsClassifier(1)
    assert_withheld(rd.shuffle_test(model, X[subject], noise, **QUICK), "repeated_rows", tmp_path)
    assert not rd.shuffle_test(model, X[subject], noise, groups=subject, **QUICK).significant
    ignored = rd.shuffle_test(
        model, X[subject], noise, groups=subject, cv=StratifiedKFold(), noise="shuffle", **QUICK
    )
    assert_withheld(ignored, "groups_ignored", tmp_path)
    assert rd.shuffle_test(RidgeClassifier(), X[subject], Y[subject], **QUICK).significant


@pytest.mark.slow
def test_weights_that_give_the_labels_away_are_tested_both_ways(tmp_path):
    noise = np.random.default_rng(2).integers(2, size=60)
    weights = 1 + 20 * noise + X[:, 2] ** 2
    result = rd.shuffle_test(RidgeClassifier(), X, noise, sample_weight=weights, **QUICK)
    assert_withheld(result, "weights_depend_on_labels", tmp_path)
    options = {"sample_weight": 1 + 2 * Y + X[:, 2] ** 2, "scoring": "roc_auc"}
    assert rd.shuffle_test(RidgeClassifier(), X, Y, **options, **QUICK).significant


def test_a_real_signal_survives_folds_that_were_stratified_beforehand():
    result = rd.shuffle_test(RidgeClassifier(), X, Y, cv=list(StratifiedKFold().split(X, Y)), **QUICK)
    assert result.verdict == "Significant: noise rarely scores this well."
    assert "folds_depend_on_labels" in codes(result)


@pytest.mark.usefixtures("in_a_folder")
def test_a_copy_of_the_target_does_not_pass_the_gate():
    pd.DataFrame(X, columns=list("abc")).assign(y=Y, outcome=5 - Y).to_csv("rows.csv", index=False)
    command = ("shuffle", "rows.csv", "--target", "y", "--model", "ridge", "--draws", 39)
    assert answer(*command)["withheld"]
    assert run(*command, "--require-significant").exit_code == 1
    assert run(*command, "--require-significant", "--exclude", "outcome").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("names", [("good", "bad"), (1, 2)])
@pytest.mark.parametrize(
    ("scoring", "function", "method"),
    [("f1", f1_score, "predict"), ("average_precision", average_precision_score, "predict_proba")],
)
def test_the_positive_class_is_asked_for(names, scoring, function, method):
    y = np.array(names)[Y]
    for question in (rd.shuffle_test, rd.assess):
        with pytest.raises(rd.InputError) as error:
            question(GaussianNB(), X, y, scoring=scoring, n_draws=1)
        assert (error.value.code, error.value.option) == ("ambiguous", "pos_label")
    for name in names:
        scorer = make_scorer(function, response_method=method, pos_label=name)
        result = rd.shuffle_test(GaussianNB(), X, y, scoring=scoring, pos_label=name, n_draws=1)
        assert result.score == pytest.approx(cross_val_score(GaussianNB(), X, y, scoring=scorer).mean())
    settled = rd.shuffle_test(GaussianNB(), X, np.array(["No", "Yes"])[Y], scoring=scoring, n_draws=1)
    assert settled.score == pytest.approx(cross_val_score(GaussianNB(), X, Y, scoring=scoring).mean())


def test_one_label_in_two_forms_of_unicode_is_one_class():
    y = np.array(["thé", "café"], object)[Y]
    mixed = np.where((np.arange(60) % 2 == 0) & (Y == 1), "cafe\u0301", y)
    assert rd.shuffle_test(GaussianNB(), X, mixed, n_draws=1).score == pytest.approx(
        cross_val_score(GaussianNB(), X, y).mean()
    )
    assessed = rd.assess(GaussianNB(), X[:40], y[:40], test=(X[40:], mixed[40:]), n_draws=1)
    assert assessed.test_error == pytest.approx(1 - GaussianNB().fit(X[:40], y[:40]).score(X[40:], y[40:]))


class Renaming(ClassifierMixin, BaseEstimator):
    def __init__(self, depth=1):
        self.d = depth

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.zeros(len(X))


@pytest.mark.usefixtures("in_a_folder")
@pytest.mark.parametrize("command", [["shuffle"], ["assess"], ["search", "--sweep", "depth=1,2"]])
def test_a_model_that_cannot_be_copied_and_the_target_as_groups_are_refused(command, tmp_path):
    pd.DataFrame(X, columns=list("abc")).assign(y=Y).to_csv("rows.csv", index=False)
    (tmp_path / "mine.py").write_text(f"from {__name__} import Renaming")
    with refused("model_failed", "__init__"):
        run_or_raise(*command, "rows.csv", "--target", "y", "--model", "mine.py:Renaming")
    command = [word.replace("depth", "max_depth") for word in command]
    with refused("conflicting_options", option("groups")):
        run_or_raise(*command, "rows.csv", "--target", "y", "--model", "tree", "--groups", "Y")


class WatchedGroupKFold(GroupKFold):
    seen = []  # noqa: RUF012

    def split(self, X, y=None, groups=None):
        self.seen.append(len(groups) == len(X))
        return super().split(X, y, groups)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "model",
    [
        lambda cv: LassoCV(cv=cv, alphas=[0.1, 1]),
        lambda cv: RidgeCV(cv=cv),
        lambda cv: make_pipeline(StandardScaler(), ElasticNetCV(cv=cv, alphas=[0.1, 1])),
        lambda cv: TransformedTargetRegressor(LassoCV(cv=cv, alphas=[0.1, 1])),
        lambda cv: CalibratedClassifierCV(RidgeClassifier(), cv=cv),
        lambda cv: TunedThresholdClassifierCV(GaussianNB(), cv=cv, thresholds=3),
        lambda cv: make_pipeline(RFECV(Ridge(), cv=cv), Ridge()),
        pytest.param(
            lambda cv: make_pipeline(SequentialFeatureSelector(Ridge(), cv=cv), Ridge()),
            marks=pytest.mark.skipif(
                sklearn.__version__.startswith("1.6."),
                reason="scikit-learn 1.6 cannot route groups to this step",
            ),
        ),
    ],
)
def test_an_inner_splitter_of_groups_is_given_them(model):
    WatchedGroupKFold.seen.clear()
    options = {"groups": np.arange(60) // 5, "cv": 2, "n_draws": 1, "rng": 0}
    assert math.isfinite(rd.shuffle_test(model(WatchedGroupKFold(2)), X, Y, **options).score)
    assert math.isfinite(rd.assess(model(WatchedGroupKFold(2)), X, Y, **options).cv_error)
    assert set(WatchedGroupKFold.seen) == {True}
