"""One pass over the draws, with every strategy's resampled t on the scale of a normal z."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._inference import resamples
from rademacher._inference.studentised import normal_scores, resampled_t
from rademacher._inference.tally import Tallies, Tally
from rademacher._questions.audit import false_discovery
from rademacher._questions.audit.strategies import Strategies

_TILE = 256
_TILE_CELLS = 1 << 20
_TIE = 1e-9
_GROUPS = 32  # of the pooled draws, to show how much their counts vary
_FISSION = 0.7  # standard errors of added noise. Less removes more of the winner's bias, and less steadily


@dataclass(frozen=True, eq=False)
class Draws:
    # With `pooled`, how many resampled z fell in each bin. Without, how many draws reached each strategy in
    # Romano and Wolf's step-down, strongest first.
    counts: NDArray[np.int64]
    by_group: NDArray[np.int64]  # with `pooled`, the same for independent groups of draws
    largest: FloatArray  # z. The rest have one entry a draw
    source: NDArray[np.intp]  # the strategy that gave it
    largest_error: FloatArray  # of the scores, as z
    flipped_best: FloatArray  # the best score with one random sign a block
    flipped_cosines: FloatArray  # the best correlation with those signs, in a row for each rung
    luck: FloatArray | None  # whose mean is the winner's bias, in its standard errors


def drawer(
    strategies: Strategies, ranked: NDArray[np.intp], to_score: FloatArray, run: _engine.Run, *, pooled: bool
) -> Callable[[int], Draws]:
    """A function of the number of draws.

    `ranked` has the strategies to test, strongest first. `to_score` is a standard error, as a score.
    """
    work, n_blocks = _Resampler(strategies, ranked[::-1], to_score, pooled), strategies.sums.rungs[0].n_blocks
    stored_as, n_groups = ("<u4", _GROUPS) if pooled else ("u1", 1)
    tallies = Tallies("draws", work.batch, n_blocks, run, stored_as, n_groups)

    def up_to(n_draws: int) -> Draws:
        figures, counts = tallies.up_to(n_draws)
        largest, source, error, best, *rest = figures.T
        luck = None if strategies.as_in_format_1 else rest.pop()
        counts, source = counts if pooled else counts[::-1], source.astype(np.intp)
        return Draws(counts, tallies.by_group(), largest, source, error, best, np.array(rest), luck)

    return up_to


def work(strategies: Strategies) -> float:
    """Of one draw, for `borderline.looks`: noise for each block, and sums and a z for each strategy."""
    return sum((rung.n_blocks + 200) * (len(rung.sums) + 100) / 3 for rung in strategies.sums.rungs)


@dataclass(frozen=True, eq=False)
class _Resampler:
    strategies: Strategies
    weakest_first: NDArray[np.intp]
    to_score: FloatArray
    pooled: bool

    def batch(self, seed: int, start: int, stop: int, wanted: slice) -> Tally:
        """A strategy faces the noise of itself and all weaker ones, which is a running maximum."""
        strategies, rungs, size = self.strategies, self.strategies.sums.rungs, stop - start
        counts, signs = (
            [draw(seed, start, stop, rung.n_blocks) for rung in rungs]
            for draw in (resamples.counts, resamples.signs)
        )
        figures = np.full((5 + len(rungs), size), -np.inf)
        (largest, source, error, best), cosines, luck = figures[:4], figures[4:-1], figures[-1]
        source[:], leading = self.weakest_first[0], np.full(size, -np.inf)
        n_reached = np.zeros(false_discovery.N_BINS if self.pooled else len(self.weakest_first), np.int64)
        step = max(1, min(_TILE, _TILE_CELLS // rungs[0].n_blocks))
        for left in range(0, len(self.weakest_first), step):
            tile = self.weakest_first[left : left + step]
            noise, flipped = np.empty((2, len(tile), size))
            for index in np.unique(strategies.sums.rung[tile]):
                on_rung = strategies.sums.rung[tile] == index
                noise[on_rung], errors, flips = self._on_rung(tile[on_rung], counts[index], signs[index])
                flipped[on_rung] = flips
                np.maximum(error, errors, out=error)
                np.maximum(cosines[index], flips.max(axis=0), out=cosines[index])
            np.maximum(best, (flipped * self.to_score[tile, None]).max(axis=0), out=best)
            self._follow_the_leader(tile, flipped, leading, luck)

            if (higher := (highest := noise.max(axis=0)) > largest).any():
                source[higher] = tile[noise[:, higher].argmax(axis=0)]
            if self.pooled:
                n_reached += np.bincount(
                    false_discovery.bins(noise[:, wanted]).ravel(), minlength=len(n_reached)
                )
            else:
                for row, before in zip(noise, [largest, *noise], strict=False):  # faster than `accumulate`
                    np.maximum(row, before, out=row)
                n_reached[left : left + step] = (noise[:, wanted] >= strategies.z[tile, None] - _TIE).sum(
                    axis=1
                )
            np.maximum(largest, highest, out=largest)
        # The strongest strategy's own noise has mean 0, and taking it off leaves nothing for a clear winner.
        luck[:] = (luck - flipped[-1]) / _FISSION
        for cosine, flips in zip(cosines, signs, strict=True):
            cosine /= np.sqrt(np.maximum(flips.shape[1] - flips.sum(axis=1) ** 2 / flips.shape[1], 1))
        return Tally(figures[: -1 if strategies.as_in_format_1 else None].T[wanted], n_reached)

    def _on_rung(
        self, members: NDArray[np.intp], counts: FloatArray, signs: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Their resampled z, the largest error of a score, and their sums under signs, with unit variance."""
        blocks, freedom = self.strategies.sums, self.strategies.resampled_freedom[members, None]
        rung, rows = blocks.rungs[blocks.rung[members[0]]], blocks.row[members]
        sums, sizes = rung.sums[rows], rung.sizes if len(rung.sizes) == 1 else rung.sizes[rows]
        t = resampled_t(sums, sizes, counts)
        errors = t if rung.influence is None else resampled_t(rung.influence[rows], sizes, counts)
        flips = sums @ signs.T / np.sqrt(blocks.spread[members, :1])
        # A ruined strategy counts as one try. A resample without its last loss would count for far more.
        is_ruined = self.strategies.returns.own.is_ruined[members]
        t[is_ruined] = errors[is_ruined] = flips[is_ruined]
        if (freedom == freedom[0]).all():  # then the scale keeps their order
            freedom, errors = freedom[:1], errors.max(axis=0, keepdims=True)
        unbiased = np.sqrt(freedom / (freedom + 1))
        z, errors = (normal_scores(each * unbiased, freedom) for each in (t, errors))
        return z, errors.max(axis=0), flips

    def _follow_the_leader(
        self, tile: NDArray[np.intp], flipped: FloatArray, leading: FloatArray, luck: FloatArray
    ) -> None:
        """Keeps, for each draw, the noise of the strategy that leads once some of that noise is added to all.

        This is data fission: adding τW to a score and taking W/τ from it give independent copies, so the second
        is an unbiased figure for whichever strategy the first one picks.
        """
        t, freedom = self.strategies.t[tile], self.strategies.freedom[tile]
        slope = normal_scores(t + 0.5, freedom) - normal_scores(t - 0.5, freedom)
        disturbed = flipped * (_FISSION * slope)[:, None]
        disturbed += self.strategies.z[tile, None]
        if (higher := (highest := disturbed.max(axis=0)) > leading).any():
            luck[higher] = flipped[disturbed.argmax(axis=0), np.arange(len(luck))][higher]
            leading[higher] = highest[higher]
