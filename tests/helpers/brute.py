"""Definitions written out plainly, sharing no code with the library."""

import math
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
from scipy import optimize, special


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


def halfplanes(X):
    """In exact arithmetic: thresholds along one direction inside each arc between critical ones."""
    points = [tuple(map(Fraction, row)) for row in np.asarray(X).tolist()]
    distinct = sorted(set(points))
    slopes = sorted({(d - b) / (c - a) for (a, b), (c, d) in combinations(distinct, 2) if a != c} | {0})
    between = [slopes[0] - 1, *((low + high) / 2 for low, high in pairwise(slopes)), slopes[-1] + 1]
    ranks = [np.unique([y - slope * x for x, y in distinct], return_inverse=True)[1] for slope in between]
    return np.unique(rules(np.transpose(ranks), True), axis=1)[[distinct.index(point) for point in points]]


def trees(X, depth):
    distinct, rows = np.unique(X, axis=0, return_inverse=True)
    found, roots = np.outer(np.ones(len(distinct), int), [1, -1]), rules(distinct, False) > 0
    for _ in range(depth):
        grown = np.where(roots[:, :, None, None], found[:, None, :, None], found[:, None, None, :])
        found = np.unique(grown.reshape(len(distinct), -1), axis=1)
    return found[rows.ravel()]


def walks(x, heights, through=None):
    """Paths over 0…4 by steps of at most 1. The corners of a Lipschitz class on them are whole numbers."""
    paths = np.array([path for path in product(heights, repeat=5) if abs(np.diff(path)).max() <= 1])
    return (paths[paths[:, through[0]] == through[1]] if through else paths).T[x]


def coins(rng, *shape):
    return rng.choice([-1, 1], shape)


def sauer(n, dimension):
    return sum(math.comb(n, size) for size in range(dimension + 1))


def in_whole_numbers(errors, n, count, delta):
    """The hypergeometric limit, with no rounding at all."""
    for total in range(errors, 4 * n + errors + 1):
        ways = sum(math.comb(total, k) * math.comb(5 * n - total, n - k) for k in range(errors + 1))
        if Fraction(ways, math.comb(5 * n, n)) * 4 * count <= Fraction(delta):
            return max(1, total - 1 - errors) / (4 * n)
    return 1.0


def kl_upper(rate, divergence):
    def excess(p):
        return special.rel_entr([rate, 1 - rate], [p, 1 - p]).sum() - divergence

    return optimize.brentq(excess, rate, 1 - 1e-13) if excess(1 - 1e-13) > 0 else 1.0
