"""Simulated comparisons of models whose true scores are known. The tests and benchmarks/ share them.

A contest is a function of (rng, n) that gives a table, the options for `leaderboard` and the true scores.
"""

from functools import cache

import numpy as np
import pandas as pd
from markets import autoregressive, normal, overlapping
from scipy.special import expit, ndtri

import rademacher as rd
from rademacher._metrics import METRICS

# Some scores have pairs of their own, in validators_scores.py.
SCORES = [
    name
    for name in METRICS
    if not name.startswith(("neg_", "gini", "ks", "calibration", "matthews", "pinball"))
]
TWO_EQUAL, FIVE_EQUAL, GRADED = (1.5,) * 2, (1.5,) * 5, (1.5, 2.2, 1.8, 1.5, 1.0)
_POPULATION = 2_000_000


def correlated(rng, n, width, shared=0.5, noise=normal):
    return shared**0.5 * noise(rng, n, 1) + (1 - shared) ** 0.5 * noise(rng, n, width)


def predict(rng, n, reads, skills, prevalence=0.05, shared=0.5, noise=normal):
    """A model sees the classes `skills` deviations apart. A number to predict jumps with the class."""
    y, skills = (noise(rng, n, 1)[:, 0] < ndtri(prevalence)) * 1, np.array(skills)
    errors = correlated(rng, n, len(skills), shared, noise)
    if reads == "numbers":
        target = noise(rng, n, 1) + 4 * y[:, None]
        return target[:, 0], target + (errors - 2 * y[:, None]) / skills
    seen = skills * y[:, None] + errors
    if reads == "labels":
        return y, (seen > 1.5) * 1
    return y, expit(skills * seen - skills**2 / 2 + np.log(prevalence / (1 - prevalence)))


@cache
def true_score(scoring, skill, prevalence):
    metric = METRICS[scoring]
    y, predictions = predict(np.random.default_rng(0), _POPULATION, metric.reads, [skill], prevalence)
    return metric.score(y, predictions[:, 0])


def of_predictions(scoring, skills, *, prevalence=0.05, shared=0.5, noise=normal, function=None):
    def draw(rng, n):
        y, predictions = predict(rng, n, METRICS[scoring].reads, skills, prevalence, shared, noise)
        options = {
            "y": y,
            "scoring": function or scoring,
            "higher_is_better": METRICS[scoring].higher_is_better,
        }
        return predictions, options, np.array([true_score(scoring, skill, prevalence) for skill in skills])

    return draw


def clustered(size, share=0.5):
    def draw(rng, n, width):
        return share**0.5 * normal(rng, n // size, width).repeat(size, 0) + (1 - share) ** 0.5 * normal(
            rng, n, width
        )

    return draw


