"""Certificates of linear rules, trees and held-out rows, against plain sums and their worked figures."""

import itertools
import math

import known_laws
import numpy as np
import pytest
from brute import in_whole_numbers, kl_upper, sauer
from scipy import optimize, sparse, special, stats
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier as Tree

import rademacher as rd
from rademacher._pipelines.rows import checked_rows
from rademacher._questions.assess.certificates import held_out, score_limits
from rademacher._questions.assess.certificates.in_sample import every_bound
from rademacher._questions.assess.certificates.linear import layer_of
from rademacher._questions.assess.certificates.pac_bayes import rule_of
from rademacher._questions.assess.certificates.trees import pruned_size

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def bounds_of(model, X, y):
    fit, bounds = every_bound(model.fit(X, y), checked_rows(X, y, classify=True), 0.05, 0)
    return fit, {bound.method: bound for bound in bounds}


def clouds(n, width, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=n)
    return rng.normal(size=(n, width)) + 3 * (2 * y[:, None] - 1) / math.sqrt(width) + 4, y


def rows_of(labels, groups=None):
    return checked_rows(np.zeros(len(labels)), labels, classify=True, groups=groups)


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("model", "count", "share"),
    [
        (Tree(max_depth=1), (2 * 999 + 1) * 2**2, 1 / 2 / 2),
        (LOGISTIC, sauer(1000, 3), 1 / 3),
        (LogisticRegression(), sauer(1000, 3), 1 / 4),
        (SVC(kernel="poly", degree=2), sauer(1000, 6), 1 / 2),
        (AdaBoostClassifier(n_estimators=2), sauer(2 * 999, 2) * sauer(1000, 3), 1 / 3 / 6),
        (MLPClassifier((2,), max_iter=5, random_state=0), sauer(1000, 3) ** 2 * sauer(1000, 7), 1 / 3),
    ],
)
def test_each_class_is_counted_on_any_rows_and_pays_for_its_routes(model, count, share):
    X, y = clouds(200, 2)
    X = (X - 4).round()  # so few cuts are seen that counting those would show
    y ^= np.arange(200) % 9 == 0
    fit, bounds = bounds_of(model, X, y)
    assert bounds["hypergeometric"].value == pytest.approx(
        in_whole_numbers(int(fit.wrong.sum()), 200, count, 0.05 * share)
    )


def test_a_split_that_changes_no_prediction_is_not_paid_for():
    X = np.arange(12.0)[:, None]
    tree = Tree(max_depth=2, min_samples_leaf=3).fit(X, [0, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 1])
    assert (tree.get_n_leaves(), pruned_size(tree.tree_)) == (4, (1, 1))
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X = np.sort(rng.normal(size=(60, 1)), axis=0)
        tree = Tree(max_depth=5, min_samples_leaf=3).fit(X, rng.integers(3, size=60))
        assert np.count_nonzero(np.diff(tree.predict(X))) <= pruned_size(tree.tree_)[1] < tree.get_n_leaves()


@pytest.mark.parametrize(
    ("n", "width", "form"), [(300, 3, np.asarray), (200, 40, np.asarray), (200, 40, sparse.csr_matrix)]
)
def test_the_pac_bayes_limit_is_the_formula_written_out(n, width, form):
    X, y = clouds(n, width)
    is_sparse = form is not np.asarray
    model = make_pipeline(StandardScaler(with_mean=not is_sparse), LogisticRegression())
    fit, bounds = bounds_of(model, form(X), y)
    seen, signs, m = X[fit.reference], 2 * y - 1, len(fit.others)
    z = (X - seen.mean(axis=0) * (not is_sparse)) / seen.std(axis=0)
    z = np.c_[z / np.sqrt((z[fit.reference] ** 2).mean()), np.full(n, math.hypot(1, math.sqrt(width) / 4))]
    w = np.linalg.lstsq(z, model.decision_function(form(X)))[0]
    first = LogisticRegression(fit_intercept=False).fit(z[fit.reference], y[fit.reference])
    centre, p = first.coef_[0], first.predict_proba(z[fit.reference])[:, 1]
    A = np.eye(width + 1) + (z[fit.reference].T * p * (1 - p)) @ z[fit.reference]
    margins = (signs * (z @ w) / np.sqrt(np.einsum("ij,jk,ik->i", z, np.linalg.inv(A), z)))[fit.others]
    np.testing.assert_allclose(rule_of(fit, layer_of(fit, standardised=True)).margins, margins, rtol=1e-2)

    def limit(log_size, theta, sigma, t):
        s = math.exp(log_size)
        q = special.ndtr(theta - s * margins / sigma).mean()
        ratio = sigma**2 / t**2
        kl = (s * w - centre) @ A @ (s * w - centre) / (2 * t**2) + (width + 1) / 2 * (
            ratio - 1 - math.log(ratio)
        )
        return kl_upper(q, (kl + math.log(300 * math.sqrt(m) / (0.05 / 3))) / m) / special.ndtr(theta)

    settings = itertools.product((0, 1, 1.5, 2, 2.5), 2 ** (-np.arange(10) / 2), (0.5, 1, 2))
    least = min(
        optimize.minimize_scalar(limit, bounds=(-2, 2), args=triple, options={"xatol": 0.01}).fun
        for triple in settings
    )
    assert bounds["PAC-Bayes"].value == pytest.approx(least, rel=0.01)


