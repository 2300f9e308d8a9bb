"""A result as text: on one screen, or in full."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rademacher._core import Note
from rademacher._core.messages import TAKE_CARE, Verdict
from rademacher._core.phrases import counted, named
from rademacher._display.layout import Block, Paragraph, TextTable
from rademacher._display.ranking import USUAL_ROWS, Part, Ranking, laid_out
from rademacher._display.view import Shown, View, doubts_first

SCREEN = 30  # lines
_WHOLE_TABLE = 16  # so few rows are all shown, if there is room


class Printout(NamedTuple):
    answer: str
    notes: str  # which the command line sends to standard error

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.answer, self.notes)))


@dataclass(frozen=True)
class _Squeeze:
    rows: int  # of a table
    note_lines: int | None = None
    doubt_lines: int | None = None
    by_name: Literal["none", "notes", "all"] = "none"  # which are only listed


# Tried in turn. A doubt gives way last, and no note goes unnamed.
_SQUEEZES = (
    *(_Squeeze(rows) for rows in range(USUAL_ROWS, 4, -1)),
    _Squeeze(5, 2),
    _Squeeze(3, 2),
    _Squeeze(3, 2, 3),
    _Squeeze(3, 2, 2),
    _Squeeze(3, 1, 2),
    _Squeeze(3, 1, 1),
    _Squeeze(2, 1, 1),
    _Squeeze(2, 1, 1, "notes"),
    _Squeeze(1, by_name="all"),
)


def in_full(view: View[Any], result: Shown) -> Printout:
    parts = [*_opening(view.verdict(result)), *view.main_parts(result), *view.details(result)]
    if assumptions := view.assumptions(result):
        parts.append(Paragraph(" ".join(assumptions), "Assumes: "))
    return Printout(_text(laid_out(parts, None)), whole_notes(view.further_notes(result)))


def whole_notes(notes: Iterable[Note]) -> str:
    return _text(Paragraph(note.message, _lead_of(note)) for note in doubts_first(notes))


def on_one_screen(view: View[Any], result: Shown, way_to_the_rest: str, lines: int = SCREEN) -> Printout:
    """It is longer than `lines` only if the verdict and the names of the notes leave no other way."""
    verdict, numbers = view.verdict(result), view.main_parts(result)
    notes = view.further_notes(result)
    wanted = [note for note in notes if note.severity == "doubt" or note.code not in view.commentary]
    tables = [part for part in numbers if isinstance(part, Ranking | TextTable)]
    is_short = all(len(one.rows) <= _WHOLE_TABLE + 1 for one in tables)
    has_details = bool(list(view.details(result))) or any(isinstance(one, Ranking) for one in tables)
    for squeeze in (_Squeeze(_WHOLE_TABLE),) * is_short + _SQUEEZES:
        is_tight = squeeze.note_lines is not None or squeeze.by_name != "none"
        shown = [note for note in wanted if not (is_tight and note.code in view.if_there_is_room)]
        blocks, said = list(_cut(numbers, squeeze.rows)), _text(_notes(shown, squeeze))
        n_notes = len(notes) - len(shown)
        rest = [
            "all figures" * (has_details or blocks != numbers),
            "assumptions" * bool(view.assumptions(result)),
            "whole notes" if said != whole_notes(shown) else counted(n_notes, "more note") * bool(n_notes),
        ]
        last_line = f"For {named(list(filter(None, rest)))}: {way_to_the_rest}" if any(rest) else ""
        printout = Printout(_text([*_opening(verdict), *blocks]), "\n".join(filter(None, (said, last_line))))
        if str(printout).count("\n") < lines:
            break
    return printout


def _lead_of(note: Note) -> str:
    return "Doubt: " if note.severity == "doubt" else "Note: "


def _opening(verdict: Verdict) -> list[Block]:
    return [Paragraph(verdict.finding), *[Paragraph(verdict.caution, TAKE_CARE)] * bool(verdict.doubts), ""]


def _text(blocks: Iterable[Block]) -> str:
    return "\n".join(map(str, blocks))


def _cut(parts: Iterable[Part], most_rows: int) -> Iterator[Block]:
    for part in parts:
        if isinstance(part, Ranking):
            yield from part.cut(most_rows, in_detail=False)
        else:
            yield from part.cut(most_rows) if isinstance(part, TextTable) else [part]


def _notes(notes: Sequence[Note], squeeze: _Squeeze) -> Iterator[Paragraph]:
    doubts = [note for note in notes if note.severity == "doubt"]
    others = [note for note in notes if note.severity != "doubt"]
    if squeeze.by_name == "all":
        yield from _by_name([note for note in doubts if not note.brief], "Doubts: ")  # the verdict has the rest
    else:
        yield from (Paragraph(note.message, _lead_of(note), squeeze.doubt_lines) for note in doubts)
    if squeeze.by_name == "none":
        yield from (Paragraph(note.message, _lead_of(note), squeeze.note_lines) for note in others)
    else:
        yield from _by_name(others, "Notes: ")


def _by_name(notes: Sequence[Note], lead: str) -> Iterator[Paragraph]:
    if names := dict.fromkeys(note.code.replace("_", " ") for note in notes):
        yield Paragraph("; ".join(names) + ".", lead)
