"""A pipeline's score on the real labels and on each draw of noise."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rademacher import _engine
from rademacher._core import Note, learners
from rademacher._core.contracts import ONE_SECOND
from rademacher._pipelines import attempts
from rademacher._pipelines.fast_path import FastPath, find_fast_path
from rademacher._pipelines.null_labels import Relabeller, Relabelling
from rademacher._pipelines.refit import CrossValidated, Function


@dataclass(frozen=True, eq=False)
class NullDistribution:
    pipeline: CrossValidated | Function
    relabeller: Relabeller
    seed: int
    fast_path: FastPath | None = None

    def real_score(self) -> tuple[float, list[Note]]:
        rows, seed = self.relabeller.rows, _engine.real_seed(self.seed)
        y = rows.reordered(np.arange(rows.n))  # made as a draw's labels are, and a copy
        return attempts.on_real_labels(
            lambda: self.pipeline.score(y, rows.weights, seed, self.seed), seed, "The pipeline"
        )

    def sped_up(self, score: float) -> tuple["NullDistribution", float]:
        """With a fast path, if one gives the real `score` again, and the score as the draws will round it."""
        if not isinstance(self.pipeline, CrossValidated):
            return self, score
        with learners.repeatable():
            if not (fast_path := find_fast_path(self.pipeline, self.relabeller, self.seed)):
                return self, score
            unmoved = np.tile(np.arange(fast_path.rows.n), (fast_path.block, 1))
            again = float(fast_path.scores(Relabelling(unmoved, None))[0])
        if math.isclose(again, score, rel_tol=1e-6, abs_tol=1e-12):
            return replace(self, fast_path=fast_path), again
        return self, score

    def job(self) -> _engine.Job:
        size = None
        if fast_path := self.fast_path:
            n_blocks = int(ONE_SECOND / 5 / fast_path.operations_per_draw / fast_path.block)
            size = fast_path.block * max(1, n_blocks)
        return _engine.Job(series="draws", compute=self._scores, threads=False, size=size)

    def _scores(self, start: int, stop: int) -> _engine.Scores:
        scores = np.full(stop - start, np.nan)
        if fast_path := self.fast_path:
            block = fast_path.block
            with learners.repeatable():
                firsts = range(start - start % block, stop, block)
                blocks = [fast_path.scores(self.relabeller.draw(self.seed, i, i + block)) for i in firsts]
            scores = np.concatenate(blocks)[start % block :][: stop - start]
        left = np.flatnonzero(np.isnan(scores))
        seeds = _engine.learner_seeds(self.seed, start, stop)[left]
        plain = attempts.on_noise(self._score, (start + left).tolist(), seeds.tolist(), 1)
        scores[left] = plain.values[:, 0]
        return _engine.Scores(scores, plain.failure)

    def _score(self, index: int, seed: int) -> float:
        return self.pipeline.score(*self.relabeller.labels(self.seed, index), seed, self.seed)
