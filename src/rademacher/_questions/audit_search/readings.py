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
from rademacher._pipelines import autocorrelation, copies
from rademacher._pipelines.folds import Fold
from rademacher._pipelines.rows import Rows
from rademacher._questions.audit_search.final_fit import FinalFit
from rademacher._questions.audit_search.limit import Scale, student
from rademacher._questions.audit_search.refits import Refits
from rademacher._questions.audit_search.ties import PAIRS_COUNT_TWICE
from rademacher._questions.audit_search.winner import Winner
from rademacher._questions.leaderboard.units import FEWEST_UNITS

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
    second: Refits,
    scale: Scale,
    delta: float,
    reach: float | None,
) -> Winner:
    """With only the claims that pass Student's t on the second reading. It fitted `again`, the best first."""
    n_units, score = second.values.shape[1], float(second.scores[0])
    # The best candidate's own figures, and then its lead over each that it had beaten.
    values = np.vstack([second.values[0], second.values[0] - second.values[1:]])
    stderrs = np.sqrt(PAIRS_COUNT_TWICE * values.var(axis=1, ddof=1) / n_units)

    def is_ahead(level: float) -> NDArray[np.bool_]:
        return np.asarray(values[1:].mean(axis=1) > student(1, n_units - 1, level) * stderrs[1:])

    is_beaten = is_ahead(delta / (reach or max(len(first.stderrs) - 1, 1)))
    leads = first.leads and bool(is_beaten.all() and is_ahead(delta / 2 / (reach or 1)).all())
    # It loses the same luck, and as much again as the fit to all the rows fell short of the folds' fits.
    estimate = score - (first.score - first.corrected) - max(0.0, first.score - final.score)
    lower = scale.limit(estimate, student(float(stderrs[0]), n_units - 1, delta), delta)
    return replace(
        first,
        lower=min(first.lower, lower),
        leads=leads,
        is_clear=first.is_clear and leads,
        tied=np.r_[first.tied, again[1:][~is_beaten]],
        borderline=np.setdiff1d(first.borderline, again[1:][~is_beaten]),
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
