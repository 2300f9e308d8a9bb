"""A finite class with only two values, such as ±1 or 0/1, kept as one bit a cell."""

import math
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Draws, ExactMean, FloatArray, Profile
from rademacher._core.arrays import Matrix
from rademacher._core.bits import Words, count_ones, pack_across, pack_down
from rademacher._core.contracts import SMALL_JOB
from rademacher._core.digests import fingerprint
from rademacher.classes._helpers.columns import Columns, is_always_exact, require_float_range
from rademacher.classes._helpers.merged_rows import merged_rows_mean
from rademacher.classes._helpers.shattering import vc_dimension
from rademacher.theory import massart

_SMALL_CLASS_CELLS = 1 << 16
_MOST_BYTES_TO_SORT = 1 << 25
_LANE_BITS = 6
_MOST_CUBE_BITS = 62
_PART_BITS = 28  # patterns in one part: a few hundredths of a second


class TwoValuedColumns(Columns):
    def __init__(self, words: Words, n: int, low: float, high: float) -> None:
        """`words` is (column, word), with a bit set where the value is `high`."""
        self.n, self.width = n, len(words)
        self._words, self._low, self._high = words, low, high
        self._half_step, self._middle = (high - low) / 2, (high + low) / 2
        # Repeats change no result but Massart's count, so they stay where dropping them would cost much memory.
        self._distinct = _distinct_rows(words) if words.nbytes <= _MOST_BYTES_TO_SORT else words

    @classmethod
    def pack(cls, matrix: Matrix) -> "TwoValuedColumns | None":
        """None as soon as a third value, or one that is not finite, turns up."""
        n, width = matrix.values.shape
        words = np.empty((width, -(-n // 64)), np.int64)
        first = other = matrix.values[0, 0]
        for rows, columns in matrix.tiles():
            tile = matrix.values[rows, columns]
            differs = tile != first
            if count := np.count_nonzero(differs):
                other = tile[differs][0] if other == first else other
                if np.count_nonzero(tile == other) != count:
                    return None
            words[columns, rows.start // 64 : rows.stop // 64] = pack_down(differs).T
        if not (np.isfinite(first) and np.isfinite(other)):
            return None
        if other < first:
            words ^= _all_ones(n)
        low, high = sorted((float(first), float(other)))
        require_float_range(matrix, low, high)
        return cls(words, n, low, high)

    def cells(self, rows: NDArray[np.intp], columns: slice) -> FloatArray:
        return np.where(_bits(self._words[columns], rows), self._high, self._low)

    def best(self, draws: Draws) -> FloatArray:
        if not draws.are_signs:
            return self.plain_winners(draws)[1]
        signs = draws.words
        if signs.size * len(self._distinct) <= SMALL_JOB / 20:
            distances = count_ones(signs[:, None] ^ self._distinct)
        else:
            from rademacher.classes._kernels import carry_save, hamming

            kernel = carry_save if carry_save.is_faster(signs.shape[1]) else hamming
            distances = np.full((len(signs), kernel.TILE), self.n, np.int64)
            kernel.lower_to_nearest(distances, self._distinct, signs)
        agreement, total = self.n - 2 * distances.min(axis=1), 2 * count_ones(signs) - self.n
        return np.asarray((self._half_step * agreement + self._middle * total) / self.n)

    def operations_per_draw(self) -> float:
        return 100 + self.n + self._words.size / 25

    def exact_mean(self) -> ExactMean | None:
        merged = merged_rows_mean(self, step=Fraction(self._high) - Fraction(self._low))
        return min(filter(None, (self._cube_mean(), merged)), key=lambda mean: mean.operations, default=None)

    def _cube_mean(self) -> ExactMean | None:
        """The sup is n − 2·(Hamming distance to the nearest hypothesis), so sum those distances."""
        # A row on which all hypotheses agree adds nothing to the mean.
        disputed = np.bitwise_or.reduce(self._distinct) ^ np.bitwise_and.reduce(self._distinct)
        rows = np.flatnonzero(np.unpackbits(disputed.view(np.uint8), bitorder="little"))
        bits, count = len(rows), len(self._distinct)
        if not _LANE_BITS + 2 <= bits <= _MOST_CUBE_BITS or self.width << bits <= SMALL_JOB / 4:
            return None
        codes = np.zeros(count, np.int64)
        for bit, row in enumerate(rows.tolist()):
            codes |= ((self._distinct[:, row // 64] >> row % 64) & 1) << bit
        # A table with about one row a hypothesis balances seeding it against solving it.
        table_bits = min(bits - _LANE_BITS, max(9, min(count.bit_length(), 16)))
        n_slices = 1 << (bits - _LANE_BITS - table_bits)
        per_part = min(n_slices, 1 << (_PART_BITS - _LANE_BITS - table_bits))
        scale = (Fraction(self._high) - Fraction(self._low)) / (2 * self.n << bits)

        def part(index: int) -> Fraction:
            from rademacher.classes._kernels.cube import total_distance

            distance = total_distance(codes, table_bits, index * per_part, (index + 1) * per_part)
            return scale * (bits * (per_part << (_LANE_BITS + table_bits)) - 2 * int(distance))

        operations = 2**bits * table_bits / 80 + 2.0 * count * n_slices
        return ExactMean(operations=operations, n_parts=n_slices // per_part, part=part, rounded=False)

    def profile(self) -> Profile:
        n, low, high, count = self.n, self._low, self._high, len(self._distinct)
        outputs: Literal["±1", "0/1", "real"] = (
            "±1" if {low, high} <= {-1, 1} else "0/1" if {low, high} <= {0, 1} else "real"
        )
        highs = count_ones(self._distinct).astype(np.float64)
        means = low + (high - low) * highs / n
        longest = math.sqrt(min(n * self._half_step**2, (highs * high**2 + (n - highs) * low**2).max()))
        small = outputs != "real" and n * count <= _SMALL_CLASS_CELLS
        values = "two-valued" if outputs == "real" else outputs
        return Profile(
            description=f"{self.width:,} {values} {'hypothesis' if self.width == 1 else 'hypotheses'}",
            input_hash=fingerprint(f"{n} rows of {low!r} and {high!r}", self._words),
            outputs=outputs,
            value_range=(low, high),
            centre=np.full(n, self._middle) if self._middle else None,
            draw_scale=self._half_step / math.sqrt(n),
            n_listed=self.width,
            mean_range=(float(means.min()), float(means.max())),
            always_exact=is_always_exact(n, self.width),
            largest_variance=(
                (high - low) ** 2 * float((highs * (n - highs)).max()) / (n * (n - 1)) if n > 1 else None
            ),
            massart=massart(count, n, norm=longest),
            vc_dimension=vc_dimension(_bits(self._distinct, np.arange(n))) if small else None,
            has_negations=low == -high and self._holds_complements(),
        )

    def _holds_complements(self) -> bool:
        # Complementing every byte reverses the order of byte strings.
        ones, columns = _all_ones(self.n), self._distinct
        return np.array_equal(columns[:1] ^ ones, columns[-1:]) and np.array_equal(
            columns ^ ones, columns[::-1]
        )


def _bits(words: Words, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """(rows, columns)."""
    octets = words.view(np.uint8).T[rows >> 3]
    return np.asarray((octets >> (rows & 7).astype(np.uint8)[:, None]) & 1, dtype=np.bool_)


def _all_ones(n: int) -> Words:
    return pack_across(np.ones((1, n), np.bool_))


def _distinct_rows(words: Words) -> Words:
    """Sorted as byte strings."""
    strings = words.view(f"V{words.itemsize * words.shape[1]}")
    return np.unique(strings).view(np.int64).reshape(-1, words.shape[1])
