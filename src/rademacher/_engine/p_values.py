"""Reading a real score against the scores of noise."""

import math

import numpy as np
from numpy.typing import NDArray

from rademacher import theory
from rademacher._core import FloatArray
from rademacher.theory._certificates import clopper_pearson_lower


def allowance(n_draws: int, delta: float) -> int:
    """A score is significant if fewer than this many draws reach it."""
    return math.floor(delta * (n_draws + 1) * (1 + 1e-12))


def hurdle(draws: FloatArray, delta: float) -> float:
    """What a score must exceed. A failed draw counts as out of reach, and so do too few draws."""
    rank = allowance(len(draws), delta)
    return float(np.sort(np.where(np.isnan(draws), np.inf, draws))[-rank]) if rank else math.inf


def p_value(n_reached: int, n_draws: int) -> float:
    """The real labels count as one more draw, which makes it valid for any number of draws."""
    return (n_reached + 1) / (n_draws + 1)


def is_significant(p_values: FloatArray, n_draws: int, delta: float) -> NDArray[np.bool_]:
    return p_values <= allowance(n_draws, delta) / (n_draws + 1)


def interval(n_reached: int, n_draws: int, delta: float) -> tuple[float, float]:
    """Clopper and Pearson's 1 − `delta` interval for the p-value that endless draws would give."""
    lower = clopper_pearson_lower(n_reached, n_draws, delta / 2)
    return lower, theory.clopper_pearson(n_reached, n_draws, delta=delta / 2)
