"""All that the front ends need to show one kind of result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from rademacher._results import Result
from rademacher._views.layout import Block

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kind = Literal["exact", "sampled", "certified", "asymptotic", "estimate"]
_Result = TypeVar("_Result", bound=Result)


@dataclass(frozen=True, kw_only=True)
class View(Generic[_Result]):
    title: str
    verdict: Callable[[_Result], str]
    numbers: Callable[[_Result], Iterable[Block]]
    kinds: Callable[[_Result], set[Kind]]  # of those numbers, for a page to explain
    figures: Mapping[str, Callable[["Axes", _Result], None]]  # the first is the default
    details: Callable[[_Result], Iterable[Block]] = lambda result: ()  # what does not fit on one screen
    has_figure: Callable[[_Result, str], bool] = lambda result, name: True
    assumptions: Callable[[_Result], Sequence[str]] = lambda result: ()
    prints_verdict: bool = True  # False where the numbers' first line says the same

    def figures_of(self, result: _Result) -> dict[str, Callable[["Axes", _Result], None]]:
        return {name: draw for name, draw in self.figures.items() if self.has_figure(result, name)}
