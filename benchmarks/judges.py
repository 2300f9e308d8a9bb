"""False winners, power and widths of `leaderboard` with `human`, on simulated judges and simulated labels.

    python benchmarks/judges.py [RUNS] [errors] [groups] [samples] [peers]

The first model and the last, which the judge favours, are equal or differ by a lead. Any others are far behind,
which is the hardest case. False winners take RUNS tables of 1,000 items (1,000 by default, and half as many for
ten models), and power a fifth as many. Both count how often the leader passes the pair test against every
rival, as a winner must. Widths take a hundredth as many whole calls: each is the mean of ours over the mean of
those from the labels alone. `samples` counts how often labels are found to be no random sample. `peers` needs
ppi_py, and prints the figures that the tests hold.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from markdown_tables import heading, row

import rademacher as rd
from rademacher._inference.designs.clusters import clusters
from rademacher._inference.pair_test import against_leader
from rademacher._inference.statistics.prediction_powered import PredictionPowered
from rademacher._questions.leaderboard.entries import checked_entries
from rademacher._questions.leaderboard.labelled import not_random

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from judged import JUDGES, NOT_RANDOM, RANDOM, people, sampled, tables

N_ITEMS, N_DRAWS, COUNTS, SCALES = 1000, 499, (30, 100, 300), ("0/1", "1-10")
GROUPS = np.arange(N_ITEMS) // 20
FIGURES = "False winners", "Power", "Labels alone", "Width of scores", "Width of gaps"


def board(seed, scores, human=None, **options):
    return rd.leaderboard(scores, human=human, rng=seed, n_draws=N_DRAWS, **options)


def widths(found):
    table = found.table
    return (table["upper"] - table["lower"]).mean(), (table["gap_upper"] - table["gap_lower"]).mean()


def leader_if_clear(estimates):
    leader = int(estimates.values.argmax())
    return leader if np.delete(against_leader(estimates, leader), leader).max() <= 0.05 else None


def cells(n_runs, n_labels, drawn=None, **kind):
    """With groups, the labels are `drawn` by item or by group. The lead shrinks as the labels grow."""
    groups, n_runs = GROUPS if drawn else None, n_runs // (2 if kind.get("n_models") == 10 else 1)
    design, lead = clusters(GROUPS if drawn else np.arange(N_ITEMS)), 0.7 if drawn else 4 / n_labels**0.5

    def draw(seed, lead):
        rng = np.random.default_rng([seed, bool(lead)])
        human = people(rng, N_ITEMS, kind.get("n_models", 2), kind["scale"], lead, groups, others_behind=1.5)
        judge = JUDGES[kind["judge"]](rng, human, kind["scale"])
        order = np.arange(N_ITEMS) if drawn == "by group" else rng.permutation(N_ITEMS)
        human[:, order[n_labels:]] = np.nan
        return judge, human

    equal = (PredictionPowered(*draw(seed, 0), design) for seed in range(n_runs))
    false = np.mean([leader_if_clear(each.estimate(design)) is not None for each in equal])
    led = (PredictionPowered(*draw(seed, lead), design) for seed in range(n_runs // 5))
    found = [[leader_if_clear(of(design)) == 0 for of in (each.estimate, each.of_labels_alone)] for each in led]
    pairs = []
    for seed in range(n_runs // 100):
        judge, human = (scores.T for scores in draw(seed, 0))
        rows = ~np.isnan(human[:, 0])
        alone = board(seed, human[rows], groups=GROUPS[rows] if drawn else None, baseline=0)
        pairs.append([widths(board(seed, judge, human, groups=groups, baseline=0)), widths(alone)])
    ratios = np.divide(*np.ma.masked_invalid(pairs).mean(axis=0))  # a withheld verdict has no width
    return (
        f"{false:.1%}",
        *(f"{power:.0%}" for power in np.mean(found, axis=0)),
        *(f"{one:.2f}" for one in ratios),
    )


def show(names, cases, n_runs):
    heading(*names, *FIGURES)
    found = Parallel(-1, return_as="generator")(delayed(cells)(n_runs, **case) for case in cases)
    for case in cases:
        row(*map(str, case.values()), *next(found))


def errors(n_runs):
    keys = "judge", "scale", "n_models", "n_labels"
    cases = [dict(zip(keys, case, strict=True)) for case in product(JUDGES, SCALES, (2, 10), COUNTS)]
    show(("Judge", "Scores", "Models", "Labels"), cases, n_runs)


def groups(n_runs):
    cases = [
        {"judge": judge, "scale": scale, "drawn": drawn, "n_labels": 200}
        for judge, scale, drawn in product(("good", "useless"), SCALES, ("by item", "by group"))
    ]
    show(("Judge", "Scores", "Drawn", "Labels"), cases, n_runs)


def share_withheld(how, n_labels, n_runs):
    """The tables differ only in their scores and labels, so one is read and the others take its place."""
    judge, human, options = sampled(0, how, n_labels, N_ITEMS)
    beside = dict.fromkeys(("y", "groups", "benchmarks", "seeds", "weights")) | options
    unset = dict.fromkeys(("scoring", "pos_label", "folds", "block", "long", "higher_is_better"))
    entries, found = checked_entries(judge, beside, not_na=(), shared_items=False, **unset), []
    for seed in range(n_runs):
        judge, human, _ = sampled(seed, how, n_labels, N_ITEMS)
        values, labels = judge[human.columns].to_numpy().T, human.reindex(judge.index).to_numpy().T
        found.append(not_random(replace(entries, values=values, human=labels)) is not None)
    return np.mean(found)


def samples(n_runs):
    """Random samples take a fifth of the runs, and the others a twentieth."""
    heading("Labelled", *(f"No verdict, {count} labels" for count in COUNTS))
    for how in NOT_RANDOM | RANDOM:
        n_own = n_runs // (5 if how in RANDOM else 20)
        row(how, *(f"{share_withheld(how, count, n_own):.1%}" for count in COUNTS))


def peers(_):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    heading("Scores", "Of", "ppi_py: estimate and limits", "Ours")
    for scale, what in product(SCALES, ("score", "gap")):
        judge, human = tables(0, 300, scale=scale)
        if what == "gap":
            ours = board(0, judge, human, baseline="a").table.loc["b", ["gap", "gap_lower", "gap_upper"]]
        else:
            ours = board(0, judge[["a"]], human).table.loc["a", ["score", "lower", "upper"]]
        parts = human, judge.loc[human.index], judge.drop(human.index)
        arrays = [(part["b"] - part["a"] if what == "gap" else part["a"]).to_numpy() for part in parts]
        theirs = np.ravel([ppi_mean_pointestimate(*arrays), *ppi_mean_ci(*arrays, alpha=0.05)])
        row(scale, what, *(", ".join(f"{figure:.4f}" for figure in each) for each in (theirs, ours)))


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)
    parts = {part.__name__: part for part in (errors, groups, samples, peers)}
    for name in [word for word in sys.argv[1:] if not word.isdigit()] or ["errors", "groups", "samples"]:
        parts[name](runs)
