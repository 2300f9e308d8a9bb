"""A leaderboard's draws where the scores are no plain means, and are taken to be jointly normal.

Normal noise on many units needs only one number a model, so the cost of a draw does not grow with the rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._inference import resamples
from rademacher._inference.tally import Tallies, Tally
from rademacher._questions.leaderboard.best_set import PairedTests
from rademacher._questions.leaderboard.resampling import Resampled
from rademacher._questions.leaderboard.scores import Scores


def normal_drawer(
    items: Scores, direction: int, p_strongest: FloatArray, series: str, run: _engine.Run
) -> Callable[[int], Resampled]:
    """A function of the number of draws. `p_strongest` is each model's least p-value against any one rival."""
    from scipy.special import ndtri

    pairs = PairedTests.of(_factor(direction * items.sums), np.maximum(-ndtri(p_strongest), 0))
    tallies = Tallies(series, _Drawer(items, direction, pairs).batch, len(items.sizes), run)
    return lambda n_draws: Resampled.of(tallies.up_to(n_draws), pairs, items.scale)


def largest_errors(sums: FloatArray, series: str, run: _engine.Run) -> Callable[[int], FloatArray]:
    """In each of so many draws, the largest standardised error of these rows' totals, upwards or downwards."""
    factor = _factor(_standardised(sums))

    def batch(seed: int, start: int, stop: int, wanted: slice) -> Tally:
        errors = resamples.normals(seed, start, stop, factor.shape[1]) @ factor.T
        return Tally(np.abs(errors).max(axis=1, keepdims=True)[wanted], np.zeros(1, np.int64))

    tallies = Tallies(series, batch, factor.shape[1], run)
    return lambda n_draws: tallies.up_to(n_draws).figures[:, 0]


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
