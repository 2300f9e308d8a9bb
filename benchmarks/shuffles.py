"""shuffle_test against scikit-learn's permutation_test_score: breast cancer, 5 fixed folds, one thread.

Both sides take their best of several turns, in processor time.
"""

import math
import time

from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import KFold, permutation_test_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import rademacher as rd

X, y = load_breast_cancer(return_X_y=True)
FOLDS = KFold(5, shuffle=True, random_state=0)


def compare(learner, n_draws, target, turns):
    model = make_pipeline(StandardScaler(), learner)
    jobs = (
        lambda: rd.shuffle_test(model, X, y, cv=FOLDS, n_draws=n_draws, rng=0).noise_mean,
        lambda: permutation_test_score(model, X, y, cv=FOLDS, n_permutations=n_draws)[1].mean(),
    )
    rd.shuffle_test(model, X, y, cv=FOLDS, n_draws=1)
    seconds, means = [math.inf] * 2, [0.0] * 2
    for _ in range(turns):
        for side, job in enumerate(jobs):
            start = time.process_time()
            means[side] = job()
            seconds[side] = min(seconds[side], time.process_time() - start)
    ratio = seconds[1] / seconds[0]
    print(
        f"| {type(learner).__name__} | {n_draws} | {seconds[0]:.3f} s | {seconds[1]:.2f} s | {ratio:.2f}× | "
        f"{target}× {'met' if ratio >= target else 'MISSED'} | {means[0]:.3f} | {means[1]:.3f} |",
        flush=True,
    )


if __name__ == "__main__":
    print("| Learner | Draws | Ours | Peer | Ratio | Target | Our noise mean | Peer's |\n" + "|---" * 8 + "|")
    with threadpool_limits(1):
        compare(RidgeClassifier(), 500, 100, turns=2)
        compare(KNeighborsClassifier(), 500, 30, turns=2)
        compare(GaussianNB(), 50, 1, turns=5)
        compare(LogisticRegression(), 30, 1, turns=5)
        compare(DecisionTreeClassifier(max_depth=3, random_state=0), 30, 1, turns=5)
        compare(SVC(), 15, 1, turns=5)
        compare(RandomForestClassifier(10, random_state=0), 8, 1, turns=5)
