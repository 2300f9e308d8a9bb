"""From the standings to the result that tells of them."""

from typing import Any

import numpy as np

from rademacher import _engine
from rademacher._questions.leaderboard import aggregates, claims, judge
from rademacher._questions.leaderboard.anytime.standings import RunningStandings
from rademacher._questions.leaderboard.comparison import Goal
from rademacher._questions.leaderboard.entries import Entries
from rademacher._questions.leaderboard.power import GapErrors, errors_among, kept_models
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.leaderboard.standings import Standings
from rademacher._results.result import by_name


def result_of(
    found: Standings, entries: Entries, goal: Goal, run: _engine.Run, *, has_groups: bool
) -> Leaderboard:
    names, tied, against, units = entries.names, found.claims.tied, found.claims.against, found.units
    leaders = claims.leaders(names, found.ranked, found.paired.scores)
    aggregate = entries.aggregate.name if entries.aggregate else None
    verdict = claims.verdict(leaders, found.claims, len(names), found.withheld, _ranked_by(entries, goal))
    is_one_look = not isinstance(found, RunningStandings)
    shows_errors = is_one_look and not (units.folds_a_repeat or found.withheld)
    gap_errors = _gap_errors(found, names, goal.baseline) if shows_errors else None
    judged = judge.judged(entries, goal.delta, units)
    assumptions = claims.assumptions(
        units,
        has_groups=has_groups,
        has_seeds="n_seeds" in found.columns,
        has_margin=goal.margin is not None,
        noun=aggregates.noun_of(aggregate),
    )
    return Leaderboard(
        _finding=verdict,
        best=tied[0],
        score=float(found.paired.scores[found.ranked[0]]),
        winner=found.claims.winner,
        tied=tied,
        _reason=found.withheld,
        **_luck(found),
        kind="asymptotic",
        table=by_name(found.columns | judged.columns, names),
        scoring=entries.predictions.name if entries.predictions else None,
        aggregate=aggregate,
        _score_name=entries.score_name,
        higher_is_better=entries.higher_is_better,
        baseline=against.baseline if against else None,
        margin=goal.margin,
        better=against.better if against else (),
        worse=against.worse if against else (),
        no_worse=against.no_worse if against else (),
        by_benchmark=by_name(found.by_benchmark, names) if found.by_benchmark else None,
        winners=found.claims.winners or None,
        n=units.n_items,
        n_labels=judged.n_labels,
        effective_labels=judged.effective_labels,
        n_groups=units.n_groups,
        block=units.block,
        folds=units.folds_a_repeat,
        seed_share=_seed_share(gap_errors, found, names),
        n_draws=len(found.luck),
        delta=goal.delta,
        assumptions=assumptions + judged.assumptions,
        seed=run.seed,
        input_hash=entries.input_hash,
        notes=(*found.notes, *judged.notes, *run.notes()),
        provenance=entries.provenance,
        _pairs=found.pairs,
        _gap_errors=gap_errors,
        _are_seeds=units.are_seeds,
        _in_folds=bool(units.folds),
    )


def _ranked_by(entries: Entries, goal: Goal) -> str:
    if entries.aggregate:
        return entries.aggregate.ranked_by()
    if entries.human is not None:
        return claims.ranked_by("score, as corrected by human labels", None, goal.direction)
    return claims.ranked_by(
        entries.predictions.name if entries.predictions else None, entries.score_name, goal.direction
    )


def _luck(found: Standings) -> dict[str, Any]:
    draws, scale, has_rivals = found.luck, found.paired.scale, len(found.ranked) > 1
    draws.flags.writeable = False
    if not len(draws):
        return {"optimism": None, "complexity": None, "stderr": None, "draws": draws}
    return {
        "optimism": found.optimism if has_rivals else 0.0,
        "complexity": max(0.0, float(draws.mean())) if has_rivals else 0.0,
        "stderr": float((draws / scale).std(ddof=1) * scale / len(draws) ** 0.5) if has_rivals else 0.0,
        "draws": draws,
    }


def _gap_errors(found: Standings, names: list[str], base: int | None) -> GapErrors:
    models = np.sort(kept_models(found.ranked, base))
    return errors_among(found.paired, models, names, rows_are_seeds=found.units.are_seeds)


def _seed_share(gap_errors: GapErrors | None, found: Standings, names: list[str]) -> float | None:
    if gap_errors is None or len(names) == 1:
        return None
    return gap_errors.seed_share(gap_errors.place(*(names[at] for at in found.ranked[:2])))
