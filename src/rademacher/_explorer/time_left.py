"""How long a job's planned draws will still take, at its pace so far."""

import math
import time
from collections.abc import Callable

from rademacher._core.phrases import counted
from rademacher._explorer import limits

_SURE_SECONDS, _LONG_SECONDS = 2, 10  # the time after which a pace is trusted, and a job that is long


class TimeLeft:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._deadline = clock, clock() + limits.MOST_SECONDS
        self._done = self._total = self._done_at_first = 0
        self._first = 0.0

    def in_words(self, done: int, total: int) -> str:
        """Nothing for a short job, or until the pace is known."""
        now = self._clock()
        # Each series has its own pace. It is timed from its first report, which may have waited for a compile.
        if total != self._total or done <= self._done:
            self._first, self._done_at_first = now, done
        self._done, self._total = done, total
        if (taken := now - self._first) < _SURE_SECONDS:
            return ""
        left = taken * (total - done) / (done - self._done_at_first)
        if not left or taken + left < _LONG_SECONDS:
            return ""
        limit = f", which is past the limit of {_rounded(limits.MOST_SECONDS)}" * (now + left > self._deadline)
        return f"About {_rounded(left)} left{limit}"


def _rounded(seconds: float) -> str:
    """Coarsely, so that it does not flicker."""
    if seconds <= 90:
        return counted(5 * math.ceil(seconds / 5), "second")
    minutes = round(seconds / 60)
    return counted(minutes, "minute") if minutes <= 90 else counted(round(minutes / 60), "hour")
