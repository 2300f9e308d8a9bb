"""Everything that a leaderboard finds from the scores and its draws, with one entry a model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, Note
from rademacher._core.arrays import fingerprint
from rademacher._engine import p_values
from rademacher._inference import borderline
from rademacher._questions.leaderboard import diagnostics, intervals
from rademacher._questions.leaderboard.claims import Claims
from rademacher._questions.leaderboard.contest import Contest, Question, Reading
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.function_scores import MORE_RESAMPLES, N_RESAMPLES, against_direction
from rademacher._questions.leaderboard.scores import Scores, combined
from rademacher._questions.leaderboard.units import Units


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    scores: Scores
    ranked: NDArray[np.intp]
    columns: dict[str, Any]  # of the result's table
    claims: Claims
    luck: FloatArray  # one entry a draw
    optimism: float
    by_benchmark: dict[str, FloatArray]
    withheld: Note | None  # why nothing is claimed
    notes: tuple[Note, ...]


def weigh(entries: Entries, question: Question, n_draws: int, run: _engine.Run, *, may_add: bool) -> Evidence:
    """With `may_add`, more than `n_draws` are made if a claim is borderline."""
    units = entries.units
    for n_resamples in (N_RESAMPLES, MORE_RESAMPLES)[: 1 + (may_add and entries.has_function)]:
        contest, notes = _contest(entries, question, n_resamples, run)
        withheld = _reason_to_withhold(entries, contest.scores, question)
        # Uncounted folds are given figures that allow for any number, and only a claim is withheld.
        turns_on_claims = withheld is units.doubt and bool(units.folds)
        is_fixed = not may_add or not (withheld is None or turns_on_claims)
        reading = contest.settled([n_draws] if is_fixed else borderline.looks(n_draws, contest.work))
        if is_fixed or not reading.unsettled:
            break
    scores, resampled, found = contest.scores, reading.resampled, reading.claims
    nothing = found.withdrawn(tuple(scores.names[at] for at in contest.ranked))
    if turns_on_claims and found == nothing:
        withheld = None

    alone = scores if units.own_inflation == 1 else replace(scores, sums=scores.sums * units.own_inflation**0.5)
    limits, is_widened = intervals.limits(
        alone, resampled, question.delta, metric=entries.metric, may_certify=units.are_independent
    )
    is_beaten = p_values.is_significant(resampled.p_best, len(resampled.luck), question.delta)
    columns = {
        "score": scores.means,
        **limits,
        "p_value": resampled.p_best,
        "rank_lower": np.where(is_beaten, contest.ranks.lower, 1),
        "rank_upper": contest.ranks.upper,
        **reading.gaps,
    }
    if withheld:
        columns |= _claiming_nothing(columns, question.baseline, units)
        notes += _about_seed(reading, entries) if turns_on_claims else []
    else:
        notes += [
            *diagnostics.about_units(scores, units),
            *diagnostics.about_intervals(scores, limits["lower"], limits["upper"]),
            *diagnostics.about_outliers(scores, is_widened, resampled.is_fragile & is_beaten),
            *_about_seed(reading, entries),
        ]
    return Evidence(
        scores=scores,
        ranked=contest.ranked,
        columns=columns,
        claims=nothing if withheld else found,
        luck=resampled.luck,
        optimism=max(0.0, float(np.nanmean(resampled.optimism))),
        by_benchmark={name: part.means for name, part in contest.by_benchmark.items()},
        withheld=withheld,
        notes=tuple(dict.fromkeys([*entries.notes, *filter(None, [withheld, units.doubt]), *notes])),
    )


def _contest(
    entries: Entries, question: Question, n_resamples: int, run: _engine.Run
) -> tuple[Contest, list[Note]]:
    units, series = entries.units, _series(entries.units)
    parts, notes = entries.by_benchmark(series, n_resamples, run)
    each = {name: part for name, (_, part) in zip(units.benchmark_names, parts, strict=False)}
    series += f" from {n_resamples} resamples" * (n_resamples != N_RESAMPLES)
    return Contest(combined(parts, units), each, question, series, run), notes


def _reason_to_withhold(entries: Entries, scores: Scores, question: Question) -> Note | None:
    reasons = [entries.stated_direction, entries.units.doubt]
    if entries.predictions and entries.has_function:
        reasons.insert(0, against_direction(entries.predictions, scores.means, question.direction))
    # A column that is no model does no harm among the beaten. To name one as the baseline says that it is one.
    merits = question.direction * scores.levels
    to_beat = merits.max() if question.baseline is None else merits[question.baseline]
    for note, places in entries.strays.items():
        if question.baseline not in places and (merits[places] >= to_beat).any():
            reasons.insert(0, note)
    return next(filter(None, reasons), None)


def _claiming_nothing(columns: dict[str, Any], baseline: int | None, units: Units) -> dict[str, Any]:
    """A model keeps its own interval, unless it is the noise that is in doubt."""
    n_models = len(columns["score"])
    empty: dict[str, Any] = {"p_value": 1.0, "rank_lower": 1, "rank_upper": n_models}
    if units.doubt and not units.folds:
        empty |= {"lower": -np.inf, "upper": np.inf}
    if baseline is not None:
        endless = np.where(np.arange(n_models) == baseline, 0, np.inf)
        empty |= {"gap_lower": 0 - endless, "gap_upper": endless}
    return {name: np.full(n_models, value) for name, value in empty.items()}


def _about_seed(reading: Reading, entries: Entries) -> list[Note]:
    n_draws = None if entries.has_function else len(reading.resampled.luck)  # draws add no resamples
    return [borderline.borderline_note(names, claim, n_draws) for claim, names in reading.unsettled.items()]


def _series(units: Units) -> str:
    """The draws' name in a checkpoint. Its hash of the input covers the groups, but no other kind of unit."""
    if (units.n_groups or units.are_rows) and not (units.folds or units.block or units.benchmark_names):
        return "draws"
    codes = np.array([units.codes, units.benchmarks], "<i8")
    return "draws " + fingerprint(f"{units.folds} {units.inflation:.6g}", codes)
