"""What a reader of a leaderboard should know."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, info
from rademacher._rankings.scores import FEW_UNITS, Scores


def about_intervals(items: Scores, lower: FloatArray, upper: FloatArray) -> Iterator[Note]:
    worth = items.effective_groups
    if worth < FEW_UNITS and items.grouped:
        yield doubt(
            "few_groups",
            f"The {len(items.sizes):,} groups are worth about {worth:.0f} of equal size. So few say little "
            "of how groups vary: the intervals are wide and rough, and few models can be told apart.",
        )
    elif worth < FEW_UNITS and not items.is_binary:
        yield doubt("few_items", f"With only {items.n} items the intervals and the tied set are rough.")
    if items.is_binary and not items.is_zero_one:
        yield info(
            "two_values",
            f"Every score is {items.origin:g} or {items.origin + items.scale:g}, and the intervals take it "
            "that no other is possible. For a certificate, declare that by giving the scores as 0 and 1.",
        )
    if items.lacks_interval.any():
        yield info(
            "no_interval",
            f"No interval for {items.named(items.lacks_interval)}: the score is the same almost everywhere, "
            "which shows too little of the exceptions. If scores mean right or wrong, give them as 1 or 0.",
        )
    if not (np.isfinite(lower) & np.isfinite(upper) | items.lacks_interval).all():
        yield info("unbounded", "Resamples of so few distinct scores often do not vary, so limits are missing.")


def about_outliers(
    items: Scores, is_widened: NDArray[np.bool_], is_doubtful: NDArray[np.bool_]
) -> Iterator[Note]:
    if is_widened.any():
        yield info(
            "rare_scores",
            "Some models have a few scores far from their usual ones. The items may have missed those of "
            f"{items.named(is_widened)}, whose intervals are widened for that.",
        )
    if is_doubtful.any():
        yield doubt(
            "skewed_rivals",
            f"The tied set leaves out {items.named(is_doubtful)} for rivals whose scores are skewed or vary "
            "far more. If they have rare large losses that the items missed, a steadier model is left out more "
            "often than delta allows.",
        )
