"""What `anytime` changes in a leaderboard's result."""

from dataclasses import replace

from rademacher._questions.leaderboard.anytime.standings import RunningStandings
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.leaderboard.units import Units

_AT_RANDOM = "The {} are independent draws from the mix that you care about, and come in random order."
_OVER_TIME = "The scores keep one distribution over time, and their dependence fades."
_SAME_QUESTION = "Every look has the same models, benchmarks and options. A change starts a new test."
_BY_KIND = {
    "certified": "No score to come lies outside 0 to 1.",
    "asymptotic": "The rows so far include the kinds of large error that can occur.",
}


def at_every_look(board: Leaderboard, found: RunningStandings) -> Leaderboard:
    advice = found.advice
    return replace(
        board,
        _finding=f"{board._finding} {advice.sentence}" if advice else board._finding,
        kind=found.kind,
        anytime=True,
        stop=None if advice is None else not advice.rows_needed,
        rows_needed=None if advice is None else advice.rows_needed,
        _path=found.path,
        seed=None,
        assumptions=running_assumptions(found.units, found.kind),
    )


def running_assumptions(units: Units, kind: str) -> tuple[str, ...]:
    is_dated = units.dates is not None and units.block != 1
    at_random = _AT_RANDOM.format("groups" if units.n_groups else "items")
    return (
        *[at_random] * bool(units.n_groups or not is_dated),
        *[_OVER_TIME] * is_dated,
        _SAME_QUESTION,
        "No model was trained or tuned on these items, or chosen by its scores on them.",
        _BY_KIND[kind],
    )
