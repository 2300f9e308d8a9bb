"""Interval rules on a line."""

from typing import Any

import numpy as np

from rademacher._core import Draws, ExactMean, FloatArray, Profile, Sup
from rademacher._core.arrays import row_blocks, row_labels
from rademacher._core.bits import count_ones
from rademacher._core.contracts import SMALL_JOB
from rademacher._core.digests import fingerprint
from rademacher._core.types import Numbers
from rademacher.classes._finite import Finite
from rademacher.classes._helpers.line import Line
from rademacher.theory import massart

_MOST_CELLS_TO_LIST = 1 << 18
_WORDS_IN_CACHE = 1 << 16  # rows are read in sorted order, which jumps about


class Intervals(Sup):
    """Rules that say +1 inside an interval of one feature, and −1 outside it.

    The interval may be empty. The best fit to a draw is found exactly, as the highest rise of its running sum
    over the sorted rows. That takes time in proportion to the number of rows.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The feature. Only its order matters.

    Raises
    ------
    InputError
        If `x` has several columns, or a value that is not a finite number.

    Examples
    --------
    On three points, only the pattern +1, −1, +1 cannot be fitted:

    >>> import rademacher as rd
    >>> rd.complexity(rd.Intervals([1, 2, 3])).fraction
    Fraction(11, 12)
    """

    kind = "exact"
    lanes, reads_bits = 64, True

    def __init__(self, x: Numbers) -> None:
        self._row_labels = row_labels(x)
        self._line = Line.of(x, "Intervals")
        self.n, n_groups = len(self._line.order), len(self._line.ends)
        self._n_rules = 1 + n_groups * (n_groups + 1) // 2

    def best(self, draws: Draws) -> FloatArray:
        if not draws.are_signs or len(draws) * self.n <= SMALL_JOB / 10:
            blocks = (self._line.sums_below(draws.values[rows]) for rows in row_blocks(draws.values))
            totals = [2 * _rises(sums).max(axis=1) - sums[:, -1] for sums in blocks]
            return np.asarray(np.concatenate(totals) / self.n)
        from rademacher.classes._kernels.running_sums import find_highest_rise
        from rademacher.classes._kernels.transpose import draws_across_bits

        words, is_cut = draws.words, np.zeros(self.n, np.bool_)
        is_cut[self._line.ends] = True
        rises, step = np.empty(len(words) + 63, np.int32), 64 * max(1, _WORDS_IN_CACHE // self.n)
        for first in range(0, len(words), step):
            signs = draws_across_bits(words[first : first + step])
            find_highest_rise(rises[first:], self._line.order, is_cut, signs)
        total = 2 * count_ones(words) - self.n
        return np.asarray((2.0 * rises[: len(total)] - total) / self.n)

    def operations_per_draw(self) -> float:
        return 100 + 0.3 * self.n

    def exact_mean(self) -> ExactMean | None:
        if self.n * self._n_rules > _MOST_CELLS_TO_LIST:
            return None
        group = np.searchsorted(self._line.ends, np.argsort(self._line.order))[:, None]
        first, last = np.triu_indices(len(self._line.ends))
        inside = np.column_stack([(first <= group) & (group <= last), np.zeros(self.n, np.bool_)])
        return Finite(np.where(inside, 1, -1)).exact_mean()

    def profile(self) -> Profile:
        return Profile(
            description="intervals",
            input_hash=fingerprint("intervals", self._line.points.values),
            outputs="±1",
            massart=massart(self._n_rules, self.n),
            vc_dimension=min(2, len(self._line.ends)),
            always_exact=self.n <= 20,
        )

    def winners(self, draws: Draws) -> tuple[list[str], FloatArray]:
        sums = self._line.sums_below(draws.values)
        rises = _rises(sums)
        stops = rises.argmax(axis=1).tolist()
        # The latest lowest point gives the shortest of the best intervals that end there.
        starts = [stop - int(row[stop::-1].argmin()) for row, stop in zip(sums, stops, strict=True)]
        name, values = (self._line.points.names or ["x"])[0], self._line.distinct
        names = [_rule(name, values[start:stop]) for start, stop in zip(starts, stops, strict=True)]
        return names, (2 * rises.max(axis=1) - sums[:, -1]) / self.n


def _rises(sums: FloatArray) -> FloatArray:
    return sums - np.minimum.accumulate(sums, axis=1)


def _rule(name: str, inside: Any) -> str:
    if len(inside) == 0:
        return "always −1"
    low, high = (str(value).removesuffix(".0") for value in (inside[0], inside[-1]))
    return f"{name} = {low}" if len(inside) == 1 else f"{low} ≤ {name} ≤ {high}"
