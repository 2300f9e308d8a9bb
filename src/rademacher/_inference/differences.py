"""The size and skew of the differences between two candidates, whatever others the table holds."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_ROUNDING = 1e-13
_CANCELLED = 1e-5  # a square this small beside its terms leaves the cube about eight digits
_UNDERFLOW = 1e-100
_TILE_PAIRS = 1 << 16
_MOST_TABLES_KEPT = 4


class Differences(NamedTuple):
    """d is a column's candidate less a row's. All are 0 for identical candidates."""

    norms: FloatArray  # √Σd²
    skews: FloatArray  # Σd³/(Σd²)^1.5


def fits_in_memory(n_models: int, n_rows: int) -> bool:
    """Whether a figure for every pair takes no more than a few copies of the table, or than a tile."""
    return n_models**2 // 2 <= max(_MOST_TABLES_KEPT * n_models * n_rows, _TILE_PAIRS)


def tiles(n_models: int, n_units: int) -> Iterator[slice]:
    """A few models against all at a time, so that memory follows the table and not the number of pairs."""
    step = max(1, _TILE_PAIRS // n_models, n_units // 4)
    return (slice(top, min(top + step, n_models)) for top in range(0, n_models, step))


def differences(totals: FloatArray, rows: slice = slice(None), *, with_skews: bool = False) -> Differences:
    """Of these rows' models against all. The skews are 0 unless they are asked for.

    Matrix products give many pairs at once, but cancel for two models that are far closer to each other than
    to the origin. Those pairs are done again with one of the two as the origin.
    """
    models = np.arange(len(totals))
    own = models[rows]
    pending = own[:, None] != models
    norms, skews = np.zeros((2, *pending.shape))
    for at, origin in enumerate(own):
        while pending[at].any():
            near = np.r_[origin, np.flatnonzero(pending[at])]
            among = np.flatnonzero((own[0] <= near) & (near <= own[-1]))
            gaps = totals[near]
            gaps -= totals[origin]
            size = max(float(gaps.max()), -float(gaps.min()))
            gaps /= size or 1.0
            found, sound = _norms(gaps, among)
            block = np.ix_(near[among] - own[0], near)
            sound = (sound | (size == 0)) & pending[block]
            norms[block] += size * found * sound
            if with_skews:
                found[~sound | (found == 0)] = np.inf
                skews[block] += _cubes(gaps, among) / found**3
            pending[block] &= ~sound
    rounding = _ROUNDING * np.maximum(totals.max(axis=1), -totals.min(axis=1)) * totals.shape[1] ** 0.5
    is_same = norms <= np.maximum(np.minimum(rounding, rounding[rows, None]), np.finfo(float).tiny)
    norms[is_same] = skews[is_same] = 0
    return Differences(norms, skews)


def _norms(gaps: FloatArray, among: NDArray[np.intp]) -> tuple[FloatArray, NDArray[np.bool_]]:
    """√Σd² for each pair, and whether it kept its digits."""
    own = np.vecdot(gaps, gaps)
    both = own + own[among, None]
    squares = both - 2 * (gaps[among] @ gaps.T)
    sound = squares > np.maximum(_CANCELLED * both, _UNDERFLOW)
    return np.sqrt(squares * sound), sound


def _cubes(gaps: FloatArray, among: NDArray[np.intp]) -> FloatArray:
    """Σd³, multiplied out."""
    squares = gaps * gaps
    own = np.vecdot(squares, gaps)
    return np.asarray(own - own[among, None] + 3 * (squares[among] @ gaps.T - gaps[among] @ squares.T))


def neighbours_gaps(scores: FloatArray) -> Iterator[tuple[int, int, float, FloatArray]]:
    """Half of each candidate less the one before it in order of score, after their places and its median.

    Rounding errors about the median are taken out.
    """
    sizes = np.maximum(scores.max(axis=1), -scores.min(axis=1))
    ramp = np.sqrt(np.arange(scores.shape[1])) / scores.shape[1] ** 2
    means, moments = np.array([((row / len(row)).sum(), row @ ramp) for row in scores]).T
    by_mean = np.argsort(means)
    # Those that tie go by where they score, and not by the order of the columns or of the rounding.
    is_step = np.diff(means[by_mean] / 2) > _ROUNDING * sizes[by_mean[1:]]
    order = by_mean[np.lexsort((moments[by_mean], np.r_[0, is_step.cumsum()]))]
    for below, above in pairwise(order.tolist()):
        gaps = scores[above] / 2 - scores[below] / 2  # so that none overflows
        usual = np.partition(gaps, len(gaps) // 2)[len(gaps) // 2]
        gaps[np.abs(gaps - usual) <= _ROUNDING * max(sizes[above], sizes[below])] = usual
        yield below, above, usual, gaps
