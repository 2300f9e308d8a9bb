"""What thresholds and stumps share: ±1 rules that cut one sorted feature in two."""

from abc import ABC
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, ExactMean, FloatArray, InputError, Profile, Sup
from rademacher._core.arrays import Matrix
from rademacher._core.bits import count_ones
from rademacher._core.contracts import SMALL_JOB
from rademacher._core.digests import fingerprint
from rademacher.classes._finite import Finite
from rademacher.classes._helpers.columns import is_always_exact
from rademacher.classes._helpers.threshold_means import threshold_mean
from rademacher.theory import massart

_MOST_ROWS = 2**31 - 1  # ranks and running sums are 32-bit
_MOST_CELLS_TO_LIST = 1 << 21


@dataclass(frozen=True)
class Cut:
    """+1 above the `below` lowest rows of a feature, or with `sign` −1 the opposite."""

    feature: int
    below: int
    sign: int


class Cuts(Sup, ABC):
    kind = "exact"
    lanes, reads_bits = 64, True

    def __init__(self, features: Matrix, *, two_sided: bool, description: str) -> None:
        self.n, n_features = features.values.shape
        if self.n > _MOST_ROWS:
            raise InputError(
                f"{features.what} has {self.n:,} rows, and the limit is {_MOST_ROWS:,}.", code="too_large"
            )
        features.require_finite()
        self._features, self._two_sided, self._description = features, two_sided, description
        self._order = np.empty((n_features, self.n), np.int32)
        self._is_cut = np.ones((n_features, self.n), np.bool_)  # after this rank; tied rows stay together
        for feature, column in enumerate(features.values.T):
            values = np.ascontiguousarray(column)
            self._order[feature] = np.argsort(values)
            ascending = values[self._order[feature]]
            self._is_cut[feature, :-1] = ascending[:-1] != ascending[1:]
        self.n_cuts = int(np.count_nonzero(self._is_cut)) - n_features
        self._n_rules = 2 + self.n_cuts * (2 if two_sided else 1)

    def sorting(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """For each feature, the rows in order and whether a cut can follow each rank."""
        return self._order, self._is_cut

    def best(self, draws: Draws) -> FloatArray:
        if draws.are_signs and len(draws) * self._order.size > SMALL_JOB / 4:
            from rademacher.classes._kernels.running_sums import find_extremes
            from rademacher.classes._kernels.transpose import draws_across_bits

            total, signs = 2 * count_ones(words := draws.words) - self.n, draws_across_bits(words)
            extremes = np.empty((2, 64 * len(signs)), np.int32)
            find_extremes(extremes, self._order, self._is_cut, signs)
            lowest, highest = extremes[:, : len(total)].astype(np.float64)
        else:
            total, lowest = draws.values.sum(axis=1, dtype=np.float64), np.zeros(len(draws))
            highest = lowest
            for feature in range(len(self._order)):
                _, below = self._sums_below_cuts(feature, draws.values)
                lowest, highest = (
                    np.minimum(lowest, below.min(axis=1)),
                    np.maximum(highest, below.max(axis=1)),
                )
        rising = total - 2 * lowest
        return np.asarray((np.maximum(rising, 2 * highest - total) if self._two_sided else rising) / self.n)

    def _sums_below_cuts(self, feature: int, weights: NDArray[Any]) -> tuple[NDArray[np.intp], FloatArray]:
        """How many rows lie below each cut, and each row of weights summed over them."""
        ranks = np.flatnonzero(self._is_cut[feature])
        return ranks + 1, np.cumsum(weights[:, self._order[feature]], axis=1, dtype=np.float64)[:, ranks]

    def operations_per_draw(self) -> float:
        return 100 + self.n * (0.2 + len(self._order) / 15)

    def exact_mean(self) -> ExactMean | None:
        if len(self._order) > 1:
            return self._listed.exact_mean() if self._listed else None
        sizes = np.diff(np.flatnonzero(self._is_cut[0]), prepend=-1)
        mean = threshold_mean(sizes, two_sided=self._two_sided)
        if self._two_sided and len(sizes) < self.n and self._listed:
            # With few distinct values the list is quicker, and is counted without rounding.
            listed = self._listed.exact_mean()
            if listed and listed.operations <= max(5 * SMALL_JOB, mean.operations):
                return listed
        return mean

    def profile(self) -> Profile:
        if len(self._order) == 1:
            ceiling = massart(self._n_rules, self.n)
            dimension: int | None = 2 if self._two_sided and self._n_rules > 2 else 1
        elif self._listed:
            listed = self._listed.profile()
            ceiling, dimension = listed.massart or 0.0, listed.vc_dimension
        else:
            ceiling, dimension = massart(self._n_rules, self.n), None
        return Profile(
            description=self._description,
            input_hash=fingerprint(f"cuts, two_sided={self._two_sided}", self._features.values),
            outputs="±1",
            massart=ceiling,
            vc_dimension=dimension,
            has_negations=self._two_sided,
            always_exact=(
                self.n <= (1000 if self._two_sided else 100_000)
                if len(self._order) == 1
                else is_always_exact(self.n, 2 * self._order.size)
            ),
        )

    def winners(self, draws: Draws) -> tuple[list[str], FloatArray]:
        cuts, sums = self._best_cuts(draws.values)
        return [self._rule(cut) for cut in cuts], sums / self.n

    def _best_cuts(self, weights: NDArray[Any]) -> tuple[list[Cut], FloatArray]:
        """A best rule for each row of weights, and its weighted sum. Ties go by name, not by column order."""
        total = weights.sum(axis=1, dtype=np.float64)
        cuts, best = [Cut(0, 0, 1 if value > 0 else -1) for value in total], np.abs(total)
        for feature in sorted(range(len(self._order)), key=self._name):
            counts, below = self._sums_below_cuts(feature, weights)
            for sign in (1, -1) if self._two_sided else (1,):
                sums = sign * (total[:, None] - 2 * below)
                for row in np.flatnonzero(sums.max(axis=1) > best):
                    cuts[row], best[row] = (
                        Cut(feature, int(counts[sums[row].argmax()]), sign),
                        sums[row].max(),
                    )
        return cuts, best

    def _rule(self, cut: Cut) -> str:
        if cut.below == 0:
            return "always +1" if cut.sign > 0 else "always −1"
        return f"{self._name(cut.feature)} {'>' if cut.sign > 0 else '≤'} {self._threshold(cut)}"

    def _name(self, feature: int) -> str:
        if self._features.names:
            return self._features.names[feature]
        return "x" if len(self._order) == 1 else f"x{feature}"

    def _threshold(self, cut: Cut) -> float:
        """A short number near the middle of the gap that the cut lies in."""
        rows = self._order[cut.feature, cut.below - 1 : cut.below + 1]
        low, high = (+value for value in self._features.values[rows, cut.feature].tolist())
        shortened = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(4, 18))
        # NumPy compares a float32 column with the threshold rounded to float32.
        as_stored = self._features.values.dtype.type if self._features.values.dtype.kind == "f" else float
        return next((value for value in shortened if low < float(as_stored(value)) < high), low)

    @cached_property
    def _listed(self) -> Finite | None:
        """The same class as a matrix, if that is small."""
        # With few rows the list leads to an exact mean, which is worth a larger matrix.
        if self.n * self._n_rules > _MOST_CELLS_TO_LIST * (8 if self.n <= 45 else 1):
            return None
        above = [np.ones((self.n, 1), np.bool_), np.zeros((self.n, 1), np.bool_)]
        for order, is_cut in zip(self._order, self._is_cut, strict=True):
            above.append(np.argsort(order)[:, None] > np.flatnonzero(is_cut[:-1]))
            if self._two_sided:
                above.append(~above[-1])
        return Finite(2 * np.hstack(above).view(np.int8) - 1)
