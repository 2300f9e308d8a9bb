"""A leaderboard's draws, and the intervals that come from them."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._bootstrap import resamples
from rademacher._bootstrap.studentised import resampled_t
from rademacher._bootstrap.tally import Tally, tally
from rademacher._core import FloatArray
from rademacher._rankings import outliers
from rademacher._rankings.best_set import Pairs, paired
from rademacher._rankings.scores import Items
from rademacher.theory._certificates import kl_upper

FEW_UNITS = 30
_FEW_OUTCOMES = 20
_TIE = 1e-12
Limits = tuple[FloatArray, FloatArray]


@dataclass(frozen=True, eq=False)
class Outcome:
    p_best: FloatArray  # for each model, the p-value for "no other is better"
    is_fragile: NDArray[np.bool_]  # for each model: that p-value rests on its rivals' unseen tails
    luck: FloatArray  # the rest have one entry a draw. The best centred score under random signs
    optimism: FloatArray  # NaN if a resample left no item out
    highest: FloatArray  # the largest standardised error, upwards and downwards
    lowest: FloatArray


def standings(items: Items, direction: int, n_draws: int, run: _engine.Run) -> Outcome:
    """`direction` is −1 if lower scores are better."""
    merits = direction * items.levels
    is_plain = items.is_binary and not items.grouped
    pairs = paired(direction * items.sums, merits, items.sizes, are_counts=is_plain)
    # Rounding goes by the leader's size, not by that of a model that diverged.
    leader = merits.argmax()
    tie = _TIE * float(abs(merits[leader]) + np.abs(items.sums[leader] / items.sizes).max())
    work = _Work(items, direction, merits - merits[leader], tie, pairs)
    figures, n_reached = tally("draws", work.batch, len(items.sizes), n_draws, run)
    luck, optimism, highest, lowest = figures.T
    p_best = (n_reached + 1) / (n_draws + 1)
    return Outcome(p_best, pairs.is_fragile, luck * items.scale, optimism * items.scale, highest, lowest)


@dataclass(frozen=True, eq=False)
class _Work:
    items: Items
    direction: int
    behind: FloatArray  # each model's score less the leader's, where higher is better
    tie: float
    pairs: Pairs

    def batch(self, seed: int, start: int, stop: int, wanted: slice) -> Tally:
        sums, sizes = self.items.sums, self.items.sizes
        counts, signs = (draw(seed, start, stop, len(sizes)) for draw in (resamples.counts, resamples.signs))
        flipped = sums @ signs.T
        if self.items.is_binary:
            norms = np.sqrt(np.vecdot(sums, sums))
            errors = flipped / np.where(norms > _TIE, norms, np.inf)[:, None]
        else:
            errors = resampled_t(sums, sizes[None], counts)
            errors[self.items.is_flat] = 0  # or their endless draws would leave every model without limits
        luck = (self.direction * flipped).max(axis=0) / self.items.n
        figures = np.stack([luck, self._optimism(counts), errors.max(axis=0), -errors.min(axis=0)], axis=1)
        # Signs would give a rival with few successes too light a tail. With few units, all have a light one.
        has_many = effective_groups(self.items) >= FEW_UNITS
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


def bootstrap_limits(
    items: Items, highest: float, lowest: float, delta: float
) -> tuple[Limits, NDArray[np.bool_]]:
    """The limits, and for each model whether they were widened for exceptions that it may have missed."""
    errors = np.sqrt(np.vecdot(items.sums, items.sums)) / items.n
    errors[items.lacks_interval] = np.nan
    with np.errstate(invalid="ignore"):
        below, above = (np.where(errors > 0, errors * critical, np.inf) for critical in (highest, lowest))
    drop, rise = outliers.unseen(items.sums, items.sizes, delta / (2 * len(errors)))
    lower, upper = items.levels - np.maximum(below, drop), items.levels + np.maximum(above, rise)
    return (items.in_units(lower), items.in_units(upper)), (drop > below) | (rise > above)


def rate_limits(items: Items, critical: float, delta: float) -> Limits:
    """Clopper and Pearson's limits, each at the level that the models' joint noise calls for."""
    from scipy.special import stdtrit

    level, n = delta / (2 * len(items.means)), np.full(len(items.means), float(items.n))
    if items.grouped:
        n = _effective_items(items)
        # Korn and Graubard: the fewer the groups, the less is known of how they vary.
        n *= (NormalDist().inv_cdf(level) / stdtrit(max(effective_groups(items) - 1, 1), level)) ** 2
    elif (n * np.minimum(items.levels, 1 - items.levels)).min() >= _FEW_OUTCOMES - 1e-6:
        level = min(max(NormalDist().cdf(-critical), level), delta / 2)
    lower, upper = _clopper_pearson(items.levels, n, level)
    return items.in_units(lower), items.in_units(upper)


def certified_limits(items: Items, delta: float) -> Limits:
    """A union over the models and both sides. A group counts for no more than if its items were all alike.

    The groups' sizes are taken as fixed, so the limits are for the score expected of groups of these sizes.
    """
    level = delta / (2 * len(items.means))
    if not items.grouped:
        return _clopper_pearson(items.means, np.full(len(items.means), float(items.n)), level)
    divergence = -math.log(level) * float(items.sizes.max()) / items.n
    lower = [1 - kl_upper(1 - rate, divergence) for rate in items.means.tolist()]
    return np.array(lower), np.array([kl_upper(rate, divergence) for rate in items.means.tolist()])


def effective_groups(items: Items) -> float:
    """Kish's count: equal groups that would be worth as much."""
    return items.n**2 / float(items.sizes @ items.sizes)


def _effective_items(items: Items) -> FloatArray:
    """A model with few failures shows little of how they cluster, so it gets at least the models' average."""
    n_groups, binomial = len(items.sizes), items.levels * (1 - items.levels) * items.n
    clustered = np.vecdot(items.sums, items.sums) * n_groups / (n_groups - 1)
    pooled = clustered.sum() / binomial.sum() if binomial.any() else items.n / effective_groups(items)
    return np.asarray(items.n / np.maximum(clustered / np.where(binomial > 0, binomial, 1), max(pooled, 1)))


def _clopper_pearson(rates: FloatArray, n: FloatArray, level: float) -> Limits:
    from scipy.special import betaincinv

    def lower(rates: FloatArray) -> FloatArray:
        return np.where(rates > 0, betaincinv(rates * n, (1 - rates) * n + 1, level), 0)

    return lower(rates), 1 - lower(1 - rates)
