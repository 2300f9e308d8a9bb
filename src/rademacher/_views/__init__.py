"""Showing results. Views read them and compute no statistic."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rademacher._results import Result
from rademacher._views import (
    assessment,
    audit,
    bound,
    comparison,
    complexity,
    leaderboard,
    search_audit,
    shuffle_test,
    verification,
)
from rademacher._views.layout import Block, paragraph
from rademacher._views.view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# By the result's `question`.
VIEWS: dict[str, View[Any]] = {
    "assess": assessment.VIEW,
    "audit": audit.VIEW,
    "audit_search": search_audit.VIEW,
    "bound": bound.VIEW,
    "compare": comparison.VIEW,
    "complexity": complexity.VIEW,
    "leaderboard": leaderboard.VIEW,
    "shuffle_test": shuffle_test.VIEW,
    "verify": verification.VIEW,
}


def view_of(result: Result) -> View[Any]:
    return VIEWS[result.question]


def as_text(result: Result, *, notes: bool = True) -> str:
    return "\n".join(map(str, _blocks(result, notes)))


def _blocks(result: Result, notes: bool) -> Iterator[Block]:
    view = view_of(result)
    if view.prints_verdict:
        yield paragraph(view.verdict(result))
    yield from view.numbers(result)
    yield from view.details(result)
    if assumptions := view.assumptions(result):
        yield paragraph(" ".join(assumptions), "Assumes: ")
    if notes:
        yield from (paragraph(note.message, "Note: ") for note in result.notes)


def as_html(result: Result) -> str:
    from rademacher._views.page import fragment

    return fragment(result)


def as_page(results: list[Result]) -> str:
    from rademacher._views.page import page

    return page(results)


def plot(result: Result, ax: "Axes | None", figure: str | None) -> "Axes":
    from rademacher._views import plotting

    return plotting.plot(result, ax, figure)
