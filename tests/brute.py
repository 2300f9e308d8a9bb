"""Definitions written out plainly, sharing no code with the library."""

from fractions import Fraction

import numpy as np


def patterns(n):
    return 1.0 - 2.0 * ((np.arange(2**n)[:, None] >> np.arange(n - 1, -1, -1)) & 1)


def best(signs, matrix):
    matrix = np.asarray(matrix, dtype=float)
    blocks = np.array_split(np.asarray(signs, dtype=float), 1 + len(signs) // 4096)
    return np.concatenate([(block @ matrix).max(axis=1) for block in blocks]) / len(matrix)


def mean(matrix):
    return best(patterns(len(matrix)), matrix).mean()


def fraction(matrix):
    n = len(matrix)
    return Fraction(int(np.rint(n * best(patterns(n), matrix)).sum()), n * 2**n)


def rules(features, two_sided):
    features = np.asarray(features, dtype=float).reshape(len(features), -1)
    rising = [np.where(x > cut, 1, -1) for x in features.T for cut in [-np.inf, *set(x)]]
    return np.array(rising + [-rule for rule in rising] * two_sided).T


def intervals(x):
    x = np.asarray(x)
    inside = [(low <= x) & (x <= high) for low in set(x) for high in set(x)]
    return np.where([*inside, x != x], 1, -1).T


def coins(rng, *shape):
    return rng.choice([-1, 1], shape)
