"""What the best constant guess achieves on some rows."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from rademacher._core import FloatArray, learners
from rademacher._pipelines.rows import Rows
from rademacher._pipelines.scorers import Scorer
from rademacher._questions.assess.scoring import scored


class Guess(NamedTuple):
    error: float
    score: float | None


def constant_guess(rows: Rows, score: Scorer | None) -> Guess:
    return Guess(_baseline_error(rows), _baseline_score(score, rows) if score else None)


def variance(values: FloatArray, weights: FloatArray) -> float:
    return float(np.average((values - np.average(values, weights=weights)) ** 2, weights=weights))


def _baseline_error(rows: Rows) -> float:
    """Of the commonest class, or the mean."""
    weights = rows.group_shares
    if rows.classify:
        return float(1 - np.bincount(rows.codes, weights).max() / weights.sum())
    return variance(rows.values, weights)


def _baseline_score(score: Scorer, rows: Rows) -> float | None:
    """None if the score is not defined on these rows, or looks inside the model."""
    from sklearn.dummy import DummyClassifier, DummyRegressor

    guesses: list[Any] = [DummyRegressor(strategy="mean"), DummyRegressor(strategy="median")]
    if rows.classify:
        labels = np.unique(rows.values)[:, None] if rows.n_classes == 2 else ()
        guesses = [DummyClassifier(), *(DummyClassifier(strategy="constant", constant=one) for one in labels)]
    found = []
    with learners.repeatable():
        for guess in guesses:
            with suppress(Exception):
                guess.fit(np.zeros(rows.n), rows.values, rows.group_shares)
                found.append(scored(score, guess, rows.X, rows.y, rows.group_shares))
    return max((value for value in found if not math.isnan(value)), default=None)
