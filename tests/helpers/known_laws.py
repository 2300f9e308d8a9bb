"""Populations on which a model's true error or score is known exactly, for the tests and the benchmark."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from rademacher import theory
from rademacher._pipelines.rows import checked_rows
from rademacher._questions.assess.certificates import held_out, score_limits
from rademacher._questions.assess.certificates.in_sample import every_bound

DELTA = 0.5
MODELS = {
    "Stump": DecisionTreeClassifier(max_depth=1, random_state=0),
    "Tree, depth 4": DecisionTreeClassifier(max_depth=4, random_state=0),
    "Logistic": LogisticRegression(C=100),
}


@dataclass
class Law:
    """Equally likely points, each with its chance of the label 1."""

    points: np.ndarray
    chances: np.ndarray

    def sample(self, rng, n):
        at = rng.integers(len(self.points), size=n)
        return self.points[at], (rng.random(n) < self.chances[at]).astype(int)

    def error(self, fitted):
        return np.where(fitted.predict(self.points) == 1, 1 - self.chances, self.chances).mean()


def laws():
    rng, size = np.random.default_rng(0), 2_000
    corners = np.array([[code >> bit & 1 for bit in range(3)] for code in range(8)], float)
    side, decoys = rng.choice([-1.0, 1.0], size), rng.normal(size=(size, 40))
    # Few rows show a spike, so the reference rows misjudge its scale. It turns the label round.
    spikes = 1e4 * (rng.random((size, 10)) < 0.005)
    flags = rng.random((size, 60)) < 0.01
    return {
        "Eight cells": Law(corners, np.array([0.05, 0.1, 0.2, 0.6, 0.3, 0.8, 0.9, 0.95])),
        "40 decoy features": Law(np.c_[side + decoys[:, 0], decoys[:, 1:]], 0.5 + 0.4 * side),
        "Rare huge values": Law(np.c_[side, spikes], ((side > 0) ^ spikes.any(axis=1)).astype(float)),
        "60 rare flags": Law(np.c_[side, flags], 0.5 + 0.4 * side),
        "A hidden minority": Law(np.c_[side + decoys[:, 0] / 10], 0.5 + 0.495 * side),
    }


def from_training_rows(law, model, n_runs, n=200):
    """One row a run: the true error, the least limit, and the limit that would ignore the choice of rule."""
    rng, found = np.random.default_rng(1), []
    for seed in range(n_runs):
        X, y = law.sample(rng, n)
        with warnings.catch_warnings(action="ignore"):  # a fit that stops short is certified all the same
            fitted = clone(model).fit(X, y)
        fit, bounds = every_bound(fitted, checked_rows(X, y, classify=True), DELTA, seed)
        naive = theory.clopper_pearson(fit.wrong.sum(), n, delta=DELTA)
        found.append((law.error(fitted), min(bound.value for bound in bounds), naive))
    return np.array(found)


def _rows(labels, groups=None):
    return checked_rows(np.zeros(len(labels)), labels, classify=True, groups=groups)


def _recall(rng):
    positive = rng.random(200) < 0.05
    return (
        score_limits.ratio_limit(positive & (rng.random(200) < 0.7), positive, _rows(positive), DELTA).value
        > 0.7
    )


def _recall_in_groups(rng):
    """Half the groups are all positive and all found. The others are a quarter positive, and none is found."""
    groups = np.arange(30).repeat(4)
    is_easy = (rng.random(30) < 0.5)[groups]
    positive = is_easy | (np.arange(120) % 4 == 0)
    return score_limits.ratio_limit(is_easy, positive, _rows(positive, groups), DELTA).value > 0.8


def _balanced_accuracy(rng):
    labels, recalls = np.repeat([0, 1, 2], [4, 40, 40]), np.array([0.5, 1.0, 0.99])
    right = rng.random(len(labels)) < recalls[labels]
    return recalls.mean() < score_limits.balanced_accuracy_limit(right, _rows(labels), DELTA).value


def _roc_auc(rng):
    """A positive ranks above every negative or below them all, which is when the area varies most."""
    labels = np.repeat([1, 0], [10, 190])
    ranking = labels * np.where(rng.random(200) < 0.8, 1, -1)
    return score_limits.roc_auc_limit(roc_auc_score(labels, ranking), _rows(labels), DELTA).value > 0.8


def _rare_large_loss(rng):
    losses = 10.0 * (rng.random(50) < 0.02)
    return held_out.mean_limit(losses, _rows(np.zeros(50)), DELTA, (0, 10)).upper < 0.2


def _transfer(rng):
    """The model errs wherever its twin does and wherever they disagree, so the triangle has no slack."""
    twin_errs, disagree = (1.0 * (rng.random(n) < rate) for n, rate in ((50, 0.1), (200, 0.05)))
    limit = held_out.by_transfer(twin_errs, _rows(np.zeros(50)), disagree, _rows(np.zeros(200)), 0.0, DELTA)
    return limit.value < 0.15


# Each says whether the limit failed on one sample.
HELD_OUT = {
    "Recall, 5% positives": _recall,
    "Recall, in groups": _recall_in_groups,
    "Balanced accuracy, a class of 4 rows": _balanced_accuracy,
    "ROC AUC, 10 positives": _roc_auc,
    "A rare, large loss": _rare_large_loss,
    "Through unlabelled rows": _transfer,
}


def failure_rate(has_failed, n_runs):
    rng = np.random.default_rng(0)
    return np.mean([has_failed(rng) for _ in range(n_runs)])
