"""How often `gate` fails an equal model, catches a drop on one slice, and signs off a model that it should not.

    python benchmarks/gates.py [RUNS] [WORD ...]

Equal models take RUNS default calls (1,000 by default), and the other columns half as many. Words choose the
tables, which tests/helpers/releases.py defines. A verdict that is withheld counts as a failure.

A false pass is one with the margin set to the true drop, where that is in the score's own units. The last
column gives the slice the drop that equal models had as their median `detectable`. It should be near 80%.
"""

import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from markdown_tables import heading, row

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from releases import TABLES, grades, risks


def gates(draw, drop, n_runs, **more):
    for seed in range(n_runs):
        table, options = draw(np.random.default_rng([seed, bool(drop)]), drop)
        yield rd.gate(table, baseline="old", slices="topic", **options, **more)


def passing(draw, drop, n_runs, **more):
    return np.mean([result.passed for result in gates(draw, drop, n_runs, **more)])


def cells(draw, drop, n_runs):
    equal = [(one.passed, one.detectable.get("0", one.detectable.iloc[0])) for one in gates(draw, 0, n_runs)]
    passed, detectables = np.array(equal).T
    passed, detectable = passed.mean(), np.median(detectables)
    found = [f"{1 - passed:.1%}", f"{drop:g}", f"{1 - passing(draw, drop, n_runs // 2):.0%}"]
    if draw in (grades, risks):
        return *found, "", ""
    false_passes = passing(draw, drop, n_runs // 2, margin=drop)
    return *found, f"{false_passes:.1%}", f"{1 - passing(draw, detectable, n_runs // 2):.0%}"


if __name__ == "__main__":
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)
    words = [word for word in sys.argv[1:] if not word.isdigit()] or [""]
    chosen = {name: each for name, each in TABLES.items() if any(word in name for word in words)}
    heading("Table", "Equal models fail", "Drop", "Caught", "False passes", "Caught at `detectable`")
    found = Parallel(-1, return_as="generator")(delayed(cells)(*each, runs) for each in chosen.values())
    for name in chosen:
        row(name, *next(found))
