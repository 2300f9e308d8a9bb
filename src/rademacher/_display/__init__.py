"""Showing results. Views read them and compute no statistic."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rademacher._display.printout import in_full, on_one_screen
from rademacher._display.view import View
from rademacher._questions.assess import comparison_view as comparison
from rademacher._questions.assess import view as assessment
from rademacher._questions.audit import view as audit
from rademacher._questions.audit_search import view as search_audit
from rademacher._questions.bound import view as bound
from rademacher._questions.complexity import view as complexity
from rademacher._questions.leaderboard import view as leaderboard
from rademacher._questions.shuffle_test import view as shuffle_test
from rademacher._questions.verify import view as verification
from rademacher._results.result import Result, as_saved

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WAY_TO_THE_REST = "print(result.to_text(verbose=True))"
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


def as_text(result: Result, *, verbose: bool) -> str:
    view = view_of(result)
    return str(in_full(view, result) if verbose else on_one_screen(view, result, _WAY_TO_THE_REST))


def as_html(result: Result) -> str:
    from rademacher._display.page import fragment

    return fragment(as_saved(result))


def as_page(results: Sequence[Result], names: Sequence[str | None] = (), **cover: str | None) -> str:
    from rademacher._display.page import page

    return page(as_saved(list(results)), names=names, **cover)


def plot(result: Result, ax: "Axes | None", figure: str | None) -> "Axes":
    from rademacher._display import plotting

    return plotting.plot(result, ax, figure)
