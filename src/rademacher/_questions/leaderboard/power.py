"""What a leaderboard keeps of its gaps' noise, and how many items or seeds a gap would need."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.crossed.seeds import Seeds
from rademacher._inference.pair_test import gap_errors
from rademacher._inference.statistics.estimates import Estimates

MOST_PAIRED = 100  # so that a result does not grow with the square of the models
_MOST_SEEDS = 10**9
_LEAST_SHARE = 1e-6  # of the variance, below which the seeds' degrees of freedom are as good as endless


@dataclass(frozen=True, eq=False)
class GapErrors:
    """The arrays hold a standard error for each pair's gap, in the order (1, 0), (2, 0), (2, 1), (3, 0), …"""

    names: tuple[str, ...]
    errors: FloatArray  # that more items would shrink
    of_seeds: FloatArray | None = None  # that they would not
    of_one_seed: FloatArray | None = None  # if each model had only one
    floors: FloatArray | None = None  # that no number of seeds would shrink
    are_paired: bool = False  # the models share their seeds, which are the table's rows

    def __post_init__(self) -> None:
        for array in self.arrays:
            array.flags.writeable = False

    @property
    def arrays(self) -> list[FloatArray]:
        return [
            each for each in (self.errors, self.of_seeds, self.of_one_seed, self.floors) if each is not None
        ]

    def place(self, a: str, b: str) -> int:
        low, high = sorted(map(self.names.index, (a, b)))
        return high * (high - 1) // 2 + low

    def seed_share(self, pair: int) -> float | None:
        if self.of_seeds is None:
            return None
        return float(self.of_seeds[pair] / (math.hypot(self.of_seeds[pair], self.errors[pair]) or 1)) ** 2

    def items_needed(self, pair: int, gap: float, n: int, delta: float, power: float) -> float:
        most = gap / _critical(delta, power)  # the largest error at which the gap is found
        fixed = 0 if self.of_seeds is None else self.of_seeds[pair] / most
        fewest = math.log2(2 / delta)  # even a model that wins every item needs this many
        return (
            math.inf
            if fixed >= 1
            else math.ceil(max(n * (self.errors[pair] / most) ** 2 / (1 - fixed**2), fewest))
        )

    def seeds_needed(self, pair: int, gap: float, delta: float, power: float) -> float:
        from scipy.special import stdtrit

        assert self.of_one_seed is not None
        assert self.floors is not None
        with np.errstate(over="ignore"):
            floor, one = np.square(np.array([self.floors[pair], self.of_one_seed[pair]]) / gap)
        if not floor + one < math.inf:
            return math.inf

        def is_enough(n_seeds: int) -> bool:
            variance = floor + one / n_seeds
            share = max(one / n_seeds / (variance or 1), _LEAST_SHARE)
            dof = (n_seeds - 1) * (2 - self.are_paired) / share**2
            return bool(variance**0.5 * (stdtrit(dof, power) - stdtrit(dof, delta / 2)) <= 1)

        counts = range(2, _MOST_SEEDS)
        return counts[bisect_left(counts, True, key=is_enough)] if is_enough(counts[-1]) else math.inf


def _critical(delta: float, power: float) -> float:
    return NormalDist().inv_cdf(power) - NormalDist().inv_cdf(delta / 2)


def seeds_in(estimates: Estimates) -> Seeds | None:
    return next((source for source in estimates.sources if isinstance(source, Seeds)), None)


def kept_models(ranked: Codes, baseline: int | None) -> Codes:
    """Those whose pairs a result keeps, from the leader down."""
    return np.asarray(ranked[(np.arange(len(ranked)) < MOST_PAIRED) | (ranked == baseline)])


def errors_among(paired: Estimates, models: Codes, names: list[str], *, rows_are_seeds: bool) -> GapErrors:
    later, earlier = np.tril_indices(len(models), -1)
    seeds, kept = seeds_in(paired), tuple(names[at] for at in models)
    others = tuple(source for source in paired.sources if source is not seeds)
    errors = paired.scale * gap_errors(replace(paired, sources=others), models)[later, earlier]
    if rows_are_seeds:
        return GapErrors(
            kept, 0 * errors, errors, errors * paired.effective_size**0.5, 0 * errors, are_paired=True
        )
    if seeds is None:
        return GapErrors(kept, errors)

    def of_pairs(by_model: FloatArray) -> FloatArray:
        return np.asarray(paired.scale * np.hypot(by_model[models[later]], by_model[models[earlier]]))

    # An item's scores differ between seeds even if no seed is better, and more seeds shrink that too.
    residuals = np.minimum(of_pairs(seeds.own.shared), errors)
    of_one_seed = of_pairs(np.maximum(seeds.own.error, seeds.own.shared) * seeds.counts**0.5)
    floors = np.sqrt(errors - residuals) * np.sqrt(errors + residuals)
    return GapErrors(kept, errors, of_pairs(seeds.own.added), of_one_seed, floors)
