"""A user's own score. It may be a median or have a threshold, so only a bootstrap shows how it varies."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, doubt, option
from rademacher._core.labels import Codes
from rademacher._core.learners import cause, repeatable, seed_globals
from rademacher._core.messages import words_of
from rademacher._core.phrases import quoted
from rademacher._inference import resamples
from rademacher._metrics.metric import Column, ratio
from rademacher._questions.leaderboard.predictions import Predictions
from rademacher._questions.leaderboard.scores import Part, Scores, known_from, with_steps
from rademacher._questions.leaderboard.units import Units

N_RESAMPLES = 999  # which gives a standard error to about 2%
MORE_RESAMPLES = 3999  # near the threshold
_MOST_FAILED = 0.05  # of the resamples. The rest must still stand for them all


def resampled_parts(
    predictions: Predictions, errors: FloatArray, units: Units, series: str, n_resamples: int, run: _engine.Run
) -> tuple[list[Part], list[Note]]:
    """Each resample plays the part of a unit, scaled so that the variances and covariances come out right."""
    by_benchmark = [units.of(at) for at in range(units.benchmarks.max() + 1)]
    scorer = _Scorer(predictions, units, run.seed)
    all_rows = np.arange(len(units.codes))
    real = scorer.scores(all_rows)
    _, notes = run.confirm("score", float(real.sum()), lambda: float(scorer.scores(all_rows).sum()))
    job = _engine.Job(series=f"{series} of rows", compute=scorer.resampled, threads=False, label="Resampling")
    found = _engine.collect(job, n_resamples, run, width=real.size)
    draws = found.values[~np.isnan(found.values[:, 0])].reshape(-1, *real.shape)
    if n_failed := n_resamples - len(draws):
        problem = f"{n_failed:,} of {n_resamples:,} resamples of the rows could not be scored."
        problem += " " + found.failure if found.failure else ""
        if n_failed > _MOST_FAILED * n_resamples:
            raise InputError(f"{problem} Give more rows, or another score.", code="too_little_data")
        notes.append(
            doubt(
                "failed_resamples",
                problem + " The intervals rest on the others.",
                "some resamples could not be scored",
            )
        )

    scale, no_models = float(np.abs(real).max()) or 1.0, np.zeros(real.shape[1], np.bool_)
    parts = []
    for at, (rows, _, own) in enumerate(by_benchmark):
        moves = (draws[:, at] - draws[:, at].mean(axis=0)).T / scale
        scores = Scores(
            names=list(predictions.columns),
            levels=real[at] / scale,
            sums=moves * (len(draws) * own.inflation) ** 0.5,
            origin=0.0,
            scale=scale,
            sizes=np.ones(len(draws)),
            n=len(draws),
            basis="normal",
            worth=own.worth,
            dof=known_from(_rarest(predictions.y[rows]), own),
            steps=np.zeros(real.shape[1]),
            reaches=np.zeros(real.shape[1]),
            error_of_errors=_error_of_deviations(moves),
            is_nearly_constant=no_models,
            lacks_interval=no_models,
        )
        steps = np.array([scorer.step(name, rows) for name in predictions.columns])
        parts.append((np.arange(len(draws)), with_steps(scores, steps, errors[:, rows], own)))
    return parts, notes


def _error_of_deviations(moves: FloatArray) -> float:
    """As a share of a deviation: √((κ − 1)/4n), for the rows' largest kurtosis κ or else the normal one."""
    squares = (moves / np.maximum(abs(moves).max(axis=1, keepdims=True), np.finfo(float).tiny)) ** 2
    kurtosis = ratio((squares**2).mean(axis=1), squares.mean(axis=1) ** 2, 0).max(initial=3)
    return float(((kurtosis - 1) / (4 * moves.shape[1])) ** 0.5)


