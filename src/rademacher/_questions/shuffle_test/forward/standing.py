"""How well fixed predictions rank one block's labels, and where that stands among shuffles of them."""

from typing import Any, NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._pipelines.rows import Rows
from rademacher._questions.shuffle_test.forward.deals import Block
from rademacher._questions.shuffle_test.forward.law import N_SHUFFLES

_CELLS = 1 << 20  # of shuffles, at once


class Standing(NamedTuple):
    score: float  # ROC AUC for classes, and Spearman's correlation for numbers
    n_beaten: float
    n_tied: float


def predictions(fitted: Any, X: Any, rows: Rows, trained_on: Codes) -> FloatArray:
    """One column for each class, which is higher where the class is likelier, or one column of numbers."""
    if not rows.classify:
        return _finite(fitted.predict(X)).reshape(-1, 1)
    code_of = {label: code for code, label in enumerate(rows.labels)}
    known = np.unique(rows.codes[trained_on]).tolist()
    if hasattr(fitted, "classes_"):
        known = [code_of[label] for label in np.asarray(fitted.classes_).tolist()]
    # Probabilities can saturate, but the margins of several classes may be for pairs of them.
    methods = ("decision_function", "predict_proba")[:: 1 if len(known) == 2 else -1]
    for method in (name for name in methods if hasattr(fitted, name)):
        output = _finite(getattr(fitted, method)(X))
        output = output.reshape(len(output), -1)
        output = np.c_[-output, output] if output.shape[1] == 1 else output
        if output.shape[1] == len(known):
            by_class = np.zeros((len(output), rows.n_classes))
            by_class[:, known] = output
            return by_class
    said = np.ravel(fitted.predict(X))
    if rows.n_classes == 2 and rows.values.dtype.kind in "biuf":  # it may give a number between the two
        return np.asarray(np.c_[-_finite(said), _finite(said)])
    return np.eye(rows.n_classes)[[code_of[label] for label in said.tolist()]]


def _finite(output: Any) -> FloatArray:
    numbers = np.asarray(output, np.float64)
    if not np.isfinite(numbers).all():
        raise ValueError("some predictions are NaN or infinite")
    return numbers


def standing(block: Block, predicted: FloatArray, seed: int, *, classify: bool) -> Standing:
    """A group with one label is predicted by the mean of its rows."""
    n, labels, strata = len(block.labels), block.labels, block.strata
    sizes = np.bincount(strata)[strata]
    means = [np.bincount(block.units, column) / np.bincount(block.units) for column in predicted.T]
    # van Elteren's weights, so that a stratum counts in step with its size.
    weights = (sizes.max() + 1) / (sizes + 1)
    ranks = np.column_stack([_centred_ranks(column, strata) * weights for column in means])
    label_ranks = _centred_ranks(labels, strata)

    def totals(orders: Codes) -> FloatArray:
        terms = ranks[np.arange(n), labels[orders]] if classify else ranks[:, 0] * label_ranks[orders]
        return np.asarray(terms.sum(axis=1))

    step = max(1, _CELLS // n)
    spans = [(start, min(start + step, N_SHUFFLES)) for start in range(0, N_SHUFFLES, step)]
    shuffled = np.concatenate([totals(block.noise.draw(seed, *span, n)) for span in spans])
    (real,) = totals(np.arange(n)[None])
    if classify:
        cells = np.unique(strata * (labels.max() + 1) + labels, return_inverse=True)[1]
        chance, span = 0.5, weights @ (sizes - np.bincount(cells)[cells])
    else:
        chance, span = 0.0, np.sqrt((ranks[:, 0] ** 2 / weights).sum() * (label_ranks**2 @ weights))
    return Standing(chance + (real / span if span else 0), (shuffled < real).sum(), (shuffled == real).sum())


def _centred_ranks(values: Any, strata: Codes) -> FloatArray:
    """Within each stratum. Equal values share the mean of their ranks."""
    places = np.unique(values, return_inverse=True)[1]
    _, cells, ties = np.unique(strata * len(places) + places, return_inverse=True, return_counts=True)
    sizes = np.bincount(strata)
    return np.asarray((ties.cumsum() - ties / 2)[cells] - (sizes.cumsum() - sizes / 2)[strata])
