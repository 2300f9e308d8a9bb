"""How much of a search's bias audit_search removes, how often its limit and its ties hold, and what it costs.

    python benchmarks/searches.py [bias | others | unstable | related | adaptive | cost] [RUNS]

The truth is the score, on new rows, of the chosen candidate once it is fitted to all the rows. The truly
best candidate is the one whose true score is highest on average over the runs. On noise all are, so the table
gives the share of them that tie.
"""

import sys
import time
from dataclasses import dataclass, field
from unittest import mock

import numpy as np
import optuna
import pandas as pd
from markdown_tables import heading, row
from scipy.signal import lfilter
from sklearn import metrics, model_selection
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_regressor
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import (
    LogisticRegression,
    Perceptron,
    Ridge,
    RidgeClassifier,
    SGDClassifier,
    SGDRegressor,
)
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import rademacher as rd
from rademacher import _metrics
from rademacher._questions.audit_search.limit import Scale

FEATURES, NEW_ROWS, MANY_NEW_ROWS = 30, 4000, 20_000
WEIGHTS = 0.7 ** np.arange(FEATURES) / np.linalg.norm(0.7 ** np.arange(FEATURES))
MOST_BIAS_LEFT, MOST_BIAS, LEAST_HELD, MOST_COST = 1 / 3, 0.02, 0.94, 1.3


class QuickRidge(RegressorMixin, BaseEstimator):
    """Ridge on some columns, without the input checks that would take nearly all of a run's time."""

    def __init__(self, columns=slice(None), alpha=1.0):
        self.columns, self.alpha = columns, alpha

    def __sklearn_clone__(self):
        return type(self)(self.columns, self.alpha)

    def fit(self, X, y):
        X = X[:, self.columns]
        centred = X - (means := X.mean(axis=0))
        self.coef_ = np.linalg.solve(centred.T @ centred + self.alpha * np.eye(X.shape[1]), centred.T @ y)
        self.intercept_ = y.mean() - means @ self.coef_
        return self

    def predict(self, X):
        return X[:, self.columns] @ self.coef_ + self.intercept_


class QuickClassifier(ClassifierMixin, QuickRidge):
    """It flags the rows that are likelier than most to be positive."""

    classes_ = np.array([0, 1])

    def decision_function(self, X):
        return super().predict(X) - self.share_

    def fit(self, X, y):
        self.share_ = y.mean()
        return super().fit(X, y)

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)


def subsets(kind=QuickClassifier, count=60):
    rng = np.random.default_rng(0)
    return [kind(rng.choice(FEATURES, 8, replace=False), 10 ** rng.uniform(-1, 3)) for _ in range(count)]


def penalties(kind=QuickClassifier):
    return [kind(alpha=alpha) for alpha in np.geomspace(0.01, 1e4, 20)]


def twins():
    """Each has the best column and five that say next to nothing."""
    return [QuickClassifier([0, *range(first, first + 5)]) for first in (20, 25)]


def trees():
    grid = model_selection.ParameterGrid({"max_depth": [1, 2, 4, None], "min_samples_leaf": [1, 5, 15]})
    return [DecisionTreeClassifier(max_features=0.5, random_state=0, **settings) for settings in grid]


def perceptrons(count=6):
    return [Perceptron(random_state=seed) for seed in range(count)]


def descents(kind=SGDClassifier, **settings):
    return [kind(alpha=alpha, random_state=0, **settings) for alpha in np.geomspace(1e-5, 1e-3, 4)]


def neighbours():
    return [KNeighborsClassifier(count) for count in (1, 5, 25)]


