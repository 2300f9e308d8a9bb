"""A bound, shown."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING

from rademacher._display.figures.canvas import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, Mark, frame, key
from rademacher._display.layout import Block, Paragraph, confidence, figure, table
from rademacher._display.view import Figure, View, register
from rademacher._questions.bound.losses import Loss
from rademacher._questions.bound.result import TERMS, Bound, RowsNeeded
from rademacher._questions.complexity.result import Complexity
from rademacher._questions.complexity.view import main_figures
from rademacher.classes import Stump

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_METHODS = {
    "textbook": "the textbook formula",
    "B3": "McDiarmid's inequality (B3)",
    "B4": "Bousquet's inequality (B4)",
    "U1": "the union bound (U1)",
}


def finding(result: Bound) -> str:
    subject, value = "loss" if result.loss_range else "error", figure(result.value, up=result.certified)
    if result.vacuous:
        return f"A bound of {value} on the true {subject} says nothing about the model, good or bad."
    if not result.certified:
        return f"The formula puts the true {subject} at {value} or less. That is an estimate, not a guarantee."
    return f"The true {subject} is at most {value}, certified with {confidence(result.delta)} confidence."


def status(result: Bound) -> str:
    return f"{result.kind}, vacuous" if result.vacuous else result.kind


def _method(result: Bound) -> str:
    return _METHODS.get(result.method, result.method)


def _numbers(result: Bound) -> Iterator[Block]:
    value = figure(result.value, up=result.certified)
    yield Paragraph(
        f"The bound on {result.n:,} rows, term by term: {_method(result)}, with δ = {result.delta:g}"
    )
    meanings = {name: meaning for name, (_, meaning) in TERMS.items()}
    if result.margin:
        meanings["train_error"] = f"on the training rows, at margin {result.margin:g}"
    if multiple := _multiple_of_complexity(result):
        meanings["complexity"] += f": {multiple} × {figure(result.complexity or 0)}"
    rows = [
        (f"{'+' if index else ' '} {term_name(name, result)}", figure(term), meanings[name])
        for index, (name, term) in enumerate(result.terms.items())
    ]
    rows.append(("= bound", value, status(result)))
    yield table(rows, right=[1])
    if result.rows_needed:
        yield from _rows_needed(result.rows_needed, result.method)


def _multiple_of_complexity(result: Bound) -> str | None:
    """The term is in the loss's units, so it may differ from the complexity that went in."""
    if not (result.complexity and result.terms.get("complexity")):
        return None
    multiple = f"{result.terms['complexity'] / result.complexity:.4g}"
    return None if multiple == "1" else multiple


def _details(result: Bound) -> Iterator[Block]:
    others = {"textbook": result.textbook, "U1": result.union}
    for method, value in others.items():
        if value is not None and method != result.method:
            yield f"For comparison, {_METHODS[method]} gives {figure(value)}."


def _rows_needed(needed: RowsNeeded, method: str) -> Iterator[Block]:
    fixed, projected = ("never" if rows is None else f"{rows:,}" for rows in (needed.fixed, needed.projected))
    yield f"Rows needed for a bound of {needed.goal:g}, at the same training error:"
    if method == "U1":
        yield table([("with the same list", fixed)])
    else:
        falling = ("with it falling as 1/√n", projected, "a projection")
        yield table([("with the complexity held fixed", fixed, ""), falling], right=[1])


def view_with(
    measured: Complexity,
    stump: Stump | None = None,
    figures: Callable[[Complexity], Iterator[Block]] = main_figures,
) -> View[Bound]:
    """On one screen with the complexity that a command measured for it."""

    def numbers(limit: Bound) -> Iterator[Block]:
        if stump:
            yield from best_stump(stump, measured.n)
            yield ""
        yield from (*_numbers(limit), "", *figures(measured))

    return replace(VIEW, numbers=numbers)


def best_stump(stump: Stump, n: int) -> Iterator[Block]:
    yield Paragraph(str(stump), "Best stump: ")
    yield f"Training error {figure(stump.train_error)} (exact: {stump.n_errors:,} of {n:,} rows)"


def term_name(term: str, result: Bound) -> str:
    return "margin loss" if result.margin and term == "train_error" else TERMS[term][0]


def _draw_terms(ax: "Axes", result: Bound) -> None:
    left = 0.0
    for (name, term), colour in zip(result.terms.items(), cycle((BLUE, ORANGE, PURPLE, SKY, GREEN, GREY))):
        label = f"{term_name(name, result)} {figure(term)}"
        ax.barh(0, term, 0.5, left=left, color=colour, ec="white", label=label)
        left += term
    loss = Loss(result.loss_range, n_classes=result.n_classes)
    Mark(loss.trivial, loss.trivial_name).draw(ax)
    total = figure(result.value, up=result.certified)
    ax.annotate(total, (result.value, 0.25), (0, 4), textcoords="offset points", ha="center", fontweight="bold")
    ax.set(ylim=(-0.6, 0.6), yticks=[])
    ax.margins(x=0.08)
    ax.spines["left"].set_visible(False)
    standing = f"certified with {confidence(result.delta)} confidence" if result.certified else "not certified"
    frame(
        ax, f"The bound term by term ({_method(result)}, {standing})", "loss" if result.loss_range else "error"
    )
    key(ax)


VIEW: View[Bound] = View(
    title="Bound on the true error",
    finding=finding,
    numbers=_numbers,
    kinds=lambda result: {result.kind},
    figures={
        "terms": Figure(
            _draw_terms,
            "The terms laid end to end add up to the bound. It says something only if it stops short of the "
            "dashed line.",
        )
    },
    details=_details,
)
register(Bound, VIEW)
