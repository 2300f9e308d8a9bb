"""Which route a run's draws take, and their series in a checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, learners
from rademacher._pipelines import attempts
from rademacher._pipelines.fast.path import FastPath

_Value = TypeVar("_Value")


def attempt(work: Callable[[], _Value]) -> _Value | None:
    """None if only a plain fit can say what happens. It will then give any error in its own words."""
    with learners.repeatable(), np.errstate(all="ignore"):
        try:
            return work()
        except Exception:  # `Unsuitable`, or an input that scikit-learn has its own answer to
            return None


@dataclass(frozen=True)
class Series:
    """The names under which a checkpoint keeps one set of draws. Fast draws and refits are never mixed."""

    of_refits: str
    of_fast_path: str
    began_with_refits: bool = False  # and so goes on with them

    @classmethod
    def named(cls, name: str, run: _engine.Run | None = None) -> "Series":
        if not (run and run.checkpoint):
            return cls(name, f"checked {name}")
        # Unchecked fast draws could share the refits' name. Parts of refits start at one draw and at most
        # double, so a longer part was a batch.
        has_batches = any(stop - start > start + 1 for start, stop, _ in list(run.checkpoint.load(name)))
        of_refits = f"refitted {name}" if has_batches else name
        if has_batches or run.checkpoint.has(f"batched {name}"):
            run.note_new_series()
        return cls(of_refits, f"checked {name}", run.checkpoint.has(of_refits))


def job(
    series: Series,
    path: FastPath | None,
    block_from: Callable[[int], FloatArray],
    refit: Callable[[int, int], Any],
    seed: int,
    width: int = 1,
) -> _engine.Job:
    """Each draw by the fast path, or by `refit(index, seed)` where that gives NaN.

    The fast path gives the first of a draw's `width` figures, and the others are then 0.
    """

    def compute(start: int, stop: int) -> _engine.Scores:
        values = np.zeros((stop - start, width))
        values[:, 0] = in_blocks(path, block_from, start, stop)
        left = np.flatnonzero(np.isnan(values[:, 0]))
        if not len(left):
            return _engine.Scores(values)
        seeds = _engine.learner_seeds(seed, start, stop)[left].tolist()
        values[left], failure = attempts.on_noise(refit, (start + left).tolist(), seeds, width)
        return _engine.Scores(values, failure)

    name = series.of_fast_path if path else series.of_refits
    return _engine.Job(series=name, compute=compute, threads=False, size=path.block if path else None)


def in_blocks(
    path: FastPath | None, block_from: Callable[[int], FloatArray], start: int, stop: int
) -> FloatArray:
    """Each draw at its own place in its own block, so that it rounds alike in any run. NaN with no path."""
    if not path:
        return np.full(stop - start, np.nan)
    blocks = map(block_from, range(start - start % path.block, stop, path.block))
    return np.concatenate(list(blocks))[start % path.block :][: stop - start]
