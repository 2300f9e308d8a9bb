"""shuffle_test against scikit-learn's permutation_test_score: default folds, one thread, CPU time.

    python benchmarks/shuffles.py [defaults | forest | speed | agreement]

The peer's time grows in step with its draws, so it is timed on a few seconds' worth and scaled up to 999. Our
times include the check against refits. Neighbouring rows of the breast cancer data have related labels, so a
call on them also takes 59 draws of a second noise.
"""

import sys
import time
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from markdown_tables import heading, row
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score, permutation_test_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier
from threadpoolctl import threadpool_limits

import rademacher as rd
from rademacher._pipelines.presets import preset

DRAWS, PEER_SECONDS, PENALTIES = 999, 0.5, [0.01, 0.1, 1, 10, 100]
rng = np.random.default_rng(0)
CANCER, DIABETES = load_breast_cancer(return_X_y=True), load_diabetes(return_X_y=True)
GENES = rng.normal(size=(100, 5000)), np.arange(100) % 2
GAINS = "Draws", "Ours", "Peer", "Sooner by", "From fewer fits", "From cheaper fits"


class Plain(Pipeline):
    """A subclass gets no fast path."""


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


def with_text_and_gaps(X, y):
    table = pd.DataFrame(np.where(rng.random(X.shape) < 0.03, np.nan, X)[:, :10]).add_prefix("x")
    words = {name: rng.choice(list(levels), len(y)) for name, levels in (("site", "abcdef"), ("sex", "fm"))}
    return table.assign(**words), y


def cases():
    yield "Ridge", scaled(RidgeClassifier()), CANCER
    yield "Ridge, of numbers", scaled(Ridge()), DIABETES
    yield "Linear regression", scaled(LinearRegression()), DIABETES
    yield "LDA", scaled(LinearDiscriminantAnalysis()), CANCER
    yield "Gaussian naive Bayes", scaled(GaussianNB()), CANCER
    yield "Nearest neighbours", scaled(KNeighborsClassifier()), CANCER
    yield "Logistic regression", scaled(LogisticRegression()), CANCER
    yield "`SelectKBest`, ridge", scaled(SelectKBest(), RidgeClassifier()), GENES
    yield "`SelectKBest`, logistic", scaled(SelectKBest(), LogisticRegression()), GENES
    yield (
        "Grid of ridge",
        GridSearchCV(scaled(RidgeClassifier()), {"ridgeclassifier__alpha": PENALTIES}),
        CANCER,
    )
    logistic = scaled(LogisticRegression(max_iter=1000))
    yield "Grid of logistic", GridSearchCV(logistic, {"logisticregression__C": PENALTIES}), CANCER
    for name, data in (("ridge", CANCER), ("logistic", CANCER), ("knn", CANCER), ("linear", DIABETES)):
        table, y = with_text_and_gaps(*data)
        yield f"Preset `{name}`", preset(name, table, classify=data is CANCER), (table, y)


def seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def times(model, X, y, scoring=None, n_draws=DRAWS):
    peer = partial(permutation_test_score, model, X, y, scoring=scoring)
    ours = partial(rd.shuffle_test, model, X, y, scoring=scoring, n_draws=n_draws, rng=0)
    count = max(1, int(2 * PEER_SECONDS / seconds(partial(peer, n_permutations=1))))
    turns = []
    while not turns or (len(turns) < 3 and turns[0][0] < 2):  # a short job is timed three times
        turns.append(
            (seconds(ours), seconds(partial(peer, n_permutations=count)) / (count + 1) * (n_draws + 1))
        )
    return np.min(turns, axis=0)


def speed():
    heading("Pipeline", "Ours", "Peer", "Faster by", "With ROC AUC and repeated rows")
    for name, model, (X, y) in cases():
        ours, theirs = times(model, X, y)
        rows = np.r_[: len(y) - len(y) // 10, : len(y) // 10]
        again = X.iloc[rows] if hasattr(X, "iloc") else X[rows]
        slow, peer = times(model, again, y[rows], "roc_auc" if y.max() == 1 else None)
        row(name, f"{ours:.2f} s", f"{theirs:.0f} s", f"{theirs / ours:.0f}×", f"{peer / slow:.0f}×")
    ours, theirs = times(scaled(ExtraTreeClassifier()), *CANCER, n_draws=99)
    row(
        "Any other, such as `ExtraTreeClassifier` (99 draws)",
        f"{ours:.2f} s",
        f"{theirs:.0f} s",
        f"{theirs / ours:.1f}×",
        "",
    )


def against_999_draws(model, n_timed, calls):
    """Default calls, once compiled. Each gain is that from fewer fits times that from cheaper ones."""
    rd.shuffle_test(model, *CANCER, n_draws=1, independent=True)
    peer = seconds(partial(permutation_test_score, model, *CANCER, n_permutations=n_timed))
    # Shuffled labels take another time to fit, so the real labels' fits are taken out before scaling up.
    real = seconds(partial(cross_val_score, model, *CANCER))
    peer, taken = real + (peer - real) / n_timed * DRAWS, []
    call = partial(rd.shuffle_test, model, *CANCER, rng=0, progress=lambda done, _: taken.append(done))
    for name, options in calls.items():
        taken.clear()
        ours = seconds(partial(call, **options))
        timings = f"{ours:.2f} s", f"{peer:.0f} s", f"{peer / ours:.0f}×"
        if "method" in options:
            row(name, "", *timings, "", "")
            continue
        # The count starts again for a second noise.
        n_draws = sum(done for done, later in pairwise([*taken, 0]) if later < done)
        fewer = (DRAWS + 1) / (n_draws + 1)
        row(name, str(n_draws), *timings, f"{fewer:.1f}×", f"{peer / ours / fewer:.1f}×")


def defaults():
    heading("Call", *GAINS)
    models = {name: model for name, model, _ in cases()}
    for name, n_timed in (("Ridge", 50), ("Logistic regression", 30), ("Grid of logistic", 3)):
        against_999_draws(models[name], n_timed, {name: {}})


def forest():
    heading("Call", *GAINS)
    calls = {
        "Random forest": {},
        "The same, `independent=True`": {"independent": True},
        'The same, `method="forward"`': {"method": "forward"},
    }
    against_999_draws(RandomForestClassifier(random_state=0), 5, calls)


def agreement():
    heading("Pipeline", "Score", "Draws", "Equal to a refit's", "Largest gap", "RMS gap ÷ SD of the draws")
    for name, model, (X, y) in cases():
        for scoring in ("accuracy", "roc_auc") if y.max() == 1 else ("r2",):
            n_draws = 12 if "Grid" in name else 60
            run = partial(rd.shuffle_test, X=X, y=y, scoring=scoring, n_draws=n_draws, rng=0)
            refits = run(Plain([("all", model)])).draws
            gaps = abs(run(model).draws - refits)
            share = np.sqrt(np.mean(gaps**2)) / refits.std()
            row(name, scoring, str(n_draws), f"{(gaps < 1e-9).mean():.0%}", f"{gaps.max():.4f}", f"{share:.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        rd.shuffle_test(Ridge(), *DIABETES, n_draws=1)
        for table in (defaults, forest, speed, agreement):
            if table.__name__ in (sys.argv[1:] or [table.__name__]):
                table()
