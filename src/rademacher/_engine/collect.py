"""Figures for each draw, gathered in the draws' order."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._engine.loop import Job, Run, agree, first_figure

MOST_DRAWS = 10_000_000  # the result keeps every one, at 8 bytes each


class Scores(NamedTuple):
    """One row a draw. A draw that failed is NaN, and `failure` says why the first one did."""

    values: FloatArray
    failure: str | None = None


def collect(
    job: Job,
    n_draws: int,
    run: Run,
    *,
    width: int = 1,
    stop_at: Callable[[FloatArray], int | None] | None = None,
    after: Scores | None = None,
) -> Scores:
    """Run a job that computes `Scores` of `width` columns.

    `stop_at` is shown each draw once, in order, some at a time. It ends the run by saying how many of those
    to keep, so where a run stops does not depend on its parts. A run goes on `after` the draws it has.
    """
    table = _Table(n_draws, width, stop_at)
    if after is not None:
        table.enter(0, len(after.values), after)
    run.finish(job, table)
    return Scores(table.values, table.failure)


def repeats(job: Job, values: FloatArray) -> bool:
    """Whether the first draw that did not fail comes out the same again."""
    scored = np.flatnonzero(~np.isnan(values[:, 0]))[:1].tolist()
    return all(agree(first_figure(job, index), values[index, 0]) for index in scored)


class _Table:
    def __init__(self, n_draws: int, width: int, stop_at: Callable[[FloatArray], int | None] | None) -> None:
        self.values, self.done = np.empty((n_draws, width)), np.zeros(n_draws, np.bool_)
        self._stop_at, self._in_order = stop_at, 0
        self._first_failure: tuple[int, str | None] = n_draws, None

    @property
    def failure(self) -> str | None:
        return self._first_failure[1]

    def enter(self, start: int, stop: int, value: Scores) -> bytes:
        self.values[start:stop], self.done[start:stop] = value.values.reshape(stop - start, -1), True
        if value.failure and start < self._first_failure[0]:
            self._first_failure = start, value.failure
        return self.values[start:stop].astype("<f8").tobytes()

    def restore(self, start: int, stop: int, stored: bytes) -> None:
        values = np.frombuffer(stored, "<f8").reshape(stop - start, -1)[: len(self.done[start:stop])]
        # A failed draw is tried again: it may have failed because the last run was being stopped.
        good = np.flatnonzero(~np.isnan(values[:, 0]))
        self.values[start + good], self.done[start + good] = values[good], True

    def has_enough(self) -> bool:
        start, ahead = self._in_order, self.done[self._in_order : len(self.values)]
        if len(ahead) and ahead[0]:
            self._in_order += int(ahead.argmin()) or len(ahead)
            if self._stop_at and (kept := self._stop_at(self.values[start : self._in_order])) is not None:
                self.values = self.values[: start + kept].copy()
        return self._in_order >= len(self.values)
