"""The audit's blocks against Politis and White's, and how steady its count of survivors is on a dated file.

python benchmarks/audit_blocks.py [FILE]

Their rule aims at the best estimate of a variance, and its blocks are too short for a test among many. What a
block misses is added back only for ours. A verdict that is withheld for its block counts as false.
"""

import sys
from pathlib import Path

import numpy as np
from arch.bootstrap import optimal_block_length
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from markets import RETURNS, autoregressive

N_RUNS, N_PERIODS, WIDTH, STEP = 150, 1000, 50, 5
KINDS = ("normal", "AR(1) at 0.3", "AR(1) at 0.6", "20-day overlapping sums", "2% of variance AR(1) at 0.95")


def against_politis_and_white():
    """Their length is the median strategy's, for circular blocks, and is given to the same test."""
    heading("Returns", "Our block", "Politis and White's", "False with ours", "False with theirs")
    rng = np.random.default_rng(0)
    for kind in KINDS:
        found = []
        for _ in range(N_RUNS):
            returns = RETURNS[kind](rng, N_PERIODS, WIDTH)
            theirs = int(
                np.clip(optimal_block_length(returns)["circular"].median().round(), 1, N_PERIODS // 10)
            )
            ours, with_theirs = (
                rd.audit(returns, block=block, n_draws=379, rng=rng) for block in (None, theirs)
            )
            # A verdict is withheld only if it would have named a survivor.
            is_false = (bool(result.survivors) or result.withheld for result in (ours, with_theirs))
            found.append((ours.table["block"].median(), theirs, *is_false))
        means = np.mean(found, axis=0)
        row(kind, *(f"{block:.0f}" for block in means[:2]), *(f"{share:.1%}" for share in means[2:]))


def steadiness(path):
    returns = rd.read_table(path)
    years = returns.index.year

    def count(table):
        return str(len(rd.audit(table, rng=0).survivors))

    for end, cuts, is_kept in (
        ("From", [years[0], years[0] + STEP, *range(1950, 1995, STEP)], np.greater_equal),
        ("To", range(years[-1], 1990, -STEP), np.less_equal),
    ):
        heading(end, *map(str, cuts))
        row("Survivors", *(count(returns[is_kept(years, year)]) for year in cuts))
    rng, correlations = np.random.default_rng(0), (0, 0.5, 0.9)
    heading("With a column of noise", *(f"AR(1) at {phi}" for phi in correlations))
    added = (autoregressive(phi)(rng, len(returns), 1) for phi in correlations)
    row("Survivors", *(count(returns.assign(noise=column)) for column in added))


if __name__ == "__main__":
    steadiness(sys.argv[1]) if sys.argv[1:] else against_politis_and_white()
