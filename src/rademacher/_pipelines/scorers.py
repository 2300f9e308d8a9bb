"""From `scoring` to a function of a fitted model, for every call that fits one. Higher is always better."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher import _metrics
from rademacher._core import FloatArray, InputError, option
from rademacher._core.labels import positive_class
from rademacher._metrics import Metric
from rademacher._metrics.targets import refuse_score, require_suited
from rademacher._pipelines.estimators import final_step, may_have, scikit_learn_name
from rademacher._pipelines.metric_scorer import METHODS, MetricScorer
from rademacher._pipelines.rows import Rows

OF_A_POSITIVE_CLASS = (
    *(name for name, metric in _metrics.METRICS.items() if metric.has_positive_class),
    *("jaccard", "positive_likelihood_ratio", "neg_negative_likelihood_ratio"),  # scikit-learn's others
)


@dataclass(frozen=True, eq=False)
class Scorer:
    name: str
    function: Callable[..., Any]  # of (fitted, X, y) and perhaps sample_weight: scikit-learn's, if it has one
    is_own: bool = False  # a user's function may have any name, and may look inside the model
    metric: Metric | None = None  # its entry in the list of scores
    direct: MetricScorer | None = None  # the entry's own arithmetic, if that suits the target
    positive: Any = None  # the class that was named, or that the labels settled for a listed score


def checked_scorer(
    scoring: Any, pos_label: Any, estimators: Sequence[Any], rows: Rows, labels: list[Any] | None = None
) -> Scorer:
    """That at least one of the estimators can have. `labels` are the classes, if `rows` may lack some."""
    labels = rows.labels if labels is None else labels
    metric = _metrics.maximised(scoring)
    name = metric.name if metric else None if scoring is None or callable(scoring) else _scorer_name(scoring)
    if name and rows.values.ndim == 1:
        _require_suited(name, metric, estimators, rows, labels)
    positive = None
    if name in OF_A_POSITIVE_CLASS and len(labels) == 2:
        positive = positive_class(name, pos_label, labels)
        labels = sorted(labels, key=lambda label: label == positive)
    elif pos_label is not None:
        refuse_pos_label()
    if name is None:
        return _models_own(estimators[0], rows) if scoring is None else _users_own(scoring)
    direct = _direct(metric, rows, labels)
    function = _function(name, metric, direct, labels, positive)
    return Scorer(name, function, False, metric, direct, positive if metric or pos_label is not None else None)


def refuse_pos_label() -> None:
    names = ", ".join(OF_A_POSITIVE_CLASS)
    raise InputError(
        option("pos_label") + f" goes with two classes, and a score of {names}. Leave it out.",
        code="conflicting_options",
    )


def require_classifiers(scoring: Any, rows: Rows) -> None:
    """For a score of classes, in a call whose limits count the rows of each class."""
    if (metric := _metrics.maximised(scoring)) and metric.reads != "numbers" and not rows.classify:
        refuse_score(
            f"{metric.name} scores classes, and the models are regressors", "r2", "conflicting_options"
        )


def usual_score(estimator: Any) -> str:
    """The name of what its own `score` method gives, or "score" if that is not known."""
    from sklearn.base import ClassifierMixin, RegressorMixin

    final = final_step(estimator)
    name = scikit_learn_name(final)
    if name in ("GridSearchCV", "RandomizedSearchCV") and isinstance(final.scoring, str | None):
        return str(final.scoring or usual_score(final.estimator))
    # Nearest neighbours restate the usual method.
    method = ClassifierMixin.score if name == "KNeighborsClassifier" else getattr(type(final), "score", None)
    return {ClassifierMixin.score: "accuracy", RegressorMixin.score: "r2"}.get(method, "score")


def _scorer_name(scoring: Any) -> str:
    """Of one of scikit-learn's scorers that has no entry. A loss is negated here too."""
    from sklearn.metrics import get_scorer_names

    name = scoring.strip().casefold() if isinstance(scoring, str) else ""
    for spelling in (name, f"neg_{name}"):
        if spelling in get_scorer_names():
            return spelling
    raise InputError(
        option("scoring") + f" must be one scorer: {', '.join(_metrics.NAMES)}, another of scikit-learn's "
        f"names, or a function of (model, X, y). It is {scoring!r:.60}.",
        code="bad_option",
    )


