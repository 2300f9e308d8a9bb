"""How often a leaderboard's gaps, ranks and winners are wrong, at delta = 0.05, and how it agrees with peers.

    python benchmarks/comparisons.py [scores] [dependence] [functions] [peers] [RUNS]

Equal models take RUNS runs (2,000 by default), graded ones half, and functions and peers fewer.

Scores, Gaps and Ranks say how often all the intervals covered. False is how often one of two equal models won,
and Found is the share of the four worse models that were beaten. A rank covers only if it holds for every way
to order equal models, which is not promised of three or more. All five have the same specificity, so its ranks
cover in only 81% to 85% of runs. tests/helpers/contests.py defines the data.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from arch.bootstrap import MCS
from joblib import Parallel, delayed
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import contests
from contests import DEPENDENT, GRADED, SCORES, TWO_EQUAL

SIZES = 200, 2000
DRAWS = 119


def cells(make, n, n_runs, seed):
    """The worse of two equal models and five graded ones, save for false winners and for power."""
    both = [
        contests.outcomes(make(skills), n, count, seed=seed, n_draws=DRAWS)
        for skills, count in ((TWO_EQUAL, n_runs), (GRADED, n_runs // 2))
    ]
    covered = [min(runs[what].mean() for runs in both) for what in ("scores", "gaps", "ranks")]
    false = both[0][["false winner", "false winner of a benchmark"]].mean().max()
    return [f"{share:.1%}" for share in (*covered, false, both[1]["beaten"].mean())]


def table(title, makers, n_runs):
    heading(title, *(f"{what}, {n:,}" for n in SIZES for what in ("Scores", "Gaps", "Ranks", "False", "Found")))
    jobs = [(make, n, n_runs) for make in makers.values() for n in SIZES]
    found = Parallel(-1, return_as="generator")(delayed(cells)(*job, seed) for seed, job in enumerate(jobs))
    for name in makers:
        row(name, *next(found), *next(found))


def of_predictions(scoring, function=None):
    return lambda skills: contests.of_predictions(scoring, skills, function=function)


def f1(y, prediction):
    return 2 * (y @ prediction) / (y.sum() + prediction.sum())


def squared_error(y, prediction):
    return np.mean((y - prediction) ** 2)


def against_delong(n_runs):
    heading("AUC gap's limits over DeLong's", "Median width", "Same verdict")
    rng = np.random.default_rng(0)
    for n, prevalence in ((200, 0.05), (2000, 0.05), (2000, 0.3)):
        found = []
        for _ in range(n_runs):
            y, risks = contests.predict(rng, n, "ranking", (1.2, 1.4), prevalence)
            if y.sum() > 1:
                gap, error = contests.delong(y, *risks.T)
                board = rd.leaderboard(risks, y=y, scoring="roc_auc", baseline=0, n_draws=39, rng=rng)
                width = board.table["gap_upper"].iloc[1] - board.table["gap_lower"].iloc[1]
                found.append((width / (2 * 1.96 * error), bool(board.better) == (gap > 1.96 * error)))
        widths, agreed = np.transpose(found)
        row(f"{n:,} rows, {prevalence:.0%} positives", f"{np.median(widths):.2f}", f"{agreed.mean():.1%}")


def against_mcs(n_runs):
    heading("1,000 dated losses", "Same standing", "Best kept", "by MCS", "Models kept", "by MCS")
    rng = np.random.default_rng(0)
    for name in ("dated, independent errors", "dated, AR(1) errors at 0.6", "dated, 20-step forecasts"):
        found = []
        for _ in range(n_runs):
            losses, options, truth = DEPENDENT[name](GRADED)(rng, 1000)
            board = rd.leaderboard(losses, n_draws=DRAWS, rng=rng, **options)
            (peer := MCS(losses, 0.05, reps=DRAWS, seed=rng)).compute()
            own, other = board.table.index.isin(board.tied), losses.columns.isin(peer.included)
            best = truth.argmin()
            found.append((np.mean(own == other), own[best], other[best], own.sum(), other.sum()))
        means = pd.DataFrame(found).mean()
        row(name, *(f"{share:.1%}" for share in means[:3]), *(f"{count:.1f}" for count in means[3:]))


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 2000)
    parts = [word for word in sys.argv[1:] if not word.isdigit()] or [
        "scores",
        "dependence",
        "functions",
        "peers",
    ]
    if "scores" in parts:
        table("Score", {scoring: of_predictions(scoring) for scoring in SCORES}, runs)
    if "dependence" in parts:
        table("Rows", DEPENDENT, runs)
    if "functions" in parts:
        functions = {"F1": of_predictions("f1", f1), "Brier": of_predictions("brier_score", squared_error)}
        table("As a function", functions, runs // 5)
    if "peers" in parts:
        against_delong(runs // 4)
        against_mcs(runs // 10)
