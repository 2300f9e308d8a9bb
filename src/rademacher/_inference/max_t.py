"""Drawing the noise of some contrasts, to judge each against the largest of its family.

It keeps a few figures for each draw and one count for each contrast, and never their product.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._core.learners import one_thread
from rademacher._inference.resamples import Batch

METHOD = "resamples 2"  # in a checkpoint. Change it when a stored figure changes its meaning
_BATCH, _BATCH_CELLS = 128, 1 << 22
_NO_COUNTS = np.zeros(0, np.int64)


class Tally(NamedTuple):
    figures: FloatArray  # one row a figure, such as the largest error, and one column a draw
    counts: NDArray[np.int64] = _NO_COUNTS  # such as the draws that reached each contrast


class Contrasts(Protocol):
    """A family of comparisons, which are to hold all at once."""

    def tally(self, batch: Batch) -> Tally:
        """The figures are for the whole batch, and the counts for its wanted draws."""


class MaxT:
    """One series of draws, shared by some families. It can be asked for more, and makes none twice.

    BLAS rounds by shape, so each draw is computed at its own place in a batch of one fixed size. The batches
    are dealt into `n_groups`.
    """

    def __init__(
        self, families: Sequence[Contrasts], n_units: int, series: str, run: _engine.Run, n_groups: int = 1
    ) -> None:
        size, seed = max(1, min(_BATCH, _BATCH_CELLS // n_units)), run.seed

        def compute(start: int, stop: int) -> list[Tally]:
            first = start - start % size
            batch = Batch(seed, first, first + size, slice(start - first, stop - first))
            with one_thread():
                tallies = [family.tally(batch) for family in families]
            return [Tally(figures[:, batch.wanted], counts) for figures, counts in tallies]

        self._job = _engine.Job(series=series, compute=compute, threads=True, size=size)
        self._run, self._ledger = run, _Ledger(size, n_groups)

    def up_to(self, n_draws: int) -> list[Tally]:
        """One for each family. `n_draws` is no fewer than it was last time."""
        ledger = self._ledger
        ledger.done = np.pad(ledger.done, (0, n_draws - len(ledger.done)))
        self._run.finish(self._job, ledger)
        figures = zip(*(ledger.figures[start] for start in sorted(ledger.figures)), strict=True)
        return [Tally(np.hstack(each), self.by_group(at).sum(axis=0)) for at, each in enumerate(figures)]

    def by_group(self, family: int) -> NDArray[np.int64]:
        """Its counts so far, with a row for each group. The rows are independent."""
        return np.array([self._ledger.counts[group][family] for group in sorted(self._ledger.counts)])


class _Ledger:
    """A part is stored as its number of families, then each one's numbers of figures and counts, then those."""

    def __init__(self, batch_size: int, n_groups: int) -> None:
        self.done, self._batch_size, self._n_groups = np.zeros(0, np.bool_), batch_size, n_groups
        self.figures: dict[int, list[FloatArray]] = {}
        self.counts: dict[int, list[NDArray[np.int64]]] = {}

    def enter(self, start: int, stop: int, value: list[Tally]) -> bytes:
        figures, counts = (list(each) for each in zip(*value, strict=True))
        self.done[start:stop], self.figures[start] = True, figures
        group = start // self._batch_size % self._n_groups
        before = self.counts.get(group, [0 * each for each in counts])
        self.counts[group] = [old + new for old, new in zip(before, counts, strict=True)]
        lengths = np.array([len(value), *map(len, figures), *map(len, counts)], "<u4")
        return b"".join(map(np.ndarray.tobytes, (lengths, np.vstack(figures, dtype="<f8"), _packed(counts))))

    def restore(self, start: int, stop: int, stored: bytes) -> None:
        # Counts cannot be split, so a part that runs past the end or overlaps another is done again.
        if stop > len(self.done) or self.done[start:stop].any():
            return
        lengths = np.frombuffer(stored, "<u4", 1 + 2 * int.from_bytes(stored[:4], "little"))
        figure_ends, count_ends = lengths[1:].reshape(2, -1).cumsum(axis=1, dtype=np.intp)
        figures = np.frombuffer(stored, "<f8", figure_ends[-1] * (stop - start), lengths.nbytes)
        rest = stored[lengths.nbytes + figures.nbytes :]
        counts = np.frombuffer(rest, f"<u{len(rest) // count_ends[-1] if rest else 1}").astype(np.int64)
        parts = np.split(figures.reshape(-1, stop - start), figure_ends[:-1]), np.split(counts, count_ends[:-1])
        self.enter(start, stop, list(map(Tally, *parts)))

    def has_enough(self) -> bool:
        return bool(self.done.all())


def _packed(counts: list[NDArray[np.int64]]) -> NDArray[np.unsignedinteger]:
    """A count of one batch's draws takes one byte."""
    joined = np.concatenate(counts)
    return joined.astype(np.min_scalar_type(joined.max(initial=0)).newbyteorder("<"))
