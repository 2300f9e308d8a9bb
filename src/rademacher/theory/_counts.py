"""Logs of the most labellings that a class can give n rows. docs/formulas.md derives them."""

import math


def from_log_count(log_count: float, n: int) -> float:
    """Massart's ceiling for a ±1 class, which is at most 1."""
    return min(1.0, math.sqrt(2 * log_count / n))


def log_choices(size: int, most: int) -> float:
    """Just above the log of Σ C(size, k) over k ≤ `most`, which is also Sauer's count for a VC dimension."""
    if 2 * most > size:
        return size * math.log(2)
    log_last = math.lgamma(size + 1) - math.lgamma(most + 1) - math.lgamma(size - most + 1)
    # Going down from the last, each term is at most most/(size − most + 1) of the one before.
    return min(size * math.log(2), log_last + math.log((size - most + 1) / (size - 2 * most + 1)))


def log_trees_of_depth(depth: int, n: int, n_features: int, n_cuts: int) -> float:
    """A node with m rows has at most m cuts a feature, and by concavity an even share of rows is the worst."""
    levels = (2**level * math.log1p(min(n_cuts, n_features * n / 2**level)) for level in range(depth))
    return math.fsum(levels) + (1 << depth) * math.log(2)


def log_trees_of_size(n_splits: int, n_cuts: int, n_classes: int) -> float:
    """Catalan's number of shapes, a cut or none at each split, and a class at each leaf."""
    log_shapes = math.lgamma(2 * n_splits + 1) - math.lgamma(n_splits + 1) - math.lgamma(n_splits + 2)
    return log_shapes + n_splits * math.log1p(n_cuts) + (n_splits + 1) * math.log(n_classes)


def log_linear_rules(n_weights: int, n: int, n_classes: int) -> float:
    """Patterns of right and wrong for the highest of `n_classes` scores, each linear in `n_weights` weights."""
    return log_choices(n * (n_classes - 1), n_weights * (n_classes - 1))
