"""Seeded trees, forests and SVCs, and awkward tables on which to compare their fits with scikit-learn's."""

import warnings

import fast_path_cases
import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from rademacher._pipelines.fast import support_vectors
from rademacher._pipelines.fast.fits import Unsuitable
from rademacher._pipelines.fast.trees import forests

KINDS = [DecisionTreeClassifier, DecisionTreeRegressor, RandomForestClassifier, RandomForestRegressor]
TABLES = {name: make for name, make in fast_path_cases.TABLES.items() if name != "sparse"} | {
    "close values": lambda X, rng: X * 10.0 ** -rng.uniform(5, 8, X.shape[1]),
    "indicators": lambda X, rng: np.c_[X > 1, X <= 1, X[:, : rng.integers(2)]],
    "one column": lambda X, rng: X[:, :1].round(rng.integers(3)),
}
SETTINGS = {
    "bootstrap": [False],
    "C": [0.1, 10],
    "class_weight": ["balanced", {0: 3}],
    "criterion": ["entropy"],
    "gamma": ["auto", 0.5],
    "max_depth": [1, 4],
    "max_features": [1, 2, 0.7, "sqrt", "log2", None],
    "max_samples": [0.55, 15],
    "min_impurity_decrease": [0.01],
    "min_samples_leaf": [3, 0.05],
    "min_samples_split": [7, 0.2],
}


def _pick(rng, choices):
    return choices[rng.integers(len(choices))]


def case(seed, kind, table):
    """A model, its rows, their labels and their weights."""
    rng = np.random.default_rng(seed)
    model, n = kind(random_state=seed), _pick(rng, (20, 70, 300))
    chosen = {name: _pick(rng, values) for name, values in SETTINGS.items() if rng.random() < 0.25}
    chosen |= {"n_estimators": 2} | ({"max_samples": None} if "bootstrap" in chosen else {})
    chosen |= {} if is_classifier(model) else {"criterion": "squared_error"}
    model.set_params(**{name: chosen[name] for name in chosen.keys() & model.get_params()})
    X = rng.normal(size=(n, 6))
    y = X[:, 1] * rng.choice([0, 3]) + rng.normal(size=n)
    if is_classifier(model):
        y = np.searchsorted(np.quantile(y, _pick(rng, ([0.5], [0.93], [0.6, 0.99], np.arange(1, 9) / 9))), y)
    else:
        y = _pick(rng, (y, y, np.rint(y), y.round(1), y + 1e6, y * 1e-7, np.exp(3 * y), 0.3 + np.sign(y) * 7.1))
    return model, TABLES[table](X, rng), y, rng.integers(4, size=n) * 1.0 if rng.random() < 0.2 else None


def agreement(model, X, y, weights):
    """Whether the stand-in's fit is scikit-learn's. None if it is left to it."""
    module = support_vectors if isinstance(model, SVC) else forests
    with warnings.catch_warnings(action="ignore"):
        try:
            ours = (module.Classifier if is_classifier(model) else module.Regressor)(model, X, y, weights)
            plain = clone(model).fit(X, y, sample_weight=weights)
            return ours.agrees_with(plain, np.r_[X, (X[1:] + X[:-1]) / 2])
        except Unsuitable:
            return None
