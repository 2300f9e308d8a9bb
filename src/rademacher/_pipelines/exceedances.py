"""How many draws of a permutation test reach the real score."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt
from rademacher._engine import Scores

TIE = 1e-12
_SUSPICIOUSLY_LOW = 0.02  # the real score's quantile among the draws
TO_SHOW_WORSE = round(1 / _SUSPICIOUSLY_LOW) - 1  # draws


def reach(draws: FloatArray, score: float, size: float) -> NDArray[np.bool_]:
    """Scores equal but for rounding tie, and a failed draw counts against significance."""
    return ~(draws < score - TIE * max(abs(score), size))


def usual_size(draws: FloatArray) -> float:
    """What rounding is measured against, where the real score is near 0."""
    scored = draws[~np.isnan(draws)]
    return float(np.median(abs(scored))) if len(scored) else 0.0


def is_worse_than_noise(draws: FloatArray, score: float) -> bool:
    return bool((draws <= score).sum() + 1 <= _SUSPICIOUSLY_LOW * ((~np.isnan(draws)).sum() + 1))


def may_be_worse_than_noise(draws: FloatArray, score: float) -> bool:
    """Every draw beat the score, but they are too few to say that it is worse."""
    return len(draws) < TO_SHOW_WORSE and bool((draws > score).all())


@dataclass(frozen=True)
class Exceedances:
    n_reached: int  # failures included
    n_failed: int
    n_draws: int
    n_planned: int
    noise_mean: float
    failure: str | None

    @classmethod
    def of(cls, collected: Scores, n_reached: int, n_planned: int) -> "Exceedances":
        draws = collected.values[:, 0]
        scored = draws[~np.isnan(draws)]
        return cls(
            n_reached=n_reached,
            n_failed=len(draws) - len(scored),
            n_draws=len(draws),
            n_planned=n_planned,
            noise_mean=float(scored.mean()) if len(scored) else math.nan,
            failure=collected.failure,
        )

    def notes(self) -> Iterator[Note]:
        if self.n_failed:
            yield doubt(
                "failed_draws",
                f"{self.n_failed:,} of {self.n_draws:,} draws failed, and each counts as reaching the real "
                "score. The first cause was: " + (self.failure or "") + ".",
                f"{self.n_failed:,} of the draws failed",
            )
