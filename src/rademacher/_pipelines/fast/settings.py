"""The settings of scikit-learn's classes that a fast path reproduces. Any other name or value is refitted."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from rademacher._pipelines.estimators import scikit_learn_name
from rademacher._pipelines.fast.fits import require

Rule = Callable[[Any], object]
_USUAL_TOLERANCE, _USUAL_STEPS = 1e-4, 100  # scikit-learn's. With less, a user means to stop early


def _any(names: str) -> dict[str, Rule]:
    """Every value is reproduced, or has no effect beside the other rules."""
    return dict.fromkeys(names.split(), lambda _: True)


def _only(*allowed: object) -> Rule:
    return lambda value: any(value is one or (np.isscalar(value) and value == one) for one in allowed)


def _is_f_test(function: Any) -> bool:
    from sklearn.feature_selection import f_classif, f_regression

    return function in (f_classif, f_regression)


def _is_plain_splitter(cv: Any) -> bool:
    return isinstance(cv, int | None) or scikit_learn_name(cv) in ("KFold", "StratifiedKFold")


_RIDGE = _any("copy_X fit_intercept max_iter random_state") | {
    "alpha": np.isscalar,
    "positive": _only(False),
    "solver": _only("auto", "cholesky", "svd"),
    "tol": lambda tol: tol <= _USUAL_TOLERANCE,  # for sparse features
}
_NEIGHBOURS = _any("algorithm leaf_size metric metric_params n_jobs n_neighbors p") | {
    "weights": _only("uniform")
}
_TREE = _any("class_weight max_depth max_features min_impurity_decrease min_samples_leaf min_samples_split") | {
    "ccp_alpha": _only(0),
    "criterion": _only("gini", "entropy", "log_loss", "squared_error"),
    "max_leaf_nodes": _only(None),
    "min_weight_fraction_leaf": _only(0),
    "monotonic_cst": _only(None),
    "random_state": lambda seed: isinstance(seed, Integral | None),
}
_FOREST = _any("bootstrap max_samples n_estimators n_jobs oob_score verbose warm_start") | _TREE

RULES: dict[str, dict[str, Rule]] = {
    "ColumnTransformer": _any("force_int_remainder_cols n_jobs remainder sparse_threshold transformers")
    | _any("verbose verbose_feature_names_out")
    | {"transformer_weights": _only(None)},
    "DecisionTreeClassifier": _TREE | {"splitter": _only("best")},
    "DecisionTreeRegressor": _TREE | {"splitter": _only("best")},
    "GaussianNB": _any("var_smoothing") | {"priors": _only(None)},
    "GridSearchCV": _any("error_score estimator n_jobs param_grid pre_dispatch return_train_score verbose")
    | {"cv": _is_plain_splitter, "refit": _only(True), "scoring": lambda name: isinstance(name, str | None)},
    "KNeighborsClassifier": _NEIGHBOURS,
    "KNeighborsRegressor": _NEIGHBOURS,
    "LinearDiscriminantAnalysis": _any("store_covariance tol")
    | dict.fromkeys(("covariance_estimator", "n_components", "priors", "shrinkage"), _only(None))
    | {"solver": _only("svd")},
    "LinearRegression": _any("copy_X fit_intercept n_jobs tol") | {"positive": _only(False)},
    "LogisticRegression": _any("fit_intercept intercept_scaling n_jobs random_state verbose warm_start")
    | {
        "C": math.isfinite,
        "class_weight": _only(None, "balanced"),
        "dual": _only(False),
        "l1_ratio": _only(None, 0),
        "max_iter": lambda steps: steps >= _USUAL_STEPS,
        "multi_class": _only("auto", "deprecated"),
        "penalty": _only("l2", "deprecated"),
        "solver": _only("lbfgs", "newton-cg", "newton-cholesky"),
        "tol": lambda tol: tol <= _USUAL_TOLERANCE,
    },
    "MinMaxScaler": _any("copy") | {"clip": _only(False), "feature_range": lambda ends: tuple(ends) == (0, 1)},
    "OneHotEncoder": _any("feature_name_combiner handle_unknown max_categories sparse_output")
    | {
        "categories": _only("auto"),
        "drop": _only(None),
        "dtype": _only(np.float64, float),
        "min_frequency": _only(None),
    },
    "Pipeline": _any("memory steps verbose") | {"transform_input": _only(None)},
    "RandomForestClassifier": _FOREST,
    "RandomForestRegressor": _FOREST,
    "Ridge": _RIDGE,
    "RidgeClassifier": _RIDGE | {"class_weight": _only(None)},
    "SelectKBest": {"k": lambda k: k not in ("all", 0), "score_func": _is_f_test},
    "SimpleImputer": _any("add_indicator copy fill_value keep_empty_features")
    | {"missing_values": _only(np.nan), "strategy": _only("mean", "median")},
    "StandardScaler": _any("copy with_mean with_std"),
    "SVC": _any("C cache_size class_weight coef0 decision_function_shape degree gamma")
    | _any("random_state shrinking tol verbose")
    | {
        "break_ties": _only(False),
        "kernel": _only("linear", "poly", "rbf"),
        "max_iter": _only(-1),
        "probability": _only(False, "deprecated"),
    },
}


def known_name(estimator: Any) -> str:
    """Its class's name. The settings are those that it reports, so one that a release adds is not missed."""
    name = scikit_learn_name(estimator)
    require(name in RULES)
    estimator._validate_params()
    for setting, value in estimator.get_params(deep=False).items():
        require(setting in RULES[name] and RULES[name][setting](value))
    return name
