"""Certificates from training rows alone. Coverage cannot catch a wrong constant, so each has a fixture."""

import math

import brute
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn import preprocessing as pre
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier as Tree
from support import assert_names

import rademacher as rd
from rademacher._pipelines.rows import checked_rows
from rademacher._questions.assess.certificates.fit import Fit, taken_apart
from rademacher._questions.assess.certificates.in_sample import certify
from rademacher._questions.assess.certificates.limits import Issuer
from rademacher._questions.assess.certificates.linear import layer_of
from rademacher._questions.assess.certificates.svms import norm_under
from rademacher.theory import _counts as counts

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def clouds(n, width, gap=2.0, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=n)
    return rng.normal(size=(n, width)) + gap * (2 * y[:, None] - 1) / math.sqrt(width), y


def xor(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n, 2))
    return X, (X[:, 0] * X[:, 1] > 0) ^ (rng.random(n) < 0.2)


def limits(fitted, X, y, delta=0.05, groups=None):
    return certify(fitted, checked_rows(X, y, classify=True, groups=groups), Issuer(delta, 0, ""))


def certified(fitted, X, y, **others):
    """The Rademacher bound, or why there is none."""
    return getattr(found := limits(fitted, X, y, **others), "rademacher", found)


def parts(fitted, X, y):
    return Fit.of(*taken_apart(fitted)[:2], checked_rows(X, y, classify=True), 0)


def luck(limit, share):
    """The last term of B3, which shows the share of δ that was spent."""
    return pytest.approx(
        math.sqrt(math.log((2 + ("sampling" in limit.terms)) / (0.05 * share)) / (2 * limit.n))
    )


def mlp(*layers):
    return MLPClassifier(layers, solver="lbfgs", max_iter=20, alpha=5, random_state=0)


def test_the_stump_on_breast_cancer_beats_the_textbook(tmp_path):
    result = rd.assess(Tree(max_depth=1), *load_breast_cancer(return_X_y=True), n_draws=2, rng=0)
    limit = result.rademacher_bound
    assert limit.certified
    assert limit.complexity == pytest.approx(0.12241, abs=0.002)
    assert 0.31 < limit.value == math.fsum(limit.terms.values()) < 0.371
    assert limit.terms["confidence"] == luck(limit, 1 / 2 / 2)  # routes, depths
    result.save(tmp_path / "stump.json")
    assert rd.load(tmp_path / "stump.json").rademacher_bound.terms == limit.terms


def test_a_tree_pays_for_its_size_and_for_a_search():
    X, y = xor(500, 0)
    y = (X[:, 0] > 0.5) ^ (X[:, 1] > 0.5) ^ (X[:, 0] < -0.7)  # so that no split is pruned
    two = certified(Tree(max_depth=2).fit(X, y), X, y)
    assert two.terms["confidence"] == luck(two, 1 / 2 / 6)
    assert two.complexity == pytest.approx(
        rd.complexity(rd.Trees(X, depth=2), n_draws=500, rng=1).value, abs=0.01
    )
    search = GridSearchCV(Tree(max_leaf_nodes=6), {"min_samples_leaf": [1, 2, 3]}, cv=2).fit(X, y)
    five = certified(search, X, y)
    assert five.terms["confidence"] == luck(five, 1 / 2 / 30 / 3)
    assert five.complexity == pytest.approx(math.sqrt(2 * math.log(42 * 999**5 * 2**6) / 500))


def test_counts_are_never_below_the_true_ones():
    for size in range(1, 40):
        for most in range(size + 2):
            exact = math.log(sum(math.comb(size, k) for k in range(most + 1)))
            assert exact - 1e-12 <= counts.log_choices(size, most) <= exact + 0.7
    X = np.random.default_rng(0).normal(size=(12, 2))
    n_trees = np.unique(brute.trees(X, 2), axis=1).shape[1]
    assert math.log(n_trees) <= min(counts.log_trees_of_depth(2, 12, 2, 22), counts.log_trees_of_size(3, 22, 2))
    assert math.log(brute.halfplanes(X).shape[1]) <= counts.log_linear_rules(3, 12, 2)


