"""How many draws of a permutation test reach the real score, and when that count is enough to stop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher._core import FloatArray, Note, doubt, info
from rademacher._engine import Scores

TIE = 1e-12
_SHARE_OF_DELTA = 0.9  # nearer 1 loses less power, and takes more draws
_SUSPICIOUSLY_LOW = 0.02  # the real score's quantile among the draws


def _reach(draws: FloatArray, score: float, size: float = 0.0) -> NDArray[np.bool_]:
    """Scores equal but for rounding tie, and a failed draw counts against significance."""
    return ~(draws < score - TIE * max(abs(score), size))


class BesagClifford:
    """Stop at the h-th draw that reaches the score. If that is draw L, then h/L is a valid p-value."""

    def __init__(self, score: float, h: int) -> None:
        self._score, self._wanted, self.has_stopped = score, h, False

    def __call__(self, draws: FloatArray) -> int | None:
        reached = np.flatnonzero(_reach(draws[:, 0], self._score))
        if len(reached) < self._wanted:
            self._wanted -= len(reached)
            return None
        self.has_stopped = True
        return int(reached[self._wanted - 1]) + 1


class Betting:
    """Fischer and Ramdas's sequential test, which stops once a bet against noise has won or lost.

    On noise, the chance that a draw reaches the score is uniform from 0 to 1. The wealth is the likelihood
    ratio of that chance lying below 0.9δ. It is a martingale of mean 1, so it ever reaches 1/δ with a chance of
    at most δ.
    """

    def __init__(self, score: float, delta: float) -> None:
        self._score, self._delta, self._n_draws, self._n_reached = score, delta, 0, 0
        self.has_stopped, self.p_value, self._chance = False, 1.0, _SHARE_OF_DELTA * delta
        self.fewest_draws = math.ceil(math.log1p(-_SHARE_OF_DELTA) / math.log1p(-self._chance)) - 1

    def __call__(self, draws: FloatArray) -> int | None:
        n_reached = self._n_reached + _reach(draws[:, 0], self._score).cumsum()
        wealth = self.wealth(n_reached, self._n_draws + 1 + np.arange(len(draws)))
        ends = np.flatnonzero((wealth * self._delta >= 1) | (wealth < self._delta))
        kept = int(ends[0]) + 1 if len(ends) else None
        self.p_value, self.has_stopped = min(self.p_value, 1 / max(wealth[:kept].max(), 1)), kept is not None
        self._n_reached, self._n_draws = int(n_reached[-1]), self._n_draws + len(draws)
        return kept

    def wealth(self, n_reached: ArrayLike, n_draws: ArrayLike) -> FloatArray:
        from scipy.special import betainc

        n_missed = np.subtract(n_draws, n_reached)
        return np.asarray(betainc(np.add(n_reached, 1), n_missed + 1, self._chance) / self._chance)


@dataclass(frozen=True)
class Exceedances:
    n_reached: int  # failures included
    n_failed: int
    n_below: int  # draws that scored no higher than the real labels
    n_draws: int
    n_planned: int
    noise_mean: float
    failure: str | None

    @classmethod
    def of(cls, score: float, collected: Scores, n_planned: int) -> "Exceedances":
        draws = collected.values[:, 0]
        scored = draws[~np.isnan(draws)]
        size = float(np.median(abs(scored))) if len(scored) else 0.0
        return cls(
            n_reached=int(_reach(draws, score, size).sum()),
            n_failed=len(draws) - len(scored),
            n_below=int((scored <= score).sum()),
            n_draws=len(draws),
            n_planned=n_planned,
            noise_mean=float(scored.mean()) if len(scored) else math.nan,
            failure=collected.failure,
        )

    def notes(self, *, is_sequential: bool) -> Iterator[Note]:
        if self.n_failed:
            yield doubt(
                "failed_draws",
                f"{self.n_failed:,} of {self.n_draws:,} draws failed, and each counts as reaching the real "
                "score. The first cause was: " + (self.failure or "") + ".",
                f"{self.n_failed:,} of the draws failed",
            )
        if not (self.n_reached or is_sequential):
            yield info(
                "resolution",
                f"No draw reached the real score. The p-value, 1/{self.n_draws + 1:,}, is the limit of "
                "resolution of this many draws.",
            )

    @property
    def is_worse_than_noise(self) -> bool:
        return self.n_below + 1 <= _SUSPICIOUSLY_LOW * (self.n_draws - self.n_failed + 1)
