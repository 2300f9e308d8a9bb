"""A fitted model taken apart: its final learner, the steps before it, and the rows as numbers."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.arrays import as_matrix
from rademacher._pipelines.rows import Rows
from rademacher.classes._helpers.coordinates import as_floats
from rademacher.classes._linear import checked_sparse
from rademacher.noise import Shuffle

_SEARCHES = ("GridSearchCV", "RandomizedSearchCV")  # their candidates do not depend on the rows
_FIXED_MAPS = ("Binarizer", "Normalizer", "PolynomialFeatures")  # they learn nothing
_MOST_CELLS_TO_FILL = 50_000_000
_MOST_REFERENCE_ROWS = 1_000


class NoCertificate(Exception):
    """Why a model has no certificate."""


def sklearn_name(estimator: Any) -> str | None:
    """Only for scikit-learn's own classes, since a subclass may predict in another way."""
    kind = type(estimator)
    return kind.__name__ if kind.__module__.startswith("sklearn.") else None


def taken_apart(fitted: Any) -> tuple[Any, list[Any], int]:
    """The final learner, the steps before it, and how many candidates a search chose them from."""
    steps, n_candidates = [], 1
    while True:
        if sklearn_name(fitted) in _SEARCHES:
            n_candidates *= len(fitted.cv_results_["params"])
            fitted = fitted.best_estimator_
        elif sklearn_name(fitted) == "Pipeline":
            *before, fitted = _flattened(fitted)
            steps += before
        else:
            return fitted, steps, n_candidates


def _flattened(step: Any) -> list[Any]:
    if sklearn_name(step) == "Pipeline":
        return [inner for _, part in step.steps for inner in _flattened(part)]
    return [] if step is None or isinstance(step, str) else [step]


@dataclass(frozen=True, eq=False)
class Fit:
    model: Any
    steps: list[Any]  # those that may have learnt from the rows
    X: Any  # what the first of them was given: floats, dense or sparse
    inputs: Any  # what the model was given
    truth: NDArray[np.intp]  # places in the model's classes
    wrong: NDArray[np.bool_]
    noise_seed: int
    reference: NDArray[np.intp]  # random rows that may shape the class, and so are not counted in its bound
    others: NDArray[np.intp]

    @classmethod
    def of(cls, model: Any, steps: list[Any], rows: Rows, seed: int) -> "Fit":
        X = deepcopy(rows.X) if steps else rows.X  # a step with copy=False writes over what it is given
        while steps and sklearn_name(steps[0]) in _FIXED_MAPS:
            X, steps = steps[0].transform(X), steps[1:]
        inputs = deepcopy(X) if steps else X
        for step in steps:
            inputs = step.transform(inputs)
        truth = np.zeros(rows.n, np.intp)
        for place, label in enumerate(model.classes_):
            truth[rows.values == label] = place
        # Two streams, or the choice of rows would be tied to the coin flips.
        noise_seed, row_seed = _engine.learner_seeds(seed, 0, 2).tolist()
        order = Shuffle().draw(row_seed, 0, 1, rows.n)[0]
        reference, others = np.split(order, [min(_MOST_REFERENCE_ROWS, rows.n // 10)])
        wrong = np.asarray(model.predict(inputs)).reshape(rows.n) != rows.values
        return cls(model, steps, _numbers(X), inputs, truth, wrong, noise_seed, reference, others)

    @property
    def n_classes(self) -> int:
        return len(self.model.classes_)

    @property
    def has_reference(self) -> bool:
        return len(self.reference) >= 2

    def margins(self, scores: FloatArray, rows: NDArray[np.intp], scale: float) -> FloatArray:
        """From the scores on some rows: one column for two classes, or one for each class."""
        truth, everyone = self.truth[rows], np.arange(len(rows))
        if scores.shape[1] == 1:
            margins = (2 * truth - 1) * scores[:, 0]
        else:
            rivals = scores.copy()
            rivals[everyone, truth] = -np.inf
            margins = scores[everyone, truth] - rivals.max(axis=1)
        wrong = self.wrong[rows]
        if not (np.where(wrong, margins, -margins) <= 1e-4 * scale).all():  # room for float32
            raise NoCertificate("the model's predictions are not those that its weights give")
        return np.where(wrong, np.minimum(margins, 0), margins)


def _numbers(X: Any) -> Any:
    if hasattr(X, "tocsr"):
        return checked_sparse(X)
    try:
        values = np.asarray(X, dtype=np.float64) if np.asarray(X).dtype.kind in "OUS" else X
    except (TypeError, ValueError):
        raise NoCertificate("X holds text, and the pipeline learnt how to encode it from these rows") from None
    matrix = as_matrix(values, "X")
    if np.isnan(matrix.values).any():
        raise NoCertificate("X has missing values")
    return as_floats(matrix)


def dense(X: Any) -> FloatArray:
    if hasattr(X, "toarray"):
        if X.shape[0] * X.shape[1] > _MOST_CELLS_TO_FILL:
            raise NoCertificate(
                f"this model's class needs a dense X, and it has over {_MOST_CELLS_TO_FILL:,} cells"
            )
        X = X.toarray()
    return np.asarray(X, dtype=np.float64)
