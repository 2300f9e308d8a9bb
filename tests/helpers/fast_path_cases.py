"""Seeded pipelines and awkward tables on which to compare the fast path with plain refits."""

import warnings
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
import scipy.sparse
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest, chi2, f_classif, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    TimeSeriesSplit,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import rademacher as rd
from rademacher._pipelines.fast import choosing

LEARNERS = {
    GaussianNB: {"var_smoothing": [1e-9, 1e-3, 1]},
    KNeighborsClassifier: {"n_neighbors": [1, 4, 7]},
    KNeighborsRegressor: {"n_neighbors": [1, 4, 7]},
    LinearDiscriminantAnalysis: {"tol": [1e-4, 1e-2]},
    LinearRegression: {"fit_intercept": [True, False]},
    LogisticRegression: {"C": [0.01, 1, 10]},
    Ridge: {"alpha": [0.01, 1, 100]},
    RidgeClassifier: {"alpha": [0.01, 1, 100]},
}  # with a grid for each
STEPS = (StandardScaler, MinMaxScaler, SimpleImputer, SelectKBest, OneHotEncoder, ColumnTransformer)
# Beside the booleans, None and named choices that scikit-learn declares for each parameter.
VALUES = {
    "alpha": [0, 1e-10, 1e-3, 1e6],
    "C": [1e-6, 1e-2, 100, 1e8, np.inf],
    "categories": [[[0.0, 1.0, 2.0, 3.0]]],
    "class_weight": [{0: 3}],
    "cv": [2, KFold(3), KFold(2, shuffle=True, random_state=0), TimeSeriesSplit(2)],
    "dtype": [np.float32, int],
    "error_score": [0],
    "feature_range": [(-1, 1)],
    "fill_value": [7],
    "intercept_scaling": [50],
    "k": [1, 3, 500],
    "l1_ratio": [0, 0.5],
    "leaf_size": [1],
    "max_categories": [2, 9],
    "max_iter": [3, 1000],
    "metric_params": [{"w": np.arange(1.0, 7)}],
    "min_frequency": [5],
    "missing_values": [0],
    "n_components": [1],
    "n_jobs": [2],
    "n_neighbors": [1, 2, 30, 55],
    "p": [1, 3],
    "pre_dispatch": [1],
    "priors": [[0.2, 0.8]],
    "random_state": [0],
    "score_func": [f_classif, f_regression, chi2],
    "scoring": ["accuracy", "balanced_accuracy", "roc_auc", "neg_mean_absolute_error", "neg_log_loss"],
    "shrinkage": [0.5],
    "sparse_threshold": [0, 1],
    "tol": [0, 1e-8, 1e-2, 0.3],
    "transformer_weights": [{"numbers": 5}],
    "var_smoothing": [0, 1e-15, 0.5],
    "verbose": [],  # it prints
}


def _with(X, column):
    return np.c_[X[:, 1:], np.broadcast_to(column, len(X))]