def _require_suited(
    name: str, metric: Metric | None, estimators: Sequence[Any], rows: Rows, labels: list[Any]
) -> None:
    """scikit-learn would say so in its own terms, and only after a fit."""

    def can_have(score: str) -> bool:
        return any(may_have(estimator, _methods(score)) for estimator in estimators)

    lacks_method = not can_have(name) and _methods(name) != ("predict",)
    if lacks_method and not rows.classify:
        refuse_score(f"{name} scores classes, and this model predicts numbers", "r2")
    # scikit-learn extends some binary scores to many classes.
    if metric and not (metric.for_many_classes == name and metric.is_binary and len(labels) > 2):
        if rows.classify:
            distinct, instead = labels, metric.for_many_classes
        else:  # whole numbers may yet be classes
            distinct, instead = [] if metric.reads == "numbers" else np.unique(rows.values).tolist(), "r2"
        instead = instead if can_have(instead) else "balanced_accuracy"
        require_suited(metric, distinct, called="the target", for_many_classes=instead, code="unsupported")
    if not lacks_method:
        return
    kinds = sorted({type(final_step(estimator)).__name__ for estimator in estimators})
    refuse_score(
        f"{name} needs {' or '.join(_methods(name))}, which a model lacks ({', '.join(kinds)})",
        "roc_auc" if len(labels) == 2 and can_have("roc_auc") else "balanced_accuracy",
    )


def _methods(name: str) -> tuple[str, ...]:
    """Of a model, any one of which will do."""
    from sklearn.metrics import get_scorer

    if metric := _metrics.by_own_name(name):
        return METHODS[metric.reads]
    methods = getattr(get_scorer(name), "_response_method", "predict")
    return (methods,) if isinstance(methods, str) else tuple(methods)


def _direct(metric: Metric | None, rows: Rows, labels: list[Any]) -> MetricScorer | None:
    if metric and rows.values.ndim == 1 and metric.suits(len(labels)):
        return MetricScorer(metric, labels)
    return None


def _function(
    name: str, metric: Metric | None, direct: MetricScorer | None, labels: list[Any], positive: Any
) -> Any:
    from sklearn import metrics

    # The labels were checked once. scikit-learn's accuracy checks them in each fold, at the cost of a fit.
    if direct and (name == "accuracy" or name not in metrics.get_scorer_names()):
        return direct
    if name not in metrics.get_scorer_names():
        kind = "regressor" if metric and metric.reads == "numbers" else "classifier"
        raise InputError(f"{name} needs a {kind}, and one column as its target.", code="unsupported")
    if positive is None:
        return metrics.get_scorer(name)
    # scikit-learn's scorer would take the class 1, or the later one, whatever it means.
    if name.endswith("likelihood_ratio"):
        return metrics.make_scorer(_likelihood_ratio, labels=labels, of_positives=name.startswith("positive"))
    function, methods = getattr(metrics, f"{name}_score"), _methods(name)
    return metrics.make_scorer(
        function, response_method=methods if len(methods) > 1 else methods[0], pos_label=positive
    )


def _likelihood_ratio(
    y: Any, said: Any, *, labels: list[Any], of_positives: bool, sample_weight: FloatArray | None = None
) -> float:
    from sklearn.metrics import class_likelihood_ratios

    positive, negative = class_likelihood_ratios(y, said, labels=labels, sample_weight=sample_weight)
    return float(positive if of_positives else -negative)


def _users_own(scoring: Callable[..., Any]) -> Scorer:
    is_metric = str(getattr(scoring, "__module__", "")).startswith("sklearn.metrics")
    if inspect.isfunction(scoring) and (is_metric or len(inspect.signature(scoring).parameters) == 2):
        raise InputError(
            option("scoring") + f" must be a function of (model, X, y). Give make_scorer({scoring.__name__}), "
            "with greater_is_better=False if it is a loss.",
            code="bad_option",
        )
    # What make_scorer gives has no name of its own.
    return Scorer(getattr(getattr(scoring, "_score_func", scoring), "__name__", "score"), scoring, is_own=True)


def _models_own(estimator: Any, rows: Rows) -> Scorer:
    if not hasattr(estimator, "score"):
        refuse_score(
            f"{type(final_step(estimator)).__name__} has no score method", "accuracy", "conflicting_options"
        )
    name = usual_score(estimator)
    metric = _metrics.METRICS.get(name)
    direct = _direct(metric, rows, rows.labels) if name == "accuracy" else None
    return Scorer(name, direct or _score_method, metric=metric, direct=direct)


def _score_method(fitted: Any, X: Any, y: Any, **weights: FloatArray) -> Any:
    if weights and hasattr(final_step(fitted), "best_estimator_"):  # a search's own score takes no weights
        while fitted is not final_step(fitted):
            X, fitted = fitted[:-1].transform(X) if len(fitted) > 1 else X, fitted[-1]
        scorer = fitted.scorer_[fitted.refit] if isinstance(fitted.scorer_, dict) else fitted.scorer_
        return scorer(fitted.best_estimator_, X, y, **weights)
    return fitted.score(X, y, **weights)
