"""Which models could be the best: each against all the others, on the same items.

Only the test of the truly best model can wrongly exclude it, so each test may spend all of delta.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray

_TIE = 1e-5  # the draws are compared in single precision
_IDENTICAL = 1e-12
_TILE_CELLS = 1 << 17


@dataclass(frozen=True, eq=False)
class Pairs:
    """A pair's score is Σd/√Σd² over the units' differences d, which for 0/1 scores is McNemar's."""

    gaps: FloatArray  # one row a model: its sums less those of the average model
    inverse_norms: NDArray[np.float32]  # 1/√Σd² for each pair, or 0 if they are identical
    worst: FloatArray  # for each model, the highest score of another against it

    def n_reached(self, weights: FloatArray, wanted: slice) -> NDArray[np.int64]:
        """For each model, the draws in which random weights on the units give a rival as large a lead."""
        flipped = (weights @ self.gaps.T)[wanted].astype(np.float32)
        n_reached = np.full(len(self.worst), len(flipped), np.int64)
        step = max(1, _TILE_CELLS // flipped.shape[1])
        for model in np.flatnonzero(self.worst > 0):
            n_reached[model] = 0
            for top in range(0, len(flipped), step):
                leads = flipped[top : top + step] - flipped[top : top + step, model, None]
                leads *= self.inverse_norms[model]
                n_reached[model] += (leads.max(axis=1) >= self.worst[model] * (1 - _TIE)).sum()
        return n_reached


def paired(sums: FloatArray, means: FloatArray, sizes: FloatArray, *, are_counts: bool) -> Pairs:
    """Higher must be better. `sums` are centred on `means`, and `are_counts` if each was 0 or 1."""
    gaps = sums - sums.mean(axis=0)
    skews = None if are_counts else _third_moments(gaps)
    gaps += (means - means.mean())[:, None] * sizes
    size = float(np.sqrt(np.vecdot(gaps, gaps).max())) or 1.0
    gaps /= size
    inverse_norms = _inverse_norms(gaps)
    totals = gaps.sum(axis=1)
    scores = (totals - totals[:, None]) * inverse_norms
    if skews is None:
        scores -= inverse_norms / size  # the continuity correction
    else:
        # Weights erase skew. A rival with rare large losses leads too often, so it gets Hall's correction.
        skew = np.minimum(skews * (inverse_norms / size) ** 3, 0)
        scores += skew * (scores**2 / 3 + skew * scores**3 / 27 + 1 / 6)
    scores[means <= means[:, None]] = 0
    return Pairs(gaps, inverse_norms.astype(np.float32), scores.max(axis=1))


def _inverse_norms(gaps: FloatArray) -> FloatArray:
    products = gaps @ gaps.T
    both = products.diagonal() + products.diagonal()[:, None]
    squares = both - 2 * products
    return np.asarray(1 / np.sqrt(np.where(squares > _IDENTICAL * both, squares, np.inf)))


def _third_moments(centred: FloatArray) -> FloatArray:
    """Σ (column's − row's)³ for each pair of models."""
    mixed = centred**2 @ centred.T
    return np.asarray(mixed.diagonal() - mixed.diagonal()[:, None] + 3 * (mixed - mixed.T))
