"""Whether to stop or go on, and about how many more rows the present gaps would need."""

import math
from typing import NamedTuple

import numpy as np

from rademacher._core import FloatArray
from rademacher._inference.anytime.advice import going_on
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._questions.leaderboard.comparison import Goal
from rademacher._questions.leaderboard.entries import Entries


class Advice(NamedTuple):
    rows_needed: float  # 0 says to stop
    sentence: str


def advice(
    entries: Entries, goal: Goal, gains: list[RunningGaps], least: FloatArray, level: float, leader: int
) -> Advice:
    """`gains` are on each model in turn, and `least` their lower limits.

    With a baseline, each other model must be shown to lie above or below it, less any margin. Without one, the
    leader must beat them all.
    """
    n = len((units := entries.units).codes)
    if (base := goal.baseline) is None:
        is_open = least[:, leader] <= 0
        needed = gains[leader].reversed().rows_needed(level, n)
        aim = "show a winner"
    else:
        margin = goal.margin or 0
        is_open = (least[base] <= -margin) & (least[:, base] <= margin)
        needed = np.minimum(
            gains[base].rows_needed(level, n, -margin), gains[base].reversed().rows_needed(level, n, margin)
        )
        aim = "settle it" if len(gains) == 2 else "settle how each model stands to the baseline"
    is_open[leader if base is None else base] = False
    if not is_open.any():
        return Advice(0, "You can stop.")
    rows = max(float(needed[is_open].max()), 1)
    aim += ", if they bring new groups" * bool((units.n_groups or units.crossings) and rows < math.inf)
    return Advice(rows if rows == math.inf else int(rows), going_on(rows, "gap", aim))
