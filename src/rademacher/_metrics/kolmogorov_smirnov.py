"""The largest distance between the two classes' distributions of a prediction."""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._metrics.curves import at_each_threshold, levels
from rademacher._metrics.metric import Column, Metric, ratio

_N_PATHS = 64  # each serves with both signs, which cancels most of their error
_MOST_THRESHOLDS = 4096


@dataclass(frozen=True, kw_only=True)
class KolmogorovSmirnov(Metric):
    def weighted(self, y: Column, prediction: Column, weights: FloatArray) -> FloatArray:
        hits, alarms = (each.cumsum(axis=1) for each in at_each_threshold(y, prediction, weights))
        return np.asarray(np.abs(ratio(hits, hits[:, -1:]) - ratio(alarms, alarms[:, -1:])).max(axis=1))

    def jackknife(self, y: Column, prediction: Column) -> tuple[float, FloatArray]:
        level, positives, negatives = levels(y, prediction)
        hits, alarms = positives.cumsum(), negatives.cumsum()

        def without(n_positive: int, n_negative: int) -> FloatArray:
            """Such a row at each level. It counted at its own threshold and at every lower one."""
            totals = hits[-1] - n_positive, alarms[-1] - n_negative
            higher = np.abs(ratio(hits, totals[0]) - ratio(alarms, totals[1]))
            lower = np.abs(ratio(hits - n_positive, totals[0]) - ratio(alarms - n_negative, totals[1]))
            largest = np.maximum.accumulate
            return np.asarray(np.maximum(largest(np.r_[0, higher[:-1]]), largest(lower[::-1])[::-1]))

        return float(without(0, 0)[0]), np.where(y == 1, without(1, 0)[level], without(0, 1)[level])

    def step(self, y: Column, prediction: Column) -> float:
        return 1 / max(int(self.rarest(y).sum()), 1)

    def threshold_bias(self, y: Column, prediction: Column, design_effect: float) -> float:
        """Efron's optimism: the mean noise at the threshold that a resample would choose.

        The jackknife cannot see it. The resamples are of half the size, since the sample's own peak is partly
        noise and would draw full ones to itself. A class's noise along the thresholds is a Brownian bridge.
        """
        rng = np.random.default_rng(0)  # a numerical integral, so it is the same in every run
        _, *by_class = levels(y, prediction)
        stride = 1 + len(by_class[0]) // _MOST_THRESHOLDS
        shares = [ratio(each.cumsum()[::stride], each.sum()) for each in by_class]
        noise = sum(
            _bridges(own, rng) * np.sqrt(ratio(design_effect, each.sum()))
            for own, each in zip(shares, by_class, strict=True)
        )
        noise = np.vstack([noise, -noise])
        resampled = shares[0] - shares[1] + noise * 2**0.5
        chosen = np.arange(len(noise)), np.abs(resampled).argmax(axis=1)
        return float(np.mean(np.sign(resampled[chosen]) * noise[chosen]))


def _bridges(times: FloatArray, rng: np.random.Generator) -> FloatArray:
    """One row a path, at these rising times from 0 to 1."""
    steps = np.sqrt(np.diff(times, prepend=0, append=1))
    walks = (rng.standard_normal((_N_PATHS, len(steps))) * steps).cumsum(axis=1)
    return np.asarray(walks[:, :-1] - times * walks[:, -1:])
