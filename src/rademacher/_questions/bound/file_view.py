"""A bound on one screen with the complexity that a command measured for it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rademacher._display.layout import Block, Paragraph, figure
from rademacher._display.ranking import Part
from rademacher._display.view import View
from rademacher._questions.bound import view as bound
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.complexity.view import main_figures
from rademacher.classes import Stump


def view_with(
    measured: Complexity,
    stump: Stump | None = None,
    figures: Callable[[Complexity], Iterator[Block]] = main_figures,
) -> View[Bound]:
    def numbers(limit: Bound) -> Iterator[Part]:
        if stump:
            yield from best_stump(stump, measured.n)
            yield ""
        yield from (*bound.VIEW.numbers(limit), "", *figures(measured))

    return replace(bound.VIEW, numbers=numbers)


def best_stump(stump: Stump, n: int) -> Iterator[Block]:
    yield Paragraph(str(stump), "Best stump: ")
    yield f"Training error {figure(stump.train_error)} (exact: {stump.n_errors:,} of {n:,} rows)"
