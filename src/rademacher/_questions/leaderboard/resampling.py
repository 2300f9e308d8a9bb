"""A leaderboard's draws: the tests for the best model, the winner's luck and the joint errors of the scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray
from rademacher._inference import resamples
from rademacher._inference.studentised import resampled_t
from rademacher._inference.tally import Tallies, Tally
from rademacher._questions.leaderboard.best_set import PairedTests, paired_tests
from rademacher._questions.leaderboard.scores import Scores
from rademacher._questions.leaderboard.units import FEW_UNITS

_TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Resampled:
    p_best: FloatArray  # for each model, the p-value for "no other is better"
    is_fragile: NDArray[np.bool_]  # for each model: that p-value rests on its rivals' unseen tails
    luck: FloatArray  # the rest have one entry a draw. The best centred score under random signs
    optimism: FloatArray  # NaN if a resample left no item out
    highest: FloatArray  # the largest standardised error, upwards and downwards
    lowest: FloatArray

    @classmethod
    def of(cls, found: Tally, pairs: PairedTests, scale: float) -> "Resampled":
        luck, optimism, highest, lowest = found.figures.T
        p_best = (found.n_reached + 1) / (len(luck) + 1)
        return cls(p_best, pairs.is_fragile, luck * scale, optimism * scale, highest, lowest)


def resampler(items: Scores, direction: int, series: str, run: _engine.Run) -> Callable[[int], Resampled]:
    """A function of the number of draws. `direction` is −1 if lower scores are better."""
    merits = direction * items.levels
    are_counts = items.is_binary and items.is_plain
    studentise = items.worth < FEW_UNITS and bool(np.ptp(items.sizes) > _TIE)
    pairs = paired_tests(
        direction * items.sums, merits, items.sizes, are_counts=are_counts, studentise=studentise
    )
    # Rounding goes by the leader's size, not by that of a model that diverged.
    leader = merits.argmax()
    tie = _TIE * float(abs(merits[leader]) + np.abs(items.sums[leader] / items.sizes).max())
    work = _Resampler(items, direction, merits - merits[leader], tie, pairs)
    tallies = Tallies(series + " studentised" * studentise, work.batch, len(items.sizes), run)
    return lambda n_draws: Resampled.of(tallies.up_to(n_draws), pairs, items.scale)


@dataclass(frozen=True, eq=False)
class _Resampler:
    items: Scores
    direction: int
    behind: FloatArray  # each model's score less the leader's, where higher is better
    tie: float
    pairs: PairedTests

    def batch(self, seed: int, start: int, stop: int, wanted: slice) -> Tally:
        sums, sizes = self.items.sums, self.items.sizes
        counts, signs = (draw(seed, start, stop, len(sizes)) for draw in (resamples.counts, resamples.signs))
        flipped = sums @ signs.T
        if self.items.is_binary:
            norms = np.sqrt(np.vecdot(sums, sums))
            errors = flipped / np.where(norms > _TIE, norms, np.inf)[:, None]
        else:
            errors = resampled_t(sums, sizes[None], counts)
            # Their endless draws would leave every model without limits.
            errors[self.items.is_nearly_constant] = 0
        luck = (self.direction * flipped).max(axis=0) / self.items.n
        figures = np.stack([luck, self._optimism(counts), errors.max(axis=0), -errors.min(axis=0)], axis=1)
        # Signs would give a rival with few successes too light a tail. With few units, all have a light one.
        has_many = self.items.worth >= FEW_UNITS
        weights = resamples.normals(seed, start, stop, len(sizes)) if has_many else signs
        return Tally(figures[wanted], self.pairs.n_reached(weights, wanted))

    def _optimism(self, counts: FloatArray) -> FloatArray:
        """How far the winner of a resample trails the real leader, on the items left out of it.

        On average the leader scores there what it did on all, so this is its score less a fair one.
        """
        inside, outside = self._scores(counts), self._scores((counts == 0).astype(np.float64))
        winners = inside >= inside.max(axis=0) - self.tie
        return np.asarray(outside[self.behind.argmax()] - (outside * winners).sum(axis=0) / winners.sum(axis=0))

    def _scores(self, weights: FloatArray) -> FloatArray:
        n = weights @ self.items.sizes
        return self.behind[:, None] + self.direction * (self.items.sums @ weights.T) / np.where(n, n, np.nan)
