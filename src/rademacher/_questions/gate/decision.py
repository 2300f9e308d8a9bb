"""From every check to one decision, which is wrong with a chance of at most delta."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rademacher._core import Note
from rademacher._questions.gate.checks import Check, Checker, Checks
from rademacher._questions.gate.scores import Score

Row = dict[str, Any]  # of the result's table


@dataclass(frozen=True, eq=False)
class Decision:
    checks: list[Checks]  # one a score
    rows: list[Row]
    reason: Note | None = None  # why it is withheld
    notes: tuple[Note, ...] = ()

    @property
    def passes(self) -> bool:
        return not any(row["failed"] for row in self.rows)

    @property
    def makes_claim(self) -> bool:
        """With a margin the claim is a pass, and without one it is a failure."""
        return self.passes == (self.checks[0].score.margin is not None)


def decide(checkers: list[Checker], delta: float) -> Decision:
    """A claim must hold under every plausible reading of the rows."""
    chosen = _decided([one.under(one.score.entries.units) for one in checkers], delta)
    if reason := next(_reasons(chosen), None):
        return _withheld(chosen, reason)
    for at, checker in enumerate(checkers):
        for reading in checker.readings(delta):
            checks = [*chosen.checks[:at], checker.under(reading.units), *chosen.checks[at + 1 :]]
            cautious = _decided(checks, delta)
            if chosen.makes_claim and not cautious.makes_claim:
                return _withheld(cautious, reading.if_not)
            if reading.is_likely and cautious.passes == chosen.passes:
                chosen = replace(cautious, notes=(*chosen.notes, reading.if_alike))
    return chosen


def _decided(checks: list[Checks], delta: float) -> Decision:
    """Any one check can fail the gate, so they share delta equally, as in Bonferroni's rule."""
    n_tests = sum(len(one.score.challengers) for one in checks for check in one.each if check.gains)
    level = delta / max(n_tests, 1 if checks[0].score.margin is None else 2)
    rows = [
        _row(one.score, model, check, level, delta)
        for one in checks
        for model in one.score.challengers
        for check in one.each
    ]
    return Decision(checks, rows)


def _row(score: Score, model: int, check: Check, level: float, delta: float) -> Row:
    """A pass within a margin needs every check at once, so there each limit can have all the confidence."""
    least, most, p_value, detectable = -np.inf, np.inf, 1.0, np.inf
    if gains := check.gains:
        limits = gains.limits(level if score.margin is None else delta / 2)
        least, most = (check.scale * float(limit[0, model]) for limit in limits)
        p_value = min(float(gains.reversed().p_values()[0, model]) * delta / level, 1.0)
        detectable = check.scale * float(gains.reversed().detectable(level)[0, model])
    is_worse, is_small = p_value <= delta and most < 0, check.is_small or detectable == np.inf
    old, new = check.scores[[score.baseline, model]].tolist()
    return {
        "slice": check.name,
        "model": score.entries.names[model],
        "scoring": score.name,
        "n": check.n_items,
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
    failed = {(row["scoring"], row["model"]) for row in found.rows if row["failed"]}
    for checks in found.checks:
        score, names = checks.score, checks.score.entries.names
        for note, places in score.entries.strays.items():
            if score.baseline not in places and any((score.name, names[at]) in failed for at in places):
                yield note
        if checks.reason:
            yield checks.reason


def _withheld(found: Decision, reason: Note) -> Decision:
    nothing = {"gap_lower": -np.inf, "gap_upper": np.inf, "p_value": 1.0, "detectable": np.inf}
    nothing |= dict.fromkeys(("worse", "too_small", "failed"), False)
    return Decision(found.checks, [row | nothing for row in found.rows], reason, (reason,))
