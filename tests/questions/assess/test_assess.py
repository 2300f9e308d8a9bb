import json
import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from support import assert_names, codes, note_of, option, refused

import rademacher as rd

CANCER, BENIGN = load_breast_cancer(return_X_y=True)
X, y, TEST = CANCER[::2, :4], BENIGN[::2], (CANCER[1::2, :4], BENIGN[1::2])


@pytest.mark.slow
def test_logistic_regression_on_breast_cancer():
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    result = rd.assess(model, CANCER, BENIGN, n_draws=400, rng=0)
    # A plain loop of 1,500 refits on other coin flips gives 0.166 ± 0.001, with a deviation of 0.034 a draw.
    assert result.noise_fit == pytest.approx(0.165, abs=3 * 0.034 / 400**0.5)
    assert result.train_error == pytest.approx(7 / 569)
    assert result.estimate == pytest.approx(7 / 569 + result.noise_fit + 3 * np.sqrt(np.log(40) / 1138))
    assert result.cv_error == pytest.approx(np.mean(cross_val_predict(model, CANCER, BENIGN) != BENIGN))
    assert 0.1 < result.certificate.value < 0.2
    assert_names(
        str(result).splitlines()[0],
        "LogisticRegression",
        f"{np.ceil(result.certificate.value * 1e4) / 1e4:.4f}",
    )
    converged = model.set_params(logisticregression__solver="newton-cholesky", logisticregression__tol=1e-10)
    np.testing.assert_allclose(
        result.draws[:5], rd.complexity(rd.Fitted(converged, CANCER), n_draws=5, rng=0).draws
    )


def test_least_squares_fits_noise_by_its_share_of_the_degrees_of_freedom():
    rng = np.random.default_rng(0)
    rows, target = rng.normal(size=(51, 10)), rng.normal(100, 7, 51)
    result = rd.assess(LinearRegression(), rows, target, n_draws=300, rng=0, test=(rows + 1, target))
    assert abs(result.noise_fit - 10 / 50) < 3 * result.stderr
    assert result.train_error == pytest.approx(np.linalg.lstsq(np.c_[rows, np.ones(51)], target)[1][0] / 51)
    assert (result.loss, result.estimate, result.certificate) == ("squared", None, None)


def test_held_out_rows_certify_each_model_at_its_share_of_delta():
    models = {"bayes": GaussianNB(), "ridge": RidgeClassifier()}
    result = rd.assess(models, X, y, test=TEST, delta=0.1, n_draws=2)
    for name, model in models.items():
        errors = int((model.fit(X, y).predict(TEST[0]) != TEST[1]).sum())
        limit = result.assessments[name].certificate
        assert limit.certified
        assert scipy.stats.binom.cdf(errors, 284, limit.value) == pytest.approx(0.05)
        assert result.table.loc[name, "certificate"] == limit.value
        assert_names(limit, f"{np.ceil(limit.value * 1e4) / 1e4:.4f}", "certified", "95%")
    fields = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert [row["name"] for row in fields["table"]] == ["bayes", "ridge"]


def test_held_out_groups_count_once_each():
    groups, copies = np.arange(len(y)) // 3, np.repeat(np.arange(40), 7)
    test = (TEST[0][copies], TEST[1][copies], copies + 1000)
    limit = rd.assess(GaussianNB(), X, y, groups=groups, test=test, n_draws=1).certificate
    rate = np.mean(GaussianNB().fit(X, y).predict(TEST[0][:40]) != TEST[1][:40])
    assert limit.n == 40
    assert scipy.stats.entropy([rate, 1 - rate], [limit.value, 1 - limit.value]) == pytest.approx(
        np.log(20) / 40
    )
    assert rd.assess(GaussianNB(), X, y, groups=groups, test=TEST, n_draws=1).certificate is None
    with refused("mismatch", 40, "groups"):
        rd.assess(GaussianNB(), X, y, groups=groups, test=(*test[:2], copies))


@pytest.mark.parametrize(
    "test", [(X, y), (X[:30], y[:30]), (CANCER[:, :4], BENIGN), (np.tile(TEST[0], (3, 1)), np.tile(TEST[1], 3))]
)
def test_rows_that_were_not_held_out_certify_nothing(test):
    result = rd.assess(GaussianNB(), X, y, test=test, n_draws=1)
    assert (result.certificate, "test_overlap" in codes(result)) == (None, True)


def test_rows_that_match_by_chance_do_not_block_a_certificate():
    rows = np.random.default_rng(0).integers(6, size=(600, 3))
    labels = rows[:, 0] > 2
    assert rd.assess(
        GaussianNB(), rows[:200], labels[:200], test=(rows[200:], labels[200:]), n_draws=1
    ).certificate


@pytest.mark.slow
def test_capacity_rises_with_depth_and_falls_with_rows():
    tree = make_pipeline(StandardScaler(), DecisionTreeClassifier(max_depth=2))
    by_depth = rd.assess(tree, X, y, sweep={"max_depth": [1, 3, None]}, n_draws=8, rng=0)
    assert list(by_depth.table.index) == ["max_depth=1", "max_depth=3", "max_depth=None"]
    assert by_depth.table["noise_fit"].is_monotonic_increasing
    assert by_depth.table["estimate"].iloc[-1] > 1
    assert not {"refit", "vacuous"} & set(codes(by_depth))
    by_rows = rd.assess(tree, X, y, sweep={"rows": [30, 285]}, n_draws=8, rng=0).table
    assert list(by_rows["n"]) == [30, 285]
    assert by_rows["noise_fit"].iloc[0] > 2 * by_rows["noise_fit"].iloc[1]
    assert by_rows["noise_fit"].iloc[1] == rd.assess(tree, X, y, n_draws=8, rng=0).noise_fit


