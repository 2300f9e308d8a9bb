"""What the whole table shows of the gaps' shape, and a slice may be too small to.

Twenty slices give twenty chances that one has missed the baseline's rare large losses, and so shows no skew.
Likewise a slice that missed the new model's may seem to be well within a margin.
"""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._inference.gaps import Gaps
from rademacher._inference.sign_flips import FlippedGaps
from rademacher._questions.gate.scores import Score

Gains: TypeAlias = Gaps | FlippedGaps | RunningGaps


@dataclass(frozen=True, eq=False)
class Shape:
    """Of one item's gain on the baseline. The arrays have one entry a model."""

    skew_below: FloatArray
    skew_above: FloatArray
    largest_change: float
    largest_drops: FloatArray  # 0 where an item has no score of its own

    @classmethod
    def of(cls, gains: Gains, n_items: int, scores: FloatArray, score: Score) -> Self:
        """Scores of two values are skewed only by a true gap."""
        whole = gains.readings[0] if isinstance(gains, RunningGaps) else getattr(gains, "student", gains)
        assert isinstance(whole, Gaps)
        root = n_items**0.5 * (not ((scores == scores.min()) | (scores == scores.max())).all())
        drops = score.direction * (scores[score.baseline] - scores)
        return cls(
            root * whole.skew_below.ravel(),
            root * whole.skew_above.ravel(),
            float(np.abs(drops).max() or np.ptp(scores)),
            drops.max(axis=1).clip(0) * score.is_mean,
        )

    def lent_to(self, gains: Gains, scale: float, n_items: int, n_units: float) -> Gains:
        """Where these items show no change at all, the next unit's may be as large as any in the table."""

        def guarded(gaps: Gaps) -> Gaps:
            is_unchanged = (gaps.error == 0) & (gaps.gap == 0)
            return replace(
                gaps,
                skew_below=np.maximum(gaps.skew_below, np.minimum(self.skew_below / n_items**0.5, 1)),
                skew_above=np.maximum(gaps.skew_above, np.minimum(self.skew_above / n_items**0.5, 1)),
                failure_size=np.maximum(
                    gaps.failure_size, is_unchanged * self.largest_change / scale / n_units
                ),
            )

        if isinstance(gains, RunningGaps):
            return replace(gains, readings=tuple(map(guarded, gains.readings)))
        return guarded(gains) if isinstance(gains, Gaps) else replace(gains, student=guarded(gains.student))
