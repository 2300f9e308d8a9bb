"""The only loop. Work comes in short parts, so progress moves, Ctrl-C is heard and little is ever lost."""

import logging
import math
import os
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from copy import copy
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError, Note, doubt, info, option, options
from rademacher._core.learners import one_thread
from rademacher._core.messages import Phrase, Words
from rademacher._core.phrases import counted
from rademacher._engine import workers
from rademacher._engine.checkpoint import ByMethod, Checkpoint, Record
from rademacher._engine.progress import Progress, reporter
from rademacher._engine.seeds import Seed, as_seed

CheckpointPath = str | os.PathLike[str] | None
_PART_SECONDS = 0.2
_UNSAVED_SECONDS = 0.1  # of work. Tiny parts share a commit
_MOST_DEATHS = 3  # in a row, with the first missing draw still missing
_RECHECKED = 5  # stored draws, from the lowest to the highest
_LONG_SECONDS, _SURE_SECONDS = 60, 2  # a job that is long, and the time after which its pace is trusted
_UNREPEATABLE = doubt(
    "unrepeatable",
    "The pipeline scores differently each time it runs, so a change to it could have gone unnoticed. The real "
    "score is the one in the checkpoint.",
    "the scores change from run to run",
)


@dataclass(frozen=True, kw_only=True)
class Job:
    """Work on items 0, 1, 2, …, where `compute(start, stop)` gives the same for an item in any span."""

    series: str  # its name in a checkpoint
    compute: Callable[[int, int], Any]
    threads: bool  # whether it releases the GIL. If not, workers are processes
    size: int | None = None  # of a part. None is for work of unknown cost, which is timed as it goes
    label: str = "Fitting noise"
    if_long: Words = ""  # what to advise, once it is clear that the job will take minutes


class Ledger(Protocol):
    """What becomes of a job's parts."""

    done: NDArray[np.bool_]

    def enter(self, start: int, stop: int, value: Any) -> bytes:
        """Take in a finished part, and give it as it is to be stored."""

    def restore(self, start: int, stop: int, stored: bytes) -> None: ...

    def has_enough(self) -> bool: ...


