"""The fast path against plain refits, draw by draw, on awkward tables and every setting.

    python benchmarks/fast_paths.py [batches | stand-ins] [cases [first seed]]
    python benchmarks/fast_paths.py speed [words in a row's name]

The first lists each case that is beyond its tolerance, and then exits with 1. The second times a draw with a
stand-in beside one of permutation_test_score, on one thread, by CPU time. A whole call also pays one to three
of the peer's draws, for the real labels and the check. Many classes slow a tree, as each has its own count. So
does a fractional target beside tied features, since scikit-learn's sorts must then be repeated step by step.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import sklearn
from markdown_tables import heading, row
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_wine
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import KFold, permutation_test_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
import stand_in_cases
from fast_path_cases import LEARNERS, TABLES, both_routes, case, gaps

import rademacher as rd
from rademacher._pipelines.fast import tolerances

CASES, DRAWS = 512, 24
STAND_IN_CASES, SECONDS = 1800, 1.5
NAMES = {
    tolerances.EXACT: "Closed form",
    tolerances.SINGLE_PRECISION: "Closed form, float32",
    tolerances.ITERATIVE: "Iterative",
    None: "Refitted, or refused by scikit-learn",
}


def batches(n_cases=CASES, first=0):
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


def stand_ins(n_cases=STAND_IN_CASES, first=0):
    """One fit a case, with no check before it."""
    pairs = [(kind, table) for table in stand_in_cases.TABLES for kind in (*stand_in_cases.KINDS, SVC)]
    found = defaultdict(Counter)
    for seed in range(first, first + n_cases):
        kind, table = pairs[seed % len(pairs)]
        agrees = stand_in_cases.agreement(*stand_in_cases.case(seed, kind, table))
        found[kind][agrees] += 1
        if agrees is False and kind is not SVC:
            print(f"Seed {seed}, {table}: {kind.__name__}", flush=True)
    print(f"\nscikit-learn {sklearn.__version__}")
    heading("Learner", "The same fit", "Another", "Left to scikit-learn")
    for kind, counts in found.items():
        row(f"`{kind.__name__}`", *(f"{counts[outcome]:,}" for outcome in (True, False, None)))
    return sum(counts[False] for kind, counts in found.items() if kind is not SVC)


def timed_cases():
    rng = np.random.default_rng(0)
    cancer, diabetes, digits, wine = (
        load(return_X_y=True) for load in (load_breast_cancer, load_diabetes, load_digits, load_wine)
    )
    normal, forest = rng.normal(size=(2000, 20)), RandomForestClassifier()
    scaled_svc = make_pipeline(StandardScaler(), SVC())
    yield "Forest, two classes", "Breast cancer", forest, *cancer, None
    yield "Forest, two classes", "2,000 × 20", forest, normal, np.arange(2000) % 2, None
    yield "Forest, 3 classes", "Wine", forest, *wine, None
    yield "Forest, 4 classes", "2,000 × 20", forest, normal, np.arange(2000) % 4, None
    yield "Forest, 10 classes", "Digits", forest, *digits, None
    yield "Forest, numbers", "Diabetes", RandomForestRegressor(), *diabetes, None
    yield "Forest, numbers", "2,000 × 20", RandomForestRegressor(), normal, rng.normal(size=2000), None
    yield (
        "Forest, numbers",
        "Diabetes, log target",
        RandomForestRegressor(),
        diabetes[0],
        np.log(diabetes[1]),
        None,
    )
    yield "One tree", "Breast cancer", DecisionTreeClassifier(), *cancer, None
    yield "One tree", "2,000 × 20", DecisionTreeClassifier(), normal, np.arange(2000) % 2, None
    yield (
        "One tree, scaled",
        "Breast cancer",
        make_pipeline(StandardScaler(), DecisionTreeClassifier()),
        *cancer,
        None,
    )
    yield "SVC", "Breast cancer", SVC(), *cancer, None
    yield "SVC, scaled", "Breast cancer", scaled_svc, *cancer, None
    yield "SVC, scaled, `KFold`", "Breast cancer", scaled_svc, *cancer, KFold()
    yield "SVC, scaled", "2,000 × 20", scaled_svc, normal, np.arange(2000) % 2, None


def peers_draw(model, X, y, cv):
    """The labels come shuffled, so the peer's fit to them is one more draw."""
    start, n_draws = time.process_time(), 0
    while time.process_time() - start < SECONDS:
        permutation_test_score(model, X, y, cv=cv, n_permutations=1, random_state=n_draws)
        n_draws += 2
    return (time.process_time() - start) / n_draws


def our_draw(model, X, y, cv, n_draws):
    """From the first report of progress to the last, which leaves out the real fits and the check."""
    reports = []

    def note(n_done, total):
        reports.append((n_done, time.process_time()))

    rd.shuffle_test(model, X, y, cv=cv, n_draws=n_draws, independent=True, progress=note, rng=0)
    n_done, seconds = np.subtract(reports[-1], reports[0])
    return seconds / n_done


def speed(*words):
    heading("Model", "Table", "Ours", "Peer", "Faster by")
    for name, table, model, X, y, cv in timed_cases():
        if all(word in f"{name} {table}" for word in words):
            y = np.random.default_rng(0).permutation(y)
            theirs = peers_draw(model, X, y, cv)
            ours = our_draw(model, X, y, cv, 4 + int(5 * SECONDS / theirs))
            row(name, table, f"{1000 * ours:,.1f} ms", f"{1000 * theirs:,.0f} ms", f"{theirs / ours:.1f}×")


if __name__ == "__main__":
    part, *rest = sys.argv[1:] or ["batches"]
    with threadpool_limits(1):
        sys.exit(
            speed(*rest)
            if part == "speed"
            else bool({"batches": batches, "stand-ins": stand_ins}[part](*map(int, rest)))
        )
