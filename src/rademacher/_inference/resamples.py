"""Noise as weights on units (blocks of periods, items or groups), so that a batch of draws is a product."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher.noise import Signs

_BOOTSTRAP_STREAM, _STATIONARY_STREAM, _NORMAL_STREAM = 13, 14, 15  # apart from the engine's


@dataclass(frozen=True, eq=False)
class Batch:
    """The draws from `start` to `stop`. Each method gives one row a draw."""

    seed: int
    start: int
    stop: int
    wanted: slice  # of these draws
    _made: dict[tuple[str, int], FloatArray] = field(default_factory=dict)  # for the families to share

    def counts(self, n: int) -> FloatArray:
        return counts(self.seed, self.start, self.stop, n)

    def signs(self, n: int) -> FloatArray:
        return signs(self.seed, self.start, self.stop, n)

    def flipped(self, sums: FloatArray) -> FloatArray:
        """Each row's total with a random sign on each unit."""
        if (key := ("signs", id(sums))) not in self._made:
            self._made[key] = self.signs(sums.shape[1]) @ sums.T
        return self._made[key]

    def weighted(self, sums: FloatArray) -> FloatArray:
        """Each row's total with a normal weight on each unit: the multiplier bootstrap."""
        if (key := ("normals", id(sums))) not in self._made:
            self._made[key] = normals(self.seed, self.start, self.stop, sums.shape[1]) @ sums.T
        return self._made[key]


def signs(seed: int, start: int, stop: int, n: int) -> FloatArray:
    return Signs().draw(seed, start, stop, n).astype(np.float64)


def normals(seed: int, start: int, stop: int, n: int) -> FloatArray:
    from scipy.special import ndtri

    return ndtri(((_words(seed, _NORMAL_STREAM, start, stop, n) >> np.uint64(12)) + 0.5) / 2**52)


def counts(seed: int, start: int, stop: int, n: int) -> FloatArray:
    """How often each unit is picked in n picks with replacement, one row a draw."""
    picks = (_words(seed, _BOOTSTRAP_STREAM, start, stop, n) % np.uint64(n)).astype(np.intp)
    picks += n * np.arange(stop - start)[:, None]
    return np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(np.float64)


def stationary_rows(seed: int, start: int, stop: int, n: int, block: int) -> NDArray[np.intp]:
    """Politis and Romano's resample: circular runs of rows, whose mean length is `block`."""
    words = _words(seed, _STATIONARY_STREAM, start, stop, 2 * n)
    jumps = words[:, :n] % np.uint64(block) == 0
    run_start = np.maximum.accumulate(np.where(jumps, np.arange(n), 0), axis=1)
    landing = np.take_along_axis(words[:, n:] % np.uint64(n), run_start, axis=1).astype(np.intp)
    return np.asarray((landing + np.arange(n) - run_start) % n)


def _words(seed: int, stream: int, start: int, stop: int, n: int) -> NDArray[np.uint64]:
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(stream,))).advance(start * n)
    return bits.random_raw((stop - start, n))