class Run:
    """The seed, and how work is carried out. Nothing but the seed changes a result."""

    def __init__(self, rng: Seed, n_jobs: int | None, progress: Progress) -> None:
        if n_jobs == 0:
            raise InputError(
                option("n_jobs") + " cannot be 0. Give a number of workers, or -1 for every core.",
                code="bad_option",
            )
        self.seed, self.workers = as_seed(rng), workers.count(n_jobs)
        self.checkpoint: Checkpoint | None = None
        self._seed_given, self._started_afresh = rng is not None, False
        self._progress = progress if callable(progress) else options.switch("progress", progress)

    def quiet(self) -> "Run":
        """The same run with no progress shown, for a few draws beside those that were asked for."""
        run = copy(self)
        run._progress = False
        return run

    def resume(
        self,
        path: CheckpointPath,
        settings: Callable[[], dict[str, str]],
        method: str = "",
        by_method: ByMethod | None = None,
    ) -> None:
        """Keep finished work in `path`, if there is one. This may change a seed that was not given.

        Work that was done by another `method` for the same `settings` stays in the file, and is not used.
        So does work whose settings differ only `by_method`.
        """
        if path is not None:
            self.checkpoint = Checkpoint(path, method)
            self.checkpoint.join(settings(), self.seed, seed_given=self._seed_given, by_method=by_method)
            self.seed = self.checkpoint.seed
            self.supersede("", self.checkpoint.method)

    def supersede(self, former: str, current: str) -> None:
        """Notes it if the checkpoint has series whose names start with `former`, and none with `current`."""
        if self.checkpoint and self.checkpoint.has_any(former) and not self.checkpoint.has_any(current):
            self.note_new_series()

    def notes(self) -> Iterator[Note]:
        if self._started_afresh:
            yield info(
                "new_series",
                "The checkpoint's earlier draws came from another method. They stay in the file, and this run "
                "drew afresh.",
            )

    def note_new_series(self) -> None:
        """For a caller that has found draws of another method in the checkpoint, and leaves them there."""
        self._started_afresh = True

    def confirm(self, series: str, value: float, again: Callable[[], float]) -> tuple[float, list[Note]]:
        """The `value` that the checkpoint's first run found.

        No hash sees all that a pipeline depends on, so the same figure is the last check that it is the same.
        """
        if not self.checkpoint:
            return value, []
        self.checkpoint.save(series, [(0, 1, struct.pack("<d", value))])
        ((*_, stored),) = self.checkpoint.load(series)
        (first,) = struct.unpack("<d", stored)
        return first, self.require_same(series, first, value, again)

    def require_same(self, name: str, stored: float, value: float, again: Callable[[], float]) -> list[Note]:
        """A figure that differs from itself shows nothing, and gets a note."""
        if not self.checkpoint or agree(stored, value):
            return []
        if agree(again(), value) and agree(again(), value):
            self.checkpoint.refuse(
                f"comes from another pipeline, whose {name} was {stored:.6g}, not {value:.6g}"
            )
        return [_UNREPEATABLE]

    def recheck(self, job: Job, width: int = 1) -> None:
        """Refuses a checkpoint whose draws, of `width` figures each, this job would not give.

        A change to a pipeline can leave its hash and its real score alone, as when a search is widened.
        """
        if not self.checkpoint:
            return
        stored = {
            start + at: float(value)
            for start, _, values in self.checkpoint.load(job.series)
            for at, value in enumerate(np.frombuffer(values, "<f8")[::width])
            if not math.isnan(value)
        }
        by_value = sorted(stored, key=stored.__getitem__)
        for index in dict.fromkeys(
            by_value[at * (len(stored) - 1) // (_RECHECKED - 1)] for at in range(_RECHECKED) if stored
        ):
            value = first_figure(job, index)
            # One that differs from itself shows nothing, and gets a note of its own.
            if not agree(stored[index], value) and all(
                agree(first_figure(job, index), value) for _ in range(2)
            ):
                self.checkpoint.refuse(
                    f"comes from another pipeline, whose draw {index:,} was {stored[index]:.6g}, "
                    f"not {value:.6g}"
                )

    def finish(self, job: Job, ledger: Ledger) -> None:
        for record in self.checkpoint.load(job.series) if self.checkpoint else ():
            ledger.restore(*record)
        deaths: list[int] = []
        while not ledger.has_enough():
            try:
                self._work(job, ledger)
            except workers.WorkerDied as error:
                deaths.append(int(ledger.done.argmin()))
                if deaths.count(deaths[-1]) == _MOST_DEATHS:
                    kept = "The finished draws are in the checkpoint. " if self.checkpoint else ""
                    raise InputError(
                        f"Workers died {_MOST_DEATHS} times at about draw {deaths[-1]:,}. {kept}The fit "
                        "may crash or run out of memory: try fewer workers, with " + option("n_jobs") + ".",
                        code="unavailable",
                    ) from error.__cause__

    def _work(self, job: Job, ledger: Ledger) -> None:
        spans = _Spans(ledger.done, job.size)
        n_done, total = int(ledger.done.sum()), len(ledger.done)
        n_workers = 1 if total - n_done <= (job.size or 1) else self.workers
        unsaved: list[Record] = []
        unsaved_seconds, pace = 0.0, _Pace(job.if_long, total - n_done, n_workers)
        with (
            # Held throughout, or one worker would lift the limit on BLAS under another.
            one_thread() if job.threads and n_workers > 1 else nullcontext(),
            reporter(self._progress, job.label) as report,
            closing(workers.parts(job.compute, iter(spans), n_workers, threads=job.threads)) as parts,
        ):
            try:
                for part in parts:
                    stored = ledger.enter(part.start, part.stop, part.value)
                    if self.checkpoint:
                        unsaved.append((part.start, part.stop, stored))
                        if (unsaved_seconds := unsaved_seconds + part.seconds) > _UNSAVED_SECONDS:
                            self.checkpoint.save(job.series, unsaved)
                            unsaved, unsaved_seconds = [], 0.0
                    spans.learn_from(part)
                    pace.learn_from(part)
                    report(n_done := n_done + part.stop - part.start, total)
                    if ledger.has_enough():
                        break
            finally:
                if self.checkpoint and unsaved:
                    self.checkpoint.save(job.series, unsaved)


def first_figure(job: Job, index: int) -> float:
    return float(job.compute(index, index + 1).values.flat[0])


def agree(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-6)  # another machine may round in another way


class _Pace:
    """Says once, and early, that a job will be long."""

    def __init__(self, advice: Words, n_items: int, n_workers: int) -> None:
        self._advice, self._n_items, self._n_workers = advice, n_items, n_workers
        self._seconds, self._n_done = 0.0, 0

    def learn_from(self, part: workers.Part[Any]) -> None:
        self._seconds, self._n_done = self._seconds + part.seconds, self._n_done + part.stop - part.start
        seconds = self._seconds / self._n_done * self._n_items / self._n_workers
        if self._advice and self._seconds > _SURE_SECONDS and seconds > _LONG_SECONDS:
            words = Phrase.of(f"This will take about {counted(round(seconds / 60), 'minute')}. " + self._advice)
            logging.getLogger("rademacher").warning("%s", words.spelt(), extra={"words": words})
            self._advice = ""


class _Spans:
    """The items that are missing, cut into parts."""

    def __init__(self, done: NDArray[np.bool_], size: int | None) -> None:
        self._gaps = np.flatnonzero(np.diff(done, prepend=True, append=True)).reshape(-1, 2).tolist()
        self._size, self._timed = size or 1, size is None

    def __iter__(self) -> Iterator[workers.Span]:
        for start, end in self._gaps:
            while start < end:
                stop = min(start + self._size if self._timed else (start // self._size + 1) * self._size, end)
                yield start, stop
                start = stop

    def learn_from(self, part: workers.Part[Any]) -> None:
        if self._timed:
            count = part.stop - part.start
            self._size = max(1, int(count * min(2.0, _PART_SECONDS / max(part.seconds, 1e-9))))
