"""Simulated benchmarks of many data sets. Each is a table and its options, with "a" ahead by `lead`."""

from functools import partial

import numpy as np
import pandas as pd


def named(count):
    return ["a", *(f"m{at}" for at in range(1, count))]


def errors(rng, lead, n=30, k=5, missing=0.0, decimals=12, aggregate="rank"):
    """Losses with heavy tails, in units from 0.01 to a million."""
    logs = (rng.standard_t(3, (n, k)) - lead * (np.arange(k) == 0)).round(decimals)
    table = np.exp(logs / 10) * 10 ** rng.uniform(-2, 6, (n, 1))
    table[2:][rng.random((n - 2, k)) < missing] = np.nan
    return pd.DataFrame(table, columns=named(k)), {"aggregate": aggregate, "higher_is_better": False}


def two_equal_leaders(rng, lead, n=30):
    """Four others trail them, and one of those has a third of the scores."""
    table = pd.DataFrame(rng.normal(size=(n, 6)) + np.array([lead, 0, -2, -2, -2, -4]), columns=named(6))
    table.iloc[n // 3 :, 5] = np.nan
    return table, {"aggregate": "rank"}


def others_between(rng, lead, n=30):
    """Two models beat each other equally often. Three others fall between them only when "a" wins."""
    a_wins = rng.random((n, 1)) < 0.5 + lead
    table = np.where(a_wins, [9, 1, 5, 5, 5], [8, 9, 5, 5, 5]) + rng.random((n, 5)) / 2
    return pd.DataFrame(table, columns=named(5)), {"aggregate": "rank"}


def absent_where_others_are_strong(rng, lead, n=60):
    table = rng.normal(size=(n, 4)) + np.array([lead, 0, -4, -4])
    table[: n // 3, 2:] += 8
    table[: n // 3, 0] = np.nan
    return pd.DataFrame(table, columns=named(4)), {"aggregate": "rank"}


def runs(rng, lead, tasks=26, seeds=5, k=2, suits=0.3, luck=0.0, law="normal", own_seeds=False, **options):
    """A long table. Each model `suits` some tasks, and a seed's `luck` holds on all of them."""
    shape = tasks, seeds, k
    noise = rng.standard_t(2, shape) if law == "heavy" else rng.normal(size=shape)
    skill = rng.normal(size=(tasks, 1, 1)) + suits * rng.normal(size=(tasks, 1, k)) + lead * (np.arange(k) == 0)
    skill = skill + luck * rng.normal(size=(seeds, k)) + noise / 2
    scores = {"skewed": np.exp(2 * skill), "solved or not": (skill > 0) + rng.normal(0, 0.02, shape)}
    index = pd.MultiIndex.from_product([[f"task {at}" for at in range(tasks)], range(seeds), named(k)])
    table = pd.Series(scores.get(law, skill).ravel(), index).rename_axis(["task", "seed", "algorithm"])
    table = table.reset_index(name="score")
    if own_seeds:
        table["seed"] += seeds * np.tile(np.arange(k), tasks * seeds)
    return table, {"aggregate": "iqm"} | options


fixed = partial(runs, suits=0, benchmarks="task")

# By name: the function, and a lead for measuring power.
TABLES = {
    "Ranks: 5 data sets, 2 models": (partial(errors, n=5, k=2), 3),
    "Ranks: 8 data sets, 2 models": (partial(errors, n=8, k=2), 3),
    "Ranks: 15 data sets, 5 models": (partial(errors, n=15), 3),
    "Ranks: 30 data sets, 2 models": (partial(errors, k=2), 1),
    "Ranks: 30 data sets, many ties": (partial(errors, k=2, decimals=0), 1),
    "Ranks: 30 data sets, 5 models, 20% missing": (partial(errors, missing=0.2), 2),
    "Ranks: 30 data sets, missing last": (
        partial(errors, k=2, missing=0.1, aggregate="rank_missing_last"),
        1.5,
    ),
    "Ranks: two equal leaders": (two_equal_leaders, 1),
    "Ranks: others fall between two": (others_between, 0.25),
    "Ranks: absent where others are strong": (absent_where_others_are_strong, 1),
    "Ranks: 15 tasks, 3 seeds": (partial(runs, tasks=15, seeds=3, aggregate="rank"), 0.6),
    "Ranks: 15 tasks, 3 lucky seeds": (partial(runs, tasks=15, seeds=3, luck=0.3, aggregate="rank"), 0.6),
    "IQM: 5 tasks, 3 seeds": (partial(runs, tasks=5, seeds=3), 1),
    "IQM: 10 tasks, 10 seeds, skewed": (partial(runs, tasks=10, seeds=10, law="skewed"), 0.7),
    "IQM: 26 tasks, 5 seeds, heavy tails": (partial(runs, law="heavy"), 0.5),
    "IQM: 26 tasks, 3 seeds, solved or not": (partial(runs, seeds=3, law="solved or not"), 0.6),
    "IQM: 26 tasks, 3 lucky seeds": (partial(runs, seeds=3, luck=0.3), 1),
    "IQM: 10 fixed tasks, 5 seeds, heavy tails": (partial(fixed, tasks=10, law="heavy"), 0.7),
    "IQM: 5 fixed tasks, 3 seeds, skewed": (partial(fixed, tasks=5, seeds=3, law="skewed"), 1),
    "IQM: 10 fixed tasks, 5 own seeds": (partial(fixed, tasks=10, own_seeds=True), 0.4),
    "IQM: 1 task, 8 seeds": (partial(fixed, tasks=1, seeds=8, law="heavy"), 1.5),
    "IQM: 1 task, 5 own seeds": (partial(fixed, tasks=1, own_seeds=True), 1.5),
}
