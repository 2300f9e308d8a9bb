"""A pipeline's score on the real labels and on each draw of noise."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rademacher import _engine
from rademacher._core import Note, learners
from rademacher._core.contracts import ONE_SECOND
from rademacher._pipelines import attempts
from rademacher._pipelines.fast_path import Shortcut, find_shortcut
from rademacher._pipelines.null_labels import Relabeller, Relabelling
from rademacher._pipelines.refit import CrossValidated, Function


@dataclass(frozen=True, eq=False)
class Shuffled:
    pipeline: CrossValidated | Function
    relabeller: Relabeller
    seed: int
    shortcut: Shortcut | None = None

    def real_score(self) -> tuple[float, list[Note]]:
        rows, seed = self.relabeller.rows, _engine.real_seed(self.seed)
        y = rows.reordered(np.arange(rows.n))  # made as a draw's labels are, and a copy
        return attempts.on_real_labels(
            lambda: self.pipeline.score(y, rows.weights, seed, self.seed), seed, "The pipeline"
        )

    def sped_up(self, score: float) -> tuple["Shuffled", float]:
        """With a shortcut, if one gives the real `score` again, and the score as the draws will round it."""
        if not isinstance(self.pipeline, CrossValidated):
            return self, score
        with learners.repeatable():
            if not (shortcut := find_shortcut(self.pipeline, self.relabeller, self.seed)):
                return self, score
            unmoved = np.tile(np.arange(shortcut.rows.n), (shortcut.block, 1))
            again = float(shortcut.scores(Relabelling(unmoved, None))[0])
        if math.isclose(again, score, rel_tol=1e-6, abs_tol=1e-12):
            return replace(self, shortcut=shortcut), again
        return self, score

    def job(self) -> _engine.Job:
        size = None
        if shortcut := self.shortcut:
            size = shortcut.block * max(1, int(ONE_SECOND / 5 / shortcut.operations_per_draw / shortcut.block))
        return _engine.Job(series="draws", compute=self._scores, threads=False, size=size)

    def _scores(self, start: int, stop: int) -> _engine.Scores:
        scores = np.full(stop - start, np.nan)
        if shortcut := self.shortcut:
            block = shortcut.block
            with learners.repeatable():
                firsts = range(start - start % block, stop, block)
                blocks = [shortcut.scores(self.relabeller.draw(self.seed, i, i + block)) for i in firsts]
            scores = np.concatenate(blocks)[start % block :][: stop - start]
        left = np.flatnonzero(np.isnan(scores))
        seeds = _engine.learner_seeds(self.seed, start, stop)[left]
        plain = attempts.on_noise(self._score, (start + left).tolist(), seeds.tolist(), 1)
        scores[left] = plain.values[:, 0]
        return _engine.Scores(scores, plain.failure)

    def _score(self, index: int, seed: int) -> float:
        return self.pipeline.score(*self.relabeller.labels(self.seed, index), seed, self.seed)