def test_a_linear_rule_is_bounded_by_its_dimension():
    X, y = clouds(5000, 3)
    limit = certified(make_pipeline(pre.StandardScaler(), PCA(2), LogisticRegression()).fit(X, y), X, y)
    labellings = sum(math.comb(5000, k) for k in range(5))
    assert limit.complexity == pytest.approx(rd.theory.massart(labellings, 5000))
    assert limit.terms["confidence"] == luck(limit, 1 / 3)


def test_with_many_dimensions_and_classes_it_is_bounded_by_its_margin():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=4000)
    X = rng.normal(size=(4000, 200)) + 30 * (np.arange(200) % 3 == y[:, None]) + 50
    model = RidgeClassifier(alpha=1e4).fit(X, y)
    limit, fit = limits(model, X, y).least, parts(model, X, y)
    assert (limit.n, limit.vacuous, limit.method) == (3600, False, "B3")
    assert not set(fit.reference) & set(fit.others)
    assert limit.terms["confidence"] == luck(limit, 1 / 3 / 12 / 14)  # routes, intercepts, margins
    scores = model.decision_function(X)
    gaps = scores[np.arange(4000), y] - np.where(np.arange(3) == y[:, None], -np.inf, scores).max(axis=1)
    margins = gaps[fit.others] / np.linalg.norm(model.coef_, axis=1).max()
    assert limit.train_error == pytest.approx(np.clip(1 - margins / limit.margin, 0, 1).mean())
    centred = X - X[fit.reference].mean(axis=0)
    length = np.sqrt((centred[fit.reference] ** 2).sum(axis=1).mean())
    ball = rd.complexity(rd.Linear(centred[fit.others], intercept=length / 2), n_draws=500, rng=0)
    assert limit.terms["complexity"] == pytest.approx(2 * 2 * 3 * ball.value / limit.margin, rel=0.06)


@pytest.mark.parametrize(
    "before",
    [
        [pre.StandardScaler()],
        [pre.StandardScaler(with_mean=False), pre.RobustScaler(with_scaling=False)],
        [pre.StandardScaler(with_std=False), pre.RobustScaler(with_centering=False)],
        [pre.MinMaxScaler((-2, 5)), SelectKBest(k=3), "passthrough"],
        [pre.PolynomialFeatures(2), make_pipeline(pre.MaxAbsScaler(), PCA(4, whiten=True))],
        [TruncatedSVD(3)],
    ],
)
def test_preprocessing_is_absorbed_without_changing_a_score(before):
    X, y = clouds(200, 5)
    fitted = make_pipeline(*before, RidgeClassifier()).fit(X := X * [1, 10, 0.1, 3, 5] + 4, y)
    fit = parts(fitted, X, y)
    layer = layer_of(fit, standardised=True)
    scores = layer.rows @ layer.weights + layer.biases
    np.testing.assert_allclose(scores[:, 0], fitted.decision_function(X)[fit.others], atol=1e-9)


def test_the_norm_under_another_gaussian_kernel_is_the_fourier_integral():
    points, weights, gamma = np.array([[0, 1], [0.5, -1], [2, 0.3]]), np.array([1, -2, 0.7]), 0.8
    waves = np.stack(np.meshgrid(*[np.linspace(-20, 20, 401)] * 2), axis=-1).reshape(-1, 2)

    def spectrum(rates):
        return np.prod(np.sqrt(np.pi / rates) * np.exp(-(waves**2) / (4 * rates)), axis=1)

    for ratios in np.array([[1, 1], [0.5, 1.4], [0.9, 0.2]]):
        transform = spectrum(np.full(2, gamma)) * abs(np.exp(1j * waves @ points.T) @ weights)
        square = (transform**2 / spectrum(gamma / ratios)).sum() * (0.1 / (2 * np.pi)) ** 2
        assert norm_under(points, weights, gamma, ratios) == pytest.approx(math.sqrt(square))
    assert norm_under(points, weights, gamma, np.array([1, 2])) == math.inf


