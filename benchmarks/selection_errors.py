"""How often `audit` and `leaderboard` are wrong on simulated data whose truth is known, at delta = 0.05.

    python benchmarks/selection_errors.py [audit | fdr | optimism | leaderboard] [RUNS]

False discoveries and power take RUNS runs (2,000 by default), and coverage half as many.
"""

import sys
from pathlib import Path

import numpy as np
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from markets import (
    BOARDS,
    FOR_FDR,
    RETURNS,
    audits,
    board_coverage,
    false_share,
    limits_held,
    positive_lognormal,
)

LENGTHS = 1000, 120


def false_discoveries(kind, n, n_runs):
    """A refusal names no survivor, so refusals are shown too."""
    found = [result and bool(result.survivors) for result in audits(kind, n_runs, n=n)]
    refused = found.count(None) / n_runs
    return f"{found.count(True) / n_runs:.1%}" + f" ({refused:.0%} refused)" * (refused >= 0.005)


def coverage(kind, n, n_runs, sharpe):
    results = audits(kind, n_runs, n=n, sharpe=sharpe, seed=1)
    return f"{np.mean([not (result and (result.table['lower'] > sharpe).any()) for result in results]):.1%}"


def audit_tables(n_runs):
    heading("Returns", *(f"{what}, T = {n:,}" for n in LENGTHS for what in ("False", "Covered")))
    for kind in RETURNS:
        pairs = [(false_discoveries(kind, n, n_runs), coverage(kind, n, n_runs // 2, 0.1)) for n in LENGTHS]
        row(kind, *(cell for pair in pairs for cell in pair))
    heading("Sharpe ratio 0.3 a period", *(f"Covered, T = {n:,}" for n in LENGTHS))
    for kind in ("normal", "Student t3", "negative lognormal"):
        row(kind, *(coverage(kind, n, n_runs // 2, 0.3) for n in LENGTHS))
    heading(
        "Stochastic volatility", *(f"{what}, T = {n:,}" for n in LENGTHS for what in ("Long run", "Period"))
    )
    for sharpe in (0.1, 0.3):
        shares = (share for n in LENGTHS for share in limits_held(n_runs // 2, n, sharpe))
        row(f"Sharpe ratio {sharpe} a period", *(f"{share:.1%}" for share in shares))
    heading("Sharpe ratio −0.1 a period", *(f"Covered, T = {n:,}" for n in LENGTHS))
    for name, kind in (("Student t3", "Student t3"), ("positive lognormal", positive_lognormal)):
        row(name, *(coverage(kind, n, n_runs // 2, -0.1) for n in LENGTHS))
    heading("One true annual Sharpe ratio of 2 among 50", "Found")
    for kind, n, per_year in (
        ("normal", 1000, 252),
        ("a tenth smoothed", 1000, 252),
        ("normal", 120, 252),
        ("normal", 120, 12),
    ):
        results = audits(kind, n_runs, n=n, sharpe=np.eye(50)[49] * 2 / per_year**0.5, seed=2)
        found = np.mean(["49" in result.survivors for result in results])
        row(f"{kind}, T = {n:,}, {per_year} a year", f"{found:.1%}")


def fdr_table(n_runs):
    heading("Returns", *(f"FDR, T = {n:,}" for n in LENGTHS), "With none real", "Found", "Found by default")
    for kind in FOR_FDR:
        (long, found), (short, _) = (false_share(kind, n_runs // 2, n=n) for n in LENGTHS)
        none_real = false_share(kind, n_runs, n_real=0)[0]
        by_default = false_share(kind, n_runs // 10, control="fwer")[1]
        row(kind, *(f"{share:.1%}" for share in (long, short, none_real)), f"{found:.0%}", f"{by_default:.0%}")


def optimism_table(n_runs):
    heading("50 strategies", "Winner's bias", "`optimism`")
    equal, first = np.zeros(50), np.eye(50)[0]
    for name, kind, n, annual in (
        ("Equal, normal", "normal", 1000, equal),
        ("Equal, normal, T = 120", "normal", 120, equal),
        ("Equal, one common factor", "one common factor", 1000, equal),
        ("Equal, AR(1) at 0.3", "AR(1) at 0.3", 1000, equal),
        ("Equal, negative lognormal", "negative lognormal", 1000, equal),
        ("From 1.5 down to −1.5", "normal", 1000, np.linspace(1.5, -1.5, 50)),
        ("One at 2", "normal", 1000, 2 * first),
        ("One at 4", "normal", 1000, 4 * first),
    ):
        results = audits(kind, n_runs // 2, n=n, sharpe=annual / 252**0.5, seed=4, periods_per_year=252)
        means = np.mean([(one.score - annual[int(one.best)], one.optimism) for one in results], axis=0)
        row(name, *(f"{mean:.2f}" for mean in means))


def leaderboard_table(n_runs):
    heading("Models", *(f"{what}, {n} items" for n in (500, 100) for what in ("Best is tied", "All covered")))
    for kind in BOARDS:
        row(kind, *(f"{share:.1%}" for n in (500, 100) for share in board_coverage(kind, n_runs // 2, n=n)))


def luck_table(n_runs):
    heading("500 models on 400 items", "True optimism", "`optimism`", "`complexity`")
    rng, rivals = np.random.default_rng(0), np.full(499, 0.7)
    for kind, truth in {
        "All at 70%": np.r_[0.7, rivals],
        "From 75% to 55%": np.linspace(0.75, 0.55, 500),
        "One at 90%, the rest at 70%": np.r_[0.9, rivals],
    }.items():
        boards = [rd.leaderboard(rng.random((400, 500)) < truth, n_draws=127, rng=rng) for _ in range(n_runs)]
        found = [(one.score - truth[int(one.best)], one.optimism, one.complexity) for one in boards]
        row(kind, *(f"{mean:.4f}" for mean in np.mean(found, axis=0)))


PARTS = {"audit": audit_tables, "fdr": fdr_table, "optimism": optimism_table, "leaderboard": leaderboard_table}

if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 2000)
    parts = set(sys.argv) & set(PARTS) or set(PARTS)
    for name, table in PARTS.items():
        if name in parts:
            table(runs)
    if "leaderboard" in parts:
        luck_table(runs // 20)
