"""rademacher shuffle"""

import sys
from typing import TYPE_CHECKING, Any

import click

from rademacher import InputError, Shuffle, shuffle_test
from rademacher._cli import files, flags, learning, output
from rademacher._cli.external import Command
from rademacher._pipelines.named_splits import splitter
from rademacher._pipelines.null_labels import NOISES
from rademacher._results.reading_notes import with_reading

if TYPE_CHECKING:
    from rademacher._core.table import Table


@click.command("shuffle")
@click.option("--model", metavar="NAME", help=learning.MODEL_HELP)
@click.option(
    "--command",
    "line",
    metavar="LINE",
    help="A pipeline in any language, run without a shell. It gets a CSV file's path in place of {}, or last, "
    "and prints its score on its last line.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="The longest that one run of --command may take.  [default: 3600]",
)
@learning.options
@click.option("--weights", metavar="NAME", help="The column of sample weights.")
@click.option("--scoring", help="A scikit-learn scorer's name, or sharpe.  [default: accuracy or r2]")
@click.option(
    "--pos-label", metavar="LABEL", help="The positive class, as for f1, unless the labels settle it."
)
@learning.independent
@click.option(
    "--noise",
    type=click.Choice(NOISES, case_sensitive=False),
    default="auto",
    show_default=True,
    help="within and whole go with --groups, and blocks and shift with a time series. signs is coin flips. "
    "auto shifts dated rows.",
)
@click.option("--block", type=int, metavar="ROWS", help="Shuffle blocks of this length.")
@click.option("--pooled", is_flag=True, help="Score all the folds' predictions together.")
@click.option("--sequential", is_flag=True, help="Stop once the verdict is settled either way.")
@click.option("--early-stop", is_flag=True, help="Stop once the score can no longer be significant.")
@click.option("--require-significant", is_flag=True, help="Exit 1 unless the score is significant.")
@files.argument()
@flags.run
@flags.as_json
def command(
    file: files.File,
    model: str | None,
    line: str | None,
    timeout: float | None,
    target: str,
    groups: str | None,
    task: str | None,
    folds: int | None,
    split: str | None,
    weights: str | None,
    noise: str,
    block: int | None,
    require_significant: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Run a pipeline on FILE's real target and on noise, and see how often noise scores as well."""
    if (model is None) == (line is None):
        raise InputError("Give exactly one of --model and --command.", code="conflicting_options")
    if line is not None and (task or folds or split or settings["scoring"]):
        raise InputError(
            "A command does its own splitting and scoring. Leave out --task, --folds, --split and --scoring.",
            code="conflicting_options",
        )
    if timeout is not None and line is None:
        raise InputError("--timeout goes with --command.", code="conflicting_options")
    if block is not None and noise not in ("auto", "blocks"):
        raise InputError("--block goes with --noise blocks.", code="conflicting_options")

    table = file.features(*filter(None, (target, groups, weights)))
    X, y = table.frame, table.aside[target]
    if model is not None:
        pipeline = learning.chosen_models((model,), table, target, task)[model]
    else:
        X = _whole_table(table)
        pipeline = Command(
            str(line), target=str(y.name), weights=weights and str(table.aside[weights].name), timeout=timeout
        )
    result = shuffle_test(
        pipeline,
        X,
        y,
        cv=splitter(folds, split, grouped=bool(groups)),
        groups=table.aside[groups] if groups else None,
        sample_weight=table.aside[weights] if weights else None,
        noise=noise if block is None else Shuffle(block=block),
        progress=flags.shows_progress(),
        **settings,
    )
    output.show(with_reading(result, table, target), as_json=as_json)
    sys.exit(1 if require_significant and not result.significant else 0)


def _whole_table(table: "Table") -> Any:
    frame = table.frame.assign(**{str(column.name): column.to_numpy() for column in table.aside.values()})
    frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame)
    return frame[[name for name in table.order if name in frame]]