def test_an_svm_spends_rows_only_if_its_kernel_was_fitted():
    X, y = clouds(3000, 2, gap=3)
    model = SVC(gamma=0.1, C=0.1).fit(X, y)
    limit = certified(model, X, y)
    (weights,), points = model.dual_coef_, model.support_vectors_
    norm = math.sqrt(weights @ np.exp(-0.1 * ((points[:, None] - points) ** 2).sum(axis=2)) @ weights)
    ramp = np.clip(1 - (2 * y - 1) * model.decision_function(X) / norm / limit.margin, 0, 1)
    assert (limit.n, limit.train_error) == (3000, pytest.approx(ramp.mean()))
    assert limit.complexity == pytest.approx((1 + 1 / 16) / math.sqrt(3000))
    assert limit.terms["confidence"] == luck(limit, 1 / 2 / 14)
    for fitted_kernel in (SVC(C=0.1), make_pipeline(pre.StandardScaler(), SVC(gamma=0.1))):
        limit = certified(fitted_kernel.fit(X, y), X, y)
        assert (limit.n, limit.terms["confidence"]) == (2700, luck(limit, 1 / 2 / 2 / 14))


def test_a_scaler_that_the_reference_rows_misjudge_costs_a_narrower_kernel():
    X, y = clouds(300, 1)
    fitted = make_pipeline(pre.StandardScaler(), SVC(gamma=1, C=0.1))
    reference = parts(fitted.fit(X, y), X, y).reference
    X[reference] = 1e6 * X[reference] / X[reference].std()
    limit = certified(fitted.fit(X, y), X, y)
    # A tenth of the rows holds all the variance, so the rates differ tenfold: 2^3.5, eighth on the list.
    assert any(limit.terms["confidence"] == luck(limit, 1 / 72 / 11 / (k * k + k)) for k in range(1, 5))


def test_boosted_stumps_are_bounded_by_their_vote():
    X, y = clouds(600, 4)
    model = AdaBoostClassifier(n_estimators=60, learning_rate=0.3).fit(X, y)
    limit = certified(model, X, y)
    ramp = np.clip(1 - (2 * y - 1) * model.decision_function(X) / 2 / limit.margin, 0, 1)
    assert limit.train_error == pytest.approx(ramp.mean())
    assert limit.terms["confidence"] == luck(limit, 1 / 3 / 12)
    stumps = rd.complexity(rd.Stumps(X), rng=0).value
    assert limit.terms["complexity"] == pytest.approx(2 * stumps / limit.margin, rel=0.02)


def test_a_deep_network_is_bounded_by_its_paths():
    X, y = clouds(2000, 3, gap=4)
    model = mlp(3, 3).fit(X, y)
    limit, fit = certified(model, X, y), parts(model, X, y)
    (W, U, V), (a, b, c), centre = model.coefs_, model.intercepts_, X[fit.reference].mean(axis=0)
    one = (X[fit.reference] - centre).std()
    first = np.hypot(np.linalg.norm(W, axis=0), (a + centre @ W) / one)
    size = first @ abs(U) @ abs(V) + abs(b) @ abs(V) / one + abs(c) / one
    scores = np.maximum(np.maximum(X @ W + a, 0) @ U + b, 0) @ V + c
    ramp = np.clip(1 - (2 * y - 1) * scores[:, 0] / size / limit.margin, 0, 1)
    assert limit.train_error == pytest.approx(ramp[fit.others].mean())
    ball = rd.Linear(np.column_stack([X - centre, np.full(2000, one)])[fit.others])
    assert limit.complexity == pytest.approx(4 * rd.complexity(ball, rng=0).value, rel=0.04)


KNOWN = [
    make_pipeline(pre.MinMaxScaler(clip=True), SelectKBest(k=1), Tree(max_depth=1)),
    GridSearchCV(Tree(), {"max_depth": [1, 4, None]}, scoring="neg_brier_score", cv=2),
    make_pipeline(pre.StandardScaler(), SGDClassifier(random_state=0)),
    LinearDiscriminantAnalysis(),
    LinearSVC(fit_intercept=False),
    SVC(kernel="linear"),
    SVC(kernel="poly", degree=2),
    make_pipeline(pre.StandardScaler(), SVC()),
    AdaBoostClassifier(n_estimators=3),
    mlp(4),
]


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "model", KNOWN, ids=lambda model: type(taken_apart(model)[0] if hasattr(model, "steps") else model).__name__
)
@pytest.mark.parametrize("law", [xor, lambda n, seed: clouds(n, 3, seed=seed)], ids=["xor", "clouds"])
def test_no_certificate_falls_below_the_true_error(model, law):
    fresh = law(5000, 99)
    for seed in range(2):
        fitted = clone(model).fit(*(rows := law(400, seed)))
        limit = limits(fitted, *rows, delta=0.5).least
        assert limit.certified
        assert (
            np.mean(fitted.predict(fresh[0]) != fresh[1])
            < limit.value
            == pytest.approx(sum(limit.terms.values()))
        )


