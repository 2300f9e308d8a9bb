"""Trees, and votes of stumps.

Scaling a feature, and rounding it to float32 as scikit-learn does, never swaps two values. So a split on the
result is a split on the raw feature.
"""

import numpy as np

from rademacher._certificates import preprocessing
from rademacher._certificates.fit import Fit, Unknown, dense, name_of
from rademacher._certificates.routes import Route, by_class, by_count, by_margin, share
from rademacher._core.phrases import counted
from rademacher._results import Bound
from rademacher.classes import ConvexHull, Stumps, Trees
from rademacher.theory._counts import log_choices, log_linear_rules, log_trees_of_size


def of_tree(fit: Fit) -> list[Route]:
    preprocessing.require(fit, preprocessing.keeps_order)
    X, depth = dense(fit.X), max(1, int(fit.model.get_depth()))
    n_splits = max(1, int(fit.model.get_n_leaves()) - 1)
    # A deeper tree has at least 3 splits, so the places of depths 1 and 2 are free.
    if depth <= 2 and fit.n_classes == 2:
        return [lambda delta: by_class(fit, Trees(X, depth=depth), delta * share(depth))]
    log_count = log_trees_of_size(n_splits, Stumps(X).n_cuts, fit.n_classes)
    description = f"trees of {counted(n_splits, 'split')}"
    return [lambda delta: by_count(fit, description, log_count, delta * share(n_splits))]


def of_boosted_stumps(fit: Fit) -> list[Route]:
    preprocessing.require(fit, preprocessing.keeps_order)
    voters = fit.model.estimators_
    if getattr(fit.model, "algorithm", None) == "SAMME.R" or not all(
        name_of(voter) in ("DecisionTreeClassifier", "ExtraTreeClassifier") and voter.get_depth() <= 1
        for voter in voters
    ):
        raise Unknown("AdaBoost's class is known only for plain votes of stumps")
    stumps = Stumps(dense(fit.X))

    def with_count(delta: float) -> Bound:
        size = len({(voter.tree_.feature[0], voter.tree_.threshold[0]) for voter in voters})
        log_count = log_choices(stumps.n_cuts, size) + log_linear_rules(size + 1, stumps.n, fit.n_classes)
        return by_count(fit, f"weighted votes of {size:,} stumps", log_count, delta * share(size))

    def with_margin(delta: float) -> Bound:
        inputs, weights = dense(fit.inputs), fit.model.estimator_weights_[: len(voters)]
        votes = np.zeros(stumps.n)
        for voter, weight in zip(voters, weights / np.abs(weights).sum(), strict=True):
            votes += np.where(voter.predict(inputs) == fit.model.classes_[1], weight, -weight)
        margins = fit.margins(votes[:, None], np.arange(stumps.n), 1.0)
        return by_margin(fit, ConvexHull(stumps), margins, 0.5, delta, "weighted votes of stumps")

    return [with_count, with_margin] if fit.n_classes == 2 else [with_count]
