"""From every check to one decision, which is wrong with a chance of at most delta."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rademacher._core import Note
from rademacher._inference.designs.clusters import FEW_UNITS
from rademacher._questions.gate.checks import Check, Checker, Checks
from rademacher._questions.gate.scores import Score
from rademacher._questions.leaderboard.readings import Reading

Row = dict[str, Any]  # of the result's table


class Test(NamedTuple):
    """Of one model, on one score and slice."""

    score: Score
    model: int
    check: Check
    level: float  # its part of delta, for showing a drop

    def level_of_limits(self, delta: float) -> float:
        """A pass within a margin needs every check at once, so there each can have all the confidence."""
        return self.level if self.score.margin is None else delta / 2


@dataclass(frozen=True, eq=False)
class Decision:
    checks: list[Checks]  # one a score
    tests: list[Test]
    rows: list[Row]  # one a test
    reason: Note | None = None  # why it is withheld
    notes: tuple[Note, ...] = ()

    @property
    def passes(self) -> bool:
        return not (self.reason or any(row["failed"] for row in self.rows))

    @property
    def names(self) -> list[str]:
        """Of the rows: the slice, after the model and the score if there are several of those."""
        parts = [part for part in ("model", "scoring") if len({row[part] for row in self.rows}) > 1]
        return [": ".join(row[part] for part in (*parts, "slice")) for row in self.rows]

    @property
    def makes_claim(self) -> bool:
        """With a margin the claim is a pass, and without one it is a failure."""
        return self.passes == (self.checks[0].score.margin is not None)


def under_every_reading(checkers: list[Checker], delta: float) -> Decision:
    """A claim must hold under each that is plausible."""
    chosen = decided([one.under(one.score.entries.units) for one in checkers], delta)
    if chosen.reason:
        return chosen
    for at, checker in enumerate(checkers):
        for reading in checker.readings(delta):
            cautious = decided(
                [*chosen.checks[:at], checker.under(reading.units), *chosen.checks[at + 1 :]], delta
            )
            if cautious.reason or cautious.passes != chosen.passes:
                if not chosen.makes_claim:
                    continue
                if cautious.reason or not _shows_groups(reading, checker.score):
                    return _withheld(cautious, reading.if_not)
                chosen = replace(cautious, notes=(*chosen.notes, reading.if_not))
            elif reading.is_likely:
                chosen = replace(cautious, notes=(*chosen.notes, reading.if_alike))
    return chosen


def _shows_groups(reading: Reading, score: Score) -> bool:
    """A few labels may be all the kinds of item that there are. Many that plainly differ are a sample."""
    n_groups = reading.units.n_groups or 0
    return reading.is_likely and n_groups >= FEW_UNITS and n_groups != score.entries.units.n_groups


def decided(checks: list[Checks], delta: float) -> Decision:
    """Any one test can fail the gate, so they share delta, as in Bonferroni's rule.

    The shares are equal, unless they were fixed in advance. A lone test gets half, as on a leaderboard.
    """
    every = [
        (one.score, model, check) for one in checks for model in one.score.challengers for check in one.each
    ]
    n_series = sum(len(one.score.challengers) for one in checks)
    n_tests = max(sum(check.gains is not None for *_, check in every), 2)
    tests = [
        Test(score, model, check, delta / n_tests if check.share is None else delta * check.share / n_series)
        for score, model, check in every
    ]
    found = Decision(checks, tests, [_row(test, delta) for test in tests])
    reason = next(_reasons(found), None)
    return _withheld(found, reason) if reason else found


def _row(test: Test, delta: float) -> Row:
    score, model, check, level = test
    old, new = check.scores[[score.baseline, model]].tolist()
    least, most, p_value, detectable = -np.inf, np.inf, 1.0, np.inf
    if gains := check.gains:
        least, most = (check.scale * limit.item(model) for limit in gains.limits(test.level_of_limits(delta)))
        if score.margin is not None:
            least = min(least, score.direction * (new - old) - check.unseen_drop(model, delta / 2))
        least, most = np.clip([least, most], -score.widest_gap, score.widest_gap).tolist()
        p_value = min(gains.reversed().p_values().item(model) * delta / level, 1.0)
        detectable = check.scale * gains.reversed().detectable(level).item(model)
        detectable = detectable if detectable <= score.widest_gap else np.inf
    is_worse, is_small = p_value <= delta and most < 0, check.growth_needed > 1 or detectable == np.inf
    if score.margin is None and is_worse:  # which is all that it had to tell
        is_small = False
    return {
        "slice": check.name,
        "model": score.entries.names[model],
        "scoring": score.name,
        "n": check.entries.units.n_items,
        "baseline": old,
        "score": new,
        "gap": new - old,
        "gap_lower": least if score.direction > 0 else -most,
        "gap_upper": most if score.direction > 0 else -least,
        "p_value": p_value,
        "detectable": detectable,
        "worse": is_worse,
        "too_small": is_small,
        "failed": is_worse if score.margin is None else is_small or not least > -score.margin,
    }


def _reasons(found: Decision) -> Iterator[Note]:
    """A column that is no model does harm only if it fails the gate."""
    for test, row in zip(found.tests, found.rows, strict=True):
        for note, places in test.score.entries.strays.items():
            if row["failed"] and test.model in places and test.score.baseline not in places:
                yield note
    yield from (one.reason for one in found.checks if one.reason)


def _withheld(found: Decision, reason: Note) -> Decision:
    nothing = {"gap_lower": -np.inf, "gap_upper": np.inf, "p_value": 1.0, "detectable": np.inf}
    nothing |= dict.fromkeys(("worse", "too_small", "failed"), False)
    return replace(found, rows=[row | nothing for row in found.rows], reason=reason, notes=(reason,))
