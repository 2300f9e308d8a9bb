"""Trees, and votes of stumps.

Scaling a feature, and rounding it to float32 as scikit-learn does, never swaps two values. So a split on the
result is a split on the raw feature.
"""

from typing import Any

import numpy as np

from rademacher._core.phrases import counted
from rademacher._questions.assess.certificates import preprocessing
from rademacher._questions.assess.certificates.fit import Fit, NoCertificate, dense, sklearn_name
from rademacher._questions.assess.certificates.routes import (
    Route,
    by_class,
    by_count,
    by_growth,
    by_margin,
    share,
)
from rademacher._questions.bound.result import Bound
from rademacher.classes import ConvexHull, Stumps, Trees
from rademacher.theory._counts import log_choices, log_linear_rules, log_trees_of_size


def of_tree(fit: Fit) -> list[Route]:
    preprocessing.require(fit, preprocessing.keeps_order)
    X = dense(fit.X)
    depth, n_splits = pruned_size(fit.model.tree_)
    covers = f"trees of {counted(n_splits, 'split')}"

    def on_these_rows(delta: float) -> Bound:
        # A deeper tree has at least 3 splits, so the places of depths 1 and 2 are free.
        if depth <= 2 and fit.n_classes == 2:
            return by_class(fit, Trees(X, depth=depth), delta * share(depth))
        log_count = log_trees_of_size(n_splits, Stumps(X).n_cuts, fit.n_classes)
        return by_count(fit, covers, log_count, delta * share(n_splits))

    def log_count(n: int) -> float:
        return log_trees_of_size(n_splits, _most_cuts(fit, n), fit.n_classes)

    return [on_these_rows, lambda delta: by_growth(fit, covers, log_count, delta * share(n_splits))]


def pruned_size(tree: Any) -> tuple[int, int]:
    """The depth and the splits, at least 1 each, once a branch that always predicts one class is a leaf."""
    predicts = tree.value[:, 0].argmax(axis=1).tolist()
    depths, splits = [0] * tree.node_count, [0] * tree.node_count
    children = list(enumerate(zip(tree.children_left.tolist(), tree.children_right.tolist(), strict=True)))
    for node, (left, right) in reversed(children):  # a child is numbered after its parent
        if left < 0:
            continue
        if splits[left] or splits[right] or predicts[left] != predicts[right]:
            depths[node], splits[node] = 1 + max(depths[left], depths[right]), 1 + splits[left] + splits[right]
        else:
            predicts[node] = predicts[left]
    return max(1, depths[0]), max(1, splits[0])


def _most_cuts(fit: Fit, n: int) -> int:
    """On any n rows. The rows at hand may have fewer, through ties that other rows would lack."""
    return int(fit.X.shape[1]) * (n - 1)


def of_boosted_stumps(fit: Fit) -> list[Route]:
    preprocessing.require(fit, preprocessing.keeps_order)
    voters = fit.model.estimators_
    if getattr(fit.model, "algorithm", None) == "SAMME.R" or not all(
        sklearn_name(voter) in ("DecisionTreeClassifier", "ExtraTreeClassifier") and voter.get_depth() <= 1
        for voter in voters
    ):
        raise NoCertificate("AdaBoost's class is known only for plain votes of stumps")
    stumps = Stumps(dense(fit.X))

    size = len({(voter.tree_.feature[0], voter.tree_.threshold[0]) for voter in voters})
    covers = f"weighted votes of {counted(size, 'stump')}"

    def log_count(n: int, n_cuts: int) -> float:
        return log_choices(n_cuts, size) + log_linear_rules(size + 1, n, fit.n_classes)

    routes: list[Route] = [
        lambda delta: by_count(fit, covers, log_count(stumps.n, stumps.n_cuts), delta * share(size)),
        lambda delta: by_growth(fit, covers, lambda n: log_count(n, _most_cuts(fit, n)), delta * share(size)),
    ]

    def with_margin(delta: float) -> Bound:
        inputs, weights = dense(fit.inputs), fit.model.estimator_weights_[: len(voters)]
        votes = np.zeros(stumps.n)
        for voter, weight in zip(voters, weights / np.abs(weights).sum(), strict=True):
            votes += np.where(voter.predict(inputs) == fit.model.classes_[1], weight, -weight)
        margins = fit.margins(votes[:, None], np.arange(stumps.n), 1.0)
        return by_margin(fit, ConvexHull(stumps), margins, 0.5, delta, "weighted votes of stumps")

    return [*routes, with_margin] if fit.n_classes == 2 else routes
