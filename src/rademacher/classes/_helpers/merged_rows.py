"""Exact mean of any finite class, meeting in the middle.

Rows that are equal, up to sign and a constant, matter only through the sum of their signs. So g of them
make one group with g + 1 binomially weighted states instead of 2^g. The groups are split in two halves, each
half's signed sums are tabulated, and the sups are the max-plus product of the two tables.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import ExactMean, FloatArray
from rademacher._core.contracts import ONE_SECOND, SMALL_JOB
from rademacher.classes._helpers.columns import Columns
from rademacher.theory._coins import heads_counts, heads_law

_HOPELESS = 1e16  # states × columns: days of work
_TILE = 32  # the kernel's vector
_COLUMNS_AT_ONCE = 512
_PART_CELLS = 4e9  # states × columns: about a tenth of a second
_LONGEST_STRIP = 16
_ROWS_EXACT_IN_FLOATS = 45  # weights are multiples of 2^-45 and sums are at most 45, so nothing rounds


@dataclass(frozen=True)
class _Half:
    rows: list[int]  # one from each group
    sizes: list[int]

    @property
    def n_states(self) -> int:
        return math.prod(size + 1 for size in self.sizes)

    def states(self, index: NDArray[np.intp], law: Callable[[int], NDArray[Any]]) -> tuple[FloatArray, Any]:
        """Each state's sum of signs in each group, and its weight."""
        sums, weights = np.empty((len(index), len(self.sizes))), law(0).repeat(len(index))
        for group, size in enumerate(self.sizes):
            index, heads = np.divmod(index, size + 1)
            sums[:, group] = 2 * heads - size
            weights = weights * law(size)[heads]
        return sums, weights


def merged_rows_mean(columns: Columns, *, step: Fraction | None) -> ExactMean | None:
    """`step` is the gap between the values of a two-valued class, whose mean can be counted in integers."""
    if (groups := _groups(columns)) is None:
        return None
    left, right = _Half([], []), _Half([], [])
    for row, size in sorted(groups, key=lambda group: -group[1]):
        half = right if right.n_states <= left.n_states else left
        half.rows.append(row)
        half.sizes.append(size)

    coins, n_states = sum(size for _, size in groups), left.n_states * right.n_states
    small = n_states * columns.width <= SMALL_JOB / 4
    operations = n_states * (2 + columns.width * (2 if small else 1 / 25))
    operations += (left.n_states + right.n_states) * (20 + columns.width) + 300 * coins
    in_integers = n_states * 100 + (n_states + 10 * right.n_states) * coins / 5
    in_floats = step is None or coins <= _ROWS_EXACT_IN_FLOATS or in_integers > ONE_SECOND / 2
    law = cache(heads_law if in_floats else lambda size: np.array(heads_counts(size), dtype=object))
    scale = (1 if step is None else step) * Fraction(1, columns.n * (1 if in_floats else 2**coins))

    side = _TILE * max(1, min(16, int(math.sqrt(_PART_CELLS / columns.width)) // _TILE))
    across, down = -(-right.n_states // side), -(-left.n_states // side)

    # A part is a strip of squares: handing out parts of a millisecond would keep a second thread waiting.
    strip = max(1, min(_LONGEST_STRIP, int(_PART_CELLS / columns.width / side**2))) if in_floats else 1

    @lru_cache(maxsize=2 * strip)  # making states holds the GIL, and the next part needs the same ones
    def right_states(first: int) -> tuple[FloatArray, Any]:
        return right.states(np.arange(first, min(first + side, right.n_states)), law)

    def part(index: int) -> Fraction:
        top, start = side * (index % down), side * strip * (index // down)
        left_sums, left_weights = left.states(np.arange(top, min(top + side, left.n_states)), law)
        total = Fraction(0)
        for first in range(start, min(start + side * strip, right.n_states), side):
            right_sums, right_weights = right_states(first)
            best = _best_sums(columns, left, left_sums, right, right_sums, step, compiled=not small)
            best = best if in_floats else best.astype(np.int64).astype(object)
            total += Fraction((np.einsum("pq,q->p", best, right_weights) * left_weights).sum())
        return scale * total

    return ExactMean(
        operations=operations + (0 if in_floats else in_integers),
        n_parts=-(-across // strip) * down,
        part=part,
        rounded=step is None or (in_floats and coins > _ROWS_EXACT_IN_FLOATS),
    )


def _best_sums(
    columns: Columns,
    left: _Half,
    left_sums: FloatArray,
    right: _Half,
    right_sums: FloatArray,
    step: Fraction | None,
    *,
    compiled: bool,
) -> NDArray[Any]:
    rows, n_right = np.array(left.rows + right.rows, np.intp), len(right_sums)
    right_sums = np.concatenate([right_sums, np.zeros((-n_right % _TILE if compiled else 0, len(right.rows)))])
    best = np.full((len(left_sums), len(right_sums)), -np.inf)
    first_column = columns.cells(rows, slice(1))
    for first in range(0, columns.width, _COLUMNS_AT_ONCE):
        # Taking one column from all leaves the mean as it is, and keeps a large offset out of the sums.
        values = columns.cells(rows, slice(first, first + _COLUMNS_AT_ONCE)) - first_column
        values = values if step is None else np.sign(values)
        of_left, of_right = left_sums @ values[: len(left.rows)], values[len(left.rows) :].T @ right_sums.T
        if compiled:
            from rademacher.classes._kernels.max_plus import raise_to_best

            raise_to_best(best, of_left, of_right)
        else:
            np.maximum(best, (of_left[:, :, None] + of_right).max(axis=1), out=best)
    return best[:, :n_right]


def _groups(columns: Columns) -> list[tuple[int, int]] | None:
    """(a row, how many are like it), without constant rows. None once there are hopelessly many."""
    sizes: Counter[bytes] = Counter()
    example: dict[bytes, int] = {}
    top = 0
    while top < columns.n:
        stop = min(columns.n, top + max(1, min(64 + top, 2**18 // columns.width)))
        block = columns.cells(np.arange(top, stop), slice(None))
        block = block - block[:, :1]
        leading = np.sign(block[np.arange(len(block)), (block != 0).argmax(axis=1)])
        live = np.flatnonzero(leading)
        block = np.ascontiguousarray(block[live] * leading[live, None] + 0.0)  # adding zero turns −0 into +0
        keys = block.view(f"V{8 * columns.width}").ravel().tolist()
        if columns.width > 4096:
            keys = [hashlib.sha256(key).digest() for key in keys]
        sizes.update(keys)
        example.update(zip(keys, (top + live).tolist(), strict=True))
        if math.prod(size + 1 for size in sizes.values()) * columns.width > _HOPELESS:
            return None
        top = stop
    return [(example[key], size) for key, size in sizes.items()]