def against_direction(predictions: Predictions, means: FloatArray, direction: int) -> Note | None:
    """A loss that is taken for a score would turn the ranking upside down."""
    assert callable(predictions.scoring)
    y, given = predictions.y, next(iter(predictions.columns.values()))
    classes, codes = np.unique(y, return_inverse=True)
    flawless = codes.astype(np.float64) if y.dtype.kind == "O" and given.dtype.kind != "O" else y.copy()
    if given.ndim > 1 and given.shape[1] == len(classes):
        flawless = (codes[:, None] == np.arange(len(classes))).astype(np.float64)
    try:
        with warnings.catch_warnings(action="ignore"):
            perfect = float(predictions.scoring(y.copy(), flawless))
    except Exception:  # it may need predictions of another shape
        return None
    if not direction * perfect < (direction * means).min():
        return None
    return doubt(
        "direction",
        f"Perfect predictions would score {perfect:.4g} and come last. If "
        f"{'lower' if direction > 0 else 'higher'} is better, give "
        + option("higher_is_better", direction < 0)
        + ".",
        "this score seems to run the other way",
    )


def _rarest(y: Column) -> Column:
    is_first = y == y[0]
    if is_first.all() or not (y[~is_first] == y[~is_first][0]).all():
        return np.ones(len(y), np.bool_)
    return np.asarray(is_first if 2 * is_first.sum() < len(y) else ~is_first)


@dataclass(frozen=True, eq=False)
class _Scorer:
    predictions: Predictions
    units: Units
    seed: int

    def scores(self, rows: Codes) -> FloatArray:
        """One row a benchmark and one column a model."""
        benchmarks = self.units.benchmarks
        each = [rows[benchmarks[rows] == at] for at in range(benchmarks.max() + 1)]
        with repeatable():
            seed_globals(self.seed)
            return np.array([[self._score(name, own) for name in self.predictions.columns] for own in each])

    def resampled(self, start: int, stop: int) -> _engine.Scores:
        codes, failure = self.units.codes, None
        width = (self.units.benchmarks.max() + 1) * len(self.predictions.columns)
        values = np.full((stop - start, width), np.nan)
        for at in range(start, stop):
            counts = resamples.counts(self.seed, at, at + 1, len(self.units.sizes))[0].astype(np.intp)
            try:
                values[at - start] = self.scores(np.arange(len(codes)).repeat(counts[codes])).ravel()
            except InputError as error:
                failure = failure or words_of(error).spelt()
        return _engine.Scores(values, failure)

    def step(self, name: str, rows: Codes) -> float:
        """If the predictions are labels, how far one moves the score, in the rarest or commonest class."""
        y, labels = self.predictions.y[rows], self.predictions.columns[name][rows]
        _, firsts, counts = np.unique(y, return_index=True, return_counts=True)
        if labels.ndim > 1 or 2 * len(firsts) > len(y) or 2 * sum(map(set(y).__contains__, labels)) <= len(y):
            return 0.0
        rare, common = firsts[counts.argsort(kind="stable")[[0, -1]]]
        moves = []
        with repeatable(), suppress(InputError):
            for row in (rare, common):
                either = (np.where(np.arange(len(y)) == row, y[other], labels) for other in (rare, common))
                moves.append(np.ptp([self._score(name, rows, each) for each in either]))
        return float(max(moves, default=0))

    def _score(self, name: str, rows: Codes, instead: Column | None = None) -> float:
        function: Callable[..., Any] = self.predictions.scoring  # type: ignore[assignment]
        prediction = self.predictions.columns[name][rows] if instead is None else instead
        try:
            score = float(function(self.predictions.y[rows], prediction))
        except Exception as error:
            raise InputError(
                f"The score of {quoted(name)} failed (" + cause(error) + "). It must be a function of "
                "(y, prediction) that gives one number.",
                code="model_failed",
            ) from error
        if not np.isfinite(score):
            raise InputError(f"The score of {quoted(name)} is {score}, not a finite number.", code="bad_value")
        return score
