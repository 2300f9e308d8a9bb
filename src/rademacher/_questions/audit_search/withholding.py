"""Trouble that the data show and no method here mends. It costs the lower limit, or the whole verdict."""

import math
from collections.abc import Iterator

import numpy as np

from rademacher._core import FloatArray, Note, doubt, option
from rademacher._inference.designs.blocks import Blocks
from rademacher._pipelines.rows import Rows
from rademacher._questions.audit_search.final_fit import FinalFit
from rademacher._questions.audit_search.refits import Refits
from rademacher._questions.audit_search.search import Search
from rademacher._questions.audit_search.splits import Splits

FEW_GROUPS = 20
_MOST_MISSED = 1.5  # of what the blocks show, as when neighbouring blocks correlate by a half
_OPPOSED = -0.5  # a correlation


def of_the_verdict(
    search: Search, refits: Refits, blocks: Blocks | None, rows: Rows, splits: Splits
) -> Iterator[Note]:
    if splits.mixes_times:
        forward = option("cv", 5) + " and no other split"
        yield doubt(
            "mixed_dates",
            "The rows are dated, and these folds test on dates that lie among those that they train on. A "
            "model can then score well from a row's neighbours. For folds in time order, give "
            + (forward if rows.groups is None else forward + ", and leave out " + option("groups"))
            + f". If the {'rows' if rows.groups is None else 'groups'} are independent of one another, give "
            + option("independent", True)
            + ".",
            "the rows are dated, and the folds mix past and future",
        )
    elif blocks and has_long_memory(blocks):
        yield doubt(
            "long_memory",
            f"The best candidate's scores in {len(blocks.sizes):,} successive blocks of time are related, so "
            "the series is too short to show how they vary. Predict the target's change and not its level, or "
            "give a longer series.",
            "the series has a long memory",
        )
    if search.own_objectives and all(
        _run_against(np.array(each), refits.scores) for each in search.own_objectives
    ):
        yield doubt(
            "other_direction",
            "The trials that the study preferred score worse here. Give the score that its objective used, as "
            + option("scoring")
            + ", and negate a loss.",
            "the study seems to have used another score",
        )


def has_long_memory(blocks: Blocks) -> bool:
    return blocks.missed > _MOST_MISSED


def _run_against(merits: FloatArray, scores: FloatArray) -> bool:
    if (is_known := np.isfinite(merits + scores)).sum() < 2:
        return False
    one, other = (each[is_known] - each[is_known].mean() for each in (merits, scores))
    return bool(one @ other < _OPPOSED * np.linalg.norm(one) * np.linalg.norm(other))


def of_the_limit(
    rows: Rows, splits: Splits, support: float, final: FinalFit, small_folds: str
) -> Iterator[Note]:
    """`support` is infinite unless the score is a share, which cannot hide a huge loss."""
    if final.model is None:
        yield doubt(
            "last_fit_failed",
            "The best candidate could not be fitted to all the rows and scored on them ("
            + final.failure
            + "), "
            "so there is no model for a lower limit to be about.",
            "the fit to all the rows failed, so there is no lower limit",
        )
    elif small_folds and math.isnan(final.pooled):
        yield doubt(
            "small_folds",
            f"{small_folds} This scorer cannot score the folds' predictions together, so there is no lower "
            "limit. Give fewer folds, with " + option("cv") + ".",
            "the folds are small for this score, so there is no lower limit",
        )
    is_grouped = rows.groups is not None and not splits.is_series
    if is_grouped and support == math.inf and splits.effective_units < FEW_GROUPS:
        yield doubt(
            "few_groups",
            f"Allowing for their sizes, there are about {splits.effective_units:.0f} groups. A new one may be "
            f"far worse than any of them, so this score has no lower limit with under {FEW_GROUPS}.",
            "there are too few groups for a lower limit",
        )
