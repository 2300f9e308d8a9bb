"""What a reader of a leaderboard should know."""

import warnings
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, info, option
from rademacher._core.phrases import listed
from rademacher._inference.crossed.seeds import Seeds
from rademacher._inference.designs.clusters import FEW_UNITS
from rademacher._inference.pair_test import Pairs
from rademacher._inference.statistics.estimates import Estimates
from rademacher._questions.leaderboard.predictions import Predictions
from rademacher._questions.leaderboard.units import Units

_STRONG_SKEW, _FAR_STEADIER, _SAFE_LEAD = 0.1, 3, 5  # these choose a note, and move no p-value


def about_units(paired: Estimates, units: Units, noun: str = "item") -> Iterator[Note]:
    if units.folds or units.are_averages:  # the t distribution allows for their number
        return
    n_items = min(units.n_items, paired.n)  # with a judge, the labelled ones
    if (size := paired.effective_size) < FEW_UNITS and units.n_groups:
        yield doubt(
            "few_groups",
            f"The {units.n_groups:,} groups are worth about {size:.0f} of equal size. That is "
            "too few to show how groups vary, so the limits are wide, and they and the verdict are rough.",
            f"the groups are worth only about {size:.0f} of equal size",
        )
    elif size < FEW_UNITS and (units.block or 1) > 1:
        yield doubt(
            "few_blocks",
            f"The rows make only {units.codes.max() + 1} blocks of {units.block:,} periods, so the limits "
            "and the verdict are rough.",
            f"the rows make only {units.codes.max() + 1} blocks",
        )
    elif size < FEW_UNITS and not (paired.is_binary and paired.is_plain):
        yield doubt(
            "few_items",
            f"With only {n_items:,} {noun}s the limits and the verdict are rough.",
            f"{n_items:,} {noun}s are few",
        )
    elif paired.dof + 1 < FEW_UNITS and not paired.is_mean and units.data_sets is None:
        yield doubt(
            "rare_class",
            f"The rarer class is worth only {paired.dof + 1:.0f} independent rows, so the limits and the "
            "verdict are rough.",
            "the rarer class has few rows",
        )


def about_seeds(names: list[str], seeds: Seeds | None) -> Iterator[Note]:
    if seeds and (is_single := seeds.counts == 1).any():
        yield info(
            "one_seed",
            f"There is only one seed for {_named(names, is_single)}, so seeds are taken to matter as much as "
            "for the other models. If a model has no randomness, list its scores under two seeds.",
        )


def about_intervals(
    names: list[str], own: Estimates, limits: dict[str, FloatArray], is_widened: NDArray[np.bool_]
) -> Iterator[Note]:
    if own.is_binary and not own.is_zero_one:
        yield info(
            "two_values",
            f"Every score is {own.origin:g} or {own.origin + own.scale:g}, and the intervals take it "
            "that no other is possible. For a certificate, declare that by giving the scores as 0 and 1.",
        )
    if np.any(own.lacks_interval):
        yield info(
            "no_interval",
            f"No interval for {_named(names, own.lacks_interval)}: the score is the same almost everywhere, "
            "which shows too little of the exceptions. If scores mean right or wrong, give them as 1 or 0.",
        )
    if not (np.isfinite(limits["lower"]) & np.isfinite(limits["upper"]) | own.lacks_interval).all():
        yield info("unbounded", "Resamples of so few distinct scores often do not vary, so limits are missing.")
    if is_widened.any():
        yield info(
            "rare_scores",
            "Some models have a few scores far from their usual ones. The items may have missed those of "
            f"{_named(names, is_widened)}, whose intervals are widened for that.",
        )


def about_rivals(names: list[str], pairs: Pairs, is_beaten: NDArray[np.bool_]) -> Iterator[Note]:
    """Whether a few more of a rival's rare losses could undo its lead."""
    found, rivals = pairs.estimates, pairs.strongest_rivals
    if not found.can_resample or (found.is_binary and found.is_plain):
        return
    is_narrow = is_beaten & (pairs.least_p_values > NormalDist().cdf(-_SAFE_LEAD))
    # A rival that met none of its rare losses shows no skew. All that shows is that it varies far more.
    is_fragile = (found.norms[rivals] > _FAR_STEADIER * found.norms) | (pairs.strongest_skews > _STRONG_SKEW)
    if (is_doubtful := is_narrow & is_fragile).any():
        yield doubt(
            "skewed_rivals",
            f"The tied set leaves out {_named(names, is_doubtful)} for rivals whose scores are skewed or vary "
            "far more. If they have rare large losses that the items missed, a steadier model is left out more "
            "often than delta allows.",
            "the leaders may have rare large losses that these items missed",
        )


def against_direction(predictions: Predictions, means: FloatArray, direction: int) -> Note | None:
    """A loss that is taken for a score would turn the ranking upside down."""
    assert callable(predictions.scoring)
    y, given = predictions.y, next(iter(predictions.columns.values()))
    classes, codes = np.unique(y, return_inverse=True)
    flawless = codes.astype(np.float64) if y.dtype.kind == "O" and given.dtype.kind != "O" else y.copy()
    if given.ndim > 1 and given.shape[1] == len(classes):
        flawless = (codes[:, None] == np.arange(len(classes))).astype(np.float64)
    try:
        with warnings.catch_warnings(action="ignore"):
            perfect = float(predictions.scoring(y.copy(), flawless))
    except Exception:  # it may need predictions of another shape
        return None
    if not direction * perfect < (direction * means).min():
        return None
    return doubt(
        "direction",
        f"Perfect predictions would score {perfect:.4g} and come last. If "
        f"{'lower' if direction > 0 else 'higher'} is better, give "
        + option("higher_is_better", direction < 0)
        + ".",
        "this score seems to run the other way",
    )


def _named(names: list[str], chosen: NDArray[np.bool_] | bool) -> str:
    return listed(names[at] for at in np.flatnonzero(chosen))
