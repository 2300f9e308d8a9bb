"""The mean of a score for each row."""

from dataclasses import dataclass, replace

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._inference.designs.clusters import FEW_UNITS, Design
from rademacher._inference.statistics import rare_values
from rademacher._inference.statistics.estimates import Estimates, of_rows, stratified

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Mean:
    influence: FloatArray  # the scores, with one row a candidate

    def estimate(self, design: Design) -> Estimates:
        origin, scale, is_binary = _scaling(self.influence, may_be_binary=design.can_resample)
        # They come from the gaps alone, so a series that all candidates share changes nothing.
        failures = np.full(len(self.influence), float(is_binary))
        if design.can_resample and not is_binary:
            failures = rare_values.failure_sizes(self.influence) / scale

        has_unit_gaps = is_binary or (
            design.effective_size < FEW_UNITS and _has_unit_gaps(self.influence / scale)
        )

        def of_stratum(rows: Codes, own: Design) -> Estimates:
            scores = self.influence.take(rows, axis=1)
            scores -= origin
            scores /= scale
            share = 1 / len(rows)
            if failures.any() and not own.is_plain:
                share = own.failure_share(scores - scores.mean(axis=0))
            is_nearly_constant = lacks_interval = np.zeros(len(scores), np.bool_)
            if own.can_resample and not is_binary:
                is_nearly_constant, lacks_interval = rare_values.nearly_constant(scores, own.units)
            return replace(
                of_rows(scores, own, origin, scale),
                is_mean=True,
                steps=failures * own.weights.max() / len(rows),
                failure_sizes=failures * share,
                is_binary=is_binary,
                has_unit_gaps=has_unit_gaps,
                is_nearly_constant=is_nearly_constant,
                lacks_interval=lacks_interval,
            )

        return stratified(design, of_stratum)


def _has_unit_gaps(scores: FloatArray) -> bool:
    """As scores of two values have, whatever series they share."""
    gaps = scores - scores.min(axis=0)
    return bool((np.minimum(gaps, gaps.max() - gaps) <= _ROUNDING).all())


def _scaling(scores: FloatArray, *, may_be_binary: bool) -> tuple[float, float, bool]:
    """An origin and a scale, and whether they turn every score into 0 or 1."""
    low, high = float(scores.min()), float(scores.max())
    if may_be_binary and low == high and low in (0, 1):
        return 0.0, 1.0, True
    if may_be_binary and 0 < high - low < np.inf and ((scores == low) | (scores == high)).all():
        return low, high - low, True
    return 0.0, max(high, -low) or 1.0, False
