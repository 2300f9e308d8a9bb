"""The lower limit on the true score of the best candidate, once it is fitted to all the rows."""

import math
from dataclasses import dataclass

_EQUAL = 1e-12  # to within rounding
_MOST_E_FOLDS = 100  # short of overflow


@dataclass(frozen=True)
class Scale:
    """What is known of a score, beside its spread in these rows."""

    lowest: float
    highest: float
    support: float  # for a score that is a share, how many rows it is a share of. Otherwise infinite

    def limit(self, estimate: float, margin: float, delta: float) -> float:
        """`margin` below the estimate, and further where a lucky sample also varies too little."""
        return max(self._below(min(estimate, self.highest), margin, delta), self.lowest)

    def _below(self, estimate: float, margin: float, delta: float) -> float:
        if math.isfinite(self.support):
            # No resample of a perfect record holds an error. For one, this gives Clopper and Pearson's limit.
            return estimate - math.hypot(margin, math.expm1(math.log(delta) / self.support))
        if (loss := self.highest - estimate) > 0 and math.isfinite(loss):
            # A loss varies in proportion to its size, so its limit is symmetric in logarithms.
            return self.highest - loss * math.exp(margin / loss) if margin < _MOST_E_FOLDS * loss else -math.inf
        return estimate - margin if margin > _EQUAL * abs(estimate) else -math.inf


def student(stderr: float, dof: float, delta: float) -> float:
    """The margin of a one-sided limit."""
    from scipy.special import stdtrit

    return abs(float(stdtrit(max(dof, 1), delta))) * stderr if stderr else 0.0
