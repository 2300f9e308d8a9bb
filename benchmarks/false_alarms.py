"""How often shuffle_test calls pure noise significant at δ = 0.05, with each noise on the data it is meant for.

The pipeline is a cross-validated ridge model on 3 features that have nothing to do with the target. Give a
number of runs as the argument: 2,000 by default.
"""

import sys

import numpy as np
from scipy.signal import lfilter
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import KFold

import rademacher as rd

FEATURES = 3


def fair_coins(rng):
    return {"model": RidgeClassifier(), "X": rng.normal(size=(100, FEATURES)), "y": rng.integers(2, size=100)}


def skewed_rows(rng):
    return {"model": Ridge(), "X": rng.normal(size=(100, FEATURES)), "y": rng.lognormal(size=100)}


def sites(rng):
    """Each site has its own level of the features and of the target, so a model can learn the site."""
    site = np.tile(np.arange(5), 20)
    X = 2 * rng.normal(size=(5, FEATURES))[site] + rng.normal(size=(100, FEATURES))
    return {"model": Ridge(), "X": X, "y": rng.normal(size=5)[site] + rng.normal(size=100), "groups": site}


def subjects(rng):
    subject = np.repeat(np.arange(20), rng.integers(2, 9, size=20))
    X = rng.normal(size=(20, FEATURES))[subject] + 0.2 * rng.normal(size=(len(subject), FEATURES))
    return {"model": Ridge(), "X": X, "y": rng.normal(size=20)[subject], "groups": subject}


def series(persistence, n):
    def make(rng):
        paths = lfilter([1], [1, -persistence], rng.normal(size=(n + 100, FEATURES + 1)), axis=0)[100:]
        return {"model": Ridge(), "X": paths[:, 1:], "y": paths[:, 0]}

    return make


def slow_signal_under_noise(rng):
    problem = series(0.98, 1000)(rng)
    return problem | {"y": 0.3 * problem["y"] + rng.normal(size=1000)}


def in_sample_fit(X, y):
    centred = X - X.mean(axis=0)
    return np.var(centred @ np.linalg.lstsq(centred, y - y.mean())[0]) / np.var(y)


def fitted_in_sample(make):
    return lambda rng: make(rng) | {"model": in_sample_fit, "cv": None}


SETTINGS = [
    ("signs", "100 fair coins", fair_coins),
    ("shuffle", "100 rows, a lognormal target", skewed_rows),
    ("within", "5 sites, each with its own levels", sites),
    ("whole", "20 subjects of 2 to 8 rows", subjects),
    ("blocks", "AR(1) at 0.5, 200 rows", series(0.5, 200)),
    ("blocks", "AR(1) at 0.9, 200 rows", series(0.9, 200)),
    ("blocks", "the same, scored by in-sample R²", fitted_in_sample(series(0.9, 200))),
    ("blocks", "AR(1) at 0.75, 200 rows, in-sample R²", fitted_in_sample(series(0.75, 200))),
    ("blocks", "AR(1) at 0.9, 1,000 rows, in-sample R²", fitted_in_sample(series(0.9, 1000))),
    ("blocks", "AR(1) at 0.98 under white noise, in-sample R²", fitted_in_sample(slow_signal_under_noise)),
    ("shift", "AR(1) at 0.5, 200 rows", series(0.5, 200)),
    ("shift", "AR(1) at 0.9, 200 rows", series(0.9, 200)),
    ("shift", "the same, scored by in-sample R²", fitted_in_sample(series(0.9, 200))),
]


def false_alarms(noise, make, runs):
    rng = np.random.default_rng(0)
    tests = (
        rd.shuffle_test(**{"cv": KFold(5)} | make(rng), noise=noise, n_draws=59, rng=run) for run in range(runs)
    )
    return np.mean([test.p_value <= 0.05 for test in tests])


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    print(f"{runs:,} runs\n| Noise | Data | False alarms |\n|---|---|---|")
    misused = ("shuffle", "the same, which it is not meant for", fitted_in_sample(series(0.9, 200)))
    for noise, data, make in [*SETTINGS, misused]:
        print(f"| {noise} | {data} | {false_alarms(noise, make, runs):.1%} |", flush=True)
