"""A pipeline in any language, as a function of (X, y)."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rademacher._core import InputError

if TYPE_CHECKING:
    import pandas as pd

_PLACE = "{}"
_SCRIPTS = (".do", ".jl", ".js", ".m", ".pl", ".py", ".r", ".rb", ".sh", ".sql")


class Command:
    """Writes the table with the draw's labels, runs the command on it and reads the last line it prints."""

    __name__ = "the command"

    def __init__(self, line: str, *, target: str, weights: str | None) -> None:
        try:
            self._words = shlex.split(line, posix=os.name != "nt")
        except ValueError as error:
            raise InputError(f"--command cannot be split into words: {error}.", code="bad_option") from None
        if not self._words or not shutil.which(self._words[0]):
            raise InputError(
                f"--command must start with a program that can be run, and {line!r:.60} does not.",
                code="bad_option",
            )
        if not any(_PLACE in word for word in self._words):
            self._words.append(_PLACE)
        self._target, self._weights = target, weights
        # Kept so that a checkpoint can tell when a script has been edited.
        self._scripts = [
            Path(word).read_bytes()
            for word in self._words
            if word.lower().endswith(_SCRIPTS) and Path(word).is_file()
        ]

    def __call__(
        self, table: "pd.DataFrame", y: "pd.Series[Any]", seed: int, sample_weight: Any = None
    ) -> float:
        table = table.copy(deep=False)
        table[self._target] = y.to_numpy()
        if self._weights is not None:
            table[self._weights] = sample_weight
        with tempfile.TemporaryDirectory(prefix="rademacher-") as folder:
            data, out, err = (Path(folder, name) for name in ("table.csv", "out", "err"))
            table.to_csv(data, index=False)
            with out.open("wb") as stdout, err.open("wb") as stderr:
                status = subprocess.call(
                    [word.replace(_PLACE, str(data)) for word in self._words],
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    env=os.environ | {"RADEMACHER_SEED": str(seed)},
                )
            if status:
                raise RuntimeError(f"the command exited with status {status}: {_last_line(err)}")
            line = _last_line(out)
        try:
            return float(line)
        except ValueError:
            raise ValueError(f"the command's last line must be one number, and it is {line!r:.80}") from None


def _last_line(path: Path) -> str:
    with path.open(errors="replace") as lines:
        return "".join(deque(filter(None, map(str.strip, lines)), maxlen=1))
