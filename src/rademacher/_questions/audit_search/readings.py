"""Signs that rows are not independent, where the rows cannot say why: a second reading allows for them.

Related neighbours may be a time series or a sorted file. Repeats may be copies or chance.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rademacher._core import Note, doubt, option
from rademacher._core.labels import Codes, is_monotone
from rademacher._inference.contrasts import with_runner_up
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._inference.pair_test import against_leader, gaps_from_zero
from rademacher._pipelines import autocorrelation, copies
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.rows import Rows
from rademacher._questions.audit_search.final_fit import FinalFit
from rademacher._questions.audit_search.limit import Scale, student
from rademacher._questions.audit_search.pseudo_values import PAIRS_COUNT_TWICE, CrossValidated
from rademacher._questions.audit_search.selection import Winner

_STRETCHES = 5


@dataclass(frozen=True, eq=False)
class Reading:
    note: Note  # the doubt, as it stands if nothing settles it
    rows: Rows | None = None  # None if the data allow no second reading
    folds: tuple[Fold, ...] = ()


def others(rows: Rows, folds: list[Fold]) -> Iterator[Reading]:
    """For rows with no groups or dates."""
    or_else = ", give " + option("independent", True)
    for note, sets in copies.repeated(rows, "every score is too high"):
        yield _as_copies(note, sets, rows, folds)
    lag = autocorrelation.at_lag_one(rows)
    if lag * math.sqrt(rows.n) > autocorrelation.BEYOND_CHANCE and not rows.is_sorted_by_class:
        note = doubt(
            "autocorrelated_target",
            f"Nearby labels are related (the lag-1 autocorrelation is {lag:.2f}). If the rows are in time "
            "order, give forward folds such as TimeSeriesSplit, and if they come in runs from one subject, "
            "give " + option("groups") + ". If they are merely sorted" + or_else + ".",
            "nearby rows look related",
        )
        yield _as_a_series(note, rows)


def borne_out(
    first: Winner,
    final: FinalFit,
    again: Codes,
    scored: NDArray[np.bool_],
    second: CrossValidated,
    scale: Scale,
    delta: float,
    n_reachable: float | None,
) -> Winner:
    """With only the claims that hold on the second reading. It fitted `again`, the best first."""
    two_sided, own = np.ones(len(again)), second.own
    two_sided[scored] = against_leader(second.paired, 0)
    p_best = two_sided / 2 * (n_reachable or max(len(first.stderrs) - 1, 1))
    if len(first.tied) == 1:
        p_best = with_runner_up(p_best, 0, two_sided * (n_reachable or 1))
    unbeaten, score = again[1:][p_best[1:] > delta], float(own.values[0])
    stderr = float(gaps_from_zero(own).error[0]) * math.sqrt(PAIRS_COUNT_TWICE)
    # It loses the same luck, and as much again as the fit to all the rows fell short of the folds' fits.
    estimate = score - (first.score - first.corrected) - max(0.0, first.score - final.score)
    lower = scale.limit(estimate, student(stderr, own.dof, delta), delta)
    return replace(
        first,
        lower=min(first.lower, lower),
        leads=first.leads and not len(unbeaten),
        tied=np.r_[first.tied, unbeaten],
        borderline=np.setdiff1d(first.borderline, unbeaten),
    )


def _as_copies(note: Note, sets: Codes | None, rows: Rows, folds: list[Fold]) -> Reading:
    if sets is None or not copies.are_enough(sets):
        return Reading(note)
    together = tuple(copies.kept_together(folds, sets))
    n_tested = len({at for _, test in together for at in sets[test].tolist()})
    return Reading(note, replace(rows, groups=sets), together) if n_tested >= FEWEST_UNITS else Reading(note)


def _as_a_series(note: Note, rows: Rows) -> Reading:
    """If the rows are sorted by the target, any model would fail on a stretch, which shows nothing."""
    if is_monotone(rows.codes):
        return Reading(note)
    order = np.arange(rows.n)
    stretches = tuple((np.delete(order, test), test) for test in np.array_split(order, _STRETCHES))
    return Reading(note, replace(rows, dates=order), stretches)
