"""All that the front ends need to show one kind of result."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from rademacher._core import roles
from rademacher._core.messages import Note, Verdict, verdict_of
from rademacher._display.layout import Paragraph
from rademacher._display.ranking import Part

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Kind = Literal["exact", "sampled", "certified", "asymptotic", "estimate"]


class _About(Protocol):
    @property
    def roles(self) -> Mapping[str, Sequence[str]]: ...


class Shown(Protocol):
    """All that is read of a result, other than through its view."""

    @property
    def notes(self) -> tuple[Note, ...]: ...

    @property
    def provenance(self) -> _About: ...

    def _whole_table(self) -> "pd.DataFrame | None": ...


_Result = TypeVar("_Result", bound=Shown)


@dataclass(frozen=True)
class Figure(Generic[_Result]):
    draw: Callable[["Axes", _Result], None]
    caption: str  # how to read it
    applies: Callable[[_Result], bool] = lambda result: True


@dataclass(frozen=True, kw_only=True)
class View(Generic[_Result]):
    title: str
    numbers: Callable[[_Result], Iterable[Part]]
    kinds: Callable[[_Result], set[Kind]]  # of the numbers and the details, for a page to explain
    figures: Mapping[str, Figure[_Result]]  # the first that applies is the default
    finding: Callable[[_Result], str] = attrgetter("_finding")  # the verdict without its doubts
    details: Callable[[_Result], Iterable[Part]] = lambda result: ()  # what does not fit on one screen
    assumptions: Callable[[_Result], Sequence[str]] = lambda result: getattr(result, "assumptions", ())
    notes_in_finding: Callable[[_Result], Collection[Note]] = lambda result: ()  # said there word for word
    # Codes of notes on the method, which leave the data and the verdict as they are. The first kind waits for
    # the verbose form, and the second is left off a screen that is full. Every other note is on the screen.
    commentary: Collection[str] = ()
    if_there_is_room: Collection[str] = ()
    shows_every_row: bool = False  # on a page, and not just the leading ones
    # For a report's summary: what was judged, on how many rows, and who passed under what heading.
    subject: Callable[[_Result], Mapping[str, str]] = lambda result: {}
    rows: Callable[[_Result], str] = lambda result: f"{result.n:,} rows" if hasattr(result, "n") else ""
    passed: Callable[[_Result], Mapping[str, str]] = lambda result: {}
    whole_table: Callable[[_Result], "pd.DataFrame | None"] = lambda result: result._whole_table()

    def verdict(self, result: _Result) -> Verdict:
        return verdict_of(self.finding(result), result.notes, getattr(result, "_reason", None))

    def further_notes(self, result: _Result) -> list[Note]:
        """Each once, with the doubts first."""
        said = self.notes_in_finding(result)
        notes = (note for note in result.notes if not roles.tells(result.provenance.roles, note.code))
        return doubts_first(note for note in notes if note not in said)

    def main_parts(self, result: _Result) -> list[Part]:
        """The numbers, under the line that says how the table was read."""
        columns = result.provenance.roles
        line: list[Part] = [Paragraph(roles.in_one_line(columns) + ".", roles.LEAD)] if columns else []
        return [*line, *self.numbers(result)]

    def figures_of(self, result: _Result) -> dict[str, Figure[_Result]]:
        return {name: figure for name, figure in self.figures.items() if figure.applies(result)}


def doubts_first(notes: Iterable[Note]) -> list[Note]:
    return sorted(dict.fromkeys(notes), key=lambda note: note.severity != "doubt")


_VIEWS: dict[tuple[type, bool], View[Any]] = {}


def register(kind: type[_Result], view: View[_Result], *, withheld: View[_Result] | None = None) -> None:
    """`withheld` stands in for `view` when a result has no verdict."""
    _VIEWS[kind, False], _VIEWS[kind, True] = view, withheld or view


def view_of(result: Shown) -> View[Any]:
    return _VIEWS[type(result), getattr(result, "withheld", False)]
