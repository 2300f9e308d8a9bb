"""Coverage, false winners and power of Gini, KS, calibration, Matthews correlation and pinball loss.

    python benchmarks/scores.py [RUNS] [SCORE ...]

Each row is a pair of simulated models with one true score, run through `leaderboard` at δ = 0.05. "Covered" is
how often both models' limits held, "Gap" how often those of their gap did, and "False" how often one was named
the winner. "Found" is how often the better one won, once one of them was made worse. The pairs are in
tests/helpers/validators_scores.py.
"""

import sys
from pathlib import Path

from markdown_tables import heading, row

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "helpers"))

from contests import outcomes
from validators_scores import PAIRS, contest

DRAWS = 119
# The rows, the share of them that are positive, and the size of a group.
SAMPLES = (200, 0.05, 1), (200, 0.5, 1), (5000, 0.02, 1), (1000, 0.2, 10)


def cells(scoring, pair, sample, n_runs, seed):
    n, *design = sample
    equal, unequal = (
        outcomes(contest(scoring, pair, *design, is_equal=is_equal), n, count, seed=seed, n_draws=DRAWS)
        for is_equal, count in ((True, n_runs), (False, n_runs // 4))
    )
    found = (unequal["beaten"] > 0) & unequal["tied"]
    shares = equal["scores"], equal["gaps"], equal["false winner"], found, unequal["scores"], unequal["gaps"]
    return [f"{each.mean():.1%}" for each in shares]


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)
    measures = "Covered", "Gap", "False", "Found", "Covered, unequal", "Gap, unequal"
    heading("Score", "Models", "Rows", "Positive", "Group", *measures)
    for scoring in [word for word in sys.argv[1:] if not word.isdigit()] or PAIRS:
        for at, pair in enumerate(PAIRS[scoring]):
            for sample in SAMPLES:
                row(scoring, pair, *map(str, sample), *cells(scoring, pair, sample, runs, [at, sample[0]]))
