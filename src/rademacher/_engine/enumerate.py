"""The mean over all 2ⁿ sign patterns, for a class with no shortcut."""

import math
from fractions import Fraction

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, Sup
from rademacher._engine.sample import batch_size, checked_best
from rademacher._engine.seeds import learner_seeds

_MOST_ROWS = 62  # a pattern's number must fit a machine integer


def all_signs(n: int, seed: int, start: int, stop: int) -> Draws:
    """Patterns `start` to `stop - 1`, in the order +++, ++−, +−+, …"""
    bits = (np.arange(start, stop)[:, None] >> np.arange(n - 1, -1, -1)) & 1
    return Draws((1 - 2 * bits).astype(np.int8), learner_seeds(seed, start, stop))


def as_sums(scores: FloatArray, n: int) -> FloatArray:
    """Undo the division by n, giving back whole numbers exactly."""
    sums = scores * n
    whole = np.rint(sums) + 0.0
    return np.where(abs(sums - whole) <= 1e-14 * abs(whole), whole, sums)


def enumeration(sup: Sup, seed: int, *, whole_sums: bool) -> ExactMean | None:
    """`whole_sums` says that n times each score is an integer, so the count can be exact."""
    if sup.n > _MOST_ROWS:
        return None
    n, n_patterns = sup.n, 1 << sup.n
    size = batch_size(sup, n_patterns, workers=1)  # the same parts for a run resumed with other workers

    def part(index: int) -> Fraction:
        best = checked_best(sup, all_signs(n, seed, index * size, min((index + 1) * size, n_patterns)))
        sums = as_sums(best, n).tolist()
        # The total and what rounding took from it, so that the mean does not depend on the batches.
        total = math.fsum(sums)
        return (Fraction(total) + Fraction(math.fsum([*sums, -total]))) / (n * n_patterns)

    return ExactMean(
        operations=n_patterns * (sup.operations_per_draw() + 5.0 * n),
        n_parts=-(-n_patterns // size),
        part=part,
        rounded=not whole_sums,
    )
