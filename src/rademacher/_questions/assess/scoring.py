"""The score that a model is judged on besides its error. Higher is better, and each group counts once."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import _metrics
from rademacher._core import FloatArray, InputError, option
from rademacher._core.labels import as_codes
from rademacher._core.positive_class import positive_class
from rademacher._pipelines import scores
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.unsuited_scores import RANKING_METHODS, can_rank, refuse_score
from rademacher.theory import clopper_pearson

_Marks = NDArray[np.bool_]
# From which rows are positive and which are said to be: the hits, and the cases that they are a share of.
RATIOS: dict[str, Callable[[_Marks, _Marks], tuple[_Marks, _Marks]]] = {
    "recall": lambda positive, said: (positive & said, positive),
    "specificity": lambda positive, said: (~positive & ~said, ~positive),
    "precision": lambda positive, said: (positive & said, said),
    "f1": lambda positive, said: (positive & said, positive | said),  # Jaccard's index, which F1 rises with
}
# From an upper limit on the error.
FROM_ERROR: dict[str, Callable[[float], float]] = {
    "accuracy": lambda error: max(0.0, 1 - error),
    "neg_mean_squared_error": lambda error: -error,
    "neg_root_mean_squared_error": lambda error: -math.sqrt(error),
}
OF_ONE_CLASS = ("recall", "specificity")  # a guess scores 1, so it is the error that is set beside a guess's
_RARE = 0.6  # of an even share: 30% of the rows, with two classes
_SAME_AS = {"sensitivity": "recall"}


@dataclass(frozen=True)
class Score:
    name: str
    scorer: Callable[..., Any]  # of (fitted, X, y), and of sample_weight if rows count unequally
    positive: Any = None
    labels: tuple[Any, ...] = ()
    is_own: bool = False

    def of(self, fitted: Any, X: Any, y: Any, weights: FloatArray) -> float:
        """NaN where these rows do not define it."""
        takes_weights = not inspect.isfunction(self.scorer) or any(
            given.name == "sample_weight" or given.kind is given.VAR_KEYWORD
            for given in inspect.signature(self.scorer).parameters.values()
        )
        weighted = {"sample_weight": weights} if takes_weights and np.ptp(weights) else {}
        value = float(self.scorer(fitted, X, y, **weighted))
        return value + 0.0 if math.isfinite(value) else math.nan  # −0 becomes 0


def from_ratio(name: str, ratio: float) -> float:
    return 2 * ratio / (1 + ratio) if name == "f1" else ratio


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
) -> Score | None:
    labels = as_codes(rows.y, "label")[1] if rows.classify else []
    if rows.classify and test is not None:
        labels += [label for label in as_codes(test.y, "label")[1] if label not in labels]
    all_rank = all(map(can_rank, estimators))
    if scoring is None and has_rare_class:
        scoring = "roc_auc" if all_rank and len(labels) == 2 else "balanced_accuracy"
    name = _name_of(scoring)
    if pos_label is not None and name not in (*RATIOS, "average_precision"):
        raise InputError(
            option("pos_label") + f" goes with {', '.join(RATIOS)} or average_precision. Leave it out.",
            code="conflicting_options",
        )
    if scoring is None:
        return None
    _require_suitable(name, rows, labels, all_rank=all_rank)
    if name in RATIOS:
        positive = positive_class(name, pos_label, labels)
        return Score(name, partial(_ratio, name, positive), positive, tuple(labels))
    if name == "average_precision" and len(labels) == 2:
        positive = positive_class(name, pos_label, labels)
        return Score(name, partial(_of_ranking, name, positive, labels[1]), positive, tuple(labels))
    if name == "roc_auc":
        return Score(name, partial(_of_ranking, name, labels[1], labels[1]), labels=tuple(labels))
    if name == "balanced_accuracy":
        return Score(name, _balanced_accuracy, labels=tuple(labels))
    scores.refuse_function_of_predictions(scoring)
    called, scorer = scores.checked_scorer(name or scoring, estimators[0], rows)
    called = called if name else getattr(getattr(scoring, "_score_func", None), "__name__", called)
    return Score(called, scorer, labels=tuple(labels), is_own=name is None)


def _name_of(scoring: Any) -> str | None:
    """A loss is negated, as in scikit-learn."""
    if metric := _metrics.named(scoring.strip() if isinstance(scoring, str) else scoring):
        return metric.name if metric.higher_is_better else f"neg_{metric.name}"
    if not isinstance(scoring, str):
        return None
    return _SAME_AS.get(name := scoring.strip().casefold(), name)


def _require_suitable(name: str | None, rows: Rows, labels: list[Any], *, all_rank: bool) -> None:
    metric = _metrics.METRICS.get("recall" if name == "specificity" else str(name))
    if metric is None:
        return
    if metric.reads != "numbers" and not rows.classify:
        problem, instead = "scores classes, and the models are regressors", "r2"
    elif metric.is_binary and len(labels) != 2 and name != "average_precision":
        problem, instead = f"is for two classes, and there are {len(labels):,}", "balanced_accuracy"
    elif metric.reads == "ranking" and not all_rank:
        problem, instead = f"needs {' or '.join(RANKING_METHODS)}, which a model lacks", "balanced_accuracy"
    else:
        return
    refuse_score(f"{name} {problem}", instead, "conflicting_options")


def _ratio(name: str, positive: Any, fitted: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    hits, cases = RATIOS[name](np.asarray(y).ravel() == positive, predictions(fitted, X) == positive)
    if not cases.any():
        return 0.0 if name == "precision" else math.nan
    return from_ratio(name, np.average(hits, weights=sample_weight) / np.average(cases, weights=sample_weight))


def _balanced_accuracy(fitted: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    truth, weights = np.asarray(y).ravel(), np.ones(len(y)) if sample_weight is None else sample_weight
    codes, right = as_codes(truth, "label")[0], predictions(fitted, X) == truth
    if not codes.any():
        return math.nan
    return float(np.mean(np.bincount(codes, weights * right) / np.bincount(codes, weights)))


def _of_ranking(
    name: str, positive: Any, later: Any, fitted: Any, X: Any, y: Any, sample_weight: Any = None
) -> float:
    """A model ranks rows by its second class, which is the `later` label unless it says otherwise."""
    from sklearn import metrics

    is_positive = np.asarray(y).ravel() == positive
    if is_positive.all() or not is_positive.any():
        return math.nan
    method = next(method for method in RANKING_METHODS if hasattr(fitted, method))
    ranking = np.asarray(getattr(fitted, method)(X), np.float64).reshape(len(is_positive), -1)[:, -1]
    ranked = list(getattr(fitted, "classes_", [later]))[-1]
    function = getattr(metrics, f"{name}_score")
    return float(
        function(is_positive, ranking if ranked == positive else -ranking, sample_weight=sample_weight)
    )
