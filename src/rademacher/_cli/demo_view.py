"""The demo: the best stump's bound, beside refitted learners."""

from collections.abc import Iterator
from dataclasses import replace

from rademacher._display.layout import Block, figure, paragraph, table, with_error
from rademacher._display.ranking import Part
from rademacher._display.view import View
from rademacher._questions.bound import view as bound
from rademacher._questions.bound.file_view import best_stump
from rademacher._questions.bound.result import Bound
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.complexity.view import main_figures
from rademacher.classes import Stump


def view_of_demo(models: dict[str, tuple[Complexity, Bound]], stump: Stump) -> View[Bound]:
    """Of the stumps' bound. The stumps come first among the `models`."""
    (stumps, _), (refitted, _), *_ = models.values()

    def numbers(limit: Bound) -> Iterator[Part]:
        yield paragraph(
            f"Breast cancer data: {stumps.n} tumours, benign or malignant, and {stumps.hypotheses}."
        )
        yield from (*best_stump(stump, stumps.n), "", *bound.VIEW.numbers(limit), "")
        yield f"Beside two learners, each refitted on {refitted.n_draws} sets of coin flips:"
        yield _side_by_side(models)

    return replace(
        bound.VIEW,
        numbers=numbers,
        details=lambda limit: ("", *main_figures(stumps), *bound.VIEW.details(limit)),
    )


def _side_by_side(models: dict[str, tuple[Complexity, Bound]]) -> Block:
    rows = [
        (
            name,
            figure(limit.train_error),
            with_error(measured.value, measured.stderr),
            figure(limit.value, up=limit.certified),
            bound.status(limit),
        )
        for name, (measured, limit) in models.items()
    ]
    return table([("", "training error", "fit to coin flips", "with the bound's terms", ""), *rows], [1, 2, 3])
