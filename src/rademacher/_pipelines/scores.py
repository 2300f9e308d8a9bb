"""Scorers: scikit-learn's, a Sharpe ratio, and the common ones for many draws at once."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from rademacher._core import FloatArray, InputError, option
from rademacher._core.labels import as_codes
from rademacher._core.positive_class import positive_class
from rademacher._pipelines.blind_steps import scikit_learn_name
from rademacher._pipelines.estimators import classifies
from rademacher._pipelines.rows import Rows

# Of (truth, output, weights), with one column a draw. NaN hands a draw back to the plain scorer.
Metric = Callable[[Any, Any, FloatArray], FloatArray]
OF_A_POSITIVE_CLASS = (
    *("f1", "precision", "recall", "jaccard", "average_precision"),
    *("positive_likelihood_ratio", "neg_negative_likelihood_ratio"),
)


def checked_scorer(
    scoring: Any, estimator: Any, rows: Rows, pos_label: Any = None
) -> tuple[str, Callable[..., Any]]:
    """The score's name, and a function of (fitted, X, y)."""
    from sklearn.metrics import get_scorer, get_scorer_names

    name = scoring.strip().casefold() if isinstance(scoring, str) else None
    if name in OF_A_POSITIVE_CLASS and rows.classify and rows.n_classes == 2 and rows.values.ndim == 1:
        return name, _for_positive_class(name, pos_label, as_codes(rows.y, "label")[1])
    if pos_label is not None:
        raise InputError(
            option("pos_label")
            + f" goes with two classes, and a score of {', '.join(OF_A_POSITIVE_CLASS)}. Leave it out.",
            code="conflicting_options",
        )
    if callable(scoring):
        if str(getattr(scoring, "__module__", "")).startswith("sklearn.metrics") and hasattr(
            scoring, "__name__"
        ):
            raise InputError(
                f"{scoring.__name__} is a metric. Give make_scorer({scoring.__name__}), or its name.",
                code="bad_option",
            )
        return getattr(scoring, "__name__", "score"), scoring
    if scoring is None:
        if not hasattr(estimator, "score"):
            raise InputError(
                f"{type(final_step(estimator)).__name__} has no score method. Give a score, such as "
                + option("scoring", "accuracy")
                + ".",
                code="conflicting_options",
            )
        usual = usual_score(estimator)
        return usual, _quick_scorer(usual, estimator, rows) or _own_score
    if name == "sharpe":
        if rows.classify or rows.values.ndim > 1:
            raise InputError(
                "The Sharpe scorer needs a regressor, and one column of returns as its target.",
                code="unsupported",
            )
        return name, _sharpe_scorer
    if name not in get_scorer_names():
        raise InputError(
            option("scoring")
            + " must be one scorer: a function of (model, X, y), 'sharpe', or a scikit-learn name such "
            f"as 'accuracy', 'roc_auc', 'f1_macro', 'r2' or 'neg_mean_squared_error'. It is {scoring!r:.60}.",
            code="bad_option",
        )
    return str(name), _quick_scorer(str(name), estimator, rows) or get_scorer(name)


def _for_positive_class(name: str, pos_label: Any, labels: list[Any]) -> Any:
    """scikit-learn's scorer of this name would take the class 1, or the later one, whatever it means."""
    from sklearn import metrics

    positive = positive_class(name, pos_label, labels)
    if name.endswith("likelihood_ratio"):
        in_order = sorted(labels, key=lambda label: label == positive)
        return metrics.make_scorer(_likelihood_ratio, labels=in_order, of_positives=name.startswith("positive"))
    method = ("decision_function", "predict_proba") if name == "average_precision" else "predict"
    return metrics.make_scorer(getattr(metrics, f"{name}_score"), response_method=method, pos_label=positive)


def _likelihood_ratio(
    y: Any, said: Any, *, labels: list[Any], of_positives: bool, sample_weight: FloatArray | None = None
) -> float:
    from sklearn.metrics import class_likelihood_ratios

    positive, negative = class_likelihood_ratios(y, said, labels=labels, sample_weight=sample_weight)
    return float(positive if of_positives else -negative)


