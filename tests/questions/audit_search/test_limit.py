"""The lower limit is about the fitted model, and holds for it however the search and the learner behave."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.linear_model import Perceptron, Ridge
from sklearn.model_selection import KFold, LeaveOneOut
from sklearn.tree import ExtraTreeClassifier
from support import cautions, codes

import rademacher as rd

RUN = {"rng": 0, "n_draws": 199}


def signal(seed, n):
    """The label is the sign of the first column plus as much noise."""
    X = np.random.default_rng(seed).normal(size=(n, 6))
    return X[:, :5], (X[:, 0] + X[:, 5] > 0).astype(int)


def true_accuracy(weights):
    """For `signal`, by the angle between two normal variables."""
    return 1 - np.arccos(weights[0] / np.linalg.norm(weights) / np.sqrt(2)) / np.pi


class OnePass(ClassifierMixin, BaseEstimator):
    """A perceptron that sees 100 rows, and whose last few decide where it ends."""

    classes_ = np.array([0, 1])

    def __init__(self, seed=0):
        self.seed = seed

    def fit(self, X, y):
        self.coef_ = np.zeros(X.shape[1])
        for at in np.random.default_rng([self.seed, len(y), y @ np.arange(len(y))]).integers(len(y), size=100):
            self.coef_ += (y[at] - (X[at] @ self.coef_ > 0)) * X[at]
        return self

    def predict(self, X):
        return (X @ self.coef_ > 0).astype(int)


@pytest.mark.slow
def test_the_limit_covers_the_true_accuracy_of_a_perceptron():
    results = [rd.audit_search([OnePass(0), OnePass(1)], *signal(seed, 600), **RUN) for seed in range(80)]
    slack = np.array([true_accuracy(result.fitted.coef_) - result.lower for result in results])
    assert np.mean(slack >= 0) >= 0.95
    assert np.median(slack) < 0.15


class Slope(ClassifierMixin, BaseEstimator):
    """It leans on the second column, which is noise, only when it is given `bad_at` rows."""

    classes_ = np.array([0, 1])

    def __init__(self, bad_at=0):
        self.bad_at = bad_at

    def fit(self, X, y):
        self.coef_ = np.array([1, 2 * (len(y) == self.bad_at), 0, 0, 0])
        return self

    predict = OnePass.predict


def test_a_bad_last_fit_lowers_the_limit_and_a_steady_one_costs_nothing():
    X, y = signal(0, 1000)
    steady, bad = (rd.audit_search([Slope(at)], X, y, rng=0) for at in (0, 1000))
    assert steady.score == bad.score
    assert steady.lower == pytest.approx(np.quantile(steady.draws, 0.05), abs=0.001)
    assert true_accuracy(bad.fitted.coef_) - 0.08 < bad.lower < true_accuracy(bad.fitted.coef_) < steady.lower
    assert ["worse" in result.verdict for result in (steady, bad)] == [False, True]


def test_the_fitted_model_is_the_best_candidate_on_all_the_rows_and_is_not_saved(tmp_path):
    X, y = signal(0, 100)
    models, weights = {"a": Perceptron(), "b": Perceptron(alpha=1, penalty="l2")}, np.arange(100) % 3 + 1
    result = rd.audit_search(models, X, y, sample_weight=weights, cv=2, **RUN)
    assert not hasattr(models[result.best], "coef_")
    again = models[result.best].fit(X, y, sample_weight=weights)
    np.testing.assert_array_equal(result.fitted.coef_, again.coef_)
    result.save(tmp_path / "search.json")
    assert "fitted" not in result.to_dict()
    assert rd.load(tmp_path / "search.json").fitted is None


class Cramped(Slope):
    def fit(self, X, y):
        if len(y) == self.bad_at:
            raise MemoryError("hunter2")
        return super().fit(X, y)


def test_there_is_no_limit_without_a_fit_to_all_the_rows():
    result = rd.audit_search([Cramped(100)], *signal(0, 100), **RUN)
    assert (result.fitted, result.lower, codes(result)) == (None, -np.inf, ["last_fit_failed"])
    assert "hunter2" in str(result)
    assert "hunter2" not in str(result.to_dict())


class Vote(ClassifierMixin, BaseEstimator):
    classes_ = np.array([0, 1])

    def __init__(self, **signs):
        self.signs = signs

    def get_params(self, deep=True):
        return dict(self.signs)

    def set_params(self, **signs):
        self.signs |= signs
        return self

    def fit(self, X, y):
        return self

    def predict(self, X):
        return (X @ list(self.signs.values()) > 0).astype(int)


def adapted(X, y):
    """A search of scikit-learn's form. It tries each column alone, and then a vote by their links to y."""
    none = {f"sign{at}": 0 for at in range(X.shape[1])}
    alone = {name: none | {name: 1} for name in none}
    vote = dict(zip(none, np.where((y - 0.5) @ X > 0, 1, -1).tolist(), strict=True))
    tried = [*alone.values(), vote]
    return SimpleNamespace(cv_results_={"params": tried}, estimator=Vote(**none), cv=KFold(2), scoring=None)


