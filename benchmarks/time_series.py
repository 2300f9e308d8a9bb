"""False alarms and power of the default shuffle test at δ = 0.05, on rows that depend on one another.

Each table has 3 features. For power, the first is added to the target. Give a number of runs as the argument:
2,000 by default, and a quarter as many for power.
"""

import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier

import rademacher as rd


def table(
    rng,
    signal,
    *,
    persistence=0.9,
    n=200,
    classes=True,
    rise=0,
    n_series=1,
    stagger=0,
    ragged=False,
    dated=True,
    **options,
):
    """Several series share a common part. Each may start a `stagger` later, and end early if `ragged`."""
    days = np.arange(n) + stagger * np.arange(n_series)[:, None]
    paths = lfilter([1], [1, -persistence], rng.normal(size=(n_series + 1, days.max() + 101, 4)), axis=1)[
        :, 100:
    ]
    own = np.take_along_axis(paths[1:], days[..., None], axis=1)
    paths = own + (n_series > 1) * paths[0, days] + rise * days[..., None] / n
    X, y = paths[..., 1:].reshape(-1, 3), (paths[..., 0] + signal * paths[..., 1]).ravel()
    kept = (np.arange(n) < rng.integers(n // 2, n + 1, (n_series, 1))).ravel() if ragged else slice(None)
    X, y = X[kept], y[kept]
    return {
        "model": RidgeClassifier() if classes else Ridge(),
        "X": pd.DataFrame(X, pd.to_datetime(days.ravel()[kept], unit="D")) if dated else X,
        "y": y > np.median(y) if classes else y,
        "groups": np.arange(n_series).repeat(n)[kept] if stagger else None,
    } | options


SETTINGS = {
    "AR(1) at 0.9, two classes": {},
    "The same, 60 rows": {"n": 60},
    "The same, logistic regression by ROC AUC": {"model": LogisticRegression(), "scoring": "roc_auc"},
    "AR(1) at 0.9, two classes, nearest neighbours on shuffled folds": {
        "model": KNeighborsClassifier(),
        "cv": KFold(5, shuffle=True),
    },
    "AR(1) at 0.9, numbers": {"classes": False},
    "Independent rows, two classes": {"persistence": 0, "strength": 0.3},
    "The same, with `independent=True`": {"persistence": 0, "strength": 0.3, "independent": True},
    "Random walks, two classes": {"persistence": 1},
    "AR(1) at 0.5 on a trend, numbers": {"persistence": 0.5, "rise": 5, "classes": False},
    "10 groups of 30 to 60 dates, starting 3 apart": {"n": 60, "n_series": 10, "stagger": 3, "ragged": True},
    "10 groups of 30 dates, one after another": {"n": 30, "n_series": 10, "stagger": 30},
    "AR(1) at 0.9, two classes, no dates": {"dated": False},
    "The same, with `noise='shuffle'`": {"dated": False, "noise": "shuffle"},
}


def rates(runs, signal, settings):
    """Of significant verdicts, and of withheld ones."""
    rng = np.random.default_rng(0)
    tests = (rd.shuffle_test(**table(rng, signal, **settings), n_draws=99, rng=run) for run in range(runs))
    return np.mean([(test.significant, test.withheld) for test in tests], axis=0)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    print("| Data | False alarms | Withheld | Power | Withheld |\n|---|---|---|---|---|")
    for name, settings in SETTINGS.items():
        strength = settings.pop("strength", 1.5)
        found = [*rates(runs, 0, settings), *rates(runs // 4, strength, settings)]
        print(f"| {name} | " + " | ".join(f"{rate:.1%}" for rate in found) + " |", flush=True)
