"""Limits at every look, by betting (Waudby-Smith and Ramdas 2024), on rows that lie from −1 to 1.

Against "the mean is at most m", a gambler stakes the share λ of their wealth on each row x, and gets it back
(1 + x)/(1 + m) times. If the claim is true, their wealth ever reaches 1/α with a chance of at most α. It is
split between many λ, each of which stays the same on every row. So only the rows' counts matter.

A row that lies between two steps is shared out between them. That can only understate the wealth, as its
logarithm is concave in the row.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rademacher._core import FloatArray

_ROOTS = (np.arange(64) + 0.5) / 64
_STAKES, _SHARES = _ROOTS**2, _ROOTS / _ROOTS.sum()  # even from 0 to 1, in finer steps where long streams bet
_SIZES = 0.5 ** np.arange(6)
_STEPS = np.r_[-_SIZES, 0, _SIZES[::-1]]
_HALVINGS = 36
_LEAST_ODDS = 1e-300


@dataclass(frozen=True, eq=False)
class Bets:
    """How many rows of each series lie on each step."""

    steps: FloatArray
    counts: FloatArray  # with the steps on its last axis

    @classmethod
    def on(cls, series: FloatArray) -> Self:
        if np.isin(series, whole := np.array([-1.0, 0.0, 1.0])).all():
            return cls(whole, np.stack([(series == step).sum(axis=-1) for step in whole], axis=-1, dtype=float))
        shares = (np.interp(series, _STEPS, is_step) for is_step in np.eye(len(_STEPS)))
        return cls(_STEPS, np.stack([each.sum(axis=-1) for each in shares], axis=-1))

    def reversed(self) -> Self:
        return replace(self, steps=-self.steps)

    def grown(self, factor: FloatArray) -> Self:
        return replace(self, counts=self.counts * np.asarray(factor)[..., None])

    def p_values(self, above: FloatArray | float = 0.0) -> FloatArray:
        """For "the mean is at most `above`"."""
        payouts = (1 + self.steps) / np.maximum(np.add(1, above), _LEAST_ODDS)[..., None]
        logs = (self.counts[..., None] * np.log1p((payouts[..., None] - 1) * _STAKES)).sum(axis=-2)
        most = logs.max(axis=-1)
        log_wealth = most + np.log(np.exp(logs - most[..., None]) @ _SHARES)
        return np.where(np.less(above, -1), 0.0, np.exp(-np.maximum(log_wealth, 0)))

    def lower_limits(self, level: float) -> FloatArray:
        low, high = np.full(self.counts.shape[:-1], -1.0), np.ones(self.counts.shape[:-1])
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            is_ruled_out = self.p_values(middle) <= level
            low, high = np.where(is_ruled_out, middle, low), np.where(is_ruled_out, high, middle)
        return low
