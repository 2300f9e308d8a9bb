"""Decision trees that split on one feature at a time."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Profile, Sup, options
from rademacher._core.arrays import row_labels
from rademacher._core.contracts import SMALL_JOB
from rademacher._core.digests import digest
from rademacher._core.types import Numbers
from rademacher.classes._helpers.wrappers import Ceiling, SameSup
from rademacher.classes._kernels.layout import LANES, RUN_BITS
from rademacher.classes._labellings import Labellings
from rademacher.classes._stumps import Stumps
from rademacher.theory._counts import from_log_count, log_trees_of_depth

_DEEPEST = 64


class Trees(SameSup):
    """Decision trees of limited depth, with ±1 at the leaves.

    Each split compares one feature with one threshold. To depth 2, the best tree for a draw is found exactly.
    For each pair of features the rows enter a segment tree of running sums, so a draw costs about d²·n·log n
    for n rows and d features. Deeper trees are not solved. They get a proven ceiling, from a count of the
    labellings that they can make.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        The features. Only the order within each column matters.
    depth : int
        The most splits from the root to a leaf, from 1 to 64.

    Raises
    ------
    InputError
        If `X` is empty or has a cell that is not a finite number, or if `depth` is out of range.

    Examples
    --------
    Two levels fit every labelling of a square's corners, and one level does not:

    >>> import rademacher as rd
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> [rd.complexity(rd.Trees(corners, depth=depth)).value for depth in (1, 2)]
    [0.625, 1.0]
    """

    def __init__(self, X: Numbers, *, depth: int) -> None:
        self._row_labels = row_labels(X)
        depth = options.whole_number("depth", depth, 1, _DEEPEST)
        stumps = Stumps(X)
        self._profile = stumps.profile()
        if depth == 1:
            super().__init__(stumps)
            return
        n, width = stumps.n, len(stumps.sorting()[0])
        ceiling = from_log_count(log_trees_of_depth(depth, n, width, stumps.n_cuts), n)
        self._profile = replace(
            self._profile,
            description=self._profile.description.replace("stumps", f"trees of depth {depth}"),
            input_hash=digest(self._profile.input_hash, depth),
            massart=None,
            vc_dimension=None,
            ceilings={"counting": ceiling},
            always_exact=n <= 12 and width <= 100,
        )
        super().__init__(_TwoLevels(stumps) if depth == 2 else Ceiling(n, self._profile))

    def profile(self) -> Profile:
        return self._inner.profile() if isinstance(self._inner, Ceiling) else self._profile

    def with_negations(self) -> Sup:
        return self


class _TwoLevels(Labellings):
    """A root cut, and the best stump on each side of it."""

    def __init__(self, stumps: Stumps) -> None:
        self.n = stumps.n
        self._order, self._is_cut = stumps.sorting()
        groups = np.cumsum(self._is_cut, axis=1, dtype=np.int32) - self._is_cut
        self._heights = np.array([(last >> RUN_BITS).bit_length() for last in groups[:, -1].tolist()], np.int32)
        self._leaves = np.empty_like(self._order)
        np.put_along_axis(self._leaves, self._order, groups, axis=1)

    def _best_sums(self, weights: NDArray[Any]) -> NDArray[Any]:
        from rademacher.classes._kernels.segment_tree import find_best_stumps, room

        spare = np.empty(room(int(self._heights.max())), weights.dtype)
        below, above = np.empty((2, self.n + 1, LANES), weights.dtype)
        best = np.zeros(LANES, weights.dtype)
        for order, is_cut in zip(self._order, self._is_cut, strict=True):
            for side, rows in ((below, order), (above, order[::-1].copy())):
                find_best_stumps(side.ravel(), spare, weights.ravel(), rows, self._leaves, self._heights)
            cuts = np.flatnonzero(is_cut) + 1
            best = np.maximum(best, (below[cuts] + above[self.n - cuts]).max(axis=0))
        return best

    def _codes(self) -> NDArray[np.int64] | None:
        lower = np.unique(np.cumsum(1 << self._order.astype(np.int64), axis=1)[self._is_cut])
        stumps = np.union1d(lower, lower ^ ((1 << self.n) - 1))
        if len(lower) * min(len(stumps) ** 2, 2**self.n) > SMALL_JOB / 10:
            return None
        pairs = (np.unique(stumps & root)[:, None] | np.unique(stumps & ~root) for root in lower.tolist())
        return np.concatenate([codes.ravel() for codes in pairs])

    def operations_per_draw(self) -> float:
        # A tree that outgrows the cache costs more at each level.
        slowness = 1.0 if self.n <= 4096 else 2.0 if self.n < 2**15 else 6.0
        return 100 + slowness * len(self._order) * self.n * float((self._heights + 2).sum() + 10) / 4
