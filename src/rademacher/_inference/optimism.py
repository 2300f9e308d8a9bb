"""The one estimate of optimism: choose a winner on part of the units, and score it on the rest.

The rest knows nothing of the choice. So optimism is how far that winner trails the real leader there.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._inference.max_t import Tally
from rademacher._inference.resamples import Batch
from rademacher._inference.statistics.estimates import Estimates

_ROUNDING = 1e-12


class Winners:
    """Each draw's winner, among candidates that may come a few at a time."""

    def __init__(self, n_draws: int, tie: float = 0.0) -> None:
        self._tie, self._top = tie, np.full(n_draws, -np.inf)
        self.outside = np.zeros(n_draws)  # its score on the rest, or the mean of those that tie

    def add(self, inside: FloatArray, outside: FloatArray) -> NDArray[np.bool_]:
        """One row a draw and one column a candidate. Gives which won, in the draws that they took over."""
        top = inside.max(axis=1)
        draws = np.flatnonzero(top > self._top)
        wins = inside[draws] >= top[draws, None] - self._tie
        self._top[draws], self.outside[draws] = top[draws], outside[draws].mean(axis=1, where=wins)
        return np.asarray(wins)


def rounding(estimates: Estimates, leader: int) -> float:
    """It goes by the leader's size, not by that of a candidate that diverged."""
    return _ROUNDING * float(abs(estimates.values[leader]) + estimates.norms[leader] / estimates.n)


def optimism(shortfalls: FloatArray) -> float:
    """From each draw's leader less its winner, on the units that did not choose."""
    return max(0.0, float(shortfalls.mean()))


@dataclass(frozen=True, eq=False)
class SplitHalves:
    """The figure is the shortfall when random signs split the units in two. Higher is better."""

    estimates: Estimates

    def tally(self, batch: Batch) -> Tally:
        found = self.estimates
        leader, gains = int(found.values.argmax()), _gains(found, batch)
        behind = found.values - found.values[leader]
        winners = Winners(len(gains), rounding(found, leader))
        winners.add(behind + gains, behind - gains)
        return Tally((-gains[:, leader] - winners.outside)[None])


@dataclass(frozen=True, eq=False)
class Luck:
    """The figure is the largest gain under random signs. Its mean is the Rademacher complexity."""

    estimates: Estimates

    def tally(self, batch: Batch) -> Tally:
        return Tally(_gains(self.estimates, batch).max(axis=1)[None])


def _gains(estimates: Estimates, batch: Batch) -> FloatArray:
    gains = batch.flipped(estimates.sums)
    return (gains + batch.weighted(estimates.loadings) if estimates.sources else gains) / estimates.n
