"""When a permutation test stops, and its p-value when it has.

A rule sees only how many draws have been taken and how many of them reached the score. On noise, the chance
that a draw reaches the score is uniform from 0 to 1. docs/proofs.md shows that each p-value is valid.
"""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._engine import p_values

FEWEST_DRAWS = 19  # which set a hurdle at the usual δ
_USUAL_CAP = 999
# Numbers of draws, in units of 1/δ. With none reaching the score, 3/δ are just enough to stop.
CLEAR, TO_CONFIRM, _CAP = 5, 3, 50
_RISK = 0.05  # the chance, given the count, that endless draws would give the other verdict
_FEWEST_REACHED = 3  # to give up on. Under a small δ that chance is low even if no draw has reached the score
_SHARE_OF_DELTA = 0.9  # nearer 1 loses less power, and takes more draws


class Rule(Protocol):
    @property
    def fewest(self) -> int:
        """It never ends before this many draws."""

    @property
    def stages(self) -> tuple[int, ...]:
        """The numbers of draws to plan for, in turn. The last is its cap."""

    @property
    def fewest_for_significance(self) -> int: ...

    @property
    def resolution(self) -> float:
        """The p-value if no draw reaches the score."""

    def ends(self, n_reached: ArrayLike, n_draws: ArrayLike) -> NDArray[np.bool_]: ...

    def p_value(self, n_reached: NDArray[np.intp]) -> float:
        """From the count after each draw of a finished run."""

    def allowance(self, n_draws: int) -> int:
        """The rank of the hurdle among so many draws."""


def cap(delta: float) -> int:
    if _draws_for(1, delta) > _engine.MOST_DRAWS:  # no run could show significance, so a short one says so
        return _USUAL_CAP
    return min(max(_USUAL_CAP, _draws_for(_CAP, delta)), _engine.MOST_DRAWS)


def _draws_for(multiple: int, delta: float) -> int:
    """The fewest at which a p-value can be δ/`multiple`."""
    return math.ceil(multiple / delta * (1 - 1e-12)) - 1


def _chance_below(limit: float, n_reached: ArrayLike, n_draws: ArrayLike) -> FloatArray:
    """On noise and given the count, the chance that endless draws would give a p-value below `limit`."""
    from scipy.special import betainc

    return np.asarray(betainc(np.add(n_reached, 1), np.subtract(n_draws, n_reached) + 1, limit))


@dataclass(frozen=True)
class _AtLevel:
    delta: float
    most: int

    @property
    def stages(self) -> tuple[int, ...]:
        return (self.most,)

    @property
    def fewest_for_significance(self) -> int:
        return _draws_for(1, self.delta)

    @property
    def resolution(self) -> float:
        return p_values.p_value(0, self.stages[0])

    def allowance(self, n_draws: int) -> int:
        return p_values.allowance(n_draws, self.delta)


class Fixed(_AtLevel):
    @property
    def fewest(self) -> int:
        return self.most

    def ends(self, n_reached: ArrayLike, n_draws: ArrayLike) -> NDArray[np.bool_]:
        return np.zeros(np.shape(n_reached), np.bool_)

    def p_value(self, n_reached: NDArray[np.intp]) -> float:
        return p_values.p_value(int(n_reached[-1]), len(n_reached))


class BesagClifford(Fixed):
    """Stop at the h-th draw that reaches the score. If that is draw t, the p-value is h/t."""

    @property
    def fewest(self) -> int:
        return math.floor(self.delta * self.most) + 1

    def ends(self, n_reached: ArrayLike, n_draws: ArrayLike) -> NDArray[np.bool_]:
        return np.asarray(n_reached) >= self.fewest

    def p_value(self, n_reached: NDArray[np.intp]) -> float:
        return self.fewest / len(n_reached) if n_reached[-1] == self.fewest else super().p_value(n_reached)


class Betting(_AtLevel):
    """Fischer and Ramdas's sequential test, which stops once a bet against noise has won or lost.

    The wealth is the likelihood ratio of the endless p-value lying below 0.9δ. It is a martingale of mean 1, so
    it ever reaches 1/δ with a chance of at most δ.
    """

    fewest = 1

    @property
    def fewest_for_significance(self) -> int:
        return math.ceil(math.log1p(-_SHARE_OF_DELTA) / math.log1p(-_SHARE_OF_DELTA * self.delta)) - 1

    @property
    def resolution(self) -> float:
        return 1 / float(self._wealth(0, min(self.most, self.fewest_for_significance)))

    def ends(self, n_reached: ArrayLike, n_draws: ArrayLike) -> NDArray[np.bool_]:
        wealth = self._wealth(n_reached, n_draws)
        return (wealth * self.delta >= 1) | (wealth < self.delta)

    def p_value(self, n_reached: NDArray[np.intp]) -> float:
        return 1 / float(self._wealth(n_reached, np.arange(len(n_reached)) + 1).max(initial=1))

    def _wealth(self, n_reached: ArrayLike, n_draws: ArrayLike) -> FloatArray:
        limit = _SHARE_OF_DELTA * self.delta
        return _chance_below(limit, n_reached, n_draws) / limit


@dataclass(frozen=True)
class UntilClear(_AtLevel):
    """Stop once the count shows on which side of δ endless draws would put the p-value.

    It stops low no sooner than a p-value can be δ/`clear`. The endings are ordered stagewise: those that stop
    low by how soon, then those at the cap by their count, then those that stop high by how late. The p-value is
    the chance on noise of an ending at least as low.
    """

    fewest: int = FEWEST_DRAWS
    clear: int = CLEAR

    @property
    def stages(self) -> tuple[int, ...]:
        return min(max(self.fewest, _draws_for(self.clear, self.delta)), self.most), self.most

    def ends(self, n_reached: ArrayLike, n_draws: ArrayLike) -> NDArray[np.bool_]:
        low, high = self._sides(n_reached, n_draws)
        return np.asarray(low | high)

    def p_value(self, n_reached: NDArray[np.intp]) -> float:
        first, by_count = self._p_values(len(n_reached))
        # So that 1/100 is 0.01, whatever the sums have rounded to.
        return float(f"{by_count[n_reached[-1] - first]:.12g}")

    def allowance(self, n_draws: int) -> int:
        if n_draws < self.most:
            return super().allowance(n_draws)
        first, by_count = self._p_values(n_draws)
        return first + int((by_count <= self.delta * (1 + 1e-12)).sum())

    def _sides(self, n_reached: ArrayLike, n_draws: ArrayLike) -> tuple[Any, Any]:
        below, n_draws = _chance_below(self.delta, n_reached, n_draws), np.asarray(n_draws)
        is_hopeless = (below <= _RISK) & (np.asarray(n_reached) >= _FEWEST_REACHED)
        return (1 - below <= _RISK) & (n_draws >= self.stages[0]), is_hopeless & (n_draws >= self.fewest)

    def _p_values(self, n_draws: int) -> tuple[int, FloatArray]:
        """The least count that a run can have at this draw, and the p-values of ending there on each from it.

        After L of t draws have reached the score, the next does so on noise with chance (L + 1)/(t + 2).
        """
        first, going, stopped_low = 0, np.ones(1), 0.0
        for taken in range(n_draws):
            counts = first + np.arange(len(going))
            low, high = self._sides(counts, taken)
            stopped_low, first = stopped_low + going[low].sum(), first + int(low.sum())
            going, counts = going[~(low | high)], counts[~(low | high)]
            reach = going * (counts + 1) / (taken + 2)
            going = np.append(going - reach, 0)
            going[1:] += reach
        return first, stopped_low + going.cumsum()