@dataclass
class Case:
    name: str
    n: int
    signal: float
    models: list = field(default_factory=subsets)
    scoring: str = "roc_auc"
    cv: object = None
    positives: float = 0.5
    group_size: int = 1
    persistence: float = 0.0
    is_skewed: bool = False
    are_equal: bool = False
    is_dated: bool = False
    n_copies: int = 1

    def rows(self, rng, n, *, related=True):
        parts = rng.normal(size=(n + 200, FEATURES + 1))
        if related and self.persistence:
            parts = lfilter([np.sqrt(1 - self.persistence**2)], [1, -self.persistence], parts, axis=0)
        parts = parts[200:]
        if related and self.group_size > 1:
            parts = 0.6 * parts + 0.8 * rng.normal(size=parts.shape)[np.arange(n) // self.group_size]
        X, errors = parts[:, 1:], np.exp(parts[:, 0]) if self.is_skewed else parts[:, 0]
        target = self.signal * X @ WEIGHTS + errors
        if is_regressor(self.models[0]):
            return X, target
        return X, (target > np.quantile(target, 1 - self.positives)).astype(int)

    def audit(self, X, y, seed):
        groups = np.arange(self.n) // self.group_size if self.group_size > 1 else None
        if self.n_copies > 1:
            order = np.random.default_rng(seed).permutation(self.n * self.n_copies) % self.n
            X, y = X[order], y[order]
        if self.is_dated:
            y = pd.Series(y, pd.date_range("2000-01-01", periods=self.n))
        run = {"scoring": self.scoring, "cv": self.cv, "groups": groups, "n_draws": 499, "rng": seed}
        return rd.audit_search(self.models, X, y, **run)

    def truth(self, fitted, rng):
        return self.score(fitted, *self.rows(rng, MANY_NEW_ROWS, related=False)) if self.signal else 0.5

    def score(self, fitted, X, y):
        if self.scoring == "roc_auc":  # the ridge models' scores have no ties
            ranks = np.flatnonzero(y[fitted.decision_function(X).argsort()])
            return (ranks.mean() - (len(ranks) - 1) / 2) / (len(y) - len(ranks))
        if not (metric := _metrics.named(self.scoring)):
            return metrics.get_scorer(self.scoring)(fitted, X, y)
        return metric.score(y, (fitted.decision_function if metric.reads == "ranking" else fitted.predict)(X))

    def best_of(self, models, X, y):
        """A plain search, for the nested estimate."""
        folds = list(StratifiedKFold(5).split(X, y))
        scores = [sum(self.score(clone(m).fit(X[a], y[a]), X[b], y[b]) for a, b in folds) for m in models]
        return models[np.argmax(scores)]

    def nested(self, search, X, y):
        folds = StratifiedKFold(5).split(X, y)
        return np.mean([self.score(clone(search(X[a], y[a])).fit(X[a], y[a]), X[b], y[b]) for a, b in folds])


TARGETS = [
    Case("100 rows of noise", 100, 0),
    Case("500 rows of noise", 500, 0),
    Case("100 rows with signal", 100, 0.8),
    Case("500 rows with signal", 500, 0.8),
]
OTHERS = [
    Case("20 penalties, noise", 100, 0, penalties()),
    Case("20 penalties", 200, 0.8, penalties()),
    Case("20 penalties, R²", 200, 0.8, penalties(QuickRidge), "r2"),
    Case("One candidate, noise", 100, 0, subsets(count=1)),
    Case("Two candidates, noise", 100, 0, subsets(count=2)),
    Case("Two candidates with equal signal", 500, 0.8, twins(), are_equal=True),
    Case("12 trees, accuracy, noise", 100, 0, trees(), "accuracy"),
    Case("12 trees, accuracy", 200, 1.5, trees(), "accuracy"),
    Case("Accuracy near 1", 100, 30, [QuickClassifier(slice(k)) for k in range(1, 13)], "accuracy"),
    Case("5% positives, AUC", 200, 0.8, subsets(count=20), positives=0.05),
    Case("5% positives, average precision", 200, 0.8, subsets(count=20), "average_precision", positives=0.05),
    Case("5% positives, F1", 200, 0.8, subsets(count=20), "f1", positives=0.05),
    Case("30 groups of 8, noise", 240, 0, subsets(count=20), group_size=8),
    Case("100 rows, MSE", 100, 0.8, subsets(QuickRidge, 20), "neg_mean_squared_error"),
    Case("Lognormal errors, MSE", 200, 0.8, subsets(QuickRidge, 20), "neg_mean_squared_error", is_skewed=True),
    Case("25 groups of 8, MSE", 200, 0.8, subsets(QuickRidge, 20), "neg_mean_squared_error", group_size=8),
    Case("10 groups of 20, accuracy", 200, 0.8, subsets(count=20), "accuracy", group_size=20),
    Case("10 groups of 20, MSE", 200, 0.8, subsets(QuickRidge, 20), "neg_mean_squared_error", group_size=20),
    Case(
        "5 folds 3 times, noise",
        100,
        0,
        subsets(count=20),
        cv=model_selection.RepeatedStratifiedKFold(n_repeats=3),
    ),
    Case(
        "5 random splits",
        200,
        0.8,
        subsets(count=20),
        cv=model_selection.StratifiedShuffleSplit(5, test_size=0.2),
    ),
    Case("Leave one out, noise", 40, 0, subsets(count=8), "accuracy", model_selection.LeaveOneOut()),
    *(
        Case(
            f"Forward folds, AR(1) at {persistence}, MSE",
            600,
            0.5,
            subsets(QuickRidge, 20),
            "neg_mean_squared_error",
            model_selection.TimeSeriesSplit(5),
            persistence=persistence,
        )
        for persistence in (0.5, 0.9)
    ),
    Case("Two candidates, 10 folds, noise", 200, 0, subsets(count=2), cv=10),
    Case("Median error, a slow scorer", 100, 0.8, subsets(QuickRidge, 5), "neg_median_absolute_error"),
]


UNSTABLE = [
    Case("2 perceptrons", 1000, 1.5, perceptrons(2), "accuracy"),
    Case("2 perceptrons, noisier labels", 2000, 0.8, perceptrons(2), "accuracy"),
    Case("6 perceptrons", 300, 1.5, perceptrons(), "accuracy"),
    Case("6 perceptrons, AUC", 2000, 1.5, perceptrons()),
    Case("4 SGD classifiers", 2000, 1.0, descents(max_iter=5, tol=None), "accuracy"),
    Case(
        "4 SGD regressors, MSE",
        1000,
        1.0,
        descents(SGDRegressor, learning_rate="constant", eta0=0.02),
        "neg_mean_squared_error",
    ),
    Case("3 full trees", 500, 1.5, trees()[-3:], "accuracy"),
    Case(
        "2 extra trees", 1000, 30, [ExtraTreeClassifier(criterion=c) for c in ("gini", "entropy")], "accuracy"
    ),
    Case("3 small trees", 500, 1.5, trees()[::3][:3], "accuracy"),
    Case(
        "Stable: 3 logistic regressions",
        500,
        1.5,
        [LogisticRegression(C=C) for C in (0.01, 0.1, 1)],
        "accuracy",
    ),
    Case("Stable: 20 ridge models, AUC", 200, 0.8, subsets(count=20)),
]
RELATED = [
    Case("Dated, AR(1) at 0.9, noise", 600, 0, neighbours(), "accuracy", persistence=0.9, is_dated=True),
    Case("Dated, AR(1) at 0.9", 600, 1.5, subsets(count=20), "accuracy", persistence=0.9, is_dated=True),
    Case(
        "Dated, AR(1) at 0.9, noise, 5 stretches",
        600,
        0,
        neighbours(),
        "accuracy",
        model_selection.KFold(5),
        persistence=0.9,
        is_dated=True,
    ),
    *(
        Case(
            f"Undated, AR(1) at 0.9, shuffled folds, {name}",
            600,
            signal,
            models,
            "accuracy",
            model_selection.KFold(5, shuffle=True),
            persistence=0.9,
        )
        for name, signal, models in (("noise", 0, neighbours()), ("two equal models", 1.5, twins()))
    ),
    Case("Each row twice, noise", 150, 0, neighbours(), "accuracy", n_copies=2),
]


def audits(case, runs):
    """Each run's result, the true score of every candidate, and its rows."""
    for run in range(runs):
        rng = np.random.default_rng(run)
        (X, y), new = case.rows(rng, case.n), case.rows(rng, NEW_ROWS, related=False)
        result = case.audit(X, y, run)
        if case.signal:
            truths = np.array([case.score(clone(model).fit(X, y), *new) for model in case.models])
        else:
            truths = np.full(len(case.models), 0.5)
        yield result, truths, (X, y)


def mean(values):
    values = np.array(values)[np.isfinite(values)]
    return f"{values.mean():+.3f} ± {values.std() / np.sqrt(len(values)):.3f}"


def held(errors):
    """Of the limits that were given, from each one less the truth."""
    given = errors[np.isfinite(errors)]
    return f"{np.mean(given <= 0):.1%}" if len(given) else "–"


def measure(case, runs, *, with_targets):
    results, truths, tables = zip(*audits(case, runs), strict=True)
    truths, tied = np.array(truths), np.array([result.table["tied"] for result in results])
    truth = truths[np.arange(runs), [result.table.index.get_loc(result.best) for result in results]]
    raw, corrected, lower = (
        np.array([getattr(result, name) for result in results]) - truth
        for name in ("score", "corrected", "lower")
    )
    is_best = truths.mean(axis=0) >= truths.mean(axis=0).max() - (1 if case.are_equal else 0)
    is_sole = np.array([result.winner is not None for result in results])
    false_winners = is_sole & (~tied[:, is_best].all(axis=1))
    cells = [
        case.name,
        f"{truth.mean():.2f}",
        f"{raw.mean():+.3f}",
        mean(corrected),
        held(lower),
    ]
    cells += [f"{tied[:, is_best].mean():.1%}", f"{false_winners.mean():.1%}", f"{tied.sum(axis=1).mean():.1f}"]
    if not with_targets:
        cells.append(f"{np.isinf(lower).mean():.0%}")
    else:
        some = runs // 3  # it takes five times as long
        nested = [case.nested(lambda X, y: case.best_of(case.models, X, y), X, y) for X, y in tables[:some]]
        most = MOST_BIAS if case.signal else MOST_BIAS_LEFT * raw.mean()
        is_met = abs(corrected.mean()) <= most and np.mean(lower <= 0) >= LEAST_HELD
        cells += [mean(nested - truth[:some]), "met" if is_met else "MISSED"]
    row(*cells)


COLUMNS = "Search", "Truth", "Bias", "Once corrected", "Limit holds", "Best is tied", "False winners", "Tied"


def bias(runs=300):
    heading(*COLUMNS, "Nested", "Targets")
    for case in TARGETS:
        measure(case, runs, with_targets=True)


def others(runs=200):
    heading(*COLUMNS, "No limit")
    for case in OTHERS:
        measure(case, runs, with_targets=False)


def with_truths(case, runs):
    """Each run's result, and the true score of its fitted model."""
    for run in range(runs):
        rng = np.random.default_rng(run)
        result = case.audit(*case.rows(rng, case.n), run)
        yield result, case.truth(result.fitted, rng)


def below(errors):
    given = errors[np.isfinite(errors)]
    return f"{-np.median(given):.3f}" if len(given) else "–"


def unstable(runs=200):
    """Beside the limit from the folds alone, which is the first that an audit works out."""
    heading("Search", "Rows", "Folds alone: holds", "Below by", "Limit holds", "Below by")
    limits, limit = [], Scale.limit

    def recorded(*given):
        limits.append(limit(*given))
        return limits[-1]

    for case in UNSTABLE:
        errors = []
        with mock.patch.object(Scale, "limit", recorded):
            for result, truth in with_truths(case, runs):
                errors.append((limits[0] - truth, result.lower - truth))
                limits.clear()
        by_folds, lower = np.transpose(errors)
        row(case.name, f"{case.n:,}", held(by_folds), below(by_folds), held(lower), below(lower))


def related(runs=200):
    heading("Search", "Rows", "Limit holds", "Below by", "No limit", "A winner")
    for case in RELATED:
        found = [(result.lower - truth, result.winner is not None) for result, truth in with_truths(case, runs)]
        errors, has_winner = np.transpose(found)
        shares = f"{np.isinf(errors).mean():.0%}", f"{has_winner.mean():.1%}"
        row(case.name, f"{case.n:,}", held(errors), below(errors), *shares)


def by_penalty_and_width(trial):
    trial.suggest_float("alpha", 0.01, 1e4, log=True)
    trial.suggest_int("first", 0, FEATURES - 8)
    trial.suggest_int("width", 1, 8)


def by_columns(trial):
    for column in range(12):
        trial.suggest_categorical(str(column), [False, True])


def build(params):
    if "alpha" in params:
        return QuickClassifier(slice(params["first"], params["first"] + params["width"]), params["alpha"])
    return QuickClassifier([FEATURES - 1, *(int(column) for column, is_used in params.items() if is_used)])


def studied(case, space, sampler, X, y):
    folds = list(StratifiedKFold(5).split(X, y))

    def objective(trial):
        space(trial)
        return np.mean([case.score(build(trial.params).fit(X[a], y[a]), X[b], y[b]) for a, b in folds])

    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.optimize(objective, n_trials=60)
    return study


def adaptive(runs=40):
    """On noise, where all of the best score above 0.5 is bias."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    heading("60 trials over", "Sampler", "Bias", "Once corrected", "Left", "Limit holds", "Below by")
    case = TARGETS[0]
    for name, space in (("3 settings", by_penalty_and_width), ("12 columns, each in or out", by_columns)):
        for sampler in (optuna.samplers.RandomSampler, optuna.samplers.TPESampler):
            figures = []
            for run in range(runs):
                X, y = case.rows(np.random.default_rng(run), case.n)
                study = studied(case, space, sampler(seed=run), X, y)
                result = rd.audit_search(study, X, y, build=build, scoring="roc_auc", n_draws=499, rng=run)
                figures.append((result.score, result.corrected, result.lower))
            raw, corrected, lower = np.transpose(figures) - 0.5
            left = f"{corrected.mean() / raw.mean():.0%}"
            row(name, sampler.__name__, f"{raw.mean():+.3f}", mean(corrected), left, held(lower), below(lower))


def seconds(work, turns):
    times = []
    for _ in range(turns):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def cost(turns=3):
    cancer, large = load_breast_cancer(return_X_y=True), make_classification(20_000, random_state=0)
    alphas = {"alpha": np.geomspace(0.01, 1e4, 60)}
    logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    strengths = {"logisticregression__C": np.geomspace(0.01, 10, 20)}
    searches = {
        "60 ridge, AUC, 569 rows": (RidgeClassifier(), alphas, "roc_auc", cancer),
        "60 ridge, AUC, 20,000 rows": (RidgeClassifier(), alphas, "roc_auc", large),
        "60 ridge, R², 20,000 rows": (Ridge(), alphas, "r2", large),
        "4 ridge, R², 20,000 rows": (Ridge(), {"alpha": [1, 10, 100, 1000]}, "r2", large),
        "20 logistic, F1, 569 rows": (logistic, strengths, "f1", cancer),
        "4 forests, accuracy, 569 rows": (
            RandomForestClassifier(30),
            {"max_depth": [1, 2, 4, 8]},
            None,
            cancer,
        ),
        "20 logistic, a slow scorer, 569 rows": (logistic, strengths, "f1_weighted", cancer),
    }
    heading("Search", "GridSearchCV", "audit_search", "Nested", "At most 1.3×")
    for name, (model, grid, scoring, (X, y)) in searches.items():
        search = GridSearchCV(model, grid, scoring=scoring)
        own = seconds(lambda: clone(search).fit(X, y), turns)  # noqa: B023
        ours = seconds(lambda: rd.audit_search(search, X, y), turns)  # noqa: B023
        nested = seconds(lambda: model_selection.cross_val_score(search, X, y), 1)  # noqa: B023
        met = "met" if ours <= MOST_COST * own else "MISSED"
        row(name, f"{own:.2f} s", f"{ours / own:.2f}×", f"{nested / own:.1f}×", met)


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    parts = {part.__name__: part for part in (bias, others, unstable, related, adaptive, cost)}
    with threadpool_limits(1):
        for part in [parts[sys.argv[1]]] if sys.argv[1:] else parts.values():
            part(*map(int, sys.argv[2:]))
