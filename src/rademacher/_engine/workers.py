"""Where parts are computed: in this process, in joblib's workers, or on a Dask cluster.

Compiled code runs in threads, and refits in processes. Each worker is held to one BLAS thread, since more would
change the rounding. Of joblib's other backends, only Dask is followed.
"""

import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from rademacher._core import InputError
from rademacher._core.learners import cause

_Value = TypeVar("_Value")
Span = tuple[int, int]
_POLL_SECONDS, _SECONDS_WITHOUT_WORKERS = 0.005, 60  # the second leaves time to restart one
_REFITTING = threading.Lock()


class WorkerDied(Exception):
    """Parts that were handed back before this are good."""


@dataclass(frozen=True)
class Part(Generic[_Value]):
    start: int
    stop: int
    value: _Value
    seconds: float


def count(n_jobs: int | None) -> int:
    """None is one worker, or whatever an enclosing `joblib.parallel_config` says."""
    if "joblib" not in sys.modules and (n_jobs is None or n_jobs > 0):
        return n_jobs or 1
    from joblib import effective_n_jobs

    try:
        return max(1, int(effective_n_jobs(n_jobs)))
    except TimeoutError:
        raise InputError(
            "The Dask cluster has no workers. Start some with: dask worker ADDRESS", code="unavailable"
        ) from None


def parts(
    compute: Callable[[int, int], _Value], spans: Iterator[Span], n_workers: int, *, threads: bool
) -> Generator[Part[_Value]]:
    """Each span's part as soon as it is finished. `spans` is read only a little ahead of the work."""
    if client := _dask_client():
        return _on_cluster(client, compute if threads else partial(_one_at_a_time, compute), spans, n_workers)
    if n_workers == 1:
        return (_timed(compute, *span) for span in spans)
    return _in_pool(compute, spans, n_workers, threads)


def _timed(compute: Callable[[int, int], _Value], start: int, stop: int) -> Part[_Value]:
    began = time.perf_counter()
    value = compute(start, stop)
    return Part(start, stop, value, time.perf_counter() - began)


def _one_at_a_time(compute: Callable[[int, int], _Value], start: int, stop: int) -> _Value:
    """A Dask worker may have several threads, and a refit seeds the generators of the whole process."""
    with _REFITTING:
        return compute(start, stop)


def _in_pool(
    compute: Callable[[int, int], _Value], spans: Iterator[Span], n_workers: int, threads: bool
) -> Generator[Part[_Value]]:
    from joblib import Parallel, delayed

    pool = Parallel(
        n_workers,
        # Not a mere preference: refits in threads would share their seeds, and not every backend streams.
        backend="threading" if threads else "loky",
        return_as="generator_unordered",
        batch_size=1,
        mmap_mode="c",  # a large array is shared, and still as writable as it is for one worker
        initializer=end_with_parent,
    )
    results = pool(delayed(_timed)(compute, *span) for span in spans)
    try:
        while (part := next(results, None)) is not None:
            yield part
    except BrokenExecutor as error:
        raise WorkerDied from error
    finally:
        # Stop the workers now if the caller gave up. joblib warns of the unused parts, to no purpose.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            results.close()


def end_with_parent() -> None:
    """After a kill -9, joblib's workers would otherwise hold their memory and the terminal for minutes."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _dask_client() -> Any:
    if "distributed" not in sys.modules:
        return None
    from joblib.parallel import get_active_backend

    return getattr(get_active_backend()[0], "client", None)


def _on_cluster(
    client: Any, compute: Callable[[int, int], _Value], spans: Iterator[Span], n_workers: int
) -> Generator[Part[_Value]]:
    """Straight to the backend's client: joblib scatters data, which is lost with the worker that holds it."""
    from distributed import KilledWorker, as_completed

    # The result of a task reaches each worker once, and the scheduler can make it again.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = client.submit(_Parcel(compute).open, key=f"rademacher-data-{os.urandom(8).hex()}")
    waiting, running = as_completed(loop=client.loop, with_results=True), set()

    def submit(how_many: int) -> None:
        for span in islice(spans, how_many):
            running.add(future := client.submit(_timed, shared, *span, pure=False))
            waiting.add(future)

    try:
        submit(2 * n_workers)
        while running:
            future, part = _next_finished(client, waiting)
            running.remove(future)
            yield part
            submit(1)
    except KilledWorker as error:
        raise WorkerDied from error
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"The Dask cluster could not do the work ({cause(error)}). Check that it is still running, and "
            "that its scheduler and workers can import rademacher and the pipeline's modules.",
            code="unavailable",
        ) from error
    finally:
        if client.status == "running":
            client.cancel([*running, shared])


def _next_finished(client: Any, waiting: Any) -> Any:
    """Dask itself waits for ever for a worker."""
    last_seen = time.monotonic()
    while not waiting.has_ready():
        time.sleep(_POLL_SECONDS)
        if (unseen := time.monotonic() - last_seen) > 1 and client.nthreads():
            last_seen = time.monotonic()
        elif unseen > _SECONDS_WITHOUT_WORKERS:
            raise InputError(
                f"The Dask cluster has had no workers for {_SECONDS_WITHOUT_WORKERS} seconds. Start some with: "
                "dask worker ADDRESS. Any checkpoint has the finished draws.",
                code="unavailable",
            )
    return next(waiting)


@dataclass(frozen=True)
class _Parcel:
    """Keeps Dask from searching the contents for tasks."""

    contents: Any

    def open(self) -> Any:
        return self.contents
