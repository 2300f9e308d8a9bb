"""Everything that a leaderboard finds from the scores and its draws, with one entry a model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher import _engine
from rademacher._core import FloatArray, InputError, Note
from rademacher._core.digests import digest
from rademacher._core.phrases import quoted
from rademacher._inference import borderline, intervals
from rademacher._inference.designs.blocks import Blocks
from rademacher._inference.designs.clusters import Design
from rademacher._inference.statistics.estimates import Estimates, Statistic
from rademacher._inference.statistics.mean import Mean
from rademacher._questions.leaderboard import diagnostics
from rademacher._questions.leaderboard.claims import Claims
from rademacher._questions.leaderboard.comparison import Comparison, Goal, Look
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.units import Units, require_enough


@dataclass(frozen=True, eq=False, kw_only=True)
class Standings:
    units: Units  # with the blocks that were chosen
    paired: Estimates
    ranked: NDArray[np.intp]
    columns: dict[str, Any]  # of the result's table
    claims: Claims
    luck: FloatArray  # one entry a draw
    optimism: float
    by_benchmark: dict[str, FloatArray]
    withheld: Note | None  # why nothing is claimed
    notes: tuple[Note, ...]


def standings(entries: Entries, goal: Goal, count: borderline.DrawCount, run: _engine.Run) -> Standings:
    names, statistics = entries.names, _statistics(entries, run)
    designs = entries.units.designs(statistics[0].influence, entries.block)
    units = _with_blocks(entries.units, designs[0])
    # A checkpoint's hash of the input does not cover these.
    told_apart = [(each.units, each.strata, f"{each.inflation:.6g}") for each in designs], goal.baseline
    series = f"draws {digest(*told_apart)[:16]}" if run.checkpoint else "draws"
    for attempt, statistic in enumerate(statistics if count.may_double else statistics[:1]):
        paired, own = _estimates(statistic, *designs)
        comparison = Comparison(names, units.benchmark_names, (paired, own), goal, f"{series} {attempt}", run)
        withheld = _reason_to_withhold(entries, units, paired, goal)
        # Uncounted folds are given figures that allow for any number, and only a claim is withheld.
        turns_on_claims = withheld is units.doubt and bool(units.folds)
        is_fixed = withheld is not None and not turns_on_claims
        look = comparison.settled(count._replace(may_double=False) if is_fixed else count)
        if is_fixed or not look.unsettled:
            break
    outcome, ranked = look.outcome, comparison.ranked
    nothing = outcome.claims.withdrawn(tuple(names[at] for at in ranked))
    if turns_on_claims and outcome.claims == nothing:
        withheld = None

    may_certify = designs[1].is_independent and units.doubt is None
    limits, is_widened = intervals.limits(
        own, look.extremes, goal.delta, metric=entries.metric, may_certify=may_certify
    )
    columns: dict[str, Any] = {"score": paired.scores, **limits, "p_value": outcome.p_best}
    columns["rank_lower"], columns["rank_upper"] = comparison.ranks(look)
    if outcome.gains is not None:
        gap, *ends = goal.direction * outcome.gains + 0.0
        columns["gap"], (columns["gap_lower"], columns["gap_upper"]) = gap, ends[:: goal.direction]
    notes = [*entries.notes, *filter(None, [withheld, units.doubt]), *paired.notes]
    if withheld:
        columns |= _claiming_nothing(columns, goal.baseline, units)
    else:
        notes += diagnostics.about_units(paired, units)
        notes += diagnostics.about_intervals(names, own, limits, is_widened)
        notes += diagnostics.about_rivals(names, comparison.pairs, outcome.is_beaten)
    if not withheld or turns_on_claims:
        notes += _about_seed(look, entries)
    return Standings(
        units=units,
        paired=paired,
        ranked=ranked,
        columns=columns,
        claims=nothing if withheld else outcome.claims,
        luck=look.luck,
        optimism=look.optimism,
        by_benchmark={
            name: each.scores
            for name, each in zip(units.benchmark_names, paired.strata or [paired], strict=False)
        },
        withheld=withheld,
        notes=tuple(dict.fromkeys(notes)),
    )


def _statistics(entries: Entries, run: _engine.Run) -> list[Statistic]:
    """A second is the same with more resamples, for when the first leaves a claim borderline."""
    if (predictions := entries.predictions) is None:
        return [Mean(entries.values)]
    from rademacher._inference.statistics import jackknife, user_function

    y, columns, strata = predictions.y, list(predictions.columns.values()), entries.units.benchmarks
    if (metric := entries.metric) is None:
        assert callable(predictions.scoring)
        counts = user_function.N_RESAMPLES, user_function.MORE_RESAMPLES
        return [user_function.UserFunction(predictions.scoring, y, predictions.columns, run, n) for n in counts]
    statistic: Statistic = jackknife.Jackknife(metric, y, columns, strata)
    if (is_undefined := np.isnan(statistic.influence).any(axis=1)).any():
        raise InputError(
            f"The column {quoted(entries.names[is_undefined.argmax()])} has no {metric.name} on these "
            "rows, or none without one of them. Leave it out, or give more rows.",
            code="too_little_data",
        )
    return [Mean(statistic.influence) if metric.is_mean else statistic]


def _with_blocks(units: Units, design: Design) -> Units:
    if isinstance(design, Blocks):
        doubt = diagnostics.PERSISTENT if design.is_too_persistent else units.doubt
        units = replace(units, codes=design.units, block=design.length, doubt=doubt)
    require_enough(units)
    return units


def _estimates(statistic: Statistic, for_gaps: Design, for_own: Design) -> tuple[Estimates, Estimates]:
    paired = statistic.estimate(for_gaps)
    if not np.array_equal(for_own.units, for_gaps.units):
        return paired, statistic.estimate(for_own)
    ratio = for_own.inflation / for_gaps.inflation
    return paired, paired if ratio == 1 else replace(paired, sums=paired.sums * ratio**0.5)


def _reason_to_withhold(entries: Entries, units: Units, paired: Estimates, goal: Goal) -> Note | None:
    reasons = [units.doubt]
    if entries.predictions and entries.has_function:
        reasons.insert(0, diagnostics.against_direction(entries.predictions, paired.scores, goal.direction))
    # A column that is no model does no harm among the beaten. To name one as the baseline says that it is one.
    merits = goal.direction * paired.values
    to_beat = merits.max() if goal.baseline is None else merits[goal.baseline]
    for note, places in entries.strays.items():
        if goal.baseline not in places and (merits[places] >= to_beat).any():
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


def _about_seed(look: Look, entries: Entries) -> list[Note]:
    n_draws = None if entries.has_function else len(look.luck)  # draws add no resamples
    return [borderline.borderline_note(names, claim, n_draws) for claim, names in look.unsettled.items()]
