"""rademacher bound"""

from dataclasses import replace
from typing import Any

import click

from rademacher import Complexity, InputError, bound, complexity, theory
from rademacher._cli import families, files, flags, output
from rademacher._questions.bound.options import LABELS


@click.command("bound")
@click.option("--train-error", type=float, required=True, help="Error rate, or mean loss, on the same rows.")
@click.option("--complexity", "number", type=float, help="R of the classifiers as ±1, or of the losses.")
@click.option("--noise-accuracy", type=float, help="Training accuracy a on coin flips, for R = 2a − 1.")
@click.option("--n", "-n", type=int, help="Number of rows, for a plain number.")
@click.option(
    "--method",
    type=click.Choice(("auto", "textbook", *LABELS, *LABELS.values()), case_sensitive=False),
    default="auto",
    show_default=True,
    help="auto is mcdiarmid (B3) for a FILE and textbook for a number. bousquet is B4. union (U1) is for a "
    "FILE of classifiers.",
)
@click.option(
    "--loss-range",
    type=(float, float),
    metavar="LOW HIGH",
    help="For a bounded loss in place of 0-1: the range it can ever take. FILE or R is then of losses.",
)
@click.option(
    "--lipschitz", type=float, help="With --loss-range: the loss's slope. FILE or R is of predictions."
)
@click.option(
    "--margin", type=float, help="For real-valued scores. Rows with a smaller margin count as errors."
)
@click.option("--n-classes", type=int, help="With --margin: for a classifier with one score for each class.")
@families.options
@flags.goal
@flags.independent
@files.argument(required=False)
@flags.run
@flags.as_json
def command(
    file: files.File | None,
    train_error: float,
    number: float | None,
    noise_accuracy: float | None,
    n: int | None,
    method: str,
    loss_range: tuple[float, float] | None,
    lipschitz: float | None,
    margin: float | None,
    n_classes: int | None,
    family: families.Family,
    goal: float | None,
    independent: bool,
    delta: float,
    as_json: bool,
    **run: Any,
) -> None:
    """Bound the true error, term by term.

    Give a FILE with one column a hypothesis, or of features with --class. Its complexity is then measured and
    the bound certified. Or give --n with --complexity or --noise-accuracy.
    """
    if sum(source is not None for source in (file, number, noise_accuracy)) != 1:
        raise InputError(
            "Give exactly one of FILE, --complexity and --noise-accuracy.", code="conflicting_options"
        )
    if noise_accuracy is not None and (loss_range or margin is not None):
        raise InputError(
            "--noise-accuracy is for the 0-1 loss. For another, give --complexity or FILE.",
            code="conflicting_options",
        )
    if file is None and family.name != "matrix":
        raise InputError("--class needs a FILE to measure the class on.", code="conflicting_options")

    measured: Complexity | float
    if file is not None:
        hypotheses, table = family.read(file)
        measured = complexity(hypotheses, delta=delta, progress=flags.shows_progress(), **run)
        measured = replace(measured, notes=table.notes + measured.notes)
    else:
        measured = number if number is not None else theory.from_noise_accuracy(noise_accuracy or 0.0)
    result = bound(
        measured,
        train_error=train_error,
        n=n,
        delta=delta,
        method=method,
        loss_range=loss_range,
        margin=margin,
        n_classes=n_classes,
        lipschitz=lipschitz,
        goal=goal,
        independent=independent,
    )
    if not isinstance(measured, Complexity):
        output.show(result, as_json=as_json)
        return
    from rademacher._questions.bound.file_view import view_with

    output.show(result, measured, as_json=as_json, view=view_with(measured))
