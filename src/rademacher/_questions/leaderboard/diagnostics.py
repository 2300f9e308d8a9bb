"""What a reader of a leaderboard should know."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, info
from rademacher._questions.leaderboard.scores import Scores
from rademacher._questions.leaderboard.units import FEW_UNITS, Units


def about_units(items: Scores, units: Units) -> Iterator[Note]:
    if units.folds:  # the t distribution allows for their number
        return
    if items.worth < FEW_UNITS and units.n_groups:
        yield doubt(
            "few_groups",
            f"The {units.n_groups:,} groups are worth about {items.worth:.0f} of equal size. That is too "
            "few to show how groups vary, so the intervals are wide, and they and the tied set are rough.",
            f"the groups are worth only about {items.worth:.0f} of equal size",
        )
    elif items.worth < FEW_UNITS and (units.block or 1) > 1:
        yield doubt(
            "few_blocks",
            f"The rows make only {len(units.sizes)} blocks of {units.block:,} periods, so the intervals and "
            "the tied set are rough.",
            f"the rows make only {len(units.sizes)} blocks",
        )
    elif items.worth < FEW_UNITS and not (items.is_binary and items.is_plain):
        yield doubt(
            "few_items",
            f"With only {units.n_items:,} items the intervals and the tied set are rough.",
            f"{units.n_items:,} items are few",
        )
    elif items.dof + 1 < FEW_UNITS and items.basis != "items":
        yield doubt(
            "rare_class",
            f"The rarer class is worth only {items.dof + 1:.0f} independent rows, so the intervals and the "
            "tied set are rough.",
            "the rarer class has few rows",
        )


def about_intervals(items: Scores, lower: FloatArray, upper: FloatArray) -> Iterator[Note]:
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
            "the leaders may have rare large losses that these items missed",
        )
