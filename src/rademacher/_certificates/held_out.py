"""A certificate from rows that the model never saw."""

from typing import Any

import numpy as np

from rademacher import theory
from rademacher._certificates.leakage import copied_rows
from rademacher._core import FloatArray, InputError, Note, info, option
from rademacher._core.labels import as_codes
from rademacher._core.messages import words_of
from rademacher._pipelines.rows import Rows, checked_rows
from rademacher._results import Bound
from rademacher.theory._certificates import kl_upper


def held_out_rows(test: Any, train: Rows, train_groups: Any) -> Rows:
    if not isinstance(test, tuple | list) or len(test) not in (2, 3):
        raise InputError(
            option("test") + " must be (X, y), or (X, y, groups), of rows that played no part in the training.",
            code="bad_option",
        )
    X, y, groups = (*test, None)[:3]
    try:
        rows = checked_rows(X, y, classify=train.classify, groups=groups)
    except InputError as error:
        raise InputError("In the held-out rows: " + words_of(error), code=error.code) from None
    if train.classify and not set(as_codes(y, "label")[1]) & set(as_codes(train.y, "label")[1]):
        raise InputError(
            "No held-out label occurs among the training labels. Spell them in the same way.", code="mismatch"
        )
    if groups is not None and train_groups is not None:
        seen = set(as_codes(train_groups, "group")[1])
        if shared := [group for group in as_codes(groups, "group")[1] if group in seen]:
            raise InputError(
                f"{len(shared):,} held-out groups, such as {shared[0]!r:.40}, are also in the training rows. "
                "Hold out whole groups, under names of their own.",
                code="mismatch",
            )
    return rows


def why_not_certified(test: Rows, train: Rows) -> Note | None:
    if not train.classify:
        return info("no_certificate", "No certificate: the squared error has no upper limit.")
    if train.groups is not None and test.groups is None:
        return info(
            "no_certificate",
            "No certificate: the training rows come in groups, so the held-out rows may not be independent. "
            "Give their groups too, in " + option("test") + ".",
        )
    return copied_rows(test, train)


def mean_loss(losses: FloatArray, test: Rows) -> float:
    return float(np.mean(np.bincount(test.units, losses) / np.bincount(test.units)))


def certificate(
    losses: FloatArray, test: Rows, *, train_error: float, delta: float, seed: int, input_hash: str
) -> Bound:
    error, n = mean_loss(losses, test), test.n_units
    if test.groups is None:
        method, value = "Clopper–Pearson", theory.clopper_pearson(losses.sum(), n, delta=delta)
        independent = "The held-out rows are independent draws from the population that the error refers to."
    else:  # a group's error rate is not a coin flip, but it does lie between 0 and 1
        method, value = "Chernoff–Hoeffding", kl_upper(error, -float(np.log(delta)) / n)
        independent = "The held-out groups are independent draws, and the error counts each group once."
    return Bound(
        value=value,
        kind="certified",
        terms={"test_error": error, "confidence": value - error},
        method=method,
        certified=True,
        vacuous=value >= 0.5,
        textbook=None,
        union=None,
        rows_needed=None,
        train_error=train_error,
        loss_range=None,
        n=n,
        delta=delta,
        assumptions=(
            independent,
            "They played no part in training, tuning or choosing the models in this call.",
        ),
        complexity=None,
        seed=seed,
        input_hash=input_hash,
    )
