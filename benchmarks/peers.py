"""The same simulated tables through `leaderboard`, evalstats, ppi_py and autorank: false winners, power, time.

    make bench-peers
    python benchmarks/peers.py [RUNS] [TABLE ...]

The first two models are equal, or the first has a lead. Any others are behind, which is the hardest case for a
winner. False winners take RUNS tables (400 by default), and power half as many. Time is the median CPU time
of five more calls, on one thread, with any reshaping left out. TABLE is a row's place, from 0.

Every library runs at its defaults and at a level of 0.05. What counts as its winner:

- evalstats: the only model in `unbeaten`. It is told the range of bounded scores, and that labels are random.
  The judge's alignment is fitted with `ci=False`, as it advises for a correction. Seeds are its runs.
  Most of its time with a judge goes on limits for the judge's agreement, which bear on no winner. They are
  timed, but skipped while winners are counted.
- ppi_py: the sign of the mean gap, if `ppi_mean_ci` on the items' gaps, with its power tuning, leaves out 0.
- autorank: the leader, if the overall test rejects and the test that follows parts it from the runner-up.
  It takes no seeds or missing cells, so it gets each seed's mean, or the complete rows.
"""

import sys
import time
import warnings
from contextlib import redirect_stdout
from timeit import timeit
from unittest.mock import patch

import evalstats
import numpy as np
import pandas as pd
from autorank import autorank
from markdown_tables import heading, row
from ppi_py import ppi_mean_ci
from threadpoolctl import threadpool_limits

import rademacher as rd

LEVEL = 0.05


def wide(scores):
    return pd.DataFrame(scores, columns=list("abcde"[: scores.shape[1]]))


def merits(rng, n_items, leads):
    """The models share each item's difficulty."""
    return rng.normal(size=(n_items, 1)) + rng.normal(leads, 1, (n_items, len(leads)))


def ratings(merits):
    return (3 + merits).round().clip(1, 5)


def right_or_wrong(rng, lead, n_others):
    return {"scores": wide(merits(rng, 100, [lead, 0] + [-0.5] * n_others) > -0.7).astype(float)}


def rated(rng, lead):
    return {"scores": wide(ratings(merits(rng, 20, [lead, 0]))), "score_range": (1, 5)}


def judged(rng, lead):
    """The judge favours the second model by half a point. People rate 40 of the 400 items."""
    true = merits(rng, 400, [lead, 0])
    judge, human = ratings(true + rng.normal([0, 0.5], 0.5, true.shape)), wide(ratings(true))
    return {"scores": wide(judge), "human": human.sample(40, random_state=rng), "score_range": (1, 5)}


def data_sets(rng, lead, n_others, share_missing=0):
    """Each of 20 has its own unit."""
    scores = np.exp(0.1 * merits(rng, 20, [lead, 0] + [-1] * n_others) + rng.normal(0, 2, (20, 1)))
    return {"scores": wide(scores).mask(rng.random(scores.shape) < share_missing), "aggregate": "rank"}


def seeded(rng, lead):
    """Each of 5 training runs has luck that reaches all of the 100 items."""
    items = merits(rng, 100, [lead, 0])
    runs = [wide(items + rng.normal(0, 0.2, 2) + rng.normal(0, 0.5, items.shape)) for _ in range(5)]
    return {"scores": pd.concat(runs, keys=range(5), names=["seed", "item"])}


def long(scores, human=None):
    columns = {"score": scores} if human is None else {"score": scores, "human": human.reindex(scores.index)}
    rows = ["run", "item"][-scores.index.nlevels :]
    frame = pd.DataFrame({name: table.stack() for name, table in columns.items()})
    return frame.rename_axis([*rows, "model"]).reset_index()


# Each of these shapes a table for its library, and returns the call that finds the winner.


