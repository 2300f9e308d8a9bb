"""A gate whose decision holds at every look at a growing table."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rademacher._core.phrases import quoted
from rademacher._display.figures.narrowing import MOST_BANDS, Path
from rademacher._inference.anytime.advice import going_on
from rademacher._inference.anytime.running_gaps import RunningGaps
from rademacher._questions.gate import slicing
from rademacher._questions.gate.checks import Check, Checks, scores_alone
from rademacher._questions.gate.decision import Decision, Test
from rademacher._questions.gate.scores import Score
from rademacher._questions.gate.shape import Shape
from rademacher._questions.gate.slicing import OVERALL
from rademacher._questions.leaderboard.anytime.path import path_of_gaps
from rademacher._questions.leaderboard.anytime.standings import possible_groups
from rademacher._questions.leaderboard.anytime.stopping import Advice
from rademacher._questions.leaderboard.anytime.stream import statistic_of, stream_of
from rademacher._questions.leaderboard.anytime.withholding import reason_to_withhold
from rademacher._questions.leaderboard.entries import Entries

_HALF = 5  # the checks that get the first half of delta


def running_checks(score: Score, delta: float) -> Checks:
    """A column between whose values the gaps plainly vary counts as the groups. More rows may yet settle it."""
    entries, reason = score.entries, reason_to_withhold(slicing.as_labels(score.entries))
    residuals = slicing.residuals(statistic_of(entries)[0].influence, score.slices)
    strongest = [one for one in possible_groups(entries, residuals, delta) if one.is_likely][-1:]
    entries = replace(entries, units=strongest[0].units) if strongest else entries
    each = [_check(OVERALL, entries, score)]
    each += [_check(one.name, own, score) for one, own in slicing.entries_of(entries, score.slices)]
    gains = [check.gains for check in each if isinstance(check.gains, RunningGaps)]
    shape = Shape.of(gains[0], each[0].n_items, statistic_of(entries)[0].influence, score)
    each = [
        replace(check.with_shape(shape, own.scale), share=share)
        for check, own, share in zip(each, gains, _shares(score), strict=True)
    ]
    return Checks(score, each, reason, tuple(one.if_alike for one in strongest))


def _check(name: str, entries: Entries, score: Score) -> Check:
    stream = stream_of(entries)
    gaps = stream.gaps_to(score.baseline)
    scores = stream.paired[0].scores if statistic_of(entries)[1] else scores_alone(entries)
    return Check(
        name=name, entries=entries, scores=scores, gains=gaps if score.direction > 0 else gaps.reversed()
    )


def _shares(score: Score) -> Iterator[float]:
    """More slices may turn up, so each gets its share as it first comes, from a series that adds up to 1."""
    if not (score.entries.layout.named_slices or score.entries.units.benchmark_names):
        yield 1 / 2
        return
    firsts = [-1, *(one.rows[0] for one in score.slices)]
    for place in np.argsort(firsts, kind="stable").argsort():
        yield _HALF / ((_HALF + place) * (_HALF + place + 1))


def advice(found: Decision, delta: float) -> Advice:
    """It is settled once any check is shown to lie below the baseline, less any margin, or all above that."""
    n_rows = found.checks[0].score.entries.layout.n_rows
    to_fail, to_clear = np.array([_rows_needed(test, n_rows, delta) for test in found.tests]).T
    if has_margin := found.checks[0].score.margin is not None:  # the checks overrule these estimates
        to_clear = np.where([row["failed"] for row in found.rows], to_clear.clip(1), 0)
    if not (rows := min(to_fail.min(), to_clear.max())):
        return Advice(0, "You can stop.")
    aim = "settle it" if has_margin else "show a drop"
    if to_fail.min() < to_clear.max():
        name = found.tests[to_fail.argmin()].check.name
        aim = "fail it " + (name if name == OVERALL else f"on {quoted(name)}")
    elif rows < math.inf:
        aim = "clear every check"
    return Advice(rows if rows == math.inf else int(rows), going_on(rows, "gap", aim))


def _rows_needed(test: Test, n_rows: int, delta: float) -> tuple[float, float]:
    """Of the whole table, in which the slice is taken to keep its share."""
    gains, margin = test.check.gains, test.score.margin or 0
    assert isinstance(gains, RunningGaps)
    to_fail = gains.reversed().rows_needed(test.level, n_rows, margin)[test.model]
    to_clear = gains.rows_needed(test.level_of_limits(delta), n_rows, -margin)[test.model]
    growth, room = test.check.growth_needed, gains.gap[test.model] + margin
    if test.score.margin is not None and room > 0:
        growth = max(growth, test.check.unseen_drop(test.model, test.level_of_limits(delta)) / room)
    return to_fail, max(to_clear, math.ceil((growth - 1) * n_rows))


def path_of(found: Decision, delta: float) -> tuple[str, str, Path]:
    """With its score and slice: those of the plainest failure, or else the first score overall."""
    failed = [(row["p_value"], at) for at, row in enumerate(found.rows) if row["failed"] and row["worse"]]
    test = found.tests[min(failed)[1] if failed else 0]
    models = np.array(list(dict.fromkeys([test.model, *test.score.challengers]))[:MOST_BANDS])
    path = path_of_gaps(test.check.entries, test.score.baseline, test.level_of_limits(delta), models)
    return test.score.name, test.check.name, path
