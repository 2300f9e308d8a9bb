"""A user's own score. It may be a median or have a threshold, so only a bootstrap shows how it varies."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note, doubt
from rademacher._core.digests import digest
from rademacher._core.labels import Codes
from rademacher._core.learners import cause, repeatable, seed_globals
from rademacher._core.messages import words_of
from rademacher._core.phrases import quoted
from rademacher._inference import resamples
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, averaged, with_steps
from rademacher._metrics.metric import Column, ratio

N_RESAMPLES = 999  # which gives a standard error to about 2%
MORE_RESAMPLES = 3999  # near the threshold
_MOST_FAILED = 0.05  # of the resamples. The rest must still stand for them all


@dataclass(frozen=True, eq=False)
class UserFunction:
    function: Callable[..., Any]  # of (y, prediction)
    y: Column
    predictions: dict[str, Column]
    run: _engine.Run
    n_resamples: int = N_RESAMPLES

    @cached_property
    def influence(self) -> FloatArray:
        """A function has no such numbers, so its rows' errors stand in for them."""
        return np.array([_errors(self.y, column) for column in self.predictions.values()])

    def estimate(self, design: Design) -> Estimates:
        """Each resample plays the part of a unit, scaled so that the covariances come out right."""
        scorer = _Scorer(self.function, self.y, self.predictions, design, self.run.seed)
        real, draws, notes = self._resampled(scorer)
        scale, strata = float(np.abs(real).max()) or 1.0, []
        for at in range(design.n_strata):
            rows, _, own = design.stratum(at)
            moves = (draws[:, at] - draws[:, at].mean(axis=0)).T / scale
            found = Estimates(
                values=real[at] / scale,
                sums=moves * (len(draws) * own.inflation) ** 0.5,
                sizes=np.ones(len(draws)),
                n=len(draws),
                effective_size=own.effective_size,
                dof=own.dof_of(_rarest(self.y[rows])),
                scale=scale,
                shows_skew=False,
                error_of_errors=_error_of_deviations(moves),
            )
            steps = np.array([scorer.step(name, rows) for name in self.predictions])
            strata.append(with_steps(found, steps, self.influence[:, rows], own))
        return replace(averaged(strata, [np.arange(len(draws))] * len(strata), design), notes=tuple(notes))

    def _resampled(self, scorer: "_Scorer") -> tuple[FloatArray, FloatArray, list[Note]]:
        """The real scores, and those of each resample that could be scored."""
        run, design, all_rows = self.run, scorer.design, np.arange(len(self.y))
        real = scorer.scores(all_rows)
        _, notes = run.confirm("score", float(real.sum()), lambda: float(scorer.scores(all_rows).sum()))
        series = f"rows {digest(design.units, design.strata)[:16]}"
        job = _engine.Job(series=series, compute=scorer.resampled, threads=False, label="Resampling")
        found = _engine.collect(job, self.n_resamples, run, width=real.size)
        draws = found.values[~np.isnan(found.values[:, 0])].reshape(-1, *real.shape)
        if n_failed := self.n_resamples - len(draws):
            problem = f"{n_failed:,} of {self.n_resamples:,} resamples of the rows could not be scored."
            problem += " " + found.failure if found.failure else ""
            if n_failed > _MOST_FAILED * self.n_resamples:
                raise InputError(f"{problem} Give more rows, or another score.", code="too_little_data")
            notes.append(
                doubt(
                    "failed_resamples",
                    problem + " The intervals rest on the others.",
                    "some resamples could not be scored",
                )
            )
        return real, draws, notes


def _errors(y: Column, prediction: Column) -> FloatArray:
    if prediction.ndim > 1:
        return np.asarray(prediction.max(axis=1))
    if y.dtype.kind == "O":
        return np.asarray(y != prediction if prediction.dtype.kind == "O" else prediction, np.float64)
    return np.abs(y.astype(np.float64) - prediction)


def _error_of_deviations(moves: FloatArray) -> float:
    """As a share of a deviation: √((κ − 1)/4n), for the rows' largest kurtosis κ or else the normal one."""
    squares = (moves / np.maximum(abs(moves).max(axis=1, keepdims=True), np.finfo(float).tiny)) ** 2
    kurtosis = ratio((squares**2).mean(axis=1), squares.mean(axis=1) ** 2, 0).max(initial=3)
    return float(((kurtosis - 1) / (4 * moves.shape[1])) ** 0.5)


def _rarest(y: Column) -> Column:
    is_first = y == y[0]
    if is_first.all() or not (y[~is_first] == y[~is_first][0]).all():
        return np.ones(len(y), np.bool_)
    return np.asarray(is_first if 2 * is_first.sum() < len(y) else ~is_first)


@dataclass(frozen=True, eq=False)
class _Scorer:
    function: Callable[..., Any]
    y: Column
    predictions: dict[str, Column]
    design: Design
    seed: int

    def scores(self, rows: Codes) -> FloatArray:
        """One row a stratum and one column a candidate."""
        with repeatable():
            return self._seeded_scores(rows)

    def resampled(self, start: int, stop: int) -> _engine.Scores:
        codes, failure = self.design.units, None
        width = self.design.n_strata * len(self.predictions)
        values = np.full((stop - start, width), np.nan)
        with repeatable():  # once, as it takes longer than most scores
            for at in range(start, stop):
                counts = resamples.counts(self.seed, at, at + 1, len(self.design.sizes))[0].astype(np.intp)
                try:
                    rows = np.arange(len(codes)).repeat(counts[codes])
                    values[at - start] = self._seeded_scores(rows).ravel()
                except InputError as error:
                    failure = failure or words_of(error).spelt()
        return _engine.Scores(values, failure)

    def step(self, name: str, rows: Codes) -> float:
        """If the predictions are labels, how far one moves the score, in the rarest or commonest class."""
        y, labels = self.y[rows], self.predictions[name][rows]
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

    def _seeded_scores(self, rows: Codes) -> FloatArray:
        each = [rows[self.design.strata[rows] == at] for at in range(self.design.n_strata)]
        seed_globals(self.seed)
        return np.array([[self._score(name, own) for name in self.predictions] for own in each])

    def _score(self, name: str, rows: Codes, instead: Column | None = None) -> float:
        prediction = self.predictions[name][rows] if instead is None else instead
        try:
            score = float(self.function(self.y[rows], prediction))
        except Exception as error:
            raise InputError(
                f"The score of {quoted(name)} failed (" + cause(error) + "). It must be a function of "
                "(y, prediction) that gives one number.",
                code="model_failed",
            ) from error
        if not np.isfinite(score):
            raise InputError(f"The score of {quoted(name)} is {score}, not a finite number.", code="bad_value")
        return score
