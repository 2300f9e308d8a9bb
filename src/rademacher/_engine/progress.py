"""Telling the caller how far a run has come."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Report = Callable[[int, int], object]
Progress = bool | Report
_QUIET_SECONDS = 0.5


@contextmanager
def reporter(progress: Progress, label: str) -> Iterator[Report]:
    """A function of (done, total). `True` gives a bar on standard error once the work proves long."""
    if callable(progress):
        yield progress
        return
    if not progress:
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.progress import Progress as Bar

    bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(label)
    show_at = time.monotonic() + _QUIET_SECONDS

    def report(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        if done < total and time.monotonic() > show_at:
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