def refuse_function_of_predictions(scoring: Any) -> None:
    if inspect.isfunction(scoring) and len(inspect.signature(scoring).parameters) == 2:
        raise InputError(
            option("scoring") + f" must be a function of (model, X, y). Give make_scorer({scoring.__name__}), "
            "with greater_is_better=False if it is a loss.",
            code="bad_option",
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


def final_step(estimator: Any) -> Any:
    while scikit_learn_name(estimator) == "Pipeline":
        estimator = estimator.steps[-1][1]
    return estimator


def _quick_scorer(name: str, estimator: Any, rows: Rows) -> Callable[..., float] | None:
    """The labels were checked once. scikit-learn's accuracy checks them in each fold, at the cost of a fit."""
    return _accuracy_scorer if name == "accuracy" and classifies(estimator) and rows.values.ndim == 1 else None


def _accuracy_scorer(fitted: Any, X: Any, y: Any, sample_weight: FloatArray | None = None) -> float:
    truth, predicted = np.asarray(y).ravel(), np.asarray(fitted.predict(X))
    return float(np.average(predicted.reshape(truth.shape) == truth, weights=sample_weight))


def _own_score(fitted: Any, X: Any, y: Any, **weights: FloatArray) -> Any:
    if weights and hasattr(final_step(fitted), "best_estimator_"):  # a search's own score takes no weights
        while fitted is not final_step(fitted):
            X, fitted = fitted[:-1].transform(X) if len(fitted) > 1 else X, fitted[-1]
        scorer = fitted.scorer_[fitted.refit] if isinstance(fitted.scorer_, dict) else fitted.scorer_
        return scorer(fitted.best_estimator_, X, y, **weights)
    return fitted.score(X, y, **weights)


def _sharpe_scorer(fitted: Any, X: Any, y: Any, sample_weight: FloatArray | None = None) -> float:
    returns, forecasts = (np.asarray(column, np.float64).reshape(-1, 1) for column in (y, fitted.predict(X)))
    weights = np.ones_like(returns) if sample_weight is None else sample_weight[:, None]
    return float(_sharpe(returns, forecasts, weights)[0])


def _mean(values: Any, weights: FloatArray) -> FloatArray:
    return np.asarray((values * weights).sum(axis=0) / weights.sum(axis=0))


def _ratio(top: Any, bottom: Any) -> FloatArray:
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def _variance(values: FloatArray, weights: FloatArray) -> FloatArray:
    """0 for a constant, whose mean may have been rounded."""
    return np.where(np.ptp(values, axis=0) > 0, _mean((values - _mean(values, weights)) ** 2, weights), 0.0)


def _sharpe(returns: FloatArray, forecasts: FloatArray, weights: FloatArray) -> FloatArray:
    """Per period, of holding one unit long or short as the forecast's sign says. Never trading scores 0."""
    profits, n = np.sign(forecasts) * returns, len(returns)
    deviation = np.sqrt(_variance(profits, weights) * n / max(n - 1, 1))
    return np.where(profits.any(axis=0), _ratio(_mean(profits, weights), deviation), 0.0)


def _squared_error(truth: FloatArray, output: FloatArray, weights: FloatArray) -> FloatArray:
    return _mean((truth - output) ** 2, weights)


def _balanced_accuracy(truth: Any, output: Any, weights: FloatArray) -> FloatArray:
    masks = (truth == code for code in range(max(truth.max(), output.max()) + 1))
    recalls = np.array(
        [_ratio(_mean(mask & (output == truth), weights), _mean(mask, weights)) for mask in masks]
    )
    return np.asarray(np.nanmean(recalls, axis=0))


def _area_under_roc(truth: Any, margins: FloatArray, weights: FloatArray) -> FloatArray:
    order = np.argsort(margins, axis=0)
    margins, truth, weights = (np.take_along_axis(each, order, 0) for each in (margins, truth, weights))
    positive = truth * weights
    up_to = np.cumsum(negative := weights - positive, axis=0)
    # A run of ties counts the negatives below it, and half of those in it.
    starts = np.diff(margins, axis=0, prepend=-np.inf) > 0
    if starts.all():
        return _ratio((positive * up_to).sum(axis=0), positive.sum(axis=0) * up_to[-1])
    below = np.maximum.accumulate(np.where(starts, up_to - negative, 0), axis=0)
    through = np.minimum.accumulate(np.where(np.roll(starts, -1, axis=0), up_to, np.inf)[::-1], axis=0)[::-1]
    return _ratio((positive * (below + through)).sum(axis=0) / 2, positive.sum(axis=0) * up_to[-1])


OF_CLASSES: dict[str, Metric] = {
    "accuracy": lambda truth, output, weights: _mean(truth == output, weights),
    "balanced_accuracy": _balanced_accuracy,
    "roc_auc": _area_under_roc,
}
OF_NUMBERS: dict[str, Metric] = {
    "r2": lambda y, output, weights: 1 - _ratio(_squared_error(y, output, weights), _variance(y, weights)),
    "neg_mean_squared_error": lambda y, output, weights: -_squared_error(y, output, weights),
    "neg_root_mean_squared_error": lambda y, output, weights: -np.sqrt(_squared_error(y, output, weights)),
    "neg_mean_absolute_error": lambda y, output, weights: -_mean(abs(y - output), weights),
    "sharpe": _sharpe,
}
