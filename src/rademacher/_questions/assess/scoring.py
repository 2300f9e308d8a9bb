"""The score that a model is judged on besides its error. Higher is better, and each group counts once."""

import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._metrics import METRICS
from rademacher._metrics.confusion import Share
from rademacher._pipelines import scorers
from rademacher._pipelines.metric_scorer import METHODS, MetricScorer
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scorers import Scorer
from rademacher.theory import clopper_pearson

# From an upper limit on the error.
FROM_ERROR: dict[str, Callable[[float], float]] = {
    "accuracy": lambda error: max(0.0, 1 - error),
    "neg_mean_squared_error": lambda error: -error,
    "neg_root_mean_squared_error": lambda error: -math.sqrt(error),
}
# A guess scores 1, so it is the error that is set beside a guess's.
OF_ONE_CLASS = [
    name for name, metric in METRICS.items() if isinstance(metric, Share) and metric.is_of_one_class
]
_RARE = 0.6  # of an even share: 30% of the rows, with two classes


def scored(scorer: Scorer, fitted: Any, X: Any, y: Any, weights: FloatArray) -> float:
    """NaN where these rows do not define it."""
    function = scorer.function
    if scorer.direct and scorer.direct.labels:
        value = _of_classes(scorer.direct, fitted, X, y, weights)
    else:
        takes_weights = not inspect.isfunction(function) or any(
            given.name == "sample_weight" or given.kind is given.VAR_KEYWORD
            for given in inspect.signature(function).parameters.values()
        )
        weighted = {"sample_weight": weights} if takes_weights and np.ptp(weights) else {}
        value = float(function(fitted, X, y, **weighted))
    return value + 0.0 if math.isfinite(value) else math.nan  # −0 becomes 0


def _of_classes(scorer: MetricScorer, fitted: Any, X: Any, y: Any, weights: FloatArray) -> float:
    """scikit-learn scores rows that lack a class by a convention, which says nothing of the model."""
    metric, truth = scorer.metric, scorer.truth(y)
    prediction = scorer.prediction(fitted, X, len(truth))
    if isinstance(metric, Share):
        is_defined = any(metric.hits_and_cases(truth, each)[1].any() for each in (prediction, truth))
    else:
        is_defined = metric.is_mean or np.ptp(truth) > 0
    return float(metric.weighted(truth, prediction, weights[None])[0]) if is_defined else math.nan


def predictions(fitted: Any, X: Any) -> NDArray[Any]:
    return np.asarray(fitted.predict(X)).ravel()


def has_rare_class(rows: Rows, test: Rows | None) -> bool:
    """Held-out rows can be few, so theirs must be rare beyond chance."""
    if not rows.classify:
        return False
    if np.bincount(rows.codes).min() / rows.n <= _RARE / rows.n_classes:
        return True
    if test is None:
        return False
    rarest = int(np.bincount(test.codes, minlength=rows.n_classes).min())
    return clopper_pearson(rarest, test.n) <= _RARE / max(rows.n_classes, test.n_classes)


def chosen_score(
    scoring: Any, pos_label: Any, estimators: list[Any], rows: Rows, test: Rows | None, *, has_rare_class: bool
) -> Scorer | None:
    labels = rows.labels + [label for label in (test.labels if test else ()) if label not in rows.labels]
    if scoring is None and has_rare_class:
        all_rank = all(any(hasattr(one, method) for method in METHODS["ranking"]) for one in estimators)
        scoring = "roc_auc" if all_rank and len(labels) == 2 else "balanced_accuracy"
    if scoring is None:
        if pos_label is not None:
            scorers.refuse_pos_label()
        return None
    scorers.require_classifiers(scoring, rows)
    for estimator in estimators:  # each must be able to have it
        scorer = scorers.checked_scorer(scoring, pos_label, [estimator], rows, labels)
    return scorer
