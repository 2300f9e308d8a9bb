"""Serial dependence, as the lag-1 correlations of sums over 1, 2, 4, … periods.

The long scales show dependence that is weak but slow. It is measured in each series and in all of them
together. A figure counts by how far chance is ruled out, from not at all to fully, and the sums overlap, so no
small change of the data moves it far.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher._core import FloatArray
from rademacher._inference.studentised import normal_scores

USUAL_BLOCKS = 14  # a chosen block leaves at least this many
SUSPECT = 0.5  # a `persistence` within a factor of two of failing
_MISSED_SHARE = 0.04  # of a mean's variance, that a block is chosen to miss
FEWEST_SUMS = 12  # at a scale, for their correlation to be measured
_ROUNDING = 1e-24  # a square that is left of a cycle whose sums cancel
_STEPS = 4  # a long sum starts this many times within its own length
_CHANCE = 2.5  # standard errors of a correlation
_DOUBTED, _BELIEVED = 2, 5  # the evidence at which a correlation starts to count, and counts in full
_FOLLOWING_ON = 2  # standard errors of credit at the first scale, and after one that is believed
_ALL_FURTHER = 3  # it would be 2 if only neighbouring sums were related. Set by simulation
_TRIMMED = 0.2  # of the series at each end, so that a few dependent ones do not speak for the rest
_PERIODS_A_DRAW = 8  # a short history must be worth one independent period in this many


@dataclass(frozen=True, eq=False)
class Dependence:
    """Correlations: one row a scale and one column a series. Each is its own or the shared one, if larger."""

    likely: FloatArray
    sure: FloatArray  # the part that chance cannot explain
    normal_score: float = 0.0  # the highest of any series at any scale
    unproven: FloatArray | None = None  # as measured. Up to half a block they count, though they may be chance

    def beyond_chance(self) -> "Dependence":
        return Dependence(self.sure, self.sure)

    def block_lengths(
        self, n: ArrayLike, dates_a_period: float = 1, fewest: int = USUAL_BLOCKS
    ) -> NDArray[np.intp]:
        """For each series of `n` periods, blocks that miss little of a mean's variance, but `fewest` at least.

        Blocks of b periods miss about L/b of it, where L is the most that neighbouring sums covary.
        """
        correlation_length = (2 * self.sure * 2 ** np.arange(len(self.sure))[:, None]).max(axis=0)
        # Even with no dependence to be seen, short blocks cost little and absorb what is too weak to detect.
        shortest = np.maximum(np.cbrt(np.multiply(n, dates_a_period)).round() / dates_a_period, 1)
        n_blocks = np.maximum(np.floor(n / np.maximum(correlation_length / _MISSED_SHARE, shortest)), fewest)
        return np.asarray(np.maximum(np.floor_divide(n, n_blocks), 1), np.intp)

    def missed(self, blocks: NDArray[np.intp] | int) -> FloatArray:
        """The variance of a mean that blocks miss, as a share of what they show.

        Doubling sums of correlation r multiplies their variance a period by 1 + r, and all further doublings
        together by about 1 + 3r. Sums shorter than a block count only across its edges.
        """
        most, so_far = np.ones((2, self.likely.shape[1]))
        for level, likely in enumerate(self.likely):
            correlation, in_blocks = likely, 2**level / blocks
            if self.unproven is not None:
                correlation = np.maximum(correlation, self.unproven[level] * (in_blocks <= 0.5))
            most = np.maximum(most, so_far * (1 + _ALL_FURTHER * correlation * np.minimum(in_blocks, 1)))
            so_far = so_far * (1 + correlation * np.log2(2 * in_blocks).clip(0, 1))
        return np.asarray(most - 1)


def standardised(series: FloatArray) -> FloatArray:
    """The series that vary, one a row. If none does, one series of zeros, which shows no dependence."""
    varied = series[np.ptp(series, axis=1) > 0]
    varied -= varied.mean(axis=1, keepdims=True)
    varied /= np.abs(varied).max(axis=1, keepdims=True)  # so that no square overflows
    return varied / varied.std(axis=1, keepdims=True) if len(varied) else np.zeros((1, series.shape[1]))


def measure(z: FloatArray) -> Dependence:
    """Of `standardised` series that are to share one block, in one column.

    It is the typical series' dependence, or that of any one in which chance is ruled out for so many.
    """
    correlations = Correlations()
    correlations.add(z, np.full(len(z), z.shape[1]), np.ones(len(z), np.bool_))
    each = correlations.dependence()
    bonferroni = -NormalDist().inv_cdf(NormalDist().cdf(-_CHANCE) / len(z))
    any_one = correlations.dependence(bonferroni).sure.max(axis=1)
    likely, sure = (np.maximum(np.median(part, axis=1), any_one)[:, None] for part in (each.likely, each.sure))
    return Dependence(
        likely, sure, each.normal_score, np.median(correlations.measured(), axis=1, keepdims=True)
    )


class Correlations:
    """Gathers them, a few series at a time."""

    def __init__(self) -> None:
        self._parts: list[FloatArray] = []
        self._products: dict[int, FloatArray] = {}  # of all the pooled series, period by period

    def add(self, z: FloatArray, n: NDArray[np.intp], is_pooled: NDArray[np.bool_]) -> None:
        """`z` has one centred row a series, with 0 in its gaps. In the pool each counts by its `n` periods."""
        found: list[list[FloatArray]] = []
        sums, scale = z, 1
        while scale == 1 or z.shape[1] >= FEWEST_SUMS * scale:
            steps, n_sums = min(scale, _STEPS), np.maximum(n / scale, 1)
            products, squares = sums[:, steps:] * sums[:, :-steps], np.vecdot(sums, sums)
            is_measured = (squares > _ROUNDING * n) & (n_sums >= FEWEST_SUMS)
            squares[~is_measured] = np.inf
            measured = products.sum(axis=1) / squares
            error = (
                np.sqrt(np.vecdot(products, products) * _overlap(steps)) / squares
            )  # whatever the volatility
            score = (measured + 1 / n_sums) / np.where(error > 0, error, np.inf)
            weight = (n * (is_measured & is_pooled)).astype(np.float64)
            self._products[scale] = self._products.get(scale, 0) + weight / squares @ products
            found.append([is_measured * _without_bias(measured, n_sums), score, weight])
            stride = 1 if steps < _STEPS else 2
            sums, scale = sums[:, steps::stride] + sums[:, :-steps:stride], 2 * scale
        self._parts.append(np.array(found))

    def measured(self) -> FloatArray:
        return np.concatenate([part[:, 0] for part in self._parts], axis=1)

    def dependence(self, chance: float = _CHANCE) -> Dependence:
        correlations, scores, weights = np.concatenate(self._parts, axis=2).swapaxes(0, 1)
        shared = np.array(
            [
                self._pooled(2**level, *each)
                for level, each in enumerate(zip(correlations, weights, strict=True))
            ]
        )
        likely, sure = np.maximum(
            *np.broadcast_arrays(
                _shrunk(correlations, scores, chance), _shrunk(shared[:, :1], shared[:, 1:], chance)
            )
        )
        return Dependence(likely, sure, float(scores.max()))

    def _pooled(self, scale: int, correlations: FloatArray, weights: FloatArray) -> tuple[float, float]:
        """The trimmed mean and its score. The error is from the spread over time, so copies add nothing."""
        products, steps = self._products[scale], min(scale, _STEPS)
        if not weights.any() or not np.ptp(products):
            return 0.0, 0.0
        order = np.argsort(correlations)
        shares = np.r_[0, weights[order].cumsum()] / weights.sum()
        mean = np.average(correlations[order], weights=np.diff(shares.clip(_TRIMMED, 1 - _TRIMMED)))
        error = products.std(ddof=1) * (len(products) * _overlap(steps)) ** 0.5 / weights.sum()
        return float(mean), float(normal_scores(mean / error, len(products) / _overlap(steps) - 1))


def _overlap(steps: int) -> float:
    """How many of the overlapping products are worth one independent one, for independent periods."""
    return (2 * steps**2 + 1) / (3 * steps)


def _shrunk(correlations: FloatArray, scores: FloatArray, chance: float = _CHANCE) -> FloatArray:
    """Their likely and their sure part."""
    likely = correlations.clip(0, 1) * _belief(scores)
    return np.array([likely, likely * (1 - chance / scores.clip(min=chance))])


def _belief(scores: FloatArray) -> FloatArray:
    """Dependence seldom stops short, so what follows on from a shorter scale is believed sooner."""
    beliefs = [np.ones(scores.shape[1])]
    for score in scores:
        evidence = score + _FOLLOWING_ON * beliefs[-1]
        beliefs.append(((evidence - _DOUBTED) / (_BELIEVED - _DOUBTED)).clip(0, 1))
    return np.array(beliefs[1:])


def _without_bias(correlation: FloatArray | float, n: FloatArray | NDArray[np.intp] | int) -> FloatArray:
    """Taking out the mean lowers a lag-1 correlation by about this much, after Kendall."""
    return np.asarray(correlation + (1 + 3 * correlation) / n)


def persistence(z: FloatArray, n: NDArray[np.intp]) -> FloatArray:
    """The independent periods that a test needs, over each history's effective size as an autoregression.

    It is 0 for a short history, which is set aside for its length.
    """
    measured = np.vecdot(z[:, 1:], z[:, :-1]) / np.maximum(n - 1, 1)
    correlation = _without_bias(measured, np.maximum(n, 1)).clip(0, 1 - 1e-9)
    effective_size = np.maximum(n, 1) * (1 - correlation) / (1 + correlation)
    return np.where(n >= USUAL_BLOCKS, np.minimum(USUAL_BLOCKS, n / _PERIODS_A_DRAW) / effective_size, 0)


def too_persistent(persistence: FloatArray) -> NDArray[np.bool_]:
    """Where most of the suspects fail, the others are the same kind of series and passed by luck."""
    failed, suspect = persistence > 1, persistence > SUSPECT
    return suspect if 2 * failed.sum() > suspect.sum() else failed
