"""Simulated tables with several sources of noise, as users would save them. Tests and benchmarks share them.

Each is a function of (rng, lead) that gives a table and the options for `leaderboard`. The model "a" truly
leads by `lead`, and the others are equal.
"""

import numpy as np
import pandas as pd
from markets import autoregressive

SWE_BENCH_SIZES = np.array([231, 75, 44, 34, 32, 22, 22, 19, 10, 8, 2, 1])
NAMES = "abcdefghij"


def seeded(counts, spreads, n=300, called="seed"):
    """Right or wrong on items of mixed difficulty. `spreads` are those of a model's accuracy between seeds."""

    def draw(rng, lead):
        ease, parts = rng.uniform(0.35, 0.75, n), []
        for name, count, spread in zip(NAMES, counts, spreads, strict=False):
            chance = (
                ease + rng.uniform(-0.1, 0.1, n) + lead * (name == "a") + spread * rng.normal(size=(count, 1))
            )
            seeds, items = np.indices(chance.shape).reshape(2, -1)
            right = (rng.random(chance.shape) < chance).ravel() * 1
            parts.append(pd.DataFrame({"item": items, "model": name, called: seeds, "score": right}))
        return pd.concat(parts, ignore_index=True), {}

    return draw


def one_row_a_seed(count):
    def draw(rng, lead):
        scores = pd.DataFrame(rng.normal([0.9 + lead, 0.9], 0.01, (count, 2)), columns=["a", "b"])
        return scores.assign(seed=np.arange(count)), {}

    return draw


def panel(n_stores, n_days, by_store=0.3, by_day=0.3, persistence=0.5, width=2):
    def draw(rng, lead):
        scores = rng.normal(size=(n_stores, n_days, width)) + by_store * rng.normal(size=(n_stores, 1, width))
        scores += by_day * autoregressive(persistence)(rng, n_days, width)
        scores[..., 0] += lead
        table = pd.DataFrame(scores.reshape(-1, width), columns=list(NAMES[:width]))
        table.insert(0, "date", np.tile(pd.date_range("2025-01-01", periods=n_days), n_stores))
        table.insert(0, "store", np.repeat([f"store {at}" for at in range(n_stores)], n_days))
        return table, {}

    return draw


def by_topic(n_topics, spread, n=480, width=2, is_shown=True):
    def draw(rng, lead):
        topics = rng.permutation(n) % n_topics
        scores = rng.normal(size=(n, width)) + spread * rng.normal(size=(n_topics, width))[topics]
        scores[:, 0] += lead
        table = pd.DataFrame(scores, columns=list(NAMES[:width]))
        return table.assign(topic=[f"topic {at}" for at in topics]) if is_shown else table, {}

    return draw


def in_repositories(spread):
    """Two models that disagree on a quarter of the items, in groups of SWE-bench Verified's sizes."""

    def draw(rng, lead):
        groups = np.repeat(np.arange(12), SWE_BENCH_SIZES)
        gaps, chance = (lead + spread * rng.normal(size=12)).clip(-0.25, 0.25)[groups], rng.random(500)
        only_a = chance < (0.25 + gaps) / 2
        only_b, both = ~only_a & (chance < 0.25), chance > 0.6
        return pd.DataFrame({"a": only_a | both, "b": only_b | both}) * 1, {"groups": groups}

    return draw


def _out_of_fold(rng, lead, n_folds, n_repeats, n=200):
    """Each model is the mean target of the five nearest training rows, along a feature of its own."""
    features = rng.normal(size=(2, n))
    y = np.array([1 + lead, 1]) @ features + rng.normal(size=n)
    for _ in range(n_repeats):
        folds = rng.permutation(n) % n_folds
        distances = np.where(folds[:, None] == folds, np.inf, abs(features[:, :, None] - features[:, None]))
        yield folds, y, y[distances.argpartition(5, axis=2)[..., :5]].mean(axis=2)


def out_of_fold(n_folds):
    def draw(rng, lead):
        ((folds, y, (a, b)),) = _out_of_fold(rng, lead, n_folds, 1)
        return pd.DataFrame({"fold": folds, "y": y, "a": a, "b": b}), {"y": "y", "scoring": "mse"}

    return draw


def cv_results(n_folds, n_repeats):
    def draw(rng, lead):
        scores = [
            -((predictions - y)[:, folds == fold] ** 2).mean(axis=1)
            for folds, y, predictions in _out_of_fold(rng, lead, n_folds, n_repeats)
            for fold in range(n_folds)
        ]
        return pd.DataFrame({f"split{at}_test_score": each for at, each in enumerate(scores)}), {}

    return draw


# Each with the lead at which its power is measured.
TABLES = {
    "5 seeds each, spread 0.03": (seeded([5, 5], [0.03, 0.03]), 0.1),
    "3 seeds each, spread 0.05": (seeded([3, 3], [0.05, 0.05]), 0.15),
    "3 seeds each, one model with spread 0.08": (seeded([3, 3], [0, 0.08]), 0.15),
    "3 and 10 seeds, spread 0.05": (seeded([3, 10], [0.05, 0.05]), 0.15),
    "2 seeds each, spread 0.05": (seeded([2, 2], [0.05, 0.05]), 0.15),
    "2 seeds each, one model with spread 0.08": (seeded([2, 2], [0, 0.08]), 0.15),
    "1 and 5 seeds, spread 0.05": (seeded([1, 5], [0.05, 0.05]), 0.2),
    "5 models with 3 to 7 seeds, spread 0.05": (seeded([5, 3, 4, 6, 7], [0.05] * 5), 0.15),
    "5 seeds each that do not matter": (seeded([5, 5], [0, 0]), 0.06),
    "5 samples each of fixed models": (seeded([5, 5], [0, 0], called="sample"), 0.06),
    "One row a seed, 5 seeds": (one_row_a_seed(5), 0.025),
    "30 stores by 60 days": (panel(30, 60), 0.5),
    "30 stores by 24 days": (panel(30, 24), 0.7),
    "50 stores by 7 days": (panel(50, 7), 1.0),
    "8 stores by 200 days": (panel(8, 200), 0.6),
    "30 stores by 120 days, AR(0.8)": (panel(30, 120, persistence=0.8), 0.6),
    "30 stores by 60 days that do not matter": (panel(30, 60, by_day=0), 0.3),
    "24 unnamed topics, spread 0.4": (by_topic(24, 0.4), 0.4),
    "24 unnamed topics, spread 0.15": (by_topic(24, 0.15), 0.25),
    "12 unnamed topics, spread 0.15": (by_topic(12, 0.15), 0.25),
    "3 unnamed topics, spread 0.15": (by_topic(3, 0.15), 0.25),
    "No label": (by_topic(3, 0, is_shown=False), 0.2),
    "A harmless label of 24 values": (by_topic(24, 0), 0.2),
    "A harmless label of 3 values": (by_topic(3, 0), 0.2),
    "Out-of-fold predictions, 5 folds": (out_of_fold(5), 0.7),
    "Out-of-fold predictions, 10 folds": (out_of_fold(10), 0.7),
    "cv_results_ of 2 folds, 5 times": (cv_results(2, 5), 0.7),
    "cv_results_ of 3 folds, 3 times": (cv_results(3, 3), 0.7),
    "cv_results_ of 10 folds": (cv_results(10, 1), 0.7),
    "0/1 in 12 unequal groups": (in_repositories(0), 0.1),
    "0/1 in 12 unequal groups, spread 0.05": (in_repositories(0.05), 0.12),
}
