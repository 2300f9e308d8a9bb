"""The size and skew of the differences between every two models, whatever other models the table holds."""

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_ROUNDING = 1e-13
_CANCELLED = 1e-5  # a square this small beside its terms leaves the cube about eight digits
_UNDERFLOW = 1e-100


def differences(totals: FloatArray, sizes: FloatArray, *, with_skews: bool) -> tuple[FloatArray, FloatArray]:
    """1/√Σd², or 0 for identical models, and Σ(d − its mean)³/(Σd²)^1.5, where d is column's less row's.

    Matrix products give all pairs at once, but cancel for two models that are far closer to each other than
    to the origin. Those pairs are done again with one of the two as the origin.
    """
    shape = len(totals), len(totals)
    norms, skews, pending = np.zeros(shape), np.zeros(shape), ~np.eye(len(totals), dtype=np.bool_)
    for origin in range(len(totals)):
        while pending[origin].any():
            near = np.r_[origin, np.flatnonzero(pending[origin])]
            gaps = totals[near]
            gaps -= totals[origin]
            found, sound = _norms(gaps)
            block = np.ix_(near, near)
            sound &= pending[block]
            norms[block] += found * sound
            if with_skews:
                skews[block] += _skews(gaps, sizes, found) * sound
            pending[block] &= ~sound
    rounding = _ROUNDING * np.abs(totals).max(axis=1) * len(sizes) ** 0.5
    norms[norms <= np.maximum(np.minimum(rounding, rounding[:, None]), np.finfo(float).tiny)] = np.inf
    skews[np.isinf(norms)] = 0
    return np.reciprocal(norms, out=norms), skews


def _norms(gaps: FloatArray) -> tuple[FloatArray, NDArray[np.bool_]]:
    """√Σd² for each pair, and whether it kept its digits."""
    size = float(np.abs(gaps).max())
    scaled = gaps / (size or 1.0)
    squares = scaled @ scaled.T
    both = squares.diagonal() + squares.diagonal()[:, None]
    squares *= -2
    squares += both
    sound = (squares > np.maximum(_CANCELLED * both, _UNDERFLOW)) | (size == 0)
    return size * np.sqrt(squares * sound), sound


def _skews(gaps: FloatArray, sizes: FloatArray, norms: FloatArray) -> FloatArray:
    size = float(np.abs(gaps).max()) or 1.0
    centred = (gaps - gaps.sum(axis=1, keepdims=True) * (sizes / sizes.sum())) / size
    mixed = centred**2 @ centred.T
    cubes = mixed.diagonal() - mixed.diagonal()[:, None] + 3 * (mixed - mixed.T)
    return np.asarray(cubes / np.where(norms > 0, norms / size, np.inf) ** 3)
