import itertools
import json
import math
import random
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import scipy.stats
import sklearn
from lightgbm import LGBMClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, cohen_kappa_score, make_scorer, r2_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier
from support import codes, option, refused, unnamed

import rademacher as rd

RNG = np.random.default_rng(0)
X, NUMBERS = RNG.normal(size=(60, 3)), RNG.normal(size=60)
LABELS = (X[:, 0] + NUMBERS > 0).astype(int)


def first_column(X, y):
    return float(np.asarray(X)[:, 0] @ np.asarray(y))


@pytest.mark.parametrize(
    ("model", "y", "options"),
    [
        (GaussianNB(), LABELS, {}),
        (GaussianNB(), np.array(["a", "b", "c"] * 20), {"cv": 3, "scoring": "f1_macro"}),
        (
            GaussianNB(),
            LABELS,
            {"cv": StratifiedKFold(3, shuffle=True, random_state=1), "scoring": "neg_log_loss"},
        ),
        (LinearRegression(), NUMBERS, {"cv": GroupKFold(3), "groups": np.arange(60) // 5}),
        (Ridge(), X[:, :2] + 1, {"scoring": make_scorer(r2_score)}),
    ],
)
def test_each_draw_is_scikit_learns_cross_validated_score(model, y, options):
    result = rd.shuffle_test(model, X, y, noise=rd.Shuffle(), n_draws=4, rng=7, **options)
    orders = [np.arange(60), *rd.Shuffle().draw(7, 0, 4, 60)]
    expected = [cross_val_score(model, X, y[order], **options).mean() for order in orders]
    np.testing.assert_allclose([result.score, *result.draws], expected, rtol=1e-12)


def test_the_p_value_closes_on_the_count_over_every_order():
    x, y = np.array([[3.0], [1], [4], [1.5], [9], [2.6]]), np.array([2.0, 0, 1, 3.3, 2.5, 1.1])
    exact = np.mean([x[:, 0] @ np.array(order) >= x[:, 0] @ y for order in itertools.permutations(y)])
    result = rd.shuffle_test(first_column, x, y, n_draws=4000, rng=0)
    assert result.p_interval[0] < exact < result.p_interval[1]
    assert result.p_interval == pytest.approx(scipy.stats.binomtest(result.n_reached, 4000).proportion_ci())


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("n_draws", "delta"), [(18, 0.05), (19, 0.05), (39, 0.05), (99, 0.29), (40, 0.3)])
def test_the_hurdle_the_p_value_and_the_verdict_agree(n_draws, delta):
    for seed in range(30):
        y = 0.2 * X[:, 0] + np.random.default_rng(seed).normal(size=60)
        result = rd.shuffle_test(first_column, X, y, n_draws=n_draws, delta=delta, rng=seed)
        assert result.significant == (result.score > result.hurdle) == (result.p_value <= delta)
        assert (not unnamed(result.verdict, "Inconclusive", 19)) == (n_draws == 18)


@pytest.mark.slow
def test_an_early_stop_keeps_the_verdict_and_a_valid_p_value():
    p_values, lengths = [], []
    for seed in range(300):
        y = np.random.default_rng(seed).normal(size=60)
        short = rd.shuffle_test(first_column, X, y, n_draws=60, rng=seed, early_stop=True)
        p_values.append(short.p_value)
        lengths.append(short.n_draws)
        if seed < 60:
            full = rd.shuffle_test(first_column, X, y, n_draws=60, rng=seed)
            np.testing.assert_array_equal(short.draws, full.draws[: short.n_draws])
            assert short.significant == full.significant == (short.p_value <= 0.05)
        if short.stopped_early:
            assert short.draws[-1] > short.score
            assert short.p_value == 4 / short.n_draws
    for level in (0.05, 0.2, 0.5):
        assert np.mean(np.array(p_values) <= level) < level + 3 * math.sqrt(level * (1 - level) / 300)
    assert np.mean(lengths) < 20


@pytest.mark.parametrize(
    ("noise", "labels", "count"),
    [
        (rd.Shuffle(), "aabcc", 30),
        (rd.Shuffle(within=[0, 1, 0, 1, 0]), "abbcb", 6),
        (rd.Shuffle(whole=[2, 0, 2, 1, 2, 1]), "abacac", 6),
        (rd.Shuffle(whole=[0, 1, 2, 0, 1, 2]), "abaaca", 3),
        (rd.Shuffle(block=2), "abcdefg", 6),
        (rd.Shift(), "abcabc", 3),
    ],
)
def test_each_arrangement_is_as_likely_and_they_are_counted_right(noise, labels, count):
    labels = np.array(list(labels))
    seen = Counter(map("".join, labels[noise.draw(0, 0, 6000, len(labels))]))
    assert "".join(labels) in seen
    assert (
        len(seen) == count == round(math.exp(noise.log_arrangements(np.unique(labels, return_inverse=True)[1])))
    )
    assert scipy.stats.chisquare(list(seen.values())).pvalue > 0.001


def test_shuffles_respect_their_groups_and_blocks():
    groups = np.random.default_rng(0).permutation(60) // 6
    assert (groups[rd.Shuffle(within=groups).draw(0, 0, 50, 60)] == groups).all()
    for order in rd.Shuffle(whole=groups).draw(0, 0, 50, 60):
        assert sorted(order) == list(range(60))
        assert len(set(zip(groups, groups[order], strict=True))) == 10
    assert (np.diff(rd.Shuffle(block=6).draw(0, 0, 50, 60).reshape(50, 10, 6)) == 1).all()


def test_coin_flips_give_one_coin_a_group_and_keep_the_labels_spelling():
    groups, seen = np.arange(60) // 3, []
    y = np.array(["no", "yes"])[groups % 2]
    rd.shuffle_test(lambda X, y: seen.append(y) or 0, X, y, groups=groups, noise="signs", n_draws=5, rng=0)
    np.testing.assert_array_equal(
        np.array(seen[1:6]) == "yes", np.repeat(rd.Signs().draw(0, 0, 5, 20), 3, axis=1) > 0
    )
    flipped = rd.shuffle_test(first_column, X, NUMBERS, noise=rd.Signs(), n_draws=5, rng=0)
    np.testing.assert_allclose(flipped.draws, rd.Signs().draw(0, 0, 5, 60) @ (X[:, 0] * NUMBERS))


class Spy(ClassifierMixin, BaseEstimator):
    seen = []  # noqa: RUF012

    def fit(self, X, y, sample_weight=None):
        self.seen.append((X, y, sample_weight))
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.zeros(X.shape[0], int)


@pytest.mark.parametrize(
    "container", [pd.DataFrame, pl.DataFrame, scipy.sparse.csc_matrix, scipy.sparse.coo_array]
)
def test_tables_reach_the_pipeline_as_they_came(container):
    Spy.seen.clear()
    rd.shuffle_test(Spy(), container(X), pl.Series(LABELS) if container is pl.DataFrame else LABELS, n_draws=2)
    assert len(Spy.seen) == 5 * (1 + 2 + 1)  # the real labels, the draws, and the first draw again
    assert {type(table) for table, *_ in Spy.seen} == {container}


def test_aligning_on_a_pandas_index_does_not_undo_the_shuffle():
    frame = pd.DataFrame({"x": NUMBERS}, index=RNG.permutation(60))
    assert rd.shuffle_test(lambda X, y: X["x"].corr(y), frame, frame["x"], n_draws=19).p_value == 0.05


@pytest.mark.slow
def test_texts_a_precomputed_kernel_and_lightgbm():
    texts = [f"{'good' if label else 'bad'} film {row}" for row, label in enumerate(LABELS)]
    assert (
        rd.shuffle_test(make_pipeline(CountVectorizer(), MultinomialNB()), texts, LABELS, n_draws=2).score == 1
    )
    run = {"n_draws": 3, "rng": 0}
    np.testing.assert_array_equal(
        rd.shuffle_test(SVC(kernel="precomputed"), X @ X.T, LABELS, **run).draws,
        rd.shuffle_test(SVC(kernel="linear"), X, LABELS, **run).draws,
    )
    boosted = LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1, subsample=0.7, subsample_freq=1)
    assert rd.shuffle_test(boosted, *load_iris(return_X_y=True, as_frame=True), cv=3, n_draws=19).significant


