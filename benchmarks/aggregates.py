"""False winners and power of mean ranks and interquartile means, and the promises of `pairs` and `detectable`.

    python benchmarks/aggregates.py [runs] [words in a table's name ...]

The tables are simulated, in tests/helpers/data_sets.py. Power comes from a fifth as many runs. The second table
lifts one of some equal models by the median `detectable`, and should find it the winner about 80% of the time.
"""

import sys

import numpy as np
from data_sets import TABLES, runs
from markdown_tables import heading, row
from scipy.special import ndtri

import rademacher as rd


def right_or_wrong(n, k):
    return lambda rng, gap: (rng.random((n, k)) < 0.7 + gap * (np.arange(k) == 0), {})


def normal(n, k):
    return lambda rng, gap: (rng.normal(size=(n, k)) + gap * (np.arange(k) == 0), {})


def ranked(n, k):
    """A gap of k/2 in mean rank is a win on every data set."""
    return lambda rng, gap: (normal(n, k)(rng, 2**0.5 * ndtri(0.5 + gap / k))[0], {"aggregate": "rank"})


# Each draws a table in which the first model's true score leads by a given gap.
GAPS = {
    "Pairs: 200 items, right or wrong, 2 models": right_or_wrong(200, 2),
    "Pairs: 500 items, right or wrong, 5 models": right_or_wrong(500, 5),
    "Pairs: 50 items, 8 models": normal(50, 8),
    "Pairs: ranks of 2 models on 15 data sets": ranked(15, 2),
    "Pairs: ranks of 5 models on 30 data sets": ranked(30, 5),
    "Pairs: IQM of 26 tasks by 5 seeds": runs,
}


def boards(draw, lead, n_runs):
    for seed in range(n_runs):
        table, options = draw(np.random.default_rng([seed, bool(lead)]), lead)
        yield rd.leaderboard(table, n_draws=255, rng=seed, **options)


def power(draw, lead, n_runs):
    return f"{np.mean([board.winner in ('a', '0') for board in boards(draw, lead, n_runs // 5)]):.0%}"


def of_winners(draw, lead, n_runs):
    equal = [(board.winner is not None, board.withheld) for board in boards(draw, 0, n_runs)]
    false, withheld = np.mean(equal, axis=0)
    return f"{false:.1%}", f"{withheld:.1%}", f"{lead:g}", power(draw, lead, n_runs)


def of_pairs(draw, n_runs):
    equal = [
        (board.pairs["p_value"].min() <= board.delta, board.detectable) for board in boards(draw, 0, n_runs)
    ]
    are_false, gaps = np.transpose(equal)
    return f"{are_false.mean():.1%}", f"{np.median(gaps):.3g}", power(draw, np.median(gaps), n_runs)


if __name__ == "__main__":
    n_runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)
    words = [word for word in sys.argv[1:] if not word.isdigit()] or [""]
    heading("Table", "False winners", "No verdict", "Lead", "Power")
    for name in (name for name in TABLES if any(word in name for word in words)):
        row(name, *of_winners(*TABLES[name], n_runs))
    heading("Table", "Any false pair", "Detectable", "Power at that gap")
    for name in (name for name in GAPS if any(word in name for word in words)):
        row(name, *of_pairs(GAPS[name], n_runs))
