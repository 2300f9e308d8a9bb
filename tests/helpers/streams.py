"""Simulated tables that grow, for `anytime`. Tests and benchmarks share them.

Each is a function of (rng, lead) that gives the whole table and the options for `leaderboard`. The model "a"
truly leads by `lead`, and the others are equal. A look takes the table's first rows.
"""

import numpy as np
import pandas as pd
from markets import autoregressive

from rademacher._questions.leaderboard.entries import checked_entries

N_ROWS = 1000


def entries_of(table, options):
    beside = {name: options.get(name) for name in ("y", "groups", "benchmarks", "seeds", "weights")}
    usual = dict.fromkeys(("pos_label", "folds", "block", "long")) | {"not_na": (), "shared_items": False}
    return checked_entries(table, beside, scoring=options.get("scoring"), higher_is_better=True, **usual)


def named(scores, index=None):
    return pd.DataFrame(scores, index, ["a", *(f"m{at}" for at in range(1, scores.shape[1]))])


def right_or_wrong(rng, lead, n=N_ROWS, width=2):
    """Two models disagree on a fifth of the items. `lead` may have an entry for each."""
    is_open, right = rng.random((n, 1)) < 0.4, rng.random((n, width)) < 0.5
    if width == 2:
        is_open, right[:, 0] = rng.random((n, 1)) < 0.2, rng.random(n) < 0.5 + 2.5 * lead
        right[:, 1] = ~right[:, 0]
    else:
        right[:, 0] = rng.random(n) < 0.5 + 2.5 * lead
    return named(np.where(is_open, right, rng.random((n, 1)) < 0.7) * 1.0)


def items(width=2):
    return lambda rng, lead: (right_or_wrong(rng, lead, width=width), {})


def partial_credit(rng, lead):
    """So rare that the first looks often see only 0 and 1."""
    return right_or_wrong(rng, lead).mask(rng.random((N_ROWS, 2)) < 0.002, 0.5), {"higher_is_better": True}


def skewed(rng, lead):
    """The rival's scores are normal, so the gap is skewed too."""
    scores = np.c_[np.exp(0.5) - rng.lognormal(size=N_ROWS) + lead, rng.normal(0, 0.5, N_ROWS)]
    return named(scores), {}


def predictions(rng, lead):
    y = rng.random(N_ROWS) < 0.3
    table = named(y[:, None] * np.array([1 + lead, 1]) + rng.normal(size=(N_ROWS, 2)))
    return table.assign(y=y * 1), {"y": "y", "scoring": "roc_auc"}


def grouped(n_groups, spread, *, are_filling):
    """Groups come one by one, or else all fill at once."""

    def draw(rng, lead):
        groups = rng.integers(n_groups, size=N_ROWS)
        groups = groups if are_filling else np.sort(groups)
        gaps = lead + spread * rng.choice([-1, 1], n_groups)
        return right_or_wrong(rng, gaps[groups]).assign(source=groups), {"groups": "source"}

    return draw


def unnamed_groups(rng, lead):
    table, _ = grouped(20, 0.1, are_filling=True)(rng, lead)
    topics = table.pop("source").map("topic {}".format)
    return table.assign(topic=topics), {}


def rare_failures(rng, lead):
    """One model is a little better on nearly all items, and scores nothing on the rest."""
    scores = rng.uniform(0.9, 1, (N_ROWS, 2)) * [1, 0.97 - lead / 0.95]
    scores[rng.random(N_ROWS) < 0.03, 0] = 0
    return named(scores), {}


def samples(rng, lead):
    """Each of 100 items is tried again and again."""
    table, _ = grouped(100, 0.05, are_filling=True)(rng, lead)
    return table.set_axis(pd.Index([f"q{at}" for at in table.pop("source")], name="item")), {}


def benchmarks(rng, lead):
    table = right_or_wrong(rng, lead).assign(suite=np.array([*"xxxyz"] * (N_ROWS // 5)))
    return table, {"benchmarks": "suite"}


def weighted(rng, lead):
    return right_or_wrong(rng, lead).assign(words=rng.lognormal(0, 0.7, N_ROWS)), {"weights": "words"}


def dated(persistence):
    def draw(rng, lead):
        scores = autoregressive(persistence)(rng, N_ROWS, 2) + np.array([lead, 0])
        return named(scores, pd.date_range("2020", periods=N_ROWS)), {}

    return draw


def panel(rng, lead):
    n_days, n_stores = N_ROWS // 10, 10
    scores = rng.normal(size=(n_days, n_stores, 2)) + 0.2 * rng.normal(size=(n_stores, 2)) + np.array([lead, 0])
    scores += 0.3 * autoregressive(0.5)(rng, n_days, 2)[:, None]
    days = pd.date_range("2020", periods=n_days).repeat(n_stores)
    stores = [f"store {at}" for at in range(n_stores)] * n_days
    return named(scores.reshape(-1, 2)).assign(date=days, store=stores), {"groups": "store"}


# Each with the lead at which its power is measured.
STREAMS = {
    "0/1 scores": (items(), 0.08),
    "Ten models": (items(10), 0.12),
    "Rare partial credit": (partial_credit, 0.08),
    "Lognormal losses": (skewed, 0.4),
    "Rare failures": (rare_failures, 0.02),
    "AUC": (predictions, 0.5),
    "100 groups in turn": (grouped(100, 0.08, are_filling=False), 0.08),
    "20 groups filling": (grouped(20, 0.04, are_filling=True), 0.12),
    "20 unnamed groups": (unnamed_groups, 0.1),
    "Repeated samples": (samples, 0.08),
    "Three benchmarks": (benchmarks, 0.08),
    "Weights": (weighted, 0.08),
    "Dated, autocorrelation 0.5": (dated(0.5), 0.4),
    "Dated, autocorrelation 0.9": (dated(0.9), 1.0),
    "Groups by dates": (panel, 1.0),
}
