"""What "Your data" can ask of a file: one `Question` a file, named as its command is."""

from typing import Any

from rademacher._explorer.questions import audit, leaderboard, shuffle
from rademacher._explorer.questions.question import Question

QUESTIONS: dict[str, Question[Any]] = {
    "audit": audit.QUESTION,
    "leaderboard": leaderboard.QUESTION,
    "shuffle": shuffle.QUESTION,
}
