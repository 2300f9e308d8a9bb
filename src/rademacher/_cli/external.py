"""A program in any language, as a function of a table."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rademacher._cli.destinations import words_of
from rademacher._core import InputError

if TYPE_CHECKING:
    import pandas as pd

_PLACE = "{}"
_USUAL_SECONDS, _WATCH_SECONDS = 3600, 0.05
_MOST_BYTES, _TAIL_BYTES = 10**8, 1 << 16
_ERROR_LINES, _ERROR_LETTERS = 4, 250  # R ends with its calls and "Execution halted", after the cause
_OWN_GROUP = None if os.name == "nt" else 0
_SCRIPTS = (".do", ".jl", ".js", ".m", ".pl", ".py", ".r", ".rb", ".sh", ".sql")


class Program:
    """Writes the table, runs the command on it and reads the last line it prints."""

    __name__ = "the command"

    def __init__(self, line: str, timeout: float | None = None) -> None:
        try:
            self._words = words_of(line, on_windows=os.name == "nt")
        except ValueError as error:
            raise InputError(f"--command cannot be split into words: {error}.", code="bad_option") from None
        if not self._words or not shutil.which(self._words[0]):
            raise InputError(
                f"--command must start with a program that can be run, and {line!r:.60} does not.",
                code="bad_option",
            )
        if not any(_PLACE in word for word in self._words):
            self._words.append(_PLACE)
        self._timeout = timeout or _USUAL_SECONDS
        # Kept so that a checkpoint can tell when a script has been edited.
        self._scripts = [
            Path(word).read_bytes()
            for word in self._words
            if word.lower().endswith(_SCRIPTS) and Path(word).is_file()
        ]

    def score(self, table: "pd.DataFrame", seed: int) -> float:
        with _ending_tidily(), tempfile.TemporaryDirectory(prefix="rademacher-") as folder:
            data, out, err = (Path(folder, name) for name in ("table.csv", "out", "err"))
            table.to_csv(data, index=False)
            words = [word.replace(_PLACE, str(data)) for word in self._words]
            if status := _run(words, out, err, seed, self._timeout):
                said = " ".join(_last_lines(err, _ERROR_LINES))[-_ERROR_LETTERS:]
                raise RuntimeError(f"the command exited with status {status}: {said}")
            line = "".join(_last_lines(out, 1))
        try:
            return float(line)
        except ValueError:
            raise ValueError(f"the command's last line must be one number, and it is {line!r:.80}") from None


class Command(Program):
    """A pipeline, as a function of (X, y). Its table has the draw's labels."""

    def __init__(self, line: str, *, target: str, weights: str | None, timeout: float | None = None) -> None:
        super().__init__(line, timeout)
        self._target, self._weights = target, weights

    def __call__(
        self, table: "pd.DataFrame", y: "pd.Series[Any]", seed: int, sample_weight: Any = None
    ) -> float:
        table = table.copy(deep=False)
        table[self._target] = y.to_numpy()
        if self._weights is not None:
            table[self._weights] = sample_weight
        return self.score(table, seed)


class Research(Program):
    """Research, as a function of the prices. Their dates or labels are its table's first column."""

    def __call__(self, prices: "pd.DataFrame", seed: int) -> float:
        index = prices.index
        if index.name is None and index.dtype.kind != "M":
            return self.score(prices, seed)
        return self.score(prices.reset_index(names=index.name or "date", allow_duplicates=True), seed)


def _run(words: list[str], out: Path, err: Path, seed: int, seconds: float) -> int:
    """Its exit status. However this ends, the command and whatever it started end too."""
    environment, deadline = os.environ | {"RADEMACHER_SEED": str(seed)}, time.monotonic() + seconds
    with (
        out.open("wb") as stdout,
        err.open("wb") as stderr,
        subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            env=environment,
            process_group=_OWN_GROUP,
        ) as process,
    ):
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(_WATCH_SECONDS)
                if out.stat().st_size + err.stat().st_size > _MOST_BYTES:
                    raise RuntimeError(f"the command printed over {_MOST_BYTES // 10**6} MB, and was stopped")
            raise TimeoutError(f"the command was stopped after {seconds:g} seconds. --timeout allows more")
        finally:
            with suppress(ProcessLookupError, PermissionError):
                process.kill() if _OWN_GROUP is None else os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """Python's own answer to SIGTERM would leave the command running, and the copy of the data on disk."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _last_lines(path: Path, count: int) -> list[str]:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return list(filter(None, map(str.strip, file.read().decode(errors="replace").splitlines())))[-count:]