@pytest.mark.parametrize(
    "model", [Tree(max_depth=2), LogisticRegression(), AdaBoostClassifier(n_estimators=3), mlp(2)]
)
@pytest.mark.parametrize("form", [csr_matrix, pd.DataFrame, np.float32])
def test_any_table_and_any_number_of_classes(model, form):
    X, y = clouds(900, 3, gap=5)
    labels = np.array(["b", "a", "c"])[y + (X[:, 0] > 3)]
    fitted = clone(model).fit(X := form(X), labels)
    limit = limits(fitted, X, labels).least
    assert limit.train_error >= 1 - fitted.score(X, labels) - 1e-12
    assert limit.vacuous == (limit.value >= 2 / 3)


class Overridden(LogisticRegression):
    pass


@pytest.mark.parametrize(
    ("model", "why"),
    [
        (RandomForestClassifier(2), "RandomForestClassifier"),
        (Overridden(), "Overridden"),
        (make_pipeline(PCA(), Tree()), "PCA"),
        (make_pipeline(pre.QuantileTransformer(n_quantiles=9), LinearSVC()), "QuantileTransformer"),
        (make_pipeline(pre.MinMaxScaler(clip=True), LinearSVC()), "MinMaxScaler"),
        (make_pipeline(pre.StandardScaler(), pre.Normalizer(), LinearSVC()), "Normalizer"),
        (make_pipeline(SelectKBest(k=1), SVC()), "SelectKBest"),
        (SVC(kernel="sigmoid"), "kernels"),
        (AdaBoostClassifier(Tree(max_depth=2), n_estimators=2), "stumps"),
        (mlp(2).set_params(activation="tanh"), "ReLU"),
    ],
)
def test_any_other_model_is_told_why_not(model, why):
    X, y = clouds(60, 3, gap=1)
    note = certified(model.fit(X, y), X, y)
    assert note.code == "no_certificate"
    assert_names(note, why)


def test_rows_that_may_be_dependent_get_no_certificate():
    X, y = clouds(60, 2)
    tree = Tree(max_depth=1).fit(X, y)
    assert "groups" in certified(tree, X, y, groups=np.arange(60) // 2).message
    assert rd.assess(tree, np.tile(X, (2, 1)), np.tile(y, 2), n_draws=1).certificate is None
    assert "missing" in certified(tree, np.where(X > 3, np.nan, X), y).message
    assert "no_certificate" in {note.code for note in rd.assess(Ridge(), X, X[:, 0], n_draws=1).notes}


def test_models_side_by_side_share_delta():
    X, y = clouds(200, 3)
    result = rd.assess([Tree(max_depth=1), SVC()], X, y, n_draws=1, rng=0)
    assert [one.certificate.delta for one in result.assessments.values()] == [0.025, 0.025]
    assert "vacuous_certificate" in {note.code for note in result.notes}


def test_a_step_that_works_in_place_changes_neither_the_rows_nor_any_figure():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=300)
    X = np.column_stack([rng.normal(size=300) + 6 * y, 1e4 * rng.normal(size=300)])
    before = X.copy()

    def figures(copy):
        model = make_pipeline(pre.StandardScaler(copy=copy), LogisticRegression())
        tables = [
            rd.assess([model, SVC()], X[:200], y[:200], test=test, n_draws=1, cv=2, rng=0).table
            for test in (None, (X[200:], y[200:]))
        ]
        return pd.concat(tables).assign(refit=rd.complexity(rd.Fitted(model, X), n_draws=2, rng=0).value)

    pd.testing.assert_frame_equal(figures(copy=False), figures(copy=True))
    assert np.array_equal(X, before)
