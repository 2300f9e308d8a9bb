"""The forward test's false alarms and power, beside those of 999 refits scored by ROC AUC, on simulated tables.

    python benchmarks/forward.py [RUNS] [cheap | forests | designs | deals | series]

The refits of nearest centroids and neighbours are worked out for all draws at once. Forests get a quarter of
the runs, and their refits share one hurdle, from 2,000 draws on ten tables of noise.
"""

import sys

import numpy as np
from markdown_tables import heading, row
from scipy.signal import lfilter
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits

import rademacher as rd

DELTA, DRAWS, WIDTH = 0.05, 999, 10
FOREST = RandomForestClassifier(20, random_state=0)


class Centroids:
    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        """`y` may have a column for each draw."""
        return X @ self.X.T @ (self.y - self.y.mean(axis=0))


class Neighbours(Centroids):
    def predict(self, X):
        distances = (self.X**2).sum(axis=1) - 2 * X @ self.X.T
        return self.y[distances.argsort(axis=1)[:, :5]].mean(axis=1)


def apart(n, distance):
    def table(rng):
        X, y = rng.normal(size=(n, WIDTH)), rng.permutation(n) % 2
        X[:, 0] += distance * y
        return X, y

    return table


def xor(rng):
    X = rng.normal(size=(300, WIDTH))
    return X, 1 * ((X[:, 0] * X[:, 1] > 0) ^ (rng.random(300) < 0.22))


def by_all_refits(model, X, y, rng):
    """Five folds that ignore the labels. A fold of one class counts as chance."""
    labels, total = np.column_stack([y, rng.permuted(np.tile(y, (DRAWS, 1)), axis=1).T]), 0
    for test in np.arange(len(y)) % 5 == np.arange(5)[:, None]:
        model.fit(X[~test], labels[~test])
        ranks, truth = rankdata(model.predict(X[test]), axis=0) - (test.sum() + 1) / 2, labels[test]
        total += (ranks * truth).sum(axis=0) / np.maximum(truth.sum(axis=0) * (1 - truth).sum(axis=0), 1)
    return np.mean(total >= total[0]) <= DELTA


def forward(model, X, y, rng, **options):
    return rd.shuffle_test(model, X, y, method="forward", independent=True, rng=rng, **options)


def rates(model, table, by_refits, runs):
    rng, found = np.random.default_rng(0), []
    for _ in range(runs):
        X, y = table(rng)
        found.append((by_refits(model, X, y, rng), forward(model, X, y, rng).significant))
    return [f"{rate:.1%}" for rate in np.mean(found, axis=0)]


def compared(name, false_alarms, power):
    row(name, false_alarms[0], power[0], false_alarms[1], power[1])


def cheap(runs):
    cases = ("Nearest centroid, 60", Centroids(), 60, 1.15), ("Nearest neighbours, 300", Neighbours(), 300, 0.8)
    for name, model, n, distance in cases:
        compared(name, *(rates(model, apart(n, gap), by_all_refits, runs) for gap in (0, distance)))


def forests(runs):
    rng, noise = np.random.default_rng(1), apart(300, 0)
    options = {"scoring": "roc_auc", "n_draws": 200, "independent": True, "rng": rng}
    hurdle = np.quantile([rd.shuffle_test(FOREST, *noise(rng), **options).draws for _ in range(10)], 1 - DELTA)

    def by_hurdle(model, X, y, rng):
        return cross_val_score(model, X, y, scoring="roc_auc").mean() > hurdle

    false_alarms = "", rates(FOREST, noise, lambda *_: False, runs // 4)[1]
    for name, table in (("Forest, 300", apart(300, 0.7)), ("Forest, 300, XOR", xor)):
        compared(name, false_alarms, rates(FOREST, table, by_hurdle, runs // 4))


def design(name, rng, signal):
    """120 rows. A group's rows share a level, in their features and in their target."""
    groups, options = np.arange(120) % 24, {}
    X, level = rng.normal(size=(120, 3)), np.zeros(120)
    if "groups" in name:
        X, level, options = (
            X + rng.normal(size=(24, 3))[groups],
            rng.normal(size=24)[groups],
            {"groups": groups},
        )
    if name == "Whole groups":
        return X, 1 * (level + 3 * signal * X[:24, 0][groups] > 0), options
    y = signal * X[:, 0] + 2 * level + rng.normal(size=120)
    return (
        X,
        {"Three classes": np.digitize(y, [-0.5, 0.5]), "Tied numbers": y.round() / 2}.get(name, y),
        options,
    )


def designs(runs):
    heading("Design", "False alarms", "Power")
    rng = np.random.default_rng(2)
    for name in ("Three classes", "Tied numbers", "Whole groups", "Within groups"):
        model, cells = RidgeClassifier() if name == "Three classes" else Centroids(), []
        for signal, count in ((0, runs), (0.35, runs // 4)):
            tables = (design(name, rng, signal) for _ in range(count))
            cells.append(np.mean([forward(model, X, y, rng, **more).significant for X, y, more in tables]))
        row(name, *(f"{cell:.1%}" for cell in cells))


def deals(runs):
    rng, pairs = np.random.default_rng(3), []
    for _ in range(runs):
        table = apart(60, 1.15)(rng)
        pairs.append([forward(Centroids(), *table, rng) for _ in range(2)])
    differ = np.array([one.significant != other.significant for one, other in pairs])
    warned = np.array([any(note.code == "close_call" for note in one.notes) for one, _ in pairs])
    print(f"Two deals disagree on {differ.mean():.1%} of tables: on {differ[warned].mean():.1%} of the")
    print(
        f"{warned.mean():.1%} where the first is borderline, and on {differ[~warned].mean():.1%} of the rest."
    )


def series(runs):
    """With no dates, so that only the second reading stands between them and a verdict."""
    heading("Signal", "p-value at most 0.05", "Significant")
    rng = np.random.default_rng(4)
    for signal, count in ((0, runs), (1, runs // 4)):
        found = []
        for _ in range(count):
            own, *features = lfilter([1], [1, -0.9], rng.normal(size=(4, 300)))[:, 100:]
            X, y = np.transpose(features), 1 * (own + signal * features[0] > 0)
            result = rd.shuffle_test(Neighbours(), X, y, method="forward", rng=rng)
            found.append((result.p_value <= DELTA, result.significant))
        row(str(signal), *(f"{rate:.1%}" for rate in np.mean(found, axis=0)))


if __name__ == "__main__":
    heading("Model, rows", "999 refits: false alarms", "Power", "Forward: false alarms", "Power")
    with threadpool_limits(1):
        for part in (cheap, forests, designs, deals, series):
            if part.__name__ in (sys.argv[2:] or [part.__name__]):
                part(int(sys.argv[1]) if sys.argv[1:] else 600)
