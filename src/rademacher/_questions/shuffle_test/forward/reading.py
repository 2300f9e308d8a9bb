"""The five fits of one deal, and their p-value."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rademacher import _engine
from rademacher._core import InputError, Note, doubt, option
from rademacher._core.phrases import counted
from rademacher._pipelines import attempts
from rademacher._pipelines.refit import Refit
from rademacher._questions.shuffle_test.forward import law
from rademacher._questions.shuffle_test.forward.deals import USE_REFITS, Block
from rademacher._questions.shuffle_test.forward.standing import Standing, predictions, standing
from rademacher._questions.shuffle_test.result import PredictedBlock

BORDERLINE = 1 / 5, 4  # times δ


@dataclass(frozen=True, kw_only=True)
class Reading:
    blocks: tuple[PredictedBlock, ...]
    score: float
    p_value: float
    resolution: float
    delta: float
    failure: str | None

    @property
    def is_significant(self) -> bool:
        return self.p_value <= self.delta

    @property
    def close_calls(self) -> tuple[Note, ...]:
        low, high = (self.delta * times for times in BORDERLINE)
        if not low < self.p_value <= high:
            return ()
        band = f"With a p-value from {low:g} to {min(high, 1):g}, "
        problem = (
            band + "another deal of the rows could change the verdict. Do not try seeds until one passes. "
        )
        brief = "it is borderline, and another seed could change it"
        return (doubt("close_call", problem + USE_REFITS, brief),)

    def notes(self) -> Iterator[Note]:
        if n_failed := sum(math.isnan(block.score) for block in self.blocks):
            yield doubt(
                "failed_fits",
                f"{counted(n_failed, 'fit')} to the first blocks failed, and each counts as a blind guess. The "
                "first cause was: " + (self.failure or "") + ". " + USE_REFITS,
                f"{n_failed} of the fits failed",
            )


def read(refit: Refit, dealt: list[Block], rng: np.random.Generator, delta: float, run: _engine.Run) -> Reading:
    # Which blocks can tell follows from their counts of labels, and never from a fit.
    tested = [at for at in range(1, len(dealt)) if dealt[at].can_tell]
    seeds = rng.integers(1 << 31, size=(2, len(tested))).tolist()

    def work(index: int, seed: int) -> Standing:
        return _predicted(refit, dealt[: tested[index] + 1], seed, seeds[1][index])

    def compute(start: int, stop: int) -> _engine.Scores:
        return attempts.on_noise(work, range(start, stop), seeds[0][start:stop], len(Standing._fields))

    job = _engine.Job(series="blocks", compute=compute, threads=False, size=1, label="Fitting blocks")
    found, failure = _engine.collect(job, len(tested), run, width=len(Standing._fields))
    scores, n_beaten, n_tied = found.T
    if math.isnan(scores[-1]):
        problem = "The pipeline failed on the real labels (" + (failure or "") + "). With "
        raise InputError(
            problem + option("method", "forward") + ", it is fitted to as few as a sixth of the rows.",
            code="model_failed",
        )
    # Ties are broken at random, which makes each count uniform. A failed fit ties with every shuffle.
    n_beaten, n_tied = (
        np.nan_to_num(n_beaten).astype(int),
        np.nan_to_num(n_tied, nan=law.N_SHUFFLES).astype(int),
    )
    weights, chance = [law.WEIGHTS[at - 1] for at in tested], refit.rows.classify / 2
    # Lucky ties must not pass for more than a perfect guess of the labels would.
    perfect = math.exp(-sum(dealt[at].noise.log_arrangements(dealt[at].labels) for at in tested))
    p_value = max(perfect, law.p_value((n_beaten + rng.integers(n_tied + 1)).tolist(), weights))
    score = chance + float(np.average(np.nan_to_num(scores - chance), weights=weights))
    sizes = np.array([len(block.rows) for block in dealt])
    return Reading(
        blocks=tuple(
            PredictedBlock(int(sizes[:at].sum()), int(sizes[at]), float(one))
            for at, one in zip(tested, scores, strict=True)
        ),
        score=score,
        p_value=p_value if score > chance else 1.0,  # so that lucky ties alone never pass a model
        resolution=max(perfect, law.p_value([law.N_SHUFFLES] * len(tested), weights)),
        delta=delta,
        failure=failure,
    )


def _predicted(refit: Refit, blocks: list[Block], learner_seed: int, noise_seed: int) -> Standing:
    """The last of the blocks, by a fit to the others."""
    from sklearn import config_context

    rows, (*earlier, block) = refit.rows, blocks
    train = np.concatenate([one.rows for one in earlier])
    with config_context(**refit.config):
        fitted = refit.fit(refit.learner.fresh(learner_seed), rows.y, train, rows.weights)
        predicted = predictions(fitted, refit.features(block.rows, train), rows, train)
    return standing(block, predicted, noise_seed, classify=rows.classify)