def in_groups(contest, size):
    def draw(rng, n):
        table, options, truth = contest(rng, n)
        return table, options | {"groups": np.arange(n) // size}, truth

    return draw


def dated(contest):
    def draw(rng, n):
        table, options, truth = contest(rng, n)
        return pd.DataFrame(table, pd.date_range("2000-01-01", periods=n)), options, truth

    return draw


def _relative(skills):
    return 1 + (np.array(skills) - 1.5) / 5


def squared_errors(noise, skills):
    def draw(rng, n):
        spreads = 1 / _relative(skills)
        return (
            (spreads * correlated(rng, n, len(skills), noise=noise)) ** 2,
            {"higher_is_better": False},
            spreads**2,
        )

    return draw


def right_or_wrong(noise, skills, accuracy=0.7):
    def draw(rng, n):
        accuracies = 1 - (1 - accuracy) / _relative(skills)
        return (correlated(rng, n, len(skills), noise=noise) < ndtri(accuracies)) * 1, {}, accuracies

    return draw


def repeated_items(skills, repeats=10):
    def draw(rng, n):
        table, options, truth = right_or_wrong(clustered(repeats, 0.7), skills)(rng, n)
        return pd.DataFrame(table, np.arange(n) // repeats), options, truth

    return draw


def benchmarks(skills):
    """A large and easy one, a middling one, and a small and hard one."""

    def draw(rng, n):
        sizes = [n * 7 // 10, n // 5, n // 10]
        parts = [
            right_or_wrong(normal, skills, level)(rng, size)
            for level, size in zip((0.95, 0.7, 0.3), sizes, strict=True)
        ]
        tables, _, truths = zip(*parts, strict=True)
        return np.vstack(tables), {"benchmarks": np.repeat(list("abc"), sizes)}, np.mean(truths, axis=0)

    return draw


def cross_validated(skills, n_folds=5, n_repeats=10):
    """Each learner fits the class means of three features of its own, and is scored by its squared error."""

    def draw(rng, n):
        slopes = _relative(skills) / 3
        X, width = rng.normal(size=(len(skills), n, 3)), 3
        y = np.einsum("k,knd->n", slopes, X) + rng.normal(size=n)
        losses = []
        for _ in range(n_repeats):
            for test in rng.permutation(n).reshape(n_folds, -1):
                train = np.delete(X, test, axis=1)
                fits = np.linalg.solve(train.mT @ train, train.mT @ np.delete(y, test)[:, None])
                losses.append((((X[:, test] @ fits)[..., 0] - y[test]) ** 2).mean(axis=1))
        unexplained = 1 + width * ((slopes**2).sum() - slopes**2)
        truth = unexplained * (1 + width / (n - n // n_folds - width - 1))
        return np.array(losses), {"folds": n_folds, "higher_is_better": False}, truth

    return draw


DEPENDENT = {
    "dated, independent errors": lambda skills: dated(squared_errors(normal, skills)),
    "dated, AR(1) errors at 0.6": lambda skills: dated(squared_errors(autoregressive(0.6), skills)),
    "dated, AR(1) errors at 0.9": lambda skills: dated(squared_errors(autoregressive(0.9), skills)),
    "dated, 20-step forecasts": lambda skills: dated(squared_errors(overlapping, skills)),
    "dated, right or wrong, AR(1) at 0.9": lambda skills: dated(right_or_wrong(autoregressive(0.9), skills)),
    "dated, AUC, AR(1) at 0.6": lambda skills: dated(
        of_predictions("roc_auc", skills, noise=autoregressive(0.6))
    ),
    "groups of 10, AUC": lambda skills: in_groups(of_predictions("roc_auc", skills, noise=clustered(10)), 10),
    "groups of 10, F1": lambda skills: in_groups(of_predictions("f1", skills, noise=clustered(10)), 10),
    "10 samples an item": repeated_items,
    "10 × 5 folds": cross_validated,
    "1 × 5 folds": lambda skills: cross_validated(skills, n_repeats=1),
    "3 benchmarks": benchmarks,
}


def outcomes(contest, n, n_runs, *, seed=0, n_draws=379):
    """One row a run that was not refused, with the first model as the baseline."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(n_runs):
        scores, options, truth = contest(rng, n)
        try:
            board = rd.leaderboard(scores, baseline=0, n_draws=n_draws, rng=rng, **options)
        except rd.InputError as error:
            if error.code != "too_little_data":
                raise
            continue
        table, gaps, merits = board.table, truth - truth[0], truth if board.higher_is_better else -truth
        first, last = 1 + (merits[:, None] < merits).sum(axis=1), (merits[:, None] <= merits).sum(axis=1)
        named = [board.winner, *(board.winners or {}).values()]
        is_false = [name is not None and last[int(name)] > 1 for name in named]
        found.append(
            {
                "scores": ((table["lower"] <= truth) & (truth <= table["upper"])).all(),
                "gaps": ((table["gap_lower"] <= gaps) & (gaps <= table["gap_upper"])).all(),
                "ranks": ((table["rank_lower"] <= first) & (last <= table["rank_upper"])).all(),
                "tied": str(merits.argmax()) in board.tied,
                "false winner": is_false[0],
                "false winner of a benchmark": any(is_false[1:]),
                "better": bool(board.better),
                "beaten": 1 - (len(board.tied) - 1) / (len(truth) - 1),
            }
        )
    return pd.DataFrame(found)


def delong(y, first, second):
    """The second's AUC less the first's, and its standard error, from every pair of unlike rows."""
    first, second = ((np.sign(each[y == 1, None] - each[y == 0]) + 1) / 2 for each in (first, second))
    gaps = second - first
    variance = sum(means.var(ddof=1) / len(means) for means in (gaps.mean(axis=0), gaps.mean(axis=1)))
    return gaps.mean(), variance**0.5
