"""False winners and power of `leaderboard` on tables with seeds, panels, unnamed clusters and folds.

    python benchmarks/sources_of_noise.py [RUNS] [WORD ...]

Equal models take RUNS default calls (2,000 by default), and power a quarter as many. Words choose the tables.

A spread is a standard deviation between seeds or topics. No verdict is counted among the equal models, and
power is how often the true leader won. tests/helpers/noise_sources.py defines the tables.
"""

import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from noise_sources import TABLES


def boards(draw, lead, n_runs):
    """A table has the same noise whatever its labels, so what a harmless one costs shows in few runs."""
    for seed in range(n_runs):
        table, options = draw(np.random.default_rng([seed, bool(lead)]), lead)
        yield rd.leaderboard(table, rng=seed, **options)


def cells(draw, lead, n_runs):
    equal = [(board.winner is not None, board.withheld) for board in boards(draw, 0, n_runs)]
    found = [board.winner in ("a", "0") for board in boards(draw, lead, n_runs // 4)]
    false, withheld = np.mean(equal, axis=0)
    return f"{false:.1%}", f"{withheld:.1%}", f"{lead:g}", f"{np.mean(found):.0%}"


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 2000)
    words = [word for word in sys.argv[1:] if not word.isdigit()] or [""]
    chosen = {name: each for name, each in TABLES.items() if any(word in name for word in words)}
    heading("Table", "False winners", "No verdict", "Lead", "Power")
    found = Parallel(-1, return_as="generator")(delayed(cells)(*each, runs) for each in chosen.values())
    for name in chosen:
        row(name, *next(found))