def test_weights_reach_both_the_fit_and_the_score():
    weights, cv = RNG.uniform(0.1, 5, 60), KFold(3)
    expected = [
        accuracy_score(
            LABELS[b], GaussianNB().fit(X[a], LABELS[a], weights[a]).predict(X[b]), sample_weight=weights[b]
        )
        for a, b in cv.split(X)
    ]
    search = GridSearchCV(make_pipeline(make_pipeline(GaussianNB())), {}, cv=2)
    for model in (GaussianNB(), search):
        result = rd.shuffle_test(model, X, LABELS, cv=cv, sample_weight=weights, scoring="accuracy", n_draws=1)
        assert result.score == pytest.approx(np.mean(expected))
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make_pipeline(
            GaussianNB().set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        )
        result = rd.shuffle_test(routed, X, LABELS, cv=cv, sample_weight=weights, n_draws=1)
    assert result.score == pytest.approx(np.mean(expected))


def test_class_weights_move_with_the_labels_and_others_stay():
    Spy.seen.clear()
    result = rd.shuffle_test(Spy(), X, LABELS, sample_weight=1 + LABELS, n_draws=3)
    assert all((weights == 1 + y).all() for _, y, weights in Spy.seen)
    assert "weights_follow_labels" in codes(result)
    Spy.seen.clear()
    result = rd.shuffle_test(Spy(), X, LABELS, sample_weight=np.exp(X[:, 0]), n_draws=3)
    assert all((weights == np.exp(rows[:, 0])).all() for rows, _, weights in Spy.seen)
    assert "weights_depend_on_labels" in codes(result)


