"""One small result of each kind, with names that would break a page, a figure or a terminal."""

from functools import cache

import numpy as np
import pandas as pd
from prices import dated, long_short, peeking, walk
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import rademacher as rd

NAMES = ["<img src=x>", "$\\frac{$", "[/bold]", "_\x1b[31m名前"]
_rng = np.random.default_rng(0)
X, NOISE = _rng.normal(size=(60, 4)), _rng.normal(size=60)
LABELS, NUMBERS = X[:, 0] + NOISE > 0, X[:, 0] + NOISE
PRICES = dated(walk(np.random.default_rng(0), 300))
TREE = DecisionTreeClassifier(max_depth=1)
RUN = {"rng": 1, "n_draws": 3}
MANY = {"rng": 1, "n_draws": 99}

MAKERS = {
    "exact": lambda: rd.complexity(pd.DataFrame(2 * np.eye(4) - 1, columns=NAMES), rng=1),
    "sampled": lambda: rd.complexity(rd.Stumps(X), n_draws=40, rng=1),
    "ceiling": lambda: rd.complexity(rd.Linear(X), method="ceiling", rng=1),
    "margin": lambda: rd.bound(result("ceiling"), train_error=0.1, margin=2, n_classes=3),
    "one draw": lambda: rd.complexity(rd.Fitted(TREE, X), n_draws=1, rng=1),
    "bound": lambda: rd.bound(result("sampled"), train_error=0.1, goal=0.3),
    "loss bound": lambda: rd.bound(0.1, train_error=-1, n=500, loss_range=(-2, 3)),
    "verify": lambda: rd.verify(tamper="abs"),
    "shuffle_test": lambda: rd.shuffle_test(RidgeClassifier(), X, LABELS, cv=KFold(3), n_draws=39, rng=1),
    "forward": lambda: rd.shuffle_test(RidgeClassifier(), X, LABELS, method="forward", rng=1),
    "adaptive": lambda: rd.shuffle_test(Ridge(), X, NOISE + X[:, 0] / 2, rng=1),
    "failed draws": lambda: rd.shuffle_test(lambda X, y: 1 / int((y == NUMBERS).all()), X, NUMBERS, **RUN),
    "market_test": lambda: rd.market_test(long_short, PRICES, n_draws=39, rng=1),
    "look-ahead": lambda: rd.market_test(peeking, PRICES, **RUN),
    "other metric": lambda: rd.market_test(long_short, PRICES, metric=NAMES[1], **RUN),
    "assess": lambda: rd.assess(TREE, X[:40], LABELS[:40], test=(X[40:], LABELS[40:]), **RUN),
    "scored": lambda: rd.assess(
        TREE, X, np.array(NAMES)[1 * LABELS], holdout=0.5, scoring="f1", pos_label=NAMES[1], **RUN
    ),
    "alone": lambda: rd.assess(RidgeClassifier(), X, LABELS, **RUN),
    "transfer": lambda: rd.assess(GaussianNB(), X[:40], LABELS[:40], unlabelled=X[40:], **RUN),
    "frozen": lambda: rd.assess(
        [FrozenEstimator(GaussianNB().fit(X[:40], LABELS[:40]))] * 2,
        X[:40],
        LABELS[:40],
        test=(X[40:], LABELS[40:]),
        **RUN,
    ),
    "scores compared": lambda: rd.assess(
        [TREE, GaussianNB()], X, LABELS, holdout=0.5, scoring="roc_auc", **RUN
    ),
    "compare": lambda: rd.assess(dict.fromkeys(NAMES, TREE), X, LABELS, **RUN),
    "sweep": lambda: rd.assess(
        dict.fromkeys(NAMES[1::2], TREE), X, LABELS, sweep={"max_depth": [1, None]}, **RUN
    ),
    "audit": lambda: rd.audit(pd.DataFrame(X / 50 + [0.02, 0, 0, 0], columns=NAMES), compare=True, **MANY),
    "ragged audit": lambda: rd.audit(np.column_stack([X / 50, np.where(X[:, 0] > 2, 0.01, np.nan)]), **MANY),
    "leaderboard": lambda: rd.leaderboard(pd.DataFrame(X > [-2, -1, 0, 1], columns=NAMES), **MANY),
    "gaps": lambda: rd.leaderboard(
        pd.DataFrame(X, columns=NAMES),
        y=LABELS,
        scoring="roc_auc",
        baseline=NAMES[1],
        margin=0.1,
        benchmarks=np.resize(NAMES[::3], 60),
        **MANY,
    ),
    "unbounded": lambda: rd.leaderboard(np.column_stack([X[:, 0], np.eye(60)[0] / 2]), **MANY),
    "judged": lambda: rd.leaderboard(
        pd.DataFrame(X[:, :2], columns=NAMES[:2]),
        human=pd.DataFrame(X[:, :2] + X[:, 2:] / 2, columns=NAMES[:2])[::2],
        **MANY,
    ),
    "ranked": lambda: rd.leaderboard(pd.DataFrame(X, columns=NAMES).mask(X > 2), aggregate="rank", **MANY),
    "running leaderboard": lambda: rd.leaderboard(
        pd.DataFrame(X > [-2, -1, 0, 1], columns=NAMES), anytime=True
    ),
    "running audit": lambda: rd.audit(
        pd.DataFrame(X / 50 + [0.02, 0, 0, 0], columns=NAMES), trials=9, anytime=True
    ),
    "gate": lambda: rd.gate(
        pd.DataFrame(X > [-2, -1, 0, 1], columns=NAMES), baseline=NAMES[1], slices=np.resize(NAMES[::2], 60)
    ),
    "signed gate": lambda: rd.gate(
        pd.DataFrame(X[:, :2], columns=NAMES[:2]),
        baseline=NAMES[1],
        slices=np.repeat(NAMES[2:], [57, 3]),
        y=NUMBERS,
        scoring={NAMES[0]: "r2", NAMES[1]: "mae"},
        margin=0.1,
    ),
    "running gate": lambda: rd.gate(
        pd.DataFrame(X[:, :2] > [-2, 0], columns=NAMES[:2]), baseline=NAMES[0], anytime=True
    ),
    "search": lambda: rd.audit_search(
        dict(zip(NAMES, [TREE, RidgeClassifier(), RidgeClassifier(-1), TREE], strict=True)), X, LABELS, **MANY
    ),
    "grid": lambda: rd.audit_search(GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=2), X, NUMBERS, **MANY),
    "regression": lambda: rd.assess(Ridge(), X, NUMBERS, sweep={"alpha": [100, 0.01, 1]}, **RUN),
}


@cache
def result(name):
    return MAKERS[name]()