@pytest.mark.slow
def test_the_limit_holds_for_a_search_that_adapts_to_noise():
    y, n_missed_if_blind = np.arange(200) % 2, 0
    for seed in range(4):
        X = np.random.default_rng(seed).normal(size=(200, 100))
        search = adapted(X, y)
        result = rd.audit_search(search, X, y, **RUN)
        assert (result.lower < 0.5, result.winner, result.adaptive) == (True, None, None)
        as_if_blind = [Vote(**signs) for signs in search.cv_results_["params"]]
        n_missed_if_blind += rd.audit_search(as_if_blind, X, y, cv=KFold(2), **RUN).lower > 0.5
    assert n_missed_if_blind >= 3


def test_the_limit_of_a_search_that_may_adapt_is_bonferronis_over_its_grid():
    X, y = np.random.default_rng(0).normal(size=(1000, 20)), np.arange(1000) % 2
    result = rd.audit_search(search := adapted(X, y), X, y, **RUN)
    reach = np.prod([2 if sign == 1 else 3 for sign in search.cv_results_["params"][-1].values()])
    margin = stats.t.isf(0.05 / reach, 999) * result.table.loc[result.best, "stderr"]
    assert result.lower == pytest.approx(
        result.score - np.hypot(margin, np.log(reach / 0.05) / 1000), abs=0.001
    )


class Zero(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.zeros(len(X))


def test_a_score_that_small_folds_flatter_is_corrected_to_that_of_all_the_predictions():
    X = np.random.default_rng(0).normal(size=(80, 2))
    y, run = X[:, 1], {"cv": LeaveOneOut(), **RUN}
    result = rd.audit_search([Zero()], X, y, scoring="rmse", **run)
    assert result.score == pytest.approx(-abs(y).mean())
    assert result.corrected == pytest.approx(-np.sqrt(np.mean(y**2)))
    assert result.lower < -1

    def own(model, X, y):
        return model.score(X, y)

    unpooled = rd.audit_search([Ridge()], X[:20], y[:20], scoring=own, cv=5, **RUN)
    assert (unpooled.lower, unpooled.notes[0].code, unpooled.notes[0].option) == (-np.inf, "small_folds", "cv")
    assert "small_folds" not in codes(rd.audit_search([Ridge()], X[:20], y[:20], scoring=own, cv=2, **RUN))


@pytest.mark.parametrize(("n_groups", "has_limit"), [(10, False), (20, True)])
def test_a_loss_has_no_limit_from_few_groups_and_a_share_has(n_groups, has_limit):
    (X, y), groups = signal(0, 200), np.arange(200) % n_groups
    loss = rd.audit_search([Zero()], X, X[:, 0], groups=groups, scoring="mae", **RUN)
    assert (np.isfinite(loss.lower), "few_groups" not in cautions(loss)) == (has_limit, has_limit)
    assert rd.audit_search([Slope()], X, y, groups=groups, **RUN).lower > 0.5


@pytest.mark.slow
def test_the_limit_covers_a_learner_that_learns_its_rows_by_heart():
    rng, slack = np.random.default_rng(0), []
    new = rng.normal(size=(3000, 20))
    for seed, X in enumerate(rng.normal(size=(100, 300, 20))):
        result = rd.audit_search([ExtraTreeClassifier()], X, X[:, 0] > 0, **RUN | {"rng": seed})
        slack.append(result.fitted.score(new, new[:, 0] > 0) - result.lower)
    assert np.mean(np.array(slack) >= 0) >= 0.95
    assert np.median(slack) < 0.2
