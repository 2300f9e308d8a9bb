"""rademacher complexity"""

from dataclasses import replace
from typing import Any

import click

from rademacher import InputError, Stumps, bound, complexity
from rademacher._cli import families, files, flags, output
from rademacher._questions.complexity.problem import METHODS, NOISES
from rademacher._results.result import plain


@click.command("complexity")
@families.options
@click.option("--target", metavar="NAME", help="With stumps: the labels. Adds the best stump and its bound.")
@click.option(
    "--noise",
    type=click.Choice(list(NOISES), case_sensitive=False),
    default="signs",
    show_default=True,
    help="gaussian gives the Gaussian complexity, and halves the maximum discrepancy.",
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default="auto",
    show_default=True,
    help="auto is exact whenever that takes about a second. ceiling makes no draws.",
)
@click.option("--patterns", is_flag=True, help="List every sign pattern and its winner, for up to 10 rows.")
@click.option("--bartlett-mendelson", is_flag=True, help="Also measure 2·R(F ∪ −F), their convention.")
@flags.goal
@flags.independent
@files.argument()
@flags.run
@flags.as_json
def command(
    file: files.File,
    family: families.Family,
    target: str | None,
    patterns: bool,
    goal: float | None,
    independent: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Measure how well a class fits coin flips on the rows of a FILE (- for standard input)."""
    if target is not None and family.name != "stumps":
        raise InputError(
            "--target goes with --class stumps. To leave a column out, use --exclude.",
            code="conflicting_options",
        )
    if (goal is not None or independent) and target is None:
        raise InputError(
            f"{'--independent' if independent else '--goal'} needs a bound. Add --class stumps --target NAME, "
            "or use rademacher bound.",
            code="conflicting_options",
        )

    hypotheses, table = family.read(file, *([] if target is None else [target]))
    stump = None
    if isinstance(hypotheses, Stumps) and target is not None:
        stump = hypotheses.best_stump(table.aside[target])
    result = complexity(hypotheses, progress=flags.shows_progress(), **settings)
    result = output.signed(replace(result, notes=table.notes + result.notes))
    limit = stump and output.signed(
        bound(result, train_error=stump.train_error, delta=result.delta, goal=goal, independent=independent)
    )
    if patterns and result.patterns is None:
        raise InputError("--patterns needs an exact run on at most 10 rows.", code="conflicting_options")

    if as_json:
        output.show_json(
            result.to_dict() | ({"stump": plain(stump), "bound": limit.to_dict()} if limit else {})
        )
        output.show_notes((limit or result).notes)
    else:
        from rademacher._questions.bound.file_view import view_with
        from rademacher._questions.complexity.view import VIEW, main_figures, with_patterns

        if limit:
            output.show_text(limit, view_with(result, stump, with_patterns if patterns else main_figures))
        else:
            output.show_text(result, replace(VIEW, numbers=with_patterns) if patterns else VIEW)
    output.write_report([limit, result] if limit else [result])
