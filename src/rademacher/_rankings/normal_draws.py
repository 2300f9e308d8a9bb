"""A leaderboard's draws where the scores are no plain means, and are taken to be jointly normal.

Normal noise on many units needs only one number a model, so the cost of a draw does not grow with the rows.
"""

from dataclasses import dataclass

import numpy as np

from rademacher import _engine
from rademacher._bootstrap import resamples
from rademacher._bootstrap.tally import Tally, tally
from rademacher._core import FloatArray
from rademacher._rankings.best_set import PairedTests
from rademacher._rankings.resampling import Resampled
from rademacher._rankings.scores import Scores


def draw_normal(
    items: Scores, direction: int, p_strongest: FloatArray, series: str, n_draws: int, run: _engine.Run
) -> Resampled:
    """`p_strongest` is each model's least p-value against any one rival."""
    from scipy.special import ndtri

    pairs = PairedTests.of(_factor(direction * items.sums), np.maximum(-ndtri(p_strongest), 0))
    work = _Drawer(items, direction, pairs)
    figures, n_reached = tally(series, work.batch, len(items.sizes), n_draws, run)
    luck, optimism, highest, lowest = figures.T
    p_best = (n_reached + 1) / (n_draws + 1)
    return Resampled(p_best, pairs.is_fragile, luck * items.scale, optimism * items.scale, highest, lowest)


def largest_errors(sums: FloatArray, series: str, n_draws: int, run: _engine.Run) -> FloatArray:
    """In each draw, the largest standardised error of these rows' totals, upwards or downwards."""
    factor = _factor(_standardised(sums))

    def batch(seed: int, start: int, stop: int, wanted: slice) -> Tally:
        errors = resamples.normals(seed, start, stop, factor.shape[1]) @ factor.T
        return Tally(np.abs(errors).max(axis=1, keepdims=True)[wanted], np.zeros(1, np.int64))

    return tally(series, batch, factor.shape[1], n_draws, run).figures[:, 0]


def _factor(sums: FloatArray) -> FloatArray:
    """Rows with the same products, and no more columns than rows. The models' order changes nothing."""
    if sums.shape[1] <= len(sums):
        return sums
    order = np.argsort(sums @ np.sqrt(np.arange(sums.shape[1])))
    return np.asarray(np.linalg.qr(sums[order].T, mode="r")).T[order.argsort()]


def _standardised(sums: FloatArray) -> FloatArray:
    norms = np.linalg.norm(sums, axis=1, keepdims=True)
    return np.asarray(sums / np.where(norms > 0, norms, np.inf))


@dataclass(frozen=True, eq=False)
class _Drawer:
    items: Scores
    direction: int
    pairs: PairedTests

    def batch(self, seed: int, start: int, stop: int, wanted: slice) -> Tally:
        items, factor = self.items, self.pairs.totals
        weights = resamples.normals(seed, start, stop, factor.shape[1])
        signs = resamples.signs(seed, start, stop, len(items.sizes))
        luck = (self.direction * (items.sums @ signs.T)).max(axis=0) / items.n
        # What a resample gains by chance, the rows that it left out lose on average.
        merits, gains = self.direction * items.levels[:, None], factor @ weights.T / items.n
        outside, winners = merits - gains, (merits + gains).argmax(axis=0)
        optimism = outside[merits.argmax()] - outside[winners, np.arange(stop - start)]
        errors = _standardised(factor) @ weights.T
        figures = np.stack([luck, optimism, errors.max(axis=0), -errors.min(axis=0)], axis=1)
        return Tally(figures[wanted], self.pairs.n_reached(weights, wanted))
