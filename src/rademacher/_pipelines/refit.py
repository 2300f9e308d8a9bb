"""A whole pipeline as one function from labels to a score."""

import inspect
import math
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from copy import copy
from functools import cached_property
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np

from rademacher._core import FloatArray, InputError, learners, option, options
from rademacher._core.labels import Codes
from rademacher._core.messages import Words
from rademacher._pipelines import estimators, unsupervised
from rademacher._pipelines.folds import Fold, Folds
from rademacher._pipelines.pooling import OutOfFold
from rademacher._pipelines.rows import Rows, take
from rademacher._pipelines.scorers import checked_scorer, usual_score
from rademacher._pipelines.unsupervised import FeatureCache

_SEED_NAMES = ("rng", "seed", "random_state")


class NotANumber(Exception):
    """A score came out as NaN or infinite."""

    advice: Words = " Choose folds or a score that these rows can support."


class FoldTooSmall(NotANumber):
    advice = " To score all the folds' predictions together, give " + option("pooled", True) + "."


class Refit:
    """Fitting one estimator to any of the rows, under the scikit-learn settings of the caller."""

    def __init__(self, estimator: Any, rows: Rows, params: Mapping[str, Any] | None = None) -> None:
        from sklearn import config_context, get_config

        if not isinstance(params, Mapping | None):
            options.refuse("params", f"a dict of arguments for fit, not {params!r:.60}.")
        self.learner, self.rows, self.config = learners.Learner(estimator), rows, get_config()
        self.params = dict(params or {})
        self.pairwise = estimators.is_pairwise(estimator)
        if rows.groups is not None and estimators.hides_groups(estimator):
            self.config["enable_metadata_routing"] = True
        with config_context(**self.config):
            self._weight_keyword = estimators.weight_keyword(estimator)
            for keyword in estimators.group_keywords(estimator) if rows.groups is not None else ():
                self.params.setdefault(keyword, rows.groups)

    def fit(self, model: Any, y: Any, train: Codes, weights: FloatArray | None = None) -> Any:
        return self._fitted(model, self.features(train, train), y, train, weights)

    def on_fold(
        self,
        seeded: Any,
        y: Any,
        fold: Fold,
        weights: FloatArray | None,
        kept: FeatureCache | None,
        key: object,
    ) -> tuple[Any, Any]:
        """A fitted copy of the model, and the test rows as it takes them.

        With `kept`, its unsupervised transformers are fitted once for each `key`, and the copy is of the rest.
        """
        from sklearn.base import clone

        (train, test), n_leading = fold, len(self.leading_steps or ())
        if not (kept and n_leading):
            return self.fit(clone(seeded, safe=False), y, train, weights), self.features(test, train)
        steps = seeded[:n_leading]
        on_train, on_test = kept.of(
            key,
            lambda: unsupervised.transformed(steps, self.features(train, train), self.features(test, train)),
        )
        return self._fitted(clone(seeded[n_leading:]), on_train, y, train, weights), on_test

    @cached_property
    def leading_steps(self) -> Any:
        """The unsupervised transformers, or None if there are none or they may be passed arguments."""
        steps, rest = unsupervised.split(self.learner.estimator)
        if steps is None or self.config["enable_metadata_routing"]:
            return None
        return steps if all(name.partition("__")[0] in rest.named_steps for name in self.params) else None

    def _fitted(self, model: Any, X: Any, y: Any, train: Codes, weights: FloatArray | None) -> Any:
        params = {name: self._for_rows(value, train) for name, value in self.params.items()}
        if weights is not None:
            params[self._weight_keyword] = weights[train]
        model.fit(X, take(y, train), **params)
        return model

    def features(self, rows: Codes, train: Codes) -> Any:
        X = take(self.rows.X, rows)
        return take(X.T, train).T if self.pairwise else X

    def _for_rows(self, value: Any, rows: Codes) -> Any:
        shape = value.shape if hasattr(value, "shape") else (len(value),) if isinstance(value, list) else ()
        return take(value, rows) if shape[:1] == (self.rows.n,) else value


