"""An allowance for a mean that drifts too faintly for a short history to detect.

It is always there, and grows with the strategies' slowest swing: how far the first cosine of their histories
exceeds what their variances allow. That counts as far as the table holds independent looks at it.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._questions.audit.block_sums import BlockSums

# Of a mean's variance. These and the next three were set by simulation.
_LEAST, _MOST = 0.1, 1.0
_PER_SWING = 3  # drift adds more to the variance of the mean than to that of the slowest cosine
_HALF_BELIEVED = 20  # independent strategies
_HALF_SEEN = 300  # periods. A longer history shows its drift as serial dependence
_LARGEST_SWING = 2.5  # standard errors, so that one strategy does not speak for the rest
_N_COSINES = 8
_TILE_CELLS = 1 << 17


def allowance(
    sums: BlockSums, squares: FloatArray, n: NDArray[np.intp], tested: NDArray[np.bool_]
) -> FloatArray:
    """As a share of each strategy's `squares`, which are the variance of its total."""
    products = np.zeros((_N_COSINES, _N_COSINES))
    for members, cosines in _cosines(sums, tested):
        swings = (cosines / np.sqrt(squares[members, None])).clip(-_LARGEST_SWING, _LARGEST_SWING)
        products += swings.T @ swings / tested.sum()
    # Two cosines' products cancel over independent strategies. For copies of one, this share is 1.
    powers, pairs = products.diagonal(), np.triu_indices(_N_COSINES, 1)
    alike = (products[pairs] ** 2).sum() / max(np.outer(powers, powers)[pairs].sum(), np.finfo(np.float64).tiny)
    swing = max(powers[0] - 1, 0) / (1 + _HALF_BELIEVED * alike)
    return np.asarray(min(_LEAST + _PER_SWING * swing, _MOST) / (1 + (n / _HALF_SEEN) ** 2))


def _cosines(sums: BlockSums, tested: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.intp], FloatArray]]:
    """A few strategies, with a row for each: its total, weighted by 1, 2, … half-waves over its own history."""
    for index, cohort in enumerate(sums.cohorts):
        for members in sums.members(index, tested, _TILE_CELLS // cohort.n_blocks):
            totals, periods = cohort.of(sums.row[members])
            elapsed = (periods.cumsum(axis=1) - periods / 2) / periods.sum(axis=1, keepdims=True)
            waves = (np.cos(np.pi * count * elapsed) for count in range(1, _N_COSINES + 1))
            yield members, 2**0.5 * np.column_stack([np.vecdot(totals, wave) for wave in waves])
