"""What drawing more near the threshold costs and changes, and how often a verdict is withheld.

    python benchmarks/selection_seeds.py [draws] [withheld] [RUNS]

Each of RUNS tables (1,000 by default) is judged by the default call, and by 1,999 draws from the same seed.
It has 10 strategies with one common factor, over 250 periods. Each verdict that is withheld on noise would have
named a false survivor.
"""

import sys
from pathlib import Path

import numpy as np
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import markets

FIRST = np.eye(10)[0]


def audit(control, sharpe):
    def make(rng):
        return markets.common_factor(rng, 250, 10) + sharpe * FIRST

    def passes(result):
        return "0" in result.survivors if sharpe else bool(result.survivors)

    return make, lambda table, **options: rd.audit(table, control=control, **options), passes


def leaderboard(gain, passes, **given):
    def make(rng):
        return markets.normal(rng, 100, 5) + gain * FIRST[:5]

    return make, lambda table, **options: rd.leaderboard(table, **given, **options), passes


CASES = {
    "Audit of noise: a survivor": audit("fwer", 0),
    'The same with `control="fdr"`': audit("fdr", 0),
    "One real edge: it survives": audit("fwer", 0.16),
    "Equal models: the first is not tied": leaderboard(0, lambda result: "0" not in result.tied),
    "Equal models: one is better or worse": leaderboard(
        0, lambda one: bool(one.better + one.worse), baseline=0
    ),
    "One better model: it wins": leaderboard(0.45, lambda result: result.winner == "0"),
}


def draws(n_runs):
    heading("Claim", "1,999 draws", "Default", "Drew more", "Borderline", "Mean draws")
    for name, (make, ask, passes) in CASES.items():
        rng, found = np.random.default_rng(0), []
        for seed in range(n_runs):
            result = ask(table := make(rng), rng=seed)
            drew_more = result.n_draws > 1999
            fixed = ask(table, n_draws=1999, rng=seed) if drew_more else result
            found.append(
                (passes(fixed), passes(result), drew_more, "borderline" in result.verdict, result.n_draws)
            )
        *shares, mean = np.mean(found, axis=0)
        row(name, *(f"{share:.1%}" for share in shares), f"{mean:,.0f}")


def withheld(n_runs):
    heading("20 strategies", "False survivor", "Withheld", "Withheld, 5 real")
    for name, kind, n, block in (
        ("normal, T = 500", "normal", 500, None),
        ("AR(1) at 0.6, T = 120", "AR(1) at 0.6", 120, None),
        ("AR(1) at 0.75, T = 120", markets.autoregressive(0.75), 120, None),
        ("10% of variance AR(1) at 0.98, T = 500", markets.faint_drift(0.1, 0.98), 500, None),
        ("30% of variance AR(1) at 0.98, T = 250", markets.faint_drift(0.3, 0.98), 250, None),
        ("normal, T = 500, `block=1`", "normal", 500, 1),
        ("AR(1) at 0.3, T = 500, `block=1`", "AR(1) at 0.3", 500, 1),
        ("AR(1) at 0.6, T = 500, `block=5`", "AR(1) at 0.6", 500, 5),
    ):
        noise, real = (
            list(filter(None, markets.audits(kind, n_runs, n=n, width=20, sharpe=sharpe, block=block)))
            for sharpe in (0.0, (np.arange(20) < 5) * 3 / n**0.5)
        )
        counts = [sum(bool(result.survivors) for result in noise)]
        counts += [sum(result.withheld for result in results) for results in (noise, real)]
        row(name, *(f"{count / n_runs:.1%}" for count in counts))


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)
    for part in [table for table in (draws, withheld) if table.__name__ in sys.argv] or (draws, withheld):
        part(runs)