TABLES = {
    "well scaled": lambda X, rng: X,
    "correlated": lambda X, rng: X + 5 * X[:, :1],
    "huge": lambda X, rng: X * 10.0 ** rng.integers(2, 10),
    "tiny": lambda X, rng: X * 10.0 ** -rng.choice([2, 3, 4, 6, 9, 17]),
    "offset": lambda X, rng: X + 10.0 ** rng.integers(1, 10),
    "mixed scales": lambda X, rng: X * 10.0 ** (rng.uniform(-1, 1, X.shape[1]) * rng.integers(1, 7)),
    "time stamp": lambda X, rng: _with(X, 1.7e9 + rng.uniform(0, 10.0 ** rng.integers(1, 9), len(X))),
    "outlier": lambda X, rng: _with(X, np.r_[10.0 ** rng.integers(2, 10), X[1:, 0]]),
    "constant column": lambda X, rng: _with(X, rng.choice([0.1, 0.1, 0, 1, 0.3, 1.7e9 + 0.1])),
    "nearly constant column": lambda X, rng: _with(X, 0.1 + 0.2 * (np.arange(len(X)) < rng.integers(1, 4))),
    "duplicated column": lambda X, rng: _with(X, X[:, 1] + X[:, 0] * rng.choice([0, 0, 1e-9, 1e-6, 1e-4])),
    "repeated rows": lambda X, rng: X[np.arange(len(X)) % (len(X) * 3 // 4)],
    "ties": lambda X, rng: np.rint(X[:, : rng.choice([2, 6])]) * rng.choice([1, 0.1]),
    "wide": lambda X, rng: np.c_[X, rng.normal(size=(len(X), 130))],
    "single precision": lambda X, rng: (X + rng.choice([0, 100])).astype(np.float32),
    "sparse": lambda X, rng: scipy.sparse.csr_array(X * (X > 0)),
}


class Plain(Pipeline):
    """A subclass gets no fast path."""


@dataclass
class Case:
    learner: str
    table: str
    model: object
    X: object
    y: object
    options: dict
    question: object = rd.shuffle_test


def values_of(estimator, name):
    """Those to try for one of its parameters."""
    found = list(VALUES.get(name, ()))
    for rule in estimator._parameter_constraints.get(name, ()) if name != "verbose" else ():
        rule = getattr(rule, "constraint", rule)  # of a hidden one
        found += [True, False] if rule in ("boolean", bool) else [None] if rule is None else []
        found += sorted(option for option in getattr(rule, "options", ()) if isinstance(option, str))[:12]
    return found


def _pick(rng, choices):
    return list(choices)[rng.integers(len(choices))]


def _varied(estimator, rng):
    """Half are left as they are. The others have one or two parameters changed."""
    names = [name for name in estimator.get_params(deep=False) if values_of(estimator, name)]
    for name in rng.choice(names, rng.choice([0, 0, 1, 2])):
        estimator.set_params(**{name: _pick(rng, values_of(estimator, name))})
    if getattr(estimator, "solver", "") == "liblinear":
        estimator.C = min(estimator.C, 100)  # with no penalty it may never return
    return estimator


def _steps(X, classify, rng):
    """And the table that they need."""
    kind = _pick(rng, (None, None, StandardScaler, *STEPS))
    if kind is None or scipy.sparse.issparse(X):
        return [], X
    before = [StandardScaler()] * rng.integers(2)
    if kind is SelectKBest:
        return [*before, _varied(SelectKBest(f_classif if classify else f_regression, k=2), rng)], X
    if kind is SimpleImputer:
        return [_varied(SimpleImputer(), rng), *before], np.where(rng.random(X.shape) < 0.05, np.nan, X)
    if kind in (OneHotEncoder, ColumnTransformer):
        encoder = _varied(OneHotEncoder(sparse_output=False, handle_unknown="ignore"), rng)
        X = np.c_[rng.choice(4, len(X), p=[0.5, 0.3, 0.18, 0.02]).astype(X.dtype), X]
        if kind is OneHotEncoder:
            return [encoder], X[:, :1]
        parts = [("text", encoder, [0]), ("numbers", StandardScaler(), list(range(1, X.shape[1])))]
        return [_varied(ColumnTransformer(parts), rng)], X
    return [_varied(kind(), rng)], X


def case(seed, learner=None, table=None):
    rng = np.random.default_rng(seed)
    learner, table = learner or _pick(rng, LEARNERS), table or _pick(rng, TABLES)
    last, n = _varied(learner(), rng), rng.choice([60, 120, 300])
    X, classify = rng.normal(size=(n, 6)), is_classifier(last)
    y = X[:, 1] * rng.choice([0, 1]) + rng.normal(size=n)
    if classify:
        shares = _pick(rng, ([0.5], [0.5], [0.7], [0.93], [1 / 3, 2 / 3], [0.6, 0.95]))
        y = np.searchsorted(np.quantile(y, shares), y)
        scores = ["accuracy", "balanced_accuracy"] + ["roc_auc"] * 2 * (len(shares) == 1)
        folds = [KFold(3), 3, 3, StratifiedKFold(3, shuffle=True), StratifiedShuffleSplit(2, test_size=0.3)]
    else:
        y = _pick(rng, (y, y, np.rint(y), y + 1e6, y * 1e-6))
        scores = ["r2", "neg_mean_squared_error", "neg_root_mean_squared_error", "neg_mean_absolute_error"]
        scores, folds = [*scores, "sharpe"], [KFold(3), TimeSeriesSplit(3)]
    steps, X = _steps(TABLES[table](X, rng), classify, rng)
    options = {"cv": _pick(rng, folds), "scoring": _pick(rng, scores), "pooled": rng.random() < 0.15}
    model, use = make_pipeline(*steps, last), rng.random()
    if use < 0.06:
        grid = {f"{model.steps[-1][0]}__{name}": values for name, values in LEARNERS[learner].items()}
        model = _varied(GridSearchCV(model, grid, cv=2, scoring=_pick(rng, (None, *scores[1:3]))), rng)
    elif use < 0.12:
        model = make_pipeline(*steps, _varied(GridSearchCV(last, LEARNERS[learner], cv=2), rng))
    elif use < 0.22:
        return Case(learner.__name__, table, model, X, y, {"cv": 2}, rd.assess)
    elif use < 0.45 and "Neighbors" not in learner.__name__ and learner is not LinearDiscriminantAnalysis:
        options["sample_weight"] = rng.exponential(size=n) ** 2 * (rng.random(n) > 0.1) * _pick(rng, (1, 1e3))
    return Case(learner.__name__, table, model, X, y, options)


class Refitted(BaseException):
    """The call takes no fast path, so there is nothing to compare."""


def both_routes(case, n_draws):
    """The fast path's result, the refits' and the path's tolerance. None with no fast path."""
    paths, job = [], choosing.job

    def noting(series, path, *rest, **more):
        if not path:
            raise Refitted
        paths.append(path)
        return job(series, path, *rest, **more)

    run = case.options | {"n_draws": n_draws, "rng": 0}
    with warnings.catch_warnings(action="ignore"):
        try:
            with patch.object(choosing, "job", noting):
                fast = case.question(case.model, case.X, case.y, **run)
        except (Refitted, rd.InputError):
            return None
        steps = getattr(case.model, "steps", [("search", case.model)])
        return fast, case.question(clone(Plain(steps)), case.X, case.y, **run), paths[0].tolerance


def gaps(fast, plain):
    """Of each draw, in standard deviations of the refits. It is infinite if one route alone fails."""
    apart = np.where(np.isnan(fast.draws) != np.isnan(plain.draws), np.inf, abs(fast.draws - plain.draws))
    apart = np.where(apart > 1e-12 * abs(np.nan_to_num(plain.draws)), apart, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(apart > 0, apart / np.std(plain.draws[~np.isnan(plain.draws)]), 0)
