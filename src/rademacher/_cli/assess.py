"""rademacher assess"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from rademacher import Comparison, InputError, assess
from rademacher._cli import files, flags, learning, output
from rademacher._cli.sweeps import parsed_sweep
from rademacher._pipelines.named_splits import splitter
from rademacher._tables.features_note import features_note

if TYPE_CHECKING:
    from rademacher._core.table import Table


@click.command("assess")
@click.option(
    "--model", "specs", multiple=True, required=True, metavar="NAME", help=f"{learning.MODEL_HELP} Repeatable."
)
@learning.options
@click.option("--test", metavar="FILE", help="Held-out rows with the same columns, for a certificate.")
@click.option("--holdout", type=float, metavar="SHARE", help="Set this share of FILE aside, for a certificate.")
@click.option(
    "--unlabelled", metavar="FILE", help="Other rows with no target, to certify a model fitted to all of FILE."
)
@learning.independent
@click.option(
    "--scoring", metavar="NAME", help="Also judge on this, such as recall.  [default: roc_auc for a rare class]"
)
@click.option(
    "--pos-label", metavar="LABEL", help="The positive class, as for recall, unless the labels settle it."
)
@click.option(
    "--loss-range",
    type=(float, float),
    metavar="LOW HIGH",
    help="The range that a regressor's squared error can ever take, or its absolute error with --scoring mae.",
)
@click.option(
    "--sweep", metavar="SETTING=A,B,…", help="A capacity curve, such as max_depth=1,2,4 or rows=100,400."
)
@files.argument()
@flags.run
@flags.as_json
@files.csv_path
def command(
    file: files.File,
    specs: tuple[str, ...],
    target: str,
    groups: str | None,
    task: str | None,
    folds: int | None,
    split: str | None,
    test: str | None,
    unlabelled: str | None,
    sweep: str | None,
    as_json: bool,
    csv_path: str | None,
    **run: Any,
) -> None:
    """Certify each model's true error or score, beside its errors on FILE and its fit to noise."""
    grouping = [groups] if groups else []
    swept = None if sweep is None else parsed_sweep(sweep)
    table = file.features(target, *grouping)
    notes = (features_note(table, target), *table.notes)
    others: dict[str, Any] = {}
    for keyword, path, aside in (("test", test, [target, *grouping]), ("unlabelled", unlabelled, grouping)):
        if path is not None:
            other = _like(table, file.beside(path), aside)
            others[keyword] = (other.frame, *(other.aside[name] for name in aside))
            notes += tuple(note for note in other.notes if note not in notes)
    chosen = learning.chosen_models(
        specs, table, target, task, next((rows[0] for rows in others.values()), None)
    )
    result = assess(
        chosen,
        table.frame,
        table.aside[target],
        groups=table.aside[groups] if groups else None,
        cv=splitter(folds, split, grouped=bool(groups)),
        sweep=swept,
        progress=flags.shows_progress(),
        **{keyword: rows if len(rows) > 1 else rows[0] for keyword, rows in others.items()},
        **run,
    )
    shown = result if len(chosen) > 1 or swept else _only(result)
    output.show(replace(shown, notes=notes + shown.notes), as_json=as_json)
    if csv_path:
        files.write_csv(result.table, csv_path)


def _like(table: "Table", other: files.File, aside: list[str]) -> "Table":
    """Other rows with the training file's features: in its order and spelling, and text where it has text."""
    from rademacher._core.label_spelling import matching

    columns = [*table.frame.items(), *((table.aside[name].name, table.aside[name]) for name in aside)]
    text = tuple(str(name) for name, column in columns if column.dtype.kind == "O")
    found = replace(other, reading=replace(other.reading, text=text)).features(*aside)
    spellings = {name: matching(str(name), list(found.frame.columns)) for name in table.frame}
    if absent := [name for name, matches in spellings.items() if len(matches) != 1]:
        raise InputError(
            f"{other.path} lacks the column {absent[0]!r}. It needs every feature of the training file.",
            code="mismatch",
        )
    features = found.frame[[matches[0] for matches in spellings.values()]].set_axis(table.frame.columns, axis=1)
    return replace(found, frame=features)


def _only(result: Comparison) -> Any:
    (assessment,) = result.assessments.values()
    return assessment
