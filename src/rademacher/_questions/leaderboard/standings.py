"""Everything that a leaderboard finds from the scores and its draws, with one entry a model."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, Note
from rademacher._core.digests import digest
from rademacher._inference import borderline, intervals
from rademacher._inference.crossed.seeds import Runs
from rademacher._inference.statistics.estimates import Estimates, Statistic
from rademacher._questions.leaderboard import diagnostics, estimation, readings
from rademacher._questions.leaderboard.aggregates import noun_of
from rademacher._questions.leaderboard.claims import Claims
from rademacher._questions.leaderboard.comparison import Comparison, Goal, Look
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.pairs import Pair, pairs_among, withdrawn
from rademacher._questions.leaderboard.power import kept_models, seeds_in
from rademacher._questions.leaderboard.units import Units, with_blocks


@dataclass(frozen=True, eq=False, kw_only=True)
class Standings:
    units: Units  # with the blocks that were chosen
    paired: Estimates
    ranked: NDArray[np.intp]
    columns: dict[str, Any]  # of the result's table
    claims: Claims
    luck: FloatArray = field(default_factory=lambda: np.empty(0))  # one entry a draw
    optimism: float | None = None
    pairs: tuple[Pair, ...] = ()
    by_benchmark: dict[str, FloatArray]
    withheld: Note | None  # why nothing is claimed
    notes: tuple[Note, ...]


_Standings = TypeVar("_Standings", bound=Standings)


def standings(entries: Entries, goal: Goal, count: borderline.DrawCount, run: _engine.Run) -> Standings:
    """Under the most cautious reading of the rows, if all that are plausible agree on the finding."""
    statistics = estimation.statistics(entries, run)
    runs = estimation.runs_of(entries, statistics[0])
    judge = partial(_under, entries=entries, statistics=statistics, runs=runs, goal=goal, count=count, run=run)
    chosen = plain = judge(entries.units)
    if plain.withheld:
        return without_claims(plain, plain.withheld, entries, goal)
    found = readings.of_labels(entries.units, entries.layout, statistics[0].influence, goal.delta)
    for reading in (*entries.readings, *found):
        cautious = judge(reading.units)
        if cautious.claims.finding() != plain.claims.finding():
            return without_claims(cautious, reading.if_not, entries, goal)
        n_tied = len(cautious.claims.tied)
        if n_tied >= len(chosen.claims.tied) and (reading.is_likely or cautious.claims != plain.claims):
            chosen = replace(cautious, notes=(*cautious.notes, reading.if_alike))
    return replace(chosen, notes=tuple(dict.fromkeys((*entries.notes, *chosen.paired.notes, *chosen.notes))))


def _under(
    units: Units,
    *,
    entries: Entries,
    statistics: list[Statistic],
    runs: list[Runs],
    goal: Goal,
    count: borderline.DrawCount,
    run: _engine.Run,
) -> Standings:
    """Its claims are not yet withdrawn if it is `withheld`, and its notes are only those about them."""
    names, (for_gaps, for_own) = entries.names, units.designs(statistics[0].influence)
    units = with_blocks(units, for_gaps)
    # A checkpoint's hash of the input does not cover these.
    told_apart = [(each.units, each.strata, f"{each.inflation:.6g}") for each in (*for_gaps, *for_own)]
    series = (
        f"draws {digest(told_apart, goal.baseline, *[True] * bool(runs))[:16]}" if run.checkpoint else "draws"
    )
    for attempt, statistic in enumerate(statistics if count.may_double else statistics[:1]):
        paired, own = estimation.estimates(statistic, for_gaps, for_own, runs)
        comparison = Comparison(names, units.benchmark_names, (paired, own), goal, f"{series} {attempt}", run)
        withheld = _reason_to_withhold(entries, units, paired, goal)
        look = comparison.settled(count._replace(may_double=False) if withheld else count)
        if withheld or not look.unsettled:
            break

    outcome, may_certify = look.outcome, own.is_independent and not own.sources and units.doubt is None
    limits, is_widened = intervals.limits(
        own, look.extremes, goal.delta, metric=entries.metric, may_certify=may_certify and entries.human is None
    )
    if own.sources and entries.is_zero_one:
        limits = {name: limit.clip(0, 1) for name, limit in limits.items()}
    elif own.by_data_set is not None:
        limits = {name: limit.clip(1, len(names)) for name, limit in limits.items()}
    columns: dict[str, Any] = {"score": paired.scores, **limits, "p_value": outcome.p_best}
    columns["rank_lower"], columns["rank_upper"] = comparison.ranks(look)
    if outcome.gains is not None:
        gap, *ends = goal.direction * outcome.gains + 0.0
        columns["gap"], (columns["gap_lower"], columns["gap_upper"]) = gap, ends[:: goal.direction]
    if seeds := seeds_in(paired):
        columns |= {"n_seeds": seeds.counts, "seed_sd": paired.scale * seeds.own.added * seeds.counts**0.5}
    notes = (
        *diagnostics.about_units(paired, units, noun_of(entries.aggregate and entries.aggregate.name)),
        *diagnostics.about_seeds(names, seeds),
        *diagnostics.about_intervals(names, own, limits, is_widened),
        *diagnostics.about_rivals(names, comparison.pairs, outcome.is_beaten),
        *_about_seed(look, entries),
    )
    return Standings(
        units=units,
        paired=paired,
        ranked=comparison.ranked,
        columns=columns,
        claims=outcome.claims,
        pairs=pairs_among(kept_models(comparison.ranked, goal.baseline), names, comparison, look, goal),
        luck=look.luck,
        optimism=look.optimism,
        by_benchmark={
            name: each.scores
            for name, each in zip(units.benchmark_names, paired.strata or [paired], strict=False)
        },
        withheld=withheld,
        notes=notes,
    )


def _reason_to_withhold(entries: Entries, units: Units, paired: Estimates, goal: Goal) -> Note | None:
    reasons = [units.doubt]
    if entries.predictions and entries.has_function:
        reasons.insert(0, diagnostics.against_direction(entries.predictions, paired.scores, goal.direction))
    return next(filter(None, [leading_stray(entries, paired, goal), *reasons]), None)


def leading_stray(entries: Entries, paired: Estimates, goal: Goal) -> Note | None:
    """A column that is no model does no harm among the beaten. To name one as the baseline says it is one."""
    merits = goal.direction * paired.values
    to_beat = merits.max() if goal.baseline is None else merits[goal.baseline]
    for note, places in reversed(entries.strays.items()):
        if goal.baseline not in places and (merits[places] >= to_beat).any():
            return note
    return None


def without_claims(found: _Standings, reason: Note, entries: Entries, goal: Goal) -> _Standings:
    notes = (*entries.notes, *filter(None, [reason, found.units.doubt]), *found.paired.notes)
    return replace(
        found,
        columns=found.columns | _claiming_nothing(found.columns, goal.baseline, found.units),
        claims=found.claims.withdrawn(tuple(entries.names[at] for at in found.ranked)),
        pairs=withdrawn(found.pairs),
        withheld=reason,
        notes=tuple(dict.fromkeys(notes)),
    )


def _claiming_nothing(columns: dict[str, Any], baseline: int | None, units: Units) -> dict[str, Any]:
    """A model keeps its own interval, unless it is the noise that is in doubt."""
    n_models = len(columns["score"])
    empty: dict[str, Any] = {"p_value": 1.0, "rank_lower": 1, "rank_upper": n_models}
    if units.doubt:
        empty |= {"lower": -np.inf, "upper": np.inf}
    if baseline is not None:
        endless = np.where(np.arange(n_models) == baseline, 0, np.inf)
        empty |= {"gap_lower": 0 - endless, "gap_upper": endless}
    return {name: np.full(n_models, value) for name, value in empty.items()}


def _about_seed(look: Look, entries: Entries) -> list[Note]:
    n_draws = None if entries.has_function else len(look.luck)  # draws add no resamples
    return [borderline.borderline_note(names, claim, n_draws) for claim, names in look.unsettled.items()]
