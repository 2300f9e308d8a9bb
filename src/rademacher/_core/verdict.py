"""A verdict as a record, which each front end spells."""

from collections.abc import Iterable
from dataclasses import dataclass

from rademacher._core.messages import Note

TAKE_CARE = "Take care: "


@dataclass(frozen=True)
class Verdict:
    finding: str
    doubts: tuple[Note, ...]  # each is named by its brief

    @property
    def caution(self) -> str:
        """What follows "Take care", or nothing."""
        clauses = "; ".join(dict.fromkeys(note.brief for note in self.doubts))
        return clauses and f"{clauses}."

    def __str__(self) -> str:
        return f"{self.finding} {TAKE_CARE}{self.caution}" if self.doubts else self.finding


def verdict_of(finding: str, notes: Iterable[Note], reason: Note | None = None) -> Verdict:
    """`reason` is why there is no verdict. The finding gives it, so it is not named again."""
    given = ("", reason.brief if reason else "")
    return Verdict(finding, tuple(note for note in notes if note.brief not in given))


def no_verdict(reason: Note) -> str:
    return f"No verdict: {reason.brief}."