def test_the_prior_never_sees_the_rows_that_count():
    X, y = clouds(400, 5)
    fit, _ = bounds_of(LOGISTIC, X, y)
    X[fit.others], y[fit.others] = 9 * X[fit.others], 1 - y[fit.others]
    other, _ = bounds_of(make_pipeline(StandardScaler(), LogisticRegression()), X, y)
    first, second = (rule_of(one, layer_of(one, standardised=True)) for one in (fit, other))
    assert first.prior_square == second.prior_square
    assert first.square != second.square


def test_the_held_out_limits_have_their_worked_figures():
    def marks(some, n):
        return np.arange(n) < some

    plain, grouped = rows_of(np.zeros(100)), rows_of(np.zeros(200), np.arange(200) % 100)
    labels, right = marks(20, 400), np.r_[marks(15, 20), marks(342, 380)]
    transfer = held_out.by_transfer(marks(5, 100), plain, marks(10, 1000), rows_of(np.zeros(1000)), 0, 0.05)
    found = [
        (held_out.mean_limit(marks(5, 100), plain, 0.05).upper, 0.10225),
        (held_out.mean_limit(marks(20, 200), grouped, 0.05).upper, 0.18883),
        (held_out.mean_limit(np.full(100, 1.0), plain, 0.05, (0, 10)).upper, 1.88829),
        (held_out.mean_limit(np.full(100, 3.0), plain, 0.05, (2, 12)).upper, 3.88829),
        (score_limits.ratio_limit(marks(45, 100), marks(50, 100), plain, 0.05).value, 0.80117),
        (score_limits.ratio_limit(marks(180, 200), marks(200, 200), grouped, 0.05).value, 0.81117),
        (score_limits.balanced_accuracy_limit(right, rows_of(labels), 0.05).value, 0.66877),
        (score_limits.roc_auc_limit(0.9, rows_of(marks(100, 5000)), 0.05).value, 0.81117),
        (transfer.value, 0.13115),
    ]
    np.testing.assert_allclose(*zip(*found, strict=True), atol=1e-5)


def test_many_classes_share_one_limit_on_their_mean_recall():
    labels = np.arange(330) % 10
    found = score_limits.balanced_accuracy_limit(np.arange(330) >= 10, rows_of(labels), 0.05)
    assert found.value == pytest.approx(1 - kl_upper(1 / 33, math.log(40) / 330))


def test_a_ratio_in_mixed_groups_is_where_the_test_stops_rejecting():
    groups, place = np.arange(200) // 4, np.arange(200) % 4
    cases, hits = (place < 2) & (groups < 40), (place < 2) & (groups < 30)
    ratio = score_limits.ratio_limit(hits, cases, rows_of(cases, groups), 0.05).value
    mean = 0.5 * 0.75 + ratio * 0.5
    assert stats.entropy([mean, 1 - mean], [ratio, 1 - ratio]) == pytest.approx(math.log(20) / 40)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "goals"),
    [("cancer", (0.20, 0.37, 0.26)), ("digits", (0.43, 0.45, 0.43))],
    ids=["cancer", "digits"],
)
def test_training_rows_alone_certify_something_worth_having(data, goals):
    X, y = load_breast_cancer(return_X_y=True) if data == "cancer" else load_digits(return_X_y=True)
    X, X_test, y, y_test = train_test_split(X, y if data == "cancer" else y >= 5, test_size=0.2, random_state=0)
    for model, goal in zip((Tree(max_depth=1), Tree(max_depth=4), LOGISTIC), goals, strict=True):
        result = rd.assess(model, X, y, n_draws=1, cv=2, rng=0)
        assert 1 - result.fitted.score(X_test, y_test) < result.certificate.value <= goal
        assert result.certificate.value < result.rademacher_bound.value


@pytest.mark.slow
@pytest.mark.parametrize("name", known_laws.HELD_OUT)
def test_a_held_out_limit_fails_no_more_often_than_delta(name):
    assert 0 < known_laws.failure_rate(known_laws.HELD_OUT[name], 300) <= known_laws.DELTA


@pytest.mark.slow
@pytest.mark.parametrize("law", ["40 decoy features", "Rare huge values"])
def test_features_that_fool_a_plain_limit_do_not_fool_the_certificate(law):
    errors, limits, naive = known_laws.from_training_rows(
        known_laws.laws()[law], known_laws.MODELS["Logistic"], 30
    ).T
    assert (limits > errors).all()
    assert (naive < errors).mean() > known_laws.DELTA
