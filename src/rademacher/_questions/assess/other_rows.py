"""Rows that the model is not fitted to: given with their labels or without, or set aside at random."""

import math
from typing import Any, NamedTuple

import numpy as np

from rademacher import _engine
from rademacher._core import InputError, option, options
from rademacher._core.arrays import count_rows
from rademacher._core.labels import Codes, as_codes, first_rows, one_spelling
from rademacher._core.messages import words_of
from rademacher._pipelines.rows import Rows, checked_rows
from rademacher.noise import Shuffle


class Split(NamedTuple):
    train: Rows
    test: Rows
    held_out: Codes  # the places of the test rows


def checked_share(holdout: object) -> float:
    share = options.number("holdout", holdout)
    if not 0 < share < 1:
        options.refuse("holdout", f"above 0 and below 1, not {share:g}. To set a fifth aside, give 0.2.")
    return share


def set_aside(rows: Rows, share: float, seed: int) -> Split:
    """Whole groups, and with no look at the labels: a stratified choice would not be independent draws.

    Of a time series it is the latest, since a row's neighbours would give it away.
    """
    n_aside = math.ceil(share * rows.n_units - 1e-9) or 1
    if rows.dates is None:
        places = Shuffle().draw(int(_engine.learner_seeds(seed, 2, 3)[0]), 0, 1, rows.n_units)[0]
    else:
        places = np.argsort(np.argsort(-first_rows(rows.units[rows.time_order])))
    is_aside = places[rows.units] < n_aside
    if len(np.unique(rows.codes[~is_aside])) < 2:
        raise InputError(
            f"Setting aside {n_aside:,} of {rows.n_units:,} {'rows' if rows.groups is None else 'groups'} "
            "leaves fewer than two labels to learn from. Give more rows, or a smaller "
            + option("holdout")
            + ".",
            code="too_little_data",
        )
    held_out = np.flatnonzero(is_aside)
    return Split(rows.subset(np.flatnonzero(~is_aside)), rows.subset(held_out), held_out)


def held_out_rows(test: Any, train: Rows, train_groups: Any, independent: bool) -> Rows:
    if not isinstance(test, tuple | list) or len(test) not in (2, 3):
        raise InputError(
            option("test") + " must be (X, y), or (X, y, groups), of rows that played no part in the training.",
            code="bad_option",
        )
    X, y, groups = (*test, None)[:3]
    rows = _checked("held-out", X, y, groups, train, train_groups, independent)
    if train.classify and not set(as_codes(rows.y, "label")[1]) & set(as_codes(train.y, "label")[1]):
        raise InputError(
            "No held-out label occurs among the training labels. Spell them in the same way.", code="mismatch"
        )
    return rows


def unlabelled_rows(unlabelled: Any, train: Rows, train_groups: Any, independent: bool) -> Rows:
    """With a stand-in for the labels."""
    if not train.classify:
        raise InputError(
            option("unlabelled")
            + " is for classifiers. For numbers, give "
            + option("holdout", 0.2)
            + " and "
            + option("loss_range")
            + ".",
            code="unsupported",
        )
    is_pair = isinstance(unlabelled, tuple) and len(unlabelled) == 2
    if is_pair != (train_groups is not None):
        needed = "the features alone" if is_pair else "(X, groups), since the training rows come in groups"
        options.refuse("unlabelled", f"{needed}.")
    X, groups = unlabelled if is_pair else (unlabelled, None)
    return _checked(
        "unlabelled", X, np.zeros(count_rows(X, "unlabelled")), groups, train, train_groups, independent
    )


def _checked(
    called: str, X: Any, y: Any, groups: Any, train: Rows, train_groups: Any, independent: bool
) -> Rows:
    seen = [] if train_groups is None else as_codes(train_groups, "group")[1]
    try:
        if train.classify and y is not None:
            y = one_spelling(y, "label", like=as_codes(train.y, "label")[1])
        groups = None if groups is None else one_spelling(groups, "group", like=seen)
        rows = checked_rows(X, y, classify=train.classify, groups=groups, independent=independent)
    except InputError as error:
        raise InputError(f"In the {called} rows: " + words_of(error), code=error.code) from None
    known = set(seen)
    if shared := [] if groups is None else [one for one in as_codes(groups, "group")[1] if one in known]:
        raise InputError(
            f"{len(shared):,} {called} groups, such as {shared[0]!r:.40}, are also in the training rows. "
            "Keep whole groups apart, under names of their own.",
            code="mismatch",
        )
    return rows
