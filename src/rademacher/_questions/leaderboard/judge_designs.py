"""The kinds of table in which people's labels can correct a judge."""

from typing import NoReturn

from rademacher._core import fault, option
from rademacher._core.messages import Words
from rademacher._core.row_layout import Layout
from rademacher._questions.leaderboard.units import Units


def require_plain_design(layout: Layout, units: Units, *, anytime: bool) -> None:
    if anytime:
        _refuse(option("anytime"), "Look once, or give people's scores alone as the table")
    if layout.has_truth:
        _refuse("predictions", "Give the judge's score for each item, and leave out " + option("y"))
    if not layout.may_be_samples or units.are_averages:
        refuse_seeds()
    if units.folds or units.crossings:
        _refuse("folds", "Give one row for each item, with no column of folds")
    if units.dates is not None and units.n_groups:
        _refuse("dates that run across groups", "If the dates do not matter, leave them out")
    if units.dates is not None and units.block is None:
        advice = "Give " + option("block") + ", which is 1 if they are independent"
        _refuse("dated rows alone, as a few labels cannot show how far those depend on each other", advice)


def refuse_seeds() -> NoReturn:
    _refuse("several training seeds", "Give the scores of one seed")


def _refuse(what: Words, advice: Words) -> NoReturn:
    raise fault(option("human"), "cannot be used with " + what + ". " + advice, "conflicting_options")
