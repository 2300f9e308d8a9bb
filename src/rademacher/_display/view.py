"""All that the front ends need to show one kind of result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from rademacher._core.messages import Note, briefs, cautioned
from rademacher._display.candidates import Part
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Kind = Literal["exact", "sampled", "certified", "asymptotic", "estimate"]
_Result = TypeVar("_Result", bound=Result)


@dataclass(frozen=True, kw_only=True)
class View(Generic[_Result]):
    title: str
    verdict: Callable[[_Result], str]
    numbers: Callable[[_Result], Iterable[Part]]
    kinds: Callable[[_Result], set[Kind]]  # of the numbers and the details, for a page to explain
    figures: Mapping[str, Callable[["Axes", _Result], None]]  # the first is the default
    captions: Mapping[str, str] = field(default_factory=dict)  # how to read each figure
    details: Callable[[_Result], Iterable[Part]] = lambda result: ()  # what does not fit on one screen
    has_figure: Callable[[_Result, str], bool] = lambda result, name: True
    assumptions: Callable[[_Result], Sequence[str]] = lambda result: ()
    # For a report's summary: what was judged, on how many rows, and who passed under what heading.
    subject: Callable[[_Result], Mapping[str, str]] = lambda result: {}
    rows: Callable[[_Result], str] = lambda result: f"{result.n:,} rows" if hasattr(result, "n") else ""
    passed: Callable[[_Result], Mapping[str, str]] = lambda result: {}
    whole_table: Callable[[_Result], "pd.DataFrame | None"] = lambda result: getattr(result, "table", None)

    def verdict_with_doubts(self, result: _Result) -> str:
        return cautioned(self.verdict(result), briefs(result.notes))

    def further_notes(self, result: _Result) -> list[Note]:
        """Those that the verdict does not say word for word."""
        verdict = self.verdict(result)
        return [note for note in result.notes if note.message not in verdict]

    def figures_of(self, result: _Result) -> dict[str, Callable[["Axes", _Result], None]]:
        return {name: draw for name, draw in self.figures.items() if self.has_figure(result, name)}
