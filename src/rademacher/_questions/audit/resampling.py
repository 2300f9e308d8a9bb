"""Every strategy against zero, with its resampled t on the scale of a normal z.

Histories and blocks differ, and there may be 50,000, so the strategies pass a few at a time.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._inference import false_discovery
from rademacher._inference.max_t import MaxT, Tally
from rademacher._inference.optimism import Winners
from rademacher._inference.resamples import Batch
from rademacher._inference.studentised import resampled_t
from rademacher._questions.audit.block_sums import as_z
from rademacher._questions.audit.strategies import Strategies

_TILE = 256
_TILE_CELLS = 1 << 20
_TIE = 1e-9
_GROUPS = 32  # of the pooled draws, to show how much their counts vary


@dataclass(frozen=True, eq=False)
class Draws:
    # With `pooled`, how many resampled z fell in each bin. Without, how many draws reached each strategy in
    # Romano and Wolf's step-down, strongest first.
    counts: NDArray[np.int64]
    by_group: NDArray[np.int64]  # with `pooled`, the same for independent groups of draws
    largest: FloatArray  # z. The rest have one entry a draw
    largest_error: FloatArray  # of the scores, as z
    flipped_best: FloatArray  # the best score with one random sign a block
    shortfalls: FloatArray  # for the optimism, as z
    flipped_cosines: FloatArray  # the best correlation with those signs, in a row for each cohort


class Resampler:
    def __init__(
        self,
        strategies: Strategies,
        ranked: NDArray[np.intp],
        to_score: FloatArray,
        run: _engine.Run,
        *,
        pooled: bool,
    ) -> None:
        """`ranked` has the strategies to test, strongest first. `to_score` is a standard error, as a score."""
        cohorts, self._pooled = strategies.sums.cohorts, pooled
        family = _AgainstZero(strategies, ranked[::-1], to_score, pooled)
        self._draws = MaxT([family], cohorts[0].n_blocks, "draws", run, _GROUPS if pooled else 1)
        # Of one draw: noise for each block, and sums and a z for each strategy.
        self.work = sum((each.n_blocks + 200) * (len(each.sums_at_zero) + 100) / 3 for each in cohorts)

    def up_to(self, n_draws: int) -> Draws:
        ((figures, counts),) = self._draws.up_to(n_draws)
        largest, error, best, shortfalls = figures[:4]
        counts = counts if self._pooled else counts[::-1]
        return Draws(counts, self._draws.by_group(0), largest, error, best, shortfalls, figures[4:])


@dataclass(frozen=True, eq=False)
class _AgainstZero:
    strategies: Strategies
    weakest_first: NDArray[np.intp]
    to_score: FloatArray
    pooled: bool

    def tally(self, batch: Batch) -> Tally:
        """A strategy faces the noise of itself and all weaker ones, which is a running maximum."""
        blocks, z, size = self.strategies.sums, self.strategies.z, batch.stop - batch.start
        counts, signs = (
            [draw(each.n_blocks) for each in blocks.cohorts] for draw in (batch.counts, batch.signs)
        )
        figures = np.full((4 + len(blocks.cohorts), size), -np.inf)
        (largest, error, best, shortfalls), cosines, winners = figures[:4], figures[4:], Winners(size)
        n_reached = np.zeros(false_discovery.N_BINS if self.pooled else len(self.weakest_first), np.int64)
        step = max(1, min(_TILE, _TILE_CELLS // blocks.cohorts[0].n_blocks))
        for left in range(0, len(self.weakest_first), step):
            tile = self.weakest_first[left : left + step]
            noise, flipped = np.empty((2, len(tile), size))
            for index in np.unique(blocks.cohort[tile]):
                is_member = blocks.cohort[tile] == index
                noise[is_member], errors, flips = self._of_cohort(tile[is_member], counts[index], signs[index])
                flipped[is_member] = flips
                np.maximum(error, errors, out=error)
                np.maximum(cosines[index], flips.max(axis=0), out=cosines[index])
            flipped *= self.strategies.likely_error[tile, None]  # the estimates of luck take no safety margin
            np.maximum(best, (flipped * self.to_score[tile, None]).max(axis=0), out=best)
            flipped /= self.strategies.scale[tile, None]
            winners.add(z[tile] + flipped.T, z[tile] - flipped.T)

            highest = noise.max(axis=0)
            if self.pooled:
                bins = false_discovery.bins(noise[:, batch.wanted])
                n_reached += np.bincount(bins.ravel(), minlength=len(n_reached))
            else:
                for row, before in zip(noise, [largest, *noise], strict=False):  # faster than `accumulate`
                    np.maximum(row, before, out=row)
                n_reached[left : left + step] = (noise[:, batch.wanted] >= z[tile, None] - _TIE).sum(axis=1)
            np.maximum(largest, highest, out=largest)
        shortfalls[:] = z[self.weakest_first[-1]] - flipped[-1] - winners.outside
        for cosine, flips in zip(cosines, signs, strict=True):
            cosine /= np.sqrt(np.maximum(flips.shape[1] - flips.sum(axis=1) ** 2 / flips.shape[1], 1))
        return Tally(figures, n_reached)

    def _of_cohort(
        self, members: NDArray[np.intp], counts: FloatArray, signs: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Their resampled z, the largest error of a score, and their sums under signs, with unit variance."""
        blocks = self.strategies.sums
        cohort, rows = blocks.cohorts[blocks.cohort[members[0]]], blocks.row[members]
        sums, sizes = cohort.of(rows)
        t = resampled_t(sums, sizes, counts)
        errors = t if cohort.sums is None else resampled_t(cohort.sums[rows], sizes, counts)
        flips = sums @ signs.T / np.sqrt(blocks.spread[members, :1])
        # A ruined strategy counts as one try. A resample without its last loss would count for far more.
        is_ruined = self.strategies.returns.own.is_ruined[members]
        t[is_ruined] = errors[is_ruined] = flips[is_ruined]
        n_held, scale = blocks.n_held[members, None], self.strategies.scale[members, None]
        z = as_z(t, n_held) / scale
        if np.ptp(n_held) == np.ptp(scale) == 0:  # then the z keep their order
            n_held, scale, errors = n_held[:1], scale[:1], errors.max(axis=0, keepdims=True)
        return z, (as_z(errors, n_held) / scale).max(axis=0), flips
