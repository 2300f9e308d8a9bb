"""The luck of a whole search, of which the table holds only a part.

The best of N independent tries stays below z with chance F(z)^N, where F is the law of one try. It is taken to
be normal, with the skew of the strategies at hand.
"""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference import false_discovery
from rademacher._questions.audit import far_tail
from rademacher._questions.audit.strategies import Strategies

# Trials are counted by the median of their best. Related tries have a longer tail than independent ones with
# that median, so a trial counts for this many more at a correlation of 1. Set by simulation.
_MORE_IF_RELATED = 4
_QUANTILES = (np.arange(1000) + 0.5) / 1000


@dataclass(frozen=True)
class Search:
    trials: float
    count: float  # of independent tries that would be as lucky in the tail
    skew: float

    @classmethod
    def of(cls, strategies: Strategies, trials: float) -> "Search":
        count = 1 + (trials - 1) * (1 + _MORE_IF_RELATED * _mean_correlation(strategies))
        skew = far_tail.typical(far_tail.of_periods(strategies), strategies)
        return cls(trials, count, max(skew, far_tail.of_blocks(strategies)))

    def p_values(self, z: FloatArray) -> FloatArray:
        """The chance that its best try reaches each."""
        from scipy.special import log_ndtr

        return np.asarray(-np.expm1(self.count * log_ndtr(far_tail.unskewed(z, self.skew))))

    def raised(self, largest: FloatArray) -> FloatArray:
        """The table's largest z of each draw, or the search's at the same rank if that is larger."""
        below = (largest.argsort().argsort() + 1) / (len(largest) + 1)
        return np.maximum(largest, far_tail.skewed(_best_of(self.count, below), self.skew))

    def chances(self, n_tested: int) -> FloatArray:
        """For the step-up: how many tries are expected to reach each bin, over the number in the table."""
        from scipy.special import ndtr

        return np.asarray(self.count / n_tested * ndtr(-far_tail.unskewed(false_discovery.EDGES, self.skew)))

    def mean_best(self) -> float:
        """In standard errors."""
        return float(_best_of(self.trials, _QUANTILES).mean())


def _best_of(count: float, below: FloatArray) -> FloatArray:
    """The quantiles of the largest of so many standard normal values."""
    from scipy.special import ndtri

    return np.asarray(-ndtri(-np.expm1(np.log(below) / count)))


def _mean_correlation(strategies: Strategies) -> float:
    """Between two that were tested, or 0 if it is negative or there are not two."""
    tested, total = strategies.tested, np.zeros(strategies.returns.n)
    for tile in strategies.returns.tiles(tested):
        total[tile.window] += tested[tile.at] / np.sqrt(np.maximum(tile.n - 1, 1)) @ tile.z
    n = int(tested.sum())
    return float(np.clip((total @ total - n) / (n * (n - 1)), 0, 1)) if n > 1 else 0.0
