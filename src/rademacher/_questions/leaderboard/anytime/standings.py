"""Every claim of which model is better, from one family of pairs.

Each ordered pair gets an equal share of delta. So the winner, the tied set, the ranks and the gaps hold all at
once, and at every look.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rademacher._core import FloatArray
from rademacher._core.labels import Codes
from rademacher._display.figures.narrowing import Path
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._inference.contrasts import with_runner_up
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._questions.leaderboard import claims, diagnostics, pairs, readings
from rademacher._questions.leaderboard.anytime import stopping
from rademacher._questions.leaderboard.anytime.path import path_of_gaps, path_of_scores
from rademacher._questions.leaderboard.anytime.stream import Stream, statistic_of, stream_of
from rademacher._questions.leaderboard.anytime.withholding import reason_to_withhold
from rademacher._questions.leaderboard.comparison import Goal
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.power import kept_models
from rademacher._questions.leaderboard.standings import Standings, leading_stray, without_claims
from rademacher._questions.leaderboard.units import Units

_MOST_FOLLOWED = 3  # gaps, in the figure


@dataclass(frozen=True, eq=False, kw_only=True)
class RunningStandings(Standings):
    kind: Literal["certified", "asymptotic"]
    advice: stopping.Advice | None
    path: Path | None = None


def running_standings(entries: Entries, goal: Goal) -> RunningStandings:
    """Under the reading of the rows that claims least. More rows may yet settle what the readings differ on."""
    chosen = plain = _under(replace(entries.units, doubt=reason_to_withhold(entries)), entries, goal)
    if reason := leading_stray(entries, plain.paired, goal) or plain.units.doubt:
        return without_claims(replace(plain, advice=None), reason, entries, goal)
    for reading in possible_groups(entries, statistic_of(entries)[0].influence, goal.delta):
        cautious = _under(reading.units, entries, goal)
        if _n_claims(cautious) < _n_claims(chosen) + reading.is_likely:
            note = reading.if_alike if cautious.claims.finding() == plain.claims.finding() else reading.if_not
            chosen = replace(cautious, notes=(*cautious.notes, note))
    return replace(chosen, path=_path(replace(entries, units=chosen.units), goal, chosen.ranked))


def possible_groups(entries: Entries, influence: FloatArray, delta: float) -> Iterator[readings.Reading]:
    """Labels with too few values to be groups are kinds of item, in the mix that the rows are drawn from."""
    labels = {name: codes for name, codes in entries.layout.slices.items() if codes.max() + 1 >= FEWEST_UNITS}
    layout = replace(entries.layout, slices=labels)
    return readings.of_labels(entries.units, layout, influence, delta)


def _n_claims(found: Standings) -> int:
    against = found.claims.against
    n_winners = sum(winner is not None for winner in found.claims.winners.values())
    return int((found.columns["rank_lower"] - 1).sum()) + n_winners + len(against.standing() if against else ())


def _n_pairs(entries: Entries) -> int:
    return max(len(entries.names) * (len(entries.names) - 1), 1)


def _under(units: Units, entries: Entries, goal: Goal) -> RunningStandings:
    entries = replace(entries, units=units)
    names, stream, base = entries.names, stream_of(entries), goal.baseline
    scores, n_pairs = stream.paired[0].scores, _n_pairs(entries)
    ranked, level = np.argsort(-goal.direction * scores, kind="stable"), goal.delta / n_pairs
    gains = [_gains_on(stream, model, goal) for model in range(len(names))]
    p_values, least = _against_each_other(gains, ranked[0], base, level, n_pairs)

    loses_to = p_values <= goal.delta
    columns: dict[str, Any] = {"score": scores}
    columns["lower"], columns["upper"] = stream.intervals(goal.delta / (2 * len(names)), entries)
    columns["p_value"] = p_values.min(axis=1)
    columns["rank_lower"], columns["rank_upper"] = 1 + loses_to.sum(axis=1), len(names) - loses_to.sum(axis=0)
    against = None
    if base is not None:
        gap, *ends = goal.direction * np.array([gains[base].gap, least[base], -least[:, base]]) + 0.0
        columns["gap"], (columns["gap_lower"], columns["gap_upper"]) = gap, ends[:: goal.direction]
        against = claims.challengers(names, ranked, base, (least[base], -least[:, base]), goal.margin)
    tied = tuple(names[at] for at in ranked if not loses_to[at].any())
    winner = tied[0] if len(tied) == 1 < len(names) else None
    benchmarks, strata = entries.units.benchmark_names, stream.benchmarks()
    winners = dict.fromkeys(benchmarks, winner)  # which stands if there is only one
    for benchmark, own in zip(benchmarks, strata, strict=False):
        winners[benchmark] = _winner(own, names, goal, goal.delta / (len(names) * len(strata)))

    return RunningStandings(
        units=units,
        paired=stream.paired[0],
        ranked=ranked,
        columns=columns,
        claims=claims.Claims(tied=tied, winner=winner, winners=winners, against=against),
        pairs=_pairs(names, kept_models(ranked, base), gains, (p_values, least), level, goal),
        by_benchmark={
            name: own.paired[0].scores for name, own in zip(benchmarks, strata or [stream], strict=False)
        },
        withheld=None,
        notes=(*entries.notes, *(diagnostics.about_units(stream.paired[0], units) if units.n_groups else ())),
        kind=gains[0].kind,
        advice=stopping.advice(entries, goal, gains, least, level, ranked[0]) if len(names) > 1 else None,
    )


def _gains_on(stream: Stream, model: int, goal: Goal) -> RunningGaps:
    gaps = stream.gaps_to(model)
    return gaps if goal.direction > 0 else gaps.reversed()


def _against_each_other(
    gains: list[RunningGaps], leader: int, base: int | None, level: float, n_pairs: int
) -> tuple[FloatArray, FloatArray]:
    """The adjusted p-value that each column beats each row, and the least that it gains on it.

    No model is set above one that could be the best, and one stays tied until the leader has beaten them all.
    """
    p_values = np.array([each.p_values() for each in gains])
    least = np.array([each.lower_limits(level) for each in gains])
    if base is not None:  # both of its limits come from one test
        p_values[:, base] = gains[base].reversed().p_values()
        least[:, base] = gains[base].reversed().lower_limits(level)
    np.fill_diagonal(least, 0)
    p_values = np.minimum(n_pairs * p_values, 1)
    p_values = np.maximum(p_values, with_runner_up(p_values.min(axis=1), leader, p_values[:, leader])[:, None])
    return p_values, np.where(p_values <= level * n_pairs, least, np.minimum(least, 0))


def _pairs(
    names: list[str],
    models: Codes,
    gains: list[RunningGaps],
    found: tuple[FloatArray, FloatArray],
    level: float,
    goal: Goal,
) -> tuple[pairs.Pair, ...]:
    (ahead, behind), (p_values, least) = pairs.in_order(models), found
    gaps, detectable = np.zeros((2, *least.shape))
    for model in models:
        gaps[model], detectable[model] = gains[model].gap, gains[model].detectable(level)
    figures = np.array([each[behind, ahead] for each in (gaps, least, -least.T, p_values, detectable)])
    return pairs.records(names, ahead, behind, figures, goal.direction)


def _winner(stream: Stream, names: list[str], goal: Goal, level: float) -> str | None:
    """A false one must beat a rival that is no worse, and each model has one such rival to beat at most."""
    leader = int((goal.direction * stream.paired[0].scores).argmax())
    p_values = np.delete(_gains_on(stream, leader, goal).reversed().p_values(), leader)
    return names[leader] if max(p_values, default=1) <= level else None


def _path(entries: Entries, goal: Goal, ranked: Codes) -> Path:
    """The best of the others, less the baseline or else the leader."""
    if len(ranked) == 1:
        return path_of_scores(entries, goal.delta / 2)
    base = int(ranked[0]) if goal.baseline is None else goal.baseline
    return path_of_gaps(entries, base, goal.delta / _n_pairs(entries), ranked[ranked != base][:_MOST_FOLLOWED])
