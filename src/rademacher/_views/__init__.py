"""Showing results. Views read them and compute no statistic."""

from rademacher._questions.assess import Assessment, Comparison
from rademacher._questions.audit import Audit
from rademacher._questions.bound import Bound
from rademacher._questions.complexity import Complexity
from rademacher._questions.leaderboard import Leaderboard
from rademacher._questions.result import Result
from rademacher._questions.shuffle_test import ShuffleTest
from rademacher._questions.verify import Verification
from rademacher._views import models, selection, text
from rademacher._views.layout import paragraph


def as_text(result: Result, *, notes: bool = True) -> str:
    match result:
        case Complexity():
            blocks = [text.complexity_text(result)]
        case Bound():
            blocks = list(text.bound_lines(result))
        case Verification():
            blocks = list(text.verification_lines(result))
        case ShuffleTest():
            blocks = list(models.shuffle_lines(result))
        case Assessment():
            blocks = list(models.assessment_lines(result))
        case Comparison():
            blocks = list(models.comparison_lines(result))
        case Audit():
            blocks = list(selection.audit_lines(result))
        case Leaderboard():
            blocks = list(selection.leaderboard_lines(result))
        case _:
            raise TypeError(f"No text view for {type(result).__name__}")
    return "\n".join(blocks + [paragraph(note.message, "Note: ") for note in result.notes if notes])
