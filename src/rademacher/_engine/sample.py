"""The mean by Monte Carlo."""

import numpy as np

from rademacher._core import Draws, FloatArray, InputError, Noise, Sup
from rademacher._core.contracts import ONE_SECOND
from rademacher._engine.collect import Scores, collect
from rademacher._engine.loop import Job, Run
from rademacher._engine.seeds import learner_seeds

_BATCH_OPERATIONS = ONE_SECOND / 5
_NOISE_CELLS = 1 << 25  # in flight across all workers
_BATCH_CELLS = 1 << 23  # larger blocks go back to the system and are paged in anew for every batch
_VECTOR_LANES = 64
_MOST_IN_BATCH = 1 << 13


def sample(
    series: str, sup: Sup, noise: Noise, n_draws: int, run: Run, centre: FloatArray | None
) -> FloatArray:
    """The best score on each draw, less the draw's score on `centre`."""
    seed = run.seed

    def compute(start: int, stop: int) -> Scores:
        draws = noise._batch(seed, start, stop, sup.n, learner_seeds(seed, start, stop))
        best = checked_best(sup, draws)
        return Scores(best if centre is None else best - _scores_on(centre, draws))

    stays_packed = sup.reads_bits and noise.name == "signs"
    size = None if sup.kind == "lower" else batch_size(sup, n_draws, run.workers, stays_packed=stays_packed)
    job = Job(series=series, compute=compute, threads=sup.releases_gil, size=size)
    return collect(job, n_draws, run).values[:, 0]


def batch_size(sup: Sup, n_draws: int, workers: int, *, stays_packed: bool = False) -> int:
    by_time = int(_BATCH_OPERATIONS / sup.operations_per_draw())
    by_memory = min(_NOISE_CELLS // (sup.n * workers), max(_BATCH_CELLS // sup.n, _VECTOR_LANES))
    # A sign and its copies take a third of a byte. A word a row is the least to fill the lanes.
    if stays_packed:
        by_memory = max(3 * by_memory, _VECTOR_LANES)
    lanes = max(1, min(sup.lanes, by_memory))
    size = max(1, min(by_time, by_memory, _MOST_IN_BATCH) // lanes)
    # Equal batches of full lanes, as many for each worker, so that none sits idle at the end.
    blocks = -(-n_draws // lanes)
    rounds = -(-blocks // (size * workers))
    return lanes * -(-blocks // (rounds * workers))


def _scores_on(vector: FloatArray, draws: Draws) -> FloatArray:
    # Not a matrix product, whose rounding depends on the size of the batch.
    sums = [(block * vector).sum(axis=1) for block in draws.blocks()]
    return np.asarray(np.concatenate(sums) / len(vector))


def checked_best(sup: Sup, draws: Draws) -> FloatArray:
    best = np.asarray(sup.best(draws), dtype=np.float64)
    if best.shape != (len(draws),) or not np.isfinite(best).all():
        raise InputError(
            f"{type(sup).__name__}.best must return one finite score for each draw.", code="model_failed"
        )
    return best
