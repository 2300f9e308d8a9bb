"""The size and shape of the differences between two models, whatever other models the table holds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_ROUNDING = 1e-13
_CANCELLED = 1e-5  # a square this small beside its terms leaves the cube about eight digits
_UNDERFLOW = 1e-100
TILE_PAIRS = 1 << 16


class Differences(NamedTuple):
    """d is a column's model less a row's, and r is d less its mean. All are 0 for identical models."""

    inverse_norms: FloatArray  # 1/√Σd²
    skews: FloatArray  # Σr³/(Σd²)^1.5
    tails: FloatArray  # Σr⁴/(Σd²)²


def tiles(n_models: int, n_units: int) -> Iterator[slice]:
    """A few models against all at a time, so that memory follows the table and not the number of pairs."""
    step = max(1, TILE_PAIRS // n_models, n_units // 4)
    return (slice(top, min(top + step, n_models)) for top in range(0, n_models, step))


def differences(totals: FloatArray, rows: slice = slice(None), sizes: FloatArray | None = None) -> Differences:
    """Of these rows' models against all. Without the units' `sizes`, the norms alone.

    Matrix products give many pairs at once, but cancel for two models that are far closer to each other than
    to the origin. Those pairs are done again with one of the two as the origin.
    """
    models = np.arange(len(totals))
    own = models[rows]
    pending = own[:, None] != models
    norms, skews, tails = np.zeros((3, *pending.shape))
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
            if sizes is not None:
                gaps -= gaps.sum(axis=1, keepdims=True) * (sizes / sizes.sum())
                cubes, fourths = _powers(gaps, among)
                found[~sound | (found == 0)] = np.inf
                skews[block] += cubes / found**3
                tails[block] += fourths / found**4
            pending[block] &= ~sound
    rounding = _ROUNDING * np.maximum(totals.max(axis=1), -totals.min(axis=1)) * totals.shape[1] ** 0.5
    is_same = norms <= np.maximum(np.minimum(rounding, rounding[rows, None]), np.finfo(float).tiny)
    norms[is_same], skews[is_same], tails[is_same] = np.inf, 0, 0
    return Differences(np.reciprocal(norms, out=norms), skews, tails)


def _norms(gaps: FloatArray, among: NDArray[np.intp]) -> tuple[FloatArray, NDArray[np.bool_]]:
    """√Σd² for each pair, and whether it kept its digits."""
    own = np.vecdot(gaps, gaps)
    both = own + own[among, None]
    squares = both - 2 * (gaps[among] @ gaps.T)
    sound = squares > np.maximum(_CANCELLED * both, _UNDERFLOW)
    return np.sqrt(squares * sound), sound


def _powers(centred: FloatArray, among: NDArray[np.intp]) -> tuple[FloatArray, FloatArray]:
    """Σr³ and Σr⁴, multiplied out."""
    squares = centred * centred
    row, row_squares = centred[among], squares[among]
    cubes, fourths = np.vecdot(squares, centred), np.vecdot(squares, squares)
    third = cubes - cubes[among, None] + 3 * (row_squares @ centred.T - row @ squares.T)
    mixed = 6 * (row_squares @ squares.T) - 4 * ((row_squares * row) @ centred.T)
    squares *= centred
    return third, fourths + fourths[among, None] + mixed - 4 * (row @ squares.T)