def ours(seed, scores, score_range=None, **options):
    table = long(scores).rename(columns={"run": "seed"}) if scores.index.nlevels > 1 else scores
    return lambda: rd.leaderboard(table, rng=seed, **options).winner


def by_evalstats(seed, scores, human=None, aggregate=None, **options):
    table = long(scores, human)

    def winner():
        data = evalstats.load_from(table)
        if human is not None:
            fitted = evalstats.judge_alignment(
                data, llm_metric="score", human_groundtruth="human", selection="random", ci=False
            )
            options["alignment"] = {"score": fitted}
        rng = np.random.default_rng(seed)
        best = evalstats.compare(data, factors="model", metric="score", rng=rng, **options).unbeaten
        return best[0] if best and len(best) == 1 else None

    return winner


def by_ppi_py(seed, scores, human, score_range):
    parts = human, scores.loc[human.index], scores.drop(human.index)
    gaps = [(part["a"] - part["b"]).to_numpy() for part in parts]

    def winner():
        lower, upper = ppi_mean_ci(*gaps, alpha=LEVEL)
        return "a" if lower > 0 else "b" if upper < 0 else None

    return winner


def by_autorank(seed, scores, **options):
    table = scores.groupby(level=0).mean().dropna()

    def winner():
        if len(table) < 5:  # it refuses
            return None
        with redirect_stdout(None):  # it prints its table
            found = autorank(table, alpha=LEVEL, order="descending")
        ranked = found.rankdf.sort_values("meanrank")
        first, second = ranked.iloc[0], ranked.iloc[1]
        if found.posthoc == "nemenyi":
            is_apart = second["meanrank"] - first["meanrank"] > found.cd
        else:
            is_apart = found.posthoc is None or first["ci_lower"] > second["ci_upper"]
        return first.name if found.pvalue < LEVEL and is_apart else None

    return winner


LIBRARIES = {"Ours": ours, "evalstats": by_evalstats, "ppi_py": by_ppi_py, "autorank": by_autorank}
TABLES = [  # a name, the libraries that are meant for it, the lead, and how it is drawn
    ("0/1: 100 items, 2 models", [by_evalstats], 0.6, right_or_wrong, 0),
    ("0/1: 100 items, 5 models", [by_evalstats], 0.7, right_or_wrong, 3),
    ("Ratings: 20 items", [by_evalstats, by_autorank], 0.9, rated),
    ("Biased judge: 40 labels", [by_evalstats, by_ppi_py], 0.45, judged),
    ("Ranks: 2 models", [by_autorank], 1, data_sets, 0),
    ("Ranks: 5 models", [by_autorank], 1.3, data_sets, 3),
    ("Ranks: 15% missing", [by_autorank], 1.6, data_sets, 3, 0.15),
    ("5 training seeds", [by_evalstats, by_autorank], 0.55, seeded),
]


def cell(library, n_runs, lead, draw, *shape):
    if library is by_evalstats and draw is judged:
        n_runs //= 4  # each takes seconds

    def calls(count, lead):
        for seed in range(count):
            yield library(seed, **draw(np.random.default_rng([seed, bool(lead)]), lead, *shape))

    with patch("evalstats.alignment._bootstrap_ci_2", lambda figure, a, b, **_: (figure(a, b),) * 3):
        false = np.mean([winner() is not None for winner in calls(n_runs, 0)])
        power = np.mean([winner() == "a" for winner in calls(n_runs // 2, lead)])
    seconds = np.median([timeit(winner, timer=time.process_time, number=1) for winner in calls(5, lead)])
    return f"{false:.1%}, {power:.0%}, {1000 * seconds:,.1f} ms"


def main(n_runs=400, *places):
    warnings.simplefilter("ignore")  # the peers warn at every call
    heading("Table", *LIBRARIES)
    for name, peers, *how in [TABLES[at] for at in places] or TABLES:
        row(name, *(cell(each, n_runs, *how) if each in (ours, *peers) else "" for each in LIBRARIES.values()))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))
