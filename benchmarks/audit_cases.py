"""How `audit` treats a fading edge, an erratic strategy, faint drift and a difference of Sharpe ratios.

python benchmarks/audit_cases.py [fading] [erratic] [drift] [difference] [RUNS]

fading: one of 100 strategies has some annual Sharpe ratios in turn, in equal parts of 600 months.
erratic: a short put earns 0.5% ± 0.1% a period, and crashes just enough to break even.
difference: 20 strategies have a correlation of 0.8 with an index, and its Sharpe ratio of 0.15 a period.
"""

import sys
from pathlib import Path

import numpy as np
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import markets
from markets import audits


def share(results, happened=lambda result: result.survivors):
    return f"{np.mean([bool(result and happened(result)) for result in results]):.1%}"


def fading(n_runs):
    heading("Sharpe ratios in turn", "Survives", "In `faded`", "Its recent figure")
    for spells in ((1,), (4, 1), (4, 1, 1, 1), (1, 4, 1), (8, 1), (0.5,), (2, 0.5), (4, 0.5)):
        results = list(audits(markets.in_spells(*spells), n_runs // 2, n=600, width=100, periods_per_year=12))
        recent = [one.faded["0"] for one in results if "0" in one.faded]
        shares = share(results, lambda one: "0" in one.survivors), f"{len(recent) / len(results):.1%}"
        row(", ".join(map(str, spells)), *shares, f"{np.median(recent):.2f}" if recent else "")


def hidden_crashes(count):
    """The first `count` look like the rest until they crash, which takes back all that they earn."""

    def kind(rng, n, width):
        returns = markets.normal(rng, n, width)
        returns[:, :count] += 45 * (1 / 600 - (rng.random((n, count)) < 1 / 600))
        return returns

    return kind


def erratic(n_runs):
    counts = 1, 2, 3, 10, 25
    heading("Short puts among 30, T = 120", *map(str, counts))
    for gap in (90, 600):
        kinds = (markets.short_puts(count, 1 / gap) for count in counts)
        row(f"One crash in {gap} periods", *(share(audits(kind, n_runs, n=120, width=30)) for kind in kinds))
    heading("Crashes of 45 deviations among 50, T = 600", "5", "25")
    kinds = (hidden_crashes(count) for count in (5, 25))
    row("One crash in 600 periods", *(share(audits(kind, n_runs, n=600)) for kind in kinds))
    heading("Added to 50, T = 600", "Survivors kept")
    for count, mean, deviation in ((1, 0.005, 0.001), (3, 0.005, 0.001), (1, 0.005, 0.005), (1, 0, 0.001)):
        rng, found = np.random.default_rng(0), []
        for seed in range(n_runs // 8):
            returns = 0.03 * (markets.normal(rng, 600, 50) + (np.arange(50) < 10) * 4 / 600**0.5)
            added = [markets.crashed_once(rng, 600, mean, deviation) for _ in range(count)]
            both = (
                rd.audit(each, n_draws=379, rng=seed) for each in (returns, np.column_stack([returns, *added]))
            )
            found.append([sum(int(name) < 10 for name in result.survivors) for result in both])
        before, after = np.sum(found, axis=0)
        row(f"{count} of {mean:.1%} ± {deviation:.1%}", f"{after / before:.0%}")


def drift(n_runs):
    lengths = 120, 250, 500
    heading("50 strategies", *(f"T = {n}" for n in lengths))
    for kind in ("2% of variance AR(1) at 0.95", "1% of variance AR(1) at 0.98"):
        row(f"False survivor, {kind}", *(share(audits(kind, n_runs, n=n)) for n in lengths))
    for t in (3, 4.5):
        found = (audits("normal", n_runs // 2, n=n, sharpe=(np.arange(50) < 5) * t / n**0.5) for n in lengths)
        counts = ([sum(int(name) < 5 for name in one.survivors) for one in results] for results in found)
        row(f"Found, five with a true t of {t}", *(f"{np.mean(each) / 5:.0%}" for each in counts))


def difference(n_runs):
    lengths, options = (1000, 120), {"benchmark": "0", "metric": "sharpe_difference", "width": 21}
    heading("Returns", *(f"{what}, T = {n:,}" for n in lengths for what in ("False", "Found")))
    for name in ("Student t3", "negative lognormal", "normal", "AR(1) at 0.3", "stochastic volatility"):
        kind, cells = markets.like_an_index(markets.RETURNS[name], 0.15), []
        for n in lengths:
            cells.append(share(audits(kind, n_runs, n=n, **options)))
            better = audits(kind, n_runs // 4, n=n, sharpe=np.eye(21)[3] * 2.5 / n**0.5, **options)
            cells.append(share(better, lambda one: "3" in one.survivors))
        row(name, *cells)


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 400)
    parts = fading, erratic, drift, difference
    for part in [table for table in parts if table.__name__ in sys.argv] or parts:
        part(runs)
