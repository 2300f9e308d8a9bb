"""The fast path against plain refits, draw by draw, on awkward tables and every setting.

    python benchmarks/fast_paths.py [cases [first seed]]

It lists each case that is beyond its tolerance, and then exits with 1.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import sklearn
from markdown_tables import heading, row

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from fast_path_cases import LEARNERS, TABLES, both_routes, case, gaps

from rademacher._pipelines.fast import tolerances

CASES, DRAWS = 512, 24
NAMES = {
    tolerances.EXACT: "Closed form",
    tolerances.SINGLE_PRECISION: "Closed form, float32",
    tolerances.ITERATIVE: "Iterative",
    None: "Refitted, or refused by scikit-learn",
}


def sweep(n_cases=CASES, first=0):
    """Each learner meets each table in turn. The seed picks the steps, settings, labels, folds and score."""
    pairs = [(learner, table) for table in TABLES for learner in LEARNERS]
    counts, sizes, equal, beyond = Counter(), defaultdict(list), defaultdict(list), Counter()
    for seed in range(first, first + n_cases):
        tried = case(seed, *pairs[seed % len(pairs)])
        fast, plain, tolerance = both_routes(tried, DRAWS) or (None, None, None)
        counts[tolerance] += 1
        if tolerance:
            apart = gaps(fast, plain)
            sizes[tolerance].append(size := np.sqrt(np.mean(apart**2)))
            equal[tolerance].append(np.mean(apart <= tolerances.EXACT.score))
            if size > tolerance.score:
                beyond[tolerance] += 1
                print(
                    f"Seed {seed}, {tried.table}: {size:.2g} for",
                    " ".join(str(tried.model).split()),
                    flush=True,
                )
    print(f"\nscikit-learn {sklearn.__version__}")
    heading("Route", "Cases", "Equal draws", "Median gap", "Largest gap", "Beyond the tolerance")
    for tolerance, name in NAMES.items():
        cells = [""] * 4
        if own := sizes[tolerance]:
            figures = f"{np.median(own):.1g}", f"{max(own):.2g}"
            cells = [f"{np.mean(equal[tolerance]):.1%}", *figures, str(beyond[tolerance])]
        row(name, f"{counts[tolerance]:,}", *cells)
    return beyond.total()


if __name__ == "__main__":
    sys.exit(bool(sweep(*map(int, sys.argv[1:]))))
