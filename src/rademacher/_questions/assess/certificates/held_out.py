"""Limits on the true error or loss, from rows that the model never saw. docs/proofs.md proves them."""

import math
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._pipelines.rows import Rows
from rademacher._questions.assess.certificates.limits import limit_of
from rademacher._questions.bound.result import Bound
from rademacher.theory._certificates import clopper_pearson, kl_upper

EXACT_BINOMIAL, CHERNOFF = "Clopper–Pearson", "Chernoff–Hoeffding"


class MeanLimit(NamedTuple):
    mean: float
    upper: float
    method: str


def mean_loss(losses: FloatArray, rows: Rows) -> float:
    """Each group counts once."""
    return float(np.mean(np.bincount(rows.units, losses) / np.bincount(rows.units)))


def mean_limit(
    losses: FloatArray, rows: Rows, delta: float, loss_range: tuple[float, float] | None = None
) -> MeanLimit:
    """Without a range, the losses are 0 or 1."""
    mean, n = mean_loss(losses, rows), rows.n_units
    if rows.groups is None and loss_range is None:
        return MeanLimit(mean, clopper_pearson(losses.sum(), n, delta=delta), EXACT_BINOMIAL)
    # A group's error rate or a row's loss is not a coin flip, but it does lie between two ends.
    low, high = loss_range or (0.0, 1.0)
    rate = min(1.0, max(0.0, (mean - low) / (high - low)))
    return MeanLimit(mean, low + (high - low) * kl_upper(rate, -math.log(delta) / n), CHERNOFF)


def by_held_out_rows(
    losses: FloatArray, test: Rows, train_error: float, delta: float, loss_range: tuple[float, float] | None
) -> Bound:
    found = mean_limit(losses, test, delta, loss_range)
    independent = "The held-out rows are independent draws from the population that the limit refers to."
    if test.groups is not None:
        independent = "The held-out groups are independent draws, and the limit counts each group once."
    return limit_of(
        {"test_error": found.mean, "confidence": found.upper - found.mean},
        found.method,
        n=test.n_units,
        train_error=train_error,
        assumes=(independent, "They played no part in training, tuning or choosing the models in this call."),
        loss_range=loss_range,
    )


def by_transfer(
    twin_losses: FloatArray,
    twin_test: Rows,
    disagreements: FloatArray,
    unlabelled: Rows,
    train_error: float,
    delta: float,
) -> Bound:
    """Wherever the model errs, either its twin errs too or the two disagree."""
    twin, apart = (
        mean_limit(twin_losses, twin_test, delta / 2),
        mean_limit(disagreements, unlabelled, delta / 2),
    )
    confidence = max(0.0, min(1.0, twin.upper + apart.upper) - twin.mean - apart.mean)
    units = "rows" if twin_test.groups is None else "groups"
    return limit_of(
        {"twin_error": twin.mean, "disagreement": apart.mean, "confidence": confidence},
        "transfer",
        n=twin_test.n_units,
        train_error=train_error,
        assumes=(
            f"The labelled and the {unlabelled.n_units:,} unlabelled {units} are independent draws from the "
            "one population that the error refers to.",
            "The features and settings were chosen before these rows were seen, or by the model's own search.",
        ),
    )
