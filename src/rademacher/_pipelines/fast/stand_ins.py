"""Quicker learners that take the place of scikit-learn's own, one fit at a time.

A tree's cuts turn on the last bit of a feature and on the order of the rows, so no batched step would do. The
pipeline's other steps, its folds and its score stay as they are in a plain refit.

`settings.RULES` lists the settings that are reproduced. Sparse features and missing values are left to
scikit-learn, as are a forest's fractional weights, unless it draws its bootstrap by them. A build of
scikit-learn that rounds in another way, as one with fused multiply-adds may, fails the check and is refitted.
"""

import math
import warnings
from collections.abc import Callable
from copy import copy
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from rademacher._core import learners
from rademacher._pipelines.estimators import parts_of, scikit_learn_name
from rademacher._pipelines.fast.choosing import attempt
from rademacher._pipelines.fast.fits import Unsuitable, require
from rademacher._pipelines.fast.settings import known_name
from rademacher._pipelines.refit import Refit

# Each is made from (model, X, y, weights), has the model's methods, and says if it `agrees_with` a plain fit.
QUICK_FITS = {
    "DecisionTreeClassifier": ("trees.forests", "Classifier"),
    "DecisionTreeRegressor": ("trees.forests", "Regressor"),
    "RandomForestClassifier": ("trees.forests", "Classifier"),
    "RandomForestRegressor": ("trees.forests", "Regressor"),
    "SVC": ("support_vectors", "Classifier"),
}
_METHODS = ("decision_function", "predict", "predict_proba", "score")
_CHECKED_TREES = 5  # of a forest, in each fit of a trial
_FEWEST_CELLS = 4096  # for a lone tree. A smaller one gains too little to wait for its compiled code


def checked(refit: Refit, trial: Callable[[Refit], object], *, exactly: bool = False) -> Refit:
    """With a stand-in, if that matches scikit-learn in every fit that `trial` makes with it. Or as it was.

    Now and then rounding sends an SVC's solver another way, so it cannot stand in `exactly`.
    """
    from sklearn import config_context

    findings: list[bool] = []
    try:
        require(not refit.config["enable_metadata_routing"])
        require(not (exactly and "SVC" in map(scikit_learn_name, parts_of(refit.learner.estimator))))
        on_trial = _with_stand_in(refit, findings)
    except Unsuitable:
        return refit
    with config_context(**refit.config):
        has_ended = attempt(lambda: [trial(on_trial)])
    return _with_stand_in(refit, None) if has_ended and findings and all(findings) else refit


def _with_stand_in(refit: Refit, findings: list[bool] | None) -> Refit:
    def swapped(estimator: Any) -> Any:
        name = scikit_learn_name(estimator)
        if name in QUICK_FITS:
            require((cells >= _FEWEST_CELLS or not name.startswith("DecisionTree")) and _quick_class(estimator))
            return StandIn(estimator, findings)
        require(name in ("Pipeline", "GridSearchCV", "RandomizedSearchCV"))
        other = copy(estimator)
        if name == "Pipeline":
            *before, (key, last) = estimator.steps
            other.steps = [*before, (key, swapped(last))]
        else:
            require(isinstance(estimator.scoring, str | None))  # a function may look inside the model
            other.estimator = swapped(estimator.estimator)
        return other

    cells, other = math.prod(getattr(refit.rows.X, "shape", [refit.rows.n])), copy(refit)
    other.learner = learners.Learner(swapped(refit.learner.estimator))
    return other


def _quick_class(model: Any) -> Any:
    """None if its settings are not reproduced. A plain fit will give any error in its own words."""
    try:
        module, name = QUICK_FITS[known_name(model)]
        return getattr(import_module(f"{__package__}.{module}"), name)
    except Exception:
        return None


class StandIn:
    """To a pipeline, a search or a scorer it is `model`. What it cannot reproduce, `model` itself does.

    On trial it makes each fit both ways, and adds to `findings` whether they agree.
    """

    def __init__(self, model: Any, findings: list[bool] | None) -> None:
        self._model, self._findings, self._settings = model, findings, model.get_params()
        # A worker imports the class as it unpickles this, and so not while its first draw is being timed.
        self._quick, self._tags = _quick_class(model), model.__sklearn_tags__()
        self._fitted: Any = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self._settings)

    def set_params(self, **settings: Any) -> "StandIn":
        model = copy(self._model)  # which its clones share
        if settings.keys() == {"random_state"} and isinstance(settings["random_state"], int):
            model.random_state = settings["random_state"]  # each draw's, so spared the slow validation
            self._model, self._settings = model, self._settings | settings
        else:
            vars(self).update(vars(StandIn(model.set_params(**settings), self._findings)))
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "StandIn":
        model, self._given = self._model, (X, y, sample_weight)
        if self._findings is not None and "n_estimators" in self._settings and self._quick:
            model = copy(model)
            model.n_estimators = min(model.n_estimators, _CHECKED_TREES)
            model.oob_score = model.oob_score and not model.bootstrap  # so few trees would give a warning
        try:
            self._fitted = self._quick_fit(model)
        except Exception:  # `Unsuitable`, or an input that scikit-learn has its own answer to
            self._fitted = self._plain_fit(model)
            return self
        if self._findings is not None:
            self._findings.append(False)  # a search would swallow an error
            with warnings.catch_warnings(action="error"):  # the user should hear of one
                self._findings[-1] = self._fitted.agrees_with(self._plain_fit(model), X)
        return self

    def _quick_fit(self, model: Any) -> Any:
        X, y, weights = self._given
        require(self._quick and np.ndim(y) == 1 and np.shape(weights) in ((), np.shape(y)))
        weights = None if weights is None else np.broadcast_to(np.asarray(weights, np.float64), len(y))
        return self._quick(model, X, np.asarray(y), weights)

    def _plain_fit(self, model: Any) -> Any:
        from sklearn.base import clone

        X, y, weights = self._given
        return clone(model).fit(X, y, sample_weight=weights)

    def _respond(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        try:
            return getattr(self._fitted, method)(*arguments, **keywords)
        except Unsuitable:  # such as a gap in a test row, where the training rows had none
            self._fitted = self._plain_fit(self._model)
            return getattr(self._fitted, method)(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name in ("classes_", "_estimator_type"):  # scikit-learn 1.6 may ask for the second
            return getattr(self._fitted if name == "classes_" else self._model, name)
        if name not in _METHODS or not hasattr(self._model, name):
            raise AttributeError(name)
        respond = partial(self._respond, name)
        respond.__name__ = name  # type: ignore[attr-defined]
        return respond

    def __sklearn_clone__(self) -> "StandIn":
        other = object.__new__(StandIn)
        vars(other).update(vars(self), _fitted=None, _given=None)
        return other

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def __sklearn_tags__(self) -> Any:
        return self._tags
