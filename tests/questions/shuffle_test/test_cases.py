"""Inputs on which other tools report false significance, a false bound, or nothing at all."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.datasets import load_digits
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, PredefinedSplit, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from support import assert_names, codes, note_of, option, refused

import rademacher as rd


def correlation(X, y):
    return abs(np.corrcoef(X[:, 0], y)[0, 1])


def test_a_real_score_of_nan_is_an_error_that_names_the_cause():
    X, y = np.random.default_rng(0).normal(size=(2, 12, 1))
    with refused("model_failed", "fold 1", "nan", option("pooled")):
        rd.shuffle_test(Ridge(), X, y.ravel(), cv=LeaveOneOut(), scoring="r2")


@pytest.mark.slow
@pytest.mark.parametrize("model", [GaussianNB(), RidgeClassifier()])
def test_failed_draws_never_count_for_significance(model):
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 6 == 0
    X[y] += 9
    result = rd.shuffle_test(model, X, y, cv=KFold(5), scoring="roc_auc", n_draws=60, rng=0)
    orders = rd.Shuffle().draw(0, 0, 60, 30)
    has_a_fold_of_one_class = ~y[orders].reshape(60, 5, 6).any(axis=2).all(axis=1)
    np.testing.assert_array_equal(np.isnan(result.draws), has_a_fold_of_one_class)
    assert result.n_failed == has_a_fold_of_one_class.sum() > 50
    assert result.p_value >= (result.n_failed + 1) / 61
    assert (result.significant, result.hurdle) == (False, np.inf)
    assert_names(result.verdict, "Inconclusive", "failed")
    assert_names(note_of(result, "failed_draws"), "Only one class")  # scikit-learn's words
    assert result.to_dict()["hurdle"] is None


def test_scores_equal_but_for_rounding_tie():
    X, y = np.random.default_rng(4).normal(size=(30, 2)), np.arange(30) % 2

    def accuracy(X, y):
        folds = StratifiedKFold(3).split(X, y)
        return np.mean([np.mean(GaussianNB().fit(X[a], y[a]).predict(X[b]) == y[b]) for a, b in folds])

    for result in (
        rd.shuffle_test(accuracy, X, y, n_draws=99, rng=0),
        rd.shuffle_test(GaussianNB(), X, y, cv=3, n_draws=99, rng=0),
    ):
        counts = np.rint(30 * result.draws)
        assert result.n_reached == (counts >= round(30 * result.score)).sum()
    values = iter([0.1 + 0.2] + [0.3] * 20)
    assert rd.shuffle_test(lambda X, y: next(values), X, y, n_draws=20).p_value == 1


@pytest.mark.parametrize("constant", [0.0, 0.7, -3e-30])
def test_a_constant_score_has_p_1(constant):
    assert rd.shuffle_test(lambda X, y: constant, np.eye(9), np.arange(9)).p_value == 1


def test_tiny_scores_do_not_all_tie():
    x = np.arange(50.0)[:, None]
    assert rd.shuffle_test(lambda X, y: 1e-30 * correlation(X, y), x, x[:, 0], n_draws=99).p_value == 0.01


def test_an_unreached_score_is_at_the_limit_of_resolution():
    x = np.random.default_rng(0).normal(size=(50, 1))
    result = rd.shuffle_test(correlation, x, x[:, 0], n_draws=100, rng=0)
    assert result.p_value == result.resolution == 1 / 101
    assert_names(note_of(result, "resolution"), "1/101")
    assert result.p_interval == pytest.approx((0, 1 - 0.025 ** (1 / 100)))


@pytest.mark.slow
def test_labels_that_belong_to_subjects_are_shuffled_by_subject():
    subject = np.repeat(np.arange(10), 3)
    y = subject % 2
    X = y[:, None] + np.random.default_rng(0).normal(0, 0.01, (30, 1))
    result = rd.shuffle_test(GaussianNB(), X, y, groups=subject, n_draws=99, rng=0)
    assert (result.score, result.noise, result.significant) == (1, "shuffles of whole groups", True)
    with refused("unsupported", "within groups", "whole groups"):
        rd.shuffle_test(GaussianNB(), X, y, groups=subject, noise="within")
    free = rd.shuffle_test(correlation, X, y, groups=subject, noise=rd.Shuffle(), n_draws=20)
    assert "groups_ignored" in codes(free)
    assert "only 252 ways" in " ".join(str(rd.shuffle_test(correlation, X, y, groups=subject)).split())


@pytest.mark.slow
def test_dependent_series_get_a_note_and_a_noise_that_holds_the_rate():
    alarms = dict.fromkeys(["shuffle", "shift", "blocks"], 0)
    n_beaten = 0
    for seed in range(200):
        x, y = lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(size=(2, 300)))[:, 100:]
        x -= x.mean()
        for noise in alarms:
            result = rd.shuffle_test(lambda X, y: abs(y @ X), x, y, noise=noise, n_draws=19, rng=seed)
            alarms[noise] += result.significant
            n_beaten += noise == "shuffle" and result.p_value <= 0.05
            assert ("autocorrelated_target" in codes(result)) == (noise == "shuffle")
    assert n_beaten > 70
    assert max(alarms.values()) <= 19  # 10 are expected, with a standard error of 3


@pytest.mark.parametrize(("n", "noise"), [(200, "circular shifts"), (3000, "shuffles of blocks")])
def test_a_series_too_short_for_blocks_is_shifted_with_a_note(n, noise):
    x, y = lfilter([1], [1, -0.9], np.random.default_rng(0).normal(size=(2, n)))
    result = rd.shuffle_test(lambda X, y: y @ X, x, y, noise="blocks", n_draws=1)
    assert result.noise.startswith(noise)
    assert ("shifts_for_blocks" in codes(result)) == (n == 200)


@pytest.mark.slow
def test_a_majority_guesser_has_almost_no_noise_fit():
    X, y = np.arange(569.0)[:, None], np.arange(569) % 20 == 0
    result = rd.assess(DummyClassifier(), X, y, n_draws=300, rng=0)
    assert result.noise_fit == pytest.approx(np.sqrt(2 / np.pi / 569), abs=0.005)
    with refused("unsupported", "majority", option("noise")):
        rd.complexity(rd.Fitted(DummyClassifier(), X), noise=rd.Shuffle())
    on_coins = rd.shuffle_test(lambda X, y: max(y.mean(), 1 - y.mean()), X, y, noise=rd.Signs(), n_draws=39)
    assert not on_coins.significant
    assert "unfair_coins" in codes(on_coins)


def test_copies_of_subjects_are_noted_and_count_once_with_groups():
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(40), 50)
    X, y = rng.normal(size=(40, 5))[subject], rng.integers(2, size=40)[subject]
    tree = DecisionTreeClassifier()
    assert "repeated_rows" in codes(rd.assess(tree, X, y, n_draws=3))
    assert "repeated_rows" in codes(rd.shuffle_test(tree, X, y, n_draws=1))
    assert "repeated_rows" in codes(rd.complexity(rd.Fitted(tree, X), n_draws=1))
    grouped = rd.assess(tree, X, y, groups=subject, n_draws=5, rng=0)
    assert (grouped.n, grouped.noise_fit) == (40, 1)
    assert grouped.estimate == pytest.approx(1 + 3 * np.sqrt(np.log(40) / 80))
    assert grouped.cv_error > 0.25
    assert "repeated_rows" not in codes(grouped)
    measured = rd.complexity(rd.Fitted(tree, X, groups=subject), n_draws=5)
    assert (measured.n, measured.value) == (40, 1)


def test_an_enumerated_refit_with_groups_is_not_a_whole_count():
    fitted = rd.Fitted(DecisionTreeClassifier(), [[0], [0], [0], [1]], groups=[0, 0, 1, 1])
    assert rd.complexity(fitted).value == 0.75
    assert rd.complexity(rd.Fitted(DecisionTreeClassifier(), [[0], [0]])).fraction == Fraction(1, 2)


def test_ten_classes_have_a_chance_corrected_fit_and_no_binary_formula():
    X, y = load_digits(return_X_y=True)
    guesser, tree = rd.assess(
        [DummyClassifier(), DecisionTreeClassifier()], X[:400], y[:400], n_draws=5
    ).assessments.values()
    assert 0 < guesser.noise_fit < 0.05
    assert (tree.noise_fit, tree.n_classes, tree.estimate) == (1, 10, None)


@pytest.mark.slow
def test_a_search_that_turns_modest_on_noise_is_exposed():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (2000, 2))
    y = (X[:, 0] * X[:, 1] > 0) ^ (rng.random(2000) < 0.2)
    forest = RandomForestClassifier(15)
    search = GridSearchCV(forest, {"max_depth": [1, None]}, scoring="neg_brier_score", cv=2)
    result = rd.assess(search, X, y, cv=2, n_draws=3, rng=0)
    assert result.estimate < 0.2 < result.cv_error
    assert result.certificate is None
    assert set(codes(result)) >= {"cv_contradicts", "search_differs"}


def test_selection_inside_the_pipeline_reruns_on_each_draw():
    X, y = np.random.default_rng(0).normal(size=(60, 5000)), np.arange(60) % 2
    inside = make_pipeline(SelectKBest(k=20), RidgeClassifier())
    assert rd.shuffle_test(inside, X, y, cv=KFold(3), n_draws=24, rng=0).p_value > 0.1
    chosen_outside = SelectKBest(k=20).fit_transform(X, y)
    assert rd.shuffle_test(LogisticRegression(), chosen_outside, y, cv=3, n_draws=24, rng=0).p_value == 0.04


@pytest.mark.slow
def test_a_slow_signal_under_white_noise_is_not_cut_into_short_blocks():
    alarms = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        x, slow = lfilter([1], [1, -0.98], rng.normal(size=(2, 2000)))
        y, x = 0.3 * slow + rng.normal(size=2000), x - x.mean()
        alarms += rd.shuffle_test(
            lambda X, y: abs(y @ X), x, y, noise="blocks", n_draws=19, rng=seed
        ).significant
    assert alarms <= 11  # a length from lag 1 alone gives about 32
    assert "short_blocks" in codes(rd.shuffle_test(lambda X, y: y @ X, x, y, noise=rd.Shuffle(block=5)))
    assert "short_blocks" not in codes(
        rd.shuffle_test(lambda X, y: y @ X, x, rng.normal(size=2000), noise=rd.Shuffle(block=5))
    )


def test_class_weights_in_params_are_refused():
    X, y = np.random.default_rng(0).normal(size=(100, 2)), np.arange(100) % 7 == 0
    with refused("unsupported", option("sample_weight")):
        rd.shuffle_test(RidgeClassifier(), X, y, params={"sample_weight": 1 + 5 * y})
    related = {"sample_weight": 1 + 5 * y + X[:, 0] ** 2}
    assert "weights_depend_on_labels" in codes(
        rd.shuffle_test(RidgeClassifier(), X, y, params=related, n_draws=1)
    )


def test_small_stratified_folds_are_noted_however_they_are_given():
    rng = np.random.default_rng(0)
    X, y, fold_of = rng.normal(size=(40, 2)), rng.permutation(40) % 2, np.zeros(40)
    for fold, (_, test) in enumerate(folds := list(StratifiedKFold(5).split(X, y))):
        fold_of[test] = fold
    for cv in (folds, PredefinedSplit(fold_of)):
        assert "folds_depend_on_labels" in codes(rd.shuffle_test(RidgeClassifier(), X, y, cv=cv, n_draws=1))


def test_copies_inside_groups_are_noted():
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    X, y = rng.normal(size=(60, 3))[subject], rng.normal(size=60)[subject]
    assert "repeated_rows" in codes(rd.shuffle_test(Ridge(), X, y, groups=subject % 5, n_draws=1))
