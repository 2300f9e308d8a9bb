"""Scores that cannot work on this target or this model. scikit-learn would say so in its own terms."""

from typing import Any, NoReturn

import numpy as np

from rademacher._core import InputError, option
from rademacher._core.messages import ErrorCode
from rademacher._pipelines.blind_steps import scikit_learn_name
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scores import OF_NUMBERS, final_step

RANKING_METHODS = ("decision_function", "predict_proba")  # in the order that scikit-learn tries them
_OF_PROBABILITIES = ("roc_auc_ovr", "roc_auc_ovo", "neg_log_loss", "neg_brier_score")
_OF_RANKINGS = ("roc_auc", "average_precision", *_OF_PROBABILITIES)
_OF_LABELS = ("accuracy", "balanced_accuracy", "f1", "f1_macro")
# Named, since a search or a stack may gain `predict_proba` only once it is fitted.
_MARGIN_CLASSIFIERS = ("SVC", "NuSVC", "LinearSVC", "RidgeClassifier", "RidgeClassifierCV")


def can_rank(estimator: Any) -> bool:
    return any(hasattr(estimator, method) for method in RANKING_METHODS)


def refuse_unsuited(name: str, estimator: Any, rows: Rows) -> None:
    if rows.values.ndim > 1:
        return
    if rows.classify:
        _for_classes(name, estimator, rows)
        return
    has_fractions = bool((rows.values != np.rint(rows.values)).any())
    if (name in _OF_RANKINGS and not can_rank(estimator)) or (name in _OF_LABELS and has_fractions):
        refuse_score(f"{name} scores classes, and this model predicts numbers", "r2")


def _for_classes(name: str, estimator: Any, rows: Rows) -> None:
    final = final_step(estimator)
    lacks_probabilities = scikit_learn_name(final) in _MARGIN_CLASSIFIERS and not hasattr(
        final, "predict_proba"
    )
    if name == "roc_auc" and rows.n_classes > 2:
        instead = "balanced_accuracy" if lacks_probabilities else "roc_auc_ovr"
        refuse_score(f"roc_auc is for two classes, and there are {rows.n_classes:,}", instead)
    if name in _OF_PROBABILITIES and lacks_probabilities:
        instead = "balanced_accuracy" if rows.n_classes > 2 else "roc_auc"
        refuse_score(f"{name} needs probabilities, and {type(final).__name__} gives none", instead)
    if name in OF_NUMBERS and isinstance(rows.values[0], str):
        refuse_score(f"{name} scores numbers, and the target is text", "accuracy")


def refuse_score(problem: str, instead: str, code: ErrorCode = "unsupported") -> NoReturn:
    raise InputError(f"{problem}. Give a score such as " + option("scoring", instead) + ".", code=code)
