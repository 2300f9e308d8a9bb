"""The only loop. Work comes in short parts, so progress moves and Ctrl-C is heard between them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from rademacher._core import ExactMean, InputError, Sup, options
from rademacher._core.contracts import ONE_SECOND
from rademacher._engine.progress import Progress, reporter

_Part = TypeVar("_Part")
_BATCH_OPERATIONS = ONE_SECOND / 5
_NOISE_CELLS = 1 << 25  # in flight across all workers
_BATCH_CELLS = 1 << 23  # larger blocks go back to the system and are paged in anew for every batch
_VECTOR_LANES = 64
_MOST_IN_BATCH = 1 << 13


@dataclass(frozen=True)
class Run:
    """How work is carried out. Nothing here changes a result."""

    n_jobs: int = 1
    progress: Progress = False

    def __post_init__(self) -> None:
        if options.whole_number("n_jobs", self.n_jobs, -1024, 1024) == 0:
            raise InputError("n_jobs cannot be 0. Give a number of workers, or -1 for every core.")

    @property
    def workers(self) -> int:
        if self.n_jobs > 0:
            return self.n_jobs
        from joblib import effective_n_jobs

        return int(effective_n_jobs(self.n_jobs))

    def batch_size(self, sup: Sup, n_draws: int) -> int:
        workers = self.workers
        by_time = int(_BATCH_OPERATIONS / sup.operations_per_draw())
        by_memory = min(_NOISE_CELLS // (sup.n * workers), max(_BATCH_CELLS // sup.n, _VECTOR_LANES))
        size = max(1, min(by_time, by_memory, _MOST_IN_BATCH))
        # Equal batches, as many for each worker, so that none sits idle at the end.
        rounds = -(-n_draws // (size * workers))
        return -(-n_draws // (rounds * workers))

    def each(
        self, part: Callable[[int], _Part], n_parts: int, keep: Callable[[_Part], object], *, threads: bool
    ) -> None:
        """Hand `keep` the results of `part(0)`, `part(1)`, … in order."""
        with (
            reporter(self.progress, "Fitting noise") as report,
            self._results(part, n_parts, threads) as results,
        ):
            for done, result in enumerate(results, 1):
                keep(result)
                report(done, n_parts)

    @contextmanager
    def _results(self, part: Callable[[int], _Part], n_parts: int, threads: bool) -> Iterator[Iterator[_Part]]:
        if n_parts == 1 or self.workers == 1:
            yield map(part, range(n_parts))
            return
        from joblib import Parallel, delayed

        pool = Parallel(self.workers, prefer="threads" if threads else "processes", return_as="generator")
        results = pool(delayed(part)(index) for index in range(n_parts))
        try:
            yield results
        finally:
            # Stop the workers now if the caller gave up. joblib warns of the unused parts, to no purpose.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                results.close()


def add_up(mean: ExactMean, run: Run, *, threads: bool) -> Fraction:
    total = Fraction(0)

    def keep(part: Fraction) -> None:
        nonlocal total
        total += part

    run.each(mean.part, mean.n_parts, keep, threads=threads)
    return total
