"""From a decision to the result that tells of it."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from rademacher import _engine
from rademacher._core import Note
from rademacher._core.digests import digest
from rademacher._core.messages import prefixed
from rademacher._core.phrases import owners
from rademacher._questions.gate import verdict
from rademacher._questions.gate.anytime import advice, path_of
from rademacher._questions.gate.decision import Decision, Row
from rademacher._questions.gate.flips import flips_of
from rademacher._questions.gate.result import Gate
from rademacher._questions.gate.scores import Score
from rademacher._questions.leaderboard import claims
from rademacher._questions.leaderboard.anytime.result import running_assumptions
from rademacher._questions.leaderboard.judge import Judged, judged
from rademacher._results.result import by_name

_CHOSEN_BEFORE = "The slices, scores and margins were chosen before these results were seen."


def result_of(found: Decision, delta: float, run: _engine.Run) -> Gate:
    scores = [one.score for one in found.checks]
    first, units = scores[0], found.checks[0].each[0].entries.units
    rows, flipped = _with_flips(found)
    has_seeds, has_margin = found.checks[0].has_seeds, first.margin is not None
    assumptions = claims.assumptions(units, has_groups=False, has_seeds=has_seeds, has_margin=has_margin)
    judges = {one.score.name: judged(one.each[0].entries, delta) for one in found.checks}
    return Gate(
        _finding=verdict.finding(found),
        _reason=found.reason,
        passed=found.passes,
        table=_framed(rows, found.names),
        _flipped=_framed(flipped, [row.pop("name") for row in flipped]) if flipped else None,
        baseline=first.entries.names[first.baseline],
        margins={score.name: score.margin for score in scores if score.margin is not None},
        higher_is_better={score.name: score.entries.higher_is_better for score in scores},
        kind="asymptotic",
        n=units.n_items,
        judge=_about_judges(judges, scores),
        n_groups=units.n_groups,
        delta=delta,
        assumptions=(*assumptions, *max(one.assumptions for one in judges.values()), _CHOSEN_BEFORE),
        seed=run.seed if any(score.entries.has_function for score in scores) else None,
        input_hash=digest([_hash_of(score) for score in scores]),
        notes=(*_notes(found, judges), *run.notes()),
        provenance=first.entries.provenance,
    )


def at_every_look(result: Gate, found: Decision) -> Gate:
    kinds = {getattr(test.check.gains, "kind", None) for test in found.tests}
    result = replace(result, anytime=True, kind="certified" if kinds == {"certified"} else "asymptotic")
    units = found.checks[0].each[0].entries.units
    result = replace(result, assumptions=(*running_assumptions(units, result.kind), _CHOSEN_BEFORE))
    if found.reason:
        return result
    rows_needed, sentence = advice(found, result.delta)
    *about, path = path_of(found, result.delta)
    return replace(
        result,
        _finding=f"{verdict.finding(found, is_open=rows_needed > 0)} {sentence}",
        stop=not rows_needed,
        rows_needed=rows_needed,
        _path=path,
        _path_of=tuple(about),
    )


def _with_flips(found: Decision) -> tuple[list[Row], list[Row]]:
    """The checks' rows with their counts of items, and a row for each item."""
    rows, flipped = [], []
    for (score, model), pairs in groupby(zip(found.tests, found.rows, strict=True), lambda pair: pair[0][:2]):
        own = [row for _, row in pairs]
        flips = flips_of(score, model, {row["slice"] for row in own if row["failed"]})
        rows += [row | flips.counts[row["slice"]] for row in own]
        flipped += flips.listed
    return rows, flipped


def _framed(rows: list[Row], names: list[str]) -> Any:
    return by_name({column: [row[column] for row in rows] for column in rows[0]}, names)


def _about_judges(judges: dict[str, Judged], scores: list[Score]) -> Any:
    rows, names = [], []
    for score in scores:
        judge = judges[score.name]
        for at, model in enumerate(score.entries.names if judge.columns else ()):
            rows.append({"n_labels": judge.n_labels} | {name: each[at] for name, each in judge.columns.items()})
            names.append(model if len(scores) == 1 else f"{model}: {score.name}")
    return _framed(rows, names) if rows else None


def _hash_of(score: Score) -> tuple[object, ...]:
    return score.entries.input_hash, [(one.name, one.rows) for one in score.slices]


def _notes(found: Decision, judges: dict[str, Judged]) -> list[Note]:
    """One that is not about every score says which."""
    by_score = {
        one.score.name: (*one.score.entries.notes, *one.notes, *judges[one.score.name].notes)
        for one in found.checks
    }
    notes = [
        note if len(names) == len(by_score) else prefixed(f"{', '.join(names)}: ", note)
        for note, names in owners({name: dict.fromkeys(notes) for name, notes in by_score.items()}).items()
    ]
    notes += [
        *found.notes,
        *verdict.about_small(found),
        *verdict.about_unchecked([one.score for one in found.checks]),
    ]
    return list(dict.fromkeys(notes))
