"""Romano and Wolf's step-down, with every step taken from one pass over the draws."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._backtests.block_sums import BlockSums
from rademacher._bootstrap import resamples
from rademacher._bootstrap.studentised import resampled_t
from rademacher._bootstrap.tally import Tally, tally
from rademacher._core import FloatArray

_TILE = 256
_TILE_CELLS = 1 << 20
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class StepDown:
    p_adjusted: FloatArray  # in the order given, strongest first
    largest_t: FloatArray  # the rest have one entry a draw
    source: NDArray[np.intp]  # the strategy that gave it
    largest_error: FloatArray  # of the scores, each over its standard error
    flipped_best: FloatArray  # the best score with one random sign a block
    flipped_cosine: FloatArray  # the best correlation with those signs


def step_down(
    blocks: BlockSums,
    ranked: NDArray[np.intp],
    t: FloatArray,
    to_score: FloatArray,
    n_draws: int,
    run: _engine.Run,
) -> StepDown:
    """`ranked` lists the strategies to test by falling `t`. `to_score` turns a strategy's sum into a score."""
    work = _Resampler(blocks, ranked[::-1], t, to_score)
    figures, n_reached = tally("draws", work.batch, blocks.sums.shape[1], n_draws, run)
    p_adjusted = np.maximum.accumulate((n_reached[::-1] + 1) / (n_draws + 1))
    largest, source, *others = figures.T
    return StepDown(p_adjusted, largest, source.astype(np.intp), *others)


@dataclass(frozen=True, eq=False)
class _Resampler:
    blocks: BlockSums
    weakest_first: NDArray[np.intp]
    t: FloatArray
    to_score: FloatArray

    def batch(self, seed: int, start: int, stop: int, wanted: slice) -> Tally:
        """A strategy faces the noise of itself and all weaker ones, which is a running maximum."""
        blocks, n_blocks = self.blocks, self.blocks.sums.shape[1]
        counts, signs = (draw(seed, start, stop, n_blocks) for draw in (resamples.counts, resamples.signs))
        largest, source, error, best, cosine = figures = np.full((5, stop - start), -np.inf)
        source[:] = self.weakest_first[0]
        n_reached = np.empty(len(self.weakest_first), np.int64)
        step = max(1, min(_TILE, _TILE_CELLS // n_blocks))
        for left in range(0, len(n_reached), step):
            tile = self.weakest_first[left : left + step]
            sizes = blocks.sizes if len(blocks.sizes) == 1 else blocks.sizes[tile]
            sums = blocks.sums[tile]
            noise = resampled_t(sums, sizes, counts)
            errors = noise if blocks.influence is None else resampled_t(blocks.influence[tile], sizes, counts)
            np.maximum(error, errors.max(axis=0), out=error)
            if (higher := noise.max(axis=0) > largest).any():
                source[higher] = tile[noise[:, higher].argmax(axis=0)]
            np.maximum(noise[0], largest, out=noise[0])
            np.maximum.accumulate(noise, axis=0, out=noise)
            largest[:] = noise[-1]
            n_reached[left : left + step] = (noise[:, wanted] >= self.t[tile, None] - _TIE).sum(axis=1)

            flipped = sums @ signs.T
            np.maximum(best, (flipped * self.to_score[tile, None]).max(axis=0), out=best)
            np.maximum(cosine, (flipped / np.sqrt(np.vecdot(sums, sums))[:, None]).max(axis=0), out=cosine)
        cosine /= np.sqrt(np.maximum(n_blocks - signs.sum(axis=1) ** 2 / n_blocks, 1))
        return Tally(figures.T[wanted], n_reached)


def effective_trials(cosines: FloatArray, n_blocks: int, n_strategies: int) -> float:
    """How many independent strategies would have the same median best correlation with random signs."""
    from scipy.special import betainc

    median, half = float(np.median(cosines)), (n_blocks - 2) / 2
    above = float(betainc(half, half, np.clip((1 - median) / 2, 1e-12, 0.5)))
    return float(np.clip(np.log(0.5) / np.log1p(-max(above, 1e-300)), 1, n_strategies))
