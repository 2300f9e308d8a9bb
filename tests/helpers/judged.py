"""Simulated scores from people, and from judges of them. Models are rows here, and the first may lead."""

import numpy as np
import pandas as pd


def people(rng, n_items, n_models, scale, lead=0.0, groups=None, others_behind=0.0):
    """The models share each item's difficulty. `lead` is in standard deviations of an answer's quality."""
    quality = rng.normal(size=n_items) + rng.normal(size=(n_models, n_items))
    if groups is not None:
        quality = 0.8 * quality + 0.6 * 2**0.5 * rng.normal(size=(n_models, groups.max() + 1))[:, groups]
    quality /= 2**0.5
    quality[0] += lead
    quality[1:-1] -= others_behind
    return (quality > -0.5) * 1.0 if scale == "0/1" else (6 + 2 * quality).round().clip(1, 10)


def _noisy(rng, truth, scale):
    if scale == "0/1":
        return np.where(rng.random(truth.shape) < 0.07, 1 - truth, truth)
    return (truth + rng.normal(size=truth.shape)).round().clip(1, 10)


def _favouring(rng, scores, scale, chance):
    """The last model's answers are the longest."""
    is_raised = rng.random(scores.shape[1]) < chance
    raised = np.ones(scores.shape[1]) if scale == "0/1" else np.minimum(scores[-1] + 3, 10)
    return np.vstack([scores[:-1], np.where(is_raised, raised, scores[-1])])


JUDGES = {
    "good": lambda rng, truth, scale: _favouring(rng, _noisy(rng, truth, scale), scale, 0.3),
    # A few labels often miss all of its errors.
    "nearly flawless": lambda rng, truth, scale: _favouring(rng, truth, scale, 0.2 if scale == "0/1" else 0.06),
    "useless": lambda rng, truth, scale: _favouring(rng, rng.permuted(truth, axis=1), scale, 0.3),
    # It is right about all but the last model, which it scores backwards and favours.
    "adversarial": lambda rng, truth, scale: _favouring(
        rng, _noisy(rng, np.vstack([truth[:-1], truth.min() + truth.max() - truth[-1]]), scale), scale, 0.8
    ),
}


def as_frame(scores):
    names = list("abcdefghij")[: len(scores)]
    return pd.DataFrame(scores.T, [f"q{at}" for at in range(scores.shape[1])], names).rename_axis("id")


def tables(seed, n_labels=100, *, n_items=2000, n_models=2, scale="0/1", judge="good", lead=0.0, groups=None):
    """The judge's frame, and people's for a random part of its items."""
    rng = np.random.default_rng(seed)
    truth = people(rng, n_items, n_models, scale, lead, groups)
    judged = JUDGES[judge](rng, truth, scale)
    return as_frame(judged), as_frame(truth).iloc[rng.permutation(n_items)[:n_labels]]


def _lowest(values, rng, n):
    return np.argsort(values + 1e-6 * rng.random(len(values)))[:n]


# From the judge's scores, each row's topic of 20, the generator and a number of labels, to the rows labelled.
RANDOM = {
    "items": lambda judge, topics, rng, n: rng.permutation(len(topics))[:n],
    "the first rows, unsorted": lambda judge, topics, rng, n: np.arange(n),
    "items, beside a column of topics": lambda judge, topics, rng, n: rng.permutation(len(topics))[:n],
    "items, in groups": lambda judge, topics, rng, n: rng.permutation(len(topics))[:n],
    "whole groups": lambda judge, topics, rng, n: np.argsort(rng.permutation(len(topics) // 5).repeat(5))[:n],
    "more in one benchmark": lambda judge, topics, rng, n: np.r_[
        rng.permutation(np.flatnonzero(topics < 10))[: n // 3],
        rng.permutation(np.flatnonzero(topics >= 10))[: n - n // 3],
    ],
}
NOT_RANDOM = {
    "the lowest scores": lambda judge, topics, rng, n: _lowest(judge.mean(axis=0), rng, n),
    "where the models differ": lambda judge, topics, rng, n: _lowest(-np.ptp(judge, axis=0), rng, n),
    "where one model leads": lambda judge, topics, rng, n: _lowest(judge[0] - judge[1], rng, n),
    "the worse half twice as often": lambda judge, topics, rng, n: _lowest(
        rng.exponential(size=len(topics)) / (1 + (judge.mean(axis=0) < np.median(judge.mean(axis=0)))), rng, n
    ),
    "the first rows, loosely sorted": lambda judge, topics, rng, n: np.arange(n),
    "a quarter of a column of topics": lambda judge, topics, rng, n: _lowest(topics >= 5, rng, n),
    "one of two benchmarks": lambda judge, topics, rng, n: _lowest(topics >= 10, rng, n),
}


def sampled(seed, how, n_labels, n_items=2000):
    """A judge's scores from 1 to 10, labels that were chosen in this way, and the options of the call."""
    rng, groups = np.random.default_rng(seed), np.arange(n_items) // 5
    truth = people(rng, n_items, 2, "1-10", groups=groups if "groups" in how else None)
    if "loosely sorted" in how:
        truth = truth[:, np.argsort(truth.mean(axis=0) + rng.normal(0, 6, n_items))]
    judged, topics = JUDGES["good"](rng, truth, "1-10"), np.arange(n_items) % 20
    judge, human = (
        as_frame(judged),
        as_frame(truth).iloc[(RANDOM | NOT_RANDOM)[how](judged, topics, rng, n_labels)],
    )
    if "topics" in how:
        return judge.assign(topic=[f"topic {topic}" for topic in topics]), human, {}
    return (
        judge,
        human,
        {"groups": groups} if "groups" in how else {"benchmarks": topics // 10} if "benchmark" in how else {},
    )
