"""A PAC-Bayes margin bound for one linear rule w, from Maurer's theorem. docs/proofs.md proves it.

The prior is N(w₀, t²A⁻¹) and the posterior N(sw, σ²A⁻¹). A draw is marked down where its margin is below θ
of the posterior's standard deviations. Each (θ, σ, t) has its own share of δ, and s is free.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from rademacher._core import FloatArray
from rademacher.theory._certificates import kl_upper

THRESHOLDS = (0.0, 1.0, 1.5, 2.0, 2.5)  # θ
SPREADS = tuple(2 ** (-step / 2) for step in range(10))  # σ
PRIOR_SPREADS = (0.5, 1.0, 2.0)  # t
_N_SETTINGS = len(THRESHOLDS) * len(SPREADS) * len(PRIOR_SPREADS)
_TYPICAL_MARGINS = 2 ** np.linspace(-1, 6, 43)  # those that s is tried at, in standard deviations


@dataclass(frozen=True)
class Rule:
    """What the bound needs to know of w and the prior."""

    margins: FloatArray  # y·wᵀz/√(zᵀA⁻¹z), on the rows that the prior never saw
    square: float  # wᵀAw
    overlap: float  # wᵀAw₀
    prior_square: float  # w₀ᵀAw₀
    n_weights: int

    def divergence(self, size: float, spread: float, prior_spread: float) -> float:
        """KL(posterior ‖ prior) at s, σ and t."""
        distance = max(0.0, size**2 * self.square - 2 * size * self.overlap + self.prior_square)
        ratio = (spread / prior_spread) ** 2
        return distance / (2 * prior_spread**2) + self.n_weights / 2 * (ratio - 1 - math.log(ratio))


def pac_bayes_terms(rule: Rule, delta: float) -> dict[str, float]:
    """The least bound, as the margin loss and what luck and the divergence each add to it."""
    from scipy.special import ndtr

    n = len(rule.margins)
    level = math.log(2 * math.sqrt(n) * _N_SETTINGS / delta)

    def limits() -> Iterator[tuple[float, float, float]]:
        for sharpness in (_TYPICAL_MARGINS / (np.median(np.abs(rule.margins)) or 1.0)).tolist():  # s/σ
            divergence = min(
                rule.divergence(sharpness * spread, spread, prior_spread)
                for spread, prior_spread in product(SPREADS, PRIOR_SPREADS)
            )
            for threshold in THRESHOLDS:
                loss = float(ndtr(threshold - sharpness * rule.margins).mean())
                caught = float(ndtr(threshold))  # the least chance that a draw is marked down where w errs
                yield kl_upper(loss, (divergence + level) / n) / caught, loss, caught

    limit, loss, caught = min(limits())
    with_luck = kl_upper(loss, level / n) / caught
    return {
        "margin_loss": loss / caught,
        "complexity": limit - with_luck,
        "confidence": with_luck - loss / caught,
    }
