"""Shuffles: of rows, within groups, of whole groups, or of blocks."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rademacher._core import InputError, options
from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes, as_codes, is_constant_within
from rademacher._core.types import Labels

Unit = Literal["row", "row in group", "group", "period"]  # what a noise takes to be interchangeable


class Shuffle(Reordering):
    """Permutations: the real labels in a random order.

    This is the noise of a permutation test [1]_, and the default of `shuffle_test`. With no option every order
    is as likely, which suits independent rows. For rows that depend on each other, give one option to say which
    rows are exchangeable [2]_.

    Parameters
    ----------
    within : array-like of shape (n_rows,), optional
        A group for each row, such as its site. Labels move only inside their group.
    whole : array-like of shape (n_rows,), optional
        A group for each row, such as its patient. Groups swap their labels. Either each group must have one
        label, or all groups must have the same size.
    block : int, optional
        For a time series: runs of this many rows swap their labels. Rows left over at the end keep theirs.

    Raises
    ------
    InputError
        If more than one option is given, or `block` is below 1. A test raises it if the groups do not match the
        rows, or if whole groups have both mixed labels and different sizes.

    See Also
    --------
    Shift : Circular shifts of a time series.

    References
    ----------
    .. [1] Ojala and Garriga (2010). Permutation tests for studying classifier performance. *Journal of
       Machine Learning Research* 11, 1833–1863.
    .. [2] Winkler, Webster, Vidaurre, Nichols and Smith (2015). Multi-level block permutation. *NeuroImage*
       123, 253–268.

    Examples
    --------
    Entry j of a draw is the row whose label goes to row j. Here no label leaves its site:

    >>> import rademacher as rd
    >>> rd.Shuffle(within=["a", "a", "a", "b", "b", "b"]).draw(seed=0, start=0, stop=1, n=6).tolist()
    [[2, 1, 0, 3, 4, 5]]
    """

    def __init__(
        self, *, within: Labels | None = None, whole: Labels | None = None, block: int | None = None
    ) -> None:
        if sum(given is not None for given in (within, whole, block)) > 1:
            raise InputError("Shuffle takes one of within, whole and block.", code="conflicting_options")
        groups = whole if within is None else within
        self._groups = None if groups is None else as_codes(groups, "group")[0]
        self._block = None if block is None else options.whole_number("block", block, 1)
        self._unit: Unit
        if whole is not None:
            self._unit, self.name = "group", "shuffles of whole groups"
        elif within is not None:
            self._unit, self.name = "row in group", "shuffles within groups"
        elif block is not None:
            self._unit, self.name = "period", f"shuffles of blocks of {block} rows"
        else:
            self._unit, self.name = "row", "shuffles"

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def draw(self, seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
        if self._block:
            orders = np.tile(np.arange(n), (stop - start, 1))
            blocks = _permutations(seed, start, stop, n // self._block)
            moved = (blocks[:, :, None] * self._block + np.arange(self._block)).reshape(stop - start, -1)
            orders[:, : moved.shape[1]] = moved
            return orders
        if self._groups is None:
            return _permutations(seed, start, stop, n)

        groups, by_group = self._checked_groups(n), np.argsort(self._groups, kind="stable")
        orders = np.empty((stop - start, n), np.intp)
        if self._unit == "group":
            sizes = np.bincount(groups)
            offsets = np.cumsum(sizes) - sizes
            donors = _permutations(seed, start, stop, len(sizes))[:, groups[by_group]]
            places = np.arange(n) - offsets[groups[by_group]]
            orders[:, by_group] = by_group[offsets[donors] + places % sizes[donors]]
        else:
            shuffled = _permutations(seed, start, stop, n)
            regrouped = np.argsort(groups[shuffled], axis=1, kind="stable")
            orders[:, by_group] = np.take_along_axis(shuffled, regrouped, axis=1)
        return orders

    def log_arrangements(self, codes: Codes) -> float:
        if self._block:
            whole_blocks = codes[: len(codes) // self._block * self._block]
            return _log_orders(whole_blocks.reshape(-1, self._block))
        if self._groups is None:
            return _log_orders(codes)
        groups = self._checked_groups(len(codes))
        if self._unit == "row in group":
            return _log_ties(groups) - _log_ties(groups * len(codes) + codes)
        sizes, in_order = np.bincount(groups), codes[np.argsort(groups, kind="stable")]
        if is_constant_within(codes, groups):
            return _log_orders(in_order[np.cumsum(sizes) - 1])
        if sizes.min() < sizes.max():
            raise InputError(
                "Whole groups can swap labels only if each group has one label or all have the same size. "
                f"These have mixed labels and {sizes.min():,} to {sizes.max():,} rows. Shuffle within them.",
                code="unsupported",
            )
        return _log_orders(in_order.reshape(len(sizes), -1))

    def _checked_groups(self, n: int) -> Codes:
        assert self._groups is not None
        if len(self._groups) != n:
            raise InputError(
                f"The shuffle has {len(self._groups):,} groups for {n:,} rows. Give one for each row.",
                code="mismatch",
            )
        return self._groups


def _permutations(seed: int, start: int, stop: int, n: int) -> NDArray[np.intp]:
    # Sorting random keys with the row's number in their low bits needs only the raw stream, and has no ties.
    keys = np.random.PCG64(seed).advance(start * n).random_raw((stop - start, n))
    low_bits = np.uint64((1 << n.bit_length()) - 1)
    keys &= ~low_bits
    keys |= np.arange(n, dtype=np.uint64)
    keys.sort(axis=1)
    keys &= low_bits
    return keys.astype(np.intp)


def _log_orders(units: NDArray[np.intp]) -> float:
    return math.lgamma(len(units) + 1) - _log_ties(units) if len(units) else 0.0


def _log_ties(units: NDArray[np.intp]) -> float:
    counts = np.unique(units, axis=0 if units.ndim > 1 else None, return_counts=True)[1]
    return math.fsum(math.lgamma(count + 1) for count in counts[counts > 1].tolist())
