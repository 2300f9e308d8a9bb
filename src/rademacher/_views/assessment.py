"""An assessment of one model, shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._results import Assessment
from rademacher._views import bound
from rademacher._views.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    SKY,
    VERMILION,
    frame,
    key,
    mark,
    name_rows,
)
from rademacher._views.figures.histogram import histogram
from rademacher._views.layout import Block, confidence, figure, paragraph, table, with_error
from rademacher._views.view import Kind, View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A column of a comparison's table: its label, colour and marker.
ERRORS = {
    "train_error": ("Training error (exact)", BLUE, "o"),
    "cv_error": ("Cross-validated (estimate)", ORANGE, "s"),
    "test_error": ("Held-out error (exact)", SKY, "D"),
    "certificate": ("At most (certified)", GREEN, "v"),
}


def _verdict(result: Assessment) -> str:
    errors = (
        f"The error of {result.model} is {figure(result.train_error)} in training and about "
        f"{figure(result.cv_error)} in cross-validation."
    )
    limit = bound.verdict(result.certificate) if result.certificate else "Nothing is certified."
    return f"{errors} {limit} {beside_baseline(result)}"


def beside_baseline(result: Assessment) -> str:
    baseline = f"A constant guess errs {figure(result.baseline_error)}"
    if any(note.code == "certificate_above_baseline" for note in result.notes):
        return f"{baseline}, so that limit shows no skill."
    return f"{baseline}."


def _numbers(result: Assessment) -> Iterator[Block]:
    unit = "groups" if result.grouped else "rows"
    yield paragraph(f"{result.model} on {result.n:,} {unit} ({setting(result)})")
    rows = [
        ("Training error", figure(result.train_error), f"exact, on these {unit}"),
        ("Noise fit", with_error(result.noise_fit, result.stderr), f"estimate: {noise_fit_meaning(result)}"),
    ]
    if result.estimate is not None:
        rows.append(
            ("Textbook figure", figure(result.estimate), "estimate: the two above, and a term for luck")
        )
    rows.append(("Cross-validated error", figure(result.cv_error), f"estimate: {result.folds}"))
    if result.test_error is not None:
        rows.append(("Held-out error", figure(result.test_error), f"exact, on {result.n_test:,} other {unit}"))
    if limit := result.certificate:
        how = f"certified, {confidence(limit.delta)} confidence ({limit.method})"
        rows.append(("True error at most", figure(limit.value, up=True), how))
    rows.append(("Baseline error", figure(result.baseline_error), f"exact: of {baseline_guess(result)}"))
    yield table(rows)


def noise_fit_meaning(result: Assessment) -> str:
    if result.n_classes is None:
        return "R² on noise"
    return (
        "2·accuracy − 1 on coin flips" if result.n_classes == 2 else "accuracy on random labels, beyond chance"
    )


def baseline_guess(result: Assessment) -> str:
    return f"always guessing the {'commonest class' if result.n_classes else 'mean'}"


def setting(result: Assessment) -> str:
    task = "mean squared error" if result.n_classes is None else f"{result.n_classes} classes"
    return f"{task}; {result.n_draws:,} refits on noise, seed {result.seed}"


def kinds(result: Assessment) -> set[Kind]:
    return {"exact", "estimate", "certified"} if result.certificate else {"exact", "estimate"}


def assumptions(result: Assessment) -> tuple[str, ...]:
    if result.certificate:
        return result.certificate.assumptions
    return (f"The {'groups' if result.grouped else 'rows'} are independent draws from one population.",)


def _draw_errors(ax: "Axes", result: Assessment) -> None:
    limit = result.certificate.value if result.certificate else None
    values = (result.train_error, result.cv_error, result.test_error, limit)
    bars = [
        (*look[:2], value) for look, value in zip(ERRORS.values(), values, strict=True) if value is not None
    ]
    if result.estimate is not None:
        bars.append(("Textbook figure (estimate)", GREY, result.estimate))
    names, colours, sizes = zip(*bars, strict=True)
    drawn = ax.barh(range(len(bars)), sizes, 0.6, color=colours)
    ax.bar_label(drawn, [figure(size, up=size is limit) for size in sizes], padding=4, color=INK)
    ax.margins(x=0.15)
    name_rows(ax, names)
    frame(ax, f"Errors of {result.model}", error_name(result))
    mark(ax, result.baseline_error, "a constant guess", VERMILION, "--")
    key(ax)


def error_name(result: Assessment) -> str:
    return "error" if result.loss == "0-1" else "mean squared error"


def _draw_noise(ax: "Axes", result: Assessment) -> None:
    histogram(ax, result.draws)
    mark(ax, result.noise_fit, f"Mean {figure(result.noise_fit)}\n(estimate)", BLUE)
    frame(ax, f"How well {result.model} fits noise", "noise fit", "draws")
    key(ax)


VIEW: View[Assessment] = View(
    title="Model assessment",
    verdict=_verdict,
    numbers=_numbers,
    kinds=kinds,
    figures={"errors": _draw_errors, "noise": _draw_noise},
    assumptions=assumptions,
)
