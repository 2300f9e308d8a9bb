"""Upper limits on R that need no draws."""

import math

from rademacher._core import options


def massart(n_hypotheses: int, n: int, *, norm: float | None = None) -> float:
    """Massart's ceiling norm·√(2 ln N)/n, for N vectors of length at most `norm` (by default ±1 vectors)."""
    n_hypotheses, n = options.whole_number("n_hypotheses", n_hypotheses, 1), options.whole_number("n", n, 1)
    norm = math.sqrt(n) if norm is None else options.number("norm", norm, 0)
    return norm * math.sqrt(2 * math.log(n_hypotheses)) / n


def sauer(vc_dimension: int, n: int) -> float:
    """The ceiling for a ±1 class of this VC dimension: Massart's on Σ C(n, k) labellings, and at most 1."""
    vc_dimension, n = options.whole_number("vc_dimension", vc_dimension, 0), options.whole_number("n", n, 1)
    labellings = of_size = 1
    for size in range(min(vc_dimension, n)):
        of_size = of_size * (n - size) // (size + 1)
        labellings += of_size
    return min(1.0, massart(labellings, n))


def norm_ball(radius: float, longest_row: float, n: int) -> float:
    """B·X/√n, the ceiling for linear or kernel scores of Euclidean norm ≤ B on rows of length ≤ X."""
    radius, longest_row = options.number("radius", radius, 0), options.number("longest_row", longest_row, 0)
    return radius * longest_row / math.sqrt(options.whole_number("n", n, 1))