def test_a_search_gets_the_groups_and_params_are_split_with_the_rows():
    search = GridSearchCV(Ridge(), {"alpha": [1, 10]}, cv=GroupKFold(2))
    assert rd.shuffle_test(search, X, NUMBERS, groups=np.arange(60) // 5, cv=2, n_draws=1).n_failed == 0
    Spy.seen.clear()
    rd.shuffle_test(Spy(), X, LABELS, params={"sample_weight": X[:, 1]}, n_draws=1)
    assert all((weights == rows[:, 1]).all() for rows, _, weights in Spy.seen)


def test_the_sharpe_scorer_trades_the_forecasts_sign():
    returns, sharpes = 0.01 * (X[:, 0] + NUMBERS), []
    for train, test in KFold(5).split(X):
        profit = np.sign(LinearRegression().fit(X[train], returns[train]).predict(X[test])) * returns[test]
        sharpes.append(profit.mean() / profit.std(ddof=1))
    result = rd.shuffle_test(LinearRegression(), X, returns, scoring="Sharpe", noise="shift", n_draws=3)
    assert (result.score, result.kind) == (pytest.approx(np.mean(sharpes)), "asymptotic")


def test_everything_random_is_seeded_from_the_draw():
    search = GridSearchCV(ExtraTreeClassifier(), {"max_depth": [1, 3]}, cv=KFold(2, shuffle=True))
    before = np.random.get_state()[1].copy(), random.getstate()  # noqa: NPY002
    for model, options in [
        (search, {"cv": StratifiedKFold(2, shuffle=True)}),
        (GaussianNB(), {"cv": KFold(2, shuffle=True, random_state=np.random.RandomState(0))}),
        (lambda X, y: np.random.rand() + random.random(), {}),  # noqa: NPY002
        (lambda X, y, rng: np.random.default_rng(rng).random(), {}),
    ]:
        first, again = (rd.shuffle_test(model, X, LABELS, n_draws=n, rng=1, **options) for n in (6, 4))
        assert first.score == again.score
        np.testing.assert_array_equal(first.draws[:4], again.draws)
        assert len(set(first.draws)) > 1
    assert (np.random.get_state()[1] == before[0]).all()  # noqa: NPY002
    assert random.getstate() == before[1]


def test_folds_stratified_beforehand_are_noted():
    rows, y = RNG.normal(size=(300, 1)), RNG.integers(2, size=300)
    for splitter, noted in [(StratifiedKFold(), True), (KFold(), False)]:
        result = rd.shuffle_test(GaussianNB(), rows, y, cv=splitter.split(rows, y), n_draws=1)
        assert ("folds_depend_on_labels" in codes(result)) == noted


def test_a_loss_given_as_a_score_and_a_warning_are_noted():
    assert "worse_than_noise" in codes(
        rd.shuffle_test(lambda X, y: -first_column(X, y), X, X[:, 0], n_draws=99)
    )
    result = rd.shuffle_test(
        make_pipeline(StandardScaler(), LogisticRegression(max_iter=1)), X, LABELS, n_draws=2
    )
    assert (result.n_failed, "pipeline_warning" in codes(result)) == (0, True)


def test_the_result_is_strict_json_and_repeats_from_its_seed():
    result = rd.shuffle_test(first_column, X, NUMBERS, n_draws=10)
    fields = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert fields == rd.shuffle_test(first_column, X, NUMBERS, n_draws=10, rng=fields["seed"]).to_dict()


def scale_in_place(X, y):
    X *= 2
    return 0.0


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"model": GaussianNB}, refused("bad_option", "GaussianNB()")),
        ({"model": "ridge"}, refused("bad_option", option("model"))),
        ({"model": first_column, "cv": 3}, refused("conflicting_options", option("cv"))),
        (
            {"model": first_column, "sample_weight": np.ones(60)},
            refused("conflicting_options", "sample_weight"),
        ),
        ({"model": lambda X, y: [1, 2]}, refused("model_failed", "[1, 2]")),
        ({"model": scale_in_place, "X": X.copy()}, refused("model_failed", "X.copy()")),
        ({"model": StandardScaler()}, refused("conflicting_options", "StandardScaler", option("scoring"))),
        ({"X": X * np.nan}, refused("model_failed", "NaN")),
        ({"y": LABELS[:50]}, refused("mismatch", 50, 60)),
        ({"y": None}, refused("bad_option", "y", "None")),
        ({"y": ["a", "b", np.nan] * 20}, refused("bad_value", "row 2")),
        ({"y": np.ones(60)}, refused("too_little_data", "label")),
        ({"model": Ridge(), "y": ["a", "b"] * 30}, refused("bad_value", "'a'", "row 0")),
        ({"groups": [1, 2]}, refused("mismatch", 2, 60)),
        ({"groups": np.arange(60) % 2, "cv": 3}, refused("too_little_data", "3 folds", 2)),
        ({"groups": np.arange(60) % 7, "noise": "whole"}, refused("unsupported", 8, 9)),
        ({"noise": "within"}, refused("conflicting_options", option("groups"))),
        ({"noise": rd.Shuffle(block=40)}, refused("unsupported", "blocks", 40)),
        ({"noise": rd.Shuffle(within=[1, 2])}, refused("mismatch", 2, 60)),
        ({"noise": rd.Shift}, refused("bad_option", option("noise"))),
        ({"sample_weight": -np.ones(60)}, refused("bad_value", "Row 0", -1)),
        ({"scoring": "acuracy"}, refused("bad_option", option("scoring"))),
        ({"scoring": ["accuracy", "f1"]}, refused("bad_option", option("scoring"))),
        ({"scoring": cohen_kappa_score}, refused("bad_option", "make_scorer")),
        ({"scoring": "sharpe"}, refused("unsupported", "regressor")),
        ({"cv": "five"}, refused("bad_option", option("cv"))),
        ({"cv": [([0, 1], [99])]}, refused("bad_option", 60, option("cv"))),
        ({"n_draws": 10**8}, refused("bad_option", "10,000,000", option("n_draws"))),
    ],
)
def test_bad_input_gets_one_clear_error(changes, refusal):
    with refusal:
        rd.shuffle_test(**{"model": GaussianNB(), "X": X, "y": LABELS, "n_draws": 2} | changes)
