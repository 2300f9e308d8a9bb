"""Which score the search maximises, and whether it is one of those that have a quick form."""

import math
from typing import Any

from rademacher import _metrics
from rademacher._core import InputError, Note, doubt, option
from rademacher._core.messages import see
from rademacher._core.phrases import counted, listed
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scorers import OF_A_POSITIVE_CLASS, checked_scorer, require_classifiers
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
    require_classifiers(scoring, rows)
    scorer = checked_scorer(scoring, pos_label, estimators, rows)
    if scorer.direct and rows.weights is None:
        return BuiltIn(scorer.direct, scorer.direct.truth(rows.values))
    made_from = _metrics.named(getattr(scoring, "_score_func", None))
    is_named = bool(made_from and made_from.range == (0, 1)) if scorer.is_own else scoring is not None
    is_loss = is_named and scorer.name.startswith("neg_")
    limits = scorer.metric.range if scorer.metric else (-math.inf, 0 if is_loss else math.inf)
    is_share = is_named and rows.classify and not is_loss
    return AnyScorer(scorer.name, scorer.function, rows, is_share, limits, scorer.is_own)


def own_positive_class(scoring: Any, rows: Rows) -> tuple[Any, list[Note]]:
    """For a score that the search names itself. scikit-learn takes 1, and another class is another search."""
    from sklearn import metrics

    takes_1 = scoring in OF_A_POSITIVE_CLASS and hasattr(metrics, f"{scoring}_score")
    labels = set(rows.values.ravel().tolist()) if rows.n_classes == 2 else set()
    if not takes_1 or 1 not in labels or labels & {0, -1}:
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
    names = {checked_scorer(None, None, [estimator], rows).name for estimator in estimators}
    if names == {"score"} and len(set(map(type, estimators))) == 1:
        return None
    return "accuracy" if rows.classify else "r2"
