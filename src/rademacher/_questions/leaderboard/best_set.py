"""Which models could be the best: each against all the others, on the same items.

Only the test of the truly best model can wrongly exclude it, so each test may spend all of delta.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray
from rademacher._questions.leaderboard.differences import TILE_PAIRS, differences, tiles
from rademacher._questions.leaderboard.outliers import MOST_UNUSUAL

_TIE = 1e-5
_TILE_CELLS = 1 << 16
_UNSEEN_SKEW = 1.5  # the true skew over the seen one. Set by simulation, on one rival with lognormal losses
_FADE_BELOW = 0.5  # the share of Σd² that is noise, under which the rivals' skew counts for less
_STRONG_SKEW, _FAR_STEADIER, _SAFE_LEAD = -0.1, 3, 5  # these choose a note, and move no p-value


@dataclass(frozen=True, eq=False)
class PairedTests:
    """Each model's strongest rival, and how often noise would give it one as strong."""

    totals: FloatArray  # one row a model and one column a unit
    worst: FloatArray  # for each model, the highest score of another against it
    is_fragile: NDArray[np.bool_]  # for each model: a few more of its rivals' rare losses could undo that lead
    kept: list[FloatArray]  # each tile's 1/√Σd², unless they would take more memory than the table
    shares: FloatArray | None = None  # of the units, if each draw is to be studentised

    @classmethod
    def of(cls, totals: FloatArray, worst: FloatArray) -> "PairedTests":
        """For leads that were found in another way, and are on the scale of a standard normal."""
        kept = [
            differences(totals, rows).inverse_norms for rows in tiles(*totals.shape) if _fits_in_memory(totals)
        ]
        return cls(totals, worst, np.zeros(len(worst), np.bool_), kept)

    def n_reached(self, weights: FloatArray, wanted: slice) -> NDArray[np.int64]:
        """For each model, the draws in which random weights on the units give a rival as large a lead."""
        flipped = (weights @ self.totals.T)[wanted]
        by_share = flipped if self.shares is None else (weights * self.shares @ self.totals.T)[wanted]
        n_reached = np.full(len(self.worst), len(flipped), np.int64)
        step = max(1, _TILE_CELLS // flipped.shape[1])
        for model, inverse_norms in self._beaten_models():
            n_reached[model] = 0
            for top in range(0, len(flipped), step):
                leads = _leads(flipped[top : top + step], model, inverse_norms)
                if self.shares is not None:
                    leads = _studentised(
                        leads, _leads(by_share[top : top + step], model, inverse_norms), self.shares
                    )
                n_reached[model] += (leads.max(axis=1) >= self.worst[model] * (1 - _TIE)).sum()
        return n_reached

    def _beaten_models(self) -> Iterator[tuple[int, FloatArray]]:
        for at, rows in enumerate(tiles(*self.totals.shape)):
            inverse_norms = self.kept[at] if self.kept else differences(self.totals, rows).inverse_norms
            for row in np.flatnonzero(self.worst[rows] > 0):
                yield rows.start + row, inverse_norms[row]


def paired_tests(
    sums: FloatArray, means: FloatArray, sizes: FloatArray, *, are_counts: bool, studentise: bool = False
) -> PairedTests:
    """A pair's score is Σd/√Σd² over the units' differences d, which for 0/1 scores is McNemar's.

    Higher must be better. `sums` are centred on `means`, and `are_counts` if each was 0 or 1.
    """
    totals, shares = sums + means[:, None] * sizes, sizes / sizes.sum()
    n_unusual = np.empty(0) if are_counts else _n_unusual(sums)
    spreads, by_share = np.sqrt(np.vecdot(sums, sums)), totals @ shares
    worst, is_fragile, kept = np.empty(len(means)), np.zeros(len(means), np.bool_), []
    for rows in tiles(*totals.shape):
        inverse_norms, skews, _ = differences(totals, rows, None if are_counts else sizes)
        kept += [inverse_norms] * _fits_in_memory(totals)
        scores = (means - means[rows, None]) * sizes.sum() * inverse_norms
        if studentise:
            leads, scores = (
                scores,
                _studentised(scores, (by_share - by_share[rows, None]) * inverse_norms, shares),
            )
            skews *= np.divide(scores, leads, out=np.ones(leads.shape), where=leads != 0) ** 3
        if are_counts:
            scores -= inverse_norms  # the continuity correction
        else:
            # Weights erase skew. A rival with rare large losses leads too often, so it gets Hall's correction.
            # It leads just when the sample missed those losses, so its own skew understates the true one.
            np.minimum(skews, 0, out=skews)
            shared = _shared_skews(skews, scores, len(sizes), inverse_norms > 0)
            scores = np.minimum(_hall(scores, _UNSEEN_SKEW * skews), _hall(scores, shared))
            both = n_unusual + n_unusual[rows, None]
            scores -= 1 / np.sqrt(np.where(both > 0, both, np.inf))
            np.minimum(skews, shared, out=skews)
        scores[means <= means[rows, None]] = 0
        strongest = np.arange(len(scores)), scores.argmax(axis=1)
        worst[rows] = scores[strongest]
        # A rival that met none of its rare losses shows no skew. All that shows is that it varies far more.
        is_steadier = (spreads[strongest[1]] > _FAR_STEADIER * spreads[rows]) & (not are_counts)
        is_fragile[rows] = ((skews[strongest] < _STRONG_SKEW) | is_steadier) & (worst[rows] < _SAFE_LEAD)
    return PairedTests(totals, worst, is_fragile, kept, shares if studentise else None)


def _fits_in_memory(totals: FloatArray) -> bool:
    """Whether a figure for every pair takes no more than the table, or than a tile."""
    return len(totals) ** 2 <= max(totals.size, TILE_PAIRS)


def _leads(flipped: FloatArray, model: int, inverse_norms: FloatArray) -> FloatArray:
    leads = flipped - flipped[:, model, None]
    leads *= inverse_norms
    return leads


def _studentised(leads: FloatArray, by_share: FloatArray, shares: FloatArray) -> FloatArray:
    """Σd/√(Σr² + (Σd)²/units), where r is d less the unit's share of Σd. For equal units it is Σd/√Σd².

    With one large unit, Σd/√Σd² stays small even if a rival leads by the same margin everywhere.
    """
    residual = np.maximum(1 - leads * (2 * by_share - leads * (shares @ shares)), 0)
    return np.asarray(leads / np.sqrt(residual + leads * leads / len(shares)))


def _n_unusual(sums: FloatArray) -> FloatArray:
    """For a continuity correction, where scores are mostly one value, as with partial credit."""
    n_unusual = np.array([np.count_nonzero(row != np.median(row)) for row in sums], np.float64)
    n_unusual[n_unusual >= sums.shape[1] * MOST_UNUSUAL] = np.inf
    return n_unusual


def _hall(scores: FloatArray, skews: FloatArray) -> FloatArray:
    return scores + skews * (scores**2 * (1 / 3 + skews * scores / 27) + 1 / 6)


def _shared_skews(skews: FloatArray, scores: FloatArray, n_units: int, differ: NDArray[np.bool_]) -> FloatArray:
    """The average skew of a model's rivals. It fades for a lead so large that little of Σd² is noise."""
    noise = np.clip((1 - scores**2 / n_units) / _FADE_BELOW, 0, 1) ** 1.5 * differ
    total = noise.sum(axis=1, keepdims=True)
    return np.asarray(noise * skews.sum(axis=1, keepdims=True) / np.where(total > 0, total, 1))