class CrossValidated:
    """The mean of an estimator's scores over the folds or, if `pooled`, the score of all their predictions."""

    def __init__(
        self, refit: Refit, folds: Folds, scoring: Any, *, pooled: bool = False, pos_label: Any = None
    ) -> None:
        self.refit, self.folds, self.pooled = refit, folds, pooled
        estimator = refit.learner.estimator
        if pooled and scoring is None and (scoring := usual_score(estimator)) == "score":
            raise InputError(
                "This model's own score cannot be pooled. Name one with " + option("scoring") + ".",
                code="conflicting_options",
            )
        self.scorer = checked_scorer(scoring, pos_label, [estimator], refit.rows)
        self.scoring = self.scorer.name
        self.description = f"{refit.learner.name}, {folds.description}" + ", pooled" * pooled
        # The user's own scorer may look inside the whole pipeline.
        self.kept = FeatureCache() if folds.fixed and not self.scorer.is_own else None
        # A checkpoint knows a search's own score as just that.
        named = (
            "score" if scoring is None and hasattr(estimators.final_step(estimator), "refit") else self.scoring
        )
        self.settings = {
            "model": (refit.learner.estimator, refit.params),
            "folds": folds.splitter,
            "scoring": scoring if self.scorer.is_own else named,
        } | ({"pooling": True} if pooled else {})
        if pos_label not in (None, 1, "1"):  # the same draws as with no class named
            self.settings["positive class"] = pos_label

    def splits(self, y: Any, seed: int, run_seed: int) -> Iterable[Fold]:
        return self.folds.split(y, run_seed if self.folds.fixed else seed)

    def score(
        self,
        y: Any,
        weights: FloatArray | None,
        seed: int,
        run_seed: int,
        watch: Callable[[Any, Any, Codes], None] | None = None,
    ) -> float:
        """`watch` is shown each fold's fitted model, its test features and their row numbers."""
        from sklearn import config_context

        refit, seeded = self.refit, self.refit.learner.fresh(seed)
        scores, models, tests = [], [], []
        with config_context(**refit.config):
            for at, fold in enumerate(self.splits(y, seed, run_seed)):
                model = refit.on_fold(seeded, y, fold, weights, self.kept, at)
                tests.append(test := fold[1])
                if watch:
                    watch(*model, test)
                if self.pooled:
                    models.append(model)
                else:
                    source = f"fold {at + 1}, with {len(test):,} to test, scored"
                    try:
                        scores.append(self._score(*model, y, test, weights, source))
                    except NotANumber as error:
                        if not self.folds.by_date:  # a stretch of time may well hold one class alone
                            raise FoldTooSmall(*error.args) from None
            if not tests:
                raise ValueError("the splitter gave no folds")
            if self.pooled:
                test = np.concatenate(tests)
                return self._score(
                    OutOfFold(models), take(refit.rows.X, test), y, test, weights, "the folds scored"
                )
        if not scores:
            raise FoldTooSmall("no fold has a score")
        return math.fsum(scores) / len(scores)

    def _score(
        self, fitted: Any, X: Any, y: Any, test: Codes, weights: FloatArray | None, source: str
    ) -> float:
        weighted = {} if weights is None else {"sample_weight": weights[test]}
        return finite(self.scorer.function(fitted, X, take(y, test), **weighted), source)


class UserFunction:
    """One that returns a score. It is given a seed if it names one, and the caller's scikit-learn settings."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self.parameters = function, inspect.signature(function).parameters
        named = self.parameters
        self._seeds = [n for n in _SEED_NAMES if n in named and named[n].default in (None, named[n].empty)]
        self.name = str(getattr(function, "__name__", type(function).__name__))
        # A worker starts with scikit-learn's default settings.
        self._config = sys.modules["sklearn"].get_config() if "sklearn" in sys.modules else None

    def __call__(self, seed: int, /, *data: Any, **keywords: Any) -> float:
        with import_module("sklearn").config_context(**self._config) if self._config else nullcontext():
            score = self._function(*data, **keywords, **dict.fromkeys(self._seeds, seed))
        return finite(score, "the function returned")


class Function:
    """`function(X, y)`, which is also given the groups, the weights and a seed if it names them."""

    scoring = "score"

    def __init__(self, function: Callable[..., Any], rows: Rows, groups: Any) -> None:
        self._function, self._X = UserFunction(function), rows.X
        named = self._function.parameters
        self._groups = {"groups": groups} if "groups" in named and groups is not None else {}
        if rows.weights is not None and "sample_weight" not in named:
            raise InputError(
                "To be given the weights, the function needs an argument named sample_weight.",
                code="conflicting_options",
            )
        self.description = self._function.name
        self.settings = {"model": function}

    def with_features(self, X: Any) -> "Function":
        other = copy(self)
        other._X = X
        return other

    def score(self, y: Any, weights: FloatArray | None, seed: int, run_seed: int) -> float:
        weighted = {} if weights is None else {"sample_weight": weights}
        return self._function(seed, self._X, y, **self._groups, **weighted)


def finite(score: Any, source: str) -> float:
    if getattr(score, "shape", None) in ((), (1,)):
        score = np.asarray(score).item()
    if not isinstance(score, Real):
        raise TypeError(f"{source} {score!r:.40}, where one number is needed")
    if not math.isfinite(score):
        raise NotANumber(f"{source} {score}")
    return float(score)