def test_a_search_with_one_choice_raises_no_doubt():
    result = rd.assess(GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9]}, cv=2), X, y, cv=2, n_draws=2)
    assert not set(codes(result)) & {"search_differs", "cv_contradicts"}


def test_noise_is_spelt_in_the_real_labels():
    model = RidgeClassifier(class_weight={"no": 1, "yes": 2})
    assert rd.assess(model, X, np.array(["no", "yes"])[y], n_draws=3).n_failed == 0


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"model": []}, refused("bad_option", "estimator")),
        ({"model": lambda X, y: 0}, refused("bad_option", "estimator")),
        ({"model": [GaussianNB(), LinearRegression()]}, refused("unsupported", "regressors")),
        ({"y": np.c_[y, y]}, refused("bad_shape", "y", 2)),
        ({"test": X}, refused("bad_option", option("test"))),
        ({"test": (TEST[0], TEST[1][:5])}, refused("mismatch", "held-out", 5, 284)),
        ({"test": (TEST[0], TEST[1].astype(str))}, refused("mismatch", "held-out", "label")),
        ({"test": (TEST[0][:, :2], TEST[1])}, refused("model_failed", "held-out", "2 features")),
        ({"sweep": {"depth": [1]}}, refused("bad_option", "'depth'", "rows", "priors", "var_smoothing")),
        ({"sweep": {"rows": [10**6]}}, refused("bad_option", 2, 285)),
        ({"sweep": {"rows": 5}}, refused("bad_option", "'rows'", 5, option("sweep"))),
        ({"sweep": ["rows"]}, refused("bad_option", option("sweep"))),
    ],
)
def test_bad_input_gets_one_clear_error(changes, refusal):
    with refusal:
        rd.assess(**{"model": GaussianNB(), "X": X, "y": y, "n_draws": 1} | changes)


def leaks():
    rng = np.random.default_rng(0)
    rows, coins, bits = rng.normal(size=(1000, 3)), rng.integers(2, size=1000), rng.integers(2, size=(1000, 8))
    frame = pd.DataFrame({"count": rng.permutation(1000), "size": rows[:, 0], "town": "a"})
    twice = rng.permutation(1000) // 2
    yield rows[:100], coins[:100], (rows, coins)
    yield rows, coins, (rows.astype(np.float32), coins)
    yield rows, coins, (scipy.sparse.csr_array(rows), coins)
    yield frame, coins, (frame[["town", "size", "count"]].astype({"count": float}), coins)
    yield bits, coins, (bits, coins)
    yield rows[twice[:500]], coins[twice[:500]], (rows[twice[500:]], coins[twice[500:]])


@pytest.mark.parametrize(("X", "y", "test"), list(leaks()))
def test_training_rows_in_disguise_certify_nothing(X, y, test):
    model = DecisionTreeClassifier()
    if isinstance(X, pd.DataFrame):
        model = make_pipeline(
            make_column_transformer((OrdinalEncoder(), ["town"]), remainder="passthrough"), model
        )
    result = rd.assess(model, X, y, test=test, n_draws=1, cv=2)
    assert (result.certificate, "test_overlap" in codes(result)) == (None, True)


@pytest.mark.slow
def test_independent_rows_on_a_coarse_grid_keep_their_certificate():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        rows = rng.normal(size=(600, 2)).round(seed % 3)
        n, labels = rng.integers(50, 550), rng.integers(2, size=600)
        assert rd.assess(
            GaussianNB(), rows[:n], labels[:n], test=(rows[n:], labels[n:]), n_draws=1, cv=2
        ).certificate


def test_a_certificate_names_the_fit_that_it_is_for():
    model = DecisionTreeClassifier(max_depth=2, max_features=1)
    result = rd.assess(model, X, y, test=TEST, n_draws=1, rng=2**40)
    seed = int(re.search(r"random_state=(\d+)", result.certificate.assumptions[-1])[1])
    assert 1 - model.set_params(random_state=seed).fit(X, y).score(*TEST) == pytest.approx(result.test_error)
    refitted = rd.assess(model, X, y, n_draws=1)
    assert ("fitted_afresh" in codes(refitted), refitted.fitted is model) == (True, False)


def test_a_limit_that_a_constant_guess_beats_is_said_to_show_nothing():
    rows, rare = np.random.default_rng(0).normal(size=(800, 2)), np.arange(800) % 20 == 0
    first, second = (
        rd.assess(
            RidgeClassifier(),
            rows[:400],
            rare[:400],
            test=(rows[at:], rare[at:]),
            n_draws=1,
            scoring="accuracy",
        )
        for at in (400, 500)
    )
    assert first.baseline_error == pytest.approx(0.05)
    assert {"no_better_than_baseline", "certificate_above_baseline", "rare_class"} <= set(codes(first))
    assert_names(first, note_of(first, "certificate_above_baseline").message)
    assert first.input_hash != second.input_hash
    assert "rare_class" in codes(rd.shuffle_test(RidgeClassifier(), rows, rare, n_draws=1))
    assert rd.assess(LinearRegression(), X, X[:, 0], n_draws=1).baseline_error == pytest.approx(X[:, 0].var())
