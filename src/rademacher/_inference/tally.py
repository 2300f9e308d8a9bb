"""Running draws, keeping a few figures for each draw and one count for each column, never their product."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.learners import one_thread

_BATCH, _BATCH_CELLS = 128, 1 << 22


class Tally(NamedTuple):
    figures: FloatArray  # one row a draw
    n_reached: NDArray[np.int64]  # one entry a column


# Given the seed, a whole batch's first and last-plus-one draws, and the part of it that is wanted.
Batch = Callable[[int, int, int, slice], Tally]


class Tallies:
    """One series of draws, which can be asked for more and makes none twice.

    BLAS rounds by shape, so each draw is computed at its own place in a batch of one fixed size. A batch has
    at most 128 draws, so a count of draws is `stored_as` one byte. The batches are dealt into `n_groups`.
    """

    def __init__(
        self,
        series: str,
        batch: Batch,
        n_units: int,
        run: _engine.Run,
        stored_as: str = "u1",
        n_groups: int = 1,
    ) -> None:
        size, seed = max(1, min(_BATCH, _BATCH_CELLS // n_units)), run.seed

        def compute(start: int, stop: int) -> Tally:
            first = start - start % size
            with one_thread():
                return batch(seed, first, first + size, slice(start - first, stop - first))

        self._job = _engine.Job(series=series, compute=compute, threads=True, size=size)
        self._run, self._ledger = run, _Ledger(stored_as, lambda start: start // size % n_groups)

    def up_to(self, n_draws: int) -> Tally:
        """`n_draws` is no fewer than it was last time."""
        self._ledger.done = np.pad(self._ledger.done, (0, n_draws - len(self._ledger.done)))
        self._run.finish(self._job, self._ledger)
        return self._ledger.total()

    def by_group(self) -> NDArray[np.int64]:
        """The counts so far, with a row for each group. The rows are independent."""
        return np.array([self._ledger.n_reached[group] for group in sorted(self._ledger.n_reached)])


def tally(series: str, batch: Batch, n_units: int, n_draws: int, run: _engine.Run) -> Tally:
    return Tallies(series, batch, n_units, run).up_to(n_draws)


class _Ledger:
    def __init__(self, stored_as: str, group_of: Callable[[int], int]) -> None:
        self.done, self._stored_as, self._group_of = np.zeros(0, np.bool_), stored_as, group_of
        self._figures: dict[int, FloatArray] = {}
        self.n_reached: dict[int, NDArray[np.int64]] = {}

    def enter(self, start: int, stop: int, value: Tally) -> bytes:
        self.done[start:stop], self._figures[start] = True, value.figures
        group = self._group_of(start)
        self.n_reached[group] = self.n_reached.get(group, 0) + value.n_reached
        width, n_reached = bytes([value.figures.shape[1]]), value.n_reached.astype(self._stored_as).tobytes()
        return width + value.figures.astype("<f8").tobytes() + n_reached

    def restore(self, start: int, stop: int, stored: bytes) -> None:
        # Counts cannot be split, so a part that runs past the end or overlaps another is done again.
        if stop <= len(self.done) and not self.done[start:stop].any():
            figures = np.frombuffer(stored, "<f8", stored[0] * (stop - start), offset=1)
            n_reached = np.frombuffer(stored, self._stored_as, offset=1 + figures.nbytes).astype(np.int64)
            self.enter(start, stop, Tally(figures.reshape(stop - start, -1), n_reached))

    def has_enough(self) -> bool:
        return bool(self.done.all())

    def total(self) -> Tally:
        figures = np.concatenate([self._figures[start] for start in sorted(self._figures)])
        return Tally(figures, np.sum(list(self.n_reached.values()), axis=0))
