"""Certificates from training rows alone, beside the noise fit and the error on rows held out from them.

Run with `python benchmarks/certificates.py`. `--coverage` instead counts failures on laws with known error.
"""

import sys
import time

import numpy as np
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import rademacher as rd
from rademacher._certificates.in_sample import certify
from rademacher._pipelines.rows import checked_rows

MODELS = {
    "Stump": DecisionTreeClassifier(max_depth=1, random_state=0),
    "Tree, depth 2": DecisionTreeClassifier(max_depth=2, random_state=0),
    "Tree, depth 4": DecisionTreeClassifier(max_depth=4, random_state=0),
    "Logistic, scaled": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "RBF SVM, scaled": make_pipeline(StandardScaler(), SVC(C=0.1)),
    "AdaBoost, 30 stumps": AdaBoostClassifier(n_estimators=30, random_state=0),
    "MLP, 4 units, scaled": make_pipeline(
        StandardScaler(), MLPClassifier((4,), solver="lbfgs", alpha=1, max_iter=100, random_state=0)
    ),
}


def two_clouds(rng, n):
    """Ten normal features. The classes' means differ on three, and the least possible error is 0.031."""
    y = rng.integers(2, size=n)
    return rng.normal(size=(n, 10)) + np.outer(2 * y - 1, [1.5, 1, 0.5, *[0] * 7]), y


def xor(rng, n):
    X = rng.uniform(-1, 1, (n, 2))
    return X, (X[:, 0] * X[:, 1] > 0) ^ (rng.random(n) < 0.2)


def certificate(fitted, X, y, delta=0.05, seed=0):
    return certify(fitted, checked_rows(X, y, classify=True), delta=delta, seed=seed, input_hash="")


def table():
    digits, names = load_digits(return_X_y=True)
    data = {
        "Breast cancer": train_test_split(*load_breast_cancer(return_X_y=True), test_size=0.2, random_state=0),
        "Digits": train_test_split(digits, names >= 5, test_size=0.2, random_state=0),
        "Two clouds": train_test_split(
            *two_clouds(np.random.default_rng(0), 40_000), test_size=0.5, random_state=0
        ),
    }
    for title, (X, X_test, y, y_test) in data.items():
        print(f"\n{title}: {len(X):,} rows to train and {len(X_test):,} held out\n")
        print("| Model | Training | Noise fit | R | Margin | Certificate | Held out | Seconds |")
        print("|---|---|---|---|---|---|---|---|")
        for name, model in MODELS.items():
            noise = rd.complexity(rd.Fitted(model, X), n_draws=10 if len(X) < 5000 else 2, rng=0)
            fitted, start = clone(model).fit(X, y), time.process_time()
            limit = certificate(fitted, X, y)
            seconds, found = time.process_time() - start, "| | | none"
            if isinstance(limit, rd.Bound):
                measured = f"{'' if 'sampling' in limit.terms else '≤ '}{limit.complexity:.3f}"
                margin = f"{limit.margin:.3g}" if limit.margin else ""
                found = f"| {measured} | {margin} | {np.ceil(1000 * limit.value) / 1000:.3f}"
            print(
                f"| {name} | {1 - fitted.score(X, y):.3f} | {noise.value:.3f} {found} | "
                f"{1 - fitted.score(X_test, y_test):.3f} | {seconds:.1f} |",
                flush=True,
            )


def coverage(n_samples=20, n=2000, delta=0.5):
    """The true error is taken from 20,000 fresh rows, which is far finer than any gap found."""
    search = GridSearchCV(
        DecisionTreeClassifier(), {"max_depth": [1, 2, 6, None]}, scoring="neg_brier_score", cv=2
    )
    print(
        "| Law | Model | Failures | Mean true error | Mean certificate | Least gap |\n|---|---|---|---|---|---|"
    )
    for law in (xor, two_clouds):
        rng = np.random.default_rng(0)
        fresh = law(rng, 20_000)
        for name, model in (MODELS | {"Search over depth": search}).items():
            found = []
            for seed in range(n_samples):
                X, y = law(rng, n)
                fitted = clone(model).fit(X, y)
                found.append(
                    (
                        np.mean(fitted.predict(fresh[0]) != fresh[1]),
                        certificate(fitted, X, y, delta, seed).value,
                    )
                )
            errors, limits = np.transpose(found)
            print(
                f"| {law.__name__} | {name} | {(errors > limits).sum()} of {n_samples} | {errors.mean():.3f} | "
                f"{limits.mean():.3f} | {(limits - errors).min():.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    import warnings

    warnings.filterwarnings("ignore", module="sklearn")  # fits that stop early are certified all the same
    with threadpool_limits(1):
        coverage() if "--coverage" in sys.argv else table()
