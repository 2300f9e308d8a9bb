"""Showing results. Views read them and compute no statistic."""

from collections.abc import Iterable
from typing import Any

from rademacher._questions.assess import Assessment, Comparison
from rademacher._questions.audit import Audit
from rademacher._questions.bound import Bound
from rademacher._questions.complexity import Complexity
from rademacher._questions.leaderboard import Leaderboard
from rademacher._questions.shuffle_test import ShuffleTest
from rademacher._questions.verify import Verification
from rademacher._results.result import Result
from rademacher._views import models, selection, text
from rademacher._views.layout import Block, paragraph


def blocks(result: Result) -> Iterable[Block]:
    match result:
        case Complexity():
            return text.complexity_lines(result)
        case Bound():
            return text.bound_lines(result)
        case Verification():
            return text.verification_lines(result)
        case ShuffleTest():
            return models.shuffle_lines(result)
        case Assessment():
            return models.assessment_lines(result)
        case Comparison():
            return models.comparison_lines(result)
        case Audit():
            return selection.audit_lines(result)
        case Leaderboard():
            return selection.leaderboard_lines(result)
    raise TypeError(f"No view for {type(result).__name__}")


def as_text(result: Result, *, notes: bool = True) -> str:
    said = [paragraph(note.message, "Note: ") for note in result.notes if notes]
    return "\n".join(map(str, [*blocks(result), *said]))


def as_html(result: Result) -> str:
    from rademacher._views.page import fragment

    return fragment(result)


def as_page(results: list[Result]) -> str:
    from rademacher._views.page import page

    return page(results)


def plot(result: Result, ax: Any, figure: str | None) -> Any:
    from rademacher._views import figures

    return figures.plot(result, ax, figure)
