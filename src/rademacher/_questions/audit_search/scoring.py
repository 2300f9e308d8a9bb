"""Which score the search maximises, and whether it is one of those that have a quick form."""

import math
from typing import Any

from rademacher import _metrics
from rademacher._core import InputError, Note, doubt, option
from rademacher._core.labels import as_codes
from rademacher._core.messages import see
from rademacher._core.phrases import counted, listed
from rademacher._core.positive_class import positive_class
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scores import OF_A_POSITIVE_CLASS, checked_scorer, refuse_function_of_predictions
from rademacher._questions.audit_search.fold_scores import AnyScorer, BuiltIn


def chosen_score(scoring: Any, pos_label: Any, estimators: list[Any], rows: Rows) -> BuiltIn | AnyScorer:
    if rows.n_classes < 2:
        raise InputError(
            f"Every row has the label {listed(rows.values.ravel()[:1].tolist())}, so there is nothing to "
            "predict. Give rows with at least two.",
            code="bad_value",
        )
    if scoring is None:
        scoring = _usual(estimators, rows)
    metric = _metrics.named(scoring)
    if pos_label is not None and (metric.name if metric else scoring) not in OF_A_POSITIVE_CLASS:
        raise InputError(
            option("pos_label") + f" goes with {', '.join(OF_A_POSITIVE_CLASS)}. Leave it out.",
            code="conflicting_options",
        )
    if metric:
        # A search maximises, so a loss is negated, as in scikit-learn.
        metric = metric if metric.higher_is_better else _metrics.METRICS[f"neg_{metric.name}"]
        scoring = metric.name
        if metric.reads != "numbers" and not rows.classify:
            raise InputError(
                f"{scoring} scores classes, and the candidates are regressors. Give a score such as "
                + option("scoring", "r2")
                + ".",
                code="conflicting_options",
            )
        is_quick = (
            rows.values.ndim == 1 and rows.weights is None and rows.classify == (metric.reads != "numbers")
        )
        if is_quick and not (scoring == "average_precision" and rows.n_classes > 2):
            return _built_in(metric, pos_label, estimators, rows)
    refuse_function_of_predictions(scoring)
    name, scorer = checked_scorer(scoring, estimators[0], rows, pos_label)
    made_from = _metrics.named(getattr(scoring, "_score_func", None))
    is_named = bool(metric) or isinstance(scoring, str) or bool(made_from and made_from.range == (0, 1))
    is_loss = is_named and name.startswith("neg_")
    limits = metric.range if metric else (-math.inf, 0 if is_loss else math.inf)
    # What make_scorer gives has no name of its own.
    name = metric.name if metric else getattr(getattr(scoring, "_score_func", None), "__name__", name)
    return AnyScorer(name, scorer, rows, is_named and rows.classify and not is_loss, limits)


def own_positive_class(scoring: Any, rows: Rows) -> tuple[Any, list[Note]]:
    """For a score that the search names itself. scikit-learn takes 1, and another class is another search."""
    labels = set(rows.values.ravel().tolist()) if rows.n_classes == 2 else set()
    if scoring not in OF_A_POSITIVE_CLASS or "likelihood" in scoring or 1 not in labels or labels & {0, -1}:
        return None, []
    words = f"The search's own {scoring} is that of the class 1, as in scikit-learn" + see("pos_label")
    return 1, [doubt("positive_class", words, f"the search's {scoring} is for the class 1")]


def require_defined(scorer: BuiltIn | AnyScorer, folds: list[Fold]) -> None:
    """Said before any fit, since it is the folds' fault and would fail every candidate."""
    for at, (_, test) in enumerate(folds, 1):
        if not scorer.is_defined_on(test):
            raise InputError(
                f"Fold {at} tests {counted(len(test), 'row')} with just one label, where {scorer.name} is "
                "undefined. Give larger or stratified folds, with "
                + option("cv")
                + ", or a score that one row can have, such as accuracy or neg_mean_squared_error.",
                code="too_little_data",
            )


def _usual(estimators: list[Any], rows: Rows) -> str | None:
    """None leaves it to the models' own method, if they all have one and the same."""
    names = {checked_scorer(None, estimator, rows)[0] for estimator in estimators}
    if names == {"score"} and len(set(map(type, estimators))) == 1:
        return None
    return "accuracy" if rows.classify else "r2"


def _built_in(metric: _metrics.Metric, pos_label: Any, estimators: list[Any], rows: Rows) -> BuiltIn:
    if not rows.classify:
        return BuiltIn(metric, rows.values, [])
    codes, labels = as_codes(rows.y, "label")
    if metric.is_binary and len(labels) > 2:
        instead = "roc_auc_ovr" if metric.reads == "ranking" else f"{metric.name}_macro"
        raise InputError(
            f"{metric.name} is for two classes, and there are {len(labels):,}. Give a score such as "
            + option("scoring", instead)
            + ".",
            code="unsupported",
        )
    if metric.name in OF_A_POSITIVE_CLASS and positive_class(metric.name, pos_label, labels) == labels[0]:
        codes, labels = 1 - codes, labels[::-1]
    score = BuiltIn(metric, codes, labels)
    if not any(hasattr(estimator, method) for estimator in estimators for method in score.methods):
        raise InputError(
            f"{metric.name} needs {' or '.join(score.methods)}, which no candidate has. Use models that have "
            "it, or another score, such as " + option("scoring", "accuracy") + ".",
            code="unsupported",
        )
    return score
