"""The pair test for scores of 0 and 1 in a few groups, by flipping the signs of the groups' summed gaps.

Student's t on the effective number of groups throws away what the small ones show. The flips do not, and are
exact if two equal models could change places in any group. Real scores can be too skewed for that.

Hartigan (1969). Using subsample values as typical values. Journal of the American Statistical Association 64.
"""

from dataclasses import dataclass

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference import resamples
from rademacher._inference.gaps import Gaps

_MOST_ENUMERATED = 13  # groups. More get as many fixed patterns of signs as these have
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class FlippedGaps:
    """Flipping some groups leaves as large a total just if their own mean gap is no more than the true one.

    So the means of all subsets give both p-values and limits (Hartigan, 1969). Those come in steps, and
    Student's test says where in a step each lies.
    """

    student: Gaps
    means: FloatArray  # one row a pair, in rising order. The empty subset, which always ties, is left out

    @property
    def gap(self) -> FloatArray:
        return self.student.gap

    def reversed(self) -> "FlippedGaps":
        return FlippedGaps(self.student.reversed(), -self.means[:, ::-1])

    def limits(self, level: float) -> tuple[FloatArray, FloatArray]:
        return self._lower(level), -self.reversed()._lower(level)

    def p_values(self) -> FloatArray:
        n_patterns = self.means.shape[1] + 1
        beyond, reached = (self.means < 0).sum(axis=1), (self.means <= 0).sum(axis=1) + 1
        found = self.student.p_values().clip(beyond / n_patterns, reached / n_patterns)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return np.where(self.gap > 0, np.maximum(found, np.exp(-self.gap / self.student.failure_size)), 1)

    def detectable(self, level: float, power: float = 0.8) -> FloatArray:
        """As for Student's test. Flips seldom need more, and so few groups show their spread only roughly."""
        return self.student.detectable(level, power)

    def _lower(self, level: float) -> FloatArray:
        n_allowed = int(level * (self.means.shape[1] + 1))
        least, most = self.means[:, n_allowed - 1] if n_allowed else -np.inf, self.means[:, n_allowed]
        # Where the flips tie at zero, Student's test chooses the side, as it does for the p-value.
        room = np.abs(self.means).min(axis=1, where=self.means != 0, initial=np.inf) / 2
        found = self.student.limits(level)[0].clip(np.where(least, least, -room), np.where(most, most, room))
        return np.asarray(np.minimum(found, self.gap + np.log(level) * self.student.failure_size))


def subset_means(totals: FloatArray, sizes: FloatArray) -> FloatArray:
    """`totals` has one row a pair, with each group's summed gap."""
    subsets, size = _subsets(len(sizes)), np.abs(totals).max() or 1.0
    means = np.empty((len(totals), len(subsets)))
    for row, gaps in zip(means, totals, strict=True):
        order = np.lexsort(
            ((gaps / size).round(6), sizes)
        )  # so that the groups' names and order change nothing
        sums = subsets @ gaps[order]
        row[:] = np.sort(sums * (np.abs(sums) > _ROUNDING * size) / (subsets @ sizes[order]))
    return means


def _subsets(n: int) -> FloatArray:
    if n <= _MOST_ENUMERATED:
        return (np.arange(1, 2**n)[:, None] >> np.arange(n) & 1).astype(np.float64)
    chosen = resamples.signs(0, 0, 2**_MOST_ENUMERATED - 1, n) > 0
    return chosen[chosen.any(axis=1)].astype(np.float64)
