"""A result that keeps its verdict in words, and may withhold it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from rademacher._core.messages import TAKE_CARE, Note, Spelling, no_verdict, respelt, verdict_of
from rademacher._results.result import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ResultWithVerdict(Result):
    """A call gives `_finding`, `_reason` and `notes`. `verdict` and `withheld` follow from them."""

    verdict: str = field(init=False)
    withheld: bool = field(init=False, default=False)
    _finding: str = ""  # the verdict without its doubts
    _reason: Note | None = None  # why it is withheld

    def __post_init__(self) -> None:
        verdict = verdict_of(self._finding, self.notes, self._reason)
        vars(self).update(verdict=str(verdict), withheld=self._reason is not None)

    def _spelt(self, spelling: Spelling) -> Self:
        return replace(super()._spelt(spelling), _reason=self._reason and respelt(self._reason, spelling))

    @classmethod
    def _restored(cls, stored: dict[str, Any]) -> Self:
        """Its verdict stays in the words that were saved."""
        as_saved: dict[str, Any] = {
            name: stored.pop(name) for name in ("verdict", "withheld") if name in stored
        }
        if "_finding" not in stored:
            stored |= _parts_of(as_saved["verdict"], stored.get("notes", ()))
        result = cls(**stored)
        vars(result).update(as_saved)
        return result


def _parts_of(verdict: str, notes: tuple[Note, ...]) -> dict[str, Any]:
    """The first files held the verdict only as text. No other message is ever taken apart."""
    has_doubts = any(note.brief for note in notes)
    return {
        "_finding": verdict.rsplit(f" {TAKE_CARE}", 1)[0] if has_doubts else verdict,
        "_reason": next((note for note in notes if verdict.startswith(no_verdict(note))), None),
    }
