"""Which models could be the best: each against all the others, on the same items.

Only the test of the truly best model can wrongly exclude it, so each test may spend all of delta.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._rankings.differences import differences

_TIE = 1e-5
_TILE_CELLS = 1 << 16
_UNSEEN_SKEW = (
    1.5  # the true skew over the seen one. Set by simulation, on a single rival with lognormal losses
)
_FADE_BELOW = 0.5  # the share of Σd² that is noise, under which the rivals' skew counts for less
_MOST_UNUSUAL = 0.5  # the share of units off the median, from which scores count as continuous
_STRONG_SKEW, _FAR_STEADIER, _SAFE_LEAD = -0.1, 3, 5  # these choose a note, and move no p-value


@dataclass(frozen=True, eq=False)
class PairedTests:
    """A pair's score is Σd/√Σd² over the units' differences d, which for 0/1 scores is McNemar's."""

    totals: FloatArray  # one row a model and one column a unit
    inverse_norms: FloatArray  # 1/√Σd² for each pair, or 0 if they are identical
    worst: FloatArray  # for each model, the highest score of another against it
    is_fragile: NDArray[np.bool_]  # for each model: a few more of its rivals' rare losses could undo that lead

    def n_reached(self, weights: FloatArray, wanted: slice) -> NDArray[np.int64]:
        """For each model, the draws in which random weights on the units give a rival as large a lead."""
        flipped = (weights @ self.totals.T)[wanted]
        n_reached = np.full(len(self.worst), len(flipped), np.int64)
        step = max(1, _TILE_CELLS // flipped.shape[1])
        for model in np.flatnonzero(self.worst > 0):
            n_reached[model] = 0
            for top in range(0, len(flipped), step):
                leads = flipped[top : top + step] - flipped[top : top + step, model, None]
                leads *= self.inverse_norms[model]
                n_reached[model] += (leads.max(axis=1) >= self.worst[model] * (1 - _TIE)).sum()
        return n_reached


def paired_tests(sums: FloatArray, means: FloatArray, sizes: FloatArray, *, are_counts: bool) -> PairedTests:
    """Higher must be better. `sums` are centred on `means`, and `are_counts` if each was 0 or 1."""
    totals = sums + means[:, None] * sizes
    inverse_norms, skews = differences(totals, sizes, with_skews=not are_counts)
    scores = (means - means[:, None]) * sizes.sum() * inverse_norms
    if are_counts:
        scores -= inverse_norms  # the continuity correction
    else:
        # Weights erase skew. A rival with rare large losses leads too often, so it gets Hall's correction.
        # It leads just when the sample missed those losses, so its own skew understates the true one.
        np.minimum(skews, 0, out=skews)
        shared = _shared_skews(skews, scores, len(sizes), inverse_norms > 0)
        scores = np.minimum(_hall(scores, _UNSEEN_SKEW * skews), _hall(scores, shared))
        scores -= _continuity_corrections(sums)
        np.minimum(skews, shared, out=skews)
    scores[means <= means[:, None]] = 0
    strongest = np.arange(len(means)), scores.argmax(axis=1)
    # A rival that met none of its rare losses shows no skew. All that shows is that it varies far more.
    spreads = np.sqrt(np.vecdot(sums, sums))
    is_steadier = (spreads[strongest[1]] > _FAR_STEADIER * spreads) & (not are_counts)
    is_fragile = ((skews[strongest] < _STRONG_SKEW) | is_steadier) & (scores[strongest] < _SAFE_LEAD)
    return PairedTests(totals, inverse_norms, scores[strongest], is_fragile)


def _continuity_corrections(sums: FloatArray) -> FloatArray:
    """A continuity correction for two models whose scores are mostly one value, as with partial credit."""
    n_unusual = np.array([np.count_nonzero(row != np.median(row)) for row in sums], np.float64)
    n_unusual[n_unusual >= sums.shape[1] * _MOST_UNUSUAL] = np.inf
    both = n_unusual + n_unusual[:, None]
    return np.asarray(1 / np.sqrt(np.where(both > 0, both, np.inf)))


def _hall(scores: FloatArray, skews: FloatArray) -> FloatArray:
    return scores + skews * (scores**2 * (1 / 3 + skews * scores / 27) + 1 / 6)


def _shared_skews(skews: FloatArray, scores: FloatArray, n_units: int, differ: NDArray[np.bool_]) -> FloatArray:
    """The average skew of a model's rivals. It fades for a lead so large that little of Σd² is noise."""
    noise = np.clip((1 - scores**2 / n_units) / _FADE_BELOW, 0, 1) ** 1.5 * differ
    total = noise.sum(axis=1, keepdims=True)
    return np.asarray(noise * skews.sum(axis=1, keepdims=True) / np.where(total > 0, total, 1))
