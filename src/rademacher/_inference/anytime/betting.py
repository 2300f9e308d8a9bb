"""Certified limits at every look, by betting (Waudby-Smith and Ramdas 2024), on rows that are −1, 0 or 1.

Against "the mean is at most m", a gambler stakes the share λ of their wealth on each row x, and gets it back
(1 + x)/(1 + m) times. If the claim is true, their wealth ever reaches 1/α with a chance of at most α. It is
split between many λ, each of which stays the same on every row. So only the rows' counts matter.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rademacher._core import FloatArray

_ROOTS = (np.arange(64) + 0.5) / 64
_STAKES, _SHARES = _ROOTS**2, _ROOTS / _ROOTS.sum()  # even from 0 to 1, in finer steps where long streams bet
_HALVINGS = 36
_LEAST_ODDS = 1e-300


@dataclass(frozen=True, eq=False)
class Bets:
    """How many rows of each series are 1, −1 and 0."""

    wins: FloatArray
    losses: FloatArray
    ties: FloatArray

    @classmethod
    def on(cls, series: FloatArray) -> Self:
        return cls(*((series == value).sum(axis=-1, dtype=np.float64) for value in (1, -1, 0)))

    def reversed(self) -> Self:
        return replace(self, wins=self.losses, losses=self.wins)

    def grown(self, factor: FloatArray) -> Self:
        return replace(self, wins=self.wins * factor, losses=self.losses * factor, ties=self.ties * factor)

    def p_values(self, above: FloatArray | float = 0.0) -> FloatArray:
        """For "the mean is at most `above`"."""
        payout = _STAKES / np.maximum(np.add(1, above), _LEAST_ODDS)[..., None]
        logs = (
            self.wins[..., None] * np.log1p(2 * payout - _STAKES)
            + self.ties[..., None] * np.log1p(payout - _STAKES)
            + self.losses[..., None] * np.log1p(-_STAKES)
        )
        most = logs.max(axis=-1)
        log_wealth = most + np.log(np.exp(logs - most[..., None]) @ _SHARES)
        return np.where(np.less(above, -1), 0.0, np.exp(-np.maximum(log_wealth, 0)))

    def lower_limits(self, level: float) -> FloatArray:
        low, high = np.full(self.wins.shape, -1.0), np.ones(self.wins.shape)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            is_ruled_out = self.p_values(middle) <= level
            low, high = np.where(is_ruled_out, middle, low), np.where(is_ruled_out, high, middle)
        return low
