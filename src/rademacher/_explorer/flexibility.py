"""Part 2: one classifier fitted to real labels and to coin flips, on the same points in the plane."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import KFold
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import rademacher as rd
from rademacher._core import FloatArray
from rademacher._display.layout import with_error
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer, Shown, shown

FEWEST_POINTS, MOST_POINTS = 20, 200
MOST_FLIPPED = 0.4
_GAMMAS = (0.1, 0.5, 1.5, 4, 10, 20, 40, 80, 160, 320, 700, 1500)
_DEPTHS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
LEVELS = len(_GAMMAS)
_HELD_OUT = 2000
_REFITS = 8
_POINTS_SEED = 3
_GRID_SIDE = 48  # the SVM's boundary is interpolated, so a point very near it can show on the wrong side
_SQUARE = [0.0, 0.0, 1.0, 1.0]  # left, bottom, right, top


def points(n: int, flipped: float, *, held_out: bool = False) -> tuple[FloatArray, NDArray[np.int64]]:
    """Uniform in the unit square, labelled by a wave. Moving a slider keeps the points already there."""
    draws = np.random.default_rng([_POINTS_SEED, held_out]).random((n, 3))
    above = draws[:, 1] > 0.5 + 0.22 * np.sin(2 * np.pi * draws[:, 0])
    return draws[:, :2], (above ^ (draws[:, 2] < flipped)).astype(np.int64)


def classifier(family: str, level: int) -> tuple[Any, str]:
    if family == "svm":
        return SVC(gamma=_GAMMAS[level - 1], C=10), f"gamma {_GAMMAS[level - 1]:,}"
    return DecisionTreeClassifier(max_depth=_DEPTHS[level - 1], random_state=0), f"depth {_DEPTHS[level - 1]}"


def answer(fields: Fields) -> Answer:
    family, level = fields.one_of("family", ("svm", "tree")), fields.whole_number("level", 1, LEVELS)
    n, seed = fields.whole_number("n", FEWEST_POINTS, MOST_POINTS), fields.seed()
    flipped = fields.number("flipped", 0, MOST_FLIPPED)
    (model, setting), (X, y) = classifier(family, level), points(n, flipped)
    unseen = points(_HELD_OUT, flipped, held_out=True)
    # The cross-validated error is not shown, so it gets the fewest folds there can be.
    result = rd.assess(model, X, y, test=unseen, cv=KFold(2), n_draws=_REFITS, rng=seed)
    assert result.test_error is not None
    refits = f"2·accuracy − 1 on coin flips, over {_REFITS} refits; ± is a standard error"
    found: Answer = {
        "level": level,
        "setting": setting,
        "numbers": [
            shown("Training error", result.train_error, "exact", f"on the {n} real labels"),
            shown("Held-out error", result.test_error, "exact", f"on {_HELD_OUT:,} points it never saw"),
            Shown(
                "Noise fit", with_error(result.noise_fit, result.stderr), "estimate", refits, result.noise_fit
            ),
        ],
    }
    if not fields.is_on("numbers_only"):
        coins = (rd.Signs().draw(seed, 0, 1, n)[0] > 0).astype(np.int64)
        found["points"] = X.round(4)
        found["real"], found["coins"] = (_picture(model, X, labels) for labels in (y, coins))
    return found


def _picture(model: Any, X: FloatArray, labels: NDArray[np.int64]) -> Answer:
    """Where the fitted model says +1: `boxes`, or where `field` is positive, along x and then up y."""
    if labels.min() == labels.max():  # nothing to fit: a constant rule is right
        return {"labels": labels, "boxes": [_SQUARE] * int(labels[0])}
    fitted = clone(model).fit(X, labels)
    if hasattr(fitted, "tree_"):  # its slivers would slip through any grid
        return {"labels": labels, "boxes": list(_positive_leaves(fitted.tree_, 0, _SQUARE))}
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, _GRID_SIDE)] * 2), axis=-1).reshape(-1, 2)
    return {"labels": labels, "side": _GRID_SIDE, "field": fitted.decision_function(grid).round(4)}


def _positive_leaves(tree: Any, node: int, box: list[float]) -> Iterator[list[float]]:
    if tree.children_left[node] < 0:
        if tree.value[node].argmax():
            yield box
        return
    below, above, axis = box.copy(), box.copy(), tree.feature[node]
    below[2 + axis] = above[axis] = float(tree.threshold[node])
    yield from _positive_leaves(tree, tree.children_left[node], below)
    yield from _positive_leaves(tree, tree.children_right[node], above)
