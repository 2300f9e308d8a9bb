"""The mean by Monte Carlo."""

import numpy as np

from rademacher._core import Draws, FloatArray, InputError, Noise, Sup
from rademacher._core.arrays import row_blocks
from rademacher._engine.loop import Run
from rademacher._engine.seeds import learner_seeds

MOST_DRAWS = 10_000_000  # the result keeps every one, at 8 bytes each


def sample(sup: Sup, noise: Noise, seed: int, n_draws: int, run: Run, centre: FloatArray | None) -> FloatArray:
    """The best score on each draw, less the draw's score on `centre`."""
    size = run.batch_size(sup, n_draws)
    scores = np.empty(n_draws)

    def part(index: int) -> tuple[slice, FloatArray]:
        start, stop = index * size, min((index + 1) * size, n_draws)
        draws = Draws(noise.draw(seed, start, stop, sup.n), learner_seeds(seed, start, stop))
        best = checked_best(sup, draws)
        if centre is not None:
            best = best - _scores_on(centre, draws)
        return slice(start, stop), best

    run.each(part, -(-n_draws // size), lambda done: scores.__setitem__(*done), threads=sup.releases_gil)
    return scores


def _scores_on(vector: FloatArray, draws: Draws) -> FloatArray:
    # Not a matrix product, whose rounding depends on the size of the batch.
    sums = [(draws.values[rows] * vector).sum(axis=1) for rows in row_blocks(draws.values)]
    return np.asarray(np.concatenate(sums) / len(vector))


def checked_best(sup: Sup, draws: Draws) -> FloatArray:
    best = np.asarray(sup.best(draws), dtype=np.float64)
    if best.shape != (len(draws.values),) or not np.isfinite(best).all():
        raise InputError(f"{type(sup).__name__}.best must return one finite score for each draw.")
    return best
