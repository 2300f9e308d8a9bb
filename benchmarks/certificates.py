"""How tight the certificates are, and what those from training rows alone cost.

Run with `python benchmarks/certificates.py`. certificate_coverage.py counts their failures.
"""

import time

import numpy as np
from markdown_tables import heading, row
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import rademacher as rd
from rademacher._pipelines.rows import checked_rows
from rademacher._questions.assess.certificates.in_sample import certify
from rademacher._questions.assess.certificates.limits import Issuer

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


def documents(rng, n, n_words=50_000, length=60):
    """Word counts by Zipf's law, tilted one way for each class, as TF-IDF."""
    y, usual = rng.random(n) < 0.3, 1 / np.arange(1, n_words + 1)
    first, second = (
        rng.choice(n_words, (n, length), p=p / p.sum()) for p in (usual, usual * rng.lognormal(size=n_words))
    )
    places = np.arange(n).repeat(length), np.where(y[:, None], first, second).ravel()
    return TfidfTransformer().fit_transform(sparse.csr_matrix((np.ones(n * length), places), (n, n_words))), y


def up(limit):
    return "" if limit is None else f"{np.ceil(1000 * limit.value) / 1000:.3f}"


def by(limit):
    return limit.method.replace("B3", "Rademacher")


def tightness():
    digits, names = load_digits(return_X_y=True)
    data = {"Breast cancer": load_breast_cancer(return_X_y=True), "Digits": (digits, names >= 5)}
    others = {"Forest": RandomForestClassifier(random_state=0), "Boosting": HistGradientBoostingClassifier()}
    for title, whole in data.items():
        X, X_test, y, y_test = train_test_split(*whole, test_size=0.2, random_state=0)
        print(f"\n{title}: {len(X):,} training rows and {len(X_test):,} others")
        heading(
            "Model", "Training error", "Held-out error", "Rademacher", "Alone", "By", "Unlabelled", "Held out"
        )
        for name, model in (MODELS | others).items():
            alone, transferred, tested = (
                rd.assess(model, X, y, n_draws=1, cv=2, rng=0, **rows_given)
                for rows_given in ({}, {"unlabelled": X_test}, {"test": (X_test, y_test)})
            )
            method = by(alone.certificate) if alone.certificate else ""
            limits = [up(alone.rademacher_bound), up(alone.certificate), method]
            limits += [up(transferred.certificate), up(tested.certificate)]
            row(name, f"{alone.train_error:.3f}", f"{tested.test_error:.3f}", *limits)


def cost(n=20_000):
    rng = np.random.default_rng(0)
    clouds, y = two_clouds(rng, n)
    wide = np.hstack([clouds, rng.normal(size=(n, 990))])
    jobs = [(name, model, clouds, y) for name, model in MODELS.items()]
    jobs += [
        ("Logistic, 1,000 features", MODELS["Logistic, scaled"], wide, y),
        ("Logistic, 1,000 features, unscaled", LogisticRegression(), wide, y),
        ("Tree, depth 4, 1,000 features", MODELS["Tree, depth 4"], wide, y),
        ("Logistic, 50,000 words", LogisticRegression(), *documents(rng, n)),
        ("Logistic, three classes", MODELS["Logistic, scaled"], clouds, y + (clouds[:, 0] > 2)),
    ]
    print(f"\n{n:,} rows")
    heading(
        "Model", "Training error", "Rademacher", "Certificate", "By", "Fit, seconds", "Certificate, seconds"
    )
    for name, model, X, labels in jobs:
        start = time.process_time()
        fitted = clone(model).fit(X, labels)
        fit_seconds, seconds = time.process_time() - start, []
        for _ in range(2):  # the first may compile a kernel
            start = time.process_time()
            limits = certify(fitted, checked_rows(X, labels, classify=True), Issuer(0.05, 0, ""))
            seconds.append(time.process_time() - start)
        found = [up(limits.rademacher), up(limits.least), by(limits.least)]
        row(name, f"{1 - fitted.score(X, labels):.3f}", *found, f"{fit_seconds:.2f}", f"{min(seconds):.2f}")


if __name__ == "__main__":
    import warnings

    warnings.filterwarnings("ignore", module="sklearn")  # fits that stop early are certified all the same
    with threadpool_limits(1):
        tightness()
        cost()
