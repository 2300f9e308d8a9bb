"""A pipeline's score on the real labels and on each draw of noise."""

import math
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, Note, learners
from rademacher._core.labels import Codes
from rademacher._metrics import Metric
from rademacher._pipelines import attempts
from rademacher._pipelines.exceedances import TIE
from rademacher._pipelines.fast import check, choosing, scoring, stand_ins
from rademacher._pipelines.fast.choosing import Series
from rademacher._pipelines.fast.fits import require
from rademacher._pipelines.fast.path import ChangingFolds, FastPath, FixedFolds, require_plain_fit
from rademacher._pipelines.fast.plain import PlainFit, plain_fit
from rademacher._pipelines.fast.tolerances import SINGLE_PRECISION
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.null_labels import Relabeller, Relabelling
from rademacher._pipelines.refit import CrossValidated, Function, Refit

_SERIES = "draws"


class RealScore(NamedTuple):
    value: float
    notes: list[Note]
    fits: list[PlainFit | None]  # what each fold predicted, for the check of a fast path


@dataclass(frozen=True, eq=False)
class NullDistribution:
    pipeline: CrossValidated | Function
    relabeller: Relabeller
    seed: int
    fast_path: FastPath | None = None
    series: Series = field(default_factory=lambda: Series.named(_SERIES))
    # Fast scores in this range are refitted: they may tie with the real one, but for rounding.
    near_misses: tuple[float, float] = (math.nan, math.nan)
    checked_blocks: dict[int, FloatArray] = field(default_factory=dict)  # of fast scores, by their first draw

    def real_score(self) -> RealScore:
        pipeline, rows, seed = self.pipeline, self.relabeller.rows, _engine.real_seed(self.seed)
        y = rows.reordered(np.arange(rows.n))  # made as a draw's labels are, and a copy
        fits: list[PlainFit | None] = []

        def watch(fitted: Any, X: Any, test: Codes) -> None:
            fits.append(plain_fit(fitted, X, test))

        def work() -> float:
            if isinstance(pipeline, CrossValidated) and self._metric:
                return pipeline.score(y, rows.weights, seed, self.seed, watch)
            return pipeline.score(y, rows.weights, seed, self.seed)

        return RealScore(*attempts.on_real_labels(work, seed, "The pipeline"), fits)

    def sped_up(self, real: RealScore, run: _engine.Run) -> tuple["NullDistribution", float]:
        """With a fast path if one reproduces refits, and the score for the draws to reach."""
        series = Series.named(_SERIES, run)
        found = None if series.began_with_refits else choosing.attempt(lambda: self._checked_path(real))
        path, again, blocks = found or (None, math.nan, {})
        # A p-value is valid for the real labels' score by the draws' own procedure, and for any lower one.
        # The lower of the two cannot flatter the user's model.
        compared = float(np.fmin(real.value, again))
        spread = float(np.nanstd(np.concatenate(list(blocks.values())))) if blocks else 0.0
        near_misses = compared - SINGLE_PRECISION.score * spread, compared - TIE * abs(compared)
        null = replace(self, fast_path=path, series=series, near_misses=near_misses, checked_blocks=blocks)
        return (null if path else null._with_stand_in(real)), compared

    def job(self) -> _engine.Job:
        return choosing.job(self.series, self.fast_path, self._fast_block, self._score, self.seed)

    @property
    def _folded(self) -> CrossValidated:
        assert isinstance(self.pipeline, CrossValidated)
        return self.pipeline

    @property
    def _metric(self) -> Metric | None:
        """The score, if a fast path may work it out."""
        pipeline, rows = self.pipeline, self.relabeller.rows
        if isinstance(pipeline, Function) or pipeline.scorer.is_own or self.relabeller.weights_follow:
            return None
        return scoring.batched_metric(pipeline.scoring, rows.n_classes if rows.classify else 0)

    def _checked_path(self, real: RealScore) -> tuple[FastPath, float, dict[int, FloatArray]]:
        """And its scores of the real labels and the first draws, or NaN for those left to a plain fit."""
        from sklearn import config_context

        require(real.fits and all(real.fits))
        assert self._metric
        pipeline, rows, path = self._folded, self.relabeller.rows, self._path()
        unmoved = Relabelling(np.arange(rows.n)[None], None)
        predicted = self._predicted(path, unmoved, [_engine.real_seed(self.seed)])
        trial = check.Trial(
            path,
            self._metric,
            fast=lambda start, stop: self._predicted_draws(path, start, stop),
            plain=self._plain_fits,
            score=self._scored,
        )
        with config_context(**pipeline.refit.config):
            blocks = trial.checked_blocks(predicted, real.fits, real.value)
            if path.model.searches:
                y, seed, folds = self._draw(0)
                labels = self._labels(self.relabeller.draw(self.seed, 0, 1))[0]
                check.require_each_candidate(pipeline.refit, y, labels, folds[0], self._metric, seed)
        return path, float(self._scored(predicted)[0]), blocks

    def _with_stand_in(self, real: RealScore) -> "NullDistribution":
        """If one matches plain fits to the first draws, and gives the real labels their very score."""
        if isinstance(self.pipeline, Function) or self.pipeline.scorer.is_own:
            return self
        pipeline = copy(self.pipeline)

        def trial(refit: Refit) -> None:
            for index in range(check.FEWEST_PIECES):
                (y, seed, folds), weights = self._draw(index), self.relabeller.labels(self.seed, index)[1]
                at = index % len(folds)
                refit.on_fold(refit.learner.fresh(seed), y, folds[at], weights, pipeline.kept, at)

        pipeline.refit = stand_ins.checked(self.pipeline.refit, trial)
        if pipeline.refit is self.pipeline.refit:
            return self
        other = replace(self, pipeline=pipeline)
        again = choosing.attempt(lambda: other.real_score().value)
        return other if again == real.value else self

    def _path(self) -> FastPath:
        pipeline = self._folded
        require_plain_fit(pipeline.refit)
        if pipeline.folds.fixed:
            folds = pipeline.splits(self.relabeller.rows.y, self.seed, self.seed)
            return FixedFolds.of(pipeline.refit, list(folds), pipeline.kept)
        return ChangingFolds.of(pipeline.refit, pipeline.folds.splitter)

    def _score(self, index: int, seed: int) -> float:
        return self.pipeline.score(*self.relabeller.labels(self.seed, index), seed, self.seed)

    def _draw(self, index: int) -> tuple[Any, int, list[Fold]]:
        """Its labels, the learner's seed and its folds."""
        y, seed = (
            self.relabeller.labels(self.seed, index)[0],
            _engine.learner_seeds(self.seed, index, index + 1),
        )
        learners.seed_globals(seed.item())
        return y, seed.item(), list(self._folded.splits(y, seed.item(), self.seed))

    def _plain_fits(self, index: int, chosen: range) -> list[PlainFit | None]:
        (y, seed, folds), refit, kept = self._draw(index), self._folded.refit, self._folded.kept
        seeded = refit.learner.fresh(seed)
        return [
            plain_fit(*refit.on_fold(seeded, y, folds[at], refit.rows.weights, kept, at), folds[at][1])
            for at in chosen
        ]

    def _fast_block(self, start: int) -> FloatArray:
        path = self.fast_path
        assert path
        if (found := self.checked_blocks.get(start)) is None:
            found = choosing.attempt(
                lambda: self._scored(self._predicted_draws(path, start, start + path.block))
            )
        if found is None:
            return np.full(path.block, np.nan)
        return np.where((self.near_misses[0] < found) & (found < self.near_misses[1]), np.nan, found)

    def _predicted_draws(self, path: FastPath, start: int, stop: int) -> list[scoring.Predicted]:
        span = self.seed, start, stop
        return self._predicted(path, self.relabeller.draw(*span), _engine.learner_seeds(*span).tolist())

    def _predicted(self, path: FastPath, draws: Relabelling, seeds: list[int]) -> list[scoring.Predicted]:
        rows, labels = self.relabeller.rows, self._labels(draws)

        def folds_of(at: int) -> list[Fold]:
            y = rows.reordered(draws.sources[at]) if draws.signs is None else rows.like_y(labels[at])
            return list(self._folded.splits(y, seeds[at], self.seed))

        assert self._metric
        return list(path.predicted(labels, self._metric, folds_of))

    def _labels(self, draws: Relabelling) -> Any:
        """As codes or numbers, with one row a draw."""
        rows = self.relabeller.rows
        labels = (rows.codes if rows.classify else rows.values)[draws.sources]
        return labels if draws.signs is None else labels * draws.signs

    def _scored(self, parts: list[scoring.Predicted]) -> FloatArray:
        pipeline = self._folded
        assert self._metric
        return scoring.score(parts, self._metric, pooled=pipeline.pooled, skips=pipeline.folds.by_date)
